//! Unrolls small inner loops: wholly if they run a few times that are known, and otherwise in part.
//!
//! ```text
//! loop: body; branch done, out, loop   =>   loop:  body; branch done, out, loop2
//!                                           loop2: body; branch done, out, loop
//! ```
//!
//! Every copy keeps all its exits and checks, so the same operations run in the same order, and fault alike. A loop that
//! is unrolled wholly is still there after its copies, until `simplify` finds that nothing reaches it.

use super::fold;
use super::induction::Inductions;
use super::pass::Context;
use crate::ir::cfg::Cfg;
use crate::ir::loops::Loop;
use crate::ir::{BlockId, Function, Type, copy, ssa};

const MOST_TRIPS: usize = 16;
const MOST_COPIES: usize = 4;
/// The largest loops after unrolling.
const WHOLLY_UNROLLED_NODES: usize = 140;
const PARTLY_UNROLLED_NODES: usize = 44;

pub fn run(function: &mut Function, context: &mut Context) -> usize {
    let loops = Loop::with_preheaders(function, |function, cycle| {
        cycle.innermost && !cycle.has_call(function) && cycle.nodes(function).count() <= WHOLLY_UNROLLED_NODES
    });
    let cfg = Cfg::new(function);
    let counted: Vec<_> = loops
        .iter()
        .map(|(cycle, _)| trips(&Inductions::new(function, &cfg, cycle, cycle.only_start(function)?)))
        .collect();
    let (mut ssa, mut unrolled) = (ssa::Builder::default(), 0);
    for ((cycle, preheader), trips) in loops.iter().zip(counted) {
        let size = function.hot_work(&cycle.blocks) + 1;
        let whole = trips.filter(|trips| trips * size <= WHOLLY_UNROLLED_NODES);
        let extra = whole.unwrap_or((PARTLY_UNROLLED_NODES / size).clamp(1, MOST_COPIES) - 1);
        let copies: Vec<Vec<BlockId>> =
            (0..extra).map(|_| copy::duplicate(function, &cycle.blocks, &mut ssa)).collect();
        let Some(first) = copies.first() else { continue };
        // The copies run one after another, and then the original.
        for (index, blocks) in copies.iter().enumerate() {
            // The copy that is entered keeps its test, which may be the only one of an outer loop too.
            if (index > 0 || whole.is_none()) && skip_fuel_test(function, blocks) {
                context.skipped_fuel_tests = context.skipped_fuel_tests.max(extra as u32);
            }
            copy::redirect(function, blocks, blocks[0], copies.get(index + 1).map_or(cycle.header, |next| next[0]));
        }
        let leading = if whole.is_some() { std::slice::from_ref(preheader) } else { &cycle.blocks };
        copy::redirect(function, leading, cycle.header, first[0]);
        unrolled += 1;
    }
    ssa.finish(function);
    unrolled
}

/// Takes out a copy's test of the fuel if it has just one, so that each copy adds one path between tests to the margin.
fn skip_fuel_test(function: &mut Function, blocks: &[BlockId]) -> bool {
    let tests: Vec<BlockId> = blocks.iter().copied().filter(|&block| function.tests_fuel(block)).collect();
    let [only] = tests[..] else { return false };
    function[only].exit.args[0] = function.constant(Type::I32, 0);
    true
}

/// How often the header is likely to run, if a counter from a constant to a constant says that it is few times.
fn trips(inductions: &Inductions) -> Option<usize> {
    inductions.exit_tests().find_map(|test| {
        let [counter, limit] = test.operands;
        let (ty, limit) = (inductions.function[counter].ty, inductions.function.as_constant(limit)?);
        let counter = inductions.progression(counter).filter(|counter| counter.terms.is_empty())?;
        let at = |trip: usize| ty.wrap(counter.offset + counter.step * (trip as i64 - 1));
        (1..=MOST_TRIPS).find(|&trip| fold::holds(test.op, ty, at(trip), limit) == test.leaves_if)
    })
}
