//! The host's open files and folders, and the names in those folders. Flags and modes here are the guest's.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "other.rs")]
mod system;

use std::sync::Arc;

pub use system::{Handle, read_at, write_at};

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
