//! Divides by a constant where the divisor is a word of data that still has its first value. Students' compilers keep
//! their constants so, as many people do, and lowering turns a division by a constant into a multiplication.
//!
//! ```text
//! v2 = load32 [ten]              v2 = load32 [ten]
//! v3 = rem v1, v2          =>    branch v2 != 10, cold, usual
//!                                cold:  jump after(rem v1, v2)
//!                                usual: jump after(rem v1, 10)
//!                                after(v3):
//! ```

use mariner_runtime::image::Address;

use super::pass::Context;
use crate::ir::cfg::Cfg;
use crate::ir::{BlockId, Build, Compare, Edge, Exit, Function, Kind, Replacements, Value};

pub fn run(function: &mut Function, context: &mut Context) -> usize {
    let (mut replacements, mut changes) = (Replacements::default(), 0);
    for block in Cfg::new(function).order {
        // From the end, so that splitting the block leaves the positions that are still to come as they are.
        let mut position = if function[block].cold { 0 } else { function[block].body.len() };
        while position > 0 {
            let last = function[block].body[position - 1];
            let Some(guess) = likely_divisor(function, last, context) else {
                position -= 1;
                continue;
            };
            // A quotient and its remainder are taken together, so that they still share a multiplication.
            let is_alike = |value: &&Value| divides(function, **value) && function[**value].args == function[last].args;
            let count = function[block].body[..position].iter().rev().take_while(is_alike).count();
            position -= count;
            guard(function, block, position..position + count, guess, &mut replacements);
            changes += 1;
        }
    }
    if changes > 0 {
        replacements.apply(function, &Cfg::new(function).order);
    }
    changes
}

fn divides(function: &Function, value: Value) -> bool {
    matches!(function[value].kind, Kind::Binary(op) if op.divides())
}

fn likely_divisor(function: &Function, value: Value, context: &Context) -> Option<i64> {
    let divisor = &function[*function[value].args.get(1).filter(|_| divides(function, value))?];
    let Kind::Load(access) = divisor.kind else { return None };
    function.as_constant(divisor.args[0]).filter(|_| access.bytes == 4)?;
    Some(i64::from((context.initial_word)(Address(access.offset as u32))? as i32)).filter(|&word| word > 1)
}

fn guard(
    function: &mut Function,
    block: BlockId,
    divisions: std::ops::Range<usize>,
    guess: i64,
    replacements: &mut Replacements,
) {
    let [cold, usual, after] = [true, false, false].map(|cold| function.new_block(cold));
    function[after].body = function[block].body.split_off(divisions.end);
    function[after].exit = std::mem::take(&mut function[block].exit);
    let divisions = function[block].body.split_off(divisions.start);
    let first = function[divisions[0]].clone();
    let differs = function.at(block, first.place).compare_with(Compare::NotEqual, first.args[1], guess);
    function[block].exit = Exit::branch(differs, cold, usual, first.place);
    for (arm, divisor) in [(cold, first.args[1]), (usual, function.constant(first.ty, guess))] {
        let divide = |&division: &Value| {
            let kind = function[division].kind;
            function.at(arm, first.place).push(kind, first.ty, &[first.args[0], divisor])
        };
        let args = divisions.iter().map(divide).collect();
        function[arm].exit = Exit::jump(Edge { to: after, args }, first.place);
    }
    divisions.iter().for_each(|&division| replacements.insert(division, function.add_param(after, first.ty)));
}
