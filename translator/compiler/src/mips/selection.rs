//! Chooses the procedures of an executable that the next increment translates, from what has been interpreted.
//!
//! Most of a large procedure never runs, so only the words that have run are translated. When the interpreter is sent
//! to others often enough, or stays in a loop that it cannot hand over at, the procedure is translated again. One
//! that keeps changing is taken whole, with an entry at each loop, so that the work stays linear.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use mariner_runtime::image::{Address, Symbols};
use mariner_runtime::mips::operand::Field;
use mariner_runtime::mips::{Op, Register};
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{self, Code};
use super::values::T9;
use crate::mips::View;
use crate::options::Thresholds;
use crate::profile::{Activity, Profile};
use crate::scope::{Scope, Survey, TextSpan, Words};

/// Leaving translated code and coming back takes about as long as interpreting this many steps.
const STEPS_IN_AN_EXIT: u64 = 100;
/// A loop gets an entry if it turns this often for each call of its procedure.
const TURNS_PER_CALL: u64 = 8;
/// An increment ends at about this many words, so that the hottest code need not wait for the rest.
const MOST_WORDS: u64 = 6000;
/// After this many translations of a procedure, the next takes it whole, unless it would fill half an increment.
const PARTIAL_TRANSLATIONS: u32 = 3;

#[derive(Default)]
struct Procedure {
    translations: u32,
    /// Translating it now would give something new.
    has_changed: bool,
    /// What it has cost since it was last translated, in interpreted steps.
    cost: u64,
    /// How often the interpreter has come to each of its addresses since then, and how often that was a loop's
    /// turn or may have been a wrong guess.
    arrivals: FxHashMap<Address, (u64, u64)>,
}

pub struct Selection {
    thresholds: Thresholds,
    survey: Arc<Survey>,
    procedures: FxHashMap<Address, Procedure>,
    /// The words that have run, and all those of short procedures.
    wanted: Words,
    translated: Words,
    /// Those in the last increment. The interpreter went on running them while it was made.
    latest: BTreeSet<Address>,
    profile: Profile,
    /// The addresses at which turns or wrong guesses have called for a translation already.
    turned_at: FxHashSet<Address>,
}

impl Selection {
    pub fn new(program: View, symbols: &Symbols, thresholds: Thresholds) -> Self {
        let (survey, none) = (Code::new(program, symbols, None).survey, Words::none(TextSpan::of(program)));
        let (procedures, latest, profile, turned_at) = Default::default();
        Self { thresholds, survey, procedures, wanted: none.clone(), translated: none, latest, profile, turned_at }
    }

    /// The next increment, if any is worth making.
    pub fn next(&mut self, program: View, symbols: &Symbols, activity: &Activity) -> Option<(Scope, Profile)> {
        self.add_jumps(program, symbols, activity);
        let code = Code::surveyed(program, symbols, self.survey.clone(), None);
        self.add_stretches(&code, activity);
        self.latest = self.hottest(&code);
        if self.latest.is_empty() {
            return None;
        }
        let is_at_most = |start, words| words_of(&code, start).nth(words).is_none();
        for &start in &self.latest {
            let translations = self.procedures[&start].translations;
            let keeps_changing = translations >= PARTIAL_TRANSLATIONS && is_at_most(start, MOST_WORDS as usize / 2);
            if keeps_changing {
                let labels = words_of(&code, start).filter(|word| self.survey.branch_targets.contains(word));
                for label in labels {
                    self.profile.make_hot(label);
                    self.turned_at.insert(label);
                }
            }
            if keeps_changing || is_at_most(start, self.thresholds.whole) {
                words_of(&code, start).for_each(|word| self.wanted.insert(word));
            }
            words_of(&code, start).filter(|&word| self.wanted.contains(word)).for_each(|it| self.translated.insert(it));
            self.procedures.insert(start, Procedure { translations: translations + 1, ..Procedure::default() });
        }
        let translated = self.procedures.iter().filter(|(_, it)| it.translations > 0).map(|(&start, _)| start);
        let settled = translated.filter(|start| {
            is_at_most(*start, if self.latest.contains(start) { self.thresholds.whole } else { self.thresholds.copied })
        });
        let (survey, procedures, words) = (self.survey.clone(), self.latest.clone(), self.wanted.clone());
        Some((Scope { survey, procedures, settled: settled.collect(), words, first_function: 0 }, self.profile.clone()))
    }

