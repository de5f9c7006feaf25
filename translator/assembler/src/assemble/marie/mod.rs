//! The MARIE assembler: one pass places labels, a second makes the words.

mod statement;

use mariner_runtime::image::{Address, FileId, MarieProgram, Origin, Program, Span, Symbol, SymbolKind, Symbols};
use mariner_runtime::marie::{ADDRESS_MASK, Instruction, MEMORY_WORDS, Op};
use rustc_hash::FxHashMap;
use statement::{Keyword, Statement};

use super::options::Options;
use super::output::{Output, References};
use super::sources::span_in;
use crate::diagnostic::{Diagnostics, Limit, Problem, Warning, nearest};
use crate::source::limits;

pub fn is_mnemonic(word: &str) -> bool {
    statement::keyword(word).is_some()
}

/// A statement that makes a word.
struct Placed<'s> {
    statement: Statement<'s>,
    span: Span,
    operand_span: Span,
}

struct Label {
    /// Counted from the origin.
    offset: usize,
    span: Span,
}

struct Assembler<'s, 'd> {
    origin: Option<u16>,
    placed: Vec<Placed<'s>>,
    labels: FxHashMap<&'s str, Label>,
    diagnostics: &'d mut Diagnostics,
}

pub fn assemble(text: &str, options: &Options, diagnostics: &mut Diagnostics) -> Output {
    let mut assembler = Assembler { origin: None, placed: Vec::new(), labels: FxHashMap::default(), diagnostics };
    let finished = assembler.place_all(text);
    let words =
        if finished { (0..assembler.placed.len()).map(|index| assembler.word(index)).collect() } else { vec![] };
    let (input, output) = (options.input.unwrap_or_default(), options.output.unwrap_or_default());
    let program = Program::Marie(MarieProgram { origin: assembler.address(0), words, input, output });
    let origins = assembler.origins();
    let mnemonics = origins.iter().zip(&assembler.placed).map(|(at, it)| (at.address, it.statement.mnemonic)).collect();
    let (symbols, references) = assembler.symbols(&origins);
    Output { program, symbols, origins, references, mnemonics, ..Output::default() }
}

