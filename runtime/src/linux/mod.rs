//! Linux for one process with one thread, on MIPS with the o32 ABI.
//!
//! Numbers, flags and structures are those of MIPS, whatever the host is. All that a call does outside the process goes
//! through its [`Host`].

mod descriptors;
mod errno;
mod execute;
mod files;
mod float;
mod identity;
mod interpreter;
mod memory;
mod metadata;
mod names;
pub mod pages;
mod paths;
mod signals;
mod start;
mod time;

use std::collections::BTreeSet;
use std::path::PathBuf;

use self::descriptors::Descriptors;
use self::errno::Errno;
use self::identity::Entropy;
use self::memory::AddressSpace;
pub use self::memory::STACK;
pub use self::names::name;
use self::paths::CURRENT_FOLDER;
use self::signals::Signals;
pub use self::signals::signal_name;
use crate::image::Address;
use crate::linux::pages::Pages;
use crate::mips::{Processor, Register, RegisterSet};
use crate::{Ending, Host, Interruption};

/// What a system call may read. Arguments after the fourth are on the stack.
pub fn registers_read() -> RegisterSet {
    [Register::V0, Register::A0, Register::A1, Register::A2, Register::A3, Register::SP].into_iter().collect()
}

/// The result, and whether it is an error's number.
pub fn registers_written() -> RegisterSet {
    [Register::V0, Register::A3].into_iter().collect()
}

pub fn is_exit(number: u32) -> bool {
    matches!(name(number), Some("exit" | "exit_group"))
}

/// What the processor and the kernel keep for the thread beside its registers. Translated code shares it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Thread {
    /// What `rdhwr $29` gives.
    pub pointer: u32,
    /// Coprocessor 1's control and status register, without the condition flags.
    pub float_status: u32,
    /// The address of the last `ll` with its lowest bit set, or 0 if an `sc` would fail.
    pub link: u32,
}

pub struct Process {
    pub processor: Processor,
    pub thread: Thread,
    pub memory: Pages,
    pub host: Host,
    pub(crate) fingerprint: u64,
    text: interpreter::DecodedText,
    event: Option<interpreter::Event>,
    kernel: Box<Kernel>,
}

crate::mips::processor::dereference_to_processor!(Process);

struct Kernel {
    space: AddressSpace,
    descriptors: Descriptors,
    /// The working folder, as the host names it.
    folder: PathBuf,
    creation_mask: u32,
    signals: Signals,
    entropy: Entropy,
    started: time::Start,
    /// The calls that have been refused, each of which gets one note.
    refused: BTreeSet<u32>,
}

enum Failure {
    Error(Errno),
    Stop(Interruption),
}

impl<T: Into<Interruption>> From<T> for Failure {
    fn from(stop: T) -> Self {
        Self::Stop(stop.into())
    }
}

impl From<Errno> for Failure {
    fn from(error: Errno) -> Self {
        Self::Error(error)
    }
}

type Outcome<T = u32> = Result<T, Failure>;

/// One system call in progress.
struct Call<'a> {
    process: &'a mut Kernel,
    pages: &'a mut Pages,
    host: &'a mut Host,
    thread: &'a mut Thread,
}

impl Process {
    /// The word at an aligned address, read without any effect on the process.
    pub fn peek(&self, address: Address) -> Option<u32> {
        self.memory.read(address, 4)
    }

    /// The numbers of the system calls that it has asked for, and mariner lacks.
    pub fn refused_calls(&self) -> impl Iterator<Item = u32> {
        self.kernel.refused.iter().copied()
    }

    pub fn syscall(&mut self) -> Result<(), Interruption> {
        if self.host.is_overdue() {
            return Err(Ending::TimeLimit.into());
        }
        let number = self.get(Register::V0);
        let arguments = std::array::from_fn(|index| match index as u32 {
            index @ 0..4 => self.get(Register::general(4 + index)),
            index => self.memory.read(Address(self.get(Register::SP)).offset(4 * index as i32), 4).unwrap_or(0),
        });
        let (process, pages) = (&mut *self.kernel, &mut self.memory);
        self.thread.link = 0;
        let outcome =
            Call { process, pages, host: &mut self.host, thread: &mut self.thread }.perform(number, arguments);
        let (result, failed) = match outcome {
            Ok(result) => (result, false),
            Err(Failure::Error(Errno(number))) => (number, true),
            Err(Failure::Stop(stop)) => return Err(stop),
        };
        self.set(Register::V0, result);
        self.set(Register::A3, failed.into());
        Ok(())
    }
}

