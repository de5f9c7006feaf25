//! Uses range analysis to remove checks and branches that cannot fire, and to make the remaining checks cheaper.
//!
//! ```text
//! v2 = and v1, 255                      v2 = and v1, 255
//! v3 = add v2, 1                   =>   v3 = add v2, 1
//! v4 = overflows.add v2, 1
//! check add_overflow v4
//! ```
//!
//! A check goes only if its condition is false for every value that can reach it, and a cheaper one has the same outcome
//! for each of those values. So the same runs fault.

use mariner_runtime::platform::memory::LARGEST_SCALE;
use rustc_hash::FxHashMap;

use super::interval::{MAX, MIN};
use super::pass::Context;
use super::ranges::{self, Point, Ranges};
use crate::ir::MemoryMap;
use crate::ir::{Access, Binary, BlockId, Build, Compare, Cursor, ExitKind, Function, Kind, Node, Value};

enum Change {
    /// The check never fires.
    Pass,
    Test(Test),
    /// The operands are natural numbers, so the unsigned operation, which is cheaper, gives the same.
    Unsigned(Binary),
    /// The same access, with more known of its address.
    Access(Access),
}

/// A check or a guard fires when the wrapped result of an `Overflows` node's operation compares so with the limit.
struct Test(Compare, Value, Limit);

enum Limit {
    Constant(i64),
    Value(Value),
}

pub fn remove(function: &mut Function, context: &mut Context) -> usize {
    rewrite(function, context, false)
}

/// A cheapened check teaches less than the original, so this comes after the last use of ranges.
pub fn remove_and_cheapen(function: &mut Function, context: &mut Context) -> usize {
    rewrite(function, context, true)
}

fn rewrite(function: &mut Function, context: &Context, cheapen: bool) -> usize {
    let mut changes: FxHashMap<BlockId, Vec<(Value, Change)>> = FxHashMap::default();
    let (mut branches, mut guards) = (Vec::new(), Vec::new());
    ranges::visit(function, context, |ranges, point| match point {
        Point::Node(block, value) => {
            if let Some(change) = improve(ranges, context.memory, value)
                .filter(|it| cheapen || !matches!(it, Change::Test(..) | Change::Access(_)))
            {
                changes.entry(block).or_default().push((value, change));
            }
        }
        Point::Exit(block) if function[block].exit.kind == ExitKind::Branch => {
            match (ranges.decide(function[block].exit.args[0]), function.guard(block).filter(|_| cheapen)) {
                (Some(holds), _) => branches.push((block, holds)),
                (_, Some(condition)) => guards.extend(single_test(ranges, condition).map(|test| (block, test))),
                _ => {}
            }
        }
        Point::Exit(_) => {}
    });
    let count = branches.len() + guards.len() + changes.values().map(Vec::len).sum::<usize>();
    for (block, holds) in branches {
        function[block].exit.args[0] = function.at(block, function[block].exit.place).int(holds.into());
    }
    for (block, test) in guards {
        let (condition, place) = (function[block].exit.args[0], function[block].exit.place);
        function[block].exit.args[0] = test.in_place_of(condition, &mut function.at(block, place));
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

fn improve(ranges: &Ranges, memory: &MemoryMap, value: Value) -> Option<Change> {
    let node = &ranges.function[value];
    let natural_operands = || node.args.iter().all(|&arg| ranges.range(arg).is_natural());
    match node.kind {
        Kind::Check(_) if ranges.decide(node.args[0]) == Some(false) => Some(Change::Pass),
        Kind::Check(_) => single_test(ranges, node.args[0]).map(Change::Test),
        Kind::Binary(Binary::Div) if natural_operands() => Some(Change::Unsigned(Binary::DivUnsigned)),
        Kind::Binary(Binary::Rem) if natural_operands() => Some(Change::Unsigned(Binary::RemUnsigned)),
        Kind::Load(access) | Kind::Store(access) if ranges.function.as_constant(node.args[0]).is_none() => {
            Some(better_access(ranges, memory, node.args[0], access))
                .filter(|&better| better != access)
                .map(Change::Access)
        }
        _ => None,
    }
}

fn better_access(ranges: &Ranges, memory: &MemoryMap, root: Value, mut access: Access) -> Access {
    let (range, offset) = (ranges.range(root), i64::from(access.offset));
    if range.is_natural() && range.lo + offset >= 0 {
        let shift = ranges.function.as_binary_constant(root, Binary::ShiftLeft);
        let loses_nothing = |(index, by): (Value, i64)| {
            (1..=LARGEST_SCALE.into()).contains(&by)
                && ranges.range(index).is_natural()
                && ranges.range(index).hi <= MAX >> by
        };
        let (first, last) = (range.lo + offset, range.hi + offset + i64::from(access.bytes) - 1);
        access.no_wrap = true;
        access.scales |= shift.is_some_and(loses_nothing);
        access.may_fault &= !memory.holds(first, last);
    }
    access
}

/// One compare in place of an overflow test, when it can only overflow one way.
fn single_test(ranges: &Ranges, condition: Value) -> Option<Test> {
    let overflows = ranges.function.tests(condition)[0];
    let node = &ranges.function[overflows];
    let (Kind::Overflows(op), &[x, y]) = (node.kind, &node.args[..]) else { return None };
    if let Some(step) = ranges.function.as_constant(y).filter(|_| op == Binary::Add) {
        let (test, limit) = if step > 0 { (Compare::Less, MIN + step) } else { (Compare::Greater, MAX + step) };
        return Some(Test(test, overflows, Limit::Constant(limit)));
    }
    let (left, right) = (ranges.range(x), ranges.range(y));
    let (test, limit) = match op {
        Binary::Add if left.is_natural() && right.is_natural() => (Compare::Less, Limit::Constant(0)),
        Binary::Add if right.is_natural() => (Compare::Less, Limit::Value(x)),
        Binary::Add if left.is_natural() => (Compare::Less, Limit::Value(y)),
        Binary::Sub if right.is_natural() => (Compare::Greater, Limit::Value(x)),
        _ => return None,
    };
    Some(Test(test, overflows, limit))
}

fn apply(function: &mut Function, block: BlockId, value: Value, change: Change) {
    match change {
        Change::Pass => return,
        Change::Test(test) => {
            let (condition, place) = (function[value].args[0], function[value].place);
            function[value].args[0] = test.in_place_of(condition, &mut function.at(block, place));
        }
        Change::Unsigned(op) => function[value].kind = Kind::Binary(op),
        Change::Access(access) => function[value].set_access(access),
    }
    function[block].body.push(value);
}

impl Test {
    fn in_place_of(self, condition: Value, cursor: &mut Cursor) -> Value {
        let (Self(op, overflows, limit), reached) = (self, cursor.function.tests(condition).get(1).copied());
        let Node { kind: Kind::Overflows(sum), args, .. } = cursor.function[overflows].clone() else {
            unreachable!("only overflow tests are cheapened")
        };
        // `simplify` merges this with the instruction's own result.
        let result = cursor.binary(sum, args[0], args[1]);
        let fails = match limit {
            Limit::Constant(limit) => cursor.compare_with(op, result, limit),
            Limit::Value(limit) => cursor.compare(op, result, limit),
        };
        reached.map_or(fails, |reached| cursor.binary(Binary::And, fails, reached))
    }
}
