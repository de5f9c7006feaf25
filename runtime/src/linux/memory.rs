//! The address space: the file's segments, the heap above them, mappings from the top down, and the stack.
//!
//! The pages of the segments and the stack never change their rights, so that translated code can rely on them.

use std::ops::Range;

use super::descriptors::Description;
use super::errno::Errno;
use super::files::LONGEST_TRANSFER;
use super::{Call, Outcome};
use crate::image::Address;
use crate::linux::pages::{EXECUTE, PAGE_BYTES, READ, WRITE};
use crate::mips::layout::Region;

/// Eight megabytes as on Linux, and room for the arguments.
pub const STACK: Region = Region { first: 0x7f70_0000, last: 0x7fff_ffff };
/// Below the stack is a gap, in which an overflow faults.
const MAPPINGS_END: u32 = 0x7e00_0000 / PAGE_BYTES;

const SHARED: u32 = 0x1;
const FIXED: u32 = 0x10;
const ANONYMOUS: u32 = 0x800;
const MAY_MOVE: u32 = 1;
const NOT_NEEDED: u32 = 4;

pub struct AddressSpace {
    /// The pages from the first segment's to the last's.
    pub image: Range<u32>,
    pub heap_start: u32,
    pub heap_end: u32,
}

fn pages_for(bytes: u32) -> u32 {
    bytes.div_ceil(PAGE_BYTES)
}

