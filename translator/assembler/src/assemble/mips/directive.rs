//! The directives that steer assembling: segments, alignment, space and visibility.

use mariner_runtime::image::Address;

use super::state::{Assembler, Section};
use super::token::{DIRECTIVES, Directive, Kind, Mistake, Token, span_of};
use crate::diagnostic::{Problem, Warning, nearest};

fn misuse(tokens: &[Token], usage: &'static str) -> Mistake {
    (Problem::DirectiveUsage { directive: tokens[0].owned(), usage }, span_of(tokens))
}

/// The size that is all of `operands`.
fn size(operands: &[Token]) -> Option<i32> {
    match operands {
        [Token { kind: Kind::Integer(size @ 0..), .. }] => Some(*size),
        _ => None,
    }
}

impl<'s> Assembler<'s, '_> {
    pub(super) fn directive(&mut self, directive: Directive, tokens: &[Token<'s>]) -> Result<(), Mistake> {
        let operands = &tokens[1..];
        if matches!(directive, Directive::Data { .. } | Directive::Values(_) | Directive::Space | Directive::Extern) {
            self.note_data(&tokens[0]);
        }
        match directive {
            // A gap would end the program, and each instruction is aligned anyway.
            Directive::Align if self.options.has_spim_forms() && !self.section.is_data() => {}
            Directive::Set => {
                self.slots.set(operands.first().map_or("", |option| option.text));
                if !self.options.has_spim_forms() {
                    self.ignore_directive(&tokens[0]);
                }
            }
            Directive::Values(_) | Directive::Align | Directive::Space
                if !self.section.is_data() && !self.options.has_spim_forms() =>
            {
                if self.is_first_misplaced_line() {
                    return Err((Problem::DataInText { directive: tokens[0].owned() }, tokens[0].span));
                }
            }
            Directive::Data { kernel } => {
                self.enter(if kernel { Section::KernelData } else { Section::Data }, operands)
            }
            Directive::Text { kernel } => {
                self.enter(if kernel { Section::KernelText } else { Section::Text }, operands)
            }
            Directive::Values(values) => {
                self.values = values;
                self.store_all(tokens, operands)?;
            }
            Directive::Align => match size(operands) {
                Some(0) => self.auto_align = false,
                Some(power) => self.align(2i32.saturating_pow(power as u32), tokens[0].span)?,
                None => return Err(misuse(tokens, "`.align 2`, which aligns to 2^2 = 4 bytes")),
            },
            Directive::Space => {
                let size = size(operands).ok_or_else(|| misuse(tokens, "`.space 40`, with one number of bytes"))?;
                // Room in the text is words of zeros, which the program may fill and run.
                if self.section.is_data() {
                    self.advance(size)
                } else {
                    self.store_bytes(&[0], size as usize, tokens[0].span)?
                }
            }
            Directive::Extern => {
                let size = operands.get(1..).and_then(size);
                let size = size.ok_or_else(|| misuse(tokens, "`.extern name 4`, with a size in bytes"))?;
                let is_new = self.labels.define_extern(&operands[0], self.next_extern, size as u32);
                if is_new.map_err(|problem| (problem, operands[0].span))? {
                    self.next_extern = self.next_extern.offset(size);
                }
            }
            Directive::Globl => self.declare_global(tokens)?,
            Directive::Eqv => {}
            Directive::Macro => self.begin_macro(tokens)?,
            Directive::EndMacro => return Err((Problem::StrayEndMacro, tokens[0].span)),
            Directive::Include => return Err(misuse(tokens, "`.include \"file.asm\"`, with the name in quotes")),
        }
        Ok(())
    }

    pub(super) fn note_data(&mut self, directive: &Token) {
        self.first_data.entry(directive.span.file).or_insert(directive.span);
    }

    pub(super) fn enter(&mut self, section: Section, operands: &[Token]) {
        (self.section, self.misplaced) = (section, false);
        self.auto_align |= section.is_data();
        if let Some(Token { kind: Kind::Integer(address), .. }) = operands.first() {
            self.counter().address = Address(*address as u32);
            self.counter().label = None;
        }
    }

    fn declare_global(&mut self, tokens: &[Token<'s>]) -> Result<(), Mistake> {
        match tokens[1..].iter().find(|token| token.kind != Kind::Name) {
            Some(name) if name.can_be_label() => Err((Problem::ReservedName { name: name.owned() }, name.span)),
            None if tokens.len() > 1 => {
                let names: Vec<_> = tokens[1..].iter().filter(|name| !self.is_replaced(name)).collect();
                self.exports.extend(names);
                Ok(())
            }
            _ => Err(misuse(tokens, "`.globl main`, with labels and no colon")),
        }
    }

    pub(super) fn ignore_directive(&mut self, name: &Token) {
        if self.diagnostics.has_room_for_warnings() {
            let known = DIRECTIVES.iter().filter(|(_, directive)| *directive != Directive::Set).map(|(name, _)| *name);
            let near = if name.text == ".string" { Some(".asciiz".to_owned()) } else { nearest(name.text, known) };
            self.report(Warning::UnknownDirective { name: name.owned(), near }, name.span);
        }
    }
}
