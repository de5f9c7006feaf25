//! Global code motion, after Click: places each computation as late as possible, but outside every loop that it does
//! not depend on. What only cold blocks and the ways out of a loop need is computed in each of them.
//!
//! ```text
//! loop:                                 v3 = shift_left v1, 2
//!     v3 = shift_left v1, 2        =>   loop:
//!     store32 [v3], v4                      store32 [v3], v4
//! ```
//!
//! Only pure nodes that cannot trap on the host move. Accesses and checks keep their blocks and their order.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::cfg::{Cfg, Dominators};
use crate::ir::loops::Loop;
use crate::ir::{Arguments, BlockId, Function, Kind, Type, Value};

type Blocks = SmallVec<[BlockId; 2]>;

/// Copying into more cold blocks than this costs more code than it is worth.
const MOST_COPIES: usize = 8;

pub fn run(function: &mut Function) {
    let cfg = Cfg::new(function);
    let destinations = choose_blocks(function, &cfg);
    let mut arriving = function.block_map(Vec::new());
    for &value in cfg.order.iter().flat_map(|&block| &function[block].body) {
        destinations[value].iter().for_each(|&block| arriving[block].push(value));
    }
    let originals = function.nodes.values().map(|node| node.args.clone()).collect();
    let last_users = last_users(function, &cfg, &destinations);
    let mut placer = Placer { function, destinations, last_users, originals, placed: FxHashMap::default() };
    cfg.order.iter().for_each(|&block| placer.rebuild(block, &arriving[block]));
}

fn can_move(function: &Function, value: Value) -> bool {
    match function[value].kind {
        Kind::Binary(op) if op.divides() => {
            function.as_constant(function[value].args[1]).is_some_and(|divisor| divisor > 0)
        }
        // Counting steps any later would keep the operands of every condition alive until then.
        Kind::Select if function[value].ty == Type::Counter => false,
        kind => kind.is_pure(),
    }
}

/// For each node that can move, the blocks to compute it in.
fn choose_blocks(function: &Function, cfg: &Cfg) -> SecondaryMap<Value, Blocks> {
    let dominators = Dominators::new(cfg);
    let depth = Loop::depths(function);
    let shallower = shallower_dominators(function, cfg, &dominators, &depth);
    let mut earliest = function.value_map(Function::ENTRY);
    let mut users = function.value_map(Blocks::new());
    for &block in &cfg.order {
        for &value in function[block].params.iter().chain(&function[block].body) {
            let operands = function[value].args.iter().map(|&arg| earliest[arg]);
            let latest_operand = operands.max_by_key(|&block| cfg.position(block)).unwrap_or(Function::ENTRY);
            earliest[value] = if can_move(function, value) { latest_operand } else { block };
        }
        let fixed = function[block].body.iter().filter(|&&value| !can_move(function, value));
        let operands =
            fixed.flat_map(|&value| function[value].args.iter().copied()).chain(function[block].exit.operands());
        operands.for_each(|operand| users[operand].push(block));
    }
    let mut destinations = function.value_map(Blocks::new());
    let nodes = cfg.order.iter().rev().flat_map(|&block| function[block].body.iter().rev());
    for &value in nodes.filter(|&&value| can_move(function, value)) {
        let mut blocks = std::mem::take(&mut users[value]);
        blocks.sort_unstable();
        blocks.dedup();
        let Some(latest) = blocks.iter().copied().reduce(|a, b| dominators.common(a, b)) else { continue };
        let is_rare =
            |&block: &BlockId| function[block].cold || depth[block] < depth[latest].min(depth[earliest[value]]);
        if function[latest].cold || blocks.len() > MOST_COPIES || !blocks.iter().all(is_rare) {
            let outward = std::iter::successors(Some(latest), |&block| shallower[block]);
            blocks =
                outward.take_while(|&block| dominators.dominates(earliest[value], block)).last().into_iter().collect();
        }
        function[value].args.iter().for_each(|&arg| users[arg].extend(blocks.iter().copied()));
        destinations[value] = blocks;
    }
    destinations
}

