//! The MIPS instruction set: one row per instruction, with its help, syntax, encoding, registers and class.
//!
//! The help names the fields as manuals do: `S`, `T` and `D` are rs, rt and rd.

use super::class::{Class, Class::*, MemoryAccess, load, part, store};
use super::operand::{Field::*, Implicit, Implicit::*, Operand, Operand::*};
use super::register::Register;
use crate::Access::{Load, Store};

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
    ($(
        #[doc = $help:literal]
        $op:ident $mnemonic:literal $pattern:literal [$($operand:expr),* $(; $($implicit:expr),*)?] $class:expr;
    )*) => {
        /// Names a row of [`TABLE`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum Op { $(#[doc = $help] $op),* }

        /// Every instruction, indexed by [`Op`].
        pub static TABLE: &[Row] = &[$(Row {
            op: Op::$op,
            mnemonic: $mnemonic,
            pattern: $pattern,
            mask: !(0 $(| $operand.bits())*),
            operands: &[$($operand),*],
            implicit: &[$($($implicit),*)?],
        }),*];

        // Columns of their own, so that a built executable carries no help.
        static CLASSES: &[Class] = &[$($class),*];
        static HELP: &[&str] = &[$($help.trim_ascii()),*];

        impl Op {
            /// What `P` makes for this operation.
pub(crate) fn specialise<P: PerRow>(self) -> P::Output {
                match self { $(Op::$op => P::for_row::<{ Op::$op as usize }>()),* }
            }
        }
    };
}

/// Something that is compiled once for each row.
pub(crate) trait PerRow {
    type Output;

    fn for_row<const ROW: usize>() -> Self::Output;
}

impl Row {
    pub fn class(&self) -> Class {
        CLASSES[self.op as usize]
    }

    /// What a load or store moves.
    pub fn access(&self) -> Option<MemoryAccess> {
        if let LoadStore(access) = self.class() { Some(access) } else { None }
    }

    /// What the instruction does, in one line.
    pub fn help(&self) -> &'static str {
        HELP[self.op as usize]
    }
}

impl Op {
    pub fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }

    /// Whether it is a jump, a call or a branch, and so has a delay slot if any instruction does.
    pub fn is_jump(self) -> bool {
        matches!(self, Self::Jr | Self::Jalr) || matches!(self.row().operands, [.., BranchTarget | JumpTarget])
    }
}

