//! The optimiser's own SSA form, which lies between guest words and Cranelift IR.
//!
//! It exists because Cranelift cannot know which guest accesses alias or which checks are needless.
//! A value is the node that computes it, blocks take parameters in place of phis, and constants belong to no block.
//! [`verify`] holds the invariants, and [`text`] prints a function.

mod build;
pub mod cfg;
pub mod copy;
mod kind;
pub mod loops;
mod memory;
pub mod ssa;
pub mod text;
mod variables;
pub mod verify;

use std::ops;

pub use build::{Build, Cursor};
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
pub use kind::*;
use mariner_runtime::image::Address;
pub use memory::{MemoryMap, PAGE_BITS};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub use variables::{Variable, Variables};

macro_rules! entities {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    )*};
}

entities! {
    Value "v";
    BlockId "block";
    PlaceId "place";
    /// A mutable variable, which exists only until [`ssa::Builder`] has run.
    Local "local";
}

pub type Arguments = SmallVec<[Value; 4]>;

/// A guest instruction, and the call through which it was inlined.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub pc: Address,
    pub caller: Option<PlaceId>,
    pub is_call: bool,
    /// Whether this is the instruction's own work, and not what moves registers before or after it.
    pub is_statement: bool,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    pub ty: Type,
    pub args: Arguments,
    pub place: PlaceId,
}

impl Node {
    /// Changes a load or a store. One that cannot fault has no use for the fuel.
    pub fn set_access(&mut self, access: Access) {
        let is_load = matches!(self.kind, Kind::Load(_));
        self.kind = if is_load { Kind::Load(access) } else { Kind::Store(access) };
        if !access.may_fault {
            self.args.truncate(if is_load { 1 } else { 2 });
        }
    }
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub to: BlockId,
    pub args: Vec<Value>,
}

