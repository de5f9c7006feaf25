//! The host's signals, for a guest that is the whole of this process.
//!
//! The handler only queues a signal and wakes the guest, which takes it at its next poll. It runs on the guest's own
//! thread, as every other thread is started with all signals [`blocked`].

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};

/// Whether the queue may hold a signal.
pub(crate) static HAS_ARRIVED: AtomicBool = AtomicBool::new(false);
static WAKER: AtomicPtr<AtomicUsize> = AtomicPtr::new(std::ptr::null_mut());

/// Has each signal that arrives store `usize::MAX` in that word, which translated code polls. Null ends this.
///
/// # Safety
/// The word must live until this is called again, on the same thread.
pub unsafe fn wake_through(word: *const AtomicUsize) {
    WAKER.store(word.cast_mut(), SeqCst);
}

/// Does `work` with signals blocked. A thread that it starts keeps them so, and leaves them all to the guest.
pub fn blocked<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(unix)]
    let before = unix::set_mask(&unix::all_but_faults());
    let result = work();
    #[cfg(unix)]
    unix::set_mask(&before);
    result
}

#[cfg(unix)]
pub(crate) use unix::*;

#[cfg(unix)]
mod unix {
    use std::cell::UnsafeCell;
    use std::ffi::{c_int, c_void};
    use std::mem::{self, MaybeUninit};
    use std::ptr;

    use super::*;

    /// The processor raises these, so they are never blocked or caught for a guest: translated code traps by them.
    pub const FAULTS: [c_int; 3] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL];

    const CAPACITY: usize = 64;

    struct Queue([UnsafeCell<MaybeUninit<libc::siginfo_t>>; CAPACITY]);

    // SAFETY: the handler writes a slot before it counts it in `WRITTEN`, and not again until it is counted in `TAKEN`.
    unsafe impl Sync for Queue {}

    static QUEUE: Queue = Queue([const { UnsafeCell::new(MaybeUninit::uninit()) }; CAPACITY]);
    static WRITTEN: AtomicUsize = AtomicUsize::new(0);
    static TAKEN: AtomicUsize = AtomicUsize::new(0);

    #[derive(Clone, Copy, PartialEq)]
    pub enum Disposition {
        Default,
        Ignore,
        Queue,
    }

    unsafe extern "C" fn enqueue(_: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
        let (written, taken) = (WRITTEN.load(SeqCst), TAKEN.load(SeqCst));
        // SAFETY: the kernel passes valid pointers; the slot is free; and the waker lives while it is registered.
        unsafe {
            if written - taken < CAPACITY {
                (*QUEUE.0[written % CAPACITY].get()).write(*info);
                WRITTEN.store(written + 1, SeqCst);
            }
            // With the queue full, further signals wait in the host until the guest sets its mask again.
            if written + 1 - taken >= CAPACITY {
                (*context.cast::<libc::ucontext_t>()).uc_sigmask = all_but_faults();
            }
            HAS_ARRIVED.store(true, SeqCst);
            WAKER.load(SeqCst).as_ref().inspect(|word| word.store(usize::MAX, SeqCst));
        }
    }

    /// The signals that have been queued, oldest first. The caller then sets the mask again.
    pub fn take_arrived() -> Vec<libc::siginfo_t> {
        HAS_ARRIVED.store(false, SeqCst);
        let (taken, written) = (TAKEN.load(SeqCst), WRITTEN.load(SeqCst));
        // SAFETY: the handler has written these slots, and leaves them alone until they are counted as taken.
        let arrived =
            (taken..written).map(|index| unsafe { (*QUEUE.0[index % CAPACITY].get()).assume_init() }).collect();
        TAKEN.store(written, SeqCst);
        arrived
    }

    /// A signal that is queued interrupts a system call. The host refuses some signals, which then stay as they were.
    pub fn set_disposition(signal: c_int, disposition: Disposition, flags: c_int) {
        // SAFETY: all zeros is a valid `sigaction`, and the handler does only what is safe in one.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            action.sa_sigaction = match disposition {
                Disposition::Default => libc::SIG_DFL,
                Disposition::Ignore => libc::SIG_IGN,
                Disposition::Queue => enqueue as unsafe extern "C" fn(_, _, _) as usize,
            };
            (action.sa_mask, action.sa_flags) = (all_but_faults(), flags | libc::SA_SIGINFO | libc::SA_ONSTACK);
            libc::sigaction(signal, &action, ptr::null_mut());
        }
    }

    pub fn is_ignored(signal: c_int) -> bool {
        // SAFETY: all zeros is a valid `sigaction`, and this only reads the present one into it.
        unsafe {
            let mut present: libc::sigaction = mem::zeroed();
            libc::sigaction(signal, ptr::null(), &mut present) == 0 && present.sa_sigaction == libc::SIG_IGN
        }
    }

    pub fn set_of(signals: impl IntoIterator<Item = c_int>) -> libc::sigset_t {
        // SAFETY: all zeros is a valid set, and these only write to it.
        unsafe {
            let mut set = mem::zeroed();
            libc::sigemptyset(&mut set);
            signals.into_iter().for_each(|signal| _ = libc::sigaddset(&mut set, signal));
            set
        }
    }

    pub fn all_but_faults() -> libc::sigset_t {
        let mut set = set_of([]);
        // SAFETY: these only write to the set.
        unsafe {
            libc::sigfillset(&mut set);
            FAULTS.into_iter().for_each(|signal| _ = libc::sigdelset(&mut set, signal));
        }
        set
    }

    pub fn holds(set: &libc::sigset_t, signal: c_int) -> bool {
        // SAFETY: this only reads the set.
        unsafe { libc::sigismember(set, signal) == 1 }
    }

    /// Gives the mask that this thread had before.
    pub fn set_mask(mask: &libc::sigset_t) -> libc::sigset_t {
        let mut before = set_of([]);
        // SAFETY: both are valid sets.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, mask, &mut before) };
        before
    }

    /// The signals that wait in the host because they are blocked.
    pub fn pending() -> libc::sigset_t {
        let mut set = set_of([]);
        // SAFETY: this only writes to the set.
        unsafe { libc::sigpending(&mut set) };
        set
    }

    /// Ends the process by that signal, so that its parent sees the cause. The core would be mariner's, so none is
    /// left.
    pub fn die(signal: c_int) -> ! {
        use rustix::process::{Resource, Rlimit, setrlimit};
        let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
        set_disposition(signal, Disposition::Default, 0);
        // SAFETY: these run no code of the process's.
        unsafe {
            libc::pthread_sigmask(libc::SIG_UNBLOCK, &set_of([signal]), ptr::null_mut());
            libc::raise(signal);
            // The first process of a container survives that.
            libc::_exit(128 + signal)
        }
    }
}
