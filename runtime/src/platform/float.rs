//! Lends the host's floating-point unit to a process: its rounding mode, flush-to-zero and sticky exception flags.
//!
//! A status is a value of the MIPS control and status register. The host's invalid-operation flag is never read, as it
//! takes MIPS's quiet NaNs for signalling ones; translated code leaves every operation on a NaN to the interpreter.
//!
//! Rust assumes the default mode, so between [`enter_guest`] and [`leave_guest`] the runtime computes no floats.

const ROUNDING_MODE: u32 = 3;
const FLUSH_TO_ZERO: u32 = 1 << 24;
/// The bits that enable traps, and the cause that always traps.
const TRAPS: u32 = 0x1f << 7 | 1 << 17;
/// Inexact, underflow, overflow and division by zero.
const FLAGS: [u32; 4] = [1 << 2, 1 << 3, 1 << 4, 1 << 5];

/// Whether translated code computes as the architecture does with this status.
pub fn is_supported(status: u32) -> bool {
    // Arm's flush-to-zero flushes operands too.
    status & (TRAPS | if cfg!(target_arch = "x86_64") { 0 } else { FLUSH_TO_ZERO }) == 0
}

/// Takes on the mode of a status, and raises no flag that it lacks.
pub fn enter_guest(status: u32) {
    let raised = FLAGS.iter().zip(host::FLAGS).filter(|&(flag, _)| status & flag != 0).map(|(_, flag)| flag).sum();
    host::set(host::ROUNDING[(status & ROUNDING_MODE) as usize], status & FLUSH_TO_ZERO != 0, raised);
}

/// The flags that are raised on the host, as bits of a status.
pub fn raised_flags() -> u32 {
    let raised = host::flags();
    FLAGS.iter().zip(host::FLAGS).filter(|&(_, flag)| raised & flag != 0).map(|(flag, _)| flag).sum()
}

/// Goes back to the default mode, and gives [`raised_flags`].
pub fn leave_guest() -> u32 {
    let flags = raised_flags();
    enter_guest(flags);
    flags
}

#[cfg(target_arch = "x86_64")]
mod host {
    use std::arch::asm;

    /// In MXCSR, in the order of MIPS's: to nearest, towards zero, upwards and downwards.
    pub const ROUNDING: [u32; 4] = [0, 3 << 13, 2 << 13, 1 << 13];
    pub const FLAGS: [u32; 4] = [1 << 5, 1 << 4, 1 << 3, 1 << 2];
    const NO_TRAPS: u32 = 0x1f80;
    const FLUSH_TO_ZERO: u32 = 1 << 15;

    pub fn flags() -> u32 {
        let mut register = 0;
        // SAFETY: the instruction only stores four bytes there.
        unsafe { asm!("stmxcsr [{}]", in(reg) &mut register, options(nostack, preserves_flags)) };
        register
    }

    pub fn set(rounding: u32, flushes: bool, raised: u32) {
        let register = NO_TRAPS | rounding | raised | if flushes { FLUSH_TO_ZERO } else { 0 };
        // Loading the register stalls the processor, and is seldom needed.
        if register != flags() {
            // SAFETY: no reserved bit is set and no trap enabled. The module's comment says why the mode does no harm.
            unsafe { asm!("ldmxcsr [{}]", in(reg) &register, options(nostack, readonly)) };
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod host {
    use std::arch::asm;

    /// In FPCR, in the order of MIPS's: to nearest, towards zero, upwards and downwards.
    pub const ROUNDING: [u32; 4] = [0, 3 << 22, 1 << 22, 2 << 22];
    /// In FPSR.
    pub const FLAGS: [u32; 4] = [1 << 4, 1 << 3, 1 << 2, 1 << 1];

    pub fn flags() -> u32 {
        let register: u64;
        // SAFETY: the instruction only reads the register.
        unsafe { asm!("mrs {}, fpsr", out(reg) register, options(nostack, preserves_flags)) };
        register as u32
    }

    pub fn set(rounding: u32, _flushes: bool, raised: u32) {
        let (control, status) = (u64::from(rounding), u64::from(raised));
        // SAFETY: no reserved bit is set and no trap enabled. The module's comment says why the mode does no harm.
        unsafe { asm!("msr fpcr, {}", "msr fpsr, {}", in(reg) control, in(reg) status, options(nostack)) };
    }
}

/// Nothing is translated for other processors.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod host {
    pub const ROUNDING: [u32; 4] = [0; 4];
    pub const FLAGS: [u32; 4] = [0; 4];

    pub fn flags() -> u32 {
        0
    }

    pub fn set(_rounding: u32, _flushes: bool, _raised: u32) {}
}
