//! Children, and the process's ids and limits. A guest's process is one of the host's.

use std::io::{Read, Write};
use std::mem;

use super::checked;
use super::clocks::from_host_usage;
use super::signals::from_host_info;
use crate::linux::kernel::errno::{EINVAL, ENOSYS};
use crate::linux::kernel::limits::Limit;
use crate::linux::kernel::numbers::Number;
use crate::linux::kernel::{Call, Outcome, Reply, Signal};
use crate::linux::pages::Journal;
use crate::platform::{process, signals};

const CLONE_VM: u32 = 0x100;
const CLONE_VFORK: u32 = 0x4000;
const CLONE_PARENT_SETTID: u32 = 0x10_0000;
const CLONE_CHILD_CLEARTID: u32 = 0x20_0000;
const CLONE_CHILD_SETTID: u32 = 0x100_0000;

impl Call<'_> {
    /// `clone`, for a child that has its own memory or that borrows the parent's as after `vfork`.
    ///
    /// A borrower also gets a copy, but keeps a journal. When it executes a program or ends, it sends the pages that it
    /// has changed to the parent, which has been waiting. That is how `posix_spawn` learns of an error.
    pub(super) fn fork(&mut self, flags: u32, stack: u32, [parent_id, child_id]: [u32; 2]) -> Outcome<Reply> {
        let has = |flag: u32| flags & flag != 0;
        let known = CLONE_VM | CLONE_VFORK | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID | CLONE_CHILD_SETTID;
        if flags & !known != Signal::CHLD.0 || has(CLONE_VM) && !has(CLONE_VFORK) {
            return Err(self.refuse(Number::clone as u32, "mariner does not run threads", ENOSYS));
        }
        self.host.files.permit_change()?;
        let pipe = has(CLONE_VFORK).then(std::io::pipe).transpose()?;
        let child = signals::blocked(|| {
            process::fork().inspect(|&child| {
                if child == 0 {
                    self.become_child()
                }
            })
        })?;
        if child == 0 {
            self.kernel.posix.waiting_parent = pipe.map(|(_, writer)| writer);
            if has(CLONE_VM) {
                self.memory.begin_journal();
            }
            // Linux too passes over an id that cannot be written.
            let _ = self.put_words(if has(CLONE_CHILD_SETTID) { child_id } else { 0 }, &[std::process::id()]);
            return Ok(if stack == 0 { Reply::Value(0) } else { Reply::Child { stack_pointer: stack } });
        }
        let _ = self.put_words(if has(CLONE_PARENT_SETTID) { parent_id } else { 0 }, &[child]);
        if let Some((mut reader, writer)) = pipe {
            drop(writer);
            let mut bytes = Vec::new();
            reader.read_to_end(&mut bytes)?;
            let mut rest = &bytes[..];
            while let Ok(((mut changes, heap_end), after)) = postcard::take_from_bytes::<(Journal, u32)>(rest) {
                self.memory.swap_journal(&mut changes)?;
                (self.kernel.space.heap_end, rest) = (heap_end, after);
            }
        }
        Ok(Reply::Value(child))
    }

    fn become_child(&mut self) {
        self.kernel.is_child = true;
        self.kernel.reset_signals_in_child();
        self.memory.take_journal();
        #[cfg(target_os = "linux")]
        self.kernel.posix.timers.clear();
    }

    pub(in crate::linux::kernel) fn send_changes_to_parent(&mut self) {
        if let Some(pipe) = &mut self.kernel.posix.waiting_parent {
            let message = postcard::to_allocvec(&(self.memory.changes(), self.kernel.space.heap_end));
            // A parent that has been killed needs nothing.
            let _ = pipe.write_all(&message.expect("pages are plain data"));
        }
    }

    /// `wait4`.
    pub(super) fn wait_for_child(
        &mut self,
        process: u32,
        status_address: u32,
        options: u32,
        usage_address: u32,
    ) -> Outcome {
        let (mut status, options) = (0, wait_options(options, libc::WUNTRACED)?);
        // SAFETY: all zeros is a valid `rusage`, and the call only writes that and the status.
        let (child, usage) = unsafe {
            let mut usage = mem::zeroed();
            (checked(libc::wait4(process as i32, &mut status, options, &mut usage))?, usage)
        };
        if child != 0 {
            let status = match () {
                () if libc::WIFEXITED(status) => (libc::WEXITSTATUS(status) as u32) << 8,
                () if libc::WIFCONTINUED(status) => 0xffff,
                () if libc::WIFSTOPPED(status) => Signal::of_host(libc::WSTOPSIG(status)).0 << 8 | 0x7f,
                () => Signal::of_host(libc::WTERMSIG(status)).0 | u32::from(libc::WCOREDUMP(status)) << 7,
            };
            self.put_if_asked(status_address, &self.record().word(status))?;
            self.put_if_asked(usage_address, &from_host_usage(&usage).write(self.record()))?;
        }
        Ok(child as u32)
    }

    /// `waitid`.
    pub(super) fn wait_with_info(&mut self, [kind, id]: [u32; 2], address: u32, options: u32) -> Outcome {
        let kind = *[libc::P_ALL, libc::P_PID, libc::P_PGID].get(kind as usize).ok_or(EINVAL)?;
        // SAFETY: all zeros is a valid `siginfo_t`, and the call only writes to it.
        let info = unsafe {
            let mut info: libc::siginfo_t = mem::zeroed();
            checked(libc::waitid(kind, id, &mut info, wait_options(options, libc::WSTOPPED)?)).map(|_| info)?
        };
        self.put_if_asked(address, &from_host_info(&info).write(self.record()))
    }

    pub(super) fn tell_groups(&mut self, room: u32, address: u32) -> Outcome {
        let groups: Vec<u32> = rustix::process::getgroups()?.into_iter().map(|group| group.as_raw()).collect();
        match room as i32 {
            0 => Ok(groups.len() as u32),
            room if room < groups.len() as i32 => Err(EINVAL.into()),
            _ => self.put_words(address, &groups).map(|_| groups.len() as u32),
        }
    }

    pub(super) fn set_groups(&mut self, count: u32, address: u32) -> Outcome {
        let mut fields = self.take(address, 4 * usize::from(u16::try_from(count).or(Err(EINVAL))?))?;
        let groups: Vec<u32> = (0..count).map(|_| fields.word()).collect();
        // SAFETY: the groups are as many as is said.
        checked(unsafe { libc::setgroups(count as _, groups.as_ptr()) }).map(|_| 0)
    }
}

