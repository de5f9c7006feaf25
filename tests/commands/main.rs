//! Tests of the `mariner` command, as one binary so that it is linked once.

mod assembling;
mod check;
mod games;
mod grading;
mod installing;
mod manual;
mod mars;
mod recorded;
mod running;
mod snapshots;
mod source_errors;
mod stats;
mod support;
