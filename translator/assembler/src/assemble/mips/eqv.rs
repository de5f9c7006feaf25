//! `.eqv NAME text`, and SPIM's `NAME = value`: names that stand for tokens.

use std::rc::Rc;

use mariner_runtime::image::Span;
use rustc_hash::FxHashMap;

use super::lexer::{Line, mentions};
use super::token::{Directive, Kind, Token, span_of, starts_with_label};
use crate::diagnostic::{Diagnostics, Limit, Problem, Warning};
use crate::source::limits;

struct Definition<'s> {
    tokens: Vec<Token<'s>>,
    span: Span,
    /// The index, in its unit, of the first line that sees it.
    from_line: usize,
}

/// What is left of the limit on expansion.
pub struct Budget(pub usize);

impl Budget {
    pub fn spend(&mut self, amount: usize) -> Result<(), Limit> {
        self.0 = self.0.checked_sub(amount).ok_or(Limit::ExpansionBytes)?;
        Ok(())
    }
}

/// All the names of one unit. They are gathered first, since a macro's expansion sees even later ones.
#[derive(Default)]
pub struct Equivalents<'s> {
    own: FxHashMap<&'s str, Definition<'s>>,
    /// Those of all units, which mipsy lets each of them use.
    pub shared: Option<Rc<Self>>,
}

/// The name and text of a definition, if that is what the line is.
pub fn definition<'t, 's>(tokens: &'t [Token<'s>]) -> Option<(&'t [Token<'s>], &'t [Token<'s>])> {
    match &tokens[if starts_with_label(tokens) { 2 } else { 0 }..] {
        [eqv, rest @ ..] if eqv.kind == Kind::Directive(Directive::Eqv) => Some(rest.split_at(rest.len().min(1))),
        [set, name, value, ..]
            if matches!(set.text, ".set" | ".equ") && name.kind == Kind::Name && value.follows_comma =>
        {
            let rest = &tokens[tokens.iter().position(|token| token.span == name.span)?..];
            Some(rest.split_at(1))
        }
        rest @ [_, equals, _, ..] if equals.kind == Kind::Equals => Some((&rest[..1], &rest[2..])),
        _ => None,
    }
}

/// A constant's expression in parentheses, unless it is one value with at most a sign.
fn enclosed<'s>(text: &[Token<'s>]) -> Vec<Token<'s>> {
    let mark = |kind, mark| Some(Token { kind, text: mark, ..text[0] }).filter(|_| text.len() > 2);
    mark(Kind::Open, "(").into_iter().chain(text.iter().copied()).chain(mark(Kind::Close, ")")).collect()
}

impl<'s> Equivalents<'s> {
    pub fn gather(
        lines: impl Iterator<Item = Line<'s>>,
        spim: bool,
        budget: &mut Budget,
        log: &mut Diagnostics,
    ) -> Self {
        let (mut all, mut tokens) = (Self::default(), Vec::new());
        for (index, line) in lines.enumerate() {
            if log.is_full()
                || !(mentions(line.text, ".eqv")
                    || spim && ["=", ".set", ".equ"].iter().any(|mark| line.text.contains(mark)))
            {
                continue;
            }
            line.lex(spim, &mut tokens);
            for statement in tokens.split(|token| spim && token.text == ";") {
                match definition(statement) {
                    Some(([name], text @ [_, ..])) => {
                        let is_constant = statement.iter().all(|token| token.kind != Kind::Directive(Directive::Eqv));
                        let text = if is_constant { enclosed(text) } else { text.to_vec() };
                        let spent = budget.spend(size_of_val(&text[..])).map_err(Problem::from);
                        if let Err(problem) = spent.and_then(|()| all.define(name, &text, if spim { 0 } else { index }))
                        {
                            log.report(problem, name.span);
                        }
                    }
                    Some(_) => log.report(Warning::EmptyEqv, span_of(statement)),
                    None => {}
                }
            }
        }
        all
    }

    /// Leaves out each name that `lines` have as a label, since in SPIM it would be a label there.
    pub fn without_labels(mut self, lines: impl Iterator<Item = Line<'s>>) -> Self {
        let mut tokens = Vec::new();
        for line in lines.filter(|line| line.text.contains(':')) {
            line.lex(true, &mut tokens);
            tokens.windows(2).filter(|pair| starts_with_label(pair)).for_each(|pair| _ = self.own.remove(pair[0].text));
        }
        self
    }

    fn define(&mut self, name: &Token<'s>, text: &[Token<'s>], from_line: usize) -> Result<(), Problem> {
        match name.kind {
            Kind::Name => {}
            Kind::Mnemonic(_) => return Err(Problem::ReservedName { name: name.owned() }),
            _ => return Err(Problem::DirectiveUsage { directive: ".eqv".into(), usage: "`.eqv NAME value`" }),
        }
        if text.iter().any(|token| token.text == name.text) {
            return Err(Problem::EqvCycle { name: name.owned() });
        }
        let first =
            self.own.entry(name.text).or_insert(Definition { tokens: text.to_vec(), span: name.span, from_line });
        match first.tokens.iter().map(|token| token.text).eq(text.iter().map(|token| token.text)) {
            true => Ok(()),
            false => Err(Problem::EqvRedefined { name: name.owned(), first: first.span }),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &'s str> {
        self.own.keys().copied()
    }

    fn find(&self, token: &Token, line: usize) -> Option<&Definition<'s>> {
        if token.kind != Kind::Name || token.expansion.is_some() || self.own.is_empty() && self.shared.is_none() {
            return None;
        }
        let own = self.own.get(token.text).filter(|definition| definition.from_line <= line);
        own.or_else(|| self.shared.as_ref()?.find(token, line))
    }

    /// Replaces each name that the line of index `line` can see.
    pub fn substitute(
        &self,
        tokens: &mut Vec<Token<'s>>,
        line: usize,
        budget: &mut Budget,
    ) -> Result<(), (Problem, Span)> {
        if tokens.iter().any(|token| self.find(token, line).is_some()) && definition(tokens).is_none() {
            let mut open = Vec::new();
            for token in std::mem::replace(tokens, Vec::with_capacity(8)) {
                self.push(token, line, &mut open, budget, tokens).map_err(|problem| (problem, token.span))?;
            }
        }
        Ok(())
    }

    /// `open` holds the names whose text is being pushed.
    fn push(
        &self,
        token: Token<'s>,
        line: usize,
        open: &mut Vec<&'s str>,
        budget: &mut Budget,
        out: &mut Vec<Token<'s>>,
    ) -> Result<(), Problem> {
        let Some(definition) = self.find(&token, line) else {
            out.push(token);
            return if out.len() > limits::TOKENS_IN_A_LINE { Err(Limit::TokensInALine.into()) } else { Ok(()) };
        };
        if open.contains(&token.text) {
            return Err(Problem::EqvCycle { name: token.owned() });
        }
        if open.len() == limits::EXPANSION_DEPTH {
            return Err(Limit::ExpansionDepth.into());
        }
        open.push(token.text);
        for (index, &part) in definition.tokens.iter().enumerate() {
            budget.spend(part.cost())?;
            let part = if index == 0 { part.in_place_of(&token) } else { Token { span: token.span, ..part } };
            self.push(part, line, open, budget, out)?;
        }
        open.pop();
        Ok(())
    }
}
