//! The MIPS machine, as MARS 4.5 defines it.

pub mod instruction;
pub mod layout;
pub mod operand;
pub mod register;
pub mod table;

pub use instruction::Instruction;
pub use layout::{Layout, MemoryConfig};
pub use register::{Register, RegisterSet};
pub use table::Op;
