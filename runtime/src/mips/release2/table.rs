//! A row for each instruction: its mnemonic, its pattern and operand bits, what it is like, and its meaning.

use crate::mips::Op;
use crate::mips::instruction::group_of;
use crate::mips::operand::Field::*;
use crate::mips::operand::Operand::{self, *};

/// An operation with arms of its own, in the interpreter and in lifting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Added {
    /// Leaves HI and LO alone.
    Multiply,
    /// Field `A` is the lowest bit, and `D` the number of bits less one.
    Extract,
    /// Field `A` is the lowest bit, and `D` the highest.
    Insert,
    ExtendByte,
    ExtendHalf,
    /// Within each half.
    SwapBytes,
    Rotate,
    RotateByRegister,
    ReadHardware,
    LoadLinked,
    StoreConditional,
    ReadStatus,
    WriteStatus,
    LoadIndexed,
    StoreIndexed,
    /// The word's lowest three bits say whether it holds of operands that are unordered, equal, and less.
    Compare,
    Reciprocal,
    ReciprocalRoot,
    /// Rounds the product, and then the sum.
    MultiplyAdd {
        subtracts: bool,
        negates: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// That of the operation that it is like.
    Same,
    /// The same, but the delay slot is skipped unless the branch is taken.
    Likely,
    /// The same, on the odd register of the pair.
    UpperHalf,
    Added(Added),
}

#[derive(Debug)]
pub struct Row {
    pub mnemonic: &'static str,
    pub pattern: u32,
    /// A word is this instruction if these bits match `pattern`.
    pub mask: u32,
    /// The nearest operation of MARS's, which gives the class and the size of an access.
    pub like: Op,
    pub meaning: Meaning,
    /// The registers of an added operation.
    pub operands: &'static [Operand],
}

impl Row {
    pub fn find(word: u32) -> Option<&'static Self> {
        /// A bit for each group that has a row, which most words do not.
        static GROUPS: u128 = {
            let (mut groups, mut index) = (0, 0);
            while index < TABLE.len() {
                groups |= 1 << group_of(TABLE[index].pattern);
                index += 1;
            }
            groups
        };
        let rows = if GROUPS >> group_of(word) & 1 != 0 { TABLE } else { &[] };
        rows.iter().find(|row| word & row.mask == row.pattern)
    }
}

macro_rules! rows {
    ($($mnemonic:literal $pattern:literal $free:literal $like:ident $meaning:expr, $operands:expr;)*) => {
        pub static TABLE: &[Row] = {
            use self::Added::*;
            use self::Meaning::*;
            &[$(Row {
                mnemonic: $mnemonic,
                pattern: $pattern,
                mask: !$free,
                like: Op::$like,
                meaning: $meaning,
                operands: &$operands,
            }),*]
        };
    };
}

