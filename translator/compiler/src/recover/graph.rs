//! The program's control-flow graph: its basic blocks, and a node for each table that indirect jumps go through.
//!
//! All jumps with one table lead to its dispatch node, and that leads to the targets, so n jumps to n targets make 2n
//! edges. Tables that share a target are merged, so each target has one table.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use mariner_runtime::image::Address;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::guest::{Flow, Guess, Guest, Step};
use crate::ir::Variables;
use crate::options::Tuning;

pub struct GuestBlock {
    pub start: Address,
    /// The address of each step. A dispatch node has none.
    pub steps: Vec<Address>,
    /// The steps taken together; `flow` and `next` are those of the last.
    pub whole: Step,
    /// The registers whose values at the block's start a handler may see, or the interpreter need after a guard has failed.
    pub exposed: Variables,
    /// The blocks that can come next in the same procedure. A call is taken to return.
    pub successors: SmallVec<[usize; 2]>,
    /// What it calls. For all that may go through the table of entries, that is [`Graph::any_entry`].
    pub callee: Option<usize>,
}

impl GuestBlock {
    fn new(start: Address, flow: Flow) -> Self {
        let (steps, exposed, successors, callee) = Default::default();
        Self { start, steps, whole: Step::new(flow, start), exposed, successors, callee }
    }

    pub fn is_lifted(&self) -> bool {
        self.whole.flow.is_lifted()
    }

    pub fn is_dispatch(&self) -> bool {
        self.steps.is_empty()
    }

    /// Control has come straight from `entered_at`, with no way in between.
    fn append(&mut self, pc: Address, step: &Step, entered_at: Address) {
        let whole = &mut self.whole;
        if step.may_signal || step.guess.is_some_and(|guess| !matches!(guess, Guess::SetAt(at) if entered_at <= at)) {
            self.exposed |= Variables::ALL - whole.overwrites;
        }
        whole.reads |= step.reads - whole.overwrites;
        whole.writes |= step.writes;
        whole.overwrites |= step.overwrites;
        whole.doubles |= step.doubles;
        (whole.flow, whole.next, whole.linked_to) = (step.flow.clone(), step.next, step.linked_to);
        self.steps.push(pc);
    }
}

/// Every address that a block names is itself the start of a block.
pub struct Graph {
    /// In address order, with each dispatch node just after the last jump to it.
    pub blocks: Vec<GuestBlock>,
    /// A node that leads to all that is in the table of entries.
    pub any_entry: usize,
    /// The blocks that begin where nothing was seen to lead.
    pub unreached: Vec<usize>,
    numbers: FxHashMap<Address, usize>,
    /// The dispatch node of each block that is a table's target.
    dispatchers: FxHashMap<usize, usize>,
}

impl Graph {
    pub fn discover(guest: &dyn Guest, tuning: &Tuning) -> Self {
        let found = Exploration::of(guest, tuning.spoils_guesses);
        let (tables, merged_numbers) = merge(&found.tables);
        let mut in_order = found.blocks(tuning.limits.block);
        let mut last_jumps = vec![Address::default(); tables.len()];
        for block in &mut in_order {
            if let Flow::IndirectJump(table) = &mut block.whole.flow {
                *table = merged_numbers[table];
                last_jumps[*table] = block.start;
            }
        }
        let (mut blocks, mut numbers, mut nodes) = (Vec::new(), FxHashMap::default(), vec![0; tables.len()]);
        for block in in_order {
            let (start, flow) = (block.start, block.whole.flow.clone());
            numbers.insert(start, blocks.len());
            blocks.push(block);
            if let Flow::IndirectJump(table) = flow
                && last_jumps[table] == start
            {
                nodes[table] = blocks.len();
                blocks.push(GuestBlock::new(start, Flow::Dispatch(table)));
            }
        }
        let any_entry = blocks.len();
        for block in &mut blocks {
            block.successors = match block.whole.flow {
                Flow::IndirectJump(table) => smallvec![nodes[table]],
                Flow::Dispatch(table) => tables[table].iter().map(|target| numbers[target]).collect(),
                _ => direct_successors(&block.whole).iter().map(|next| numbers[next]).collect(),
            };
            block.callee = match block.whole.flow {
                Flow::Call(target) => Some(numbers[&target]),
                Flow::IndirectCall(_) | Flow::IndirectTailCall | Flow::Dispatch(_) | Flow::Elsewhere => Some(any_entry),
                _ => None,
            };
        }
        let successors = guest.callable().iter().map(|entry| numbers[entry]).collect();
        blocks.push(GuestBlock { successors, ..GuestBlock::new(Address::default(), Flow::Dispatch(tables.len())) });
        let targets = |&node: &usize| blocks[node].successors.iter().map(move |&target| (target, node));
        let dispatchers = nodes.iter().flat_map(targets).collect();
        let unreached = found.unreached.iter().map(|start| numbers[start]).collect();
        Self { blocks, any_entry, unreached, numbers, dispatchers }
    }

    /// The dispatch node that leads to a block, if one does.
    pub fn dispatcher(&self, block: usize) -> Option<usize> {
        self.dispatchers.get(&block).copied()
    }

    pub fn number(&self, start: Address) -> usize {
        self.numbers[&start]
    }

    pub fn find(&self, start: Address) -> Option<usize> {
        self.numbers.get(&start).copied()
    }

    pub fn successors(&self, block: usize) -> impl Iterator<Item = usize> {
        self[block].successors.iter().copied()
    }

