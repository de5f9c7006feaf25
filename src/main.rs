//! The `mariner` command: one module for each subcommand's arguments and printing.

mod check;
mod settings;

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
    /// Assemble a program and report its errors and warnings
    Check(check::Check),
}

fn main() -> ExitCode {
    // An error has been printed by the time it gets here.
    let result = match Arguments::parse().command {
        Command::Check(check) => check.execute(),
    };
    result.unwrap_or_else(|status| status)
}
