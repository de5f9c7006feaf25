//! MARS's command line, for the scripts that were written against `java -jar Mars.jar`.

mod display;
mod dump;
mod messages;
mod request;
mod simulate;

use std::io::{self, Write};
use std::path::PathBuf;

use mariner_runtime::image::Image;
use mariner_runtime::{Ending, Host, Machine};
use request::Request;

use mariner_assembler::assemble::{self, Assembled};
use mariner_assembler::diagnostic::{Diagnostics, Problem};
use mariner_assembler::source::{self, ReadError};

pub const HELP: &str = "\
Usage: mariner mars [WORD...] FILE... [pa ARGUMENT...]

The words of MARS 4.5's command line, in any order:
  a              assemble only
  aeN, seN       exit with status N after an assembly error, a run-time error
  b              show registers and memory without names and addresses
  db             delayed branching
  dump SEGMENT FORMAT FILE
                 save .text, .data or LOW-HIGH as HexText, BinaryText, AsciiText, Binary, HEX or SegmentWindow
  hex, dec, ascii
                 how to show registers and memory
  ic             count instructions
  mc CONFIG      Default, CompactDataAtZero or CompactTextAtZero
  me             send messages to standard error
  nc             no banner
  np             no pseudo-instructions
  p              assemble the first file's whole folder
  pa             the words after this are the program's arguments
  sm             start at the global label main
  smc            self-modifying code
  we             treat warnings as errors
  N              stop after N instructions (32 or more)
  t0, $f2, 8     show this register at the end
  LOW-HIGH       show this memory at the end

Example:
  mariner mars nc ae1 se2 100000 lab.asm < input.txt
";

/// Acts as MARS does on `words`, with the process's own streams, and gives the exit status.
pub fn run(words: &[String]) -> u8 {
    let has = |switch: &str| words.iter().any(|word| word.eq_ignore_ascii_case(switch));
    let stream: Box<dyn Write> = if has("me") {
        Box::new(io::stderr())
    } else {
        Box::new(mariner_runtime::platform::streams::Patient(io::stdout()))
    };
    let mut out = io::BufWriter::new(stream);
    let ending = match act(words, !has("nc"), &mut out).and_then(|status| out.flush().map(|()| status)) {
        Ok(status) => Ending::Exit(status),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ending::OutputClosed,
        Err(error) => Ending::OutputFailed(error.to_string()),
    };
    if let Ending::OutputFailed(reason) = &ending {
        let _ = writeln!(io::stderr(), "error: cannot write the output: {reason}");
    }
    ending.status()
}

fn act(words: &[String], banner: bool, out: &mut impl Write) -> io::Result<u8> {
    if banner {
        writeln!(out, "mariner {}, acting as MARS 4.5\n", env!("CARGO_PKG_VERSION"))?;
    }
    if words.is_empty() || matches!(words, [only] if ["h", "-h", "--help"].contains(&only.as_str())) {
        return out.write_all(HELP.as_bytes()).map(|()| 0);
    }
    let request = Request::parse(words);
    request.complaints.iter().try_for_each(|line| writeln!(out, "{line}"))?;
    if request.is_refused {
        return Ok(0);
    }
    let image = if request.files.is_empty() { None } else { assemble_and_report(&request, out)? };
    let Some(mut image) = image else {
        request.dumps.iter().try_for_each(|dump| dump.save(None, out))?;
        return Ok(if request.files.is_empty() { 0 } else { request.assembly_error_status });
    };
    if request.dumps.iter().any(|dump| !dump.is_of_text()) {
        image.mark_stores();
    }
    let arguments = if request.assemble_only { &[][..] } else { &request.arguments };
    let mut machine = Machine::new(&image, Host::standard(), arguments);
    let status = if request.assemble_only { 0 } else { run_and_report(&request, &image, &mut machine, out)? };
    if let Machine::Mips(machine) = &machine {
        let memory = dump::Memory { image: &image, machine };
        request.dumps.iter().try_for_each(|dump| dump.save(Some(&memory), out))?;
    }
    Ok(status)
}

fn assemble_and_report(request: &Request, out: &mut impl Write) -> io::Result<Option<Image>> {
    let (image, diagnostics) = match assemble_files(request) {
        Ok(assembled) => (Some(assembled.image), assembled.warnings),
        Err(diagnostics) => (None, diagnostics),
    };
    let report = messages::assembly_report(&diagnostics);
    if !report.is_empty() {
        writeln!(out, "{report}")?;
    }
    if image.is_none() || request.warnings_are_errors && !report.is_empty() {
        return writeln!(out, "{}", messages::TERMINATED).map(|()| None);
    }
    Ok(image)
}

fn assemble_files(request: &Request) -> Result<Assembled, Diagnostics> {
    let here = std::env::current_dir().unwrap_or_default();
    let mut files: Vec<PathBuf> = request.files.iter().map(|file| here.join(file)).collect();
    if request.project {
        let named = std::mem::take(&mut files);
        files = source::project_files(&source::Disk, &named[0]);
        let others: Vec<_> = named.into_iter().filter(|file| !files.contains(file)).collect();
        files.extend(others);
    }
    let only_source = |assembled: Assembled| match assembled.image.is_executable() {
        true => {
            let cause = ReadError::Binary(Some("an executable"));
            Err(Problem::Unreadable { path: files[0].display().to_string(), cause }.into())
        }
        false => Ok(assembled),
    };
    assemble::files(&files, &request.options).and_then(only_source).or_else(|errors| match &errors.all()[0].problem {
        // To MARS an empty file is a program that does nothing.
        Problem::Unreadable { path, cause: ReadError::Empty } => assemble::text(path, "", &request.options),
        _ => Err(errors),
    })
}

fn run_and_report(request: &Request, image: &Image, machine: &mut Machine, out: &mut impl Write) -> io::Result<u8> {
    out.flush()?;
    let (ending, count) = simulate::run(request, image, machine);
    let status = match machine.host_mut().flush().err().unwrap_or(ending) {
        Ending::Exit(status) => status,
        Ending::Fault(fault) => {
            writeln!(out, "{}\n\n{}", messages::fault_report(image, &fault), messages::TERMINATED)?;
            request.runtime_error_status
        }
        Ending::OutputClosed => return Err(io::ErrorKind::BrokenPipe.into()),
        Ending::OutputFailed(reason) => return Err(io::Error::other(reason)),
        _ => {
            writeln!(out, "\nProgram terminated when maximum step limit {} reached.", machine.steps())?;
            0
        }
    };
    if request.count {
        writeln!(out, "\n{count}")?;
    }
    writeln!(out)?;
    if let Machine::Mips(machine) = machine {
        display::show(request, machine, out)?;
    }
    Ok(status)
}
