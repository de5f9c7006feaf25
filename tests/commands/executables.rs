//! Compiled MIPS executables: our own C and C++ programs, through Debian's cross compiler.
#![cfg(target_os = "linux")]

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::support::{MARINER, Outcome, Process, Scratch, files_under, outcome, repository};
use crate::tools::has_tools;

const COMPILER: &str = "mipsel-linux-gnu-g++";

/// A folder with `tests/executables/SOURCE` and its executable `a.out`. Outside CI, `None` if there is no compiler.
fn compiled(source: &str, flags: &str) -> Option<Scratch> {
    if !has_tools(&[COMPILER]) {
        return None;
    }
    let scratch = Scratch::with(&[]);
    scratch.write(source, std::fs::read(repository().join("tests/executables").join(source)).unwrap());
    let mut command = Command::new(if source.ends_with(".c") { "mipsel-linux-gnu-gcc" } else { COMPILER });
    command.args([source, "-w", "-o", "a.out", "-lm"]).args(flags.split_whitespace()).current_dir(scratch.path(""));
    let compiled = outcome(&mut command, "");
    assert_eq!(compiled.status, 0, "{}", compiled.stderr);
    Some(scratch)
}

fn built(scratch: &Scratch, flags: &str, args: &[&str], input: &str) -> Outcome {
    assert_eq!(scratch.mariner(&format!("build a.out -o native {flags}"), "").stderr, "");
    outcome(Command::new(scratch.path("native")).args(args).current_dir(scratch.path("")), input)
}

/// What qemu-mipsel prints, with a smaller block: it has no room for so large a one.
const LIBRARY: &str = "2 last\n-2147447354 170051639 1\nx\nsetjmp 0\nsetjmp 7\n1.732051 2.71828 2147483647 -0x1p-54\n0x1.5555555555556p-2 1 0x1.5555555555555p-2 1\nNumerical result out of range\n";

#[test]
fn the_c_library_works_on_every_engine_at_every_level() {
    let expected = Outcome { status: 3, stdout: LIBRARY.into(), stderr: String::new() };
    for flags in [
        "-O0",
        "-O2 -s",
        "-Os -march=mips32",
        "-O3 -mbranch-likely -ffast-math -fno-finite-math-only -fno-unsafe-math-optimizations",
    ] {
        let Some(scratch) = compiled("library.c", &format!("-static -frounding-math {flags}")) else { return };
        for engine in ["--interpret", ""] {
            assert_eq!(scratch.mariner(&format!("run {engine} a.out -- last"), "50000"), expected, "{flags} {engine}");
        }
        if flags.contains("-s") {
            assert_eq!(built(&scratch, "", &["last"], "50000"), expected, "{flags}");
        }
    }
}

#[test]
fn counts_and_limits_are_exact_and_hot_code_is_native() {
    let Some(scratch) = compiled("library.c", "-static -O2") else { return };
    for flags in ["--count --stats", "--count --max-steps 3000000"] {
        let run = |engine: &str| {
            let ran = scratch.mariner(&format!("run {engine} {flags} --seed 1 a.out -- last"), "20000");
            (ran.status, ran.stdout, ran.stderr.lines().filter(|it| !it.contains("= note")).collect::<String>())
        };
        assert_eq!(run("--native"), run("--interpret"), "{flags}");
    }
    let report = scratch.mariner("bench a.out", "50000").stdout;
    assert!(report.contains("untranslated  0."), "{report}");
}

#[test]
fn exceptions_and_virtual_calls_work() {
    let Some(scratch) = compiled("exceptions.cpp", "-static -O2") else { return };
    let expected = Outcome { status: 0, stdout: "40833297400 10000 100 size 100\n".into(), stderr: String::new() };
    assert_eq!(scratch.mariner("run a.out", ""), expected);
    assert_eq!(built(&scratch, "", &[], ""), expected);
}

#[test]
fn files_stay_in_the_sandbox_and_a_missing_call_gets_one_note() {
    let Some(scratch) = compiled("files.c", "-static -O1") else { return };
    scratch.write("secret", "kept");
    let run = |folder: &str, seed| {
        scratch.write(&format!("{folder}/other"), "");
        std::os::unix::fs::symlink(scratch.path("secret"), scratch.path(&format!("{folder}/link"))).unwrap();
        std::os::unix::fs::symlink("../..", scratch.path(&format!("{folder}/up"))).unwrap();
        scratch.mariner(&format!("run --sandbox {folder} --seed {seed} a.out"), "")
    };
    let ran = run("first", 1);
    let expected = "mkdir: done\nagain: File exists\nworld\nhello\nrename: done\nchdir: done\nstat: done\n12 1\n\
        . .. two rmdir: Directory not empty\nunlink: done\nmissing: No such file or directory\n\
        outside: Permission denied\nlink: Permission denied\ncreate: Permission denied\nremove: Permission denied\n0\n\
        fork: Function not implemented\nfork: Function not implemented\nrandom: done\n\
        rename: done\nrenamed link: Permission denied\nabove a descriptor: Permission denied\nsymlink: Operation not permitted\n";
    assert_eq!((ran.status, ran.stdout.as_str()), (0, expected));
    assert_eq!(ran.stderr.matches("cannot start another here, so `clone` fails").count(), 1, "{}", ran.stderr);
    assert_eq!((scratch.read("secret").as_str(), scratch.path("made").exists()), ("kept", false));
    assert_eq!(run("second", 1).stderr, ran.stderr);
    assert_ne!(run("third", 2).stderr, ran.stderr);
}

