//! The optimiser's file tests. Each program in `tests/passes` says in comments what its first function must become:
//!
//! - `fires: PASS` and `idle: PASS`: whether the pass changes anything;
//! - `count: N TEXT`: how many lines of the optimised function hold the text;
//! - `in loops: N TEXT`: the same, among the hot lines of loops.

use std::fs;

use mariner_translator::assemble;
use mariner_translator::translate::{self, Listing, Options, Target};

use crate::compare::{self, Trial};
use crate::generated::INPUT;
use crate::written;

#[test]
fn each_pass_does_what_its_files_say() {
    for file in written::files("tests/passes", &["asm", "mas"]) {
        let image = assemble::files(std::slice::from_ref(&file), &assemble::Options::default()).unwrap().image;
        let trial = Trial { image: &image, input: INPUT, seed: 0, max_steps: 100_000, all_memory: false };
        let compare = |options| trial.compare(options).unwrap_or_else(|why| panic!("{}: {why}", file.display()));
        let findings: Vec<_> = compare::all_options().iter().map(compare).collect();
        let listing =
            translate::list(&image, &Options::default(), &Target::host().unwrap(), Listing::Optimised).unwrap();
        let first = listing.split("\n; ").next().unwrap();
        let source = fs::read_to_string(&file).unwrap();
        let mut checked = 0;
        for (kind, rest) in source.lines().filter_map(|line| line.strip_prefix(['#', '/'])?.trim().split_once(": ")) {
            let counts = |prefix: &str| {
                let (count, text) = rest.split_once(' ').unwrap();
                first.lines().filter(|line| line.starts_with(prefix) && line.contains(text)).count()
                    == count.parse::<usize>().unwrap()
            };
            let holds = match kind {
                "fires" => findings[0].fired.contains_key(rest),
                "idle" => !findings[0].fired.contains_key(rest),
                "count" => counts(""),
                "in loops" => counts("*"),
                _ => continue,
            };
            assert!(holds, "{}: `{kind}: {rest}` is not true of\n{first}", file.display());
            checked += 1;
        }
        assert!(checked > 0, "{} expects nothing", file.display());
    }
}
