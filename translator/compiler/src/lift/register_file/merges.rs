//! Chooses which registers are held where paths meet.
//!
//! Any return may lead anywhere, so a temporary stays live long after its last use. Held through a merge, it would be a
//! parameter that every other path must reload, and an interpreter's loop would have one for each register that any of
//! its handlers writes. So it is spilled on the paths that wrote it, unless a loop has room for it.

use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::demand::Demand;
use super::{State, register};
use crate::ir::cfg::Cfg;
use crate::ir::loops::Loop;
use crate::ir::{BlockId, Function, Kind, Variables};

/// About how many values the hosts can keep in registers through a loop, and through one that makes calls.
const ROOM: usize = 12;
const ROOM_AMONG_CALLS: usize = 8;
/// How much more often a block is taken to run for each loop that it is in.
const TURNS: u64 = 4;

/// What the hot code of a block does with registers.
#[derive(Clone, Copy, Default)]
struct Usage {
    touched: Variables,
    written: Variables,
    calls: bool,
    weight: u64,
}

/// What a loop would like to hold.
#[derive(Clone, Copy)]
struct Wish {
    held: Variables,
    written: Variables,
    calls: bool,
}

pub struct Merges<'a> {
    cfg: &'a Cfg,
    demand: &'a SecondaryMap<BlockId, Demand>,
    always_held: Variables,
    /// By the header of each natural loop.
    wishes: FxHashMap<BlockId, Wish>,
}

impl<'a> Merges<'a> {
    pub fn new(
        function: &Function,
        cfg: &'a Cfg,
        loops: &[Loop],
        demand: &'a SecondaryMap<BlockId, Demand>,
        always_held: Variables,
    ) -> Self {
        let mut usages = SecondaryMap::<_, Usage>::new();
        for &block in cfg.order.iter().filter(|&&block| !loops.is_empty() && !function[block].cold) {
            usages[block] = Usage::of(function, block);
        }
        for &block in loops.iter().flat_map(|cycle| &cycle.blocks) {
            usages[block].weight = usages[block].weight.saturating_mul(TURNS);
        }
        let wish = |cycle: &Loop| Wish::of(cycle.blocks.iter().map(|&block| usages[block]), demand[cycle.header]);
        Self { cfg, demand, always_held, wishes: loops.iter().map(|cycle| (cycle.header, wish(cycle))).collect() }
    }

    /// The state at the start of `block`, given that at the end of each earlier one.
    pub fn state(&self, function: &Function, block: BlockId, at_end: &SecondaryMap<BlockId, State>) -> State {
        let (cfg, Demand { read, needed, spilled }) = (self.cfg, self.demand[block]);
        let sources = cfg.incoming(block).iter().map(|edge| edge.from);
        let earlier = sources.filter(|&source| cfg.position(source) < cfg.position(block));
        // Cold paths suit themselves to the hot ones.
        let has_hot = earlier.clone().any(|source| !function[source].cold);
        let states = earlier.filter(|&source| !(has_hot && function[source].cold)).map(|source| at_end[source]);
        let Some(all) = states.clone().reduce(|a, b| State { held: a.held & b.held, stale: a.stale & b.stale }) else {
            return State::default();
        };
        if cfg.incoming(block).len() == 1 {
            return all;
        }
        let any_stale = states.fold(Variables::EMPTY, |stale, state| stale | state.stale);
        let at_hand = read & (all.held | any_stale);
        let (held, written) = match self.wishes.get(&block) {
            Some(wish) => (wish.held | if wish.calls { Variables::EMPTY } else { at_hand }, wish.written),
            None if cfg.is_revisited(block) => (read, Variables::ALL),
            None => (at_hand | (needed & all.stale), Variables::EMPTY),
        };
        // What a loop would spill on every turn is spilled once, on the way in.
        let stays_stale = if cfg.is_revisited(block) { any_stale - spilled } else { any_stale };
        State { held: held | self.always_held, stale: (held & (stays_stale | written)) | self.always_held }
    }
}

impl Usage {
    fn of(function: &Function, block: BlockId) -> Self {
        let mut usage = Self { weight: 1, ..Self::default() };
        for &value in &function[block].body {
            match function[value].kind {
                Kind::Get(local) => usage.touched |= register(local),
                Kind::Set(local) => usage.written |= register(local),
                Kind::Call(callee) => usage.calls |= callee.is_guest_code(),
                _ => {}
            }
        }
        Self { touched: usage.touched | usage.written, ..usage }
    }
}

impl Wish {
    fn of(blocks: impl Iterator<Item = Usage> + Clone, demand: Demand) -> Self {
        let (touched, written, calls) =
            blocks.clone().fold(Default::default(), |all: (Variables, Variables, bool), it| {
                (all.0 | it.touched, all.1 | it.written, all.2 | it.calls)
            });
        let (in_use, unread) = (touched & demand.read, (written & demand.needed) - demand.read);
        let held = match calls {
            true => busiest(blocks, in_use, ROOM_AMONG_CALLS),
            false => {
                let spare = ROOM.saturating_sub((in_use - Variables::FLOATS).len());
                in_use | (unread & Variables::FLOATS) | busiest(blocks, unread - Variables::FLOATS, spare)
            }
        };
        Self { held, written, calls }
    }
}

fn busiest(blocks: impl Iterator<Item = Usage>, candidates: Variables, most: usize) -> Variables {
    let mut weights = [0u64; u128::BITS as usize];
    for usage in blocks {
        for register in (usage.touched & candidates).iter() {
            weights[register.index()] = weights[register.index()].saturating_add(usage.weight);
        }
    }
    let mut ranked: Vec<_> = candidates.iter().collect();
    ranked.sort_by_key(|register| Reverse(weights[register.index()]));
    ranked.into_iter().take(most).collect()
}
