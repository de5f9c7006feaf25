//! A process's memory: pages that are mapped, protected and unmapped while it runs.
//!
//! The interpreter asks this table. Translated code relies on the host's protection, which is kept the same.

mod journal;

use std::borrow::Cow;
use std::cell::Cell;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::Range;

pub use self::journal::Journal;
use crate::image::{Address, ByteOrder};
use crate::platform::memory::{self, Protection, Reservation};

/// The unit of the table. On a host with larger pages, a process is told that size, and its calls work on those.
pub const PAGE_BYTES: u32 = 1 << 12;
const PAGE_COUNT: usize = 1 << 20;

/// What may be done with a page, in the bits that `mmap` takes.
pub const READ: u8 = 1;
pub const WRITE: u8 = 2;
pub const EXECUTE: u8 = 4;
pub(super) const RIGHTS: u8 = READ | WRITE | EXECUTE;
const MAPPED: u8 = 8;
/// Other processes, or a file, see what is written there.
pub(super) const SHARED: u8 = 16;
/// The host has mapped a file there.
pub(super) const FILE: u8 = 32;
/// A page of a file that may lie past its end, where a touch would end the host's process.
const UNVERIFIED: u8 = 64;
/// It holds bytes of the executable.
pub(super) const LOADED: u8 = 128;

type Page = [u8; PAGE_BYTES as usize];

enum Backing {
    Reserved(Reservation),
    /// Where the reservation was refused: a block for each mapped page, by its number.
    Allocated(Vec<Option<Box<Page>>>),
}

pub struct Pages {
    pub byte_order: ByteOrder,
    flags: Box<[Cell<u8>; PAGE_COUNT]>,
    backing: Backing,
    /// The host's address of guest address 0, or 0 without a reservation.
    base: usize,
    /// The flags that allow a quick read and a quick write. They match no page while all must take the slow way.
    quick: [u8; 2],
    mapped_count: u32,
    /// All pages that have ever held a file lie in this range.
    files: Option<Range<u32>>,
    journal: Option<Journal>,
    /// The pages of the executable's text and of the first stack, and whether each range has changed.
    pub(super) text: Watched,
    pub(super) stack: Watched,
}

/// Pages that decoded or translated code takes to be always there with these rights.
#[derive(Default)]
pub(super) struct Watched {
    pub pages: Range<u32>,
    pub has_changed: bool,
}

impl Watched {
    fn note(&mut self, pages: &Range<u32>, is_change: bool) {
        self.has_changed |= is_change && pages.start.max(self.pages.start) < pages.end.min(self.pages.end);
    }
}

impl Pages {
    pub fn new(byte_order: ByteOrder) -> Self {
        Self::backed_by(Reservation::new().map_or(Backing::Allocated(Vec::new()), Backing::Reserved), byte_order)
    }

    fn backed_by(backing: Backing, byte_order: ByteOrder) -> Self {
        let base = if let Backing::Reserved(it) = &backing { it.base().expose_provenance() } else { 0 };
        let mut pages = Self {
            byte_order,
            flags: bytemuck::zeroed_box(),
            backing,
            base,
            quick: [0; 2],
            mapped_count: 0,
            files: None,
            journal: None,
            text: Watched::default(),
            stack: Watched::default(),
        };
        pages.choose_quick_flags();
        pages
    }

    fn choose_quick_flags(&mut self) {
        let is_direct = self.base != 0;
        let flags = |right, is_quick| if is_quick { right } else { u8::MAX };
        self.quick = [flags(READ, is_direct), flags(WRITE, is_direct && self.journal.is_none())];
    }

    pub fn native_base(&self) -> Option<*mut u8> {
        self.reservation().map(Reservation::base)
    }

    pub(super) fn reservation(&self) -> Option<&Reservation> {
        if let Backing::Reserved(reservation) = &self.backing { Some(reservation) } else { None }
    }

    pub(super) fn flags(&self, page: u32) -> u8 {
        self.flags[page as usize].get()
    }

    pub(super) fn is_mapped(&self, page: u32) -> bool {
        self.flags(page) != 0
    }

    pub(super) fn mapped_bytes(&self) -> u64 {
        u64::from(self.mapped_count) * u64::from(PAGE_BYTES)
    }

    /// Whether the page has that right, though it may still lie past the end of its file.
    pub fn allows(&self, address: Address, right: u8) -> bool {
        self.flags(address.0 / PAGE_BYTES) & right != 0
    }

