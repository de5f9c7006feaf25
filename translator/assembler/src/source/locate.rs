//! Finds the files that an `.include` or `--project` means.

use std::path::{Component, Path, PathBuf};

use super::error::ReadError;
use super::store::{Disk, FileStore};

/// The file that `.include "written"` means in a file of `folder`. Backslashes and the wrong letter case, which
/// work on Windows, are forgiven when only one file can be meant.
pub fn find_include(
    store: &dyn FileStore,
    folder: &Path,
    written: &str,
    allowed: Option<&[PathBuf]>,
) -> Result<PathBuf, ReadError> {
    let exact = folder.join(written);
    let Err(refusal) = store.check_access(&exact, allowed) else { return Ok(exact) };
    let mut found = spellings(store, folder, &written.replace('\\', "/"));
    found.retain(|path| store.check_access(path, allowed).is_ok());
    match &found[..] {
        [] => Err(refusal),
        [only] => Ok(only.clone()),
        [first, second, ..] => Err(ReadError::Ambiguous(first.clone(), second.clone())),
    }
}

/// The paths that differ from `folder/relative` by letter case at most.
fn spellings(store: &dyn FileStore, folder: &Path, relative: &str) -> Vec<PathBuf> {
    const MOST: usize = 8;
    if store.check_access(&folder.join(relative), None).is_ok() {
        return vec![folder.join(relative)];
    }
    Path::new(relative).components().fold(vec![folder.to_owned()], |folders, component| {
        let Component::Normal(name) = component else {
            return folders.iter().map(|folder| folder.join(component)).collect();
        };
        let wanted = name.to_string_lossy().to_lowercase();
        let matches = |path: &PathBuf| path.file_name().is_some_and(|it| it.to_string_lossy().to_lowercase() == wanted);
        folders.iter().flat_map(|folder| store.entries(folder)).filter(matches).take(MOST).collect()
    })
}

/// `main`, then the other `.asm` and `.s` files of its folder.
pub fn project_files(store: &dyn FileStore, main: &Path) -> Vec<PathBuf> {
    let mut files = files_with_extension(store, main.parent().unwrap_or(Path::new("")), &["asm", "s"]);
    files.retain(|path| path.file_name() != main.file_name());
    files.insert(0, main.to_owned());
    files
}

/// The files of `folder` with one of `extensions`, by name. The `._` companions that macOS adds are left out.
pub fn files_with_extension(store: &dyn FileStore, folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut files = store.entries(folder);
    files.retain(|path| {
        path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
            && !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
            && store.check_access(path, None).is_ok()
    });
    files
}

/// The folder that holds the source, when unzipping has left it inside one or more folders with nothing else.
pub fn unwrapped(root: &Path, extensions: &[&str]) -> PathBuf {
    let is_own = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        path.is_dir() && !path.is_symlink() && !name.starts_with('.') && name != "__MACOSX"
    };
    let mut folder = root.to_owned();
    while files_with_extension(&Disk, &folder, extensions).is_empty() {
        let mut inner = Disk.entries(&folder).into_iter().filter(is_own);
        let (Some(only), None) = (inner.next(), inner.next()) else { break };
        folder = only;
    }
    folder
}
