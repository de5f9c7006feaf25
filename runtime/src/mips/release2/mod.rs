//! The user-mode instructions of MIPS32 release 2, as compiled executables have them.
//!
//! [`Op`] and its table are MARS's instruction set. The rows here are those that MARS lacks, and those to which the
//! architecture's manual gives another meaning than MARS does. A word is looked for here first.

mod table;

use std::ops::Deref;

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
    /// A word as the architecture has it if `in_executable`, and otherwise as MARS does.
    pub fn decode(word: u32, in_executable: bool) -> Option<Self> {
        let Some(row) = Row::find(word).filter(|_| in_executable) else {
            return Instruction::decode(word).map(|base| Self { base, row: None });
        };
        let base = match row.meaning {
            Meaning::Same | Meaning::Likely => {
                Instruction { op: row.like, word: row.like.row().pattern | word & !row.like.row().mask }
            }
            Meaning::UpperHalf => {
                Instruction { op: row.like, word: row.like.row().pattern | word & !row.mask | 1 << Field::D as u32 }
            }
            Meaning::Added(_) => Instruction { op: Op::Nop, word },
        };
        Some(Self { base, row: Some(row) })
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
                    Extended::decode(word, true).and_then(|it| it.row).map(|it| it.mnemonic),
                    Some(row.mnemonic)
                );
            }
        }
    }
}
