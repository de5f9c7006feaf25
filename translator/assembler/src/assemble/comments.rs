//! The `mariner:` comments in which a program gives its own settings.

use mariner_runtime::image::FileId;

use super::options::{Options, each_flag, valid_values};
use super::sources::span_in;
use crate::diagnostic::{Diagnostics, Problem};

/// Far more than there are flags. Parsing one takes microseconds, and a file can hold millions.
const MOST_WORDS: usize = 1000;

/// Fills `options` from the comments of the first file, and gives back the words that are not about assembling.
pub fn apply(options: &mut Options, text: &str, diagnostics: &mut Diagnostics) -> Vec<String> {
    let (mut unknown, mut room) = (Vec::new(), MOST_WORDS);
    if !text.contains("mariner:") {
        return unknown;
    }
    for (line, number) in text.lines().zip(1..) {
        let words = Vec::from_iter(flags_in(line).split([' ', '\t', '=']).filter(|word| !word.is_empty()).take(room));
        if words.is_empty() {
            continue;
        }
        room -= words.len();
        for (flag, parsed) in each_flag(&words) {
            match parsed.map_err(|error| valid_values(&error)) {
                Ok(parsed) => options.fill_from(parsed),
                Err(None) => unknown.extend(flag.iter().map(|&word| word.to_owned())),
                Err(Some(choices)) => {
                    let problem = Problem::BadSetting { flag: flag[0].to_owned(), choices };
                    diagnostics.report(problem, span_in(FileId(0), number, line, flag[0]));
                }
            }
        }
    }
    unknown
}

/// The flags after `# mariner:` or `/ mariner:`, if `line` has such a comment.
fn flags_in(line: &str) -> &str {
    let Some((before, flags)) = line.split_once("mariner:") else { return "" };
    let in_string = before.matches('"').count() % 2 == 1;
    if before.trim_end().ends_with(['#', '/']) && !in_string && flags.trim_start().starts_with("--") {
        flags
    } else {
        ""
    }
}
