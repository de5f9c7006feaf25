//! Parts: functions that hold a range of code, and can be entered wherever that is wanted.
//!
//! They serve the labels, the code that several procedures share, and the rest of a procedure that is too long, since
//! Cranelift's time per instruction grows with a function's size. A cut between parts falls between loops, never inside
//! one that could be a function itself. Parts reach each other by tail calls.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::{Plan, Role};
use crate::limits::Limits;
use crate::recover::loops::GuestLoop;

impl Plan {
    /// The number of each block's part, should it need one. A new part begins at each procedure's entry.
    pub(super) fn cut_into_parts(&self, entries: &[usize], loops: &[GuestLoop], limits: &Limits) -> Vec<usize> {
        let count = self.graph.blocks.len();
        let mut whole_loops: Vec<Option<&[usize]>> = vec![None; count];
        for found in loops.iter().filter(|found| self.graph.size(&found.blocks) <= limits.whole_loop) {
            found.blocks.iter().for_each(|&block| _ = whole_loops[block].get_or_insert(&found.blocks));
        }
        let entries: FxHashSet<usize> = entries.iter().copied().collect();
        let (mut parts, mut part, mut size) = (vec![None; count], 0, 0);
        for block in 0..count {
            if parts[block].is_none() {
                if size >= limits.function || entries.contains(&block) {
                    (part, size) = (part + 1, 0);
                }
                let together = whole_loops[block].unwrap_or(std::slice::from_ref(&block));
                together.iter().for_each(|&member| parts[member] = Some(part));
                size += self.graph.size(together);
            }
        }
        parts.into_iter().flatten().collect()
    }

    /// Gives each of `targets` a place in the table of entries, in a part unless it starts a procedure. Also makes the
    /// parts that procedures jump to, and those that parts jump to in turn.
    pub(super) fn add_parts(&mut self, targets: Vec<usize>, parts: &[usize]) {
        let mut in_table = BTreeSet::from_iter(targets);
        let cut_short = self.units.values().filter(|unit| !unit.is_whole);
        let mut wanted: Vec<usize> = cut_short.flat_map(|unit| self.exits(&unit.blocks)).collect();
        wanted.extend(&in_table);
        let mut found: BTreeMap<usize, (BTreeSet<usize>, FxHashSet<usize>)> = BTreeMap::new();
        while let Some(entry) = wanted.pop() {
            if !self.graph[entry].is_lifted() || self.function_at(self.graph[entry].start).is_some() {
                continue;
            }
            let (entries, blocks) = found.entry(parts[entry]).or_default();
            entries.insert(entry);
            let mut pending = vec![entry];
            while let Some(block) = pending.pop() {
                if parts[block] != parts[entry] && !self.graph[block].is_dispatch() {
                    wanted.push(block);
                } else if blocks.insert(block) {
                    pending.extend(self.graph.successors(block));
                }
            }
        }
        for (entries, blocks) in found.into_values() {
            in_table.extend(&entries);
            self.add(self.unit(Role::Part, &Vec::from_iter(entries), blocks));
        }
        let any_entry = self.graph.any_entry;
        self.graph.blocks[any_entry].successors = in_table.into_iter().collect();
    }
}
