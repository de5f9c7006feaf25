//! Help on MIPS's instructions, pseudo-instructions and directives, made from the tables that assemble them.

use mariner_runtime::image::Program;
use mariner_runtime::mips::operand::{Field, Operand};
use mariner_runtime::mips::table::{Row, TABLE};
use mariner_runtime::mips::{Op, Register};

use super::{Entry, Kind};
use crate::assemble::mips::form::written_operands;
use crate::assemble::mips::rule::{RULES, Relation, Rule};
use crate::assemble::mips::slot::Slot;
use crate::assemble::mips::token::{DIRECTIVES, Directive, Values};
use crate::assemble::mips::{spim, spim_rule};
use crate::assemble::{Isa, Options, text};
use crate::listing::disassemble_mips;

const ADDRESSES: &str = "An address is offset(rs), (rs), label, label+offset, label(rs) or a number.";

pub fn entries() -> impl Iterator<Item = Entry> {
    let pseudo = |rules: &'static [(&str, Rule)], needs_spim| {
        rules.iter().map(move |&(name, rule)| pseudo_instruction(name, rule, needs_spim))
    };
    let directives = DIRECTIVES.map(|(name, it)| directive(name, it)).into_iter().chain(spim_directives());
    TABLE.iter().map(instruction).chain(pseudo(RULES, false)).chain(pseudo(spim_rule::RULES, true)).chain(directives)
}

fn statement(name: &str, operands: impl Iterator<Item = impl Into<String>>) -> String {
    format!("{name} {}", operands.map(Into::into).collect::<Vec<_>>().join(", ")).trim_end().to_owned()
}

fn instruction(row: &Row) -> Entry {
    let meaning = if row.access().is_some() { format!("{} {ADDRESSES}", row.help()) } else { row.help().into() };
    let mut forms =
        [0, 3].map(|count| statement(row.mnemonic, written_operands(row.op, count).map(operand_name))).to_vec();
    forms.dedup();
    let example = |(position, operand)| match operand {
        Operand::Control => "$13".into(),
        Operand::Read(_) if row.op == Op::Jr => Register::RA.to_string(),
        _ => Slot::of(operand).example(position),
    };
    let example = vec![statement(row.mnemonic, written_operands(row.op, 0).enumerate().map(example))];
    Entry { forms, example, ..Entry::new(Isa::Mips, Kind::Instruction, row.mnemonic, meaning) }
}

/// The name that the help of a row has for an operand.
fn operand_name(operand: Operand) -> &'static str {
    use Operand::*;
    match operand {
        Read(Field::S) | Write(Field::S) | Update(Field::S) => "rs",
        Read(Field::T) | Write(Field::T) | Update(Field::T) => "rt",
        Read(_) | Write(_) | Update(_) | Link => "rd",
        ReadSingle(field) | WriteSingle(field) | UpdateSingle(field) | ReadDouble(field) | WriteDouble(field)
        | UpdateDouble(field) => match field {
            Field::A => "fd",
            Field::T => "ft",
            _ => "fs",
        },
        Control => "$number",
        ReadFlag | WriteFlag => "flag",
        ShiftAmount => "constant",
        Signed16 | Unsigned16 => "immediate",
        BreakCode => "code",
        Memory => "address",
        BranchTarget | JumpTarget => "label",
    }
}

fn pseudo_instruction(name: &str, rule: Rule, needs_spim: bool) -> Entry {
    let operands = |slots: &[Slot]| -> Vec<&str> {
        let registers = if slots.contains(&Slot::Label) { ["rs", "rt", ""] } else { ["rd", "rs", "rt"] };
        let operand = |(slot, register): (&Slot, &'static str)| match slot {
            Slot::Register if slots.contains(&Slot::Address) || slots.contains(&Slot::Float) => "rt",
            Slot::Register => register,
            Slot::Float => "ft",
            Slot::Label => "label",
            Slot::Offset | Slot::Address => "address",
            _ => "constant",
        };
        slots.iter().zip(registers).map(operand).collect()
    };
    let forms = rule.forms().iter().map(|slots| statement(name, operands(slots).into_iter())).collect();
    let example = |(position, slot): (usize, &Slot)| match (rule, slot) {
        (Rule::Arithmetic(..) | Rule::WideLogic(_), Slot::Word) => "100000".into(),
        (_, Slot::Address) => "buffer".into(),
        _ => slot.example(position),
    };
    // Where a machine instruction has the same name, the last form is one that it lacks.
    let slots = if TABLE.iter().any(|row| row.mnemonic == name && matches!(rule, Rule::Branch(..))) {
        rule.forms()[1]
    } else {
        rule.forms()[0]
    };
    let example = statement(name, slots.iter().enumerate().map(example));
    let entry = Entry::new(Isa::Mips, Kind::PseudoInstruction, name, meaning(rule));
    Entry { forms, expansion: expansion(&example, needs_spim), example: vec![example], needs_spim, ..entry }
}

