//! Finds the procedures, and chooses the blocks of each.

use rustc_hash::FxHashSet;

use super::{Plan, Role, Unit};
use crate::limits::Limits;
use crate::recover::guest::{Flow, Guest};
use crate::recover::loops::GuestLoop;

/// How many steps of shared code a procedure may copy: where that gains much, and otherwise.
const LONG_COPY: usize = 1000;
const SHORT_COPY: usize = 32;
/// The largest base case that is split off a procedure, to be inlined alone.
const LARGEST_BASE_CASE: usize = 40;

/// Which procedures reach a block without passing another's entry.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Nobody,
    Only(usize),
    Shared,
}

impl Plan {
    /// The program's start comes first, and then those that loops call, since copies go to them first.
    pub(super) fn procedure_entries(&self, guest: &dyn Guest, loops: &[GuestLoop]) -> Vec<usize> {
        let graph = &self.graph;
        let mut calls: Vec<(bool, usize)> = Vec::new();
        for (block, contents) in graph.blocks.iter().enumerate() {
            if let Flow::Call(target) = contents.whole.flow {
                calls.push((!self.in_loop[block], graph.number(target)));
            }
        }
        calls.sort_unstable();
        // A label that a loop's own dispatch leads to is a block of that loop, even if its address is taken.
        let mut handlers = FxHashSet::default();
        for found in loops.iter().filter(|found| found.outermost) {
            let targets =
                found.blocks.iter().filter(|&&it| graph[it].is_dispatch()).flat_map(|&it| graph.successors(it));
            handlers.extend(targets.filter(|target| found.blocks.binary_search(target).is_ok()));
        }
        let callable = graph.successors(graph.any_entry).filter(|entry| !handlers.contains(entry));
        let unnamed = guest.handlers().into_iter().map(|entry| graph.number(entry)).chain(callable);
        let others = calls.into_iter().map(|(_, callee)| callee).chain(unnamed).filter(|&it| graph[it].is_lifted());
        let mut seen = FxHashSet::default();
        [graph.number(guest.entry())].into_iter().chain(others).filter(|&entry| seen.insert(entry)).collect()
    }

    fn owners(&self, entries: &[usize]) -> Vec<Owner> {
        let mut owners = vec![Owner::Nobody; self.graph.blocks.len()];
        entries.iter().for_each(|&entry| owners[entry] = Owner::Only(entry));
        let mut pending = entries.to_vec();
        while let Some(block) = pending.pop() {
            for next in self.graph.successors(block) {
                let is_settled = [Owner::Only(next), Owner::Shared, owners[block]].contains(&owners[next]);
                if !is_settled {
                    owners[next] = if owners[next] == Owner::Nobody { owners[block] } else { Owner::Shared };
                    pending.push(next);
                }
            }
        }
        owners
    }

    pub(super) fn add_procedures(&mut self, entries: &[usize], parts: &[usize], limits: &Limits) {
        let owners = self.owners(entries);
        let mut allowance = limits.copied + self.graph.total_size() / 4;
        let mut rests = Vec::new();
        let called: FxHashSet<usize> = self.graph.blocks.iter().filter_map(|block| block.callee).collect();
        for &entry in entries {
            let mut unit = self.procedure(entry, &owners, parts, limits, &mut allowance);
            if unit.is_whole
                && called.contains(&entry)
                && unit.size <= allowance
                && let Some((base_case, rest)) = self.split_base_case(&unit, LARGEST_BASE_CASE)
            {
                unit.base_case = Some(Box::new(base_case));
                allowance -= unit.size;
                rests.push(rest);
            }
            self.add(unit);
        }
        for rest in rests {
            if self.function_at(self.graph[rest].start).is_none() {
                let blocks = self.reach(rest, usize::MAX, |_| true).unwrap_or_default();
                self.add(Unit { is_whole: true, ..self.unit(Role::Procedure, &[rest], blocks) });
            }
        }
    }

    /// The procedure's own blocks, with a copy of all else that it reaches if that is short. One that is too long has
    /// only its first part.
    fn procedure(
        &self,
        entry: usize,
        owners: &[Owner],
        parts: &[usize],
        limits: &Limits,
        allowance: &mut usize,
    ) -> Unit {
        let is_own = |block: usize| owners[block] == Owner::Only(entry);
        let Some(own) = self.reach(entry, limits.function, is_own) else {
            let first = self.reach(entry, usize::MAX, |block| is_own(block) && parts[block] == parts[entry]);
            return self.unit(Role::Procedure, &[entry], first.unwrap_or_default());
        };
        // A jump to another procedure makes a cheap tail call, unless a loop goes through both.
        let gains_much = |&exit: &usize| owners[exit] == Owner::Shared || (self.in_loop[exit] && self.in_loop[entry]);
        let wanted = if self.exits(&own).iter().any(gains_much) { LONG_COPY } else { SHORT_COPY };
        let own_size = self.graph.size(&own);
        match self.reach(entry, own_size + wanted.min(*allowance), |_| true) {
            Some(whole) => {
                *allowance -= self.graph.size(&whole) - own_size;
                Unit { is_whole: true, ..self.unit(Role::Procedure, &[entry], whole) }
            }
            None => self.unit(Role::Procedure, &[entry], own),
        }
    }
}
