//! `mariner debug`: the prompt of the debugger.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use mariner_inspect::debug::{Debugger, Session};
use mariner_runtime::platform::streams::Patient;
use mariner_runtime::platform::{stopping, terminal};
use mariner_runtime::{Ending, Machine};

use crate::conditions::Conditions;
use crate::printing::{needs_source, wrong_usage};
use crate::settings::Settings;

#[derive(Args)]
pub struct Debug {
    /// Give the program this file as its input, in place of what is typed between commands
    #[arg(long, value_name = "FILE")]
    stdin: Option<PathBuf>,
    /// Stop at each mistake that `run --strict` finds
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    conditions: Conditions,
}

impl Debug {
    pub fn execute(self) -> Result<ExitCode, ExitCode> {
        let mut host = self.conditions.host()?;
        if let Some(path) = &self.stdin {
            // A folder opens, and then reads as nothing.
            let file = if path.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { File::open(path) };
            let file = file.map_err(|error| wrong_usage(format!("cannot read {}: {error}", path.display())))?;
            host.read_from(Box::new(file));
        }
        let image = self.settings.assemble_within(self.conditions.sandbox.as_deref())?.image;
        needs_source(&image, self.strict, "--strict")?;
        let machine = Machine::with_arguments(&image, host, &self.conditions.args);
        let mut session = Session::new(&image, machine, self.conditions.max_steps);
        session.check_strictly(self.strict);
        let mut debugger = Debugger::new(session, terminal::messages_have_colour(), |mut host| {
            // A file that has gone since the start leaves the program what it has not read yet.
            if let Some(Ok(file)) = self.stdin.as_ref().map(File::open) {
                host.read_from(Box::new(file));
            }
            Machine::with_arguments(&image, host, &self.conditions.args)
        });
        if io::stdin().is_terminal() {
            stopping::keep_interrupts();
            debugger.session.interrupted = stopping::alert();
        }
        self.converse(&mut debugger).map_err(|error| crate::printing::cannot_write("to standard error", error))?;
        if let Err(Ending::OutputFailed(reason)) = debugger.session.machine_mut().host_mut().flush() {
            return Err(crate::printing::cannot_write("the output", reason));
        }
        Ok(debugger.session.ending().map_or(0, Ending::status).into())
    }

    fn converse(&self, debugger: &mut Debugger) -> io::Result<()> {
        let mut answer = debugger.greeting();
        let mut commands = BufReader::new(Patient(io::stdin()));
        loop {
            write!(io::stderr(), "{answer}(debug) ")?;
            let Some(command) = self.read_command(debugger, &mut commands) else { return writeln!(io::stderr()) };
            if !io::stdin().is_terminal() {
                writeln!(io::stderr(), "{}", mariner_runtime::report::printable(&command))?;
            }
            let Some(next) = debugger.obey(&command) else { return Ok(()) };
            let is_mid_line = debugger.session.machine_mut().host_mut().take_mid_line();
            answer = if is_mid_line && terminal::shares_screen() { format!("\n{next}") } else { next };
        }
    }

    /// Commands and the program's input share one buffer, unless the program has a file of its own.
    fn read_command(&self, debugger: &mut Debugger, commands: impl BufRead) -> Option<String> {
        match self.stdin {
            Some(_) => commands.lines().next()?.ok(),
            None => debugger.session.machine_mut().host_mut().read_line().ok()?,
        }
    }
}
