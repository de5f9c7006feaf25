//! Tests of the `mariner` command, as one binary so that it is linked once.

mod check;
mod recorded_words;
mod support;
