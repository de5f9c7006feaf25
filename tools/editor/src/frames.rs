//! The framing that both protocols have: a `Content-Length` header, an empty line, and that many bytes of JSON.
//!
//! The protocols' crates end the connection at a message that they cannot parse, and allocate whatever length is named.

use std::io::{self, BufRead, Read, Write};

use mariner_assembler::source::limits::SOURCE_BYTES;
use serde_json::Value;

/// JSON can take six bytes for one of source.
const LONGEST_MESSAGE: u64 = 8 * SOURCE_BYTES as u64;
const LONGEST_HEADER: u64 = 4096;

/// Gives each message of standard input to `deliver`, or why it is malformed, until either ends.
pub fn read_all(mut deliver: impl FnMut(Result<Value, String>) -> bool) {
    let mut input = io::stdin().lock();
    while read(&mut input).is_some_and(&mut deliver) {}
}

fn read(input: &mut impl BufRead) -> Option<Result<Value, String>> {
    const NAME: &str = "content-length:";
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.take(LONGEST_HEADER).read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        match String::from_utf8_lossy(&line).to_ascii_lowercase().trim() {
            "" => break,
            // The rest of a message whose length was wrong may come before the name.
            header => length = header.rsplit_once(NAME).map_or(length, |(_, value)| value.trim().parse::<u64>().ok()),
        }
    }
    let Some(length) = length.filter(|&length| length <= LONGEST_MESSAGE) else {
        return Some(Err(format!("a message needs a Content-Length of at most {LONGEST_MESSAGE}")));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    Some(serde_json::from_slice(&body).map_err(|error| format!("the message is not JSON: {error}")))
}

/// A client that has gone also closes standard input, which ends the server.
pub fn write(message: &impl serde::Serialize) {
    let (text, mut output) = (serde_json::to_string(message).expect("a message is JSON"), io::stdout().lock());
    let _ = write!(output, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| output.flush());
}
