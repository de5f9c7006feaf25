//! Reserves the 4 GiB in which a guest address is an offset.
//!
//! ```text
//! | store marks | header (read, write) | 4 GiB, open only where `open` was called | guard |
//!                                      ^ base
//! ```
//!
//! Translated code forms every guest address as `base + (index << scale) + offset`, from an unsigned 32-bit index, a
//! scale of at most [`LARGEST_SCALE`] and an offset from 0 to `i32::MAX`. The guard ends past the largest such sum. So
//! a guest reaches nothing below the base, nor the host, whatever the optimiser has concluded about its addresses.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::ptr::NonNull;

pub const LARGEST_SCALE: u32 = 2;

/// Zeroed bytes below the base, in which translated code keeps its own state.
pub const HEADER_BYTES: usize = 640 << 10;

/// How far below the base the store marks begin: a byte for each word of guest memory, which a store to that word sets
/// to 1, as in a garbage collector's card table.
pub const MARKS_OFFSET: usize = (GUEST_BYTES / 4 + GRANULE) as usize + HEADER_BYTES;

const GUEST_BYTES: u64 = 1 << 32;
const REACHABLE_BYTES: u64 = (GUEST_BYTES << LARGEST_SCALE) + (1 << 31) + GRANULE;

/// A multiple of the page size on every supported system.
const GRANULE: u64 = 64 << 10;

#[derive(Clone, Copy)]
pub(crate) enum Protection {
    Closed,
    Read,
    ReadWrite,
}

pub struct Reservation {
    start: NonNull<u8>,
    length: usize,
}

// SAFETY: a reservation is plain memory with one owner.
unsafe impl Send for Reservation {}

impl Reservation {
    /// `None` where the system refuses so much address space.
    pub fn new() -> Option<Self> {
        let length = usize::try_from(REACHABLE_BYTES).ok()? + MARKS_OFFSET;
        let reservation = Self { start: system::reserve(length)?, length };
        let header = reservation.base().wrapping_sub(HEADER_BYTES);
        // SAFETY: the header is whole granules of the reservation.
        unsafe { system::protect(header, HEADER_BYTES, Protection::ReadWrite) }.then_some(reservation)
    }

    /// Where guest address 0 lies.
    pub fn base(&self) -> *mut u8 {
        self.start.as_ptr().wrapping_add(MARKS_OFFSET)
    }

    /// Makes the granules that hold these guest addresses readable and writable, and gives where the first address lies.
    pub fn open(&self, addresses: Range<u64>) -> Option<*mut u8> {
        assert!(addresses.end <= GUEST_BYTES);
        self.open_from(self.base(), addresses)
    }

    /// The same for the marks of the words with these numbers.
    pub fn open_marks(&self, words: Range<u64>) -> Option<*mut u8> {
        assert!(words.end <= GUEST_BYTES / 4);
        self.open_from(self.start.as_ptr(), words)
    }

    fn open_from(&self, origin: *mut u8, offsets: Range<u64>) -> Option<*mut u8> {
        let (start, end) = (offsets.start / GRANULE * GRANULE, offsets.end.next_multiple_of(GRANULE));
        let at = |offset: u64| origin.wrapping_add(offset as usize);
        // SAFETY: both callers keep the granules inside the reservation.
        unsafe { system::protect(at(start), (end - start) as usize, Protection::ReadWrite) }.then(|| at(offsets.start))
    }

    /// Protects the host's pages that hold these addresses. What they hold is kept.
    pub(crate) fn protect(&self, addresses: Range<u64>, protection: Protection) -> io::Result<()> {
        let (start, length) = self.pages(addresses);
        // SAFETY: the pages are inside the reservation.
        checked(length == 0 || unsafe { system::protect(start, length, protection) })
    }

    /// Closes the pages and gives their memory back, so that they are zero if they are opened again.
    pub(crate) fn discard(&mut self, addresses: Range<u64>) -> io::Result<()> {
        let (start, length) = self.pages(addresses);
        // SAFETY: the pages are inside the reservation, and nothing borrows them.
        checked(length == 0 || unsafe { system::discard(start, length) })
    }

    /// Maps a file from an offset, or else zeros, over closed pages.
    #[cfg(unix)]
    pub(crate) fn map(
        &self,
        addresses: Range<u64>,
        protection: Protection,
        is_shared: bool,
        file: Option<(&File, u64)>,
    ) -> io::Result<()> {
        use std::os::fd::AsRawFd;
        let (start, length) = self.pages(addresses);
        let (descriptor, offset, kind) = file.map_or((-1, 0, libc::MAP_ANON), |(file, at)| (file.as_raw_fd(), at, 0));
        let flags = kind | libc::MAP_FIXED | if is_shared { libc::MAP_SHARED } else { libc::MAP_PRIVATE };
        // SAFETY: the pages are inside the reservation and closed, so nothing borrows them. A failure may leave a hole,
        // which is closed again at once.
        unsafe {
            let mapped =
                libc::mmap(start.cast(), length, system::rights(protection), flags, descriptor, offset as libc::off_t);
            checked(mapped != libc::MAP_FAILED).inspect_err(|_| _ = system::discard(start, length))
        }
    }

    #[cfg(not(unix))]
    pub(crate) fn map(&self, _: Range<u64>, _: Protection, _: bool, _: Option<(&File, u64)>) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Whether a readable address has memory behind it. Past the end of a mapped file it has none, and to touch it
    /// would raise SIGBUS. A system call that is given it only fails.
    pub(crate) fn is_backed(&self, address: u32) -> bool {
        cfg_select! {
            unix => io::pipe().is_ok_and(|(_reader, writer)| {
                let place = self.base().wrapping_add(address as usize);
                // SAFETY: the kernel checks the address.
                unsafe { libc::write(std::os::fd::AsRawFd::as_raw_fd(&writer), place.cast(), 1) == 1 }
            }),
            _ => {
                let _ = address;
                true
            }
        }
    }

