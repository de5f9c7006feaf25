//! The folder that a submission's cases run in. Emptying one is much cheaper than making one for each case.
//!
//! A program may leave anything there: folders nested past the longest path, links, pipes, and files or folders that
//! nobody may read. None of that may outlast its case, or lead the grader elsewhere.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use mariner_runtime::host::Sandbox;
use tempfile::TempDir;

pub struct Scratch {
    /// Holds the program's folder, and what is on its way out of that.
    outer: TempDir,
    folder: PathBuf,
    sandbox: Sandbox,
}

impl Scratch {
    /// `submission` may be read as well.
    pub fn new(within: &Path, submission: &Path) -> io::Result<Self> {
        let outer = tempfile::Builder::new().prefix("mariner-").tempdir_in(within)?;
        let folder = outer.path().join("work");
        fs::create_dir(&folder)?;
        let sandbox = Sandbox::new(&folder)?.also_reading(submission)?;
        Ok(Self { outer, folder, sandbox })
    }

    /// Copies `files` into the empty folder, and also gives their size.
    pub fn fill(&self, files: &[PathBuf]) -> io::Result<(Sandbox, u64)> {
        let mut size = 0;
        for file in files {
            let bytes = fs::read(file)?;
            size += bytes.len() as u64;
            fs::write(self.folder.join(file.file_name().unwrap_or_default()), bytes)?;
        }
        Ok((self.sandbox.clone(), size))
    }

    /// Up to `most` bytes of a plain file. `None` if there is none of that name.
    pub fn read(&self, name: &str, most: u64) -> io::Result<Option<Vec<u8>>> {
        let (path, mut bytes) = (self.folder.join(name), Vec::new());
        allow_owner(&self.folder)?;
        if !path.symlink_metadata().is_ok_and(|found| found.is_file()) {
            return Ok(None);
        }
        allow_owner(&path)?;
        fs::File::open(path)?.take(most).read_to_end(&mut bytes).map(|_| Some(bytes))
    }

    /// Empties the folder, and gives the length of all the files that were in it, holes included.
    pub fn clear(&self) -> io::Result<u64> {
        let (mut size, mut folders, mut next) = (0u64, vec![self.folder.clone()], 0);
        allow_owner(&self.folder)?;
        while let Some(folder) = folders.get(next).cloned() {
            for entry in fs::read_dir(&folder)? {
                let (path, found) = entry.and_then(|entry| Ok((entry.path(), entry.metadata()?)))?;
                if found.is_dir() {
                    // Moved to the top, so that no path grows long.
                    let moved = self.outer.path().join(folders.len().to_string());
                    allow_owner(&path).and_then(|()| fs::rename(&path, &moved))?;
                    folders.push(moved);
                } else {
                    size = size.saturating_add(found.len());
                    fs::remove_file(path)?;
                }
            }
            next += 1;
        }
        folders[1..].iter().try_for_each(fs::remove_dir).map(|()| size)
    }
}

/// `path` must be no link.
fn allow_owner(path: &Path) -> io::Result<()> {
    cfg_select! {
        unix => fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700)),
        _ => path.metadata().map(drop),
    }
}
