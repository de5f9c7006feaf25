//! `mariner mars`. Each expectation is what MARS 4.5 printed, apart from the wording of assembler messages.

use crate::support::Scratch;

const PROGRAM: &str = "li $a0, -5\nli $v0, 1\nsyscall\nsw $zero, 0x10011000\n";

/// The status and output, with `{dir}` for the folder.
fn mars(source: &str, words: &str) -> (i32, String) {
    let scratch = Scratch::with(&[("a.asm", source)]);
    let outcome = scratch.mariner(&format!("mars nc a.asm {words}"), "");
    let path = scratch.path("a.asm").canonicalize().unwrap();
    (outcome.status, outcome.stdout.replace(path.to_str().unwrap().trim_start_matches(r"\\?\"), "{dir}/a.asm"))
}

#[test]
fn registers_and_memory_follow_the_output() {
    let shown = "-5\n7\n\n$4\t-5\n$f1\t0.0\nMem[0x00400000]\t604307451\t604110849\t\n";
    assert_eq!(
        mars("li $a0, -5\nli $v0, 1\nsyscall\nnop\nnop\nnop", "IC dec 4 $f1 0x400000-0x400004"),
        (0, shown.into())
    );
}

#[test]
fn an_instruction_that_jumps_to_itself_counts_once() {
    let shown = "\nProgram terminated when maximum step limit 100 reached.\n\n2\n\n";
    assert_eq!(mars("nop\nend: j end", "ic 100 se3"), (0, shown.into()));
}

#[test]
fn errors_have_the_status_that_was_asked_for() {
    let fault = "Error in {dir}/a.asm line 1: Runtime exception at 0x00400000: address out of range 0x00000000\n\n\
                 Processing terminated due to errors.\n\n";
    assert_eq!(mars("lw $t0, 0($zero)", "ae2 se3"), (3, fault.into()));
    let (status, report) = mars(".macro m(%r)\n li %r, 5\n.end_macro\nm(3)\nj nowhere", "ae2 se3");
    assert!(report.starts_with("Error in {dir}/a.asm line 4->2 column 5: "), "{report}");
    assert_eq!((status, report.matches("Error in").count()), (2, 1));
}

#[test]
fn only_the_warnings_of_mars_count() {
    assert_eq!(mars(".data\nnop", "we ae2"), (0, "\n".into()));
    assert_eq!(mars(".data\n.byte 200", "we ae2").0, 2);
}

#[test]
fn settings_in_comments_are_ignored() {
    assert_eq!(mars("# mariner: --no-pseudo\nli $t0, 1", "b t0"), (0, "\n0x00000001\n".into()));
}

#[test]
fn a_dump_ends_where_nothing_was_written_and_spares_the_source() {
    let scratch = Scratch::with(&[("a.asm", PROGRAM)]);
    let dumps = "dump 0x10011000-0x10013000 HexText zeros dump .data HexText none dump .text HEX a.asm";
    let outcome = scratch.mariner(&format!("mars nc a.asm {dumps}"), "");
    assert_eq!(scratch.read("zeros"), "00000000\n".repeat(1024));
    assert!(outcome.stdout.contains("nothing to dump") && !scratch.path("none").exists());
    assert_eq!(scratch.read("a.asm"), PROGRAM);
}

#[cfg(unix)]
#[test]
fn it_is_mars_when_started_under_that_name() {
    use std::process::Command;

    use crate::support::{MARINER, outcome};

    let scratch = Scratch::with(&[("a.asm", PROGRAM)]);
    std::os::unix::fs::symlink(MARINER, scratch.path("mars")).unwrap();
    let printed = outcome(Command::new(scratch.path("mars")).arg(scratch.path("a.asm")), "").stdout;
    assert!(printed.starts_with("mariner ") && printed.ends_with("\n\n-5\n"), "{printed}");
}

#[test]
fn a_translated_run_shows_the_same_count_and_state() {
    let source = ".data\nn: .word 0\n.text\nx: addi $t0, $t0, 1\nsw $t0, n\nblt $t0, 1000000, x";
    assert_eq!(mars(source, "ic"), (0, "\n7000001\n\n".into()));
    assert_eq!(mars(source, "b dec t0 0x10010000-0x10010000"), (0, "\n1000000\n1000000\t\n".into()));
}

#[test]
fn a_dump_has_each_block_of_zeros_that_was_written_however_late() {
    // Syscall 8 stores only a zero in the second block, and the loop keeps storing zeros in the third.
    let source = ".data\n.word 1\n.text\nli $a0, 0x10011000\nli $a1, 1\nli $v0, 8\nsyscall\nli $t0, 30000000\n\
                  x: slti $t1, $t0, 9\nsll $t1, $t1, 13\nsw $zero, 0x10010004($t1)\naddi $t0, $t0, -1\nbnez $t0, x";
    let scratch = Scratch::with(&[("a.asm", source)]);
    scratch.mariner("mars nc a.asm dump .data HexText out", "\n");
    assert_eq!(scratch.read("out").lines().count(), 3 * 1024);
}
