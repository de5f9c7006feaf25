//! A text region: its words, each decoded when it is first run.

use super::decoded::Decoded;
use crate::image::layout::Region;
use crate::image::{Address, MipsProgram};

pub(super) struct Text {
    pub region: Region,
    /// From the region's start up to its last instruction.
    words: Vec<Option<u32>>,
    /// Beside `words`, but only as far as the program has run.
    decoded: Vec<Option<Decoded>>,
}

impl Text {
    pub fn new(program: &MipsProgram, region: Region) -> Self {
        let mut text = Self { region, words: Vec::new(), decoded: Vec::new() };
        for (address, word) in program.words().filter(|(address, _)| region.contains(*address)) {
            text.set_word(address, word);
        }
        text
    }

    /// A misaligned address gives an index far beyond the end.
    #[inline(always)]
    fn index(&self, address: Address) -> usize {
        address.0.wrapping_sub(self.region.first).rotate_right(2) as usize
    }

    pub fn word(&self, address: Address) -> Option<u32> {
        *self.words.get(self.index(address))?
    }

    /// `address` is aligned and in the region.
    pub fn set_word(&mut self, address: Address, word: u32) {
        let index = self.index(address);
        put(&mut self.words, index, word);
        self.decoded.get_mut(index).map(Option::take);
    }

    #[inline(always)]
    pub fn decoded(&self, address: Address) -> Option<&Decoded> {
        self.decoded.get(self.index(address))?.as_ref()
    }

    /// `address` is aligned and in the region.
    pub fn remember(&mut self, address: Address, decoded: Decoded) {
        let index = self.index(address);
        put(&mut self.decoded, index, decoded);
    }
}

fn put<T: Clone>(slots: &mut Vec<Option<T>>, index: usize, value: T) {
    if slots.len() <= index {
        slots.resize(index + 1, None);
    }
    slots[index] = Some(value);
}
