//! Finds out from a program itself which devices it wants.

use mariner_runtime::image::{Address, Image, MarieProgram, MipsProgram, Program, SourceFile};
use mariner_runtime::mips::operand::Field;
use mariner_runtime::mips::{Instruction, Op, Service};
use mariner_runtime::{marie, mips};

use crate::{Bitmap, Size};

/// Words that may stand between a setting's name and its value.
const FILLERS: &str = "a and are as at be for in is must of px set settings should the to use value with";

const MARIE_SOURCE: &str = "as in MARIE.js";

/// What the user has said about the bitmap. It outweighs the program's comments.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    /// Whether there should be a bitmap even if nothing describes one.
    pub is_wanted: bool,
    pub size: Option<Size>,
    pub unit: Option<Size>,
    pub base: Option<Address>,
}

impl Request {
    /// The bitmap to use, if any, and where its settings came from.
    pub fn resolve(self, image: &Image) -> Result<Option<(Bitmap, String)>, String> {
        let has_settings = self.size.is_some() || self.unit.is_some() || self.base.is_some();
        let Program::Mips(program) = &image.program else {
            if has_settings {
                return Err("MARIE's display is always 16x16, at F00".into());
            }
            return Ok((self.is_wanted || bitmap(image).is_some()).then(|| (Bitmap::MARIE, MARIE_SOURCE.into())));
        };
        let (found, source) = match bitmap(image) {
            Some(described) => described,
            None if self.is_wanted || has_settings => {
                let base = likely_base(&image.source_map.files);
                (Bitmap { base, ..Bitmap::MARS_DEFAULT }, "by default, since no comment describes it".into())
            }
            None => return Ok(None),
        };
        let (size, unit) = (self.size.unwrap_or(found.size), self.unit.unwrap_or(found.unit));
        let base = self.base.unwrap_or(found.base);
        if !size.width.is_multiple_of(unit.width) || !size.height.is_multiple_of(unit.height) {
            return Err(format!("a display of {size} pixels is no whole number of {unit} units"));
        }
        if !program.settings.memory_config.layout().writable().iter().any(|region| region.contains(base)) {
            return Err(format!("the display's base, {:#x}, is not in memory; set `--display-base`", base.0));
        }
        let source = match (self.size.and(self.unit).and(self.base), has_settings) {
            (Some(_), _) => "from flags".into(),
            (None, true) => format!("from flags, and otherwise {source}"),
            (None, false) => source,
        };
        Ok(Some((Bitmap { size, unit, base }, source)))
    }
}

/// The bitmap that the program's comments describe, and the place of the first of them.
fn bitmap(image: &Image) -> Option<(Bitmap, String)> {
    let files = &image.source_map.files;
    match &image.program {
        Program::Mips(_) => files.iter().find_map(|file| described_bitmap(file, files)),
        Program::Marie(program) => draws(program, files).then(|| (Bitmap::MARIE, MARIE_SOURCE.into())),
    }
}

/// The base that a program most likely draws at, when nothing says.
fn likely_base(files: &[SourceFile]) -> Address {
    let is_named = |base: &Address| files.iter().any(|file| file.text.contains(&format!("{:#x}", base.0)));
    [0x1000_8000, 0x1004_0000, 0x1000_0000].map(Address).into_iter().find(is_named).unwrap_or(Bitmap::MARS_DEFAULT.base)
}

/// Whether the program loads the number of a MIDI service into `$v0`.
pub fn plays_notes(program: &MipsProgram) -> bool {
    let is_midi =
        |word: u32| matches!(Service::from_number(word & 0xffff), Some(Service::StartNote | Service::PlayNote));
    program.words().filter(|&(_, word)| is_midi(word)).filter_map(|(_, word)| Instruction::decode(word)).any(|found| {
        let [source, target] = [Field::S, Field::T].map(|field| mips::Register::general(found.field(field)));
        matches!(found.op, Op::Addi | Op::Addiu | Op::Ori)
            && (source, target) == (mips::Register::ZERO, mips::Register::V0)
    })
}

/// Whether a MARIE program both holds an address in the display and speaks of one.
fn draws(program: &MarieProgram, files: &[SourceFile]) -> bool {
    let is_pixel = |word: &u16| {
        let opcode = marie::Instruction::decode(*word).map(|instruction| instruction.op);
        word & 0xf00 == 0xf00 && matches!(opcode, Some(marie::Op::JnS | marie::Op::Store | marie::Op::LoadImmi))
    };
    let speaks = |text: String| ["display", "screen", "pixel"].iter().any(|word| text.contains(word));
    program.origin.0 as usize + program.words.len() <= Bitmap::MARIE.base.0 as usize
        && program.words.iter().any(is_pixel)
        && files.iter().any(|file| speaks(file.text.to_ascii_lowercase()))
}

/// The settings found so far. Each keeps its first value.
#[derive(Clone, Copy, Default, PartialEq)]
struct Header {
    /// Width, then height.
    unit: [Option<u32>; 2],
    size: [Option<u32>; 2],
    base: Option<Address>,
}

