//! Shares out a program's budgets for inlining and for copying loops, so that build time stays linear and low.

use super::{LARGEST_INLINED, Plan, Role, Unit};
use crate::options::Settings;

const MOST_INLINED_IN_A_FUNCTION: usize = 600;

impl Plan {
    /// In a small program every function gets full effort. In a large one, the smallest with loops do.
    pub(super) fn share_effort(&mut self, settings: &Settings) {
        let mut order: Vec<_> = self.units.keys().filter(|_| !settings.options.debuggable).collect();
        order.sort_by_cached_key(|&id| {
            let unit = &self.units[id];
            (unit.role == Role::Loop, !self.has_loop(unit), unit.size)
        });
        let (mut inlining, mut growth) = (settings.tuning.limits.inlining, settings.tuning.limits.growth);
        for id in order {
            let unit = &self.units[id];
            let allowance = self.inlinable_size(unit).min(MOST_INLINED_IN_A_FUNCTION).min(inlining);
            inlining -= allowance;
            growth = growth.saturating_sub(if self.has_loop(unit) { unit.size + allowance } else { 0 });
            (self.units[id].inlining, self.units[id].may_copy_loops) = (allowance, growth > 0);
        }
    }

    /// About how many steps `unit` would inline if it had no budget.
    fn inlinable_size(&self, unit: &Unit) -> usize {
        let inlined = |callee: &Unit| match &callee.base_case {
            _ if callee.size <= LARGEST_INLINED => {
                callee.size + 2 * self.called_by(callee).map(|inner| inner.size.min(LARGEST_INLINED)).sum::<usize>()
            }
            Some(base_case) => base_case.size,
            None => 0,
        };
        self.called_by(unit).map(inlined).sum()
    }

    fn called_by(&self, unit: &Unit) -> impl Iterator<Item = &Unit> {
        unit.blocks.iter().flat_map(|&block| self.callees(block)).map(|id| &self.units[id])
    }
}
