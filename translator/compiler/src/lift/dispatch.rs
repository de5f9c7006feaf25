//! Jumps to an address that is known only at run time.
//!
//! All of a function's jumps with one table go through one dispatch block, so n jumps to n targets make 2n edges. That
//! block looks among the likely targets in this function, and looks any other address up in the table of entries.

use mariner_runtime::image::Address;

use super::Lifter;
use crate::ir::{Binary, BlockId, Build, Compare, Exit, ExitKind, Value, Variable, Variables};
use crate::recover::Role;

/// Up to this many targets are tested in turn.
const FEW_TARGETS: usize = 2;
/// The factor of Fibonacci hashing, which spreads evenly spaced addresses well.
const GOLDEN_RATIO: u32 = 0x9e37_79b9;

impl Lifter<'_> {
    pub(super) fn jump_through(&mut self, frame: usize, node: usize, target: Value) {
        let from = self.builder.this_step();
        self.builder.set(Variable::JUMPED_FROM, from);
        self.builder.set(Variable::TARGET, target);
        self.jump(frame, node);
    }

    pub(super) fn lift_dispatch(&mut self, frame: usize, node: usize) {
        let (plan, unit) = (self.plan, self.frames[frame].unit);
        let [from, target] = [Variable::JUMPED_FROM, Variable::TARGET].map(|note| self.builder.get(note));
        if plan.breaks_cycle(node) {
            self.builder.safepoint(|builder| builder.deoptimise_after_jump(from, target));
        }
        let all = &plan.graph[node].successors;
        // Whichever is shorter is searched, as many small functions can share a long table.
        let mut here: Vec<usize> = if all.len() <= unit.blocks.len() {
            all.iter().copied().filter(|block| unit.blocks.contains(block)).collect()
        } else {
            unit.blocks.iter().copied().filter(|block| all.binary_search(block).is_ok()).collect()
        };
        here.sort_unstable();
        let cases: Vec<_> = here.iter().map(|&block| (plan.graph[block].start, self.block(frame, block))).collect();
        self.switch(target, &cases, here.len() == all.len());
        if unit.role == Role::Loop {
            return self.builder.deoptimise_after_jump(from, target);
        }
        let contract = self.builder.indirect(from, target, None);
        if !unit.is_whole {
            return self.builder.tail_call(&contract);
        }
        // A tail call needs the standard results, and a frame of its own to give up. So this procedure calls the part
        // that has the label, and returns where that does.
        let stopped_at = self.builder.call_function(&contract, Variables::EMPTY);
        match self.frames[frame].call {
            Some(call) => {
                self.builder.expect_return(stopped_at, call.returns_to);
                self.builder.test_fuel(|builder| builder.deoptimise(stopped_at, plan.live_anywhere));
                self.jump(call.caller, plan.graph.number(call.returns_to));
            }
            None => self.builder.deoptimise(stopped_at, plan.live_anywhere),
        }
    }

    /// An entry that a dispatch block leads to is reached through that block, which so stays its loop's only header.
    pub(super) fn entry_block(&mut self, entry: Address) -> BlockId {
        let (number, unit) = (self.plan.graph.number(entry), self.frames[0].unit);
        let node = self.plan.graph.dispatcher(number).filter(|node| unit.blocks.contains(node));
        self.block(0, node.filter(|_| unit.entries.len() > 1).unwrap_or(number))
    }

    /// Goes to whichever of `entries` is at `pc`.
    pub(super) fn go_to_entry(&mut self, pc: Value, entries: &[(Address, BlockId)]) {
        let (start, usual) = entries[0];
        if entries.iter().all(|&(_, block)| block == usual) && !self.plan.is_apart {
            return self.builder.jump(usual);
        }
        // The usual way comes first, so that it decides the order of the blocks.
        let (is_usual, search) =
            (self.builder.compare_with(Compare::Equal, pc, start.0.into()), self.builder.new_block(true));
        self.builder.branch(is_usual, usual, search);
        self.builder.switch_to(search);
        self.switch(pc, &entries[1..], true);
        // The caller has guessed wrongly, and has not said where it was.
        let nowhere = self.builder.int(0);
        let contract = self.builder.indirect(nowhere, pc, None);
        self.builder.tail_call(&contract);
    }

    /// Goes to the case whose address is `target`, and leaves the builder where none matches. `cases` are in order.
    ///
    /// A short binary search beats a table, which takes one more load and an indirect branch that all the jumps share.
    /// Cold code is searched too, as that is less to translate.
    pub(super) fn switch(&mut self, target: Value, cases: &[(Address, BlockId)], rarely_misses: bool) {
        if !cases.is_empty() {
            let (block, miss) = (self.builder.block(), self.builder.new_block(rarely_misses));
            if cases.len() <= self.settings.tuning.most_searched || self.builder.function()[block].cold {
                self.search(target, cases, miss);
            } else {
                self.hash(target, cases, miss);
            }
            self.builder.switch_to(miss);
        }
    }

    /// Jumps through a table of buckets, and searches the case or two in one. The addresses themselves lie too far
    /// apart to index a table.
    fn hash(&mut self, target: Value, cases: &[(Address, BlockId)], miss: BlockId) {
        let mut buckets = vec![Vec::new(); cases.len().next_power_of_two().max(2)];
        let shift = u32::BITS - buckets.len().ilog2();
        for &(address, block) in cases {
            buckets[(address.0.wrapping_mul(GOLDEN_RATIO) >> shift) as usize].push((address, block));
        }
        let product = self.builder.binary_with(Binary::Mul, target, GOLDEN_RATIO.into());
        let index = self.builder.binary_with(Binary::ShiftRight, product, shift.into());
        let blocks: Vec<BlockId> =
            buckets.iter().map(|cases| if cases.is_empty() { miss } else { self.builder.new_block(false) }).collect();
        let (edges, place) = (blocks.iter().map(|&block| block.into()).collect(), self.builder.place());
        self.builder.end(Exit { kind: ExitKind::Table, args: [index][..].into(), edges, place });
        for (block, cases) in blocks.into_iter().zip(buckets).filter(|(_, cases)| !cases.is_empty()) {
            self.builder.switch_to(block);
            self.search(target, &cases, miss);
        }
    }

    fn search(&mut self, target: Value, cases: &[(Address, BlockId)], miss: BlockId) {
        let (lower, upper) = cases.split_at(if cases.len() <= FEW_TARGETS { 0 } else { cases.len() / 2 });
        let (test, rest) = if lower.is_empty() { (Compare::Equal, &upper[1..]) } else { (Compare::Below, upper) };
        let holds = self.builder.compare_with(test, target, upper[0].0.0.into());
        let [taken, other] = [(lower, upper[0].1), (rest, miss)]
            .map(|(cases, otherwise)| if cases.is_empty() { otherwise } else { self.builder.new_block(false) });
        self.builder.branch(holds, taken, other);
        for (block, cases) in [(taken, lower), (other, rest)].into_iter().filter(|(_, cases)| !cases.is_empty()) {
            self.builder.switch_to(block);
            self.search(target, cases, miss);
        }
    }
}
