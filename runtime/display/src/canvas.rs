//! Reads frames out of guest memory.

use mariner_runtime::host::Video;
use mariner_runtime::mips::Lab;

use crate::{Bitmap, Picture, lab};

pub struct Canvas {
    pub bitmap: Bitmap,
    /// One pixel for each unit.
    pub frame: Picture,
    /// What is drawn in place of memory, if the bitmap is the lab's panel.
    pub lab: Option<Lab>,
}

impl Canvas {
    pub fn new(bitmap: Bitmap) -> Self {
        Self { bitmap, frame: Picture::black(bitmap.grid()), lab: (bitmap == Bitmap::LAB).then(Lab::default) }
    }

    /// Brings the frame up to date, and says whether it changed.
    pub fn refresh(&mut self, video: Video) -> bool {
        if let Some(lab) = self.lab {
            return std::mem::replace(&mut self.frame, lab::picture(lab)) != self.frame;
        }
        let mut changed = false;
        let mut paint = |pixel: &mut u32, colour| changed |= std::mem::replace(pixel, colour) != colour;
        match video {
            Video::Mips(memory) => {
                // MARS paints only what the program stores, so the strings that lie under the display stay black.
                let marks = memory.store_marks(self.bitmap.base);
                let units = self.frame.pixels.iter_mut().zip(words(memory.bytes_from(self.bitmap.base)));
                for (index, (pixel, word)) in units.enumerate() {
                    if marks.is_none_or(|marks| marks[index] != 0) {
                        paint(pixel, word & 0xff_ffff);
                    }
                }
            }
            Video::Marie(memory) => {
                for (pixel, &word) in self.frame.pixels.iter_mut().zip(&memory[self.bitmap.base.0 as usize..]) {
                    paint(pixel, marie_colour(word));
                }
            }
        }
        changed
    }

    /// The frame at the display's size in pixels.
    pub fn picture(&self) -> Picture {
        self.frame.resized(self.bitmap.size)
    }
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes)
}

/// Five bits each of red, green and blue.
fn marie_colour(word: u16) -> u32 {
    [10, 5, 0].into_iter().fold(0, |colour, shift| colour << 8 | ((u32::from(word >> shift & 31) * 255 + 15) / 31))
}
