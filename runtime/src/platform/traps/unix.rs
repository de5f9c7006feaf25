//! Traps as signals.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::{mem, ptr};

/// macOS reports a protected page as a bus error.
const SIGNALS: [c_int; 3] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL];

static PREVIOUS: [OnceLock<libc::sigaction>; 3] = [const { OnceLock::new() }; 3];

pub fn install() {
    for (signal, previous) in SIGNALS.into_iter().zip(&PREVIOUS) {
        // SAFETY: all zeros is a valid `sigaction`, and the handler does only what is safe in one.
        previous.get_or_init(|| unsafe {
            let (mut action, mut old): (libc::sigaction, libc::sigaction) = (mem::zeroed(), mem::zeroed());
            action.sa_sigaction = handle as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(signal, &action, &mut old);
            old
        });
    }
}

unsafe extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes valid pointers for the thread that trapped.
    unsafe {
        if let Some([pc, stack, frame]) = registers(context.cast())
            && let Some(landing) = super::claim(*pc, *frame, (*info).si_addr().addr())
        {
            (*pc, *stack) = (landing.pc, landing.stack);
            return;
        }
    }
    // The instruction runs again, and traps to whoever was there before.
    let previous =
        SIGNALS.iter().zip(&PREVIOUS).find(|&(&other, _)| other == signal).and_then(|(_, action)| action.get());
    // SAFETY: the action is one that `sigaction` gave, or the default.
    unsafe { libc::sigaction(signal, previous.unwrap_or(&mem::zeroed()), ptr::null_mut()) };
}

/// The saved program counter, stack pointer and frame pointer.
///
/// # Safety
/// `context` is a signal handler's third argument.
unsafe fn registers(context: *mut libc::ucontext_t) -> Option<[*mut usize; 3]> {
    // SAFETY: as the caller promises.
    let saved = unsafe { &mut (*context).uc_mcontext };
    #[cfg(target_os = "macos")]
    // SAFETY: there, the field points at the saved state.
    let saved = unsafe { &mut (**saved).__ss };
    cfg_select! {
        all(target_os = "linux", target_arch = "x86_64") => {
            let all = saved.gregs.as_mut_ptr();
            Some([libc::REG_RIP, libc::REG_RSP, libc::REG_RBP].map(|index| all.wrapping_add(index as usize).cast()))
        }
        all(target_os = "linux", target_arch = "aarch64") => {
            Some([&raw mut saved.pc, &raw mut saved.sp, &raw mut saved.regs[29]].map(<*mut _>::cast))
        }
        all(target_os = "macos", target_arch = "x86_64") => {
            Some([&raw mut saved.__rip, &raw mut saved.__rsp, &raw mut saved.__rbp].map(<*mut _>::cast))
        }
        all(target_os = "macos", target_arch = "aarch64") => {
            Some([&raw mut saved.__pc, &raw mut saved.__sp, &raw mut saved.__fp].map(<*mut _>::cast))
        }
        _ => {
            let _ = saved;
            None
        }
    }
}
