//! Chooses which registers are held where paths meet.
//!
//! Any return may lead anywhere, so a temporary stays live long after its last use. Held through a merge, it would be a
//! parameter that every other path must reload, and an interpreter's loop would have one for each register that any of
//! its handlers writes. So it is spilled on the paths that wrote it, unless a loop has room for it.
//!
//! A function that keeps no register over its calls holds still less. What it held would be spilled at the next call
//! anyway, and Cranelift moves a value that is held far through the host's stack, wherever registers once run short.

use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::demand::Demand;
use super::{Policy, State, register};
use crate::ir::cfg::Cfg;
use crate::ir::{BlockId, Function, Kind, Variables};

/// About how many values the hosts can keep in registers through a loop, and through one that makes calls.
const ROOM: usize = 12;
const ROOM_AMONG_CALLS: usize = 8;
/// How much more often a block is taken to run for each loop that it is in.
const TURNS: u64 = 4;
/// How many cycles a function's average block is counted in at most.
const DEEPEST: usize = 32;

/// What the hot code of a block does with registers.
#[derive(Clone, Copy, Default)]
struct Usage {
    touched: Variables,
    written: Variables,
    calls: bool,
    weight: u64,
}

/// What a loop would like to hold.
#[derive(Clone, Copy, Default)]
struct Wish {
    held: Variables,
    written: Variables,
    /// It also holds what is at hand on the way in, and is read later.
    has_room: bool,
}

pub struct Merges<'a> {
    cfg: &'a Cfg,
    demand: &'a SecondaryMap<BlockId, Demand>,
    policy: Policy,
    /// By the first block of each cycle.
    wishes: FxHashMap<BlockId, Wish>,
}

impl<'a> Merges<'a> {
    pub fn new(function: &Function, cfg: &'a Cfg, demand: &'a SecondaryMap<BlockId, Demand>, policy: Policy) -> Self {
        let (cycles, mut usages) = (cycles(cfg), SecondaryMap::<_, Usage>::new());
        for &block in cfg.order.iter().filter(|&&block| !cycles.is_empty() && !function[block].cold) {
            usages[block] = Usage::of(function, block);
        }
        for &block in cycles.iter().flatten() {
            usages[block].weight = usages[block].weight.saturating_mul(TURNS);
        }
        let wish = |cycle: &[BlockId]| Wish::of(cycle.iter().map(|&block| usages[block]), demand[cycle[0]], policy);
        Self { cfg, demand, policy, wishes: cycles.iter().map(|cycle| (cycle[0], wish(cycle))).collect() }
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
        let at_hand = read & if self.policy.only_over_calls.is_none() { all.held | any_stale } else { all.held };
        let (held, stale) = if cfg.is_revisited(block) {
            let wish = self.wishes.get(&block).copied().unwrap_or_default();
            // What a loop would spill on every turn is spilled once, on the way in.
            (wish.held | if wish.has_room { at_hand } else { Variables::EMPTY }, (any_stale - spilled) | wish.written)
        } else {
            (at_hand | (needed & all.stale), any_stale)
        };
        State { held: held | self.policy.always_held, stale: (held & stale) | self.policy.always_held }
    }
}

/// For each block that an edge leads back to, that block and the later ones on the way to the edge. Those are a natural
/// loop's blocks, but compilers make loops with several ways in too, and so do a function's other entries. The last
/// cycles are taken first, as they are the inner ones, and the rest are left out once the work would not be linear.
fn cycles(cfg: &Cfg) -> Vec<Vec<BlockId>> {
    let (mut cycles, mut found_for) = (Vec::new(), SecondaryMap::<_, Option<BlockId>>::new());
    let mut allowance = DEEPEST * cfg.order.len();
    for &first in cfg.order.iter().rev().filter(|&&block| cfg.is_revisited(block)) {
        let (mut cycle, mut pending) = (Vec::new(), vec![first]);
        while let Some(block) = pending.pop() {
            if cfg.position(block) >= cfg.position(first) && found_for[block].replace(first) != Some(first) {
                cycle.push(block);
                pending.extend(cfg.incoming(block).iter().map(|edge| edge.from));
            }
        }
        let Some(left) = allowance.checked_sub(cycle.len()) else { break };
        allowance = left;
        cycles.push(cycle);
    }
    cycles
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
    fn of(blocks: impl Iterator<Item = Usage> + Clone, demand: Demand, policy: Policy) -> Self {
        let (touched, written, calls) =
            blocks.clone().fold(Default::default(), |all: (Variables, Variables, bool), it| {
                (all.0 | it.touched, all.1 | it.written, all.2 | it.calls)
            });
        let (in_use, unread) = (touched & demand.read, (written & demand.needed) - demand.read);
        let held = match calls {
            true => {
                policy.only_over_calls.map_or_else(|| busiest(blocks, in_use, ROOM_AMONG_CALLS), |few| in_use & few)
            }
            false => {
                let spare = ROOM.saturating_sub((in_use - Variables::FLOATS).len());
                in_use | (unread & Variables::FLOATS) | busiest(blocks, unread - Variables::FLOATS, spare)
            }
        };
        Self { held, written, has_room: !calls }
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
