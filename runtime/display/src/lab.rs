//! Draws the Digital Lab Sim's digits and keypad, and says what a key or a click does to it.

use mariner_runtime::mips::{Lab, Machine};

use crate::{Panel, Picture};

const LIT: u32 = 0xff_3020;
const UNLIT: u32 = 0x28_2020;
const KEY: u32 = 0x40_4850;
const HELD_KEY: u32 = 0x20_a040;
const LEGEND: u32 = 0xff_ffff;

/// Left, top, width and height, in units.
type Rectangle = [u32; 4];

/// Segments a to g and the point, from a digit's corner.
const SEGMENTS: [Rectangle; 8] = [
    [2, 0, 8, 2],
    [10, 2, 2, 9],
    [10, 13, 2, 9],
    [2, 22, 8, 2],
    [0, 13, 2, 9],
    [0, 2, 2, 9],
    [2, 11, 8, 2],
    [13, 22, 2, 2],
];
const DIGIT_CORNERS: [(u32, u32); 2] = [(2, 5), (19, 5)];

/// The keys' legends, three units wide and five high: each octal digit is a row.
const GLYPHS: [u16; 16] = [
    0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717, 0o25755, 0o65656,
    0o34443, 0o65556, 0o74647, 0o74644,
];

fn key_rectangle(key: u8) -> Rectangle {
    [37 + 8 * u32::from(key % 4), 1 + 8 * u32::from(key / 4), 7, 7]
}

/// One pixel for each unit of [`Panel::Lab`].
pub(crate) fn picture(lab: Lab) -> Picture {
    let mut picture = Picture::black(Panel::Lab.grid());
    let mut fill = |[left, top, width, height]: Rectangle, colour| {
        for y in top..top + height {
            picture.pixels[(y * picture.size.width + left) as usize..][..width as usize].fill(colour);
        }
    };
    for (digit, (left, top)) in lab.digits.into_iter().zip(DIGIT_CORNERS) {
        for (bit, [x, y, width, height]) in SEGMENTS.into_iter().enumerate() {
            fill([left + x, top + y, width, height], if digit >> bit & 1 == 1 { LIT } else { UNLIT });
        }
    }
    for (key, glyph) in (0..).zip(GLYPHS) {
        let [left, top, ..] = key_rectangle(key);
        fill(key_rectangle(key), if lab.held_key == Some(key) { HELD_KEY } else { KEY });
        for dot in (0..15).filter(|dot| glyph >> (14 - dot) & 1 == 1) {
            fill([left + 2 + dot % 3, top + 1 + dot / 3, 1, 1], LEGEND);
        }
    }
    picture
}

/// The character that does what a click on this unit does.
pub(crate) fn character_at(x: u32, y: u32) -> Option<u8> {
    let is_hit =
        |[left, top, width, height]: Rectangle| (left..left + width).contains(&x) && (top..top + height).contains(&y);
    (0..16).find(|key| is_hit(key_rectangle(*key))).map(|key| b"0123456789abcdef"[usize::from(key)])
}

/// A hexadecimal digit holds its key down, or lets go if it is held already. A space lets go of any.
pub(crate) fn press(machine: &mut Machine, character: u8) {
    let key = char::from(character).to_digit(16).map(|key| key as u8);
    if key.is_some() || character == b' ' {
        machine.hold_lab_key(key.filter(|_| machine.lab().is_some_and(|lab| lab.held_key != key)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_finds_its_key() {
        let clicks = [(37, 1), (52, 10), (67, 31), (10, 10)].map(|(x, y)| character_at(x, y));
        assert_eq!(clicks, [Some(b'0'), None, Some(b'f'), None]);
    }
}
