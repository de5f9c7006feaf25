//! What one pass over a source program shows: its procedures, and the addresses of code that its data holds.

use std::collections::{BTreeMap, BTreeSet};

use mariner_runtime::image::{Address, ByteOrder, MipsProgram, Symbols};
use rustc_hash::FxHashSet;

use crate::guest::mips::{self, Text};

pub struct Code<'a> {
    pub program: &'a MipsProgram,
    pub symbols: &'a Symbols,
    pub text: Text<'a>,
    /// The words of data that point at code, by their own address.
    pub pointers: BTreeMap<Address, Address>,
    pub branch_targets: FxHashSet<Address>,
    /// What is called directly. These divide the program into procedures, roughly.
    procedures: BTreeSet<Address>,
}

impl<'a> Code<'a> {
    pub fn new(program: &'a MipsProgram, symbols: &'a Symbols) -> Self {
        let text = Text {
            segments: &program.text,
            far_branches: &program.far_branches,
            has_delay_slots: program.settings.delayed_branching,
            instruction_set: program.settings.instruction_set(),
            byte_order: ByteOrder::Little,
        };
        let words = mips::data_words(&program.data, text.byte_order).filter(|&(_, word)| text.is_code(word));
        let pointers = words.map(|(at, word)| (at, Address(word))).collect();
        let (mut branch_targets, mut procedures) = (FxHashSet::default(), BTreeSet::new());
        for (pc, jump) in program.words().filter_map(|(pc, _)| Some((pc, text.jump(pc)?))) {
            let target = text.direct_target(pc, jump);
            branch_targets.extend(target);
            procedures.extend(target.filter(|_| mips::is_call(jump)));
        }
        Self { program, symbols, text, pointers, branch_targets, procedures }
    }

    /// The start of the procedure that `pc` lies in.
    pub fn procedure_holding(&self, pc: Address) -> Address {
        self.procedures.range(..=pc).next_back().copied().unwrap_or_default()
    }

    /// Where the array or variable that holds `address` starts.
    pub fn table_holding(&self, address: Address) -> Address {
        self.symbols.before(address).map_or(address, |label| label.address)
    }

    /// The code that the array or variable at `table` points at as it is loaded, each with the address of its word.
    pub fn table_entries(&self, table: Address) -> impl Iterator<Item = (Address, Address)> {
        let is_inside = move |&(at, _): &(Address, Address)| self.table_holding(at) <= table || at == table;
        self.pointers.range(table..).map(|(&at, &target)| (at, target)).take_while(is_inside)
    }

    pub fn table_targets(&self, table: Address) -> impl Iterator<Item = Address> {
        self.table_entries(table).map(|(_, target)| target)
    }
}
