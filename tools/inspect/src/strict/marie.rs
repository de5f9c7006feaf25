//! Finds a MARIE program running from its code into its data, or taking an operand for a number.

use mariner_runtime::image::{Address, Program};
use mariner_runtime::marie::{Instruction, Machine, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::Finding;
use crate::source::Source;
use crate::step::{Storage, marie_target};

/// Where the display starts. Its words are black until they are set.
const DISPLAY: u16 = 0xf00;

/// Words written as `HEX` may well be code, so only numbers and return addresses count as data.
#[derive(Clone, Copy)]
enum Data {
    /// Until the program stores something else there.
    Number(u16),
    ReturnAddress,
}

#[derive(Default)]
pub(super) struct DataWords {
    words: FxHashMap<Address, Data>,
    /// The instructions that read at a bare number, where no data was assembled, each with whether code was.
    bare_reads: FxHashMap<Address, (u16, bool)>,
    written: FxHashSet<Address>,
    previous: Option<Address>,
    /// What a lost program goes on to do is no further mistake.
    is_lost: bool,
}

impl DataWords {
    pub fn new(source: &Source) -> Self {
        let Program::Marie(program) = &source.image.program else { return Self::default() };
        let (mut words, mut bare_reads) = (FxHashMap::default(), FxHashMap::default());
        for origin in &source.image.source_map.origins {
            let word = program.word_at(origin.address).unwrap_or(0);
            match Instruction::decode(word) {
                _ if origin.is_data && source.text(origin.span).to_ascii_uppercase().starts_with("DEC") => {
                    words.entry(origin.address).or_insert(Data::Number(word));
                }
                Some(Instruction { op: Op::JnS, operand }) if !origin.is_data => {
                    words.insert(Address(operand.into()), Data::ReturnAddress);
                }
                Some(Instruction { op: Op::Load | Op::Add | Op::Subt, operand })
                    if !origin.is_data && operand < DISPLAY =>
                {
                    let text = source.text(origin.span);
                    let is_bare = text.split(' ').nth(1).is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
                    let read = source.image.source_map.origin(Address(operand.into()));
                    if is_bare && read.is_none_or(|read| !read.is_data) {
                        bare_reads.insert(origin.address, (operand, read.is_some()));
                    }
                }
                _ => {}
            }
        }
        Self { words, bare_reads, ..Self::default() }
    }

    pub fn before(&mut self, machine: &Machine) -> Option<Finding> {
        let word = machine.memory.get(machine.pc.0 as usize).copied();
        let target = word.and_then(Instruction::decode).and_then(|instruction| marie_target(machine, instruction));
        if let Some(Storage::Word(address)) = target {
            self.written.insert(address);
        }
        self.ran_into_data(machine.pc, word).or_else(|| self.took_for_number(machine.pc))
    }

    /// A program that stores at the address too means it as one.
    fn took_for_number(&self, pc: Address) -> Option<Finding> {
        let &(operand, is_instruction) = self.bare_reads.get(&pc).filter(|_| !self.is_lost)?;
        let is_meant = self.written.contains(&Address(operand.into())) || self.written.contains(&pc);
        (!is_meant).then_some(Finding::NumberAsAddress { at: pc, operand, is_instruction })
    }

    fn ran_into_data(&mut self, pc: Address, word: Option<u16>) -> Option<Finding> {
        let from = self.previous.replace(pc).filter(|_| !self.is_lost)?;
        let finding = match *self.words.get(&pc)? {
            Data::Number(number) if word == Some(number) => Finding::RanData { from, at: pc },
            Data::Number(_) => return None,
            Data::ReturnAddress => Finding::RanReturnAddress { from, at: pc },
        };
        self.is_lost = true;
        Some(finding)
    }
}