impl From<BlockId> for Edge {
    fn from(to: BlockId) -> Self {
        Self { to, args: Vec::new() }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ExitKind {
    Jump,
    /// Takes the first edge if its argument is not zero.
    Branch,
    /// Takes the edge that its argument numbers, or the last if there is no such edge.
    Table,
    /// The arguments are the guest address to go on at, then the function's results.
    #[default]
    Return,
    /// Passes its arguments to a function that takes this one's place on the host's stack, and gives the same results.
    TailCall(Callee),
}

#[derive(Clone, Debug, Default)]
pub struct Exit {
    pub kind: ExitKind,
    pub args: Arguments,
    pub edges: Vec<Edge>,
    pub place: PlaceId,
}

impl Exit {
    pub fn jump(edge: impl Into<Edge>, place: PlaceId) -> Self {
        Self { kind: ExitKind::Jump, args: Arguments::new(), edges: vec![edge.into()], place }
    }

    pub fn branch(condition: Value, taken: impl Into<Edge>, other: impl Into<Edge>, place: PlaceId) -> Self {
        Self { kind: ExitKind::Branch, args: [condition][..].into(), edges: vec![taken.into(), other.into()], place }
    }

    /// What a branch tests.
    pub fn condition(&self) -> Option<Value> {
        (self.kind == ExitKind::Branch).then(|| self.args[0])
    }

    pub fn operands(&self) -> impl Iterator<Item = Value> {
        self.args.iter().chain(self.edges.iter().flat_map(|edge| &edge.args)).copied()
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.args.iter_mut().chain(self.edges.iter_mut().flat_map(|edge| &mut edge.args))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub params: Vec<Value>,
    pub body: Vec<Value>,
    pub exit: Exit,
    /// Rarely run: laid out last, and not worth optimising.
    pub cold: bool,
}

/// Block 0 is the entry, and no edge leads to it. Blocks that it does not reach are garbage.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub nodes: PrimaryMap<Value, Node>,
    pub blocks: PrimaryMap<BlockId, Block>,
    pub places: PrimaryMap<PlaceId, Place>,
    constants: FxHashMap<(Type, i64), Value>,
}

impl Function {
    pub const ENTRY: BlockId = BlockId(0);

    pub fn new_block(&mut self, cold: bool) -> BlockId {
        self.blocks.push(Block { cold, ..Block::default() })
    }

    /// A map with room for every block. Growing one by a block at a time takes longer than most uses of it.
    pub fn block_map<T: Clone>(&self, default: T) -> SecondaryMap<BlockId, T> {
        sized_map(self.blocks.len(), default)
    }

    /// A map with room for every value.
    pub fn value_map<T: Clone>(&self, default: T) -> SecondaryMap<Value, T> {
        sized_map(self.nodes.len(), default)
    }

    /// A node that is in no block yet.
    pub fn node(&mut self, kind: Kind, ty: Type, args: &[Value], place: PlaceId) -> Value {
        self.nodes.push(Node { kind, ty, args: args.into(), place })
    }

    pub fn add_param(&mut self, block: BlockId, ty: Type) -> Value {
        let param = self.node(Kind::Param, ty, &[], PlaceId(0));
        self[block].params.push(param);
        param
    }

    /// Equal constants are one value. Floats are given by their bits.
    pub fn constant(&mut self, ty: Type, bits: i64) -> Value {
        let bits = ty.wrap(bits);
        if let Some(known) = self.existing_constant(ty, bits) {
            return known;
        }
        let value = self.node(Kind::Const(bits), ty, &[], PlaceId(0));
        self.constants.insert((ty, bits), value);
        value
    }

    /// The constant with these bits, if the function has it.
    pub fn existing_constant(&self, ty: Type, bits: i64) -> Option<Value> {
        self.constants.get(&(ty, ty.wrap(bits))).copied()
    }

    /// The constant's value, sign-extended from its type.
    pub fn as_constant(&self, value: Value) -> Option<i64> {
        match self[value].kind {
            Kind::Const(bits) => Some(bits),
            _ => None,
        }
    }

    /// The operands of `value` if it is `x op constant`.
    pub fn as_binary_constant(&self, value: Value, op: Binary) -> Option<(Value, i64)> {
        let node = &self[value];
        (node.kind == Kind::Binary(op)).then(|| Some((node.args[0], self.as_constant(node.args[1])?)))?
    }

    /// `value` as a sum of another value and a constant, which may be zero.
    pub fn split_offset(&self, value: Value) -> (Value, i64) {
        self.as_binary_constant(value, Binary::Add).unwrap_or((value, 0))
    }

    /// The tests that must all hold for a check or a guard to fail. There are two if if-conversion has taken it out of
    /// an arm of a branch: its own, and then whether that arm would have run.
    pub fn tests(&self, condition: Value) -> Arguments {
        let node = &self[condition];
        let is_test = |&arg: &Value| matches!(self[arg].kind, Kind::Compare(_) | Kind::Overflows(_));
        let has_two = node.kind == Kind::Binary(Binary::And) && node.args.iter().all(is_test);
        if has_two { node.args.clone() } else { [condition][..].into() }
    }

    /// The condition under which a hot block goes to a cold one, if it ends in such a branch.
    pub fn guard(&self, block: BlockId) -> Option<Value> {
        let Block { exit, cold, .. } = &self[block];
        exit.condition().filter(|_| !cold && self[exit.edges[0].to].cold && !self[exit.edges[1].to].cold)
    }

    /// Whether the block ends by testing the fuel.
    pub fn tests_fuel(&self, block: BlockId) -> bool {
        self[block].exit.condition().is_some_and(|test| self[test].kind == Kind::Unary(Unary::FuelSpent))
    }

    /// The addresses of the guest calls that are in progress at a place, innermost first: its own if it is a call, and
    /// those through which it was inlined.
    pub fn calls_at(&self, place: PlaceId) -> impl Iterator<Item = Address> {
        let places = std::iter::successors(Some(self[place]), |inner| inner.caller.map(|caller| self[caller]));
        places.filter(|place| place.is_call).map(|call| call.pc)
    }

    /// Appends nodes to `block`.
    pub fn at(&mut self, block: BlockId, place: PlaceId) -> Cursor<'_> {
        Cursor { function: self, block, place }
    }

    /// Puts an empty block on an edge and returns it.
    pub fn split_edge(&mut self, from: BlockId, edge: usize) -> BlockId {
        let cold = self[from].cold || self[self[from].exit.edges[edge].to].cold;
        let middle = self.new_block(cold);
        let onward = std::mem::replace(&mut self[from].exit.edges[edge], middle.into());
        self[middle].exit = Exit::jump(onward, self[from].exit.place);
        middle
    }

    /// How many nodes the hot ones of `blocks` hold, not counting those that count steps.
    pub fn hot_work(&self, blocks: &[BlockId]) -> usize {
        let nodes = blocks.iter().filter(|&&block| !self[block].cold).flat_map(|&block| &self[block].body);
        nodes
            .filter(|&&value| self[value].ty != Type::Counter && self[value].kind != Kind::Unary(Unary::FuelSpent))
            .count()
    }

    /// Rewrites every operand in `block`.
    pub fn map_operands(&mut self, block: BlockId, mut map: impl FnMut(Value) -> Value) {
        for position in 0..self[block].body.len() {
            self.map_arguments(self[block].body[position], &mut map);
        }
        self[block].exit.operands_mut().for_each(|arg| *arg = map(*arg));
    }

    /// Rewrites the arguments of one node. Passes replace operands only through this, so that an address that becomes
    /// a constant always moves into its access's offset: two absolute accesses then have the same root, zero, and
    /// comparing their offsets tells whether they overlap.
    pub fn map_arguments(&mut self, value: Value, mut map: impl FnMut(Value) -> Value) {
        self[value].args.iter_mut().for_each(|arg| *arg = map(*arg));
        if let Some(access) = self[value].kind.access()
            && let Some(address) = self.as_constant(self[value].args[0]).filter(|&address| address != 0)
        {
            self[value].args[0] = self.constant(Type::I32, 0);
            self[value].set_access(access.moved_by(address));
        }
    }
}

fn sized_map<K: EntityRef, T: Clone>(length: usize, default: T) -> SecondaryMap<K, T> {
    let mut map = SecondaryMap::with_default(default);
    map.resize(length);
    map
}

/// Values that have been replaced by others.
#[derive(Default)]
pub struct Replacements(SecondaryMap<Value, Option<Value>>);

impl Replacements {
    pub fn insert(&mut self, old: Value, new: Value) {
        self.0[old] = Some(new);
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(new) = self.0[value] {
            value = new;
        }
        value
    }

    pub fn apply(&self, function: &mut Function, blocks: &[BlockId]) {
        if !self.0.is_empty() {
            blocks.iter().for_each(|&block| function.map_operands(block, |value| self.resolve(value)));
        }
    }
}

macro_rules! indexed_by {
    ($index:ty, $field:ident, $output:ty) => {
        impl ops::Index<$index> for Function {
            type Output = $output;
            fn index(&self, id: $index) -> &$output {
                &self.$field[id]
            }
        }

        impl ops::IndexMut<$index> for Function {
            fn index_mut(&mut self, id: $index) -> &mut $output {
                &mut self.$field[id]
            }
        }
    };
}

indexed_by!(Value, nodes, Node);
indexed_by!(BlockId, blocks, Block);
indexed_by!(PlaceId, places, Place);
