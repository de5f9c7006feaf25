//! Assembles MARS MIPS and MARIE source, and translates the machine words to native code.
//!
//! ```
#![doc = include_str!("../examples/run.rs")]
//! ```
//!
//! What this example uses is promised to keep working. Other methods and fields of these types may change, and so may
//! anything in the crates that they come from.

/// Source to an [`Image`](runtime::Image) of words, data, symbols and a source map.
pub mod assemble {
    pub use mariner_assembler::assemble::{Assembled, Options, files, text};
    pub use mariner_assembler::diagnostic::Diagnostics;
}

/// An image to native code. Any number of machines can share one translation, on any threads.
pub mod translate {
    pub use mariner_compiler::{Error, Options, Translation};
}

/// What a run counts.
pub mod engine {
    pub use mariner_runtime::driver::Tally;
}

/// One run of an image, and the host that gives it its input, output, files, clock and seed.
pub mod runtime {
    pub use mariner_runtime::image::Image;
    pub use mariner_runtime::{Ending, Host, Machine};
}
