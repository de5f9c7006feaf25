//! Finds what a path leads to: a file that mariner provides, or a place for the host to look up.
//!
//! In a sandbox the host is never given a path of more than one name, and never follows a link. The path is walked
//! here, from one open folder to the next. Each step either goes down from a folder inside the sandbox, or goes up from
//! one that is not the sandbox itself. So no link, rename or descriptor leads out.

use std::path::Path;
use std::sync::Arc;

use super::descriptors::{Description, Kind};
use super::errno::{EACCES, ELOOP, ENOENT, ENOTDIR};
use super::flags::{O_DIRECTORY, O_PATH, O_RDWR};
use super::flags::{S_IFDIR, S_IFLNK};
use super::handle::{Handle, Place};
use super::{Call, Outcome};
use crate::platform::process::os_string;

/// In place of a folder's descriptor, the working folder.
pub const AT_FDCWD: u32 = -100i32 as u32;
pub const AT_SYMLINK_NOFOLLOW: u32 = 0x100;
pub const AT_EMPTY_PATH: u32 = 0x1000;
const MOST_LINKS: u32 = 40;

/// What the host has under these names in `/proc/self` describes mariner, and not the guest.
const MISLEADING: [&str; 11] =
    ["auxv", "cmdline", "environ", "exe", "fd", "fdinfo", "map_files", "maps", "mem", "smaps", "task"];

pub enum Target {
    Place(Place),
    /// A file outside the sandbox that may be read.
    Foreign(Place),
    Open(Arc<Description>),
}

impl Place {
    pub fn of_path(path: &Path) -> Self {
        Self { folder: None, name: path.as_os_str().as_encoded_bytes().into(), follows: true }
    }

    pub fn open_folder(&self) -> Outcome<Arc<Handle>> {
        Ok(self.open(O_PATH | O_DIRECTORY, 0)?.into())
    }
}

