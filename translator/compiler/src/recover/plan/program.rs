//! Plans a whole source program.
//!
//! A procedure is one function with one entry, so the optimiser knows all that holds on the way into its loops. Other
//! ways in have copies of their own: labels are entries of parts, and loops are compiled once more for the interpreter
//! to enter. Copies are bounded, so the plan is linear in the program's size.

use super::Plan;
use crate::options::Settings;
use crate::recover::graph::Graph;
use crate::recover::guest::{Flow, Guest};
use crate::recover::loops::{self, GuestLoop};
use crate::recover::summary;

impl Plan {
    /// The host can return `most_results` guest registers in its own.
    pub fn of_program(guest: &dyn Guest, settings: &Settings, most_results: usize) -> Self {
        let limits = &settings.tuning.limits;
        let mut graph = Graph::discover(guest, &settings.tuning);
        summary::demote_endless_calls(&mut graph);
        let loops = loops::find(&graph, limits.loop_depth);
        let mut plan = Self::new(graph, &loops, guest, settings);
        loops.iter().for_each(|found| plan.break_cycles(found));

        let entries = plan.procedure_entries(guest, &loops);
        let parts = plan.cut_into_parts(&entries, &loops, limits);
        plan.add_procedures(&entries, &parts, limits);
        plan.add_parts(plan.indirect_targets(guest), &parts);
        plan.summarise(guest, settings);
        plan.choose_conventions(guest.usual_convention(), most_results);
        plan.add_loop_entries(loops, settings);
        plan.share_effort(settings);
        plan
    }

    /// Every cycle passes the head of a loop, or else a jump backwards in a loop that was not searched further.
    fn break_cycles(&mut self, found: &GuestLoop) {
        self.breaks_cycle[found.head] = true;
        for &block in found.blocks.iter().filter(|_| found.hides_loops) {
            self.graph.successors(block).filter(|&to| to <= block).for_each(|to| self.breaks_cycle[to] = true);
        }
    }

    /// All that an indirect jump or call is likely ever to lead to. Without either, unreached code is taken to be dead.
    fn indirect_targets(&self, guest: &dyn Guest) -> Vec<usize> {
        let graph = &self.graph;
        let is_indirect = |flow: &Flow| matches!(flow, Flow::IndirectJump(_) | Flow::IndirectCall(_));
        let has_any = graph.blocks.iter().any(|block| is_indirect(&block.whole.flow));
        let unreached = graph.unreached.iter().copied().filter(|_| has_any);
        let labels = guest.labels().into_iter().map(|label| graph.number(label));
        graph.successors(graph.any_entry).chain(labels).chain(unreached).collect()
    }
}
