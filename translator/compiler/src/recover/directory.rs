//! The directory, through which translated code turns a guest address into a function.
//!
//! ```text
//! guest address --index--> number --functions--> host address
//! ```
//!
//! An index has a word for each instruction between its first address and its last. The targets of one jump table have
//! consecutive numbers, so one compare tells whether an address is among them.

use std::collections::BTreeMap;
use std::ops::Range;

use mariner_runtime::image::Address;

use crate::ir::{FunctionId, Index};

/// Addresses further apart than this many instructions, as user and kernel text are, lie in different stretches.
const WIDEST_GAP: u32 = 1 << 20;

/// Consecutive instructions, and the word of the directory's data that is for the first of them.
pub struct Stretch {
    pub start: Address,
    pub length: u32,
    pub first_word: u32,
}

#[derive(Default)]
pub struct AddressIndex {
    numbers: BTreeMap<Address, u32>,
    pub stretches: Vec<Stretch>,
}

#[derive(Default)]
pub struct Directory {
    labels: AddressIndex,
    procedures: AddressIndex,
    /// By number, the function that can be entered there with the standard convention. No address has the number 0.
    pub functions: Vec<Option<FunctionId>>,
    /// The numbers of each jump table's targets.
    pub tables: Vec<Range<u32>>,
    /// The words of both indexes. The first is the 0 that an address outside them gets.
    pub words: Vec<u32>,
    /// The low bits that are zero in every instruction's address.
    pub alignment_bits: u32,
}

impl Directory {
    /// `function_at` gives what `functions` holds.
    pub fn new(
        tables: &[Vec<Address>],
        callable: impl Iterator<Item = Address>,
        function_at: impl Fn(Address) -> Option<FunctionId>,
        alignment_bits: u32,
    ) -> Self {
        let mut directory = Self { functions: vec![None], words: vec![0], alignment_bits, ..Self::default() };
        let Self { labels, procedures, functions, words, tables: ranges, .. } = &mut directory;
        let mut add = |index: &mut AddressIndex, address: Address| {
            index.numbers.entry(address).or_insert_with(|| {
                functions.push(function_at(address));
                functions.len() as u32 - 1
            });
        };
        for targets in tables {
            let first = 1 + labels.numbers.len() as u32;
            targets.iter().for_each(|&target| add(labels, target));
            ranges.push(first..first + targets.len() as u32);
        }
        callable.filter(|&entry| function_at(entry).is_some()).for_each(|entry| add(procedures, entry));
        labels.lay_out(words, alignment_bits);
        procedures.lay_out(words, alignment_bits);
        directory
    }

    pub fn index(&self, index: Index) -> &AddressIndex {
        match index {
            Index::Labels => &self.labels,
            Index::Procedures => &self.procedures,
        }
    }

    /// The function for each address that an indirect call can lead to.
    pub fn procedures(&self) -> impl Iterator<Item = (Address, FunctionId)> {
        self.procedures
            .numbers
            .iter()
            .filter_map(|(&address, &number)| Some((address, self.functions[number as usize]?)))
    }

    pub fn number(&self, index: Index, address: Address) -> u32 {
        self.index(index).numbers.get(&address).copied().unwrap_or(0)
    }

    /// The jump table that has `address` among its targets.
    pub fn table_of(&self, address: Address) -> Option<usize> {
        let number = self.number(Index::Labels, address);
        let table = self.tables.partition_point(|table| table.end <= number);
        self.tables.get(table)?.contains(&number).then_some(table)
    }
}

impl AddressIndex {
    fn lay_out(&mut self, words: &mut Vec<u32>, alignment_bits: u32) {
        for (&address, &number) in &self.numbers {
            let position = |stretch: &Stretch| (address.0 - stretch.start.0) >> alignment_bits;
            if self.stretches.last().is_none_or(|last| position(last) - last.length > WIDEST_GAP) {
                self.stretches.push(Stretch { start: address, length: 0, first_word: words.len() as u32 });
            }
            let stretch = self.stretches.last_mut().expect("one was just made if there was none");
            stretch.length = position(stretch) + 1;
            words.resize((stretch.first_word + stretch.length - 1) as usize, 0);
            words.push(number);
        }
    }
}
