//! Translates an image's words to native code, in stages that are the modules of this crate:
//!
//! 1. `recover` finds the control flow, and plans the native functions. `mips` and `marie` describe the guests to it.
//! 2. `lift` turns each function's instructions into `ir`.
//! 3. `optimise` improves that, within `limits`.
//! 4. `lower` turns it into Cranelift IR.
//! 5. `emit` puts the machine code into memory or an object file, which `link` makes an executable of.
//!
//! `compile` takes every function through stages 2 to 4, and `engine` decides when a run is worth translating.

pub mod benchmark;
mod compile;
mod effort;
mod emit;
pub mod engine;
mod guest;
mod ir;
mod lift;
mod limits;
pub mod link;
mod lower;
mod marie;
mod mips;
mod optimise;
mod options;
mod profile;
mod recover;
mod scope;
pub mod stats;

pub use mariner_runtime::native::Counting;

pub use self::compile::{Listing, Progress};
pub use self::emit::{TARGETS, Target, Translation, list, object};
pub use self::optimise::Fired;
pub use self::options::{Error, Options};

/// For tests and benchmarks of the translator itself. It may change in any release.
#[doc(hidden)]
pub mod tuning {
    pub use crate::emit::list_tuned as list;
    pub use crate::engine::increments::Increments;
    pub use crate::limits::Limits;
    pub use crate::options::{Thresholds, Tuning};
    pub use crate::profile::{Activity, Profile};
}
