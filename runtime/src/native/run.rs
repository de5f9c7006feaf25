//! Passes a running program back and forth between translated code and the interpreter.

use super::profile::STEPS_IN_A_SAMPLE;
use super::space::{Space, Visit};
use super::{Code, Fuel, Profile};
use crate::driver::{CLASS_COUNT, Counting, Engine, Tally, Until};
use crate::image::Address;
use crate::platform::{float, stack, traps};
use crate::{Ending, Fault, Interruption, Machine, calls};

/// How long to interpret before testing again whether code that was unsuitable has become suitable.
const UNSUITABLE_STEPS: u64 = 20_000;

/// The interpreter tests for an entry only after a jump, but a loop may fall into its header. So it goes a step at a
/// time after a guard has failed, and for one sample in this many otherwise.
const SAMPLES_PER_SEARCH: u64 = 64;

impl Engine for &Code {
    fn run(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        self.run_profiled(machine, until, tally, None)
    }

    fn interpret(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        tally.interpret(machine, &self.tables.classes, until.earliest(), |_| false)
    }
}

impl Code {
    /// Runs `machine`, which must have been made from the image that was translated, until it ends. Gives `None` if
    /// `until` or the profile's budget stops it first.
    pub fn run_profiled(
        &self,
        machine: &mut Machine,
        until: Until,
        tally: &mut Tally,
        profile: Option<&mut Profile>,
    ) -> Option<Ending> {
        let ran = stack::on_large_stack(|lowest| {
            let mut space = Space::new(self, machine, lowest)?;
            Some(self.alternate(machine, &mut space, until, tally, profile))
        });
        // The system has refused the address space that translated code needs.
        ran.flatten().unwrap_or_else(|| Engine::interpret(&mut &*self, machine, until, tally))
    }

    fn alternate(
        &self,
        machine: &mut Machine,
        space: &mut Space,
        until: Until,
        tally: &mut Tally,
        mut profile: Option<&mut Profile>,
    ) -> Option<Ending> {
        let (classes, last_step) = (&self.tables.classes, until.earliest());
        let mut samples_since_visit = 0;
        loop {
            let steps_to = |end: u64| end.saturating_sub(machine.steps()).min(i64::MAX as u64 / 2) as i64;
            let most = steps_to(until.limit).min(Fuel { classes }.most_steps());
            let steps = steps_to(until.pause).min(most - i64::from(self.functions.fuel_margin));
            if steps < 0 {
                return tally.interpret(machine, classes, last_step, |_| false);
            }
            let (is_suitable, mut searches) = (self.suits(machine), false);
            if is_suitable && self.can_enter(machine) {
                if let Some(ending) = self.visit(machine, space, steps, tally) {
                    return Some(ending);
                }
                (samples_since_visit, searches) = (0, machine.last_jump().is_none() && space.context().has_missed == 0);
            }
            samples_since_visit += 1;
            searches |= samples_since_visit % SAMPLES_PER_SEARCH == 0;

            // At least one step is interpreted, which is what lets translated code leave any step to the interpreter.
            // That also delivers any signal that has raised the stack limit.
            space.reset_stack_limit();
            let (start, before) = (machine.pc(), machine.steps());
            let end = last_step.min(before + if is_suitable { STEPS_IN_A_SAMPLE } else { UNSUITABLE_STEPS });
            let ending = match is_suitable && searches {
                true => self.step_to_entry(machine, tally, end),
                false => tally.interpret(machine, classes, end, |pc| is_suitable && self.target(pc).is_some()),
            };
            profile.iter_mut().for_each(|profile| profile.record(start, machine.steps() - before));
            let is_spent = profile.as_ref().is_some_and(|profile| profile.is_spent());
            if ending.is_some() || machine.steps() >= last_step || is_spent {
                return ending;
            }
        }
    }

