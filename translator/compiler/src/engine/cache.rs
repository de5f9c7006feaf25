//! Keeps what `run` has translated of each executable in a folder, so that the next run starts in native code.
//!
//! An entry is one file: a checksum, then the contents. It is written under another name and renamed, so a reader sees
//! all of one version. Of runs at the same time, the last to write wins. No failure here matters to a run, which just
//! translates again.

use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cranelift_codegen::isa::TargetIsa;
use mariner_runtime::image::Executable;
use mariner_runtime::platform::private;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{Xxh3, xxh3_128_with_seed};

use crate::options::Settings;

/// Past this, the entries that were used longest ago are removed.
const MOST_BYTES: u64 = 256 << 20;
/// Only files with this ending are ever removed, as the folder may hold others of the user's.
const SUFFIX: &str = ".mariner-code";

#[derive(Clone)]
pub struct Cache {
    folder: PathBuf,
    /// The size and the time of mariner's own file, which tell two builds of one version apart.
    build: (u64, SystemTime),
}

impl Cache {
    /// The folder that `MARINER_CACHE` names, or one among the user's caches. `None` if it says `off`.
    pub fn of_user() -> Option<Self> {
        let folder = match std::env::var_os("MARINER_CACHE").filter(|name| !name.is_empty()) {
            Some(name) if name == "off" => return None,
            Some(name) => name.into(),
            None => dirs::cache_dir()?.join("mariner"),
        };
        let own_file = std::env::current_exe().and_then(fs::metadata).ok()?;
        Some(Self { folder, build: (own_file.len(), own_file.modified().ok()?) })
    }

    pub(super) fn entry(&self, executable: &Executable, settings: &Settings, isa: &dyn TargetIsa) -> CacheEntry {
        let mut hasher = Xxh3::new();
        (env!("CARGO_PKG_VERSION"), self.build, executable.byte_order, executable.entry).hash(&mut hasher);
        executable.text.iter().for_each(|segment| (segment.start, &segment.contents).hash(&mut hasher));
        executable.data.iter().for_each(|segment| (segment.start, &segment.contents).hash(&mut hasher));
        format!("{:?} {:?} {}", settings.options, settings.tuning, isa.triple()).hash(&mut hasher);
        isa.isa_flags().iter().for_each(|flag| flag.to_string().hash(&mut hasher));
        CacheEntry { folder: self.folder.clone(), key: hasher.digest128() }
    }
}

#[derive(Clone)]
pub struct CacheEntry {
    folder: PathBuf,
    key: u128,
}

impl CacheEntry {
    fn path(&self) -> PathBuf {
        self.folder.join(format!("{:032x}{SUFFIX}", self.key))
    }

    /// It depends on the key, so a file that has been given another's name is no entry.
    fn checksum(&self, contents: &[u8]) -> [u8; 16] {
        xxh3_128_with_seed(contents, self.key as u64).to_le_bytes()
    }

    /// `None` if there is none, it is damaged, or another user could have written it.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let (file, mut bytes) = (private::open(&self.path()).ok()?, Vec::new());
        (&file).take(MOST_BYTES).read_to_end(&mut bytes).ok()?;
        let (_, contents) = bytes.split_first_chunk().filter(|&(&sum, contents)| sum == self.checksum(contents))?;
        let _ = file.set_modified(SystemTime::now());
        postcard::from_bytes(contents).ok()
    }

    pub fn write(&self, value: &impl Serialize) {
        let contents = postcard::to_allocvec(value).expect("an entry is plain data");
        let _ = self.replace(&contents);
    }

    fn replace(&self, contents: &[u8]) -> io::Result<()> {
        private::create_folder(&self.folder)?;
        make_room(&self.folder, MOST_BYTES.checked_sub(contents.len() as u64).ok_or(io::ErrorKind::FileTooLarge)?)?;
        // If the process ends before the rename, this file is removed in its turn, like an entry.
        let mut file = tempfile::Builder::new().suffix(SUFFIX).tempfile_in(&self.folder)?;
        file.write_all(&self.checksum(contents))?;
        file.write_all(contents)?;
        file.persist(self.path()).map(drop::<File>).map_err(|failure| failure.error)
    }
}

/// Keeps the newest entries, up to `room` bytes.
fn make_room(folder: &Path, mut room: u64) -> io::Result<()> {
    let ours = fs::read_dir(folder)?.flatten().filter(|file| file.file_name().to_string_lossy().ends_with(SUFFIX));
    let described = ours.filter_map(|file| Some((file.metadata().ok()?, file.path())));
    let mut entries: Vec<_> = described.map(|(facts, path)| (facts.modified().ok(), facts.len(), path)).collect();
    entries.sort_unstable();
    for (_, length, path) in entries.into_iter().rev() {
        if length > room {
            // Another run may have removed it already.
            let _ = fs::remove_file(path);
        }
        room = room.saturating_sub(length);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn an_entry_that_is_damaged_or_misnamed_is_not_read() {
        let folder = tempfile::tempdir().unwrap();
        let [entry, other] = [1, 2].map(|key| CacheEntry { folder: folder.path().join("new"), key });
        entry.write(&"code");
        assert_eq!(entry.read(), Some(String::from("code")));
        fs::copy(entry.path(), other.path()).unwrap();
        assert_eq!(other.read::<String>(), None);
        let whole = fs::read(entry.path()).unwrap();
        for position in 0..whole.len() {
            let mut changed = whole.clone();
            changed[position] ^= 1;
            for damaged in [&changed[..], &whole[..position]] {
                fs::write(entry.path(), damaged).unwrap();
                assert_eq!(entry.read::<String>(), None);
            }
        }
    }

    #[test]
    fn the_oldest_entries_make_room_and_other_files_stay() {
        let folder = tempfile::tempdir().unwrap();
        let names = ["notes.txt".into(), format!("b{SUFFIX}"), format!("c{SUFFIX}"), format!("a{SUFFIX}")];
        for (name, seconds) in names.iter().zip(1..) {
            let file = File::create(folder.path().join(name)).unwrap();
            file.set_len(10).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1000 * seconds)).unwrap();
        }
        make_room(folder.path(), 25).unwrap();
        assert_eq!(names.map(|name| folder.path().join(name).exists()), [true, false, true, true]);
    }
}
