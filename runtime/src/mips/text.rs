//! A text region: its words, each decoded when it is first run.

use std::collections::BTreeMap;

use super::Instruction;
use super::interpreter::{Executor, executor};
use super::layout::Region;
use super::operand::{Field, Operand};
use crate::Cause;
use crate::image::{Address, MipsProgram};

/// The fields of a word. Those of floating-point registers hold the register's number, not its index.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Fields {
    /// The extended immediate, the target of a branch or jump, a break's code, or else field `A`.
    pub value: u32,
    pub s: u8,
    pub t: u8,
    /// Wide enough to leave no padding, so that the whole is copied as one integer.
    pub d: u16,
}

/// An instruction that is ready to run.
#[derive(Clone, Copy)]
pub(super) struct Decoded {
    pub execute: Executor,
    pub fields: Fields,
}

impl Decoded {
    pub fn new(word: u32, pc: Address, far_branches: &BTreeMap<Address, Address>) -> Result<Self, Cause> {
        let instruction = Instruction::decode(word).ok_or(Cause::UndefinedInstruction { word })?;
        if instruction.has_odd_double() {
            return Err(Cause::OddRegister);
        }
        let value = match instruction.op.row().operands.last() {
            Some(Operand::Signed16 | Operand::Memory) => instruction.signed_immediate() as u32,
            Some(Operand::Unsigned16) => instruction.unsigned_immediate(),
            Some(Operand::BranchTarget) => far_branches.get(&pc).map_or(instruction.branch_target(pc), |far| *far).0,
            Some(Operand::JumpTarget) => instruction.jump_target(pc).0,
            Some(Operand::BreakCode) => Operand::BreakCode.extract(word),
            _ => instruction.field(Field::A),
        };
        let [s, t, d] = [Field::S, Field::T, Field::D].map(|field| instruction.field(field) as u8);
        Ok(Self { execute: executor(instruction.op), fields: Fields { value, s, t, d: d.into() } })
    }
}

pub(super) struct Text {
    pub region: Region,
    /// From the region's start up to its last instruction.
    words: Vec<Option<u32>>,
    /// Beside `words`, but only as far as the program has run.
    decoded: Vec<Option<Decoded>>,
}

impl Text {
    pub fn new(program: &MipsProgram, region: Region) -> Self {
        let mut text = Self { region, words: Vec::new(), decoded: Vec::new() };
        for (address, word) in program.words().filter(|(address, _)| region.contains(*address)) {
            text.set_word(address, word);
        }
        text
    }

    /// A misaligned address gives an index far beyond the end.
    #[inline(always)]
    fn index(&self, address: Address) -> usize {
        address.0.wrapping_sub(self.region.first).rotate_right(2) as usize
    }

    pub fn word(&self, address: Address) -> Option<u32> {
        *self.words.get(self.index(address))?
    }

    /// `address` is aligned and in the region.
    pub fn set_word(&mut self, address: Address, word: u32) {
        let index = self.index(address);
        put(&mut self.words, index, word);
        self.decoded.get_mut(index).map(Option::take);
    }

    #[inline(always)]
    pub fn decoded(&self, address: Address) -> Option<&Decoded> {
        self.decoded.get(self.index(address))?.as_ref()
    }

    /// `address` is aligned and in the region.
    pub fn remember(&mut self, address: Address, decoded: Decoded) {
        let index = self.index(address);
        put(&mut self.decoded, index, decoded);
    }
}

fn put<T: Clone>(slots: &mut Vec<Option<T>>, index: usize, value: T) {
    if slots.len() <= index {
        slots.resize(index + 1, None);
    }
    slots[index] = Some(value);
}
