//! The shape of a function's control flow: order, predecessors and dominators.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::{BlockId, Edge, Function, sized_map};

const UNREACHED: u32 = u32::MAX;

/// One edge, by the block that it leaves and its position there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EdgeId {
    pub from: BlockId,
    pub index: usize,
}

impl Function {
    pub fn edge(&self, id: EdgeId) -> &Edge {
        &self[id.from].exit.edges[id.index]
    }

    pub fn edge_mut(&mut self, id: EdgeId) -> &mut Edge {
        &mut self[id.from].exit.edges[id.index]
    }

    pub fn edges(&self, from: BlockId) -> impl Iterator<Item = EdgeId> + use<> {
        (0..self[from].exit.edges.len()).map(move |index| EdgeId { from, index })
    }
}

/// True of the function as it was when this was made.
pub struct Cfg {
    /// The reachable blocks in reverse postorder.
    pub order: Vec<BlockId>,
    position: SecondaryMap<BlockId, u32>,
    /// Where the edges into each block lie in `edges`.
    incoming: SecondaryMap<BlockId, Range<u32>>,
    edges: Vec<EdgeId>,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let (mut position, mut incoming) = (function.block_map(UNREACHED), function.block_map(0..0));
        let (mut order, mut stack) =
            (Vec::with_capacity(function.blocks.len()), Vec::with_capacity(function.blocks.len()));
        stack.push((Function::ENTRY, 0));
        position[Function::ENTRY] = 0;
        while let Some((block, next)) = stack.last_mut() {
            let Some(edge) = function[*block].exit.edges.get(*next) else {
                order.push(*block);
                stack.pop();
                continue;
            };
            *next += 1;
            incoming[edge.to].end += 1;
            if std::mem::replace(&mut position[edge.to], 0) == UNREACHED {
                stack.push((edge.to, 0));
            }
        }
        order.reverse();
        let mut count = 0;
        for (&block, index) in order.iter().zip(0..) {
            position[block] = index;
            count += std::mem::replace(&mut incoming[block], count..count).end;
        }
        let mut edges = vec![EdgeId { from: Function::ENTRY, index: 0 }; count as usize];
        for edge in order.iter().flat_map(|&block| function.edges(block)) {
            let filled = &mut incoming[function.edge(edge).to].end;
            edges[*filled as usize] = edge;
            *filled += 1;
        }
        Self { order, position, incoming, edges }
    }

    pub fn incoming(&self, block: BlockId) -> &[EdgeId] {
        let Range { start, end } = self.incoming[block];
        &self.edges[start as usize..end as usize]
    }

    pub fn position(&self, block: BlockId) -> u32 {
        self.position[block]
    }

    /// Whether an edge leads here from the same or a later block. Every cycle has such a block.
    pub fn is_revisited(&self, block: BlockId) -> bool {
        self.incoming(block).iter().any(|edge| self.position(edge.from) >= self.position(block))
    }
}

pub struct Dominators {
    /// Each block's children in the tree, in reverse postorder.
    children: SecondaryMap<BlockId, SmallVec<[BlockId; 2]>>,
    parents: SecondaryMap<BlockId, BlockId>,
    /// When a depth-first traversal of the tree enters and leaves each block.
    visit: SecondaryMap<BlockId, (u32, u32)>,
}

#[derive(Clone, Copy)]
pub enum Visit {
    Enter(BlockId),
    Leave,
}

impl Dominators {
    /// Cooper, Harvey and Kennedy's iteration.
    pub fn new(cfg: &Cfg) -> Self {
        let mut parent = vec![UNREACHED; cfg.order.len()];
        parent[0] = 0;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (index, &block) in cfg.order.iter().enumerate().skip(1) {
                let sources = cfg.incoming(block).iter().map(|edge| cfg.position(edge.from));
                let common = sources.filter(|&source| parent[source as usize] != UNREACHED).reduce(|mut a, mut b| {
                    while a != b {
                        (a, b) = (parent[a.max(b) as usize], a.min(b));
                    }
                    a
                });
                let common = common.expect("reverse postorder puts a predecessor first");
                changed |= std::mem::replace(&mut parent[index], common) != common;
            }
        }
        let count = cfg.position.keys().count();
        let (mut children, mut parents) = (sized_map(count, SmallVec::new()), sized_map(count, Function::ENTRY));
        for (&block, &parent) in cfg.order.iter().zip(&parent).skip(1) {
            parents[block] = cfg.order[parent as usize];
            children[parents[block]].push(block);
        }
        let mut tree = Self { children, parents, visit: sized_map(count, (0, 0)) };
        let mut open = Vec::new();
        for (visit, time) in tree.preorder().into_iter().zip(0..) {
            match visit {
                Visit::Enter(block) => open.push((block, time)),
                Visit::Leave => {
                    let (block, entered) = open.pop().expect("visits nest");
                    tree.visit[block] = (entered, time);
                }
            }
        }
        tree
    }

    /// The tree, depth first. A block is entered after all its predecessors but those that close a cycle.
    pub fn preorder(&self) -> Vec<Visit> {
        let (mut visits, mut stack) =
            (Vec::with_capacity(2 * self.parents.capacity()), vec![Visit::Enter(Function::ENTRY)]);
        while let Some(visit) = stack.pop() {
            visits.push(visit);
            if let Visit::Enter(block) = visit {
                stack.push(Visit::Leave);
                stack.extend(self.children[block].iter().rev().map(|&child| Visit::Enter(child)));
            }
        }
        visits
    }

    pub fn parent(&self, block: BlockId) -> BlockId {
        self.parents[block]
    }

    /// The one edge into `block` that does not come round a loop of its own. What that edge tells holds in the block.
    pub fn only_entry(&self, cfg: &Cfg, block: BlockId) -> Option<EdgeId> {
        let mut entries = cfg.incoming(block).iter().filter(|edge| !self.dominates(block, edge.from));
        entries.next().filter(|_| entries.next().is_none()).copied()
    }

    /// The last block that dominates both.
    pub fn common(&self, mut a: BlockId, b: BlockId) -> BlockId {
        while !self.dominates(a, b) {
            a = self.parent(a);
        }
        a
    }

    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        let (a, b) = (self.visit[a], self.visit[b]);
        a.0 <= b.0 && b.1 <= a.1
    }
}
