//! The files that a guest has open, by MARS's descriptors.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::PathBuf;

use super::{Rehearsal, Sandbox};
use crate::platform::files::with_permissions;
use crate::{Cause, Ending, Interruption};

const FIRST_DESCRIPTOR: usize = 3;
const MOST_OPEN: usize = 29;

/// What a new file takes from the allowance, so that empty files cannot be made without end.
pub(crate) const NEW_FILE_COST: u64 = 512;

/// What the flags of open(2) ask for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OpenMode {
    pub reads: bool,
    pub writes: bool,
    pub creates: bool,
    pub must_be_new: bool,
    pub truncates: bool,
    pub appends: bool,
    /// MARS does not open one name twice.
    pub is_exclusive: bool,
    /// Those of a new file, if not the usual ones.
    pub permissions: Option<u32>,
}

impl OpenMode {
    pub fn may_change(self) -> bool {
        self.writes || self.creates || self.truncates
    }
}

/// An open file.
pub trait Stream: Read + Write + Send {}

impl<T: Read + Write + Send> Stream for T {}

/// A guest's files, where there is no disk.
pub trait Folder: Send {
    fn open(&mut self, name: &str, mode: OpenMode) -> Option<Box<dyn Stream>>;
}

struct OpenFile {
    name: String,
    file: Box<dyn Stream>,
    mode: OpenMode,
}

pub(crate) struct Files {
    open: Vec<Option<OpenFile>>,
    pub sandbox: Option<Sandbox>,
    pub folder: Option<Box<dyn Folder>>,
    pub rehearsal: Option<Rehearsal>,
    /// How many more bytes may be written.
    pub allowance: u64,
    /// The last error that the guest did not cause.
    pub failure: Option<io::Error>,
}

impl Default for Files {
    fn default() -> Self {
        Self { open: Vec::new(), sandbox: None, folder: None, rehearsal: None, allowance: u64::MAX, failure: None }
    }
}

impl Files {
    /// The new descriptor, or `None` if the file is already open or cannot be opened.
    pub fn open(&mut self, name: String, mode: OpenMode) -> Result<Option<u32>, Interruption> {
        if mode.is_exclusive && self.open.iter().flatten().any(|open| open.name == name) {
            return Ok(None);
        }
        let slot = self.open.iter().position(Option::is_none).unwrap_or(self.open.len());
        if slot == MOST_OPEN {
            return Err(Cause::TooManyFiles.into());
        }
        let Some(file) = self.stream(&name, mode)? else { return Ok(None) };
        if slot == self.open.len() {
            self.open.push(None);
        }
        self.open[slot] = Some(OpenFile { name, file, mode });
        Ok(Some((slot + FIRST_DESCRIPTOR) as u32))
    }

    fn stream(&mut self, name: &str, mode: OpenMode) -> Result<Option<Box<dyn Stream>>, Ending> {
        if let Some(folder) = &mut self.folder {
            let stream = folder.open(name, mode);
            return self.charge(if mode.creates { NEW_FILE_COST } else { 0 }).map(|()| stream);
        }
        let Some(path) = self.locate(name, mode) else { return Ok(None) };
        let path = match &mut self.rehearsal {
            Some(rehearsal) => rehearsal.redirect(&path, mode.may_change()),
            None => Ok(path),
        };
        let Some(path) = self.note(path) else { return Ok(None) };
        if mode.creates && !path.exists() {
            self.charge(NEW_FILE_COST)?;
        }
        let mut options = OpenOptions::new();
        options.read(mode.reads).write(mode.may_change()).append(mode.appends && mode.writes);
        options.create(mode.creates).create_new(mode.creates && mode.must_be_new);
        with_permissions(&mut options, mode.permissions.unwrap_or(0o666));
        let Some(file) = self.note(options.open(&path)).filter(|_| !path.is_dir()) else { return Ok(None) };
        // The standard library will not both truncate and append. A device cannot be truncated, and need not be.
        let has_contents = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        if mode.truncates && has_contents && self.note(File::create(&path)).is_none() {
            return Ok(None);
        }
        Ok(Some(Box::new(file)))
    }

    /// Up to `most` bytes, or `None` if the descriptor cannot be read.
    pub fn read(&mut self, descriptor: u32, most: usize) -> Option<Vec<u8>> {
        let open = self.slot(descriptor)?.as_mut().filter(|open| open.mode.reads)?;
        let mut bytes = Vec::new();
        let read = (&mut open.file).take(most as u64).read_to_end(&mut bytes);
        self.note(read).map(|_| bytes)
    }

    /// Says whether all of `bytes` were written.
    pub fn write(&mut self, descriptor: u32, bytes: &[u8]) -> Result<bool, Ending> {
        let Some(Some(open)) = self.slot(descriptor) else { return Ok(false) };
        if !open.mode.writes {
            return Ok(false);
        }
        self.charge(bytes.len() as u64)?;
        let written = self.slot(descriptor).and_then(Option::as_mut).map(|open| open.file.write_all(bytes));
        Ok(written.and_then(|written| self.note(written)).is_some())
    }

    /// Says whether the descriptor was open, as the three standard ones always are.
    pub fn close(&mut self, descriptor: u32) -> bool {
        (descriptor as usize) < FIRST_DESCRIPTOR || self.slot(descriptor).and_then(Option::take).is_some()
    }

    pub fn close_all(&mut self) {
        self.open.clear();
    }

    /// Remembers an error that no name of the guest's choosing could cause.
    pub fn note<T>(&mut self, result: io::Result<T>) -> Option<T> {
        use ErrorKind::*;
        let error = match result {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        if matches!(error.kind(), StorageFull | QuotaExceeded | ReadOnlyFilesystem | FileTooLarge | OutOfMemory) {
            self.failure = Some(error);
        }
        None
    }

    fn slot(&mut self, descriptor: u32) -> Option<&mut Option<OpenFile>> {
        self.open.get_mut((descriptor as usize).checked_sub(FIRST_DESCRIPTOR)?)
    }

    fn locate(&self, name: &str, mode: OpenMode) -> Option<PathBuf> {
        match (&self.sandbox, mode.may_change()) {
            (None, _) => Some(name.into()),
            (Some(sandbox), false) => sandbox.for_reading(name),
            (Some(sandbox), _) => sandbox.for_writing(name),
        }
    }

    /// A process calls this before it changes anything in the file system.
    pub fn permit_change(&self) -> Result<(), Ending> {
        if self.rehearsal.is_some() { Err(Ending::FileLimit) } else { Ok(()) }
    }

    pub fn charge(&mut self, bytes: u64) -> Result<(), Ending> {
        self.allowance = self.allowance.checked_sub(bytes).ok_or(Ending::FileLimit)?;
        Ok(())
    }
}
