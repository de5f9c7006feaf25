//! The parts of Java's library that show through MARS: its random numbers, and how it prints and reads numbers.

mod format;
mod parse;
mod random;

pub use format::{format_double, format_float};
pub use parse::{parse_double, parse_float, parse_int, trim};
pub use random::Random;
