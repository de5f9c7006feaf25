//! Whether two guest accesses can touch the same byte.

use crate::ir::{Access, Area, Function, Kind, MemoryUse, Value};

/// The bytes that a load or a store names. All absolute ones have the same root, zero.
#[derive(Clone, Copy)]
pub struct Reference {
    pub root: Value,
    pub access: Access,
    pub is_absolute: bool,
}

impl Reference {
    /// Where `value` loads or stores in the guest's memory, if it does.
    pub fn of(function: &Function, value: Value) -> Option<Self> {
        let node = &function[value];
        let access = node.kind.access().filter(|access| access.area != Area::Marks)?;
        Some(Self { root: node.args[0], access, is_absolute: function.as_constant(node.args[0]).is_some() })
    }

    pub fn is_named(self) -> bool {
        self.is_absolute && self.access.area != Area::Unnamed
    }

    pub fn is_same(self, other: Self) -> bool {
        (self.root, self.access.offset, self.access.bytes) == (other.root, other.access.offset, other.access.bytes)
    }

    pub fn may_overlap(self, other: Self) -> bool {
        if self.root == other.root {
            return self.access.overlaps(other.access);
        }
        let misses = |a: Self, b: Self| a.is_named() && b.access.area == Area::Unnamed;
        !misses(self, other) && !misses(other, self)
    }
}

/// Whether `value` may change what is at `reference`.
pub fn may_change(function: &Function, value: Value, reference: Reference) -> bool {
    match function[value].kind {
        Kind::Store(_) => Reference::of(function, value).is_some_and(|stored| stored.may_overlap(reference)),
        Kind::Call(callee) => callee.memory_use() == MemoryUse::Writes,
        _ => false,
    }
}
