//! `mariner check`, and the files that it is given.

use serde_json::{Value, json};

use crate::support::Scratch;

#[test]
fn json_places_each_message() {
    let scratch = Scratch::with(&[("a.asm", "loop: nop\n  j lopo\n")]);
    let outcome = scratch.mariner("check --format json a.asm", "");
    let expected = json!([{
        "severity": "error", "message": "there is no label `lopo`", "help": ["did you mean `loop`?"],
        "file": "a.asm", "line": 2, "column": 5, "end_column": 9, "related": [],
    }]);
    assert_eq!((outcome.status, serde_json::from_str::<Value>(&outcome.stdout).unwrap()), (1, expected));
}

#[test]
fn checking_leaves_the_source_alone_and_says_nothing_of_a_clean_program() {
    let source = "main: li $v0, 10\r\n syscall";
    let scratch = Scratch::with(&[("é.txt", source)]);
    let outcome = scratch.mariner("check é.txt", "");
    assert_eq!(
        (outcome.status, outcome.stdout + &outcome.stderr, scratch.read("é.txt")),
        (0, String::new(), source.into())
    );
}

#[test]
fn a_byte_order_mark_is_accepted_with_a_warning() {
    let outcome = Scratch::with(&[("a.asm", "\u{feff}nop\n")]).mariner("check a.asm", "");
    assert_eq!(outcome.status, 0);
    assert!(outcome.stderr.starts_with("warning: this file starts with a byte-order mark"), "{outcome:?}");
}

#[test]
fn an_include_written_on_windows_is_found() {
    let scratch = Scratch::with(&[("a.asm", ".include \"LIB\\Util.ASM\"\nj there"), ("lib/util.asm", "there: nop")]);
    assert_eq!(scratch.mariner("check a.asm", "").status, 0);
}

#[cfg(target_os = "linux")]
#[test]
fn an_include_that_two_files_could_mean_is_refused() {
    let scratch = Scratch::with(&[("a.asm", ".include \"UTIL.asm\""), ("util.asm", "nop"), ("Util.asm", "nop")]);
    assert!(scratch.mariner("check a.asm", "").stderr.contains("`Util.asm` and `util.asm` both differ"));
}

#[test]
fn each_limit_refuses_by_name() {
    let repeat = |count: usize, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let macros = |depth, calls: usize| {
        let body = |n: usize| format!(".macro m{}\n{}.end_macro\n", n + 1, format!("m{n}\n").repeat(calls));
        format!(".macro m0\n.end_macro\n{}m{depth}\n", repeat(depth, &body))
    };
    let cases = [
        (macros(70, 1), "nested deeper than the limit of 64"),
        (macros(40, 2), "expand to more than the limit of 16 MiB"),
        (repeat(40, &|n| format!(".eqv e{} e{n} e{n}\n", n + 1)) + "e40", "limit of"),
        (".data\n.word 0:2000000000".to_owned(), "over the limit of 4194304"),
        (".data 0x10010000\n.word 1:900000\n".repeat(9), "limit of 16 MiB of data"),
        ("(".repeat(1 << 21), "limit of 1048576 tokens"),
        (repeat(250_001, &|n| format!("l{n}:\n")), "limit of 250000 labels"),
        ("\n".repeat(1_000_001), "limit of 1000000 lines"),
        (" ".repeat(17 << 20), "larger than the limit of 16 MiB"),
        (".include \"0.asm\"".to_owned(), "includes are nested deeper than the limit of 64"),
        (repeat(200, &|n| format!("bad{n} 1\n")), "too many errors"),
    ];
    let scratch = Scratch::with(&[]);
    (0..70).for_each(|n| scratch.write(&format!("{n}.asm"), format!(".include \"{}.asm\"", n + 1)));
    for (source, message) in cases {
        scratch.write("a.asm", source);
        let outcome = scratch.mariner("check a.asm", "");
        assert!(outcome.status == 1 && outcome.stderr.contains(message), "{message}: {outcome:?}");
    }
}
