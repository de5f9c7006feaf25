//! Links, special files, and a file's mode, owner and times.

use std::sync::Arc;

use rustix::fs::{self, AtFlags, Gid, Mode, Timespec, Timestamps, Uid};

use crate::host::NEW_FILE_COST;
use crate::linux::kernel::errno::{EINVAL, EOVERFLOW, EPERM};
use crate::linux::kernel::flags::O_PATH;
use crate::linux::kernel::flags::S_IFDIR;
use crate::linux::kernel::handle::{Handle, Place};
use crate::linux::kernel::identity::USER;
use crate::linux::kernel::lookup::{AT_EMPTY_PATH, AT_SYMLINK_NOFOLLOW, Target};
use crate::linux::kernel::time::Form;
use crate::linux::kernel::{Call, Outcome};

/// A file whose attributes are to change.
enum Subject {
    Named(Place),
    Open(Arc<Handle>),
}

impl Call<'_> {
    fn subject(&mut self, (folder, name): (u32, u32), flags: u32) -> Outcome<Subject> {
        if flags & !(AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH) != 0 {
            return Err(EINVAL.into());
        }
        self.host.files.permit_change()?;
        match self.find(folder, name, flags, false)? {
            Target::Place(place) => Ok(Subject::Named(place)),
            Target::Open(open) if !open.is_foreign => Ok(Subject::Open(open.handle().ok_or(EPERM)?.clone())),
            _ => Err(EPERM.into()),
        }
    }

    fn new_name(&mut self, name: (u32, u32)) -> Outcome<Place> {
        let place = self.locate_to_change(name)?;
        self.host.files.charge(NEW_FILE_COST)?;
        Ok(place)
    }

    /// Whoever reads a sandbox afterwards must find only files and folders there.
    fn forbid_in_sandbox(&self) -> Outcome<()> {
        if self.host.files.sandbox.is_some() { Err(EPERM.into()) } else { Ok(()) }
    }

    pub(super) fn link(&mut self, (folder, name): (u32, u32), to: (u32, u32), flags: u32) -> Outcome {
        const AT_SYMLINK_FOLLOW: u32 = 0x400;
        if flags & !AT_SYMLINK_FOLLOW != 0 {
            return Err(EINVAL.into());
        }
        let (from, to) = (self.locate(folder, name, flags != 0)?, self.new_name(to)?);
        let flags = if from.follows { AtFlags::SYMLINK_FOLLOW } else { AtFlags::empty() };
        fs::linkat(from.start(), &from.name, to.start(), &to.name, flags)?;
        Ok(0)
    }

    pub(super) fn make_link(&mut self, target: u32, name: (u32, u32)) -> Outcome {
        self.forbid_in_sandbox()?;
        let place = self.new_name(name)?;
        fs::symlinkat(self.take_path(target)?, place.start(), &place.name)?;
        Ok(0)
    }

    pub(super) fn make_node(&mut self, name: (u32, u32), mode: u32, device: u32) -> Outcome {
        self.forbid_in_sandbox()?;
        let (place, permissions) = (self.new_name(name)?, self.creation_mode(mode, false)?);
        let (path, mode) = (std::ffi::CString::new(&*place.name).or(Err(EINVAL))?, mode & !0o7777 | permissions);
        let device = fs::makedev(device >> 8 & 0xfff, device & 0xff | device >> 12 & !0xff);
        let folder = std::os::fd::AsRawFd::as_raw_fd(&place.start());
        // SAFETY: the path ends in a zero.
        super::checked(unsafe { libc::mknodat(folder, path.as_ptr(), mode as _, device) }).map(|_| 0)
    }

    pub(super) fn set_mode(&mut self, name: (u32, u32), flags: u32, mode: u32) -> Outcome {
        let subject = self.subject(name, flags)?;
        let status = match &subject {
            Subject::Named(place) => place.status()?,
            Subject::Open(handle) => handle.status()?,
        };
        let mode = Mode::from_raw_mode(self.permitted_mode(mode, status.is(S_IFDIR))? as _);
        match subject {
            Subject::Named(place) => fs::chmodat(place.start(), &place.name, mode, AtFlags::empty())?,
            Subject::Open(handle) => fs::fchmod(&handle.0, mode)?,
        }
        Ok(0)
    }

    /// The user and the group, each of which stays as it is for -1.
    pub(super) fn set_owner(&mut self, name: (u32, u32), flags: u32, ids: [u32; 2]) -> Outcome {
        // A hosted guest is told that it owns every file, and cannot give one away.
        let is_hosted = !self.kernel.owns_process;
        let [user, group] = ids.map(|id| Some(id).filter(|&id| id != u32::MAX && !(is_hosted && id == USER)));
        let (user, group) = (user.map(Uid::from_raw), group.map(Gid::from_raw));
        match self.subject(name, flags)? {
            _ if is_hosted && (user.is_some() || group.is_some()) => return Err(EPERM.into()),
            Subject::Named(place) => fs::chownat(place.start(), &place.name, user, group, place.at_flags())?,
            Subject::Open(handle) => fs::fchown(&handle.0, user, group)?,
        }
        Ok(0)
    }

    /// Without a `form`, each of the two times is a word of seconds. Without a name, the folder's descriptor is the
    /// file.
    pub(super) fn set_times(&mut self, name: (u32, u32), flags: u32, address: u32, form: Option<Form>) -> Outcome {
        const UTIME_NOW: u32 = (1 << 30) - 1;
        const UTIME_OMIT: u32 = (1 << 30) - 2;
        let length = form.map_or(8, |form| if form == Form::Wide { 32 } else { 16 });
        let mut fields = if address == 0 { None } else { Some(self.take(address, length)?) };
        let mut time = || {
            let (tv_sec, nanoseconds) = match (&mut fields, form) {
                (None, _) => (0, UTIME_NOW),
                (Some(fields), None) => ((fields.word() as i32).into(), 0),
                (Some(fields), Some(Form::Microseconds)) => {
                    ((fields.word() as i32).into(), fields.word().saturating_mul(1000))
                }
                (Some(fields), Some(Form::Nanoseconds)) => ((fields.word() as i32).into(), fields.word()),
                (Some(fields), Some(Form::Wide)) => (fields.long() as i64, fields.long() as u32),
            };
            let tv_nsec = match nanoseconds {
                UTIME_NOW => fs::UTIME_NOW,
                UTIME_OMIT => fs::UTIME_OMIT,
                _ => nanoseconds.into(),
            };
            Timespec { tv_sec, tv_nsec }
        };
        let times = Timestamps { last_access: time(), last_modification: time() };
        let is_descriptor = name.1 == 0 && name.0 != crate::linux::kernel::lookup::AT_FDCWD;
        match self.subject(name, flags | if is_descriptor { AT_EMPTY_PATH } else { 0 })? {
            Subject::Named(place) => fs::utimensat(place.start(), &place.name, &times, place.at_flags())?,
            Subject::Open(handle) => fs::futimens(&handle.0, &times)?,
        }
        Ok(0)
    }

    /// `statfs64` if `is_wide`, and else `statfs`.
    pub(super) fn tell_file_system(
        &mut self,
        (folder, name): (u32, u32),
        flags: u32,
        address: u32,
        is_wide: bool,
    ) -> Outcome {
        let handle = match self.find(folder, name, flags, true)? {
            Target::Place(place) | Target::Foreign(place) => place.open(O_PATH, 0)?.into(),
            Target::Open(open) => open.handle().ok_or(EINVAL)?.clone(),
        };
        let (kind, system) = (fs::fstatfs(&handle.0)?.f_type as u32, fs::fstatvfs(&handle.0)?);
        let record = self.record().words(&[kind, system.f_bsize as u32, system.f_frsize as u32]);
        let mut counts = [system.f_blocks, system.f_bfree, system.f_files, system.f_ffree, system.f_bavail].into_iter();
        let record = match is_wide {
            true => counts.fold(record.word(0), |record, count| record.long(count)),
            false => counts
                .try_fold(record, |record, count| count.try_into().map(|it| record.word(it)))
                .or(Err(EOVERFLOW))?,
        };
        const ST_VALID: u32 = 0x20;
        let id = [system.f_fsid as u32, (system.f_fsid >> 32) as u32];
        self.put(
            address,
            &record.words(&id).words(&[system.f_namemax as u32, system.f_flag.bits() as u32 | ST_VALID]).zeros(20),
        )
    }
}
