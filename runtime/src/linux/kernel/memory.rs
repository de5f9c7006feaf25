//! The address space: the file's segments, the heap above them, mappings from the top down, and the stack.

use std::ops::Range;

use super::descriptors::{Description, Kind};
use super::errno::{EACCES, EEXIST, EFAULT, EINVAL, ENODEV, ENOMEM, EPERM};
use super::limits::{RLIMIT_AS, RLIMIT_DATA, RLIMIT_STACK};
use super::{Call, Kernel, Outcome};
use crate::image::layout::Region;
use crate::image::{Address, Executable};
use crate::linux::pages::{EXECUTE, FILE, LOADED, PAGE_BYTES, READ, RIGHTS, SHARED, WRITE};
use crate::platform::memory::page_bytes;

/// The stack that every process starts with: eight megabytes as on Linux, and one for the arguments.
pub const STACK: Region = Region { first: 0x7f70_0000, last: 0x7fff_ffff };
const ARGUMENT_BYTES: u64 = 1 << 20;
/// The stack's limit is taken to be no higher than the first, and the second stands for no limit.
const LARGEST_STACK: u64 = 1 << 30;
const UNLIMITED_STACK: u64 = 255 << 20;

/// In pages: the lowest that can be mapped, the end of user space, and the gap in which an overflow of the stack
/// faults.
const LOWEST: u32 = 0x1_0000 / PAGE_BYTES;
const END: u32 = 0x8000_0000 / PAGE_BYTES;
const STACK_GAP: u32 = (16 << 20) / PAGE_BYTES;
/// Mappings lie below this page while there is room, so that the stack can grow.
const MAPPINGS_END: u32 = 0x6f00_0000 / PAGE_BYTES;

const MAP_TYPE: u32 = 0xf;
const MAP_PRIVATE: u32 = 2;
const MAP_FIXED: u32 = 0x10;
const MAP_ANONYMOUS: u32 = 0x800;
const MAP_FIXED_NOREPLACE: u32 = 0x10_0000;

pub struct AddressSpace {
    heap_start: u32,
    pub heap_end: u32,
    /// The stack's lowest page.
    stack_start: u32,
    /// Where the search for free pages begins: just below the last that were taken, or above the last that were freed.
    search_end: u32,
}

impl AddressSpace {
    pub fn new(executable: &Executable) -> Self {
        let end = executable.mappings.last().map_or(0, |last| last.region.last + 1).next_multiple_of(page_bytes());
        Self { heap_start: end, heap_end: end, stack_start: END, search_end: MAPPINGS_END }
    }
}

impl Kernel {
    pub fn is_just_below_stack(&self, address: Address) -> bool {
        (self.space.stack_start - STACK_GAP..self.space.stack_start).contains(&(address.0 / PAGE_BYTES))
    }
}

pub fn pages_of(region: Region) -> Range<u32> {
    region.first / PAGE_BYTES..region.last / PAGE_BYTES + 1
}

/// How many pages of the table so many bytes take, once they are rounded up to the size that the guest is told.
fn pages_for(bytes: u32) -> u32 {
    bytes.div_ceil(page_bytes()) * (page_bytes() / PAGE_BYTES)
}

/// The pages that a call names.
fn named(address: u32, length: u32) -> Outcome<Range<u32>> {
    let pages = address / PAGE_BYTES..address / PAGE_BYTES + pages_for(length);
    if address.is_multiple_of(page_bytes()) { Ok(pages) } else { Err(EINVAL.into()) }
}