    /// Maps the pages that are not mapped yet, as zeros, and gives all of them these rights.
    pub(super) fn protect(&mut self, pages: Range<u32>, rights: u8) -> io::Result<()> {
        // As on the hardware, whatever can be written or run can be read.
        let rights = rights | if rights == 0 { 0 } else { READ };
        self.record(pages.clone());
        self.open_on_host(pages.clone(), rights)?;
        self.text.note(&pages, rights != READ | EXECUTE);
        self.stack.note(&pages, rights & WRITE == 0);
        self.set_flags(pages, |old| old & !RIGHTS | MAPPED | rights);
        Ok(())
    }

    /// Notes what mapped pages hold, as [`SHARED`] or [`LOADED`].
    pub(super) fn mark(&mut self, pages: Range<u32>, kind: u8) {
        self.set_flags(pages.clone(), |old| old | kind | if kind & FILE == 0 { 0 } else { UNVERIFIED });
        if kind & FILE != 0 {
            let known = self.files.take().unwrap_or(pages.clone());
            self.files = Some(known.start.min(pages.start)..known.end.max(pages.end));
        }
    }

    /// Has the host map a file at that offset over free pages, or else zeros.
    pub(super) fn map_on_host(
        &mut self,
        pages: Range<u32>,
        rights: u8,
        is_shared: bool,
        file: Option<(&File, u64)>,
    ) -> io::Result<()> {
        self.record(pages.clone());
        let reservation = self.reservation().ok_or(ErrorKind::Unsupported)?;
        reservation.map(addresses(&pages), protection(rights), is_shared, file)?;
        self.protect(pages.clone(), rights)?;
        self.mark(pages, if is_shared { SHARED } else { 0 } | if file.is_some() { FILE } else { 0 });
        Ok(())
    }

    /// If the host cannot do it, as when it has too many mappings, the pages stay as they were.
    pub(super) fn unmap(&mut self, pages: Range<u32>) -> io::Result<()> {
        self.record(pages.clone());
        match &mut self.backing {
            Backing::Reserved(reservation) => reservation.discard(addresses(&pages))?,
            Backing::Allocated(blocks) => {
                blocks.iter_mut().take(pages.end as usize).skip(pages.start as usize).for_each(|block| *block = None);
            }
        }
        self.text.note(&pages, true);
        self.stack.note(&pages, true);
        self.set_flags(pages, |_| 0);
        Ok(())
    }

    /// Some file has become shorter, so any page of a file may now lie past its end.
    pub(super) fn doubt_files(&mut self) {
        let pages = self.files.clone().unwrap_or_default();
        self.set_flags(pages, |flags| if flags & FILE == 0 { flags } else { flags | UNVERIFIED });
    }

    fn set_flags(&mut self, pages: Range<u32>, change: impl Fn(u8) -> u8) {
        for flags in &self.flags[pages.start as usize..pages.end as usize] {
            let old = flags.replace(change(flags.get()));
            self.mapped_count = self.mapped_count + u32::from(flags.get() != 0) - u32::from(old != 0);
        }
    }

    fn open_on_host(&mut self, pages: Range<u32>, rights: u8) -> io::Result<()> {
        match &mut self.backing {
            Backing::Reserved(reservation) => {
                reservation.protect(addresses(&pages), protection(rights))?;
                // A page of the host's that also holds other pages keeps the rights of those.
                let size = memory::page_bytes() / PAGE_BYTES;
                for edge in [pages.start, pages.end].into_iter().filter(|edge| edge % size != 0) {
                    let whole = edge / size * size..edge / size * size + size;
                    let others = whole.clone().filter(|page| !pages.contains(page));
                    let all = others.fold(rights, |all, page| all | self.flags[page as usize].get());
                    reservation.protect(addresses(&whole), protection(all))?;
                }
            }
            Backing::Allocated(blocks) if rights != 0 => {
                blocks.resize(blocks.len().max(pages.end as usize), None);
                for block in blocks[pages.start as usize..pages.end as usize].iter_mut().filter(|it| it.is_none()) {
                    *block = Some(bytemuck::try_zeroed_box().or(Err(ErrorKind::OutOfMemory))?);
                }
            }
            Backing::Allocated(_) => {}
        }
        Ok(())
    }

    /// Whether the page can be touched in that way now.
    fn can(&self, page: u32, right: u8) -> bool {
        let (flags, start) = (&self.flags[page as usize], page * PAGE_BYTES);
        if flags.get() & (right | UNVERIFIED) == right | UNVERIFIED
            && self.reservation().is_some_and(|it| it.is_backed(start))
        {
            flags.set(flags.get() & !UNVERIFIED);
        }
        flags.get() & (right | UNVERIFIED) == right
    }

