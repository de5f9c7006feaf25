//! Assembles MIPS and MARIE source, and translates the words to native code.

pub mod assemble;
pub mod diagnostic;
pub mod grade;
pub mod inspect;
pub mod listing;
pub mod mars;
pub mod source;
