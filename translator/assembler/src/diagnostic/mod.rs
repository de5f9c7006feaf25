//! Errors and warnings about source: data here, words in `wording`, layout in `render`.

mod near;
mod problem;
mod render;
mod wording;

use std::fmt;

use mariner_runtime::image::{SourceFile, Span};
pub use near::nearest;
pub use problem::{Limit, Mismatch, Problem, Typo, Warning};
pub use wording::Words;

use crate::source::limits;

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub problem: Problem,
    /// `None` when a whole file, or the whole program, is at fault.
    pub span: Option<Span>,
    /// The macro calls that led to `span`, innermost first.
    pub calls: Vec<Span>,
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        !matches!(self.problem, Problem::Warning(_))
    }
}

/// Messages, with the source that they quote.
#[derive(Clone, Default)]
pub struct Diagnostics {
    /// In the order they were found.
    list: Vec<Diagnostic>,
    files: Vec<SourceFile>,
    /// For each file, the `.include` that brought it in.
    included_at: Vec<Option<Span>>,
    errors: usize,
    /// Counts repeats as well, so that a macro full of errors cannot be expanded for long.
    errors_met: usize,
    warnings_met: usize,
    quiet_warnings: usize,
    /// A flag that would have left no error, with what it does.
    pub(crate) would_suit: Option<&'static str>,
}

impl Diagnostics {
    /// One message about a place in one file.
    pub fn in_file(file: SourceFile, span: Option<Span>, problem: Problem) -> Self {
        let mut diagnostics = Self::default();
        diagnostics.push(problem, span, Vec::new());
        diagnostics.quoting(&[file], &[None])
    }

    /// Whether there is nothing to show.
    pub fn is_empty(&self) -> bool {
        self.list.len() == self.quiet_warnings
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Every message in the order found, with those that only `mariner mars` prints.
    pub fn all(&self) -> &[Diagnostic] {
        &self.list
    }

    /// The messages to show, in the order of the source.
    pub fn shown(&self) -> Vec<&Diagnostic> {
        let mut shown: Vec<_> = self.list.iter().filter(|diagnostic| !diagnostic.problem.is_quiet()).collect();
        shown.sort_by_key(|diagnostic| diagnostic.calls.last().copied().or(diagnostic.span));
        shown
    }

    /// The words of one of these messages. The first error also says if the program would assemble in another dialect.
    pub fn words(&self, diagnostic: &Diagnostic) -> Words {
        let mut words = diagnostic.problem.words();
        if let Some(flag) = self.would_suit
            && self.shown().into_iter().find(|it| it.is_error()) == Some(diagnostic)
        {
            words.help.push(format!("this program assembles with {flag}"));
        }
        words
    }

    pub fn file_name(&self, span: Span) -> &str {
        &self.files[span.file.0 as usize].name
    }

    /// Whether assembling should stop.
    pub(crate) fn is_full(&self) -> bool {
        self.errors_met >= 10 * limits::MESSAGES || self.errors >= limits::MESSAGES
    }

    pub(crate) fn is_past_limit(&self) -> bool {
        self.list.iter().any(|it| matches!(it.problem, Problem::PastLimit(_)))
    }

    pub(crate) fn has_room_for_warnings(&self) -> bool {
        self.warnings_met < 10 * limits::MESSAGES
            && self.list.len() - self.errors - self.quiet_warnings < limits::MESSAGES
    }

    pub(crate) fn report(&mut self, problem: impl Into<Problem>, span: Span) {
        self.push(problem.into(), Some(span), Vec::new());
    }

    pub(crate) fn push(&mut self, problem: Problem, span: Option<Span>, calls: Vec<Span>) {
        let diagnostic = Diagnostic { problem, span, calls };
        let (is_error, is_quiet) = (diagnostic.is_error(), diagnostic.problem.is_quiet());
        let has_room = match (is_error, is_quiet) {
            (true, _) => !self.is_full(),
            (_, true) => self.quiet_warnings < 100 * limits::MESSAGES,
            _ => self.has_room_for_warnings(),
        };
        self.errors_met += usize::from(is_error);
        self.warnings_met += usize::from(!is_error && !is_quiet);
        if matches!(diagnostic.problem, Problem::PastLimit(_)) {
            self.errors_met = self.errors_met.max(10 * limits::MESSAGES);
        }
        let repeats = |old: &Diagnostic| old.span == span && old.problem == diagnostic.problem;
        if has_room && (is_quiet || !self.list.iter().any(repeats)) {
            self.errors += usize::from(is_error);
            self.quiet_warnings += usize::from(is_quiet);
            self.list.push(diagnostic);
        }
    }

    /// Attaches the files that the spans refer to.
    pub(crate) fn quoting(mut self, files: &[SourceFile], included_at: &[Option<Span>]) -> Self {
        if !self.list.is_empty() {
            (self.files, self.included_at) = (files.to_vec(), included_at.to_vec());
        }
        self
    }
}

impl From<Problem> for Diagnostics {
    fn from(problem: Problem) -> Self {
        let mut diagnostics = Self::default();
        diagnostics.push(problem, None, Vec::new());
        diagnostics
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.render(false))
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Diagnostics {}
