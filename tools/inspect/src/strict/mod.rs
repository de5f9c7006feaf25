//! `--strict`: finds mistakes that the machine lets pass. Where a correct program could do the same, it stays silent.

mod bounds;
pub(super) mod checker;
mod files;
mod finding;
mod frames;
mod marie;
mod shadow;
mod values;

use mariner_runtime::Machine;
use mariner_runtime::image::{Address, Image, Program};
use mariner_runtime::mips::Service;
use mariner_runtime::report::{Message, Note, call_chain};
use rustc_hash::FxHashSet;

use super::source::Source;
use super::step::{Executed, Preview, Storage};
use finding::Finding;
use frames::Frames;
use values::Values;

enum Checks {
    Mips { values: Box<Values>, frames: Box<Frames> },
    Marie(marie::DataWords),
}

pub(super) struct Strict {
    checks: Checks,
    /// The kinds to report, if not all.
    chosen: Option<Vec<checker::Check>>,
    findings: Vec<Finding>,
    /// The kind of each finding so far, with the place where it began.
    reported: FxHashSet<(&'static str, Address)>,
}

impl Strict {
    pub fn new(source: &Source, machine: &Machine) -> Self {
        let checks = match (&source.image.program, machine) {
            (Program::Mips(program), Machine::Mips(machine)) => Checks::Mips {
                values: Box::new(Values::new(source, program, machine)),
                frames: Box::new(Frames::new(program)),
            },
            _ => Checks::Marie(marie::DataWords::new(source)),
        };
        Self { checks, chosen: None, findings: Vec::new(), reported: FxHashSet::default() }
    }

    /// For a run whose past is unknown: every register and word counts as set, and no call as open.
    pub fn midway(source: &Source, machine: &Machine) -> Self {
        let mut strict = Self::new(source, machine);
        if let Checks::Mips { values, .. } = &mut strict.checks {
            values.trust_everything();
        }
        strict
    }

    /// Counts a register or word as set, by someone other than the program.
    pub fn trust(&mut self, storage: Storage) {
        if let Checks::Mips { values, .. } = &mut self.checks {
            values.shadow.trust(storage);
        }
    }

    pub fn before(&mut self, machine: &Machine, preview: &Preview) {
        match (&mut self.checks, machine) {
            (Checks::Mips { values, .. }, Machine::Mips(machine)) => {
                values.before(machine, preview, &mut self.findings)
            }
            (Checks::Marie(data), _) => self.findings.extend(data.before(preview)),
            _ => {}
        }
    }

    /// Gives a message for each new finding of the step.
    pub fn after(&mut self, image: &Image, machine: &Machine, step: &Executed) -> Vec<Message> {
        if let (Checks::Mips { values, frames }, Machine::Mips(machine), None) =
            (&mut self.checks, machine, &step.ending)
        {
            values.after(machine, &step.preview, &mut self.findings);
            if values.service == Some(Service::Open) {
                self.findings.extend(files::misplaced(image, machine, step.preview.pc));
            }
            frames.after(machine, &step.preview, &mut values.shadow, &mut self.findings);
        }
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
