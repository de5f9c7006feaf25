//! The arguments that say under what conditions a program runs, which `run`, `build`, `bench` and `debug` share.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use mariner_compiler::Options;
use mariner_runtime::host::Sandbox;
use mariner_runtime::{Host, driver};

use crate::printing::wrong_usage;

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
    pub args: Vec<OsString>,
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
pub fn translation_options(count: bool, must_stop: bool, display: Option<&mariner_display::Settings>) -> Options {
    Options {
        counting: driver::counting(must_stop || display.is_some(), count),
        devices: display.is_some_and(mariner_display::Settings::may_use_keyboard),
        display: display.is_some_and(|display| display.panel.is_some()),
        ..Options::default()
    }
}
