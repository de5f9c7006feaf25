//! All that differs by operating system.

pub(crate) mod files;
pub(crate) mod float;
pub mod linker;
pub mod memory;
pub mod private;
pub mod process;
pub mod signals;
pub mod sound;
pub(crate) mod stack;
pub mod stopping;
pub mod streams;
pub mod terminal;
pub mod traps;
