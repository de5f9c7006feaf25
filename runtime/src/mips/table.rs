//! The MIPS instruction set: one row per instruction, with its syntax, encoding and registers.

use super::operand::{Field::*, Implicit, Implicit::*, Operand, Operand::*};
use super::register::Register;

/// One instruction of the set.
#[derive(Debug)]
pub struct Row {
    pub op: Op,
    pub mnemonic: &'static str,
    /// The word with every operand zero.
    pub pattern: u32,
    /// The bits that no operand covers. A word is this instruction if they match `pattern`.
    pub mask: u32,
    /// In the order they are written.
    pub operands: &'static [Operand],
    pub implicit: &'static [Implicit],
}

const HI: Register = Register::HI;
const LO: Register = Register::LO;
const RA: Register = Register::RA;
const V0: Register = Register::V0;

macro_rules! instruction_set {
    ($($op:ident $mnemonic:literal $pattern:literal [$($operand:expr),* $(; $($implicit:expr),*)?];)*) => {
        /// Names a row of [`TABLE`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum Op { $($op),* }

        /// Every instruction, indexed by [`Op`].
        pub static TABLE: &[Row] = &[$(Row {
            op: Op::$op,
            mnemonic: $mnemonic,
            pattern: $pattern,
            mask: !(0 $(| $operand.bits())*),
            operands: &[$($operand),*],
            implicit: &[$($($implicit),*)?],
        }),*];
    };
}

impl Op {
    pub fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }
}

