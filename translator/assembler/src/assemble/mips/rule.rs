//! The pseudo-instructions, as a few families; `expand` and `addressing` say what each family becomes.

use mariner_runtime::mips::Op::{self, *};

use self::{Relation::*, Rule::*};
use super::extra::Extra;
use super::slot::Slot;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// `op`, with a constant for its last register.
    Arithmetic(Op, Narrow),
    /// `and`, `or` or `xor` with 16 bits.
    Logic(Op),
    /// `andi`, `ori` or `xori` with any constant.
    WideLogic(Op),
    /// `op rd, $zero, rs`
    FromZero(Op),
    Not,
    Absolute,
    Rotate {
        left: bool,
    },
    /// Sets a register to 1 or 0, comparing with `slt` or `sltu`.
    Set(Relation, Op),
    Branch(Relation, Op),
    BranchOnZero(Op),
    Always,
    /// A division, and the move that fetches its result.
    Divide(Op, Op),
    MultiplyUnsigned,
    MultiplyChecked(Op),
    MovePair(Op),
    LoadImmediate,
    LoadAddress,
    /// SPIM's `li.s` and `li.d`.
    LoadReal {
        double: bool,
    },
    /// A load or store, with any form of address.
    Access(Op),
    /// The left and right halves of an unaligned word access.
    UnalignedWord(Op, Op),
    /// With the load of the high byte.
    LoadUnalignedHalf(Op),
    StoreUnalignedHalf,
    /// Two words, in two registers.
    Pair(Op),
    Spim(Extra),
}

/// What becomes of a constant that fits in 16 signed bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Narrow {
    InAddi,
    LoadedInOne,
    LoadedInTwo,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// The machine's loads and stores also have the rule `Access`, without being listed.
pub const RULES: &[(&str, Rule)] = &[
    ("add", Arithmetic(Add, Narrow::InAddi)),
    ("addi", Arithmetic(Add, Narrow::LoadedInTwo)),
    ("addu", Arithmetic(Addu, Narrow::LoadedInTwo)),
    ("addiu", Arithmetic(Addu, Narrow::LoadedInTwo)),
    ("sub", Arithmetic(Sub, Narrow::LoadedInOne)),
    ("subi", Arithmetic(Sub, Narrow::LoadedInOne)),
    ("subu", Arithmetic(Subu, Narrow::LoadedInTwo)),
    ("subiu", Arithmetic(Subu, Narrow::LoadedInTwo)),
    ("mul", Arithmetic(Mul, Narrow::LoadedInOne)),
    ("mulu", MultiplyUnsigned),
    ("mulo", MultiplyChecked(Mult)),
    ("mulou", MultiplyChecked(Multu)),
    ("div", Divide(Div, Mflo)),
    ("divu", Divide(Divu, Mflo)),
    ("rem", Divide(Div, Mfhi)),
    ("remu", Divide(Divu, Mfhi)),
    ("and", Logic(And)),
    ("or", Logic(Or)),
    ("xor", Logic(Xor)),
    ("andi", WideLogic(And)),
    ("ori", WideLogic(Or)),
    ("xori", WideLogic(Xor)),
    ("not", Not),
    ("rol", Rotate { left: true }),
    ("ror", Rotate { left: false }),
    ("move", FromZero(Addu)),
    ("neg", FromZero(Sub)),
    ("negu", FromZero(Subu)),
    ("abs", Absolute),
    ("seq", Set(Equal, Sltu)),
    ("sne", Set(Unequal, Sltu)),
    ("sle", Set(AtMost, Slt)),
    ("sleu", Set(AtMost, Sltu)),
    ("sgt", Set(Greater, Slt)),
    ("sgtu", Set(Greater, Sltu)),
    ("sge", Set(AtLeast, Slt)),
    ("sgeu", Set(AtLeast, Sltu)),
    ("b", Always),
    ("beqz", BranchOnZero(Beq)),
    ("bnez", BranchOnZero(Bne)),
    ("beq", Branch(Equal, Slt)),
    ("bne", Branch(Unequal, Slt)),
    ("blt", Branch(Less, Slt)),
    ("bltu", Branch(Less, Sltu)),
    ("ble", Branch(AtMost, Slt)),
    ("bleu", Branch(AtMost, Sltu)),
    ("bgt", Branch(Greater, Slt)),
    ("bgtu", Branch(Greater, Sltu)),
    ("bge", Branch(AtLeast, Slt)),
    ("bgeu", Branch(AtLeast, Sltu)),
    ("li", LoadImmediate),
    ("la", LoadAddress),
    ("mfc1.d", MovePair(Mfc1)),
    ("mtc1.d", MovePair(Mtc1)),
    ("l.s", Access(Lwc1)),
    ("l.d", Access(Ldc1)),
    ("s.s", Access(Swc1)),
    ("s.d", Access(Sdc1)),
    ("ulw", UnalignedWord(Lwl, Lwr)),
    ("usw", UnalignedWord(Swl, Swr)),
    ("ulh", LoadUnalignedHalf(Lb)),
    ("ulhu", LoadUnalignedHalf(Lbu)),
    ("ush", StoreUnalignedHalf),
    ("ld", Pair(Lw)),
    ("sd", Pair(Sw)),
];

impl Rule {
    /// The ways to write the operands.
    pub fn forms(self) -> &'static [&'static [Slot]] {
        use Slot::{Address, Float, Label, Real, Register, Shift, Unsigned16, Word};
        match self {
            Spim(extra) => extra.forms(),
            Arithmetic(..) => &[&[Register, Register, Word]],
            Logic(_) => &[&[Register, Register, Unsigned16], &[Register, Unsigned16]],
            WideLogic(_) => &[&[Register, Register, Word], &[Register, Word]],
            FromZero(_) | Not | Absolute => &[&[Register, Register]],
            Rotate { .. } => &[&[Register, Register, Register], &[Register, Register, Shift]],
            Set(..) | Divide(..) | MultiplyUnsigned | MultiplyChecked(_) => {
                &[&[Register, Register, Register], &[Register, Register, Word]]
            }
            Branch(..) => &[&[Register, Register, Label], &[Register, Word, Label]],
            BranchOnZero(_) => &[&[Register, Label]],
            Always => &[&[Label]],
            MovePair(_) => &[&[Register, Float]],
            LoadImmediate => &[&[Register, Word]],
            LoadReal { .. } => &[&[Float, Real]],
            Access(Lwc1 | Ldc1 | Swc1 | Sdc1) => &[&[Float, Address]],
            LoadAddress | Access(_) | UnalignedWord(..) | LoadUnalignedHalf(_) | StoreUnalignedHalf | Pair(_) => {
                &[&[Register, Address]]
            }
        }
    }
}
