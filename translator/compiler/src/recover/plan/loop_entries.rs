//! Copies of loops for the interpreter to enter (on-stack replacement).
//!
//! A second way into a procedure's loop would hide from the optimiser all that the procedure knows on its own way in,
//! so the loop is compiled again as a function of its own.

use super::{Plan, Role};
use crate::options::Settings;
use crate::recover::guest::Flow;
use crate::recover::loops::GuestLoop;

impl Plan {
    /// Every innermost and outermost loop gets one, which at most trebles the code. The others share an allowance. A loop
    /// round a dispatch node needs none, as its labels are entries.
    pub(super) fn add_loop_entries(&mut self, loops: Vec<GuestLoop>, settings: &Settings) {
        let (limits, interpretable) = (&settings.tuning.limits, self.interpretable(settings));
        let mut allowance = limits.loop_entries;
        for found in loops.into_iter().filter(|found| interpretable[found.head]) {
            let (head, size) = (&self.graph[found.head], self.graph.size(&found.blocks));
            let has_entry = head.is_dispatch() || self.function_at(head.start).is_some();
            let charge = if found.innermost || found.outermost { 0 } else { size };
            if !has_entry && size <= limits.whole_loop && charge <= allowance {
                allowance -= charge;
                self.units.push(self.unit(Role::Loop, &[found.head], found.blocks.into_iter().collect()));
            }
        }
    }

    /// The blocks that the interpreter is likely ever to run. A built program starts in translated code, so unless it
    /// pauses or has faults handled, those come after a step that can deoptimise.
    fn interpretable(&self, settings: &Settings) -> Vec<bool> {
        let mut reached = vec![settings.may_start_anywhere; self.graph.blocks.len()];
        let mut pending = Vec::new();
        for block in &self.graph.blocks {
            match block.whole.flow {
                Flow::Call(_) | Flow::IndirectCall(_) | Flow::IndirectJump(_) => pending.extend(&block.successors),
                Flow::Interpret => pending.extend(self.graph.find(block.whole.next)),
                _ => {}
            }
        }
        // What no function holds can only be reached by a jump that was not foreseen.
        let mut is_held = vec![false; self.graph.blocks.len()];
        self.units.values().flat_map(|unit| &unit.blocks).for_each(|&block| is_held[block] = true);
        pending.extend((0..self.graph.any_entry).filter(|&block| !is_held[block]));
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut reached[block], true) {
                pending.extend(self.graph.successors(block));
            }
        }
        reached
    }
}
