//! `mariner spim`. Each standard output after the banner, and each status, is what Debian's SPIM 8.0 gave.

use crate::support::{Outcome, Scratch};

const SEVEN: &str = "li $a0, 7\nli $v0, 1\nsyscall\njr $ra\n";

/// The output is what follows the first five lines.
fn spim(flags: &str, source: &str, input: &str) -> Outcome {
    let mut ran = Scratch::with(&[("a.s", source)]).mariner(&format!("spim {flags} -file a.s one two"), input);
    ran.stdout = ran.stdout.split_inclusive('\n').skip(5).collect();
    ran
}

#[test]
fn main_is_called_with_the_registers_of_the_start_up_code() {
    let ran = spim("-ldata 9000000", "main: move $a0, $v0\nli $v0, 1\nsyscall\nli $v0, 17\nsyscall\n", "");
    assert_eq!((ran.status, ran.stdout.as_str(), ran.stderr.as_str()), (12, "12", ""));
}

#[test]
fn raised_limits_give_a_program_a_larger_heap_and_stack() {
    let source = "main: li $a0, 20000000\nli $v0, 9\nsyscall\naddu $t0, $v0, $a0\nli $t1, 7\nsw $t1, -4($t0)\n\
        lw $t2, -4($t0)\nli $t3, 3000000\npush: addiu $sp, $sp, -4\nsw $t2, 0($sp)\naddiu $t3, $t3, -1\nbgtz $t3, push\n\
        lw $a0, 0($sp)\nli $v0, 1\nsyscall\njr $ra\n";
    assert_eq!(spim("-ldata 50000000 -lstack 50000000", source, "").stdout, "7");
    assert_eq!(spim("", source, "").stdout, "");
}

#[test]
fn an_undefined_label_matters_only_when_it_is_reached() {
    let note = "The following symbols are undefined:\nmissing\n\n";
    let ran = spim("", &format!("main: {SEVEN}lw $t0, missing\n.data\n.word missing"), "");
    assert_eq!((ran.status, ran.stdout, ran.stderr), (0, format!("{note}7"), String::new()));
    let ran = spim("", &format!("main: nop\njal missing\n{SEVEN}"), "");
    assert_eq!((ran.status, ran.stdout.as_str()), (0, note));
    assert_eq!(ran.stderr, "Instruction references undefined symbol at 0x00400004\n  a.s:2\n");
}

#[test]
fn the_default_handler_prints_an_exception_and_goes_on_in_translated_code_too() {
    let hot = "li $t1, 3000000\nturn: addi $t1, $t1, -1\nbgtz $t1, turn\n";
    let source = format!(
        "main: {hot}li $a0, 5\nlw $a0, 1($sp)\nli $v0, 1\nsyscall\nli $t0, 0x7fffffff\nadd $t0, $t0, $t0\nsw $t0, 0($0)\n{SEVEN}"
    );
    let printed = "  Exception 4  [Address error in inst/data fetch]  occurred and ignored\n0  \
        Exception 12  [Arithmetic overflow]  occurred and ignored\n  Exception 7  [Bad data address]  occurred and ignored\n7";
    let [loud, quiet] = ["", "-quiet"].map(|flags| spim(flags, &source, ""));
    assert_eq!(
        (loud.status, loud.stdout.as_str(), quiet.stdout.as_str(), quiet.stderr.as_str()),
        (0, printed, printed, "")
    );
    assert_eq!(loud.stderr.matches("Exception occurred at PC=").count(), 3);
    let overflow = spim("", "main: addi $sp, $sp, -8\nsw $0, 0($sp)\nb main\n", "");
    assert!(overflow.status == 0 && overflow.stdout.is_empty() && overflow.stderr.contains("stack"), "{overflow:?}");
}

#[test]
fn flags_choose_the_handler_the_delay_slots_and_the_devices() {
    let scratch =
        Scratch::with(&[("a.s", &format!("main: {SEVEN}")), ("start.s", "__start: jal main\nli $v0, 10\nsyscall\n")]);
    let ran = scratch.mariner("spim -trap_file start.s -file a.s", "");
    assert!(ran.stdout.lines().count() == 6 && ran.stdout.ends_with("\nLoaded: start.s\n7"), "{ran:?}");
    assert_eq!(scratch.mariner("spim -noexception -file a.s", "").stdout.lines().nth(4), Some("7"));
    assert_eq!(
        spim("-delayed_branches", "main: b on\nli $a0, 3\non: li $v0, 1\nsyscall\njr $ra\nnop\n", "").stdout,
        "3"
    );
    let echo = "main: lui $t0, 0xffff\nwait: lw $t1, 0($t0)\nandi $t1, $t1, 1\nbeqz $t1, wait\nlw $a0, 4($t0)\nli $v0, 11\nsyscall\njr $ra\n";
    assert_eq!(spim("-mapped_io", echo, "k").stdout, "k");
    let refused = scratch.mariner("spim -bare -file a.s", "");
    assert_eq!((refused.status, refused.stderr.as_str()), (2, "error: `-bare` is not supported\n"));
}

#[cfg(unix)]
#[test]
fn a_link_named_spim_prints_the_banner_that_a_script_supplies() {
    use crate::support::{MARINER, outcome};

    let scratch = Scratch::with(&[("a.s", &format!("main: {SEVEN}"))]);
    std::os::unix::fs::symlink(MARINER, scratch.path("spim")).unwrap();
    let mut command = std::process::Command::new(scratch.path("spim"));
    command.arg("-f").arg(scratch.path("a.s")).env("MARINER_SPIM_BANNER", "one\ntwo\nLoaded: three");
    assert_eq!(outcome(&mut command, "").stdout, "one\ntwo\nLoaded: three\n7");
}
