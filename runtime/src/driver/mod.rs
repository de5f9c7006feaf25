//! Runs a machine: its limits, its counts, its pauses and its ending. Every command and every built executable does
//! so through a [`Driver`].
//!
//! - The [`Engine`] executes the instructions: the [`Interpreter`], translated code, or a tool. Translated code must be
//!   made with the [`counting`] that the run needs.
//! - Steps and time are limited here. Output and files are limited by [`Host::with_limits`](crate::Host::with_limits).
//! - [`Driver::run`] goes on to the end. [`Driver::run_for`] also comes back after some steps, or when a read has no
//!   input yet, and the next call resumes.
//! - A display is a [`Pacer`]: it is given the machine between slices of the run.
//!
//! The driver starts no thread and reads no clock, so it also runs in a browser.
//!
//! ```
//! use mariner_runtime::driver::{Driver, Interpreter, Stop};
//! use mariner_runtime::image::MarieProgram;
//! use mariner_runtime::{Ending, Host, Machine, marie};
//!
//! let echo = MarieProgram { words: vec![0x5000, 0x6000, 0x7000], ..Default::default() };
//! let mut machine = Machine::Marie(marie::Machine::new(&echo, Host::in_memory("").with_open_input()));
//! let start = std::time::Instant::now();
//! let mut driver = Driver::new(Interpreter).max_steps(Some(1000)).time_limit(100, || start.elapsed().as_secs() > 60);
//!
//! assert_eq!(driver.run_for(&mut machine, 500, None), Stop::NeedsInput);
//! machine.host_mut().feed(b"42\n");
//! assert_eq!(driver.run(&mut machine), Ending::Exit(0));
//! assert_eq!(machine.host().captured(), b"42\n");
//! ```

mod tally;

use serde::{Deserialize, Serialize};

pub use self::tally::{CLASS_COUNT, Tally};
use crate::{Ending, Machine};

/// When to stop a run that has not ended, in steps begun. Translated code heeds it if made with [`Counting::Limit`].
#[derive(Clone, Copy, Debug)]
pub struct Until {
    /// Never passed. To stop exactly here, the last steps are interpreted.
    pub limit: u64,
    /// Stop here or a little later, which costs nothing.
    pub pause: u64,
}

impl Until {
    pub fn earliest(self) -> u64 {
        self.limit.min(self.pause)
    }
}

impl From<u64> for Until {
    fn from(limit: u64) -> Self {
        Self { limit, pause: limit }
    }
}

/// How translated code counts the instructions that it runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Counting {
    /// The machine's count of steps leaves out translated code.
    #[default]
    Off,
    /// The count is exact, but a run cannot be stopped at a count.
    Count,
    /// The count is exact, and is tested at every call and on every turn of a loop.
    Limit,
}

/// Executes a machine's instructions.
pub trait Engine {
    /// Runs until the program ends. Gives `None` if `until` stops it first, or earlier to ask for a pause.
    fn run(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending>;

    /// Takes the place of `run` for a machine that [needs the interpreter](Machine::needs_interpreter).
    fn interpret(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        Interpreter.run(machine, until, tally)
    }
}

/// The reference interpreter.
#[derive(Clone, Copy, Debug)]
pub struct Interpreter;

impl Engine for Interpreter {
    fn run(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        tally.interpret(machine, &[], until.earliest(), |_| false)
    }
}

impl<E: Engine + ?Sized> Engine for &mut E {
    fn run(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        (**self).run(machine, until, tally)
    }

    fn interpret(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        (**self).interpret(machine, until, tally)
    }
}

/// What translated code must count. A limit, a pause or a [`Pacer`] each mean that it `must_stop`.
pub fn counting(must_stop: bool, shows_count: bool) -> Counting {
    match (must_stop, shows_count) {
        (true, _) => Counting::Limit,
        (false, true) => Counting::Count,
        (false, false) => Counting::Off,
    }
}

/// Keeps a display and its clock in step with the program.
pub trait Pacer {
    /// How many instructions make a slice. Slices are exact, so that a run on a virtual clock repeats.
    fn slice(&mut self, machine: &Machine) -> u64;

    /// Accounts for a slice of `steps` that has just ended. An error ends the run.
    fn after_slice(&mut self, machine: &mut Machine, steps: u64) -> Result<(), Ending>;

    /// The run will end by itself, even if the program waits for ever.
    fn expect_step_limit(&mut self) {}

    /// A debugger has stopped the program, so what it has drawn so far should be seen.
    fn show(&mut self, _machine: &Machine) {}
}

/// Why [`Driver::run_for`] came back.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    Ended(Ending),
    /// The steps that were asked for are done, or the engine asked for a pause.
    Paused,
    /// The next instruction reads, and has not begun. [`Host::feed`](crate::Host::feed) lets it go on.
    NeedsInput,
}

struct TimeLimit<'a> {
    steps_between_looks: u64,
    is_over: Box<dyn FnMut() -> bool + Send + 'a>,
}

/// One run of one machine.
pub struct Driver<'a, E> {
    pub engine: E,
    pub tally: Tally,
    max_steps: Option<u64>,
    time_limit: Option<TimeLimit<'a>>,
    /// How far the run is into the pacer's slice. A pause can fall inside one.
    steps_in_slice: u64,
}

impl<'a, E: Engine> Driver<'a, E> {
    pub fn new(engine: E) -> Self {
        Self { engine, tally: Tally::default(), max_steps: None, time_limit: None, steps_in_slice: 0 }
    }

