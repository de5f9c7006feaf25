//! Where each word came from.

use serde::{Deserialize, Serialize};

use super::Address;

/// An index into [`SourceMap::files`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileId(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    /// The path as the user gave it.
    pub name: String,
    /// Decoded, with every line ended by LF.
    pub text: String,
}

/// A stretch of one source line. Lines and columns count from 1; columns and the length are in characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub file: FileId,
    pub line: u32,
    pub column: u32,
    pub length: u32,
}

/// The statement behind the words from `address` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub address: Address,
    /// How many bytes (MARIE: words) the statement made.
    pub size: u32,
    /// The statement as written, without label or comment. In a macro, this is the line of its body.
    pub span: Span,
    /// The outermost macro call, if the statement is in a macro.
    pub macro_call: Option<Span>,
    /// A MARIE `DEC`, `HEX`, `OCT` or `ADR` line.
    pub is_data: bool,
}

/// Empty for a program read from dumps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceMap {
    pub files: Vec<SourceFile>,
    /// In address order: all MIPS text and all MARIE words.
    pub origins: Vec<Origin>,
}

impl SourceMap {
    pub fn origin(&self, address: Address) -> Option<&Origin> {
        let origin = self.origins[..self.origins.partition_point(|origin| origin.address <= address)].last()?;
        (address.0 - origin.address.0 < origin.size).then_some(origin)
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    /// The whole line that `span` lies in. This scans the file, so it is for a few look-ups only.
    pub fn line(&self, span: Span) -> &str {
        self.file(span.file).text.lines().nth((span.line as usize).saturating_sub(1)).unwrap_or_default()
    }
}
