//! Copies of loops for the interpreter to enter (on-stack replacement).
//!
//! A second way into a procedure's loop would hide from the optimiser all that the procedure knows on its own way in,
//! so the loop is compiled again as a function of its own.

use rustc_hash::FxHashSet;

use super::{Plan, Role};
use crate::guest::Flow;
use crate::options::Settings;
use crate::recover::loops::GuestLoop;

impl Plan {
    /// Every innermost and outermost loop gets one, which at most trebles the code, and so does every loop that has
    /// been seen to be hot. The others share an allowance.
    pub(super) fn add_loop_entries(&mut self, loops: Vec<GuestLoop>, settings: &Settings) {
        let (limits, interpretable) = (&settings.tuning.limits, self.interpretable(settings));
        let mut allowance = limits.loop_entries_per_program;
        let mut taken: FxHashSet<usize> = self.functions.keys().map(|&entry| self.graph.number(entry)).collect();
        // For each block, the size of the smallest hot loop around it that has an entry.
        let mut entered = vec![usize::MAX; self.graph.blocks.len()];
        for found in loops.into_iter().filter(|found| interpretable[found.head]) {
            let (head, size) = (&self.graph[found.head], self.graph.size(&found.blocks));
            let mut entries = if head.is_dispatch() { head.successors.to_vec() } else { vec![found.head] };
            entries.retain(|entry| found.blocks.binary_search(entry).is_ok() && !taken.contains(entry));
            // A loop that is most of such a one is seldom stayed in for long without passing that one's head.
            let is_hot = (found.innermost || 2 * size <= entered[found.head])
                && entries.iter().any(|&entry| settings.profile.is_hot(self.graph[entry].start));
            // A later increment can add the others.
            if settings.scope.is_some() && !is_hot {
                continue;
            }
            let charge = if found.innermost || found.outermost || is_hot { 0 } else { size };
            if !entries.is_empty() && size <= limits.whole_loop && charge <= allowance {
                allowance -= charge;
                found.blocks.iter().filter(|_| is_hot).for_each(|&block| entered[block] = size);
                taken.extend(&entries);
                self.units.push(self.unit(Role::Loop, &entries, found.blocks.into_iter().collect()));
            }
        }
    }

    /// The blocks that the interpreter is likely ever to run. An executable starts in translated code, so unless it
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
        pending.extend((0..self.graph.any_callee).filter(|&block| !is_held[block]));
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut reached[block], true) {
                pending.extend(self.graph.successors(block));
            }
        }
        reached
    }
}
