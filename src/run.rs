//! `mariner run`: assembles a program and runs it.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Args;
use mariner_compiler::Options;
use mariner_compiler::engine::{Cache, Choice, Tiered};
use mariner_compiler::stats::Classes;
use mariner_runtime::driver::Driver;
use mariner_runtime::host::WholeProcess;
use mariner_runtime::{Machine, report, say};

use crate::conditions::{Conditions, translation_options};
use crate::display::DisplayArgs;
use crate::inspect::InspectArgs;
use crate::polling::{self, Polled};
use crate::settings::Settings;
use crate::stats::{self, StatsArgs};

#[derive(Args)]
pub struct Run {
    /// Translate at once [default: interpret, and translate if the run proves long]
    #[arg(long, conflicts_with_all = ["interpret", "strict", "trace", "profile", "cache"])]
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

impl Run {
    pub fn execute(self) -> Result<ExitCode, ExitCode> {
        let host = self.conditions.host()?.with_whole_process(WholeProcess::Run { launcher: self.launcher() });
        let mut assembled = self.settings.assemble_within(self.conditions.sandbox.as_deref())?;
        self.display.check_outputs(None, self.settings.inputs(&assembled.image))?;
        let display = self.display.settings(&mut assembled)?.filter(mariner_display::Settings::has_effect);
        let image = &assembled.image;
        let mut machine = Machine::with_arguments(image, host, &self.conditions.args);
        let max_steps = self.conditions.max_steps;
        // The interpreter can always be polled, and a step limit brings the safepoints that translated code needs.
        let polls = display.is_none() && (self.interpret || max_steps.is_some() || polling::is_wanted(image));
        let options = translation_options(self.count, polls || max_steps.is_some(), display.as_ref());
        let classes = self.stats.classes(image)?;
        let options = Options { call_chains: true, classes: classes.as_ref().map(Classes::by_op), ..options };
        // A program in a sandbox is not trusted, and the sandbox might hold the cache's folder.
        let cache = Cache::of_user().filter(|_| self.conditions.sandbox.is_none());
        let engine = Tiered::new(image, self.choice(), &options).caching_in(cache);
        let mut driver = Driver::new(Polled { engine, polls }).max_steps(max_steps);
        let can_stop = polls || display.is_none() && self.inspect.is_on();
        if can_stop {
            polling::catch_requests(&mut machine);
        }
        if display.as_ref().and_then(|display| display.bitmap()).is_none_or(|bitmap| bitmap.base.0 != 0xffff_0000) {
            polling::note_absent_devices(&mut machine);
        }
        let mut ending = match self.inspect.is_on() {
            true => self.inspect.run(image, &mut machine, display.as_ref(), max_steps)?,
            false => mariner_display::drive(image, &mut machine, display.as_ref(), &mut driver),
        };
        if can_stop {
            polling::obey_request(image, &mut machine, self.inspect.strict);
        }
        let engine = &driver.engine.engine;
        if let Some(failure) = engine.failure() {
            let what = if engine.translation().is_some() { "some of the program" } else { "the program" };
            say!("note: {failure}, so {what} was interpreted");
        }
        if let Some(classes) = &classes {
            // A failure to write takes the place of the program's own ending.
            ending = machine.host_mut().flush().err().unwrap_or(ending);
            stats::show(classes, &driver.tally, &mut machine);
        }
        let options = report::Options { exact_registers: engine.has_exact_state(), count: self.count };
        Ok(report::finish(image, &mut machine, ending, options).into())
    }

    /// The command for a MIPS program that the guest executes.
    fn launcher(&self) -> Vec<OsString> {
        let flags = [
            self.native.then(|| "--native".into()),
            self.interpret.then(|| "--interpret".into()),
            self.conditions.seed.map(|seed| format!("--seed={seed}")),
            self.conditions.max_steps.map(|steps| format!("--max-steps={steps}")),
        ];
        let command = [std::env::current_exe().unwrap_or_default().into(), "run".into()];
        command.into_iter().chain(flags.into_iter().flatten().map(OsString::from)).collect()
    }

    fn choice(&self) -> Choice {
        match (self.native, self.interpret) {
            (true, _) => Choice::Native,
            (_, true) => Choice::Interpret,
            _ => Choice::Automatic,
        }
    }
}
