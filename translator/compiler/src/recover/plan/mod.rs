//! Which native functions to make, of which blocks, and which registers each takes and gives.
//!
//! A procedure is one function. What it cannot hold goes into parts, which reach each other by tail calls: the rest of
//! a very long procedure, and long code that several share. Loops are compiled once more, for the interpreter to enter.
//! Each block is in one procedure or part, plus copies that limits bound, so the plan is linear in the program's size.

mod base_case;
mod convention;
mod loop_entries;
mod parts;
mod procedures;

use cranelift_entity::PrimaryMap;
use mariner_runtime::image::Address;
use rustc_hash::{FxHashMap, FxHashSet};

use super::directory::Directory;
use super::graph::Graph;
use super::loops::{self, GuestLoop};
use super::summary::{self, Summary};
use crate::guest::{Convention, Flow, Guest};
use crate::ir::{FunctionId, Variables};
use crate::options::Settings;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Procedure,
    Part,
    /// Only one loop, for the interpreter to enter. Leaving the loop goes back to the interpreter.
    Loop,
}

/// The guest code of one native function.
pub struct Unit {
    pub role: Role,
    /// With more than one, the function reads the address to start at from `Variable::TARGET`.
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
}

pub struct Plan {
    pub graph: Graph,
    pub summaries: Vec<Summary>,
    /// The first starts the program.
    pub units: PrimaryMap<FunctionId, Unit>,
    pub directory: Directory,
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
    /// The host can return `most_results` guest registers in its own.
    pub fn new(guest: &dyn Guest, settings: &Settings, most_results: usize) -> Self {
        let (options, limits) = (&settings.options, &settings.tuning.limits);
        let mut graph = Graph::discover(guest, limits.block);
        if settings.scope.is_some() {
            // An indirect call may lead to any other increment.
            let any_callee = graph.any_callee;
            graph.blocks[any_callee].whole.writes = guest.registers();
        }
        summary::demote_endless_calls(&mut graph);
        let counters = options.counters();
        let always = if options.exact_state { guest.registers() | counters } else { counters };
        let live_anywhere = guest.ever_read() | always;
        let mut plan = Self {
            summaries: summary::summarise(&graph, guest.registers(), live_anywhere, always),
            in_loop: vec![false; graph.blocks.len()],
            breaks_cycle: vec![false; graph.blocks.len()],
            graph,
            units: PrimaryMap::new(),
            directory: Directory::default(),
            standard: Convention::default(),
            live_anywhere,
            counters,
            functions: FxHashMap::default(),
        };
        let loops = loops::find(&plan.graph, limits.loop_depth);
        loops.iter().flat_map(|found| &found.blocks).for_each(|&block| plan.in_loop[block] = true);
        loops.iter().for_each(|found| plan.break_cycles(found));
        let entries = plan.procedure_entries(guest, &loops);
        let parts = plan.cut_into_parts(&entries, &loops, limits);
        plan.add_procedures(&entries, &parts, limits);
        plan.add_parts(&parts);
        plan.choose_conventions(guest.usual_convention(), most_results);
        plan.add_loop_entries(loops, settings);
        plan.directory = plan.directory(guest);
        plan
    }

    /// Every cycle passes the head of a loop, or else a jump backwards in a loop that was not searched further.
    fn break_cycles(&mut self, found: &GuestLoop) {
        self.breaks_cycle[found.head] = true;
        for &block in found.blocks.iter().filter(|_| found.hides_loops) {
            self.graph.successors(block).filter(|&to| to <= block).for_each(|to| self.breaks_cycle[to] = true);
        }
    }

    fn directory(&self, guest: &dyn Guest) -> Directory {
        let callable = self.graph.successors(self.graph.any_callee).map(|block| self.graph[block].start);
        let function_at = |entry| self.function_at(entry).filter(|&id| self.units[id].is_standard);
        Directory::new(&self.graph.tables, callable, function_at, guest.alignment_bits())
    }

    /// The procedure or part that can be entered at an address.
    pub fn function_at(&self, entry: Address) -> Option<FunctionId> {
        self.functions.get(&entry).copied()
    }

    pub fn summary(&self, start: Address) -> Summary {
        self.summaries[self.graph.number(start)]
    }

    pub fn is_in_loop(&self, block: usize) -> bool {
        self.in_loop[block]
    }

    /// Every cycle holds a block for which this is true.
    pub fn breaks_cycle(&self, block: usize) -> bool {
        self.breaks_cycle[block]
    }

    pub fn makes_calls(&self, unit: &Unit) -> bool {
        unit.blocks.iter().any(|&block| self.graph[block].callee.is_some())
    }

    pub fn makes_tail_calls(&self, unit: &Unit) -> bool {
        !unit.is_whole || unit.blocks.iter().any(|&block| self.graph[block].whole.flow == Flow::IndirectTailCall)
    }

    pub fn has_loop(&self, unit: &Unit) -> bool {
        unit.blocks.iter().any(|&block| self.in_loop[block])
    }

    /// The procedures that a block calls directly, or after testing for them.
    pub fn callees(&self, block: usize) -> impl Iterator<Item = FunctionId> {
        self.graph[block].whole.flow.callees().iter().filter_map(|&target| self.function_at(target))
    }

    /// The float registers that `unit`, or a procedure that it may inline, uses as doubles.
    pub fn doubles_near(&self, unit: &Unit, largest_inlined: usize) -> Variables {
        let callees: FxHashSet<FunctionId> = unit.blocks.iter().flat_map(|&block| self.callees(block)).collect();
        let inlinable = callees.into_iter().map(|id| &self.units[id]).filter(|callee| callee.size <= largest_inlined);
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

    /// The translated blocks outside `blocks` that they jump to, in address order.
    fn exits(&self, blocks: &FxHashSet<usize>) -> Vec<usize> {
        let mut next: Vec<usize> = blocks.iter().flat_map(|&block| self.graph.successors(block)).collect();
        next.sort_unstable();
        next.dedup();
        let through_tables = next.iter().filter(|&&node| self.graph[node].is_dispatch() && !blocks.contains(&node));
        next.extend(through_tables.flat_map(|&node| self.graph.successors(node)).collect::<Vec<_>>());
        next.retain(|&to| !blocks.contains(&to) && !self.graph[to].is_dispatch() && !self.graph[to].is_interpreted());
        next.sort_unstable();
        next
    }
}
