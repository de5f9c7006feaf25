//! The shape of a display, and where it lies in memory.

use std::fmt;

use mariner_runtime::image::{Address, Image, Program};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    pub const fn area(self) -> usize {
        self.width as usize * self.height as usize
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}x{}", self.width, self.height)
    }
}

/// One word of memory for each unit, row by row from `base`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bitmap {
    /// In pixels.
    pub size: Size,
    /// In pixels, and no larger than `size`.
    pub unit: Size,
    pub base: Address,
}

impl Bitmap {
    pub const MARS_DEFAULT: Self =
        Self { size: Size::new(512, 256), unit: Size::new(1, 1), base: Address(0x1001_0000) };
    pub const MARIE: Self = Self { size: Size::new(16, 16), unit: Size::new(1, 1), base: Address(0xf00) };

    /// The bases that MARS offers, by the names in its menu.
    pub const BASES: [(&str, Address); 5] = [
        ("global", Address(0x1000_0000)),
        ("gp", Address(0x1000_8000)),
        ("static", Address(0x1001_0000)),
        ("heap", Address(0x1004_0000)),
        ("mmio", Address(0xffff_0000)),
    ];

    /// How many units lie across and down.
    pub const fn grid(self) -> Size {
        Panel::Bitmap(self).grid()
    }

    /// Whether the program starts with data here that is not black. It must then [mark its stores](Image::mark_stores).
    pub fn covers_data(self, image: &Image) -> bool {
        let Program::Mips(program) = &image.program else { return false };
        let is_shown = |address: u32| (address.wrapping_sub(self.base.0) as usize) < 4 * self.grid().area();
        let mut bytes = program.data.iter().flat_map(|segment| segment.contents.iter().zip(segment.start.0..=u32::MAX));
        bytes.any(|(&byte, address)| byte != 0 && is_shown(address))
    }
}

impl fmt::Display for Bitmap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} pixels in units of {}, at {:#x}", self.size, self.unit, self.base.0)
    }
}

/// What a screen shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Panel {
    Bitmap(Bitmap),
    /// The digits and keypad of the Digital Lab Sim.
    Lab,
}

impl Panel {
    /// The whole panel's size and that of one unit, both in pixels.
    pub const fn sizes(self) -> (Size, Size) {
        match self {
            Self::Bitmap(bitmap) => (bitmap.size, bitmap.unit),
            Self::Lab => (Size::new(552, 272), Size::new(8, 8)),
        }
    }

    /// How many units lie across and down.
    pub const fn grid(self) -> Size {
        let (size, unit) = self.sizes();
        Size::new(size.width / unit.width, size.height / unit.height)
    }
}
