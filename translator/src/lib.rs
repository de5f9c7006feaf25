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
//! [`engine::Engine`] chooses between the interpreter and translated code as `mariner run` does. Nothing here has
//! global state: a [`Host`](runtime::Host) gives each run its input, output, files, clock and seed, and any number of
//! machines can share one translation, on any threads.

/// The machines, their images and their hosts, which built executables carry too.
pub use mariner_runtime as runtime;

pub mod assemble;
pub mod diagnostic;
pub mod engine;
pub mod grade;
pub mod inspect;
pub mod link;
pub mod listing;
pub mod mars;
pub mod output;
pub mod race;
pub mod source;
pub mod stats;
pub mod translate;
