//! Copies of a set of blocks, for versioning and unrolling loops.

use rustc_hash::FxHashMap;

use super::{BlockId, Edge, Exit, Function, Value, ssa};

/// Copies blocks, and gives the copies in the same order. Edges among the blocks lead to the copies.
/// `ssa` later makes each use of a value take whichever copy of it reaches there.
pub fn duplicate(function: &mut Function, blocks: &[BlockId], ssa: &mut ssa::Builder) -> Vec<BlockId> {
    let copies: Vec<BlockId> = blocks.iter().map(|&block| function.new_block(function[block].cold)).collect();
    let block_copies: FxHashMap<BlockId, BlockId> = blocks.iter().copied().zip(copies.iter().copied()).collect();
    let mut value_copies = FxHashMap::default();
    for (&block, &copy) in blocks.iter().zip(&copies) {
        let mut contents = function[block].clone();
        for value in contents.params.iter_mut().chain(&mut contents.body) {
            let node = function[*value].clone();
            let new = function.node(node.kind, node.ty, &node.args, node.place);
            ssa.add_copy(*value, new, node.ty);
            value_copies.insert(std::mem::replace(value, new), new);
        }
        contents
            .exit
            .edges
            .iter_mut()
            .for_each(|edge| edge.to = block_copies.get(&edge.to).copied().unwrap_or(edge.to));
        function[copy] = contents;
    }
    for &copy in &copies {
        function.map_operands(copy, |value| value_copies.get(&value).copied().unwrap_or(value));
    }
    copies
}

/// A cold copy of a loop, to run when what a pass assumed of the original does not hold.
pub fn plain_copy(function: &mut Function, blocks: &[BlockId], ssa: &mut ssa::Builder) -> Vec<BlockId> {
    let copies = duplicate(function, blocks, ssa);
    copies.iter().for_each(|&copy| function[copy].cold = true);
    copies
}

/// Makes the edges from `blocks` to `old` lead to `new`.
pub fn redirect(function: &mut Function, blocks: &[BlockId], old: BlockId, new: BlockId) {
    for &block in blocks {
        function[block].exit.edges.iter_mut().filter(|edge| edge.to == old).for_each(|edge| edge.to = new);
    }
}

/// Makes a preheader go to another header if any of `failures`, which it computes, is not zero.
/// Gives the block that now leads to the original.
pub fn divert(function: &mut Function, preheader: BlockId, failures: &[Value], other: BlockId) -> BlockId {
    let (onward, plain, mut block) =
        (function[preheader].exit.clone(), function.new_block(function[other].cold), preheader);
    function[plain].exit = Exit::jump(Edge { to: other, args: onward.edges[0].args.clone() }, onward.place);
    for &failure in failures {
        let next = function.new_block(false);
        function[block].exit = Exit::branch(failure, plain, next, onward.place);
        block = next;
    }
    function[block].exit = onward;
    block
}
