//! The bitmap display, the keyboard and sound, for `mariner run` and for built executables alike.
//!
//! The guest runs in slices on a worker thread, inside a `Session` that hears of every sleep, key poll and note.
//! The main thread keeps the window or the terminal. They meet in a `Link`. System libraries are loaded only
//! when a window or a speaker is opened.

#![deny(clippy::print_stderr, reason = "it panics where `say!` does not")]
// A browser has no use for what the window and the files share with `portable`.
#![cfg_attr(target_family = "wasm", expect(dead_code))]

#[cfg(not(target_family = "wasm"))]
mod attach;
mod bitmap;
mod canvas;
mod delay;
pub mod detect;
mod flags;
#[cfg(not(target_family = "wasm"))]
mod frames;
mod header;
mod idle;
mod keys;
mod lab;
#[cfg(not(target_family = "wasm"))]
mod link;
mod picture;
#[cfg(not(target_family = "wasm"))]
mod recording;
#[cfg(not(target_family = "wasm"))]
mod screen;
mod script;
#[cfg(not(target_family = "wasm"))]
mod session;
mod settings;
mod shutter;
#[cfg(not(target_family = "wasm"))]
mod sound;
mod stray;
mod synthesiser;

#[cfg(not(target_family = "wasm"))]
pub use attach::{drive, drive_unattended};
pub use bitmap::{Bitmap, Size};
pub use picture::Picture;
pub use script::{Script, ScriptError};
pub use settings::{MARS_SPEED, Mode, Settings};

/// The parts that need no thread, clock or window, for a front end that brings its own, as the web page does.
#[doc(hidden)]
pub mod portable {
    pub use crate::canvas::Canvas;
    pub use crate::delay::DelayLoop;
    pub use crate::flags::{base, size, speed, unit};
    pub use crate::idle::IdleWatch;
    pub use crate::keys::KeyQueue;
    pub use crate::shutter::{Moment, Shutter};
    pub use crate::synthesiser::Synthesiser;
}

fn cannot_save(path: &str) -> impl Fn(std::io::Error) -> mariner_runtime::Ending {
    move |error| mariner_runtime::Ending::DisplayFailed(format!("cannot save {path}: {error}"))
}

#[cfg(feature = "main")]
mariner_runtime::export_main!(|image, launch, machine, advance| {
    let settings = launch.display.as_deref().and_then(Settings::from_bytes).unwrap_or_default();
    drive(image, machine, Some(&settings).filter(|settings| settings.has_effect()), &mut launch.driver(advance))
});
