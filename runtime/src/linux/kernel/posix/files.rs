//! Pipes, locks, and the other calls on descriptors that need a Unix host.

use std::fs::File;
use std::os::fd::{AsRawFd, OwnedFd};
use std::sync::Arc;

use rustix::fs::FlockOperation;

use super::checked;
use crate::linux::kernel::descriptors::{Description, Kind};
use crate::linux::kernel::errno::{EINVAL, ENOLCK, EOVERFLOW};
use crate::linux::kernel::flags::{O_CLOEXEC, O_NONBLOCK, O_RDONLY, O_WRONLY};
use crate::linux::kernel::handle::Handle;
use crate::linux::kernel::{Call, Outcome};

impl Call<'_> {
    fn add_descriptor(&mut self, number: u32, descriptor: OwnedFd, flags: u32) -> Outcome {
        let handle = Handle::from(descriptor);
        if (flags | self.forced_flags()) & O_NONBLOCK != 0 {
            handle.set_flags(O_NONBLOCK, 0)?;
        }
        let description = Description::new(Kind::Host(handle.into()), flags & !O_CLOEXEC);
        self.kernel.descriptors.set(number, description.into(), flags & O_CLOEXEC != 0);
        Ok(number)
    }

    pub(super) fn make_pipe(&mut self, flags: u32) -> Outcome<[u32; 2]> {
        if flags & !(O_CLOEXEC | O_NONBLOCK) != 0 {
            return Err(EINVAL.into());
        }
        let first = self.free_descriptor(0)?;
        let (second, (reader, writer)) = (self.free_descriptor(first + 1)?, std::io::pipe()?);
        Ok([
            self.add_descriptor(first, reader.into(), flags | O_RDONLY)?,
            self.add_descriptor(second, writer.into(), flags | O_WRONLY)?,
        ])
    }

    pub(super) fn make_pipe_at(&mut self, address: u32, flags: u32) -> Outcome {
        let ends = self.make_pipe(flags)?;
        self.put_words(address, &ends).inspect_err(|_| _ = ends.map(|end| self.close(end)))
    }

    #[cfg(target_os = "linux")]
    pub(super) fn make_memory_file(&mut self, name: u32, flags: u32) -> Outcome {
        use rustix::fs::MemfdFlags;
        let number = self.free_descriptor(0)?;
        let file =
            rustix::fs::memfd_create(self.take_path(name)?, MemfdFlags::from_bits_retain(flags) | MemfdFlags::CLOEXEC)?;
        self.add_descriptor(number, file, crate::linux::kernel::flags::O_RDWR | (O_CLOEXEC * (flags & 1)))
    }

    #[cfg(target_os = "linux")]
    pub(super) fn allocate_file(&mut self, descriptor: u32, mode: u32, [offset, length]: [i64; 2]) -> Outcome {
        let description = self.description(descriptor)?;
        let file = description.file().ok_or(crate::linux::kernel::errno::ENODEV)?;
        if offset < 0 || length <= 0 {
            return Err(EINVAL.into());
        }
        let growth = (offset as u64 + length as u64).saturating_sub(file.metadata()?.len());
        self.host.files.charge(if mode == 0 { growth } else { growth.max(length as u64) })?;
        rustix::fs::fallocate(file, rustix::fs::FallocateFlags::from_bits_retain(mode), offset as u64, length as u64)?;
        self.memory.doubt_files();
        Ok(0)
    }

    /// Does what closing a descriptor does beyond dropping the description.
    pub(in crate::linux::kernel) fn release_on_host(&mut self, description: &Arc<Description>) {
        let is_last = Arc::strong_count(description) == 1;
        // Closing any descriptor of a file ends the process's record locks on it.
        if self.kernel.posix.has_record_locks && !is_last {
            drop(description.file().map(File::try_clone));
        }
        // The other end of a pipe must see the stream close. Only the first process keeps one for its reports.
        if let Some(stream) = description.standard.filter(|&stream| is_last && (stream != 2 || self.kernel.is_child))
            && let Ok(null) = File::options().read(true).write(true).open("/dev/null")
        {
            // SAFETY: a standard stream stays open, as the standard library expects.
            unsafe { libc::dup2(null.as_raw_fd(), stream as i32) };
        }
    }

    /// `flock`.
    pub(super) fn lock_file(&mut self, descriptor: u32, operation: u32) -> Outcome {
        const LOCK_NB: u32 = 4;
        let (description, blocks) = (self.description(descriptor)?, operation & LOCK_NB == 0);
        let operation = match (operation & !LOCK_NB, blocks && self.kernel.owns_process) {
            (1, true) => FlockOperation::LockShared,
            (1, false) => FlockOperation::NonBlockingLockShared,
            (2, true) => FlockOperation::LockExclusive,
            (2, false) => FlockOperation::NonBlockingLockExclusive,
            (8, _) => FlockOperation::Unlock,
            _ => return Err(EINVAL.into()),
        };
        let file = description.file().filter(|_| !description.is_foreign).ok_or(ENOLCK)?;
        self.patiently(blocks, |_| Ok(rustix::fs::flock(file, operation).map(|()| 0)?))
    }

    /// The commands of `fcntl` that the host carries out.
    pub(in crate::linux::kernel) fn control_file(&mut self, file: &File, command: u32, argument: u32) -> Outcome {
        let by_process = [libc::F_GETLK, libc::F_SETLK, libc::F_SETLKW];
        let by_description = [libc::F_OFD_GETLK, libc::F_OFD_SETLK, libc::F_OFD_SETLKW];
        match command {
            // F_GETLK, F_SETLK and F_SETLKW; the same with 64-bit offsets; and those of an open file description.
            14 => self.lock_range(file, by_process, 0, argument, false),
            6 | 7 => self.lock_range(file, by_process, command - 5, argument, false),
            33..=35 => self.lock_range(file, by_process, command - 33, argument, true),
            36..=38 => self.lock_range(file, by_description, command - 36, argument, true),
            // F_SETPIPE_SZ, F_GETPIPE_SZ, F_ADD_SEALS and F_GET_SEALS have these numbers on every Linux.
            #[cfg(target_os = "linux")]
            // SAFETY: these take a number, or nothing.
            1031..=1034 => Ok(checked(unsafe { libc::fcntl(file.as_raw_fd(), command as i32, argument) })? as u32),
            _ => Err(EINVAL.into()),
        }
    }

    /// Does one of `commands`: to ask about a lock, to set it, or to wait until it can be set.
    fn lock_range(&mut self, file: &File, commands: [i32; 3], which: u32, address: u32, is_wide: bool) -> Outcome {
        let kinds = [libc::F_RDLCK, libc::F_WRLCK, libc::F_UNLCK].map(|kind| kind as libc::c_short);
        let mut fields = self.take(address, if is_wide { 28 } else { 20 })?;
        // SAFETY: all zeros is a valid `flock`.
        let mut lock: libc::flock = unsafe { std::mem::zeroed() };
        (lock.l_type, lock.l_whence) = (*kinds.get(usize::from(fields.half())).ok_or(EINVAL)?, fields.half() as i16);
        [lock.l_start, lock.l_len] = match is_wide {
            true => [fields.skip(4).long() as i64, fields.long() as i64],
            false => fields.words().map(|word| (word as i32).into()),
        };
        self.kernel.posix.has_record_locks = true;
        let command = commands[if self.kernel.owns_process { which } else { which.min(1) } as usize];
        // SAFETY: these commands take a pointer to a `flock`.
        self.patiently(which == 2, |_| checked(unsafe { libc::fcntl(file.as_raw_fd(), command, &raw mut lock) }))?;
        if which != 0 {
            return Ok(0);
        }
        let kind = kinds.iter().position(|&kind| kind == lock.l_type).unwrap_or(0);
        let record = self.record().half(kind as u16).half(lock.l_whence as u16);
        let narrow = |offset: i64| i32::try_from(offset).map(|it| it as u32).or(Err(EOVERFLOW));
        let record = match is_wide {
            true => record.word(0).long(lock.l_start as u64).long(lock.l_len as u64),
            false => record.words(&[narrow(lock.l_start)?, narrow(lock.l_len)?, 0]),
        };
        self.put(address, &record.word(lock.l_pid as u32))
    }
}
