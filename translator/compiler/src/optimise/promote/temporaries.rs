//! Leaves out a loop's stores of temporaries that can be worked out again from other temporaries.
//!
//! A naive compiler gives each intermediate value a word of its own. Once loads have been forwarded, nothing in the loop
//! reads those words, but whatever follows the loop may, and so may a stray pointer. Keeping them all in registers would
//! only turn the stores into spills.
//!
//! ```text
//! store [t0], i                   store [t0], i            on the way out:
//! store [t1], i << 2        =>    ran |= 1                     if ran & 1:
//! store [t2], (i << 2) + 64                                        store [t1], load [t0] << 2
//!                                                                  store [t2], (load [t0] << 2) + 64
//! ```
//!
//! The stores of one block make a *run*, and those that stay are its *sources*. Each word has only one store in the loop,
//! and all the sources are stored together, where the run ends. So memory always holds the sources of the last whole run,
//! which determine its other words. A way out in the middle of a run also makes the stores that this turn has passed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::slots::SlotGroup;
use crate::ir::cfg::Cfg;
use crate::ir::loops::Loop;
use crate::ir::{Access, Binary, BlockId, Build, Cursor, Exit, Function, Kind, Local, Node, Type, Value, ssa};
use crate::optimise::alias::Reference;

/// The longest chain of operations by which a temporary is worked out again.
const DEEPEST: usize = 24;

struct Run {
    /// The nodes from its first store to its last.
    span: Vec<Value>,
    sources: Vec<Value>,
    derived: Vec<Value>,
}

/// For each load of a slot, an earlier one that gives the same. Forwarding has left both, for a pointer that was stored
/// through between them, but a pointer that hits a slot leaves the promoted loop.
type Repeats = FxHashMap<Value, Value>;

type Nodes = FxHashMap<Value, Node>;

pub struct Temporaries {
    runs: Vec<Run>,
    /// The number of each store's run.
    numbers: FxHashMap<Value, usize>,
    /// The loop's nodes before it was changed, each repeated load as the first.
    originals: Nodes,
    /// Has a bit for each run that has ended since memory was last up to date.
    ran: Local,
}

