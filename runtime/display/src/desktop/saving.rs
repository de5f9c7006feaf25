//! How a failure to save a picture or a sound ends the run.

use std::fmt::Display;

use mariner_runtime::Ending;

pub fn cannot_save<E: Display>(path: &str) -> impl Fn(E) -> Ending {
    move |error| Ending::DisplayFailed(format!("cannot save {path}: {error}"))
}
