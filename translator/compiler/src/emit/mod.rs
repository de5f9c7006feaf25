//! Takes compiled functions where they are wanted: into this process's memory, an object file, or a listing.

mod debug_info;
mod jit;
pub mod link;
mod module;
mod object;
mod target;

use mariner_runtime::image::Image;

pub use self::jit::Translation;
pub use self::object::object;
pub use self::target::Target;
use crate::compile::{Compiler, Extra, Listing};
use crate::options::{Error, Options, Settings, Tuning};

/// The text of every function at one stage of translation.
pub fn list(image: &Image, options: &Options, target: &Target, listing: Listing) -> Result<String, Error> {
    list_tuned(image, options, Tuning::default(), target, listing)
}

pub fn list_tuned(
    image: &Image,
    options: &Options,
    tuning: Tuning,
    target: &Target,
    listing: Listing,
) -> Result<String, Error> {
    let settings = Settings::new(image, options, tuning);
    let isa = target.isa(true, &settings.tuning)?;
    let compiler = Compiler { extra: Extra::Listing(listing), ..Compiler::new(image, &settings, &*isa) };
    let functions = compiler.whole_program()?.1.functions.into_iter().filter(|function| !function.listing.is_empty());
    Ok(functions.map(|function| format!("; {}\n{}\n", function.name, function.listing)).collect())
}
