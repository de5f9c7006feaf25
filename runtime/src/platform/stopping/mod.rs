//! Ends the process when it is asked to, by Ctrl-C or a signal, with nothing lost.
//!
//! Translated code may spin for ever without looking at a flag, so the handler itself writes out the [`Backlog`] and
//! ends the process. Work that must be wound up first holds a [`Deferral`]. A timer then sees to it that the process
//! still ends, should that work or a write be stuck. No thread is started, which a short run would notice.
#![cfg_attr(not(any(unix, windows)), expect(dead_code, reason = "no request can come"))]

mod backlog;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg(any(unix, windows))]
mod system;

#[cfg(not(any(unix, windows)))]
mod system {
    pub fn install() {}

    pub fn start_timer() {}

    pub fn write_output(_: &[u8]) {}

    pub fn end(_: u8) -> ! {
        std::process::abort()
    }
}

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize};
use std::sync::{Arc, LazyLock, Once};

pub(crate) use backlog::Backlog;

/// Ctrl-C's signal.
pub const INTERRUPT: u8 = 2;

/// How long deferred work may take after a request. A blocked write is given one second.
const MOST_SECONDS: u8 = 5;

/// The first signal that asked, or 0.
static REQUEST: AtomicU8 = AtomicU8::new(0);
static DEFERRALS: AtomicUsize = AtomicUsize::new(0);
static KEEPS_INTERRUPTS: AtomicBool = AtomicBool::new(false);
static ALERT: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Handles each request to end that the process neither ignores nor handles already.
pub fn install() {
    static INSTALLED: Once = Once::new();
    // A handler cannot allocate.
    LazyLock::force(&ALERT);
    INSTALLED.call_once(system::install);
}

/// The signal that has asked the process to end.
pub fn requested() -> Option<u8> {
    Some(REQUEST.load(SeqCst)).filter(|&signal| signal != 0)
}

/// Takes a request that a guest's own handler of signals has received. It is obeyed as any other is.
#[cfg(unix)]
pub(crate) fn request(signal: u8) {
    REQUEST.store(signal, SeqCst);
}

/// A flag that every request sets.
pub fn alert() -> Arc<AtomicBool> {
    Arc::clone(&ALERT)
}

/// From now on Ctrl-C only sets the [`alert`].
pub fn keep_interrupts() {
    KEEPS_INTERRUPTS.store(true, SeqCst);
}

/// While one lives, a request is only noted. Its holder then ends the process, or calls [`obey`].
pub struct Deferral(());

pub fn defer() -> Deferral {
    DEFERRALS.fetch_add(1, SeqCst);
    Deferral(())
}

impl Drop for Deferral {
    fn drop(&mut self) {
        DEFERRALS.fetch_sub(1, SeqCst);
    }
}

/// Does `work`, and only then obeys a request that has come meanwhile.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let deferral = defer();
    let result = work();
    drop(deferral);
    obey();
    result
}

/// Ends the process, if that has been requested and nothing defers it.
pub fn obey() {
    if DEFERRALS.load(SeqCst) == 0
        && let Some(signal) = requested()
        && backlog::rescue()
    {
        system::end(signal);
    }
}

/// Runs in a signal handler. A repeated request hurries nothing, for `timeout` and others send each one twice.
fn on_request(signal: u8) {
    let is_kept = signal == INTERRUPT && KEEPS_INTERRUPTS.load(SeqCst);
    let is_first = !is_kept && REQUEST.compare_exchange(0, signal, SeqCst, SeqCst).is_ok();
    ALERT.store(true, SeqCst);
    if is_first {
        system::start_timer();
        obey();
    }
}

/// Runs in a signal handler, each second after a request.
fn on_tick() {
    static SECONDS: AtomicU8 = AtomicU8::new(0);
    static WAS_WRITING: AtomicBool = AtomicBool::new(true);
    let (seconds, is_writing) = (SECONDS.fetch_add(1, SeqCst) + 1, backlog::is_being_written());
    if WAS_WRITING.swap(is_writing, SeqCst) && is_writing || seconds >= MOST_SECONDS {
        super::terminal::restore_keys_in_haste();
        system::end(REQUEST.load(SeqCst));
    }
}
