//! The front ends: each kind of program, described to recovery and to the lifter.

pub mod linux;
pub mod marie;
pub mod mars;
pub mod mips;
