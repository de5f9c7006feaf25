//! Says where the value that an instruction writes comes from, and so which tag it gets.

use mariner_runtime::mips::operand::Field;
use mariner_runtime::mips::{Instruction, Op, Register, RegisterSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flow {
    /// Whatever it writes is only a number.
    Number,
    /// The upper half of the address of the array that has this index.
    Array(usize),
    /// Moves one register. `$zero` stands for none.
    Copy(Register),
    /// Moves both halves of a double.
    CopyPair,
    /// A register and a constant.
    Offset(Register),
    Sum(Register, Register),
    Difference(Register, Register),
    Load,
    Store,
    Syscall,
}

impl Flow {
    /// For an instruction that is no load or store. `array` is the one that its statement names.
    pub fn of(instruction: Instruction, reads: RegisterSet, array: Option<usize>) -> Self {
        use Op::*;
        let (s, t) = (instruction.general(Field::S), instruction.general(Field::T));
        let copy = match reads.iter().count() {
            0 | 1 => Self::Copy(reads.iter().next().unwrap_or(Register::ZERO)),
            _ => Self::CopyPair,
        };
        match instruction.op {
            Add | Addu | Or | Xor if s == Register::ZERO || t == Register::ZERO => copy,
            Addi | Addiu | Ori if instruction.unsigned_immediate() == 0 => copy,
            Mfhi | Mflo | Mthi | Mtlo | Mfc1 | Mtc1 | MovS | MovD => copy,
            Lui => array.map_or(Self::Number, Self::Array),
            Addi | Addiu | Ori => Self::Offset(s),
            Add | Addu => Self::Sum(s, t),
            Sub | Subu => Self::Difference(s, t),
            Syscall => Self::Syscall,
            _ => Self::Number,
        }
    }
}
