//! `mariner build`: translates a program and writes an executable, or a stage on the way to one.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use mariner_assembler::listing;
use mariner_compiler::link::{self, Archive};
use mariner_compiler::{Listing, Options, Target};
use mariner_runtime::image::Image;
use mariner_runtime::native::Launch;
use mariner_runtime::platform::streams;
use mariner_runtime::say;

use crate::conditions::translation_options;
use crate::display::DisplayArgs;
use crate::output;
use crate::printing::{cannot_write, fail, print, wrong_usage};
use crate::settings::Settings;

macro_rules! archive {
    ($name:literal) => {
        Archive {
            name: concat!("libmariner_", $name, ".a"),
            bytes: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".a")),
            libraries: include_str!(concat!(env!("OUT_DIR"), "/", $name, ".libs")),
        }
    };
}

static RUNTIME: Archive = archive!("runtime");
static RUNTIME_WITH_DISPLAY: Archive = archive!("display");

/// What both archives export.
const RUNTIME_SYMBOL: &str = "mariner_main";

/// What every object and executable holds. It is put together here, so that `mariner` itself does not hold it.
fn mark() -> String {
    "made by `mariner build`".to_uppercase()
}

/// A build that takes longer than this shows its progress on a terminal.
const NOTICEABLE: Duration = Duration::from_millis(300);

