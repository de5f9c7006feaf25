//! All that differs by operating system.

pub mod linker;
pub mod memory;
pub mod process;
pub mod sound;
pub mod terminal;
pub mod traps;