instruction_set! {
    // Arithmetic and logic.
    /// Does nothing.
    Nop "nop" 0x0000_0000 [] Integer;
    /// Sets rd to rs + rt, and faults on signed overflow.
    Add "add" 0x0000_0020 [Write(D), Read(S), Read(T)] Integer;
    /// Sets rd to rs + rt, wrapping round on overflow.
    Addu "addu" 0x0000_0021 [Write(D), Read(S), Read(T)] Integer;
    /// Sets rd to rs - rt, and faults on signed overflow.
    Sub "sub" 0x0000_0022 [Write(D), Read(S), Read(T)] Integer;
    /// Sets rd to rs - rt, wrapping round on overflow.
    Subu "subu" 0x0000_0023 [Write(D), Read(S), Read(T)] Integer;
    /// Sets each bit of rd that is set in both rs and rt.
    And "and" 0x0000_0024 [Write(D), Read(S), Read(T)] Integer;
    /// Sets each bit of rd that is set in rs or rt.
    Or "or" 0x0000_0025 [Write(D), Read(S), Read(T)] Integer;
    /// Sets each bit of rd in which rs and rt differ.
    Xor "xor" 0x0000_0026 [Write(D), Read(S), Read(T)] Integer;
    /// Sets each bit of rd that is set in neither rs nor rt.
    Nor "nor" 0x0000_0027 [Write(D), Read(S), Read(T)] Integer;
    /// Sets rd to 1 if rs < rt as signed numbers, and else to 0.
    Slt "slt" 0x0000_002a [Write(D), Read(S), Read(T)] Integer;
    /// Sets rd to 1 if rs < rt as unsigned numbers, and else to 0.
    Sltu "sltu" 0x0000_002b [Write(D), Read(S), Read(T)] Integer;
    /// Sets rt to rs + the signed immediate, and faults on signed overflow.
    Addi "addi" 0x2000_0000 [Write(T), Read(S), Signed16] Integer;
    /// Sets rt to rs + the signed immediate, wrapping round on overflow.
    Addiu "addiu" 0x2400_0000 [Write(T), Read(S), Signed16] Integer;
    /// Sets rt to 1 if rs < the signed immediate, and else to 0.
    Slti "slti" 0x2800_0000 [Write(T), Read(S), Signed16] Integer;
    /// Sets rt to 1 if rs < the sign-extended immediate as unsigned numbers, and else to 0.
    Sltiu "sltiu" 0x2c00_0000 [Write(T), Read(S), Signed16] Integer;
    /// Sets each bit of rt that is set in both rs and the zero-extended immediate.
    Andi "andi" 0x3000_0000 [Write(T), Read(S), Unsigned16] Integer;
    /// Sets each bit of rt that is set in rs or the zero-extended immediate.
    Ori "ori" 0x3400_0000 [Write(T), Read(S), Unsigned16] Integer;
    /// Sets each bit of rt in which rs and the zero-extended immediate differ.
    Xori "xori" 0x3800_0000 [Write(T), Read(S), Unsigned16] Integer;
    /// Puts the immediate in the upper half of rt, and clears the lower half.
    Lui "lui" 0x3c00_0000 [Write(T), Unsigned16] Integer;
    /// Sets rd to rt shifted left by a constant.
    Sll "sll" 0x0000_0000 [Write(D), Read(T), ShiftAmount] Integer;
    /// Sets rd to rt shifted right by a constant, filling with zeros.
    Srl "srl" 0x0000_0002 [Write(D), Read(T), ShiftAmount] Integer;
    /// Sets rd to rt shifted right by a constant, filling with its sign.
    Sra "sra" 0x0000_0003 [Write(D), Read(T), ShiftAmount] Integer;
    /// Sets rd to rt shifted left by the low five bits of rs.
    Sllv "sllv" 0x0000_0004 [Write(D), Read(T), Read(S)] Integer;
    /// Sets rd to rt shifted right by the low five bits of rs, filling with zeros.
    Srlv "srlv" 0x0000_0006 [Write(D), Read(T), Read(S)] Integer;
    /// Sets rd to rt shifted right by the low five bits of rs, filling with its sign.
    Srav "srav" 0x0000_0007 [Write(D), Read(T), Read(S)] Integer;
    /// Sets rd to the number of zeros that rs begins with.
    Clz "clz" 0x7000_0020 [Write(D), Read(S)] Integer;
    /// Sets rd to the number of ones that rs begins with.
    Clo "clo" 0x7000_0021 [Write(D), Read(S)] Integer;
    /// Copies rs to rd if rt is zero.
    Movz "movz" 0x0000_000a [Update(D), Read(S), Read(T)] Integer;
    /// Copies rs to rd unless rt is zero.
    Movn "movn" 0x0000_000b [Update(D), Read(S), Read(T)] Integer;
    /// Copies rs to rd if the condition flag is false.
    Movf "movf" 0x0000_0001 [Update(D), Read(S), ReadFlag] Integer;
    /// Copies rs to rd if the condition flag is true.
    Movt "movt" 0x0001_0001 [Update(D), Read(S), ReadFlag] Integer;

    // HI and LO.
    /// Sets rd to the low word of rs × rt, and leaves the whole signed product in HI and LO.
    Mul "mul" 0x7000_0002 [Write(D), Read(S), Read(T); Out(HI), Out(LO)] Multiply;
    /// Puts the signed product of rs and rt in HI (upper word) and LO (lower word).
    Mult "mult" 0x0000_0018 [Read(S), Read(T); Out(HI), Out(LO)] Multiply;
    /// Puts the unsigned product of rs and rt in HI (upper word) and LO (lower word).
    Multu "multu" 0x0000_0019 [Read(S), Read(T); Out(HI), Out(LO)] Multiply;
    /// Puts the signed quotient of rs / rt in LO and the remainder in HI, unless rt is zero.
    Div "div" 0x0000_001a [Read(S), Read(T); InOut(HI), InOut(LO)] Divide;
    /// Puts the unsigned quotient of rs / rt in LO and the remainder in HI, unless rt is zero.
    Divu "divu" 0x0000_001b [Read(S), Read(T); InOut(HI), InOut(LO)] Divide;
    /// Adds the signed product of rs and rt to the 64 bits in HI and LO.
    Madd "madd" 0x7000_0000 [Read(S), Read(T); InOut(HI), InOut(LO)] Multiply;
    /// Adds the unsigned product of rs and rt to the 64 bits in HI and LO.
    Maddu "maddu" 0x7000_0001 [Read(S), Read(T); InOut(HI), InOut(LO)] Multiply;
    /// Takes the signed product of rs and rt from the 64 bits in HI and LO.
    Msub "msub" 0x7000_0004 [Read(S), Read(T); InOut(HI), InOut(LO)] Multiply;
    /// Takes the unsigned product of rs and rt from the 64 bits in HI and LO.
    Msubu "msubu" 0x7000_0005 [Read(S), Read(T); InOut(HI), InOut(LO)] Multiply;
    /// Copies HI to rd.
    Mfhi "mfhi" 0x0000_0010 [Write(D); In(HI)] Integer;
    /// Copies rs to HI.
    Mthi "mthi" 0x0000_0011 [Read(S); Out(HI)] Integer;
    /// Copies LO to rd.
    Mflo "mflo" 0x0000_0012 [Write(D); In(LO)] Integer;
    /// Copies rs to LO.
    Mtlo "mtlo" 0x0000_0013 [Read(S); Out(LO)] Integer;

    // Memory.
    /// Loads a byte into rt, extending its sign.
    Lb "lb" 0x8000_0000 [Write(T), Memory] load(1);
    /// Loads a halfword into rt, extending its sign.
    Lh "lh" 0x8400_0000 [Write(T), Memory] load(2);
    /// Loads a word into rt.
    Lw "lw" 0x8c00_0000 [Write(T), Memory] load(4);
    /// Loads a byte into rt, filling with zeros.
    Lbu "lbu" 0x9000_0000 [Write(T), Memory] load(1);
    /// Loads a halfword into rt, filling with zeros.
    Lhu "lhu" 0x9400_0000 [Write(T), Memory] load(2);
    /// Loads a word into rt, to begin an atomic update that sc ends.
    Ll "ll" 0xc000_0000 [Write(T), Memory] load(4);
    /// Loads the bytes from the address down to the start of its word into the upper end of rt.
    Lwl "lwl" 0x8800_0000 [Update(T), Memory] part(Load);
    /// Loads the bytes from the address up to the end of its word into the lower end of rt.
    Lwr "lwr" 0x9800_0000 [Update(T), Memory] part(Load);
    /// Stores rt to end an atomic update, and sets rt to 1, since nothing can come between.
    Sc "sc" 0xe000_0000 [Update(T), Memory] store(4);
    /// Stores the low byte of rt.
    Sb "sb" 0xa000_0000 [Read(T), Memory] store(1);
    /// Stores the low halfword of rt.
    Sh "sh" 0xa400_0000 [Read(T), Memory] store(2);
    /// Stores the upper end of rt from the address down to the start of its word.
    Swl "swl" 0xa800_0000 [Read(T), Memory] part(Store);
    /// Stores the word in rt.
    Sw "sw" 0xac00_0000 [Read(T), Memory] store(4);
    /// Stores the lower end of rt from the address up to the end of its word.
    Swr "swr" 0xb800_0000 [Read(T), Memory] part(Store);
    /// Loads a word into ft.
    Lwc1 "lwc1" 0xc400_0000 [WriteSingle(T), Memory] load(4);
    /// Loads a double into ft and the register after it.
    Ldc1 "ldc1" 0xd400_0000 [WriteDouble(T), Memory] load(8);
    /// Stores the word in ft.
    Swc1 "swc1" 0xe400_0000 [ReadSingle(T), Memory] store(4);
    /// Stores the double in ft and the register after it.
    Sdc1 "sdc1" 0xf400_0000 [ReadDouble(T), Memory] store(8);

    // Branches and jumps.
    /// Branches if rs equals rt.
    Beq "beq" 0x1000_0000 [Read(S), Read(T), BranchTarget] Branch;
    /// Branches unless rs equals rt.
    Bne "bne" 0x1400_0000 [Read(S), Read(T), BranchTarget] Branch;
    /// Branches if rs is zero or negative.
    Blez "blez" 0x1800_0000 [Read(S), BranchTarget] Branch;
    /// Branches if rs is above zero.
    Bgtz "bgtz" 0x1c00_0000 [Read(S), BranchTarget] Branch;
    /// Branches if rs is negative.
    Bltz "bltz" 0x0400_0000 [Read(S), BranchTarget] Branch;
    /// Branches unless rs is negative.
    Bgez "bgez" 0x0401_0000 [Read(S), BranchTarget] Branch;
    /// Calls the label if rs is negative, with the return address in $ra.
    Bltzal "bltzal" 0x0410_0000 [Read(S), BranchTarget; MaybeOut(RA)] Call;
    /// Calls the label unless rs is negative, with the return address in $ra.
    Bgezal "bgezal" 0x0411_0000 [Read(S), BranchTarget; MaybeOut(RA)] Call;
    /// Branches if the condition flag is false.
    Bc1f "bc1f" 0x4500_0000 [ReadFlag, BranchTarget] Branch;
    /// Branches if the condition flag is true.
    Bc1t "bc1t" 0x4501_0000 [ReadFlag, BranchTarget] Branch;
    /// Jumps to the label.
    J "j" 0x0800_0000 [JumpTarget] Jump;
    /// Calls the label, with the return address in $ra.
    Jal "jal" 0x0c00_0000 [JumpTarget; Out(RA)] Call;
    /// Jumps to the address in rs. With $ra, this returns from a call.
    Jr "jr" 0x0000_0008 [Read(S)] Jump;
    /// Calls the address in rs, with the return address in rd, or else in $ra.
    Jalr "jalr" 0x0000_0009 [Link, Read(S)] Call;

    // Traps and the system.
    /// Traps if rs is at least rt, as signed numbers.
    Tge "tge" 0x0000_0030 [Read(S), Read(T)] Trap;
    /// Traps if rs is at least rt, as unsigned numbers.
    Tgeu "tgeu" 0x0000_0031 [Read(S), Read(T)] Trap;
    /// Traps if rs is less than rt, as signed numbers.
    Tlt "tlt" 0x0000_0032 [Read(S), Read(T)] Trap;
    /// Traps if rs is less than rt, as unsigned numbers.
    Tltu "tltu" 0x0000_0033 [Read(S), Read(T)] Trap;
    /// Traps if rs equals rt.
    Teq "teq" 0x0000_0034 [Read(S), Read(T)] Trap;
    /// Traps unless rs equals rt.
    Tne "tne" 0x0000_0036 [Read(S), Read(T)] Trap;
    /// Traps if rs is at least the signed immediate.
    Tgei "tgei" 0x0408_0000 [Read(S), Signed16] Trap;
    /// Traps if rs is at least the sign-extended immediate, as unsigned numbers.
    Tgeiu "tgeiu" 0x0409_0000 [Read(S), Signed16] Trap;
    /// Traps if rs is less than the signed immediate.
    Tlti "tlti" 0x040a_0000 [Read(S), Signed16] Trap;
    /// Traps if rs is less than the sign-extended immediate, as unsigned numbers.
    Tltiu "tltiu" 0x040b_0000 [Read(S), Signed16] Trap;
    /// Traps if rs equals the signed immediate.
    Teqi "teqi" 0x040c_0000 [Read(S), Signed16] Trap;
    /// Traps unless rs equals the signed immediate.
    Tnei "tnei" 0x040e_0000 [Read(S), Signed16] Trap;
    /// Performs the service whose number is in $v0.
    Syscall "syscall" 0x0000_000c [; In(V0)] System;
    /// Raises an exception, which ends the program unless it has a handler.
    Break "break" 0x0000_000d [BreakCode] Trap;
    /// Returns from the exception handler, to the address in EPC.
    Eret "eret" 0x4200_0018 [] System;
    /// Copies a register of coprocessor 0 to rt.
    Mfc0 "mfc0" 0x4000_0000 [Write(T), Control] System;
    /// Copies rt to a register of coprocessor 0.
    Mtc0 "mtc0" 0x4080_0000 [Read(T), Control] System;

    // Floating point. `A` is the field that manuals call fd, `D` is fs and `T` is ft.
    /// Copies the bits of fs to rt, without converting them.
    Mfc1 "mfc1" 0x4400_0000 [Write(T), ReadSingle(D)] Float;
    /// Copies the bits of rt to fs, without converting them.
    Mtc1 "mtc1" 0x4480_0000 [Read(T), WriteSingle(D)] Float;
    /// Sets fd to fs + ft, as floats.
    AddS "add.s" 0x4600_0000 [WriteSingle(A), ReadSingle(D), ReadSingle(T)] Float;
    /// Sets fd to fs - ft, as floats.
    SubS "sub.s" 0x4600_0001 [WriteSingle(A), ReadSingle(D), ReadSingle(T)] Float;
    /// Sets fd to fs × ft, as floats.
    MulS "mul.s" 0x4600_0002 [WriteSingle(A), ReadSingle(D), ReadSingle(T)] Multiply;
    /// Sets fd to fs / ft, as floats.
    DivS "div.s" 0x4600_0003 [WriteSingle(A), ReadSingle(D), ReadSingle(T)] Divide;
    /// Sets fd to the square root of the float in fs.
    SqrtS "sqrt.s" 0x4600_0004 [WriteSingle(A), ReadSingle(D)] Float;
    /// Sets fd to the float in fs without its sign.
    AbsS "abs.s" 0x4600_0005 [WriteSingle(A), ReadSingle(D)] Float;
    /// Copies the float in fs to fd.
    MovS "mov.s" 0x4600_0006 [WriteSingle(A), ReadSingle(D)] Float;
    /// Sets fd to the float in fs with its sign reversed.
    NegS "neg.s" 0x4600_0007 [WriteSingle(A), ReadSingle(D)] Float;
    /// Sets fd to the integer nearest to the float in fs; a tie goes to the even one.
    RoundWS "round.w.s" 0x4600_000c [WriteSingle(A), ReadSingle(D)] Float;
    /// Sets fd to the float in fs as an integer, rounded towards zero.
    TruncWS "trunc.w.s" 0x4600_000d [WriteSingle(A), ReadSingle(D)] Float;
    /// Sets fd to the float in fs as an integer, rounded up.
    CeilWS "ceil.w.s" 0x4600_000e [WriteSingle(A), ReadSingle(D)] Float;
    /// Sets fd to the float in fs as an integer, rounded down.
    FloorWS "floor.w.s" 0x4600_000f [WriteSingle(A), ReadSingle(D)] Float;
    /// Sets fd to the float in fs as an integer, dropping its fraction.
    CvtWS "cvt.w.s" 0x4600_0024 [WriteSingle(A), ReadSingle(D)] Float;
    /// Copies the float in fs to fd if the condition flag is false.
    MovfS "movf.s" 0x4600_0011 [UpdateSingle(A), ReadSingle(D), ReadFlag] Float;
    /// Copies the float in fs to fd if the condition flag is true.
    MovtS "movt.s" 0x4601_0011 [UpdateSingle(A), ReadSingle(D), ReadFlag] Float;
    /// Copies the float in fs to fd if rt is zero.
    MovzS "movz.s" 0x4600_0012 [UpdateSingle(A), ReadSingle(D), Read(T)] Float;
    /// Copies the float in fs to fd unless rt is zero.
    MovnS "movn.s" 0x4600_0013 [UpdateSingle(A), ReadSingle(D), Read(T)] Float;
    /// Sets the condition flag to whether fs equals ft, as floats.
    CEqS "c.eq.s" 0x4600_0032 [WriteFlag, ReadSingle(D), ReadSingle(T)] Float;
    /// Sets the condition flag to whether fs is less than ft, as floats.
    CLtS "c.lt.s" 0x4600_003c [WriteFlag, ReadSingle(D), ReadSingle(T)] Float;
    /// Sets the condition flag to whether fs is at most ft, as floats.
    CLeS "c.le.s" 0x4600_003e [WriteFlag, ReadSingle(D), ReadSingle(T)] Float;
    /// Sets fd to fs + ft, as doubles.
    AddD "add.d" 0x4620_0000 [WriteDouble(A), ReadDouble(D), ReadDouble(T)] Float;
    /// Sets fd to fs - ft, as doubles.
    SubD "sub.d" 0x4620_0001 [WriteDouble(A), ReadDouble(D), ReadDouble(T)] Float;
    /// Sets fd to fs × ft, as doubles.
    MulD "mul.d" 0x4620_0002 [WriteDouble(A), ReadDouble(D), ReadDouble(T)] Multiply;
    /// Sets fd to fs / ft, as doubles.
    DivD "div.d" 0x4620_0003 [WriteDouble(A), ReadDouble(D), ReadDouble(T)] Divide;
    /// Sets fd to the square root of the double in fs.
    SqrtD "sqrt.d" 0x4620_0004 [WriteDouble(A), ReadDouble(D)] Float;
    /// Sets fd to the double in fs without its sign.
    AbsD "abs.d" 0x4620_0005 [WriteDouble(A), ReadDouble(D)] Float;
    /// Copies the double in fs to fd.
    MovD "mov.d" 0x4620_0006 [WriteDouble(A), ReadDouble(D)] Float;
    /// Sets fd to the double in fs with its sign reversed.
    NegD "neg.d" 0x4620_0007 [WriteDouble(A), ReadDouble(D)] Float;
    /// Sets fd to the integer nearest to the double in fs; a tie goes to the even one.
    RoundWD "round.w.d" 0x4620_000c [WriteSingle(A), ReadDouble(D)] Float;
    /// Sets fd to the double in fs as an integer, rounded towards zero.
    TruncWD "trunc.w.d" 0x4620_000d [WriteSingle(A), ReadDouble(D)] Float;
    /// Sets fd to the double in fs as an integer, rounded up.
    CeilWD "ceil.w.d" 0x4620_000e [WriteSingle(A), ReadDouble(D)] Float;
    /// Sets fd to the double in fs as an integer, rounded down.
    FloorWD "floor.w.d" 0x4620_000f [WriteSingle(A), ReadDouble(D)] Float;
    /// Sets fd to the double in fs as an integer, dropping its fraction.
    CvtWD "cvt.w.d" 0x4620_0024 [WriteSingle(A), ReadDouble(D)] Float;
    /// Copies the double in fs to fd if the condition flag is false.
    MovfD "movf.d" 0x4620_0011 [UpdateDouble(A), ReadDouble(D), ReadFlag] Float;
    /// Copies the double in fs to fd if the condition flag is true.
    MovtD "movt.d" 0x4621_0011 [UpdateDouble(A), ReadDouble(D), ReadFlag] Float;
    /// Copies the double in fs to fd if rt is zero.
    MovzD "movz.d" 0x4620_0012 [UpdateDouble(A), ReadDouble(D), Read(T)] Float;
    /// Copies the double in fs to fd unless rt is zero.
    MovnD "movn.d" 0x4620_0013 [UpdateDouble(A), ReadDouble(D), Read(T)] Float;
    /// Sets the condition flag to whether fs equals ft, as doubles.
    CEqD "c.eq.d" 0x4620_0032 [WriteFlag, ReadDouble(D), ReadDouble(T)] Float;
    /// Sets the condition flag to whether fs is less than ft, as doubles.
    CLtD "c.lt.d" 0x4620_003c [WriteFlag, ReadDouble(D), ReadDouble(T)] Float;
    /// Sets the condition flag to whether fs is at most ft, as doubles.
    CLeD "c.le.d" 0x4620_003e [WriteFlag, ReadDouble(D), ReadDouble(T)] Float;
    /// Sets fd to the float nearest to the double in fs.
    CvtSD "cvt.s.d" 0x4620_0020 [WriteSingle(A), ReadDouble(D)] Float;
    /// Sets fd to the float nearest to the integer in fs.
    CvtSW "cvt.s.w" 0x4680_0020 [WriteSingle(A), ReadSingle(D)] Float;
    /// Sets fd to the float in fs, as a double.
    CvtDS "cvt.d.s" 0x4600_0021 [WriteDouble(A), ReadSingle(D)] Float;
    /// Sets fd to the integer in fs, as a double.
    CvtDW "cvt.d.w" 0x4680_0021 [WriteDouble(A), ReadSingle(D)] Float;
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
    fn each_access_is_what_the_interpreter_does() {
        use crate::image::{Address, MipsProgram, Segment};
        use crate::{Cause, Ending, Host, mips::Machine};

        for row in TABLE.iter().filter(|row| row.operands.contains(&Memory)) {
            // One byte past address 0 is both out of range and, for more than a byte, misaligned.
            let entry = Address(0x0040_0000);
            let text = vec![Segment { start: entry, contents: vec![row.pattern | 1] }];
            let mut machine =
                Machine::new(&MipsProgram { text, entry, ..Default::default() }, Host::in_memory(""), &[]);
            let Some(Ending::Fault(fault)) = machine.run(1, |_| false) else { panic!("{} ran", row.mnemonic) };
            let seen = match fault.cause {
                Cause::Misaligned { access, size, .. } => (access, size),
                Cause::OutOfRange { access, .. } => (access, 1),
                other => panic!("{}: {other:?}", row.mnemonic),
            };
            assert_eq!(row.access().map(|it| (it.direction, it.least_bytes())), Some(seen), "{}", row.mnemonic);
        }
    }

    #[test]
    fn every_row_decodes_to_itself() {
        for row in TABLE {
            assert_eq!(Instruction::decode(row.pattern | !row.mask).map(|found| found.op), Some(row.op));
        }
    }
}
