//! The user-mode instructions of MIPS32 release 2, as compilers use them.
//!
//! [`Op`] and its table are MARS's instruction set. The rows here are those that MARS lacks, and those to which the
//! architecture's manual gives another meaning than MARS does.

mod table;

use std::ops::Deref;

pub use crate::image::InstructionSet;
pub use table::{Added, Meaning, Row, TABLE};

use super::instruction::{Effects, effects_of};
use super::operand::{Field, Operand};
use super::{Class, Instruction, Op};

/// What any operation gives for a NaN. Before 2008, MIPS took a set top bit of the fraction for signalling.
pub const DEFAULT_SINGLE_NAN: u32 = 0x7fbf_ffff;
pub const DEFAULT_DOUBLE_NAN: u64 = 0x7ff7_ffff_ffff_ffff;

/// In the control and status register: the rounding mode, where each condition flag lies, and the other bits that can
/// be written.
pub const ROUNDING_MODE: u32 = 3;
pub const FLAG_BITS: [u32; 8] = [23, 25, 26, 27, 28, 29, 30, 31];
pub const STATUS_BITS: u32 = 0x0103_ffff;

/// What `c.cond.s` and `c.cond.d` test, by the word's lowest four bits.
pub const FLOAT_CONDITIONS: [&str; 16] =
    ["f", "un", "eq", "ueq", "olt", "ult", "ole", "ule", "sf", "ngle", "seq", "ngl", "lt", "nge", "le", "ngt"];

/// The result of an operation on general registers alone, and the field that names its register.
#[inline(always)]
pub(crate) fn integer_result(added: Added, instruction: Instruction, s: u32, t: u32) -> Option<(Field, u32)> {
    let (lowest, d) = (instruction.field(Field::A), instruction.field(Field::D));
    Some(match added {
        Added::Multiply => (Field::D, s.wrapping_mul(t)),
        Added::Extract => (Field::T, s >> lowest & u32::MAX >> (31 - d)),
        Added::Insert => {
            let field = u32::MAX >> (31 - d) & u32::MAX << lowest;
            (Field::T, t & !field | s << lowest & field)
        }
        Added::ExtendByte => (Field::D, t as i8 as u32),
        Added::ExtendHalf => (Field::D, t as i16 as u32),
        Added::SwapBytes => (Field::D, t.swap_bytes().rotate_right(16)),
        Added::Rotate => (Field::D, t.rotate_right(lowest)),
        Added::RotateByRegister => (Field::D, t.rotate_right(s)),
        _ => return None,
    })
}

/// The code for the kernel in the word of a `break` or a trap. A trap with an immediate has none.
pub fn trap_code(word: u32) -> u32 {
    const BREAK: u32 = 0x0d;
    match (word >> 26, word & 0x3f) {
        // Assemblers put a `break`'s one code in the upper half of its field.
        (0, BREAK) if word >> 16 != 0 => word >> 16,
        (0, _) => word >> 6 & 0x3ff,
        _ => 0,
    }
}

/// An instruction of either table. It dereferences to the instruction of MARS's that it is a form of, and if there is
/// none, to its own word as a `nop`.
#[derive(Clone, Copy, Debug)]
pub struct Extended {
    base: Instruction,
    pub row: Option<&'static Row>,
}

impl Deref for Extended {
    type Target = Instruction;

    fn deref(&self) -> &Instruction {
        &self.base
    }
}

impl Extended {
    pub fn decode(word: u32, set: InstructionSet) -> Option<Self> {
        let plain = || Instruction::decode(word).map(|base| Self { base, row: None });
        let added = || Row::find(word).map(|row| Self::of_row(word, row));
        let needs_kernel =
            |it: &Self| matches!(it.added(), Some(Added::ReadHardware | Added::ReadStatus | Added::WriteStatus));
        match set {
            InstructionSet::Mars => plain(),
            InstructionSet::Gnu => plain().or_else(|| added().filter(|it| !needs_kernel(it))),
            InstructionSet::Release2 => added().or_else(plain),
        }
    }

    /// `word` must match `row`.
    pub(crate) fn of_row(word: u32, row: &'static Row) -> Self {
        let base = match row.meaning {
            Meaning::Same | Meaning::Likely => {
                Instruction { op: row.like, word: row.like.row().pattern | word & !row.like.row().mask }
            }
            Meaning::UpperHalf => {
                Instruction { op: row.like, word: row.like.row().pattern | word & !row.mask | 1 << Field::D as u32 }
            }
            Meaning::Added(_) => Instruction { op: Op::Nop, word },
        };
        Self { base, row: Some(row) }
    }

    pub fn mnemonic(self) -> &'static str {
        self.row.map_or(self.op.row().mnemonic, |row| row.mnemonic)
    }

    pub fn added(self) -> Option<Added> {
        if let Meaning::Added(added) = self.row?.meaning { Some(added) } else { None }
    }

    /// Whether it is a branch that runs its delay slot only if it is taken.
    pub fn is_likely(self) -> bool {
        self.row.is_some_and(|row| row.meaning == Meaning::Likely)
    }

    /// The operation of MARS's that it is counted as.
    pub fn like(self) -> Op {
        self.row.map_or(self.op, |row| row.like)
    }

    pub fn class(self) -> Class {
        self.like().row().class()
    }

    pub fn operands(self) -> &'static [Operand] {
        self.row.filter(|_| self.added().is_some()).map_or(self.op.row().operands, |row| row.operands)
    }

    pub fn effects(self) -> Effects {
        effects_of(self.word, self.operands(), self.op.row().implicit)
    }

    pub fn has_odd_double(self) -> bool {
        self.operands().iter().any(|operand| operand.is_double() && operand.extract(self.word) & 1 != 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_decodes_to_itself() {
        for row in TABLE {
            for word in [row.pattern, row.pattern | !row.mask] {
                assert_eq!(
                    Extended::decode(word, InstructionSet::Release2).and_then(|it| it.row).map(|it| it.mnemonic),
                    Some(row.mnemonic)
                );
            }
        }
    }
}
