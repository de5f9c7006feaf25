//! The kinds of MIPS instruction, and what a load or store moves.

use crate::Access;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Arithmetic, logic and moves on the general registers, HI and LO.
    Integer,
    /// Of integers or floats, as is `Divide`.
    Multiply,
    Divide,
    /// The rest of coprocessor 1's arithmetic, comparisons, conversions and moves.
    Float,
    LoadStore(MemoryAccess),
    /// Conditional, and does not link.
    Branch,
    /// Unconditional, and does not link.
    Jump,
    /// A branch or jump that links.
    Call,
    Trap,
    System,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryAccess {
    pub direction: Access,
    /// The size of the value, or the most that a partial access moves.
    pub bytes: u32,
    /// Whether it takes any address, and moves the bytes between there and one end of the word, as `lwl` does.
    pub is_partial: bool,
}

impl MemoryAccess {
    /// How many bytes it is sure to touch from its address on. The address must be a multiple of this.
    pub const fn least_bytes(self) -> u32 {
        if self.is_partial { 1 } else { self.bytes }
    }
}

pub(super) const fn load(bytes: u32) -> Class {
    Class::LoadStore(MemoryAccess { direction: Access::Load, bytes, is_partial: false })
}

pub(super) const fn store(bytes: u32) -> Class {
    Class::LoadStore(MemoryAccess { direction: Access::Store, bytes, is_partial: false })
}

pub(super) const fn part(direction: Access) -> Class {
    Class::LoadStore(MemoryAccess { direction, bytes: 4, is_partial: true })
}
