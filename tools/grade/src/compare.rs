//! Compares output with what was expected, and shows where it differs.

use regex_lite::Regex;
use serde::Deserialize;
use similar::{Algorithm, ChangeTag, capture_diff_slices};

/// A diff starts this many lines before the first difference, and looks at this many.
const CONTEXT_LINES: usize = 2;
const COMPARED_LINES: usize = 40;
const SHOWN_LINES: usize = 20;
/// Of a long line, this much is shown before the first difference.
const CONTEXT_CHARACTERS: usize = 60;

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Blind to white space at the end of a line, and of the output.
    #[default]
    Trimmed,
    Exact,
    /// The same words in the same order.
    Whitespace,
    /// A regular expression, found anywhere in the output.
    Pattern,
}

pub enum Expected {
    Text(String, Mode),
    Pattern(Regex),
}

impl Expected {
    pub fn new(text: String, mode: Mode) -> Result<Self, String> {
        match mode {
            Mode::Pattern => {
                Regex::new(&text).map(Self::Pattern).map_err(|error| format!("this is no pattern: {error}"))
            }
            _ => Ok(Self::Text(text, mode)),
        }
    }

    /// `subject` is what a message calls `found`.
    pub fn check(&self, subject: &str, found: &str) -> Result<(), String> {
        match self {
            Self::Pattern(pattern) if pattern.is_match(found) => Ok(()),
            Self::Pattern(pattern) => {
                let lines: String = found.lines().take(SHOWN_LINES).map(|line| format!("\n  {line}")).collect();
                Err(format!(
                    "{subject} does not match `{pattern}`; it is{}",
                    if found.is_empty() { " empty" } else { &lines }
                ))
            }
            Self::Text(text, mode) => check_text(subject, text, found, *mode),
        }
    }
}

/// Bytes that are not UTF-8 become the characters of those numbers, so that different bytes never compare equal.
pub fn output_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect())
}

pub fn check_text(subject: &str, expected: &str, found: &str, mode: Mode) -> Result<(), String> {
    let same_words = || expected.split_whitespace().eq(found.split_whitespace());
    if expected == found || mode == Mode::Whitespace && same_words() {
        return Ok(());
    }
    let (old, new) = (lines(expected, mode), lines(found, mode));
    if old == new {
        return Ok(());
    }
    let first = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let only_spacing = if same_words() { ", in white space only" } else { "" };
    let diff = diff(&old, &new, first, mode == Mode::Exact || !only_spacing.is_empty());
    Err(format!("{subject} differs at line {}{only_spacing} (- expected, + found):{diff}", first + 1))
}

fn lines(text: &str, mode: Mode) -> Vec<&str> {
    match mode {
        Mode::Exact => text.split_inclusive('\n').collect(),
        _ => text.trim_end().lines().map(str::trim_end).collect(),
    }
}

/// With `quoted`, lines are shown as string literals, so that their white space can be seen.
fn diff(old: &[&str], new: &[&str], first: usize, quoted: bool) -> String {
    let shared =
        old.get(first).zip(new.get(first)).map(|(a, b)| a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count());
    let skipped = shared.unwrap_or(0).saturating_sub(CONTEXT_CHARACTERS);
    let start = first.saturating_sub(CONTEXT_LINES);
    let [old, new] = [old, new].map(|lines| &lines[start..lines.len().min(start + COMPARED_LINES)]);
    let steps = capture_diff_slices(Algorithm::Myers, old, new);
    let mut changes: Vec<_> = steps.iter().flat_map(|step| step.iter_changes(old, new)).collect();
    let last = changes.iter().rposition(|change| change.tag() != ChangeTag::Equal).unwrap_or(0);
    changes.truncate(last + 1 + CONTEXT_LINES);
    let mut text = String::new();
    for change in changes.iter().take(SHOWN_LINES) {
        let is_first = change.old_index().or(change.new_index()) == Some(first - start);
        let line = match change.value().char_indices().nth(skipped) {
            Some((at, _)) if is_first && at > 0 => format!("...{}", &change.value()[at..]),
            _ => change.value().to_owned(),
        };
        text += &if quoted { format!("\n{} {line:?}", change.tag()) } else { format!("\n{} {line}", change.tag()) };
    }
    text + if changes.len() > SHOWN_LINES { "\n  ..." } else { "" }
}
