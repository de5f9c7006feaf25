//! A mark is the student's own doing: limits, confinement, and failures that are not theirs.

use super::*;

#[test]
fn a_bad_submission_changes_no_other_result() {
    let scratch = Scratch::with(&[
        ("suite.toml", WANTS_5),
        ("loops.asm", "x: j x"),
        ("floods.asm", &format!("x:\n{}j x", printing("flood"))),
        ("sleeps.asm", &format!("li $a0, 2000000000\nli $v0, 32\nsyscall\n{PRINTS_5}")),
        ("broken.asm", "frob"),
        ("opens.asm", ".data\nname: .byte 97:4000000\n.text\nla $a0, name\nx: li $v0, 13\nsyscall\nj x"),
        ("good.asm", PRINTS_5),
    ]);
    let arguments = "test suite.toml loops.asm floods.asm sleeps.asm broken.asm opens.asm missing.asm good.asm";
    let csv = scratch.mariner(&format!("{arguments} --format csv"), "");
    let rows = "submission,score,max_score,five\r\nloops.asm,0,1,0\r\nfloods.asm,0,1,0\r\nsleeps.asm,1,1,1\r\n\
                broken.asm,0,1,0\r\nopens.asm,0,1,0\r\nmissing.asm,0,1,0\r\ngood.asm,1,1,1\r\n";
    assert_eq!((csv.status, csv.stdout.as_str()), (1, rows));
    let text = scratch.mariner(arguments, "");
    assert!(
        text.stdout.contains("the limit of 10000000 instructions") && text.stdout.contains("the limit on its output")
    );
    assert!(!text.stdout.contains("time limit"), "{}", text.stdout);
    assert_eq!(text, scratch.mariner(arguments, ""));
}

#[test]
fn a_run_that_outlasts_its_time_is_stopped() {
    assert_fails(grade("[[case]]\nstatus = 0\nmax_steps = 9000000000000\nmax_seconds = 0", "x: j x"), "its time limit");
}

#[cfg(unix)]
#[test]
fn a_submission_reaches_only_its_own_files() {
    let scratch =
        Scratch::with(&[("suite.toml", "[[case]]\nstdout = '-1'"), ("secret.asm", "SECRET"), ("s/own.txt", "")]);
    let secret = scratch.path("secret.asm").display().to_string();
    std::os::unix::fs::symlink(&secret, scratch.path("s/link")).unwrap();
    let run = |source: String| {
        scratch.write("s/a.asm", source);
        scratch.mariner("test suite.toml s", "")
    };
    for name in ["../secret.asm", &secret, "link"] {
        assert_passes(run(opening(name, 0)));
        assert_fails(run(format!(".include \"{name}\"")), "is outside the files that this program may use");
    }
    assert_passes(run(opening(&secret, 1)));
    assert_fails(run(opening("own.txt", 0)), "+ 3");
    assert_fails(scratch.mariner("test suite.toml s/link", ""), "is outside the files");
    assert_eq!(scratch.read("secret.asm"), "SECRET");
}

/// Runs `mariner test suite.toml` on `submissions`, after the shell has run `before`.
#[cfg(unix)]
fn grade_after(scratch: &Scratch, before: &str, submissions: &str) -> Outcome {
    let mut shell = std::process::Command::new("sh");
    shell.arg("-c").arg(format!("{before}; exec \"$0\" test suite.toml {submissions}")).arg(crate::support::MARINER);
    crate::support::outcome(shell.current_dir(scratch.path("")), "")
}

#[test]
fn a_slow_syscall_does_not_outlast_the_time_limit() {
    // Unless each syscall checked the clock, the limit on steps would come first.
    let source = "la $a1, 0x10010000\nli $a0, 9\nli $a2, 4000000\nx: li $v0, 15\nsyscall\nj x";
    assert_fails(grade("[[case]]\nstatus = 0\nmax_steps = 9000\nmax_seconds = 0.01", source), "its time limit");
}

#[test]
fn a_mistake_in_the_teachers_source_is_no_zero() {
    let scratch = Scratch::with(&[
        ("a.asm", PRINTS_5),
        ("bad.asm", "frob"),
        ("greedy.asm", ".include \"a.asm\""),
        ("b.asm", "nop"),
    ]);
    for keys in ["driver = 'bad.asm'", "with = ['bad.asm']", "[defaults]\ndriver = 'bad.asm'"] {
        scratch.write("suite.toml", format!("{keys}\n{WANTS_5}"));
        assert_stops(scratch.mariner("test suite.toml a.asm", ""), 2, "bad.asm:1:1");
    }
    scratch.write("suite.toml", format!("driver = 'greedy.asm'\n{WANTS_5}"));
    assert_stops(scratch.mariner("test suite.toml b.asm", ""), 70, "was not graded");
    assert_stops(grade(&format!("{WANTS_5}set = {{ 0x4 = 1 }}"), PRINTS_5), 70, "cannot hold this case's value");
}

