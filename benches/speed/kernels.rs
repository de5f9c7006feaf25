//! The kernels beside their C twins, and beside the simulators that people use today.

use std::fs;
use std::path::Path;

use crate::chart;
use crate::measure::{Bench, Job, MARINER, geometric_mean, heading, in_project, is_installed, job, sized_programs};

const ROUNDS: usize = 7;
const COLUMNS: [&str; 8] = ["built", "--count", "--max-steps", "run", "interpreter", "qemu", "SPIM", "MARS"];
/// What each column is a ratio to.
const LEGEND: &str = "`--count` and `--max-steps` are against `built`, and `run` against `built` plus `build --emit obj`. \
    The others are against gcc -O2.";

struct Row {
    name: String,
    gcc_seconds: f64,
    ratios: [Option<f64>; COLUMNS.len()],
}

pub fn run(bench: &Bench) {
    println!("{LEGEND}\n");
    heading(&[&["kernel", "gcc -O2"][..], &COLUMNS].concat());
    let measure = |(source, sizes): (std::path::PathBuf, Vec<u64>)| {
        let row = measure(bench, &source, sizes[1], sizes[2]);
        println!("| {} | {:.0} ms | {} |", row.name, row.gcc_seconds * 1e3, cells(row.ratios));
        row
    };
    let rows: Vec<Row> = sized_programs("benches/kernels").into_iter().map(measure).collect();
    let mut charts = Vec::new();
    for (machine, extension) in [("MIPS", ".asm"), ("MARIE", ".mas")] {
        let mean = |column: usize| {
            let ratios = rows.iter().filter(|row| row.name.ends_with(extension)).map(|row| row.ratios[column]);
            ratios.collect::<Option<Vec<f64>>>().map(geometric_mean)
        };
        let means = std::array::from_fn(mean);
        println!("| **{machine}, geometric mean** | | {} |", cells(means));
        charts.push(means);
    }
    let [built, _, _, _, interpreter, qemu, spim, mars] = charts[0];
    let bars = [
        ("gcc -O2", Some(1.0)),
        ("mariner", built),
        ("qemu", qemu),
        ("mariner --interpret", interpreter),
        ("MARS", mars),
        ("SPIM", spim),
    ];
    let bars: Vec<_> = bars.into_iter().filter_map(|(name, ratio)| Some((name, ratio?))).collect();
    fs::write(
        in_project("docs/speed.svg"),
        chart::draw("Time on the MIPS kernels, with gcc -O2 as 1 (log scale)", &bars),
    )
    .unwrap();
}

fn cells(ratios: [Option<f64>; COLUMNS.len()]) -> String {
    ratios.map(|ratio| ratio.map_or(String::new(), chart::figure)).join(" | ")
}

fn measure(bench: &Bench, source: &Path, small: u64, large: u64) -> Row {
    let (twin, is_mips) = (source.with_extension("c"), source.extension().is_some_and(|extension| extension == "asm"));
    let built =
        |flags: &str, name| job(bench.make(job(MARINER, "build").flags(flags), source, name), "").reading(large);
    let gcc = bench.make(job("gcc", "-O2 -w"), &twin, "gcc");
    let mut jobs = vec![
        job(&gcc, "").reading(large),
        built("", "built"),
        built("--count", "counted"),
        built("--max-steps 1000000000000", "limited"),
        job(MARINER, "run").file(source).reading(large),
    ];
    if is_mips && is_installed("qemu-mipsel") && is_installed("mipsel-linux-gnu-gcc") {
        jobs.push(
            job("qemu-mipsel", "")
                .file(&bench.make(job("mipsel-linux-gnu-gcc", "-O2 -w -static"), &twin, "mips"))
                .reading(large),
        );
    }
    let costs = bench.best(ROUNDS, &jobs);
    assert!(costs.iter().all(|cost| cost.output == costs[0].output), "{}: the outputs differ", source.display());

    let translation = bench.best(ROUNDS, &[job(MARINER, "build --emit obj -o -").file(source)])[0].cpu;

    // Simulators run the small size, and their time for the large one follows from the instructions executed.
    let (gcc_time, built_time) = (costs[0].cpu, costs[1].cpu);
    let scale = instructions(bench, source, large) / instructions(bench, source, small);
    let expected = bench.once(&job(&gcc, "").reading(small)).output;
    let empty = bench.write("empty.asm", "main: li $v0, 10\nsyscall\n");
    let simulate = |rounds, simulator: &dyn Fn() -> Job| {
        let costs = bench.best(rounds, &[simulator().file(source).reading(small), simulator().file(&empty)]);
        let (whole, start) = (&costs[0], &costs[1]);
        assert!(
            whole.output.trim_ascii_end().ends_with(expected.trim_ascii_end()),
            "{}: a simulator's output differs",
            source.display()
        );
        (whole.wall - start.wall) * scale / gcc_time
    };
    let jar = std::env::var_os("MARS_JAR").filter(|_| is_mips);
    let ratios = [
        Some(built_time / gcc_time),
        Some(costs[2].cpu / built_time),
        Some(costs[3].cpu / built_time),
        Some(costs[4].cpu / (built_time + translation)),
        Some(simulate(ROUNDS, &|| job(MARINER, "run --interpret"))),
        costs.get(5).map(|qemu| qemu.cpu / gcc_time),
        (is_mips && is_installed("spim")).then(|| simulate(1, &|| job("spim", "-sdata 1000000 -ldata 4000000 -file"))),
        jar.map(|jar| simulate(1, &|| job("java", "-jar").file(jar.as_ref()).flags("nc"))),
    ];
    Row { name: source.file_name().unwrap().to_string_lossy().into(), gcc_seconds: gcc_time, ratios }
}

/// Reads the count that the executable built with `--count` prints last.
fn instructions(bench: &Bench, source: &Path, size: u64) -> f64 {
    let input = fs::File::open(bench.write("size", &format!("{size}\n"))).unwrap();
    let messages = std::process::Command::new(bench.path("counted")).stdin(input).output().unwrap().stderr;
    let count = String::from_utf8_lossy(&messages).split_whitespace().last().and_then(|count| count.parse().ok());
    count.unwrap_or_else(|| panic!("{} printed no count", source.display()))
}
