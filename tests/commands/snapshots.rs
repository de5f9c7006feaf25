//! Checks files of recorded command runs. `UPDATE_SNAPSHOTS=1` rewrites them.
//!
//! A case is `=== ARGUMENTS`, then each file after `--- NAME`, then what is printed after `--- status N`.
//! A file named `stdin` is the input.

use crate::support::{Scratch, files_under, repository};

/// The case with its expectation made afresh.
fn replay(case: &str) -> String {
    let given = case.split("--- status ").next().unwrap();
    let mut parts = given.split("--- ");
    let arguments = parts.next().unwrap();
    let files: Vec<_> = parts.map(|part| part.split_once('\n').unwrap()).collect();
    let input = files.iter().find(|(name, _)| *name == "stdin").map_or("", |(_, text)| text);
    let outcome = Scratch::with(&files).mariner(arguments, input);
    let gap = if outcome.stdout.is_empty() || outcome.stdout.ends_with('\n') { "" } else { "\n" };
    format!("=== {given}--- status {}\n{}{gap}{}", outcome.status, outcome.stdout, outcome.stderr)
}

pub fn check_folder(folder: &str) {
    for path in files_under(&repository().join(folder), "txt") {
        let recorded = std::fs::read_to_string(&path).unwrap();
        let actual: String = recorded.split("=== ").skip(1).map(replay).collect();
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            std::fs::write(&path, &actual).unwrap();
        } else {
            assert!(actual == recorded, "{} now reads:\n{actual}", path.display());
        }
    }
}
