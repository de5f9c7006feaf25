//! The strict checks for a grader, which chooses among them, sets a call up itself, and wants findings as data.

use mariner_runtime::image::{Image, Symbol};
use mariner_runtime::mips::Register;
use mariner_runtime::report::Message;
use mariner_runtime::{Ending, Machine};

use super::{Checks, Strict};
use crate::source::Source;

/// A kind of mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// A register or stack word is used before it is set.
    Unset,
    /// A register is used after a call that may change it.
    Clobbered,
    /// A procedure does not restore a register.
    Convention,
    /// An access leaves its array, or the heap.
    Overrun,
    /// Control runs on into a procedure or into data.
    FallThrough,
}

impl Check {
    pub const ALL: &[(&str, Self)] = &[
        ("unset", Self::Unset),
        ("clobbered", Self::Clobbered),
        ("convention", Self::Convention),
        ("overrun", Self::Overrun),
        ("fall-through", Self::FallThrough),
    ];
}

/// What was put into a machine from outside the program.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Given {
    pub registers: Vec<Register>,
    /// In address order. A pointer into one must stay in it.
    pub arrays: Vec<Symbol>,
    /// The words from `$sp` up are set.
    pub has_stack_arguments: bool,
    /// The run starts in a routine, so `$a0` and `$a1` are not the program's arguments.
    pub is_call: bool,
}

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
