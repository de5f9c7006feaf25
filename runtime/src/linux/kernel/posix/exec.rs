//! `execve`. The host executes the program, or for a MIPS executable a new mariner that runs it.
//!
//! The guest's descriptors, working folder and limits are first made the host's own. If the host then fails, all is put
//! back.

use std::ffi::{CString, OsString};
use std::io::Read;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

use rustix::io::{FdFlags, fcntl_dupfd_cloexec, fcntl_getfd, fcntl_setfd};

use super::{checked, exchange_limit};
use crate::linux::kernel::errno::{E2BIG, EACCES, EINVAL, ELOOP, ENOENT, ENOEXEC};
use crate::linux::kernel::flags::O_RDONLY;
use crate::linux::kernel::flags::{S_IFLNK, S_IFREG};
use crate::linux::kernel::handle::Place;
use crate::linux::kernel::identity::Handover;
use crate::linux::kernel::limits::{APPLIED_HERE, RLIMIT_AS, RLIMIT_DATA};
use crate::linux::kernel::lookup::{AT_EMPTY_PATH, AT_SYMLINK_NOFOLLOW, Target};
use crate::linux::kernel::numbers::Number;
use crate::linux::kernel::signals::SIG_IGN;
use crate::linux::kernel::{Call, Failure, Outcome, Signal};
use crate::platform::process::os_string;
use crate::platform::signals::{Disposition, set_disposition};

/// Linux's limits on one string, on all of them, and on the first line of a script.
const LONGEST_STRING: usize = 128 << 10;
const MOST_STRING_BYTES: usize = 6 << 20;
const HEAD_BYTES: u64 = 256;

type Strings = Vec<Vec<u8>>;

/// The first bytes of a file that may be executed. One that cannot be read has none.
fn head_of(place: &Place) -> Outcome<Vec<u8>> {
    match place.status()? {
        status if status.is(S_IFLNK) => return Err(ELOOP.into()),
        status if !status.is(S_IFREG) => return Err(EACCES.into()),
        _ => place.check_access(1, true)?,
    }
    let mut head = Vec::new();
    let _ = place.open(O_RDONLY, 0).and_then(|handle| handle.0.take(HEAD_BYTES).read_to_end(&mut head));
    Ok(head)
}

/// Whether it is an ELF file whose machine, in either byte order, is MIPS.
fn is_mips(head: &[u8]) -> bool {
    head.starts_with(b"\x7fELF") && matches!(head.get(18..20), Some([8, 0] | [0, 8]))
}

/// The interpreter that a script's first line names, and its one argument if it has any.
fn interpreter_of(head: &[u8]) -> Option<Strings> {
    let line = head.strip_prefix(b"#!")?.split(|&byte| byte == b'\n' || byte == 0).next()?.trim_ascii();
    let words = line.splitn(2, |byte| b" \t".contains(byte)).map(|word| word.trim_ascii().to_vec());
    Some(words.collect()).filter(|_| !line.is_empty())
}

