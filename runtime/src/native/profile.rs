//! Where the interpreter has spent its time.

use rustc_hash::FxHashMap;

use crate::driver::Tally;
use crate::image::Address;
use crate::{Ending, Machine};

/// The interpreter runs at most this many steps at a time, so a long stay in it is sampled evenly.
pub(super) const STEPS_IN_A_SAMPLE: u64 = 499;

/// It leaves out the steps that are interpreted only to stop at an exact count.
#[derive(Default)]
pub struct Profile {
    /// By the address at which the interpreter began.
    pub samples: FxHashMap<Address, Samples>,
    /// The run pauses once this many more steps have been interpreted.
    pub budget: Option<u64>,
}

#[derive(Clone, Copy, Default)]
pub struct Samples {
    pub count: u64,
    pub steps: u64,
}

impl Profile {
    pub fn is_spent(&self) -> bool {
        self.budget == Some(0)
    }

    pub(super) fn record(&mut self, start: Address, steps: u64) {
        let samples = self.samples.entry(start).or_default();
        *samples = Samples { count: samples.count + 1, steps: samples.steps + steps };
        self.budget = self.budget.map(|budget| budget.saturating_sub(steps));
    }

    /// Interprets until the run ends or reaches `until_steps`, or the budget is spent.
    pub fn interpret(
        &mut self,
        machine: &mut Machine,
        tally: &mut Tally,
        classes: &[u8],
        until_steps: u64,
    ) -> Option<Ending> {
        loop {
            let (start, before) = (machine.pc(), machine.steps());
            let ending = tally.interpret(machine, classes, until_steps.min(before + STEPS_IN_A_SAMPLE), |_| false);
            self.record(start, machine.steps() - before);
            if ending.is_some() || self.is_spent() || machine.steps() >= until_steps || machine.host().is_waiting() {
                return ending;
            }
        }
    }
}