fn expansion(example: &str, spim: bool) -> Vec<String> {
    let options = Options { isa: Some(Isa::Mips), spim, ..Options::default() };
    let source = format!("main: {example}\nlabel:\n.data\nbuffer:");
    let image = text("example", &source, &options).expect("an example fits its form").image;
    let Program::Mips(program) = &image.program else { unreachable!("MIPS was asked for") };
    program.words().map(|(address, word)| disassemble_mips(word, address, &image)).collect()
}

fn meaning(rule: Rule) -> String {
    let comparison = |relation, less| {
        let kind = if less == Op::Slt { "signed" } else { "unsigned" };
        match relation {
            Relation::Equal => "rs equals rt or the constant".into(),
            Relation::Unequal => "rs differs from rt or the constant".into(),
            Relation::Less => format!("rs is less than rt or the constant, as {kind} numbers"),
            Relation::AtMost => format!("rs is at most rt or the constant, as {kind} numbers"),
            Relation::Greater => format!("rs is greater than rt or the constant, as {kind} numbers"),
            Relation::AtLeast => format!("rs is at least rt or the constant, as {kind} numbers"),
        }
    };
    let sign = |op| if matches!(op, Op::Div | Op::Mult) { "signed" } else { "unsigned" };
    match rule {
        Rule::Spim(extra) => extra.meaning(),
        Rule::Arithmetic(op, _) => format!("{} The constant, of any size, stands for rt.", op.row().help()),
        Rule::Logic(op) | Rule::WideLogic(op) => {
            format!("{} The constant stands for rt, and rd for an rs that is left out.", op.row().help())
        }
        Rule::FromZero(Op::Addu) => "Copies rs to rd.".into(),
        Rule::FromZero(Op::Sub) => "Sets rd to -rs, and faults on signed overflow.".into(),
        Rule::FromZero(_) => "Sets rd to -rs, wrapping round on overflow.".into(),
        Rule::Not => "Sets rd to rs with every bit reversed.".into(),
        Rule::Absolute => "Sets rd to rs without its sign.".into(),
        Rule::Rotate { left } => {
            format!("Sets rd to rs rotated {} by rt or the constant.", if left { "left" } else { "right" })
        }
        Rule::Set(relation, less) => format!("Sets rd to 1 if {}, and else to 0.", comparison(relation, less)),
        Rule::Branch(relation, less) => format!("Branches if {}.", comparison(relation, less)),
        Rule::BranchOnZero(op) => format!("Branches {} rs is zero.", if op == Op::Beq { "if" } else { "unless" }),
        Rule::Always => "Branches always.".into(),
        Rule::Divide(op, fetch) => {
            let result = if fetch == Op::Mflo { "quotient" } else { "remainder" };
            format!("Sets rd to the {} {result} of rs and rt or the constant. It faults if rt is zero.", sign(op))
        }
        Rule::MultiplyUnsigned => {
            "Sets rd to the low word of the unsigned product of rs and rt or the constant.".into()
        }
        Rule::MultiplyChecked(op) => {
            format!("Sets rd to the {} product of rs and rt or the constant, and faults on overflow.", sign(op))
        }
        Rule::MovePair(Op::Mfc1) => "Copies the bits of the double in ft to rt and the register after it.".into(),
        Rule::MovePair(_) => "Copies the bits of rt and the register after it to the double in ft.".into(),
        Rule::LoadImmediate => "Sets rd to the constant.".into(),
        Rule::LoadAddress => format!("Sets rt to the address itself, and reads no memory. {ADDRESSES}"),
        Rule::LoadReal { double } => {
            format!("Sets ft to the constant, as a {}.", if double { "double" } else { "float" })
        }
        Rule::Access(op) => format!("{} {ADDRESSES}", op.row().help()),
        Rule::UnalignedWord(Op::Lwl, _) => "Loads a word into rt, from an address that need not be aligned.".into(),
        Rule::UnalignedWord(..) => "Stores the word in rt, at an address that need not be aligned.".into(),
        Rule::LoadUnalignedHalf(op) => {
            let fill = if op == Op::Lb { "extending its sign" } else { "filling with zeros" };
            format!("Loads a halfword into rt, {fill}, from an address that need not be aligned.")
        }
        Rule::StoreUnalignedHalf => "Stores the low halfword of rt, at an address that need not be aligned.".into(),
        Rule::Pair(Op::Lw) => "Loads two words, into rt and the register after it.".into(),
        Rule::Pair(_) => "Stores two words, from rt and the register after it.".into(),
    }
}

