//! Demands on how a result is reached, and the strict checks.

use super::*;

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

fn calling_f(keys: &str, source: &str) -> Outcome {
    grade(&format!("[[case]]\ncall = 'f'\n{keys}"), source)
}

#[test]
fn what_is_required_must_be_reached() {
    assert_passes(calling_f("require = ['div', 'rem']", "f: li $t1, 2\nrem $t0, $t0, $t1\njr $ra"));
    assert_fails(calling_f("require = ['div']", "f: jr $ra"), "`div` must be used");
    assert_fails(calling_f("require = ['div']", "f: jr $ra\ndiv $t0, $t1"), "but is never reached");
    assert_passes(calling_f("must_call = ['g']", "f: move $t9, $ra\nla $t0, g\njalr $t0\njr $t9\ng: jr $ra"));
    assert_fails(calling_f("must_call = ['g']", "f: nop\ng: jr $ra"), "`g` must be called");
    assert_passes(grade("[[case]]\nmust_call = ['G']\nrequire = ['JumpI']", "JnS G\nHalt\nG, HEX 0\nJumpI G"));
}

#[test]
fn neither_a_loop_nor_two_calls_is_recursion() {
    let keys = "must_recurse = ['f']\nset.a0 = 2";
    let recursive = "f: beqz $a0, out\naddi $a0, $a0, -1\naddi $sp, $sp, -4\nsw $ra, ($sp)\njal f\n\
                     lw $ra, ($sp)\naddi $sp, $sp, 4\nout: jr $ra";
    assert_passes(calling_f(keys, recursive));
    assert_fails(calling_f(keys, "f: addi $a0, $a0, -1\nbnez $a0, f\njr $ra"), "`f` must call itself");
    let whole = |argument| {
        let main = format!("li $a0, {argument}\njal f\njal f\nli $v0, 10\nsyscall\n");
        grade("[[case]]\nmust_recurse = ['f']", &(main + recursive))
    };
    assert_passes(whole(1));
    assert_fails(whole(0), "`f` must call itself");
}

#[test]
fn a_data_segment_can_be_refused() {
    assert_passes(calling_f("no_data = true", "# no .data here\nf: jr $ra"));
    assert_fails(calling_f("no_data = true", "f: jr $ra\n.DATA\n.space 4"), "a.txt:2: `.DATA` is not allowed");
}

#[test]
fn strict_checks_know_what_the_case_gave() {
    let unset = "f: add $v0, $t5, $a0\njr $ra";
    assert_fails(calling_f("strict = true\nset.a0 = 3", unset), "$t5 is used, but was never set");
    assert_passes(calling_f("strict = true\nset = { a0 = 3, t5 = 0 }", unset));
    assert_passes(calling_f("strict = ['overrun']\nset.a0 = 3", unset));
    assert_fails(calling_f("strict = true\nset.a0 = 3", "f: add $v0, $a0, $a1\njr $ra"), "$a1 is used");
    assert_fails(calling_f("strict = true", "f: li $s0, 1\njr $ra"), "$s0 was not restored");

    let store = |array: &str, access: &str| {
        calling_f(&format!("strict = true\nset = {{ a0 = {array}, a1 = [0] }}"), &format!("f: {access}\njr $ra"))
    };
    assert_passes(store("[1, 2]", "sw $zero, 4($a0)"));
    for offset in [-4, 8, 16] {
        assert_fails(store("[1, 2]", &format!("sw $zero, {offset}($a0)")), "runs off the data given in $a0");
    }
    assert_fails(store("'ab'", "sw $zero, ($a0)"), "at offset 3, but it has 3 bytes");
    assert_fails(store("['ab']", "lw $t0, ($a0)\nsb $zero, 3($t0)"), "at offset 3, but it has 3 bytes");
}

#[test]
fn a_register_can_be_forbidden() {
    let suite = "[[case]]\nforbid = ['$s0', '$f1']";
    assert_passes(grade(suite, "li $s1, 1 # not $s0"));
    assert_fails(grade(suite, "nop\nmove $t0, $16"), "a.txt:2:1: `$s0` is not allowed");
    assert_fails(grade(suite, "add.d $f0, $f2, $f2"), "`$f1` is not allowed");
    assert_stops(grade("[[case]]\nforbid = ['$s9']", "nop"), 2, "there is no register `$s9`");
}

#[test]
fn a_forbidden_instruction_cannot_be_run_as_data() {
    assert_fails(grade("[[case]]\nforbid = ['Subt']", "Load X\nHEX 4003\nHalt\nX, DEC 1"), "`Subt` is not allowed");
    assert_passes(grade("[[case]]\nforbid = ['Subt']", "Load X\nHalt\nX, HEX 4003"));
    let patches = "# mariner: --self-modifying\nli $t0, 0x01090018\nsw $t0, slot\nslot: nop";
    assert_fails(grade("[[case]]\nforbid = ['mult']", patches), "a.txt:4:7: `mult` is not allowed");
    assert_fails(
        grade("[[case]]\nno_data = true", "# mariner: --spim\nmain: jr $ra\n.word 5"),
        "`.word` is not allowed",
    );
}
