//! Numbers, characters and strings, as SPIM reads them.

use crate::diagnostic::Warning;
use crate::source::Text;

/// A leading zero means nothing, and a number wraps. `0b` and `0o` are mipsy's.
pub fn integer(text: &str) -> Option<i32> {
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', _, ..] => (&text[2..], 16),
        [b'0', b'b', _, ..] => (&text[2..], 2),
        [b'0', b'o', _, ..] => (&text[2..], 8),
        _ => (text, 10),
    };
    let add = |sum: u32, digit: char| Some(sum.wrapping_mul(radix).wrapping_add(digit.to_digit(radix)?));
    digits.chars().try_fold(0, add).map(u32::cast_signed)
}

/// The code and length of a character literal that only SPIM has.
pub fn character(text: &str) -> Option<(i32, usize)> {
    match text.as_bytes()[1..] {
        [b'\\', b'a', b'\'', ..] => Some((7, 4)),
        [b'\\', b'x' | b'X', _, _, b'\'', ..] => Some((number(&text.as_bytes()[3..], 2, 16)?.into(), 6)),
        _ => None,
    }
}

fn number(text: &[u8], digits: usize, radix: u32) -> Option<u8> {
    let add = |sum: u32, digit: &u8| Some(sum * radix + char::from(*digit).to_digit(radix)?);
    text.get(..digits)?.iter().try_fold(0, add)?.try_into().ok()
}

/// The bytes between the quotes, as UTF-8 or as the file has them. A backslash that starts no escape stays, and the first gets a warning.
pub fn string(quoted: &str, is_unicode: bool) -> (Vec<u8>, Option<Warning>) {
    let inside = &quoted[1..];
    let inside = Text::encode(inside.strip_suffix('"').unwrap_or(inside), is_unicode);
    let (mut bytes, mut warning, mut rest) = (Vec::new(), None, &inside[..]);
    while let Some(&first) = rest.first() {
        let (byte, length) = match rest {
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', b'"', ..] => (b'"', 2),
            [b'\\', digits @ ..] if let Some(byte) = number(digits, 3, 8) => (byte, 4),
            [b'\\', b'X', digits @ ..] if let Some(byte) = number(digits, 2, 16) => (byte, 4),
            // SPIM refuses a lone `\0`, so it has mipsy's meaning.
            [b'\\', b'0', ..] => (0, 2),
            [b'\\', after @ ..] => {
                let letter = String::from_utf8_lossy(&after[..after.len().min(4)]).chars().next();
                warning = warning.or(letter.map(Warning::UnknownEscape));
                (first, 1)
            }
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    (bytes, warning)
}
