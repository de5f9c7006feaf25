//! Says which lines and which data miss most.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use mariner_runtime::image::{Address, Image, Program, Span};
use mariner_runtime::report::{printable, region_of};

use super::{Cache, Counts};
use crate::source::Source;

/// How many lines, and how many arrays, the table shows.
const ROWS: usize = 10;

/// The accesses of one line, or to one array.
#[derive(Clone, Debug, PartialEq)]
pub struct Blame {
    /// `FILE:LINE`; or a label, or else a region such as `(on the stack)`.
    pub name: String,
    /// A line's text. It is empty for an array, and where there is no source.
    pub statement: String,
    pub counts: Counts,
}

/// Sums the counts that have the same key, and ranks the sums by their misses.
fn ranked(source: &Source, rows: impl Iterator<Item = ((Option<Span>, String), Counts)>) -> Vec<Blame> {
    let mut sums = BTreeMap::<_, Counts>::new();
    rows.for_each(|(key, counts)| sums.entry(key).or_default().add(counts));
    let statement = |span: Option<Span>| span.map(|span| source.text(span)).unwrap_or_default();
    let blame = |((span, name), counts)| Blame { name, statement: statement(span), counts };
    let mut ranked: Vec<_> = sums.into_iter().map(blame).collect();
    ranked.sort_by_key(|blame| Reverse(blame.counts.misses));
    ranked
}

impl Cache {
    /// Most misses first. A macro's accesses count for the line that uses it.
    pub fn lines(&self, image: &Image) -> Vec<Blame> {
        let source = Source::new(image);
        let line = |pc: Address| {
            let span = image.source_map.origin(pc).map(|origin| origin.macro_call.unwrap_or(origin.span));
            (span, span.map_or_else(|| source.place(pc), |span| source.line_name(span)))
        };
        ranked(&source, self.by_instruction.iter().map(|(pc, counts)| (line(*pc), *counts)))
    }

    /// Most misses first.
    pub fn arrays(&self, image: &Image) -> Vec<Blame> {
        let Program::Mips(program) = &image.program else { return Vec::new() };
        let layout = program.settings.memory_config.layout();
        let name = |word: Address| match image.symbols.before(word.offset(3)) {
            Some(label) if word.0 < label.address.0.saturating_add(label.size) => printable(&label.name),
            _ => format!("({})", region_of(layout, word).unwrap_or_default()),
        };
        ranked(&Source::new(image), self.by_word.iter().map(|(word, counts)| ((None, name(*word)), *counts)))
    }

    pub(crate) fn table(&self, source: &Source) -> String {
        let Counts { hits, misses } = self.total;
        let mut text = format!("\ncache of {}\n", self.shape);
        let _ = writeln!(
            text,
            "accesses {}, hits {hits}, misses {misses}, hit rate {}",
            hits + misses,
            self.total.hit_rate()
        );
        for (heading, rows) in [("line", self.lines(source.image)), ("data", self.arrays(source.image))] {
            let _ = writeln!(text, "\n      misses    accesses  hit rate  {heading}");
            for Blame { name, statement, counts } in rows.into_iter().take(ROWS) {
                let figures = format!("{:>12}{:>12}{:>10}", counts.misses, counts.accesses(), counts.hit_rate());
                let _ = writeln!(text, "{}", format!("{figures}  {name:<16}  {statement}").trim_end());
            }
        }
        text
    }
}