#[test]
fn a_fault_names_its_cause_its_function_and_its_line() {
    let Some(scratch) = compiled("faults.c", "-static -g") else { return };
    assert_eq!(scratch.mariner("build a.out -o native", "").status, 0);
    let causes = [
        "null pointer",
        "division by zero",
        "read-only",
        "bus error",
        "stack overflowed",
        "holds no code",
        "nothing is mapped",
    ];
    for (cause, kind) in causes.into_iter().zip(0..) {
        let native = outcome(&mut Command::new(scratch.path("native")), &kind.to_string());
        for ran in [scratch.mariner("run a.out", &kind.to_string()), native] {
            let (function, line) = if kind == 4 {
                ("`endless`", "faults.c:1".into())
            } else {
                ("`misbehave`", format!("faults.c:{}:", 17 + kind))
            };
            let says_all = [cause, function, &line].iter().all(|part| ran.stderr.contains(part));
            assert!(ran.status == 70 && says_all, "{kind}: {}", ran.stderr);
        }
    }
    let aborted = scratch.mariner("run a.out", "7");
    assert!(aborted.status == 134 && aborted.stderr.contains("called from faults.c:24"), "{}", aborted.stderr);
    let native = outcome(&mut Command::new(scratch.path("native")), "8");
    for ran in [scratch.mariner("run a.out", "8"), scratch.mariner("run --native a.out", "8")] {
        let names = ["in `misbehave`, called from", "in `f`, called from", "in `main`, called from"];
        assert!(names.iter().all(|it| ran.stderr.contains(it)) && !ran.stderr.contains("give_up"), "{}", ran.stderr);
    }
    assert_eq!(native.status, 134);
}

/// The programs in `tests/executables/linux` print what their system calls give.
#[test]
fn system_calls_do_what_they_do_for_the_hosts_own_build() {
    let compilers = [("gcc", "host"), ("mipsel-linux-gnu-gcc", "little"), ("mips-linux-gnu-gcc", "big")];
    if !has_tools(&compilers.map(|(compiler, _)| compiler)) {
        return;
    }
    let (scratch, sources) = (Scratch::with(&[]), files_under(&repository().join("tests/executables/linux"), "c"));
    let path = |name: &str| scratch.path(name).display().to_string();
    for (compiler, name) in compilers {
        let flags = ["-O2", "-w", "-static", "-frounding-math", "-D_FILE_OFFSET_BITS=64", "-lm", "-o", &path(name)];
        assert_eq!(outcome(Command::new(compiler).args(&sources).args(flags), "").stderr, "");
    }
    assert_eq!(scratch.mariner("build little -o built", "").stderr, "");
    let run = |words: &[&str], part: &str| {
        let folder = Scratch::with(&[]);
        outcome(Command::new(words[0]).args(&words[1..]).arg(part).current_dir(folder.path("")), "")
    };
    let (little, big) = (path("little"), path("big"));
    let runs: [(&str, &[&str]); 6] = [
        ("all", &[MARINER, "run", "--interpret", &little]),
        ("all", &[MARINER, "run", "--interpret", &big]),
        ("all", &[MARINER, "run", &little]),
        ("all", &[MARINER, "run", &big]),
        ("all", &[&path("built")]),
        ("alone", &[MARINER, "run", &little, "--sandbox", "."]),
    ];
    for (part, words) in runs {
        let (expected, found) = (run(&[&path("host")], part), run(words, part));
        expected
            .stdout
            .lines()
            .zip(found.stdout.lines())
            .for_each(|(expected, line)| assert_eq!(line, expected, "{words:?}"));
        assert_eq!((found.status, found.stdout.len()), (3, expected.stdout.len()), "{words:?}: {}", found.stderr);
    }
    // The grader's clock is virtual.
    scratch.write("expected", run(&[&path("host")], "alone").stdout);
    scratch.write(
        "suite.toml",
        "[[case]]\nname = \"alone\"\nargs = [\"alone\"]\nstdout_file = \"expected\"\nstatus = 3\n",
    );
    let graded = scratch.mariner("test suite.toml little", "");
    assert_eq!(graded.status, 0, "{graded:?}");
}

