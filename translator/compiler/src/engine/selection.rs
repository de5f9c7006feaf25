//! Chooses the procedures of an executable that the next increment translates, from what has been interpreted.

use std::cmp::Reverse;

use mariner_runtime::image::Address;
use mariner_runtime::native::Profile;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::guest::linux::Survey;

/// Leaving translated code and coming back takes about as long as interpreting this many steps.
const STEPS_IN_A_HAND_OVER: u64 = 40;
/// An increment ends at about this many words, so that the hottest code need not wait for the rest.
const MOST_WORDS: u64 = 3000;

/// Procedures are named by their starts.
#[derive(Default)]
pub struct Selection {
    /// What each has cost so far, in interpreted steps.
    costs: FxHashMap<Address, u64>,
    translated: FxHashSet<Address>,
}

impl Selection {
    pub fn note_translated(&mut self, procedures: &[Address]) {
        self.translated.extend(procedures);
        procedures.iter().for_each(|start| _ = self.costs.remove(start));
    }

    /// Takes the profile's samples. Gives, in order, those that have cost most for their size, and at least
    /// `steps_per_word`.
    pub fn next(&mut self, profile: &mut Profile, survey: &Survey, steps_per_word: u64) -> Vec<Address> {
        for (pc, samples) in profile.samples.drain() {
            if let Some(procedure) = survey.procedure_holding(pc).filter(|it| !self.translated.contains(&it.start)) {
                *self.costs.entry(procedure.start).or_default() += samples.steps + STEPS_IN_A_HAND_OVER * samples.count;
            }
        }
        let rated = self.costs.iter().filter_map(|(&start, &cost)| {
            let words = u64::from(survey.procedure_holding(start)?.end.0 - start.0) / 4;
            (cost >= steps_per_word * words).then_some((Reverse(cost / words), start, words))
        });
        let mut worthy: Vec<_> = rated.collect();
        worthy.sort_unstable();
        let (mut chosen, mut room) = (Vec::new(), MOST_WORDS);
        for (_, start, words) in worthy {
            if room == 0 {
                break;
            }
            chosen.push(start);
            room = room.saturating_sub(words);
        }
        chosen.sort_unstable();
        chosen
    }
}
