//! Follows `.include`, turning each named file into the list of line ranges that make it up.

use std::ops::Range;
use std::path::{Path, PathBuf};

use mariner_runtime::image::{FileId, Span};
use rustc_hash::FxHashSet;

use super::lexer::{Line, mentions, statement_length};
use super::token::{Directive, Kind, span_of};
use crate::assemble::options::Options;
use crate::assemble::sources::Sources;
use crate::diagnostic::{Diagnostics, Limit, Problem, Warning};
use crate::source::{find_include, limits};

/// Whole lines of one file.
struct Lines {
    file: FileId,
    bytes: Range<usize>,
    first_line: u32,
}

/// A named file with all that it includes. Labels, macros and `.eqv` names belong to a unit.
pub struct Unit {
    pub file: FileId,
    /// Whether every included file was read.
    pub complete: bool,
    ranges: Vec<Lines>,
    included: FxHashSet<PathBuf>,
}

struct Include {
    written: String,
    span: Span,
    /// The line that the file replaces.
    bytes: Range<usize>,
}

impl Unit {
    pub fn load(file: FileId, sources: &mut Sources, options: &Options, diagnostics: &mut Diagnostics) -> Self {
        let mut unit = Self { file, complete: true, ranges: Vec::new(), included: FxHashSet::default() };
        unit.add(file, 0, sources, options, diagnostics);
        unit
    }

    pub fn mentions(&self, sources: &Sources, directive: &str) -> bool {
        self.ranges.iter().any(|lines| mentions(&sources.text(lines.file)[lines.bytes.clone()], directive))
    }

    /// Under `spim`, a line whose string goes on over its end takes in the lines that follow.
    pub fn lines<'s>(&self, sources: &'s Sources<'s>, spim: bool) -> impl Iterator<Item = Line<'s>> {
        self.ranges.iter().flat_map(move |lines| {
            let (mut rest, mut number) = (&sources.text(lines.file)[lines.bytes.clone()], lines.first_line);
            std::iter::from_fn(move || {
                let length = rest.lines().next()?.len();
                let text = &rest[..if spim { statement_length(rest, length) } else { length }];
                let line = Line { text, file: lines.file, number };
                number += 1 + text[length..].matches('\n').count() as u32;
                rest = rest[text.len()..].split_once('\n').map_or("", |(_, after)| after);
                Some(line)
            })
        })
    }

    fn add(&mut self, file: FileId, depth: usize, sources: &mut Sources, options: &Options, log: &mut Diagnostics) {
        let (mut start, mut first_line) = (0, 1);
        for include in includes(file, sources.text(file), log) {
            self.ranges.push(Lines { file, bytes: start..include.bytes.start, first_line });
            (start, first_line) = (include.bytes.end, include.span.line + 1);
            match self.read(&include, depth, sources, options) {
                Ok(included) => self.add(included, depth + 1, sources, options, log),
                Err(problem) => {
                    self.complete = false;
                    log.report(problem, include.span);
                }
            }
            if log.is_full() {
                return;
            }
        }
        self.ranges.push(Lines { file, bytes: start..sources.text(file).len(), first_line });
    }

    fn read(
        &mut self,
        include: &Include,
        depth: usize,
        sources: &mut Sources,
        options: &Options,
    ) -> Result<FileId, Problem> {
        if depth == limits::INCLUDE_DEPTH {
            return Err(Limit::IncludeDepth.into());
        }
        let folder = sources.path(include.span.file).parent().unwrap_or(Path::new(""));
        let name = include.written.rsplit(['/', '\\']).next().unwrap_or_default();
        let provided =
            options.provided.iter().find(|path| path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name)));
        let locate = || find_include(sources.store, folder, &include.written, options.confine_to.as_deref());
        let path = provided.cloned().map_or_else(locate, Ok).map_err(|cause| Problem::Unreadable {
            path: folder.join(&include.written).display().to_string(),
            cause,
        })?;
        if !self.included.insert(path.clone()) {
            return Err(Problem::IncludedTwice { path: include.written.clone() });
        }
        sources.read(&path, Some(include.span))
    }
}

/// The paths that the `.include` lines of `text` name, as they are written.
pub fn included_paths(text: &str) -> Vec<String> {
    includes(FileId(0), text, &mut Diagnostics::default()).into_iter().map(|include| include.written).collect()
}

fn includes(file: FileId, text: &str, diagnostics: &mut Diagnostics) -> Vec<Include> {
    let (mut found, mut tokens, mut end) = (Vec::new(), Vec::new(), 0);
    if !mentions(text, ".include") {
        return found;
    }
    for (whole, number) in text.split_inclusive('\n').zip(1..) {
        end += whole.len();
        let line = Line { text: whole.trim_end_matches('\n'), file, number };
        if !mentions(line.text, ".include") || found.len() > limits::FILES {
            continue;
        }
        line.lex(false, &mut tokens);
        let is_include = |at: &usize| tokens[at - 1].kind == Kind::Directive(Directive::Include);
        let Some(at) = (1..tokens.len()).filter(is_include).find(|&at| tokens[at].kind == Kind::String) else {
            continue;
        };
        if at > 1 {
            diagnostics.report(Warning::LabelOnInclude, span_of(&tokens[..at - 1]));
        }
        let mut written = tokens[at].text[1..].to_owned();
        written.pop();
        found.push(Include { written, span: tokens[at].span, bytes: end - whole.len()..end });
    }
    found
}
