//! `mariner test`: whole programs and their files, and what the other pages of tests share.

mod blame;
mod calls;
mod labels;
mod method;
mod reports;
mod suites;

use crate::support::{Outcome, Scratch};

const PRINTS_5: &str = "li $a0, 5\nli $v0, 1\nsyscall\n";
const WANTS_5: &str = "[[case]]\nname = 'five'\nstdout = '5'\n";

fn grade(suite: &str, source: &str) -> Outcome {
    Scratch::with(&[("suite.toml", suite), ("a.txt", source)]).mariner("test suite.toml a.txt", "")
}

#[track_caller]
fn assert_passes(outcome: Outcome) {
    assert!(outcome.status == 0 && outcome.stdout.contains("pass"), "{}{}", outcome.stdout, outcome.stderr);
}

#[track_caller]
fn assert_fails(outcome: Outcome, why: &str) {
    assert!(outcome.status == 1 && outcome.stdout.contains(why), "{}{}", outcome.stdout, outcome.stderr);
}

#[track_caller]
fn assert_stops(outcome: Outcome, status: i32, why: &str) {
    assert!(outcome.status == status && outcome.stderr.contains(why) && !outcome.stdout.contains("0/1"), "{outcome:?}");
}

fn printing(text: &str) -> String {
    format!(".data\ns: .asciiz \"{text}\"\n.text\nla $a0, s\nli $v0, 4\nsyscall\n")
}

/// Prints the descriptor that opening `name` gives.
fn opening(name: &str, flags: u32) -> String {
    format!(
        ".data\ns: .asciiz \"{name}\"\n.text\nla $a0, s\nli $a1, {flags}\nli $v0, 13\nsyscall\nmove $a0, $v0\nli $v0, 1\nsyscall\n"
    )
}

#[test]
fn each_comparison_forgives_what_it_says() {
    let with = |mode: &str, expected: &str| {
        grade(&format!("[[case]]\ncompare = '{mode}'\nstdout = {expected:?}"), &printing("a  b \\n"))
    };
    assert_passes(with("trimmed", "a  b"));
    assert_fails(with("trimmed", "a b"), "in white space only");
    assert_fails(with("exact", "a  b\n"), "+ \"a  b \\n\"");
    assert_passes(with("whitespace", "a\nb"));
    assert_fails(with("whitespace", "ab"), "- ab");
    assert_passes(with("pattern", "^a +b"));
    assert_fails(with("pattern", "^b"), "does not match");
}

#[test]
fn the_teachers_files_join_a_folder_submission() {
    let scratch = Scratch::with(&[
        (
            "suite.toml",
            "driver = 'driver.asm'\nincludes = ['io.asm']\n[[case]]\nstdout_file = 'out'\nforbid = ['syscall']",
        ),
        ("out", "\u{feff}7\r\n"),
        ("io.asm", ".macro print\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall\n.end_macro"),
        ("driver.asm", ".include \"io.asm\"\njal seven\nprint"),
        ("s/unzipped/driver.asm", "this copy is not used"),
        ("s/unzipped/work.asm", ".include \"io.asm\"\n.globl seven\nseven:\n.include \"body.asm\""),
        ("s/unzipped/body.asm", ".globl inner\ninner: li $a0, 7\njr $ra"),
    ]);
    assert_passes(scratch.mariner("test suite.toml s", ""));
}

#[test]
fn a_case_gives_files_and_checks_those_written() {
    let source = ".data\nin: .asciiz \"in\"\nout: .asciiz \"out\"\nbuffer: .space 9\n.text\n\
                  la $a0, in\nli $v0, 13\nsyscall\nmove $a0, $v0\nla $a1, buffer\nli $a2, 3\nli $v0, 14\nsyscall\n\
                  la $a0, out\nli $a1, 1\nli $v0, 13\nsyscall\nmove $a0, $v0\nla $a1, buffer\nli $v0, 15\nsyscall";
    let suite = "[[case]]\nfiles = ['in']\nwrites = { out = 'wanted' }";
    let scratch = Scratch::with(&[("suite.toml", suite), ("a.asm", source), ("in", "abcdef"), ("wanted", "abc")]);
    assert_passes(scratch.mariner("test suite.toml a.asm", ""));
    scratch.write("wanted", "abd");
    assert_fails(scratch.mariner("test suite.toml a.asm", ""), "the file `out` differs at line 1");
    assert!(!scratch.path("out").exists());
    scratch.write("suite.toml", "[[case]]\nfiles = ['in']\nstdout = '3'\n[[case]]\nstdout = '-1'");
    scratch.write("a.asm", opening("in", 0));
    assert_passes(scratch.mariner("test suite.toml a.asm", ""));
}

#[test]
fn a_case_presses_keys_and_expects_a_picture() {
    // Paints the first unit with the code of each key.
    let source = "poll: lw $t0, 0xffff0000\nbeqz $t0, poll\nlw $t0, 0xffff0004\nsw $t0, ($gp)\nj poll";
    let case = |keys| {
        format!(
            "[[case]]\nkeys = '{keys}'\npicture = 'a.png'\ndisplay = {{ size = [4, 2], unit = [2, 2], base = 0x10008000 }}"
        )
    };
    let scratch = Scratch::with(&[
        ("a.asm", source),
        ("right.toml", &case("10 a, 90 end")),
        ("wrong.toml", &case("10 b, 90 end")),
    ]);
    let picture =
        mariner_display::Picture { size: mariner_display::Size::new(4, 2), pixels: [0x61, 0x61, 0, 0].repeat(2) };
    scratch.write("a.png", picture.to_png().unwrap());
    assert_passes(scratch.mariner("test right.toml a.asm", ""));
    let why = "4 pixels differ; the first, at x 0 and y 0, should be 0x000061, but is 0x000062";
    assert_fails(scratch.mariner("test wrong.toml a.asm", ""), why);
}

#[test]
fn a_case_may_end_where_its_input_does() {
    let (suite, doubles) =
        ("[[case]]\nstdin = \"1\\n2\\n\"\n", "Top, Input\nStore X\nAdd X\nOutput\nJump Top\nX, DEC 0");
    assert_fails(grade(&format!("{suite}stdout = \"2\\n4\""), doubles), "`stop_at_end_of_input = true`");
    let stopping = |stdout: &str| format!("{suite}stop_at_end_of_input = true\nstdout = {stdout:?}");
    assert_passes(grade(&stopping("2\n4"), doubles));
    assert_fails(grade(&stopping("2\n5"), doubles), "differs at line 2");
    assert_passes(grade(&stopping("12"), "x: li $v0, 5\nsyscall\nmove $a0, $v0\nli $v0, 1\nsyscall\nj x"));
}
