//! Assembles MARS MIPS and MARIE source, and translates the machine words to native code.
//!
//! Data goes one way. [`assemble`] makes an [`Image`](runtime::image::Image) of words, data, symbols and a source map.
//! A [`Machine`](runtime::Machine) holds one run of an image, and can interpret it. [`translate`] turns the image into
//! code in memory or into an object, which [`link`] makes an executable of.
//!
//! ```
#![doc = include_str!("../examples/run.rs")]
//! ```
//!
//! [`engine::Engine`] chooses between the interpreter and translated code as `mariner run` does, and a
//! [`Driver`](runtime::driver::Driver) adds limits and pauses. Nothing here has global state: a
//! [`Host`](runtime::Host) gives each run its input, output, files, clock and seed, and any number of machines can
//! share one translation, on any threads.

pub use mariner_assembler::{assemble, diagnostic, explain, listing, source};
pub use mariner_compiler::{benchmark, engine, link, stats};
pub use mariner_grade as grade;
pub use mariner_inspect as inspect;
pub use mariner_mars as mars;
/// The machines, their images and their hosts, which built executables carry too.
pub use mariner_runtime as runtime;

/// Translates an image's words to native code.
pub mod translate {
    #[doc(hidden)]
    pub use mariner_compiler::tuning;
    pub use mariner_compiler::{
        Counting, Error, Fired, Listing, Options, Progress, TARGETS, Target, Translation, list, object,
    };
}
