//! Cuts a MIPS line into tokens. A comma is white space, and a sign is a token until `join_signs`.

use mariner_runtime::image::{FileId, Span};
use mariner_runtime::java::parse_double;
use mariner_runtime::mips::register::GENERAL_NAMES;

use super::mnemonic::Mnemonic;
use super::number;
use super::spim_literal;
use super::token::{DIRECTIVES, Directive, Kind, Token, number_kind};
use crate::source::limits;

#[derive(Clone, Copy)]
pub struct Line<'s> {
    pub text: &'s str,
    pub file: FileId,
    pub number: u32,
}

/// A quick test of whether `text` is worth lexing in a search for a directive.
pub fn mentions(text: &str, directive: &str) -> bool {
    let found_at = |at: usize| text.as_bytes().get(at..at + directive.len());
    text.match_indices('.').any(|(at, _)| found_at(at).is_some_and(|it| it.eq_ignore_ascii_case(directive.as_bytes())))
}

impl<'s> Line<'s> {
    /// Fills `tokens` with at most one more than the limit for a line.
    pub fn lex(&self, spim: bool, tokens: &mut Vec<Token<'s>>) {
        tokens.clear();
        let (mut rest, mut column, mut touches) = (self.text, 1, false);
        let mut follows_comma = false;
        let is_ascii = rest.is_ascii();
        while let Some(&first) = rest.as_bytes().first().filter(|_| tokens.len() <= limits::TOKENS_IN_A_LINE) {
            let (kind, length) = match first {
                b'#' => break,
                b' ' | b'\t' | b',' => {
                    (rest, column, touches) = (&rest[1..], column + 1, false);
                    follows_comma |= first == b',';
                    continue;
                }
                _ if spim && let Some(found) = spim_token(rest, tokens.last().filter(|_| touches)) => found,
                _ => token(rest, spim),
            };
            let text;
            (text, rest) = rest.split_at(length);
            let length = if is_ascii { length } else { text.chars().count() } as u32;
            let span = Span { file: self.file, line: self.number, column, length };
            tokens.push(Token { kind, text, span, sign: None, touches, follows_comma, expansion: None });
            (column, touches, follows_comma) = (column + length, true, false);
        }
    }
}

/// A token that MARS does not have. `before` is the one that it touches.
fn spim_token(text: &str, before: Option<&Token>) -> Option<(Kind, usize)> {
    let follows_value = before.is_some_and(|it| matches!(it.kind, Kind::Name | Kind::Integer(_) | Kind::Close));
    match text.as_bytes() {
        // A comment in the manner of C, or a macro's parameter.
        [b'/', b'/' | b'*', ..] => None,
        [b'%', next, ..] if !follows_value && (next.is_ascii_alphabetic() || *next == b'_') => None,
        [b'<', b'<', ..] | [b'>', b'>', ..] => Some((Kind::Operator, 2)),
        [b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'~', ..] => Some((Kind::Operator, 1)),
        [b'\'', ..] => spim_literal::character(text).map(|(code, length)| (Kind::Integer(code), length)),
        _ => None,
    }
}

/// The length of the statement that `text` starts with, whose first line has `line_length`. A string may span lines.
pub fn statement_length(text: &str, line_length: usize) -> usize {
    if !text[..line_length].contains('"') {
        return line_length;
    }
    let mut at = 0;
    while let Some(&byte) = text.as_bytes().get(at).filter(|byte| !matches!(byte, b'#' | b'\n')) {
        at += match byte {
            b'"' => closed_length(&text[at..], true).unwrap_or(1),
            // Or a file of escaped quotes would be searched to its end for each of them.
            b'\\' if text[at + 1..].starts_with('"') => 2,
            b'\'' => number::character(&text[at..]).map_or(1, |(_, length)| length),
            _ => 1,
        };
    }
    text[at..].find('\n').map_or(text.len(), |rest| at + rest)
}

