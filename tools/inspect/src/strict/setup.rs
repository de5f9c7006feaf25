//! What a grader can say about a strict run: which checks to make, and what it has put into the machine.

use mariner_runtime::image::Symbol;
use mariner_runtime::mips::Register;

/// A kind of mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// A register or stack word is used before it is set.
    Unset,
    /// A register is used after a call that may change it.
    Clobbered,
    /// A procedure does not restore a register.
    Convention,
    /// An access leaves its array, or the heap.
    Overrun,
    /// Control runs on into a procedure or into data.
    FallThrough,
}

impl Check {
    pub const ALL: &[(&str, Self)] = &[
        ("unset", Self::Unset),
        ("clobbered", Self::Clobbered),
        ("convention", Self::Convention),
        ("overrun", Self::Overrun),
        ("fall-through", Self::FallThrough),
    ];
}

/// What was put into a machine from outside the program.
#[derive(Clone, Debug, Default)]
pub struct Given {
    pub registers: Vec<Register>,
    /// In address order. A pointer into one must stay in it.
    pub arrays: Vec<Symbol>,
    /// The words from `$sp` up are set.
    pub has_stack_arguments: bool,
    /// The run starts in a routine, so `$a0` and `$a1` are not the program's arguments.
    pub is_call: bool,
}