impl Temporaries {
    pub fn find(function: &Function, cfg: &Cfg, cycle: &Loop, groups: &[SlotGroup], ssa: &mut ssa::Builder) -> Self {
        let words: FxHashSet<_> = groups.iter().flat_map(|it| &it.temporaries).map(|it| key(it.reference)).collect();
        let is_temporary = |&value: &Value| Reference::of(function, value).is_some_and(|it| words.contains(&key(it)));
        let varying = if words.is_empty() { FxHashSet::default() } else { cycle.definitions(function) };
        let hot: Vec<BlockId> =
            cycle.blocks.iter().copied().filter(|&block| !words.is_empty() && !function[block].cold).collect();
        let bodies = hot.iter().map(|&block| &function[block].body);
        let stretches = bodies.flat_map(|body| body.split(|&value| matches!(function[value].kind, Kind::Call(_))));
        let repeats = repeats(function, cfg, &hot, groups);
        let node_of = |value: Value| {
            let mut node = function[value].clone();
            node.args.iter_mut().for_each(|arg| *arg = repeats.get(arg).copied().unwrap_or(*arg));
            (value, node)
        };
        let originals: Nodes = varying.into_iter().map(node_of).collect();
        let spans = stretches
            .filter_map(|it| Some(&it[it.iter().position(is_temporary)?..=it.iter().rposition(is_temporary)?]));
        let mut runs: Vec<Run> = spans.map(|span| Run::new(span, is_temporary, &originals)).collect();
        runs.retain(|run| !run.derived.is_empty());
        runs.sort_by_key(|run| std::cmp::Reverse(run.derived.len()));
        runs.truncate(u32::BITS as usize);
        let numbered = runs.iter().enumerate().flat_map(|(number, run)| run.stores().map(move |store| (store, number)));
        Self { numbers: numbered.collect(), runs, originals, ran: ssa.local(Type::I32) }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Notes that memory is up to date.
    pub fn reset(&self, cursor: &mut Cursor) {
        if !self.is_empty() {
            let none = cursor.int(0);
            cursor.push(Kind::Set(self.ran), Type::I32, &[none]);
        }
    }

    /// Appends what takes the place of `value`, if it is a store of a run. Gives whether it is.
    pub fn rewrite(&self, cursor: &mut Cursor, value: Value) -> bool {
        let Some(&number) = self.numbers.get(&value) else { return false };
        if self.runs[number].span.last() == Some(&value) {
            self.runs[number].sources.iter().for_each(|&source| self.store(cursor, source, |_, same| same));
            let before = cursor.push(Kind::Get(self.ran), Type::I32, &[]);
            let after = cursor.binary_with(Binary::Or, before, 1 << number);
            cursor.push(Kind::Set(self.ran), Type::I32, &[after]);
        }
        true
    }

    /// Appends the stores that the runs so far have left out. Gives the block to go on in, which takes the exit.
    pub fn write_back(&self, function: &mut Function, mut block: BlockId) -> BlockId {
        for (number, run) in self.runs.iter().enumerate() {
            let (place, cold) = (function[block].exit.place, function[block].cold);
            let (stores, after) = (function.new_block(cold), function.new_block(cold));
            let mut cursor = function.at(block, place);
            let ran = cursor.push(Kind::Get(self.ran), Type::I32, &[]);
            let has_run = cursor.binary_with(Binary::And, ran, 1 << number);
            function[after].exit =
                std::mem::replace(&mut function[block].exit, Exit::branch(has_run, stores, after, place));
            function[stores].exit = Exit::jump(after, place);
            let (mut cursor, mut known) = (function.at(stores, place), FxHashMap::default());
            for source in run.sources.iter().map(|source| &self.originals[source]) {
                known.insert(source.args[1], cursor.push(Kind::Load(safe(source)), source.ty, &source.args[..1]));
            }
            for &store in &run.derived {
                self.store(&mut cursor, store, |cursor, value| self.recompute(cursor, value, &mut known));
            }
            block = after;
        }
        block
    }

    /// Appends the stores that come before `access` in its run, if it is in one.
    pub fn catch_up(&self, cursor: &mut Cursor, access: Value) {
        let passed = self.runs.iter().find_map(|run| Some(&run.span[..run.span.iter().position(|&it| it == access)?]));
        let stores = passed.into_iter().flatten().filter(|value| self.numbers.contains_key(value));
        stores.for_each(|&store| self.store(cursor, store, |_, same| same));
    }

    fn store(&self, cursor: &mut Cursor, store: Value, contents: impl FnOnce(&mut Cursor, Value) -> Value) {
        let node = &self.originals[&store];
        let contents = contents(cursor, node.args[1]);
        cursor.push(Kind::Store(safe(node)), node.ty, &[node.args[0], contents]);
    }

    fn recompute(&self, cursor: &mut Cursor, value: Value, known: &mut FxHashMap<Value, Value>) -> Value {
        let (None, Some(node)) = (known.get(&value), self.originals.get(&value)) else {
            return known.get(&value).copied().unwrap_or(value);
        };
        let args: Vec<Value> = node.args.iter().map(|&arg| self.recompute(cursor, arg, known)).collect();
        let copy = cursor.push(node.kind, node.ty, &args);
        known.insert(value, copy);
        copy
    }
}

impl Run {
    fn new(span: &[Value], is_temporary: impl Fn(&Value) -> bool, varying: &Nodes) -> Self {
        let mut known = FxHashMap::default();
        let (derived, sources) = span.iter().copied().filter(is_temporary).partition(|store| {
            let contents = varying[store].args[1];
            let is_derived = follows(contents, varying, &mut known, DEEPEST);
            known.insert(contents, true);
            is_derived
        });
        Self { span: span.to_vec(), sources, derived }
    }

    fn stores(&self) -> impl Iterator<Item = Value> {
        self.sources.iter().chain(&self.derived).copied()
    }
}

/// What a block has loaded is still known in the blocks that only it leads to.
fn repeats(function: &Function, cfg: &Cfg, hot: &[BlockId], groups: &[SlotGroup]) -> Repeats {
    let slots = || groups.iter().flat_map(|group| &group.slots);
    let (mut at_end, mut repeats) = (FxHashMap::default(), Repeats::default());
    for &block in hot {
        let mut loaded: FxHashMap<_, Value> = match cfg.incoming(block) {
            [only] => at_end.get(&only.from).cloned().unwrap_or_default(),
            _ => FxHashMap::default(),
        };
        for &value in &function[block].body {
            let slot = Reference::of(function, value).filter(|&it| slots().any(|slot| slot.reference.is_same(it)));
            match (function[value].kind, slot.map(key)) {
                (Kind::Call(_), _) => loaded.clear(),
                (Kind::Load(_), Some(slot)) => _ = repeats.insert(value, *loaded.entry(slot).or_insert(value)),
                (_, Some(slot)) => _ = loaded.remove(&slot),
                _ => {}
            }
        }
        at_end.insert(block, loaded);
    }
    repeats
}

/// Whether `value` can be computed from invariants and what is `known` to be at hand, to which this adds.
fn follows(value: Value, varying: &Nodes, known: &mut FxHashMap<Value, bool>, depth: usize) -> bool {
    if let Some(&answer) = known.get(&value) {
        return answer;
    }
    let answer = varying.get(&value).is_none_or(|node| {
        depth > 0 && node.kind.is_pure() && node.args.iter().all(|&arg| follows(arg, varying, known, depth - 1))
    });
    known.insert(value, answer);
    answer
}

fn key(reference: Reference) -> (Value, i32) {
    (reference.root, reference.access.offset)
}

/// Promotion has shown that the word is there.
fn safe(store: &Node) -> Access {
    Access { may_fault: false, ..store.kind.access().expect("the node is a store") }
}
