//! Calls translated code and catches its hardware traps.
//!
//! A handler that finds the trap to be in that code notes where, then resumes the thread just after the
//! outermost call. Only translated frames are skipped, and they own nothing. Any other fault goes to the
//! handler that was there before.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg(any(unix, all(windows, target_arch = "x86_64")))]
mod system;

/// Elsewhere no translated code runs, so there is nothing to catch.
#[cfg(not(any(unix, all(windows, target_arch = "x86_64"))))]
mod system {
    pub fn install() {}
}

use std::cell::Cell;
use std::sync::Once;

/// Whether translated code can run on this host.
pub const SUPPORTED: bool = cfg!(any(
    all(any(target_os = "linux", target_os = "macos"), any(target_arch = "x86_64", target_arch = "aarch64")),
    all(windows, target_arch = "x86_64"),
));

#[derive(Default)]
pub struct Trap {
    pub pc: usize,
    /// The address that a load or store could not reach.
    pub address: usize,
    /// Innermost first.
    pub return_addresses: Vec<usize>,
}

/// Where a thread resumes after a trap.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Landing {
    stack: usize,
    pc: usize,
}

#[cfg_attr(not(any(unix, windows)), expect(dead_code, reason = "only a handler asks `is_code`"))]
struct Call<'a> {
    landing: Landing,
    is_code: &'a dyn Fn(usize) -> bool,
    trap: Trap,
}

thread_local! {
    /// The `Call` that this thread is in. A handler has no other way to find it.
    static CURRENT: Cell<*mut ()> = const { Cell::new(std::ptr::null_mut()) };
}

/// Calls `function` with two arguments. After a trap at an address that `is_code` accepts, gives up to `most_frames`
/// return addresses.
///
/// # Safety
/// `function` follows the System V convention on x86-64, and the platform's elsewhere. All such code keeps frame
/// pointers, and is not called back by other code. A signal handler asks `is_code`, which so must only read memory.
pub unsafe fn call(
    function: usize,
    arguments: [usize; 2],
    is_code: &dyn Fn(usize) -> bool,
    most_frames: usize,
) -> Result<u32, Trap> {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(system::install);
    let trap = Trap { return_addresses: SPARE_FRAMES.take(), ..Trap::default() };
    let mut call = Call { landing: Landing::default(), is_code, trap };
    call.trap.return_addresses.reserve(most_frames);
    let pointer = &raw mut call;
    let outer = CURRENT.replace(pointer.cast());
    // SAFETY: as the caller promises; `call` outlives the call, and is only reached through `pointer` meanwhile.
    let result = unsafe { enter(function, arguments, &raw mut (*pointer).landing) };
    CURRENT.set(outer);
    if call.trap.pc != 0 {
        return Err(call.trap);
    }
    SPARE_FRAMES.set(call.trap.return_addresses);
    Ok(result)
}

thread_local! {
    /// A handler cannot allocate, so room for the frames is made beforehand, and kept for the next call.
    static SPARE_FRAMES: Cell<Vec<usize>> = const { Cell::new(Vec::new()) };
}

/// If the trap at `pc` is this thread's translated code's, notes it and gives where to resume.
///
/// # Safety
/// The thread has just trapped, with `frame` in its frame pointer.
#[cfg(any(unix, all(windows, target_arch = "x86_64")))]
unsafe fn claim(pc: usize, mut frame: usize, address: usize) -> Option<Landing> {
    // SAFETY: the pointer is set only while its `Call` is live, and the thread that owns it is interrupted.
    let call = unsafe { CURRENT.get().cast::<Call>().as_mut() }.filter(|call| (call.is_code)(pc))?;
    (call.trap.pc, call.trap.address) = (pc, address);
    let frames = &mut call.trap.return_addresses;
    while frames.len() < frames.capacity() {
        // SAFETY: `frame` belongs to translated code, whose frames begin with the caller's frame and the return address.
        let [caller, return_address] = unsafe { std::ptr::with_exposed_provenance::<[usize; 2]>(frame).read() };
        if !(call.is_code)(return_address) {
            break;
        }
        frames.push(return_address);
        frame = caller;
    }
    Some(call.landing)
}

/// Makes the call so that it can be left from any depth: no register is expected to survive it.
#[cfg(target_arch = "x86_64")]
unsafe fn enter(function: usize, arguments: [usize; 2], landing: *mut Landing) -> u32 {
    let result: usize;
    // SAFETY: the two registers that cannot be named as clobbered are saved and restored, on either way out.
    unsafe {
        std::arch::asm!(
            "push rbx",
            "push rbp",
            "mov [rdx], rsp",
            "lea rcx, [rip + 2f]",
            "mov [rdx + 8], rcx",
            "call rax",
            "2:",
            "pop rbp",
            "pop rbx",
            inout("rax") function => result,
            in("rdi") arguments[0],
            in("rsi") arguments[1],
            in("rdx") landing,
            out("r12") _, out("r13") _, out("r14") _, out("r15") _,
            clobber_abi("sysv64"),
        );
    }
    result as u32
}

/// Makes the call so that it can be left from any depth: no register is expected to survive it.
#[cfg(target_arch = "aarch64")]
unsafe fn enter(function: usize, arguments: [usize; 2], landing: *mut Landing) -> u32 {
    let result: usize;
    // SAFETY: the two registers that cannot be named as clobbered are saved and restored, on either way out.
    // The C clobbers cover all vector registers, and translated code leaves x18 alone.
    unsafe {
        std::arch::asm!(
            "stp x19, x29, [sp, #-16]!",
            "mov x4, sp",
            "adr x5, 2f",
            "stp x4, x5, [x2]",
            "blr x3",
            "2:",
            "ldp x19, x29, [sp], #16",
            inout("x0") arguments[0] => result,
            in("x1") arguments[1],
            in("x2") landing,
            in("x3") function,
            out("x20") _, out("x21") _, out("x22") _, out("x23") _, out("x24") _,
            out("x25") _, out("x26") _, out("x27") _, out("x28") _,
            clobber_abi("C"),
        );
    }
    result as u32
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
unsafe fn enter(_: usize, _: [usize; 2], _: *mut Landing) -> u32 {
    unreachable!("nothing is translated for this processor")
}
