//! The games, and the programs of the benchmarks.

use std::fs;
use std::path::{Path, PathBuf};

use mariner_assembler::assemble;
use mariner_runtime::Ending;

use crate::compare::{self, Findings, Trial};

const MOST_STEPS: u64 = 50_000_000;

pub fn files(folder: &str, extensions: &[&str]) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| extensions.iter().any(|&extension| file.extension() == Some(extension.as_ref())));
    files.sort();
    assert!(!files.is_empty(), "{folder} holds no such files");
    files
}

/// A program, with its input and seed.
pub struct Run {
    pub program: PathBuf,
    pub input: String,
    pub seed: i64,
}

pub fn scripted_games() -> Vec<Run> {
    let games = [("multiplication", "multiplication/Main.asm"), ("rock-scissors-paper", "rock-scissors-paper.mas")];
    let scripts = games.into_iter().flat_map(|(name, program)| {
        files(&format!("tests/games/{name}"), &["in"]).into_iter().map(move |script| (program, script))
    });
    let run = |(program, script): (&str, PathBuf)| Run {
        program: Path::new(env!("CARGO_MANIFEST_DIR")).join("programs").join(program),
        seed: script
            .file_stem()
            .unwrap()
            .to_string_lossy()
            .split_once("-seed-")
            .map_or(0, |(_, seed)| seed.parse().unwrap()),
        input: fs::read_to_string(script).unwrap(),
    };
    scripts.map(run).collect()
}

/// Each program of a folder, with the first of the sizes in its `Sizes:` comment as its input.
pub fn sized_programs(folder: &str) -> Vec<Run> {
    let run = |program: PathBuf| {
        let source = fs::read_to_string(&program).unwrap();
        let size = source.split_once("Sizes:").and_then(|(_, sizes)| sizes.split_whitespace().next());
        Run { input: format!("{}\n", size.expect("the program gives its sizes")), program, seed: 0 }
    };
    files(folder, &["asm", "mas"]).into_iter().map(run).collect()
}

fn compare_every_way(run: &Run) -> Vec<Findings> {
    let image = assemble::files(std::slice::from_ref(&run.program), &assemble::Options::default()).unwrap().image;
    let trial = Trial { seed: run.seed, all_memory: true, ..Trial::new(&image, &run.input, MOST_STEPS) };
    let compare = |options| {
        trial.compare(options).unwrap_or_else(|why| panic!("{}: {why}, with {options:?}", run.program.display()))
    };
    compare::all_options().iter().map(compare).collect()
}

#[test]
fn whole_games_are_the_same_on_both_engines() {
    for findings in scripted_games().iter().flat_map(compare_every_way) {
        assert_eq!(findings.ending, Ending::Exit(0));
    }
}

#[test]
fn the_benchmarks_are_the_same_and_stay_native() {
    for run in ["benches/kernels", "benches/shapes", "benches/detours"].map(sized_programs).iter().flatten() {
        for Findings { ending, steps, interpreted_steps, .. } in compare_every_way(run) {
            assert_eq!(ending, Ending::Exit(0), "{}", run.program.display());
            assert!(
                interpreted_steps < steps / 10,
                "{}: {interpreted_steps} of {steps} steps are interpreted",
                run.program.display()
            );
        }
    }
}
