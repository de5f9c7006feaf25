//! What will become of each register's present value: a backward analysis.

use cranelift_entity::SecondaryMap;

use super::{Transfer, Transfers, register};
use crate::ir::cfg::Cfg;
use crate::ir::{BlockId, Function, Kind, Variables};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Demand {
    /// Hot code may read it.
    pub read: Variables,
    /// Any code may read it, or want it in the file.
    pub needed: Variables,
    /// Every hot path that ends wants it in the file.
    pub spilled: Variables,
}

impl Demand {
    const ALL: Self = Self { read: Variables::ALL, needed: Variables::ALL, spilled: Variables::ALL };

    /// The demand at the start of each block.
    pub fn find(function: &Function, cfg: &Cfg, transfers: &Transfers) -> SecondaryMap<BlockId, Self> {
        // Each register's bit is set, cleared or passed on, so two results describe a block.
        let through = |block: BlockId, after: Self| {
            function[block].body.iter().rfold(after, |after, &value| after.before(function[value].kind, transfers))
        };
        let bounds: Vec<_> =
            cfg.order.iter().map(|&it| (through(it, Self::default()), through(it, Self::ALL))).collect();
        let mut demands = function.block_map(Self { spilled: Variables::ALL, ..Self::default() });
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (&block, (least, most)) in cfg.order.iter().zip(&bounds).rev() {
                let after = Self::after(function, block, &demands);
                let read = if function[block].cold { Variables::EMPTY } else { least.read };
                let before = Self {
                    read: read | (after.read & most.read),
                    needed: least.needed | (after.needed & most.needed),
                    spilled: least.spilled | (after.spilled & most.spilled),
                };
                changed |= std::mem::replace(&mut demands[block], before) != before;
            }
        }
        demands
    }

    /// The demand at the end of a block.
    pub fn after(function: &Function, block: BlockId, demands: &SecondaryMap<BlockId, Self>) -> Self {
        let next = || function[block].exit.edges.iter().map(|edge| edge.to);
        let hot = next().filter(|&next| !function[next].cold).map(|next| demands[next].spilled);
        let spilled = hot.reduce(|first, second| first & second).unwrap_or_default();
        next().map(|next| demands[next]).fold(Self { spilled, ..Self::default() }, |all, next| Self {
            read: all.read | next.read,
            needed: all.needed | next.needed,
            spilled,
        })
    }

    /// The demand before a node, if this is the demand after it.
    pub fn before(self, kind: Kind, transfers: &Transfers) -> Self {
        let Self { read, needed, spilled } = self;
        let without = |replaced| Self { read: read - replaced, needed: needed - replaced, spilled: spilled - replaced };
        match (kind, transfers.get(kind)) {
            (Kind::Get(local), _) => Self { read: read | register(local), needed: needed | register(local), spilled },
            (Kind::Set(local), _) => without(register(local)),
            (_, Some(Transfer::Reload(registers))) => without(registers),
            (_, Some(Transfer::Spill(registers))) => {
                Self { read, needed: needed | registers, spilled: spilled | registers }
            }
            _ => self,
        }
    }
}
