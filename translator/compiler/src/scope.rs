//! What one increment of an executable's translation holds, and how it reaches the other increments.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mariner_runtime::image::Address;

use crate::mips::View;
use rustc_hash::FxHashSet;

/// What one look at all of a MIPS program's words shows. Increments share it.
#[derive(Clone, Default)]
pub struct Survey {
    /// The data words that point at code, by their own address. Those of the global offset table are left out.
    pub pointers: BTreeMap<Address, Address>,
    pub branch_targets: FxHashSet<Address>,
    /// What is called directly, and an executable's functions that have a symbol or a place in the global offset table.
    /// These divide the program into procedures, roughly.
    pub procedures: BTreeSet<Address>,
}

/// The words from a program's first instruction to its last.
#[derive(Clone, Copy)]
pub struct TextSpan {
    pub start: Address,
    pub words: u32,
}

impl TextSpan {
    pub fn of(program: View) -> Self {
        let start = program.text.first().map_or(Address(0), |first| first.start);
        let words = program.text.last().map_or(0, |last| (last.start.0 - start.0) / 4 + last.contents.len() as u32);
        Self { start, words }
    }

    pub fn position(self, address: Address) -> Option<usize> {
        // Rotating puts the low bits of a misaligned address on top, and so past the end.
        Some(address.0.wrapping_sub(self.start.0).rotate_right(2)).filter(|&it| it < self.words).map(|it| it as usize)
    }
}

/// A set of the words of a [`TextSpan`].
#[derive(Clone)]
pub struct Words {
    pub span: TextSpan,
    members: Vec<bool>,
}

impl Words {
    pub fn none(span: TextSpan) -> Self {
        Self { span, members: vec![false; span.words as usize] }
    }

    pub fn contains(&self, address: Address) -> bool {
        self.span.position(address).is_some_and(|position| self.members[position])
    }

    pub fn insert(&mut self, address: Address) {
        if let Some(position) = self.span.position(address) {
            self.members[position] = true;
        }
    }
}

/// Calls between increments go through a table of the runtime's, with a host address for each word of the text. So a
/// later increment can replace a procedure, and its callers need not change.
#[derive(Clone)]
pub struct Scope {
    pub survey: Arc<Survey>,
    /// The procedures to translate.
    pub procedures: BTreeSet<Address>,
    /// The procedures that may be called directly or inlined, as no later increment would add to them.
    pub settled: BTreeSet<Address>,
    /// All other words are left to the interpreter.
    pub words: Words,
    /// How many functions the earlier increments have.
    pub first_function: u32,
}
