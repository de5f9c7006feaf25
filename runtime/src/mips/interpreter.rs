//! The reference interpreter's loop. `common` and `execute` say what each instruction means.

use super::Machine;
use super::common::Successor;
use crate::image::Address;
use crate::{Ending, Interruption};

impl Machine {
    /// See [`crate::Machine::run`]. `pause_at` is never asked while a delayed jump is pending.
    pub fn run(&mut self, until_steps: u64, mut pause_at: impl FnMut(Address) -> bool) -> Option<Ending> {
        self.host.resume();
        match self.takes_interrupts() {
            true => self.run_with_interrupts(until_steps, &mut pause_at),
            false => self.run_undisturbed(until_steps, &mut pause_at),
        }
    }

    pub(super) fn run_undisturbed(
        &mut self,
        until_steps: u64,
        pause_at: &mut dyn FnMut(Address) -> bool,
    ) -> Option<Ending> {
        loop {
            match self.settings.delayed_branching {
                false => self.run_until_interrupted::<false>(until_steps, pause_at),
                true => self.run_until_interrupted::<true>(until_steps, pause_at),
            }
            let interruption = self.interruption.take()?;
            if self.host.is_waiting() {
                // The read has changed nothing, and begins again when the run is resumed.
                self.steps -= 1;
                return None;
            }
            let ending = self.interrupt(interruption);
            if ending.is_some() || pause_at(self.pc) {
                return ending;
            }
        }
    }

    /// Runs until it is time to pause, or until the instruction at `self.pc` leaves an interruption.
    #[inline(never)]
    fn run_until_interrupted<const DELAYED: bool>(
        &mut self,
        until_steps: u64,
        pause_at: &mut dyn FnMut(Address) -> bool,
    ) {
        let mut pc = self.pc;
        while self.steps < until_steps {
            let (execute, fields) = match self.text.decoded(pc) {
                Some(decoded) => (decoded.execute, decoded.fields),
                None => match self.fetch(pc) {
                    Some(decoded) => (decoded.execute, decoded.fields),
                    None => break,
                },
            };
            self.steps += 1;
            let successor = execute.call(self, fields, pc);
            let successor = if DELAYED { self.delay(successor) } else { successor };
            if let Successor::Next = successor {
                pc = pc.offset(4);
                continue;
            }
            let (Successor::Jump(target) | Successor::Resume(target)) = successor else { break };
            pc = target;
            if pause_at(pc) {
                break;
            }
        }
        self.pc = pc;
    }

    /// Holds a jump back for one instruction. A jump in the slot holds the first one back for one more.
    #[inline(always)]
    fn delay(&mut self, successor: Successor) -> Successor {
        match successor {
            Successor::Jump(target) => {
                self.delayed_jump.get_or_insert(target);
                Successor::Next
            }
            Successor::Next | Successor::Resume(_) => self.delayed_jump.take().map_or(successor, Successor::Jump),
            Successor::Interrupted => successor,
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn hold(&mut self, interruption: Interruption) -> Successor {
        self.interruption = Some(interruption);
        Successor::Interrupted
    }
}
