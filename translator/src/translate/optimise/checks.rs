//! Uses ranges to remove checks and branches that cannot fire, and to make the remaining checks cheaper.

use rustc_hash::FxHashMap;

use super::facts::{self, Facts, Point};
use super::range::{MAX, MIN};
use crate::translate::guest::MemoryMap;
use crate::translate::ir::{Binary, BlockId, Build, Compare, ExitKind, Function, Kind, Value};

enum Change {
    /// The guard never fires.
    Pass,
    /// The guard fires when `result op limit` holds.
    Test(Compare, Value, Limit),
    /// The operands are natural numbers, so the unsigned operation, which is cheaper, gives the same.
    Unsigned(Binary),
    NoWrap,
}

enum Limit {
    Constant(i64),
    Value(Value),
}

pub fn remove(function: &mut Function, _: &MemoryMap) -> usize {
    rewrite(function, false)
}

/// A cheapened check teaches less than the original, so this comes after the last use of ranges.
pub fn remove_and_cheapen(function: &mut Function, _: &MemoryMap) -> usize {
    rewrite(function, true)
}

fn rewrite(function: &mut Function, cheapen: bool) -> usize {
    let mut changes: FxHashMap<BlockId, Vec<(Value, Change)>> = FxHashMap::default();
    let mut branches = Vec::new();
    facts::visit(function, |facts, point| match point {
        Point::Node(block, value) => {
            if let Some(change) =
                improve(facts, value).filter(|it| cheapen || !matches!(it, Change::Test(..) | Change::NoWrap))
            {
                changes.entry(block).or_default().push((value, change));
            }
        }
        Point::Exit(block) if function[block].exit.kind == ExitKind::Branch => {
            branches.extend(facts.decide(function[block].exit.args[0]).map(|holds| (block, holds)));
        }
        Point::Exit(_) => {}
    });
    let count = branches.len() + changes.values().map(Vec::len).sum::<usize>();
    for (block, holds) in branches {
        function[block].exit.args[0] = function.at(block, function[block].exit.place).int(holds.into());
    }
    for (block, changes) in changes {
        let mut changes = changes.into_iter().peekable();
        for value in std::mem::take(&mut function[block].body) {
            match changes.next_if(|&(changed, _)| changed == value) {
                Some((_, change)) => apply(function, block, value, change),
                None => function[block].body.push(value),
            }
        }
    }
    count
}

fn improve(facts: &Facts, value: Value) -> Option<Change> {
    let node = &facts.function[value];
    let natural_operands = || node.args.iter().all(|&arg| facts.range(arg).is_natural());
    match node.kind {
        Kind::Guard(_) if facts.decide(node.args[0]) == Some(false) => Some(Change::Pass),
        Kind::Guard(_) => single_test(facts, node.args[0]),
        Kind::Binary(Binary::Div) if natural_operands() => Some(Change::Unsigned(Binary::DivUnsigned)),
        Kind::Binary(Binary::Rem) if natural_operands() => Some(Change::Unsigned(Binary::RemUnsigned)),
        Kind::Load(access) | Kind::Store(access) if access.offset != 0 && !access.no_wrap => {
            let root = facts.range(node.args[0]);
            let stays = root.is_natural() && root.lo + i64::from(access.offset) >= 0;
            (stays && facts.function.as_constant(node.args[0]).is_none()).then_some(Change::NoWrap)
        }
        _ => None,
    }
}

/// One compare in place of an overflow test, when it can only overflow one way.
fn single_test(facts: &Facts, condition: Value) -> Option<Change> {
    let node = &facts.function[condition];
    let (Kind::Overflows(op), &[x, y, result]) = (node.kind, &node.args[..]) else { return None };
    if let Some(step) = facts.function.as_constant(y).filter(|_| op == Binary::Add) {
        let (test, limit) = if step > 0 { (Compare::Less, MIN + step) } else { (Compare::Greater, MAX + step) };
        return Some(Change::Test(test, result, Limit::Constant(limit)));
    }
    let (left, right) = (facts.range(x), facts.range(y));
    let (test, limit) = match op {
        Binary::Add if left.is_natural() && right.is_natural() => (Compare::Less, Limit::Constant(0)),
        Binary::Add if right.is_natural() => (Compare::Less, Limit::Value(x)),
        Binary::Add if left.is_natural() => (Compare::Less, Limit::Value(y)),
        Binary::Sub if right.is_natural() => (Compare::Greater, Limit::Value(x)),
        _ => return None,
    };
    Some(Change::Test(test, result, limit))
}

fn apply(function: &mut Function, block: BlockId, value: Value, change: Change) {
    match change {
        Change::Pass => return,
        Change::Test(test, result, limit) => {
            let mut cursor = function.at(block, function[value].place);
            function[value].args[0] = match limit {
                Limit::Constant(limit) => cursor.compare_with(test, result, limit),
                Limit::Value(limit) => cursor.compare(test, result, limit),
            };
        }
        Change::Unsigned(op) => function[value].kind = Kind::Binary(op),
        Change::NoWrap => function[value].kind.access_mut().expect("only accesses wrap").no_wrap = true,
    }
    function[block].body.push(value);
}
