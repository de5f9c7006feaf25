//! The strict checks for a grader, which chooses among them, sets a call up itself, and wants findings as data.

use mariner_runtime::image::Image;
use mariner_runtime::report::Message;
use mariner_runtime::{Ending, Machine};

use super::setup::{Check, Given};
use super::{Checks, Strict};
use crate::source::Source;

pub struct Checker<'a> {
    image: &'a Image,
    strict: Strict,
}

impl<'a> Checker<'a> {
    pub fn new(image: &'a Image, machine: &Machine, checks: &[Check], given: &Given) -> Self {
        let mut strict = Strict::new(&Source::new(image), machine);
        strict.chosen = Some(checks.to_vec());
        if let (Checks::Mips(checks), Machine::Mips(machine)) = (&mut strict.checks, machine) {
            checks.values.give(machine, given);
        }
        Self { image, strict }
    }

    /// Has `execute` run one instruction. Gives its ending, and the first mistake that it shows.
    pub fn step(
        &mut self,
        machine: &mut Machine,
        execute: impl FnOnce(&mut Machine) -> Option<Ending>,
    ) -> (Option<Ending>, Option<Message>) {
        self.strict.before(machine);
        let ending = execute(machine);
        let finding = self.strict.after(self.image, machine, ending.is_some()).into_iter().next();
        (ending, finding)
    }
}
