//! A message about a running program, and its layout on the screen.
//!
//! Built executables print these too, so the layout is written here and not taken from a diagnostics crate.

use super::place::{position, show_address};
use crate::image::{Address, Image, Span};

/// A longer source line is cut to this many characters around its statement.
const WIDEST_LINE: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    Plain(String),
    Help(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub severity: Severity,
    pub title: String,
    /// Instructions to show, each with a remark. The first is the message's own place.
    pub places: Vec<(Address, String)>,
    pub notes: Vec<Note>,
}

impl Message {
    pub fn error(title: impl Into<String>) -> Self {
        Self { severity: Severity::Error, title: title.into(), places: Vec::new(), notes: Vec::new() }
    }

    pub fn warning(title: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(title) }
    }

    pub fn at(mut self, address: Address, remark: impl Into<String>) -> Self {
        self.places.push((address, remark.into()));
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(Note::Plain(text.into()));
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.notes.push(Note::Help(text.into()));
        self
    }

    pub fn render(&self, image: &Image, colour: bool) -> String {
        let origins = self.places.iter().filter_map(|(address, _)| image.source_map.origin(*address));
        let lines = origins.flat_map(|origin| [origin.span.line, origin.macro_call.map_or(0, |call| call.line)]);
        let (name, accent) = match self.severity {
            Severity::Error => ("error", "1;31"),
            Severity::Warning => ("warning", "1;33"),
        };
        let margin = " ".repeat(lines.max().unwrap_or(0).to_string().len());
        let mut page = Page { image, colour, accent, margin, text: String::new() };
        page.line(&[(accent, name), (BOLD, ": "), (BOLD, &self.title)]);
        for (index, (address, remark)) in self.places.iter().enumerate() {
            page.place(*address, remark, index == 0);
        }
        let plain = self.notes.iter().filter(|note| matches!(note, Note::Plain(_)));
        for note in plain.chain(self.notes.iter().filter(|note| matches!(note, Note::Help(_)))) {
            page.note(note);
        }
        page.text
    }
}

const PLAIN: &str = "";
const BOLD: &str = "1";
const FRAME: &str = "1;34";

struct Page<'a> {
    image: &'a Image,
    colour: bool,
    accent: &'static str,
    /// As wide as the widest line number.
    margin: String,
    text: String,
}

impl Page<'_> {
    fn line(&mut self, pieces: &[(&str, &str)]) {
        for &(style, piece) in pieces {
            if self.colour && style != PLAIN {
                self.text += &["\x1b[", style, "m", &printable(piece), "\x1b[0m"].concat();
            } else {
                self.text += &printable(piece);
            }
        }
        self.text.push('\n');
    }

    fn framed(&mut self, frame: &str, pieces: &[(&str, &str)]) {
        self.text += &self.margin;
        self.line(&[&[(FRAME, frame)], pieces].concat());
    }

    fn note(&mut self, note: &Note) {
        let (kind, text) = match note {
            Note::Plain(text) => ("note", text),
            Note::Help(text) => ("help", text),
        };
        self.framed(" = ", &[(BOLD, kind), (PLAIN, ": "), (PLAIN, text)]);
    }

    fn place(&mut self, address: Address, remark: &str, is_primary: bool) {
        let arrow = if is_primary { "--> " } else { "::: " };
        let Some(origin) = self.image.source_map.origin(address) else {
            return self.framed(arrow, &[(PLAIN, &show_address(self.image, address)), (PLAIN, ": "), (PLAIN, remark)]);
        };
        self.excerpt(arrow, origin.span, remark, is_primary);
        if let Some(call) = origin.macro_call {
            self.excerpt("::: ", call, "in this use of the macro", false);
        }
    }

    fn excerpt(&mut self, arrow: &str, span: Span, remark: &str, is_primary: bool) {
        let line = self.image.source_map.line(span);
        if line.is_empty() {
            return self.framed(arrow, &[(PLAIN, &position(self.image, span)), (PLAIN, ": "), (PLAIN, remark)]);
        }
        let column = (span.column as usize).saturating_sub(1);
        let skipped = column.saturating_sub(WIDEST_LINE / 2);
        let part = |from: usize, count: usize| printable(&line.chars().skip(from).take(count).collect::<String>());
        let indent = " ".repeat(1 + part(skipped, column - skipped).chars().count());
        let (mark, style) = if is_primary { ("^", self.accent) } else { ("-", FRAME) };
        let marks = mark.repeat(part(column, (span.length as usize).min(WIDEST_LINE / 2)).chars().count().max(1));
        let number = span.line.to_string();
        self.framed(arrow, &[(PLAIN, &position(self.image, span))]);
        self.framed(" |", &[]);
        self.text += &self.margin[number.len()..];
        self.line(&[(FRAME, &number), (FRAME, " | "), (PLAIN, part(skipped, WIDEST_LINE).trim_end())]);
        self.framed(" |", &[(PLAIN, &indent), (style, &marks), (PLAIN, " "), (style, remark)]);
    }
}

/// `text` with tabs as blanks, and with nothing that a terminal would take for a command.
pub fn printable(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => clean += "    ",
            _ if character.is_control() => clean.push(char::REPLACEMENT_CHARACTER),
            _ => clean.push(character),
        }
    }
    clean
}
