//! Runs a program in the interpreter first, and in native code once the run proves long.
//!
//! A source program is translated whole, once interpreting it has taken about as long as translating it would. So no run
//! takes much more than twice as long as it had to. The work is begun early on another core, but taken up at that same
//! step, so that how a run ends never depends on timing.
//!
//! An executable is too large for that, and is translated in [`increments`].

pub mod benchmark;
mod cache;
mod increments;
mod job;
mod selection;
pub mod stats;

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use mariner_runtime::driver::{Engine, Tally, Until};
use mariner_runtime::image::{Image, Program};
use mariner_runtime::linux::Demands;
use mariner_runtime::native::Profile;
use mariner_runtime::{Ending, Machine};

pub use self::cache::Cache;
use self::increments::Increments;
use self::job::Job;
use crate::emit::Translation;
use crate::options::{Error, Options, Settings, Tuning};

/// Translating a word of source takes about as long as interpreting this many steps.
const STEPS_PER_SOURCE_WORD: u64 = 4_000;
/// Interpreting takes this many times as long while it counts classes, so translation pays that much sooner.
const COST_OF_CLASSES: u64 = 5;
/// A run that has come this far gains from translation, however large the program is.
const LONGEST_WAIT: u64 = 100_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Choice {
    #[default]
    Automatic,
    Native,
    Interpret,
}

/// The engine of `mariner run`. It runs any number of machines of one image in turn, which share its translation.
///
/// A step limit needs `Counting::Limit` in the options.
pub struct Tiered<'a> {
    image: &'a Image,
    /// A copy for other threads, made with the first job.
    shared_image: Option<Arc<Image>>,
    choice: Choice,
    settings: Settings,
    timeout: Option<Duration>,
    /// Its budget is the steps until the next decision, and `None` once there will be no other.
    profile: Profile,
    cache: Option<Cache>,
    whole: Option<Job<Translation>>,
    increments: Option<Increments>,
    translation: Option<Translation>,
    failure: Option<Error>,
}

impl<'a> Tiered<'a> {
    pub fn new(image: &'a Image, choice: Choice, options: &Options) -> Self {
        Self::tuned(image, choice, options, Tuning::default())
    }

    pub fn tuned(image: &'a Image, choice: Choice, options: &Options, tuning: Tuning) -> Self {
        let budget = match choice {
            Choice::Automatic => Some(steps_in_time_of(tuning.warm_up, options)),
            Choice::Native => Some(0),
            Choice::Interpret => None,
        };
        Self {
            image,
            shared_image: None,
            choice,
            settings: Settings::for_memory(image, options, tuning),
            timeout: None,
            profile: Profile { budget, ..Profile::default() },
            cache: None,
            whole: None,
            increments: None,
            translation: None,
            failure: None,
        }
    }