fn wait_options(options: u32, stopped: i32) -> Outcome<i32> {
    /// These choose among threads and the children of `clone`, of which there are none.
    const WALL_AND_WNOTHREAD: u32 = 0x6000_0000;
    let known =
        [(1, libc::WNOHANG), (2, stopped), (4, libc::WEXITED), (8, libc::WCONTINUED), (0x100_0000, libc::WNOWAIT)];
    let unknown = known.iter().fold(options & !WALL_AND_WNOTHREAD, |rest, (guest, _)| rest & !guest);
    let host = known.iter().filter(|(guest, _)| options & guest != 0).map(|(_, host)| host).sum();
    if unknown == 0 { Ok(host) } else { Err(EINVAL.into()) }
}

/// The calls that take and give only numbers, which mean the same on the host.
pub fn dispatch_plain(call: Number, [a, b, c]: [u32; 3]) -> Option<Outcome> {
    // SAFETY: none of these takes a pointer.
    let result = unsafe {
        match call {
            Number::umask => libc::umask(a as libc::mode_t & 0o777) as i32,
            Number::getppid => libc::getppid(),
            Number::getpgrp => libc::getpgrp(),
            Number::getpgid => libc::getpgid(a as i32),
            Number::setpgid => libc::setpgid(a as i32, b as i32),
            Number::getsid => libc::getsid(a as i32),
            Number::setsid => libc::setsid(),
            Number::setuid => libc::setuid(a),
            Number::setgid => libc::setgid(a),
            Number::setreuid => libc::setreuid(a, b),
            Number::setregid => libc::setregid(a, b),
            Number::setpriority => libc::setpriority(a as _, b, c as i32),
            #[cfg(target_os = "linux")]
            Number::setresuid => libc::setresuid(a, b, c),
            #[cfg(target_os = "linux")]
            Number::setresgid => libc::setresgid(a, b, c),
            // The C library would turn the kernel's number into another, in which -1 is no error.
            #[cfg(target_os = "linux")]
            Number::getpriority => libc::syscall(libc::SYS_getpriority, a, b) as i32,
            _ => return None,
        }
    };
    Some(checked(result).map(|result| result as u32))
}

/// Gives the host's limit as it was.
pub fn exchange_limit(resource: u32, new: Option<Limit>) -> Outcome<Limit> {
    use libc::{RLIM_INFINITY, RLIMIT_AS, RLIMIT_CORE, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_MEMLOCK};
    use libc::{RLIMIT_NOFILE, RLIMIT_NPROC, RLIMIT_RSS, RLIMIT_STACK};
    let first = [
        RLIMIT_CPU,
        RLIMIT_FSIZE,
        RLIMIT_DATA,
        RLIMIT_STACK,
        RLIMIT_CORE,
        RLIMIT_NOFILE,
        RLIMIT_AS,
        RLIMIT_RSS,
        RLIMIT_NPROC,
        RLIMIT_MEMLOCK,
    ];
    // The later ones have the same numbers on every Linux, and are not known elsewhere.
    let resource = first.get(resource as usize).copied().unwrap_or(resource as _);
    let mut old = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: this only writes the limit.
    checked(unsafe { libc::getrlimit(resource, &mut old) })?;
    if let Some([rlim_cur, rlim_max]) = new.map(|new| new.map(|it| if it == u64::MAX { RLIM_INFINITY } else { it })) {
        // SAFETY: this only reads the limit.
        checked(unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur, rlim_max }) })?;
    }
    Ok([old.rlim_cur, old.rlim_max].map(|it| if it == RLIM_INFINITY { u64::MAX } else { it }))
}
