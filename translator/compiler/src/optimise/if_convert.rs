//! If-conversion: turns a branch round a few cheap operations into selects, which cannot be mispredicted.
//!
//! ```text
//! branch v1, block1, block2(v2)         v3 = add v2, 1
//! block1:                          =>   v4 = select v1, v3, v2
//!     v3 = add v2, 1                    jump block2(v4)
//!     jump block2(v3)
//! ```
//!
//! Only pure nodes that cannot trap on the host are run for both ways. A check or a guard in an arm is joined with
//! the arm's own test, so it fires exactly when it did. A spill stores what the register file already holds when its
//! arm is not taken.

use super::pass::Context;
use super::{clean, fold};
use crate::ir::cfg::{Cfg, EdgeId};
use crate::ir::{Binary, BlockId, Build, Compare, Edge, Exit, ExitKind, Function, Kind, Type, Unary, Value};

const DEEPEST_NEST: usize = 2;
/// How many operations a conversion may add: about the cost of a branch that is mispredicted one time in four.
const MOST_WORK: usize = 14;

pub fn run(function: &mut Function, _: &mut Context) -> usize {
    let mut converted = 0;
    for _ in 0..DEEPEST_NEST {
        let cfg = Cfg::new(function);
        let now = cfg.order.iter().filter(|&&block| convert(function, &cfg, block).is_some()).count();
        if now == 0 {
            break;
        }
        converted += now;
        let cfg = Cfg::new(function);
        clean::merge_params(function, &cfg);
        clean::merge_blocks(function, &cfg);
    }
    converted
}

/// One thing that an arm does.
enum Item {
    Node(Value),
    /// The exit of one of its blocks, whose second edge the arm goes on by.
    Guard(Exit),
}

struct Arm {
    items: Vec<Item>,
    onward: Edge,
}

/// An arm is a row of blocks that only this edge leads to, which guards part and a jump ends, or else the edge alone.
fn arm(function: &Function, cfg: &Cfg, id: EdgeId) -> Arm {
    let mut arm = Arm { items: Vec::new(), onward: function.edge(id).clone() };
    while arm.items.len() <= MOST_WORK {
        let (id, block) = (arm.onward.to, &function[arm.onward.to]);
        let guard = function.guard(id).filter(|&test| matches!(function[test].kind, Kind::Overflows(_)));
        let goes_on = block.exit.kind == ExitKind::Jump || guard.is_some();
        if cfg.incoming(id).len() != 1 || !block.params.is_empty() || block.cold || !goes_on {
            break;
        }
        arm.items.extend(block.body.iter().copied().map(Item::Node));
        arm.items.extend(guard.map(|_| Item::Guard(block.exit.clone())));
        arm.onward = block.exit.edges[usize::from(guard.is_some())].clone();
        if guard.is_none() {
            break;
        }
    }
    arm
}

/// What it costs to run the node whichever way the branch goes, if that is safe and cheap.
fn work(function: &Function, item: &Item) -> Option<usize> {
    let &Item::Node(value) = item else { return Some(1) };
    let node = &function[value];
    match node.kind {
        _ if node.ty.is_float() => None,
        Kind::Binary(op) if op.divides() => function
            .as_constant(node.args[1])
            .filter(|&divisor| divisor > 0)
            .map(|it| if it.count_ones() == 1 { 2 } else { 6 }),
        Kind::Unary(Unary::ToInteger) => None,
        // Counting steps should not change which branches are kept.
        Kind::Binary(Binary::Add) if node.ty == Type::Counter => Some(0),
        Kind::Check(_) => Some(1),
        Kind::Reload(_) | Kind::Spill(_) if node.ty == Type::Counter => None,
        Kind::Reload(_) => Some(1),
        Kind::Spill(_) => Some(2),
        kind => kind.is_pure().then_some(1),
    }
}

fn convert(function: &mut Function, cfg: &Cfg, mut block: BlockId) -> Option<()> {
    let exit =
        Some(function[block].exit.clone()).filter(|exit| exit.kind == ExitKind::Branch && !function[block].cold)?;
    let [taken, other] = [0, 1].map(|index| arm(function, cfg, EdgeId { from: block, index }));
    let pairs = || taken.onward.args.iter().copied().zip(other.onward.args.iter().copied());
    let differing = || pairs().filter(|(a, b)| a != b);
    let cost: usize = taken.items.iter().chain(&other.items).map(|item| work(function, item)).sum::<Option<_>>()?;
    if taken.onward.to != other.onward.to
        || cost + differing().count() > MOST_WORK
        || differing().any(|(value, _)| function[value].ty.is_float())
    {
        return None;
    }
    for (arm, test) in [(&taken, Compare::NotEqual), (&other, Compare::Equal)] {
        let only_in_arm = |function: &mut Function, block: BlockId, fails: Value| {
            let is_boolean = fold::is_boolean(function, fails);
            let mut cursor = function.at(block, exit.place);
            let fails = if is_boolean { fails } else { cursor.compare_with(Compare::NotEqual, fails, 0) };
            let reached = cursor.compare_with(test, exit.args[0], 0);
            cursor.binary(Binary::And, fails, reached)
        };
        for item in &arm.items {
            let value = match item {
                &Item::Node(value) => value,
                Item::Guard(guard) => {
                    let (fails, rest) = (only_in_arm(function, block, guard.args[0]), function.new_block(false));
                    function[block].exit = Exit::branch(fails, guard.edges[0].clone(), rest, guard.place);
                    block = rest;
                    continue;
                }
            };
            if let Kind::Check(_) = function[value].kind {
                function[value].args[0] = only_in_arm(function, block, function[value].args[0]);
            }
            if let Kind::Spill(register) = function[value].kind {
                let (new, ty) = (function[value].args[0], function[value].ty);
                let mut cursor = function.at(block, exit.place);
                let (old, reached) =
                    (cursor.push(Kind::Reload(register), ty, &[]), cursor.compare_with(test, exit.args[0], 0));
                function[value].args[0] = cursor.select(reached, new, old);
            }
            function[block].body.push(value);
        }
    }
    let mut cursor = function.at(block, exit.place);
    let args = pairs().map(|(then, otherwise)| cursor.select(exit.args[0], then, otherwise)).collect();
    function[block].exit = Exit::jump(Edge { to: taken.onward.to, args }, exit.place);
    Some(())
}
