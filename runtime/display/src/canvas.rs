//! Reads frames out of guest memory.

use mariner_runtime::Machine;
use mariner_runtime::host::Video;
use mariner_runtime::mips::Lab;

use crate::{Panel, Picture, lab};

pub struct Canvas {
    pub panel: Panel,
    /// One pixel for each unit.
    pub frame: Picture,
    /// What [`Panel::Lab`] is drawn from.
    pub lab: Lab,
}

impl Canvas {
    pub fn new(panel: Panel) -> Self {
        Self { panel, frame: Picture::black(panel.grid()), lab: Lab::default() }
    }

    /// Brings the frame up to date, and says whether it changed.
    pub fn refresh(&mut self, video: Video) -> bool {
        let Panel::Bitmap(bitmap) = self.panel else {
            return std::mem::replace(&mut self.frame, lab::picture(self.lab)) != self.frame;
        };
        let mut changed = false;
        let mut paint = |pixel: &mut u32, colour| changed |= std::mem::replace(pixel, colour) != colour;
        match video {
            Video::Mips(memory) => {
                // MARS paints only what the program stores, so the strings that lie under the display stay black.
                let marks = memory.store_marks(bitmap.base);
                let units = self.frame.pixels.iter_mut().zip(words(memory.bytes_from(bitmap.base)));
                for (index, (pixel, word)) in units.enumerate() {
                    if marks.is_none_or(|marks| marks[index] != 0) {
                        paint(pixel, word & 0xff_ffff);
                    }
                }
            }
            Video::Marie(memory) => {
                for (pixel, &word) in self.frame.pixels.iter_mut().zip(&memory[bitmap.base.0 as usize..]) {
                    paint(pixel, marie_colour(word));
                }
            }
        }
        changed
    }

    /// The frame at the display's size in pixels.
    pub fn picture(&self) -> Picture {
        self.frame.resized(self.panel.sizes().0)
    }
}

pub fn video(machine: &Machine) -> Video<'_> {
    match machine {
        Machine::Mips(machine) => Video::Mips(&machine.memory),
        Machine::Marie(machine) => Video::Marie(&*machine.memory),
        Machine::Linux(_) => unreachable!("an executable is given no display"),
    }
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes)
}

/// Five bits each of red, green and blue.
fn marie_colour(word: u16) -> u32 {
    [10, 5, 0].into_iter().fold(0, |colour, shift| colour << 8 | ((u32::from(word >> shift & 31) * 255 + 15) / 31))
}