    /// How many of `length` bytes from `address` on can be touched in that way.
    pub(super) fn reach(&self, address: Address, length: usize, right: u8) -> usize {
        let end = (u64::from(address.0) + length as u64).min(1 << 32);
        let mut pages = address.0 / PAGE_BYTES..end.div_ceil(PAGE_BYTES.into()) as u32;
        let stop = pages.find(|&page| !self.can(page, right)).map_or(end, |page| (page * PAGE_BYTES).into());
        stop.saturating_sub(address.0.into()) as usize
    }

    /// The bytes from `address` to the end of its page, if they can be read.
    pub fn bytes_from(&self, address: Address) -> Option<&[u8]> {
        let (page, offset) = (address.0 / PAGE_BYTES, (address.0 % PAGE_BYTES) as usize);
        self.can(page, READ).then_some(())?;
        Some(match &self.backing {
            // SAFETY: the page is open to the host, and this process does not change it while `self` is borrowed.
            Backing::Reserved(_) => unsafe {
                std::slice::from_raw_parts(self.host(address), size_of::<Page>() - offset)
            },
            Backing::Allocated(blocks) => &blocks[page as usize].as_ref()?[offset..],
        })
    }

    pub(super) fn bytes_from_mut(&mut self, address: Address) -> Option<&mut [u8]> {
        let (page, offset, start) = (address.0 / PAGE_BYTES, (address.0 % PAGE_BYTES) as usize, self.host(address));
        self.can(page, WRITE).then(|| self.record(page..page + 1))?;
        Some(match &mut self.backing {
            // SAFETY: the page is open to the host for writing, and nothing else here uses it while `self` is borrowed.
            Backing::Reserved(_) => unsafe { std::slice::from_raw_parts_mut(start, size_of::<Page>() - offset) },
            Backing::Allocated(blocks) => &mut blocks[page as usize].as_mut()?[offset..],
        })
    }

    #[inline(always)]
    fn host(&self, address: Address) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(self.base.wrapping_add(address.0 as usize))
    }

    /// Where `size` bytes lie, if they are in one page that needs no more than a test of its flags.
    #[inline(always)]
    fn quick_place(&self, address: Address, size: usize, right: u8) -> Option<*mut u8> {
        let is_open =
            self.flags(address.0 / PAGE_BYTES) & (right | UNVERIFIED) == self.quick[usize::from(right == WRITE)];
        (is_open && address.0 % PAGE_BYTES <= PAGE_BYTES - size as u32).then(|| self.host(address))
    }

    /// Reads the number of `N` bytes at any address, as little-endian bytes.
    #[inline(always)]
    pub(super) fn load<const N: usize>(&self, address: Address) -> Option<[u8; N]> {
        let bytes = match self.quick_place(address, N, READ) {
            // SAFETY: the bytes lie in one page that is open to the host.
            Some(place) => unsafe { place.cast::<[u8; N]>().read() },
            None => self.load_slowly(address)?,
        };
        Some(self.byte_order.arrange(bytes))
    }

    #[cold]
    #[inline(never)]
    fn load_slowly<const N: usize>(&self, address: Address) -> Option<[u8; N]> {
        let within_page = self.bytes_from(address)?.first_chunk().copied();
        within_page.or_else(|| self.copy_out(address, N)?.first_chunk().copied())
    }

    #[inline(always)]
    pub(super) fn store<const N: usize>(&mut self, address: Address, little_endian: [u8; N]) -> Option<()> {
        let bytes = self.byte_order.arrange(little_endian);
        let Some(place) = self.quick_place(address, N, WRITE) else { return self.store_slowly(address, bytes) };
        // SAFETY: the bytes lie in one page that is open to the host for writing.
        unsafe { place.cast::<[u8; N]>().write(bytes) };
        Some(())
    }

    #[cold]
    #[inline(never)]
    fn store_slowly<const N: usize>(&mut self, address: Address, bytes: [u8; N]) -> Option<()> {
        self.copy_in(address, &bytes)
    }

    /// Reads `size` bytes (1, 2 or 4) at any address.
    #[inline(always)]
    pub fn read(&self, address: Address, size: u32) -> Option<u32> {
        match size {
            1 => self.load(address).map(|[byte]| byte.into()),
            2 => self.load(address).map(|half| u16::from_le_bytes(half).into()),
            _ => self.load(address).map(u32::from_le_bytes),
        }
    }

    #[inline(always)]
    pub fn write(&mut self, address: Address, size: u32, value: u32) -> Option<()> {
        match size {
            1 => self.store(address, [value as u8]),
            2 => self.store(address, (value as u16).to_le_bytes()),
            _ => self.store(address, value.to_le_bytes()),
        }
    }

    /// `length` bytes, unless some cannot be read.
    pub fn copy_out(&self, address: Address, length: usize) -> Option<Cow<'_, [u8]>> {
        (self.reach(address, length, READ) == length).then_some(())?;
        if self.base != 0 {
            // SAFETY: all the pages are open to the host, and this process does not change them during the borrow.
            return Some(unsafe { std::slice::from_raw_parts(self.host(address), length) }.into());
        }
        let mut copy = Vec::with_capacity(length);
        while copy.len() < length {
            let piece = self.bytes_from(address.offset(copy.len() as i32))?;
            copy.extend_from_slice(&piece[..piece.len().min(length - copy.len())]);
        }
        Some(copy.into())
    }

    /// Writes all of `bytes`, or none.
    pub(super) fn copy_in(&mut self, mut address: Address, mut bytes: &[u8]) -> Option<()> {
        (self.reach(address, bytes.len(), WRITE) == bytes.len()).then_some(())?;
        while !bytes.is_empty() {
            let room = self.bytes_from_mut(address)?;
            let (piece, rest) = bytes.split_at(room.len().min(bytes.len()));
            room[..piece.len()].copy_from_slice(piece);
            (address, bytes) = (address.offset(piece.len() as i32), rest);
        }
        Some(())
    }

    /// Lets `fill` write at `address`, in as many of `length` bytes as can be written. It says how many it has filled.
    pub(super) fn fill<E>(
        &mut self,
        address: Address,
        length: usize,
        fill: impl FnOnce(&mut [u8]) -> Result<usize, E>,
    ) -> Result<usize, E> {
        let length = self.reach(address, length, WRITE);
        if self.quick[1] == WRITE {
            // SAFETY: all the pages are open to the host for writing, and `self` is borrowed for as long.
            return fill(unsafe { std::slice::from_raw_parts_mut(self.host(address), length) });
        }
        let mut buffer = vec![0; length];
        fill(&mut buffer).inspect(|&count| _ = self.copy_in(address, &buffer[..count]))
    }
}

