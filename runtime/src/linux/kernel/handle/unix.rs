//! Files and folders by descriptor.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use rustix::fs::{self, Access, AtFlags, Mode, OFlags, SeekFrom};

use super::{Entry, Place, Status};
use crate::linux::kernel::flags::*;

pub struct Handle(pub File);

/// Each of the guest's flags of `open`, with the host's.
const FLAGS: &[(u32, libc::c_int)] = &[
    (O_WRONLY, libc::O_WRONLY),
    (O_RDWR, libc::O_RDWR),
    (O_APPEND, libc::O_APPEND),
    (O_NONBLOCK, libc::O_NONBLOCK),
    (O_CREAT, libc::O_CREAT),
    (O_TRUNC, libc::O_TRUNC),
    (O_EXCL, libc::O_EXCL),
    (O_DIRECTORY, libc::O_DIRECTORY),
    (O_NOFOLLOW, libc::O_NOFOLLOW),
    (0x10, libc::O_DSYNC),
    (0x4010, libc::O_SYNC),
    (0x800, libc::O_NOCTTY),
    #[cfg(target_os = "linux")]
    (0x8000, libc::O_DIRECT),
    #[cfg(target_os = "linux")]
    (0x4_0000, libc::O_NOATIME),
    #[cfg(target_os = "linux")]
    (O_PATH, libc::O_PATH),
    #[cfg(target_os = "linux")]
    (O_TMPFILE | O_DIRECTORY, libc::O_TMPFILE),
];

fn host_flags(flags: u32) -> OFlags {
    let known = FLAGS.iter().filter(|(guest, _)| flags & guest == *guest);
    OFlags::from_bits_retain(known.fold(0, |all, (_, host)| all | host) as _)
}

pub fn read_at(file: &File, room: &mut [u8], at: u64) -> io::Result<usize> {
    file.read_at(room, at)
}

pub fn write_at(file: &File, bytes: &[u8], at: u64) -> io::Result<usize> {
    file.write_at(bytes, at)
}

impl From<OwnedFd> for Handle {
    fn from(descriptor: OwnedFd) -> Self {
        Self(descriptor.into())
    }
}

impl Handle {
    pub fn file(&self) -> Option<&File> {
        Some(&self.0)
    }

    pub fn status(&self) -> io::Result<Status> {
        Ok(status(fs::fstat(&self.0)?))
    }

    pub fn flags(&self) -> io::Result<u32> {
        let flags = fs::fcntl_getfl(&self.0)?.bits() as libc::c_int;
        Ok(FLAGS.iter().filter(|(_, host)| flags & host == *host).fold(0, |all, (guest, _)| all | guest))
    }

    pub fn set_flags(&self, flags: u32, _before: u32) -> io::Result<()> {
        Ok(fs::fcntl_setfl(&self.0, host_flags(flags))?)
    }

    pub fn seek(&self, offset: i64, whence: u32) -> io::Result<u64> {
        let to = match whence {
            0 => SeekFrom::Start(offset as u64),
            1 => SeekFrom::Current(offset),
            2 => SeekFrom::End(offset),
            3 => SeekFrom::Data(offset as u64),
            4 => SeekFrom::Hole(offset as u64),
            _ => return Err(io::ErrorKind::InvalidInput.into()),
        };
        Ok(fs::seek(&self.0, to)?)
    }

    #[allow(clippy::useless_conversion, reason = "the width of a mode differs by system")]
    pub fn entries(&self) -> io::Result<Vec<Entry>> {
        let entry = |entry: fs::DirEntry| {
            let kind = Some(entry.file_type()).filter(|&kind| kind != fs::FileType::Unknown);
            let kind = kind.map_or(0, |kind| u32::from(kind.as_raw_mode()) & S_IFMT);
            Entry { name: entry.file_name().to_bytes().into(), inode: entry.ino(), kind }
        };
        fs::Dir::read_from(&self.0)?.map(|found| Ok(entry(found?))).collect()
    }

    /// Where it is now, after any rename.
    pub fn path(&self) -> io::Result<PathBuf> {
        cfg_select! {
            target_os = "macos" => Ok(crate::platform::process::os_string(fs::getpath(&self.0)?.as_bytes()).into()),
            _ => std::fs::read_link(format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&self.0))),
        }
    }
}

impl Place {
    pub fn start(&self) -> BorrowedFd<'_> {
        self.folder.as_ref().map_or(fs::CWD, |folder| folder.0.as_fd())
    }

    pub fn at_flags(&self) -> AtFlags {
        if self.follows { AtFlags::empty() } else { AtFlags::SYMLINK_NOFOLLOW }
    }

    pub fn open(&self, flags: u32, mode: u32) -> io::Result<Handle> {
        if !cfg!(target_os = "linux") && flags & O_TMPFILE != 0 {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let flags = host_flags(flags | if self.follows { 0 } else { O_NOFOLLOW }) | OFlags::CLOEXEC;
        Ok(fs::openat(self.start(), &self.name, flags, Mode::from_raw_mode(mode as _))?.into())
    }

    pub fn status(&self) -> io::Result<Status> {
        Ok(status(fs::statat(self.start(), &self.name, self.at_flags())?))
    }

    /// `wanted` has the bits of a mode's lowest digit.
    pub fn check_access(&self, wanted: u32, by_effective_ids: bool) -> io::Result<()> {
        if !self.follows && self.read_link().is_ok() {
            return Ok(());
        }
        let flags = if by_effective_ids { AtFlags::EACCESS } else { AtFlags::empty() };
        Ok(fs::accessat(self.start(), &self.name, Access::from_bits_retain(wanted as _), flags)?)
    }

    pub fn read_link(&self) -> io::Result<Vec<u8>> {
        Ok(fs::readlinkat(self.start(), &self.name, Vec::new())?.into_bytes())
    }

    pub fn make_folder(&self, mode: u32) -> io::Result<()> {
        Ok(fs::mkdirat(self.start(), &self.name, Mode::from_raw_mode(mode as _))?)
    }

    pub fn remove(&self, is_folder: bool) -> io::Result<()> {
        Ok(fs::unlinkat(self.start(), &self.name, if is_folder { AtFlags::REMOVEDIR } else { AtFlags::empty() })?)
    }

    pub fn rename(&self, to: &Self, flags: u32) -> io::Result<()> {
        let flags = match flags {
            0 => return Ok(fs::renameat(self.start(), &self.name, to.start(), &to.name)?),
            1 => fs::RenameFlags::NOREPLACE,
            2 => fs::RenameFlags::EXCHANGE,
            _ => return Err(io::ErrorKind::InvalidInput.into()),
        };
        Ok(fs::renameat_with(self.start(), &self.name, to.start(), &to.name, flags)?)
    }
}

#[allow(clippy::unnecessary_cast, reason = "the fields' types differ by system")]
fn status(stat: fs::Stat) -> Status {
    let device = |number| [fs::major(number), fs::minor(number)];
    let times =
        [(stat.st_atime, stat.st_atime_nsec), (stat.st_mtime, stat.st_mtime_nsec), (stat.st_ctime, stat.st_ctime_nsec)];
    Status {
        device: device(stat.st_dev),
        inode: stat.st_ino,
        mode: stat.st_mode as u32,
        links: stat.st_nlink as u32,
        owner: [stat.st_uid, stat.st_gid],
        special_device: device(stat.st_rdev),
        size: stat.st_size as u64,
        block_bytes: stat.st_blksize as u32,
        blocks: stat.st_blocks as u64,
        times: times.map(|(seconds, nanoseconds)| (seconds as i64, nanoseconds as u32)),
    }
}
