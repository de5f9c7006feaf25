//! Range analysis: finds the interval of every 32-bit value at every point, from constants, branches and passed checks.
//!
//! The dominator tree is traversed in rounds. Only the parameters of blocks that cycles return to carry anything from
//! one round to the next: their intervals are widened until they hold, then narrowed.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::fold;
use super::interval::{Interval, MAX, MIN};
use super::pass::Context;
use crate::ir::MemoryMap;
use crate::ir::cfg::{Cfg, Dominators, Visit};
use crate::ir::{Binary, BlockId, Compare, ExitKind, Function, Kind, Type, Unary, Value};

const RECENT_COMPARES: usize = 8;
/// A bound that widening tries before the ends of the type, as twice it still does not overflow.
const LARGE: i64 = 1 << 30;
/// After this many rounds, the analysis gives up on what still grows.
const WIDENING_ROUNDS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Point {
    /// Just before the node takes effect.
    Node(BlockId, Value),
    Exit(BlockId),
}

pub struct Ranges<'a> {
    pub function: &'a Function,
    memory: &'a MemoryMap,
    cfg: Cfg,
    dominators: Dominators,
    visits: Vec<Visit>,
    ranges: SecondaryMap<Value, Interval>,
    undo: Vec<(Value, Interval)>,
    /// Each says that `a - b`, without wrapping, is at least so much.
    differences: Vec<(Value, Value, i64)>,
    /// The nodes that add or subtract, by operation and operands.
    sums: FxHashMap<(Binary, Value, Value), SmallVec<[Value; 2]>>,
    /// What each parameter gets along edges that close cycles: as assumed in this round, and as found.
    assumed: FxHashMap<Value, Interval>,
    found: FxHashMap<Value, Interval>,
    /// What each parameter gets along the other edges.
    entering: SecondaryMap<Value, Option<Interval>>,
}

/// Calls `observe` at every point, with what is known there.
pub fn visit(function: &Function, context: &Context, mut observe: impl FnMut(&Ranges, Point)) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let constant = |value| function.as_constant(value).filter(|_| function[value].ty == Type::I32);
    let mut ranges = function.value_map(Interval::ANY);
    function.nodes.keys().for_each(|value| ranges[value] = constant(value).map_or(Interval::ANY, Interval::exactly));
    let mut sums = FxHashMap::<_, SmallVec<_>>::default();
    for &value in cfg.order.iter().flat_map(|&block| &function[block].body) {
        if let (Kind::Binary(op @ (Binary::Add | Binary::Sub)), &[x, y]) =
            (function[value].kind, &function[value].args[..])
        {
            sums.entry((op, x, y)).or_default().push(value);
        }
    }
    let mut analysis = Ranges {
        sums,
        function,
        memory: context.memory,
        visits: dominators.preorder(),
        dominators,
        ranges,
        undo: Vec::new(),
        differences: Vec::new(),
        assumed: FxHashMap::default(),
        found: FxHashMap::default(),
        entering: function.value_map(None),
        cfg,
    };
    if analysis.cfg.order.iter().any(|&block| analysis.cfg.is_revisited(block)) {
        analysis.settle();
    }
    analysis.round(&mut observe);
}

