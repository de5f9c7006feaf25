//! Words for errors.

use super::{Safe, Words, plural, say, tokens, warnings};
use crate::diagnostic::Limit;
use crate::diagnostic::Problem::{self, *};
use crate::source::{ReadError, Refusal, limits};

const LINK_INSTEAD: &str = "or link the program with `mipsel-linux-gnu-gcc -static`, and run that executable";

pub fn words(problem: &Problem) -> Words {
    match problem {
        Warning(warning) => warnings::words(warning),
        Suite(message) => {
            let mut lines = message.lines().map(|line| Safe(line).to_string());
            let title = say(lines.next().unwrap_or_default());
            lines.fold(title, Words::help)
        }

        Unreadable { path, cause } => unreadable(Safe(path), cause),
        IncludedTwice { path } => say(format!("`{}` is included twice", Safe(path)))
            .help("include each file once; what it defines can be used on all later lines"),
        PastLimit(limit) => past_limit(*limit),
        NoFiles => say("there is no source file to assemble")
            .help("in a folder, a source file's name ends in .asm, .s or .mas"),
        SeveralMarieFiles => say("a MARIE program is one file, but several were given"),
        BadSetting { flag, choices } => {
            say(format!("`{}` in a `mariner:` comment is not followed by one of its values", Safe(flag)))
                .help(format!("the values are {choices}"))
        }
        BadDump { path, line: Some(line) } => say(format!("{}:{line}: this is not a word in hex", Safe(path)))
            .help("a HexText dump has eight hex digits on each line"),
        BadDump { path, line: None } => say(format!("`{}` is neither a HexText nor a Binary dump", Safe(path)))
            .help("a Binary dump is a whole number of four-byte words"),
        DumpTooLarge { path, words, room } => {
            say(format!("`{}` holds {words} words, but its segment has room for {room}", Safe(path)))
        }

        BadToken { text, typo } => tokens::bad_token(text, *typo),

        UndefinedLabel { name, .. } if name.starts_with(|first: char| first.is_ascii_digit()) => {
            let number = Safe(name.split('_').next().unwrap_or_default());
            say(format!("there is no label `{number}` in that direction"))
                .help(format!("`{number}b` means the last `{number}:` above, and `{number}f` the next below"))
        }
        UndefinedLabel { name, near } => say(format!("there is no label `{}`", Safe(name)))
            .near_or(near, "check the spelling, and that the file that defines it is part of the program"),
        LocalToOtherFile { name, .. } => say(format!("the label `{}` belongs to another file", Safe(name)))
            .help(format!("add `.globl {}` to that file to share it", Safe(name))),
        DuplicateLabel { name, .. } => {
            say(format!("the label `{}` is defined twice", Safe(name))).help("give one of them another name")
        }
        DuplicateGlobal { name, .. } => say(format!("`{}` is made global twice", Safe(name))),
        UndefinedGlobal { name, near } => {
            say(format!("`.globl` names `{}`, which this file does not define", Safe(name)))
                .near_or(near, "`.globl` goes in the file that has the label, not in the files that use it")
        }
        MissingColon { name } => {
            say(format!("the label `{}` has no colon", Safe(name))).marker(format!("write `{}:`", Safe(name)))
        }
        SecondLabel => say("a line can have only one label").help("put this one on a line of its own"),
        NoMain => say("there is no label `main` in the text segment")
            .help("under `--spim` and `--gnu`, a program starts at `__start` or `main`"),

        NeedsLinker { what } => say(format!("`{}` needs a linker and the C library's start-up code", Safe(what)))
            .help("compile with `-S -fno-pic -mno-abicalls`, without thread-local variables or constructors, and run that with `--gnu`")
            .help(LINK_INSTEAD),
        LibraryCall { name } => say(format!("`{}` is in the C library, which assembly source does not have", Safe(name)))
            .help("define it in one of the program's files, where it can use `syscall`")
            .help(LINK_INSTEAD),
        FarFromGlobalPointer { name } => say(format!("`{}` is too far from $gp for `%gp_rel`", Safe(name)))
            .help("put it after `.sdata`, or compile with `-G0`"),
        LongInDelaySlot { words } => say(format!("this is {words} instructions, and only one fits in a delay slot"))
            .help("move it above the jump, or write `.set reorder` to have the slots filled with `nop`"),
        BranchTooFar { name } => say(format!("`{}` is too far away for a branch-likely", Safe(name)))
            .help("use an ordinary branch, or compile with `-mno-branch-likely`"),

        UnknownInstruction { name, near, alone } => {
            let words = say(format!("`{}` is not an instruction", Safe(name)));
            match (near, alone) {
                // Another machine's mnemonic, and what does its job here.
                (Some(source), _) if source.contains('\n') => words.help(format!(
                    "on this machine, that is written like this:\n    {}",
                    source.replace('\n', "\n    ")
                )),
                (Some(source), _) if source.contains(' ') => {
                    words.help(format!("write it like this: `{}`", Safe(source)))
                }
                (None, false) => words,
                _ => words.near_or(near, "if it is a label, it needs its colon (MIPS) or comma (MARIE)"),
            }
        }
        BadOperands { mnemonic, mismatch, forms, .. } => tokens::bad_operands(mnemonic, mismatch, forms),
        PseudoForbidden { mnemonic } => say(format!("`{mnemonic}`, written this way, is a pseudo-instruction"))
            .help("pseudo-instructions are turned off; write the machine instructions that it stands for"),
        NoNextRegister { mnemonic } => {
            say(format!("`{mnemonic}` uses this register and the next one, but this is the last"))
        }
        JumpTooFar { name } => say(format!("`{}` is too far away for a jump", Safe(name)))
            .help("if it labels code, put a line with `.text` above it")
            .help("to go between user and kernel text, use `la` and then `jr`"),
        BadTextAddress(address) => say(format!("an instruction cannot be placed at {:#010x}", address.0))
            .help("the address must be a multiple of 4 inside the text segment, and the program must fit"),
        TextOverlap { address, .. } => say(format!("two instructions are placed at {:#010x}", address.0))
            .help("check the addresses after `.text` and `.ktext`"),

        DataInText { directive } => say(format!("`{directive}` cannot be used in the text segment"))
            .help("put a line with `.data` above your variables, and one with `.text` above your code"),
        DirectiveUsage { directive, usage } => {
            say(format!("`{directive}` cannot be used like this")).help(format!("it is written {usage}"))
        }
        BadValue { text, directive, wanted } => {
            say(format!("`{directive}` cannot store `{}`", Safe(text))).help(format!("`{directive}` takes {wanted}"))
        }
        ReservedName { name } => say(format!("`{name}` is the name of an instruction, so it cannot be used here"))
            .help("choose another name"),
        BadRepeat => say("this is not a valid repeat")
            .help("`value:count` takes a number and a count above 0, and nothing else on the line, as in `.word 0:10`"),
        SignAfterName => say("a list of values cannot have a sign here")
            .help("labels cannot be added to; a negative number that follows a label must start a new line"),
        BadDataAddress(address) => say(format!("data cannot be placed at {:#010x}", address.0))
            .help("this is outside the data segment: check the address after `.data` and the sizes above this line"),

        EqvRedefined { name, .. } => say(format!("`{}` is already defined as something else", Safe(name))),
        EqvCycle { name } => say(format!("`{}` is defined in terms of itself", Safe(name))),
        UnclosedMacro => say("this macro is never closed").help("end it with `.end_macro`, on a line of its own"),
        NestedMacro { .. } => {
            say("a macro cannot be defined inside another").help("close the first one with `.end_macro`")
        }
        StrayEndMacro => say("this `.end_macro` has no `.macro` above it"),
        RecursiveMacro { name } => say(format!("the macro `{}` calls itself", Safe(name)))
            .help("a macro is copied in where it is called, so this would never end; use a procedure and `jal`"),
        UnknownParameter { name, near } => {
            say(format!("`{}` is neither a register nor a parameter of this macro", Safe(name)))
                .near_or(near, "parameters are listed after the macro's name, as in `.macro print(%value)`")
        }
        ArgumentCount { name, given, taken, .. } => {
            say(format!("the macro `{}` takes {}, not {given}", Safe(name), plural(*taken, "argument")))
                .help("an argument is one token: `4($sp)` is not, and `-1` needs parentheses, as in `name(-1)`")
        }
        MacroUsedEarly { name } => say(format!("the macro `{}` is used before it is defined", Safe(name)))
            .help("move its definition, or its `.include`, above this line"),

        ColonLabel { name } => {
            say("a MARIE label ends with a comma, not a colon").marker(format!("write `{},`", Safe(name)))
        }
        MissingComma { name } => {
            say(format!("the label `{}` has no comma", Safe(name))).marker(format!("write `{},`", Safe(name)))
        }
        BadMarieLabel { name } => say(format!("`{}` cannot be a label", Safe(name)))
            .help("what comes before a comma is a label: one word that does not start with a digit"),
        MarieComment { marker } => {
            say(format!("`{marker}` does not start a comment in MARIE")).help("comments start with `/`")
        }
        MissingOperand { mnemonic } => {
            let example = match *mnemonic {
                "DEC" | "HEX" | "OCT" | "LoadImmi" => "10",
                "Skipcond" => "400",
                "ORG" => "100",
                _ => "X",
            };
            say(format!("`{mnemonic}` needs an operand")).help(format!("for example, `{mnemonic} {example}`"))
        }
        UnwantedOperand { mnemonic, operand } => {
            let (words, operand) = (say(format!("`{mnemonic}` takes no operand")), Safe(operand));
            match *mnemonic {
                "Output" => words.help(format!("it prints AC: write `Load {operand}`, then `Output` on the next line")),
                "Input" => {
                    words.help(format!("it reads into AC: write `Input`, then `Store {operand}` on the next line"))
                }
                _ => words.help("a comment starts with `/`"),
            }
        }
        ExtraOperand { mnemonic } => say(format!("`{mnemonic}` takes only one operand"))
            .help("each instruction has a line of its own, and a comment starts with `/`"),
        BadAddress { text } => say(format!("`{}` is not an address", Safe(text)))
            .help("an operand that starts with a digit is hex, from 000 to 0FFF"),
        MisplacedOrigin => say("`ORG` can be used only once, before all code, and with no label"),
        MemoryFull => say("the program does not fit in MARIE's memory").marker("this is past the last address, FFF"),
    }
}

