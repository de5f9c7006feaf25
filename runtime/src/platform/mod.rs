//! All that differs by operating system.

pub mod memory;
pub mod sound;
pub mod terminal;
