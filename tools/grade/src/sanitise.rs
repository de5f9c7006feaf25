//! Makes a student's text short and harmless, for any report.

/// A message is cut to this size, which also keeps the memory for results flat.
const LONGEST_LINE: usize = 240;
const MOST_LINES: usize = 80;

/// `text` with an escape for each character that a terminal obeys, that reorders text, or that XML forbids.
pub fn line(text: &str) -> String {
    let is_unsafe = |c: char| {
        c.is_control() && c != '\t'
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    let mut line = String::new();
    for character in text.chars().take(LONGEST_LINE) {
        if is_unsafe(character) { line.extend(character.escape_default()) } else { line.push(character) }
    }
    line + if text.chars().nth(LONGEST_LINE).is_some() { "..." } else { "" }
}

pub fn message(message: &str) -> String {
    let mut lines = message.trim_end().split('\n');
    let mut kept: Vec<_> = lines.by_ref().take(MOST_LINES).map(line).collect();
    kept.extend(lines.next().map(|_| "...".to_owned()));
    kept.join("\n")
}
