//! Where source files come from: the disk, or memory.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use super::error::ReadError;
use super::limits;

/// The files that an assembler can reach.
pub trait FileStore {
    /// A whole file, unless it is larger than [`limits::SOURCE_BYTES`], or for an ELF file [`limits::EXECUTABLE_BYTES`].
    fn read(&self, path: &Path) -> Result<Vec<u8>, ReadError>;

    /// The files and folders in `folder`, each joined to it, by name.
    fn entries(&self, folder: &Path) -> Vec<PathBuf>;

    /// Succeeds if `path` is an ordinary file that, with every link followed, is or lies in one of `allowed`. `None` allows all.
    fn check_access(&self, path: &Path, allowed: Option<&[PathBuf]>) -> Result<(), ReadError>;

    /// A path that is the same for every way of naming this file.
    fn identity(&self, path: &Path) -> Option<PathBuf>;
}

/// The system's files.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl FileStore for Disk {
    fn read(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        let metadata = path.metadata()?;
        if metadata.is_dir() {
            return Err(ReadError::Folder);
        }
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        (&file).take(object::elf::ELFMAG.len() as u64).read_to_end(&mut bytes)?;
        let (limit, error) = size_limit(&bytes);
        if metadata.len() > limit as u64 {
            return Err(error);
        }
        bytes.reserve(metadata.len() as usize);
        // A pipe has no length, so the limit is checked again.
        file.take(limit as u64).read_to_end(&mut bytes)?;
        if bytes.len() > limit { Err(error) } else { Ok(bytes) }
    }

    fn entries(&self, folder: &Path) -> Vec<PathBuf> {
        let listing = std::fs::read_dir(if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
        let mut paths: Vec<_> =
            listing.into_iter().flatten().flatten().map(|entry| folder.join(entry.file_name())).collect();
        paths.sort();
        paths
    }

    fn check_access(&self, path: &Path, allowed: Option<&[PathBuf]>) -> Result<(), ReadError> {
        if let Some(allowed) = allowed {
            // The nearest ancestor that exists decides, so the answer tells nothing of what lies outside.
            let real = std::path::absolute(path)?.ancestors().find_map(|ancestor| ancestor.canonicalize().ok());
            let holds = |root: PathBuf| real.as_ref().is_some_and(|real| real.starts_with(root));
            if !allowed.iter().filter_map(|root| root.canonicalize().ok()).any(holds) {
                return Err(ReadError::Confined);
            }
        }
        match path.metadata()? {
            metadata if metadata.is_file() => Ok(()),
            metadata if metadata.is_dir() => Err(ReadError::Folder),
            _ => Err(ReadError::Special),
        }
    }

    fn identity(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }
}

/// Whether writing to `path` would destroy standard input or one of `inputs`, under any name or link.
pub fn is_input(path: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> bool {
    // Opening a pipe could block, and writing to one destroys nothing.
    let open = |path: &Path| path.is_file().then(|| same_file::Handle::from_path(path).ok()).flatten();
    let mut inputs = inputs.into_iter().filter_map(|input| open(input.as_ref())).chain(same_file::Handle::stdin());
    open(path).is_some_and(|output| inputs.any(|input| input == output))
}

/// Files held in memory, as an editor's are. A folder exists if a file lies in it.
#[derive(Clone, Debug, Default)]
pub struct InMemory(BTreeMap<PathBuf, Vec<u8>>);

impl InMemory {
    /// Adds or replaces a file. Its bytes may be in any encoding that a file on disk may.
    pub fn insert(&mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) {
        self.0.insert(normalised(path.as_ref()), contents.into());
    }

    fn contents(&self, path: &Path) -> Result<&[u8], ReadError> {
        match self.0.get(&normalised(path)) {
            Some(bytes) => Ok(bytes),
            None if self.entries(path).is_empty() => Err(ReadError::Missing),
            None => Err(ReadError::Folder),
        }
    }
}

/// The most bytes that a file which starts so may have, and the error if it has more.
fn size_limit(start: &[u8]) -> (usize, ReadError) {
    match start.starts_with(&object::elf::ELFMAG) {
        true => (limits::EXECUTABLE_BYTES, super::Refusal::HUGE.into()),
        false => (limits::SOURCE_BYTES, ReadError::TooLarge),
    }
}

impl FileStore for InMemory {
    fn read(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        let bytes = self.contents(path)?;
        let (limit, error) = size_limit(bytes);
        if bytes.len() > limit { Err(error) } else { Ok(bytes.to_vec()) }
    }

    fn entries(&self, folder: &Path) -> Vec<PathBuf> {
        let real = normalised(folder);
        let names: BTreeSet<_> =
            self.0.keys().filter_map(|path| path.strip_prefix(&real).ok()?.iter().next()).collect();
        names.into_iter().map(|name| folder.join(name)).collect()
    }

    fn check_access(&self, path: &Path, allowed: Option<&[PathBuf]>) -> Result<(), ReadError> {
        let real = normalised(path);
        let holds = |root: &PathBuf| real.strip_prefix(normalised(root)).is_ok_and(|rest| !rest.starts_with(".."));
        if allowed.is_some_and(|allowed| !allowed.iter().any(holds)) {
            return Err(ReadError::Confined);
        }
        self.contents(path).map(drop)
    }

    fn identity(&self, path: &Path) -> Option<PathBuf> {
        Some(normalised(path))
    }
}

/// `path` with each `.` and `..` worked out, which is exact where there are no links.
fn normalised(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if real.file_name().is_some() => _ = real.pop(),
            _ => real.push(component),
        }
    }
    real
}