    /// Where the host's pages that hold these addresses start, and their length.
    pub(crate) fn pages(&self, addresses: Range<u64>) -> (*mut u8, usize) {
        let size = u64::from(page_bytes());
        let (start, end) = (addresses.start / size * size, addresses.end.next_multiple_of(size));
        assert!(start <= end && end <= GUEST_BYTES);
        (self.base().wrapping_add(start as usize), (end - start) as usize)
    }
}

/// The least that the host can protect: 4, 16 or 64 KiB.
pub fn page_bytes() -> u32 {
    cfg_select! {
        unix => rustix::param::page_size() as u32,
        _ => 4096,
    }
}

fn checked(has_succeeded: bool) -> io::Result<()> {
    if has_succeeded { Ok(()) } else { Err(io::Error::last_os_error()) }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        // SAFETY: this is the whole of what `reserve` gave, and its owner is going away.
        unsafe { system::release(self.start.as_ptr(), self.length) }
    }
}

#[cfg(unix)]
mod system {
    use std::ptr::{self, NonNull};

    use super::Protection;

    const FLAGS: libc::c_int = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_NORESERVE;

    pub fn reserve(length: usize) -> Option<NonNull<u8>> {
        // SAFETY: a new anonymous mapping, at an address of the system's choice, touches nothing else.
        let start = unsafe { libc::mmap(ptr::null_mut(), length, libc::PROT_NONE, FLAGS, -1, 0) };
        if start == libc::MAP_FAILED {
            return None;
        }
        // A huge page would make the first touch of a region cost 2 MiB.
        #[cfg(target_os = "linux")]
        // SAFETY: the advice covers the new mapping only, and does not change its contents.
        unsafe {
            libc::madvise(start, length, libc::MADV_NOHUGEPAGE);
        }
        NonNull::new(start.cast())
    }

    pub fn rights(protection: Protection) -> libc::c_int {
        match protection {
            Protection::Closed => libc::PROT_NONE,
            Protection::Read => libc::PROT_READ,
            Protection::ReadWrite => libc::PROT_READ | libc::PROT_WRITE,
        }
    }

    pub unsafe fn protect(start: *mut u8, length: usize, protection: Protection) -> bool {
        // SAFETY: the caller passes whole pages of a reservation.
        unsafe { libc::mprotect(start.cast(), length, rights(protection)) == 0 }
    }

    pub unsafe fn discard(start: *mut u8, length: usize) -> bool {
        // SAFETY: the caller passes whole pages of a reservation, so the new mapping replaces only those.
        unsafe { libc::mmap(start.cast(), length, libc::PROT_NONE, FLAGS | libc::MAP_FIXED, -1, 0) != libc::MAP_FAILED }
    }

    pub unsafe fn release(start: *mut u8, length: usize) {
        // SAFETY: the caller passes a whole reservation that is no longer used.
        unsafe { libc::munmap(start.cast(), length) };
    }
}

#[cfg(windows)]
mod system {
    use std::ptr::{self, NonNull};

    use windows_sys::Win32::System::Memory::{
        MEM_COMMIT, MEM_DECOMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_NOACCESS, PAGE_READONLY, PAGE_READWRITE, VirtualAlloc,
        VirtualFree, VirtualProtect,
    };

    use super::Protection;

    pub fn reserve(length: usize) -> Option<NonNull<u8>> {
        // SAFETY: a new reservation, at an address of the system's choice, touches nothing else.
        NonNull::new(unsafe { VirtualAlloc(ptr::null_mut(), length, MEM_RESERVE, PAGE_NOACCESS) }.cast())
    }

    pub unsafe fn protect(start: *mut u8, length: usize, protection: Protection) -> bool {
        let rights = match protection {
            Protection::Closed => PAGE_NOACCESS,
            Protection::Read => PAGE_READONLY,
            Protection::ReadWrite => PAGE_READWRITE,
        };
        // SAFETY: the caller passes whole pages of a reservation. Committing keeps those that are committed already.
        unsafe {
            !VirtualAlloc(start.cast(), length, MEM_COMMIT, rights).is_null()
                && VirtualProtect(start.cast(), length, rights, &mut 0) != 0
        }
    }

    pub unsafe fn discard(start: *mut u8, length: usize) -> bool {
        // SAFETY: the caller passes whole pages of a reservation.
        unsafe { VirtualFree(start.cast(), length, MEM_DECOMMIT) != 0 }
    }

    pub unsafe fn release(start: *mut u8, _length: usize) {
        // SAFETY: the caller passes a whole reservation that is no longer used.
        unsafe { VirtualFree(start.cast(), 0, MEM_RELEASE) };
    }
}

/// Elsewhere, as in a browser, nothing can be reserved, and a machine allocates each of its regions.
#[cfg(not(any(unix, windows)))]
mod system {
    pub fn reserve(_length: usize) -> Option<std::ptr::NonNull<u8>> {
        None
    }

    pub unsafe fn protect(_start: *mut u8, _length: usize, _protection: super::Protection) -> bool {
        false
    }

    pub unsafe fn discard(_start: *mut u8, _length: usize) -> bool {
        false
    }

    pub unsafe fn release(_start: *mut u8, _length: usize) {}
}
