//! The calls that take a path.

use std::fs::{self, OpenOptions};
use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use super::descriptors::Description;
use super::errno::Errno;
use super::{Call, Outcome, metadata};
use crate::host::{NEW_FILE_COST, Use};
use crate::image::Address;
use crate::platform::files::{path_from_bytes, with_permissions};

/// In place of a folder's descriptor.
pub const CURRENT_FOLDER: u32 = -100i32 as u32;
const LONGEST_PATH: usize = 4096;

/// The flags of `open`.
pub const ACCESS_MODE: u32 = 3;
pub const READ_ONLY: u32 = 0;
pub const WRITE_ONLY: u32 = 1;
pub const READ_WRITE: u32 = 2;
const APPEND: u32 = 0x8;
const CREATE: u32 = 0x100;
const TRUNCATE: u32 = 0x200;
const EXCLUSIVE: u32 = 0x400;
const FOLDER: u32 = 0x1_0000;
const NO_FOLLOW: u32 = 0x2_0000;
const UNNAMED: u32 = 0x40_0000;

/// The devices that are there on every host, and in a sandbox.
pub fn device(name: &[u8]) -> Option<Description> {
    Some(match name {
        b"/dev/stdin" => Description::Input,
        b"/dev/stdout" => Description::Output,
        b"/dev/stderr" => Description::Error,
        b"/dev/null" => Description::Null,
        b"/dev/zero" => Description::Zero,
        b"/dev/random" | b"/dev/urandom" => Description::Random,
        _ => return None,
    })
}

