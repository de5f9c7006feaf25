//! Which native functions to make, of which blocks, and which registers each takes and gives.
//!
//! A source program is planned as a [whole](program), so that each procedure gets the convention that suits it. An
//! executable is planned [a procedure at a time](single). Either way, every label is an entry of some function.

mod base_case;
mod convention;
mod effort;
mod loop_entries;
mod parts;
mod procedures;
mod program;
mod single;

use cranelift_entity::{PrimaryMap, entity_impl};
use mariner_runtime::image::Address;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::Graph;
use super::guest::{Convention, Flow, Guest};
use super::loops::GuestLoop;
use super::summary::{self, Summary};
use crate::ir::Variables;
use crate::options::Settings;

/// The size in steps of the largest procedure that is ever inlined.
pub const LARGEST_INLINED: usize = 160;

/// One native function of a plan.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(u32);
entity_impl!(FunctionId);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Procedure,
    /// A range of code with any number of entries: see [`parts`].
    Part,
    /// Another procedure of an executable, which is inlined wherever this plan calls it. It gets no function here.
    Inlined,
    /// Only one loop, for the interpreter to enter. Leaving the loop goes back to the interpreter.
    Loop,
}

/// The guest code of one native function.
pub struct Unit {
    pub role: Role,
    /// The first is the usual one. A function with more than one is told which in `Variable::TARGET`.
    pub entries: Vec<Address>,
    pub blocks: FxHashSet<usize>,
    pub size: usize,
    pub convention: Convention,
    /// It has the plan's standard convention, and so can be called by a caller that does not know it.
    pub is_standard: bool,
    /// It holds every block that its entry reaches.
    pub is_whole: bool,
    /// The procedure's short way out, which makes no call, if it has one. Its other way is a function of its own.
    pub base_case: Option<Box<Unit>>,
    /// How many steps the function may inline.
    pub inlining: usize,
    pub may_copy_loops: bool,
}

pub struct Plan {
    pub graph: Graph,
    pub summaries: Vec<Summary>,
    /// The first has the guest's entry.
    pub units: PrimaryMap<FunctionId, Unit>,
    /// It is one procedure, planned apart from the others. Its callers may guess, so a function must test that it is
    /// the one that was meant, and it knows nothing of its callees, so it keeps no register over a call.
    pub is_apart: bool,
    pub standard: Convention,
    /// What may be read after a jump to an unknown address.
    pub live_anywhere: Variables,
    pub counters: Variables,
    /// The procedure or part that is entered at each address.
    functions: FxHashMap<Address, FunctionId>,
    in_loop: Vec<bool>,
    breaks_cycle: Vec<bool>,
}

impl Plan {
    /// A plan with no functions yet.
    fn new(graph: Graph, loops: &[GuestLoop], guest: &dyn Guest, settings: &Settings) -> Self {
        let counters = settings.options.counters();
        let mut in_loop = vec![false; graph.blocks.len()];
        loops.iter().flat_map(|found| &found.blocks).for_each(|&block| in_loop[block] = true);
        Self {
            summaries: Vec::new(),
            units: PrimaryMap::new(),
            is_apart: false,
            standard: Convention::default(),
            live_anywhere: counters | if settings.options.exact_state { guest.registers() } else { guest.ever_read() },
            counters,
            functions: FxHashMap::default(),
            in_loop,
            breaks_cycle: vec![false; graph.blocks.len()],
            graph,
        }
    }

    fn summarise(&mut self, guest: &dyn Guest, settings: &Settings) {
        let always = if settings.options.exact_state { self.live_anywhere } else { self.counters };
        self.summaries = summary::summarise(&self.graph, guest.registers(), self.live_anywhere, always);
    }

    /// The convention of the function that is entered at an address, which another plan may hold.
    pub fn convention_at(&self, entry: Address) -> Convention {
        self.function_at(entry).map_or(self.standard, |id| self.units[id].convention)
    }

