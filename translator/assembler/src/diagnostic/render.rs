//! Lays messages out for a terminal, or as JSON for an editor.

use std::cell::OnceCell;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use mariner_runtime::image::Span;
use serde_json::{Value, json};

use super::{Diagnostic, Diagnostics};

/// Longer lines are named but not quoted.
const LONGEST_QUOTED: usize = 1000;
/// Of a longer chain of calls and includes, only the two ends are shown.
const LONGEST_CHAIN: usize = 6;

/// Quotes lines, splitting each file at most once.
struct Quoter<'a> {
    diagnostics: &'a Diagnostics,
    lines: Vec<OnceCell<Vec<&'a str>>>,
}

impl<'a> Quoter<'a> {
    fn quote(&self, group: Group<'a>, span: Span, label: Option<String>) -> Group<'a> {
        let file = &self.diagnostics.files[span.file.0 as usize];
        let lines = self.lines[span.file.0 as usize].get_or_init(|| file.text.lines().collect());
        let line = lines.get(span.line as usize - 1).copied().unwrap_or_default();
        let name: String = file.name.chars().map(|c| if c.is_control() { '?' } else { c }).collect();
        if line.len() > LONGEST_QUOTED || line.is_empty() {
            return group.element(Origin::path(name).line(span.line as usize).char_column(span.column as usize));
        }
        // A file that is not Unicode is full of the C1 controls, which a terminal would obey.
        let line = line.replace(|character| ('\u{80}'..'\u{a0}').contains(&character), "\u{fffd}");
        let byte = |column: u32| line.char_indices().nth(column as usize - 1).map_or(line.len(), |(at, _)| at);
        let marker = AnnotationKind::Primary.span(byte(span.column)..byte(span.column + span.length)).label(label);
        group.element(Snippet::source(line).path(name).line_start(span.line as usize).annotation(marker))
    }

    fn groups(&self, diagnostic: &Diagnostic) -> Vec<Group<'a>> {
        let words = self.diagnostics.words(diagnostic);
        let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
        let mut main = Group::with_title(level.primary_title(words.title));
        if let Some(span) = diagnostic.span {
            main = self.quote(main, span, words.marker);
        }
        let mut groups = vec![main.elements(words.help.into_iter().map(|help| Level::HELP.message(help)))];
        for (note, span) in self.diagnostics.related(diagnostic) {
            groups.push(self.quote(Group::with_title(Level::NOTE.secondary_title(note)), span, None));
        }
        groups
    }
}

impl Diagnostics {
    /// The messages with their source lines, each followed by an empty line.
    pub fn render(&self, colour: bool) -> String {
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let quoter = Quoter { diagnostics: self, lines: vec![OnceCell::new(); self.files.len()] };
        let mut text: String = self.shown().iter().map(|it| renderer.render(&quoter.groups(it)) + "\n\n").collect();
        if self.is_full() && !self.is_past_limit() {
            text += "There are too many errors to go on, so the rest of the program was not checked.\n";
        }
        text
    }

    /// One JSON array of the messages; docs/source-files.md describes it.
    pub fn to_json(&self) -> String {
        let describe = |diagnostic: &Diagnostic| {
            let words = self.words(diagnostic);
            let related: Vec<_> =
                self.related(diagnostic).into_iter().map(|(note, span)| self.placed(note, Some(span))).collect();
            let mut object = self.placed(&words.title, diagnostic.span);
            object["severity"] = json!(if diagnostic.is_error() { "error" } else { "warning" });
            object["help"] = json!(words.marker.into_iter().chain(words.help).collect::<Vec<_>>());
            object["related"] = json!(related);
            object
        };
        format!("{:#}\n", Value::Array(self.shown().into_iter().map(describe).collect()))
    }

    fn placed(&self, message: &str, span: Option<Span>) -> Value {
        json!({
            "message": message,
            "file": span.map(|span| self.file_name(span)),
            "line": span.map(|span| span.line),
            "column": span.map(|span| span.column),
            "end_column": span.map(|span| span.column + span.length),
        })
    }

    /// The other places that explain a message: an earlier definition, then macro calls, then includes.
    pub fn related(&self, diagnostic: &Diagnostic) -> Vec<(&'static str, Span)> {
        let included_at = |span: &Span| self.included_at[span.file.0 as usize];
        let outermost = diagnostic.calls.last().copied().or(diagnostic.span);
        let includes = std::iter::successors(outermost.as_ref().and_then(included_at), included_at);
        let mut chain: Vec<_> = diagnostic.calls.iter().map(|&span| ("in the macro called here", span)).collect();
        chain.extend(includes.map(|span| ("in the file included here", span)));
        if chain.len() > LONGEST_CHAIN {
            chain.drain(LONGEST_CHAIN / 2..chain.len() - LONGEST_CHAIN / 2);
        }
        diagnostic.problem.other_place().into_iter().chain(chain).collect()
    }
}
