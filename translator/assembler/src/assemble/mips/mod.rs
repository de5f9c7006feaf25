//! The MIPS assembler, which makes the words that MARS 4.5 makes.
//!
//! Each named file, with what it includes, is read line by line: `lexer`, `eqv`, `macros`, then `statement`, which
//! hands over to `directive`, `data` or `instruction`. Uses of labels are noted and filled in by `link`.

mod addressing;
mod argument;
mod data;
mod declarations;
mod delay;
mod directive;
mod emit;
mod eqv;
mod expand;
pub mod extra;
mod foreign;
pub mod form;
mod gnu;
mod include;
mod instruction;
mod labels;
mod lexer;
mod link;
mod macro_table;
mod macros;
mod mnemonic;
mod number;
mod patch;
pub mod rule;
mod segments;
pub mod slot;
pub mod spim;
mod spim_literal;
pub mod spim_rule;
mod state;
mod statement;
pub mod token;
mod typo;

use std::rc::Rc;

pub use declarations::{declarations, macros_and_constants};
use eqv::Equivalents;
use include::Unit;
pub use include::included_paths;
use mariner_runtime::image::{FileId, Span};
use mariner_runtime::mips::Register;
use number::Sign;
use state::{Assembler, Section};
use token::{Kind, Values};

use super::options::Options;
use super::output::Output;
use super::sources::Sources;
use crate::diagnostic::{Diagnostics, Limit, Problem, Warning};
use crate::source::limits;

/// Whether `word` names an instruction or pseudo-instruction of MARS.
pub fn is_mnemonic(word: &str) -> bool {
    mnemonic::Mnemonic::find(word).is_some()
}

/// The register that `name`, without its `$`, is in source.
pub fn register(name: &str) -> Option<Register> {
    match lexer::register(name, false)? {
        Kind::Register(number) => Some(Register::general(number.into())),
        Kind::FloatRegister(number) => Some(Register::float(number.into())),
        _ => None,
    }
}

/// The value of an integer literal, which may have a sign.
pub fn integer(text: &str) -> Option<i32> {
    match text.split_at_checked(1)? {
        ("+", digits) => number::integer(digits, Some(Sign::Plus)),
        ("-", digits) => number::integer(digits, Some(Sign::Minus)),
        _ => number::integer(text, None),
    }
}

/// Assembles each file of `sources`, and adds to them the files that they include.
pub(super) fn assemble(sources: &mut Sources, options: &Options, diagnostics: &mut Diagnostics) -> Output {
    let named = (0..sources.files.len() as u32).map(FileId);
    let mut units: Vec<_> = named.map(|file| Unit::load(file, sources, options, diagnostics)).collect();
    for &file in &sources.with_byte_order_mark {
        diagnostics.report(Warning::ByteOrderMark, Span { file, line: 1, column: 1, length: 1 });
    }
    // Without all of its files, a program would give an error for each name that they define.
    let is_complete = units.iter().all(|unit| unit.complete);
    if !is_complete && !sources.wants_references {
        return Output::default();
    }
    if options.has_spim_forms() {
        // SPIM loads the start-up code first, and a runtime such as Cool's counts on its data coming first.
        units.sort_by_cached_key(|unit| {
            !unit.lines(sources, false).any(|line| line.text.trim_start().starts_with("__start:"))
        });
    }
    let mut discarded = Diagnostics::default();
    let diagnostics = if is_complete { diagnostics } else { &mut discarded };
    let mut assembler = Assembler::new(sources, options, diagnostics);
    let shared = (options.has_spim_forms() && units.len() > 1).then(|| {
        let lines = || units.iter().flat_map(|unit| unit.lines(sources, true));
        let all = Equivalents::gather(lines(), true, &mut assembler.budget, &mut Diagnostics::default());
        Rc::new(all.without_labels(lines()))
    });
    units.iter().for_each(|unit| assembler.unit(unit, shared.clone()));
    assembler.link()
}

impl<'s> Assembler<'s, '_> {
    fn unit(&mut self, unit: &Unit, shared: Option<Rc<Equivalents<'s>>>) {
        let (sources, spim) = (self.sources, self.options.has_spim_forms());
        (self.section, self.auto_align, self.values, self.misplaced) = (Section::Text, true, Values::Word, false);
        self.equivalents = match spim || unit.mentions(sources, ".eqv") {
            true => Equivalents::gather(unit.lines(sources, spim), spim, &mut self.budget, self.diagnostics),
            false => Equivalents::default(),
        };
        self.equivalents.shared = shared;
        (self.macros, self.gnu) = Default::default();
        self.slots = delay::DelaySlots::new(self.options);
        self.labels.begin_unit(unit.file);
        let mut tokens = Vec::new();
        for (index, line) in unit.lines(sources, spim).enumerate() {
            if self.diagnostics.is_full() {
                return;
            }
            line.lex(spim, &mut tokens);
            if self.options.gnu {
                tokens.iter_mut().for_each(gnu::reread);
            } else if spim {
                tokens.iter().for_each(|token| self.check_spim_octal(token));
            }
            match tokens.get(limits::TOKENS_IN_A_LINE) {
                Some(extra) => self.report(Limit::TokensInALine, extra.span),
                None if tokens.is_empty() => {}
                // In SPIM a semicolon ends a statement.
                None if spim && line.text.contains(';') => {
                    tokens.split(|token| token.text == ";").for_each(|part| self.line(&mut part.to_vec(), index));
                }
                None => self.line(&mut tokens, index),
            }
        }
        self.end_unit();
    }

    fn end_unit(&mut self) {
        if let Some(open) = self.macros.open.take() {
            // It has swallowed the rest of the file, so missing labels would say nothing new.
            self.uses.clear();
            self.exports.clear();
            self.report(Problem::UnclosedMacro, open.name.span);
        }
        for name in std::mem::take(&mut self.exports) {
            if self.diagnostics.is_full() {
                return;
            }
            match self.labels.export(&name) {
                Err(Problem::UndefinedGlobal { .. })
                    if self.options.has_spim_forms() || !self.explained.insert(name.owned()) => {}
                Err(Problem::DuplicateGlobal { first, .. })
                    if self.options.has_spim_forms() && first.file == name.span.file => {}
                Err(problem) => self.report(problem, name.span),
                Ok(()) => {}
            }
        }
    }
}
