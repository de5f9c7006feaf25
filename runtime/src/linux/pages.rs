//! A process's memory: pages that are mapped, protected and unmapped while it runs.
//!
//! The interpreter asks this table. Translated code relies on the host's protection, which is kept the same.

use std::ops::Range;

use crate::image::{Address, ByteOrder};
use crate::platform::memory::{Protection, Reservation};

/// MIPS Linux allows pages of this size, and every host can protect them.
pub const PAGE_BYTES: u32 = 1 << 16;
const PAGE_COUNT: usize = 1 << 16;

/// What may be done with a page, in the bits that `mmap` takes.
pub const READ: u8 = 1;
pub const WRITE: u8 = 2;
pub const EXECUTE: u8 = 4;
const MAPPED: u8 = 8;

enum Backing {
    Reserved(Reservation),
    /// Where the reservation was refused: a block for each mapped page.
    Allocated(Vec<Vec<u8>>),
}

pub struct Pages {
    pub byte_order: ByteOrder,
    rights: Box<[u8]>,
    backing: Backing,
}

impl Pages {
    pub fn new(byte_order: ByteOrder) -> Self {
        let backing =
            Reservation::new().map_or_else(|| Backing::Allocated(vec![Vec::new(); PAGE_COUNT]), Backing::Reserved);
        Self { byte_order, rights: vec![0; PAGE_COUNT].into(), backing }
    }

    pub fn native_base(&self) -> Option<*mut u8> {
        if let Backing::Reserved(reservation) = &self.backing { Some(reservation.base()) } else { None }
    }

    /// A byte for each page.
    pub fn rights(&self) -> &[u8] {
        &self.rights
    }

    pub fn is_mapped(&self, page: u32) -> bool {
        self.rights[page as usize] != 0
    }

    pub fn allows(&self, address: Address, right: u8) -> bool {
        self.rights[(address.0 / PAGE_BYTES) as usize] & right != 0
    }

    /// Maps the pages that are not mapped yet, as zeros, and gives all of them these rights. Says whether it could.
    pub fn protect(&mut self, pages: Range<u32>, rights: u8) -> bool {
        // As on the hardware, whatever can be written or run can be read.
        let rights = MAPPED | rights | if rights == 0 { 0 } else { READ };
        match &mut self.backing {
            Backing::Reserved(reservation) => {
                let protection = match (rights & READ, rights & WRITE) {
                    (0, _) => Protection::Closed,
                    (_, 0) => Protection::Read,
                    _ => Protection::ReadWrite,
                };
                if !reservation.protect(addresses(&pages), protection) {
                    return false;
                }
            }
            Backing::Allocated(blocks) => {
                for block in blocks[indexes(&pages)].iter_mut().filter(|block| block.is_empty()) {
                    if block.try_reserve_exact(PAGE_BYTES as usize).is_err() {
                        return false;
                    }
                    block.resize(PAGE_BYTES as usize, 0);
                }
            }
        }
        self.rights[indexes(&pages)].fill(rights);
        true
    }

    pub fn unmap(&mut self, pages: Range<u32>) {
        self.rights[indexes(&pages)].fill(0);
        match &mut self.backing {
            Backing::Reserved(reservation) => reservation.discard(addresses(&pages)),
            Backing::Allocated(blocks) => blocks[indexes(&pages)].fill(Vec::new()),
        }
    }

    /// The bytes from `address` to the end of its page, if they can be read.
    #[inline]
    pub fn bytes_from(&self, address: Address) -> Option<&[u8]> {
        let offset = (address.0 % PAGE_BYTES) as usize;
        self.allows(address, READ).then(|| match &self.backing {
            // SAFETY: the page is open to the host, and nothing changes it while `self` is borrowed.
            Backing::Reserved(reservation) => unsafe {
                std::slice::from_raw_parts(reservation.base().add(address.0 as usize), PAGE_BYTES as usize - offset)
            },
            Backing::Allocated(blocks) => &blocks[(address.0 / PAGE_BYTES) as usize][offset..],
        })
    }

