//! Runs in awkward surroundings: under signals, with odd streams, a small stack, or no executable memory.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};

use crate::engines::Engine;
use crate::support::{MARINER, Process, Scratch, outcome};
use crate::tools::eventually;

const PRINT_7: &str = "li $v0, 1\nli $a0, 7\nsyscall\n";
/// Makes the file `ready`, and leaves its descriptor in `$v0`.
const SAY_READY: &str = ".data\nname: .asciiz \"ready\"\n.text\nli $v0, 13\nla $a0, name\nli $a1, 1\nsyscall\n";

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    eventually(|| holds().then_some(()).ok_or(format!("until {what}")));
}

fn start(command: &mut Command) -> Process {
    Process::start(command.stdout(Stdio::piped()).stderr(Stdio::null()))
}

fn stop(child: &mut Process, signal: i32) -> ExitStatus {
    child.signal(signal);
    eventually(|| child.try_wait().unwrap().ok_or("it still runs".into()))
}

fn is_asleep(child: &Child) -> bool {
    let threads = std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap();
    threads.flatten().all(|it| std::fs::read_to_string(it.path().join("stat")).is_ok_and(|it| !it.contains(") R")))
}

/// Runs `command` as `"$@"` in a script.
fn in_shell(script: &str, command: &Command, scratch: &Scratch) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", script, "sh"]).arg(command.get_program()).args(command.get_args());
    shell.current_dir(scratch.path("."));
    shell
}

#[test]
fn a_signal_loses_no_output() {
    for engine in Engine::ALL {
        let scratch = Scratch::with(&[("a.asm", &format!("{PRINT_7}{SAY_READY}spin: j spin"))]);
        let mut command = engine.command(&scratch, "a.asm");
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            let mut child = start(&mut command);
            eventually(|| std::fs::remove_file(scratch.path("ready")).map_err(|error| error.to_string()));
            assert_eq!(stop(&mut child, signal).signal(), Some(signal), "{engine:?}");
            assert_eq!(child.finish().stdout, b"7", "{engine:?}");
        }
    }
}

#[test]
fn a_signal_ends_a_blocked_write() {
    for flags in ["", "--keyboard"] {
        let scratch = Scratch::with(&[("a.asm", &format!("{SAY_READY}again: {PRINT_7}j again"))]);
        let mut child = start(Engine::Native.command(&scratch, &format!("a.asm {flags}")).stdin(Stdio::null()));
        wait_until("the pipe is full", || scratch.path("ready").exists() && is_asleep(&child));
        let status = stop(&mut child, libc::SIGTERM);
        assert!(status.signal() == Some(libc::SIGTERM) || status.code() == Some(143), "{status}");
    }
}

#[test]
fn a_signal_leaves_no_temporary_folder() {
    let suite = "[[case]]\nstatus = 0\nmax_steps = 1_000_000_000_000";
    let scratch = Scratch::with(&[("a.asm", "spin: j spin"), ("suite.toml", suite), ("slow-cc", "sleep 1")]);
    std::fs::create_dir(scratch.path("tmp")).unwrap();
    let is_empty = || scratch.path("tmp").read_dir().unwrap().next().is_none();
    for arguments in ["build a.asm", "test suite.toml a.asm a.asm"] {
        let mut command = Command::new(MARINER);
        command.args(arguments.split(' ')).env("TMPDIR", scratch.path("tmp")).env("CC", "sh slow-cc");
        let mut child = start(command.current_dir(scratch.path(".")));
        wait_until("there is a temporary folder", || !is_empty());
        assert_eq!(stop(&mut child, libc::SIGTERM).signal(), Some(libc::SIGTERM), "{arguments}");
        assert!(is_empty(), "{arguments}");
    }
}

#[test]
fn workers_end_when_the_grader_is_killed() {
    let suite = "[[case]]\nstatus = 0\nmax_steps = 1_000_000_000_000\nmax_seconds = 200";
    let scratch = Scratch::with(&[("a.asm", &format!("{SAY_READY}spin: j spin")), ("suite.toml", suite)]);
    let mut command = Command::new(MARINER);
    command.args(["test", "suite.toml", "a.asm"]).env("TMPDIR", scratch.path(".")).current_dir(scratch.path("."));
    let mut child = Process::start(command.stderr(Stdio::piped()));
    let folders = || scratch.path(".").read_dir().unwrap().flatten().filter(|it| it.path().is_dir());
    wait_until("a worker runs", || folders().any(|it| it.path().read_dir().unwrap().next().is_some()));
    stop(&mut child, libc::SIGKILL);
    // A worker shares standard error, which ends when the last of them does.
    let ended = std::thread::spawn(move || child.finish());
    wait_until("the worker has ended", || ended.is_finished());
}

