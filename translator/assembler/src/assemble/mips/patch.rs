//! The places that wait for a label's address, and the bits that each takes of it.

use std::borrow::Cow;

use mariner_runtime::image::{Address, FileId, Span};
use mariner_runtime::mips::operand::Operand;

use super::macro_table::CallId;

/// A label that is waiting for its address.
pub struct Use<'s> {
    pub name: Cow<'s, str>,
    pub span: Span,
    pub unit: FileId,
    pub call: Option<CallId>,
    pub patch: Patch,
}

#[derive(Clone, Copy)]
pub enum Patch {
    /// Into the text word of that index, which lies at `pc`.
    Word {
        index: usize,
        pc: Address,
        part: Part,
        addend: i32,
    },
    Data {
        address: Address,
        size: usize,
        addend: i32,
    },
}

/// What an instruction holds of a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Low,
    High,
    /// The high half to which a sign-extended low half is added.
    HighForOffset,
    /// The same, where `%hi` asks for it, and so perhaps not for a load or a store.
    Hi,
    /// The distance from `$gp`, which linking puts in the value's place.
    GpRelative,
    Branch,
    Jump,
}

impl Part {
    /// The bits to put in the word at `pc`.
    pub fn of(self, value: u32, pc: Address) -> u32 {
        match self {
            Self::Low | Self::GpRelative => value & 0xffff,
            Self::High => value >> 16,
            Self::HighForOffset | Self::Hi => value.wrapping_add(0x8000) >> 16,
            Self::Branch => Operand::BranchTarget.encode(branch_distance(value, pc) as u32),
            Self::Jump => Operand::JumpTarget.encode(value >> 2),
        }
    }
}

/// In words, from the one after `pc`.
pub fn branch_distance(target: u32, pc: Address) -> i32 {
    target.wrapping_sub(pc.offset(4).0) as i32 >> 2
}