fn described_bitmap(file: &SourceFile, files: &[SourceFile]) -> Option<(Bitmap, String)> {
    let (mut header, mut first_line) = (Header::default(), None);
    for (line, number) in file.text.lines().zip(1..) {
        if let Some(comment) = line.trim_start().strip_prefix('#') {
            header.read(&comment.to_ascii_lowercase());
            first_line = first_line.or((header != Header::default()).then_some(number));
        }
    }
    let Header { unit, size, base } = header;
    if unit.iter().chain(&size).flatten().count() + base.iter().count() < 2 {
        return None;
    }
    let mut bitmap = Bitmap { base: base.unwrap_or_else(|| likely_base(files)), ..Bitmap::MARS_DEFAULT };
    bitmap.unit.width = unit[0].or(unit[1]).unwrap_or(1);
    bitmap.unit.height = unit[1].unwrap_or(bitmap.unit.width);
    bitmap.size.width = size[0].unwrap_or(bitmap.size.width);
    bitmap.size.height = size[1].unwrap_or(bitmap.size.height);
    Some((bitmap, format!("from the comment at {}:{}", file.name, first_line?)))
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
    fn read(&mut self, comment: &str) {
        let words = words(comment);
        self.read_base(&words);
        let mut phrase = Phrase::default();
        let mut rest = &words[..];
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
                ("size" | "dimensions" | "resolution", _) => phrase.is_size = true,
                _ if FILLERS.split(' ').any(|filler| filler == *word) => {}
                _ => phrase = Phrase::default(),
            }
        }
    }

    /// Takes `first`, or `first` by `second`, if MARS offers such a value for what the phrase names.
    fn take(&mut self, phrase: Phrase, first: u32, second: Option<u32>) {
        let is_named = phrase.sides != [false; 2] || second.is_some();
        let (sides, offered) = match phrase {
            Phrase { is_unit: true, .. } if is_named || phrase.is_size => (&mut self.unit, 1..=32),
            Phrase { in_pixels: true, is_display: false, .. } if is_named && first <= 32 => (&mut self.unit, 1..=32),
            Phrase { is_display: true, .. } | Phrase { in_pixels: true, .. } if is_named => (&mut self.size, 64..=1024),
            _ => return,
        };
        for (index, value) in [first, second.unwrap_or(first)].into_iter().enumerate() {
            let is_meant = phrase.sides[index] || !phrase.sides[1 - index] || second.is_some();
            if is_meant && value.is_power_of_two() && offered.contains(&value) {
                sides[index].get_or_insert(value);
            }
        }
    }

    fn read_base(&mut self, words: &[&str]) {
        let has = |word| words.contains(&word);
        let is_about_display = has("display") || has("bitmap") || self.unit != [None; 2] || self.size != [None; 2];
        if self.base.is_some() || !is_about_display || !(has("base") || has("address") && has("display")) {
            return;
        }
        let numbers = words.iter().filter_map(|word| u32::from_str_radix(word.trim_start_matches("0x"), 16).ok());
        let by_number = numbers.map(Address).find(|number| Bitmap::BASES.iter().any(|(_, base)| base == number));
        self.base =
            by_number.or_else(|| Bitmap::BASES.iter().find(|(name, _)| words.contains(name)).map(|(_, base)| *base));
    }
}

/// Runs of letters and runs of digits, so that `512x256px` is four words. A hexadecimal number is one.
fn words(comment: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for mut run in comment.split(|character: char| !character.is_ascii_alphanumeric()) {
        while let Some(first) = run.bytes().next() {
            let change = run.bytes().position(|byte| byte.is_ascii_digit() != first.is_ascii_digit());
            let (word, rest) = run.split_at(change.filter(|_| !run.starts_with("0x")).unwrap_or(run.len()));
            words.push(word);
            run = rest;
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn described(text: &str) -> Option<String> {
        let files = [SourceFile { name: "game.asm".into(), text: text.into() }];
        described_bitmap(&files[0], &files).map(|(bitmap, _)| bitmap.to_string())
    }

    #[test]
    fn reads_the_headers_that_people_write() {
        for header in [
            "# Bitmap Display Configuration:\n# - Unit width in pixels: 8 (update this as needed)\n\
             # - Unit height in pixels: 8\n# - Display width in pixels: 256\n# - Display height in pixels: 512\n\
             # - Base Address for Display: 0x10008000 ($gp)",
            "## UNIT WIDTH = 8, UNIT HEIGHT = 8\n## Display Width = 256, Height = 512\n## base address: $gp",
            "# Set the bitmap display to 256x512, unit size 8x8\nli $t0, 0x10008000",
            "#\tUnit Width & Height:\t8px\n# Display: 256 x 512\n# Base address for display 10008000",
            "# pixel width 8\n# Width in Pixels: 256\n# Height in Pixels: 512\n# Display address: 0X10008000",
            "# unit_width: 8\n# display_width: 256\n# display_height: 512\n# base_address: gp\n# screen width: 64",
        ] {
            assert_eq!(described(header).as_deref(), Some("256x512 pixels in units of 8x8, at 0x10008000"), "{header}");
        }
    }

    #[test]
    fn ordinary_comments_describe_no_display() {
        for text in [
            "# display the 64 largest\n# base address of the array: 0x10010000",
            "# Unit 4 homework\n# unit test 2\n# width 128, height 128",
            "li $t0, 256 # display width 256\nli $t1, 256 # display height 256",
        ] {
            assert_eq!(described(text), None, "{text}");
        }
    }
}