impl Call<'_> {
    fn are_free(&self, mut pages: Range<u32>) -> bool {
        self.can_change(&pages) && pages.all(|page| !self.pages.is_mapped(page))
    }

    fn can_change(&self, pages: &Range<u32>) -> bool {
        let image = &self.process.space.image;
        pages.start > 0 && pages.end <= MAPPINGS_END && (pages.end <= image.start || image.end <= pages.start)
    }

    /// The pages that a call names.
    fn named(&self, address: u32, length: u32) -> Outcome<Range<u32>> {
        let pages = address / PAGE_BYTES..address / PAGE_BYTES + pages_for(length);
        let is_valid = address.is_multiple_of(PAGE_BYTES) && pages.end <= pages_for(u32::MAX);
        if is_valid { Ok(pages) } else { Err(Errno::INVALID.into()) }
    }

    /// Maps free pages, within the host's limit.
    fn allocate(&mut self, pages: Range<u32>, rights: u8) -> Outcome<()> {
        let total = || self.pages.rights().iter().filter(|&&rights| rights != 0).count() + pages.len();
        let fits =
            self.host.surroundings.memory_bytes.is_none_or(|most| total() as u64 * u64::from(PAGE_BYTES) <= most);
        if fits && self.pages.protect(pages, rights) { Ok(()) } else { Err(Errno::NO_MEMORY.into()) }
    }

    /// The highest free run.
    fn find_room(&self, count: u32) -> Outcome<Range<u32>> {
        let mut end = MAPPINGS_END;
        for page in (self.process.space.image.end..MAPPINGS_END).rev() {
            if self.pages.is_mapped(page) {
                end = page;
            } else if end - page == count {
                return Ok(page..end);
            }
        }
        Err(Errno::NO_MEMORY.into())
    }

    /// `brk` says that it has failed by giving the old end.
    pub(super) fn move_break(&mut self, wanted: u32) -> u32 {
        let AddressSpace { heap_start, heap_end, .. } = self.process.space;
        let (old, new) = (pages_for(heap_end), pages_for(wanted));
        if wanted < heap_start
            || (new > old && !(self.are_free(old..new) && self.allocate(old..new, READ | WRITE).is_ok()))
        {
            return heap_end;
        }
        if wanted < heap_end {
            self.pages.unmap(new..old);
            let rest = self.pages.bytes_from_mut(Address(wanted)).filter(|_| !wanted.is_multiple_of(PAGE_BYTES));
            rest.unwrap_or_default().fill(0);
        }
        self.process.space.heap_end = wanted;
        wanted
    }

    /// A file is mapped by copying it, so a mapping that would change the file is refused.
    pub(super) fn map(&mut self, [address, length, rights, flags, descriptor]: [u32; 5], offset: u64) -> Outcome {
        let (count, rights) = (pages_for(length), rights as u8 & (READ | WRITE | EXECUTE));
        let is_file = match flags & ANONYMOUS == 0 {
            false => false,
            true => match *self.process.descriptors.get(descriptor)? {
                Description::Zero => false,
                Description::File(..) if flags & SHARED == 0 || rights & WRITE == 0 => true,
                _ => return Err(Errno::NO_DEVICE.into()),
            },
        };
        let pages = match self.named(address, length) {
            _ if count == 0 => return Err(Errno::INVALID.into()),
            Ok(pages) if self.are_free(pages.clone()) => pages,
            pages if flags & FIXED != 0 => {
                let pages = Some(pages?).filter(|pages| self.can_change(pages)).ok_or(Errno::NO_MEMORY)?;
                self.pages.unmap(pages.clone());
                pages
            }
            _ => self.find_room(count)?,
        };
        let start = pages.start * PAGE_BYTES;
        self.allocate(pages.clone(), if is_file { READ | WRITE } else { rights })?;
        if is_file {
            let copied = (0..length).step_by(LONGEST_TRANSFER as usize).try_for_each(|done| {
                self.read(descriptor, start + done, length - done, Some(offset + u64::from(done))).map(drop)
            });
            copied.inspect_err(|_| self.pages.unmap(pages.clone()))?;
            self.allocate(pages, rights)?;
        }
        Ok(start)
    }

    pub(super) fn unmap(&mut self, address: u32, length: u32) -> Outcome {
        let pages = Some(self.named(address, length)?).filter(|pages| !pages.is_empty() && self.can_change(pages));
        self.pages.unmap(pages.ok_or(Errno::INVALID)?);
        Ok(0)
    }

    fn mapped(&self, address: u32, length: u32) -> Outcome<Range<u32>> {
        let pages = self.named(address, length)?;
        if pages.clone().all(|page| self.pages.is_mapped(page)) { Ok(pages) } else { Err(Errno::NO_MEMORY.into()) }
    }

    pub(super) fn protect(&mut self, address: u32, length: u32, rights: u32) -> Outcome {
        let pages = self.mapped(address, length)?;
        let is_done = !self.can_change(&pages) || self.pages.protect(pages, rights as u8 & (READ | WRITE | EXECUTE));
        if is_done { Ok(0) } else { Err(Errno::NO_MEMORY.into()) }
    }

    pub(super) fn advise(&mut self, address: u32, length: u32, advice: u32) -> Outcome {
        for page in self.mapped(address, length)?.filter(|_| advice == NOT_NEEDED) {
            self.pages.bytes_from_mut(Address(page * PAGE_BYTES)).unwrap_or_default().fill(0);
        }
        Ok(0)
    }

    pub(super) fn remap(&mut self, address: u32, old_length: u32, new_length: u32, flags: u32) -> Outcome {
        let (old, count) = (self.mapped(address, old_length)?, pages_for(new_length));
        if old.is_empty() || count == 0 || flags & !MAY_MOVE != 0 || !self.can_change(&old) {
            return Err(Errno::INVALID.into());
        }
        let (end, rights) = (old.start + count, self.pages.rights()[old.start as usize] & (READ | WRITE | EXECUTE));
        if end <= old.end {
            self.pages.unmap(end..old.end);
        } else if self.are_free(old.end..end) {
            self.allocate(old.end..end, rights)?;
        } else if flags & MAY_MOVE == 0 {
            return Err(Errno::NO_MEMORY.into());
        } else {
            let new = self.find_room(count)?;
            self.allocate(new.clone(), READ | WRITE)?;
            self.pages.protect(old.clone(), READ);
            for (from, to) in old.clone().zip(new.clone()) {
                self.put(to * PAGE_BYTES, &self.take(from * PAGE_BYTES, PAGE_BYTES as usize)?)?;
            }
            self.pages.unmap(old);
            self.pages.protect(new.clone(), rights);
            return Ok(new.start * PAGE_BYTES);
        }
        Ok(address)
    }
}
