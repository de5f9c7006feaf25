//! Where each word came from.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Address, Text};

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

/// What a built executable knows of a source file whose text it does not carry.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Withheld {
    absolute_path: String,
    hash: u64,
}

fn hash(text: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(text)
}

impl SourceMap {
    /// Empties the text of every file.
    pub fn withhold_text(&mut self) -> Vec<Withheld> {
        let withhold = |file: &mut SourceFile| Withheld {
            absolute_path: std::path::absolute(&file.name).unwrap_or_default().display().to_string(),
            hash: hash(&std::mem::take(&mut file.text)),
        };
        self.files.iter_mut().map(withhold).collect()
    }

    /// Reads back each file that is unchanged, from the current folder or from where it was.
    pub fn recover_text(&mut self, withheld: &[Withheld]) {
        for (file, withheld) in self.files.iter_mut().zip(withheld) {
            let paths = [&file.name, &withheld.absolute_path].into_iter().filter(|path| Path::new(path).is_file());
            let mut texts = paths.filter_map(|path| std::fs::read(path).ok()).map(|bytes| Text::decode(&bytes).text);
            file.text = texts.find(|text| hash(text) == withheld.hash).unwrap_or_default();
        }
    }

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
