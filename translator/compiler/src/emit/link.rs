//! Links an object with the runtime's archive, through the system's C compiler.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fmt, fs, io};

use mariner_runtime::platform::{linker, stopping};

use super::Target;

/// The runtime as a static library for this machine.
#[derive(Clone, Copy)]
pub struct Archive<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
    /// The system libraries that it needs, as rustc lists them.
    pub libraries: &'a str,
}

#[derive(Debug)]
pub enum Error {
    NoLinker(OsString),
    Failed(String),
    Scratch(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoLinker(name) => write!(
                out,
                "an executable needs a linker, and `{}` was not found\n  help: {}, or name a C compiler in CC; `mariner run` needs none",
                name.display(),
                linker::HOW_TO_INSTALL
            ),
            Self::Failed(messages) => write!(out, "the linker failed:\n{}", messages.trim_end()),
            Self::Scratch(error) => write!(out, "cannot use a temporary folder: {error}"),
        }
    }
}

impl std::error::Error for Error {}

/// The command that links `object` and the archive at `archive_path` into `output`.
pub fn command(object: &Path, archive: Archive, archive_path: &Path, output: &Path) -> Command {
    linker::command(&[object, archive_path], archive.libraries, output)
}

/// What to do with an object for another machine, whose runtime this copy of mariner does not carry.
pub fn how_to_link_for(target: &Target, archive: Archive) -> String {
    let package = archive.name.trim_start_matches("lib").trim_end_matches(".a").replace('_', "-");
    format!(
        "note: link it with a C compiler for {target}, and the runtime built for that machine\n  \
         help: there, `mariner build --emit obj` writes {} and prints the command\n  \
         help: or, in the source of mariner {}, this builds it and lists the libraries that it needs:\n    \
         cargo rustc --release -p {package} --features main --crate-type staticlib --target {target} \
         -- --print native-static-libs",
        archive.name,
        env!("CARGO_PKG_VERSION"),
    )
}

/// The executable's bytes.
pub fn executable(object: &[u8], archive: Archive) -> Result<Vec<u8>, Error> {
    stopping::uninterrupted(|| link_in_scratch_folder(object, archive))
}

fn link_in_scratch_folder(object: &[u8], archive: Archive) -> Result<Vec<u8>, Error> {
    let folder = tempfile::tempdir().map_err(Error::Scratch)?;
    let [object_path, archive_path, output] =
        ["program.o", archive.name, "program.exe"].map(|name| folder.path().join(name));
    fs::write(&object_path, object).and_then(|()| fs::write(&archive_path, archive.bytes)).map_err(Error::Scratch)?;
    let mut linker = command(&object_path, archive, &archive_path, &output);
    let finished = linker.stdin(Stdio::null()).output().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Error::NoLinker(linker.get_program().into()),
        _ => Error::Failed(error.to_string()),
    })?;
    if !finished.status.success() {
        return Err(Error::Failed(String::from_utf8_lossy(&[finished.stdout, finished.stderr].concat()).into()));
    }
    fs::read(output).map_err(Error::Scratch)
}
