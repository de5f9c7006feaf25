//! Watches a program run in the interpreter, one instruction at a time: `--trace`, `--profile`, `--strict`,
//! `--cache` and the debugger.

pub mod cache;
pub mod debug;
mod json_trace;
mod profile;
mod source;
mod step;
mod strict;
mod trace;
mod traffic;

use std::io::Write;

use mariner_runtime::driver::{Engine, Tally, Until};
use mariner_runtime::image::Image;
use mariner_runtime::platform::terminal;
use mariner_runtime::report::Message;
use mariner_runtime::{Ending, Machine};

use cache::Cache;
use profile::Profile;
use source::Source;
use step::Stepper;
use strict::Strict;
pub use strict::checker::Checker;
pub use strict::setup::{Check, Given};
use traffic::Traffic;

/// The strict checks poll the deadline after at most this many instructions, and at each syscall.
const POLL_STEPS: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trace {
    Text,
    Json,
}

/// Which kinds of watching are on.
pub struct Inspections {
    pub trace: Option<Trace>,
    pub cache: Option<Cache>,
    pub profile: bool,
    pub strict: bool,
}

/// Runs a machine, and writes what it sees to `log`.
pub struct Inspector<'a, W> {
    source: Source<'a>,
    stepper: Stepper,
    trace: Option<Trace>,
    cache: Option<Cache>,
    profile: Option<Profile>,
    strict: Option<Strict>,
    log: W,
    colour: bool,
}

impl<'a, W: Write> Inspector<'a, W> {
    /// `machine` has not run yet.
    pub fn new(image: &'a Image, machine: &Machine, inspections: Inspections, log: W, colour: bool) -> Self {
        let source = Source::new(image);
        let profile = inspections.profile.then(|| Profile::new(machine));
        let strict = inspections.strict.then(|| Strict::new(&source, machine));
        let Inspections { trace, cache, .. } = inspections;
        Self { source, stepper: Stepper::default(), trace, cache, profile, strict, log, colour }
    }

    /// As [`Machine::run`], with no pauses.
    pub fn advance(&mut self, machine: &mut Machine, until_steps: u64) -> Option<Ending> {
        while machine.steps() < until_steps {
            let sees_each_step = self.trace.is_some() || self.cache.is_some();
            let ending = match (&mut self.profile, &mut self.strict) {
                // An interrupt may come after any instruction.
                (Some(profile), None) if !sees_each_step && !machine.needs_interpreter() => {
                    profile.run_to_jump(machine, until_steps)
                }
                (None, Some(strict)) if !sees_each_step => {
                    let next_poll = machine.steps().saturating_add(POLL_STEPS);
                    let (ending, messages) = strict.run(self.source.image, machine, until_steps.min(next_poll));
                    self.report(machine, messages).err().or(ending)
                }
                _ => self.step(machine).unwrap_or_else(Some),
            };
            let ending = ending.or_else(|| machine.host().is_overdue().then_some(Ending::TimeLimit));
            if ending.is_some() || machine.host().is_waiting() {
                return ending;
            }
        }
        None
    }

    /// Writes the tables, after all of the program's output.
    pub fn finish(mut self, machine: &mut Machine) {
        // The host remembers a failure for the final report; with the log gone there is nobody to tell.
        let _ = machine.host_mut().flush();
        let mut table = self.profile.map(|profile| profile.table(&self.source)).unwrap_or_default();
        table.extend(self.cache.map(|cache| cache.table(&self.source)));
        let _ = self.log.write_all(table.as_bytes()).and_then(|()| self.log.flush());
    }

    fn step(&mut self, machine: &mut Machine) -> Result<Option<Ending>, Ending> {
        let preview = self.stepper.preview(machine);
        if self.trace.is_some() && preview.does_io {
            self.log.flush().map_err(Ending::of_output_error)?;
        }
        if let Some(strict) = &mut self.strict {
            strict.before(machine);
        }
        let traffic =
            (self.cache.is_some() || self.trace == Some(Trace::Json)).then(|| Traffic::before(machine, &preview));
        let step = preview.execute(machine);
        let bursts = traffic.map(|traffic| traffic.after(machine, &step)).unwrap_or_default();
        if let Some(cache) = &mut self.cache {
            cache.observe(machine, step.preview.pc, &bursts);
        }
        if let Some(profile) = self.profile.as_mut().filter(|_| step.began) {
            profile.count(step.preview.pc, 1, machine);
        }
        if self.trace.is_some() && step.began {
            let gap = begin_line(machine)?;
            let line = match self.trace == Some(Trace::Json) {
                true => json_trace::line(&self.source, machine, &step, &bursts),
                false => trace::line(&self.source, machine, &step),
            };
            write!(self.log, "{gap}{line}").map_err(Ending::of_output_error)?;
        }
        if let Some(strict) = &mut self.strict {
            let messages = strict.after(self.source.image, machine, step.ending.is_some());
            self.report(machine, messages)?;
        }
        Ok(step.ending)
    }

    fn report(&mut self, machine: &mut Machine, messages: Vec<Message>) -> Result<(), Ending> {
        for message in messages {
            let gap = begin_line(machine)?;
            let text = message.render(self.source.image, self.colour);
            writeln!(self.log, "{gap}{text}").and_then(|()| self.log.flush()).map_err(Ending::of_output_error)?;
        }
        Ok(())
    }
}

impl<W: Write> Engine for Inspector<'_, W> {
    fn run(&mut self, machine: &mut Machine, until: Until, _: &mut Tally) -> Option<Ending> {
        self.advance(machine, until.earliest())
    }

    fn interpret(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        self.run(machine, until, tally)
    }
}

/// Flushes the program's output, and gives what must be written for the log to go on at the start of a line.
fn begin_line(machine: &mut Machine) -> Result<&'static str, Ending> {
    let host = machine.host_mut();
    host.flush()?;
    Ok(if host.take_mid_line() && terminal::shares_screen() { "\n" } else { "" })
}
