//! `mariner run`: assembles a program and runs it.

use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use mariner_runtime::host::Sandbox;
use mariner_runtime::{Ending, Host, Machine, report};

use crate::display::DisplayArgs;
use crate::inspect::InspectArgs;
use crate::settings::Settings;

#[derive(Args)]
pub struct Run {
    /// Use only the reference interpreter
    #[arg(long)]
    interpret: bool,
    /// Print how many instructions were begun
    #[arg(long)]
    count: bool,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    inspect: InspectArgs,
    #[command(flatten)]
    display: DisplayArgs,
}

/// The conditions under which a program runs.
#[derive(Args)]
pub struct Conditions {
    /// Stop with status 124 once this many instructions have begun
    #[arg(long, value_name = "N")]
    pub max_steps: Option<u64>,
    /// Seed the random streams that the program does not
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// Let the program open files only in this folder
    #[arg(long, value_name = "DIR")]
    pub sandbox: Option<PathBuf>,
    /// The program's own arguments
    #[arg(last = true, value_name = "ARGS")]
    pub args: Vec<String>,
}

impl Conditions {
    pub fn host(&self) -> Result<Host, ExitCode> {
        let host = Host::standard().with_seed(self.seed);
        let Some(folder) = &self.sandbox else { return Ok(host) };
        let sandbox = Sandbox::new(folder)
            .map_err(|error| wrong_usage(format!("cannot use {} as the sandbox: {error}", folder.display())))?;
        Ok(host.with_sandbox(sandbox))
    }
}

/// Prints an error in what the user asked for, and gives its status.
pub fn wrong_usage(error: impl Display) -> ExitCode {
    eprintln!("error: {error}");
    ExitCode::from(2)
}

impl Run {
    pub fn execute(self) -> Result<ExitCode, ExitCode> {
        let host = self.conditions.host()?;
        let assembled = self.settings.assemble_within(self.conditions.sandbox.as_deref())?;
        let display = self.display.settings(&assembled)?.filter(mariner_display::Settings::has_effect);
        let image = &assembled.image;
        let mut machine = Machine::new(image, host, &self.conditions.args);
        let max_steps = self.conditions.max_steps.unwrap_or(u64::MAX);
        let advance = |machine: &mut Machine, until_steps| machine.run(until_steps, |_| false);
        let ending = match &display {
            _ if self.inspect.is_on() => self.inspect.run(image, &mut machine, display.as_ref(), max_steps),
            Some(display) => mariner_display::run(image, &mut machine, display, max_steps, advance),
            None => advance(&mut machine, max_steps).unwrap_or(Ending::StepLimit),
        };
        let options = report::Options { exact_registers: true, count: self.count };
        Ok(report::finish(image, &mut machine, ending, options).into())
    }
}