impl Call<'_> {
    fn perform(&mut self, number: u32, [a, b, c, d, e, f]: [u32; 6]) -> Outcome {
        const NO_FOLLOW: u32 = metadata::NO_FOLLOW;
        // A 64-bit argument takes an even register and the next.
        let wide = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        match name(number).unwrap_or_default() {
            "exit" | "exit_group" => Err(Ending::Exit(a as u8).into()),

            "read" => self.read(a, b, c, None),
            "write" => self.write(a, b, c, None),
            "pread64" => self.read(a, b, c, Some(wide(e, f))),
            "pwrite64" => self.write(a, b, c, Some(wide(e, f))),
            "readv" => self.each_buffer(b, c, |call, buffer, length| call.read(a, buffer, length, None)),
            "writev" => self.each_buffer(b, c, |call, buffer, length| call.write(a, buffer, length, None)),
            "lseek" => {
                i32::try_from(self.seek(a, (b as i32).into(), c)?).map(|at| at as u32).or(Err(Errno::OVERFLOW.into()))
            }
            "_llseek" => self.seek(a, wide(c, b) as i64, e).and_then(|at| self.put(d, &at.to_le_bytes())),
            "ftruncate" => self.truncate(a, b.into()),
            "ftruncate64" => self.truncate(a, wide(c, d)),
            "fsync" | "fdatasync" | "fadvise64" => Ok(self.process.descriptors.get(a).map(|_| 0)?),
            // The caller then copies with read and write.
            "sendfile" | "sendfile64" | "copy_file_range" => Err(Errno::INVALID.into()),
            "close" => Ok(self.process.descriptors.close(a).map(|()| 0)?),
            "dup" => Ok(self.process.descriptors.duplicate(a, 0)?),
            "dup2" | "dup3" => Ok(self.process.descriptors.duplicate_to(a, b)?),
            "fcntl" | "fcntl64" => self.control_descriptor(a, b, c),
            "ioctl" => self.control_device(a, b, c),

            "open" => self.open(CURRENT_FOLDER, a, b, c),
            "openat" => self.open(a, b, c, d),
            "getdents64" => self.list_folder(a, b, c),
            "getcwd" => self.working_folder(a, b),
            "chdir" => self.change_folder(a),
            "mkdir" => self.make_folder(CURRENT_FOLDER, a),
            "mkdirat" => self.make_folder(a, b),
            "unlink" => self.remove(CURRENT_FOLDER, a, false),
            "rmdir" => self.remove(CURRENT_FOLDER, a, true),
            "unlinkat" => self.remove(a, b, c != 0),
            "rename" => self.rename([(CURRENT_FOLDER, a), (CURRENT_FOLDER, b)]),
            "renameat" => self.rename([(a, b), (c, d)]),
            "readlink" => self.read_link(CURRENT_FOLDER, a, b, c),
            "readlinkat" => self.read_link(a, b, c, d),
            "umask" => Ok(std::mem::replace(&mut self.process.creation_mask, a & 0o777)),
            "access" => self.check_access(CURRENT_FOLDER, a, b),
            "faccessat" | "faccessat2" => self.check_access(a, b, c),
            "statx" => self.status(a, Some(b), c).and_then(|status| self.put(e, &status.statx())),
            "stat64" => self.status(CURRENT_FOLDER, Some(a), 0).and_then(|status| self.put(b, &status.stat64())),
            "lstat64" => self.status(CURRENT_FOLDER, Some(a), NO_FOLLOW).and_then(|it| self.put(b, &it.stat64())),
            "fstat64" => self.status(a, None, 0).and_then(|status| self.put(b, &status.stat64())),
            "fstatat64" => self.status(a, Some(b), d).and_then(|status| self.put(c, &status.stat64())),

            "brk" => Ok(self.move_break(a)),
            "mmap" => self.map([a, b, c, d, e], f.into()),
            "mmap2" => self.map([a, b, c, d, e], u64::from(f) << 12),
            "mremap" => self.remap(a, b, c, d),
            "munmap" => self.unmap(a, b),
            "mprotect" => self.protect(a, b, c),
            "madvise" => self.advise(a, b, c),

            "clock_gettime" => self.tell_time(a, b, 4),
            "clock_gettime64" => self.tell_time(a, b, 8),
            "clock_getres" => self.put_if_asked(b, &words(&[0, 1])),
            "clock_getres_time64" => self.put_if_asked(b, &words(&[0, 0, 1, 0])),
            "gettimeofday" => self.time_of_day(a),
            "time" => self.seconds(a),
            "times" => self.ticks(a),
            "getrusage" => self.usage(b),
            "nanosleep" => self.sleep(0, 0, a, 4),
            "clock_nanosleep" => self.sleep(a, b, c, 4),
            "clock_nanosleep_time64" => self.sleep(a, b, c, 8),

            "rt_sigaction" => self.set_action(a, b, c),
            "rt_sigprocmask" => self.set_mask(a, b, c),
            "kill" | "tkill" => self.send_signal(a, b),
            "tgkill" => self.send_signal(b, c),
            "futex" | "futex_time64" => self.futex(a, b, c),

            "set_thread_area" => {
                self.thread.pointer = a;
                Ok(0)
            }
            "getpid" | "gettid" | "set_tid_address" => Ok(identity::PROCESS),
            "getppid" => Ok(1),
            "getuid" | "geteuid" | "getgid" | "getegid" => Ok(identity::USER),
            "setuid" | "setgid" if a == identity::USER => Ok(0),
            "setuid" | "setgid" => Err(Errno::NOT_PERMITTED.into()),
            "getgroups" => Ok(0),
            "getrlimit" => self.put(b, &words(&[identity::limit(a).unwrap_or(i32::MAX as u32); 2])),
            "prlimit64" => {
                self.put_if_asked(d, &[identity::limit(b).map_or(u64::MAX, u64::from).to_le_bytes(); 2].concat())
            }
            "getrandom" => self.random_bytes(a, b),
            "uname" => self.put(a, &identity::system_name()),
            "sysinfo" => self.put(a, &identity::system_information()),
            "sched_getaffinity" => self.put(c, &words(&[1])).map(|_| 4),
            // With one thread and no cache, there is nothing for these to do.
            "set_robust_list" | "sigaltstack" | "prctl" | "sched_yield" | "cacheflush" => Ok(0),
            // The C library asks for this as it starts, and does without.
            "rseq" => Err(Errno::NO_SYSTEM_CALL.into()),
            name => self.refuse(number, name),
        }
    }

    fn refuse(&mut self, number: u32, name: &str) -> Outcome {
        const MOST_NOTES: usize = 1000;
        if self.process.refused.len() < MOST_NOTES && self.process.refused.insert(number) {
            let call = if name.is_empty() { number.to_string() } else { format!("`{name}`") };
            let note = format!("note: mariner has no system call {call}, so it fails with ENOSYS\n");
            self.host.print_error(note.as_bytes())?;
        }
        Err(Errno::NO_SYSTEM_CALL.into())
    }

    fn take(&self, address: u32, length: usize) -> Outcome<Vec<u8>> {
        Ok(self.pages.copy_out(Address(address), length).ok_or(Errno::FAULT)?)
    }

    fn take_words<const N: usize>(&self, address: u32) -> Outcome<[u32; N]> {
        let bytes = self.take(address, 4 * N)?;
        Ok(std::array::from_fn(|index| u32::from_le_bytes(bytes.as_chunks().0[index])))
    }

    /// Gives 0, as most calls that fill a structure do.
    fn put(&mut self, address: u32, bytes: &[u8]) -> Outcome {
        Ok(self.pages.copy_in(Address(address), bytes).map(|()| 0).ok_or(Errno::FAULT)?)
    }

    fn put_if_asked(&mut self, address: u32, bytes: &[u8]) -> Outcome {
        if address == 0 { Ok(0) } else { self.put(address, bytes) }
    }
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