    pub fn total_size(&self) -> usize {
        self.blocks.iter().map(|block| block.steps.len()).sum()
    }

    pub fn size<'a>(&self, blocks: impl IntoIterator<Item = &'a usize>) -> usize {
        blocks.into_iter().map(|&block| self[block].steps.len()).sum()
    }
}

impl Index<usize> for Graph {
    type Output = GuestBlock;
    fn index(&self, block: usize) -> &GuestBlock {
        &self.blocks[block]
    }
}

fn direct_successors(step: &Step) -> SmallVec<[Address; 2]> {
    match step.flow {
        Flow::Next | Flow::Call(_) | Flow::IndirectCall(_) => smallvec![step.next],
        Flow::Jump(target) => smallvec![target],
        Flow::Branch(target) => smallvec![target, step.next],
        _ => SmallVec::new(),
    }
}

/// Every reachable step, those that control can reach other than from the step before, and the guest's tables.
#[derive(Default)]
struct Exploration {
    steps: FxHashMap<Address, Step>,
    leaders: BTreeSet<Address>,
    tables: BTreeMap<usize, Vec<Address>>,
    unreached: Vec<Address>,
    spoils_guesses: bool,
}

impl Exploration {
    fn of(guest: &dyn Guest, spoils_guesses: bool) -> Self {
        let mut found = Self { spoils_guesses, ..Self::default() };
        for entry in [vec![guest.entry()], guest.handlers(), guest.callable(), guest.labels()].concat() {
            found.explore(guest, entry);
        }
        for pc in guest.steps() {
            if !found.steps.contains_key(&pc) {
                found.unreached.push(pc);
                found.explore(guest, pc);
            }
        }
        found
    }

    fn explore(&mut self, guest: &dyn Guest, root: Address) {
        self.leaders.insert(root);
        let mut pending = vec![root];
        while let Some(pc) = pending.pop() {
            if self.steps.contains_key(&pc) {
                self.leaders.insert(pc);
                continue;
            }
            let (mut step, known) = (guest.step(pc), pending.len());
            if self.spoils_guesses {
                spoil(&mut step, guest.entry());
            }
            pending.extend(direct_successors(&step));
            match step.flow {
                Flow::Call(_) | Flow::IndirectCall(_) => pending.extend(step.flow.callees()),
                Flow::IndirectJump(table) if !self.tables.contains_key(&table) => {
                    let mut targets = guest.jump_table(table);
                    // A jump that misses its table gets to these as quickly.
                    targets.retain(|&target| guest.step(target).flow.is_lifted() && !self.spoils_guesses);
                    pending.extend(&*self.tables.entry(table).or_insert(targets));
                }
                _ => {}
            }
            if step.flow != Flow::Next {
                self.leaders.extend(&pending[known..]);
            }
            self.steps.insert(pc, step);
        }
    }

    /// In address order. A step that is not lifted is a block of its own, where liveness is known.
    fn blocks(&self, longest: usize) -> Vec<GuestBlock> {
        let is_lifted = |pc: Address| self.steps[&pc].flow.is_lifted();
        let mut blocks = Vec::new();
        let mut pending: Vec<(Address, Address)> = self.leaders.iter().map(|&start| (start, start)).collect();
        while let Some((start, entered_at)) = pending.pop() {
            let mut block = GuestBlock::new(start, Flow::Next);
            block.append(start, &self.steps[&start], entered_at);
            while block.whole.flow == Flow::Next && !self.leaders.contains(&block.whole.next) {
                let pc = block.whole.next;
                if !is_lifted(pc) || block.steps.len() >= longest {
                    // A function may be entered where a long block was cut, but never at a step that is not lifted.
                    pending.push((pc, if is_lifted(pc) { pc } else { start }));
                    break;
                }
                block.append(pc, &self.steps[&pc], start);
            }
            blocks.push(block);
        }
        blocks.sort_unstable_by_key(|block| block.start);
        blocks
    }
}

/// See [`Tuning::spoils_guesses`].
fn spoil(step: &mut Step, wrong: Address) {
    step.linked_to = step.linked_to.and(Some(wrong));
    if let Flow::IndirectCall(guesses) = &mut step.flow {
        guesses.clear();
    }
}

/// Joins the tables that share a target, by union-find. Gives them, and the new number of each old one.
fn merge(tables: &BTreeMap<usize, Vec<Address>>) -> (Vec<Vec<Address>>, FxHashMap<usize, usize>) {
    fn find(parents: &mut [usize], mut table: usize) -> usize {
        while parents[table] != table {
            parents[table] = parents[parents[table]];
            table = parents[table];
        }
        table
    }
    let mut parents: Vec<usize> = (0..tables.len()).collect();
    let mut first_table = BTreeMap::new();
    for (table, targets) in tables.values().enumerate() {
        for &target in targets {
            let other = find(&mut parents, *first_table.entry(target).or_insert(table));
            let own = find(&mut parents, table);
            parents[own] = other;
        }
    }
    let mut by_root = FxHashMap::default();
    let mut number = |table: usize| {
        let next = by_root.len();
        *by_root.entry(find(&mut parents, table)).or_insert(next)
    };
    let numbers: FxHashMap<usize, usize> = tables.keys().zip(0..).map(|(&old, table)| (old, number(table))).collect();
    let mut merged = vec![Vec::new(); numbers.values().max().map_or(0, |last| last + 1)];
    first_table.into_iter().for_each(|(target, table)| merged[number(table)].push(target));
    (merged, numbers)
}
