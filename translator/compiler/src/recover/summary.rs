//! Liveness, and what else can happen to registers from each block onward, over the whole program.

use std::collections::VecDeque;

use super::graph::{Graph, GuestBlock};
use super::guest::Flow;
use crate::ir::Variables;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Summary {
    /// May be read before being written, even if a guard fails. The others need not be kept.
    pub live: Variables,
    /// Read before being written on the way to the procedure's return, if all goes as usual.
    pub expected: Variables,
    /// May be read or written by translated code on the way to the procedure's return.
    pub touched: Variables,
    pub writes: Variables,
}

/// Turns calls of code that can never return into jumps, so that `jal` as a goto uses no host stack.
pub fn demote_endless_calls(graph: &mut Graph) {
    let returns = solve(graph, |returns: &[bool], block| match graph.blocks[block].whole.flow {
        Flow::Return | Flow::IndirectJump(_) | Flow::IndirectCall(_) | Flow::Interpret => true,
        // A callee's return is taken to come back here, unless nothing follows the call.
        Flow::Call(target) => returns[graph.number(target)],
        _ => graph.successors(block).any(|next| returns[next]),
    });
    for block in 0..graph.blocks.len() {
        if let Flow::Call(target) = graph.blocks[block].whole.flow
            && !returns[graph.number(target)]
        {
            let call = &mut graph.blocks[block];
            (call.whole.flow, call.successors) = (Flow::Jump(target), call.callee.take().into_iter().collect());
        }
    }
}

/// `anywhere` is what may be read at an unknown address, and `always` what must be right at every step.
pub fn summarise(graph: &Graph, registers: Variables, anywhere: Variables, always: Variables) -> Vec<Summary> {
    // What is expected after a call depends on all that the callee writes, so that is settled first.
    let first = solve_summaries(graph, registers, anywhere, always, None);
    solve_summaries(graph, registers, anywhere, always, Some(&first))
}

fn solve_summaries(
    graph: &Graph,
    registers: Variables,
    anywhere: Variables,
    always: Variables,
    first: Option<&[Summary]>,
) -> Vec<Summary> {
    solve(graph, |summaries: &[Summary], block| {
        let GuestBlock { whole, exposed, callee, .. } = &graph[block];
        let mut after = Summary::default();
        for next in graph.successors(block).map(|next| summaries[next]) {
            after.live |= next.live;
            after.expected |= next.expected;
            after.touched |= next.touched;
            after.writes |= next.writes;
        }
        if let &Some(callee) = callee {
            after.touched |= summaries[callee].touched;
            after.writes |= summaries[callee].writes;
        }
        match (&whole.flow, *callee) {
            // The callee's own return may go anywhere, which covers what is live after the call.
            (Flow::Call(_), Some(callee)) => {
                let clobbered = first.map_or(registers, |first| first[callee].writes);
                after.live = summaries[callee].live;
                after.expected = summaries[callee].expected | (after.expected - clobbered);
            }
            (Flow::Next | Flow::Jump(_) | Flow::Branch(_) | Flow::Halt, _) => {}
            _ => after.live |= anywhere,
        }
        Summary {
            live: always | whole.reads | (*exposed & anywhere) | (after.live - whole.overwrites),
            expected: whole.reads | (after.expected - whole.overwrites),
            touched: (after.touched | whole.reads | whole.writes).with_whole_pairs(),
            writes: (after.writes | whole.writes).with_whole_pairs(),
        }
    })
}

/// The least fixed point of a monotone function of each block's successors and callees.
fn solve<T: Copy + Default + PartialEq>(graph: &Graph, transfer: impl Fn(&[T], usize) -> T) -> Vec<T> {
    let count = graph.blocks.len();
    let mut dependants = vec![Vec::new(); count];
    for (number, block) in graph.blocks.iter().enumerate() {
        graph.successors(number).chain(block.callee).for_each(|next| dependants[next].push(number));
    }
    let mut results = vec![T::default(); count];
    // First in, first out, so that a dispatch node waits for all its targets and does not go over them for each.
    let (mut pending, mut queued): (VecDeque<usize>, _) = ((0..count).rev().collect(), vec![true; count]);
    while let Some(block) = pending.pop_front() {
        queued[block] = false;
        let result = transfer(&results, block);
        if std::mem::replace(&mut results[block], result) != result {
            pending.extend(dependants[block].iter().filter(|&&other| !std::mem::replace(&mut queued[other], true)));
        }
    }
    results
}
