//! The engine that a case runs on: a step at a time while anything needs watching, and otherwise at full speed.

use mariner_inspect::Checker;
use mariner_runtime::driver::{Engine, Tally, Until};
use mariner_runtime::{Ending, Machine};

use super::method::{Demands, Source};

/// The deadline is polled after about this many instructions, and at each syscall, which may be slow.
const SLICE_STEPS: u64 = 10_000;

pub struct Watched<'w, 'r> {
    pub engine: &'w mut (dyn Engine + Send),
    pub source: &'r Source<'r>,
    pub demands: &'w mut Demands<'r>,
    pub checker: Option<Checker<'r>>,
    /// The mistake that a strict check, or a ban, ended the run at.
    pub finding: Option<String>,
}

impl Watched<'_, '_> {
    fn needs_steps(&self) -> bool {
        self.checker.is_some() || self.demands.needs_steps()
    }

    fn step(&mut self, machine: &mut Machine, tally: &mut Tally) -> Option<Ending> {
        let pc = machine.pc();
        if let Err(why) = self.demands.before_step(machine) {
            self.finding = Some(why);
            return Some(Ending::Exit(1));
        }
        let mut execute = |machine: &mut Machine| self.engine.interpret(machine, (machine.steps() + 1).into(), tally);
        let (ending, finding) = match &mut self.checker {
            Some(checker) => checker.step(machine, execute),
            None => (execute(machine), None),
        };
        self.demands.after_step(machine, pc);
        // A mistake in the teacher's driver is not the student's.
        self.finding = finding.filter(|_| self.source.is_students(pc)).map(|it| it.render(self.source.image(), false));
        ending.or(self.finding.as_ref().map(|_| Ending::Exit(1)))
    }

    fn slice(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally, is_native: bool) -> Option<Ending> {
        while self.needs_steps() && machine.steps() < until.earliest() {
            if let Some(ending) = self.step(machine, tally) {
                return Some(ending);
            }
        }
        match is_native {
            _ if machine.steps() >= until.earliest() => None,
            true => self.engine.run(machine, until, tally),
            false => self.engine.interpret(machine, until, tally),
        }
    }

    fn advance(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally, is_native: bool) -> Option<Ending> {
        let until = Until { pause: until.pause.min(machine.steps() + SLICE_STEPS), ..until };
        let ending = self.slice(machine, until, tally, is_native);
        ending.or_else(|| machine.host().is_overdue().then_some(Ending::TimeLimit))
    }
}

impl Engine for Watched<'_, '_> {
    fn run(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        self.advance(machine, until, tally, true)
    }

    fn interpret(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        self.advance(machine, until, tally, false)
    }
}