#[cfg(unix)]
#[test]
fn a_failure_of_the_system_is_no_zero() {
    let writes = opening("out", 1) + "move $t0, $a0\nla $a1, s\nli $a2, 100000\nli $v0, 15\nsyscall";
    let scratch = Scratch::with(&[("suite.toml", WANTS_5), ("a.asm", &writes)]);
    assert_stops(grade_after(&scratch, "export TMPDIR=$PWD/nowhere", "a.asm"), 70, "cannot make a scratch folder");
    // To the program, a limit on the size of files is as a full disk.
    assert_stops(grade_after(&scratch, "trap '' XFSZ; ulimit -f 1", "a.asm"), 70, "cannot use the scratch folder");
}

#[cfg(target_os = "linux")]
#[test]
fn a_submission_that_runs_out_of_memory_is_the_only_one_not_graded() {
    let hog = ".data\ns: .byte 97:1000000\n.text\nla $a0, s\nx: li $v0, 4\nsyscall\nj x";
    let suite = format!("max_memory = 100_000_000\n{WANTS_5}max_output = 400_000_000\nmax_seconds = 600");
    let scratch = Scratch::with(&[("suite.toml", &suite), ("hog.asm", hog), ("a.asm", PRINTS_5)]);
    let csv = scratch.mariner("test suite.toml a.asm hog.asm a.asm a.asm --format csv", "");
    assert!(csv.stdout.ends_with("\r\na.asm,1,1,1\r\nhog.asm,,1,\r\na.asm,1,1,1\r\na.asm,1,1,1\r\n"), "{csv:?}");
    assert_stops(csv, 70, "\"hog.asm\" was not graded");
}

#[cfg(unix)]
#[test]
fn a_link_to_anothers_folder_is_refused() {
    let scratch = Scratch::with(&[("suite.toml", WANTS_5), ("own/a.asm", PRINTS_5)]);
    std::os::unix::fs::symlink("own", scratch.path("copied")).unwrap();
    assert_passes(scratch.mariner("test suite.toml own/", ""));
    for name in ["copied", "copied/", "copied/."] {
        assert_fails(scratch.mariner(&format!("test suite.toml {name}"), ""), "is outside the files");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_that_an_executable_leaves_in_its_folder_touches_another_result() {
    let scratch = Scratch::with(&[("suite.toml", &WANTS_5.repeat(2)), ("good.asm", PRINTS_5)]);
    // It prints 5 only if the folder was empty.
    let nests = r#"int main() {
        int fresh = mkdir("deep", 0700) == 0;
        char name[200] = "deep";
        for (int i = 0; i < 30 && chdir(name) == 0; i++) sprintf(name, "%0190d", i), mkdir(name, 0700);
        close(open("locked", O_CREAT | O_WRONLY, 0)), mkdir("shut", 0), printf("%d", 5 * fresh);
    }"#;
    let sparse = r#"int main() { int f = creat("a", 0600); lseek(f, 2000000000, 0), write(f, "x", 1), puts("5"); }"#;
    if crate::tools::compile_c(&scratch, "nests", nests) && crate::tools::compile_c(&scratch, "sparse", sparse) {
        let csv = scratch.mariner("test suite.toml nests sparse good.asm --format csv", "");
        assert!(csv.stdout.ends_with("\r\nnests,2,2,1,1\r\nsparse,0,2,0,0\r\ngood.asm,2,2,1,1\r\n"), "{csv:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_executable_gets_no_mark_for_what_cannot_be_checked_or_run() {
    let scratch = Scratch::with(&[]);
    if !crate::tools::compile_c(&scratch, "a", r#"int main() { syscall(4999), puts("5"); }"#) {
        return;
    }
    let grade = |suite: &str| {
        scratch.write("suite.toml", suite);
        scratch.mariner("test suite.toml a", "")
    };
    assert_passes(grade(WANTS_5));
    assert_stops(grade("[[case]]\nstdout = '6'"), 70, "after the system call 4999");
    for demand in ["forbid = ['addiu']", "forbid = ['$s0']", "no_data = true", "require = ['addiu']", "strict = true"] {
        assert_stops(grade(&format!("{WANTS_5}{demand}")), 70, "needs assembly source");
    }
}
