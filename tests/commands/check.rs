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
    assert_eq!(scratch.read("a.asm"), "loop: nop\n  j lopo\n");
}
