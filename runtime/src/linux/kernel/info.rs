//! What comes with a signal.

use super::Record;
use crate::Signal;
use crate::image::Address;

/// Who has sent a signal: `kill`, `tkill`, or the kernel itself.
pub const SI_USER: i32 = 0;
pub const SI_TKILL: i32 = -6;
pub const SI_KERNEL: i32 = 0x80;

/// A `siginfo_t`.
#[derive(Clone, Copy)]
pub struct Info {
    pub signal: Signal,
    pub code: i32,
    /// By the code: a faulting address; or the sender's process and user, and a value or a child's status.
    pub fields: [u32; 3],
    #[cfg_attr(not(unix), expect(dead_code, reason = "no signal comes from outside"))]
    pub is_from_outside: bool,
}

impl Info {
    pub fn of_fault(signal: Signal, code: i32, address: Address) -> Self {
        Self { signal, code, fields: [address.0, 0, 0], is_from_outside: false }
    }

    /// On MIPS the code comes before the error number.
    pub fn write(&self, record: Record) -> Record {
        record.words(&[self.signal.0, self.code as u32, 0]).words(&self.fields).zeros(104)
    }
}
