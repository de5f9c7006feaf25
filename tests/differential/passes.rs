//! The optimiser's file tests. Each program in `tests/passes` has comments: some sentences, and then what its first
//! function must become.
//!
//! - `fires: PASS` and `idle: PASS`: whether the pass changes anything;
//! - `count: N TEXT`: how many lines of the optimised function hold the text;
//! - `in loops: N TEXT`: the same, among the hot lines of loops.
//!
//! So that none is true in vain, an idle pass must be one that exists, and text that is counted 0 times must be there
//! before optimisation.

use std::fs;

use mariner_assembler::assemble;
use mariner_compiler::tuning::{self, Tuning};
use mariner_compiler::{Listing, Options, Target};

use crate::compare::{self, Trial};
use crate::generated::{INPUT, PASSES};
use crate::written;

fn check(name: &str, source: &str) -> Result<(), String> {
    let image = assemble::text(name, source, &assemble::Options::default()).unwrap().image;
    let trial = Trial::new(&image, INPUT, 100_000);
    let findings =
        compare::all_options().iter().map(|options| trial.compare(options)).collect::<Result<Vec<_>, _>>()?;
    let [optimised, lifted] = [true, false].map(|optimise| {
        let (tuning, host) = (Tuning { optimise, ..Tuning::default() }, Target::host().unwrap());
        let listing = tuning::list(&image, &Options::default(), tuning, &host, Listing::Optimised).unwrap();
        listing.split("\n; ").next().unwrap().to_owned()
    });
    let comments = source.lines().filter_map(|line| Some(line.strip_prefix(['#', '/'])?.trim()));
    let expectations: Vec<_> = comments.skip_while(|comment| comment.ends_with('.')).collect();
    for expectation in &expectations {
        let counts = |prefix: &str, rest: &str| {
            let (count, text) = rest.split_once(' ')?;
            let count_in =
                |listing: &str| listing.lines().filter(|it| it.starts_with(prefix) && it.contains(text)).count();
            let count: usize = count.parse().ok().filter(|&count| count > 0 || count_in(&lifted) > 0)?;
            Some(count_in(&optimised) == count)
        };
        let holds = match expectation.split_once(": ") {
            Some(("fires", pass)) => Some(findings[0].fired.contains_key(pass)),
            Some(("idle", pass)) if PASSES.contains(&pass) => Some(!findings[0].fired.contains_key(pass)),
            Some(("count", rest)) => counts("", rest),
            Some(("in loops", rest)) => counts("*", rest),
            _ => None,
        };
        if !holds.ok_or(format!("`{expectation}` is misspelt, or could not be false"))? {
            return Err(format!("`{expectation}` is not true of\n{optimised}"));
        }
    }
    if expectations.is_empty() { Err("it expects nothing".into()) } else { Ok(()) }
}

#[test]
fn each_pass_does_what_its_files_say() {
    let failure = |file: std::path::PathBuf| {
        let name = file.file_name().unwrap().to_str().unwrap();
        check(name, &fs::read_to_string(&file).unwrap()).err().map(|why| format!("{name}: {why}\n"))
    };
    let failures: String = written::files("tests/passes", &["asm", "mas"]).into_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn an_expectation_that_is_misspelt_or_cannot_be_false_is_refused() {
    let check = |comments: &str| check("a.asm", &format!("# A sum.\n{comments}\nli $t0, 1\nadd $a0, $t0, $t0\n"));
    assert_eq!(check("# idle: unroll\n# count: 0 check add_overflow"), Ok(()));
    for wrong in ["# cuont: 1 return", "# count 1 return", "# idle: unrol", "# count: 0 Check", "# in loops: 0 add"] {
        assert!(check(&format!("# idle: unroll\n{wrong}")).unwrap_err().contains("misspelt"), "{wrong}");
    }
    assert_eq!(check(""), Err("it expects nothing".into()));
}
