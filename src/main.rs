//! The `mariner` command: one module for each subcommand's arguments and printing.

mod check;
mod debug;
mod display;
mod inspect;
mod mars;
mod run;
mod settings;
mod test;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Runs MARS MIPS and MARIE assembly as native code.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Assemble a program and run it
    Run(Box<run::Run>),
    /// Assemble a program and report its errors and warnings
    Check(check::Check),
    /// Step through a program, forwards and backwards
    Debug(debug::Debug),
    /// Grade submissions against a suite of cases
    Test(test::Test),
    /// Stand in for `java -jar Mars.jar`, with the same words and output
    Mars(mars::Mars),
}

fn main() -> ExitCode {
    // An error has been printed by the time it gets here.
    let result = match mars::Mars::from_process().map_or_else(|| Arguments::parse().command, Command::Mars) {
        Command::Run(run) => run.execute(),
        Command::Debug(debug) => debug.execute(),
        Command::Check(check) => check.execute(),
        Command::Test(test) => test.execute(),
        Command::Mars(mars) => mars.execute(),
    };
    result.unwrap_or_else(|status| status)
}
