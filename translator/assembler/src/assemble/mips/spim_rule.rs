//! The mnemonics of SPIM and mipsy that MARS lacks. Each is a pseudo-instruction here, made of MARS's instructions.

use mariner_runtime::mips::Op::*;

use super::extra::Extra::*;
use super::rule::Rule::{self, Spim};

const fn singles(condition: u8) -> Rule {
    Spim(CompareSingles(condition))
}

const fn doubles(condition: u8) -> Rule {
    Spim(CompareDoubles(condition))
}

#[rustfmt::skip]
pub const RULES: &[(&str, Rule)] = &[
    ("li.s", Rule::LoadReal { double: false }), ("li.d", Rule::LoadReal { double: true }),
    ("bal", Spim(BranchAndLink)),
    ("beql", Spim(Likely(Beq))), ("bnel", Spim(Likely(Bne))),
    ("blezl", Spim(Likely(Blez))), ("bgtzl", Spim(Likely(Bgtz))),
    ("bltzl", Spim(Likely(Bltz))), ("bgezl", Spim(Likely(Bgez))),
    ("bltzall", Spim(Likely(Bltzal))), ("bgezall", Spim(Likely(Bgezal))),
    ("bc1fl", Spim(Likely(Bc1f))), ("bc1tl", Spim(Likely(Bc1t))),
    ("c.f.s", singles(0)), ("c.un.s", singles(1)), ("c.ueq.s", singles(3)), ("c.olt.s", singles(4)),
    ("c.ult.s", singles(5)), ("c.ole.s", singles(6)), ("c.ule.s", singles(7)), ("c.sf.s", singles(8)),
    ("c.ngle.s", singles(9)), ("c.seq.s", singles(10)), ("c.ngl.s", singles(11)), ("c.nge.s", singles(13)),
    ("c.ngt.s", singles(15)),
    ("c.f.d", doubles(0)), ("c.un.d", doubles(1)), ("c.ueq.d", doubles(3)), ("c.olt.d", doubles(4)),
    ("c.ult.d", doubles(5)), ("c.ole.d", doubles(6)), ("c.ule.d", doubles(7)), ("c.sf.d", doubles(8)),
    ("c.ngle.d", doubles(9)), ("c.seq.d", doubles(10)), ("c.ngl.d", doubles(11)), ("c.nge.d", doubles(13)),
    ("c.ngt.d", doubles(15)),
    ("cfc1", Spim(ReadFloatControl)), ("ctc1", Spim(WriteFloatControl)),
    ("cfc0", Spim(ReadNothing)), ("ctc0", Spim(Ignored)),
    ("ssnop", Spim(Ignored)), ("sync", Spim(Ignored)), ("cache", Spim(Ignored)), ("pref", Spim(Ignored)),
    ("rfe", Spim(Reserved)), ("tlbp", Spim(Reserved)), ("tlbr", Spim(Reserved)), ("tlbwi", Spim(Reserved)),
    ("tlbwr", Spim(Reserved)), ("cop2", Spim(Reserved)), ("mfc2", Spim(Reserved)), ("mtc2", Spim(Reserved)),
    ("cfc2", Spim(Reserved)), ("ctc2", Spim(Reserved)), ("lwc2", Spim(Reserved)), ("swc2", Spim(Reserved)),
    ("ldc2", Spim(Reserved)), ("sdc2", Spim(Reserved)), ("bc2f", Spim(Reserved)), ("bc2t", Spim(Reserved)),
    ("bc2fl", Spim(Reserved)), ("bc2tl", Spim(Reserved)),

    // mipsy's.
    ("push", Spim(Push)), ("pop", Spim(Pop)), ("begin", Spim(Begin)), ("end", Spim(End)),
    ("copy", Rule::FromZero(Addu)), ("mod", Rule::Divide(Div, Mfhi)), ("modu", Rule::Divide(Divu, Mfhi)),
    ("incr", Spim(Step { up: true })), ("decr", Spim(Step { up: false })),
    ("rotr", Rule::Rotate { left: false }), ("rotrv", Rule::Rotate { left: false }),
    ("seb", Spim(Extend { bits: 8, signed: true })), ("seh", Spim(Extend { bits: 16, signed: true })),
    ("zeb", Spim(Extend { bits: 8, signed: false })), ("zeh", Spim(Extend { bits: 16, signed: false })),
    ("wsbh", Spim(SwapBytes)),
    ("dbg_print_int", Spim(Print(1))), ("dbg_print_str", Spim(Print(4))), ("dbg_print_char", Spim(Print(11))),
];
