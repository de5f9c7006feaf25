//! Natural loops.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::cfg::{Cfg, Dominators, EdgeId};
use super::{BlockId, Edge, Exit, Function, Kind, Value};

/// A natural loop: all ways in go through its header.
#[derive(Clone)]
pub struct Loop {
    pub header: BlockId,
    /// The header first.
    pub blocks: Vec<BlockId>,
    members: FxHashSet<BlockId>,
    pub innermost: bool,
    /// The edges into the header from outside, as they were when the loop was found.
    entries: Vec<EdgeId>,
}

impl Loop {
    /// All loops, each before those inside it.
    pub fn find(function: &Function) -> Vec<Self> {
        let cfg = Cfg::new(function);
        if !cfg.order.iter().any(|&block| cfg.is_revisited(block)) {
            return Vec::new();
        }
        let dominators = Dominators::new(&cfg);
        let mut loops = Vec::new();
        for &header in &cfg.order {
            let is_back_edge = |edge: &&EdgeId| dominators.dominates(header, edge.from);
            let mut pending: Vec<_> = cfg.incoming(header).iter().filter(is_back_edge).map(|edge| edge.from).collect();
            if pending.is_empty() {
                continue;
            }
            let entries = cfg.incoming(header).iter().filter(|edge| !is_back_edge(edge)).copied().collect();
            let mut members = FxHashSet::from_iter([header]);
            while let Some(block) = pending.pop() {
                if members.insert(block) {
                    pending.extend(cfg.incoming(block).iter().map(|edge| edge.from));
                }
            }
            let mut blocks: Vec<_> = members.iter().copied().collect();
            blocks.sort_by_key(|&block| cfg.position(block));
            let innermost = !blocks[1..].iter().any(|&block| cfg.is_revisited(block));
            loops.push(Self { header, blocks, members, innermost, entries });
        }
        loops
    }

    /// How many loops each block is in.
    pub fn depths(function: &Function) -> SecondaryMap<BlockId, u32> {
        let mut depths = SecondaryMap::new();
        Self::find(function).iter().flat_map(|cycle| &cycle.blocks).for_each(|&block| depths[block] += 1);
        depths
    }

    /// The hot loops that `wanted` picks, of which none may lie in another, each with a new preheader.
    /// All are made before any loop is copied, since a copy's exits can be new ways into another loop.
    pub fn with_preheaders(
        function: &mut Function,
        mut wanted: impl FnMut(&Function, &Self) -> bool,
    ) -> Vec<(Self, BlockId)> {
        let mut loops = Self::find(function);
        loops.retain(|cycle| !function[cycle.header].cold && wanted(function, cycle));
        let preheaders: Vec<BlockId> = loops.iter().map(|cycle| cycle.add_preheader(function)).collect();
        loops.into_iter().zip(preheaders).collect()
    }

    /// Moves the nodes of one of the loop's blocks, from `position` on, to a new block, and returns that.
    pub fn split_block(&mut self, function: &mut Function, block: BlockId, position: usize) -> BlockId {
        let rest = function.new_block(function[block].cold);
        function[rest].body = function[block].body.split_off(position);
        let onward = Exit::jump(rest, function[block].exit.place);
        function[rest].exit = std::mem::replace(&mut function[block].exit, onward);
        self.members.insert(rest);
        self.blocks.push(rest);
        rest
    }

    pub fn contains(&self, block: BlockId) -> bool {
        self.members.contains(&block)
    }

    pub fn nodes<'a>(&'a self, function: &'a Function) -> impl Iterator<Item = Value> + 'a {
        self.blocks.iter().flat_map(|&block| &function[block].body).copied()
    }

    pub fn has_call(&self, function: &Function) -> bool {
        self.nodes(function).any(|value| matches!(function[value].kind, Kind::Call(_)))
    }

    /// The values made inside the loop. All others are invariant.
    pub fn definitions(&self, function: &Function) -> FxHashSet<Value> {
        self.blocks.iter().flat_map(|&block| &function[block].params).copied().chain(self.nodes(function)).collect()
    }

    pub fn edges<'a>(&'a self, function: &'a Function) -> impl Iterator<Item = EdgeId> + 'a {
        self.blocks.iter().flat_map(|&block| function.edges(block))
    }

    pub fn exits(&self, function: &Function) -> Vec<EdgeId> {
        self.edges(function).filter(|&edge| !self.contains(function.edge(edge).to)).collect()
    }

    /// What the header's parameters start as, if there is only one way in.
    pub fn only_start<'a>(&self, function: &'a Function) -> Option<&'a [Value]> {
        let [only] = self.entries[..] else { return None };
        Some(&function.edge(only).args)
    }

    /// Makes a block through which every way into the loop goes, and which only jumps to the header.
    fn add_preheader(&self, function: &mut Function) -> BlockId {
        let preheader = function.new_block(false);
        self.entries.iter().for_each(|&entry| function.edge_mut(entry).to = preheader);
        let params = function[self.header].params.clone();
        let args = params.iter().map(|&param| function.add_param(preheader, function[param].ty)).collect();
        function[preheader].exit = Exit::jump(Edge { to: self.header, args }, function[self.header].exit.place);
        preheader
    }
}
