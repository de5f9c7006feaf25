//! The limits that bound an assembler's time and memory. docs/source-files.md lists them.

/// One file, and all the files of a program together.
pub const SOURCE_BYTES: usize = 16 << 20;
/// The file of a compiled executable, which is mostly data and debug information.
pub const EXECUTABLE_BYTES: usize = 1 << 30;
pub const LINES: usize = 1_000_000;
pub const FILES: usize = 1000;
pub const INCLUDE_DEPTH: usize = 64;
/// Macro calls inside macros, and `.eqv` names inside `.eqv` text.
pub const EXPANSION_DEPTH: usize = 64;
/// The text that macros and `.eqv` names stand for, in all.
pub const EXPANSION_BYTES: usize = 16 << 20;
pub const TOKENS_IN_A_LINE: usize = 1 << 20;
pub const LABELS: usize = 250_000;
/// The `count` of `value:count`: as many bytes as the data segment holds.
pub const REPEAT_COUNT: u32 = 4 << 20;
/// What data directives write in all, overwritten bytes included.
pub const DATA_BYTES: usize = 16 << 20;
/// Assembling stops after this many errors, and keeps this many warnings.
pub const MESSAGES: usize = 100;
