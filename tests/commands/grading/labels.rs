//! Where the teacher's labels meet the students'.

use super::*;

const TWICE: &str = ".globl twice\ntwice: add $v0, $a0, $a0\njr $ra";

fn with_driver(calls: &str, jumps_to: &str, submissions: &str) -> Outcome {
    let driver = format!(
        "main: li $a0, 2\njal {calls}\nj {jumps_to}\nprint: move $a0, $v0\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall"
    );
    let suite = "driver = 'driver.asm'\n[[case]]\nstdout = '4'";
    let scratch = Scratch::with(&[("suite.toml", suite), ("driver.asm", &driver), ("a.asm", TWICE), ("b.asm", "nop")]);
    scratch.mariner(&format!("test suite.toml {submissions}"), "")
}

#[test]
fn a_misspelt_label_in_the_driver_is_the_teachers_mistake() {
    for why in ["driver.asm:3:3", "did you mean `print`?"] {
        assert_stops(with_driver("twice", "pritn", "a.asm"), 2, why);
    }
    assert_stops(with_driver("double", "print", "a.asm b.asm"), 2, "has a label `double`");
    let scratch = Scratch::with(&[("suite.toml", "[[case]]\ncall = 'double'\nexpect.v0 = 0"), ("a.asm", TWICE)]);
    assert_stops(scratch.mariner("test suite.toml a.asm a.asm", ""), 2, "has a label `double`");
}

#[test]
fn a_routine_that_was_left_out_is_the_students_mistake() {
    assert_fails(with_driver("twice", "print", "b.asm"), "there is no label `twice`");
    assert_fails(with_driver("twice", "print", "b.asm a.asm"), "1 of 2 submissions pass");
}

#[test]
fn the_teachers_routine_replaces_the_students_or_else_a_warning_says_so() {
    let emptied = "check: jr $ra\ntwice: move $t9, $ra\nmove $t0, $a0\njal check\nadd $v0, $t0, $t0\njr $t9";
    let scratch = Scratch::with(&[
        ("check.asm", ".globl check\ncheck: li $t0, -1\njr $ra"),
        ("local.asm", emptied),
        ("global.asm", &format!(".globl check\n{emptied}")),
    ]);
    let grade = |keys: &str, submission: &str| {
        scratch.write(
            "suite.toml",
            format!("with = ['check.asm']\n{keys}\n[[case]]\ncall = 'twice'\nset.a0 = 4\nexpect.v0 = 8"),
        );
        scratch.mariner(&format!("test suite.toml {submission}"), "")
    };
    let shadowed = grade("", "local.asm");
    assert!(shadowed.status == 0 && shadowed.stderr.contains("`replace = [\"check\"]`"), "{shadowed:?}");
    for submission in ["local.asm", "global.asm"] {
        assert_fails(grade("replace = ['check']", submission), "$v0 should be 8, but is -2");
    }
    assert_stops(grade("replace = ['chekc']", "local.asm"), 2, "you have no `chekc`");
}