impl Ranges<'_> {
    pub fn range(&self, value: Value) -> Interval {
        // More may have been learnt of a sum's base since the sum was made.
        match self.function.as_binary_constant(value, Binary::Add).filter(|_| self.function[value].ty == Type::I32) {
            Some((base, offset)) => {
                self.ranges[value].meet(self.ranges[base].binary(Binary::Add, Interval::exactly(offset)))
            }
            None => self.ranges[value],
        }
    }

    /// Whether `condition` is sure to hold here, or sure not to.
    pub fn decide(&self, condition: Value) -> Option<bool> {
        let range = self.range(condition).meet(self.evaluate(condition));
        range.compare(Compare::NotEqual, Interval::exactly(0))
    }

    fn settle(&mut self) {
        let stops = self.stopping_values();
        for round in 0.. {
            self.round(&mut |_, _| {});
            let mut stable = true;
            for (&param, &found) in &self.found {
                let used = self.ranges[param];
                if used.join(found) != used {
                    stable = false;
                    let widened = widen(used, found, stops.get(&param).copied());
                    self.assumed.insert(param, if round < WIDENING_ROUNDS { widened } else { Interval::ANY });
                }
            }
            if stable {
                break;
            }
        }
        self.assumed = std::mem::take(&mut self.found);
        self.round(&mut |_, _| {});
        self.assumed = std::mem::take(&mut self.found);
    }

    /// For each counter that is tested for equality with a constant, the value at which that happens.
    fn stopping_values(&self) -> FxHashMap<Value, i64> {
        let function = self.function;
        let nodes = self.cfg.order.iter().flat_map(|&block| &function[block].body).map(|&value| &function[value]);
        let tests = nodes.filter(|node| matches!(node.kind, Kind::Compare(Compare::Equal | Compare::NotEqual)));
        let stop = |args: &[Value]| {
            let (counter, offset) = function.split_offset(args[0]);
            Some((counter, function.as_constant(args[1])?.wrapping_sub(offset)))
        };
        tests.filter_map(|node| stop(&node.args)).collect()
    }

    fn round(&mut self, observe: &mut dyn FnMut(&Ranges, Point)) {
        self.found.clear();
        self.entering.clear();
        let (function, mut depths) = (self.function, Vec::new());
        for index in 0..self.visits.len() {
            let Visit::Enter(block) = self.visits[index] else {
                self.forget_since(depths.pop().expect("visits nest"));
                continue;
            };
            depths.push(self.depth());
            for &param in &function[block].params {
                let sources = self.entering[param].into_iter().chain(self.assumed.get(&param).copied());
                self.ranges[param] = sources.reduce(Interval::join).unwrap_or(Interval::ANY);
            }
            if let Some(edge) = self.dominators.only_entry(&self.cfg, block) {
                self.take_edge(edge.from, edge.index);
            }
            for &value in &function[block].body {
                self.ranges[value] = self.evaluate(value);
                observe(self, Point::Node(block, value));
                if let Kind::Check(_) = function[value].kind {
                    self.learn(function[value].args[0], false);
                }
            }
            observe(self, Point::Exit(block));
            self.pass_arguments(block);
        }
    }

    fn depth(&self) -> (usize, usize) {
        (self.undo.len(), self.differences.len())
    }

    fn forget_since(&mut self, depth: (usize, usize)) {
        self.differences.truncate(depth.1);
        self.undo.drain(depth.0..).rev().for_each(|(value, range)| self.ranges[value] = range);
    }

    fn take_edge(&mut self, from: BlockId, index: usize) {
        if self.function[from].exit.kind == ExitKind::Branch {
            self.learn(self.function[from].exit.args[0], index == 0);
        }
    }

    fn pass_arguments(&mut self, block: BlockId) {
        let function = self.function;
        for (index, edge) in function[block].exit.edges.iter().enumerate().filter(|(_, edge)| !edge.args.is_empty()) {
            let depth = self.depth();
            self.take_edge(block, index);
            for (&param, &arg) in function[edge.to].params.iter().zip(&edge.args) {
                let range = self.range(arg);
                let joined = if self.cfg.position(edge.to) <= self.cfg.position(block) {
                    self.found.entry(param).or_insert(range)
                } else {
                    self.entering[param].get_or_insert(range)
                };
                *joined = joined.join(range);
            }
            self.forget_since(depth);
        }
    }

    fn evaluate(&self, value: Value) -> Interval {
        let node = &self.function[value];
        let arg = |index: usize| self.range(node.args[index]);
        let truth =
            |known: Option<bool>| known.map_or(Interval::between(0, 1), |holds| Interval::exactly(holds.into()));
        match node.kind {
            _ if node.ty != Type::I32 => Interval::ANY,
            Kind::Const(constant) => Interval::exactly(constant),
            Kind::Binary(Binary::Sub) => {
                let (lo, hi) = arg(0).exact_bounds(Binary::Sub, arg(1));
                let recent = self.differences.iter().rev().take(RECENT_COMPARES);
                let lo = recent.filter(|it| [it.0, it.1] == node.args[..]).fold(lo, |lo, it| lo.max(it.2));
                arg(0).binary(Binary::Sub, arg(1)).meet(Interval::between(lo.min(hi), hi))
            }
            Kind::Binary(op) => arg(0).binary(op, arg(1)),
            Kind::Compare(Compare::AboveOrEqual) if self.is_below(node.args[0], node.args[1]) => truth(Some(false)),
            Kind::Compare(op) if self.function[node.args[0]].ty == Type::I32 => truth(arg(0).compare(op, arg(1))),
            Kind::Compare(_) => truth(None),
            Kind::Overflows(op) => {
                let (lo, hi) = arg(0).exact_bounds(op, arg(1));
                truth((lo >= MIN && hi <= MAX).then_some(false))
            }
            Kind::Unary(Unary::Unmapped(span)) => {
                truth(self.memory.holds(arg(0).lo, arg(0).hi + i64::from(span.more)).then_some(false))
            }
            Kind::Select => arg(1).join(arg(2)),
            Kind::Unary(Unary::ZeroExtend) => Interval::between(0, 0xffff),
            Kind::Unary(Unary::Lookup) if let Some(byte) = self.only_entry(arg(0)) => Interval::exactly(byte.into()),
            Kind::Unary(Unary::LeadingZeros | Unary::Lookup) => Interval::between(0, 0xff),
            Kind::Load(access) if access.bytes < 4 => {
                let values = 1 << (8 * access.bytes);
                if access.signed {
                    Interval::between(-values / 2, values / 2 - 1)
                } else {
                    Interval::between(0, values - 1)
                }
            }
            _ => Interval::ANY,
        }
    }

    /// Whether a sum is surely below a constant. One that may wrap as a signed number can still be bounded as unsigned.
    fn is_below(&self, sum: Value, limit: Value) -> bool {
        let limit = self.function.as_constant(limit).filter(|_| self.function[sum].ty == Type::I32);
        let (base, offset) = self.function.split_offset(sum);
        limit.is_some_and(|limit| {
            let (lo, hi) = self.range(base).exact_bounds(Binary::Add, Interval::exactly(offset));
            lo >= 0 && hi < (limit as u32).into()
        })
    }

    /// What the translation's table has at all of these indexes, if that is the same.
    fn only_entry(&self, indexes: Interval) -> Option<u8> {
        let (first, rest) =
            self.memory.table.get(usize::try_from(indexes.lo).ok()?..=indexes.hi as usize)?.split_first()?;
        rest.iter().all(|other| other == first).then_some(*first)
    }

    fn refine(&mut self, value: Value, range: Interval) {
        let (old, new) = (self.ranges[value], self.range(value).meet(range));
        if new != old && self.function[value].ty == Type::I32 && self.function.as_constant(value).is_none() {
            self.undo.push((value, old));
            self.ranges[value] = new;
            if let Some((base, offset)) = self.function.as_binary_constant(value, Binary::Add) {
                self.refine(base, new.binary(Binary::Sub, Interval::exactly(offset)));
            }
        }
    }

    fn learn_difference(&mut self, larger: Value, smaller: Value, strictly: bool) {
        let split = |value: Value| {
            let (base, offset) = self.function.split_offset(value);
            let (lo, hi) = self.range(base).exact_bounds(Binary::Add, Interval::exactly(offset));
            if lo >= MIN && hi <= MAX { (base, offset) } else { (value, 0) }
        };
        let ((a, first), (b, second)) = (split(larger), split(smaller));
        self.differences.push((a, b, second - first + i64::from(strictly)));
    }

    /// The nodes that equal `x op y`, in the form that folding gives them: `(a + 1) + (b + 2)` is `(a + b) + 3`.
    fn results(&self, op: Binary, x: Value, y: Value) -> SmallVec<[Value; 2]> {
        let function = self.function;
        let nodes = |key| self.sums.get(&key).cloned().unwrap_or_default();
        let ((a, first), (b, second)) = (function.split_offset(x), function.split_offset(y));
        let (bare, second) = match function.as_constant(y) {
            Some(constant) => ([a][..].into(), constant),
            None => (nodes((op, a, b)), second),
        };
        match Type::I32.wrap(if op == Binary::Add { first + second } else { first - second }) {
            0 => bare,
            offset => match function.existing_constant(Type::I32, offset) {
                Some(offset) => bare.into_iter().flat_map(|sum| nodes((Binary::Add, sum, offset))).collect(),
                None => SmallVec::new(),
            },
        }
    }

    /// Takes it that `condition` is not zero, or that it is.
    fn learn(&mut self, condition: Value, holds: bool) {
        let function = self.function;
        let node = &function[condition];
        let test = if holds { Compare::NotEqual } else { Compare::Equal };
        self.refine(condition, self.range(condition).given(test, Interval::exactly(0)));
        match (node.kind, &node.args[..]) {
            (Kind::Compare(op), &[x, y]) if function[x].ty == Type::I32 => {
                let Some(op) = (if holds { Some(op) } else { op.negated() }) else { return };
                let (left, right) = (self.range(x), self.range(y));
                self.refine(x, left.given(op, right));
                self.refine(y, op.swapped().map_or(right, |swapped| right.given(swapped, left)));
                match op {
                    Compare::Greater | Compare::GreaterOrEqual => self.learn_difference(x, y, op == Compare::Greater),
                    Compare::Less | Compare::LessOrEqual => self.learn_difference(y, x, op == Compare::Less),
                    _ => {}
                }
                if op == Compare::Equal && right.constant() == Some(0) && !fold::is_boolean(function, x) {
                    self.learn(x, false);
                }
            }
            (Kind::Overflows(op), &[x, y]) if !holds => {
                let (lo, hi) = self.range(x).exact_bounds(op, self.range(y));
                self.results(op, x, y).into_iter().for_each(|result| self.refine(result, Interval::clamped(lo, hi)));
                if let Some(step) = self.range(y).constant().filter(|_| op == Binary::Add) {
                    self.refine(x, Interval::clamped(MIN - step, MAX - step));
                }
            }
            (Kind::Binary(Binary::And), &[x, mask]) if !holds => {
                let zeros = function.as_constant(mask).map_or(0, i64::trailing_ones);
                self.refine(x, Interval::ANY.with_low_bits(zeros, 0));
            }
            _ => {}
        }
    }
}

/// A range that holds both, with each bound that moved pushed on to where it is likely to stay.
fn widen(used: Interval, found: Interval, stop: Option<i64>) -> Interval {
    let mut wide = used.join(found);
    let stop = stop.filter(|stop| (MIN..=MAX).contains(stop));
    if wide.hi > used.hi {
        wide.hi = stop.into_iter().chain([LARGE, MAX - 1, MAX]).filter(|&bound| bound >= wide.hi).min().unwrap_or(MAX);
    }
    if wide.lo < used.lo {
        wide.lo =
            stop.into_iter().chain([0, -LARGE, MIN + 1, MIN]).filter(|&bound| bound <= wide.lo).max().unwrap_or(MIN);
    }
    wide
}
