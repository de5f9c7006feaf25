//! The table of file descriptors. Its numbers are the guest's own, so that mariner's files are out of its reach.

use std::fs::File;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::errno::{EBADF, EINVAL, EMFILE, ENOTTY, EOPNOTSUPP, EPERM};
use super::flags::{O_ACCMODE, O_APPEND, O_CLOEXEC, O_NONBLOCK, O_RDONLY, O_WRONLY};
use super::handle::{Entry, Handle};
use super::limits::RLIMIT_NOFILE;
use super::{Call, Outcome};

pub enum Kind {
    /// The standard stream of that number, as the [`Host`](crate::Host) has it.
    Stream(usize),
    Null,
    Zero,
    Random,
    Host(Arc<Handle>),
}

/// An open file, which descriptors share after `dup`.
pub struct Description {
    pub kind: Kind,
    /// The access mode and the status flags.
    flags: AtomicU32,
    /// It lies outside the sandbox, and may only be read.
    pub is_foreign: bool,
    /// The number of the process's standard stream that it is a copy of.
    #[cfg_attr(not(unix), expect(dead_code))]
    pub standard: Option<usize>,
    pub listing: Mutex<Listing>,
}

/// A folder's entries as they were when reading began, and how many have been given.
#[derive(Default)]
pub struct Listing {
    pub entries: Vec<Entry>,
    pub position: usize,
}

impl Description {
    pub fn new(kind: Kind, flags: u32) -> Self {
        Self { kind, flags: flags.into(), is_foreign: false, standard: None, listing: Mutex::default() }
    }

    pub fn flags(&self) -> u32 {
        self.flags.load(Relaxed)
    }

    pub fn can_read(&self) -> bool {
        self.flags() & O_ACCMODE != O_WRONLY
    }

    pub fn can_write(&self) -> bool {
        self.flags() & O_ACCMODE != O_RDONLY
    }

    pub fn handle(&self) -> Option<&Arc<Handle>> {
        if let Kind::Host(handle) = &self.kind { Some(handle) } else { None }
    }

    pub fn file(&self) -> Option<&File> {
        self.handle()?.file()
    }
}

#[derive(Clone)]
pub struct Descriptor {
    pub description: Arc<Description>,
    pub closes_on_exec: bool,
}

#[derive(Default)]
pub struct Descriptors(Vec<Option<Descriptor>>);

impl Descriptors {
    pub fn of_streams() -> Self {
        let mut table = Self::default();
        for (stream, flags) in [O_RDONLY, O_WRONLY, O_WRONLY].into_iter().enumerate() {
            table.set(stream as u32, Description::new(Kind::Stream(stream), flags).into(), false);
        }
        table
    }

    /// Gives the descriptor that had this number.
    pub fn set(&mut self, number: u32, description: Arc<Description>, closes_on_exec: bool) -> Option<Descriptor> {
        self.0.resize(self.0.len().max(number as usize + 1), None);
        self.0[number as usize].replace(Descriptor { description, closes_on_exec })
    }

    pub fn open(&self) -> impl Iterator<Item = (u32, &Descriptor)> {
        (0..).zip(&self.0).filter_map(|(number, descriptor)| Some((number, descriptor.as_ref()?)))
    }

    fn get(&mut self, number: u32) -> Outcome<&mut Descriptor> {
        Ok(self.0.get_mut(number as usize).and_then(Option::as_mut).ok_or(EBADF)?)
    }
}

