//! Confines a guest's files to one folder, whatever the path or link.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Sandbox {
    folder: PathBuf,
    readable: Vec<PathBuf>,
}

impl Sandbox {
    /// Relative names start from `folder`, and nothing outside it can be opened.
    pub fn new(folder: impl AsRef<Path>) -> io::Result<Self> {
        let folder = folder.as_ref().canonicalize()?;
        if !folder.is_dir() {
            return Err(ErrorKind::NotADirectory.into());
        }
        Ok(Self { folder, readable: Vec::new() })
    }

    /// Also allows reading the file at `path`, or the files under it, by the name that they have there.
    pub fn also_reading(mut self, path: impl AsRef<Path>) -> io::Result<Self> {
        self.readable.push(path.as_ref().canonicalize()?);
        Ok(self)
    }

    /// The real path of a plain file that the guest may read as `name`.
    pub(crate) fn for_reading(&self, name: &str) -> Option<PathBuf> {
        std::iter::once(&self.folder).chain(&self.readable).find_map(|root| {
            let base = if root.is_dir() { root } else { root.parent()? };
            plain_file_within(&base.join(name), root)
        })
    }

    /// The real path at which the guest may create or change `name`.
    pub(super) fn for_writing(&self, name: &str) -> Option<PathBuf> {
        let path = self.folder.join(name);
        if path.symlink_metadata().is_ok() {
            return plain_file_within(&path, &self.folder);
        }
        let parent = path.parent()?.canonicalize().ok().filter(|parent| parent.starts_with(&self.folder))?;
        Some(parent.join(path.file_name()?))
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }
}

fn plain_file_within(path: &Path, root: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|real| real.starts_with(root) && real.is_file())
}
