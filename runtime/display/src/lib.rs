//! The bitmap display, the keyboard and sound, for `mariner run` and for built executables alike.
//!
//! All but `desktop` needs no thread, clock or window, and so also serves the web page, which brings its own.

#![deny(clippy::print_stderr, reason = "it panics where `say!` does not")]
#![cfg_attr(target_family = "wasm", expect(dead_code, reason = "some helpers are only for the desktop"))]

mod bitmap;
mod canvas;
mod delay;
#[cfg(not(target_family = "wasm"))]
mod desktop;
pub mod detect;
#[cfg(feature = "flags")]
mod flags;
mod header;
mod idle;
mod keys;
mod lab;
mod picture;
mod script;
mod settings;
mod shutter;
pub mod stray;
mod synthesiser;

pub use bitmap::{Bitmap, Panel, Size};
pub use canvas::{Canvas, video};
pub use delay::DelayLoop;
#[cfg(not(target_family = "wasm"))]
pub use desktop::{accompany, drive, drive_unattended};
#[cfg(feature = "flags")]
pub use flags::{Devices, HEADING};
pub use idle::IdleWatch;
pub use keys::KeyQueue;
pub use picture::Picture;
pub use script::{Script, ScriptError};
pub use settings::{MARS_SPEED, Mode, Settings};
pub use shutter::{Moment, Shutter};
pub use synthesiser::Synthesiser;

#[cfg(feature = "main")]
mariner_runtime::export_main!(|image, launch, machine, driver| {
    let settings = launch.display.as_deref().and_then(Settings::from_bytes).unwrap_or_default();
    drive(image, machine, Some(&settings).filter(|settings| settings.has_effect()), driver)
});
