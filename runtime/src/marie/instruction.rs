//! The MARIE instruction set and the decoding of its words.

use super::ADDRESS_MASK;

/// An operation; the discriminant is its opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    JnS,
    Load,
    Store,
    Add,
    Subt,
    Input,
    Output,
    Halt,
    Skipcond,
    Jump,
    LoadImmi,
    AddI,
    JumpI,
    LoadI,
    StoreI,
}

/// What an instruction does with the low twelve bits of its word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Ignored,
    Literal,
    Target,
    /// Reads the word there.
    Read,
    /// Writes the word there.
    Written,
}

pub struct Row {
    pub op: Op,
    pub mnemonic: &'static str,
    pub operand: Operand,
}

const fn row(op: Op, mnemonic: &'static str, operand: Operand) -> Row {
    Row { op, mnemonic, operand }
}

/// Every instruction, indexed by opcode.
pub static TABLE: [Row; 15] = [
    row(Op::JnS, "JnS", Operand::Written),
    row(Op::Load, "Load", Operand::Read),
    row(Op::Store, "Store", Operand::Written),
    row(Op::Add, "Add", Operand::Read),
    row(Op::Subt, "Subt", Operand::Read),
    row(Op::Input, "Input", Operand::Ignored),
    row(Op::Output, "Output", Operand::Ignored),
    row(Op::Halt, "Halt", Operand::Ignored),
    row(Op::Skipcond, "Skipcond", Operand::Literal),
    row(Op::Jump, "Jump", Operand::Target),
    row(Op::LoadImmi, "LoadImmi", Operand::Literal),
    row(Op::AddI, "AddI", Operand::Read),
    row(Op::JumpI, "JumpI", Operand::Read),
    row(Op::LoadI, "LoadI", Operand::Read),
    row(Op::StoreI, "StoreI", Operand::Read),
];

impl Op {
    pub fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub op: Op,
    pub operand: u16,
}

impl Instruction {
    /// `None` for opcode F, which faults.
    #[inline]
    pub fn decode(word: u16) -> Option<Self> {
        TABLE.get(usize::from(word >> 12)).map(|row| Self { op: row.op, operand: word & ADDRESS_MASK })
    }

    pub const fn encode(self) -> u16 {
        (self.op as u16) << 12 | self.operand & ADDRESS_MASK
    }
}
