//! `mariner build`: what it writes, and what it leaves alone.

use std::process::Command;

use mariner_compiler::TARGETS;

use crate::support::{MARINER, Scratch, outcome};

const PRINTS_SEVEN: &str = "li $a0, 7\nli $v0, 1\nsyscall\n";

fn names_in(scratch: &Scratch) -> Vec<String> {
    let entries = scratch.path(".").read_dir().unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn build_with_compiler(scratch: &Scratch, compiler: &str) -> crate::support::Outcome {
    let mut command = Command::new(MARINER);
    outcome(command.args(["build", "a.asm", "-o", "out"]).env("CC", compiler).current_dir(scratch.path(".")), "")
}

#[test]
fn the_executable_is_named_after_the_source_and_needs_nothing_beside_it() {
    let scratch = Scratch::with(&[("my.lab.asm", PRINTS_SEVEN)]);
    // The second build replaces the first one's file.
    for _ in 0..2 {
        let built = scratch.mariner("build my.lab.asm", "");
        assert_eq!((built.status, built.stdout + &built.stderr), (0, String::new()));
    }
    std::fs::remove_file(scratch.path("my.lab.asm")).unwrap();
    let name = format!("my.lab{}", std::env::consts::EXE_SUFFIX);
    assert_eq!(outcome(&mut Command::new(scratch.path(&name)), "").stdout, "7");
    assert_eq!(names_in(&scratch), [name]);
}

#[test]
fn a_source_error_leaves_the_output_as_it_was() {
    let scratch = Scratch::with(&[("a.asm", "nop\n  addd $t0, $t0, $t0\n"), ("out", "earlier")]);
    for emit in ["exe", "obj", "clif", "words", "listing"] {
        let built = scratch.mariner(&format!("build a.asm -o out --emit {emit}"), "");
        assert!(built.status == 1 && built.stderr.contains("a.asm:2:3"), "{built:?}");
        assert_eq!((scratch.read("out"), names_in(&scratch).len()), ("earlier".into(), 2));
    }
}

#[test]
fn no_source_is_overwritten() {
    let files = [
        ("main.txt", ".include \"parts/macros.inc\"\n.include \"empty.inc\"\nnop\n"),
        ("parts/macros.inc", ".eqv N 1\n"),
        ("empty.inc", ""),
        ("other.asm", "nop\n"),
        ("bare", "nop\n"),
        ("text.hex", "00000000\n"),
    ];
    let scratch = Scratch::with(&files);
    let attempts = [
        "main.txt -o main.txt",
        "main.txt -o parts/../main.txt --emit words",
        "main.txt -o parts/macros.inc",
        "main.txt -o empty.inc",
        "main.txt -o other.asm",
        "--text-dump text.hex -o text.hex",
        "bare -o bare",
    ];
    for arguments in attempts {
        let built = scratch.mariner(&format!("build {arguments}"), "");
        assert!(built.status == 2 && built.stderr.contains("is a source file"), "{arguments}: {built:?}");
    }
    files.iter().for_each(|(name, text)| assert_eq!(scratch.read(name), *text));
}

#[test]
#[cfg(unix)]
fn no_source_is_overwritten_through_a_link_or_by_the_default_name() {
    let scratch = Scratch::with(&[("a.txt", PRINTS_SEVEN), ("a", "my notes"), ("bare", PRINTS_SEVEN)]);
    std::os::unix::fs::symlink("a.txt", scratch.path("link")).unwrap();
    for arguments in ["build a.txt -o link", "build a.txt", "build bare"] {
        assert_eq!(scratch.mariner(arguments, "").status, 2, "{arguments}");
    }
    assert_eq!(["a.txt", "a", "bare"].map(|name| scratch.read(name)), [PRINTS_SEVEN, "my notes", PRINTS_SEVEN]);
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let scratch = Scratch::with(&[("a.asm", PRINTS_SEVEN), ("folder/file", "")]);
    for out in ["missing/out", "folder"] {
        let built = scratch.mariner(&format!("build a.asm -o {out}"), "");
        assert!(built.status == 1 && built.stderr.starts_with(&format!("error: cannot write {out}: ")), "{built:?}");
    }
}

#[test]
fn without_a_linker_build_says_what_to_install() {
    let scratch = Scratch::with(&[("a.asm", PRINTS_SEVEN), ("out", "earlier")]);
    let built = build_with_compiler(&scratch, "no-such-compiler");
    assert_eq!((built.status, scratch.read("out")), (1, "earlier".into()));
    assert!(built.stderr.contains("`no-such-compiler` was not found") && built.stderr.contains("install"), "{built:?}");
}

#[test]
#[cfg(unix)]
fn a_linker_that_fails_is_quoted() {
    let scratch = Scratch::with(&[("a.asm", PRINTS_SEVEN), ("out", "earlier"), ("cc.sh", "echo broken >&2; exit 1")]);
    let built = build_with_compiler(&scratch, "sh cc.sh");
    assert_eq!((built.status, built.stderr.as_str()), (1, "error: the linker failed:\nbroken\n"));
    assert_eq!(scratch.read("out"), "earlier");
}

#[test]
#[cfg(unix)]
fn an_object_links_with_the_command_that_build_prints() {
    for (flags, object) in [("", "a.o"), ("--keyboard", "named.o")] {
        let scratch = Scratch::with(&[("a.asm", PRINTS_SEVEN)]);
        let built = scratch.mariner(&format!("build --emit obj a.asm -o {object} {flags}"), "");
        let link = built.stderr.strip_prefix("link with: ").unwrap().trim_end();
        let mut shell = Command::new("sh");
        let ran = outcome(shell.args(["-c", &format!("{link} && ./program")]).current_dir(scratch.path(".")), "");
        assert_eq!((ran.status, ran.stdout.as_str()), (0, "7"), "{link}: {}", ran.stderr);
    }
}

#[test]
fn each_target_gets_an_object_of_its_own_format() {
    let scratch = Scratch::with(&[("a.asm", PRINTS_SEVEN), ("a.mas", "Input\nOutput\nHalt\n")]);
    for (target, source) in TARGETS.into_iter().flat_map(|target| [(target, "a.asm"), (target, "a.mas")]) {
        let built = scratch.mariner(&format!("build --emit obj --target {target} {source} -o out.o"), "");
        assert_eq!(built.status, 0, "{target}: {}", built.stderr);
        let (object, is_x86) = (std::fs::read(scratch.path("out.o")).unwrap(), target.starts_with("x86_64"));
        // Each format's magic number, and then its code for the processor.
        let is_right = match &object[..] {
            [0x7f, b'E', b'L', b'F', ..] => target.contains("linux") && object[18] == if is_x86 { 62 } else { 183 },
            [0xcf, 0xfa, 0xed, 0xfe, processor, ..] => {
                target.contains("apple") && *processor == if is_x86 { 7 } else { 12 }
            }
            [0x64, 0x86, ..] => target.contains("windows") && is_x86,
            _ => false,
        };
        assert!(is_right, "{target}: {:x?}", &object[..20]);
    }
}

#[test]
fn a_target_must_be_known_and_gets_no_executable() {
    let scratch = Scratch::with(&[("a.asm", PRINTS_SEVEN)]);
    let unknown = scratch.mariner("build --emit obj --target vax a.asm", "");
    assert!(unknown.status == 2 && TARGETS.iter().all(|target| unknown.stderr.contains(target)), "{unknown:?}");
    let foreign = if cfg!(windows) { "aarch64-apple-darwin" } else { "x86_64-pc-windows-gnu" };
    let refused = scratch.mariner(&format!("build --target {foreign} a.asm"), "");
    assert!(refused.status == 2 && refused.stderr.contains("--emit obj"), "{refused:?}");
    assert_eq!(names_in(&scratch), ["a.asm"]);
}

#[test]
fn text_goes_to_standard_output_unless_a_file_is_named() {
    let scratch = Scratch::with(&[("a.asm", PRINTS_SEVEN)]);
    let words = "24040007\n24020001\n0000000c\n";
    assert_eq!(scratch.mariner("build --emit words a.asm", "").stdout, words);
    assert_eq!(scratch.mariner("build --emit words a.asm -o a.hex", "").stdout, "");
    assert_eq!(scratch.read("a.hex"), words);
    assert!(scratch.mariner("build --emit clif a.asm", "").stdout.contains("function "));
}

#[test]
fn the_environment_seeds_an_executable_before_the_flag_does() {
    let scratch = Scratch::with(&[("a.asm", "li $v0, 41\nsyscall\nli $v0, 1\nsyscall\n")]);
    assert_eq!(scratch.mariner("build --seed 42 a.asm -o a.exe", "").status, 0);
    let run = |seed| outcome(Command::new(scratch.path("a.exe")).env("MARINER_SEED", seed), "");
    // The first integers of `java.util.Random` for the seeds 42 and 0.
    assert_eq!([run("").stdout, run("0").stdout], ["-1170105035", "-1155484576"]);
    let refused = run("soon");
    assert!(refused.status == 2 && refused.stderr.contains("MARINER_SEED is `soon`"), "{refused:?}");
}

#[test]
fn all_of_an_executable_s_arguments_go_to_the_program() {
    let prints_first = "move $s0, $a0\nlw $a0, ($a1)\nli $v0, 4\nsyscall\nmove $a0, $s0\nli $v0, 17\nsyscall\n";
    let scratch = Scratch::with(&[("a.asm", prints_first)]);
    assert_eq!(scratch.mariner("build a.asm -o a.exe", "").status, 0);
    let ran = outcome(Command::new(scratch.path("a.exe")).args(["--help", "--", "x"]), "");
    assert_eq!((ran.status, ran.stdout.as_str()), (3, "--help"));
}

#[test]
fn the_default_name_replaces_no_other_executable_or_object() {
    let (executable, object) = (format!("a{}", std::env::consts::EXE_SUFFIX), "\x7fELF, as gcc left it");
    let scratch = Scratch::with(&[("a.asm", PRINTS_SEVEN), ("a.o", object)]);
    std::fs::copy(MARINER, scratch.path(&executable)).unwrap();
    for emit in ["exe", "obj"] {
        let built = scratch.mariner(&format!("build a.asm --emit {emit}"), "");
        assert!(built.status == 2 && built.stderr.contains("was not made by `mariner build`"), "{built:?}");
    }
    assert_eq!(scratch.read("a.o"), object);
    assert!(outcome(Command::new(scratch.path(&executable)).arg("-V"), "").stdout.starts_with("mariner"));
    std::fs::remove_file(scratch.path("a.o")).unwrap();
    assert_eq!([(); 2].map(|()| scratch.mariner("build a.asm --emit obj", "").status), [0, 0]);
}

#[test]
fn no_output_of_any_command_replaces_an_input() {
    let files = [("a.txt", PRINTS_SEVEN), ("keys", "10 end"), ("text.hex", "00000000\n"), ("input", "5\n")];
    let scratch = Scratch::with(&files);
    std::fs::hard_link(scratch.path("a.txt"), scratch.path("linked")).unwrap();
    let attempts = "run a.txt --keys keys --record keys, run a.txt --keys keys --screenshot ./keys, \
        run a.txt --keys keys --audio keys, build a.txt --keys keys -o keys, run a.txt --screenshot linked, \
        run --text-dump text.hex --audio text.hex, run a.txt --screenshot input, run a.txt --screenshot x --record x";
    let run = |arguments: &str| {
        let mut command = Command::new(MARINER);
        command.args(arguments.split(' ')).current_dir(scratch.path("."));
        command.stdin(std::fs::File::open(scratch.path("input")).unwrap()).output().unwrap().status.code()
    };
    attempts.split(", ").for_each(|arguments| assert_eq!(run(arguments), Some(2), "{arguments}"));
    run("mars a.txt dump .text HexText linked dump .text HexText input");
    files.iter().for_each(|(name, text)| assert_eq!(scratch.read(name), *text));
}

#[test]
fn an_executable_quotes_its_source_only_from_the_unchanged_file_or_with_g() {
    let source = "# marmalade\r\nlw $t0, 1 # toast\r\n";
    let scratch = Scratch::with(&[("a.asm", source), ("elsewhere/file", "")]);
    let holds = |flags: &str, name: &str| {
        assert_eq!(scratch.mariner(&format!("build a.asm {flags} -o {name}"), "").status, 0);
        let bytes = std::fs::read(scratch.path(name)).unwrap();
        ["marmalade", "toast"].map(|word| bytes.windows(word.len()).any(|window| window == word.as_bytes()))
    };
    assert_eq!(
        [holds("", "a.exe"), holds("--emit obj", "a.o"), holds("-g", "g.exe")],
        [[false; 2], [false; 2], [true; 2]]
    );
    let quotes = |name: &str| {
        let message = outcome(Command::new(scratch.path(name)).current_dir(scratch.path("elsewhere")), "").stderr;
        assert!(message.contains("a.asm:2:1"), "{message}");
        message.contains("lw $t0")
    };
    assert!(quotes("a.exe"));
    scratch.write("a.asm", source.replace("toast", "bread"));
    assert_eq!([quotes("a.exe"), quotes("g.exe")], [false, true]);
}