    /// Notes where indirect jumps and calls lead. Without symbols, that is how some procedures are first found.
    fn add_jumps(&mut self, program: View, symbols: &Symbols, activity: &Activity) {
        let (code, mut found) = (Code::surveyed(program, symbols, self.survey.clone(), None), Vec::new());
        for (&(from, to), &count) in &activity.jumps {
            let Some(jump) = code.instruction(from).filter(|jump| matches!(jump.op, Op::Jr | Op::Jalr)) else {
                continue;
            };
            let holder = code.procedure_holding(from);
            if jump.op == Op::Jalr || (jump.general(Field::S) == T9 && !holder.contains(&to)) {
                found.extend(Some(to).filter(|to| code.is_code(to.0) && !self.survey.procedures.contains(to)));
                self.profile.record_jumps(from, to, count);
            } else if !code.jump_before(to).is_some_and(code::is_call) && self.profile.record_jumps(from, to, count) {
                // A jump table that was not found can only be learnt like this.
                let has_run = self.translated.contains(to) && !self.latest.contains(&holder.start);
                self.procedures.entry(holder.start).or_default().has_changed |= has_run;
            }
        }
        drop(code);
        found.into_iter().for_each(|start| _ = Arc::make_mut(&mut self.survey).procedures.insert(start));
    }

    fn add_stretches(&mut self, code: &Code, activity: &Activity) {
        let mut visited = BTreeSet::new();
        for (&start, visits) in activity.stretches.iter().filter(|(start, _)| code.is_code(start.0)) {
            let words = (0..visits.longest as i32).map(|index| start.offset(4 * index));
            let is_new = words.clone().any(|word| !self.translated.contains(word));
            words.for_each(|word| self.wanted.insert(word));
            let holder = code.procedure_holding(start).start;
            if !is_new && self.latest.contains(&holder) {
                continue;
            }
            let procedure = self.procedures.entry(holder).or_default();
            let is_exit = is_new && (procedure.translations > 0 || start == holder);
            procedure.cost += visits.steps + if is_exit { STEPS_IN_AN_EXIT * visits.count } else { 0 };
            procedure.has_changed |= is_new || procedure.translations == 0;
            let is_return = code.jump_before(start).is_some_and(code::is_call)
                && start != holder
                && !self.survey.branch_targets.contains(&start);
            if !self.latest.contains(&holder) && !is_return {
                let uses_gp = |pc| {
                    code.instruction(pc)
                        .is_some_and(|it| [Field::S, Field::T].map(|field| it.general(field)).contains(&Register::GP))
                };
                let wrong_guesses = if uses_gp(start) || uses_gp(start.offset(4)) { visits.exits } else { 0 };
                let (count, turns) = procedure.arrivals.entry(start).or_default();
                (*count, *turns) = (*count + visits.count, *turns + visits.turns + wrong_guesses);
                visited.insert(holder);
            }
        }
        for start in visited {
            let procedure = self.procedures.get_mut(&start).expect("it has just been visited");
            let often = TURNS_PER_CALL * (procedure.arrivals.get(&start).map_or(0, |&(calls, _)| calls) + 2);
            for (&address, &(_, turns)) in procedure.arrivals.iter().filter(|(_, (count, _))| *count >= often) {
                self.profile.make_hot(address);
                procedure.has_changed |= turns >= often && self.turned_at.insert(address);
            }
        }
    }

    /// Those that have cost most for their size. Each translation makes the next wait longer.
    fn hottest(&self, code: &Code) -> BTreeSet<Address> {
        let least = self.thresholds.steps_per_word as u64;
        let changed = self.procedures.iter().filter(|(_, it)| it.has_changed && it.cost >= least * least);
        let sized = changed.map(|(&start, procedure)| {
            let size = words_of(code, start).filter(|&word| self.wanted.contains(word)).count().max(1) as u64;
            (Reverse(procedure.cost / size / u64::from(1 + procedure.translations)), start, size)
        });
        let mut worthy: Vec<_> = sized.filter(|&(Reverse(steps_per_word), ..)| steps_per_word >= least).collect();
        worthy.sort_unstable();
        let take =
            |room: &mut u64, (_, start, size)| (*room > 0).then(|| *room = room.saturating_sub(size)).and(Some(start));
        worthy.into_iter().scan(MOST_WORDS, take).collect()
    }
}

fn words_of<'a>(code: &'a Code, procedure: Address) -> impl Iterator<Item = Address> + 'a {
    let range = code.procedure_holding(procedure);
    (range.start.0..range.end.0).step_by(4).take_while(|&word| code.is_code(word)).map(Address)
}
