//! One assembled program, with its places as the protocol counts them: lines from 0, and columns in UTF-16 units.

use std::path::{Path, PathBuf};

use lsp_types::{Location, Position, Range, Uri};
use mariner_assembler::assemble::{self, Analysis, Isa, NameKind, References};
use mariner_assembler::diagnostic::Diagnostics;
use mariner_runtime::image::{FileId, Span};

pub struct File {
    path: PathBuf,
    pub uri: Option<Uri>,
    pub lines: Vec<String>,
}

pub struct Program {
    pub analysis: Analysis,
    pub files: Vec<File>,
    /// Labels, macros and constants, each once and as it is written.
    pub names: Vec<References>,
}

/// A place in a program.
pub struct Cursor<'a> {
    pub program: &'a Program,
    /// The word there, which may be empty.
    pub word: Span,
}

impl Program {
    /// Each file is its text, its path and its URI.
    pub fn new(mut analysis: Analysis, files: Vec<(String, PathBuf, Option<Uri>)>) -> Self {
        let texts = Vec::from_iter(files.iter().map(|(text, ..)| text.as_str()));
        let mut names = std::mem::take(&mut analysis.symbols);
        names.extend(if analysis.isa == Isa::Mips { assemble::macros_and_constants(&texts) } else { Vec::new() });
        let files = files.into_iter().map(|(text, path, uri)| File {
            path,
            uri,
            lines: text.lines().map(String::from).collect(),
        });
        let mut program = Self { analysis, files: files.collect(), names: Vec::new() };
        // A label in a macro is defined by each expansion, and what a parameter or a constant stands for has their place.
        names.sort_by_key(|name| (name.definition, name.kind != NameKind::Constant));
        names.dedup_by_key(|name| name.definition);
        for name in &mut names {
            name.name = program.text(name.definition);
            name.uses.retain(|&used| used != name.definition && program.text(used).eq_ignore_ascii_case(&name.name));
        }
        program.names = names;
        program
    }

    pub fn diagnostics(&self) -> &Diagnostics {
        self.analysis.result.as_ref().map_or_else(|errors| errors, |assembled| &assembled.warnings)
    }

    pub fn file_at(&self, path: &Path) -> Option<FileId> {
        self.files.iter().position(|file| file.path == path).map(|index| FileId(index as u32))
    }

    pub fn line(&self, span: Span) -> &str {
        let file = self.files.get(span.file.0 as usize);
        file.and_then(|file| file.lines.get((span.line as usize).checked_sub(1)?)).map_or("", String::as_str)
    }

    pub fn text(&self, span: Span) -> String {
        self.line(span).chars().skip((span.column as usize).saturating_sub(1)).take(span.length as usize).collect()
    }

    pub fn range(&self, span: Span) -> Range {
        let at = |column: u32| {
            let units =
                self.line(span).chars().take(column.saturating_sub(1) as usize).map(char::len_utf16).sum::<usize>();
            Position::new(span.line.saturating_sub(1), units as u32)
        };
        Range::new(at(span.column), at(span.column + span.length))
    }

    pub fn location(&self, span: Span) -> Option<Location> {
        Some(Location::new(self.files.get(span.file.0 as usize)?.uri.clone()?, self.range(span)))
    }

    pub fn cursor(&self, file: FileId, position: Position) -> Cursor<'_> {
        let line = Span { file, line: position.line.saturating_add(1), column: 1, length: 0 };
        let (characters, mut units) = (Vec::from_iter(self.line(line).chars()), 0);
        let is_before = |character: &&char| {
            units += character.len_utf16();
            units <= position.character as usize
        };
        let (before, after) = characters.split_at(characters.iter().take_while(is_before).count());
        let is_in_word = |character: &&char| character.is_alphanumeric() || matches!(character, '_' | '.' | '$');
        let (back, on) =
            (before.iter().rev().take_while(is_in_word).count(), after.iter().take_while(is_in_word).count());
        Cursor {
            program: self,
            word: Span { column: (1 + before.len() - back) as u32, length: (back + on) as u32, ..line },
        }
    }
}

impl<'a> Cursor<'a> {
    /// The label, macro or constant that the word defines or uses.
    pub fn name(&self) -> Option<&'a References> {
        let is_here =
            |span: &Span| (span.file, span.line, span.column) == (self.word.file, self.word.line, self.word.column);
        self.program.names.iter().find(|name| is_here(&name.definition) || name.uses.iter().any(is_here))
    }

    /// The line up to the word.
    pub fn before(&self) -> String {
        self.program.text(Span { column: 1, length: self.word.column - 1, ..self.word })
    }

    pub fn is_in_comment_or_string(&self) -> bool {
        let (before, marker) = (self.before(), if self.program.analysis.isa == Isa::Mips { '#' } else { '/' });
        let parts = Vec::from_iter(before.split('"'));
        parts.len() % 2 == 0 || parts.iter().step_by(2).any(|code| code.contains(marker))
    }
}
