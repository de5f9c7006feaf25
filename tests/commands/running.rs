//! `mariner run` and `mariner debug`. Most cases are snapshots, in tests/running.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

use crate::snapshots;
use crate::support::{MARINER, Scratch};

const PRINTS_FOR_EVER: &str = "again: li $v0, 1\nsyscall\nj again\n";

fn start(scratch: &Scratch, output: impl Into<Stdio>) -> Child {
    let mut command = Command::new(MARINER);
    command.arg("run").arg(scratch.path("a.asm")).stdin(Stdio::piped()).stdout(output).stderr(Stdio::piped());
    command.spawn().unwrap()
}

#[test]
fn runs_match_their_snapshots() {
    snapshots::check_folder("tests/running");
}

#[test]
fn a_prompt_shows_before_the_program_waits() {
    let scratch = Scratch::with(&[("a.asm", "li $a0, '?'\nli $v0, 11\nsyscall\nli $v0, 5\nsyscall\n")]);
    let (mut child, mut prompt) = (start(&scratch, Stdio::piped()), [0]);
    child.stdout.as_mut().unwrap().read_exact(&mut prompt).unwrap();
    child.stdin.take().unwrap().write_all(b"1\n").unwrap();
    assert_eq!((&prompt, child.wait().unwrap().code()), (b"?", Some(0)));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let scratch = Scratch::with(&[("a.asm", PRINTS_FOR_EVER)]);
    let mut child = start(&scratch, Stdio::piped());
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(141), Vec::new()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for source in [PRINTS_FOR_EVER, "li $v0, 1\nsyscall\n"] {
        let scratch = Scratch::with(&[("a.asm", source)]);
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let output = start(&scratch, full).wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(70));
        assert!(output.stderr.starts_with(b"error: cannot write the output: No space left"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_runs_where_address_space_is_limited() {
    let scratch = Scratch::with(&[("a.asm", "li $t0, 42\nsw $t0, ($sp)\nlw $a0, ($sp)\nli $v0, 17\nsyscall\n")]);
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -v 500000 && exec "$0" run "$1""#, MARINER]).arg(scratch.path("a.asm"));
    assert_eq!(crate::support::outcome(&mut command, "").status, 42);
}

#[test]
#[cfg(unix)]
fn a_sandbox_holds_whatever_the_path_or_link() {
    // Opens its first argument, for writing if there is a second, and prints the descriptor.
    let opens =
        "addi $t0, $a0, -1\nlw $a0, ($a1)\nmove $a1, $t0\nli $v0, 13\nsyscall\nmove $a0, $v0\nli $v0, 1\nsyscall\n";
    let scratch = Scratch::with(&[("a.asm", opens), ("outside", "kept"), ("box/inside", "")]);
    for (target, link) in [("outside", "box/link"), ("absent", "box/dangling"), (".", "box/up")] {
        std::os::unix::fs::symlink(scratch.path(target), scratch.path(link)).unwrap();
    }
    let open = |arguments: &str| scratch.mariner(&format!("run --sandbox box a.asm -- {arguments}"), "").stdout;
    assert_eq!(["inside", "inside w", "new w"].map(open), ["3"; 3]);
    for name in ["../outside", "link", "dangling", "up/outside", "up/made", scratch.path("outside").to_str().unwrap()] {
        assert_eq!([open(name), open(&format!("{name} w"))], ["-1"; 2], "{name}");
    }
    assert_eq!(scratch.read("outside"), "kept");
    assert!(scratch.path("box/new").exists() && !scratch.path("absent").exists());
}
