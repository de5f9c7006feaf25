//! The open documents, laid over the disk, and the program that each belongs to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_types::{TextDocumentItem, TextDocumentPositionParams, Uri};
use mariner_assembler::assemble::{self, Isa, Options};
use mariner_assembler::source::{self, Disk, FileStore, ReadError};
use mariner_runtime::image::FileId;

use super::program::{Cursor, Program};
use super::uri;
use crate::identity;

/// No more of a folder's files than this are searched for one that includes an open file.
const MOST_NEIGHBOURS: usize = 200;

struct Document {
    uri: Uri,
    text: String,
    is_marie: bool,
}

/// By path.
#[derive(Default)]
struct Documents(BTreeMap<PathBuf, Document>);

impl FileStore for Documents {
    fn read(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        match self.0.get(&identity(path)) {
            Some(open) => Ok(open.text.clone().into()),
            // Reading a pipe could block for ever.
            None => Disk.check_access(path, None).and_then(|()| Disk.read(path)),
        }
    }

    fn entries(&self, folder: &Path) -> Vec<PathBuf> {
        Disk.entries(folder)
    }

    fn check_access(&self, path: &Path, allowed: Option<&[PathBuf]>) -> Result<(), ReadError> {
        if self.0.contains_key(&identity(path)) { Ok(()) } else { Disk.check_access(path, allowed) }
    }

    fn identity(&self, path: &Path) -> Option<PathBuf> {
        Some(identity(path))
    }
}

impl Documents {
    fn text(&self, path: &Path) -> String {
        self.read(path).map(|bytes| source::Text::decode(&bytes).text).unwrap_or_default()
    }

    /// An open file, or one nearby, that includes the file or assembles it with `--project`.
    fn user_of(&self, path: &Path) -> Option<PathBuf> {
        let is_source = |other: &PathBuf| {
            other.extension().is_some_and(|it| ["asm", "s"].iter().any(|known| it.eq_ignore_ascii_case(known)))
        };
        let nearby = path
            .ancestors()
            .skip(1)
            .take(2)
            .filter(|folder| folder.is_absolute())
            .flat_map(|folder| Disk.entries(folder));
        let others = self.0.keys().cloned().chain(nearby.filter(is_source).take(MOST_NEIGHBOURS));
        others.map(|other| identity(&other)).filter(|other| other != path).find(|other| {
            let text = self.text(other);
            let is_project = || text.lines().any(|line| line.contains("mariner:") && line.contains("--project"));
            assemble::included_paths(&text).iter().any(|name| identity(&other.with_file_name(name)) == path)
                || (other.parent() == path.parent() && is_source(&path.into()) && is_project())
        })
    }

    /// The file that the program which holds `path` starts in.
    fn root_of(&self, path: &Path) -> PathBuf {
        let mut chain = vec![path.to_owned()];
        while let Some(user) = self.user_of(&chain[chain.len() - 1]).filter(|user| !chain.contains(user)) {
            chain.push(user);
        }
        chain.swap_remove(chain.len() - 1)
    }
}

#[derive(Default)]
pub struct Workspace {
    documents: Documents,
    options: Options,
    /// What has been assembled since the last change.
    programs: Vec<Program>,
    /// Counts the changes.
    pub version: u64,
}

impl Workspace {
    pub fn set_flags(&mut self, flags: &[String]) -> Result<(), String> {
        for (flag, parsed) in assemble::each_flag(flags) {
            self.options.fill_from(parsed.map_err(|_| format!("`{}` is no setting for assembling", flag.join(" ")))?);
        }
        Ok(())
    }

    pub fn open(&mut self, TextDocumentItem { uri, language_id, text, .. }: TextDocumentItem) {
        self.documents.0.insert(uri::path(&uri), Document { uri, text, is_marie: language_id == "marie" });
        self.forget();
    }

    pub fn change(&mut self, uri: &Uri, text: String) {
        if let Some(document) = self.documents.0.get_mut(&uri::path(uri)) {
            document.text = text;
        }
        self.forget();
    }

    pub fn close(&mut self, uri: &Uri) {
        self.documents.0.remove(&uri::path(uri));
        self.forget();
    }

    /// Any file may have changed.
    pub fn forget(&mut self) {
        self.programs.clear();
        self.version += 1;
    }

    /// Those of all the open documents.
    pub fn programs(&mut self) -> &[Program] {
        for path in Vec::from_iter(self.documents.0.keys().cloned()) {
            self.find(&path);
        }
        &self.programs
    }

    pub fn file(&mut self, uri: &Uri) -> Option<(&Program, FileId)> {
        self.find(&uri::path(uri)).map(|(index, file)| (&self.programs[index], file))
    }

    pub fn cursor(&mut self, at: TextDocumentPositionParams) -> Option<Cursor<'_>> {
        self.file(&at.text_document.uri).map(|(program, file)| program.cursor(file, at.position))
    }

    fn find(&mut self, path: &Path) -> Option<(usize, FileId)> {
        let held =
            |programs: &[Program]| programs.iter().enumerate().find_map(|(index, it)| Some((index, it.file_at(path)?)));
        // A file that its user turns out not to reach is a program of its own.
        for is_alone in [false, true] {
            if held(&self.programs).is_none() {
                let root = if is_alone { path.into() } else { self.documents.root_of(path) };
                self.programs.push(self.assemble(root));
            }
        }
        held(&self.programs)
    }

    fn assemble(&self, root: PathBuf) -> Program {
        let documents = &self.documents;
        let is_marie = documents.0.get(&root).is_some_and(|open| open.is_marie);
        let options = Options { isa: is_marie.then_some(Isa::Marie).or(self.options.isa), ..self.options.clone() };
        let analysis = assemble::analyse(documents, std::slice::from_ref(&root), &options);
        let paths = match &analysis.files[..] {
            [] => vec![root],
            names => names.iter().map(|name| identity(name.as_ref())).collect(),
        };
        let files = paths.into_iter().map(|path| {
            let uri = documents.0.get(&path).map(|open| open.uri.clone()).or_else(|| uri::of_file(&path));
            (documents.text(&path), path, uri)
        });
        Program::new(analysis, files.collect())
    }
}
