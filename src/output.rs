//! Writes what a command makes, whole or not at all, and never over what it reads.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use mariner_assembler::source;
use mariner_runtime::platform::{linker, stopping};

use crate::printing::wrong_usage;

/// Refuses an output that is one of `inputs`, any file of assembly, or another of `outputs`.
pub fn check(outputs: &[&Path], inputs: &[PathBuf]) -> Result<(), ExitCode> {
    let is_assembly = |path: PathBuf| {
        path.extension().is_some_and(|it| ["asm", "s", "mas"].iter().any(|known| it.eq_ignore_ascii_case(known)))
    };
    let absolute = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    for (index, path) in outputs.iter().enumerate().filter(|(_, path)| path.is_file() || !path.exists()) {
        let name = path.display();
        if source::is_input(path, inputs) || path.canonicalize().is_ok_and(is_assembly) {
            return Err(wrong_usage(format!("{name} is a source file or another input, and would be overwritten")));
        }
        if outputs[..index].iter().any(|other| absolute(other) == absolute(path)) {
            return Err(wrong_usage(format!("{name} is named for two outputs")));
        }
    }
    Ok(())
}

/// Whether something is at `path` other than a file with `mark` in it.
pub fn is_taken(path: &Path, mark: &str) -> bool {
    let has_mark = |bytes: Vec<u8>| bytes.windows(mark.len()).any(|window| window == mark.as_bytes());
    path.symlink_metadata().is_ok() && !(path.is_file() && fs::read(path).is_ok_and(has_mark))
}

pub fn write(path: &Path, bytes: &[u8], executable: bool) -> io::Result<()> {
    // A device or a pipe is written to, not replaced.
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    stopping::uninterrupted(|| replace(path, bytes, executable))
}

fn replace(path: &Path, bytes: &[u8], executable: bool) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut draft = tempfile::Builder::new().prefix(".mariner").make_in(folder, |draft| File::create_new(draft))?;
    draft.write_all(bytes)?;
    if executable {
        linker::allow_running(draft.as_file())?;
    }
    Ok(draft.into_temp_path().persist(path)?)
}
