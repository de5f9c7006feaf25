//! Built executables under the real gdb.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::support::Scratch;
use crate::tools::{has_tools, printed_by};

const MIPS: &str = r#"        .data
total:  .word 0
list:   .word 4, 5, 6
name:   .asciiz "ab"
        .text
main:   li    $t5, 77
again:  li    $a0, 3
        jal   outer
        sw    $v0, total
        li    $v0, 10
        syscall
outer:  addi  $sp, $sp, -4
        sw    $ra, ($sp)
        jal   inner
        lw    $ra, ($sp)
        addi  $sp, $sp, 4
        jr    $ra
inner:  li    $v0, 1
turn:   syscall
        addi  $a0, $a0, -1
        bnez  $a0, turn
        jr    $ra
"#;

const MARIE: &str = "        Load X
        JnS Twice
        Output
        Halt
Twice,  HEX 0
        Add X
        Store X
        JumpI Twice
X,      DEC -21
";

/// Builds the file with `flags`, gives gdb each command, and checks that its answer holds the text beside it.
#[track_caller]
fn converse(file: (&str, &str), flags: &str, script: &[(&str, &str)]) {
    if !has_tools(&["gdb"]) {
        return;
    }
    let scratch = Scratch::with(&[file]);
    assert_eq!(scratch.mariner(&format!("build {flags} {} -o program", file.0), "").status, 0);
    let mut gdb = Command::new("gdb");
    gdb.args(["-nx", "-batch", "-ex", "set print address off", "program"]).env_remove("DEBUGINFOD_URLS");
    for (command, _) in script {
        gdb.args(["-ex", "echo (gdb)", "-ex", command]);
    }
    let printed = printed_by(gdb.current_dir(scratch.path("."))).unwrap();
    let answers: Vec<_> = printed.split("(gdb)").skip(1).collect();
    assert_eq!(answers.len(), script.len(), "{printed}");
    for ((command, expected), answer) in script.iter().zip(answers) {
        assert!(answer.contains(expected), "`{command}` should give `{expected}`, not `{answer}`, in:\n{printed}");
    }
}

const CALLS: &str = "#0  inner () at game.asm:19\n#1  outer () at game.asm:14\n#2  main () at game.asm:8\n#3  mariner_";

#[test]
fn optimised_code_has_lines_labels_and_calls() {
    let script = [
        ("break game.asm:19", "Breakpoint 1"),
        ("run", "19\tturn:   syscall"),
        ("bt", CALLS),
        ("info symbol $pc", "turn"),
        ("delete", ""),
        ("next", "$a0"),
        ("continue", "exited normally"),
    ];
    converse(("game.asm", MIPS), "", &script);
}

#[test]
fn with_g_every_line_is_a_step_and_registers_and_data_print() {
    let script = [
        ("break game.asm:6", "line 6"),
        ("run", "6\tmain:"),
        ("print/x sp", "= 0x7fffeffc"),
        ("next", "7\tagain:"),
        ("print t5", "= 77"),
        ("next", "8\t"),
        ("step", "outer () at game.asm:12"),
        ("print/x ra", "= 0x40000c"),
        ("next", "13\t"),
        ("tbreak turn", ""),
        ("continue", "19\tturn:"),
        ("bt", CALLS),
        ("next", "20\t"),
        ("next", "21\t"),
        ("print a0", "= 2"),
        ("next", "19\t"),
        ("finish", "outer () at game.asm:14"),
        ("tbreak 10", ""),
        ("continue", "10\t"),
        ("print total", "= 1"),
        ("print list", "= {4, 5, 6}"),
        ("print name", "= \"ab\""),
    ];
    converse(("game.asm", MIPS), "-g", &script);
}

#[test]
fn marie_steps_too() {
    let script = [
        ("break Twice", "line 6"),
        ("run", "6\t"),
        ("bt", "#0  Twice () at a.mas:6\n#1  start () at a.mas:2\n"),
        ("next", "7\t"),
        ("print AC", "= -42"),
        ("print X", "= -21"),
        ("next", "8\t"),
        ("print X", "= -42"),
    ];
    converse(("a.mas", MARIE), "-g", &script);
}