/// The kind and length of the token that `text` starts with.
fn token(text: &str, spim: bool) -> (Kind, usize) {
    match text.as_bytes()[0] {
        b'+' => (Kind::Plus, 1),
        b'-' => (Kind::Minus, 1),
        b':' => (Kind::Colon, 1),
        b'(' => (Kind::Open, 1),
        b')' => (Kind::Close, 1),
        b'=' if spim => (Kind::Equals, 1),
        b';' => (Kind::Invalid, 1),
        b'"' => (Kind::String, closed_length(text, spim).unwrap_or(text.len())),
        b'\'' => match number::character(text) {
            Some((code, length)) => (Kind::Integer(code), length),
            None => (Kind::Invalid, text[1..].find('\'').map_or(1, |at| at + 2)),
        },
        _ => {
            let word = &text[..word_length(text.as_bytes(), spim)];
            (classify(word, spim), word.len())
        }
    }
}

/// The length of the string that `text` starts with. In MARS a quote after a backslash never closes it.
pub fn closed_length(text: &str, spim: bool) -> Option<usize> {
    let mut escaped = false;
    let closes = |byte: u8| {
        let was_escaped = escaped;
        escaped = byte == b'\\' && !(spim && was_escaped);
        byte == b'"' && !was_escaped
    };
    text.bytes().skip(1).position(closes).map(|at| at + 2)
}

fn word_length(text: &[u8], spim: bool) -> usize {
    let is_number = matches!(text, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]);
    let ends_word = |at: usize| match text[at] {
        b'+' | b'-' => !(is_number && text[at - 1] | 0x20 == b'e' && text.get(at + 1).is_some_and(u8::is_ascii_digit)),
        // A name may start with `$`, so one inside it starts a register only after a mnemonic, as in `li$a0`.
        b'$' => {
            spim && at < 16 && str::from_utf8(&text[..at]).is_ok_and(|word| Mnemonic::find_for_spim(word).is_some())
        }
        b'/' | b'*' if text[0] == b'/' => false,
        b'=' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'~' | b'<' | b'>' => spim,
        byte => matches!(byte, b' ' | b'\t' | b',' | b'#' | b':' | b'(' | b')' | b'"' | b'\'' | b';'),
    };
    (1..text.len()).find(|&at| ends_word(at)).unwrap_or(text.len())
}

fn classify(word: &str, spim: bool) -> Kind {
    let special = match word.as_bytes() {
        [b'0'..=b'9', ..] if spim && let Some(value) = spim_literal::integer(word) => Some(Kind::Integer(value)),
        [b'0'..=b'9', ..] => Some(number_kind(word, None)),
        [b'%', _, ..] => Some(Kind::Parameter),
        [b'$', ..] => register(&word[1..], spim),
        [b'.', ..] => directive(word, spim).map(Kind::Directive).or_else(|| parse_double(word).map(|_| Kind::Real)),
        b"NaN" | b"Infinity" => Some(Kind::Real),
        // In SPIM `ADD` may be a label or a constant, so only its place in a statement makes a word a mnemonic.
        _ if spim => None,
        _ => Mnemonic::find(word).map(Kind::Mnemonic),
    };
    special.unwrap_or_else(|| if word.chars().all(is_name_character) { Kind::Name } else { Kind::Invalid })
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.' | '$')
}

pub fn register(name: &str, spim: bool) -> Option<Kind> {
    let number = |digits| number::integer(digits, None).filter(|number| (0..32).contains(number)).map(|it| it as u8);
    match name.as_bytes() {
        [b'0'..=b'9', ..] => number(name).map(Kind::Register),
        [b'f', b'0'..=b'9'] | [b'f', b'1'..=b'3', b'0'..=b'9'] => number(&name[1..]).map(Kind::FloatRegister),
        b"s8" if spim => Some(Kind::Register(30)),
        b"kt0" if spim => Some(Kind::Register(26)),
        b"kt1" if spim => Some(Kind::Register(27)),
        b"zero" => Some(Kind::Register(0)),
        // Matching two bytes spares a call to compare strings for each of the 32 names.
        &[first, second] => {
            let number =
                GENERAL_NAMES.iter().position(|known| matches!(known.as_bytes(), &[a, b] if (a, b) == (first, second)));
            number.map(|number| Kind::Register(number as u8))
        }
        _ => None,
    }
}

fn directive(word: &str, spim: bool) -> Option<Directive> {
    if spim && matches!(word, ".rdata" | ".sdata") {
        return Some(Directive::Data { kernel: false });
    }
    DIRECTIVES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, directive)| directive)
}
