//! The block of memory through which translated code and the runtime talk. It lies at a fixed distance
//! below guest memory, so that one host register addresses both.

use crate::calls;
use crate::image::Address;
use crate::linux::Thread;
use crate::mips::Register;
use crate::platform::memory::{GUARD_BYTES, HEADER_BYTES};

/// How far below guest address 0 the context begins.
pub const CONTEXT_OFFSET: usize = HEADER_BYTES + GUARD_BYTES;

/// The slot, in the register file, of MARIE's only register.
pub const ACCUMULATOR: usize = 1;
/// The slot that holds the address of the last indirect jump.
pub const JUMPED_FROM: usize = Register::COUNT;
/// The slot that is set when code leaves because the host's stack is used up.
pub const OUT_OF_STACK: usize = JUMPED_FROM + 1;
/// Slots from here on are the 64-bit counters: the fuel, then one for each class of instruction.
pub const FIRST_COUNTER: usize = OUT_OF_STACK + 1;
pub const CLASS_COUNT: usize = 16;
pub const ABANDONED_FRAMES: usize = calls::LONGEST_CHAIN;

/// What a function returns after a service has stopped the program. No call returns here.
pub const STOPPED: Address = Address(u32::MAX);

/// A function, and the adapter that calls it with its registers from the register file.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Target {
    pub adapter: usize,
    pub function: usize,
}

#[repr(C)]
pub struct Context {
    /// The register file.
    pub registers: [u32; FIRST_COUNTER],
    pub counters: [i64; 1 + CLASS_COUNT],
    pub stack_limit: usize,
    /// Does the syscall, Input or Output at a guest address. Gives 0 unless that stops the program.
    pub service: unsafe extern "C" fn(base: *mut u8, pc: u32) -> u32,
    /// The function that starts at a guest address, or null.
    pub find: unsafe extern "C" fn(base: *mut u8, pc: u32) -> *const Target,
    /// What the two functions above work on.
    pub visit: *mut (),
    /// Written before a trap. Their meaning depends on the [`super::FaultKind`].
    /// The first also tells a function with several entries which guest address it is entered at.
    pub details: [u32; 2],
    pub abandoned_count: u32,
    /// The frames that deoptimisation unwound, innermost first: the function above, the site below.
    /// The second half is a ring, so that both ends of any chain are kept.
    pub abandoned: [u64; ABANDONED_FRAMES],
    /// A copy of [`super::Tables::lookup`].
    pub lookup: [u8; 1 << 16],
}

/// How far past the context's start a process's [`Thread`] lies.
#[doc(hidden)]
pub const THREAD_OFFSET: usize = size_of::<Context>();

/// How far past the context's start the pointer to the table of procedures lies.
#[doc(hidden)]
pub const PROCEDURES_OFFSET: usize = (THREAD_OFFSET + size_of::<Thread>()).next_multiple_of(size_of::<usize>());

const _: () = assert!(PROCEDURES_OFFSET + size_of::<usize>() <= HEADER_BYTES);
