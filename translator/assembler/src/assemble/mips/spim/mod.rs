//! What `--spim` adds to MARS's language: SPIM's grammar, and mipsy's forms where SPIM has no meaning for them.

pub mod directive;
pub mod expand;
pub mod expression;
pub mod respell;
