//! `mariner spim`, which is also what the program is when it is started under the name `spim`.
//!
//! Standard output and the status are SPIM's, since scripts judge by them. SPIM gives 0 for any mistake in the program.
//! What ends a run is explained on standard error, in mariner's own words.

mod handler;
mod request;

use std::process::ExitCode;

use clap::Args;
use mariner_assembler::assemble::{self, Assembled};
use mariner_assembler::diagnostic::{Diagnostics, Problem, Warning};
use mariner_compiler::Options;
use mariner_compiler::engine::{Choice, Tiered};
use mariner_runtime::driver::Driver;
use mariner_runtime::image::Image;
use mariner_runtime::{Ending, Host, Machine, report, say};

use self::handler::Handled;
use self::request::{Handler, Request};
use crate::conditions::translation_options;
use crate::printing::{print, wrong_usage};
use crate::settings::show;

#[derive(Args)]
#[command(override_help = request::HELP)]
pub struct Spim {
    pub words: Vec<String>,
}

impl Spim {
    pub fn execute(self) -> Result<ExitCode, ExitCode> {
        if matches!(self.words.first().map(String::as_str), Some("-h" | "-help" | "--help")) {
            return print(request::HELP.as_bytes()).map(|()| ExitCode::SUCCESS);
        }
        let request = Request::parse(&self.words).map_err(wrong_usage)?;
        print(banner(&request.handler).as_bytes())?;
        let mut files = vec![request.file.clone()];
        if let Handler::File(file) = &request.handler {
            files.push(file.clone());
        }
        let assembled = assemble::files(&files, &request.options).map_err(|errors| refuse(&errors, &request))?;
        if assembled.warnings.all().iter().any(|it| it.problem == Warning::NoDelaySlots.into()) {
            show(&assembled.warnings);
        }
        list_undefined(&assembled.undefined)?;
        Ok(run(&request, &assembled))
    }
}

/// As many lines as SPIM prints, of which the last names the handler if there is one.
fn banner(handler: &Handler) -> String {
    let own = concat!(
        "mariner ",
        env!("CARGO_PKG_VERSION"),
        ", standing in for SPIM\nRuns MIPS assembly as native code.\nSee `mariner spim -help` for the flags.\n",
        "MARINER_SPIM_BANNER sets these lines.\nLoaded: the default handler"
    );
    let supplied = std::env::var("MARINER_SPIM_BANNER").ok();
    let mut lines: Vec<String> = supplied.as_deref().unwrap_or(own).lines().map(String::from).collect();
    if *handler != Handler::Default {
        lines.pop_if(|last| last.starts_with("Loaded: "));
    }
    if let Handler::File(file) = handler {
        lines.push(format!("Loaded: {}", file.display()));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn list_undefined(labels: &[String]) -> Result<(), ExitCode> {
    match labels {
        [] => Ok(()),
        _ => print(format!("The following symbols are undefined:\n{}\n\n", labels.join("\n")).as_bytes()),
    }
}

fn refuse(errors: &Diagnostics, request: &Request) -> ExitCode {
    let has = |is_kind: fn(&Problem) -> bool| errors.all().iter().any(|it| is_kind(&it.problem));
    let lacks_main = has(|problem| *problem == Problem::NoMain) && request.handler == Handler::Default;
    let listed = list_undefined(&Vec::from_iter(lacks_main.then(|| "main".into())));
    show(errors);
    listed.err().unwrap_or(u8::from(has(|problem| matches!(problem, Problem::Unreadable { .. }))).into())
}

fn run(request: &Request, Assembled { image, .. }: &Assembled) -> ExitCode {
    let devices = request.has_devices.then(|| mariner_display::Settings {
        mode: mariner_display::Mode::None,
        keyboard: true,
        ..Default::default()
    });
    let options =
        Options { exact_state: true, call_chains: true, ..translation_options(false, false, devices.as_ref()) };
    let engine = Tiered::new(image, Choice::Automatic, &options);
    let mut driver =
        Driver::new(Handled { engine, is_on: request.handler == Handler::Default, is_quiet: request.is_quiet });
    let mut machine = Machine::new(image, Host::standard(), &request.arguments);
    let ending = mariner_display::drive(image, &mut machine, devices.as_ref(), &mut driver);
    let is_fault = matches!(ending, Ending::Fault(_));
    let status = report::finish(image, &mut machine, ending, report::Options { exact_registers: true, count: false });
    explain_gap(image, &machine);
    if is_fault { ExitCode::SUCCESS } else { status.into() }
}

/// A run ends where the text has no instruction: after `main`, at a use of an undefined label, or past the last line.
fn explain_gap(image: &Image, machine: &Machine) {
    let Machine::Mips(machine) = machine else { return };
    let (pc, layout) = (machine.pc, machine.layout());
    if machine.peek(pc).is_none() && layout.text.contains(pc) && pc != layout.return_from_main() {
        match image.source_map.origin(pc) {
            Some(origin) => {
                let file = &image.source_map.files[origin.span.file.0 as usize].name;
                say!("Instruction references undefined symbol at {:#010x}\n  {file}:{}", pc.0, origin.span.line);
            }
            None => say!("Attempt to execute non-instruction at {:#010x}", pc.0),
        }
    }
}
