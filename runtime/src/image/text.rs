//! A file's bytes as text. The assembler reads source with this, and so does a built executable that quotes a line.

/// Text with LF for every line end.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub text: String,
    pub had_byte_order_mark: bool,
    /// If not, each character stands for the file's byte of that number, whatever encoding its writer had in mind.
    pub is_unicode: bool,
}

impl Text {
    pub fn new(mut text: String) -> Self {
        let had_byte_order_mark = text.starts_with('\u{feff}');
        if had_byte_order_mark {
            text.remove(0);
        }
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        // DOS editors end a file with Ctrl-Z.
        text.truncate(text.trim_end_matches('\x1a').len());
        Self { text, had_byte_order_mark, is_unicode: true }
    }

    /// UTF-8, UTF-16 with a byte-order mark, or else plain bytes.
    pub fn decode(bytes: &[u8]) -> Self {
        let utf16 = |unit: fn([u8; 2]) -> u16| {
            Self::new(String::from_utf16_lossy(&Vec::from_iter(bytes.as_chunks().0.iter().copied().map(unit))))
        };
        match (bytes, str::from_utf8(bytes)) {
            (_, Ok(text)) => Self::new(text.to_owned()),
            ([0xff, 0xfe, ..], _) => utf16(u16::from_le_bytes),
            ([0xfe, 0xff, ..], _) => utf16(u16::from_be_bytes),
            ([0xef, 0xbb, 0xbf, ..], _) => Self::new(String::from_utf8_lossy(bytes).into_owned()),
            _ => Self { is_unicode: false, ..Self::new(crate::host::latin1(bytes)) },
        }
    }

    /// A part of a text as bytes again: UTF-8 if it `is_unicode`, and else the file's own.
    pub fn encode(part: &str, is_unicode: bool) -> Vec<u8> {
        if is_unicode { part.into() } else { part.chars().map(|character| character as u8).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let text = "msg: .asciiz \"café\"\nnop\n";
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 = [u16::to_le_bytes, u16::to_be_bytes].map(|unit| marked.encode_utf16().flat_map(unit).collect());
        let others = [marked.into_bytes(), text.replace('\n', "\r").into_bytes(), Text::encode(text, false)];
        for bytes in utf16.iter().chain(&others) {
            assert_eq!(Text::decode(bytes).text, text);
        }
    }
}
