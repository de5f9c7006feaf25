//! Runs commands and measures them.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

pub const MARINER: &str = env!("CARGO_BIN_EXE_mariner");

pub struct Bench {
    scratch: tempfile::TempDir,
}

/// Times are in seconds.
#[derive(Clone, Default)]
pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
    pub megabytes: f64,
    pub output: Vec<u8>,
}

/// A command, and what it reads.
pub struct Job {
    words: Vec<PathBuf>,
    input: String,
}

pub fn job(program: impl AsRef<OsStr>, flags: &str) -> Job {
    Job { words: vec![program.as_ref().into()], input: String::new() }.flags(flags)
}

impl Job {
    pub fn flags(mut self, flags: &str) -> Self {
        self.words.extend(flags.split_whitespace().map(PathBuf::from));
        self
    }

    pub fn file(mut self, file: &Path) -> Self {
        self.words.push(file.into());
        self
    }

    pub fn reading(self, input: impl ToString) -> Self {
        Self { input: input.to_string() + "\n", ..self }
    }
}

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn is_installed(program: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(program).is_file())
}

/// The assembly programs of a folder, each with the numbers of its `Sizes:` comment.
pub fn sized_programs(folder: &str) -> Vec<(PathBuf, Vec<u64>)> {
    let mut files: Vec<PathBuf> =
        fs::read_dir(in_project(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension != "c"));
    files.sort_by_key(|file| (file.extension().map(OsStr::to_owned), file.clone()));
    let sizes = |file: &Path| {
        let source = fs::read_to_string(file).unwrap();
        let line = source.lines().find(|line| line.contains("Sizes:")).expect("the program gives its sizes");
        line.split_whitespace().filter_map(|word| word.parse().ok()).collect()
    };
    files.into_iter().map(|file| (file.clone(), sizes(&file))).collect()
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let logarithms: Vec<f64> = values.into_iter().map(f64::ln).collect();
    (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()
}

/// Starts a Markdown table.
pub fn heading(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

impl Bench {
    pub fn new() -> Self {
        Self { scratch: tempfile::tempdir().unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    /// Runs a compiler, and gives the executable.
    pub fn make(&self, compiler: Job, source: &Path, name: &str) -> PathBuf {
        self.once(&compiler.file(source).flags("-o").file(&self.path(name)));
        self.path(name)
    }

    pub fn once(&self, job: &Job) -> Cost {
        let (input, output) = (File::open(self.write("input", &job.input)).unwrap(), self.path("output"));
        let mut command = Command::new(&job.words[0]);
        command.args(&job.words[1..]).stdin(input).stdout(File::create(&output).unwrap()).stderr(Stdio::null());
        let start = Instant::now();
        let cost = finish(command.spawn().unwrap()).unwrap_or_else(|| panic!("{:?} failed", job.words));
        Cost { wall: start.elapsed().as_secs_f64(), output: fs::read(output).unwrap(), ..cost }
    }

    /// The least of each cost over some rounds, in which the jobs take turns so that noise hits them alike.
    pub fn best(&self, rounds: usize, jobs: &[Job]) -> Vec<Cost> {
        let mut best: Vec<Cost> = jobs.iter().map(|job| self.once(job)).collect();
        for (job, index) in (1..rounds).flat_map(|_| jobs.iter().zip(0..)) {
            let (cost, best) = (self.once(job), &mut best[index]);
            (best.wall, best.cpu) = (best.wall.min(cost.wall), best.cpu.min(cost.cpu));
        }
        best
    }
}

/// Waits for a child. Gives what it and its own children used, unless it failed.
#[cfg(unix)]
fn finish(child: Child) -> Option<Cost> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, both pointers are valid, and nothing else waits for the child.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage);
        usage
    };
    let cpu = [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum();
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    (status == 0).then(|| Cost { cpu, megabytes: usage.ru_maxrss as f64 * unit / 1e6, ..Cost::default() })
}

#[cfg(not(unix))]
fn finish(_: Child) -> Option<Cost> {
    unimplemented!("the benchmarks read CPU time and memory as Unix gives them")
}
