//! Runs `mariner` in a scratch folder.

use std::io::{Read, Write};
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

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
    // The developer's own cache is neither used nor filled.
    if command.get_envs().all(|(name, _)| name != "MARINER_CACHE") {
        command.env("MARINER_CACHE", "off");
    }
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A program may end without reading its input.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let status = output.status.code().unwrap_or_else(|| panic!("{}: {}", output.status, text(&output.stderr)));
    Outcome { status, stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// A child that ends with its test, even one that fails.
pub struct Process(Child);

impl Process {
    /// Starts it with the default actions for signals, which `nohup` and a shell's background jobs lack.
    pub fn start(command: &mut Command) -> Self {
        #[cfg(unix)]
        // SAFETY: `signal` may be called between `fork` and `exec`.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(command, || {
                for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM] {
                    libc::signal(signal, libc::SIG_DFL);
                }
                Ok(())
            })
        };
        Self(command.spawn().unwrap())
    }

    /// Reads its streams to their ends, one after the other, and waits for it.
    pub fn finish(mut self) -> Output {
        fn all(stream: Option<impl Read>) -> Vec<u8> {
            let mut bytes = Vec::new();
            stream.into_iter().for_each(|mut stream| _ = stream.read_to_end(&mut bytes).unwrap());
            bytes
        }
        drop(self.stdin.take());
        let (stdout, stderr) = (all(self.stdout.take()), all(self.stderr.take()));
        Output { status: self.wait().unwrap(), stdout, stderr }
    }

    #[cfg(unix)]
    pub fn signal(&mut self, signal: i32) {
        if let Ok(None) = self.try_wait() {
            // SAFETY: the child has not been waited for, so its id is still its own.
            unsafe { libc::kill(self.id() as i32, signal) };
        }
    }
}

impl Deref for Process {
    type Target = Child;

    fn deref(&self) -> &Child {
        &self.0
    }
}

impl DerefMut for Process {
    fn deref_mut(&mut self) -> &mut Child {
        &mut self.0
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It gets a moment to remove its files, as an X server does its socket.
        #[cfg(unix)]
        self.signal(libc::SIGTERM);
        for _ in 0..100 {
            if let Ok(None) = self.try_wait() {
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
        }
        let _ = self.kill().and_then(|()| self.wait());
    }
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
