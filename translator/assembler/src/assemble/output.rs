//! What assembling gives.

use mariner_runtime::image::{Address, Image, MipsProgram, Origin, Program, Span, Symbol, SymbolKind, Symbols};

use super::options::Isa;
use crate::diagnostic::Diagnostics;

/// A program that assembled.
#[derive(Debug)]
pub struct Assembled {
    pub image: Image,
    pub warnings: Diagnostics,
    /// The words of `mariner:` comments that are not about assembling. The program's author wrote them, so they
    /// must not be allowed to lift a limit or name a file.
    pub comment_flags: Vec<String>,
    /// Each instruction's mnemonic as written, after substitution and before a pseudo-instruction is expanded.
    pub mnemonics: Vec<(Address, &'static str)>,
    /// For each MIPS file that makes room for data, the first directive that does.
    pub first_data: Vec<Span>,
    /// The labels that are used and never defined, if the options allow that.
    pub undefined: Vec<String>,
}

impl From<Image> for Assembled {
    fn from(image: Image) -> Self {
        let (warnings, comment_flags, mnemonics, first_data, undefined) = Default::default();
        Self { image, warnings, comment_flags, mnemonics, first_data, undefined }
    }
}

/// What either assembler makes. It is complete only if no error was reported.
pub struct Output {
    pub program: Program,
    pub symbols: Symbols,
    pub origins: Vec<Origin>,
    pub references: Vec<References>,
    pub mnemonics: Vec<(Address, &'static str)>,
    pub first_data: Vec<Span>,
    pub undefined: Vec<String>,
}

impl Default for Output {
    fn default() -> Self {
        let (symbols, origins, references, mnemonics, first_data, undefined) = Default::default();
        Self {
            program: Program::Mips(MipsProgram::default()),
            symbols,
            origins,
            references,
            mnemonics,
            first_data,
            undefined,
        }
    }
}

/// All that an editor needs to know of a program, whether or not it assembles.
#[derive(Debug)]
pub struct Analysis {
    pub result: Result<Assembled, Diagnostics>,
    /// The machine that the source is taken to be for.
    pub isa: Isa,
    /// Whether a flag or a comment has asked for SPIM's forms.
    pub has_spim_forms: bool,
    /// The name of each file that was read, by the `FileId` of a span.
    pub files: Vec<String>,
    /// The labels in the order of their definitions, as far as the limit on errors let the source be read.
    pub symbols: Vec<References>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Code,
    Data,
    Macro,
    Constant,
}

/// Where a name is defined and used.
#[derive(Clone, Debug, PartialEq)]
pub struct References {
    /// A label in a macro has one for each expansion, such as `loop_M0`.
    pub name: String,
    pub kind: NameKind,
    pub definition: Span,
    /// Sorted by place. They include `.globl`, and lines that have errors.
    pub uses: Vec<Span>,
}

impl References {
    pub(super) fn new(symbol: &Symbol, definition: Span) -> Self {
        let kind = if symbol.kind == SymbolKind::Code { NameKind::Code } else { NameKind::Data };
        Self { name: symbol.name.clone(), kind, definition, uses: Vec::new() }
    }
}
