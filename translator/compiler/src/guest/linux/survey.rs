//! What one look at all of an executable shows. Every increment of its translation shares this.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use mariner_runtime::image::{Address, Executable};
use rustc_hash::FxHashMap;

use super::constants::{self, Event, Shape};
use super::procedures;
use super::signals::{Handlers, Uses};
use crate::guest::mips;
use crate::options::Options;

/// A program has one global pointer for each 64 KiB of its global offset table, and few have more than one.
const MOST_GLOBAL_POINTERS: usize = 4;

pub struct Survey {
    /// In order. They cover the text.
    pub procedures: Vec<Range<Address>>,
    /// The addresses of code that data holds, that instructions make, or that another procedure branches to.
    pub(super) labels: BTreeSet<Address>,
    /// What is guessed of the target of each indirect jump and call, if anything is.
    pub(super) jumps: BTreeMap<Address, Shape>,
    handlers: Handlers,
}

impl Survey {
    pub fn new(executable: &Executable) -> Self {
        let text = super::text_of(executable);
        let procedures = procedures::find(text, executable.entry);
        let (mut labels, mut jumps, mut uses) = (Vec::new(), Vec::new(), Uses::default());
        let mut global_pointers = FxHashMap::<u32, usize>::default();
        for procedure in &procedures {
            constants::follow(executable, procedure.clone(), |event| {
                uses.note(procedure, &event);
                match event {
                    Event::Made(number) => labels.push(number),
                    Event::GlobalPointer(number) => *global_pointers.entry(number).or_default() += 1,
                    Event::Jump { pc, jump, target, .. } => match text.direct_target(pc, jump) {
                        Some(target) => labels.extend((!procedure.contains(&target)).then_some(target.0)),
                        None => jumps.extend((target != Shape::Unknown).then_some((pc, target))),
                    },
                    Event::Syscall { .. } => {}
                }
            });
        }
        let mut global_pointers = Vec::from_iter(global_pointers);
        global_pointers.sort_unstable_by_key(|&(number, count)| (Reverse(count), number));
        let commonest = global_pointers.into_iter().take(MOST_GLOBAL_POINTERS).map(|(number, _)| number);
        for bias in commonest.chain([0]) {
            // Without sections to tell them apart, read-only data is among the text.
            let words = mips::data_words(&executable.data, text.byte_order).chain(executable.words());
            labels.extend(words.map(|(_, word)| word.wrapping_add(bias)).filter(|&label| text.is_code(label)));
        }
        let labels = labels.into_iter().filter(|&label| text.is_code(label)).map(Address).collect();
        Self { procedures, labels, jumps: jumps.into_iter().collect(), handlers: uses.handlers() }
    }

    pub fn procedure_holding(&self, pc: Address) -> Option<Range<Address>> {
        let procedure = self.procedures[..self.procedures.partition_point(|it| it.start <= pc)].last()?;
        procedure.contains(&pc).then(|| procedure.clone())
    }

    /// `options`, with what the signal handlers that the program seems to install would need.
    pub fn likely_options(&self, options: &Options) -> Options {
        let Handlers { any, for_faults } = self.handlers;
        Options { polls: options.polls || any, exact_state: options.exact_state || for_faults, ..options.clone() }
    }
}
