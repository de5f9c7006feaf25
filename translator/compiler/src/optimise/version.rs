//! Loop versioning: moves checks out of inner loops.
//!
//! ```text
//!                                       branch n above 2^29, plain_copy
//! loop(i):                              loop(i):
//!     v = add i, 1                          v = add i, 1
//!     check add_overflow           =>       check add_overflow        which `checks` can now remove
//!     branch v < n, loop(v), out            branch v < n, loop(v), out
//! ```
//!
//! One test beforehand shows that a loop's inputs are small or aligned, and range analysis then proves checks inside
//! needless. This pass removes none itself, and other inputs run a copy that keeps them all.

use std::collections::BTreeMap;

use mariner_runtime::native::MarkKind;
use rustc_hash::FxHashSet;

use super::induction::Inductions;
use super::interval::MAX;
use super::pass::Context;
use super::ranges::{self, Point};
use crate::ir::cfg::Cfg;
use crate::ir::loops::Loop;
use crate::ir::{Binary, BlockId, Build, Compare, Function, Kind, Type, Unary, Value, copy, ssa};

/// The largest loop that is versioned, and how many tests may come before it.
const MOST_NODES: usize = 200;
const MOST_TESTS: usize = 8;

/// The largest values expected of a factor, a shifted index, any other number, and a pointer.
const FACTOR: i64 = 1 << 14;
const INDEX: i64 = 1 << 24;
const NUMBER: i64 = 1 << 29;
const POINTER: i64 = MAX - 0x1000;

/// What a loop would like to be true on entry.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precondition {
    AtMost(i64),
    Aligned(i64),
}

struct Attempt {
    cycle: Loop,
    preheader: BlockId,
    /// Checks that stand for the tests while their worth is measured.
    tests: Vec<Value>,
}

pub fn run(function: &mut Function, context: &mut Context) -> usize {
    let loops = Loop::with_preheaders(function, |function, cycle| {
        let is_small = cycle.innermost && cycle.nodes(function).count() <= MOST_NODES;
        is_small && !hot_checks(function, cycle).is_empty() && !cycle.has_call(function)
    });
    let (cfg, mut attempts) = (Cfg::new(function), Vec::new());
    for (cycle, preheader) in loops {
        let tests = add_tests(function, &cfg, &cycle, preheader);
        attempts.push(Attempt { cycle, preheader, tests });
    }
    if attempts.is_empty() {
        return 0;
    }
    let mut proved = FxHashSet::default();
    ranges::visit(function, context, |ranges, point| {
        if let Some(condition) = tested_at(function, point)
            && ranges.decide(condition) == Some(false)
        {
            proved.insert(point);
        }
    });
    attempts.iter().for_each(|it| function[it.preheader].body.retain(|value| !it.tests.contains(value)));
    let mut ssa = ssa::Builder::default();
    let versioned = attempts.iter().filter(|attempt| commit(function, attempt, &proved, &mut ssa)).count();
    ssa.finish(function);
    versioned
}

fn commit(function: &mut Function, attempt: &Attempt, proved: &FxHashSet<Point>, ssa: &mut ssa::Builder) -> bool {
    let Attempt { cycle, preheader, tests } = attempt;
    let varying = cycle.definitions(function);
    let goes = |&(point, condition): &_| proved.contains(&point) || is_invariant(function, &varying, condition, 0);
    let failures: Vec<Value> = tests.iter().map(|&it| function[it].args[0]).collect();
    if failures.is_empty() || !hot_checks(function, cycle).iter().any(goes) {
        return false;
    }
    let plain = copy::plain_copy(function, &cycle.blocks, ssa);
    copy::divert(function, *preheader, &failures, plain[0]);
    true
}

/// The condition of a check, or of the guard that stands for one where the state must be exact.
fn tested_at(function: &Function, point: Point) -> Option<Value> {
    let is_fault = |&test: &Value| {
        matches!(function[test].kind, Kind::Overflows(_) | Kind::Binary(Binary::And) | Kind::Unary(Unary::Unmapped(_)))
    };
    match point {
        Point::Node(_, value) => matches!(function[value].kind, Kind::Check(_)).then(|| function[value].args[0]),
        Point::Exit(block) => function.guard(block).filter(is_fault),
    }
}

fn hot_checks(function: &Function, cycle: &Loop) -> Vec<(Point, Value)> {
    let points = cycle.blocks.iter().filter(|&&block| !function[block].cold).flat_map(|&block| {
        function[block].body.iter().map(move |&value| Point::Node(block, value)).chain([Point::Exit(block)])
    });
    points.filter_map(|point| Some((point, tested_at(function, point)?))).collect()
}

fn is_invariant(function: &Function, varying: &FxHashSet<Value>, value: Value, depth: usize) -> bool {
    let node = &function[value];
    !varying.contains(&value)
        || (depth < 4
            && node.kind.is_pure()
            && !matches!(node.kind, Kind::Binary(op) if op.divides())
            && node.args.iter().all(|&arg| is_invariant(function, varying, arg, depth + 1)))
}

/// Computes an invariant in the preheader.
fn hoist(function: &mut Function, varying: &FxHashSet<Value>, preheader: BlockId, value: Value) -> Value {
    if !varying.contains(&value) {
        return value;
    }
    let node = function[value].clone();
    let args: Vec<Value> = node.args.iter().map(|&arg| hoist(function, varying, preheader, arg)).collect();
    function.at(preheader, node.place).push(node.kind, node.ty, &args)
}

