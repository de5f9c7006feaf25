//! Words for warnings.

use mariner_runtime::report::printable;

use super::{Safe, Words, say};
use crate::diagnostic::Warning::{self, *};

pub fn words(warning: &Warning) -> Words {
    match warning {
        ByteOrderMark => say("this file starts with a byte-order mark, which MARS would refuse")
            .help("to use it in MARS too, save it as UTF-8 without BOM"),
        SignTakenForExponent { label } => say("MARS would refuse this, taking `e+` for part of a number")
            .help(format!("put a space after `{}`", Safe(label))),
        LabelMinusOffset { label, offset } => {
            say("MARS would refuse to subtract from a label").help(format!("write `{} + {offset}`", Safe(label)))
        }
        ShortSwrAddress => say("MARS would refuse `swr` with an address from 32768 to 65535")
            .help("put the address in a register first"),
        HexWithoutDigit { text } => say(format!("there is no label `{text}`, so it is read as a hex address"))
            .help(format!("MARIE.js needs a digit first: write `0{text}`")),
        UnknownDirective { name, near } => {
            let words = say(format!("the directive `{}` is ignored, as it is in MARS", Safe(name)));
            match name.as_str() {
                ".rdata" | ".sdata" => words.help("write `.data`, or pass `--spim` if this program is for SPIM"),
                ".section" | ".type" | ".size" | ".ident" | ".previous" | ".abicalls" | ".module" | ".nan" => {
                    words.help("it is the GNU assembler's; MARS's sections are `.data` and `.text`")
                }
                _ if near.is_some() => words.near_or(near, ""),
                _ => words,
            }
        }
        Truncated { text, bits, fits_unsigned: true, .. } => {
            say(format!("`{}` does not fit in {bits} bits as a signed number", Safe(text)))
        }
        Truncated { text, bits, kept, .. } => say(format!("`{}` does not fit in {bits} bits", Safe(text)))
            .marker(format!("this is stored as {kept}"))
            .help("`.half` holds 16 bits and `.word` holds 32"),
        InstructionInData => say("instructions in the data segment are left out of the program")
            .marker("this never runs, nor do those after it")
            .help("put a line with `.text` above your code"),
        LineDropped => say("this line is neither a directive nor a value, so it is left out"),
        UnclosedString => say("this string is not closed")
            .marker("it runs to the end of the line and loses its last character")
            .help("end it with a `\"` that does not follow a backslash"),
        UnknownEscape(found) => say(format!("`\\{0}` is not an escape", printable(&found.to_string())))
            .help("MARS has \\n \\t \\r \\b \\f \\0 \\\\ \\' and \\\", and drops any other backslash")
            .help("SPIM has \\n \\t \\\" \\033 and \\X1B, and keeps any other backslash"),
        WideCharacter(found) => say(format!("`{}` does not fit in a byte", found.escape_debug()))
            .marker("each character is cut to one byte, so this prints as something else"),
        Octal { text, value } => say(format!("`{}` is octal, because it starts with 0", Safe(text)))
            .marker(format!("this is {value}"))
            .help("leave out the leading zeros to write a decimal number"),
        NoDelaySlots => say("`.set noreorder` puts this in a delay slot, but delayed branching is off")
            .marker("this does not run before the jump above it takes effect")
            .help("run compilers' assembly with `--gnu`, or turn `--delayed-branching` on"),
        AmbiguousOctal { text, decimal, octal } => {
            say(format!("`{}` is ambiguous: SPIM reads it as decimal, and mipsy as octal", Safe(text)))
                .marker(format!("this is {decimal}, as in SPIM"))
                .help(format!("write `{decimal}`, or `{octal}` for what it is in mipsy"))
        }
        NumberAsAddress { mnemonic, value, loads } => {
            let words = say(format!("`{mnemonic}` takes {value} as an address, and there is no memory there"));
            match loads {
                true => words.help(format!("to put the number {value} in the register, use `li`")),
                false => words.help("name a label, or a register that holds an address, as in `0($t0)`"),
            }
        }
        OddDouble { register } => say(format!("a double needs an even register, so `{register}` will fault"))
            .help("a double fills two registers, such as $f0 and $f1, and is named by the even one"),
        WideFlag(flag) => {
            say(format!("there is no condition flag {flag}")).marker(format!("flag {} is used", flag & 7))
        }
        JumpToData { name } => say(format!("`{}` is in the data segment, where nothing can run", Safe(name)))
            .help("if it labels code, put a line with `.text` above it"),
        LabelOnInclude => say("everything else on a line with `.include` is lost").help("move this to the line above"),
        EmptyEqv => say("this `.eqv` defines nothing").help("write `.eqv NAME value`"),
        MainNotFirst { start } => say(format!("the program starts at `{}`, not at `main`", Safe(start)))
            .help("MARS starts at the first instruction: move `main` to the top, or put `j main` there")
            .help("or write `.globl main` and pass `--start-at-main`"),
        OddSkipcond { operand } => say(format!("`Skipcond {operand:03X}` acts as `Skipcond {:03X}`", operand & 0xc00))
            .help("000 skips if AC < 0, 400 if AC = 0, 800 if AC > 0, and 0C00 if AC is not 0"),
        OperandIgnored => say("`Clear` takes no operand, so this is ignored")
            .help("`Clear` sets AC to 0; follow it with `Store` to clear a variable"),
    }
}
