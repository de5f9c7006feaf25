//! Counts the instructions that translated code begins. The counters are updated once for each guest block.

use mariner_runtime::driver::{CLASS_COUNT, Counting};

use super::builder::Builder;
use crate::ir::{Arguments, Binary, Build, Value, Variable, Variables};

/// What instructions that have begun are yet to take from each counter: the fuel, then those of the classes.
pub(super) type Uncharged = [i64; 1 + CLASS_COUNT];

impl Builder<'_> {
    pub(super) fn count(&mut self, class: Option<u8>) {
        self.uncharged[0] += self.options.fuel().cost(class);
        let Some(class) = class.filter(|&class| !self.options.fuel().counts(class)) else { return };
        if self.options.exact_state {
            self.uncharged[1 + usize::from(class)] += 1;
        } else {
            // A trap recovers only the fuel, so the file is kept up to date. A guard that fails takes the count back.
            self.charge(Variable::class_counter(class), 1);
            self.spill(Variables::of(Variable::class_counter(class)));
            self.step.1[1 + usize::from(class)] -= 1;
        }
    }

    pub(super) fn charge_steps(&mut self) {
        for (amount, counter) in std::mem::take(&mut self.uncharged).into_iter().zip(Variable::FUEL.0..) {
            self.charge(Variable(counter), amount);
        }
    }

    fn charge(&mut self, counter: Variable, amount: i64) {
        if amount != 0 && self.plan.counters.contains(counter) {
            let before = self.get(counter);
            let after = self.binary_with(Binary::Add, before, -amount);
            self.set(counter, after);
        }
    }

    /// `args`, and then the fuel as it would be at a fault here, if that must be known.
    pub(super) fn with_fuel(&mut self, args: &[Value], can_fault: bool) -> Arguments {
        let mut args = Arguments::from(args);
        if can_fault && self.options.counting != Counting::Off {
            let fuel = self.get(Variable::FUEL);
            args.push(self.binary_with(Binary::Add, fuel, -self.uncharged[0]));
        }
        args
    }
}
