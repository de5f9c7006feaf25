//! `mariner test`: suites, routine calls, formats, and submissions that misbehave.

use serde_json::Value;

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
fn a_call_sets_and_checks_registers_arrays_and_strings() {
    let source = ".data\ntotal: .word 0\nname: .space 4\n.text\nf: lw $t0, ($a0)\nlw $t1, 4($a0)\nsw $t1, ($a0)\nsw $t0, 4($a0)\n\
                  sw $t0, total\nli $a0, 0\nla $v0, name\nadd.s $f0, $f12, $f12\njr $ra";
    let case = |set: &str, expect: &str| {
        grade(&format!("[[case]]\ncall = 'f'\nset = {{ a0 = [1, -2], {set} }}\nexpect = {{ {expect} }}"), source)
    };
    assert_passes(case("name = 'abc', f12 = 1.25", "a0 = [-2, 1], total = 1, v0 = 'abc', f0 = 2.5"));
    assert_passes(case("name = { bytes = [255] }", "v0 = { address = 'name' }, name = { bytes = [-1] }"));
    assert_fails(case("t0 = 0", "a0 = [-2, 3]"), "$a0 is wrong from index 1");
    assert_fails(case("name = 'ab'", "name = 'a'"), "should be \"a\", but is \"ab\"");
    assert_fails(case("name = 'abcd'", "total = 1"), "room for 4 bytes, but this case needs 5");
    assert_fails(case("t0 = 0", "totl = 1"), "no label `totl`, but has `total`");
}

#[test]
fn a_call_must_return_and_can_be_held_to_the_convention() {
    let suite = "[[case]]\ncall = 'f'\nconvention = true";
    assert_passes(grade(suite, "f: li $t0, 1\njr $ra"));
    assert_fails(grade(suite, "f: li $s3, 0\njr $ra"), "$s3 was not restored");
    assert_fails(grade(suite, "f: addi $sp, $sp, -8\njr $ra"), "$sp is off by -8");
    assert_fails(grade(suite, "f: li $v0, 10\nsyscall"), "`f` did not return");
}

#[test]
fn marie_programs_and_routines_are_graded_too() {
    let source = "Input\nStore X\nJnS Double\nOutput\nHalt\nDouble, HEX 0\nLoad X\nAdd X\nStore Y\nJumpI Double\nX, DEC 0\nY, DEC 0";
    let suite = "[[case]]\nstdin = '4'\nstdout = '8'\n[[case]]\ncall = 'Double'\nset = { X = -3 }\nexpect = { ac = -6, Y = 0xfffa }";
    assert_passes(grade(suite, source));
    assert_fails(grade(suite, &source.replace("Add X", "Subt X")), "AC should be -6, but is 0");
}

