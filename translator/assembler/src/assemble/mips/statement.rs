//! Takes one line: `[label:] [directive | macro call | instruction | more values]`.

use mariner_runtime::image::SymbolKind;

use super::mnemonic::Mnemonic;
use super::spim::expression::fold;
use super::state::Assembler;
use super::token::{Directive, Kind, Mistake, Token, join_signs, span_of, starts_with_label};
use super::{eqv, foreign, macros, typo};
use crate::diagnostic::{Problem, Typo, Warning, nearest};

impl<'s> Assembler<'s, '_> {
    /// `index` counts lines in the unit, and says which `.eqv` names the line can see.
    pub(super) fn line(&mut self, tokens: &mut Vec<Token<'s>>, index: usize) {
        let result = self.equivalents.substitute(tokens, index, &mut self.budget).and_then(|()| {
            if self.macros.open.is_none() {
                join_signs(tokens, self.options.has_spim_forms());
            }
            if self.options.gnu && self.macros.open.is_none() {
                self.gnu_line(tokens)?;
            }
            self.note_mentions(tokens);
            self.drop_invalid(tokens);
            if self.macros.open.is_some() { self.record(tokens) } else { self.statement(tokens) }
        });
        if let Err((problem, span)) = result {
            self.report(problem, span);
        }
    }

    /// Notes each operand that may be a label, before an error in the line can hide it.
    fn note_mentions(&mut self, mut tokens: &[Token<'s>]) {
        let Some(mentions) = self.mentions.as_mut().filter(|_| self.macros.open.is_none()) else { return };
        while starts_with_label(tokens) {
            tokens = &tokens[2..];
        }
        // The first word says what the line does, unless the line goes on with a list of values.
        let operands = tokens.iter().skip(usize::from(!self.section.is_data()));
        mentions.extend(operands.filter(|token| token.can_be_label()).map(|&token| (token, self.labels.unit())));
    }

    /// Reports the first invalid token, and keeps only the part of the line that can still be trusted.
    fn drop_invalid(&mut self, tokens: &mut Vec<Token<'s>>) {
        let Some(at) = tokens.iter().position(|token| token.kind == Kind::Invalid) else { return };
        let (problem, span) = typo::invalid_token(&tokens[at]);
        let is_comment = matches!(problem, Problem::BadToken { typo: Typo::ForeignComment, .. });
        let steers = matches!(
            tokens[0].kind,
            Kind::Directive(Directive::Data { .. } | Directive::Text { .. } | Directive::Macro | Directive::EndMacro)
        );
        let label = if starts_with_label(tokens) { 2 } else { 0 };
        let kept = if steers || is_comment && span.column == tokens[at].span.column { at } else { label };
        if label == 0 {
            // The line may have been meant to define its first name.
            let name = tokens[0].text.split(|c| !super::lexer::is_name_character(c)).find(|part| !part.is_empty());
            self.explained.extend(name.map(str::to_owned));
        }
        tokens.truncate(kept);
        self.report(problem, span);
    }

    fn statement(&mut self, mut tokens: &[Token<'s>]) -> Result<(), Mistake> {
        let mut labels = 0;
        while starts_with_label(tokens)
            && !(labels > 0 && !self.options.has_spim_forms() && tokens[0].text.starts_with('.'))
        {
            // In data MARS drops such a line if the second name is a mnemonic.
            if labels == 1
                && !self.options.has_spim_forms()
                && !(self.section.is_data() && tokens[0].kind != Kind::Name)
            {
                self.report(Problem::SecondLabel, tokens[0].span);
            }
            self.label(&tokens[0]);
            (tokens, labels) = (&tokens[2..], labels + 1);
        }
        let Some(first) = tokens.first() else { return Ok(()) };
        match first.kind {
            _ if self.options.gnu && self.gnu_statement(tokens)? => Ok(()),
            Kind::Directive(directive) if self.options.has_spim_forms() => {
                self.directive(directive, &self.fold_directive(directive, tokens)?)
            }
            Kind::Directive(directive) => self.directive(directive, tokens),
            Kind::Mnemonic(mnemonic) if !self.section.is_data() => self.instruction(mnemonic, tokens),
            _ if let Some(called) = self.macro_for(tokens) => self.expand(&called, tokens),
            _ if eqv::definition(tokens).is_some() => Ok(()),
            Kind::Name if first.text.starts_with('.') => {
                if !(self.options.has_spim_forms() && self.spim_directive(tokens)?) {
                    self.ignore_directive(first);
                }
                Ok(())
            }
            _ if self.options.has_spim_forms() => self.spim_statement(tokens),
            _ if self.section.is_data() => self.data_line(tokens),
            _ => self.unknown(tokens),
        }
    }

    /// A line that starts with a word that is no directive or macro.
    fn spim_statement(&mut self, tokens: &[Token<'s>]) -> Result<(), Mistake> {
        let first = tokens[0];
        match (self.section.is_data(), Mnemonic::find(first.text)) {
            (true, Some(mnemonic)) => {
                self.data_line(&[&[Token { kind: Kind::Mnemonic(mnemonic), ..first }], &tokens[1..]].concat())
            }
            (true, None) => self.data_line(&fold(tokens, &self.labels, true)?),
            (false, _) if let Some(mnemonic) = Mnemonic::find_for_spim(first.text) => {
                self.instruction(mnemonic, tokens)
            }
            (false, _) => self.unknown(tokens),
        }
    }

    pub(super) fn is_replaced(&self, name: &Token) -> bool {
        self.options.replaced.iter().any(|replaced| *replaced == name.written())
    }

    pub(super) fn label(&mut self, name: &Token<'s>) {
        if self.is_replaced(name) {
            if !self.options.replacing.iter().any(|file| file == self.sources.path(self.labels.unit())) {
                self.counter().label = None;
                return;
            }
            self.exports.push(*name);
        }
        let kind = if self.section.is_data() { SymbolKind::Data } else { SymbolKind::Code };
        let address = self.counter().address;
        match self.labels.define(name, address, kind) {
            Ok(id) => self.counter().label = Some(id),
            Err(problem) => self.report(problem, name.span),
        }
    }

    /// A line of a data segment with no directive.
    fn data_line(&mut self, tokens: &[Token<'s>]) -> Result<(), Mistake> {
        match tokens[0].kind {
            Kind::Name if tokens.get(1).is_some_and(|next| matches!(next.kind, Kind::Directive(_) | Kind::Open)) => {
                return self.unknown(tokens);
            }
            Kind::Name | Kind::Integer(_) | Kind::Real | Kind::String | Kind::Plus | Kind::Minus => {
                self.note_data(&tokens[0]);
                return self.store_all(tokens, tokens);
            }
            Kind::Mnemonic(_) if self.is_first_misplaced_line() => {
                self.report(Warning::InstructionInData, span_of(tokens))
            }
            Kind::Mnemonic(_) => {}
            _ => self.report(Warning::LineDropped, span_of(tokens)),
        }
        Ok(())
    }

    /// Explains a line that starts with no instruction, directive or macro that fits.
    fn unknown(&mut self, tokens: &[Token<'s>]) -> Result<(), Mistake> {
        let (first, name) = (&tokens[0], tokens[0].owned());
        let namesake = self.macros.all().filter(|it| it.name.text == first.text).min_by_key(|it| it.name.span);
        let problem = if let Some(defined) = namesake {
            let (given, taken) = (macros::arguments(tokens).len(), defined.parameter_count);
            Problem::ArgumentCount { name, given, taken, defined: defined.name.span }
        } else if first.kind == Kind::Name && tokens.get(1).is_some_and(starts_statement(tokens)) {
            self.report(Problem::MissingColon { name }, first.span);
            self.label(first);
            return self.statement(&tokens[1..]);
        } else if self.is_macro_defined_later(first.text) {
            Problem::MacroUsedEarly { name }
        } else {
            let own = self.macros.all().map(|it| it.name.text).chain(self.equivalents.names()).take(1000);
            let near = foreign::equivalent(first.text).or_else(|| nearest(first.text, Mnemonic::names().chain(own)));
            self.explained.insert(name.clone());
            Problem::UnknownInstruction { name, near, alone: tokens.len() == 1 }
        };
        Err((problem, first.span))
    }
}

/// A mnemonic at the end of a line may as well be a label that is jumped to.
fn starts_statement(line: &[Token]) -> impl Fn(&Token) -> bool {
    let goes_on = line.len() > 2;
    move |token| match token.kind {
        Kind::Directive(_) => true,
        _ => {
            Mnemonic::find(token.text).is_some_and(|it| goes_on || it.op.is_some_and(|op| op.row().operands.is_empty()))
        }
    }
}
