//! MARS's Data Cache Simulator, with the same counts, and with the blame for each miss.
//!
//! As in MARS it sees the data segment, the heap and the stack, also when a syscall moves their bytes one by one, and
//! treats a store as a load.

mod table;

use std::fmt;

use mariner_runtime::Machine;
use mariner_runtime::image::Address;
use mariner_runtime::java::Random;
use rustc_hash::FxHashMap;
pub use table::Blame;

use crate::traffic::Burst;

/// Which block of a full set makes way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Replacement {
    #[default]
    LeastRecentlyUsed,
    /// From the same generator and seed as MARS's.
    Random,
}

/// The default is MARS's: 8 blocks of 4 words, direct-mapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub blocks: u32,
    pub block_words: u32,
    /// Blocks in a set: 1 is direct-mapped, and `blocks` is fully associative.
    pub ways: u32,
    pub replacement: Replacement,
}

impl Default for Shape {
    fn default() -> Self {
        Self { blocks: 8, block_words: 4, ways: 1, replacement: Replacement::default() }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { blocks, block_words, ways, replacement } = *self;
        write!(out, "{} bytes in {blocks} blocks of {block_words} words, ", 4 * blocks * block_words)?;
        let policy = if replacement == Replacement::Random { "random" } else { "LRU" };
        match ways {
            1 => write!(out, "direct-mapped"),
            _ if ways == blocks => write!(out, "fully associative, {policy}"),
            _ => write!(out, "{ways}-way set associative, {policy}"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub hits: u64,
    pub misses: u64,
}

impl Counts {
    pub fn accesses(self) -> u64 {
        self.hits + self.misses
    }

    /// As a percentage, such as `37.5%`.
    pub fn hit_rate(self) -> String {
        format!("{:.1}%", 100.0 * self.hits as f64 / self.accesses().max(1) as f64)
    }

    fn add(&mut self, other: Self) {
        self.hits += other.hits;
        self.misses += other.misses;
    }
}

/// A block that holds something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// Of the first byte that it holds.
    pub address: Address,
    /// The number of the access that last used it, from 1.
    pub last_use: u64,
    pub was_hit: bool,
}

pub struct Cache {
    shape: Shape,
    blocks: Vec<Option<Block>>,
    random: Random,
    total: Counts,
    by_instruction: FxHashMap<Address, Counts>,
    /// By the aligned word.
    by_word: FxHashMap<Address, Counts>,
}

impl Cache {
    /// The most blocks, and the most words in a block.
    pub const LARGEST: u32 = 2048;

    /// The error says which of MARS's limits the shape breaks.
    pub fn new(shape: Shape) -> Result<Self, String> {
        for (what, size, most) in [
            ("the number of blocks", shape.blocks, Self::LARGEST),
            ("the number of words in a block", shape.block_words, Self::LARGEST),
            ("the number of ways", shape.ways, shape.blocks),
        ] {
            if !size.is_power_of_two() || size > most {
                return Err(format!("{what} must be a power of two from 1 to {most}, not {size}"));
            }
        }
        Ok(Self::empty(shape))
    }

    fn empty(shape: Shape) -> Self {
        let (total, by_instruction, by_word) = Default::default();
        Self {
            shape,
            blocks: vec![None; shape.blocks as usize],
            random: Random::new(0),
            total,
            by_instruction,
            by_word,
        }
    }

    pub fn clear(&mut self) {
        *self = Self::empty(self.shape);
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn counts(&self) -> Counts {
        self.total
    }

    /// Set by set.
    pub fn blocks(&self) -> &[Option<Block>] {
        &self.blocks
    }

    /// Takes in the accesses of the instruction at `pc`.
    pub(crate) fn observe(&mut self, machine: &Machine, pc: Address, bursts: &[Burst]) {
        let Machine::Mips(machine) = machine else { return };
        let layout = machine.layout();
        let addresses = bursts.iter().flat_map(|burst| burst.addresses());
        for address in addresses.filter(|&address| layout.data.contains(address) || layout.stack.contains(address)) {
            let is_hit = self.look_up(address);
            let counts = Counts { hits: is_hit.into(), misses: (!is_hit).into() };
            self.total.add(counts);
            self.by_instruction.entry(pc).or_default().add(counts);
            self.by_word.entry(Address(address.0 & !3)).or_default().add(counts);
        }
    }

    /// Says whether `address` is held, and holds it from now on.
    fn look_up(&mut self, address: Address) -> bool {
        let Shape { blocks, block_words, ways, replacement } = self.shape;
        let number = address.0 / (4 * block_words);
        let address = Address(number * 4 * block_words);
        let set = &mut self.blocks[(number % (blocks / ways) * ways) as usize..][..ways as usize];
        // A set fills from its start, so an empty block comes after all that could match.
        let found = set.iter().position(|block| block.is_none_or(|block| block.address == address));
        let was_hit = found.is_some_and(|way| set[way].is_some());
        let way = found.unwrap_or_else(|| match replacement {
            Replacement::Random if ways > 1 => self.random.below(ways) as usize,
            _ => (0..set.len()).min_by_key(|&way| set[way].map(|block| block.last_use)).unwrap_or(0),
        });
        set[way] = Some(Block { address, last_use: self.total.accesses() + 1, was_hit });
        was_hit
    }
}
