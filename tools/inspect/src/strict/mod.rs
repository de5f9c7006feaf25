//! `--strict`: finds mistakes that the machine lets pass. Where a correct program could do the same, it stays silent.

mod bounds;
pub(super) mod checker;
mod files;
mod finding;
mod flow;
mod frames;
mod marie;
mod mips;
mod plan;
pub(super) mod setup;
mod shadow;
mod values;

use mariner_runtime::image::{Address, Image, Program};
use mariner_runtime::report::{Message, Note, call_chain};
use mariner_runtime::{Ending, Machine};
use rustc_hash::FxHashSet;

use super::source::Source;
use super::step::Storage;
use finding::Finding;
use mips::MipsChecks;

enum Checks {
    Mips(Box<MipsChecks>),
    Marie(marie::DataWords),
}

pub(super) struct Strict {
    checks: Checks,
    /// The kinds to report, if not all.
    chosen: Option<Vec<setup::Check>>,
    findings: Vec<Finding>,
    /// The kind of each finding so far, with the place where it began.
    reported: FxHashSet<(&'static str, Address)>,
}

impl Strict {
    pub fn new(source: &Source, machine: &Machine) -> Self {
        let checks = match (&source.image.program, machine) {
            (Program::Mips(program), Machine::Mips(machine)) => {
                Checks::Mips(Box::new(MipsChecks::new(source, program, machine)))
            }
            _ => Checks::Marie(marie::DataWords::new(source)),
        };
        Self { checks, chosen: None, findings: Vec::new(), reported: FxHashSet::default() }
    }

    /// For a run whose past is unknown: every register and word counts as set, and no call as open.
    pub fn midway(source: &Source, machine: &Machine) -> Self {
        let mut strict = Self::new(source, machine);
        if let Checks::Mips(checks) = &mut strict.checks {
            checks.values.trust_everything();
        }
        strict
    }

    /// Counts a register or word as set, by someone other than the program.
    pub fn trust(&mut self, storage: Storage) {
        if let Checks::Mips(checks) = &mut self.checks {
            checks.values.shadow.trust(storage);
        }
    }

    pub fn before(&mut self, machine: &Machine) {
        match (&mut self.checks, machine) {
            (Checks::Mips(checks), Machine::Mips(machine)) => checks.before(machine, &mut self.findings),
            (Checks::Marie(data), Machine::Marie(machine)) => self.findings.extend(data.before(machine)),
            _ => {}
        }
    }

    /// Gives a message for each new finding of the step.
    pub fn after(&mut self, image: &Image, machine: &Machine, has_ended: bool) -> Vec<Message> {
        if let (Checks::Mips(checks), Machine::Mips(machine), false) = (&mut self.checks, machine, has_ended) {
            checks.after(image, machine, &mut self.findings);
        }
        self.messages(image, machine)
    }

    /// Checks and runs one or more instructions, which is quicker than `before` and `after`. Only the last of them
    /// has messages.
    pub fn run(&mut self, image: &Image, machine: &mut Machine, until_steps: u64) -> (Option<Ending>, Vec<Message>) {
        let ending = match (&mut self.checks, &mut *machine) {
            (Checks::Mips(checks), Machine::Mips(machine)) => {
                checks.run(image, machine, until_steps, &mut self.findings)
            }
            _ => {
                self.before(machine);
                machine.run(machine.steps() + 1, |_| false)
            }
        };
        (ending, self.messages(image, machine))
    }

    fn messages(&mut self, image: &Image, machine: &Machine) -> Vec<Message> {
        if self.findings.is_empty() {
            return Vec::new();
        }
        if let Some(chosen) = &self.chosen {
            self.findings.retain(|finding| finding.check().is_some_and(|check| chosen.contains(&check)));
        }
        let new = self.findings.drain(..).filter(|finding| {
            let (kind, began) = finding.identity();
            self.reported.insert((kind, image.source_map.origin(began).map_or(began, |origin| origin.address)))
        });
        let message = |finding: Finding| {
            let mut message = finding.message(image);
            if finding.is_inside_call() {
                message.notes.extend(call_chain(image, machine.calls()).into_iter().map(Note::Plain));
            }
            message
        };
        new.map(message).collect()
    }
}