#[test]
fn what_the_host_has_no_twin_of_works_too() {
    let Some(scratch) = compiled("particular.c", "-static -O1 -Wl,-z,max-page-size=4096") else { return };
    let expected = "127 halvings\ntrapped 1\nskipped to 5\npatched 7\nthread 1, socket 1\n-l --count \n";
    for engine in ["--interpret", "--native"] {
        let ran = scratch.mariner(&format!("run a.out {engine} -l --count"), "");
        assert_eq!((ran.status, ran.stdout.as_str()), (0, expected), "{engine}: {}", ran.stderr);
        assert!(ran.stderr.contains("does not run threads") && ran.stderr.contains("has no sockets"), "{}", ran.stderr);
    }

    let mut command = Command::new(MARINER);
    command.args(["run", "--interpret", "a.out"]).current_dir(scratch.path(""));
    let mut waiting = Process::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()));
    let _input = waiting.stdin.take();
    waiting.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    waiting.signal(libc::SIGINT);
    let ended = waiting.finish();
    assert!(
        ended.status.signal() == Some(libc::SIGINT) && String::from_utf8_lossy(&ended.stderr).contains("interrupted")
    );
}

#[test]
fn the_tools_take_an_executable() {
    let Some(scratch) = compiled("faults.c", "-static -g") else { return };
    let listing = scratch.mariner("build --emit listing a.out", "").stdout;
    assert!(["\nmisbehave:\n", "rdhwr $v1, $29", "faults.c:18"].iter().all(|part| listing.contains(part)));
    assert!(!listing.lines().any(|line| line.contains(".word") && line.contains("faults.c")));
    assert!(scratch.mariner("run --profile a.out", "1").stderr.contains("procedure"));
    assert!(scratch.mariner("run --trace a.out", "1").stderr.contains("faults.c:18"));
    scratch.write("input", "1");
    let debugged = scratch.mariner("debug --stdin input a.out", "break misbehave\ncontinue\nprint $a0\nquit\n").stderr;
    assert!(debugged.contains("faults.c:15") && debugged.contains("$a0 = 1"), "{debugged}");
    for refused in ["run --strict a.out", "debug --strict a.out", "run --display window a.out"] {
        let ran = scratch.mariner(refused, "");
        assert!(ran.status == 2 && ran.stderr.contains("compiled executable"), "{refused}: {}", ran.stderr);
    }
}

#[test]
fn executables_are_graded_alone_or_in_a_folder() {
    let Some(scratch) = compiled("library.c", "-static -frounding-math -O2") else { return };
    let executable = std::fs::read(scratch.path("a.out")).unwrap();
    scratch.write("folder/program", &executable);
    scratch.write("cut", &executable[..executable.len() / 2]);
    let case = "[[case]]\nname = \"no input\"\nstdout = \"\"\nstatus = 1\n";
    scratch.write("suite.toml", case);
    let graded = scratch.mariner("test suite.toml a.out folder", "");
    assert_eq!(graded.status, 0, "{graded:?}");
    let graded = scratch.mariner("test suite.toml cut", "");
    assert!(graded.status == 1 && graded.stdout.contains("cut short"), "{graded:?}");
}

#[test]
fn other_files_are_refused_with_the_cause_and_advice() {
    let Some(scratch) = compiled("faults.c", "-static") else { return };
    let refused = |scratch: &Scratch, name: &str, words: &str| {
        let ran = scratch.mariner(&format!("run {name}"), "");
        assert!(
            ran.status == 1 && ran.stderr.contains(words) && ran.stderr.contains("help"),
            "{words}: {}",
            ran.stderr
        );
    };
    let whole = std::fs::read(scratch.path("a.out")).unwrap();
    let patches: [(usize, &[u8], &str); 5] = [
        (18, &[62], "another processor"),
        (4, &[2], "64-bit"),
        (39, &[0x90], "release 6"),
        (39, &[0x74], "MIPS16"),
        (24, &[0, 0, 0, 0], "entry point"),
    ];
    for (offset, bytes, words) in patches {
        scratch.write("changed", [&whole[..offset], bytes, &whole[offset + bytes.len()..]].concat());
        refused(&scratch, "changed", words);
    }
    for length in [10, 60, 5000, whole.len() - 1] {
        scratch.write("cut", &whole[..length]);
        refused(&scratch, "cut", "cut short");
    }
    for (flags, words) in [("", "link it with `-static`"), ("-c", "object file")] {
        refused(&compiled("faults.c", flags).unwrap(), "a.out", words);
    }
}