#[test]
fn deep_recursion_needs_little_of_the_stack() {
    let source = "li $a0, 400000\njal f\nmove $a0, $v0\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall\n\
        f: beqz $a0, z\naddiu $sp, $sp, -4\nsw $ra, ($sp)\naddiu $a0, $a0, -1\njal f\naddiu $v0, $v0, 1\n\
        lw $ra, ($sp)\naddiu $sp, $sp, 4\njr $ra\nz: li $v0, 0\njr $ra";
    let scratch = Scratch::with(&[("a.asm", source)]);
    for engine in Engine::ALL {
        let ended =
            outcome(&mut in_shell("ulimit -s 256; exec \"$@\"", &engine.command(&scratch, "a.asm"), &scratch), "");
        assert_eq!((ended.status, ended.stdout.as_str()), (0, "400000"), "{engine:?}: {}", ended.stderr);
    }
}

#[test]
fn a_host_that_refuses_executable_memory_gets_the_interpreter() {
    let scratch = Scratch::with(&[("a.asm", PRINT_7)]);
    let mut command = Engine::Native.command(&scratch, "a.asm");
    // As systemd's MemoryDenyWriteExecute does, fail each `mprotect` whose third argument has PROT_EXEC.
    let step = |code: u32, k: u32, jf: u8| libc::sock_filter { code: code as u16, jt: 0, jf, k };
    let mut filter = [
        step(libc::BPF_LD | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JEQ, libc::SYS_mprotect as u32, 3),
        step(libc::BPF_LD | libc::BPF_ABS, 32, 0),
        step(libc::BPF_JMP | libc::BPF_JSET, libc::PROT_EXEC as u32, 1),
        step(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | libc::EPERM as u32, 0),
        step(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
    ];
    // SAFETY: these are plain system calls, and the filter outlives them.
    unsafe {
        command.pre_exec(move || {
            let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
            libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
            Ok(_ = libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &program))
        })
    };
    let ended = outcome(&mut command, "");
    assert!(ended.stdout == "7" && ended.stderr.contains("refuses memory for code"), "{ended:?}");
}

#[test]
fn non_blocking_input_is_waited_for() {
    let scratch =
        Scratch::with(&[("a.asm", &format!("{PRINT_7}li $v0, 5\nsyscall\nmove $a0, $v0\nli $v0, 17\nsyscall"))]);
    for (engine, flags) in Engine::ALL.map(|engine| (engine, "")).into_iter().chain([(Engine::Native, "--keyboard")]) {
        let (reader, mut writer) = io::pipe().unwrap();
        // SAFETY: the descriptor is open.
        unsafe { libc::fcntl(reader.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) };
        let mut child = start(engine.command(&scratch, &format!("a.asm {flags}")).stdin(reader));
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        wait_until("it has tried to read", || is_asleep(&child));
        writer.write_all(b"42\n").unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(42), "{engine:?} {flags}");
    }
}

#[test]
fn closed_output_does_not_become_the_first_file_opened() {
    for engine in Engine::ALL {
        let scratch = Scratch::with(&[("a.asm", &format!("{SAY_READY}{PRINT_7}"))]);
        outcome(&mut in_shell("exec \"$@\" >&-", &engine.command(&scratch, "a.asm"), &scratch), "");
        assert_eq!(scratch.read("ready"), "", "{engine:?}");
    }
}

#[test]
fn standard_error_may_be_unwritable() {
    let scratch = Scratch::with(&[("a.asm", PRINT_7)]);
    for (arguments, status) in [("run a.asm --screenshot a.png", 0), ("build a.asm -o a.asm", 2)] {
        let mut command = Command::new(MARINER);
        command.args(arguments.split(' ')).current_dir(scratch.path(".")).stderr(io::pipe().unwrap().1);
        assert_eq!(command.output().unwrap().status.code(), Some(status), "{arguments}");
    }
}

#[test]
fn every_command_reports_a_full_disk_alike() {
    let files = [("a.asm", PRINT_7), ("suite.toml", "[[case]]\nstatus = 0"), ("commands", "continue\n")];
    let scratch = Scratch::with(&files);
    let commands = "run a.asm, check --format json a.asm, debug a.asm, build --emit listing a.asm, \
        build -o /dev/full --emit words a.asm, test suite.toml a.asm, mars a.asm, explain add, bench a.asm, man, \
        --help, --version, run --help, help test";
    for arguments in commands.split(", ") {
        let mut command = Command::new(MARINER);
        command.args(arguments.split(' ')).current_dir(scratch.path("."));
        command.stdin(File::open(scratch.path("commands")).unwrap());
        let ended = command.stdout(File::options().write(true).open("/dev/full").unwrap()).output().unwrap();
        let said = String::from_utf8_lossy(&ended.stderr);
        assert!(ended.status.code() == Some(70) && said.contains("cannot write"), "{arguments}: {ended:?}");
    }
}

#[test]
fn a_key_script_is_read_as_source_is() {
    let scratch = Scratch::with(&[("a.asm", "li $v0, 5\nsyscall\nmove $a0, $v0\nli $v0, 17\nsyscall")]);
    let utf16 = "\u{feff}# café\r100 4\r200 2 enter\r".encode_utf16().flat_map(u16::to_le_bytes);
    scratch.write("keys", utf16.collect::<Vec<_>>());
    assert_eq!(scratch.mariner("run a.asm --keys keys", "").status, 42);
    let endless = scratch.mariner("run a.asm --keys /dev/zero", "");
    assert!(endless.status == 2 && endless.stderr.contains("larger than the limit"), "{endless:?}");
}