#[derive(Args)]
pub struct Build {
    /// Where to write; `-` is standard output [default: the first file's name, or standard output for text]
    #[arg(short, value_name = "OUT")]
    out: Option<PathBuf>,
    /// What to make
    #[arg(long, value_enum, default_value_t = Emit::Exe)]
    emit: Emit,
    /// Make an object for another machine
    #[arg(long, value_name = "TRIPLE", value_parser = Target::named)]
    target: Option<Target>,
    /// Keep the source text, every line steppable, and the registers printable in a debugger
    #[arg(short = 'g')]
    debuggable: bool,
    /// Have the program print how many instructions were begun
    #[arg(long)]
    count: bool,
    /// Have it stop with status 124 once this many instructions have begun
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// Seed the random streams that the program does not, unless MARINER_SEED is set
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// Let it open files only in this folder
    #[arg(long, value_name = "DIR")]
    sandbox: Option<String>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    display: DisplayArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Emit {
    /// An executable
    Exe,
    /// An object, with the runtime library beside it
    Obj,
    /// The optimiser's own form
    Ir,
    /// Cranelift IR
    Clif,
    /// The machine words, in hex
    Words,
    /// Address, word, disassembly and source line
    Listing,
}

impl Build {
    pub fn execute(self) -> Result<ExitCode, ExitCode> {
        let mut assembled = self.settings.assemble_within(self.sandbox.as_deref().map(Path::new))?;
        let destination = self.destination(&assembled.image)?;
        let display = self.display.settings(&mut assembled)?;
        // An executable takes no flags, so the note cannot wait until it runs.
        if display.is_none() && mariner_display::detect::names_keyboard(&assembled.image) && io::stderr().is_terminal()
        {
            say!("note: {}", mariner_runtime::mips::AbsentDevice::Keyboard);
        }
        let options = Options {
            debuggable: self.debuggable,
            ..translation_options(self.count, self.max_steps.is_some(), display.as_ref())
        };
        let archive = if display.is_some() { RUNTIME_WITH_DISPLAY } else { RUNTIME };
        let (max_steps, count, seed, sandbox) = (self.max_steps, self.count, self.seed, self.sandbox.clone());
        let keeps_text = self.debuggable || !matches!(self.emit, Emit::Exe | Emit::Obj);
        let withheld = if keeps_text { Vec::new() } else { assembled.image.source_map.withhold_text() };
        let (image, display) = (&assembled.image, display.map(|settings| settings.to_bytes()));
        let launch = Launch { max_steps, count, seed, sandbox, display, withheld, mark: mark() };
        let bytes = match self.emit {
            Emit::Words => listing::words(image).into_bytes(),
            Emit::Listing => listing::listing(image).into_bytes(),
            Emit::Ir | Emit::Clif => {
                let stage = if self.emit == Emit::Ir { Listing::Optimised } else { Listing::Clif };
                mariner_compiler::list(image, &options, &self.target()?, stage).map_err(fail)?.into_bytes()
            }
            Emit::Obj => self.object(image, &options, launch)?,
            Emit::Exe if self.is_foreign() => {
                return Err(wrong_usage("only objects can be made for another machine: add `--emit obj`"));
            }
            Emit::Exe => link::executable(&self.object(image, &options, launch)?, archive).map_err(fail)?,
        };
        let Some(path) = destination else { return print(&bytes).map(|()| ExitCode::SUCCESS) };
        write(&path, &bytes, self.emit == Emit::Exe)?;
        if self.emit == Emit::Obj && path.is_file() {
            self.explain_linking(&path, archive)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn target(&self) -> Result<Target, ExitCode> {
        self.target
            .clone()
            .map_or_else(Target::host, Ok)
            .map_err(|error| fail(format!("{error}; `mariner run` still works")))
    }

    fn is_foreign(&self) -> bool {
        self.target.is_some() && self.target != Target::host().ok()
    }

    /// `None` is standard output.
    fn destination(&self, image: &Image) -> Result<Option<PathBuf>, ExitCode> {
        let sources = self.settings.inputs(image);
        let mut stem = sources[0].file_stem().unwrap_or_default().to_owned();
        // A compiled executable often has no extension to lose.
        if image.is_executable() && sources[0].extension().is_none() {
            stem.push("-native");
        }
        let path = match (&self.out, self.emit) {
            (Some(path), _) if path.as_os_str() == "-" => return Ok(None),
            (Some(path), _) => path.clone(),
            (None, Emit::Exe) => PathBuf::from(stem).with_added_extension(std::env::consts::EXE_EXTENSION),
            (None, Emit::Obj) => PathBuf::from(stem).with_added_extension("o"),
            (None, _) => return Ok(None),
        };
        self.display.check_outputs(Some(&path), sources)?;
        if self.out.is_none() && output::is_taken(&path, &mark()) {
            return Err(wrong_usage(format!(
                "{} exists, and was not made by `mariner build`; name the output with -o",
                path.display()
            )));
        }
        Ok(Some(path))
    }

    fn object(&self, image: &Image, options: &Options, launch: Launch) -> Result<Vec<u8>, ExitCode> {
        let (start, shown, on_terminal) = (Instant::now(), AtomicUsize::new(0), io::stderr().is_terminal());
        let progress = |done: usize, count: usize| {
            let percent = 100 * done / count;
            if on_terminal && start.elapsed() > NOTICEABLE && shown.fetch_max(percent, Ordering::Relaxed) < percent {
                streams::say(format_args!("\rtranslating: {percent}%"));
            }
        };
        let object = mariner_compiler::object(image, options, launch, &self.target()?, &progress);
        if shown.into_inner() > 0 {
            streams::say(format_args!("\r{:20}\r", ""));
        }
        object.map_err(fail)
    }

    fn explain_linking(&self, object: &Path, archive: Archive) -> Result<(), ExitCode> {
        if let Some(target) = self.target.as_ref().filter(|_| self.is_foreign()) {
            say!("{}", link::how_to_link_for(target, archive));
            return Ok(());
        }
        let path = object.with_file_name(archive.name);
        if path == object || output::is_taken(&path, RUNTIME_SYMBOL) {
            return Err(fail(format!("cannot put the runtime in {}, which is already something else", path.display())));
        }
        write(&path, archive.bytes, false)?;
        let command = link::command(object, archive, &path, Path::new("program"));
        let words = std::iter::once(command.get_program()).chain(command.get_args()).map(|word| word.to_string_lossy());
        let words: Vec<String> =
            words.map(|word| if word.contains(' ') { format!("\"{word}\"") } else { word.into() }).collect();
        say!("link with: {}", words.join(" "));
        Ok(())
    }
}

fn write(path: &Path, bytes: &[u8], executable: bool) -> Result<(), ExitCode> {
    output::write(path, bytes, executable).map_err(|error| match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => cannot_write(path.display(), error),
        _ => fail(format!("cannot write {}: {error}", path.display())),
    })
}
