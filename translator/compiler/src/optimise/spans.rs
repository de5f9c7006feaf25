//! Makes one guard do for neighbouring addresses, where the code itself must test that they are mapped.
//!
//! ```text
//! branch unmapped(v1 + 8), interpret          branch unmapped(v1 + 4, 4 bytes more), interpret
//! store32 [v1 + 8], v2                  =>    store32 [v1 + 8], v2
//! branch unmapped(v1 + 4), interpret          store32 [v1 + 4], v3
//! store32 [v1 + 4], v3
//! ```
//!
//! A guard that fails only hands its step to the interpreter, so it is always right to fail sooner. To keep that rare,
//! a guard is widened only for the accesses that are sure to follow it, unless another guard fails.

use cranelift_entity::SecondaryMap;

use super::pass::Context;
use crate::ir::cfg::{Cfg, Dominators, EdgeId};
use crate::ir::{Binary, BlockId, Build, Function, Kind, Span, Type, Unary, Value};

/// How many of the guards that have been passed are remembered.
const RECENT: usize = 8;

struct Guard {
    block: BlockId,
    /// The first block of the run of guards that it is in.
    run: BlockId,
    root: Value,
    first: i64,
    last: i64,
    span: Span,
}

pub fn run(function: &mut Function, _: &mut Context) -> usize {
    let cfg = Cfg::new(function);
    if !cfg.order.iter().any(|&block| guard_of(function, block, block).is_some()) {
        return 0;
    }
    let dominators = Dominators::new(&cfg);
    let (mut guards, mut merged) = (Vec::<Guard>::new(), 0);
    // For each block: its run, and the numbers of the guards that have been passed at its start, and of its own.
    let mut known = SecondaryMap::<BlockId, (BlockId, Vec<usize>, Option<usize>)>::new();
    for &block in &cfg.order {
        let parent = dominators.parent(block);
        let (mut run, mut passed, parents_own) = known[parent].clone();
        let follows_guard = |edge: &EdgeId| edge.index == 1 && function.guard(edge.from).is_some();
        match cfg.incoming(block) {
            [only] if follows_guard(only) => passed.extend(parents_own),
            _ => run = block,
        }
        passed.drain(..passed.len().saturating_sub(RECENT));
        let mut own = None;
        if let Some(guard) = guard_of(function, block, run) {
            if passed.iter().any(|&earlier| guards[earlier].absorb(&guard)) {
                function[block].exit.args[0] = function.constant(Type::I32, 0);
                merged += 1;
            } else {
                own = Some(guards.len());
                guards.push(guard);
            }
        }
        known[block] = (run, passed, own);
    }
    for Guard { block, root, first, last, span, .. } in guards {
        let mut cursor = function.at(block, function[block].exit.place);
        let start = cursor.binary_with(Binary::Add, root, first);
        let unmapped = cursor.unary(Unary::Unmapped(Span { more: (last - first) as u16, ..span }), Type::I32, start);
        function[block].exit.args[0] = unmapped;
    }
    merged
}

fn guard_of(function: &Function, block: BlockId, run: BlockId) -> Option<Guard> {
    let test = &function[function.guard(block)?];
    let Kind::Unary(Unary::Unmapped(span)) = test.kind else { return None };
    let (root, first) = function.split_offset(test.args[0]);
    Some(Guard { block, run, root, first, last: first + i64::from(span.more), span })
}

impl Guard {
    /// Gives whether this guard now covers the `later` one.
    fn absorb(&mut self, later: &Self) -> bool {
        let (first, last) = (self.first.min(later.first), self.last.max(later.last));
        let may_grow = self.run == later.run && last - first <= Span::MOST.into();
        let covers = self.root == later.root && (may_grow || (first, last) == (self.first, self.last));
        if covers {
            (self.first, self.last) = (first, last);
        }
        covers
    }
}
