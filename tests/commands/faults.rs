//! Translated code explains a fault as the interpreter does. The interpreter's words are snapshots, in tests/running.

use crate::engines::Engine;
use crate::snapshots::Case;
use crate::support::{Scratch, outcome, repository};

/// The message without its registers and calls, then the registers, then the calls.
fn parts(message: &str) -> [Vec<&str>; 3] {
    let mut parts = [const { Vec::new() }; 3];
    for line in message.lines().skip_while(|line| !line.starts_with("error")) {
        match line.trim_start().strip_prefix("= note: ") {
            Some(registers) if registers.starts_with('$') => parts[1].extend(registers.split(", ")),
            Some(call) if call.starts_with("in ") => parts[2].extend(call.split(" (at least").next()),
            _ => parts[0].push(line),
        }
    }
    parts
}

#[test]
fn every_engine_gives_the_same_place_cause_and_advice() {
    let recorded = ["mips", "marie"].map(|machine| repository().join(format!("tests/running/{machine}-faults.txt")));
    let recorded = recorded.map(|path| std::fs::read_to_string(path).unwrap()).concat();
    for case in Case::all(&recorded) {
        let (scratch, arguments) = (Scratch::with(&case.files), case.arguments.strip_prefix("run ").unwrap());
        let [interpreted, native, built] =
            Engine::ALL.map(|engine| outcome(&mut engine.command(&scratch, arguments), case.input()));
        let [text, registers, calls] = parts(&interpreted.stderr);
        assert_eq!(parts(&native.stderr)[2], calls, "{}", case.given);
        for translated in [&native, &built] {
            let [its_text, its_registers, _] = parts(&translated.stderr);
            assert_eq!((translated.status, &translated.stdout), (interpreted.status, &interpreted.stdout));
            assert_eq!(its_text, text, "{}", case.given);
            assert!(its_registers.iter().all(|it| registers.contains(it)), "{its_registers:?}: {}", case.given);
            // A `break` or a trap tells nothing about any register.
            let is_mute = ["the divisor", "the product", "a trap"].iter().any(|it| interpreted.stderr.contains(it));
            assert!(is_mute || its_registers.is_empty() == registers.is_empty(), "{}", case.given);
        }
    }
}