impl Call<'_> {
    fn take_strings(&self, address: u32) -> Outcome<Strings> {
        let (mut strings, mut total) = (Vec::new(), 0);
        while address != 0
            && let string @ 1.. = self.take(address.wrapping_add(4 * strings.len() as u32), 4)?.word()
        {
            let string =
                self.take_string(string, LONGEST_STRING)?.filter(|_| total < MOST_STRING_BYTES).ok_or(E2BIG)?;
            total += string.len() + 5;
            strings.push(string);
        }
        Ok(strings)
    }

    pub(super) fn execute(
        &mut self,
        (folder, name): (u32, u32),
        arguments: u32,
        environment: u32,
        flags: u32,
    ) -> Outcome {
        if flags & !(AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW) != 0 {
            return Err(EINVAL.into());
        }
        self.host.files.permit_change()?;
        let (mut arguments, mut environment) = (self.take_strings(arguments)?, self.take_strings(environment)?);
        arguments.resize(arguments.len().max(1), Vec::new());
        let mut place = match self.find(folder, name, flags, true)? {
            Target::Place(place) | Target::Foreign(place) => place,
            Target::Open(open) => Place::of_path(&open.handle().ok_or(EACCES)?.path()?),
        };
        if let Some(start) = place.folder.as_ref().filter(|_| folder != crate::linux::kernel::lookup::AT_FDCWD) {
            place = Place { follows: place.follows, ..Place::of_path(&start.path()?.join(os_string(&place.name))) };
        }
        let mut head = head_of(&place)?;
        // The host would not know what to do with a script whose interpreter is a MIPS program.
        if let Some(words) = interpreter_of(&head) {
            let interpreter = Place { folder: self.kernel.folder.clone(), name: words[0].clone(), follows: true };
            if let Some(found) = head_of(&interpreter).ok().filter(|found| is_mips(found)) {
                arguments.splice(..1, words.into_iter().chain([place.name]));
                (place, head) = (interpreter, found);
            }
        }

        let own = self.kernel.own_file.as_ref().and_then(|path| Place::of_path(path).status().ok());
        let is_mariner = is_mips(&head) || own.zip(place.status().ok()).is_some_and(|(own, it)| own.is_same_file(&it));
        let ignores_pipe = self.kernel.signals.action(Signal::PIPE).handler == SIG_IGN;
        if is_mariner {
            let first_argument = os_string(&arguments[0]);
            environment.push(Handover { is_child: self.kernel.is_child, ignores_pipe, first_argument }.to_bytes());
        }
        let mut path = place.name;
        if is_mips(&head) {
            let launcher = self.launcher()?.into_iter().map(OsString::into_vec);
            let file = if path.starts_with(b"-") { [b"./", &path[..]].concat() } else { path };
            arguments.splice(..1, launcher.chain([file, b"--".into()]));
            path = arguments[0].clone();
        }
        self.send_changes_to_parent();
        set_disposition(libc::SIGPIPE, if ignores_pipe { Disposition::Ignore } else { Disposition::Default }, 0);
        let outcome = self.replace_process(path, [arguments, environment], is_mariner);
        set_disposition(libc::SIGPIPE, Disposition::Ignore, 0);
        outcome
    }

    /// A built executable has no translator in it, and looks for one.
    fn launcher(&mut self) -> Result<Vec<OsString>, Failure> {
        let installed = || {
            let folders = std::env::var_os("PATH")?;
            let mut candidates = std::env::split_paths(&folders).map(|folder| folder.join("mariner"));
            Some(vec![candidates.find(|path| path.is_absolute() && path.is_file())?.into(), "run".into()])
        };
        let reason = "a built executable needs `mariner` on the PATH to run another MIPS program";
        self.kernel
            .posix
            .launcher
            .clone()
            .or_else(installed)
            .ok_or_else(|| self.refuse(Number::execve as u32, reason, ENOEXEC))
    }

    /// Comes back only with an error.
    fn replace_process(&mut self, path: Vec<u8>, lists: [Strings; 2], is_mariner: bool) -> Outcome {
        let path = CString::new(path).or(Err(ENOENT))?;
        let lists = lists.map(|list| list.into_iter().flat_map(CString::new).collect::<Vec<_>>());
        let [arguments, environment] = lists
            .each_ref()
            .map(|list| list.iter().map(|it| it.as_ptr()).chain([std::ptr::null()]).collect::<Vec<_>>());

        let before = self.kernel.folder.as_ref().map(|_| Place::of_path(Path::new(".")).open_folder()).transpose()?;
        self.kernel.folder.iter().try_for_each(|folder| rustix::process::fchdir(&folder.0))?;
        let mut replaced = Vec::new();
        let outcome = self.place_descriptors(&mut replaced).and_then(|()| {
            // A limit on memory that suits the guest would starve a translator. A hard limit could not be raised again.
            let passed = APPLIED_HERE.into_iter().filter(|it| !is_mariner || ![RLIMIT_AS, RLIMIT_DATA].contains(it));
            let set_soft = |resource: u32, soft| {
                let [_, hard] = exchange_limit(resource, None).ok()?;
                Some((resource, exchange_limit(resource, Some([soft, hard])).ok()?))
            };
            let old: Vec<_> =
                passed.filter_map(|resource| set_soft(resource, self.kernel.limits.soft(resource))).collect();
            // SAFETY: the strings end in zeros, and the lists in null pointers.
            let outcome = checked(unsafe { libc::execve(path.as_ptr(), arguments.as_ptr(), environment.as_ptr()) });
            old.into_iter().for_each(|(resource, limit)| _ = exchange_limit(resource, Some(limit)));
            outcome
        });
        replaced.into_iter().for_each(Replaced::restore);
        before.iter().try_for_each(|folder| rustix::process::fchdir(&folder.0))?;
        outcome.map(|_| 0)
    }

    /// Gives each descriptor that stays open its own number on the host, and has the other standard streams close.
    fn place_descriptors(&self, replaced: &mut Vec<Replaced>) -> Outcome<()> {
        let kept = || self.kernel.descriptors.open().filter(|(_, descriptor)| !descriptor.closes_on_exec);
        // Copies are made above all those numbers, so that none is overwritten.
        let above = kept().map(|(number, _)| number as RawFd + 1).fold(3, RawFd::max);
        let mut copies: Vec<(RawFd, Option<OwnedFd>)> = (0..3).map(|stream| (stream, None)).collect();
        for (number, descriptor) in kept() {
            let copy = descriptor.description.file().map(|file| fcntl_dupfd_cloexec(file, above)).transpose()?;
            copies.retain(|&(other, _)| other != number as RawFd);
            copies.push((number as RawFd, copy));
        }
        for (number, copy) in copies {
            // SAFETY: no other thread opens or closes a file now. A number that is not open gives only an error.
            let present = unsafe { BorrowedFd::borrow_raw(number) };
            let old =
                fcntl_getfd(present).ok().map(|flags| fcntl_dupfd_cloexec(present, above).map(|old| (old, flags)));
            replaced.push(Replaced { number, old: old.transpose()? });
            match copy {
                // SAFETY: whatever had the number is not used until it has been restored.
                Some(copy) => _ = checked(unsafe { libc::dup2(copy.as_raw_fd(), number) })?,
                None => _ = fcntl_setfd(present, FdFlags::CLOEXEC),
            }
        }
        Ok(())
    }
}

/// A number of the host's that has been given to the guest, with a copy of what it was before.
struct Replaced {
    number: RawFd,
    old: Option<(OwnedFd, FdFlags)>,
}

impl Replaced {
    fn restore(self) {
        // SAFETY: the number becomes again what its owner takes it for.
        unsafe {
            match self.old {
                Some((old, flags)) => {
                    libc::dup2(old.as_raw_fd(), self.number);
                    libc::fcntl(self.number, libc::F_SETFD, flags.bits());
                }
                None => _ = libc::close(self.number),
            }
        }
    }
}
