//! Checks what a case leaves outside the machine: its output, its status and its files.

use std::io;

use super::Finished;
use super::scratch::Scratch;
use crate::compare::{self, Mode};
use crate::suite::Case;

pub fn check_output(case: &Case, finished: &Finished) -> impl Iterator<Item = Result<(), String>> {
    let stdout = case.stdout.as_ref().map(|expected| expected.check("the output", &finished.stdout));
    let status = case.status.filter(|&status| status != finished.status);
    let status = status.map(|status| Err(format!("the exit status should be {status}, but is {}", finished.status)));
    stdout.into_iter().chain(status)
}

pub fn check_files(case: &Case, scratch: &Scratch) -> io::Result<Vec<Result<(), String>>> {
    let check = |(name, expected): &(String, Vec<u8>)| {
        Ok(match scratch.read(name, case.limits.file_bytes.saturating_add(expected.len() as u64 + 1))? {
            Some(found) => check_file(&format!("the file `{name}`"), expected, &found, case.mode),
            None => Err(format!("the file `{name}` was not written")),
        })
    };
    case.writes.iter().map(check).collect()
}

fn check_file(subject: &str, expected: &[u8], found: &[u8], mode: Mode) -> Result<(), String> {
    match str::from_utf8(expected) {
        Ok(expected) if !expected.contains('\0') => {
            compare::check_text(subject, expected, &String::from_utf8_lossy(found), mode)
        }
        _ if found == expected => Ok(()),
        _ => {
            let same = found.iter().zip(expected).take_while(|(a, b)| a == b).count();
            Err(format!("{subject} differs from byte {same}"))
        }
    }
}
