//! The fuel: the counter that translated code runs down as it begins instructions. It may leave once that is negative.
//!
//! Where classes are counted, it has a field for each of the two that most blocks have, so one addition serves all:
//!
//! ```text
//! 63            42 41             21 20              0
//! |     steps     | loads and stores |    branches    |
//! ```
//!
//! No field can overflow, as a visit to translated code then has fewer than 2^21 steps. The commonest class is what
//! remains of the steps, and any other has a counter of its own.

use crate::driver::CLASS_COUNT;
use crate::mips::Op;

const FIELD_BITS: u32 = 21;
const FIELD_MAX: i64 = (1 << FIELD_BITS) - 1;
/// An operation of the class that each field counts, from the lowest.
const FIELDS: [Op; 2] = [Op::Beq, Op::Lw];
const COMMONEST: Op = Op::Addu;

/// What the fuel means.
#[derive(Clone, Copy)]
pub struct Fuel<'a> {
    /// The class of each operation, or nothing if classes are not counted.
    pub classes: &'a [u8],
}

impl Fuel<'_> {
    /// What an instruction uses up.
    pub fn cost(self, class: Option<u8>) -> i64 {
        (1 << self.steps_shift()) + class.and_then(|class| self.shift(class)).map_or(0, |shift| 1 << shift)
    }

    /// Whether the class needs no counter of its own.
    pub fn counts(self, class: u8) -> bool {
        class == self.classes[COMMONEST as usize] || self.shift(class).is_some()
    }

    /// The most steps that one visit may begin.
    pub(super) fn most_steps(self) -> i64 {
        if self.classes.is_empty() { i64::MAX } else { FIELD_MAX }
    }

    /// The fuel that turns negative at the step after so many.
    pub(super) fn for_steps(self, steps: i64) -> i64 {
        (steps << self.steps_shift()) | ((1 << self.steps_shift()) - 1)
    }

    /// Gives the steps that have `spent` so much, and completes `by_class`, which has what the other counters say.
    pub(super) fn read(self, spent: i64, by_class: &mut [u64; CLASS_COUNT]) -> u64 {
        let steps = (spent >> self.steps_shift()) as u64;
        if let Some(&commonest) = self.classes.get(COMMONEST as usize) {
            for (class, count) in (0..).zip(by_class.iter_mut()) {
                *count += self.shift(class).map_or(0, |shift| (spent >> shift) & FIELD_MAX) as u64;
            }
            by_class[usize::from(commonest)] += steps - by_class.iter().sum::<u64>();
        }
        steps
    }

    fn steps_shift(self) -> u32 {
        if self.classes.is_empty() { 0 } else { FIELDS.len() as u32 * FIELD_BITS }
    }

    fn shift(self, class: u8) -> Option<u32> {
        FIELDS.iter().position(|&op| self.classes[op as usize] == class).map(|field| field as u32 * FIELD_BITS)
    }
}
