//! The flags of `open`, and the types of file.

pub const O_ACCMODE: u32 = 3;
pub const O_RDONLY: u32 = 0;
pub const O_WRONLY: u32 = 1;
pub const O_RDWR: u32 = 2;
pub const O_APPEND: u32 = 0x8;
pub const O_NONBLOCK: u32 = 0x80;
pub const O_CREAT: u32 = 0x100;
pub const O_TRUNC: u32 = 0x200;
pub const O_EXCL: u32 = 0x400;
pub const O_NOCTTY: u32 = 0x800;
pub const O_DIRECTORY: u32 = 0x1_0000;
pub const O_NOFOLLOW: u32 = 0x2_0000;
pub const O_CLOEXEC: u32 = 0x8_0000;
pub const O_PATH: u32 = 0x20_0000;
/// It comes with `O_DIRECTORY`.
pub const O_TMPFILE: u32 = 0x40_0000;

/// The type bits of a mode, which are the same on every Unix.
pub const S_IFMT: u32 = 0o17_0000;
pub const S_IFIFO: u32 = 0o01_0000;
pub const S_IFCHR: u32 = 0o02_0000;
pub const S_IFDIR: u32 = 0o04_0000;
pub const S_IFREG: u32 = 0o10_0000;
pub const S_IFLNK: u32 = 0o12_0000;
