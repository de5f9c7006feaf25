//! SSA construction, for mutable locals and for values that copying a loop has given several definitions.
//!
//! ```text
//! block1: set local0, 1; jump block3        block1: jump block3(1)
//! block2: set local0, v7; jump block3   =>  block2: jump block3(v7)
//! block3: v9 = get local0                   block3(v9):
//! ```
//!
//! Each local is solved alone, over just the blocks where it is live, so the work is the size of the live ranges. A
//! loop's header gets a parameter even where the loop leaves the local alone; `clean::merge_params` removes those.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;

use super::cfg::Cfg;
use super::{BlockId, Function, Kind, Local, Replacements, Type, Value};

/// Hands out locals. A pass calls [`Builder::finish`] once, when it has changed all that it will.
#[derive(Default)]
pub struct Builder {
    types: PrimaryMap<Local, Type>,
    /// A value and its copies are all definitions of one local.
    copied: SecondaryMap<Value, Option<Local>>,
}

/// Where one local is written and read.
#[derive(Clone, Default)]
struct Occurrences {
    /// What it holds at the end of each block that writes it.
    definitions: Vec<(BlockId, Value)>,
    /// Nodes that stand for what it holds at the start of a block.
    uses: Vec<(BlockId, Value)>,
}

impl Builder {
    /// A local that is read before it is set gives zero.
    pub fn local(&mut self, ty: Type) -> Local {
        self.types.push(ty)
    }

    pub(super) fn add_copy(&mut self, original: Value, copy: Value, ty: Type) {
        let local = self.copied[original].unwrap_or_else(|| self.local(ty));
        (self.copied[original], self.copied[copy]) = (Some(local), Some(local));
    }

    pub fn finish(self, function: &mut Function) {
        if self.types.is_empty() {
            return;
        }
        let cfg = Cfg::new(function);
        let mut replacements = Replacements::default();
        let mut occurrences = SecondaryMap::new();
        cfg.order.iter().for_each(|&block| self.scan(function, block, &mut occurrences, &mut replacements));
        let mut solver = Solver { states: function.block_map(State::default()), function, cfg: &cfg, replacements };
        for (local, occurrences) in occurrences.iter().filter(|(_, found)| !found.uses.is_empty()) {
            solver.solve(local, self.types[local], occurrences);
        }
        solver.replacements.apply(solver.function, &cfg.order);
    }

    /// Resolves the reads that follow a write in the same block, and notes the rest.
    fn scan(
        &self,
        function: &mut Function,
        block: BlockId,
        occurrences: &mut SecondaryMap<Local, Occurrences>,
        replacements: &mut Replacements,
    ) {
        let mut current: FxHashMap<Local, Value> = FxHashMap::default();
        let mut written = Vec::new();
        let mut body = std::mem::take(&mut function[block].body);
        let mut read = |function: &mut Function, current: &mut FxHashMap<Local, Value>, local: Local| {
            *current.entry(local).or_insert_with(|| {
                let at_start = function.node(Kind::Get(local), self.types[local], &[], Default::default());
                occurrences[local].uses.push((block, at_start));
                at_start
            })
        };
        for &param in &function[block].params {
            current.extend(self.copied[param].map(|local| (local, param)));
            written.extend(self.copied[param]);
        }
        body.retain(|&value| {
            for index in 0..function[value].args.len() {
                if let Some(local) = self.copied[function[value].args[index]] {
                    function[value].args[index] = read(function, &mut current, local);
                }
            }
            let kind = function[value].kind;
            if let Kind::Get(local) = kind {
                replacements.insert(value, read(function, &mut current, local));
            }
            let set = if let Kind::Set(local) = kind { Some((local, function[value].args[0])) } else { None };
            for (local, contents) in set.into_iter().chain(self.copied[value].map(|local| (local, value))) {
                current.insert(local, contents);
                written.push(local);
            }
            !matches!(kind, Kind::Get(_) | Kind::Set(_))
        });
        function[block].body = body;
        let mut exit = std::mem::take(&mut function[block].exit);
        for operand in exit.operands_mut() {
            if let Some(local) = self.copied[*operand] {
                *operand = read(function, &mut current, local);
            }
        }
        function[block].exit = exit;
        for local in written {
            occurrences[local].definitions.extend(current.remove(&local).map(|value| (block, value)));
        }
    }
}

/// What is known of a block for the local being solved. Each field names that local, so that nothing needs clearing.
#[derive(Clone, Copy, Default)]
struct State {
    live: Option<Local>,
    at_start: Value,
    defines: Option<Local>,
    at_end: Value,
}

struct Solver<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    replacements: Replacements,
    states: SecondaryMap<BlockId, State>,
}

impl Solver<'_> {
    fn solve(&mut self, local: Local, ty: Type, occurrences: &Occurrences) {
        for &(block, value) in &occurrences.definitions {
            (self.states[block].defines, self.states[block].at_end) = (Some(local), value);
        }
        let (cfg, mut merges) = (self.cfg, Vec::new());
        for block in self.live_blocks(local, occurrences) {
            let mut entering = cfg.incoming(block).iter().map(|edge| self.at_end(local, edge.from));
            let first = if cfg.is_revisited(block) { None } else { entering.next() };
            self.states[block].at_start = match first.filter(|&first| entering.all(|other| other == first)) {
                Some(same) => same,
                None if block == Function::ENTRY => self.function.constant(ty, 0),
                None => {
                    merges.push(block);
                    self.function.add_param(block, ty)
                }
            };
        }
        for &edge in merges.iter().flat_map(|&block| cfg.incoming(block)) {
            let value = self.at_end(local, edge.from);
            self.function.edge_mut(edge).args.push(value);
        }
        occurrences.uses.iter().for_each(|&(block, node)| self.replacements.insert(node, self.states[block].at_start));
    }

    /// The blocks at whose start the local is live, in reverse postorder.
    fn live_blocks(&mut self, local: Local, occurrences: &Occurrences) -> Vec<BlockId> {
        let (mut live, mut pending): (_, Vec<_>) = (Vec::new(), occurrences.uses.iter().map(|it| it.0).collect());
        while let Some(block) = pending.pop() {
            if self.states[block].live.replace(local) != Some(local) {
                live.push(block);
                let sources = self.cfg.incoming(block).iter().map(|edge| edge.from);
                pending.extend(sources.filter(|&source| self.states[source].defines != Some(local)));
            }
        }
        live.sort_unstable_by_key(|&block| self.cfg.position(block));
        live
    }

    fn at_end(&self, local: Local, block: BlockId) -> Value {
        let state = self.states[block];
        self.replacements.resolve(if state.defines == Some(local) { state.at_end } else { state.at_start })
    }
}
