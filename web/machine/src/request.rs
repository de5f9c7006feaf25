//! What the page can ask.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use ts_rs::TS;

use crate::answer::Isa;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    Decode {
        name: String,
        base64: Bytes,
    },
    Analyse {
        source: Source,
    },
    Reference {
        isa: Isa,
        spim: bool,
    },
    Load(Load),
    /// Takes up the flags that can change during a run.
    Configure {
        flags: Vec<String>,
    },
    Breakpoints {
        lines: Vec<Line>,
    },
    Begin {
        motion: Motion,
    },
    Advance(Slice),
    Pause {},
    /// Ends the strict checks for the rest of this run.
    StopChecks {},
    /// No text ends the input.
    Input {
        text: Option<String>,
    },
    /// No text cancels the dialog.
    Answer {
        text: Option<String>,
    },
    Key {
        code: u8,
    },
    Keypad {
        key: Option<u8>,
    },
    /// A register's name or a word's address.
    Set {
        name: String,
        bits: u32,
    },
    Peek {
        name: String,
    },
    /// An address, written as in the debugger: `table+8` or `4($sp)`.
    Locate {
        text: String,
    },
    Written {
        name: String,
    },
    View {
        wanted: Wanted,
        samples: usize,
    },
}

#[derive(Deserialize, TS)]
#[serde(try_from = "String")]
#[ts(type = "string")]
pub struct Bytes(pub Vec<u8>);

impl TryFrom<String> for Bytes {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        BASE64_STANDARD.decode(text).map(Self)
    }
}

/// A file that is not in UTF-8 comes as its bytes, in base 64.
#[derive(Deserialize, TS)]
#[serde(untagged)]
pub enum File {
    Text { name: String, text: String },
    Data { name: String, base64: Bytes },
}

impl File {
    pub fn name_and_bytes(&self) -> (&str, &[u8]) {
        match self {
            Self::Text { name, text } => (name, text.as_bytes()),
            Self::Data { name, base64 } => (name, &base64.0),
        }
    }
}

#[derive(Deserialize, TS)]
pub struct Source {
    pub files: Vec<File>,
    /// The files to assemble, the first being where the program starts.
    pub paths: Vec<String>,
    /// As the command takes them.
    pub flags: Vec<String>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Load {
    pub source: Source,
    pub args: Vec<String>,
    pub cache: Option<CacheShape>,
    pub seed: i64,
    /// Whether dialogs and the console are those of MARS's window, and not of its command line.
    pub is_window: bool,
}

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CacheShape {
    pub blocks: u32,
    pub block_words: u32,
    pub ways: u32,
    pub is_random: bool,
}

#[derive(Deserialize, TS)]
pub struct Line {
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Copy, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Motion {
    Run,
    Into,
    Over,
    Out,
    Back,
    Instruction,
    Transfer,
}

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Slice {
    pub steps: u64,
    pub by_line: bool,
    /// Whether a long run may leave the history and the checks behind.
    pub may_fast_forward: bool,
    /// Milliseconds since 1970.
    pub now: u64,
}

/// The part of a view that only one pane needs.
#[derive(Clone, Copy, Deserialize, TS)]
#[serde(tag = "pane", rename_all = "camelCase")]
pub enum Wanted {
    Memory { start: u32, count: u16 },
    Code { start: Option<usize>, count: usize },
    Stack,
    Cache,
    Display,
    None,
}
