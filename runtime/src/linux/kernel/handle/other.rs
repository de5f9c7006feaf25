//! Files and folders where the host is not Unix: what the standard library can do, by path. A file has no owner, and
//! its mode says only whether it can be written.

use std::fs::{self, File, FileType, Metadata, OpenOptions};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Entry, Place, Status};
use crate::linux::kernel::flags::*;
use crate::platform::process::os_string;

pub struct Handle {
    path: PathBuf,
    /// A folder has none.
    file: Option<File>,
}

/// Does `transfer` at an offset, and leaves the file's own as it was.
fn at_offset(mut file: &File, at: u64, transfer: impl FnOnce(&File) -> io::Result<usize>) -> io::Result<usize> {
    let before = file.stream_position()?;
    let result = file.seek(SeekFrom::Start(at)).and_then(|_| transfer(file));
    file.seek(SeekFrom::Start(before)).and(result)
}

pub fn read_at(file: &File, room: &mut [u8], at: u64) -> io::Result<usize> {
    at_offset(file, at, |mut file| file.read(room))
}

pub fn write_at(file: &File, bytes: &[u8], at: u64) -> io::Result<usize> {
    at_offset(file, at, |mut file| file.write(bytes))
}

impl Handle {
    pub fn file(&self) -> Option<&File> {
        self.file.as_ref()
    }

    pub fn status(&self) -> io::Result<Status> {
        Ok(status(&self.path, &self.file.as_ref().map_or_else(|| self.path.metadata(), File::metadata)?))
    }

    /// A file never blocks, and appends only if it was opened so.
    pub fn set_flags(&self, flags: u32, before: u32) -> io::Result<()> {
        if (flags ^ before) & O_APPEND == 0 { Ok(()) } else { Err(ErrorKind::InvalidInput.into()) }
    }

    pub fn seek(&self, offset: i64, whence: u32) -> io::Result<u64> {
        let to = match whence {
            0 if offset >= 0 => SeekFrom::Start(offset as u64),
            1 => SeekFrom::Current(offset),
            2 => SeekFrom::End(offset),
            _ => return Err(ErrorKind::InvalidInput.into()),
        };
        self.file().ok_or(ErrorKind::IsADirectory)?.seek(to)
    }

    pub fn entries(&self) -> io::Result<Vec<Entry>> {
        let folder = |name: &str| Ok(Entry { name: name.into(), inode: inode(&self.path.join(name)), kind: S_IFDIR });
        let entry = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            Ok(Entry {
                name: entry.file_name().into_encoded_bytes(),
                inode: inode(&entry.path()),
                kind: kind(entry.file_type()?),
            })
        };
        [".", ".."].map(folder).into_iter().chain(self.path.read_dir()?.map(entry)).collect()
    }

    pub fn path(&self) -> io::Result<PathBuf> {
        Ok(self.path.clone())
    }
}

impl Place {
    fn path(&self) -> PathBuf {
        self.folder.as_ref().map_or(Path::new(""), |folder| &folder.path).join(os_string(&self.name))
    }

    pub fn open(&self, flags: u32, _mode: u32) -> io::Result<Handle> {
        let (has, path) = (|flag: u32| flags & flag != 0, self.path());
        let changes = has(O_ACCMODE | O_CREAT | O_TRUNC);
        if has(O_TMPFILE) || !self.follows && path.is_symlink() {
            return Err(ErrorKind::Unsupported.into());
        }
        match path.metadata().map(|found| found.is_dir()) {
            Ok(_) if has(O_CREAT) && has(O_EXCL) => return Err(ErrorKind::AlreadyExists.into()),
            Ok(true) if changes => return Err(ErrorKind::IsADirectory.into()),
            Ok(true) => return Ok(Handle { path: path.canonicalize()?, file: None }),
            Ok(false) if has(O_DIRECTORY) => return Err(ErrorKind::NotADirectory.into()),
            _ => {}
        }
        // The standard library creates and truncates only what it may write, and does not truncate what it appends to.
        let mut options = OpenOptions::new();
        options.read(flags & O_ACCMODE != O_WRONLY).write(changes).append(has(O_APPEND) && changes);
        options.create(has(O_CREAT)).create_new(has(O_CREAT) && has(O_EXCL)).truncate(has(O_TRUNC) && !has(O_APPEND));
        let file = options.open(&path)?;
        if has(O_TRUNC) && has(O_APPEND) {
            File::create(&path)?;
        }
        Ok(Handle { path, file: Some(file) })
    }

    pub fn status(&self) -> io::Result<Status> {
        let path = self.path();
        Ok(status(&path, &if self.follows { path.metadata()? } else { path.symlink_metadata()? }))
    }

    pub fn check_access(&self, wanted: u32, _by_effective_ids: bool) -> io::Result<()> {
        if wanted & !(self.status()?.mode >> 6) == 0 { Ok(()) } else { Err(ErrorKind::PermissionDenied.into()) }
    }

    pub fn read_link(&self) -> io::Result<Vec<u8>> {
        match self.path().symlink_metadata()?.is_symlink() {
            true => Ok(self.path().read_link()?.into_os_string().into_encoded_bytes()),
            false => Err(ErrorKind::InvalidInput.into()),
        }
    }

    pub fn make_folder(&self, _mode: u32) -> io::Result<()> {
        fs::create_dir(self.path())
    }

    pub fn remove(&self, is_folder: bool) -> io::Result<()> {
        if is_folder { fs::remove_dir(self.path()) } else { fs::remove_file(self.path()) }
    }

    pub fn rename(&self, to: &Self, flags: u32) -> io::Result<()> {
        if flags == 0 { fs::rename(self.path(), to.path()) } else { Err(ErrorKind::InvalidInput.into()) }
    }
}

fn kind(file: FileType) -> u32 {
    [(file.is_dir(), S_IFDIR), (file.is_symlink(), S_IFLNK)].iter().find(|it| it.0).map_or(S_IFREG, |it| it.1)
}

/// Programs compare inodes to tell whether two names are one file.
fn inode(path: &Path) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(path.canonicalize().ok()) >> 33 | 1
}

fn status(path: &Path, file: &Metadata) -> Status {
    let time = |time: io::Result<SystemTime>| {
        let time = time.ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok()).unwrap_or_default();
        (time.as_secs() as i64, time.subsec_nanos())
    };
    Status {
        inode: inode(path),
        size: file.len(),
        blocks: file.len().div_ceil(512),
        times: [file.accessed(), file.modified(), file.modified()].map(time),
        ..Status::made_up(kind(file.file_type()) | if file.permissions().readonly() { 0o555 } else { 0o755 })
    }
}
