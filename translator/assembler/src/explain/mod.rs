//! Help on every name that a program can use: instructions, pseudo-instructions, directives, registers and syscalls.

mod marie;
mod mips;
mod registers;
mod syscalls;

use std::fmt;

use crate::assemble::Isa;
use crate::diagnostic::nearest;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Instruction,
    PseudoInstruction,
    Directive,
    Register,
    Syscall,
}

/// One meaning of a name. `div` has two, as an instruction and as a pseudo-instruction, and `add` also has MARIE's.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// As it is written in source. A syscall's is `syscall N`.
    pub name: String,
    /// Other names that find it, such as `$8` for `$t0`.
    pub aliases: Vec<String>,
    pub isa: Isa,
    pub kind: Kind,
    /// Whether it is known only under `--spim`.
    pub needs_spim: bool,
    pub meaning: String,
    /// The ways to write it, with the operands named as `meaning` names them.
    pub forms: Vec<String>,
    /// Lines of source.
    pub example: Vec<String>,
    /// The instructions that the example of a pseudo-instruction becomes.
    pub expansion: Vec<String>,
}

impl Entry {
    pub(crate) fn new(isa: Isa, kind: Kind, name: impl Into<String>, meaning: impl Into<String>) -> Self {
        let (name, meaning) = (name.into(), meaning.into());
        let (aliases, forms, example, expansion) = Default::default();
        Self { name, aliases, isa, kind, needs_spim: false, meaning, forms, example, expansion }
    }

    /// `forms` and `example` have one item on each line.
    pub(crate) fn written(self, forms: &str, example: &str) -> Self {
        let lines = |text: &str| text.lines().map(str::to_owned).collect();
        Self { forms: lines(forms), example: lines(example), ..self }
    }

    fn answers_to(&self, wanted: &str) -> bool {
        let is_wanted = |name: &String| {
            let bare = name.strip_prefix(['$', '.']).filter(|bare| !bare.starts_with(|c: char| c.is_ascii_digit()));
            name.eq_ignore_ascii_case(wanted) || bare.is_some_and(|bare| bare.eq_ignore_ascii_case(wanted))
        };
        is_wanted(&self.name) || self.aliases.iter().any(is_wanted)
    }
}

/// Every entry of both machines.
pub fn all() -> Vec<Entry> {
    mips::entries().chain(registers::entries()).chain(syscalls::entries()).chain(marie::entries()).collect()
}

/// The entries for `name`, in either letter case, and with or without its `$` or its dot.
pub fn find(name: &str, isa: Option<Isa>) -> Result<Vec<Entry>, Unknown> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let known = all().into_iter().filter(|entry| isa.is_none_or(|isa| isa == entry.isa));
    let (found, others): (Vec<_>, Vec<_>) = known.partition(|entry| entry.answers_to(&name));
    match found.is_empty() {
        true => Err(Unknown { near: nearest(&name, others.iter().map(|entry| entry.name.as_str())), name }),
        false => Ok(found),
    }
}

/// A name that has no entry.
#[derive(Clone, Debug, PartialEq)]
pub struct Unknown {
    pub name: String,
    pub near: Option<String>,
}

impl fmt::Display for Unknown {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "`{}` is no instruction, directive, register or syscall", self.name.escape_debug())?;
        self.near.iter().try_for_each(|near| write!(out, "; did you mean `{near}`?"))
    }
}

impl std::error::Error for Unknown {}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Instruction => "instruction",
            Self::PseudoInstruction => "pseudo-instruction",
            Self::Directive => "directive",
            Self::Register => "register",
            Self::Syscall => "syscall",
        })
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let machine = if self.isa == Isa::Mips { "MIPS" } else { "MARIE" };
        let aliases = if self.aliases.is_empty() { String::new() } else { format!(" ({})", self.aliases.join(", ")) };
        let flag = if self.needs_spim { ", with --spim" } else { "" };
        writeln!(out, "{}{aliases}: {machine} {}{flag}\n  {}", self.name, self.kind, self.meaning)?;
        for (heading, lines) in [("Forms:", &self.forms), ("Example:", &self.example), ("Becomes:", &self.expansion)] {
            for (index, line) in lines.iter().enumerate() {
                writeln!(out, "  {:<9} {line}", if index == 0 { heading } else { "" })?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use mariner_runtime::mips::Service;

    use super::*;
    use crate::assemble::{self, Options};

    #[test]
    fn every_example_assembles() {
        for entry in all().into_iter().filter(|entry| entry.name != ".include") {
            let example = entry.example.join("\n");
            let source = match entry.isa {
                Isa::Mips => format!("main: nop\n{example}\n.text\nlabel: nop\n.data\nbuffer: .space 80"),
                Isa::Marie => format!("{example}\nX, DEC 0"),
            };
            let options = Options { isa: Some(entry.isa), spim: entry.needs_spim, ..Options::default() };
            let errors = assemble::text("example", &source, &options).err();
            assert!(errors.is_none() && !example.is_empty() && entry.meaning.ends_with('.'), "{entry}{errors:?}");
        }
    }

    #[test]
    fn every_syscall_is_explained() {
        let numbers = (0..100).filter(|number| Service::from_number(*number).is_some());
        let explained = all().into_iter().filter(|entry| entry.kind == Kind::Syscall).map(|entry| entry.name);
        assert!(numbers.map(|number| format!("syscall {number}")).eq(explained));
    }

    #[test]
    fn a_name_is_found_however_it_is_spelt() {
        let names = |wanted, isa| find(wanted, isa).unwrap().into_iter().map(|entry| entry.name).collect::<Vec<_>>();
        assert_eq!([names("t0", None), names("$8", None), names("WORD", None)], [["$t0"], ["$t0"], [".word"]]);
        assert_eq!([names("8", None), names("read_string", None)], [["syscall 8"]; 2]);
        assert_eq!(names("add", None), ["add", "add", "Add"]);
        assert_eq!(names("add", Some(Isa::Marie)), ["Add"]);
        assert_eq!(find("sylcall", None).unwrap_err().near.as_deref(), Some("syscall"));
    }
}
