//! Compiled C stays in native code: whatever is guessed of its jumps, and from the start of its second run.
#![cfg(target_os = "linux")]

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use mariner_assembler::assemble;
use mariner_compiler::tuning::Tuning;
use mariner_compiler::{Options, Translation};
use mariner_runtime::driver::Tally;
use mariner_runtime::{Ending, Host, Machine};

use crate::support::{MARINER, Scratch, files_under, outcome, repository};
use crate::tools::has_tools;

const COMPILER: &str = "mipsel-linux-gnu-gcc";

fn compile(scratch: &Scratch, source: &str, flags: &str) {
    let mut command = Command::new(COMPILER);
    command.arg(repository().join("tests/executables").join(source)).args(["-static", "-w", "-o", "a.out"]);
    let compiled = outcome(command.args(flags.split(' ')).current_dir(scratch.path("")), "");
    assert_eq!(compiled.status, 0, "{}", compiled.stderr);
}

#[test]
fn no_guess_is_needed_to_stay_native() {
    if !has_tools(&[COMPILER]) {
        return;
    }
    let scratch = Scratch::with(&[]);
    for level in ["-O0", "-O1 -s", "-O2", "-Os -s", "-O3 -s"] {
        for model in ["-fno-pic -mno-abicalls", "-fPIC", "-mplt"] {
            // Nothing sets `$t9` for the entry point, as position-independent code needs.
            scratch.write("enter.s", ".globl enter\nenter: lui $25, %hi(__start)\naddiu $25, %lo(__start)\njr $25\n");
            compile(&scratch, "indirect.c", &format!("-nostdlib {level} {model} enter.s -Wl,-e,enter"));
            let image = assemble::files(&[scratch.path("a.out")], &assemble::Options::default()).unwrap().image;
            let machine = || Machine::new(&image, Host::in_memory(""), &[]);
            let expected = machine().run(u64::MAX, |_| false);
            assert!(matches!(expected, Some(Ending::Exit(_))), "{level} {model}: {expected:?}");
            for spoils_guesses in [false, true] {
                let tuning = Tuning { spoils_guesses, ..Tuning::default() };
                let (code, mut tally) =
                    (Translation::tuned(&image, &Options::default(), tuning).unwrap(), Tally::default());
                assert_eq!(code.run(&mut machine(), u64::MAX, &mut tally), expected, "{level} {model}");
                assert!(tally.interpreted_steps < 10, "{level} {model}: {} are interpreted", tally.interpreted_steps);
            }
        }
    }
}

#[test]
fn the_cache_is_private_and_no_state_of_it_changes_a_run() {
    if !has_tools(&[COMPILER]) {
        return;
    }
    let scratch = Scratch::with(&[("not-a-folder", "")]);
    compile(&scratch, "library.c", "-O2 -lm");
    let run = |cache: &str, flags: &[&str]| {
        let mut command = Command::new(MARINER);
        command.arg("run").args(flags).args(["a.out", "--", "last"]).env("MARINER_CACHE", cache);
        outcome(command.current_dir(scratch.path("")), "100000")
    };
    let expected = run("off", &[]);
    assert_eq!(run("cache", &["--sandbox", "."]), expected);
    assert!(!scratch.path("off").exists() && !scratch.path("cache").exists());
    assert_eq!(run("not-a-folder", &[]), expected);

    // A run does not wait for a translation, so on a busy machine it may end before the first.
    let entries =
        || if scratch.path("cache").exists() { files_under(&scratch.path("cache"), "mariner-code") } else { vec![] };
    let is_filled = (0..20).any(|_| {
        assert_eq!(run("cache", &[]), expected);
        !entries().is_empty()
    });
    assert!(is_filled);
    for path in entries().into_iter().chain([scratch.path("cache")]) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0);
    }
    std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(|| assert_eq!(run("cache", &[]), expected))));
    for path in entries() {
        let mut bytes = std::fs::read(&path).unwrap();
        bytes.iter_mut().skip(100).step_by(7).for_each(|byte| *byte ^= 0x55);
        std::fs::write(path, bytes).unwrap();
    }
    assert_eq!(run("cache", &[]), expected);
}
