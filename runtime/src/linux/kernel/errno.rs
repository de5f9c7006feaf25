//! Error numbers, as MIPS has them.

use std::io::{self, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Errno(pub u32);

macro_rules! errors {
    ($($name:ident $number:literal)*; on Linux: $($linux_name:ident $linux_number:literal)*) => {
        $(#[allow(dead_code, reason = "some come only from the host")] pub const $name: Errno = Errno($number);)*

        #[cfg(unix)]
        fn from_host(number: i32) -> Option<Errno> {
            match number {
                $(libc::$name => Some($name),)*
                $(#[cfg(target_os = "linux")] libc::$linux_name => Some(Errno($linux_number)),)*
                _ => None,
            }
        }
    };
}

errors! {
    EPERM 1 ENOENT 2 ESRCH 3 EINTR 4 EIO 5 ENXIO 6 E2BIG 7 ENOEXEC 8 EBADF 9 ECHILD 10 EAGAIN 11 ENOMEM 12 EACCES 13
    EFAULT 14 ENOTBLK 15 EBUSY 16 EEXIST 17 EXDEV 18 ENODEV 19 ENOTDIR 20 EISDIR 21 EINVAL 22 ENFILE 23 EMFILE 24
    ENOTTY 25 ETXTBSY 26 EFBIG 27 ENOSPC 28 ESPIPE 29 EROFS 30 EMLINK 31 EPIPE 32 EDOM 33 ERANGE 34 ENOMSG 35 EIDRM 36
    EDEADLK 45 ENOLCK 46 ENODATA 61 EPROTO 71 EBADMSG 77 ENAMETOOLONG 78 EOVERFLOW 79 EILSEQ 88 ENOSYS 89 ELOOP 90
    ENOTEMPTY 93 EDESTADDRREQ 96 EMSGSIZE 97 EOPNOTSUPP 122 ECONNRESET 131 ENOBUFS 132 ENOTCONN 134 ETIMEDOUT 145
    ECONNREFUSED 146 ESTALE 151 ECANCELED 158 EDQUOT 1133;
    on Linux: EBADFD 81 ELIBBAD 84 EUCLEAN 135 EREMOTEIO 140 ENOMEDIUM 159 ENOKEY 161
}

impl From<io::Error> for Errno {
    fn from(error: io::Error) -> Self {
        #[cfg(unix)]
        if let Some(known) = error.raw_os_error().and_then(from_host) {
            return known;
        }
        match error.kind() {
            ErrorKind::NotFound => ENOENT,
            ErrorKind::PermissionDenied => EACCES,
            ErrorKind::AlreadyExists => EEXIST,
            ErrorKind::NotADirectory => ENOTDIR,
            ErrorKind::IsADirectory => EISDIR,
            ErrorKind::InvalidInput => EINVAL,
            ErrorKind::InvalidFilename => ENAMETOOLONG,
            ErrorKind::NotSeekable => ESPIPE,
            ErrorKind::OutOfMemory => ENOMEM,
            ErrorKind::WouldBlock => EAGAIN,
            ErrorKind::Unsupported => EOPNOTSUPP,
            ErrorKind::ResourceBusy => EBUSY,
            ErrorKind::CrossesDevices => EXDEV,
            ErrorKind::FileTooLarge => EFBIG,
            ErrorKind::StorageFull => ENOSPC,
            ErrorKind::ReadOnlyFilesystem => EROFS,
            ErrorKind::BrokenPipe => EPIPE,
            ErrorKind::DirectoryNotEmpty => ENOTEMPTY,
            ErrorKind::QuotaExceeded => EDQUOT,
            _ => EIO,
        }
    }
}

#[cfg(unix)]
impl From<rustix::io::Errno> for Errno {
    fn from(error: rustix::io::Errno) -> Self {
        io::Error::from(error).into()
    }
}
