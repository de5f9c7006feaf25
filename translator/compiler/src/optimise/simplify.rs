//! Constant folding, value numbering, and the use of what a branch or a check has already decided.
//!
//! ```text
//! v3 = add v1, 4                         v4 = load32 [v1 + 4]
//! v4 = load32 [v3]                       v6 = less v4, 0
//! v6 = less v4, 0                   =>   check trap v6
//! check trap v6                          jump block2
//! branch v6, block1, block2
//! ```
//!
//! Only pure nodes are merged or replaced. A check goes only when its condition is the constant zero, and an access
//! stays where it is, so every fault still happens, and in the same order.

use rustc_hash::FxHashMap;

use super::pass::Context;
use super::{clean, fold};
use crate::ir::cfg::{Cfg, Dominators, Visit};
use crate::ir::{
    Arguments, Binary, BlockId, Build, Compare, Exit, ExitKind, Function, Kind, PlaceId, Replacements, Span, Type,
    Unary, Value,
};

pub fn run(function: &mut Function, context: &Context) {
    clean::merge_params(function, &Cfg::new(function));
    for _ in 0..context.limits.simplify_rounds {
        let decided_branch = Simplifier::new(function, context).round();
        let cfg = Cfg::new(function);
        let merged_params = clean::merge_params(function, &cfg);
        clean::remove_dead(function, &cfg);
        clean::merge_blocks(function, &cfg);
        if !decided_branch && !merged_params {
            break;
        }
    }
}

type Computation = (Kind, Type, Arguments);

enum Undo {
    Computed(Computation),
    Decided(Value),
}

/// Its tables hold what is true in the block being visited.
struct Simplifier<'a> {
    function: &'a mut Function,
    context: &'a Context<'a>,
    replacements: Replacements,
    computed: FxHashMap<Computation, Value>,
    decided: FxHashMap<Value, Value>,
    undo: Vec<Undo>,
    body: Vec<Value>,
    place: PlaceId,
}

impl Build for Simplifier<'_> {
    fn function(&mut self) -> &mut Function {
        self.function
    }

    fn push(&mut self, kind: Kind, ty: Type, args: &[Value]) -> Value {
        self.compute(kind, ty, args, None)
    }
}

impl<'a> Simplifier<'a> {
    fn new(function: &'a mut Function, context: &'a Context) -> Self {
        let (replacements, computed, decided) = Default::default();
        Self {
            function,
            context,
            replacements,
            computed,
            decided,
            undo: Vec::new(),
            body: Vec::new(),
            place: PlaceId::default(),
        }
    }

    /// Gives whether any branch turned out to go one way only.
    fn round(mut self) -> bool {
        let cfg = Cfg::new(self.function);
        let (mut depths, mut decided_branch) = (Vec::new(), false);
        let dominators = Dominators::new(&cfg);
        for visit in dominators.preorder() {
            let Visit::Enter(block) = visit else {
                self.forget_since(depths.pop().expect("visits nest"));
                continue;
            };
            depths.push(self.undo.len());
            if let Some(edge) = dominators.only_entry(&cfg, block)
                && self.function[edge.from].exit.kind == ExitKind::Branch
            {
                // The edges may have changed places since `cfg` was made.
                let exit = &self.function[edge.from].exit;
                self.decide(exit.args[0], exit.edges[0].to == block);
            }
            for value in std::mem::take(&mut self.function[block].body) {
                self.visit_node(value);
            }
            decided_branch |= self.visit_exit(block);
            self.function[block].body = std::mem::take(&mut self.body);
        }
        decided_branch
    }

    fn forget_since(&mut self, depth: usize) {
        for undo in self.undo.drain(depth..) {
            match undo {
                Undo::Computed(computation) => self.computed.remove(&computation),
                Undo::Decided(value) => self.decided.remove(&value),
            };
        }
    }

    fn outcome(&mut self, condition: Value, holds: bool) -> Option<Value> {
        let known = !holds || fold::is_boolean(self.function, condition);
        (known && self.function.as_constant(condition).is_none()).then(|| self.constant_like(condition, holds.into()))
    }

    fn decide(&mut self, condition: Value, holds: bool) {
        let node = &self.function[condition];
        if let Kind::Compare(op) = node.kind
            && let Some(negated) = op.negated()
            && let Some(&opposite) = self.computed.get(&(Kind::Compare(negated), node.ty, node.args.clone()))
        {
            self.decide_one(opposite, !holds);
        }
        self.decide_one(condition, holds);
    }

    fn decide_one(&mut self, condition: Value, holds: bool) {
        // Code that cannot be reached may contradict what is known, which must still hold after it.
        if !self.decided.contains_key(&condition)
            && let Some(outcome) = self.outcome(condition, holds)
        {
            self.decided.insert(condition, outcome);
            self.undo.push(Undo::Decided(condition));
        }
    }

    fn current(&self, value: Value) -> Value {
        let value = self.replacements.resolve(value);
        self.decided.get(&value).copied().unwrap_or(value)
    }

