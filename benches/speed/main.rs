//! Measures every speed and memory figure of the manual, each as a ratio from this one run.
//!
//! `cargo bench --bench speed [-- SECTION...]`. docs/speed.md lists the sections, and the packages that they need.

mod build;
mod chart;
mod compiled;
mod kernels;
mod measure;
mod options;
mod programs;
mod start;

use measure::Bench;

type Section = (&'static str, fn(&Bench));

/// Those that report memory come first: a child's peak starts from its parent's, which the kernels' outputs raise.
const SECTIONS: [Section; 8] = [
    ("start", start::run),
    ("build", build::run),
    ("libraries", compiled::libraries),
    ("shapes", compiled::shapes),
    ("kernels", kernels::run),
    ("options", options::run),
    ("games", programs::games),
    ("detours", programs::detours),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let bench = Bench::new();
    for (name, run) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n## {name}\n");
            run(&bench);
        }
    }
}
