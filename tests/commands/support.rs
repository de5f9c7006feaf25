//! Runs `mariner` in a scratch folder.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const MARINER: &str = env!("CARGO_BIN_EXE_mariner");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every file under `folder` with that extension, by name.
pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let found = |path: PathBuf| if path.is_dir() { files_under(&path, extension) } else { vec![path] };
    paths.into_iter().flat_map(found).filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn outcome(command: &mut Command, input: &str) -> Outcome {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A program may end without reading its input.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let status = output.status.code().unwrap_or_else(|| panic!("{}: {}", output.status, text(&output.stderr)));
    Outcome { status, stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    /// A folder that holds `files`, given as name and contents.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, contents)| scratch.write(name, contents));
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs `mariner` here, with `arguments` split at white space.
    pub fn mariner(&self, arguments: &str, input: &str) -> Outcome {
        outcome(Command::new(MARINER).args(arguments.split_whitespace()).current_dir(self.0.path()), input)
    }
}

pub fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        // `fs::copy` would keep a read-only file so.
        if from.is_dir() { copy_folder(&from, &to) } else { std::fs::write(to, std::fs::read(from).unwrap()).unwrap() }
    }
}
