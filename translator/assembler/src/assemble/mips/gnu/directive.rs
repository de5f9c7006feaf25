//! GNU's directives for data and symbols.

use crate::assemble::mips::number::Sign;
use crate::assemble::mips::spim::expression::fold;
use crate::assemble::mips::state::{Assembler, Section};
use crate::assemble::mips::token::{Directive, Kind, Mistake, Token, Values, join_signs, span_of};
use crate::diagnostic::Problem;

/// Notes for linkers and debuggers. Any file sees another's labels, so those on visibility are needless too.
#[rustfmt::skip]
const IGNORED: [&str; 24] = [
    ".abicalls", ".addrsig", ".addrsig_sym", ".end", ".ent", ".extern", ".file", ".fmask", ".frame", ".gnu_attribute",
    ".hidden", ".ident", ".insn", ".internal", ".loc", ".local", ".mask", ".module", ".nan", ".option", ".protected",
    ".size", ".type", ".weak",
];

/// Compilers reach a variable of up to this size through `$gp`.
const LARGEST_SMALL: i32 = 8;

pub fn is_ignored(statement: &[Token]) -> bool {
    IGNORED.contains(&statement[0].text) || statement[0].text.starts_with(".cfi_")
}

/// A number of up to 64 bits, which the lexer has cut to 32.
fn wide_number(token: &Token) -> Option<u64> {
    let size = match token.text.as_bytes() {
        [] if let Kind::Integer(value) = token.kind => return Some(i64::from(value) as u64),
        [b'0', b'x' | b'X', ..] => u64::from_str_radix(&token.text[2..], 16),
        [b'0', ..] => u64::from_str_radix(token.text, 8),
        _ => token.text.parse(),
    };
    size.ok().map(|size| if token.sign == Some(Sign::Minus) { size.wrapping_neg() } else { size })
}

impl<'s> Assembler<'s, '_> {
    /// Says whether only GNU has this directive, or this form of it, which has then been obeyed.
    pub(super) fn gnu_directive(&mut self, tokens: &[Token<'s>]) -> Result<bool, Mistake> {
        // The lexer takes GNU's directives for names, after which a minus would subtract.
        let mut signed = tokens[1..].to_vec();
        join_signs(&mut signed, true);
        signed.insert(0, tokens[0]);
        let (tokens, name, span) = (&signed[..], tokens[0].text, span_of(tokens));
        let misuse = |usage| (Problem::DirectiveUsage { directive: tokens[0].owned(), usage }, span);
        let numbers = |assembler: &Self, operands: &[Token<'s>]| -> Result<Vec<_>, Mistake> {
            let number = |token: Token| if let Kind::Integer(number) = token.kind { Some(number) } else { None };
            Ok(fold(operands, &assembler.labels, true)?.into_iter().map_while(number).collect())
        };
        match name {
            ".global" => self.directive(Directive::Globl, tokens)?,
            ".asciz" | ".string" => self.store_as(Values::Asciiz, true, tokens)?,
            ".single" => self.store_as(Values::Float, true, tokens)?,
            ".short" | ".hword" | ".2byte" => self.store_as(Values::Half, name != ".2byte", tokens)?,
            ".int" | ".long" | ".4byte" => self.store_as(Values::Word, name != ".4byte", tokens)?,
            ".quad" | ".dword" | ".8byte" => {
                self.note_data(&tokens[0]);
                self.align(if name == ".8byte" { 1 } else { 8 }, span)?;
                for token in &tokens[1..] {
                    let number = wide_number(token).ok_or_else(|| misuse("with whole numbers of up to 64 bits"))?;
                    self.store_bytes(&number.to_le_bytes(), 1, span)?;
                }
            }
            ".space" | ".skip" | ".zero" => {
                self.note_data(&tokens[0]);
                match numbers(self, &tokens[1..])?[..] {
                    [size @ (0..)] | [size @ (0..), 0] if self.section.is_data() => self.advance(size),
                    [size @ (0..)] => self.store_bytes(&[0], size as usize, span)?,
                    [size @ (0..), byte] => self.store_bytes(&[byte as u8], size as usize, span)?,
                    _ => return Err(misuse("with a number of bytes, and perhaps their value")),
                }
            }
            ".p2align" | ".balign" => match (numbers(self, &tokens[1..])?.first(), name) {
                // A gap would end the program, and each instruction is aligned anyway.
                (Some(_), _) if !self.section.is_data() => {}
                (Some(&power @ 0..=16), ".p2align") => self.align(1 << power, span)?,
                (Some(&bytes @ 1..=0x1_0000), ".balign") => self.align(bytes, span)?,
                _ => return Err(misuse("with an alignment of at most 64 KiB")),
            },
            ".comm" | ".lcomm" => {
                let label = tokens.get(1).filter(|label| label.kind == Kind::Name);
                let (label, size, boundary) = match (label, &numbers(self, tokens.get(2..).unwrap_or_default())?[..]) {
                    (Some(label), &[size @ (0..)]) => (label, size, 8),
                    (Some(label), &[size @ (0..), boundary @ 1..=0x1_0000]) => (label, size, boundary),
                    _ => return Err(misuse("with a label, a size in bytes, and perhaps an alignment")),
                };
                self.note_data(&tokens[0]);
                self.reserve(
                    label,
                    size,
                    boundary,
                    if size <= LARGEST_SMALL { Section::SmallData } else { Section::Data },
                )?;
            }
            ".cpload" | ".cprestore" | ".cpsetup" | ".gpword" => {
                // Each use of the offset table would repeat it.
                self.explained.insert("_gp_disp".into());
                return self.needs_linker(&tokens[0]).map(|()| true);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn store_as(&mut self, values: Values, aligns: bool, tokens: &[Token<'s>]) -> Result<(), Mistake> {
        let (directive, before) = (Directive::Values(values), self.auto_align);
        self.auto_align &= aligns;
        let stored = self.fold_directive(directive, tokens).and_then(|folded| self.directive(directive, &folded));
        self.auto_align = before;
        stored
    }

    /// Position-independent code is full of such tokens, so only the first is an error.
    pub(super) fn needs_linker(&mut self, token: &Token) -> Result<(), Mistake> {
        let is_told = self.diagnostics.all().iter().any(|it| matches!(it.problem, Problem::NeedsLinker { .. }));
        if is_told { Ok(()) } else { Err((Problem::NeedsLinker { what: token.owned() }, token.span)) }
    }
}
