//! Reads the Bitmap Display's settings from the comments in which a game gives them to its players.

use std::ops::RangeInclusive;

use mariner_runtime::image::Address;

use crate::{Bitmap, Size};

/// Words that may stand between a setting's name and its value.
const FILLERS: &str = "a and are as at be for in is must of px set settings should the to use value with";

/// MARS offers the powers of two in these ranges.
const UNIT_SIDES: RangeInclusive<u32> = 1..=32;
const DISPLAY_SIDES: RangeInclusive<u32> = 64..=1024;

/// The settings found so far. Each keeps its first value.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Header {
    /// Width, then height.
    unit: [Option<u32>; 2],
    size: [Option<u32>; 2],
    base: Option<Address>,
}

/// What the words before a number have said about it.
#[derive(Clone, Copy, Default)]
struct Phrase {
    is_unit: bool,
    is_display: bool,
    in_pixels: bool,
    is_size: bool,
    /// Width, then height.
    sides: [bool; 2],
}

impl Header {
    /// The settings in the whole-line comments of `text`, if there are at least two, and the line of the first.
    pub fn of(text: &str) -> Option<(Self, usize)> {
        let (mut header, mut first_line) = (Self::default(), None);
        for (line, number) in text.lines().zip(1..) {
            if let Some(comment) = line.trim_start().strip_prefix('#') {
                header.read(comment);
                first_line = first_line.or((header != Self::default()).then_some(number));
            }
        }
        let count = header.unit.iter().chain(&header.size).flatten().count() + header.base.iter().count();
        Some((header, first_line.filter(|_| count >= 2)?))
    }

    /// With MARS's defaults for the sizes that were not given.
    pub fn bitmap(self, usual_base: impl FnOnce() -> Address) -> Bitmap {
        let unit_width = self.unit[0].or(self.unit[1]).unwrap_or(1);
        let unit = Size::new(unit_width, self.unit[1].unwrap_or(unit_width));
        let usual = Bitmap::MARS_DEFAULT.size;
        let width = self.size[0].unwrap_or(usual.width).next_multiple_of(unit.width);
        let height = self.size[1].unwrap_or(usual.height).next_multiple_of(unit.height);
        Bitmap { size: Size::new(width, height), unit, base: self.base.unwrap_or_else(usual_base) }
    }

    fn read(&mut self, comment: &str) {
        let words = words(comment);
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        // Alone on its line, `Unit: 8` is a setting, where `Unit 8` is a part of a course.
        let is_size = comment.contains([':', '=']) && words.len() <= 3;
        self.read_phrases(&words, Phrase { is_size, ..Phrase::default() });
        self.read_summary(&words);
        self.read_base(&words);
    }

    /// Reads values that follow their names.
    fn read_phrases(&mut self, mut rest: &[&str], mut phrase: Phrase) {
        while let [word, after @ ..] = rest {
            rest = after;
            match (*word, word.parse::<u32>()) {
                (_, Ok(first)) => {
                    let second = if let ["x" | "by", second, ..] = after { second.parse().ok() } else { None };
                    rest = &rest[if second.is_some() { 2 } else { 0 }..];
                    self.take(phrase, first, second);
                    phrase.sides = [false; 2];
                }
                ("unit" | "units", _) => (phrase.is_unit, phrase.is_display) = (true, false),
                ("display" | "screen" | "bitmap", _) => (phrase.is_unit, phrase.is_display) = (false, true),
                ("pixel" | "pixels", _) => phrase.in_pixels = true,
                ("width" | "w", _) => phrase.sides[0] = true,
                ("height" | "h", _) => phrase.sides[1] = true,
                ("size" | "dim" | "dimension" | "dimensions" | "resolution", _) => phrase.is_size = true,
                _ if FILLERS.split(' ').any(|filler| filler == *word) => {}
                _ => phrase = Phrase::default(),
            }
        }
    }

    /// Takes `first`, or `first` by `second`, if such a value can be what the phrase names.
    fn take(&mut self, phrase: Phrase, first: u32, second: Option<u32>) {
        let is_named = phrase.sides != [false; 2] || second.is_some();
        let (sides, offered) = match phrase {
            Phrase { is_unit: true, .. } if is_named || phrase.is_size => (&mut self.unit, UNIT_SIDES),
            Phrase { in_pixels: true, is_display: false, .. } if is_named && UNIT_SIDES.contains(&first) => {
                (&mut self.unit, UNIT_SIDES)
            }
            Phrase { is_display: true, .. } | Phrase { in_pixels: true, .. } if is_named => {
                (&mut self.size, DISPLAY_SIDES)
            }
            _ => return,
        };
        // Other simulators take any size, so one that is spelt out in full is believed.
        let is_spelt_out = phrase.is_display && phrase.in_pixels && phrase.sides != [false; 2];
        for (index, value) in [first, second.unwrap_or(first)].into_iter().enumerate() {
            let is_meant = phrase.sides[index] || !phrase.sides[1 - index] || second.is_some();
            if is_meant && (is_offered(value, &offered) || is_spelt_out && (1..=*offered.end()).contains(&value)) {
                sides[index].get_or_insert(value);
            }
        }
    }

