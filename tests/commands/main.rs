//! Tests of the `mariner` command, as one binary so that it is linked once.

mod assembling;
mod bench;
mod building;
mod check;
mod debugging;
mod display;
mod engines;
mod executables;
mod faults;
mod games;
mod gdb;
mod grading;
mod installing;
mod library;
mod manual;
mod mars;
mod recorded;
mod running;
mod snapshots;
mod source_errors;
mod stats;
mod support;
mod surroundings;
mod terminal;
mod tools;
mod window;
