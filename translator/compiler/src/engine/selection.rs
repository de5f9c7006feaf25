//! Chooses the procedures of an executable that the next increment translates, from what has been interpreted.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use mariner_runtime::image::Address;
use mariner_runtime::native::Profile;
use rustc_hash::FxHashMap;

use crate::guest::linux::Survey;

/// Leaving translated code and coming back takes about as long as interpreting this many steps.
const STEPS_IN_A_HAND_OVER: u64 = 40;
/// Linking this many words again, and writing them to the cache, takes no longer than translating one.
const LINKED_PER_TRANSLATED: u64 = 100;
/// An increment ends at about this many words, so that the hottest code need not wait for the rest. It may be longer by
/// as many as pay for linking it, which keeps the time for that linear.
const WORDS: u64 = 1000;

/// What each procedure that is still interpreted has cost so far, in steps, by its start.
#[derive(Default)]
pub struct Selection(FxHashMap<Address, u64>);

impl Selection {
    /// Takes the profile's samples.
    pub fn charge(&mut self, profile: &mut Profile, survey: &Survey, translated: &BTreeSet<Address>) {
        for (pc, samples) in profile.samples.drain() {
            if let Some(procedure) = survey.procedure_holding(pc).filter(|it| !translated.contains(&it.start)) {
                *self.0.entry(procedure.start).or_default() += samples.steps + STEPS_IN_A_HAND_OVER * samples.count;
            }
        }
    }

    /// The starts of those that have cost most for their size, and at least `steps_per_word`, and their size in words.
    /// `None` until they have also paid for linking the `earlier_words` again.
    pub fn take(&mut self, survey: &Survey, steps_per_word: u64, earlier_words: u64) -> Option<(Vec<Address>, u64)> {
        let rated = self.0.iter().filter_map(|(&start, &cost)| {
            let words = u64::from(survey.procedure_holding(start)?.end.0 - start.0) / 4;
            (cost >= steps_per_word * words).then_some((Reverse(cost / words), start, words, cost))
        });
        let mut worthy: Vec<_> = rated.collect();
        worthy.sort_unstable();
        let (mut chosen, mut all_words, mut all_costs) = (Vec::new(), 0, 0);
        for (_, start, words, cost) in worthy {
            if all_words >= WORDS + earlier_words / LINKED_PER_TRANSLATED {
                break;
            }
            chosen.push(start);
            (all_words, all_costs) = (all_words + words, all_costs + cost);
        }
        if all_costs <= steps_per_word * earlier_words / LINKED_PER_TRANSLATED {
            return None;
        }
        chosen.iter().for_each(|start| _ = self.0.remove(start));
        Some((chosen, all_words))
    }
}