impl Call<'_> {
    /// What follows `/proc/self/` in `name`, or in the path that it stands for.
    pub(super) fn within_own_process(&self, name: &[u8], follows: bool) -> Option<String> {
        let name = str::from_utf8(name).ok().filter(|name| name.starts_with('/'))?;
        let stream = ["/dev/stdin", "/dev/stdout", "/dev/stderr"].iter().position(|it| follows && *it == name);
        if let Some(number) = stream {
            return Some(format!("fd/{number}"));
        }
        if let Some(rest) = name.strip_prefix("/dev/fd/") {
            return Some(format!("fd/{rest}"));
        }
        let (process, rest) = name.strip_prefix("/proc/")?.split_once('/')?;
        (matches!(process, "self" | "thread-self") || process.parse() == Ok(self.kernel.process_id()))
            .then(|| rest.into())
    }

    /// What the name at `address` leads to from that folder's descriptor, by the flags of an `at` call.
    pub(super) fn find(&mut self, folder: u32, address: u32, flags: u32, only_reads: bool) -> Outcome<Target> {
        let (may_be_empty, follows) = (flags & AT_EMPTY_PATH != 0, flags & AT_SYMLINK_NOFOLLOW == 0);
        let name = if address == 0 && may_be_empty { Vec::new() } else { self.take_path(address)? };
        let is_hosted = !self.kernel.owns_process;
        let device = |kind| Ok(Target::Open(Description::new(kind, O_RDWR).into()));
        match &name[..] {
            b"" if may_be_empty && folder == AT_FDCWD => return self.folder_itself(folder).map(Target::Place),
            b"" if may_be_empty => return self.description(folder).map(Target::Open),
            b"/dev/null" if is_hosted => return device(Kind::Null),
            b"/dev/zero" if is_hosted => return device(Kind::Zero),
            b"/dev/random" | b"/dev/urandom" if is_hosted || self.host.seed.is_some() => return device(Kind::Random),
            _ => {}
        }
        let own = self.within_own_process(&name, follows).filter(|_| is_hosted);
        if let Some(number) = own.and_then(|own| own.strip_prefix("fd/")?.parse().ok()) {
            return self.description(number).map(Target::Open).or(Err(ENOENT.into()));
        }
        let place = self.locate_name(folder, name.clone(), follows);
        let may_be_foreign = only_reads && folder == AT_FDCWD && self.kernel.folder.is_none();
        if let Some(sandbox) = self.host.files.sandbox.as_ref().filter(|_| may_be_foreign)
            && !place.as_ref().is_ok_and(|place| place.status().is_ok())
            && let Some(path) = str::from_utf8(&name).ok().and_then(|name| sandbox.for_reading(name))
        {
            return Ok(Target::Foreign(Place::of_path(&path)));
        }
        place.map(Target::Place)
    }

    /// The place of the name at `address`, for a call that works on the host's files alone.
    pub(super) fn locate(&mut self, folder: u32, address: u32, follows: bool) -> Outcome<Place> {
        self.locate_name(folder, self.take_path(address)?, follows)
    }

    pub(super) fn folder_itself(&mut self, folder: u32) -> Outcome<Place> {
        self.locate_name(folder, b".".into(), true)
    }

    fn locate_name(&mut self, folder: u32, name: Vec<u8>, follows: bool) -> Outcome<Place> {
        if name.is_empty() {
            return Err(ENOENT.into());
        }
        // Such a host has files of its own, and keeps the guest from the disk.
        if self.host.files.folder.is_some() {
            return Err(EACCES.into());
        }
        if let Some(place) = self.locate_in_own_process(&name, follows)? {
            return Ok(place);
        }
        let folder = match folder {
            _ if name.starts_with(b"/") => None,
            AT_FDCWD => self.kernel.folder.clone(),
            _ => Some(self.description(folder)?.handle().ok_or(ENOTDIR)?.clone()),
        };
        let Some(sandbox) = &self.host.files.sandbox else { return Ok(Place { folder, name, follows }) };
        let root = match &self.kernel.root {
            Some(root) => root,
            None => self.kernel.root.insert(Place::of_path(sandbox.folder()).open_folder()?),
        };
        walk((root, sandbox.folder()), folder.unwrap_or(root.clone()), name, follows)
    }

    fn locate_in_own_process(&mut self, name: &[u8], follows: bool) -> Outcome<Option<Place>> {
        let Some(own) = self.within_own_process(name, follows) else { return Ok(None) };
        let (first, rest) = own.split_once('/').unwrap_or((&own, ""));
        let (handle, rest) = match first {
            _ if self.host.files.sandbox.is_some() => return Err(ENOENT.into()),
            "exe" if let Some(path) = &self.kernel.own_file => return Ok(Some(Place::of_path(path))),
            "cwd" if let Some(folder) = &self.kernel.folder => (folder.clone(), rest),
            "fd" => {
                let (number, rest) = rest.split_once('/').unwrap_or((rest, ""));
                let description = number.parse().ok().and_then(|number| self.description(number).ok());
                (description.and_then(|it| it.handle().cloned()).ok_or(ENOENT)?, rest)
            }
            _ if MISLEADING.contains(&first) => return Err(ENOENT.into()),
            _ => return Ok(None),
        };
        if !rest.is_empty() {
            return Ok(Some(Place { folder: Some(handle), name: rest.into(), follows }));
        }
        let path = cfg_select! {
            unix => std::path::PathBuf::from(format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&handle.0))),
            _ => handle.path()?,
        };
        Ok(Some(Place { follows, ..Place::of_path(&path) }))
    }
}

/// Follows `path` from `folder` to its last name, without leaving the sandbox at `root`.
fn walk(root: (&Arc<Handle>, &Path), mut folder: Arc<Handle>, mut path: Vec<u8>, follows: bool) -> Outcome<Place> {
    let mut links = 0;
    loop {
        if Path::new(&os_string(&path)).has_root() {
            let inside = Path::new(&os_string(&path)).strip_prefix(root.1).or(Err(EACCES))?.to_owned();
            let ending: &[u8] = if path.ends_with(b"/") { b"/" } else { b"" };
            (folder, path) = (root.0.clone(), [b"./", inside.as_os_str().as_encoded_bytes(), ending].concat());
        }
        let (name, rest) = path.split_at(path.iter().position(|&byte| byte == b'/').unwrap_or(path.len()));
        let next = rest.iter().position(|&byte| byte != b'/');
        let is_root = || Outcome::Ok(folder.status()?.is_same_file(&root.0.status()?));
        // On Windows these would make a path of the one name.
        if name == b".." && is_root()? || !cfg!(unix) && name.iter().any(|byte| b"\\:".contains(byte)) {
            return Err(EACCES.into());
        }
        let place = Place { folder: Some(folder.clone()), name: name.into(), follows: false };
        match (place.status(), next) {
            (Ok(status), _) if status.is(S_IFLNK) && (follows || !rest.is_empty()) => {
                links += 1;
                path = if links > MOST_LINKS { Err(ELOOP)? } else { [&place.read_link()?, rest].concat() };
            }
            (Ok(status), None) if !rest.is_empty() && !status.is(S_IFDIR) => return Err(ENOTDIR.into()),
            (_, None) => return Ok(place),
            (_, Some(next)) => (folder, path) = (place.open_folder()?, rest[next..].into()),
        }
    }
}
