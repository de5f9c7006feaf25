//! Translates an image's words to native code, in stages that are the modules of this crate:
//!
//! 1. `guest` describes each kind of program: where its steps lead, and what they mean.
//! 2. `recover` finds the control flow, and plans the native functions.
//! 3. `lift` turns each function's instructions into `ir`.
//! 4. `optimise` improves that.
//! 5. `lower` turns it into Cranelift IR.
//! 6. `emit` puts the machine code into memory or an object file, and links that.
//!
//! `compile` takes every function through stages 1 to 5, and `engine` decides what a run is worth translating.

mod compile;
mod emit;
pub mod engine;
mod guest;
mod ir;
mod lift;
mod limits;
mod lower;
mod optimise;
mod options;
mod recover;

pub use mariner_runtime::driver::Counting;

pub use self::compile::{Listing, Progress};
pub use self::emit::{Target, Translation, link, list, object};
pub use self::engine::{benchmark, stats};
pub use self::options::{Error, Options, TARGETS};

/// For tests and benchmarks of the translator itself.
pub mod tuning {
    pub use crate::emit::list_tuned as list;
    pub use crate::limits::Limits;
    pub use crate::optimise::Fired;
    pub use crate::options::Tuning;
}
