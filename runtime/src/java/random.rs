//! The generator that `java.util.Random` is specified to be.

const MULTIPLIER: u64 = 0x5_deec_e66d;
const STATE_MASK: u64 = (1 << 48) - 1;

#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: i64) -> Self {
        Self((seed as u64 ^ MULTIPLIER) & STATE_MASK)
    }

    fn bits(&mut self, count: u32) -> u32 {
        self.0 = self.0.wrapping_mul(MULTIPLIER).wrapping_add(11) & STATE_MASK;
        (self.0 >> (48 - count)) as u32
    }

    pub fn word(&mut self) -> u32 {
        self.bits(32)
    }

    /// A number below `bound`, which is from 1 to 2^31 - 1.
    pub fn below(&mut self, bound: u32) -> u32 {
        if bound.is_power_of_two() {
            return ((u64::from(bound) * u64::from(self.bits(31))) >> 31) as u32;
        }
        loop {
            // A draw from the last, incomplete run of `bound` numbers would favour small results.
            let draw = self.bits(31);
            if draw - draw % bound + (bound - 1) < 1 << 31 {
                return draw % bound;
            }
        }
    }

    pub fn float(&mut self) -> f32 {
        self.bits(24) as f32 / (1 << 24) as f32
    }

    pub fn double(&mut self) -> f64 {
        (u64::from(self.bits(26)) << 27 | u64::from(self.bits(27))) as f64 / (1u64 << 53) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_what_java_gives_for_seed_42() {
        assert_eq!(Random::new(42).word() as i32, -1_170_105_035);
        assert_eq!(Random::new(42).double(), 0.727_563_680_032_868_1);
        let mut random = Random::new(42);
        assert_eq!([10; 5].map(|bound| random.below(bound)), [0, 3, 8, 4, 0]);
    }
}
