//! The regions that loads and stores may use. Text is not among them.

use std::ops::Range;

use crate::image::Address;
use crate::image::layout::{Layout, Region};
use crate::platform::memory::Reservation;

/// A region and the host memory behind it, which goes on to the end of its last word.
#[derive(Clone, Copy)]
struct Mapping {
    first: u32,
    length: u32,
    start: *mut u8,
}

impl Mapping {
    const CLOSED: Self = Self { first: 0, length: 0, start: std::ptr::null_mut() };

    fn new(Region { first, last }: Region, start: *mut u8) -> Self {
        Self { first, length: last - first + 1, start }
    }

    #[inline(always)]
    fn locate(&self, address: Address) -> Option<*mut u8> {
        let offset = address.0.wrapping_sub(self.first);
        (offset < self.length).then(|| self.start.wrapping_add(offset as usize))
    }

    /// A mapping starts on a word, so its offsets are aligned as its addresses are. Rotating moves the low bits of a
    /// misaligned offset to the top, where the one comparison rejects them too.
    #[inline(always)]
    fn locate_aligned(&self, address: Address, size: u32) -> Option<*mut u8> {
        let bits = if matches!(size, 1 | 2) { size - 1 } else { 2 };
        let offset = address.0.wrapping_sub(self.first);
        (offset.rotate_right(bits) < (self.length + (1 << bits) - 1) >> bits)
            .then(|| self.start.wrapping_add(offset as usize))
    }
}

enum Backing {
    /// A guest address is an offset from one base, as translated code needs.
    Reserved(Reservation),
    /// One allocation per region, where the reservation was refused. Only the mappings refer to them.
    Allocated(#[expect(dead_code, reason = "owns what the mappings point to")] Vec<Vec<u32>>),
}

pub struct Memory {
    /// For each value of an address's top four bits, the mapping to try first.
    likely: [Mapping; 16],
    mappings: [Mapping; 4],
    backing: Backing,
    /// The store marks of each of `mappings`, by the number of the word, or none if stores are not marked.
    marks: Vec<Mapping>,
}

// SAFETY: the mappings point only into `backing`, which moves with them.
unsafe impl Send for Memory {}

impl Memory {
    pub(super) fn new(layout: &Layout, marks_stores: bool) -> Self {
        let regions = layout.writable();
        let words = regions.map(|it| Region { first: it.first / 4, last: it.last / 4 });
        let marked = if marks_stores { &words[..] } else { &[] };
        Self::reserved(&regions, marked).unwrap_or_else(|| Self::allocated(&regions, marked))
    }

    fn reserved(regions: &[Region], marked: &[Region]) -> Option<Self> {
        let reservation = Reservation::new()?;
        let open_all = |regions: &[Region], open: fn(&Reservation, Range<u64>) -> Option<*mut u8>| {
            let mapping =
                |it: &Region| Some(Mapping::new(*it, open(&reservation, it.first.into()..u64::from(it.last) + 1)?));
            regions.iter().map(mapping).collect::<Option<Vec<_>>>()
        };
        let (mappings, marks) = (open_all(regions, Reservation::open)?, open_all(marked, Reservation::open_marks)?);
        Some(Self::assemble(&mappings, marks, Backing::Reserved(reservation)))
    }

    fn allocated(regions: &[Region], marked: &[Region]) -> Self {
        let mut blocks = Vec::new();
        let [mappings, marks]: [Vec<_>; 2] = [regions, marked].map(|regions| {
            let mut own = Vec::from_iter(regions.iter().map(|it| vec![0u32; (it.last - it.first) as usize / 4 + 1]));
            // In a compact layout the stack and the data are one region, listed twice.
            let first_equal = |region| regions.iter().take_while(|other| *other != region).count();
            let mappings =
                regions.iter().map(|it| Mapping::new(*it, own[first_equal(it)].as_mut_ptr().cast())).collect();
            blocks.append(&mut own);
            mappings
        });
        Self::assemble(&mappings, marks, Backing::Allocated(blocks))
    }

    fn assemble(mappings: &[Mapping], marks: Vec<Mapping>, backing: Backing) -> Self {
        let mut likely = [Mapping::CLOSED; 16];
        for mapping in mappings.iter().rev() {
            likely[mapping.first as usize >> 28] = *mapping;
        }
        Self { likely, mappings: std::array::from_fn(|index| mappings[index]), backing, marks }
    }

    /// The host address of guest address 0, unless the reservation was refused.
    pub fn native_base(&self) -> Option<*mut u8> {
        match &self.backing {
            Backing::Reserved(reservation) => Some(reservation.base()),
            Backing::Allocated(_) => None,
        }
    }

