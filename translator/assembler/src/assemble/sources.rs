//! The files of one program, held to the limits on their number and size.

use std::path::{Path, PathBuf};

use mariner_runtime::image::{FileId, SourceFile, Span};

use super::options::Isa;
use super::output::References;
use crate::diagnostic::{Diagnostics, Limit, Problem};
use crate::source::{self, FileStore, ReadError, Text, limits};

pub struct Sources<'f> {
    pub store: &'f dyn FileStore,
    /// Whether to fill `references`, which takes time that only an editor needs to spend.
    pub wants_references: bool,
    pub references: Vec<References>,
    /// Known once assembling has begun.
    pub isa: Option<Isa>,
    pub has_spim_forms: bool,
    pub files: Vec<SourceFile>,
    pub with_byte_order_mark: Vec<FileId>,
    pub not_unicode: Vec<FileId>,
    paths: Vec<PathBuf>,
    included_at: Vec<Option<Span>>,
    bytes: usize,
    lines: usize,
}

impl<'f> Sources<'f> {
    pub fn new(store: &'f dyn FileStore) -> Self {
        let (references, files, with_byte_order_mark, paths, included_at) = Default::default();
        Self {
            store,
            wants_references: false,
            references,
            isa: None,
            has_spim_forms: false,
            files,
            with_byte_order_mark,
            not_unicode: Vec::new(),
            paths,
            included_at,
            bytes: 0,
            lines: 0,
        }
    }

    /// A copy of the first `count` files, as they were before they had included any.
    pub fn first(&self, count: usize) -> Self {
        let (files, paths) = (self.files[..count].to_vec(), self.paths[..count].to_vec());
        Self { files, paths, included_at: vec![None; count], ..Self::new(self.store) }
    }

    pub fn names(&self) -> Vec<String> {
        self.paths.iter().map(|path| path.display().to_string()).collect()
    }

    pub fn path(&self, file: FileId) -> &Path {
        &self.paths[file.0 as usize]
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].text
    }

    pub fn holds(&self, path: &Path) -> bool {
        let real = self.store.identity(path);
        self.paths.iter().any(|held| held.file_name() == path.file_name() && self.store.identity(held) == real)
    }

    pub fn add(&mut self, path: &Path, text: Text, included_at: Option<Span>) -> Result<FileId, Limit> {
        self.bytes += text.text.len();
        if self.bytes > limits::SOURCE_BYTES {
            return Err(Limit::SourceBytes);
        }
        self.lines += text.text.bytes().filter(|&byte| byte == b'\n').count();
        if self.lines > limits::LINES {
            return Err(Limit::Lines);
        }
        if self.files.len() == limits::FILES {
            return Err(Limit::Files);
        }
        let file = FileId(self.files.len() as u32);
        if text.had_byte_order_mark {
            self.with_byte_order_mark.push(file);
        }
        if !text.is_unicode {
            self.not_unicode.push(file);
        }
        self.files.push(SourceFile { name: path.display().to_string(), text: text.text });
        self.paths.push(path.to_owned());
        self.included_at.push(included_at);
        Ok(file)
    }

    pub fn read(&mut self, path: &Path, included_at: Option<Span>) -> Result<FileId, Problem> {
        self.add_read(path, self.store.read(path), included_at)
    }

    pub fn add_read(
        &mut self,
        path: &Path,
        bytes: Result<Vec<u8>, ReadError>,
        included_at: Option<Span>,
    ) -> Result<FileId, Problem> {
        let text = bytes
            .and_then(source::decode)
            .map_err(|cause| Problem::Unreadable { path: path.display().to_string(), cause })?;
        Ok(self.add(path, text, included_at)?)
    }

    /// Reads files that are assembled side by side.
    pub fn read_all(&mut self, paths: &[PathBuf], diagnostics: &mut Diagnostics) {
        for path in paths {
            if let Err(problem) = self.read(path, None) {
                diagnostics.push(problem, None, Vec::new());
            }
            if diagnostics.is_full() {
                break;
            }
        }
    }

    pub fn quote(&self, diagnostics: Diagnostics) -> Diagnostics {
        diagnostics.quoting(&self.files, &self.included_at)
    }
}

/// The span of `part`, which is a slice of `line`.
pub fn span_in(file: FileId, number: u32, line: &str, part: &str) -> Span {
    let before = &line[..part.as_ptr() as usize - line.as_ptr() as usize];
    Span { file, line: number, column: before.chars().count() as u32 + 1, length: part.chars().count() as u32 }
}
