//! What the interpreter has seen a program do, which tells a later translation what is hot and what recovery missed.

use std::collections::BTreeMap;

use mariner_runtime::image::Address;
use mariner_runtime::native::Stretch;
use rustc_hash::FxHashMap;

/// An address or a jump is hot once it has been seen this often.
const HOT: u64 = 64;

#[derive(Clone, Default)]
pub struct Profile {
    /// How often the interpreter began or went on at each address.
    arrivals: FxHashMap<Address, u64>,
    jumps: FxHashMap<(Address, Address), u64>,
    /// How many arrivals and jumps are hot.
    hot: usize,
}

/// Gives whether this has made the count hot.
fn raise(count: &mut u64, by: u64, hot: &mut usize) -> bool {
    let turns_hot = *count < HOT && HOT <= *count + by;
    *count += by;
    *hot += usize::from(turns_hot);
    turns_hot
}

impl Profile {
    pub fn record(&mut self, stretch: Stretch) {
        raise(self.arrivals.entry(stretch.start).or_default(), 1, &mut self.hot);
        if let Some(from) = stretch.jumped_from {
            self.record_jumps(from, stretch.start, 1);
        }
    }

    /// Gives whether that has made the jump hot.
    pub(crate) fn record_jumps(&mut self, from: Address, to: Address, count: u64) -> bool {
        raise(self.jumps.entry((from, to)).or_default(), count, &mut self.hot)
    }

    pub(crate) fn make_hot(&mut self, address: Address) {
        raise(self.arrivals.entry(address).or_default(), HOT, &mut self.hot);
    }

    /// Grows whenever something turns hot, and only then would a new translation differ.
    pub fn knowledge(&self) -> usize {
        self.hot
    }

    pub fn is_hot(&self, address: Address) -> bool {
        self.arrivals.get(&address).is_some_and(|&count| count >= HOT)
    }

    /// For each jump, its hot targets, the hottest first.
    pub fn hot_targets(&self) -> BTreeMap<Address, Vec<Address>> {
        let mut jumps: Vec<_> = self.jumps.iter().filter(|&(_, &count)| count >= HOT).collect();
        jumps.sort_unstable_by_key(|&(jump, &count)| (u64::MAX - count, jump));
        let mut targets = BTreeMap::<_, Vec<_>>::new();
        jumps.into_iter().for_each(|(&(from, to), _)| targets.entry(from).or_default().push(to));
        targets
    }
}

/// All that was interpreted during some time. Each stretch must end at the first jump.
#[derive(Default)]
pub struct Activity {
    /// By where they began.
    pub(crate) stretches: FxHashMap<Address, Visits>,
    pub(crate) jumps: FxHashMap<(Address, Address), u64>,
}

#[derive(Default)]
pub(crate) struct Visits {
    pub count: u64,
    pub steps: u64,
    pub longest: u64,
    /// How many came by a jump backwards, as a turn of any loop does, and how many by no jump.
    pub turns: u64,
    pub exits: u64,
}

impl Activity {
    pub fn record(&mut self, Stretch { start, jumped_from, steps }: Stretch) {
        let visits = self.stretches.entry(start).or_default();
        *visits = Visits {
            count: visits.count + 1,
            steps: visits.steps + steps,
            longest: visits.longest.max(steps),
            turns: visits.turns + u64::from(jumped_from.is_some_and(|from| from >= start)),
            exits: visits.exits + u64::from(jumped_from.is_none()),
        };
        if let Some(from) = jumped_from {
            *self.jumps.entry((from, start)).or_default() += 1;
        }
    }
}
