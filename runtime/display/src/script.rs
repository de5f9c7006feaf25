//! A timed script of keys.
//!
//! ```text
//! script = entry, separated by commas or lines; a line that starts with `#` is a comment
//! entry  = TIME KEY...      TIME is milliseconds from the start, or +N after the entry before
//! KEY    = text to type | space | enter | escape | tab | backspace | comma | end
//! ```

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::keys::{BACKSPACE, ESCAPE};

const NAMED_KEYS: [(&str, u8); 6] =
    [("space", b' '), ("enter", b'\n'), ("escape", ESCAPE), ("tab", b'\t'), ("backspace", BACKSPACE), ("comma", b',')];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Press {
    pub milliseconds: u64,
    pub key: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Script {
    /// In order of time.
    pub(crate) presses: Vec<Press>,
    /// When to end the run, in milliseconds.
    pub(crate) end: Option<u64>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct ScriptError {
    pub line: usize,
    entry: String,
    problem: Problem,
}

#[derive(Debug, PartialEq, Eq)]
enum Problem {
    NoTime,
    NoKey,
    Backwards,
    AfterEnd,
    NotAscii,
}

impl fmt::Display for ScriptError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let problem = match self.problem {
            Problem::NoTime => "must begin with a time in milliseconds, as in `500 w` or `+100 space`",
            Problem::NoKey => "has a time but no key",
            Problem::Backwards => "is earlier than the entry before it",
            Problem::AfterEnd => "comes after `end`",
            Problem::NotAscii => "has a key that is not ASCII",
        };
        write!(out, "`{}` {problem}", self.entry.escape_debug())
    }
}

impl std::error::Error for ScriptError {}

impl FromStr for Script {
    type Err = ScriptError;

    fn from_str(text: &str) -> Result<Self, ScriptError> {
        let mut script = Self::default();
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r')).zip(1..);
        for (text, line) in lines.filter(|(text, _)| !text.trim_start().starts_with('#')) {
            for entry in text.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
                script.add(entry).map_err(|problem| ScriptError { line, entry: entry.into(), problem })?;
            }
        }
        Ok(script)
    }
}

impl Script {
    fn add(&mut self, entry: &str) -> Result<(), Problem> {
        let (time, keys) = entry.split_once(char::is_whitespace).unwrap_or((entry, ""));
        let before = self.presses.last().map_or(0, |press| press.milliseconds);
        let number = time.parse::<u32>().or(Err(Problem::NoTime))?;
        let milliseconds = u64::from(number) + if time.starts_with('+') { before } else { 0 };
        if keys.is_empty() {
            return Err(Problem::NoKey);
        }
        if milliseconds < before {
            return Err(Problem::Backwards);
        }
        for word in keys.split_whitespace() {
            match NAMED_KEYS.iter().find(|(name, _)| *name == word) {
                _ if self.end.is_some() => return Err(Problem::AfterEnd),
                Some(&(_, key)) => self.presses.push(Press { milliseconds, key }),
                None if word == "end" => self.end = Some(milliseconds),
                None if word.is_ascii() => self.presses.extend(word.bytes().map(|key| Press { milliseconds, key })),
                None => return Err(Problem::NotAscii),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_absolute_or_relative() {
        let script: Script = "# play\n100 ab, +50 space\n\n400 end".parse().unwrap();
        let presses: Vec<_> = script.presses.iter().map(|press| (press.milliseconds, press.key)).collect();
        assert_eq!((presses, script.end), (vec![(100, b'a'), (100, b'b'), (150, b' ')], Some(400)));
    }

    #[test]
    fn a_mistake_names_its_line() {
        let mistakes = ["w", "7", "4 w", "5 é", "5 end w"].map(|entry| format!("5 a\n{entry}").parse::<Script>());
        let problems = [Problem::NoTime, Problem::NoKey, Problem::Backwards, Problem::NotAscii, Problem::AfterEnd];
        assert_eq!(
            mistakes.map(|result| result.map_err(|error| (error.line, error.problem))),
            problems.map(|problem| Err((2, problem)))
        );
    }
}
