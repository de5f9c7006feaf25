//! What the optimiser and lowering may assume of guest memory.

use mariner_runtime::image::ByteOrder;
use mariner_runtime::image::layout::Region;

use super::Area;

/// The default layout's regions are whole pages of this size, so a table of pages can check an address.
pub const PAGE_BITS: u32 = 16;

/// Addresses are of bytes.
#[derive(Clone, Debug, Default)]
pub struct MemoryMap {
    /// Ordinary memory, where an aligned access cannot fault. Static data comes first.
    pub mapped: Vec<Region>,
    /// Where frames are expected, if that is apart from static data.
    pub stack: Option<Region>,
    /// What `Unary::Lookup` reads.
    pub table: Vec<u8>,
    /// Nothing is ever mapped below this address.
    pub unmapped_start: u32,
    /// Another process may change any memory but the stack, so a load there is never left out.
    pub may_be_shared: bool,
    /// Memory is shown after a trap, so no store may wait in a register.
    pub is_seen_at_traps: bool,
    /// The IR has plain values, and lowering swaps their bytes where they meet memory.
    pub byte_order: ByteOrder,
}

impl MemoryMap {
    /// The mapped region in which an access most likely lands.
    pub fn expected_region(&self, area: Area) -> Region {
        self.stack.filter(|_| area == Area::Frame).unwrap_or(self.mapped[0])
    }

    /// Whether the addresses from `first` to `last` are all in one mapped region.
    pub fn holds(&self, first: i64, last: i64) -> bool {
        self.mapped.iter().any(|region| i64::from(region.first) <= first && last <= region.last.into())
    }

    pub fn is_mapped(&self, address: u32, bytes: u8) -> bool {
        self.holds(address.into(), i64::from(address) + i64::from(bytes) - 1)
    }
}
