//! A Linux process with one thread, on MIPS32 release 2 with the o32 ABI.
//!
//! - `interpreter`, `execute`, `float` and `ieee` are the processor, and `pages` is the memory.
//! - `kernel` carries out system calls. It sees their arguments and memory, but no register.
//! - `entry` passes between the two, and `frames` enters and leaves signal handlers.

mod entry;
mod execute;
mod float;
mod frames;
mod ieee;
mod interpreter;
mod kernel;
pub mod pages;
mod start;

use self::kernel::{Kernel, Outcome, Reply};
pub use self::kernel::{STACK, name};
use self::pages::Pages;
use crate::Host;
use crate::image::Address;
use crate::mips::processor::dereference_to_processor;
use crate::mips::{Processor, Register, RegisterSet};

/// What a system call may read. Arguments after the fourth are on the stack.
pub fn registers_read() -> RegisterSet {
    [Register::V0, Register::A0, Register::A1, Register::A2, Register::A3, Register::SP].into_iter().collect()
}

/// What a system call that is [done in place](Process::syscall_in_place) writes: the result, and whether it is an
/// error.
pub fn registers_written() -> RegisterSet {
    [Register::V0, Register::A3].into_iter().collect()
}

/// What the processor and the kernel keep for the thread beside its registers. Translated code shares it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Thread {
    /// What `rdhwr $29` gives.
    pub pointer: u32,
    /// Coprocessor 1's control and status register, without the condition flags.
    pub float_status: u32,
    /// The address of the last `ll` with its lowest bit set, or 0 if an `sc` would fail.
    pub link: u32,
}

/// What code must provide for, to run a process as it now is. Only a system call or a signal changes this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Demands {
    /// A signal with a handler can arrive at any time, so loops and recursion must poll for it.
    pub polls: bool,
    /// A handler will see the registers at a segmentation fault.
    pub exact_faults: bool,
    /// No translated code will do: the text or the first stack has changed, or each store or step must be seen.
    pub interpreter: bool,
}

pub struct Process {
    pub processor: Processor,
    pub thread: Thread,
    pub memory: Pages,
    pub host: Host,
    pub(crate) fingerprint: u64,
    text: interpreter::DecodedText,
    is_translation_void: bool,
    event: Option<interpreter::Event>,
    /// What came of the system call at the program counter, if translated code has made it but could not complete it.
    held: Option<Outcome<Reply>>,
    kernel: Box<Kernel>,
}

dereference_to_processor!(Process);

impl Process {
    /// The word at an aligned address, read without any effect on the process.
    pub fn peek(&self, address: Address) -> Option<u32> {
        self.memory.read(address, 4).filter(|_| address.0.is_multiple_of(4))
    }

    pub fn demands(&self) -> Demands {
        let demands = self.kernel.demands();
        Demands { interpreter: demands.interpreter || self.is_translation_void, ..demands }
    }

    /// Whether a signal may be due, which the interpreter would deliver.
    pub fn has_signal_due(&self) -> bool {
        self.kernel.has_signal_due()
    }

    /// Whether a signal may be due or a system call is half done, so that the interpreter must take the next step.
    pub(crate) fn is_in_kernel(&self) -> bool {
        self.has_signal_due() || self.held.is_some()
    }

    /// The numbers of the system calls that have been refused with a note.
    pub fn refused_calls(&self) -> impl Iterator<Item = u32> {
        self.kernel.refused.iter().copied()
    }

    /// Whether a frame that has outgrown the stack could lie there.
    pub(crate) fn is_just_below_stack(&self, address: Address) -> bool {
        self.kernel.is_just_below_stack(address)
    }

    /// Whether a process of the guest's started this one, and will ask how it ended.
    pub fn is_child(&self) -> bool {
        self.kernel.is_child
    }
}
