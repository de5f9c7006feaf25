//! Linux's system calls. Each is carried out as Linux would, or fails with the error that Linux has for that.
//!
//! Numbers, flags and structures are those of MIPS, whatever the host is. An open file is one of the host's, whose
//! kernel keeps its offset, flags and locks. A guest stands in one of two relations to mariner's process:
//!
//! - It *owns* the process, under `run` and in a built executable. The descriptors, ids, limits, timers and signals of
//!   the process are then the guest's, and it may start others.
//! - It is *hosted*: in a sandbox, the grader, the debugger or `bench`, or where the host is not Unix. Its standard
//!   streams and its clock are then those of its [`Host`], its signals never leave it, and it never blocks the host.
//!
//! `table` leads to each call. `posix` has those that need a Unix host.

mod descriptors;
mod errno;
mod flags;
mod handle;
mod identity;
mod info;
mod limits;
mod lookup;
mod memory;
mod numbers;
mod paths;
mod polling;
#[cfg(unix)]
mod posix;
mod records;
mod signals;
mod status;
mod table;
mod time;
mod transfer;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use self::descriptors::Descriptors;
use self::errno::{EDQUOT, ENOSPC, ENOSYS, EROFS};
pub use self::errno::{EINTR, Errno};
use self::handle::Handle;
use self::identity::Entropy;
pub use self::identity::HANDOVER;
pub use self::info::Info;
pub use self::memory::{STACK, pages_of};
pub use self::numbers::{Number, name};
pub use self::records::{Reader, Record};
pub use self::time::TICKS_PER_SECOND;
use super::pages::Pages;
use super::{Demands, Thread};
use crate::image::Executable;
use crate::{Ending, Host, Signal};

/// All that Linux keeps for the process.
pub struct Kernel {
    owns_process: bool,
    pub is_child: bool,
    pub first_argument: OsString,
    /// What `/proc/self/exe` leads to.
    own_file: Option<PathBuf>,
    descriptors: Descriptors,
    /// The working folder, unless it is still the first.
    folder: Option<Arc<Handle>>,
    /// The sandbox's folder, once a call has needed it.
    root: Option<Arc<Handle>>,
    /// That of a hosted guest. The host's own applies as well.
    creation_mask: u32,
    space: memory::AddressSpace,
    limits: limits::Limits,
    signals: signals::Signals,
    clocks: time::Clocks,
    pub entropy: Entropy,
    /// What `prctl` gives and takes.
    thread_name: [u8; 16],
    /// The calls that have been refused, each of which gets one note.
    pub refused: BTreeSet<u32>,
    #[cfg(unix)]
    posix: posix::State,
}

/// What a call that has succeeded leaves in the registers.
#[cfg_attr(not(unix), expect(dead_code, reason = "pipes and processes need Unix"))]
pub enum Reply {
    Value(u32),
    /// In `$v0` and `$v1`, as `pipe` gives them.
    Pair(u32, u32),
    /// The process is the child of a `clone` that gave it a stack.
    Child {
        stack_pointer: u32,
    },
    /// `sigreturn` or `rt_sigreturn`.
    LeaveHandler {
        has_info: bool,
    },
}

pub enum Failure {
    Error(Errno),
    /// A signal has cut the call short. It begins again, unless a handler without `SA_RESTART` runs.
    Interrupted,
    End(Ending),
}

impl From<Ending> for Failure {
    fn from(ending: Ending) -> Self {
        Self::End(ending)
    }
}

impl From<Errno> for Failure {
    fn from(error: Errno) -> Self {
        Self::Error(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::Interrupted { Self::Interrupted } else { Self::Error(error.into()) }
    }
}

#[cfg(unix)]
impl From<rustix::io::Errno> for Failure {
    fn from(error: rustix::io::Errno) -> Self {
        io::Error::from(error).into()
    }
}

pub type Outcome<T = u32> = Result<T, Failure>;

/// One system call in progress.
pub struct Call<'a> {
    pub kernel: &'a mut Kernel,
    pub memory: &'a mut Pages,
    pub host: &'a mut Host,
    pub thread: &'a mut Thread,
    pub stack_pointer: u32,
}

