//! What a running program needs: memory, syscalls, Input and Output, faults, decoding and the interpreters.
//!
//! This crate is linked into every built executable, so it stays small. Only `platform` has global state.
#![deny(clippy::print_stderr, reason = "it panics where `say!` does not")]

pub mod calls;
pub mod driver;
mod ending;
pub mod host;
pub mod image;
pub mod java;
pub mod linux;
mod machine;
pub mod marie;
pub mod mips;
pub mod native;
pub mod platform;
pub mod report;
mod signal;

pub use ending::{Access, Cause, Ending, Expected, Fault, Interruption};
pub use host::Host;
pub use machine::{Jump, Machine};
pub use signal::Signal;