impl Call<'_> {
    pub(super) fn take_name(&self, address: u32) -> Outcome<Vec<u8>> {
        let mut name = Vec::new();
        while let byte @ 1.. = self.pages.read(Address(address).offset(name.len() as i32), 1).ok_or(Errno::FAULT)? {
            name.push(byte as u8);
            if name.len() == LONGEST_PATH {
                return Err(Errno::NAME_TOO_LONG.into());
            }
        }
        Ok(name)
    }

    /// The host's path for the name at `address`, counted from the folder of that descriptor, if it may be so used.
    pub(super) fn locate(&mut self, folder: u32, address: u32, purpose: Use) -> Outcome<PathBuf> {
        let name = self.take_name(address)?;
        // That would be mariner's own process.
        if name.is_empty() || name.starts_with(b"/proc/self") {
            return Err(Errno::NO_ENTRY.into());
        }
        let name = path_from_bytes(&name);
        let path = match folder {
            _ if name.has_root() => name,
            CURRENT_FOLDER => self.process.folder.join(name),
            _ => match &*self.process.descriptors.get(folder)? {
                Description::Folder(path, _) => path.join(name),
                _ => return Err(Errno::NOT_FOLDER.into()),
            },
        };
        let located = self.host.files.resolve(&path, purpose);
        self.checked(located)
    }

    pub(super) fn open(&mut self, folder: u32, name: u32, flags: u32, permissions: u32) -> Outcome {
        let descriptor = self.process.descriptors.free(0)?;
        let description = match device(&self.take_name(name)?) {
            Some(device) => device,
            None => self.open_path(folder, name, flags, permissions & !self.process.creation_mask)?,
        };
        Ok(self.process.descriptors.set(descriptor, description.into())?)
    }

    fn open_path(&mut self, folder: u32, name: u32, flags: u32, permissions: u32) -> Outcome<Description> {
        let has = |flag: u32| flags & flag != 0;
        let changes = has(ACCESS_MODE | CREATE | TRUNCATE);
        if changes {
            self.host.files.permit_change()?;
        }
        if has(UNNAMED) {
            return Err(Errno::NOT_SUPPORTED.into());
        }
        if has(NO_FOLLOW) && self.locate(folder, name, Use::Entry).is_ok_and(|entry| entry.is_symlink()) {
            return Err(Errno::LINK_LOOP.into());
        }
        let path = self.locate(folder, name, if changes { Use::Writing } else { Use::Reading })?;
        match fs::metadata(&path).map(|found| found.is_dir()) {
            Ok(_) if has(CREATE) && has(EXCLUSIVE) => return Err(Errno::EXISTS.into()),
            Ok(true) if changes => return Err(Errno::IS_FOLDER.into()),
            Ok(true) => return Ok(Description::Folder(path, Default::default())),
            Ok(false) if has(FOLDER) => return Err(Errno::NOT_FOLDER.into()),
            Err(_) if has(CREATE) => self.host.files.charge(NEW_FILE_COST)?,
            _ => {}
        }
        // The standard library creates and truncates only what it may write, and does not truncate what it appends to.
        let mut options = OpenOptions::new();
        options.read(flags & ACCESS_MODE != WRITE_ONLY).write(changes).append(has(APPEND) && changes);
        options.create(has(CREATE)).create_new(has(CREATE) && has(EXCLUSIVE)).truncate(has(TRUNCATE) && !has(APPEND));
        let file = self.checked(with_permissions(&mut options, permissions).open(&path))?;
        if has(TRUNCATE) && has(APPEND) {
            self.checked(OpenOptions::new().write(true).truncate(true).open(&path))?;
        }
        Ok(Description::File(file, flags & (ACCESS_MODE | APPEND)))
    }

    /// `getdents64`. Names come in order, so that a run repeats.
    pub(super) fn list_folder(&mut self, descriptor: u32, buffer: u32, room: u32) -> Outcome {
        let Description::Folder(path, listing) = &*self.process.descriptors.get(descriptor)? else {
            return Err(Errno::NOT_FOLDER.into());
        };
        let mut listing = listing.lock().unwrap_or_else(PoisonError::into_inner);
        if listing.entries.is_empty() {
            listing.entries = self.checked(entries(path))?;
        }
        let mut records = Vec::new();
        while let Some((name, kind)) = listing.entries.get(listing.position) {
            let (length, next) = ((19 + name.len() + 1).next_multiple_of(8), listing.position as u64 + 1);
            let end = records.len() + length;
            if end > room as usize {
                break;
            }
            // The inode's number, which must not be 0, and the next entry's position.
            records.extend([next.to_le_bytes(), next.to_le_bytes()].as_flattened());
            records.extend((length as u16).to_le_bytes().iter().chain([kind]).chain(name));
            records.resize(end, 0);
            listing.position += 1;
        }
        if records.is_empty() && listing.position < listing.entries.len() {
            return Err(Errno::INVALID.into());
        }
        self.put(buffer, &records).map(|_| records.len() as u32)
    }

    pub(super) fn working_folder(&mut self, buffer: u32, room: u32) -> Outcome {
        let resolved = self.host.files.resolve(&self.process.folder, Use::Reading).and_then(|path| path.canonicalize());
        let name = [self.checked(resolved)?.as_os_str().as_encoded_bytes(), b"\0"].concat();
        if name.len() > room as usize {
            return Err(Errno::RANGE.into());
        }
        self.put(buffer, &name).map(|_| name.len() as u32)
    }

    pub(super) fn change_folder(&mut self, name: u32) -> Outcome {
        let path = self.locate(CURRENT_FOLDER, name, Use::Reading)?;
        let path = self.checked(path.canonicalize())?;
        self.process.folder = Some(path).filter(|path| path.is_dir()).ok_or(Errno::NOT_FOLDER)?;
        Ok(0)
    }

    pub(super) fn make_folder(&mut self, folder: u32, name: u32) -> Outcome {
        self.host.files.permit_change()?;
        let path = self.locate(folder, name, Use::Entry)?;
        self.host.files.charge(NEW_FILE_COST)?;
        self.checked(fs::create_dir(path)).map(|()| 0)
    }

    pub(super) fn remove(&mut self, folder: u32, name: u32, is_folder: bool) -> Outcome {
        self.host.files.permit_change()?;
        let path = self.locate(folder, name, Use::Entry)?;
        self.checked(if is_folder { fs::remove_dir(path) } else { fs::remove_file(path) }).map(|()| 0)
    }

    pub(super) fn rename(&mut self, names: [(u32, u32); 2]) -> Outcome {
        self.host.files.permit_change()?;
        let [from, to] = names.map(|(folder, name)| self.locate(folder, name, Use::Entry));
        self.checked(fs::rename(from?, to?)).map(|()| 0)
    }

    pub(super) fn read_link(&mut self, folder: u32, name: u32, buffer: u32, room: u32) -> Outcome {
        let path = self.locate(folder, name, Use::Entry)?;
        let target = self.checked(fs::read_link(path))?;
        let target = target.as_os_str().as_encoded_bytes();
        let shown = &target[..target.len().min(room as usize)];
        self.put(buffer, shown).map(|_| shown.len() as u32)
    }
}

fn entries(folder: &Path) -> std::io::Result<Vec<(Vec<u8>, u8)>> {
    let kind = |mode: u32| (mode >> 12) as u8;
    let mut entries = vec![(b".".to_vec(), kind(metadata::FOLDER)), (b"..".to_vec(), kind(metadata::FOLDER))];
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        entries.push((entry.file_name().into_encoded_bytes(), kind(metadata::kind(entry.file_type()?))));
    }
    entries[2..].sort();
    Ok(entries)
}
