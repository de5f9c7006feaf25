//! The arguments of every command that assembles: the files, and how to read them.

use std::io::{Write, stderr};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use mariner_assembler::assemble::{self, Assembled, Options};
use mariner_assembler::diagnostic::Diagnostics;
use mariner_runtime::image::Image;
use mariner_runtime::platform::terminal;

// A program and its settings.
#[derive(Args)]
pub struct Settings {
    /// Source files, of which the program starts in the first; or one static MIPS executable
    #[arg(value_name = "FILE", required_unless_present = "text_dump")]
    pub files: Vec<PathBuf>,
    /// Use a HexText or Binary dump of .text in place of source
    #[arg(long, value_name = "FILE", conflicts_with = "files", help_heading = "MIPS")]
    text_dump: Option<PathBuf>,
    /// The dump of .data that goes with --text-dump
    #[arg(long, value_name = "FILE", requires = "text_dump", conflicts_with = "files", help_heading = "MIPS")]
    data_dump: Option<PathBuf>,
    /// Assemble this handler and start-up code with the program, as SPIM does; implies --spim
    #[arg(long, value_name = "FILE", conflicts_with = "text_dump", help_heading = "MIPS")]
    exception_file: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl Settings {
    /// The files named on the command line.
    pub fn sources(&self) -> Vec<&Path> {
        let others = [&self.exception_file, &self.text_dump, &self.data_dump].into_iter().flatten();
        self.files.iter().chain(others).map(PathBuf::as_path).collect()
    }

    /// Every file that was read to make `image`.
    pub fn inputs(&self, image: &Image) -> Vec<PathBuf> {
        let read = image.source_map.files.iter().map(|file| Path::new(&file.name));
        self.sources().into_iter().chain(read).map(Into::into).collect()
    }

    /// Assembles, and prints errors and warnings.
    pub fn assemble(&self) -> Result<Assembled, ExitCode> {
        self.assemble_within(None)
    }

    /// As `assemble`; with a sandbox, only that folder and those of the named files may be included from.
    pub fn assemble_within(&self, sandbox: Option<&Path>) -> Result<Assembled, ExitCode> {
        let result = self.try_assemble(sandbox);
        show(result.as_ref().map_or_else(|errors| errors, |assembled| &assembled.warnings));
        result.map_err(|_| ExitCode::FAILURE)
    }

    pub fn try_assemble(&self, sandbox: Option<&Path>) -> Result<Assembled, Diagnostics> {
        let folders = self.sources().into_iter().filter_map(|file| Some(Path::new(".").join(file.parent()?)));
        let confine_to = sandbox.map(|sandbox| folders.chain([sandbox.to_owned()]).collect());
        let options =
            Options { confine_to, spim: self.options.spim || self.exception_file.is_some(), ..self.options.clone() };
        match &self.text_dump {
            Some(text) => assemble::dumps(text, self.data_dump.as_deref(), &options),
            None => assemble::files(&[&self.files, self.exception_file.as_slice()].concat(), &options),
        }
    }
}

/// Prints to standard error, in colour on a terminal.
pub fn show(diagnostics: &Diagnostics) {
    if !diagnostics.is_empty() {
        // With standard error gone there is nobody left to tell.
        let _ = stderr().write_all(diagnostics.render(terminal::messages_have_colour()).as_bytes());
    }
}
