//! Checks files of recorded command runs. `UPDATE_SNAPSHOTS=1` rewrites them.
//!
//! A case is `=== ARGUMENTS`, then each file after `--- NAME`, then what is printed after `--- status N`.
//! A file named `stdin` is the input.

use crate::support::{Scratch, files_under, repository};

pub struct Case<'a> {
    /// All of it but the expectation.
    pub given: &'a str,
    pub arguments: &'a str,
    pub files: Vec<(&'a str, &'a str)>,
}

impl<'a> Case<'a> {
    pub fn all(recorded: &'a str) -> impl Iterator<Item = Self> {
        recorded.split("=== ").skip(1).map(|case| {
            let given = case.split("--- status ").next().unwrap();
            let mut parts = given.split("--- ");
            let arguments = parts.next().unwrap();
            Self { given, arguments, files: parts.map(|part| part.split_once('\n').unwrap()).collect() }
        })
    }

    pub fn input(&self) -> &'a str {
        self.files.iter().find(|(name, _)| *name == "stdin").map_or("", |(_, text)| text)
    }

    /// The case with its expectation made afresh.
    fn replay(self) -> String {
        let outcome = Scratch::with(&self.files).mariner(self.arguments, self.input());
        let gap = if outcome.stdout.is_empty() || outcome.stdout.ends_with('\n') { "" } else { "\n" };
        format!("=== {}--- status {}\n{}{gap}{}", self.given, outcome.status, outcome.stdout, outcome.stderr)
    }
}

/// The lines of `text`, without the words that each system has for its own errors.
fn portable(text: &str) -> Vec<&str> {
    let cut = |line| str::rsplit_once(line, ": ").filter(|(_, cause)| cause.contains("(os error "));
    text.split('\n').map(|line| cut(line).map_or(line, |(start, _)| start)).collect()
}

pub fn check_folder(folder: &str) {
    for path in files_under(&repository().join(folder), "txt") {
        let recorded = std::fs::read_to_string(&path).unwrap();
        let actual: String = Case::all(&recorded).map(Case::replay).collect();
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            std::fs::write(&path, &actual).unwrap();
        } else {
            assert!(portable(&actual) == portable(&recorded), "{} now reads:\n{actual}", path.display());
        }
    }
}
