//! The MARIE machine, as MARIE.js 2.1 defines it.

pub mod instruction;
mod io;
mod machine;

pub use instruction::{Instruction, Op};
pub use machine::Machine;

pub use crate::image::IoMode;

/// How many words memory holds.
pub const MEMORY_WORDS: usize = 4096;

/// The bits of a word that make an address.
pub const ADDRESS_MASK: u16 = 0x0fff;
