//! SPIM's own directives, and its lists of values.

use super::expression::fold;
use crate::assemble::mips::state::{Assembler, Section};
use crate::assemble::mips::token::{Directive, Kind, Mistake, Token, span_of};
use crate::diagnostic::{Limit, Problem};
use crate::source::limits;

/// What compilers write for debuggers and linkers. SPIM takes these in silence.
#[rustfmt::skip]
pub const IGNORED: [&str; 19] = [
    ".set", ".ent", ".end", ".frame", ".mask", ".fmask", ".file", ".loc", ".alias", ".noalias", ".asm0", ".bgnb",
    ".endb", ".endr", ".livereg", ".option", ".options", ".verstamp", ".vreg",
];

impl<'s> Assembler<'s, '_> {
    /// Says whether SPIM has this directive, which has then been obeyed.
    pub fn spim_directive(&mut self, tokens: &[Token<'s>]) -> Result<bool, Mistake> {
        let misuse = |usage| (Problem::DirectiveUsage { directive: tokens[0].owned(), usage }, span_of(tokens));
        match (tokens[0].text, &tokens[1..]) {
            (".comm" | ".lcomm", operands) => match fold(operands, &self.labels, true)?[..] {
                [name @ Token { kind: Kind::Name, .. }, Token { kind: Kind::Integer(size @ 0..), .. }] => {
                    self.note_data(&tokens[0]);
                    self.reserve(&name, size, 4, Section::Data)?;
                    self.exports.extend((tokens[0].text == ".comm").then_some(name));
                }
                _ => return Err(misuse("with a label and a size in bytes")),
            },
            (".label", [name]) if name.kind == Kind::Name => self.label(name),
            (".label", _) => return Err(misuse("with one label")),
            (".err", _) => return Err(misuse("only by a compiler that has found an error")),
            (name, _) => return Ok(IGNORED.contains(&name)),
        }
        Ok(true)
    }

    /// In `place`, whichever section is open.
    pub fn reserve(&mut self, name: &Token<'s>, size: i32, boundary: i32, place: Section) -> Result<(), Mistake> {
        let section = std::mem::replace(&mut self.section, place);
        let aligned = self.align(boundary, name.span);
        self.label(name);
        self.advance(size);
        self.section = section;
        aligned
    }

    /// `tokens` with each expression worked out, if the directive that they start with takes numbers.
    pub fn fold_directive(&self, directive: Directive, tokens: &[Token<'s>]) -> Result<Vec<Token<'s>>, Mistake> {
        match directive {
            Directive::Values(_) => fold(tokens, &self.labels, true),
            Directive::Data { .. }
            | Directive::Text { .. }
            | Directive::Align
            | Directive::Space
            | Directive::Extern => fold(tokens, &self.labels, false),
            _ => Ok(tokens.to_vec()),
        }
    }

    /// Stores a list whose expressions have been worked out. Any value may have a count, and a label an offset.
    pub fn store_spim_values(&mut self, mut rest: &[Token<'s>]) -> Result<(), Mistake> {
        while let Some(value) = rest.split_off_first() {
            let mut suffix = |mark: Kind| match *rest {
                [first, Token { kind: Kind::Integer(number), .. }, ..] if first.kind == mark => {
                    rest = &rest[2..];
                    Some(number)
                }
                _ => None,
            };
            let (offset, times) = (suffix(Kind::Plus).unwrap_or(0), suffix(Kind::Colon).unwrap_or(1));
            match value.kind {
                _ if times > limits::REPEAT_COUNT as i32 => return Err((Limit::RepeatCount.into(), value.span)),
                Kind::Colon => return Err((Problem::BadRepeat, value.span)),
                _ if self.values.is_text() => (0..times).try_for_each(|_| self.store_string(value))?,
                Kind::Name => (0..times).try_for_each(|_| self.store_label(value, offset))?,
                _ if times > 0 => self.store_number(value, times as usize)?,
                _ => {}
            }
        }
        Ok(())
    }
}
