//! The process as a whole: forks, and the set-up that a built executable lacks because it starts at C's `main`.

use std::ffi::{CStr, OsString, c_char, c_int};
use std::sync::atomic::{AtomicU32, Ordering};

static FORKS: AtomicU32 = AtomicU32::new(0);

/// How many forks have led to this process. When it changes, all other threads are gone.
pub fn forks() -> u32 {
    FORKS.load(Ordering::Relaxed)
}

/// Gives the child's id, or 0 in the child.
#[cfg(unix)]
pub(crate) fn fork() -> std::io::Result<u32> {
    // SAFETY: the C library keeps its allocator usable in the child, and a translator's thread shares nothing else.
    let child = u32::try_from(unsafe { libc::fork() }).map_err(|_| std::io::Error::last_os_error())?;
    FORKS.fetch_add((child == 0).into(), Ordering::Relaxed);
    Ok(child)
}

/// What the processor lacks of the instructions that translated code uses on any machine of its kind.
pub fn missing_instructions() -> Option<&'static str> {
    #[cfg(target_arch = "x86_64")]
    if !is_x86_feature_detected!("sse4.2") || !is_x86_feature_detected!("popcnt") {
        return Some("SSE4.2 and POPCNT");
    }
    None
}

/// The program's name and its arguments.
///
/// # Safety
/// `argc` and `argv` are those of C's `main`.
pub unsafe fn arguments(argc: c_int, argv: *const *const c_char) -> Vec<OsString> {
    // There, C's are in a code page that cannot hold every character.
    if cfg!(windows) {
        return std::env::args_os().collect();
    }
    // SAFETY: C gives `main` `argc` strings.
    let argument = |index| os_string(unsafe { CStr::from_ptr(*argv.add(index)) }.to_bytes());
    (0..argc as usize).map(argument).collect()
}

/// A name or an argument of C's. Only Unix takes bytes that are not UTF-8.
pub(crate) fn os_string(bytes: &[u8]) -> OsString {
    cfg_select! {
        unix => std::os::unix::ffi::OsStringExt::from_vec(bytes.into()),
        _ => String::from_utf8_lossy(bytes).into_owned().into(),
    }
}

/// Makes a write to a closed pipe an error rather than a signal. On Windows it already is.
pub fn ignore_closed_pipes() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code.
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
    }
}

/// Opens the null device for each standard stream that is closed, or else the next file opened would become it.
pub(crate) fn fill_closed_streams() {
    #[cfg(unix)]
    for descriptor in 0..3 {
        // SAFETY: the path ends in a zero. `open` gives the lowest free descriptor, which is this one.
        unsafe {
            if libc::fcntl(descriptor, libc::F_GETFD) == -1 {
                libc::open(c"/dev/null".as_ptr(), libc::O_RDWR);
            }
        }
    }
}

/// Has `action` run if anything calls C's `exit`.
#[cfg(any(unix, windows))]
pub fn at_exit(action: extern "C" fn()) {
    unsafe extern "C" {
        safe fn atexit(action: extern "C" fn()) -> c_int;
    }
    atexit(action);
}
