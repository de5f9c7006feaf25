//! The host's open files and folders, and the names in those folders. Flags and modes here are the guest's.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "other.rs")]
mod system;

use std::sync::Arc;

pub use system::{Handle, read_at, write_at};

use super::flags::S_IFMT;

/// A path for the host to look up, from a folder or else from its own working folder.
#[derive(Clone)]
pub struct Place {
    pub folder: Option<Arc<Handle>>,
    pub name: Vec<u8>,
    /// Whether a link at its end is followed.
    pub follows: bool,
}

/// One name in a folder.
pub struct Entry {
    pub name: Vec<u8>,
    pub inode: u64,
    /// The type bits of its mode, or 0 if they are not known.
    pub kind: u32,
}

/// What the host keeps of a file.
#[derive(Default)]
pub struct Status {
    /// Major and minor, as the next device is.
    pub device: [u32; 2],
    pub special_device: [u32; 2],
    pub inode: u64,
    pub mode: u32,
    pub links: u32,
    /// The user and the group.
    pub owner: [u32; 2],
    pub size: u64,
    pub block_bytes: u32,
    pub blocks: u64,
    /// Of the last access, modification and change, in seconds and nanoseconds.
    pub times: [(i64, u32); 3],
}

impl Status {
    pub fn made_up(mode: u32) -> Self {
        Self { mode, links: 1, block_bytes: 4096, ..Self::default() }
    }

    pub fn is(&self, kind: u32) -> bool {
        self.mode & S_IFMT == kind
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        (self.device, self.inode) == (other.device, other.inode)
    }
}
