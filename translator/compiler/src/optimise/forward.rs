//! Load forwarding: replaces a load by the value that was last stored to or loaded from the same place.
//!
//! ```text
//! store32 [v1 + 8], v2 may_fault        store32 [v1 + 8], v2 may_fault
//! v3 = load32 [v1 + 8] may_fault   =>   v4 = add v2, 1
//! v4 = add v3, 1
//! ```
//!
//! The earlier access was to the same bytes and did not fault, and memory that can be written can be read, so the load
//! could not have faulted. Its alignment check is a node of its own, and stays. Where another process may share the
//! memory, only frames are forwarded, or a loop that waits for a word to change would never see it do so.

use rustc_hash::FxHashMap;

use super::alias::{self, Reference};
use super::pass::Context;
use crate::ir::cfg::Cfg;
use crate::ir::loops::Loop;
use crate::ir::{Area, BlockId, Build, Function, Kind, Replacements, Unary, Value};

/// About as many values as registers can hold. Remembering more would only turn loads into spills.
const MOST_REMEMBERED: usize = 24;

type Contents = Vec<(Reference, Value)>;

pub fn run(function: &mut Function, context: &mut Context) -> usize {
    let (cfg, loops) = (Cfg::new(function), Loop::find(function));
    let by_header: FxHashMap<BlockId, &Loop> = loops.iter().map(|cycle| (cycle.header, cycle)).collect();
    let mut at_end = function.block_map(Contents::new());
    let mut pass = Forwarding { only_frames: context.memory.may_be_shared, ..Forwarding::default() };
    for &block in &cfg.order {
        let natural = by_header.get(&block);
        let entries = cfg.incoming(block).iter().filter(|edge| !natural.is_some_and(|found| found.contains(edge.from)));
        // A predecessor that has not been visited knows nothing, which is right for irreducible cycles.
        let mut known = entries.map(|edge| at_end[edge.from].clone()).reduce(common).unwrap_or_default();
        for value in natural.iter().flat_map(|found| found.nodes(function)) {
            known.retain(|&(reference, _)| !alias::may_change(function, value, reference));
        }
        pass.visit(function, block, &mut known);
        at_end[block] = known;
    }
    pass.replacements.apply(function, &cfg.order);
    pass.changes
}

fn common(mut first: Contents, second: Contents) -> Contents {
    first.retain(|&(reference, value)| second.iter().any(|&(other, same)| same == value && other.is_same(reference)));
    first
}

#[derive(Default)]
struct Forwarding {
    replacements: Replacements,
    only_frames: bool,
    changes: usize,
}

impl Forwarding {
    fn visit(&mut self, function: &mut Function, block: BlockId, known: &mut Contents) {
        function.map_operands(block, |value| self.replacements.resolve(value));
        for value in std::mem::take(&mut function[block].body) {
            function.map_arguments(value, |arg| self.replacements.resolve(arg));
            if let Some(same) = recall(function, block, value, known) {
                self.replacements.insert(value, same);
                self.changes += 1;
                continue;
            }
            known.retain(|&(reference, _)| !alias::may_change(function, value, reference));
            let node = &function[value];
            if let Some(reference) = Reference::of(function, value)
                && u32::from(reference.access.bytes) * 8 == node.ty.bits()
                && (reference.access.area == Area::Frame || !self.only_frames)
            {
                known.drain(..known.len().saturating_sub(MOST_REMEMBERED));
                known.push((reference, if matches!(node.kind, Kind::Store(_)) { node.args[1] } else { value }));
            }
            function[block].body.push(value);
        }
    }
}

/// What `load` would give, if that is known.
fn recall(function: &mut Function, block: BlockId, load: Value, known: &Contents) -> Option<Value> {
    let reference = Reference::of(function, load).filter(|_| matches!(function[load].kind, Kind::Load(_)))?;
    let &(_, value) = known.iter().find(|(other, _)| other.is_same(reference))?;
    let (ty, place) = (function[load].ty, function[load].place);
    Some(if function[value].ty == ty { value } else { function.at(block, place).unary(Unary::Bitcast, ty, value) })
}
