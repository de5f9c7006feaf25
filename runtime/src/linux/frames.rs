//! Signal frames: what Linux puts on the stack as it enters a handler, and takes back at `sigreturn`.
//!
//! ```text
//! plain:            | 24 free bytes |                                         sigcontext | mask |
//! with SA_SIGINFO:  | 24 free bytes | siginfo | flags, link, alternate stack, sigcontext | mask |
//!                                             ^ ucontext
//! ```

use super::Process;
use super::kernel::{Info, Reader, Record, STACK};
use crate::image::Address;
use crate::mips::Register;
use crate::{Access, Cause, Interruption, calls};

const FREE_BYTES: u32 = 24;
const INFO_BYTES: u32 = 128;
/// From the start of a `ucontext` to its `sigcontext`.
const CONTEXT_OFFSET: u32 = 24;
const CONTEXT_AND_MASK_BYTES: usize = 592 + 16;
const STATUS_REGISTER: u32 = 31;
const T9: Register = Register::general(25);

/// Where a handler returns to: `li $v0, N; syscall` for `sigreturn`, and then for `rt_sigreturn`. An unwinder knows a
/// signal frame by these words.
pub(super) const TRAMPOLINES: Address = Address(STACK.last - 15);
pub(super) const TRAMPOLINE_WORDS: [u32; 4] = [0x2402_1017, 0x0000_000c, 0x2402_1061, 0x0000_000c];

impl Process {
    /// Fails with the fault of a frame that cannot be written.
    pub(super) fn enter_handler(&mut self, info: &Info) -> Result<(), Cause> {
        let stack_pointer = self.get(Register::SP);
        let entry = self.kernel.begin_handling(info.signal, stack_pointer);
        let mut frame = Record::new(self.memory.byte_order).zeros(FREE_BYTES as usize);
        if entry.has_info {
            frame = info.write(frame).words(&[0, 0]).words(&entry.alternate_stack).word(0);
        }
        let context = frame.len() as u32;
        let frame = self.write_context(frame).signal_set(entry.mask);
        // Linux leaves a gap of 32 bytes below the interrupted frame.
        let start = entry.stack_top.wrapping_sub(32 + frame.len() as u32) & !15;
        let fault = Cause::OutOfRange { access: Access::Store, address: Address(start) };
        self.memory.copy_in(Address(start), &frame).ok_or(fault)?;

        let [second, third] =
            if entry.has_info { [start + FREE_BYTES, start + FREE_BYTES + INFO_BYTES] } else { [0, start + context] };
        let back = TRAMPOLINES.offset(8 * i32::from(entry.has_info));
        self.set(Register::A0, info.signal.0);
        self.set(Register::A1, second);
        self.set(Register::A2, third);
        self.set(Register::SP, start);
        self.set(Register::RA, back.0);
        self.set(T9, entry.handler.0);
        // For the chain of calls, the interrupted instruction has called the handler.
        calls::enter(&mut self.processor.calls, self.processor.pc);
        (self.pc, self.thread.link) = (entry.handler, 0);
        Ok(())
    }

    fn write_context(&self, mut frame: Record) -> Record {
        // The slots are as wide as those of a 64-bit processor, which keeps a word sign-extended.
        let wide = |word: u32| word as i32 as u64;
        frame = frame.words(&[0, 0]).long(wide(self.pc.0));
        frame = (0..32).fold(frame, |frame, number| frame.long(wide(self.get(Register::general(number)))));
        // Each even slot holds a pair of float registers.
        frame = (0..16).fold(frame, |frame, pair| frame.long(self.double(2 * pair).to_bits()).long(0));
        let (status, has_used_floats) = (self.read_control(STATUS_REGISTER).unwrap_or(0), 1);
        frame = frame.words(&[0, status, 0, has_used_floats, 0, 0]);
        frame.long(wide(self.get(Register::HI))).long(wide(self.get(Register::LO))).zeros(24)
    }

    /// Takes the registers and the mask from the frame at `$sp`, which the handler may have changed.
    pub(super) fn leave_handler(&mut self, has_info: bool) -> Result<(), Interruption> {
        let before = if has_info { FREE_BYTES + INFO_BYTES + CONTEXT_OFFSET } else { FREE_BYTES };
        let address = Address(self.get(Register::SP));
        let bytes = self.memory.copy_out(address, before as usize + CONTEXT_AND_MASK_BYTES);
        let bytes = bytes.ok_or(Cause::OutOfRange { access: Access::Load, address })?.into_owned();
        let mut frame = Reader::new(self.memory.byte_order, bytes);
        let alternate_stack: [u32; 3] = frame.skip(before as usize - 16).words();

        (self.pc, self.delayed_jump) = (Address(frame.skip(12).long() as u32), None);
        (0..32).for_each(|number| self.set(Register::general(number), frame.long() as u32));
        for pair in 0..16 {
            self.set_double(2 * pair, f64::from_bits(frame.long()));
            frame.skip(8);
        }
        let [_, status, ..]: [u32; 6] = frame.words();
        self.write_control(STATUS_REGISTER, status);
        self.set(Register::HI, frame.long() as u32);
        self.set(Register::LO, frame.long() as u32);
        let mask = frame.skip(24).signal_set();
        self.call().end_handling(mask, has_info.then_some(alternate_stack));
        self.calls.pop();
        Ok(self.trap_on_written_cause()?)
    }
}
