//! The calls that need a Unix host, and all that ties a guest which owns the process to that process.

mod attributes;
mod clocks;
mod exec;
mod files;
#[cfg(target_os = "linux")]
mod ipc;
mod processes;
mod signals;
mod terminal;
#[cfg(target_os = "linux")]
mod timers;

use std::ffi::OsString;
use std::io::{self, PipeWriter};
use std::os::fd::{BorrowedFd, FromRawFd, OwnedFd};

use rustix::io::{FdFlags, fcntl_dupfd_cloexec, fcntl_getfd, fcntl_setfd};

pub use self::clocks::{exchange_timer, read_clock, usage};
pub use self::processes::exchange_limit;
pub use self::signals::poll;
use super::descriptors::{Description, Descriptors, Kind};
use super::handle::Handle;
use super::identity::{CLONE_THREAD, Handover};
use super::limits::{APPLIED_HERE, RLIMIT_NOFILE};
use super::lookup::{AT_EMPTY_PATH, AT_FDCWD, AT_SYMLINK_NOFOLLOW};
use super::numbers::Number::{self, *};
use super::time::Form::{Microseconds, Nanoseconds, Wide};
use super::{Call, Kernel, Outcome, Reply, Signal};
use crate::host::WholeProcess;

#[derive(Default)]
pub struct State {
    /// The command that runs a MIPS executable. A built executable has none.
    launcher: Option<Vec<OsString>>,
    /// After `vfork`, the pipe on which the parent waits for what the child has done to their memory.
    pub waiting_parent: Option<PipeWriter>,
    has_made_a_call: bool,
    /// Whether the command wants to wind up before a signal such as Ctrl-C's ends the process.
    defers_ending: bool,
    has_record_locks: bool,
    /// The host's POSIX timers, by the guest's ids.
    #[cfg(target_os = "linux")]
    timers: Vec<Option<usize>>,
    /// The first page and the end of each attached segment of shared memory.
    #[cfg(target_os = "linux")]
    segments: Vec<std::ops::Range<u32>>,
}

/// The result of a call of the C library's that gives -1 for an error.
pub fn checked<T: PartialEq + From<i8>>(result: T) -> Outcome<T> {
    if result == T::from(-1) { Err(io::Error::last_os_error().into()) } else { Ok(result) }
}

impl Kernel {
    /// Gives the guest the descriptors, limits and signal settings that this process was started with.
    pub(super) fn take_over(&mut self, process: WholeProcess) {
        self.owns_process = true;
        match process {
            WholeProcess::Run { launcher } => self.posix.launcher = Some(launcher),
            WholeProcess::Built { name } => (self.first_argument, self.own_file) = (name, std::env::current_exe().ok()),
        }
        let handover = Handover::of_this_process();
        self.inherit_signals(handover.as_ref().is_some_and(|it| it.ignores_pipe));
        if let Some(Handover { is_child, first_argument, .. }) = handover {
            (self.is_child, self.first_argument) = (is_child, first_argument);
        }
        for resource in APPLIED_HERE {
            let limit = &mut self.limits.0[resource as usize];
            *limit = exchange_limit(resource, None).unwrap_or(*limit);
        }
        // mariner's own descriptors must not count against the guest's limit.
        let _ = exchange_limit(RLIMIT_NOFILE, Some([self.limits.0[RLIMIT_NOFILE as usize][1]; 2]));
        self.descriptors = inherited_descriptors();
    }
}

/// The standard streams are copied, since mariner still has to report. All else that is not close-on-exec, as all of
/// mariner's own files are, is taken over.
fn inherited_descriptors() -> Descriptors {
    let listed = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let others = listed.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(|&number| number > 2);
    let mut table = Descriptors::default();
    for number in (0..3).chain(others).collect::<Vec<i32>>() {
        // SAFETY: the number is only asked about, which does no harm if it has been closed since it was listed.
        let inherited = unsafe { BorrowedFd::borrow_raw(number) };
        let descriptor = match fcntl_getfd(inherited) {
            Ok(_) if number < 3 => fcntl_dupfd_cloexec(inherited, 3).ok(),
            Ok(flags) if flags.is_empty() && fcntl_setfd(inherited, FdFlags::CLOEXEC).is_ok() => {
                // SAFETY: the process was started with it, and nothing else here knows of it.
                Some(unsafe { OwnedFd::from_raw_fd(number) })
            }
            _ => None,
        };
        if let Some(handle) = descriptor.map(Handle::from) {
            let flags = handle.flags().unwrap_or(0);
            let mut description = Description::new(Kind::Host(handle.into()), flags);
            description.standard = Some(number as usize).filter(|&number| number < 3);
            table.set(number as u32, description.into(), false);
        }
    }
    table
}