    /// For one of many runs at once, which has no core to spare: it waits for each translation. One that takes longer
    /// than `timeout` is given up on, and its thread is left to end by itself.
    pub fn translating_within(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Keeps an executable's increments for its next run.
    pub fn caching_in(self, cache: Option<Cache>) -> Self {
        Self { cache, ..self }
    }

    pub fn translation(&self) -> Option<&Translation> {
        self.translation.as_ref()
    }

    /// Whether a machine's registers and memory are right when its run has ended.
    pub fn has_exact_state(&self) -> bool {
        self.translation.as_ref().is_none_or(Translation::has_exact_state)
    }

    /// Why hot code had to be left to the interpreter, if any had to.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    /// The time that this takes is not the program's, so its deadline moves by as much.
    fn decide(&mut self, machine: &mut Machine) {
        let start = Instant::now();
        if let Machine::Linux(process) = machine {
            self.provide_for(process.demands());
        }
        let budget = match (&self.image.program, self.choice) {
            (Program::Linux(_), Choice::Automatic) => self.advance_increments(),
            // Its demands may yet change.
            (Program::Linux(_), _) if self.translation.is_some() => Ok(Some(self.settings.tuning.period)),
            (Program::Linux(_), _) => self.advance_whole().map(|_| Some(self.settings.tuning.period)),
            _ => self.advance_whole(),
        };
        self.profile.budget = budget.unwrap_or_else(|error| {
            self.failure = Some(error);
            None
        });
        if let Some(deadline) = &mut machine.host_mut().deadline {
            *deadline += start.elapsed();
        }
    }

    /// Starts again if a signal handler needs code of another kind. Each kind costs speed, so none is made beforehand.
    fn provide_for(&mut self, demands: Demands) {
        let options = &mut self.settings.options;
        let is_new = (demands.polls && !options.polls) || (demands.exact_faults && !options.exact_state);
        if is_new && !self.translation.as_ref().is_some_and(|translation| translation.tables().meets(demands)) {
            options.polls |= demands.polls;
            options.exact_state |= demands.exact_faults;
            (self.translation, self.whole, self.increments) = Default::default();
        }
    }

    /// Gives the steps until the next decision.
    fn advance_whole(&mut self) -> Result<Option<u64>, Error> {
        let is_first_decision = self.shared_image.is_none();
        let (image, settings) = (self.shared_image(), self.settings.clone());
        self.whole.take_if(|job| job.is_lost());
        if self.whole.is_none() && !(is_first_decision && self.timeout.is_some() && self.choice == Choice::Automatic) {
            self.whole = Some(Job::start(move || Translation::of_whole(&image, &settings)));
        }
        if is_first_decision && self.choice == Choice::Automatic {
            let words = match &self.image.program {
                Program::Marie(program) => program.words.len(),
                program => program.mips_text().iter().map(|segment| segment.contents.len()).sum(),
            };
            let steps = LONGEST_WAIT.min(STEPS_PER_SOURCE_WORD * words as u64);
            return Ok(Some(steps_in_time_of(steps, &self.settings.options)));
        }
        self.translation = self.whole.take().map(|job| job.wait(self.timeout.unwrap_or(Duration::MAX))).transpose()?;
        Ok(None)
    }

    fn advance_increments(&mut self) -> Result<Option<u64>, Error> {
        let image = self.shared_image();
        let increments = self.increments.get_or_insert_with(|| {
            let cores = if self.timeout.is_some() { 1 } else { thread::available_parallelism().map_or(1, usize::from) };
            Increments::start(image, &self.settings, cores - 1, self.cache.clone())
        });
        if let Some(larger) = increments.advance(&mut self.profile, self.timeout)? {
            self.translation = Some(larger);
        }
        Ok(Some(self.settings.tuning.period))
    }

    fn shared_image(&mut self) -> Arc<Image> {
        self.shared_image.get_or_insert_with(|| Arc::new(self.image.clone())).clone()
    }

    fn classes(&self) -> &[u8] {
        self.settings.options.classes.as_deref().unwrap_or_default()
    }
}

/// How many steps are interpreted, with these options, in the time that `count` take with none.
fn steps_in_time_of(count: u64, options: &Options) -> u64 {
    if options.classes.is_some() { count.div_ceil(COST_OF_CLASSES) } else { count }
}

impl Engine for Tiered<'_> {
    fn run(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        loop {
            if self.profile.is_spent() {
                self.decide(machine);
            }
            let classes = self.settings.options.classes.as_deref().unwrap_or_default();
            let ending = match (&self.translation, Some(&mut self.profile).filter(|it| it.budget.is_some())) {
                (Some(translation), profile) => translation.run_profiled(machine, until, tally, profile),
                (None, Some(profile)) => profile.interpret(machine, tally, classes, until.earliest()),
                (None, None) => self.interpret(machine, until, tally),
            };
            if ending.is_some() || !self.profile.is_spent() || machine.steps() >= until.earliest() {
                return ending;
            }
        }
    }

    fn interpret(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        tally.interpret(machine, self.classes(), until.earliest(), |_| false)
    }
}
