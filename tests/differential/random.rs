//! Seeded choices for the generators.

use mariner_runtime::java::Random;

pub struct Dice(Random);

impl Dice {
    pub fn new(seed: u64) -> Self {
        // Java's generator starts alike from neighbouring seeds, so they are spread first.
        Self(Random::new((seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 11) as i64))
    }

    pub fn word(&mut self) -> i32 {
        self.0.word() as i32
    }

    /// From `low` to `high`, both included.
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        low + ((u64::from(self.word() as u32) * (high - low + 1) as u64) >> 32) as i32
    }

    pub fn one_in(&mut self, odds: i32) -> bool {
        self.between(1, odds) == 1
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.between(0, choices.len() as i32 - 1) as usize].clone()
    }
}