    #[inline]
    pub fn bytes_from_mut(&mut self, address: Address) -> Option<&mut [u8]> {
        let offset = (address.0 % PAGE_BYTES) as usize;
        self.allows(address, WRITE).then(|| match &mut self.backing {
            // SAFETY: the page is open to the host for writing, and nothing else uses it while `self` is borrowed.
            Backing::Reserved(reservation) => unsafe {
                std::slice::from_raw_parts_mut(reservation.base().add(address.0 as usize), PAGE_BYTES as usize - offset)
            },
            Backing::Allocated(blocks) => &mut blocks[(address.0 / PAGE_BYTES) as usize][offset..],
        })
    }

    /// Reads `size` bytes (1, 2 or 4).
    #[inline]
    pub fn read(&self, address: Address, size: u32) -> Option<u32> {
        let bytes = self.bytes_from(address).filter(|_| address.0 & (size - 1) == 0)?;
        match size {
            1 => bytes.first().map(|&byte| byte.into()),
            2 => bytes.first_chunk().map(|&half| u16::from_le_bytes(half).into()),
            _ => bytes.first_chunk().map(|&word| u32::from_le_bytes(word)),
        }
    }

    #[inline]
    pub fn write(&mut self, address: Address, size: u32, value: u32) -> Option<()> {
        let bytes = self.bytes_from_mut(address).filter(|_| address.0 & (size - 1) == 0)?;
        match size {
            1 => *bytes.first_mut()? = value as u8,
            2 => *bytes.first_chunk_mut()? = (value as u16).to_le_bytes(),
            _ => *bytes.first_chunk_mut()? = value.to_le_bytes(),
        }
        Some(())
    }

    /// `length` bytes, unless some cannot be read.
    pub fn copy_out(&self, address: Address, length: usize) -> Option<Vec<u8>> {
        let mut copy = Vec::new();
        while copy.len() < length {
            let piece = self.bytes_from(address.offset(copy.len() as i32))?;
            copy.extend_from_slice(&piece[..piece.len().min(length - copy.len())]);
        }
        Some(copy)
    }

    /// Stops at the first page that cannot be written.
    pub fn copy_in(&mut self, mut address: Address, mut bytes: &[u8]) -> Option<()> {
        while !bytes.is_empty() {
            let room = self.bytes_from_mut(address)?;
            let (piece, rest) = bytes.split_at(room.len().min(bytes.len()));
            room[..piece.len()].copy_from_slice(piece);
            (address, bytes) = (address.offset(piece.len() as i32), rest);
        }
        Some(())
    }
}

fn indexes(pages: &Range<u32>) -> Range<usize> {
    pages.start as usize..pages.end as usize
}

fn addresses(pages: &Range<u32>) -> Range<u64> {
    u64::from(pages.start) * u64::from(PAGE_BYTES)..u64::from(pages.end) * u64::from(PAGE_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_backings_keep_rights_and_forget_what_is_unmapped() {
        let allocated =
            Pages { backing: Backing::Allocated(vec![Vec::new(); PAGE_COUNT]), ..Pages::new(ByteOrder::Little) };
        for mut pages in [Pages::new(ByteOrder::Little), allocated] {
            let across = Address(3 * PAGE_BYTES - 2);
            assert!(pages.protect(2..4, READ | WRITE) && pages.copy_in(across, b"four").is_some());
            assert!(pages.protect(3..4, 0) && pages.copy_out(across, 4).is_none());
            assert!(pages.protect(3..4, READ) && pages.write(across.offset(2), 1, 0).is_none());
            assert_eq!(pages.copy_out(across, 4).unwrap(), b"four");
            pages.unmap(2..3);
            assert!(pages.read(across, 1).is_none() && pages.protect(2..3, READ));
            assert_eq!(pages.copy_out(across, 4).unwrap(), b"\0\0ur");
        }
    }
}