rows! {
    // Other encodings of MARS's instructions: with a code for the kernel, a hazard barrier, or a repeated field.
    "tge" 0x0000_0030 0x03ff_ffc0 Tge Same, [];
    "tgeu" 0x0000_0031 0x03ff_ffc0 Tgeu Same, [];
    "tlt" 0x0000_0032 0x03ff_ffc0 Tlt Same, [];
    "tltu" 0x0000_0033 0x03ff_ffc0 Tltu Same, [];
    "teq" 0x0000_0034 0x03ff_ffc0 Teq Same, [];
    "tne" 0x0000_0036 0x03ff_ffc0 Tne Same, [];
    "syscall" 0x0000_000c 0x03ff_ffc0 Syscall Same, [];
    "jr.hb" 0x0000_0408 0x03e0_0000 Jr Same, [];
    "jalr.hb" 0x0000_0409 0x03e0_f800 Jalr Same, [];
    "clz" 0x7000_0020 0x03ff_f800 Clz Same, [];
    "clo" 0x7000_0021 0x03ff_f800 Clo Same, [];

    // Hints to caches and to other processors.
    "sync" 0x0000_000f 0x0000_07c0 Nop Same, [];
    "synci" 0x041f_0000 0x03e0_ffff Nop Same, [];
    "pref" 0xcc00_0000 0x03ff_ffff Nop Same, [];
    "prefx" 0x4c00_000f 0x03ff_f800 Nop Same, [];

    // Branch-likely.
    "beql" 0x5000_0000 0x03ff_ffff Beq Likely, [];
    "bnel" 0x5400_0000 0x03ff_ffff Bne Likely, [];
    "blezl" 0x5800_0000 0x03e0_ffff Blez Likely, [];
    "bgtzl" 0x5c00_0000 0x03e0_ffff Bgtz Likely, [];
    "bltzl" 0x0402_0000 0x03e0_ffff Bltz Likely, [];
    "bgezl" 0x0403_0000 0x03e0_ffff Bgez Likely, [];
    "bltzall" 0x0412_0000 0x03e0_ffff Bltzal Likely, [];
    "bgezall" 0x0413_0000 0x03e0_ffff Bgezal Likely, [];
    "bc1fl" 0x4502_0000 0x001c_ffff Bc1f Likely, [];
    "bc1tl" 0x4503_0000 0x001c_ffff Bc1t Likely, [];

    // Integers.
    "mul" 0x7000_0002 0x03ff_f800 Mul Added(Multiply), [Write(D), Read(S), Read(T)];
    "ext" 0x7c00_0000 0x03ff_ffc0 And Added(Extract), [Write(T), Read(S)];
    "ins" 0x7c00_0004 0x03ff_ffc0 Or Added(Insert), [Update(T), Read(S)];
    "seb" 0x7c00_0420 0x001f_f800 Sra Added(ExtendByte), [Write(D), Read(T)];
    "seh" 0x7c00_0620 0x001f_f800 Sra Added(ExtendHalf), [Write(D), Read(T)];
    "wsbh" 0x7c00_00a0 0x001f_f800 Or Added(SwapBytes), [Write(D), Read(T)];
    "rotr" 0x0020_0002 0x001f_ffc0 Srl Added(Rotate), [Write(D), Read(T), ShiftAmount];
    "rotrv" 0x0000_0046 0x03ff_f800 Srlv Added(RotateByRegister), [Write(D), Read(T), Read(S)];
    "rdhwr" 0x7c00_003b 0x001f_f800 Mfc0 Added(ReadHardware), [Write(T), Control];
    "ll" 0xc000_0000 0x03ff_ffff Ll Added(LoadLinked), [Write(T), Memory];
    "sc" 0xe000_0000 0x03ff_ffff Sc Added(StoreConditional), [Update(T), Memory];

    // Floating point. A double is a pair of registers, as in MARS.
    "mfhc1" 0x4460_0000 0x001f_f000 Mfc1 UpperHalf, [];
    "mthc1" 0x44e0_0000 0x001f_f000 Mtc1 UpperHalf, [];
    "cfc1" 0x4440_0000 0x001f_f800 Mfc1 Added(ReadStatus), [Write(T), Control];
    "ctc1" 0x44c0_0000 0x001f_f800 Mtc1 Added(WriteStatus), [Read(T), Control];
    "lwxc1" 0x4c00_0000 0x03ff_07c0 Lwc1 Added(LoadIndexed), [WriteSingle(A), Read(T), Read(S)];
    "ldxc1" 0x4c00_0001 0x03ff_07c0 Ldc1 Added(LoadIndexed), [WriteDouble(A), Read(T), Read(S)];
    "swxc1" 0x4c00_0008 0x03ff_f800 Swc1 Added(StoreIndexed), [ReadSingle(D), Read(T), Read(S)];
    "sdxc1" 0x4c00_0009 0x03ff_f800 Sdc1 Added(StoreIndexed), [ReadDouble(D), Read(T), Read(S)];
    "c.cond.s" 0x4600_0030 0x001f_ff0f CEqS Added(Compare), [WriteFlag, ReadSingle(D), ReadSingle(T)];
    "recip.s" 0x4600_0015 0x0000_ffc0 DivS Added(Reciprocal), [WriteSingle(A), ReadSingle(D)];
    "rsqrt.s" 0x4600_0016 0x0000_ffc0 DivS Added(ReciprocalRoot), [WriteSingle(A), ReadSingle(D)];
    "madd.s" 0x4c00_0020 0x03ff_ffc0 MulS Added(MultiplyAdd { subtracts: false, negates: false }), [WriteSingle(A), ReadSingle(S), ReadSingle(D), ReadSingle(T)];
    "msub.s" 0x4c00_0028 0x03ff_ffc0 MulS Added(MultiplyAdd { subtracts: true, negates: false }), [WriteSingle(A), ReadSingle(S), ReadSingle(D), ReadSingle(T)];
    "nmadd.s" 0x4c00_0030 0x03ff_ffc0 MulS Added(MultiplyAdd { subtracts: false, negates: true }), [WriteSingle(A), ReadSingle(S), ReadSingle(D), ReadSingle(T)];
    "nmsub.s" 0x4c00_0038 0x03ff_ffc0 MulS Added(MultiplyAdd { subtracts: true, negates: true }), [WriteSingle(A), ReadSingle(S), ReadSingle(D), ReadSingle(T)];
    "c.cond.d" 0x4620_0030 0x001f_ff0f CEqD Added(Compare), [WriteFlag, ReadDouble(D), ReadDouble(T)];
    "recip.d" 0x4620_0015 0x0000_ffc0 DivD Added(Reciprocal), [WriteDouble(A), ReadDouble(D)];
    "rsqrt.d" 0x4620_0016 0x0000_ffc0 DivD Added(ReciprocalRoot), [WriteDouble(A), ReadDouble(D)];
    "madd.d" 0x4c00_0021 0x03ff_ffc0 MulD Added(MultiplyAdd { subtracts: false, negates: false }), [WriteDouble(A), ReadDouble(S), ReadDouble(D), ReadDouble(T)];
    "msub.d" 0x4c00_0029 0x03ff_ffc0 MulD Added(MultiplyAdd { subtracts: true, negates: false }), [WriteDouble(A), ReadDouble(S), ReadDouble(D), ReadDouble(T)];
    "nmadd.d" 0x4c00_0031 0x03ff_ffc0 MulD Added(MultiplyAdd { subtracts: false, negates: true }), [WriteDouble(A), ReadDouble(S), ReadDouble(D), ReadDouble(T)];
    "nmsub.d" 0x4c00_0039 0x03ff_ffc0 MulD Added(MultiplyAdd { subtracts: true, negates: true }), [WriteDouble(A), ReadDouble(S), ReadDouble(D), ReadDouble(T)];
}
