//! The block of memory through which translated code and the runtime talk. It ends where guest memory begins, so one
//! host register addresses both.

use std::sync::atomic::AtomicUsize;

use crate::calls;
use crate::driver::CLASS_COUNT;
use crate::image::Address;
use crate::linux::Thread;
use crate::mips::Register;
use crate::platform::memory::HEADER_BYTES;

/// How far below guest address 0 the context begins.
pub const CONTEXT_OFFSET: usize = size_of::<Context>();

/// The general register whose place MARIE's only register takes.
pub const ACCUMULATOR: usize = 1;

pub const GENERAL_REGISTERS: usize = 32;

pub const UNWOUND_CALLS: usize = calls::LONGEST_CHAIN;

/// What a function returns after a service has stopped the program. No call returns here.
pub const STOPPED: Address = Address(u32::MAX);

#[repr(C)]
pub struct Context {
    /// A copy of [`super::Tables::lookup`].
    pub lookup: [u8; 1 << 16],
    /// The guest calls whose native frames were unwound on the way to the interpreter, innermost first. The second half
    /// is a ring, so that both ends of any chain are kept.
    pub unwound: [u32; UNWOUND_CALLS],
    pub unwound_count: u32,
    /// Written before a trap. Their meaning depends on the [`super::MarkKind`].
    pub details: [u32; 2],
    /// The guest address at which the runtime enters a function.
    pub target: u32,
    /// The address of the indirect jump that led to where translated code has stopped, or 0 if none did.
    pub jumped_from: u32,
    /// Not zero if it has stopped at a call of code that has no translation.
    pub has_missed: u32,
    pub thread: Thread,
    /// The [`super::Fuel`], then one for each class of instruction. All count down.
    pub counters: [i64; 1 + CLASS_COUNT],
    /// Code leaves when the host's stack pointer is below this. A signal's arrival raises it to the maximum.
    pub stack_limit: AtomicUsize,
    /// The table of entries: for each word of [`super::Tables::span`], and one past it, what to add to `miss` to get
    /// the host function to call.
    pub entries: *const usize,
    /// The function that is called in place of one that has not been translated.
    pub miss: usize,
    /// Does the syscall, Input or Output at a guest address, and gives 0. Anything else means that the program has
    /// stopped, or in a process, that the interpreter must execute the instruction.
    pub service: unsafe extern "C" fn(base: *mut u8, pc: u32) -> u32,
    /// Gives a process's float status, with the exception flags that the host has raised.
    pub read_float_status: unsafe extern "C" fn(base: *mut u8, unused: u32) -> u32,
    /// Sets it and gives 0, unless the host cannot compute in that mode.
    pub write_float_status: unsafe extern "C" fn(base: *mut u8, status: u32) -> u32,
    /// What `service` works on.
    pub visit: *mut (),
    /// With `general`, the register file.
    pub other_registers: [u32; Register::COUNT - GENERAL_REGISTERS],
    /// These come last, where an x86 instruction reaches them with an offset of one byte.
    pub general: [u32; GENERAL_REGISTERS],
}

const _: () = assert!(CONTEXT_OFFSET <= HEADER_BYTES);

impl Context {
    /// A register's place in the register file, by [`Register::index`].
    pub(super) fn register(&mut self, index: usize) -> &mut u32 {
        match index.checked_sub(GENERAL_REGISTERS) {
            Some(other) => &mut self.other_registers[other],
            None => &mut self.general[index],
        }
    }
}
