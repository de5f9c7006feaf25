//! The `mariner` command: one module for each subcommand's arguments and printing.
#![deny(clippy::print_stderr, reason = "it panics where `say!` does not")]

mod bench;
mod build;
mod cache;
mod check;
mod conditions;
mod debug;
mod display;
mod editor;
mod explain;
mod inspect;
mod manual;
mod mars;
mod output;
mod passing;
mod polling;
mod printing;
mod run;
mod settings;
mod spim;
mod stats;
mod test;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use printing::{cannot_write, fail, print};

/// Runs MARS MIPS and MARIE assembly as native code.
#[derive(Parser)]
#[command(name = "mariner", version, after_help = manual::EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

// Only the subcommand in use is set up, which a short run notices.
// A doc comment on a struct of arguments would then replace the description here, so those have plain comments.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Assemble a program and run it
    #[command(after_help = manual::RUN_EXAMPLES)]
    Run(Box<run::Run>),
    /// Translate a program to a native executable
    #[command(after_help = manual::BUILD_EXAMPLES)]
    Build(Box<build::Build>),
    /// Assemble a program and report its errors and warnings
    #[command(after_help = manual::CHECK_EXAMPLES)]
    Check(check::Check),
    /// Step through a program, forwards and backwards
    #[command(after_help = manual::DEBUG_EXAMPLES)]
    Debug(debug::Debug),
    /// Say what an instruction, directive, register or syscall does
    #[command(after_help = manual::EXPLAIN_EXAMPLES)]
    Explain(explain::Explain),
    /// Grade submissions against a suite of cases
    #[command(after_help = manual::TEST_EXAMPLES)]
    Test(test::Test),
    /// Stand in for `java -jar Mars.jar`, with the same words and output
    Mars(mars::Mars),
    /// Stand in for `spim`, with the same flags and output
    Spim(spim::Spim),
    /// Time a program on both engines, with the input given on standard input
    #[command(after_help = manual::BENCH_EXAMPLES)]
    Bench(bench::Bench),
    /// Serve an editor with the Language Server Protocol, on standard input and output
    Lsp(editor::Lsp),
    /// Serve an editor with the Debug Adapter Protocol, on standard input and output
    Dap(editor::Dap),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

/// The command line, with `run` put in if it starts with a file. No subcommand has a dot or a slash in its name.
fn with_run_implied() -> Vec<OsString> {
    let mut words: Vec<_> = std::env::args_os().collect();
    let is_file = |word: &str| !word.starts_with('-') && word.contains(['.', '/', '\\']);
    if words.get(1).is_some_and(|word| is_file(&word.to_string_lossy())) {
        words.insert(1, "run".into());
    }
    words
}

fn main() -> ExitCode {
    mariner_runtime::platform::stopping::install();
    // An error has been printed by the time it gets here.
    execute().unwrap_or_else(|status| status)
}

/// The words for a program that mariner stands in for, if it was started under that name or with that subcommand. They
/// are not clap's kind of flags, so they go round the parser.
fn words_for(program: &str) -> Option<Vec<String>> {
    let mut words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    let is_so_named = std::path::Path::new(&words.next()?).file_stem()?.eq_ignore_ascii_case(program);
    (is_so_named || words.next()? == program).then(|| words.collect())
}

fn parse() -> Result<Command, ExitCode> {
    if let Some(words) = words_for("mars") {
        return Ok(Command::Mars(mars::Mars { words }));
    }
    if let Some(words) = words_for("spim") {
        return Ok(Command::Spim(spim::Spim { words }));
    }
    // clap's own `exit` ignores a failure to write the help or the version.
    let stop = |error: clap::Error| match error.print().and_then(|()| io::stdout().flush()) {
        Err(failure) if !error.use_stderr() && failure.kind() != io::ErrorKind::BrokenPipe => {
            cannot_write("the output", failure)
        }
        _ => ExitCode::from(error.exit_code() as u8),
    };
    Arguments::try_parse_from(passing::separated(with_run_implied(), Arguments::command))
        .map(|arguments| arguments.command)
        .map_err(stop)
}

fn execute() -> Result<ExitCode, ExitCode> {
    match parse()? {
        Command::Run(run) => run.execute(),
        Command::Build(build) => build.execute(),
        Command::Bench(bench) => bench.execute(),
        Command::Completions { shell } => {
            print(&manual::completions(Arguments::command(), shell)).map(|()| ExitCode::SUCCESS)
        }
        Command::Man => {
            manual::page(Arguments::command()).map_err(fail).and_then(|page| print(&page)).map(|()| ExitCode::SUCCESS)
        }
        Command::Debug(debug) => debug.execute(),
        Command::Lsp(lsp) => lsp.execute(),
        Command::Dap(dap) => dap.execute(),
        Command::Check(check) => check.execute(),
        Command::Explain(explain) => explain.execute(),
        Command::Test(test) => test.execute(),
        Command::Mars(mars) => mars.execute(),
        Command::Spim(spim) => spim.execute(),
    }
}
