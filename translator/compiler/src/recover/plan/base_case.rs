//! Splits off a procedure's base case, so that callers can inline that alone. In `fib`, it is the test `n < 2` and the
//! return after it, which spares half of all calls.

use rustc_hash::FxHashSet;

use super::{FunctionId, Plan, Role, Unit};
use crate::recover::guest::Flow;

impl Plan {
    /// The blocks by which a procedure can return without a call or a loop, and the one block that they lead to else.
    pub(super) fn split_base_case(&self, unit: &Unit, largest: usize) -> Option<(Unit, usize)> {
        let is_light = |block: usize| {
            !self.in_loop[block]
                && matches!(
                    self.graph.blocks[block].whole.flow,
                    Flow::Next | Flow::Jump(_) | Flow::Branch(_) | Flow::Return
                )
        };
        let first = self.graph.number(unit.entries[0]);
        let light = self.reach(first, largest, is_light)?;
        let is_return = |&block: &usize| self.graph.blocks[block].whole.flow == Flow::Return;
        let returns =
            |block: usize| self.reach(block, largest, is_light).is_some_and(|reached| reached.iter().any(is_return));
        let blocks: FxHashSet<usize> = light.into_iter().filter(|&block| returns(block)).collect();
        let others: FxHashSet<usize> =
            blocks.iter().flat_map(|&block| self.graph.successors(block)).filter(|to| !blocks.contains(to)).collect();
        let rest = *others.iter().next().filter(|_| others.len() == 1 && blocks.contains(&first))?;
        self.graph[rest].is_lifted().then(|| (self.unit(Role::Procedure, &[first], blocks), rest))
    }

    /// The function that runs what follows the base case of `unit`.
    pub(super) fn rest_of(&self, unit: &Unit) -> Option<FunctionId> {
        let blocks = &unit.base_case.as_ref()?.blocks;
        let rest = blocks.iter().flat_map(|&block| self.graph.successors(block)).find(|to| !blocks.contains(to))?;
        self.function_at(self.graph.blocks[rest].start)
    }
}