impl Call<'_> {
    /// `None` for a call that is the same on every host.
    pub(super) fn dispatch_to_host(&mut self, call: Number, arguments: [u32; 6]) -> Option<Outcome<Reply>> {
        let [a, b, c, d, e, f] = arguments;
        if self.kernel.owns_process && !std::mem::replace(&mut self.kernel.posix.has_made_a_call, true) {
            self.take_over_requests();
        }
        let value = match call {
            pipe => return Some(self.make_pipe(0).map(|[reader, writer]| Reply::Pair(reader, writer))),
            pipe2 => self.make_pipe_at(a, b),
            flock => self.lock_file(a, b),
            #[cfg(target_os = "linux")]
            fallocate => self.allocate_file(a, b, [self.pair(c, d), self.pair(e, f)]),
            link => self.link((AT_FDCWD, a), (AT_FDCWD, b), 0),
            linkat => self.link((a, b), (c, d), e),
            symlink => self.make_link(a, (AT_FDCWD, b)),
            symlinkat => self.make_link(a, (b, c)),
            mknod => self.make_node((AT_FDCWD, a), b, c),
            mknodat => self.make_node((a, b), c, d),
            chmod => self.set_mode((AT_FDCWD, a), 0, b),
            fchmod => self.set_mode((a, 0), AT_EMPTY_PATH, b),
            fchmodat => self.set_mode((a, b), 0, c),
            chown => self.set_owner((AT_FDCWD, a), 0, [b, c]),
            lchown => self.set_owner((AT_FDCWD, a), AT_SYMLINK_NOFOLLOW, [b, c]),
            fchown => self.set_owner((a, 0), AT_EMPTY_PATH, [b, c]),
            fchownat => self.set_owner((a, b), e, [c, d]),
            utime => self.set_times((AT_FDCWD, a), 0, b, None),
            utimes => self.set_times((AT_FDCWD, a), 0, b, Some(Microseconds)),
            futimesat => self.set_times((a, b), 0, c, Some(Microseconds)),
            utimensat => self.set_times((a, b), d, c, Some(Nanoseconds)),
            utimensat_time64 => self.set_times((a, b), d, c, Some(Wide)),
            statfs => self.tell_file_system((AT_FDCWD, a), 0, b, false),
            fstatfs => self.tell_file_system((a, 0), AT_EMPTY_PATH, b, false),
            statfs64 => self.tell_file_system((AT_FDCWD, a), 0, c, true),
            fstatfs64 => self.tell_file_system((a, 0), AT_EMPTY_PATH, c, true),

            _ if !self.kernel.owns_process => return None,
            // All that a child has to say, its parent says.
            exit | exit_group if crate::platform::process::forks() > 0 => {
                self.release_parent();
                // SAFETY: this runs no code of the process's.
                unsafe { libc::_exit(a as i32) }
            }
            fork => return Some(self.fork(Signal::CHLD.0, 0, [0; 2])),
            clone if a & CLONE_THREAD == 0 => return Some(self.fork(a, b, [c, e])),
            execve => self.execute((AT_FDCWD, a), b, c, 0),
            execveat => self.execute((a, b), c, d, e),
            waitpid => self.wait_for_child(a, b, c, 0),
            wait4 => self.wait_for_child(a, b, c, d),
            waitid => self.wait_with_info([a, b], c, d),
            getgroups => self.tell_groups(a, b),
            setgroups => self.set_groups(a, b),
            sync => {
                rustix::fs::sync();
                Ok(0)
            }
            #[cfg(target_os = "linux")]
            _ => match call {
                syncfs => self.synchronise(a, |file| Ok(rustix::fs::syncfs(file)?)),
                memfd_create => self.make_memory_file(a, b),
                timer_create => self.create_timer(a, b, c),
                timer_delete => self.delete_timer(a),
                timer_getoverrun => self.timer_overrun(a),
                timer_gettime => self.tell_timer(a, b, Nanoseconds),
                timer_gettime64 => self.tell_timer(a, b, Wide),
                timer_settime => self.start_timer(a, b, [c, d], Nanoseconds),
                timer_settime64 => self.start_timer(a, b, [c, d], Wide),
                _ => self.dispatch_ipc(call, arguments).or_else(|| processes::dispatch_plain(call, [a, b, c]))?,
            },
            #[cfg(not(target_os = "linux"))]
            _ => processes::dispatch_plain(call, [a, b, c]).inspect(|_| _ = f)?,
        };
        Some(value.map(Reply::Value))
    }
}
