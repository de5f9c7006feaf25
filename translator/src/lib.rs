//! Assembles MIPS and MARIE source, and translates the words to native code.

pub mod assemble;
pub mod diagnostic;
pub mod listing;
pub mod source;
