//! `mariner test`: grades submissions against a suite.

use std::io::{self, BufWriter, Write, stderr};
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use clap::Args;
use mariner_assembler::assemble::one_of;
use mariner_assembler::diagnostic::Diagnostics;
use mariner_grade::{Format, Reporter, Suite, Verdict};
use mariner_runtime::platform::{stopping, terminal};

use crate::settings::show;

const WRONG_USAGE: u8 = 2;
/// mariner or the system failed, so a result is missing.
const CANNOT_GRADE: u8 = 70;

#[derive(Args)]
pub struct Test {
    /// The cases, as TOML
    suite: PathBuf,
    /// Each a source file, or a folder of them
    #[arg(value_name = "SUBMISSION", required_unless_present_any = ["expect_from", "worker"])]
    submissions: Vec<PathBuf>,
    /// How to write the results
    #[arg(long, value_parser = one_of(&Format::ALL), default_value = "text")]
    format: Format,
    /// Fill in missing expectations from this solution; with no submission, print the filled-in suite
    #[arg(long, value_name = "MODEL")]
    expect_from: Option<PathBuf>,
    /// Also say why a hidden case failed
    #[arg(long)]
    show_hidden: bool,
    /// Grade what another `mariner test` sends on standard input
    #[arg(long, hide = true)]
    worker: bool,
}

fn refuse(message: &str, status: u8) -> ExitCode {
    let _ = stderr().write_all(message.as_bytes());
    status.into()
}

fn refuse_suite(errors: Diagnostics) -> ExitCode {
    show(&errors);
    WRONG_USAGE.into()
}

fn stop(error: io::Error) -> ExitCode {
    match error.kind() {
        io::ErrorKind::BrokenPipe => mariner_runtime::Ending::OutputClosed.status().into(),
        _ => refuse(&format!("error: {error}\n"), CANNOT_GRADE),
    }
}

fn cannot_write(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write the results: {error}"))
}

impl Test {
    pub fn execute(self) -> Result<ExitCode, ExitCode> {
        if self.worker {
            return mariner_grade::serve().map(|()| ExitCode::SUCCESS).map_err(stop);
        }
        if self.format == Format::Gradescope && self.submissions.len() > 1 {
            return Err(refuse(
                "error: `--format gradescope` describes one submission, but several were given\n",
                WRONG_USAGE,
            ));
        }
        let mut suite = Suite::read(&self.suite).map_err(refuse_suite)?;
        if let Some(model) = &self.expect_from {
            let filled = stopping::uninterrupted(|| mariner_grade::fill_from_model(&suite, model));
            suite = filled.map_err(|message| refuse(&message, WRONG_USAGE))?;
        }
        let suite = suite.complete().map_err(refuse_suite)?;
        let programs = self.expect_from.iter().chain(&self.submissions).map(PathBuf::as_path);
        mariner_grade::check_labels(&suite, &Vec::from_iter(programs)).map_err(refuse_suite)?;
        let mut out = terminal::standard_output();
        match self.submissions[..] {
            [] => out
                .write_all(suite.text().as_bytes())
                .and_then(|()| out.flush())
                .map(|()| ExitCode::SUCCESS)
                .map_err(cannot_write),
            _ => self.grade(&suite),
        }
        .map_err(stop)
    }

    fn grade(&self, suite: &Suite) -> io::Result<ExitCode> {
        const CLEAR_LINE: &str = "\r\x1b[K";
        let (total, mut done, mut not_graded) = (self.submissions.len(), 0, String::new());
        let shows_progress = total > 1 && terminal::messages_take_escapes();
        let progress = |text: &str| _ = shows_progress.then(|| stderr().write_all(text.as_bytes()));
        let mariner = std::env::current_exe()?;
        let worker = || {
            let mut command = Command::new(&mariner);
            command.args(["test", "--worker", "--"]).arg(&self.suite);
            command
        };
        let out = BufWriter::new(terminal::standard_output());
        let mut reporter = Reporter::begin(suite, self.format, self.show_hidden, out).map_err(cannot_write)?;
        let graded = mariner_grade::assess_all(suite, &self.submissions, worker, |path, assessment| {
            progress(CLEAR_LINE);
            reporter.add(path, &assessment.verdict).map_err(cannot_write)?;
            assessment.warnings.iter().for_each(|warning| mariner_runtime::say!("warning: {path:?} {warning}"));
            if let Verdict::NotGraded(why) = &assessment.verdict {
                let why = why.lines().next().unwrap_or_default().trim_start_matches("error: ");
                not_graded += &format!("error: {path:?} was not graded: {why}\n");
            }
            done += 1;
            progress(&format!("graded {done} of {total}"));
            Ok(())
        });
        progress(CLEAR_LINE);
        graded?;
        Ok(match reporter.finish().map_err(cannot_write)? {
            _ if !not_graded.is_empty() => refuse(&not_graded, CANNOT_GRADE),
            true => ExitCode::SUCCESS,
            false => ExitCode::FAILURE,
        })
    }
}
