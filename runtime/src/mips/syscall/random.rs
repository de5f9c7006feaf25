//! The random streams, one for each number that a program puts in `$a0`.

use std::collections::BTreeMap;

use crate::host::Clock;
use crate::java::Random;

/// A program that forgets to set `$a0` names a new stream with every draw. Past this many, they share one.
const MOST_STREAMS: usize = 1 << 16;

/// Spreads the seeds of streams whose numbers are close: 2^64 over the golden ratio.
const SEED_STRIDE: i64 = 0x9e37_79b9_7f4a_7c15_u64 as i64;

#[derive(Default)]
pub struct Streams(BTreeMap<u32, Random>);

impl Streams {
    pub(super) fn seed(&mut self, stream: u32, seed: i32) {
        self.0.insert(self.slot(stream), Random::new(seed.into()));
    }

    /// With a `default_seed`, stream 0 starts as if the program had set that seed.
    pub(super) fn get(&mut self, stream: u32, default_seed: Option<i64>) -> &mut Random {
        self.0.entry(self.slot(stream)).or_insert_with(|| {
            let seed = default_seed.unwrap_or_else(Clock::fresh_seed);
            Random::new(seed.wrapping_add(SEED_STRIDE.wrapping_mul(stream.into())))
        })
    }

    fn slot(&self, stream: u32) -> u32 {
        if self.0.len() < MOST_STREAMS || self.0.contains_key(&stream) { stream } else { u32::MAX }
    }
}
