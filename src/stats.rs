//! The arguments of `run --stats`.

use std::io::{Write, stderr};
use std::process::ExitCode;

use clap::Args;
use mariner_compiler::stats::Classes;
use mariner_runtime::Machine;
use mariner_runtime::driver::Tally;
use mariner_runtime::image::{Image, Program};
use mariner_runtime::platform::terminal;

use crate::printing::wrong_usage;

const HEADING: &str = "Counting by class";

#[derive(Args)]
pub struct StatsArgs {
    /// Count the MIPS instructions begun by class: divide, multiply, jump, memory and other
    #[arg(long, conflicts_with_all = ["strict", "trace", "profile", "cache"], help_heading = HEADING)]
    stats: bool,
    /// Move these instructions into a class, which may be new
    #[arg(long, value_name = "NAME=MNEMONIC,...", requires = "stats", help_heading = HEADING)]
    class: Vec<String>,
    /// What one instruction of a class costs [default: 1]
    #[arg(long, value_name = "NAME=N,...", value_delimiter = ',', requires = "stats", help_heading = HEADING)]
    weight: Vec<String>,
}

impl StatsArgs {
    pub fn classes(&self, image: &Image) -> Result<Option<Classes>, ExitCode> {
        if !self.stats {
            return Ok(None);
        }
        if matches!(image.program, Program::Marie(_)) {
            return Err(wrong_usage("`--stats` is for MIPS; `--count` and `--profile` count MARIE's instructions"));
        }
        let mut classes = Classes::default();
        self.class.iter().try_for_each(|setting| classes.assign(setting)).map_err(wrong_usage)?;
        self.weight.iter().try_for_each(|setting| classes.weigh(setting)).map_err(wrong_usage)?;
        Ok(Some(classes))
    }
}

/// Prints the table on standard error, on a line of its own.
pub fn show(classes: &Classes, tally: &Tally, machine: &mut Machine) {
    let gap = if machine.host_mut().take_mid_line() && terminal::shares_screen() { "\n" } else { "" };
    let _ = write!(stderr(), "{gap}{}", classes.report(tally));
}