    /// A pure computation's value. `existing` is a node that may be reused for it.
    fn compute(&mut self, kind: Kind, ty: Type, args: &[Value], existing: Option<Value>) -> Value {
        if let Some(simpler) = self.look_up(kind, args).or_else(|| fold::fold(self, kind, ty, args)) {
            return simpler;
        }
        let computation = (kind, ty, Arguments::from(args));
        if let Some(&known) = self.computed.get(&computation) {
            return self.current(known);
        }
        let value = existing.unwrap_or_else(|| self.function.node(kind, ty, args, self.place));
        self.function[value].args = computation.2.clone();
        self.body.push(value);
        self.computed.insert(computation.clone(), value);
        self.undo.push(Undo::Computed(computation));
        value
    }

    /// What one of the translation's tables holds at a constant index.
    fn look_up(&mut self, kind: Kind, args: &[Value]) -> Option<Value> {
        let key = self.function.as_constant(args[0])? as u32;
        let found = match kind {
            Kind::Unary(Unary::Lookup) => self.context.memory.table.get(key as usize).copied().unwrap_or(0).into(),
            Kind::Unary(Unary::Unmapped(Span { more: 0, .. })) => u32::from(!self.context.memory.is_mapped(key, 1)),
            _ => return None,
        };
        Some(self.int(found.into()))
    }

    fn visit_node(&mut self, value: Value) {
        let node = self.function[value].clone();
        let mut args: Arguments = node.args.iter().map(|&arg| self.current(arg)).collect();
        self.place = node.place;
        if node.kind.is_pure() {
            let simplest = self.compute(node.kind, node.ty, &args, Some(value));
            if simplest != value {
                self.replacements.insert(value, simplest);
            }
            return;
        }
        if let Kind::Check(_) = node.kind {
            args[0] = self.bare_condition(args[0]);
            if self.function.as_constant(args[0]) == Some(0) {
                return;
            }
            self.decide(args[0], false);
        }
        self.function[value].args = args;
        if node.kind.access().is_some() {
            self.fold_address(value);
        }
        self.body.push(value);
    }

    /// Moves the constant part of an address into the access, so that accesses can be compared by root.
    fn fold_address(&mut self, value: Value) {
        let address = self.function[value].args[0];
        let (root, offset) = match self.function.as_constant(address) {
            Some(constant) => (self.int(0), constant),
            None => self.function.split_offset(address),
        };
        let is_absolute = self.function.as_constant(root).is_some();
        let mut access = self.function[value].kind.access().expect("the node is an access").moved_by(offset);
        access.may_fault &= !(is_absolute && self.context.memory.is_mapped(access.offset as u32, access.bytes));
        self.function[value].args[0] = root;
        self.function[value].set_access(access);
    }

    /// A condition that is zero exactly when this one is.
    fn bare_condition(&self, condition: Value) -> Value {
        let node = &self.function[condition];
        let tests_flag = node.kind == Kind::Compare(Compare::NotEqual)
            && self.function.as_constant(node.args[1]) == Some(0)
            && self.function[node.args[0]].kind == Kind::Binary(Binary::And)
            && self.function[node.args[0]].ty == Type::I32;
        if tests_flag { self.current(node.args[0]) } else { condition }
    }

    fn visit_exit(&mut self, block: BlockId) -> bool {
        let mut exit = std::mem::take(&mut self.function[block].exit);
        exit.operands_mut().for_each(|operand| *operand = self.current(*operand));
        let constant = exit.args.first().and_then(|&arg| self.function.as_constant(arg));
        let only_edge = match (&exit.kind, constant) {
            (ExitKind::Branch, Some(condition)) => Some(usize::from(condition == 0)),
            (ExitKind::Branch, None) => self.simplify_branch(&mut exit),
            _ => None,
        };
        self.function[block].exit = match only_edge {
            Some(edge) => Exit::jump(exit.edges.swap_remove(edge), exit.place),
            None => exit,
        };
        only_edge.is_some()
    }

    /// Gives the edge to take if it makes no difference.
    fn simplify_branch(&mut self, exit: &mut Exit) -> Option<usize> {
        let tested = &self.function[exit.args[0]];
        if tested.kind == Kind::Compare(Compare::Equal)
            && self.function.as_constant(tested.args[1]) == Some(0)
            && fold::is_boolean(self.function, tested.args[0])
        {
            exit.args[0] = tested.args[0];
            exit.edges.swap(0, 1);
        }
        let node = &self.function[exit.args[0]];
        let negated = if let Kind::Compare(op) = node.kind { op.negated() } else { None };
        let opposite =
            negated.and_then(|op| self.computed.get(&(Kind::Compare(op), node.ty, node.args.clone())).copied());
        for (condition, holds_first) in [(exit.args[0], true)].into_iter().chain(opposite.map(|it| (it, false))) {
            for (edge, holds) in exit.edges.iter_mut().zip([holds_first, !holds_first]) {
                if let Some(outcome) = self.outcome(condition, holds) {
                    edge.args.iter_mut().filter(|arg| **arg == condition).for_each(|arg| *arg = outcome);
                }
            }
        }
        (exit.edges[0].to == exit.edges[1].to && exit.edges[0].args == exit.edges[1].args).then_some(0)
    }
}
