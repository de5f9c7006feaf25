//! GNU's sections, each of which goes into the text, the data or the small data, or is left out.

use crate::assemble::mips::state::{Assembler, Section};
use crate::assemble::mips::token::{Kind, Mistake, Token, span_of};
use crate::diagnostic::Problem;

/// `None` stands for one that is not loaded, such as a debugger's.
type Destination = Option<Section>;

#[derive(Default)]
pub struct Sections {
    is_discarding: bool,
    /// What `.previous` goes back to.
    previous: Option<Destination>,
    pushed: Vec<Destination>,
}

impl Sections {
    pub fn discards(&self) -> bool {
        self.is_discarding
    }
}

pub fn is_switch(directive: &str) -> bool {
    matches!(
        directive,
        ".section"
            | ".pushsection"
            | ".popsection"
            | ".previous"
            | ".text"
            | ".data"
            | ".bss"
            | ".rdata"
            | ".sdata"
            | ".sbss"
            | ".ktext"
            | ".kdata"
    )
}

/// `operands` are a name, which the lexer may have cut up, and perhaps flags such as `"ax"`.
fn destination(operands: &[Token]) -> Result<Destination, Mistake> {
    let name = operands[0].text.trim_matches('"');
    let flags = operands[1..].iter().find(|token| token.kind == Kind::String).map_or("", |token| token.text);
    Ok(Some(match name.split('.').nth(1).unwrap_or(name) {
        "text" => Section::Text,
        "ktext" => Section::KernelText,
        "kdata" => Section::KernelData,
        "sdata" | "sbss" | "srodata" | "scommon" => Section::SmallData,
        "data" | "rodata" | "rdata" | "bss" => Section::Data,
        "tdata" | "tbss" | "ctors" | "dtors" | "init_array" | "fini_array" | "preinit_array" => {
            return Err((Problem::NeedsLinker { what: name.into() }, operands[0].span));
        }
        "eh_frame" | "gcc_except_table" | "MIPS" | "reginfo" | "note" => return Ok(None),
        _ if flags.contains('x') => Section::Text,
        _ if flags.contains('a') => Section::Data,
        _ => return Ok(None),
    }))
}

impl<'s> Assembler<'s, '_> {
    /// Does nothing unless the directive [switches sections](is_switch).
    pub(super) fn switch_section(&mut self, tokens: &[Token<'s>]) -> Result<(), Mistake> {
        let (current, sections) =
            (Some(self.section).filter(|_| !self.gnu.sections.discards()), &mut self.gnu.sections);
        let misuse = |usage| (Problem::DirectiveUsage { directive: tokens[0].owned(), usage }, span_of(tokens));
        let (next, operands) = match (tokens[0].text, &tokens[1..]) {
            (name, _) if !is_switch(name) => return Ok(()),
            (".section" | ".pushsection", []) => return Err(misuse("with a name, as in `.section .rodata`")),
            (directive @ (".section" | ".pushsection"), operands) => {
                sections.pushed.extend((directive == ".pushsection").then_some(current));
                (destination(operands)?, &[][..])
            }
            (".popsection", _) => (sections.pushed.pop().ok_or_else(|| misuse("after `.pushsection`"))?, &[][..]),
            (".previous", _) => (sections.previous.unwrap_or(current), &[][..]),
            // As in MARS, an address may follow.
            (_, operands) => (destination(&tokens[..1])?, operands),
        };
        (sections.previous, sections.is_discarding) = (Some(current), next.is_none());
        next.into_iter().for_each(|section| self.enter(section, operands));
        Ok(())
    }
}