fn add_tests(function: &mut Function, cfg: &Cfg, cycle: &Loop, preheader: BlockId) -> Vec<Value> {
    let varying = cycle.definitions(function);
    let inductions = Inductions::new(function, cfg, cycle, &function[preheader].params);
    let mut preconditions =
        Preconditions { function, inductions, preheader, seen: FxHashSet::default(), inputs: BTreeMap::new() };
    let mut invariant = Vec::new();
    for (_, condition) in hot_checks(function, cycle) {
        match (function[condition].kind, function.as_binary_constant(condition, Binary::And)) {
            _ if is_invariant(function, &varying, condition, 0) => invariant.push(condition),
            (Kind::Overflows(_), _) => preconditions.bound_sum(condition),
            (_, Some((address, mask))) => preconditions.trace(address, Precondition::Aligned(mask)),
            _ => {}
        }
    }
    let inputs = preconditions.inputs;
    let mut failures: Vec<Value> = invariant.into_iter().map(|it| hoist(function, &varying, preheader, it)).collect();
    let mut cursor = function.at(preheader, function[preheader].exit.place);
    for (input, (bound, mask)) in inputs {
        failures.extend(mask.map(|mask| cursor.binary_with(Binary::And, input, mask)));
        let bound = bound.map(|bound| if mask.is_some() && bound == NUMBER { POINTER } else { bound });
        failures.extend(bound.map(|bound| cursor.compare_with(Compare::Above, input, bound)));
    }
    failures.truncate(MOST_TESTS);
    failures.into_iter().map(|failure| cursor.push(Kind::Check(MarkKind::Trap), Type::I32, &[failure])).collect()
}

struct Preconditions<'a> {
    function: &'a Function,
    inductions: Inductions<'a>,
    preheader: BlockId,
    seen: FxHashSet<(Value, bool, i64)>,
    /// For each value from outside the loop, its wanted bound and alignment mask.
    inputs: BTreeMap<Value, (Option<i64>, Option<i64>)>,
}

impl Preconditions<'_> {
    /// Asks only for what could remove the check: a sum of something unbounded would fail the test in vain.
    fn bound_sum(&mut self, overflows: Value) {
        let operands = &self.function[overflows].args;
        if operands.iter().all(|&operand| self.can_be_bounded(operand, 0)) {
            operands.iter().for_each(|&operand| self.trace(operand, Precondition::AtMost(NUMBER)));
        }
    }

    fn can_be_bounded(&self, value: Value, depth: usize) -> bool {
        let node = &self.function[value];
        match node.kind {
            _ if !self.inductions.varies(value) => true,
            Kind::Param => !self.inductions.limits(value).is_empty(),
            Kind::Load(access) => access.bytes < 4,
            Kind::Binary(Binary::Add | Binary::Sub | Binary::Mul | Binary::ShiftLeft) => {
                depth < 6 && node.args.iter().all(|&arg| self.can_be_bounded(arg, depth + 1))
            }
            kind => matches!(kind, Kind::Compare(_) | Kind::Binary(Binary::And | Binary::Rem | Binary::RemUnsigned)),
        }
    }

    /// Follows a precondition back to the values that enter the loop.
    fn trace(&mut self, value: Value, wanted: Precondition) {
        let (function, node) = (self.function, &self.function[value]);
        let (Precondition::AtMost(amount) | Precondition::Aligned(amount)) = wanted;
        let is_bound = matches!(wanted, Precondition::AtMost(_));
        if node.ty != Type::I32 || function.as_constant(value).is_some() || !self.seen.insert((value, is_bound, amount))
        {
            return;
        }
        let onward = |preconditions: &mut Self, wanted: Precondition| {
            node.args.iter().for_each(|&arg| preconditions.trace(arg, wanted))
        };
        match node.kind {
            _ if !self.inductions.varies(value) => {
                let (bound, mask) = self.inputs.entry(value).or_default();
                if is_bound {
                    *bound = Some(bound.map_or(amount, |other| other.min(amount)));
                } else {
                    *mask = (*mask).max(Some(amount));
                }
            }
            Kind::Binary(Binary::Add | Binary::Sub) => onward(self, wanted),
            Kind::Binary(Binary::Mul) if is_bound => {
                let by_constant = function.as_constant(node.args[1]).map(|factor| NUMBER / factor.abs().max(1));
                onward(self, Precondition::AtMost(amount.min(by_constant.unwrap_or(FACTOR))));
            }
            Kind::Binary(Binary::ShiftLeft) if is_bound => onward(self, Precondition::AtMost(amount.min(INDEX))),
            Kind::Param => self.trace_param(value, wanted),
            _ => {}
        }
    }

    fn trace_param(&mut self, param: Value, wanted: Precondition) {
        let function = self.function;
        let edges = self
            .inductions
            .cycle
            .edges(function)
            .map(|edge| function.edge(edge))
            .chain(&function[self.preheader].exit.edges);
        let passed = edges.flat_map(|edge| function[edge.to].params.iter().zip(&edge.args));
        let mut sources: Vec<Value> = passed.filter(|&(&to, _)| to == param).map(|(_, &arg)| arg).collect();
        if let Precondition::AtMost(_) = wanted {
            sources.extend(self.inductions.limits(param));
        }
        sources.into_iter().for_each(|source| self.trace(source, wanted));
    }
}
