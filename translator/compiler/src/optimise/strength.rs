//! Strength reduction: a product with a loop's counter becomes a counter of its own.
//!
//! ```text
//! loop(k):                              loop(k, p):              entered with p = (k0 * n + j) << 2
//!     p = (k * n + j) << 2        =>        load32 [p]
//!     load32 [p]                            jump loop(k + 1, p + (n << 2))
//!     jump loop(k + 1)
//! ```
//!
//! Addition and multiplication wrap, so the two are equal whatever the numbers are. Tests of overflow are nodes of their
//! own, and stay.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pass::Context;
use crate::ir::loops::Loop;
use crate::ir::{Binary, BlockId, Build, Cursor, Function, Kind, Replacements, Type, Value};

/// Each takes a register, and its step another.
const MOST_COUNTERS: usize = 2;
const DEEPEST: usize = 6;

pub fn run(function: &mut Function, _: &mut Context) -> usize {
    let mut chosen = Vec::new();
    let loops = Loop::with_preheaders(function, |function, cycle| {
        let is_candidate = cycle.innermost && !cycle.has_call(function);
        let products = if is_candidate { Counters::of(function, cycle).products(function, cycle) } else { Vec::new() };
        chosen.extend((!products.is_empty()).then(|| products.clone()));
        !products.is_empty()
    });
    let mut replacements = Replacements::default();
    for ((cycle, preheader), products) in loops.iter().zip(&chosen) {
        let counters = Counters::of(function, cycle);
        for &product in products {
            replacements.insert(product, counters.add(function, cycle, *preheader, product));
        }
    }
    let blocks: Vec<BlockId> = function.blocks.keys().collect();
    replacements.apply(function, &blocks);
    chosen.iter().map(Vec::len).sum()
}

struct Counters {
    varying: FxHashSet<Value>,
    /// The header's parameters that every turn adds the same constant to, with their positions and those constants.
    steps: FxHashMap<Value, (usize, i64)>,
}

impl Counters {
    fn of(function: &Function, cycle: &Loop) -> Self {
        let back = cycle.edges(function).map(|edge| function.edge(edge)).filter(|edge| edge.to == cycle.header);
        let back: Vec<_> = back.collect();
        let step = |(index, &param): (usize, &Value)| {
            let (_, step) = function.split_offset(back[0].args[index]);
            let is_steady = back.iter().all(|edge| function.split_offset(edge.args[index]) == (param, step));
            is_steady.then_some((param, (index, step)))
        };
        let steps = function[cycle.header].params.iter().enumerate().filter_map(step).collect();
        Self { varying: cycle.definitions(function), steps }
    }

    /// Whether `value` changes by the same amount in every turn.
    fn is_linear(&self, function: &Function, value: Value, depth: usize) -> bool {
        let (node, is_fixed) = (&function[value], |value: &Value| !self.varying.contains(value));
        let operands_are = || depth > 0 && node.args.iter().all(|&arg| self.is_linear(function, arg, depth - 1));
        match node.kind {
            _ if node.ty != Type::I32 => false,
            _ if is_fixed(&value) || self.steps.contains_key(&value) => true,
            Kind::Binary(Binary::Add | Binary::Sub) => operands_are(),
            Kind::Binary(Binary::ShiftLeft) => is_fixed(&node.args[1]) && operands_are(),
            Kind::Binary(Binary::Mul) => operands_are() && !node.args.iter().all(|&it| self.moves(function, it)),
            _ => false,
        }
    }

    /// Whether a linear value depends on a counter.
    fn moves(&self, function: &Function, value: Value) -> bool {
        self.steps.contains_key(&value)
            || (self.varying.contains(&value) && function[value].args.iter().any(|&arg| self.moves(function, arg)))
    }

    /// The linear products, each with as much of what is computed from it as no other hot node needs a part of.
    fn products(&self, function: &Function, cycle: &Loop) -> Vec<Value> {
        let hot = || cycle.blocks.iter().filter(|&&block| !function[block].cold).flat_map(|&it| &function[it].body);
        let mut users = FxHashMap::<Value, Option<Value>>::default();
        for &value in hot() {
            for &arg in &function[value].args {
                users.entry(arg).and_modify(|only| *only = None).or_insert(Some(value));
            }
        }
        let is_linear = |&value: &Value| self.is_linear(function, value, DEEPEST);
        let products = hot().filter(|&it| function[*it].kind == Kind::Binary(Binary::Mul) && is_linear(it));
        let last =
            |&product: &Value| std::iter::successors(Some(product), |it| (*users.get(it)?).filter(is_linear)).last();
        let mut found: Vec<Value> = products.filter(|&&it| self.moves(function, it)).filter_map(last).collect();
        found.sort_unstable();
        found.dedup();
        found.truncate(MOST_COUNTERS);
        found
    }

    /// Gives the new parameter of the header that equals `value`.
    fn add(&self, function: &mut Function, cycle: &Loop, preheader: BlockId, value: Value) -> Value {
        let place = function[value].place;
        let [first, step] = self.first_and_step(&mut function.at(preheader, place), value);
        let counter = function.add_param(cycle.header, Type::I32);
        function[preheader].exit.edges[0].args.push(first);
        let back: Vec<_> = cycle.edges(function).filter(|&edge| function.edge(edge).to == cycle.header).collect();
        for edge in back {
            let next = function.at(edge.from, place).binary(Binary::Add, counter, step);
            function.edge_mut(edge).args.push(next);
        }
        counter
    }

    /// Appends to the preheader what a linear value is in the first turn, and what each turn adds to it.
    fn first_and_step(&self, cursor: &mut Cursor, value: Value) -> [Value; 2] {
        if let Some(&(index, step)) = self.steps.get(&value) {
            return [cursor.function[cursor.block].exit.edges[0].args[index], cursor.int(step)];
        }
        let node = cursor.function[value].clone();
        let (Kind::Binary(op), true) = (node.kind, self.varying.contains(&value)) else {
            return [value, cursor.int(0)];
        };
        let [[x, x_step], [y, y_step]] = [0, 1].map(|index| self.first_and_step(cursor, node.args[index]));
        let step = match op {
            Binary::Add | Binary::Sub => cursor.binary(op, x_step, y_step),
            Binary::Mul if self.moves(cursor.function, node.args[1]) => cursor.binary(op, x, y_step),
            _ => cursor.binary(op, x_step, y),
        };
        [cursor.binary(op, x, y), step]
    }
}
