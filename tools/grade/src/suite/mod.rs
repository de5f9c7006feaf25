//! A suite, checked and with its files read.

mod call;
mod file;
mod mistake;
mod reader;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mariner_assembler::assemble::{self, Analysis, Isa, Options};
use mariner_assembler::diagnostic::{Diagnostic, Diagnostics, Problem};
use mariner_assembler::source::{self, Disk, ReadError};
use mariner_compiler::stats::Classes;
use mariner_display::{Picture, Script, detect};
use mariner_inspect::Check;
use mariner_runtime::host::Limits;
use mariner_runtime::image::SourceFile;
use mariner_runtime::mips::RegisterSet;

use crate::compare::{Expected, Mode};
use crate::value::Value;
pub use call::Call;
pub use file::Visibility;
use mistake::diagnose;
use reader::Reader;

pub struct Suite {
    pub(super) file: SourceFile,
    pub(super) path: PathBuf,
    pub(super) options: Options,
    /// The file of a folder submission to start from.
    pub(super) main: Option<String>,
    /// The teacher's files that are assembled after the submission's.
    pub(super) with: Vec<PathBuf>,
    /// Where each label of `options.replaced` is in the suite's text.
    replaced_at: Vec<Range<usize>>,
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux can limit it"))]
    pub(super) max_memory: u64,
    /// Whether reports give each case's instructions and cost.
    pub(super) shows_usage: bool,
    /// Without them, every instruction costs 1.
    pub(super) classes: Option<Classes>,
    pub(super) cases: Vec<Case>,
}

pub struct Case {
    pub name: String,
    /// Where it is in the suite's text.
    pub place: Range<usize>,
    pub points: f64,
    pub hidden: bool,
    pub visibility: Visibility,
    /// The teacher's file that is assembled before the submission's.
    pub driver: Option<PathBuf>,
    pub stdin: Vec<u8>,
    /// Whether a read that finds no input ends the run properly.
    pub stops_at_end_of_input: bool,
    pub args: Vec<String>,
    /// Copied into the scratch folder.
    pub files: Vec<PathBuf>,
    pub seed: i64,
    pub stdout: Option<Expected>,
    pub mode: Mode,
    pub status: Option<u8>,
    pub writes: Vec<(String, Vec<u8>)>,
    /// Named memory that the case provides.
    pub blocks: Vec<(String, Value)>,
    /// At least one. They run one after another on the same machine.
    pub calls: Vec<Call>,
    pub convention: bool,
    pub strict: Vec<Check>,
    pub method: Method,
    pub keys: Option<Script>,
    pub picture: Option<Picture>,
    pub display: detect::Request,
    pub max_steps: u64,
    pub max_time: Duration,
    pub limits: Limits,
}

/// Demands on how a result is reached.
#[derive(Default, PartialEq)]
pub struct Method {
    pub forbid: Vec<String>,
    pub forbid_registers: RegisterSet,
    pub require: Vec<String>,
    pub must_call: Vec<String>,
    pub must_recurse: Vec<String>,
    pub no_data: bool,
}

impl Case {
    fn checks_nothing(&self) -> bool {
        let has_result = self.stdout.is_some() || self.status.is_some() || self.picture.is_some();
        let has_state = !self.writes.is_empty() || self.calls.iter().any(|call| !call.expect.is_empty());
        !(has_result || has_state || self.convention || !self.strict.is_empty() || self.method != Method::default())
    }
}

impl Suite {
    /// Reads a suite whose cases may still lack their expectations.
    pub fn read(path: &Path) -> Result<Self, Diagnostics> {
        let text =
            source::read(path).map_err(|cause| Problem::Unreadable { path: path.display().to_string(), cause })?;
        let suite = Self::parse(path, text.text)?;
        suite.drivers().into_iter().try_for_each(|driver| suite.check_teachers_source(driver))?;
        Ok(suite)
    }

    pub(super) fn parse(path: &Path, text: String) -> Result<Self, Diagnostics> {
        let file = SourceFile { name: path.display().to_string(), text };
        let reader = Reader { folder: path.parent().unwrap_or(Path::new("")) };
        reader.suite(path, &file).map_err(|mistake| diagnose(&file, mistake))
    }

    pub fn text(&self) -> &str {
        &self.file.text
    }

    /// Refuses a suite with a case that every program would pass.
    pub fn complete(self) -> Result<Self, Diagnostics> {
        match self.cases.iter().find(|case| case.checks_nothing()) {
            Some(case) => {
                Err(self
                    .mistake(case, "this case expects nothing: give it `stdout` or `expect`, or use `--expect-from`"))
            }
            None => Ok(self),
        }
    }

    /// The teacher's files, assembled with no submission.
    pub(super) fn analyse_teachers(&self, driver: Option<&PathBuf>) -> Analysis {
        let files: Vec<_> = driver.into_iter().chain(&self.with).cloned().collect();
        // A MARIE program is one file, so only MIPS can be joined to a submission.
        assemble::analyse(&Disk, &files, &Options { isa: Some(Isa::Mips), ..self.options.clone() })
    }

    /// With no submission, any error but a missing label is the teacher's.
    fn check_teachers_source(&self, driver: Option<&PathBuf>) -> Result<(), Diagnostics> {
        let Analysis { result, symbols, .. } = self.analyse_teachers(driver);
        let errors = result.err().unwrap_or_default();
        let is_teachers = |error: &Diagnostic| match (&error.problem, error.span) {
            (Problem::Warning(_) | Problem::NoFiles | Problem::UndefinedLabel { .. }, _) => false,
            (Problem::Unreadable { cause: ReadError::Empty, .. }, _) => false,
            (_, span) => span.is_none_or(|span| self.is_teachers(errors.file_name(span))),
        };
        if errors.all().iter().any(is_teachers) {
            return Err(errors);
        }
        let mut replaced = self.options.replaced.iter().zip(&self.replaced_at);
        replaced.find(|(name, _)| symbols.iter().all(|label| label.name != **name)).map_or(Ok(()), |(name, place)| {
            let message =
                format!("you have no `{name}` to replace the submission's with\ndefine it in `driver` or `with`");
            Err(diagnose(&self.file, (message, place.clone())))
        })
    }

    pub(super) fn mistake(&self, case: &Case, message: &str) -> Diagnostics {
        diagnose(&self.file, (message.to_owned(), case.place.clone()))
    }

    /// Each driver that some case has, once.
    pub(super) fn drivers(&self) -> Vec<Option<&PathBuf>> {
        let mut drivers: Vec<_> = self.cases.iter().map(|case| case.driver.as_ref()).collect();
        drivers.sort();
        drivers.dedup();
        drivers
    }

    /// The cases that have this driver, each with its index.
    pub(super) fn cases_of(&self, driver: Option<&PathBuf>) -> impl Iterator<Item = (usize, &Case)> {
        self.cases.iter().enumerate().filter(move |(_, case)| case.driver.as_ref() == driver)
    }

    pub(super) fn is_teachers(&self, file: &str) -> bool {
        self.teachers_files().any(|teachers| teachers.to_string_lossy() == file)
    }

    pub(super) fn teachers_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.cases.iter().flat_map(|case| &case.driver).chain(&self.with).chain(&self.options.provided)
    }
}
