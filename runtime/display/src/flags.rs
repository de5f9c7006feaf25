//! The flags of the devices that a `mariner:` comment and the page can give, as well as the command line.

use clap::Args;
use mariner_runtime::image::Address;

use crate::detect::Request;
use crate::{Bitmap, MARS_SPEED, Size};

pub const HEADING: &str = "Display, keyboard and sound";

#[derive(Args, Clone, Copy, Default, PartialEq)]
pub struct Devices {
    /// The display's width and height in pixels [default: 512x256]
    #[arg(long, value_name = "WxH", value_parser = size, help_heading = HEADING)]
    pub display_size: Option<Size>,
    /// The pixels that one word of memory paints [default: 1x1]
    #[arg(long, value_name = "WxH", value_parser = unit, help_heading = HEADING)]
    pub display_unit: Option<Size>,
    /// The address of the first word: a number, or global, gp, static, heap or mmio
    #[arg(long, value_name = "ADDRESS", value_parser = base, help_heading = HEADING)]
    pub display_base: Option<Address>,
    /// Turn the keyboard and console device on, even without a display
    #[arg(long, help_heading = HEADING)]
    pub keyboard: bool,
    /// Turn MARS's Digital Lab Sim on, and show it in place of a bitmap
    #[arg(long, conflicts_with_all = ["display_size", "display_unit", "display_base"], help_heading = HEADING)]
    pub lab: bool,
    /// Run this many instructions a second; `mars` is 2 million
    #[arg(long, value_name = "N", value_parser = speed, help_heading = HEADING)]
    pub speed: Option<u64>,
}

impl Devices {
    /// With each setting that is not given here taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            display_size: self.display_size.or(other.display_size),
            display_unit: self.display_unit.or(other.display_unit),
            display_base: self.display_base.or(other.display_base),
            keyboard: self.keyboard || other.keyboard,
            lab: self.lab || other.lab,
            speed: self.speed.or(other.speed),
        }
    }

    /// The lab's timer counts instructions, so its programs are written for MARS's speed.
    pub fn speed(self) -> Option<u64> {
        self.speed.or(self.lab.then_some(MARS_SPEED))
    }

    pub fn request(self, is_wanted: bool) -> Request {
        Request { is_wanted, size: self.display_size, unit: self.display_unit, base: self.display_base }
    }
}

fn size(text: &str) -> Result<Size, String> {
    sides(text, 1024)
}

fn unit(text: &str) -> Result<Size, String> {
    sides(text, 32)
}

/// `WxH`, or one number for both.
fn sides(text: &str, largest: u32) -> Result<Size, String> {
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let side = |text: &str| text.parse().ok().filter(|side| (1..=largest).contains(side));
    let size = side(width).zip(side(height)).map(|(width, height)| Size::new(width, height));
    size.ok_or(format!("give a width and a height from 1 to {largest}, as WxH or as one number for both"))
}

fn base(text: &str) -> Result<Address, &'static str> {
    let named = Bitmap::BASES.iter().find(|(name, _)| *name == text.trim_start_matches('$')).map(|(_, base)| *base);
    let number = text.strip_prefix("0x").and_then(|digits| u32::from_str_radix(digits, 16).ok());
    named
        .or(number.filter(|number| number.is_multiple_of(4)).map(Address))
        .ok_or("give a word's address such as 0x10008000, or one of global, gp, static, heap and mmio")
}

fn speed(text: &str) -> Result<u64, &'static str> {
    let speed = if text == "mars" { Some(MARS_SPEED) } else { text.parse().ok() };
    speed.filter(|speed| *speed > 0).ok_or("give a number of instructions a second, or `mars`")
}
