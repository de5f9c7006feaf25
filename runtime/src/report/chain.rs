//! Words the chain of calls that led to a place.

use super::place::position_of;
use crate::image::{Address, Image, MarieProgram, Program, word_at};
use crate::mips::release2::Extended;
use crate::{calls, marie, mips};

/// How many lines of a long chain are shown at its inner and its outer end.
const INNERMOST: usize = 6;
const OUTERMOST: usize = 2;
/// How many more an executable gets, since `abort` or a throw lies deep in its libraries.
const IN_LIBRARIES: usize = 10;

/// One line for each run of equal calls, innermost first.
pub fn call_chain(image: &Image, calls: &[Address]) -> Vec<String> {
    // Data that MARIE runs by mistake mostly decodes as `JnS`, but calls nothing.
    let is_call = |call: &Address| match image.source_map.origin(*call) {
        Some(origin) => !origin.is_data,
        None => image.source_map.origins.is_empty(),
    };
    let calls = match &image.program {
        Program::Marie(program) => &latest_of_each(program, calls),
        Program::Mips(_) | Program::Linux(_) => calls,
    };
    let named = calls.iter().filter(|call| is_call(call)).map(|&call| (call, callee(image, call)));
    describe(image, &named.collect::<Vec<_>>())
}

/// Takes each call with the name of the procedure that it leads to, outermost first.
pub(super) fn describe(image: &Image, calls: &[(Address, Option<&str>)]) -> Vec<String> {
    let runs: Vec<_> = calls.chunk_by(|a, b| a == b).rev().collect();
    // A chain that grew too long has lost a part of its middle.
    let at_least = if calls.len() > calls::LONGEST_CHAIN / 2 { "at least " } else { "" };
    let line = |run: &&[(Address, Option<&str>)]| {
        let (call, name) = run[0];
        let name = name.map_or("a procedure".into(), |name| format!("`{name}`"));
        let times = if run.len() > 1 { format!(" ({at_least}{} times over)", run.len()) } else { String::new() };
        format!("in {name}, called from {}{times}", position_of(image, call))
    };
    let innermost = INNERMOST + if image.is_executable() { IN_LIBRARIES } else { 0 };
    if runs.len() <= innermost + OUTERMOST + 1 {
        return runs.iter().map(line).collect();
    }
    let (inner, rest) = runs.split_at(innermost);
    let (middle, outer) = rest.split_at(rest.len() - OUTERMOST);
    let omitted = format!("in {at_least}{} more calls", middle.iter().map(|run| run.len()).sum::<usize>());
    inner.iter().map(line).chain([omitted]).chain(outer.iter().map(line)).collect()
}

/// A MARIE routine has one word for its return address, so calling it again ends its earlier call, and those inside.
fn latest_of_each(program: &MarieProgram, calls: &[Address]) -> Vec<Address> {
    let routine = |call: Address| usize::from(program.word_at(call).unwrap_or(0) & marie::ADDRESS_MASK);
    let (mut open, mut is_open) = (Vec::new(), vec![false; marie::MEMORY_WORDS]);
    for &call in calls {
        while let Some(ended) = open.pop_if(|_| is_open[routine(call)]) {
            is_open[routine(ended)] = false;
        }
        is_open[routine(call)] = true;
        open.push(call);
    }
    open
}

/// The label that the call at `call` names.
pub fn callee(image: &Image, call: Address) -> Option<&str> {
    let target = match &image.program {
        Program::Mips(_) | Program::Linux(_) => {
            match Extended::decode(word_at(image.program.mips_text(), call)?, image.program.instruction_set())? {
                instruction if instruction.op == mips::Op::Jal => instruction.jump_target(call),
                instruction if instruction.op == mips::Op::Jalr => return None,
                instruction => instruction.branch_target(call),
            }
        }
        Program::Marie(program) => Address((program.word_at(call)? & marie::ADDRESS_MASK).into()),
    };
    image.symbols.at(target).map(|symbol| symbol.name.as_str())
}
