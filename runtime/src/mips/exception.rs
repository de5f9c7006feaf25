//! Coprocessor 0, and what an exception does.

use super::Machine;
use crate::image::Address;
use crate::{Access, Cause, Ending, Fault, Interruption};

/// The status bit that is set while an exception is being handled.
pub const EXCEPTION_LEVEL: u32 = 2;

/// SPIM's code for an address with no memory.
const BUS_ERROR: u32 = 7;

/// The four registers of coprocessor 0 that MARS has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Control {
    pub bad_address: u32,
    pub status: u32,
    pub cause: u32,
    pub epc: u32,
}

impl Default for Control {
    fn default() -> Self {
        Self { bad_address: 0, status: 0xff11, cause: 0, epc: 0 }
    }
}

impl Control {
    /// The register of that number. The others read as 0 and ignore writes.
    pub fn register(&mut self, number: u32) -> Option<&mut u32> {
        match number {
            8 => Some(&mut self.bad_address),
            12 => Some(&mut self.status),
            13 => Some(&mut self.cause),
            14 => Some(&mut self.epc),
            _ => None,
        }
    }

    pub(super) fn record(&mut self, code: u32, pc: Address) {
        self.cause = self.cause & 0xffff_fc83 | code << 2;
        self.epc = pc.0;
        self.status |= EXCEPTION_LEVEL;
    }
}

/// How MARS treats a cause.
enum Treatment {
    /// Records this code, then enters the handler.
    Code(u32),
    /// Enters the handler with coprocessor 0 as it was.
    Unrecorded,
    /// No handler sees it.
    Fatal,
}

fn treatment(cause: &Cause) -> Treatment {
    use Cause::*;
    match cause {
        Misaligned { access, .. } | OutOfRange { access, .. } => {
            Treatment::Code(if *access == Access::Load { 4 } else { 5 })
        }
        UnknownService(_) | BadInput { .. } | BadAllocation(_) | BadBound(_) => Treatment::Code(8),
        Break { .. } => Treatment::Code(9),
        UndefinedInstruction { .. } => Treatment::Code(10),
        Overflow { .. } => Treatment::Code(12),
        Trap => Treatment::Code(13),
        OddRegister => Treatment::Unrecorded,
        BadJump | EndOfInput | NegativeLength(_) | NegativeSleep(_) | TooManyFiles => Treatment::Fatal,
        FloatException { .. } | Signal(_) => unreachable!("only a process has these"),
    }
}

impl Machine {
    /// Deals with an interruption of the instruction at `self.pc`: moves on to the handler, or ends the run.
    #[cold]
    pub fn interrupt(&mut self, interruption: Interruption) -> Option<Ending> {
        let cause = match interruption {
            Interruption::Exception(cause) => cause,
            Interruption::End(ending) => return Some(ending),
        };
        if let Cause::Misaligned { address, .. } | Cause::OutOfRange { address, .. } = cause {
            self.control.bad_address = address.0;
        }
        let treatment = match cause {
            Cause::OutOfRange { .. } if self.settings.spim => Treatment::Code(BUS_ERROR),
            _ => treatment(&cause),
        };
        if let Treatment::Code(code) = treatment {
            self.control.record(code, self.pc);
        }
        if matches!(treatment, Treatment::Fatal) || !self.has_handler() {
            return Some(Ending::Fault(Fault { pc: self.pc, cause }));
        }
        // In a delay slot, the pending jump overrides the handler.
        self.pc = self.delayed_jump.take().unwrap_or(self.layout().handler);
        None
    }

    pub fn has_handler(&self) -> bool {
        self.kernel_text.word(self.layout().handler).is_some()
    }
}
