//! Finds where the arguments of an executable begin, on a command line that does not say so with `--`.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use clap::Command;
use mariner_assembler::assemble::is_mips_executable;

/// Puts `--` before the first word after an executable that is no option of mariner's, so that in
/// `run ls.mips --count -l --count` only the first `--count` is mariner's.
pub fn separated(mut words: Vec<OsString>, mariner: impl FnOnce() -> Command) -> Vec<OsString> {
    let runs = words.get(1).is_some_and(|word| ["run", "debug", "bench"].iter().any(|it| word == it));
    if !runs || !words[2..].iter().rev().skip(1).any(|word| is_executable(word)) {
        return words;
    }
    let mut command = mariner().find_subcommand(&words[1]).cloned().unwrap_or_default();
    command.build();
    let (mut index, mut has_passed_file) = (2, false);
    while let Some(word) = words.get(index).filter(|word| *word != "--") {
        match words_of_option(&command, word) {
            Some(count) => index += count,
            None if has_passed_file => {
                words.insert(index, "--".into());
                break;
            }
            None if is_executable(word) => (index, has_passed_file) = (index + 1, true),
            None => break,
        }
    }
    words
}

/// How many words a long option takes up, with its value. `None` if `word` is none of the command's.
fn words_of_option(command: &Command, word: &OsStr) -> Option<usize> {
    let text = word.to_string_lossy();
    let (name, has_value) =
        text.strip_prefix("--").map(|it| it.split_once('=').map_or((it, false), |it| (it.0, true)))?;
    let option = command.get_arguments().find(|option| option.get_long() == Some(name))?;
    Some(1 + usize::from(!has_value && option.get_action().takes_values() && !option.is_require_equals_set()))
}

/// Only a plain file is looked at, since to read a pipe would use it up.
fn is_executable(word: &OsStr) -> bool {
    let mut start = [0; 64];
    Path::new(word).is_file()
        && File::open(word).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && is_mips_executable(&start)
}
