//! What a handler and each option of `run` cost, on the MIPS kernels.

use std::fs;

use crate::chart::figure;
use crate::measure::{Bench, MARINER, geometric_mean, heading, job, sized_programs};

const ROUNDS: usize = 2;
const HANDLER: &str = "\n.ktext 0x80000180\nmfc0 $k0, $14\naddiu $k0, $k0, 4\nmtc0 $k0, $14\neret\n";
const TRANSLATED: [&str; 3] = ["--stats", "--self-modifying", "--display none --screenshot"];
const INTERPRETED: [&str; 2] = ["--profile", "--strict"];

pub fn run(bench: &Bench) {
    let mut rows: Vec<Vec<f64>> = Vec::new();
    let kernels = sized_programs("benches/kernels").into_iter();
    for (source, sizes) in kernels.filter(|(source, _)| source.extension().is_some_and(|it| it == "asm")) {
        let run = |flags: &str| match job(MARINER, "run").file(&source).flags(flags) {
            job if flags.ends_with("--screenshot") => job.file(&bench.path("frame.png")),
            job => job,
        };
        let handled = bench.write("handled.asm", &(fs::read_to_string(&source).unwrap() + HANDLER));
        let translated = [run(""), job(MARINER, "run").file(&handled)].into_iter().chain(TRANSLATED.map(run));
        let interpreted = [run("--interpret")].into_iter().chain(INTERPRETED.map(run));
        let groups: [Vec<_>; 2] = [
            translated.map(|job| job.reading(sizes[2])).collect(),
            interpreted.map(|job| job.reading(sizes[1])).collect(),
        ];
        let against_first = |jobs: &Vec<_>| {
            let costs = bench.best(ROUNDS, jobs);
            costs[1..].iter().map(|cost| cost.cpu / costs[0].cpu).collect::<Vec<_>>()
        };
        rows.push(groups.iter().flat_map(against_first).collect());
    }
    heading(&["with", "against", "geometric mean", "range"]);
    let against_run = ["a handler"].into_iter().chain(TRANSLATED).map(|name| (name, "run"));
    for (column, (name, plain)) in against_run.chain(INTERPRETED.map(|name| (name, "run --interpret"))).enumerate() {
        let mut ratios: Vec<f64> = rows.iter().map(|row| row[column]).collect();
        ratios.sort_by(f64::total_cmp);
        let [least, most, mean] = [ratios[0], ratios[ratios.len() - 1], geometric_mean(ratios)].map(figure);
        println!("| {name} | `{plain}` | {mean} | {least} to {most} |");
    }
}
