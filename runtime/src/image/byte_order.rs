//! The order of a word's bytes in guest memory.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ByteOrder {
    #[default]
    Little,
    Big,
}

impl ByteOrder {
    /// Turns little-endian bytes into this order, and bytes of this order into little-endian ones.
    #[inline(always)]
    pub fn arrange<const N: usize>(self, mut bytes: [u8; N]) -> [u8; N] {
        if self == Self::Big {
            bytes.reverse();
        }
        bytes
    }

    #[inline(always)]
    pub fn word(self, bytes: [u8; 4]) -> u32 {
        match self {
            Self::Little => u32::from_le_bytes(bytes),
            Self::Big => u32::from_be_bytes(bytes),
        }
    }

    #[inline(always)]
    pub fn bytes(self, word: u32) -> [u8; 4] {
        match self {
            Self::Little => word.to_le_bytes(),
            Self::Big => word.to_be_bytes(),
        }
    }

    /// How significant the byte at `address` is within its aligned word, from 0 for the lowest to 3.
    #[inline(always)]
    pub fn significance(self, address: u32) -> u32 {
        match self {
            Self::Little => address & 3,
            Self::Big => !address & 3,
        }
    }
}
