//! What is known about the value in each register and word, beside the value itself.

use mariner_runtime::image::Address;
use mariner_runtime::mips::{Register, RegisterSet};
use rustc_hash::FxHashMap;

use crate::step::Storage;

/// Why a value means nothing. Copying such a value is harmless; computing with it is the mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Junk {
    /// `copied_at` is the move that took the value out of the register, if one did.
    NeverSet {
        register: Register,
        copied_at: Option<Address>,
    },
    StackWord {
        address: Address,
        loaded_at: Address,
    },
    Clobbered {
        register: Register,
        call: Address,
        changed_at: Option<Address>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tag {
    #[default]
    Plain,
    Junk(Junk),
    /// An address made from the label of this index.
    Array(usize),
    /// An address in the array of this index among those that a grader gave.
    Given(usize),
    /// An address made from what sbrk gave.
    Heap,
}

impl Tag {
    pub fn is_pointer(self) -> bool {
        matches!(self, Self::Array(_) | Self::Given(_) | Self::Heap)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Word {
    pub tag: Tag,
    /// A local variable of a procedure that has returned.
    pub is_stale: bool,
}

pub(super) struct Shadow {
    registers: [Tag; Register::COUNT],
    /// The registers whose tags are junk.
    junk: RegisterSet,
    /// Every stack word that has been stored, and any other word whose tag is not plain.
    pub words: FxHashMap<Address, Word>,
}

impl Shadow {
    pub fn new(set: RegisterSet) -> Self {
        let mut shadow =
            Self { registers: [Tag::Plain; Register::COUNT], junk: RegisterSet::EMPTY, words: FxHashMap::default() };
        for register in Register::all().filter(|register| !set.contains(*register)) {
            shadow.set(register, Tag::Junk(Junk::NeverSet { register, copied_at: None }));
        }
        shadow
    }

    pub fn get(&self, register: Register) -> Tag {
        self.registers[register.index()]
    }

    pub fn junk(&self) -> RegisterSet {
        self.junk
    }

    #[inline(always)]
    pub fn set(&mut self, register: Register, tag: Tag) {
        if register == Register::ZERO {
            return;
        }
        match (std::mem::replace(&mut self.registers[register.index()], tag), tag) {
            (_, Tag::Junk(_)) => self.junk |= RegisterSet::of(register),
            (Tag::Junk(_), _) => self.junk = self.junk - RegisterSet::of(register),
            _ => {}
        }
    }

    pub fn trust(&mut self, storage: Storage) {
        match storage {
            Storage::Register(register) => self.set(register, Tag::Plain),
            Storage::Double(even) => {
                [even, Register::float(even.index() as u32 + 1)].into_iter().for_each(|it| self.set(it, Tag::Plain));
            }
            Storage::Word(address) => _ = self.words.insert(address, Word::default()),
            _ => {}
        }
    }

    /// Makes every copy of a reported value plain, so that one mistake gives one report.
    pub fn forgive(&mut self, junk: Junk) {
        let same = |other: Junk| match (junk, other) {
            (Junk::NeverSet { register, .. }, Junk::NeverSet { register: other, .. }) => register == other,
            _ => junk == other,
        };
        for register in self.junk.iter() {
            if matches!(self.get(register), Tag::Junk(other) if same(other)) {
                self.set(register, Tag::Plain);
            }
        }
    }
}
