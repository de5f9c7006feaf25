//! What a running program needs: memory, syscalls, Input and Output, faults, decoding and the interpreters.
//!
//! This crate is linked into every built executable, so it stays small and has no global state.

pub mod image;
pub mod marie;
pub mod mips;