impl Call<'_> {
    pub(super) fn description(&mut self, number: u32) -> Outcome<Arc<Description>> {
        Ok(self.kernel.descriptors.get(number)?.description.clone())
    }

    pub(super) fn most_descriptors(&self) -> u32 {
        /// Linux's `nr_open`.
        const MOST: u64 = 1 << 20;
        self.kernel.limits.soft(RLIMIT_NOFILE).min(MOST) as u32
    }

    /// The lowest free number that is at least `lowest`.
    pub(super) fn free_descriptor(&self, lowest: u32) -> Outcome {
        let is_free = |&number: &u32| self.kernel.descriptors.0.get(number as usize).is_none_or(Option::is_none);
        Ok((lowest..self.most_descriptors()).find(is_free).ok_or(EMFILE)?)
    }

    pub(super) fn duplicate(&mut self, number: u32, lowest: u32, closes_on_exec: bool) -> Outcome {
        let (description, copy) = (self.description(number)?, self.free_descriptor(lowest)?);
        self.kernel.descriptors.set(copy, description, closes_on_exec);
        Ok(copy)
    }

    pub(super) fn duplicate_to(&mut self, number: u32, copy: u32, flags: u32) -> Outcome {
        if number == copy || flags & !O_CLOEXEC != 0 {
            return Err(EINVAL.into());
        }
        let description = self
            .description(number)
            .and_then(|it| if copy < self.most_descriptors() { Ok(it) } else { Err(EBADF.into()) })?;
        let replaced = self.kernel.descriptors.set(copy, description, flags != 0);
        replaced.into_iter().for_each(|descriptor| self.release(descriptor));
        Ok(copy)
    }

    pub(super) fn close(&mut self, number: u32) -> Outcome {
        let descriptor = self.kernel.descriptors.0.get_mut(number as usize).and_then(Option::take).ok_or(EBADF)?;
        self.release(descriptor);
        Ok(0)
    }

    pub(super) fn close_range(&mut self, first: u32, last: u32, flags: u32) -> Outcome {
        const UNSHARE: u32 = 2;
        const ON_EXEC: u32 = 4;
        if first > last || flags & !(UNSHARE | ON_EXEC) != 0 {
            return Err(EINVAL.into());
        }
        let open = self.kernel.descriptors.open().map(|(number, _)| number);
        open.filter(|number| (first..=last).contains(number)).collect::<Vec<_>>().into_iter().try_fold(
            0,
            |_, number| {
                if flags & ON_EXEC == 0 { self.close(number) } else { self.set_closing_on_exec(number, true) }
            },
        )
    }

    fn release(&mut self, descriptor: Descriptor) {
        #[cfg(unix)]
        self.release_on_host(&descriptor.description);
        drop(descriptor);
    }

    fn set_closing_on_exec(&mut self, number: u32, closes: bool) -> Outcome {
        self.kernel.descriptors.get(number)?.closes_on_exec = closes;
        Ok(0)
    }

    /// The flags may have been changed by another process that shares the description.
    fn status_flags(&mut self, description: &Description) -> Outcome {
        #[cfg(unix)]
        if let Some(handle) = description.handle().filter(|_| self.kernel.owns_process) {
            description.flags.store(
                description.flags() & !(O_APPEND | O_NONBLOCK) | handle.flags()? & (O_APPEND | O_NONBLOCK),
                Relaxed,
            );
        }
        Ok(description.flags())
    }

    fn set_status_flags(&mut self, description: &Description, flags: u32) -> Outcome {
        const O_ASYNC_AND_DIRECT: u32 = 0x1000 | 0x8000;
        if (flags ^ description.flags()) & O_ASYNC_AND_DIRECT != 0 {
            return Err(EINVAL.into());
        }
        let flags = description.flags() & !(O_APPEND | O_NONBLOCK) | flags & (O_APPEND | O_NONBLOCK);
        if let Some(handle) = description.handle() {
            handle.set_flags(flags | self.forced_flags(), description.flags())?;
        }
        description.flags.store(flags, Relaxed);
        Ok(0)
    }

    /// A hosted guest waits in [`Call::patiently`], and never in the host.
    pub(super) fn forced_flags(&self) -> u32 {
        if self.kernel.owns_process { 0 } else { O_NONBLOCK }
    }

    /// `fcntl`.
    pub(super) fn control_descriptor(&mut self, number: u32, command: u32, argument: u32) -> Outcome {
        const F_DUPFD: u32 = 0;
        const F_GETFD: u32 = 1;
        const F_SETFD: u32 = 2;
        const F_GETFL: u32 = 3;
        const F_SETFL: u32 = 4;
        const F_DUPFD_CLOEXEC: u32 = 1030;
        let description = self.description(number)?;
        match command {
            F_DUPFD | F_DUPFD_CLOEXEC if argument >= self.most_descriptors() => Err(EINVAL.into()),
            F_DUPFD | F_DUPFD_CLOEXEC => self.duplicate(number, argument, command == F_DUPFD_CLOEXEC),
            F_GETFD => Ok(self.kernel.descriptors.get(number)?.closes_on_exec.into()),
            F_SETFD => self.set_closing_on_exec(number, argument & 1 != 0),
            F_GETFL => self.status_flags(&description),
            F_SETFL => self.set_status_flags(&description, argument),
            #[cfg(unix)]
            _ if let Some(file) = description.file() => self.control_file(file, command, argument),
            _ => Err(EINVAL.into()),
        }
    }

    /// `ioctl`.
    pub(super) fn control_device(&mut self, number: u32, request: u32, argument: u32) -> Outcome {
        const FIOCLEX: u32 = 0x6601;
        const FIONCLEX: u32 = 0x6602;
        const FIONBIO: u32 = 0x667e;
        const FICLONE: u32 = 0x8004_9409;
        let description = self.description(number)?;
        match (request, &description.kind) {
            (FIOCLEX | FIONCLEX, _) => self.set_closing_on_exec(number, request == FIOCLEX),
            (FIONBIO, _) => {
                let flag = if self.take_words(argument)? == [0] { 0 } else { O_NONBLOCK };
                self.status_flags(&description)
                    .and_then(|old| self.set_status_flags(&description, old & !O_NONBLOCK | flag))
            }
            (FICLONE, _) => Err(EOPNOTSUPP.into()),
            // A hosted guest can learn that a stream is a terminal, but cannot change it. It is told of the usual
            // settings: output processing, eight-bit characters, signals, lines and echo.
            (TCGETS, &Kind::Stream(stream)) if self.host.surroundings.terminals[stream] => {
                self.put(argument, &self.record().words(&[0x100, 0x5, 0xbf, 0xb]).zeros(24))
            }
            (_, &Kind::Stream(stream)) if self.host.surroundings.terminals[stream] => Err(EPERM.into()),
            #[cfg(unix)]
            _ if let Some(file) = description.file() => self.control_terminal(file, request, argument),
            _ => Err(ENOTTY.into()),
        }
    }
}

pub const TCGETS: u32 = 0x540d;
