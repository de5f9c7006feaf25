//! Grades in other processes, one for each core. Running out of memory ends a process, and only so can it be survived.
//!
//! Each message is a line of JSON. A worker is sent a [`Setup`] and says that it is ready; then it is sent one path
//! at a time, and sends back an [`Assessment`] for each.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use mariner_runtime::platform::stopping;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::assess::assess;
use crate::assessment::{Assessment, Failure};
use crate::queue;
use crate::suite::Suite;

const STACK_BYTES: usize = 8 << 20;

/// Paths travel as `OsString`, which need not be UTF-8.
#[derive(Deserialize, Serialize)]
struct Setup {
    suite_path: OsString,
    /// With what a model has filled in.
    suite_text: String,
    temporary: OsString,
}

fn send(out: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    out.write_all(&line).and_then(|()| out.flush())
}

/// `None` if the other side has gone.
fn receive<T: DeserializeOwned>(from: &mut impl BufRead) -> io::Result<Option<T>> {
    let mut line = String::new();
    from.read_line(&mut line)?;
    Ok(line.ends_with('\n').then(|| serde_json::from_str(&line)).transpose()?)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The workers' processes.
type Pool = Mutex<Vec<Weak<Mutex<Child>>>>;

/// Does `work`. If this process is asked to end meanwhile, its workers are ended, so that nothing waits for them.
fn with_pool(work: impl FnOnce(&Pool) -> io::Result<()>) -> io::Result<()> {
    let pool = &Pool::default();
    std::thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        std::thread::Builder::new().spawn_scoped(scope, move || {
            while done.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
                if stopping::requested().is_some() {
                    lock(pool).iter().filter_map(Weak::upgrade).for_each(|process| _ = lock(&process).kill());
                }
            }
        })?;
        work(pool)
    })
}

struct Worker {
    process: Arc<Mutex<Child>>,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    fn start(mut command: Command, setup: &Setup, pool: &Pool) -> io::Result<Self> {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (requests, answers) = process.stdin.take().zip(process.stdout.take()).expect("both are piped");
        let process = Arc::new(Mutex::new(process));
        lock(pool).push(Arc::downgrade(&process));
        let mut worker = Self { process, requests, answers: BufReader::new(answers) };
        worker.ask::<()>(setup).ok_or_else(|| io::Error::other("it ended before it was ready"))?;
        Ok(worker)
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &impl Serialize) -> Option<T> {
        send(&mut self.requests, request).and_then(|()| receive(&mut self.answers)).ok()?
    }

    /// Ends the process if it has not ended, and says how it did.
    fn end(&mut self) -> String {
        let mut process = lock(&self.process);
        let _ = process.kill();
        process.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.end();
    }
}

/// Grades every submission, and hands each result to `take` in the order given. A failure of the system ends it.
///
/// `command` starts a process that calls [`serve`].
pub fn assess_all(
    suite: &Suite,
    paths: &[PathBuf],
    command: impl Fn() -> Command + Sync,
    take: impl FnMut(&Path, Assessment) -> io::Result<()>,
) -> io::Result<()> {
    stopping::uninterrupted(|| with_pool(|pool| assess_with(pool, suite, paths, command, take)))
}

fn assess_with(
    pool: &Pool,
    suite: &Suite,
    paths: &[PathBuf],
    command: impl Fn() -> Command + Sync,
    mut take: impl FnMut(&Path, Assessment) -> io::Result<()>,
) -> io::Result<()> {
    // Made here, so that it is removed even if a worker dies.
    let temporary = tempfile::Builder::new().prefix("mariner-").tempdir();
    let temporary = temporary.map_err(|error| io::Error::other(format!("cannot make a scratch folder: {error}")))?;
    let setup = Setup {
        suite_path: suite.path.clone().into(),
        suite_text: suite.text().to_owned(),
        temporary: temporary.path().into(),
    };
    let ask = |idle: &mut Option<Worker>, path: &Path| {
        let worker = idle.take().map_or_else(|| Worker::start(command(), &setup, pool), Ok);
        let mut worker = worker.map_err(|error| format!("cannot start a process to grade in: {error}"))?;
        let Some(assessment) = worker.ask::<Assessment>(&path.as_os_str()) else {
            let why = format!("the process that graded it died ({}); it may have run out of memory", worker.end());
            return Ok(Failure::NotGraded(why).into());
        };
        *idle = (!assessment.retires_worker).then_some(worker);
        Ok::<_, String>(assessment)
    };
    let new_worker = || {
        let (mut idle, ask) = (None, &ask);
        move |path: &Path| ask(&mut idle, path)
    };
    queue::in_order(paths, new_worker, |path, result| match stopping::requested() {
        Some(_) => Err(io::ErrorKind::Interrupted.into()),
        None => take(path, result.map_err(io::Error::other)?),
    })
}

/// Grades for [`assess_all`], which is at the other end of standard input and output. It limits the memory of the whole
/// process.
pub fn serve() -> io::Result<()> {
    let mut requests = io::stdin().lock();
    let Some(setup) = receive::<Setup>(&mut requests)? else { return Ok(()) };
    let suite = Suite::parse(setup.suite_path.as_ref(), setup.suite_text).map_err(io::Error::other)?;
    #[cfg(target_os = "linux")]
    limit_memory(suite.max_memory)?;
    let ((submit, paths), temporary) = (mpsc::channel::<OsString>(), PathBuf::from(&setup.temporary));
    let grade =
        move || paths.iter().try_for_each(|path| send(&mut io::stdout(), &assess(&suite, path.as_ref(), &temporary)));
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(grade)?;
    send(&mut io::stdout(), &())?;
    while let Some(path) = receive(&mut requests)? {
        submit.send(path).map_err(io::Error::other)?;
    }
    // A parent that lives kills its workers, so this one has been killed. Returning ends the grading thread too.
    let _ = std::fs::remove_dir_all(setup.temporary);
    Ok(())
}

/// This limit counts writable memory, and so not the 4 GiB of addresses that a guest only reserves.
#[cfg(target_os = "linux")]
fn limit_memory(bytes: u64) -> io::Result<()> {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let limit = getrlimit(Resource::Data);
    let current = Some(limit.current.map_or(bytes, |current| current.min(bytes)));
    Ok(setrlimit(Resource::Data, Rlimit { current, ..limit })?)
}