impl Kernel {
    pub fn new(executable: &Executable, host: &mut Host) -> Self {
        let has_sandbox = host.files.sandbox.is_some();
        let mut thread_name = [0; 16];
        let file_name = executable.name.rsplit('/').next().unwrap_or_default();
        thread_name.iter_mut().zip(file_name.bytes().take(15)).for_each(|(place, byte)| *place = byte);
        #[cfg_attr(not(unix), expect(unused_mut))]
        let mut kernel = Self {
            owns_process: false,
            is_child: false,
            first_argument: executable.name.clone().into(),
            own_file: if has_sandbox { None } else { std::fs::canonicalize(&executable.name).ok() },
            descriptors: Descriptors::of_streams(),
            folder: None,
            root: None,
            creation_mask: 0o022,
            space: memory::AddressSpace::new(executable),
            limits: limits::Limits::default(),
            signals: signals::Signals::default(),
            clocks: time::Clocks::new(host.clock),
            entropy: Entropy::new(host.seed),
            thread_name,
            refused: BTreeSet::new(),
            #[cfg(unix)]
            posix: posix::State::default(),
        };
        #[cfg(unix)]
        if let Some(process) = host.surroundings.process.take().filter(|_| !has_sandbox) {
            kernel.take_over(process);
        }
        kernel
    }

    pub fn demands(&self) -> Demands {
        let handles = |signal: Signal| self.signals.handled & signal.bit() != 0;
        // Other signals with a handler are raised by an instruction, and another process has no reason to send them.
        let faults: u128 = [Signal::SEGV, Signal::BUS, Signal::ILL, Signal::PIPE].map(Signal::bit).iter().sum();
        #[cfg(unix)]
        let is_borrowing = self.posix.waiting_parent.is_some();
        #[cfg(not(unix))]
        let is_borrowing = false;
        Demands {
            polls: self.owns_process && self.signals.handled & !faults != 0,
            exact_faults: handles(Signal::SEGV) || handles(Signal::BUS),
            interpreter: is_borrowing || self.steps_to_next_poll() != u64::MAX,
        }
    }
}

impl Call<'_> {
    pub fn perform(&mut self, number: u32, arguments: [u32; 6]) -> Outcome<Reply> {
        if self.host.is_overdue() {
            return Err(Ending::TimeLimit.into());
        }
        let outcome = match Number::of(number) {
            Some(call) => self.dispatch(call, arguments),
            None => Err(self.refuse(number, &format!("Linux has no system call {number}"), ENOSYS)),
        };
        self.expire_timers();
        // The grader does not blame a program for the state of the disk.
        let kind = match outcome {
            Err(Failure::Error(ENOSPC)) => io::ErrorKind::StorageFull,
            Err(Failure::Error(EDQUOT)) => io::ErrorKind::QuotaExceeded,
            Err(Failure::Error(EROFS)) => io::ErrorKind::ReadOnlyFilesystem,
            _ => return outcome,
        };
        self.host.files.failure = Some(kind.into());
        outcome
    }

    /// Fails a call that Linux would carry out. The first time, a note gives the reason.
    fn refuse(&mut self, number: u32, reason: &str, error: Errno) -> Failure {
        const MOST_NOTES: usize = 1000;
        if self.kernel.refused.len() < MOST_NOTES && self.kernel.refused.insert(number) {
            let note = format!("note: {reason}, so `{}` fails\n", name(number).unwrap_or("syscall"));
            if let Err(ending) = self.host.print_error(note.as_bytes()) {
                return ending.into();
            }
        }
        error.into()
    }

    /// Lets a parent that waits after `vfork` go on.
    pub fn release_parent(&mut self) {
        #[cfg(unix)]
        {
            self.send_changes_to_parent();
            self.kernel.posix.waiting_parent = None;
        }
    }
}
