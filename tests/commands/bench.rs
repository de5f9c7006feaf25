//! `mariner bench`.

use crate::support::Scratch;

/// Reads a number, and takes two instructions for each to count it down.
const COUNTS_DOWN: &str = "li $v0, 5\nsyscall\nagain: addi $v0, $v0, -1\nbnez $v0, again\n";

#[test]
fn both_engines_get_the_input_and_are_timed() {
    let timed = Scratch::with(&[("a.asm", COUNTS_DOWN)]).mariner("bench a.asm", "1000\n");
    let rows: Vec<_> = timed.stdout.lines().map(|line| line.split_at(14)).collect();
    let names: Vec<_> = rows.iter().map(|(name, _)| name.trim_end()).collect();
    assert_eq!(names, ["output", "instructions", "interpreted", "translation", "native", "speed-up", "untranslated"]);
    assert_eq!((timed.status, rows[0].1, rows[1].1), (0, "the same on both engines", "2002"));
    assert!(
        rows[2..].iter().all(|(_, value)| value.split([' ', '%']).next().unwrap().parse::<f64>().is_ok()),
        "{timed:?}"
    );
}

#[test]
fn clocks_and_random_numbers_are_the_same_for_both() {
    let source = "li $v0, 30\nsyscall\nli $v0, 1\nsyscall\nli $v0, 41\nsyscall\nli $v0, 1\nsyscall\n";
    assert_eq!(Scratch::with(&[("a.asm", source)]).mariner("bench a.asm", "").status, 0);
}

#[test]
fn a_file_is_changed_once_and_both_engines_see_the_same() {
    // Appends a byte to a file, then prints how many it holds.
    let source = ".data\nname: .asciiz \"log\"\nroom: .space 8\n.text\n\
        la $a0, name\nli $a1, 9\nli $v0, 13\nsyscall\nmove $a0, $v0\nla $a1, name\nli $a2, 1\nli $v0, 15\nsyscall\n\
        li $v0, 16\nsyscall\nla $a0, name\nli $a1, 0\nli $v0, 13\nsyscall\n\
        move $a0, $v0\nla $a1, room\nli $a2, 8\nli $v0, 14\nsyscall\nmove $a0, $v0\nli $v0, 1\nsyscall\n";
    let scratch = Scratch::with(&[("a.asm", source)]);
    for log in ["l", "ll"] {
        let timed = scratch.mariner("bench a.asm", "");
        assert!(timed.stdout.contains("the same on both engines") && scratch.read("log") == log, "{timed:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_executable_that_changes_files_runs_once() {
    let scratch = Scratch::with(&[]);
    if crate::tools::compile_c(&scratch, "a", r#"int main() { fputs("x", fopen("log", "a")); }"#) {
        let timed = scratch.mariner("bench a", "");
        assert!(timed.status == 0 && timed.stdout.contains("not run") && scratch.read("log") == "x", "{timed:?}");
    }
}

#[test]
#[cfg(unix)]
fn different_output_is_an_error() {
    let source = ".data\nname: .asciiz \"/dev/urandom\"\n.text\nla $a0, name\nli $v0, 13\nsyscall\n\
        move $a0, $v0\nmove $a1, $gp\nli $a2, 16\nli $v0, 14\nsyscall\nli $a0, 1\nli $v0, 15\nsyscall\n";
    let timed = Scratch::with(&[("a.asm", source)]).mariner("bench a.asm", "");
    assert!(timed.status == 1 && timed.stdout.is_empty() && timed.stderr.contains("different results"), "{timed:?}");
}

#[test]
fn a_program_that_does_not_reach_its_end_gives_that_status() {
    let scratch = Scratch::with(&[("a.asm", COUNTS_DOWN)]);
    let [starved, limited] = [("", ""), ("--max-steps 50", "1000\n")]
        .map(|(flags, input)| scratch.mariner(&format!("bench a.asm {flags}"), input));
    assert_eq!((starved.status, limited.status), (70, 124));
    assert!(starved.stderr.contains("stopped before its end") && limited.stdout.contains("instructions  50\n"));
}