fn protection(rights: u8) -> Protection {
    match (rights & RIGHTS, rights & WRITE) {
        (0, _) => Protection::Closed,
        (_, 0) => Protection::Read,
        _ => Protection::ReadWrite,
    }
}

pub(super) fn addresses(pages: &Range<u32>) -> Range<u64> {
    u64::from(pages.start) * u64::from(PAGE_BYTES)..u64::from(pages.end) * u64::from(PAGE_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two runs of pages that are whole pages of any host's, and an address just before they meet.
    const LOW: Range<u32> = 16..32;
    const HIGH: Range<u32> = 32..48;
    const ACROSS: Address = Address(32 * PAGE_BYTES - 2);

    fn both_backings() -> [Pages; 2] {
        [Pages::new(ByteOrder::Big), Pages::backed_by(Backing::Allocated(Vec::new()), ByteOrder::Big)].map(
            |mut pages| {
                pages.protect(LOW.start..HIGH.end, READ | WRITE).unwrap();
                pages.write(ACROSS, 4, 0x0102_0304).unwrap();
                pages
            },
        )
    }

    #[test]
    fn rights_hold_and_what_is_unmapped_is_forgotten() {
        for mut pages in both_backings() {
            pages.protect(HIGH, 0).unwrap();
            assert_eq!(pages.read(ACROSS, 4), None);
            pages.protect(HIGH, READ).unwrap();
            assert_eq!(pages.write(ACROSS, 4, 0), None);
            assert_eq!(*pages.copy_out(ACROSS, 4).unwrap(), [1, 2, 3, 4]);
            pages.unmap(LOW).unwrap();
            assert_eq!(pages.read(ACROSS, 1), None);
            pages.protect(LOW, READ).unwrap();
            assert_eq!(pages.read(ACROSS, 4), Some(0x0304));
        }
    }

    #[test]
    fn a_journal_undoes_and_redoes_stores_and_mappings() {
        for mut pages in both_backings() {
            pages.begin_journal();
            pages.write(ACROSS, 1, 9).unwrap();
            pages.unmap(HIGH).unwrap();
            let mut journal = pages.take_journal();
            pages.swap_journal(&mut journal).unwrap();
            assert_eq!(pages.read(ACROSS, 4), Some(0x0102_0304));
            pages.swap_journal(&mut journal).unwrap();
            assert_eq!([1, 4].map(|size| pages.read(ACROSS, size)), [Some(9), None]);
        }
    }
}