fn unreadable(path: Safe, cause: &ReadError) -> Words {
    match cause {
        ReadError::Missing => say(format!("there is no file `{path}`")),
        ReadError::Folder => say(format!("`{path}` is a folder, not a file"))
            .help("name the main file inside it; `--project` adds the .asm and .s files beside that one"),
        ReadError::Empty => say(format!("`{path}` is empty")).help("has it been saved?"),
        ReadError::TooLarge => say(format!("`{path}` is larger than the limit of {} MiB", limits::SOURCE_BYTES >> 20)),
        ReadError::Binary(Some(kind)) if let Some(advice) = Refusal::advice(kind) => {
            say(format!("`{path}` is {kind}")).help(advice)
        }
        ReadError::Binary(Some(kind)) => {
            say(format!("`{path}` is {kind}, not assembly source")).help("source must be saved as plain text")
        }
        ReadError::Binary(None) => say(format!("`{path}` is a binary file, not assembly source"))
            .help("if it is a memory dump from MARS, pass it as `--text-dump FILE`"),
        ReadError::Special => say(format!("`{path}` is not an ordinary file")),
        ReadError::Confined => say(format!("`{path}` is outside the files that this program may use")),
        ReadError::Ambiguous(first, second) => say(format!("there is no file `{path}`")).help(format!(
            "`{}` and `{}` both differ from it only in letter case; spell the one you mean exactly",
            Safe(&first.to_string_lossy()),
            Safe(&second.to_string_lossy())
        )),
        ReadError::Io(error) => say(format!("cannot read `{path}`: {error}")),
    }
}

fn past_limit(limit: Limit) -> Words {
    say(match limit {
        Limit::SourceBytes => format!("the program's source is over the limit of {} MiB", limits::SOURCE_BYTES >> 20),
        Limit::Lines => format!("the program has more than the limit of {} lines", limits::LINES),
        Limit::Files => format!("the program has more than the limit of {} files", limits::FILES),
        Limit::IncludeDepth => format!("includes are nested deeper than the limit of {}", limits::INCLUDE_DEPTH),
        Limit::ExpansionDepth => {
            format!("macros or `.eqv` names are nested deeper than the limit of {}", limits::EXPANSION_DEPTH)
        }
        Limit::ExpansionBytes => {
            format!("macros and `.eqv` names expand to more than the limit of {} MiB", limits::EXPANSION_BYTES >> 20)
        }
        Limit::TokensInALine => format!("this line has more than the limit of {} tokens", limits::TOKENS_IN_A_LINE),
        Limit::Labels => format!("the program has more than the limit of {} labels", limits::LABELS),
        Limit::RepeatCount => format!("this count is over the limit of {}", limits::REPEAT_COUNT),
        Limit::DataBytes => format!("directives write more than the limit of {} MiB of data", limits::DATA_BYTES >> 20),
    })
}
