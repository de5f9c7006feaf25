//! Decides when to translate, from how much has been interpreted and what was seen there.
//!
//! A translation of a whole program waits until about as much time has gone into interpreting as it would take itself.
//! So no run takes much more than twice as long as it had to. The first is begun early on another core, but taken up at
//! that same step, so that how a run ends never depends on timing. Increments are taken up as they come.

use std::sync::{Arc, Mutex, PoisonError};

use mariner_runtime::image::{Image, Program};
use mariner_runtime::native::Stretch;

use super::Choice;
use super::increments::Increments;
use super::job::{Outcome, Work};
use crate::emit::Translation;
use crate::options::{Options, Tuning};
use crate::profile::{Activity, Profile};

/// Translating takes about as long as interpreting this many steps: once, and for each word.
const PATIENCE: u64 = 400_000;
const PATIENCE_PER_WORD: u64 = 4_000;
/// A run that has come this far gains from translation, however large the program is.
const MOST_PATIENCE: u64 = 100_000_000;
/// The steps between two increments. While none is called for, this grows to `PATIENCE`.
const PATIENCE_FOR_INCREMENT: u64 = 25_000;
/// How many steps before a whole translation are watched. Watching makes them several times as slow.
const WATCHED_STEPS: u64 = 200_000;

enum Method {
    Whole {
        profile: Profile,
        /// `Profile::knowledge` at the last translation, if there has been one.
        knowledge_used: Option<usize>,
        least_patience: u64,
        /// The first translation has yet to be begun early.
        may_begin_early: bool,
    },
    Incremental {
        activity: Activity,
        increments: Option<Arc<Mutex<Increments>>>,
    },
    Never,
}

pub struct Learning {
    method: Method,
    /// The steps interpreted since the last decision, and how many call for the next.
    interpreted: u64,
    patience: u64,
}

impl Learning {
    pub fn new(image: &Image, choice: Choice) -> Self {
        let words = match &image.program {
            Program::Mips(_) | Program::Linux(_) => image.program.mips_text().iter().map(|it| it.contents.len()).sum(),
            Program::Marie(program) => program.words.len(),
        };
        let least_patience = MOST_PATIENCE.min(PATIENCE + PATIENCE_PER_WORD * words as u64);
        let may_begin_early = choice == Choice::Automatic;
        let whole =
            Method::Whole { profile: Profile::default(), knowledge_used: None, least_patience, may_begin_early };
        let (method, patience) = match choice {
            Choice::Automatic if image.is_executable() => {
                (Method::Incremental { activity: Activity::default(), increments: None }, PATIENCE)
            }
            Choice::Automatic => (whole, least_patience),
            Choice::Native => (whole, 0),
            Choice::Interpret => (Method::Never, u64::MAX),
        };
        Self { method, interpreted: 0, patience }
    }

    pub fn is_incremental(&self) -> bool {
        matches!(self.method, Method::Incremental { .. })
    }

    /// How many steps may be interpreted before the next decision, and whether they are to be watched.
    pub fn next_stretch(&self) -> (u64, bool) {
        let left = self.patience.saturating_sub(self.interpreted).max(1);
        match (&self.method, left.checked_sub(WATCHED_STEPS)) {
            (Method::Incremental { .. }, _) => (PATIENCE_FOR_INCREMENT, true),
            (Method::Whole { may_begin_early: true, .. }, _) => {
                (PATIENCE.saturating_sub(self.interpreted).max(1), false)
            }
            // What a first translation finds by itself is not worth slowing a short run for.
            (Method::Never | Method::Whole { knowledge_used: None, .. }, _) => (left, false),
            (_, Some(unwatched @ 1..)) => (unwatched, false),
            _ => (left, true),
        }
    }

    pub fn add(&mut self, steps: u64, seen: Vec<Stretch>) {
        self.interpreted = self.interpreted.saturating_add(steps);
        match &mut self.method {
            Method::Whole { profile, .. } => seen.into_iter().for_each(|stretch| profile.record(stretch)),
            Method::Incremental { activity, .. } => seen.into_iter().for_each(|stretch| activity.record(stretch)),
            Method::Never => {}
        }
    }

    /// Once, when the run is long enough to be worth a thread: the first translation that will be due.
    pub fn take_early(&mut self, image: &Image, options: &Options) -> Option<Work> {
        let Method::Whole { profile, may_begin_early, .. } = &mut self.method else { return None };
        (self.interpreted >= PATIENCE && std::mem::take(may_begin_early)).then(|| whole(image, options, profile))
    }

    /// The translation to make, if it is time for one.
    pub fn take_if_due(&mut self, image: &Image, options: &Options) -> Option<Work> {
        if self.interpreted < self.patience {
            return None;
        }
        (self.interpreted, self.patience) = (0, self.patience.saturating_mul(2));
        match &mut self.method {
            Method::Whole { profile, knowledge_used, .. } => {
                if knowledge_used.replace(profile.knowledge()) == Some(profile.knowledge()) {
                    return None;
                }
                Some(whole(image, options, profile))
            }
            Method::Incremental { activity, increments } => {
                let first = || Arc::new(Mutex::new(Increments::new(image.clone(), options, Tuning::default())));
                let (increments, activity) = (increments.get_or_insert_with(first).clone(), std::mem::take(activity));
                Some(Box::new(move || increments.lock().unwrap_or_else(PoisonError::into_inner).extend(&activity)))
            }
            Method::Never => None,
        }
    }

    pub fn after_translation(&mut self, outcome: &Outcome) {
        match (outcome, &self.method) {
            (Err(_), _) => (self.method, self.patience) = (Method::Never, u64::MAX),
            (_, &Method::Whole { least_patience, .. }) => self.patience = self.patience.max(least_patience),
            (Ok(Some(_)), _) => self.patience = PATIENCE_FOR_INCREMENT,
            (Ok(None), _) => self.patience = self.patience.min(PATIENCE),
        }
    }
}

fn whole(image: &Image, options: &Options, profile: &Profile) -> Work {
    let (image, options, profile) = (image.clone(), options.clone(), profile.clone());
    Box::new(move || Ok(Some(Arc::new(Translation::tuned(&image, &options, Tuning::default(), profile)?))))
}
