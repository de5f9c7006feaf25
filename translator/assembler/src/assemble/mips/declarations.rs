//! Finds what an image does not keep of a program's names: each label's directive, and the macros and constants.

use mariner_runtime::image::FileId;

use rustc_hash::FxHashMap;

use super::eqv;
use super::lexer::Line;
use super::token::{Directive, Kind, Token, starts_with_label};
use crate::assemble::output::{NameKind, References};

/// Each label of `source` that values or space follow, with the name of their directive.
pub fn declarations(source: &str, spim: bool) -> Vec<(&str, &'static str)> {
    let (mut found, mut labels, mut tokens) = (Vec::new(), Vec::new(), Vec::new());
    for text in source.lines() {
        Line { text, file: FileId(0), number: 1 }.lex(spim, &mut tokens);
        let mut rest = &tokens[..];
        while starts_with_label(rest) {
            labels.push(rest[0].text);
            rest = &rest[2..];
        }
        match rest.first().map(|token| token.kind) {
            None | Some(Kind::Directive(Directive::Align | Directive::Globl | Directive::Eqv)) => {}
            Some(Kind::Directive(directive @ (Directive::Values(_) | Directive::Space))) => {
                found.extend(labels.drain(..).map(|label| (label, directive.name())));
            }
            Some(_) => labels.clear(),
        }
    }
    found
}

/// Those of a program whose files, by their ids, have these texts. Macros that share a name count as one.
pub fn macros_and_constants(texts: &[&str]) -> Vec<References> {
    let mut found = FxHashMap::<&str, References>::default();
    each_line(texts, |tokens| {
        let (name, kind) = match (tokens, eqv::definition(tokens)) {
            ([first, name, ..], _) if first.kind == Kind::Directive(Directive::Macro) => (name, NameKind::Macro),
            (_, Some(([name], _))) => (name, NameKind::Constant),
            _ => return,
        };
        found.entry(name.text).or_insert(References {
            name: name.owned(),
            kind,
            definition: name.span,
            uses: Vec::new(),
        });
    });
    if found.is_empty() {
        return Vec::new();
    }
    each_line(texts, |mut tokens| {
        while starts_with_label(tokens) {
            tokens = &tokens[2..];
        }
        let is_heading = tokens.first().is_some_and(|first| first.kind == Kind::Directive(Directive::Macro));
        for (index, token) in tokens.iter().enumerate() {
            // A label may have a macro's name, so only its place tells them apart.
            let is_meant = |name: &&mut References| name.kind == NameKind::Constant || index == usize::from(is_heading);
            found.get_mut(token.text).filter(is_meant).into_iter().for_each(|name| name.uses.push(token.span));
        }
    });
    found.into_values().collect()
}

fn each_line<'s>(texts: &[&'s str], mut visit: impl FnMut(&[Token<'s>])) {
    let mut tokens = Vec::new();
    for (text, file) in texts.iter().zip(0..) {
        for (text, number) in text.lines().zip(1..) {
            Line { text, file: FileId(file), number }.lex(true, &mut tokens);
            visit(&tokens);
        }
    }
}
