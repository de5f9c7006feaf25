//! A running program and the process around it, on every engine. Most cases are snapshots, in tests/running.

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use crate::engines::Engine;
use crate::snapshots;
use crate::support::{Process, Scratch, outcome};

const PRINTS_FOR_EVER: &str = "again: li $v0, 1\nsyscall\nj again\n";

fn start(mut command: Command, output: impl Into<Stdio>) -> Process {
    Process::start(command.stdin(Stdio::piped()).stdout(output).stderr(Stdio::piped()))
}

#[test]
fn runs_match_their_snapshots() {
    snapshots::check_folder("tests/running");
}

#[test]
fn a_prompt_shows_before_the_program_waits() {
    let scratch = Scratch::with(&[
        ("a.asm", "li $a0, '7'\nli $v0, 11\nsyscall\nli $v0, 5\nsyscall\n"),
        ("a.mas", "LoadImmi 7\nOutput\nInput\nHalt\n"),
    ]);
    for (engine, source) in Engine::ALL.into_iter().flat_map(|engine| [(engine, "a.asm"), (engine, "a.mas")]) {
        let (mut child, mut prompt) = (start(engine.command(&scratch, source), Stdio::piped()), [0]);
        child.stdout.as_mut().unwrap().read_exact(&mut prompt).unwrap();
        child.stdin.take().unwrap().write_all(b"1\n").unwrap();
        assert_eq!((&prompt, child.wait().unwrap().code()), (b"7", Some(0)), "{source} {engine:?}");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let scratch = Scratch::with(&[("a.asm", PRINTS_FOR_EVER), ("a.mas", "Again, Output\nJump Again\n")]);
    for (engine, source) in Engine::ALL.into_iter().flat_map(|engine| [(engine, "a.asm"), (engine, "a.mas")]) {
        let mut child = start(engine.command(&scratch, source), Stdio::piped());
        drop(child.stdout.take());
        let output = child.finish();
        assert_eq!((output.status.code(), output.stderr), (Some(141), Vec::new()), "{source} {engine:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for source in [PRINTS_FOR_EVER, "li $v0, 1\nsyscall\n"] {
        let scratch = Scratch::with(&[("a.asm", source)]);
        for engine in Engine::ALL {
            let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
            let output = start(engine.command(&scratch, "a.asm"), full).finish();
            assert_eq!(output.status.code(), Some(70), "{engine:?}");
            assert!(output.stderr.starts_with(b"error: cannot write the output: No space left"), "{engine:?}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_runs_where_address_space_is_limited() {
    let scratch = Scratch::with(&[("a.asm", "li $t0, 42\nsw $t0, ($sp)\nlw $a0, ($sp)\nli $v0, 17\nsyscall\n")]);
    for engine in Engine::ALL {
        let (program, mut shell) = (engine.command(&scratch, "a.asm"), Command::new("sh"));
        shell.args(["-c", r#"ulimit -v 500000 && exec "$0" "$@""#]).arg(program.get_program()).args(program.get_args());
        let ran = outcome(shell.current_dir(scratch.path(".")), "");
        assert_eq!(ran.status, 42, "{engine:?}: {}", ran.stderr);
    }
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
    let outside = scratch.path("outside");
    for engine in [Engine::Interpreted, Engine::Built] {
        let program = engine.command(&scratch, "--sandbox box a.asm");
        let open = |arguments: &[&str]| {
            let mut command = Command::new(program.get_program());
            command.args(program.get_args()).args((engine != Engine::Built).then_some("--")).args(arguments);
            outcome(command.current_dir(scratch.path(".")), "").stdout
        };
        assert_eq!([open(&["inside"]), open(&["inside", "w"]), open(&["new", "w"])], ["3"; 3], "{engine:?}");
        for name in ["../outside", "link", "dangling", "up/outside", "up/made", outside.to_str().unwrap()] {
            assert_eq!([open(&[name]), open(&[name, "w"])], ["-1"; 2], "{name} {engine:?}");
        }
    }
    assert_eq!(scratch.read("outside"), "kept");
    assert!(scratch.path("box/new").exists() && !scratch.path("absent").exists());
}

#[test]
fn dumps_stand_in_for_source() {
    // Prints the string at the start of the data segment.
    let scratch = Scratch::with(&[("text.hex", "3c041001\n24020004\n0000000c\n")]);
    scratch.write("data.bin", b"hi!\0");
    for engine in Engine::ALL {
        let ran = outcome(&mut engine.command(&scratch, "--text-dump text.hex --data-dump data.bin"), "");
        assert_eq!((ran.status, ran.stdout.as_str()), (0, "hi!"), "{engine:?}");
    }
}

#[test]
fn a_string_in_a_file_that_is_not_unicode_keeps_its_bytes() {
    // Windows-1252, then GBK and Shift JIS; the last character of the comment ends in the byte of a backslash.
    for text in [&b"\xe1\xe9\xed\xf3\xfa"[..], b"\xc7\xeb\xca\xe4\xc8\xeb", b"\x82\xa0\x82\xa2"] {
        let (scratch, length) = (Scratch::with(&[]), text.len());
        let code = format!("\"\n.text\nmain: li $a0, 1\nla $a1, s\nli $a2, {length}\nli $v0, 15\nsyscall");
        scratch.write("a.asm", [b"# ", text, b"\x95\x5c\n.data\ns: .ascii \"", text, code.as_bytes()].concat());
        for flags in ["a.asm", "a.asm --spim"] {
            let ran = Engine::Interpreted.command(&scratch, flags).output().unwrap();
            assert_eq!((&ran.stdout[..], &ran.stderr[..]), (text, &b""[..]), "{flags}");
        }
    }
}

#[test]
#[cfg(unix)]
fn under_spim_a_new_file_has_the_mode_that_was_asked_for() {
    use std::os::unix::fs::PermissionsExt;
    let source = ".data\ns: .asciiz \"own\"\n.text\nmain: la $a0, s\nli $a1, 0x241\nli $a2, 384\nli $v0, 13\nsyscall";
    let scratch = Scratch::with(&[("a.asm", source)]);
    assert_eq!(scratch.mariner("run --spim a.asm", "").status, 0);
    assert_eq!(scratch.path("own").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn under_spim_a_leading_zero_is_called_ambiguous() {
    let scratch = Scratch::with(&[("a.asm", "N = 010 + 007\nmain: li $a0, N\nli $v0, 1\nsyscall")]);
    let ran = scratch.mariner("run --spim a.asm", "");
    assert_eq!((ran.stdout.as_str(), ran.stderr.matches("warning").count()), ("17", 1));
    assert!(ran.stderr.contains("`010` is ambiguous") && ran.stderr.contains("`8` for what it is in mipsy"), "{ran:?}");
}
