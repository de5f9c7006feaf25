//! Writes results as they come, in a format for people, Gradescope, CI or a spreadsheet.

mod csv;
mod gradescope;
mod junit;
mod text;

use std::io::{self, Write};
use std::path::Path;

use crate::assessment::{CaseResult, Usage, Verdict};
use crate::sanitise;
use crate::suite::{Case, Suite, Visibility};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Text,
    Gradescope,
    Junit,
    Csv,
}

impl Format {
    pub const ALL: [(&str, Self); 4] =
        [("text", Self::Text), ("gradescope", Self::Gradescope), ("junit", Self::Junit), ("csv", Self::Csv)];
}

/// One submission's results, with every string made harmless.
struct Sheet<'a> {
    name: String,
    refusal: Option<&'a str>,
    /// Why it has no mark.
    not_graded: Option<&'a str>,
    shows_usage: bool,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    name: String,
    points: f64,
    /// Only whether it passed may be told.
    hidden: bool,
    visibility: Visibility,
    usage: Option<Usage>,
    failure: Option<&'a str>,
}

impl Row<'_> {
    fn shown_usage(&self) -> Option<Usage> {
        self.usage.filter(|_| !self.hidden)
    }

    fn score(&self) -> f64 {
        if self.failure.is_none() { self.points } else { 0.0 }
    }
}

impl Sheet<'_> {
    fn score(&self) -> f64 {
        total(self.rows.iter().map(Row::score))
    }

    fn max_score(&self) -> f64 {
        total(self.rows.iter().map(|row| row.points))
    }

    fn failed(&self) -> usize {
        self.rows.iter().filter(|row| row.failure.is_some()).count()
    }
}

/// Rounded, so that 0.1 and 0.2 make 0.3.
fn total(points: impl Iterator<Item = f64>) -> f64 {
    (points.sum::<f64>() * 1e6).round() / 1e6
}

pub struct Reporter<'s, W> {
    suite: &'s Suite,
    format: Format,
    show_hidden: bool,
    out: W,
    junit: junit::Document,
    submissions: usize,
    perfect: usize,
}

impl<'s, W: Write> Reporter<'s, W> {
    /// Unless `show_hidden` is set, a hidden case tells only whether it passed.
    pub fn begin(suite: &'s Suite, format: Format, show_hidden: bool, mut out: W) -> io::Result<Self> {
        let mut junit = junit::Document::new();
        match format {
            Format::Junit => junit.begin(&mut out)?,
            Format::Csv => csv::begin(
                suite.cases.iter().map(|case| sanitise::line(&case.name)).collect(),
                suite.shows_usage,
                &mut out,
            )?,
            Format::Text | Format::Gradescope => {}
        }
        Ok(Self { suite, format, show_hidden, out, junit, submissions: 0, perfect: 0 })
    }

    pub fn add(&mut self, submission: &Path, verdict: &Verdict) -> io::Result<()> {
        let (results, refusal, not_graded) = match verdict {
            Verdict::Ran(results) => (&results[..], None, None),
            Verdict::Refused(why) => (&[][..], Some(why.as_str()), None),
            Verdict::NotGraded(why) => (&[][..], None, Some(why.as_str())),
        };
        let not_run = CaseResult { failure: Some("not run: the submission does not assemble".into()), usage: None };
        let shows_usage = self.suite.shows_usage;
        let row = |(index, case): (usize, &Case)| {
            let (result, hidden) = (results.get(index).unwrap_or(&not_run), case.hidden && !self.show_hidden);
            Row {
                name: sanitise::line(&case.name),
                points: case.points,
                hidden,
                visibility: case.visibility,
                usage: result.usage.filter(|_| shows_usage),
                failure: result.failure.as_deref().map(|why| if hidden { "this case is hidden" } else { why }),
            }
        };
        let rows = self.suite.cases.iter().enumerate().map(row).collect();
        let sheet =
            Sheet { name: sanitise::line(&submission.to_string_lossy()), refusal, not_graded, shows_usage, rows };
        self.submissions += 1;
        self.perfect += usize::from(sheet.failed() == 0);
        match self.format {
            Format::Text => text::add(&sheet, &mut self.out),
            Format::Gradescope => gradescope::add(&sheet, &mut self.out),
            Format::Junit => self.junit.add(&sheet, &mut self.out),
            Format::Csv => csv::add(&sheet, &mut self.out),
        }?;
        self.out.flush()
    }

    /// Says whether every submission passed every case.
    pub fn finish(mut self) -> io::Result<bool> {
        match self.format {
            Format::Text => text::finish(self.perfect, self.submissions, &mut self.out)?,
            Format::Junit => self.junit.finish(&mut self.out)?,
            Format::Gradescope | Format::Csv => {}
        }
        self.out.flush().map(|()| self.perfect == self.submissions)
    }
}