    /// Reads a line that gives all four sides, where their ranges tell units from display.
    fn read_summary(&mut self, words: &[&str]) {
        let numbers: Vec<u32> = words.iter().filter_map(|word| word.parse().ok()).collect();
        let offered =
            |range| <[u32; 2]>::try_from(Vec::from_iter(numbers.iter().copied().filter(|&it| is_offered(it, &range))));
        if let (Ok(unit), Ok(size)) = (offered(UNIT_SIDES), offered(DISPLAY_SIDES))
            && (words.contains(&"bitmap") || words.contains(&"base") && words.contains(&"display"))
        {
            self.unit = [0, 1].map(|side| self.unit[side].or(Some(unit[side])));
            self.size = [0, 1].map(|side| self.size[side].or(Some(size[side])));
        }
    }

    fn read_base(&mut self, words: &[&str]) {
        let has = |word| words.contains(&word);
        let has_sizes = self.unit != [None; 2] || self.size != [None; 2];
        let is_about_base = has("base") || has("address") && has("display") || has("bitmap") && has_sizes;
        if self.base.is_some() || !(has("display") || has("bitmap") || has_sizes) || !is_about_base {
            return;
        }
        let numbers = words.iter().filter_map(|word| u32::from_str_radix(word.trim_start_matches("0x"), 16).ok());
        let by_number = numbers.map(Address).find(|number| Bitmap::BASES.iter().any(|(_, base)| base == number));
        // A line about the bitmap may well name the MMIO keyboard too, so that base must be given in MARS's words.
        let is_named = |name| if name == "mmio" { has("base") && has("memory") && has("map") } else { has(name) };
        self.base = by_number.or_else(|| Bitmap::BASES.iter().find(|(name, _)| is_named(*name)).map(|(_, base)| *base));
    }
}

fn is_offered(value: u32, range: &RangeInclusive<u32>) -> bool {
    value.is_power_of_two() && range.contains(&value)
}

/// In lower case. `512x256px` is four words and `UnitWidth` two, but a hexadecimal number is one.
fn words(comment: &str) -> Vec<String> {
    let (comment, mut words) = (comment.replace(['×', '*'], " x "), Vec::new());
    for run in comment.split(|character: char| !character.is_ascii_alphanumeric()) {
        let is_hexadecimal = run.starts_with("0x") || run.starts_with("0X");
        let are_joined = |a: &u8, b: &u8| {
            is_hexadecimal
                || a.is_ascii_digit() == b.is_ascii_digit() && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
        };
        words
            .extend(run.as_bytes().chunk_by(are_joined).map(|word| String::from_utf8_lossy(word).to_ascii_lowercase()));
    }
    // A star is more often a border than a product.
    let is_number = |word: Option<&String>| word.is_some_and(|word| word.parse::<u32>().is_ok());
    let is_kept = |&index: &usize| words[index] != "x" || is_number(words.get(index + 1));
    (0..words.len()).filter(is_kept).map(|index| words[index].clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn described(text: &str) -> Option<String> {
        Header::of(text).map(|(header, _)| header.bitmap(|| Address(0)).to_string())
    }

    #[test]
    fn reads_the_headers_that_people_write() {
        for header in [
            "# Bitmap Display Configuration:\n# - Unit width in pixels: 8 (update this as needed)\n\
             # - Unit height in pixels: 8\n# - Display width in pixels: 256\n# - Display height in pixels: 512\n\
             # - Base Address for Display: 0x10008000 ($gp)",
            "## UNIT WIDTH = 8, UNIT HEIGHT = 8\n## Display Width = 256, Height = 512\n## base address: $gp",
            "# Set the bitmap display to 256x512, unit size 8x8, at $gp",
            "#\tUnit Width & Height:\t8px\n# Display: 256 x 512\n# Base address for display 10008000",
            "# pixel width 8\n# Width in Pixels: 256\n# Height in Pixels: 512\n# Display address: 0X10008000",
            "# unit_width: 8\n# display_width: 256\n# display_height: 512\n# base_address: gp\n# screen width: 64",
            "# set pixel dim to 8x8\n# set display dim to 256x512\n# use $gp as base address",
            "# Bitmap Settings: 8, 8, 256, 512, $gp",
            "# 8x8 pixel units, 256x512 display, base address $gp",
            "#* Unit: 8 *\n#* Display: 256 * 512 *\n#* Base: 0x10008000 *",
            "# UnitWidth=8 UnitHeight=8 DisplayWidth=256 DisplayHeight=512 BaseAddress=0x10008000",
            "# Unit size: 8 × 8\n# Display size: 256×512\n# Connect the bitmap and MMIO tools\n# Base address: $gp",
            "# 1. Open Tools -> Bitmap Display\n# 2. Set Unit Width in Pixels to 8\n# 3. Set Unit Height in Pixels to 8\n\
             # 4. Set Display Width to 256, Display Height to 512\n# 5. Set base address to 0x10008000",
        ] {
            assert_eq!(described(header).as_deref(), Some("256x512 pixels in units of 8x8, at 0x10008000"), "{header}");
        }
    }

    #[test]
    fn a_size_that_mars_lacks_must_be_spelt_out() {
        let header =
            "# Unit width: 8\n# Display width in pixels: 96\n# Display height in pixels: 20\n# Base: memory map";
        assert_eq!(described(header).as_deref(), Some("96x24 pixels in units of 8x8, at 0xffff0000"));
    }

    #[test]
    fn ordinary_comments_describe_no_display() {
        for text in [
            "# display the 64 largest\n# base address of the array: 0x10010000",
            "# Unit 4 homework\n# unit test 2\n# width 128, height 128",
            "# screen width 80\n# screen height 24",
            "# display the powers: 2, 4, 64, 128",
            "li $t0, 256 # display width 256\nli $t1, 256 # display height 256",
        ] {
            assert_eq!(described(text), None, "{text}");
        }
    }
}
