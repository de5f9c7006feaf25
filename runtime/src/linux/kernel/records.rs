//! The structures that system calls take and give, field by field in the guest's byte order.

use std::ops::Deref;

use super::errno::{EFAULT, ENAMETOOLONG};
use super::{Call, Outcome};
use crate::image::{Address, ByteOrder};

/// With its final zero.
const LONGEST_PATH: usize = 4096;

/// A structure that is being written.
pub struct Record {
    order: ByteOrder,
    bytes: Vec<u8>,
}

impl Record {
    pub fn new(order: ByteOrder) -> Self {
        Self { order, bytes: Vec::new() }
    }

    pub fn bytes(mut self, bytes: &[u8]) -> Self {
        self.bytes.extend_from_slice(bytes);
        self
    }

    pub fn zeros(mut self, count: usize) -> Self {
        self.bytes.resize(self.bytes.len() + count, 0);
        self
    }

    pub fn half(self, half: u16) -> Self {
        let bytes = self.order.arrange(half.to_le_bytes());
        self.bytes(&bytes)
    }

    pub fn word(self, word: u32) -> Self {
        self.words(&[word])
    }

    pub fn words(mut self, words: &[u32]) -> Self {
        self.bytes.extend(words.iter().flat_map(|&word| self.order.bytes(word)));
        self
    }

    pub fn long(self, long: u64) -> Self {
        let bytes = self.order.arrange(long.to_le_bytes());
        self.bytes(&bytes)
    }

    /// Four words, those of the lowest signals first.
    pub fn signal_set(self, set: u128) -> Self {
        self.words(&[0, 32, 64, 96].map(|shift| (set >> shift) as u32))
    }
}

impl Deref for Record {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

/// A copy of a structure that is being read. It must be as long as the fields that are asked for.
pub struct Reader {
    order: ByteOrder,
    bytes: Vec<u8>,
    position: usize,
}

impl Reader {
    pub fn new(order: ByteOrder, bytes: Vec<u8>) -> Self {
        Self { order, bytes, position: 0 }
    }

    pub fn skip(&mut self, count: usize) -> &mut Self {
        self.position += count;
        self
    }

    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        self.position += N;
        *self.bytes[..self.position].last_chunk().expect("so many have just been passed")
    }

    pub fn half(&mut self) -> u16 {
        u16::from_le_bytes(self.order.arrange(self.bytes()))
    }

    pub fn word(&mut self) -> u32 {
        self.order.word(self.bytes())
    }

    pub fn words<const N: usize>(&mut self) -> [u32; N] {
        std::array::from_fn(|_| self.word())
    }

    pub fn long(&mut self) -> u64 {
        u64::from_le_bytes(self.order.arrange(self.bytes()))
    }

    pub fn signal_set(&mut self) -> u128 {
        self.words::<4>().into_iter().rev().fold(0, |set, word| set << 32 | u128::from(word))
    }
}

impl Call<'_> {
    pub(super) fn record(&self) -> Record {
        Record::new(self.memory.byte_order)
    }

    pub(super) fn take(&self, address: u32, length: usize) -> Outcome<Reader> {
        let bytes = self.memory.copy_out(Address(address), length).ok_or(EFAULT)?;
        Ok(Reader::new(self.memory.byte_order, bytes.into_owned()))
    }

    pub(super) fn take_words<const N: usize>(&self, address: u32) -> Outcome<[u32; N]> {
        Ok(self.take(address, 4 * N)?.words())
    }

    /// The bytes of a C string, or `None` if with its zero it is longer than `most`.
    pub(super) fn take_string(&self, address: u32, most: usize) -> Outcome<Option<Vec<u8>>> {
        let mut string = Vec::new();
        while string.len() < most {
            let piece = self.memory.bytes_from(Address(address).offset(string.len() as i32)).ok_or(EFAULT)?;
            let end = piece.iter().position(|&byte| byte == 0);
            string.extend_from_slice(&piece[..end.unwrap_or(piece.len())]);
            if end.is_some() {
                break;
            }
        }
        Ok(Some(string).filter(|string| string.len() < most))
    }

    pub(super) fn take_path(&self, address: u32) -> Outcome<Vec<u8>> {
        Ok(self.take_string(address, LONGEST_PATH)?.ok_or(ENAMETOOLONG)?)
    }

    /// Gives 0, as most calls that fill a structure do.
    pub(super) fn put(&mut self, address: u32, bytes: &[u8]) -> Outcome {
        self.memory.copy_in(Address(address), bytes).ok_or(EFAULT)?;
        Ok(0)
    }

    pub(super) fn put_if_asked(&mut self, address: u32, bytes: &[u8]) -> Outcome {
        if address == 0 { Ok(0) } else { self.put(address, bytes) }
    }

    pub(super) fn put_words(&mut self, address: u32, words: &[u32]) -> Outcome {
        self.put(address, &self.record().words(words))
    }

    /// A 64-bit argument takes an even register and the next, in the order that its words have in memory.
    pub(super) fn pair(&self, first: u32, second: u32) -> i64 {
        let [low, high] = if self.memory.byte_order == ByteOrder::Little { [first, second] } else { [second, first] };
        joined(low, high)
    }
}

pub fn joined(low: u32, high: u32) -> i64 {
    (u64::from(high) << 32 | u64::from(low)) as i64
}
