//! `mariner run`: assembles a program and runs it.

use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use mariner_runtime::host::Sandbox;
use mariner_runtime::{Ending, Host, Machine, report};
use mariner_translator::engine::{Choice, Engine, Tally};
use mariner_translator::stats::Classes;
use mariner_translator::translate::{Counting, Options};

use crate::display::DisplayArgs;
use crate::inspect::InspectArgs;
use crate::settings::Settings;
use crate::stats::{self, StatsArgs};

#[derive(Args)]
pub struct Run {
    /// Translate at once [default: interpret, and translate if the run proves long]
    #[arg(long, conflicts_with_all = ["interpret", "strict", "trace", "profile"])]
    native: bool,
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
    stats: StatsArgs,
    #[command(flatten)]
    display: DisplayArgs,
}

// The conditions under which a program runs.
#[derive(Args)]
pub struct Conditions {
    /// Stop with status 124 once this many instructions have begun
    #[arg(long, value_name = "N")]
    pub max_steps: Option<u64>,
    /// Seed the random streams that the program does not
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<i64>,
    /// Let the program open files only in this folder
    #[arg(long, value_name = "DIR")]
    pub sandbox: Option<PathBuf>,
    /// The program's own arguments
    #[arg(last = true, value_name = "ARGS")]
    pub args: Vec<String>,
}

impl Conditions {
    pub fn sandbox(&self) -> Result<Option<Sandbox>, ExitCode> {
        let open = |folder: &PathBuf| {
            Sandbox::new(folder)
                .map_err(|error| wrong_usage(format!("cannot use {} as the sandbox: {error}", folder.display())))
        };
        self.sandbox.as_ref().map(open).transpose()
    }

    pub fn host(&self) -> Result<Host, ExitCode> {
        Ok(self.sandbox()?.into_iter().fold(Host::standard().with_seed(self.seed), Host::with_sandbox))
    }
}

/// What translated code must do for a run with these settings. A display runs the program in slices.
pub fn translation_options(
    count: bool,
    max_steps: Option<u64>,
    display: Option<&mariner_display::Settings>,
) -> Options {
    let counting = match (max_steps.is_some() || display.is_some(), count) {
        (true, _) => Counting::Limit,
        (false, true) => Counting::Count,
        (false, false) => Counting::Off,
    };
    Options {
        counting,
        devices: display.is_some_and(mariner_display::Settings::may_use_keyboard),
        display: display.is_some_and(|display| display.bitmap.is_some()),
        ..Options::default()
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
        let options = translation_options(self.count, self.conditions.max_steps, display.as_ref());
        let classes = self.stats.classes(image)?;
        let options = Options { call_chains: true, classes: classes.as_ref().map(Classes::by_op), ..options };
        let (engine, mut tally) = (Engine::new(image, self.choice(), options), Tally::default());
        let mut advance = |machine: &mut Machine, until_steps| engine.run(machine, until_steps, &mut tally);
        let mut ending = match &display {
            _ if self.inspect.is_on() => self.inspect.run(image, &mut machine, display.as_ref(), max_steps),
            Some(display) => mariner_display::run(image, &mut machine, display, max_steps, advance),
            None => advance(&mut machine, max_steps).unwrap_or(Ending::StepLimit),
        };
        if let Some(failure) = engine.failure() {
            eprintln!("note: {failure}, so the program was interpreted");
        }
        if let Some(classes) = &classes {
            // A failure to write takes the place of the program's own ending.
            ending = machine.host_mut().flush().err().unwrap_or(ending);
            stats::show(classes, &tally, &mut machine);
        }
        let options = report::Options { exact_registers: engine.has_exact_state(), count: self.count };
        Ok(report::finish(image, &mut machine, ending, options).into())
    }

    fn choice(&self) -> Choice {
        match (self.native, self.interpret) {
            (true, _) => Choice::Native,
            (_, true) => Choice::Interpret,
            _ => Choice::Automatic,
        }
    }
}