    /// The procedure or part that can be entered at an address.
    pub fn function_at(&self, entry: Address) -> Option<FunctionId> {
        self.functions.get(&entry).copied()
    }

    pub fn summary(&self, start: Address) -> Summary {
        self.summaries[self.graph.number(start)]
    }

    pub fn is_first(&self, unit: &Unit) -> bool {
        self.units.values().next().is_some_and(|first| std::ptr::eq(unit, first))
    }

    pub fn is_in_loop(&self, block: usize) -> bool {
        self.in_loop[block]
    }

    /// Every cycle holds a block for which this is true.
    pub fn breaks_cycle(&self, block: usize) -> bool {
        self.breaks_cycle[block]
    }

    pub fn makes_calls(&self, unit: &Unit) -> bool {
        unit.blocks.iter().any(|&block| matches!(self.graph[block].whole.flow, Flow::Call(_) | Flow::IndirectCall(_)))
    }

    pub fn has_loop(&self, unit: &Unit) -> bool {
        unit.blocks.iter().any(|&block| self.in_loop[block])
    }

    /// The procedures that a block calls directly, or after testing for them.
    pub fn callees(&self, block: usize) -> impl Iterator<Item = FunctionId> {
        self.graph[block].whole.flow.callees().iter().filter_map(|&target| self.function_at(target))
    }

    /// The float registers that `unit`, or a procedure that it may inline, uses as doubles.
    pub fn doubles_near(&self, unit: &Unit) -> Variables {
        let callees: FxHashSet<FunctionId> = unit.blocks.iter().flat_map(|&block| self.callees(block)).collect();
        let inlinable = callees.into_iter().map(|id| &self.units[id]).filter(|callee| callee.size <= LARGEST_INLINED);
        let blocks = inlinable.chain([unit]).flat_map(|unit| &unit.blocks);
        blocks.fold(Variables::EMPTY, |doubles, &block| doubles | self.graph[block].whole.doubles)
    }

    fn unit(&self, role: Role, entries: &[usize], blocks: FxHashSet<usize>) -> Unit {
        Unit {
            role,
            entries: entries.iter().map(|&entry| self.graph[entry].start).collect(),
            size: self.graph.size(&blocks),
            blocks,
            convention: Convention::default(),
            is_standard: false,
            is_whole: false,
            base_case: None,
            inlining: 0,
            may_copy_loops: false,
        }
    }

    /// Adds a procedure or a part.
    fn add(&mut self, unit: Unit) {
        self.functions.extend(unit.entries.iter().map(|&entry| (entry, self.units.next_key())));
        self.units.push(unit);
    }

    /// The allowed blocks that `first` reaches, unless they hold more than `limit` steps.
    fn reach(&self, first: usize, limit: usize, allowed: impl Fn(usize) -> bool) -> Option<FxHashSet<usize>> {
        let (mut blocks, mut pending, mut size) = (FxHashSet::default(), vec![first], 0);
        while let Some(block) = pending.pop() {
            if allowed(block) && blocks.insert(block) {
                size += self.graph[block].steps.len();
                if size > limit {
                    return None;
                }
                pending.extend(self.graph.successors(block));
            }
        }
        Some(blocks)
    }

    /// The lifted blocks outside `blocks` that they jump to, in address order.
    fn exits(&self, blocks: &FxHashSet<usize>) -> Vec<usize> {
        let mut next: Vec<usize> = blocks.iter().flat_map(|&block| self.graph.successors(block)).collect();
        next.sort_unstable();
        next.dedup();
        let through_tables = next.iter().filter(|&&node| self.graph[node].is_dispatch() && !blocks.contains(&node));
        next.extend(through_tables.flat_map(|&node| self.graph.successors(node)).collect::<Vec<_>>());
        next.retain(|&to| !blocks.contains(&to) && !self.graph[to].is_dispatch() && self.graph[to].is_lifted());
        next.sort_unstable();
        next
    }
}