    /// Ends the run with [`Ending::StepLimit`] once exactly this many instructions have begun.
    pub fn max_steps(self, max_steps: Option<u64>) -> Self {
        Self { max_steps, ..self }
    }

    /// Asks `is_over` after about every `steps_between_looks`, and ends the run with [`Ending::TimeLimit`] if it is.
    pub fn time_limit(self, steps_between_looks: u64, is_over: impl FnMut() -> bool + Send + 'a) -> Self {
        let limit = TimeLimit { steps_between_looks: steps_between_looks.max(1), is_over: Box::new(is_over) };
        Self { time_limit: Some(limit), ..self }
    }

    pub fn has_step_limit(&self) -> bool {
        self.max_steps.is_some()
    }

    /// Runs to the end, and flushes the output. Input that has not come by then never will.
    pub fn run(&mut self, machine: &mut Machine) -> Ending {
        self.run_paced(machine, None)
    }

    /// As [`Driver::run`], in the slices that `pacer` asks for.
    pub fn run_paced(&mut self, machine: &mut Machine, mut pacer: Option<&mut (dyn Pacer + '_)>) -> Ending {
        loop {
            match self.run_for(machine, u64::MAX, pacer.as_deref_mut()) {
                Stop::Ended(ending) => return ending,
                Stop::NeedsInput => machine.host_mut().end_input(),
                Stop::Paused => {}
            }
        }
    }

    /// Runs at most `steps` instructions, and flushes the output.
    pub fn run_for(&mut self, machine: &mut Machine, steps: u64, pacer: Option<&mut (dyn Pacer + '_)>) -> Stop {
        let stop = self.advance(machine, machine.steps().saturating_add(steps), pacer).unwrap_or_else(Stop::Ended);
        match (stop, machine.host_mut().flush()) {
            // A fault or a limit says more than the lost output does.
            (Stop::Ended(Ending::Exit(_)) | Stop::Paused | Stop::NeedsInput, Err(failure)) => Stop::Ended(failure),
            (stop, _) => stop,
        }
    }

    fn advance(
        &mut self,
        machine: &mut Machine,
        pause_at: u64,
        mut pacer: Option<&mut (dyn Pacer + '_)>,
    ) -> Result<Stop, Ending> {
        let max_steps = self.max_steps.unwrap_or(u64::MAX);
        loop {
            let start = machine.steps();
            if start >= max_steps {
                return Err(Ending::StepLimit);
            }
            if start >= pause_at {
                return Ok(Stop::Paused);
            }
            let slice = pacer.as_mut().map_or(u64::MAX, |pacer| pacer.slice(machine));
            let slice_end = start.saturating_add(slice.saturating_sub(self.steps_in_slice).max(1));
            let limit = max_steps.min(pause_at).min(slice_end);
            let next_look = self.time_limit.as_ref().map(|time| start.saturating_add(time.steps_between_looks));
            let until = Until { limit, pause: next_look.unwrap_or(limit) };
            self.execute(machine, until)?;

            if self.time_limit.as_mut().is_some_and(|time| (time.is_over)()) {
                return Err(Ending::TimeLimit);
            }
            if let Some(pacer) = &mut pacer {
                self.steps_in_slice += machine.steps() - start;
                if machine.steps() >= slice_end.min(max_steps) {
                    pacer.after_slice(machine, std::mem::take(&mut self.steps_in_slice))?;
                }
            }
            if machine.host().is_waiting() {
                return Ok(Stop::NeedsInput);
            }
            if machine.steps() < until.earliest() {
                return Ok(Stop::Paused);
            }
        }
    }

    fn execute(&mut self, machine: &mut Machine, until: Until) -> Result<(), Ending> {
        let ending = match machine.needs_interpreter() {
            true => self.engine.interpret(machine, until, &mut self.tally),
            false => self.engine.run(machine, until, &mut self.tally),
        };
        ending.map_or(Ok(()), Err)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::image::MarieProgram;
    use crate::{Host, marie};

    fn endless() -> Machine {
        let program = MarieProgram { words: vec![0x9000], ..Default::default() };
        Machine::Marie(marie::Machine::new(&program, Host::in_memory("")))
    }

    /// Notes the step at which each slice of ten ends, and its length.
    struct Slices(Vec<(u64, u64)>);

    impl Pacer for Slices {
        fn slice(&mut self, _: &Machine) -> u64 {
            10
        }

        fn after_slice(&mut self, machine: &mut Machine, steps: u64) -> Result<(), Ending> {
            self.0.push((machine.steps(), steps));
            Ok(())
        }
    }

    #[test]
    fn pauses_and_looks_at_the_clock_move_neither_the_slices_nor_the_limit() {
        let (mut machine, mut slices) = (endless(), Slices(Vec::new()));
        let mut driver = Driver::new(Interpreter).max_steps(Some(25)).time_limit(3, || false);
        assert_eq!(driver.run_for(&mut machine, 7, Some(&mut slices)), Stop::Paused);
        assert_eq!(machine.steps(), 7);
        assert_eq!(driver.run_paced(&mut machine, Some(&mut slices)), Ending::StepLimit);
        assert_eq!(slices.0, [(10, 10), (20, 10), (25, 5)]);
    }

    #[test]
    fn the_time_limit_ends_a_run_at_the_look_that_finds_it_over() {
        let (mut machine, mut looks) = (endless(), 0);
        let is_over = || {
            looks += 1;
            looks == 3
        };
        assert_eq!(Driver::new(Interpreter).time_limit(100, is_over).run(&mut machine), Ending::TimeLimit);
        assert_eq!(machine.steps(), 300);
    }
}
