//! Jumps to an address that is known only at run time.
//!
//! All of a function's jumps with one table go through one dispatch block, so n jumps to n targets make 2n edges. That
//! block tries the targets in this function, then those in others, and takes any other address for a return.

use mariner_runtime::image::Address;

use super::Lifter;
use crate::ir::{BlockId, Build, Callee, Compare, Index, Type, Unary, Value, Variable};
use crate::recover::Role;

/// Up to this many targets are tested in turn.
const FEW_TARGETS: usize = 2;

impl Lifter<'_> {
    pub(super) fn jump_through(&mut self, frame: usize, node: usize, target: Value) {
        let from = self.builder.this_step();
        self.builder.set(Variable::JUMPED_FROM, from);
        self.builder.set(Variable::TARGET, target);
        self.jump(frame, node);
    }

    pub(super) fn lift_dispatch(&mut self, frame: usize, node: usize, table: usize) {
        let (plan, unit) = (self.plan, self.frames[frame].unit);
        let [from, target] = [Variable::JUMPED_FROM, Variable::TARGET].map(|note| self.builder.get(note));
        if plan.breaks_cycle(node) {
            self.builder.if_fuel_is_spent(|builder| builder.deoptimise_after_jump(from, target));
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
        if here.len() < all.len() && unit.role != Role::Loop {
            let (builder, numbers) = (&mut self.builder, &plan.directory.tables[table]);
            let number = builder.unary(Unary::Number(Index::Labels), Type::I32, target);
            let misses = builder.outside(number, numbers.start.into(), i64::from(numbers.end) - 1);
            let (elsewhere, rest) = (builder.new_block(false), builder.new_block(true));
            builder.branch(misses, rest, elsewhere);
            builder.switch_to(elsewhere);
            let contract = builder.indirect(Callee::Numbered, number, target, node);
            builder.tail_call(&contract);
            builder.switch_to(rest);
        }
        self.lift_return(frame, from, target);
    }

    /// The guest address that the function is entered at.
    pub(super) fn entry_address(&mut self) -> Value {
        match self.frames[0].unit.entries[..] {
            [only] => self.builder.int(only.0.into()),
            _ => self.builder.recall(Variable::TARGET),
        }
    }

    /// An entry that a dispatch block leads to is reached through that block, which so stays its loop's only header.
    pub(super) fn entry_block(&mut self, entry: Address) -> BlockId {
        let (plan, unit) = (self.plan, self.frames[0].unit);
        let node = plan.directory.table_of(entry).map(|table| plan.graph.dispatch_nodes[table]);
        let node = node.filter(|node| unit.entries.len() > 1 && unit.blocks.contains(node));
        self.block(0, node.unwrap_or(plan.graph.number(entry)))
    }

    /// Goes to whichever of `entries` is at `pc`.
    pub(super) fn go_to_entry(&mut self, pc: Value, entries: &[(Address, BlockId)]) {
        self.builder.set(Variable::TARGET, pc);
        if entries.iter().all(|&(_, block)| block == entries[0].1) {
            return self.builder.jump(entries[0].1);
        }
        self.switch(pc, entries, true);
        self.builder.leave_for(pc);
    }

    /// Goes to the case whose address is `target`, and leaves the builder where none matches. `cases` are in order.
    ///
    /// This is a binary search. A jump table would take two more loads after the guest's own, and all of an
    /// interpreter's handlers would share its one indirect branch, which processors predict far worse than these.
    pub(super) fn switch(&mut self, target: Value, cases: &[(Address, BlockId)], rarely_misses: bool) {
        if !cases.is_empty() {
            let miss = self.builder.new_block(rarely_misses);
            self.search(target, cases, miss);
            self.builder.switch_to(miss);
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
