//! Turns a file's bytes into text, unless it is no text file.

use mariner_runtime::image::Text;

use super::error::ReadError;

/// How many bytes are enough to tell what a file is.
const SAMPLE: usize = 4096;

const SIGNATURES: [(&[u8], &str); 7] = [
    (b"\x7fELF", "an executable"),
    (b"%PDF-", "a PDF document"),
    (b"PK\x03\x04", "a zip archive or a Word document"),
    (b"\xd0\xcf\x11\xe0", "a Word document"),
    (b"{\\rtf", "a rich-text document"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
];

pub fn decode(bytes: Vec<u8>) -> Result<Text, ReadError> {
    if let Some((_, kind)) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        return Err(ReadError::Binary(Some(kind)));
    }
    let text = Text::decode(&bytes);
    if is_binary(&text.text) { Err(ReadError::Binary(None)) } else { Ok(text) }
}

/// A stray control character in a comment or string is fine; one in every twenty bytes is not text.
fn is_binary(text: &str) -> bool {
    let sample = &text.as_bytes()[..text.len().min(SAMPLE)];
    let controls = sample.iter().filter(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)).count();
    controls * 20 > sample.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn binary_files_are_refused() {
        assert_eq!(decode(vec![0; 64]), Err(ReadError::Binary(None)));
        assert_eq!(decode(b"%PDF-1.7\n".to_vec()), Err(ReadError::Binary(Some("a PDF document"))));
    }
}