    /// Makes quick reads and writes of `region` fail, so that the caller's slow path sees them all.
    pub(super) fn slow_down(&mut self, region: Region) {
        let mapping = &mut self.likely[region.first as usize >> 28];
        if mapping.first == region.first {
            *mapping = Mapping::CLOSED;
        }
    }

    /// Marks the word around `address` as stored to, if [stores are marked](crate::image::MipsSettings::marks_stores).
    pub fn mark_store(&mut self, address: Address) {
        self.marks.iter().find_map(|marks| Self::write_to(marks, Address(address.0 / 4), 1, 1));
    }

    /// For each word from `address` to the end of its region, 1 if it has been stored to and else 0.
    pub fn store_marks(&self, address: Address) -> Option<&[u8]> {
        let (start, length) = Self::span(&self.marks, Address(address.0 / 4))?;
        // SAFETY: `span` gives backed bytes, which nothing changes while `self` is borrowed.
        Some(unsafe { std::slice::from_raw_parts(start, length) })
    }

    /// Reads `size` bytes (1, 2 or 4) if the address is aligned and in a common region. A failure is not yet a fault.
    #[inline(always)]
    pub(super) fn quick_read(&self, address: Address, size: u32) -> Option<u32> {
        Self::read_from(&self.likely[address.0 as usize >> 28], address, size)
    }

    #[inline(always)]
    pub(super) fn quick_write(&mut self, address: Address, size: u32, value: u32) -> Option<()> {
        Self::write_to(&self.likely[address.0 as usize >> 28], address, size, value)
    }

    /// Reads `size` bytes (1, 2 or 4), if the address is aligned and in any region.
    pub fn read(&self, address: Address, size: u32) -> Option<u32> {
        self.mappings.iter().find_map(|mapping| Self::read_from(mapping, address, size))
    }

    pub fn write(&mut self, address: Address, size: u32, value: u32) -> Option<()> {
        self.mappings.iter().find_map(|mapping| Self::write_to(mapping, address, size, value))
    }

    #[inline(always)]
    fn read_from(mapping: &Mapping, address: Address, size: u32) -> Option<u32> {
        let place = mapping.locate_aligned(address, size)?;
        // SAFETY: an aligned access stays within one word, and the whole word of a mapping's byte is backed.
        Some(unsafe {
            match size {
                1 => place.read().into(),
                2 => u16::from_le(place.cast::<u16>().read()).into(),
                _ => u32::from_le(place.cast::<u32>().read()),
            }
        })
    }

    #[inline(always)]
    fn write_to(mapping: &Mapping, address: Address, size: u32, value: u32) -> Option<()> {
        let place = mapping.locate_aligned(address, size)?;
        // SAFETY: as for reading; both callers hold the memory exclusively.
        unsafe {
            match size {
                1 => place.write(value as u8),
                2 => place.cast::<u16>().write((value as u16).to_le()),
                _ => place.cast::<u32>().write(value.to_le()),
            }
        }
        Some(())
    }

    /// The bytes from `address` to the end of its region: none if it lies in no region.
    pub fn bytes_from(&self, address: Address) -> &[u8] {
        // SAFETY: `span` gives backed bytes, which nothing changes while `self` is borrowed.
        Self::span(&self.mappings, address)
            .map_or(&[], |(start, length)| unsafe { std::slice::from_raw_parts(start, length) })
    }

    pub fn bytes_from_mut(&mut self, address: Address) -> &mut [u8] {
        // SAFETY: `span` gives backed bytes, which nothing else uses while `self` is borrowed.
        Self::span(&self.mappings, address)
            .map_or(&mut [], |(start, length)| unsafe { std::slice::from_raw_parts_mut(start, length) })
    }

    /// The contents of one of the layout's writable regions.
    pub fn region_bytes(&self, region: Region) -> &[u8] {
        self.bytes_from(Address(region.first))
    }

    fn span(mappings: &[Mapping], address: Address) -> Option<(*mut u8, usize)> {
        mappings.iter().find_map(|mapping| {
            Some((mapping.locate(address)?, (mapping.length - (address.0 - mapping.first)) as usize))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mips::MemoryConfig;

    #[test]
    fn both_backings_hold_each_region_up_to_its_last_word() {
        for layout in [MemoryConfig::Default, MemoryConfig::CompactData].map(MemoryConfig::layout) {
            for mut memory in [Memory::new(layout, false), Memory::allocated(&layout.writable(), &[])] {
                for region in layout.writable() {
                    let last_word = Address(region.last & !3);
                    assert_eq!(memory.write(last_word, 4, 0x1122_3344), Some(()));
                    assert_eq!(memory.read(last_word.offset(2), 2), Some(0x1122));
                    assert_eq!(memory.read(last_word.offset(1), 2), None);
                }
                assert_eq!(memory.read(Address(layout.data.last + 1), 1), None);
                assert_eq!(memory.read(Address(layout.text.first), 4), None);
            }
        }
    }
}