/// For each block, the nearest dominator that is in fewer loops. A cold block's must be cold too.
fn shallower_dominators(
    function: &Function,
    cfg: &Cfg,
    dominators: &Dominators,
    depth: &SecondaryMap<BlockId, u32>,
) -> SecondaryMap<BlockId, Option<BlockId>> {
    let mut shallower = function.block_map(None);
    for &block in &cfg.order[1..] {
        let outward = std::iter::successors(Some(dominators.parent(block)), |&above| shallower[above]);
        let mut allowed = outward.take_while(|&above| function[above].cold || !function[block].cold);
        shallower[block] = allowed.find(|&above| depth[above] < depth[block]);
    }
    shallower
}

/// For each value that only the block which makes it uses, and that it does not pass on, the last node to do so.
fn last_users(
    function: &Function,
    cfg: &Cfg,
    destinations: &SecondaryMap<Value, Blocks>,
) -> SecondaryMap<Value, Option<Value>> {
    // Where each value is made, until something shows that it lives on from there.
    let (mut homes, mut users) = (function.value_map(None), function.value_map(None));
    for &block in &cfg.order {
        function[block].params.iter().for_each(|&param| homes[param] = Some(block));
        for &value in &function[block].body {
            let stays = !can_move(function, value) || destinations[value][..] == [block];
            homes[value] = stays.then_some(block);
            for &arg in function[value].args.iter().filter(|_| stays || !destinations[value].is_empty()) {
                homes[arg] = homes[arg].filter(|&home| stays && home == block);
                users[arg] = homes[arg].map(|_| value);
            }
        }
        function[block].exit.operands().for_each(|operand| (homes[operand], users[operand]) = (None, None));
    }
    users
}

struct Placer<'a> {
    function: &'a mut Function,
    destinations: SecondaryMap<Value, Blocks>,
    last_users: SecondaryMap<Value, Option<Value>>,
    originals: PrimaryMap<Value, Arguments>,
    /// What has been put in the current block.
    placed: FxHashMap<Value, Value>,
}

impl Placer<'_> {
    /// Keeps few values alive at once: each is computed just before it is first needed, or sooner if that ends another.
    fn rebuild(&mut self, block: BlockId, arriving: &[Value]) {
        self.placed = FxHashMap::default();
        for value in std::mem::take(&mut self.function[block].body) {
            if !can_move(self.function, value) {
                self.originals[value].clone().into_iter().for_each(|arg| self.place(block, arg));
                self.append(block, value, value);
            } else if self.frees_register(value) {
                self.place(block, value);
            }
        }
        arriving.iter().for_each(|&value| self.place(block, value));
        let placed = &self.placed;
        self.function[block].exit.operands_mut().for_each(|arg| *arg = placed.get(arg).copied().unwrap_or(*arg));
    }

    /// A test never does, since it is made where it is used.
    fn frees_register(&self, value: Value) -> bool {
        let is_alive = |arg: &Value| !can_move(self.function, *arg) || self.placed.contains_key(arg);
        !matches!(self.function[value].kind, Kind::Compare(_) | Kind::Overflows(_))
            && self.originals[value].iter().any(|arg| self.last_users[*arg] == Some(value) && is_alive(arg))
    }

    /// Puts `value` in `block` after its operands, if it belongs there and is not there yet.
    fn place(&mut self, block: BlockId, value: Value) {
        let mut pending = vec![(value, false)];
        while let Some((value, has_operands)) = pending.pop() {
            if !self.destinations[value].contains(&block) || self.placed.contains_key(&value) {
                continue;
            }
            if has_operands {
                let node = &self.function[value];
                let is_shared = self.destinations[value].len() > 1;
                let copy = if is_shared { self.function.node(node.kind, node.ty, &[], node.place) } else { value };
                self.placed.insert(value, copy);
                self.append(block, value, copy);
            } else {
                pending.push((value, true));
                pending.extend(self.originals[value].iter().rev().map(|&arg| (arg, false)));
            }
        }
    }

    fn append(&mut self, block: BlockId, original: Value, copy: Value) {
        let args = self.originals[original].iter().map(|arg| self.placed.get(arg).unwrap_or(arg));
        self.function[copy].args = args.copied().collect();
        self.function[block].body.push(copy);
    }
}