impl Call<'_> {
    fn are_free(&self, pages: &Range<u32>) -> bool {
        pages.start >= LOWEST && pages.end <= END && !pages.clone().any(|page| self.memory.is_mapped(page))
    }

    fn mapped(&self, address: u32, length: u32) -> Outcome<Range<u32>> {
        let pages = named(address, length)?;
        let is_mapped = pages.end <= END && pages.clone().all(|page| self.memory.is_mapped(page));
        if is_mapped { Ok(pages) } else { Err(ENOMEM.into()) }
    }

    /// Fails if the limits leave no room for so many more pages. The stack is taken to use none of that.
    fn check_limits(&self, count: usize, rights: u8) -> Outcome<()> {
        let total = self.memory.mapped_bytes() + count as u64 * u64::from(PAGE_BYTES);
        let beside_stack = total.saturating_sub(u64::from(END - self.kernel.space.stack_start) * u64::from(PAGE_BYTES));
        let limits = &self.kernel.limits;
        let most = limits.soft(RLIMIT_AS).min(if rights & WRITE == 0 { u64::MAX } else { limits.on_mapped_data() });
        let fits = beside_stack <= most && self.host.surroundings.memory_bytes.is_none_or(|most| total <= most);
        if fits { Ok(()) } else { Err(ENOMEM.into()) }
    }

    /// Maps free pages as private zeros.
    fn allocate(&mut self, pages: Range<u32>, rights: u8) -> Outcome<()> {
        self.check_limits(pages.len(), rights)?;
        Ok(self.memory.protect(pages, rights)?)
    }

    pub(super) fn free(&mut self, pages: Range<u32>) -> Outcome<()> {
        self.kernel.space.search_end = self.kernel.space.search_end.max(pages.end).min(MAPPINGS_END);
        Ok(self.memory.unmap(pages)?)
    }

    /// The pages for a new mapping: at `address` if they are free, and else as high as can be.
    pub(super) fn find_room(&mut self, address: u32, length: u32) -> Outcome<Range<u32>> {
        let (count, step) = (pages_for(length), pages_for(1));
        if let Some(pages) = named(address, length).ok().filter(|pages| self.are_free(pages)) {
            return Ok(pages);
        }
        let highest_below = |mut end: u32| loop {
            let start = end.checked_sub(count).filter(|&start| start >= LOWEST)?;
            match (start..end).find(|&page| self.memory.is_mapped(page)) {
                Some(taken) => end = taken / step * step,
                None => return Some(start..end),
            }
        };
        let top = self.kernel.space.stack_start - STACK_GAP;
        let ends = [self.kernel.space.search_end, MAPPINGS_END, top].map(|end| end.min(top));
        let pages = ends.into_iter().find_map(highest_below).ok_or(ENOMEM)?;
        self.kernel.space.search_end = pages.start;
        Ok(pages)
    }

    pub fn map_first_stack(&mut self) {
        let arguments = u64::from(END * PAGE_BYTES - self.stack_pointer);
        let usual = u64::from(STACK.last - STACK.first) + 1;
        // Without a stack, the first instruction that needs one faults.
        let _ = self.resize_stack(self.allowed_stack().max(usual) + arguments.saturating_sub(ARGUMENT_BYTES));
    }

    fn allowed_stack(&self) -> u64 {
        let limit = Some(self.kernel.limits.soft(RLIMIT_STACK)).filter(|&limit| limit != u64::MAX);
        // Under a limit on all memory, the stack leaves half of it to the heap.
        let most = self.host.surroundings.memory_bytes.map_or(LARGEST_STACK, |bytes| bytes / 2);
        limit.unwrap_or(UNLIMITED_STACK).min(most) + ARGUMENT_BYTES
    }

    pub(super) fn apply_stack_limit(&mut self) -> Outcome<()> {
        self.resize_stack(self.allowed_stack())
    }

    /// The whole stack is mapped at once, as untouched pages cost nothing. It keeps what is in use, and stops short of
    /// other mappings.
    fn resize_stack(&mut self, bytes: u64) -> Outcome<()> {
        let (now, step) = (self.kernel.space.stack_start, pages_for(1));
        let mut start = END - pages_for(bytes as u32);
        if start < now {
            let neighbour = (start - STACK_GAP..now).rfind(|&page| self.memory.is_mapped(page));
            start = neighbour.map_or(start, |page| (page + 1 + STACK_GAP).next_multiple_of(step).min(now));
            let total = self.memory.mapped_bytes() + u64::from((now - start) * PAGE_BYTES);
            if self.host.surroundings.memory_bytes.is_some_and(|most| total > most) {
                return Err(ENOMEM.into());
            }
            // gcc puts the trampolines of nested functions on the stack.
            self.memory.protect(start..now, READ | WRITE | EXECUTE)?;
        } else {
            start = start.min(self.stack_pointer / PAGE_BYTES / step * step).max(now);
            self.memory.unmap(now..start)?;
        }
        self.kernel.space.stack_start = start;
        Ok(())
    }

    /// `brk` says that it has failed by giving the old end.
    pub(super) fn move_break(&mut self, wanted: u32) -> u32 {
        let AddressSpace { heap_start, heap_end, stack_start, .. } = self.kernel.space;
        let (old, new) = (pages_for(heap_end), pages_for(wanted));
        let has_moved = match new > old {
            _ if wanted < heap_start || new > stack_start - STACK_GAP => false,
            true if u64::from(wanted - heap_start) > self.kernel.limits.soft(RLIMIT_DATA) => false,
            true => self.are_free(&(old..new)) && self.allocate(old..new, READ | WRITE).is_ok(),
            false => self.memory.unmap(new..old).is_ok(),
        };
        self.kernel.space.heap_end = if has_moved { wanted } else { heap_end };
        self.kernel.space.heap_end
    }

    pub(super) fn map(&mut self, [address, length, rights, flags, descriptor]: [u32; 5], offset: u64) -> Outcome {
        let (rights, is_shared) = (rights as u8 & RIGHTS, flags & MAP_TYPE != MAP_PRIVATE);
        let description = if flags & MAP_ANONYMOUS == 0 { Some(self.description(descriptor)?) } else { None };
        let description = description.filter(|description| !matches!(description.kind, Kind::Zero));
        if length == 0 || !(1..=3).contains(&(flags & MAP_TYPE)) || !offset.is_multiple_of(page_bytes().into()) {
            return Err(EINVAL.into());
        }
        let file = description.as_ref().map(|it| it.file().ok_or(ENODEV)).transpose()?;
        if description.as_ref().is_some_and(|it| !it.can_read() || is_shared && rights & WRITE != 0 && !it.can_write())
        {
            return Err(EACCES.into());
        }
        let pages = match flags & (MAP_FIXED | MAP_FIXED_NOREPLACE) {
            0 => self.find_room(address, length)?,
            fixed => self.clear_room(address, length, fixed == MAP_FIXED)?,
        };
        self.check_limits(pages.len(), if is_shared { 0 } else { rights })?;
        let start = pages.start * PAGE_BYTES;
        if (is_shared || file.is_some()) && cfg!(unix) && self.memory.reservation().is_some() {
            self.memory.map_on_host(pages, rights, is_shared, file.map(|file| (file, offset)))?;
        } else if is_shared && (file.is_some() || self.kernel.owns_process) {
            return Err(ENODEV.into());
        } else if let Some(description) = &description {
            self.map_copy(pages.clone(), rights, description, offset)
                .or_else(|error| self.free(pages).and(Err(error)))?;
        } else {
            self.memory.protect(pages, rights)?;
        }
        Ok(start)
    }

    /// The pages at exactly that address. What is mapped there goes, if it `may_replace` that.
    fn clear_room(&mut self, address: u32, length: u32, may_replace: bool) -> Outcome<Range<u32>> {
        match named(address, length)? {
            pages if pages.end > END => Err(ENOMEM.into()),
            pages if pages.start < LOWEST => Err(EPERM.into()),
            pages if self.are_free(&pages) => Ok(pages),
            pages if may_replace => self.free(pages.clone()).map(|()| pages),
            _ => Err(EEXIST.into()),
        }
    }

    /// A private mapping of a file, where the host cannot make one.
    fn map_copy(&mut self, pages: Range<u32>, rights: u8, file: &Description, offset: u64) -> Outcome<()> {
        let bytes = self.read_bytes(file, pages.len() * PAGE_BYTES as usize, Some(offset))?;
        self.memory.protect(pages.clone(), READ | WRITE)?;
        self.put(pages.start * PAGE_BYTES, &bytes)?;
        self.memory.mark(pages.clone(), LOADED);
        Ok(self.memory.protect(pages, rights)?)
    }

    pub(super) fn unmap(&mut self, address: u32, length: u32) -> Outcome {
        let pages = Some(named(address, length)?).filter(|pages| !pages.is_empty() && pages.end <= END);
        self.free(pages.ok_or(EINVAL)?).map(|()| 0)
    }

    pub(super) fn protect(&mut self, address: u32, length: u32, rights: u32) -> Outcome {
        const PROT_GROWSDOWN: u32 = 0x0100_0000;
        if rights & !(u32::from(RIGHTS) | PROT_GROWSDOWN) != 0 {
            return Err(EINVAL.into());
        }
        let mut pages = self.mapped(address, length)?;
        if rights & PROT_GROWSDOWN != 0 {
            pages.start = Some(self.kernel.space.stack_start).filter(|&start| start <= pages.start).ok_or(EINVAL)?;
        }
        self.memory.protect(pages, rights as u8)?;
        Ok(0)
    }

    pub(super) fn advise(&mut self, address: u32, length: u32, advice: u32) -> Outcome {
        const MADV_DONTNEED: u32 = 4;
        let pages = self.mapped(address, length)?;
        match advice {
            // These say only how the memory will be used, or whether it belongs in a core file.
            0..=3 | 8 | 12..=17 | 20..=23 => Ok(0),
            MADV_DONTNEED => self.forget(pages).map(|()| 0),
            _ => Err(EINVAL.into()),
        }
    }

    /// Has private pages read as zeros again. Those of a file would have to be read from it anew, which is refused.
    fn forget(&mut self, pages: Range<u32>) -> Outcome<()> {
        let flags: Vec<u8> = pages.clone().map(|page| self.memory.flags(page)).collect();
        if flags.iter().any(|flags| flags & (SHARED | WRITE) == WRITE && flags & (FILE | LOADED) != 0) {
            return Err(EINVAL.into());
        }
        let mut start = pages.start;
        for run in flags.chunk_by(|one, other| one == other) {
            let pages = start..start + run.len() as u32;
            start = pages.end;
            if run[0] & (SHARED | FILE | LOADED) == 0 {
                self.memory.unmap(pages.clone())?;
                self.memory.protect(pages, run[0] & RIGHTS)?;
            }
        }
        Ok(())
    }

    pub(super) fn synchronise_memory(&mut self, address: u32, length: u32, flags: u32) -> Outcome {
        const MS_ASYNC_AND_SYNC: u32 = 1 | 4;
        self.mapped(address, length)?;
        if flags > 7 || flags & MS_ASYNC_AND_SYNC == MS_ASYNC_AND_SYNC {
            return Err(EINVAL.into());
        }
        #[cfg(unix)]
        if let Some(reservation) = self.memory.reservation().filter(|_| flags & 4 != 0) {
            let (start, length) = reservation.pages(crate::linux::pages::addresses(&named(address, length)?));
            // SAFETY: this only writes mapped pages to their files.
            super::posix::checked(unsafe { libc::msync(start.cast(), length, libc::MS_SYNC) })?;
        }
        Ok(0)
    }

    pub(super) fn remap(&mut self, [address, old_length, new_length, flags, new_address]: [u32; 5]) -> Outcome {
        const MREMAP_MAYMOVE: u32 = 1;
        const MREMAP_FIXED: u32 = 2;
        let (old, count) = (named(address, old_length)?, pages_for(new_length));
        if old.is_empty() || count == 0 || flags > 3 || flags == MREMAP_FIXED {
            return Err(EINVAL.into());
        }
        let kind = |page| self.memory.flags(page) & (RIGHTS | SHARED | FILE);
        self.mapped(address, old_length)
            .ok()
            .filter(|_| old.clone().all(|page| kind(page) == kind(old.start)))
            .ok_or(EFAULT)?;
        let (end, kind) = (old.start + count, kind(old.start));
        let new = if flags & MREMAP_FIXED != 0 {
            let wanted = named(new_address, new_length)?;
            (wanted.end <= old.start || old.end <= wanted.start).then_some(()).ok_or(EINVAL)?;
            self.clear_room(new_address, new_length, true)?
        } else if end <= old.end {
            return self.free(end..old.end).map(|()| address);
        } else if kind & (SHARED | FILE) == 0
            && self.are_free(&(old.end..end))
            && end < self.kernel.space.stack_start - STACK_GAP
        {
            return self.allocate(old.end..end, kind).map(|()| address);
        } else if flags & MREMAP_MAYMOVE != 0 {
            self.find_room(0, new_length)?
        } else {
            return Err(ENOMEM.into());
        };
        self.check_limits(new.len().saturating_sub(old.len()), kind)?;
        self.move_pages(old.clone(), new.clone(), kind)?;
        self.free(old).map(|()| new.start * PAGE_BYTES)
    }

    /// Makes the free pages `new` what `old` are, as far as those go.
    fn move_pages(&mut self, old: Range<u32>, new: Range<u32>, kind: u8) -> Outcome<()> {
        #[cfg(target_os = "linux")]
        if let Some(reservation) = self.memory.reservation().filter(|_| kind & SHARED != 0) {
            let [(from, _), (to, length)] =
                [&old, &new].map(|it| reservation.pages(crate::linux::pages::addresses(it)));
            // SAFETY: the new pages are closed, so nothing borrows them. With an old length of 0, the old ones stay.
            let mapped = unsafe { libc::mremap(from.cast(), 0, length, libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED, to) };
            super::posix::checked(mapped.addr() as isize)?;
            self.memory.protect(new.clone(), kind & RIGHTS)?;
            self.memory.mark(new, kind & !RIGHTS);
            return Ok(());
        }
        if kind & (SHARED | FILE) != 0 {
            return Err(ENOMEM.into());
        }
        self.memory.protect(new.clone(), READ | WRITE)?;
        self.memory.protect(old.clone(), READ)?;
        for (from, to) in old.zip(new.clone()) {
            // A page that was never touched stays so.
            let bytes =
                self.memory.bytes_from(Address(from * PAGE_BYTES)).filter(|it| it.iter().any(|&byte| byte != 0));
            self.put(to * PAGE_BYTES, &Vec::from(bytes.unwrap_or_default()))?;
        }
        Ok(self.memory.protect(new, kind)?)
    }
}
