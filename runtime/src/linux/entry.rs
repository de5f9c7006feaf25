//! The ways into the kernel and back: system calls, faults and signals.

use super::Process;
use super::kernel::{Call, EINTR, Errno, Failure, Info, Outcome, Reply};
use super::pages::{EXECUTE, PAGE_BYTES, READ, WRITE};
use crate::image::Address;
use crate::mips::Register;
use crate::mips::release2::trap_code;
use crate::{Access, Cause, Ending, Fault, Interruption, Signal};

/// The codes with which compilers mark a trap or a `break` after arithmetic.
const OVERFLOW_CODE: u32 = 6;
const DIVISION_CODE: u32 = 7;

impl Process {
    pub(super) fn call(&mut self) -> Call<'_> {
        let stack_pointer = self.get(Register::SP);
        let Self { kernel, memory, host, thread, .. } = self;
        Call { kernel, memory, host, thread, stack_pointer }
    }

    /// Makes the system call that the registers of [`registers_read`](super::registers_read) ask for.
    fn perform(&mut self) -> Outcome<Reply> {
        let number = self.get(Register::V0);
        let arguments = std::array::from_fn(|index| match index as u32 {
            index @ 0..4 => self.get(Register::general(4 + index)),
            index => self.peek(Address(self.get(Register::SP)).offset(4 * index as i32)).unwrap_or(0),
        });
        self.thread.link = 0;
        let outcome = self.call().perform(number, arguments);
        if std::mem::take(&mut self.memory.text.has_changed) {
            self.text.forget();
            self.is_translation_void = true;
        }
        self.is_translation_void |= self.memory.stack.has_changed;
        outcome
    }

    fn set_result(&mut self, result: Result<u32, Errno>) {
        self.set(Register::V0, result.unwrap_or_else(|Errno(number)| number));
        self.set(Register::A3, result.is_err().into());
    }

    /// Makes a system call for translated code, which need keep only [`registers_read`](super::registers_read) and the
    /// thread up to date. Says whether the call is complete, with only [`registers_written`](super::registers_written).
    ///
    /// If it is not, what came of it is held. The interpreter must then be given the whole state at the `syscall`
    /// instruction, and completes the call when it runs that.
    pub fn syscall_in_place(&mut self) -> bool {
        let before = self.demands();
        let outcome = self.perform();
        match outcome {
            _ if self.has_signal_due() || self.demands() != before => self.held = Some(outcome),
            Ok(Reply::Value(value)) => self.set_result(Ok(value)),
            Err(Failure::Error(error)) => self.set_result(Err(error)),
            _ => self.held = Some(outcome),
        }
        self.held.is_none()
    }

    /// Executes the `syscall` instruction at the program counter, and moves on from it.
    pub(super) fn syscall(&mut self) -> Result<(), Interruption> {
        let result = match self.held.take().unwrap_or_else(|| self.perform()) {
            Ok(Reply::Value(value)) => Ok(value),
            Ok(Reply::Pair(first, second)) => {
                self.set(Register::V1, second);
                Ok(first)
            }
            Ok(Reply::Child { stack_pointer }) => {
                self.set(Register::SP, stack_pointer);
                Ok(0)
            }
            Ok(Reply::LeaveHandler { has_info }) => return self.leave_handler(has_info),
            Err(Failure::Error(error)) => Err(error),
            Err(Failure::Interrupted) if self.kernel.restarts_calls() => {
                self.back_out_of_delay_slot();
                return Ok(());
            }
            Err(Failure::Interrupted) => Err(EINTR),
            Err(Failure::End(ending)) => return Err(ending.into()),
        };
        // A signal that ends the process is shown at the call that raised it.
        if let Some(info) = self.kernel.fatal_signal() {
            return Err(self.die(info).into());
        }
        self.set_result(result);
        self.pc = self.delayed_jump.take().unwrap_or(self.pc.offset(4));
        Ok(())
    }

    /// An instruction in a delay slot is run again by way of its branch, as the hardware does it.
    fn back_out_of_delay_slot(&mut self) {
        if self.delayed_jump.take().is_some() {
            self.pc = self.pc.offset(-4);
        }
    }

    /// Deals with an interruption of the instruction at `self.pc`: enters the program's handler, or ends the run.
    #[cold]
    pub fn interrupt(&mut self, interruption: Interruption) -> Option<Ending> {
        self.held = None;
        let cause = match interruption {
            Interruption::Exception(cause) => cause,
            Interruption::End(ending) => return Some(ending),
        };
        let (info, fault) = (self.signal_for(&cause), Fault { pc: self.pc, cause });
        if self.kernel.catches_now(info.signal) {
            self.back_out_of_delay_slot();
            if self.enter_handler(&info).is_ok() {
                return None;
            }
        }
        self.call().release_parent();
        Some(Ending::Fault(fault))
    }

    /// The signal that Linux sends for a fault of the instruction at `self.pc`.
    pub(crate) fn signal_of(&self, cause: &Cause) -> Signal {
        self.signal_for(cause).signal
    }

    fn signal_for(&self, cause: &Cause) -> Info {
        let missing = |address: Address, right| match self.memory.is_mapped(address.0 / PAGE_BYTES) {
            // BUS_ADRERR, past the end of a file; SEGV_ACCERR; SEGV_MAPERR.
            true if self.memory.allows(address, right) => Info::of_fault(Signal::BUS, 2, address),
            true => Info::of_fault(Signal::SEGV, 2, address),
            false => Info::of_fault(Signal::SEGV, 1, address),
        };
        let here = |signal, code| Info::of_fault(signal, code, self.pc);
        match *cause {
            Cause::OutOfRange { access, address } => {
                missing(address, if access == Access::Load { READ } else { WRITE })
            }
            // BUS_ADRALN.
            Cause::Misaligned { address, .. } => Info::of_fault(Signal::BUS, 1, address),
            Cause::BadJump if !self.pc.0.is_multiple_of(4) => here(Signal::BUS, 1),
            Cause::BadJump => missing(self.pc, EXECUTE),
            // FPE_INTOVF, FPE_INTDIV and TRAP_BRKPT.
            Cause::Overflow { .. } => here(Signal::FPE, 2),
            Cause::Break { .. } | Cause::Trap => match self.peek(self.pc).map(trap_code) {
                Some(OVERFLOW_CODE) => here(Signal::FPE, 2),
                Some(DIVISION_CODE) => here(Signal::FPE, 1),
                _ => here(Signal::TRAP, 1),
            },
            // By the gravest exception: FPE_FLTRES, FPE_FLTUND, FPE_FLTOVF, FPE_FLTDIV or FPE_FLTINV.
            Cause::FloatException { exceptions } => here(Signal::FPE, [6, 5, 4, 3, 7][exceptions.ilog2() as usize]),
            Cause::Signal(signal) => here(signal, 0),
            // ILL_ILLOPC.
            _ => here(Signal::ILL, 1),
        }
    }

    /// Enters the handler of each signal that is due, and says whether there was any.
    pub(super) fn deliver_signals(&mut self) -> Result<bool, Ending> {
        let mut has_entered = false;
        while self.held.is_none() && self.delayed_jump.is_none() && self.kernel.has_signal_due() {
            let Some(info) = self.kernel.take_signal() else { break };
            if !self.kernel.catches_now(info.signal) {
                return Err(self.die(info));
            }
            if let Err(cause) = self.enter_handler(&info) {
                return Err(Ending::Fault(Fault { pc: self.pc, cause }));
            }
            has_entered = true;
        }
        Ok(has_entered)
    }

    fn die(&mut self, info: Info) -> Ending {
        let pc = self.pc;
        self.call().die(info, pc)
    }

    /// How long the interpreter may run before it must look at the timers.
    pub(super) fn steps_to_next_poll(&self) -> u64 {
        self.kernel.steps_to_next_poll()
    }

    pub(super) fn note_interpreted(&mut self, steps: u64) {
        if self.steps_to_next_poll() != u64::MAX {
            self.call().pass_steps(steps);
        }
    }
}
