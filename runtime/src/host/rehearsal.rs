//! Copies of the files that a run changes, so that the originals stay as they are.

use std::path::{Path, PathBuf};
use std::{fs, io};

pub(crate) struct Rehearsal {
    folder: PathBuf,
    /// The real path of each file that has a copy, which is named by its index here.
    copied: Vec<PathBuf>,
}

impl Rehearsal {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, copied: Vec::new() }
    }

    /// What to open in place of `path`. A file is copied when it first `may_change`.
    pub fn redirect(&mut self, path: &Path, may_change: bool) -> io::Result<PathBuf> {
        let real = path.canonicalize().or_else(|missing| {
            let path = std::path::absolute(path)?;
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(missing)?;
            folder.canonicalize().map(|folder| folder.join(name))
        })?;
        let known = self.copied.iter().position(|copied| *copied == real);
        let copy = self.folder.join(known.unwrap_or(self.copied.len()).to_string());
        match known {
            None if !may_change || real.is_dir() => return Ok(real),
            None if real.is_file() => fs::copy(&real, &copy).map(|_| self.copied.push(real))?,
            // A device or a pipe stands as an empty file.
            None if real.exists() => fs::write(&copy, []).map(|()| self.copied.push(real))?,
            None => self.copied.push(real),
            Some(_) => {}
        }
        Ok(copy)
    }
}
