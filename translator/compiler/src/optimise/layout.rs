//! Orders the edges of branches so that a loop's blocks lie together, and a turn takes no jump but the one back.
//!
//! Cranelift lays out what a branch's second edge leads to first, and puts the moves for an edge straight after its
//! branch unless the edge has a block of its own.

use cranelift_entity::SecondaryMap;

use crate::ir::cfg::Cfg;
use crate::ir::loops::Loop;
use crate::ir::{BlockId, Build, Compare, Function, Kind};

/// Also gives a block to each edge that passes arguments, so that what only that edge passes can be computed there.
/// Back edges stay whole, since a block on one would cost every turn of the loop a jump.
pub fn run(function: &mut Function) {
    let (cfg, depths) = (Cfg::new(function), Loop::depths(function));
    for &block in &cfg.order {
        if function[block].exit.condition().is_none() {
            continue;
        }
        put_way_out_first(function, block, &depths);
        for id in function.edges(block) {
            let edge = function.edge(id);
            let leaves_loop = depths[edge.to] < depths[block] && cfg.incoming(edge.to).len() > 1;
            if (leaves_loop || !edge.args.is_empty()) && cfg.position(edge.to) > cfg.position(block) {
                function.split_edge(block, id.index);
            }
        }
    }
}

fn put_way_out_first(function: &mut Function, block: BlockId, depths: &SecondaryMap<BlockId, u32>) {
    let exit = &function[block].exit;
    let (first, second, condition) = (exit.edges[0].to, exit.edges[1].to, exit.args[0]);
    if depths[first] <= depths[second] || function[first].cold {
        return;
    }
    let (test, place) = (function[condition].clone(), exit.place);
    let mut cursor = function.at(block, place);
    let opposite = match test.kind {
        Kind::Compare(op) if let Some(negated) = op.negated() => cursor.compare(negated, test.args[0], test.args[1]),
        Kind::Compare(_) => return,
        _ => cursor.compare_with(Compare::Equal, condition, 0),
    };
    function[block].exit.args[0] = opposite;
    function[block].exit.edges.swap(0, 1);
}