    fn step_to_entry(&self, machine: &mut Machine, tally: &mut Tally, last_step: u64) -> Option<Ending> {
        while machine.steps() < last_step {
            let ending = tally.interpret(machine, &self.tables.classes, machine.steps() + 1, |_| false);
            if ending.is_some() || self.can_enter(machine) {
                return ending;
            }
        }
        None
    }

    fn can_enter(&self, machine: &Machine) -> bool {
        let is_busy = || matches!(machine, Machine::Linux(process) if process.is_in_kernel());
        self.target(machine.pc()).is_some()
            && !is_busy()
            && machine.processor().is_none_or(|it| it.delayed_jump.is_none())
    }

    /// Whether all that the code assumes of the machine holds.
    fn suits(&self, machine: &Machine) -> bool {
        match machine {
            Machine::Mips(machine) => !machine.text_changed(),
            Machine::Linux(process) => {
                let demands = process.demands();
                !demands.interpreter && self.tables.meets(demands) && float::is_supported(process.thread.float_status)
            }
            Machine::Marie(machine) => self.tables.assumed.iter().all(|range| {
                let words = range.contents.as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes));
                words.zip(&machine.memory[range.start.0 as usize..]).all(|(assumed, &word)| assumed == word)
            }),
        }
    }

    /// Runs translated code until it needs the interpreter, the program ends, or it finds that it is past `steps`.
    fn visit(&self, machine: &mut Machine, space: &mut Space, steps: i64, tally: &mut Tally) -> Option<Ending> {
        let fuel = Fuel { classes: &self.tables.classes };
        space.context().counters = [0; 1 + CLASS_COUNT];
        space.context().counters[0] = fuel.for_steps(steps);
        space.load(machine);
        let stop = self.follow_jumps(machine, space);
        space.save(machine);

        let [left, by_class @ ..] = space.context().counters;
        let mut by_class = by_class.map(i64::unsigned_abs);
        if self.tables.counting != Counting::Off {
            *machine.progress_mut().steps += fuel.read(fuel.for_steps(steps) - left, &mut by_class);
        }
        tally.classes.iter_mut().zip(by_class).for_each(|(total, count)| *total += count);

        match (stop?, machine) {
            (stop, Machine::Mips(machine)) => machine.interrupt(stop),
            (stop, Machine::Linux(process)) => process.interrupt(stop),
            (Interruption::End(ending), _) => Some(ending),
            (Interruption::Exception(cause), machine) => Some(Ending::Fault(Fault { pc: machine.pc(), cause })),
        }
    }

    /// Calls the function at the machine's address, and then another whenever one leaves by a jump to an entry. That
    /// is how a program goes on after `longjmp`, or returns to a caller whose native frame has been unwound.
    fn follow_jumps(&self, machine: &mut Machine, space: &mut Space) -> Option<Interruption> {
        let most_frames = if self.tables.call_chains { calls::LONGEST_CHAIN } else { 0 };
        let is_translated = |address| self.function_holding(address).is_some();
        loop {
            let target = self.target(machine.pc())?;
            let mut visit = Visit { code: self, machine, stop: None };
            let (base, context) = (space.base, space.context());
            (context.target, context.jumped_from, context.has_missed) = (visit.machine.pc().0, 0, 0);
            (context.unwound_count, context.visit) = (0, (&raw mut visit).cast());
            // SAFETY: `Code::new`'s contract makes the target translated code for this kind of space. That code reaches
            // only the space, and calls only the context's functions, which never trap and are given `visit`.
            let outcome =
                unsafe { traps::call(target.adapter, [base.addr(), target.function], &is_translated, most_frames) };
            let stop = visit.stop;
            match outcome {
                Ok(pc) => self.note_exit(machine, space.context(), stop.is_none().then_some(Address(pc))),
                Err(trap) => return self.note_trap(machine, space, &trap).or(stop),
            }
            // A loop that is made of returns passes no other test for a signal.
            if stop.is_some() || machine.last_jump().is_none() || space.has_been_woken() {
                return stop;
            }
        }
    }
}
