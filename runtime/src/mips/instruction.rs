//! A decoded word: its operation, its fields and the registers that it uses.

use super::operand::{Field, Implicit, Operand};
use super::register::{Register, RegisterSet};
use super::table::{Op, TABLE};
use crate::image::Address;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub op: Op,
    pub word: u32,
}

/// The registers that an instruction uses. `$zero` is left out, and so is whatever a syscall's service uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub reads: RegisterSet,
    /// All that it may write.
    pub writes: RegisterSet,
    /// Those of `writes` that lose their old value whenever it completes.
    pub overwrites: RegisterSet,
}

/// A number below 128 that all words of a row share: the opcode, or the function for opcode 0, which has the most rows.
pub(super) const fn group_of(word: u32) -> usize {
    (if word >> 26 == 0 { 64 + (word & 63) } else { word >> 26 }) as usize
}

/// For each group, where the search for a word's row begins.
static FIRST_ROW: [usize; 128] = {
    let (mut first, mut row) = ([TABLE.len(); 128], TABLE.len());
    while row > 0 {
        row -= 1;
        assert!(group_of(TABLE[row].pattern) == group_of(TABLE[row].pattern | !TABLE[row].mask));
        first[group_of(TABLE[row].pattern)] = row;
    }
    first
};

impl Instruction {
    pub fn decode(word: u32) -> Option<Self> {
        let rows = &TABLE[FIRST_ROW[group_of(word)]..];
        rows.iter().find(|row| word & row.mask == row.pattern).map(|row| Self { op: row.op, word })
    }

    pub const fn field(self, field: Field) -> u32 {
        self.word >> field as u32 & 31
    }

    /// The general register that a field names.
    pub const fn general(self, field: Field) -> Register {
        Register::general(self.field(field))
    }

    pub const fn signed_immediate(self) -> i32 {
        self.word as i16 as i32
    }

    pub const fn unsigned_immediate(self) -> u32 {
        self.word & 0xffff
    }

    /// Where the word of a branch at `pc` leads. The image lists the branches that reach further.
    pub const fn branch_target(self, pc: Address) -> Address {
        pc.offset(4 + (self.signed_immediate() << 2))
    }

    pub const fn jump_target(self, pc: Address) -> Address {
        Address(pc.offset(4).0 & 0xf000_0000 | Operand::JumpTarget.extract(self.word) << 2)
    }

    /// Whether a double operand names an odd register, which assembles and faults when run.
    pub fn has_odd_double(self) -> bool {
        self.op.row().operands.iter().any(|operand| operand.is_double() && operand.extract(self.word) & 1 != 0)
    }

    pub fn effects(self) -> Effects {
        effects_of(self.word, self.op.row().operands, self.op.row().implicit)
    }
}

pub(super) fn effects_of(word: u32, operands: &[Operand], implicit: &[Implicit]) -> Effects {
    use Operand::*;
    let mut effects = Effects::default();
    let mut note = |set: RegisterSet, reads: bool, writes: bool, overwrites: bool| {
        let when = |yes| if yes { set - RegisterSet::of(Register::ZERO) } else { RegisterSet::EMPTY };
        effects.reads |= when(reads);
        effects.writes |= when(writes);
        effects.overwrites |= when(overwrites);
    };
    for &operand in operands {
        let number = operand.extract(word);
        let set = match operand {
            Read(_) | Write(_) | Update(_) | Link => RegisterSet::of(Register::general(number)),
            ReadSingle(_) | WriteSingle(_) | UpdateSingle(_) => RegisterSet::of(Register::float(number)),
            ReadDouble(_) | WriteDouble(_) | UpdateDouble(_) => {
                [number, number + 1].map(Register::float).into_iter().collect()
            }
            ReadFlag | WriteFlag => RegisterSet::of(Register::flag(number)),
            Memory => RegisterSet::of(Register::general(word >> Field::S as u32)),
            _ => continue,
        };
        let overwrites = matches!(operand, Write(_) | WriteSingle(_) | WriteDouble(_) | WriteFlag | Link);
        let updates = matches!(operand, Update(_) | UpdateSingle(_) | UpdateDouble(_));
        note(set, !overwrites, overwrites || updates, overwrites);
    }
    for implicit in implicit {
        match *implicit {
            Implicit::In(register) => note(RegisterSet::of(register), true, false, false),
            Implicit::Out(register) => note(RegisterSet::of(register), false, true, true),
            Implicit::InOut(register) => note(RegisterSet::of(register), true, true, false),
            Implicit::MaybeOut(register) => note(RegisterSet::of(register), false, true, false),
        }
    }
    effects
}
