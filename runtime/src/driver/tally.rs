//! Counts what the interpreter runs.

use crate::image::Address;
use crate::mips::release2::Extended;
use crate::{Ending, Machine};

/// The most classes that instructions can be counted in.
pub const CLASS_COUNT: usize = 16;

/// What a run has counted beside its steps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// Instructions begun, by class, if classes are counted.
    pub classes: [u64; CLASS_COUNT],
    pub interpreted_steps: u64,
}

impl Tally {
    /// Interprets as [`Machine::run`] does, counting the class of each instruction if `classes` has any.
    pub fn interpret(
        &mut self,
        machine: &mut Machine,
        classes: &[u8],
        until_steps: u64,
        pause_at: impl FnMut(Address) -> bool,
    ) -> Option<Ending> {
        let start = machine.steps();
        let ending = match machine.processor() {
            Some(_) if !classes.is_empty() => self.by_class(machine, classes, until_steps, pause_at),
            _ => machine.run(until_steps, pause_at),
        };
        self.interpreted_steps += machine.steps() - start;
        ending
    }

    fn by_class(
        &mut self,
        machine: &mut Machine,
        classes: &[u8],
        until_steps: u64,
        mut pause_at: impl FnMut(Address) -> bool,
    ) -> Option<Ending> {
        // Decoding takes several times as long as a step, so each word that has run lately is kept with its class.
        let mut recent = [None; 256];
        loop {
            let (before, mut paused) = (machine.steps(), false);
            let (word, known) = (machine.peek(machine.pc()), &mut recent[usize::from((machine.pc().0 / 4) as u8)]);
            if known.map(|(word, _)| word) != word {
                let instruction = word.and_then(|word| Extended::decode(word, machine.instruction_set()));
                *known = word.zip(instruction.map(|it| classes[it.like() as usize]));
            }
            let ending = machine.run(until_steps.min(before + 1), |pc| {
                paused = pause_at(pc);
                true
            });
            if let Some((_, class)) = *known {
                self.classes[usize::from(class)] += machine.steps() - before;
            }
            if ending.is_some() || paused || machine.steps() >= until_steps {
                return ending;
            }
        }
    }
}