fn directive(name: &str, directive: Directive) -> Entry {
    const LIST: &str = "value, ...\nvalue:count";
    const MACRO: &str = ".macro print(%value)\nli $a0, %value\nli $v0, 1\nsyscall\n.end_macro\nprint(42)";
    let (meaning, operands, example) = match directive {
        Directive::Values(Values::Word) => {
            ("Stores 32-bit words, aligned. A label stores its address.", LIST, ".data\nmarks: .word 7, 9, -1")
        }
        Directive::Values(Values::Half) => ("Stores 16-bit halfwords, aligned.", LIST, ".data\nyears: .half 1985"),
        Directive::Values(Values::Byte) => ("Stores bytes.", LIST, ".data\nrow: .byte '.':8"),
        Directive::Values(Values::Float) => ("Stores 32-bit floats, aligned.", LIST, ".data\nhalf: .float 0.5"),
        Directive::Values(Values::Double) => ("Stores 64-bit doubles, aligned.", LIST, ".data\ntiny: .double 1e-9"),
        Directive::Values(Values::Ascii) => {
            ("Stores text, with no zero byte after it.", "\"text\"", ".data\ndigits: .ascii \"0123456789\"")
        }
        Directive::Values(Values::Asciiz) => (
            "Stores text and a zero byte, as the syscall that prints a string needs.",
            "\"text\"",
            ".data\nhello: .asciiz \"Hello\\n\"",
        ),
        Directive::Data { kernel: false } => ("What follows is data.", "[address]", ".data\ncount: .word 0"),
        Directive::Text { kernel: false } => ("What follows is instructions.", "[address]", ".text\nli $t0, 1"),
        Directive::Data { .. } => ("What follows is the exception handler's data.", "[address]", ".kdata\n.word 0"),
        Directive::Text { .. } => (
            "What follows is kernel code. An exception goes to the handler at 0x80000180.",
            "[address]",
            ".ktext 0x80000180\neret",
        ),
        Directive::Align => (
            "Pads the data up to a multiple of 2 to this power. 0 turns automatic alignment off.",
            "power",
            ".data\n.align 2\ntable: .space 40",
        ),
        Directive::Space => ("Leaves this many bytes of zeros, unaligned.", "bytes", ".data\nline: .space 80"),
        Directive::Extern => ("Makes a global label with this many bytes near $gp.", "label bytes", ".extern total 4"),
        Directive::Globl => ("Lets other files use these labels.", "label, ...", ".globl main"),
        Directive::Set => ("Sets an option in other assemblers. It has no effect here.", "option", ".set noat"),
        Directive::Eqv => ("Has a name stand for the rest of the line.", "NAME text", ".eqv SIZE 10\nli $t0, SIZE"),
        Directive::Macro => ("Begins lines that are copied in wherever it is named.", "name(%parameter, ...)", MACRO),
        Directive::EndMacro => ("Ends a macro.", " ", MACRO),
        Directive::Include => ("Reads another file in at this line.", "\"file\"", ".include \"macros.asm\""),
    };
    let forms: Vec<_> = operands.lines().map(|operands| statement(name, [operands].into_iter())).collect();
    Entry::new(Isa::Mips, Kind::Directive, name, meaning).written(&forms.join("\n"), example)
}

/// Name, meaning, operands and example.
const SPIM_DIRECTIVES: [(&str, &str, &str, &str); 5] = [
    (".rdata", "What follows is data, as after `.data`.", "[address]", ".rdata"),
    (".sdata", "What follows is data, as after `.data`.", "[address]", ".sdata"),
    (".comm", "Makes a global label with this many bytes of zeros, in the data.", "label bytes", ".comm table 40"),
    (".lcomm", "Makes a label with this many bytes of zeros, in the data.", "label bytes", ".lcomm table 40"),
    (".label", "Puts a label here.", "label", ".label again"),
];

fn spim_directives() -> impl Iterator<Item = Entry> {
    let ignored = spim::directive::IGNORED[1..]
        .iter()
        .map(|&name| (name, "Is for a debugger or a linker, and has no effect.", "...", name));
    SPIM_DIRECTIVES.into_iter().chain(ignored).map(|(name, meaning, operands, example)| {
        let entry = Entry::new(Isa::Mips, Kind::Directive, name, meaning);
        Entry { needs_spim: true, ..entry.written(&format!("{name} {operands}"), example) }
    })
}
