//! MARS's three memory layouts, and one for SPIM's raised limits.

use serde::{Deserialize, Serialize};

use crate::image::Address;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum MemoryConfig {
    #[default]
    Default,
    CompactData,
    CompactText,
    /// The default layout, with 256 MiB each of data and stack.
    Large,
}

/// A run of addresses; `last` is included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Region {
    pub first: u32,
    pub last: u32,
}

impl Region {
    pub const fn contains(self, address: Address) -> bool {
        address.0.wrapping_sub(self.first) <= self.last - self.first
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Layout {
    pub text: Region,
    /// Static data and the heap. `.extern` names are laid out from `extern_start`.
    pub data: Region,
    /// The same as `data` in the compact layouts.
    pub stack: Region,
    pub kernel_text: Region,
    pub kernel_data: Region,
    pub devices: Region,
    pub extern_start: Address,
    pub data_start: Address,
    pub heap_start: Address,
    pub global_pointer: Address,
    pub stack_pointer: Address,
    pub handler: Address,
}

/// Where SPIM's heap starts, unless the data reaches past it.
pub const SPIM_HEAP_START: Address = Address(0x1002_0000);

const fn region(first: u32, last: u32) -> Region {
    Region { first, last }
}

const DEFAULT: Layout = Layout {
    text: region(0x0040_0000, 0x007f_ffff),
    data: region(0x1000_0000, 0x103f_ffff),
    stack: region(0x7fc0_0000, 0x7fff_ffff),
    kernel_text: region(0x8000_0000, 0x803f_ffff),
    kernel_data: region(0x9000_0000, 0x903f_ffff),
    devices: region(0xffff_0000, 0xffff_ffff),
    extern_start: Address(0x1000_0000),
    data_start: Address(0x1001_0000),
    heap_start: Address(0x1004_0000),
    global_pointer: Address(0x1000_8000),
    stack_pointer: Address(0x7fff_effc),
    handler: Address(0x8000_0180),
};

const LARGE: Layout =
    Layout { data: region(0x1000_0000, 0x1fff_ffff), stack: region(0x7000_0000, 0x7fff_ffff), ..DEFAULT };

const COMPACT_DATA: Layout = Layout {
    text: region(0x3000, 0x3ffb),
    data: region(0x0000, 0x2ffe),
    stack: region(0x0000, 0x2ffe),
    kernel_text: region(0x4000, 0x4ffb),
    kernel_data: region(0x5000, 0x7efe),
    devices: region(0x7f00, 0x7ffe),
    extern_start: Address(0x1000),
    data_start: Address(0x0000),
    heap_start: Address(0x2000),
    global_pointer: Address(0x1800),
    stack_pointer: Address(0x2ffc),
    handler: Address(0x4180),
};

const COMPACT_TEXT: Layout = Layout {
    text: region(0x0000, 0x0ffb),
    data: region(0x1000, 0x3ffe),
    stack: region(0x1000, 0x3ffe),
    data_start: Address(0x2000),
    heap_start: Address(0x3000),
    stack_pointer: Address(0x3ffc),
    ..COMPACT_DATA
};

impl MemoryConfig {
    pub const fn layout(self) -> &'static Layout {
        match self {
            Self::Default => &DEFAULT,
            Self::CompactData => &COMPACT_DATA,
            Self::CompactText => &COMPACT_TEXT,
            Self::Large => &LARGE,
        }
    }

    pub const fn is_compact(self) -> bool {
        matches!(self, Self::CompactData | Self::CompactText)
    }
}

impl Layout {
    /// No instruction lies there, so a return to it is an ordinary end.
    pub const fn return_from_main(&self) -> Address {
        Address(self.text.last & !3)
    }

    /// The regions that loads and stores may use.
    pub const fn writable(&self) -> [Region; 4] {
        [self.data, self.stack, self.kernel_data, self.devices]
    }
}
