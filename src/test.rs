//! `mariner test`: grades submissions against a suite.

use std::io::{self, BufWriter, IsTerminal, Write, stderr, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use mariner_translator::diagnostic::Diagnostics;
use mariner_translator::grade::{self, Format, Reporter, Suite};

use crate::settings::{one_of, show};

const WRONG_USAGE: u8 = 2;
const CANNOT_WRITE: u8 = 70;

#[derive(Args)]
pub struct Test {
    /// The cases, as TOML
    suite: PathBuf,
    /// Each a source file, or a folder of them
    #[arg(value_name = "SUBMISSION", required_unless_present = "expect_from")]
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
}

fn refuse(message: &str, status: u8) -> ExitCode {
    let _ = stderr().write_all(message.as_bytes());
    status.into()
}

fn refuse_suite(errors: Diagnostics) -> ExitCode {
    show(&errors);
    WRONG_USAGE.into()
}

impl Test {
    pub fn execute(self) -> Result<ExitCode, ExitCode> {
        if self.format == Format::Gradescope && self.submissions.len() > 1 {
            return Err(refuse(
                "error: `--format gradescope` describes one submission, but several were given\n",
                WRONG_USAGE,
            ));
        }
        let mut suite = Suite::read(&self.suite).map_err(refuse_suite)?;
        if let Some(model) = &self.expect_from {
            suite = grade::fill_from_model(&suite, model).map_err(|message| refuse(&message, WRONG_USAGE))?;
        }
        let suite = suite.complete().map_err(refuse_suite)?;
        let all_pass = match self.submissions[..] {
            [] => stdout().write_all(suite.text().as_bytes()).map(|()| true),
            _ => self.grade(&suite),
        };
        match all_pass {
            Ok(all_pass) => Ok(if all_pass { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                Err(mariner_runtime::Ending::OutputClosed.status().into())
            }
            Err(error) => Err(refuse(&format!("error: cannot write the results: {error}\n"), CANNOT_WRITE)),
        }
    }

    fn grade(&self, suite: &Suite) -> io::Result<bool> {
        const CLEAR_LINE: &str = "\r\x1b[K";
        let (total, mut done) = (self.submissions.len(), 0);
        let shows_progress = total > 1 && stderr().is_terminal();
        let progress = |text: &str| _ = shows_progress.then(|| stderr().write_all(text.as_bytes()));
        let mut reporter = Reporter::begin(suite, self.format, self.show_hidden, BufWriter::new(stdout()))?;
        let graded = grade::grade_all(suite, &self.submissions, |graded| {
            progress(CLEAR_LINE);
            reporter.add(&graded)?;
            done += 1;
            progress(&format!("graded {done} of {total}"));
            Ok(())
        });
        progress(CLEAR_LINE);
        graded.and_then(|()| reporter.finish())
    }
}
