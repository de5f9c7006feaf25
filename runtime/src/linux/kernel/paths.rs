//! The calls that take a path, and those on folders.

use std::sync::{Arc, PoisonError};

use super::descriptors::{Description, Kind};
use super::errno::{EACCES, EEXIST, EINVAL, ENOENT, ENOTDIR, EOVERFLOW, EPERM, ERANGE};
use super::flags::*;
use super::handle::Place;
use super::lookup::{AT_EMPTY_PATH, AT_FDCWD, AT_SYMLINK_NOFOLLOW, Target};
use super::{Call, Outcome};
use crate::host::NEW_FILE_COST;

pub const AT_REMOVEDIR: u32 = 0x200;
const AT_EACCESS: u32 = 0x200;

impl Call<'_> {
    pub(super) fn open(&mut self, folder: u32, name: u32, flags: u32, mode: u32) -> Outcome {
        let (number, has) = (self.free_descriptor(0)?, |flag: u32| flags & flag != 0);
        let (changes, must_be_new) = (has(O_ACCMODE | O_CREAT | O_TRUNC), has(O_CREAT) && has(O_EXCL));
        let kept = flags & !(O_CREAT | O_EXCL | O_NOCTTY | O_TRUNC | O_CLOEXEC);
        let follows = if has(O_NOFOLLOW) || must_be_new { AT_SYMLINK_NOFOLLOW } else { 0 };
        let description = match self.find(folder, name, follows, !changes)? {
            Target::Open(_) if must_be_new => return Err(EEXIST.into()),
            Target::Open(_) if has(O_DIRECTORY) => return Err(ENOTDIR.into()),
            Target::Open(open) => match open.kind {
                Kind::Null => Description::new(Kind::Null, kept).into(),
                Kind::Zero => Description::new(Kind::Zero, kept).into(),
                Kind::Random => Description::new(Kind::Random, kept).into(),
                _ => open,
            },
            Target::Foreign(place) => {
                let mut description = Description::new(Kind::Host(place.open(flags, 0)?.into()), kept);
                description.is_foreign = true;
                description.into()
            }
            Target::Place(place) => Arc::new(Description::new(self.open_place(&place, flags, mode)?, kept)),
        };
        self.kernel.descriptors.set(number, description, has(O_CLOEXEC));
        Ok(number)
    }

    fn open_place(&mut self, place: &Place, flags: u32, mut mode: u32) -> Outcome<Kind> {
        if flags & (O_ACCMODE | O_CREAT | O_TRUNC) != 0 {
            self.host.files.permit_change()?;
        }
        mode = if flags & (O_CREAT | O_TMPFILE) != 0 { self.creation_mode(mode, false)? } else { 0 };
        if !self.kernel.owns_process {
            let found = place.status().ok();
            let is_special =
                found.as_ref().is_some_and(|it| ![S_IFREG, S_IFDIR, S_IFLNK].iter().any(|&kind| it.is(kind)));
            if is_special && self.host.files.sandbox.is_some() {
                return Err(EACCES.into());
            }
            if flags & O_TMPFILE != 0 || flags & O_CREAT != 0 && found.is_none() {
                self.host.files.charge(NEW_FILE_COST)?;
            }
        }
        let handle = place.open(flags | self.forced_flags(), mode)?;
        if flags & O_TRUNC != 0 {
            self.memory.doubt_files();
        }
        Ok(Kind::Host(handle.into()))
    }

    pub(super) fn creation_mode(&self, mode: u32, is_folder: bool) -> Outcome {
        let mask = if self.kernel.owns_process { 0 } else { self.kernel.creation_mask };
        self.permitted_mode(mode & !mask, is_folder)
    }

    /// In a sandbox, a program leaves nothing that runs as its user, and no folder that the user cannot empty.
    pub(super) fn permitted_mode(&self, mode: u32, is_folder: bool) -> Outcome {
        let is_harmful = if is_folder { mode & 0o700 != 0o700 } else { mode & 0o6000 != 0 };
        if is_harmful && self.host.files.sandbox.is_some() { Err(EPERM.into()) } else { Ok(mode & 0o7777) }
    }

    pub(super) fn truncate_path(&mut self, name: u32, length: i64) -> Outcome {
        let place = self.locate(AT_FDCWD, name, true)?;
        let Kind::Host(handle) = self.open_place(&place, O_WRONLY | O_NONBLOCK, 0)? else { return Err(EINVAL.into()) };
        self.set_length(handle.file().ok_or(EINVAL)?, length)
    }

    /// `getdents64` if `is_wide`, and else `getdents`. A hosted guest gets the names in order, so that its runs repeat.
    pub(super) fn list_folder(&mut self, descriptor: u32, buffer: u32, room: u32, is_wide: bool) -> Outcome {
        let description = self.description(descriptor)?;
        let mut listing = description.listing.lock().unwrap_or_else(PoisonError::into_inner);
        if listing.entries.is_empty() {
            listing.entries = description.handle().ok_or(ENOTDIR)?.entries()?;
            if !self.kernel.owns_process {
                listing.entries.sort_by_cached_key(|it| (!matches!(&it.name[..], b"." | b".."), it.name.clone()));
            }
        }
        let (mut records, mut position) = (self.record(), listing.position);
        while let Some(entry) = listing.entries.get(position) {
            let length = if is_wide {
                (entry.name.len() + 20).next_multiple_of(8)
            } else {
                (entry.name.len() + 12).next_multiple_of(4)
            };
            let (end, kind) = (records.len() + length, [(entry.kind >> 12) as u8]);
            if end > room as usize {
                break;
            }
            position += 1;
            records = match is_wide {
                true => records.long(entry.inode).long(position as u64).half(length as u16).bytes(&kind),
                false => {
                    records.words(&[entry.inode.try_into().or(Err(EOVERFLOW))?, position as u32]).half(length as u16)
                }
            };
            // The older form has the type in its last byte.
            let padding = end - records.len() - entry.name.len() - 1;
            records = records.bytes(&entry.name).zeros(padding).bytes(if is_wide { &[0] } else { &kind });
        }
        if records.is_empty() && position < listing.entries.len() {
            return Err(EINVAL.into());
        }
        self.put(buffer, &records)?;
        listing.position = position;
        Ok(records.len() as u32)
    }

    pub(super) fn working_folder(&mut self, buffer: u32, room: u32) -> Outcome {
        let path = match self.folder_itself(AT_FDCWD)?.folder {
            Some(folder) if folder.status()?.links == 0 => return Err(ENOENT.into()),
            Some(folder) => folder.path()?,
            None => std::env::current_dir()?,
        };
        let name = [path.as_os_str().as_encoded_bytes(), b"\0"].concat();
        if name.len() > room as usize {
            return Err(ERANGE.into());
        }
        self.put(buffer, &name).map(|_| name.len() as u32)
    }

    pub(super) fn change_folder(&mut self, place: &Place) -> Outcome {
        let folder = place.open_folder()?;
        place.check_access(1, true)?;
        self.kernel.folder = Some(folder);
        Ok(0)
    }

    /// The place of a name that is about to be made, removed or changed.
    pub(super) fn locate_to_change(&mut self, (folder, name): (u32, u32)) -> Outcome<Place> {
        self.host.files.permit_change()?;
        self.locate(folder, name, false)
    }

    pub(super) fn make_folder(&mut self, folder: u32, name: u32, mode: u32) -> Outcome {
        let place = self.locate_to_change((folder, name))?;
        self.host.files.charge(NEW_FILE_COST)?;
        place.make_folder(self.creation_mode(mode, true)?)?;
        Ok(0)
    }

    pub(super) fn remove(&mut self, folder: u32, name: u32, flags: u32) -> Outcome {
        if flags & !AT_REMOVEDIR != 0 {
            return Err(EINVAL.into());
        }
        self.locate_to_change((folder, name))?.remove(flags != 0)?;
        Ok(0)
    }

    pub(super) fn rename(&mut self, from: (u32, u32), to: (u32, u32), flags: u32) -> Outcome {
        self.locate_to_change(from)?.rename(&self.locate_to_change(to)?, flags)?;
        Ok(0)
    }

    pub(super) fn read_link(&mut self, folder: u32, name: u32, buffer: u32, room: u32) -> Outcome {
        if room as i32 <= 0 {
            return Err(EINVAL.into());
        }
        let target = match self.within_own_process(&self.take_path(name)?, false).as_deref() {
            Some("exe") => self.locate(folder, name, true)?.name,
            _ => self.locate(folder, name, false)?.read_link()?,
        };
        let shown = &target[..target.len().min(room as usize)];
        self.put(buffer, shown).map(|_| shown.len() as u32)
    }

    pub(super) fn check_access(&mut self, folder: u32, name: u32, wanted: u32, flags: u32) -> Outcome {
        const W_OK: u32 = 2;
        if wanted > 7 || flags & !(AT_EACCESS | AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH) != 0 {
            return Err(EINVAL.into());
        }
        match self.find(folder, name, flags, wanted & W_OK == 0)? {
            Target::Place(place) | Target::Foreign(place) => place.check_access(wanted, flags & AT_EACCESS != 0)?,
            Target::Open(open) if wanted & !(self.status_of(&open)?.mode >> 6) != 0 => return Err(EACCES.into()),
            Target::Open(_) => {}
        }
        Ok(0)
    }
}
