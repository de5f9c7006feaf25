//! Assembles MIPS and MARIE source, and translates the words to native code.

pub mod assemble;
pub mod diagnostic;
pub mod engine;
pub mod grade;
pub mod inspect;
pub mod link;
pub mod listing;
pub mod mars;
pub mod output;
pub mod race;
pub mod source;
pub mod stats;
pub mod translate;
