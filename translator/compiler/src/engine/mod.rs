//! Runs programs on whichever engine suits: the interpreter first, and native code once a run proves long.
//!
//! If much is still interpreted after that, recovery has missed something. The engine then watches where the interpreter
//! goes, and translates again with that profile. A compiled executable is too large to translate whole, so it is watched
//! from the start, and what turns out hot is translated in increments, on another thread while the run goes on.

pub(crate) mod increments;
mod job;
mod learning;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use mariner_runtime::image::Image;
use mariner_runtime::native::Watch;
pub use mariner_runtime::native::{Tally, Until};
use mariner_runtime::{Ending, Machine};

use self::job::Job;
use self::learning::Learning;
use crate::emit::Translation;
use crate::options::{Error, Options};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Choice {
    #[default]
    Automatic,
    Native,
    Interpret,
}

/// Runs any number of machines of one image, on any threads, and shares its translation among them.
pub struct Engine<'a> {
    image: &'a Image,
    options: Options,
    time_to_translate: Option<Duration>,
    state: Mutex<State>,
    failure: OnceLock<Error>,
}

struct State {
    translation: Option<Arc<Translation>>,
    under_way: Option<Job>,
    begun_early: Option<Job>,
    learning: Learning,
}

impl<'a> Engine<'a> {
    pub fn new(image: &'a Image, choice: Choice, options: Options) -> Self {
        let state =
            State { translation: None, under_way: None, begun_early: None, learning: Learning::new(image, choice) };
        // No debugger is told of code in memory.
        let options = Options { debuggable: false, ..options };
        Self { image, options, time_to_translate: None, state: Mutex::new(state), failure: OnceLock::new() }
    }

    /// Gives up on a translation that takes longer than `time`, and interprets. Its thread is left to end by itself.
    pub fn translating_within(self, time: Duration) -> Self {
        Self { time_to_translate: Some(time), ..self }
    }

    /// Runs a machine of the image until it ends, or gives `None` if `until`, a number of steps, stops it.
    ///
    /// A limit other than `u64::MAX` needs `Counting::Limit` in the options.
    pub fn run(&self, machine: &mut Machine, until: impl Into<Until>, tally: &mut Tally) -> Option<Ending> {
        let (until, classes) = (until.into(), self.options.classes.as_deref().unwrap_or_default());
        loop {
            let state = self.translate_if_due(machine);
            let (translation, (steps, is_watched)) = (state.translation.clone(), state.learning.next_stretch());
            drop(state);
            let mut seen = Vec::new();
            let mut record = |stretch| seen.push(stretch);
            let mut watch =
                if is_watched { Watch::within(steps).at_every_jump(&mut record) } else { Watch::within(steps) };
            let ending = match translation {
                Some(translation) => translation.run_watched(machine, until, tally, &mut watch),
                None => watch.interpret_all(machine, tally, classes, until.earliest()),
            };
            let left = watch.steps_left();
            self.state().learning.add(steps - left, seen);
            if ending.is_some() || left > 0 || machine.steps() >= until.earliest() {
                return ending;
            }
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The time that this takes, or waits for another run to, is not the program's, so its deadline moves by as much.
    fn translate_if_due(&self, machine: &mut Machine) -> MutexGuard<'_, State> {
        let (start, mut state) = (Instant::now(), self.state());
        // Runs that have a limit on translation are many at once, and have no core to spare.
        if let Some(work) =
            state.learning.take_early(self.image, &self.options).filter(|_| self.time_to_translate.is_none())
        {
            state.begun_early = Some(Job::start(work));
        }
        let mut result = state.under_way.as_ref().and_then(Job::poll);
        if state.under_way.is_none()
            && let Some(work) = state.learning.take_if_due(self.image, &self.options)
        {
            match self.time_to_translate {
                None if state.learning.is_incremental() => state.under_way = Some(Job::start(work)),
                None => result = Some(state.begun_early.take().map_or_else(work, |job| job.wait(Duration::MAX))),
                Some(time) => result = Some(Job::start(work).wait(time)),
            }
        }
        if let Some(result) = result {
            state.under_way = None;
            state.learning.after_translation(&result);
            match result {
                Ok(Some(translation)) => state.translation = Some(translation),
                Err(error) if state.translation.is_none() => _ = self.failure.set(error),
                Ok(None) | Err(_) => {}
            }
        }
        if let Some(deadline) = &mut machine.host_mut().deadline {
            *deadline += start.elapsed();
        }
        state
    }

    /// Whether a machine's registers and memory are right when its run has ended.
    pub fn has_exact_state(&self) -> bool {
        self.state().translation.as_ref().is_none_or(|translation| translation.has_exact_state())
    }

    /// Why long runs had to be interpreted, if they had to.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.get()
    }
}