instruction_set! {
    // Arithmetic and logic.
    Nop "nop" 0x0000_0000 [];
    Add "add" 0x0000_0020 [Write(D), Read(S), Read(T)];
    Addu "addu" 0x0000_0021 [Write(D), Read(S), Read(T)];
    Sub "sub" 0x0000_0022 [Write(D), Read(S), Read(T)];
    Subu "subu" 0x0000_0023 [Write(D), Read(S), Read(T)];
    And "and" 0x0000_0024 [Write(D), Read(S), Read(T)];
    Or "or" 0x0000_0025 [Write(D), Read(S), Read(T)];
    Xor "xor" 0x0000_0026 [Write(D), Read(S), Read(T)];
    Nor "nor" 0x0000_0027 [Write(D), Read(S), Read(T)];
    Slt "slt" 0x0000_002a [Write(D), Read(S), Read(T)];
    Sltu "sltu" 0x0000_002b [Write(D), Read(S), Read(T)];
    Addi "addi" 0x2000_0000 [Write(T), Read(S), Signed16];
    Addiu "addiu" 0x2400_0000 [Write(T), Read(S), Signed16];
    Slti "slti" 0x2800_0000 [Write(T), Read(S), Signed16];
    Sltiu "sltiu" 0x2c00_0000 [Write(T), Read(S), Signed16];
    Andi "andi" 0x3000_0000 [Write(T), Read(S), Unsigned16];
    Ori "ori" 0x3400_0000 [Write(T), Read(S), Unsigned16];
    Xori "xori" 0x3800_0000 [Write(T), Read(S), Unsigned16];
    Lui "lui" 0x3c00_0000 [Write(T), Unsigned16];
    Sll "sll" 0x0000_0000 [Write(D), Read(T), ShiftAmount];
    Srl "srl" 0x0000_0002 [Write(D), Read(T), ShiftAmount];
    Sra "sra" 0x0000_0003 [Write(D), Read(T), ShiftAmount];
    Sllv "sllv" 0x0000_0004 [Write(D), Read(T), Read(S)];
    Srlv "srlv" 0x0000_0006 [Write(D), Read(T), Read(S)];
    Srav "srav" 0x0000_0007 [Write(D), Read(T), Read(S)];
    Clz "clz" 0x7000_0020 [Write(D), Read(S)];
    Clo "clo" 0x7000_0021 [Write(D), Read(S)];
    Movz "movz" 0x0000_000a [Update(D), Read(S), Read(T)];
    Movn "movn" 0x0000_000b [Update(D), Read(S), Read(T)];
    Movf "movf" 0x0000_0001 [Update(D), Read(S), ReadFlag];
    Movt "movt" 0x0001_0001 [Update(D), Read(S), ReadFlag];

    // HI and LO.
    Mul "mul" 0x7000_0002 [Write(D), Read(S), Read(T); Out(HI), Out(LO)];
    Mult "mult" 0x0000_0018 [Read(S), Read(T); Out(HI), Out(LO)];
    Multu "multu" 0x0000_0019 [Read(S), Read(T); Out(HI), Out(LO)];
    Div "div" 0x0000_001a [Read(S), Read(T); InOut(HI), InOut(LO)];
    Divu "divu" 0x0000_001b [Read(S), Read(T); InOut(HI), InOut(LO)];
    Madd "madd" 0x7000_0000 [Read(S), Read(T); InOut(HI), InOut(LO)];
    Maddu "maddu" 0x7000_0001 [Read(S), Read(T); InOut(HI), InOut(LO)];
    Msub "msub" 0x7000_0004 [Read(S), Read(T); InOut(HI), InOut(LO)];
    Msubu "msubu" 0x7000_0005 [Read(S), Read(T); InOut(HI), InOut(LO)];
    Mfhi "mfhi" 0x0000_0010 [Write(D); In(HI)];
    Mthi "mthi" 0x0000_0011 [Read(S); Out(HI)];
    Mflo "mflo" 0x0000_0012 [Write(D); In(LO)];
    Mtlo "mtlo" 0x0000_0013 [Read(S); Out(LO)];

    // Memory.
    Lb "lb" 0x8000_0000 [Write(T), Memory];
    Lh "lh" 0x8400_0000 [Write(T), Memory];
    Lw "lw" 0x8c00_0000 [Write(T), Memory];
    Lbu "lbu" 0x9000_0000 [Write(T), Memory];
    Lhu "lhu" 0x9400_0000 [Write(T), Memory];
    Ll "ll" 0xc000_0000 [Write(T), Memory];
    Lwl "lwl" 0x8800_0000 [Update(T), Memory];
    Lwr "lwr" 0x9800_0000 [Update(T), Memory];
    Sc "sc" 0xe000_0000 [Update(T), Memory];
    Sb "sb" 0xa000_0000 [Read(T), Memory];
    Sh "sh" 0xa400_0000 [Read(T), Memory];
    Swl "swl" 0xa800_0000 [Read(T), Memory];
    Sw "sw" 0xac00_0000 [Read(T), Memory];
    Swr "swr" 0xb800_0000 [Read(T), Memory];
    Lwc1 "lwc1" 0xc400_0000 [WriteSingle(T), Memory];
    Ldc1 "ldc1" 0xd400_0000 [WriteDouble(T), Memory];
    Swc1 "swc1" 0xe400_0000 [ReadSingle(T), Memory];
    Sdc1 "sdc1" 0xf400_0000 [ReadDouble(T), Memory];

    // Branches and jumps.
    Beq "beq" 0x1000_0000 [Read(S), Read(T), BranchTarget];
    Bne "bne" 0x1400_0000 [Read(S), Read(T), BranchTarget];
    Blez "blez" 0x1800_0000 [Read(S), BranchTarget];
    Bgtz "bgtz" 0x1c00_0000 [Read(S), BranchTarget];
    Bltz "bltz" 0x0400_0000 [Read(S), BranchTarget];
    Bgez "bgez" 0x0401_0000 [Read(S), BranchTarget];
    Bltzal "bltzal" 0x0410_0000 [Read(S), BranchTarget; MaybeOut(RA)];
    Bgezal "bgezal" 0x0411_0000 [Read(S), BranchTarget; MaybeOut(RA)];
    Bc1f "bc1f" 0x4500_0000 [ReadFlag, BranchTarget];
    Bc1t "bc1t" 0x4501_0000 [ReadFlag, BranchTarget];
    J "j" 0x0800_0000 [JumpTarget];
    Jal "jal" 0x0c00_0000 [JumpTarget; Out(RA)];
    Jr "jr" 0x0000_0008 [Read(S)];
    Jalr "jalr" 0x0000_0009 [Link, Read(S)];

    // Traps and the system.
    Tge "tge" 0x0000_0030 [Read(S), Read(T)];
    Tgeu "tgeu" 0x0000_0031 [Read(S), Read(T)];
    Tlt "tlt" 0x0000_0032 [Read(S), Read(T)];
    Tltu "tltu" 0x0000_0033 [Read(S), Read(T)];
    Teq "teq" 0x0000_0034 [Read(S), Read(T)];
    Tne "tne" 0x0000_0036 [Read(S), Read(T)];
    Tgei "tgei" 0x0408_0000 [Read(S), Signed16];
    Tgeiu "tgeiu" 0x0409_0000 [Read(S), Signed16];
    Tlti "tlti" 0x040a_0000 [Read(S), Signed16];
    Tltiu "tltiu" 0x040b_0000 [Read(S), Signed16];
    Teqi "teqi" 0x040c_0000 [Read(S), Signed16];
    Tnei "tnei" 0x040e_0000 [Read(S), Signed16];
    Syscall "syscall" 0x0000_000c [; In(V0)];
    Break "break" 0x0000_000d [BreakCode];
    Eret "eret" 0x4200_0018 [];
    Mfc0 "mfc0" 0x4000_0000 [Write(T), Control];
    Mtc0 "mtc0" 0x4080_0000 [Read(T), Control];

    // Floating point. `A` is the field that manuals call fd, `D` is fs and `T` is ft.
    Mfc1 "mfc1" 0x4400_0000 [Write(T), ReadSingle(D)];
    Mtc1 "mtc1" 0x4480_0000 [Read(T), WriteSingle(D)];
    AddS "add.s" 0x4600_0000 [WriteSingle(A), ReadSingle(D), ReadSingle(T)];
    SubS "sub.s" 0x4600_0001 [WriteSingle(A), ReadSingle(D), ReadSingle(T)];
    MulS "mul.s" 0x4600_0002 [WriteSingle(A), ReadSingle(D), ReadSingle(T)];
    DivS "div.s" 0x4600_0003 [WriteSingle(A), ReadSingle(D), ReadSingle(T)];
    SqrtS "sqrt.s" 0x4600_0004 [WriteSingle(A), ReadSingle(D)];
    AbsS "abs.s" 0x4600_0005 [WriteSingle(A), ReadSingle(D)];
    MovS "mov.s" 0x4600_0006 [WriteSingle(A), ReadSingle(D)];
    NegS "neg.s" 0x4600_0007 [WriteSingle(A), ReadSingle(D)];
    RoundWS "round.w.s" 0x4600_000c [WriteSingle(A), ReadSingle(D)];
    TruncWS "trunc.w.s" 0x4600_000d [WriteSingle(A), ReadSingle(D)];
    CeilWS "ceil.w.s" 0x4600_000e [WriteSingle(A), ReadSingle(D)];
    FloorWS "floor.w.s" 0x4600_000f [WriteSingle(A), ReadSingle(D)];
    CvtWS "cvt.w.s" 0x4600_0024 [WriteSingle(A), ReadSingle(D)];
    MovfS "movf.s" 0x4600_0011 [UpdateSingle(A), ReadSingle(D), ReadFlag];
    MovtS "movt.s" 0x4601_0011 [UpdateSingle(A), ReadSingle(D), ReadFlag];
    MovzS "movz.s" 0x4600_0012 [UpdateSingle(A), ReadSingle(D), Read(T)];
    MovnS "movn.s" 0x4600_0013 [UpdateSingle(A), ReadSingle(D), Read(T)];
    CEqS "c.eq.s" 0x4600_0032 [WriteFlag, ReadSingle(D), ReadSingle(T)];
    CLtS "c.lt.s" 0x4600_003c [WriteFlag, ReadSingle(D), ReadSingle(T)];
    CLeS "c.le.s" 0x4600_003e [WriteFlag, ReadSingle(D), ReadSingle(T)];
    AddD "add.d" 0x4620_0000 [WriteDouble(A), ReadDouble(D), ReadDouble(T)];
    SubD "sub.d" 0x4620_0001 [WriteDouble(A), ReadDouble(D), ReadDouble(T)];
    MulD "mul.d" 0x4620_0002 [WriteDouble(A), ReadDouble(D), ReadDouble(T)];
    DivD "div.d" 0x4620_0003 [WriteDouble(A), ReadDouble(D), ReadDouble(T)];
    SqrtD "sqrt.d" 0x4620_0004 [WriteDouble(A), ReadDouble(D)];
    AbsD "abs.d" 0x4620_0005 [WriteDouble(A), ReadDouble(D)];
    MovD "mov.d" 0x4620_0006 [WriteDouble(A), ReadDouble(D)];
    NegD "neg.d" 0x4620_0007 [WriteDouble(A), ReadDouble(D)];
    RoundWD "round.w.d" 0x4620_000c [WriteSingle(A), ReadDouble(D)];
    TruncWD "trunc.w.d" 0x4620_000d [WriteSingle(A), ReadDouble(D)];
    CeilWD "ceil.w.d" 0x4620_000e [WriteSingle(A), ReadDouble(D)];
    FloorWD "floor.w.d" 0x4620_000f [WriteSingle(A), ReadDouble(D)];
    CvtWD "cvt.w.d" 0x4620_0024 [WriteSingle(A), ReadDouble(D)];
    MovfD "movf.d" 0x4620_0011 [UpdateDouble(A), ReadDouble(D), ReadFlag];
    MovtD "movt.d" 0x4621_0011 [UpdateDouble(A), ReadDouble(D), ReadFlag];
    MovzD "movz.d" 0x4620_0012 [UpdateDouble(A), ReadDouble(D), Read(T)];
    MovnD "movn.d" 0x4620_0013 [UpdateDouble(A), ReadDouble(D), Read(T)];
    CEqD "c.eq.d" 0x4620_0032 [WriteFlag, ReadDouble(D), ReadDouble(T)];
    CLtD "c.lt.d" 0x4620_003c [WriteFlag, ReadDouble(D), ReadDouble(T)];
    CLeD "c.le.d" 0x4620_003e [WriteFlag, ReadDouble(D), ReadDouble(T)];
    CvtSD "cvt.s.d" 0x4620_0020 [WriteSingle(A), ReadDouble(D)];
    CvtSW "cvt.s.w" 0x4680_0020 [WriteSingle(A), ReadSingle(D)];
    CvtDS "cvt.d.s" 0x4600_0021 [WriteDouble(A), ReadSingle(D)];
    CvtDW "cvt.d.w" 0x4680_0021 [WriteDouble(A), ReadSingle(D)];
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mips::Instruction;

    #[test]
    fn counts_the_155_forms_of_mars() {
        let shorter = TABLE.iter().filter(|row| row.operands.iter().any(|operand| operand.default().is_some()));
        assert_eq!(TABLE.len() + shorter.count(), 155);
    }

    #[test]
    fn every_row_decodes_to_itself() {
        for row in TABLE {
            assert_eq!(Instruction::decode(row.pattern | !row.mask).map(|found| found.op), Some(row.op));
        }
    }
}
