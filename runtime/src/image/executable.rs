//! A static Linux executable for MIPS32, as its loader has read it.

use serde::{Deserialize, Serialize};

use super::{Address, ByteOrder, Segment};
use crate::image::layout::Region;

/// One of the file's segments in memory.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Mapping {
    pub region: Region,
    pub is_writable: bool,
    pub is_executable: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Executable {
    /// The file as the user named it, which is the program's first argument.
    pub name: String,
    pub byte_order: ByteOrder,
    pub entry: Address,
    /// In address order, and not overlapping.
    pub mappings: Vec<Mapping>,
    /// The instructions that lie in read-only pages, in address order.
    pub text: Vec<Segment<u32>>,
    /// All other bytes of the file that are loaded, in address order. The rest of each mapping is zero.
    pub data: Vec<Segment<u8>>,
    /// Where the ELF program headers lie in memory, and how many there are. The C library finds its TLS by them.
    pub program_headers: Address,
    pub program_header_count: u32,
    /// What `$gp` holds, by which a message finds the callees of position-independent code.
    pub global_pointer: Option<Address>,
}

impl Executable {
    /// The word of text at `address`, if an instruction lies exactly there.
    pub fn word_at(&self, address: Address) -> Option<u32> {
        super::word_at(&self.text, address)
    }

    /// Every word of text with its address, in address order.
    pub fn words(&self) -> impl Iterator<Item = (Address, u32)> {
        super::words(&self.text)
    }
}
