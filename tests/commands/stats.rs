//! `mariner run --stats`.

use crate::support::Scratch;

const PROGRAM: &str =
    "li $t0, 1000\nx: mult $t0, $t0\ndiv $t0, $t0\nsw $t0, ($sp)\nlw $t1, ($sp)\naddi $t0, $t0, -1\nbnez $t0, x";

#[test]
fn every_engine_counts_and_weighs_each_class() {
    let scratch = Scratch::with(&[("a.asm", PROGRAM)]);
    let expected = "class count weight cost divide 1000 25 25000 multiply 1000 1 1000 jump 1000 1 1000 memory 1000 1 1000 \
                    other 1001 1 1001 store 1000 0.5 500 total 6001 29501";
    for engine in ["", "--native", "--interpret"] {
        let outcome = scratch
            .mariner(&format!("run a.asm {engine} --stats --class store=sw,sb --weight divide=25,store=0.5"), "");
        assert_eq!(outcome.stderr.split_whitespace().collect::<Vec<_>>().join(" "), expected, "{engine}");
    }
}

#[test]
fn a_wrong_class_is_wrong_usage() {
    let scratch = Scratch::with(&[("a.asm", PROGRAM)]);
    for (setting, message) in
        [("--class x=li", "`li` is not a machine instruction"), ("--weight slow=2", "no class `slow`")]
    {
        let outcome = scratch.mariner(&format!("run a.asm --stats {setting}"), "");
        assert!(outcome.status == 2 && outcome.stderr.contains(message), "{outcome:?}");
    }
}
