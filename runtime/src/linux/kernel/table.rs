//! The system calls that every host has, each with its arguments.

use super::errno::{ENOSYS, EOPNOTSUPP, EOVERFLOW, EPERM, ESRCH};
use super::flags::{O_CREAT, O_TRUNC, O_WRONLY};
use super::handle::Status;
use super::identity::{PROCESS, USER};
use super::lookup::{AT_EMPTY_PATH, AT_FDCWD, AT_SYMLINK_NOFOLLOW};
use super::numbers::Number::{self, *};
use super::records::joined;
use super::time::Form::{Microseconds, Nanoseconds, Wide};
use super::time::{CLOCK_MONOTONIC, CLOCK_REALTIME};
use super::{Call, Outcome, Reply};
use crate::Ending;

impl Call<'_> {
    pub(super) fn dispatch(&mut self, call: Number, arguments: [u32; 6]) -> Outcome<Reply> {
        #[cfg(unix)]
        if let Some(outcome) = self.dispatch_to_host(call, arguments) {
            return outcome;
        }
        let [a, b, c, d, e, f] = arguments;
        let signed = |word: u32| i64::from(word as i32);
        let value = match call {
            exit | exit_group => Err(Ending::Exit(a as u8).into()),

            read => self.read(a, &[[b, c]], None),
            write => self.write(a, &[[b, c]], None),
            pread64 => self.read(a, &[[b, c]], Some(self.pair(e, f))),
            pwrite64 => self.write(a, &[[b, c]], Some(self.pair(e, f))),
            readv => self.read(a, &self.buffers(b, c)?, None),
            writev => self.write(a, &self.buffers(b, c)?, None),
            preadv => self.read(a, &self.buffers(b, c)?, Some(joined(d, e))),
            pwritev => self.write(a, &self.buffers(b, c)?, Some(joined(d, e))),
            preadv2 if f == 0 => self.read(a, &self.buffers(b, c)?, Some(joined(d, e)).filter(|&at| at != -1)),
            pwritev2 if f == 0 => self.write(a, &self.buffers(b, c)?, Some(joined(d, e)).filter(|&at| at != -1)),
            sendfile => self.copy((b, c), (a, 0), d, 4),
            sendfile64 => self.copy((b, c), (a, 0), d, 8),
            copy_file_range => self.copy_range((a, b), (c, d), e, f),
            lseek => Ok(i32::try_from(self.seek(a, signed(b), c)?).or(Err(EOVERFLOW))? as u32),
            _llseek => self.seek(a, joined(c, b), e).and_then(|at| self.put(d, &self.record().long(at))),
            ftruncate => self.truncate(a, signed(b)),
            ftruncate64 => self.truncate(a, self.pair(c, d)),
            truncate => self.truncate_path(a, signed(b)),
            truncate64 => self.truncate_path(a, self.pair(c, d)),
            fsync => self.synchronise(a, std::fs::File::sync_all),
            fdatasync => self.synchronise(a, std::fs::File::sync_data),
            // Advice need not be taken.
            fadvise64 | readahead => self.description(a).map(|_| 0),
            close => self.close(a),
            close_range => self.close_range(a, b, c),
            dup => self.duplicate(a, 0, false),
            dup2 if a == b => self.description(a).map(|_| b),
            dup2 => self.duplicate_to(a, b, 0),
            dup3 => self.duplicate_to(a, b, c),
            fcntl | fcntl64 => self.control_descriptor(a, b, c),
            ioctl => self.control_device(a, b, c),
            poll => self.poll(a, b, (c as i32).try_into().ok().map(std::time::Duration::from_millis)),
            ppoll => self.masked([d, e], |call| call.timed(c, Nanoseconds, |call, limit| call.poll(a, b, limit))),
            ppoll_time64 => self.masked([d, e], |call| call.timed(c, Wide, |call, limit| call.poll(a, b, limit))),
            _newselect => self.timed(e, Microseconds, |call, limit| call.select(a, [b, c, d], limit)),
            pselect6 | pselect6_time64 => {
                let form = if call == pselect6 { Nanoseconds } else { Wide };
                let mask = if f == 0 { [0, 0] } else { self.take_words(f)? };
                self.masked(mask, |call| call.timed(e, form, |call, limit| call.select(a, [b, c, d], limit)))
            }

            open => self.open(AT_FDCWD, a, b, c),
            openat => self.open(a, b, c, d),
            creat => self.open(AT_FDCWD, a, O_WRONLY | O_CREAT | O_TRUNC, b),
            getdents => self.list_folder(a, b, c, false),
            getdents64 => self.list_folder(a, b, c, true),
            getcwd => self.working_folder(a, b),
            chdir => self.locate(AT_FDCWD, a, true).and_then(|place| self.change_folder(&place)),
            fchdir => self.folder_itself(a).and_then(|place| self.change_folder(&place)),
            mkdir => self.make_folder(AT_FDCWD, a, b),
            mkdirat => self.make_folder(a, b, c),
            unlink => self.remove(AT_FDCWD, a, 0),
            rmdir => self.remove(AT_FDCWD, a, super::paths::AT_REMOVEDIR),
            unlinkat => self.remove(a, b, c),
            rename => self.rename((AT_FDCWD, a), (AT_FDCWD, b), 0),
            renameat => self.rename((a, b), (c, d), 0),
            renameat2 => self.rename((a, b), (c, d), e),
            readlink => self.read_link(AT_FDCWD, a, b, c),
            readlinkat => self.read_link(a, b, c, d),
            umask => Ok(std::mem::replace(&mut self.kernel.creation_mask, a & 0o777)),
            access => self.check_access(AT_FDCWD, a, b, 0),
            faccessat => self.check_access(a, b, c, 0),
            faccessat2 => self.check_access(a, b, c, d),
            stat => self.tell_status((AT_FDCWD, a), 0, b, Status::stat),
            lstat => self.tell_status((AT_FDCWD, a), AT_SYMLINK_NOFOLLOW, b, Status::stat),
            fstat => self.description(a).and_then(|_| self.tell_status((a, 0), AT_EMPTY_PATH, b, Status::stat)),
            stat64 => self.tell_status((AT_FDCWD, a), 0, b, Status::stat64),
            lstat64 => self.tell_status((AT_FDCWD, a), AT_SYMLINK_NOFOLLOW, b, Status::stat64),
            fstat64 => self.description(a).and_then(|_| self.tell_status((a, 0), AT_EMPTY_PATH, b, Status::stat64)),
            fstatat64 => self.tell_status((a, b), d, c, Status::stat64),
            statx => self.tell_status((a, b), c, e, Status::statx),

            brk => Ok(self.move_break(a)),
            mmap => self.map([a, b, c, d, e], f.into()),
            mmap2 => self.map([a, b, c, d, e], u64::from(f) << 12),
            mremap => self.remap([a, b, c, d, e]),
            munmap => self.unmap(a, b),
            mprotect => self.protect(a, b, c),
            madvise => self.advise(a, b, c),
            msync => self.synchronise_memory(a, b, c),

            clock_gettime => self.now(a).and_then(|now| self.put_times(b, Nanoseconds, &[now])),
            clock_gettime64 => self.now(a).and_then(|now| self.put_times(b, Wide, &[now])),
            clock_getres => self.resolution(a, b, Nanoseconds),
            clock_getres_time64 => self.resolution(a, b, Wide),
            gettimeofday => self.time_of_day(a, b),
            time => {
                let seconds = self.now(CLOCK_REALTIME)?.as_secs() as u32;
                self.put_if_asked(a, &self.record().word(seconds)).map(|_| seconds)
            }
            times => self.ticks(a),
            getrusage => self.usage(a as i32).and_then(|usage| self.put(b, &usage.write(self.record()))),
            nanosleep => self.sleep(CLOCK_MONOTONIC, 0, [a, b], Nanoseconds),
            clock_nanosleep => self.sleep(a, b, [c, d], Nanoseconds),
            clock_nanosleep_time64 => self.sleep(a, b, [c, d], Wide),
            alarm => self.alarm(a),
            getitimer => self.timer(a, None).and_then(|timer| self.put_times(b, Microseconds, &timer)),
            setitimer => self.set_timer(a, b, c),
            futex => self.futex(a, b, c, (d, Nanoseconds)),
            futex_time64 => self.futex(a, b, c, (d, Wide)),

            rt_sigaction => self.set_action(a, b, c, d),
            sigaction => self.set_action(a, b, c, 16),
            rt_sigprocmask => self.change_mask(a, b, c, d),
            rt_sigpending => self.tell_pending(a, b),
            rt_sigsuspend => self.masked([a, b], |call| call.wait(None).map(|()| 0)),
            sigsuspend => self.masked([a, 16], |call| call.wait(None).map(|()| 0)),
            pause => self.wait(None).map(|()| 0),
            rt_sigtimedwait => self.await_signal([a, d], b, (c, Nanoseconds)),
            rt_sigtimedwait_time64 => self.await_signal([a, d], b, (c, Wide)),
            sigaltstack => self.set_alternate_stack(a, b),
            sigreturn | rt_sigreturn => return Ok(Reply::LeaveHandler { has_info: call == rt_sigreturn }),
            kill => self.send(a as i32, b, super::info::SI_USER, 0),
            tgkill if a != b => Err(ESRCH.into()),
            tkill | tgkill => self.send_to_thread(a, if call == tkill { b } else { c }),
            rt_sigqueueinfo => self.send_with_value(a, b, c),
            rt_tgsigqueueinfo => self.send_with_value(b, c, d),

            set_thread_area => {
                self.thread.pointer = a;
                Ok(0)
            }
            getpid | gettid | set_tid_address => Ok(self.kernel.process_id()),
            getppid => Ok(1),
            getpgrp => Ok(PROCESS),
            getpgid | getsid if a == 0 || a == PROCESS => Ok(PROCESS),
            getpgid | getsid => Err(ESRCH.into()),
            getuid => Ok(self.kernel.ids()[0]),
            geteuid => Ok(self.kernel.ids()[1]),
            getgid => Ok(self.kernel.ids()[2]),
            getegid => Ok(self.kernel.ids()[3]),
            getresuid | getresgid => {
                let ids = self.kernel.ids().as_chunks::<2>().0[usize::from(call == getresgid)];
                [(a, ids[0]), (b, ids[1]), (c, ids[1])].into_iter().try_fold(0, |_, (at, id)| self.put_words(at, &[id]))
            }
            setuid | setgid if a == USER => Ok(0),
            setuid | setgid | setgroups | setsid => Err(EPERM.into()),
            getgroups => Ok(0),
            getrlimit => self.tell_limit(a, b),
            setrlimit => self.take_limit(a, b),
            prlimit64 => self.exchange_limit(a, b, c, d),
            getrandom => self.random_bytes(a, b, c),
            uname => self.tell_system_name(a),
            sysinfo => self.tell_system_information(a),
            prctl => self.control_process(a, b),
            sched_getaffinity => self.tell_affinity(b, c),
            getcpu => self.put_if_asked(a, &[0; 4]).and_then(|_| self.put_if_asked(b, &[0; 4])),
            // There is no other thread to yield to, and code that has changed is always decoded afresh.
            sched_yield | cacheflush => Ok(0),

            // Libraries try these first, and do without them, so they fail with no note.
            rseq | set_robust_list | clone3 | openat2 | splice | pidfd_open => Err(ENOSYS.into()),
            preadv2 | pwritev2 | getxattr | lgetxattr | fgetxattr | listxattr | llistxattr | flistxattr | setxattr
            | lsetxattr | fsetxattr | removexattr | lremovexattr | fremovexattr => Err(EOPNOTSUPP.into()),
            // With no child, there is none to wait for.
            waitpid | wait4 | waitid => Err(super::errno::ECHILD.into()),
            _ => {
                let reason = match call {
                    clone if a & super::identity::CLONE_THREAD != 0 => "mariner does not run threads",
                    socket | socketpair | socketcall => "mariner has no sockets",
                    fork | clone | execve | execveat => "a program cannot start another here",
                    _ => "mariner does not have this system call",
                };
                Err(self.refuse(call as u32, reason, ENOSYS))
            }
        };
        value.map(Reply::Value)
    }
}
