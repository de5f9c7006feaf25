//! Translates an executable a few procedures at a time, as its run shows them to be hot.

use std::sync::Arc;

use mariner_runtime::image::Image;

use crate::emit::Translation;
use crate::mips::Selection;
use crate::options::{Error, Options, Settings, Tuning};
use crate::profile::Activity;

pub struct Increments {
    image: Image,
    options: Options,
    tuning: Tuning,
    /// Made with the first increment, as that takes a look at the whole program.
    selection: Option<Selection>,
    so_far: Option<Arc<Translation>>,
}

impl Increments {
    pub fn new(image: Image, options: &Options, tuning: Tuning) -> Self {
        Self { image, options: options.clone(), tuning, selection: None, so_far: None }
    }

    /// All the increments so far, if `activity` calls for another. It is what was interpreted since the last call.
    pub fn extend(&mut self, activity: &Activity) -> Result<Option<Arc<Translation>>, Error> {
        let (Some(program), symbols) = (crate::mips::View::of(&self.image.program), &self.image.symbols) else {
            return Ok(None);
        };
        let selection = self.selection.get_or_insert_with(|| Selection::new(program, symbols, self.tuning.thresholds));
        let Some((scope, profile)) = selection.next(program, symbols, activity) else { return Ok(None) };
        let settings = Settings::for_memory(&self.image, &self.options, self.tuning.clone(), profile);
        self.so_far = Some(Arc::new(Translation::increment(&self.image, settings, scope, self.so_far.as_deref())?));
        Ok(self.so_far.clone())
    }
}
