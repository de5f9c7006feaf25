//! What an installed `mariner` needs of its machine, and the objects that it makes for others.

use std::process::Command;

use crate::support::{MARINER, Scratch, files_under, outcome, repository};

const EXITS_WITH_42: &str = "li $a0, 42\nli $v0, 17\nsyscall\n";

/// Each target, with where an object names its processor, and how.
const TARGETS: [(&str, usize, &[u8]); 6] = [
    ("x86_64-unknown-linux-gnu", 18, b"\x3e\0"),
    ("aarch64-unknown-linux-gnu", 18, b"\xb7\0"),
    ("x86_64-apple-darwin", 0, b"\xcf\xfa\xed\xfe\x07\0\0\x01"),
    ("aarch64-apple-darwin", 0, b"\xcf\xfa\xed\xfe\x0c\0\0\x01"),
    ("x86_64-pc-windows-gnu", 0, b"\x64\x86"),
    ("x86_64-pc-windows-msvc", 0, b"\x64\x86"),
];

#[test]
fn games_and_kernels_translate_for_every_target() {
    let mut programs = files_under(&repository().join("benches/kernels"), "asm");
    programs.extend(
        ["programs/multiplication/Main.asm", "programs/rock-scissors-paper.mas"].map(|it| repository().join(it)),
    );
    for (target, offset, processor) in TARGETS {
        for (program, flag) in programs.iter().zip(["--count", "-g", "--seed=1"].iter().cycle()) {
            let mut build = Command::new(MARINER);
            let built = build.args(["build", "--emit", "obj", "-o", "-", "--target", target, flag]).arg(program);
            let built = built.output().unwrap();
            let messages = String::from_utf8_lossy(&built.stderr);
            assert!(built.status.success(), "{} for {target}: {messages}", program.display());
            assert!(built.stdout[offset..].starts_with(processor), "{} for {target}", program.display());
        }
    }
}

#[test]
#[cfg(unix)]
fn an_object_links_with_the_command_that_is_printed() {
    let scratch = Scratch::with(&[("a.asm", EXITS_WITH_42)]);
    let advice = scratch.mariner("build --emit obj a.asm", "").stderr;
    let script = format!("{} && ./program", advice.strip_prefix("link with: ").unwrap().trim_end());
    assert_eq!(outcome(Command::new("sh").args(["-c", &script]).current_dir(scratch.path("")), "").status, 42);
}

#[test]
fn only_building_needs_a_linker() {
    let scratch = Scratch::with(&[("a.asm", EXITS_WITH_42), ("suite.toml", "[[case]]\nstatus = 42")]);
    let without_tools = |arguments: &str| {
        let mut command = Command::new(MARINER);
        command.args(arguments.split(' ')).env("PATH", scratch.path("")).env_remove("CC");
        outcome(command.current_dir(scratch.path("")), "")
    };
    let commands = ["run --native a.asm", "mars a.asm", "check a.asm", "test suite.toml a.asm"];
    assert_eq!(commands.map(|arguments| without_tools(arguments).status), [42, 42, 0, 0]);
    let refused = without_tools("build a.asm");
    assert!(refused.status == 1 && refused.stderr.contains("install"), "{refused:?}");
}
