//! The trap handler beside another. Handlers belong to the whole process, so this test has one to itself.
#![cfg(unix)]

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{mem, ptr};

use mariner_runtime::platform::traps;

static MENDED: AtomicUsize = AtomicUsize::new(0);

/// Opens the page that faulted, as a garbage collector's handler might.
unsafe extern "C" fn mend(_: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    MENDED.fetch_add(1, Ordering::SeqCst);
    // SAFETY: only the first byte of a `closed_page` is ever faulted on.
    unsafe { libc::mprotect((*info).si_addr(), 1, libc::PROT_READ) };
}

fn closed_page() -> *const u32 {
    // SAFETY: a new anonymous mapping touches nothing else.
    unsafe { libc::mmap(ptr::null_mut(), 1, libc::PROT_NONE, libc::MAP_PRIVATE | libc::MAP_ANON, -1, 0) }.cast()
}

/// Stands for translated code.
unsafe extern "C" fn load(address: *const u32) -> u32 {
    // SAFETY: the page is mapped, and a handler deals with its being closed.
    unsafe { address.read_volatile() }
}

#[test]
fn a_foreign_fault_goes_to_the_earlier_handler_and_ours_stays() {
    for signal in [libc::SIGSEGV, libc::SIGBUS] {
        // SAFETY: all zeros is a valid `sigaction`, and `mend` has the type that the flag promises.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            (action.sa_sigaction, action.sa_flags) = (mend as *const () as usize, libc::SA_SIGINFO);
            libc::sigaction(signal, &action, ptr::null_mut());
        }
    }
    for round in 0..3 {
        let page = closed_page().expose_provenance();
        // SAFETY: `load` follows the C convention and owns nothing, and no frames are asked for.
        let outcome = unsafe { traps::call(load as *const () as usize, [page, 0], &|_| true, 0) };
        assert_eq!(outcome.map_err(|trap| trap.address), Err(page));
        assert_eq!(MENDED.load(Ordering::SeqCst), round);

        // SAFETY: as in `load`.
        assert_eq!(unsafe { load(closed_page()) }, 0);
        assert_eq!(MENDED.load(Ordering::SeqCst), round + 1);
    }
}