impl<'s> Assembler<'s, '_> {
    fn address(&self, offset: usize) -> Address {
        Address(u32::from(self.origin.unwrap_or(0)) + offset as u32)
    }

    /// Whether it came to the end of the program, and so saw every label.
    fn place_all(&mut self, text: &'s str) -> bool {
        for (line, number) in text.lines().zip(1..) {
            let span = |part| span_in(FileId(0), number, line, part);
            let parsed = statement::parse(line);
            for (problem, part) in parsed.mistakes {
                self.diagnostics.report(problem, span(part));
            }
            if let Some(name) = parsed.label {
                self.define(name, span(name));
            }
            if self.diagnostics.is_full() {
                return false;
            }
            let Some(statement) = parsed.statement else { continue };
            let placed = Placed { span: span(statement.text), operand_span: span(statement.operand), statement };
            match placed.statement.keyword {
                Keyword::End => break,
                Keyword::Org => self.set_origin(&placed, parsed.label.is_some()),
                _ if self.address(self.placed.len()).0 as usize == MEMORY_WORDS => {
                    self.diagnostics.report(Problem::MemoryFull, placed.span);
                    return false;
                }
                _ => self.placed.push(placed),
            }
        }
        true
    }

    fn define(&mut self, name: &'s str, span: Span) {
        if let Some(first) = self.labels.get(name) {
            self.diagnostics.report(Problem::DuplicateLabel { name: name.to_owned(), first: first.span }, span);
        } else if self.labels.len() == limits::LABELS {
            self.diagnostics.report(Limit::Labels, span);
        } else {
            self.labels.insert(name, Label { offset: self.placed.len(), span });
        }
    }

    fn set_origin(&mut self, placed: &Placed, labelled: bool) {
        let operand = placed.statement.operand;
        if labelled || self.origin.is_some() || !self.placed.is_empty() {
            self.diagnostics.report(Problem::MisplacedOrigin, placed.span);
        } else if let Some(origin) = hex_address(operand) {
            self.origin = Some(origin);
        } else {
            self.diagnostics.report(Problem::BadAddress { text: operand.to_owned() }, placed.operand_span);
        }
    }

    fn word(&mut self, index: usize) -> u16 {
        let Placed { statement: Statement { mnemonic, keyword, operand, .. }, operand_span, .. } = self.placed[index];
        if self.diagnostics.is_full() {
            return 0;
        }
        let word = match keyword {
            Keyword::Number { radix } => number(mnemonic, radix, operand),
            Keyword::Instruction(op) => self.operand(operand, operand_span).map(|operand| {
                if op == Op::Skipcond && operand & 0x3ff != 0 {
                    self.diagnostics.report(Warning::OddSkipcond { operand }, operand_span);
                }
                Instruction { op, operand }.encode()
            }),
            Keyword::Clear => {
                if !operand.is_empty() {
                    self.diagnostics.report(Warning::OperandIgnored, operand_span);
                }
                Ok(Instruction { op: Op::LoadImmi, operand: 0 }.encode())
            }
            _ => self.operand(operand, operand_span),
        };
        word.map_err(|problem| self.diagnostics.report(problem, operand_span)).unwrap_or(0)
    }

    fn operand(&mut self, text: &str, span: Span) -> Result<u16, Problem> {
        if let Some(label) = self.labels.get(text) {
            return Ok(self.address(label.offset).0 as u16 & ADDRESS_MASK);
        }
        let address = || hex_address(text).ok_or_else(|| Problem::BadAddress { text: text.to_owned() });
        match text.as_bytes() {
            [] => Ok(0),
            [b'0'..=b'9', ..] => address(),
            [b'a'..=b'f' | b'A'..=b'F', b'0'..=b'9', b'0'..=b'9'] => {
                self.diagnostics.report(Warning::HexWithoutDigit { text: text.to_owned() }, span);
                address()
            }
            _ => {
                let near = nearest(text, self.labels.keys().copied().take(MEMORY_WORDS));
                Err(Problem::UndefinedLabel { name: text.to_owned(), near })
            }
        }
    }

    fn origins(&self) -> Vec<Origin> {
        let origin = |(offset, placed): (usize, &Placed)| Origin {
            address: self.address(offset),
            size: 1,
            span: placed.span,
            macro_call: None,
            is_data: matches!(placed.statement.keyword, Keyword::Number { .. } | Keyword::Adr),
        };
        self.placed.iter().enumerate().map(origin).collect()
    }

    fn symbols(&self, origins: &[Origin]) -> (Symbols, Vec<References>) {
        let mut labels: Vec<_> = self.labels.iter().collect();
        labels.sort_by_key(|(_, label)| label.span);
        let ends = labels.iter().skip(1).map(|(_, next)| next.offset).chain([origins.len()]);
        let symbol = |((name, label), end): (&(&&str, &Label), usize)| {
            let is_data = origins.get(label.offset).is_none_or(|origin| origin.is_data);
            Symbol {
                name: (**name).to_owned(),
                address: self.address(label.offset),
                kind: if is_data { SymbolKind::Data } else { SymbolKind::Code },
                size: origins[label.offset..end].iter().take_while(|origin| origin.is_data).count() as u32,
                global: false,
                file: FileId(0),
            }
        };
        let symbols: Vec<Symbol> = labels.iter().zip(ends).map(symbol).collect();
        let mut references: Vec<_> =
            symbols.iter().zip(&labels).map(|(symbol, (_, label))| References::new(symbol, label.span)).collect();
        for placed in self.placed.iter().filter(|it| !matches!(it.statement.keyword, Keyword::Number { .. })) {
            if let Some(label) = self.labels.get(placed.statement.operand) {
                let index = references.partition_point(|earlier| earlier.definition < label.span);
                references[index].uses.push(placed.operand_span);
            }
        }
        (Symbols::new(symbols), references)
    }
}

fn digits(text: &str, radix: u32) -> Option<u16> {
    u16::from_str_radix(text, radix).ok().filter(|_| !text.starts_with('+'))
}

fn hex_address(text: &str) -> Option<u16> {
    digits(text, 16).filter(|&address| address <= ADDRESS_MASK)
}

fn number(directive: &'static str, radix: u32, text: &str) -> Result<u16, Problem> {
    let (value, wanted) = match (radix, text.strip_prefix('-')) {
        (16, _) => {
            let bare = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text);
            (digits(bare, 16), "hex digits, from 0 to FFFF")
        }
        (8, _) => (digits(text, 8), "octal digits, from 0 to 177777"),
        (_, negated) => {
            let negative = |size| digits(size, 10).filter(|&size| size <= 0x8000).map(u16::wrapping_neg);
            (negated.map_or_else(|| digits(text, 10), negative), "a whole number from -32768 to 65535")
        }
    };
    value.ok_or_else(|| Problem::BadValue { text: text.to_owned(), directive, wanted })
}