#[test]
fn a_forbidden_instruction_cannot_be_disguised() {
    let suite = "[[case]]\nforbid = ['div', 'blt']";
    assert_passes(grade(suite, "mult $t0, $t1"));
    assert_fails(
        grade(suite, "nop\nrem $t0, $t0, 2"),
        "a.txt:2:1: `div` is not allowed in this assignment, and `rem` uses it",
    );
    assert_fails(grade(suite, ".eqv LESS blt\nx: LESS $t0, $t1, x"), "`blt` is not allowed");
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
fn a_bad_submission_changes_no_other_result() {
    let scratch = Scratch::with(&[
        ("suite.toml", WANTS_5),
        ("loops.asm", "x: j x"),
        ("floods.asm", &format!("x:\n{}j x", printing("flood"))),
        ("sleeps.asm", &format!("li $a0, 2000000000\nli $v0, 32\nsyscall\n{PRINTS_5}")),
        ("broken.asm", "frob"),
        ("opens.asm", ".data\nname: .byte 97:4000000\n.text\nla $a0, name\nx: li $v0, 13\nsyscall\nj x"),
        ("good.asm", PRINTS_5),
    ]);
    let arguments = "test suite.toml loops.asm floods.asm sleeps.asm broken.asm opens.asm missing.asm good.asm";
    let csv = scratch.mariner(&format!("{arguments} --format csv"), "");
    let rows = "submission,score,max_score,five\r\nloops.asm,0,1,0\r\nfloods.asm,0,1,0\r\nsleeps.asm,1,1,1\r\n\
                broken.asm,0,1,0\r\nopens.asm,0,1,0\r\nmissing.asm,0,1,0\r\ngood.asm,1,1,1\r\n";
    assert_eq!((csv.status, csv.stdout.as_str()), (1, rows));
    let text = scratch.mariner(arguments, "");
    assert!(
        text.stdout.contains("the limit of 10000000 instructions") && text.stdout.contains("the limit on its output")
    );
    assert!(!text.stdout.contains("time limit"), "{}", text.stdout);
    assert_eq!(text, scratch.mariner(arguments, ""));
}

#[test]
fn a_run_that_outlasts_its_time_is_stopped() {
    assert_fails(grade("[[case]]\nstatus = 0\nmax_steps = 9000000000000\nmax_seconds = 0", "x: j x"), "its time limit");
}

#[cfg(unix)]
#[test]
fn a_submission_reaches_only_its_own_files() {
    let scratch =
        Scratch::with(&[("suite.toml", "[[case]]\nstdout = '-1'"), ("secret.asm", "SECRET"), ("s/own.txt", "")]);
    let secret = scratch.path("secret.asm").display().to_string();
    std::os::unix::fs::symlink(&secret, scratch.path("s/link")).unwrap();
    let run = |source: String| {
        scratch.write("s/a.asm", source);
        scratch.mariner("test suite.toml s", "")
    };
    for name in ["../secret.asm", &secret, "link"] {
        assert_passes(run(opening(name, 0)));
        assert_fails(run(format!(".include \"{name}\"")), "is outside the files that this program may use");
    }
    assert_passes(run(opening(&secret, 1)));
    assert_fails(run(opening("own.txt", 0)), "+ 3");
    assert_fails(scratch.mariner("test suite.toml s/link", ""), "is outside the files");
    assert_eq!(scratch.read("secret.asm"), "SECRET");
}

#[test]
fn a_students_text_stays_text_in_every_format() {
    let scratch = Scratch::with(&[("suite.toml", WANTS_5), ("=1+1.asm", &printing("\x1b[2J<b>&]]>\\b"))]);
    let report = |format: &str| scratch.mariner(&format!("test suite.toml =1+1.asm --format {format}"), "").stdout;
    assert!(report("text").contains("| + \\u{1b}[2J<b>&]]>\\u{8}\n"));
    assert!(report("junit").contains("+ \\u{1b}[2J&lt;b&gt;&amp;]]&gt;\\u{8}</failure>"));
    assert!(report("csv").ends_with("\r\n'=1+1.asm,0,1,0\r\n"));
    let test = &serde_json::from_str::<Value>(&report("gradescope")).unwrap()["tests"][0];
    assert_eq!([&test["status"], &test["output_format"], &test["visibility"]], ["failed", "text", "visible"]);
}

#[test]
fn a_hidden_case_keeps_its_expectation_to_itself() {
    let scratch = Scratch::with(&[("suite.toml", "[[case]]\nstdout = 'answer'\nhidden = true"), ("a.asm", PRINTS_5)]);
    for format in ["text", "junit", "gradescope"] {
        let report =
            |more: &str| scratch.mariner(&format!("test suite.toml a.asm --format {format} {more}"), "").stdout;
        assert!(!report("").contains("answer") && report("--show-hidden").contains("answer"));
    }
}

#[test]
fn a_model_fills_in_what_is_expected() {
    let draft = "[[case]] # whole\n[[case]]\ncall = 'f'\nset = { a0 = [1, 2] }\nrecord = ['a0']\n";
    let model = format!("{PRINTS_5}li $v0, 10\nsyscall\nf: sw $zero, ($a0)\njr $ra");
    let scratch = Scratch::with(&[("suite.toml", draft), ("model.asm", &model), ("a.asm", "f: jr $ra")]);
    let filled = draft.replace("# whole\n", "# whole\nstdout = \"5\"\n") + "expect = { a0 = [0, 2] }\n";
    assert_eq!(scratch.mariner("test suite.toml --expect-from model.asm", "").stdout, filled);
    assert_fails(scratch.mariner("test suite.toml --expect-from model.asm a.asm", ""), "expected [0, 2]");
    assert_eq!(scratch.read("suite.toml"), draft);
    let refused = scratch.mariner("test suite.toml --expect-from a.asm", "");
    assert!(refused.status == 2 && refused.stderr.contains("the model solution fails this case"), "{refused:?}");
}

#[test]
fn a_mistake_in_the_suite_names_its_line() {
    let mistakes = [
        ("stdot = '5'", "unknown field `stdot`"),
        ("points = -1", "from 0 to"),
        ("points = 'two'", "invalid type"),
        ("stdout = 'open", "string"),
        ("stdin_file = 'nowhere'", "there is no file `nowhere`"),
        ("forbid = ['frob']", "`frob` is not an instruction"),
        ("set = { a0 = 0x100000000 }", "does not fit"),
        ("set = { '$t10' = 1 }", "no register `$t10`"),
        ("convention = true", "needs a `call`"),
        ("stdout = '('\ncompare = 'pattern'", "no pattern"),
        ("[[case]]", "expects nothing"),
    ];
    for (line, message) in mistakes {
        let outcome = grade(&format!("[[case]]\nstatus = 0\n{line}\n"), PRINTS_5);
        assert!(
            outcome.status == 2 && outcome.stderr.contains("suite.toml:3:") && outcome.stderr.contains(message),
            "{outcome:?}"
        );
    }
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
fn a_long_call_sees_what_the_case_set() {
    // Each runs long enough to be translated, and reads a word that the program itself never writes.
    let mips =
        ".data\nstep: .word 1\n.text\nf: lw $t0, step\nadd $v0, $v0, $t0\naddi $a0, $a0, -1\nbnez $a0, f\njr $ra";
    let case = |step: i32| {
        format!(
            "[[case]]\ncall = 'f'\nset = {{ a0 = 500000, step = {step} }}\nexpect = {{ v0 = {} }}\n",
            500_000 * step
        )
    };
    assert_passes(grade(&(case(3) + &case(1) + &case(5)), mips));
    let marie = "JnS F\nHalt\nF, HEX 0\nL, Load Sum\nAdd Step\nStore Sum\nLoad N\nSubt One\nStore N\nSkipcond 400\nJump L\n\
                 Load M\nSubt One\nStore M\nSkipcond 400\nJump L\nLoad Sum\nJumpI F\n\
                 Sum, DEC 0\nStep, DEC 1\nN, DEC 7\nM, DEC 4\nOne, DEC 1";
    let case =
        |step: i32| format!("[[case]]\ncall = 'F'\nset = {{ Step = {step} }}\nexpect = {{ ac = {} }}\n", 7 * step);
    assert_passes(grade(&(case(3) + &case(1) + &case(5)), marie));
}
