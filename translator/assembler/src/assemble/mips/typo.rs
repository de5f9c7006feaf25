//! Guesses what was meant by text that MARS does not accept.

use mariner_runtime::image::Span;
use mariner_runtime::mips::register::GENERAL_NAMES;

use super::lexer::is_name_character;
use super::token::Token;
use crate::diagnostic::{Problem, Typo};

/// The error for an invalid token, and the part of it to mark.
pub fn invalid_token(token: &Token) -> (Problem, Span) {
    let text = token.text;
    let whole = |typo| (Problem::BadToken { text: token.owned(), typo }, token.span);
    if text.starts_with('\'') {
        return whole(Typo::Character);
    }
    let odd = text.char_indices().find(|&(_, c)| !is_name_character(c) && c != '+' && c != '-');
    let Some((at, found)) = odd else {
        return whole(if text.starts_with("0b") { Typo::BinaryNumber } else { Typo::Number });
    };
    let comment = [";", "//", "/*"].into_iter().find(|marker| text[at..].starts_with(marker));
    let typo = match found {
        _ if comment.is_some() => Typo::ForeignComment,
        '\u{2018}'..='\u{201f}' | '\u{ab}' | '\u{bb}' | '\u{b4}' | '`' => Typo::CurlyQuote,
        '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => Typo::OddSpace(found),
        _ if found.is_whitespace() => Typo::OddSpace(found),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Typo::LookAlike { found, meant: '-' },
        '\u{ff01}'..='\u{ff5e}' => Typo::LookAlike { found, meant: char::from((found as u32 - 0xfee0) as u8) },
        '=' => Typo::Assignment,
        '[' | ']' => Typo::Brackets,
        _ => Typo::Stray(found),
    };
    let text = comment.map_or(found.to_string(), str::to_owned);
    let offset = (token.text[..at].chars().count() as u32).min(token.span.length - 1);
    let span = Span { column: token.span.column + offset, length: text.chars().count() as u32, ..token.span };
    (Problem::BadToken { text, typo }, span)
}

/// The register that `name` becomes with the right case, its `$`, and digits for the letters that look like them.
pub fn register_meant(name: &str) -> Option<String> {
    let bare = name.trim_start_matches(['$', '%']).to_lowercase();
    let is_float = |name: &str| name.strip_prefix('f').and_then(|it| it.parse::<u8>().ok()).is_some_and(|it| it < 32);
    let swapped: String = bare.chars().rev().take(4).collect();
    let by_name = match bare.as_str() {
        "s8" => "fp",
        "z" | "r0" | "zer0" | "zer" | "zeor" | "zreo" => "zero",
        _ => &bare,
    };
    let mut guesses = vec![by_name.to_owned(), bare.replace('o', "0").replace(['l', 'i'], "1")];
    guesses.extend(name.starts_with('$').then_some(swapped));
    guesses
        .into_iter()
        .find(|guess| GENERAL_NAMES.contains(&guess.as_str()) || is_float(guess))
        .map(|it| format!("${it}"))
}
