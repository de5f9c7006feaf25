//! Shares submissions among the cores, and gives the results in order.

use std::io;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};

/// How far the workers may get ahead of the submission that is to be reported next. This keeps memory flat.
const LOOKAHEAD: usize = 256;

/// Each thread makes one worker, and gives it paths until none is left or `take` has failed.
pub fn in_order<T: Send, W: FnMut(&Path) -> T>(
    paths: &[PathBuf],
    new_worker: impl Fn() -> W + Sync,
    mut take: impl FnMut(&Path, T) -> io::Result<()>,
) -> io::Result<()> {
    let (announce, in_order) = mpsc::sync_channel(LOOKAHEAD);
    let queue = Mutex::new((paths.iter(), Some(announce)));
    let claim = || {
        let (paths, announce) = &mut *queue.lock().ok()?;
        let Some(path) = paths.next() else { return announce.take().and(None) };
        let (deliver, result) = mpsc::sync_channel(1);
        announce.as_ref()?.send(result).ok().map(|()| (path, deliver))
    };
    let work = || {
        let mut worker = new_worker();
        std::iter::from_fn(claim).try_for_each(|(path, deliver)| deliver.send(worker(path)).ok())
    };
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    std::thread::scope(|scope| {
        // Owned here, so that an early return hangs up on the workers before they are joined.
        let in_order = in_order;
        for _ in 0..cores.min(paths.len()).max(1) {
            std::thread::Builder::new().spawn_scoped(scope, work)?;
        }
        in_order
            .into_iter()
            .zip(paths)
            .try_for_each(|(result, path)| take(path, result.recv().map_err(io::Error::other)?))
    })
}
