//! A translation in memory: finds the function for a guest address, and the guest instruction for a host one.

use std::collections::BTreeMap;

use super::{Increment, Tables};
use crate::image::Address;

pub struct Code {
    pub tables: Tables,
    /// See [`super::Context::entries`]. Zero stands for no entry, so the pages of untranslated text are never touched.
    pub(super) entries: Vec<usize>,
    pub(super) miss: usize,
    standard_adapter: usize,
    /// The entries that only the runtime uses: of functions with a convention of their own, or outside the span.
    other_entries: BTreeMap<Address, Target>,
    pub(super) fuel_margin: u32,
    increments: Vec<Loaded>,
}

/// A function, and the adapter that calls it with its registers from the register file.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub adapter: usize,
    pub function: usize,
}

struct Loaded {
    increment: Increment<'static>,
    /// Each function's host address and index, in address order.
    starts: Vec<(usize, usize)>,
}

impl Code {
    /// # Safety
    /// `addresses` are those of the functions that the translator made along with `tables` and `first`, and they stay
    /// executable for as long as this lives. Only machines of the translated image are run on it.
    pub unsafe fn new(tables: Tables, first: Increment<'static>, addresses: &[usize]) -> Self {
        let mut code = Self {
            entries: vec![0; tables.span.length as usize + 1],
            tables,
            miss: addresses[Increment::MISS as usize],
            standard_adapter: addresses[Increment::STANDARD_ADAPTER as usize],
            other_entries: BTreeMap::new(),
            fuel_margin: 0,
            increments: Vec::new(),
        };
        // SAFETY: as the caller promises.
        unsafe { code.add(first, addresses) };
        code
    }

    /// Earlier increments reach the new one from then on, as they call through the table of entries.
    ///
    /// # Safety
    /// As for [`Code::new`], and `increment` was made for the same tables.
    pub unsafe fn add(&mut self, mut increment: Increment<'static>, addresses: &[usize]) {
        for entry in std::mem::take(&mut increment.entries) {
            let [adapter, function] = [entry.adapter, entry.function].map(|index| addresses[index as usize]);
            let index = self.tables.span.index(entry.pc);
            if entry.adapter == Increment::STANDARD_ADAPTER && index < self.tables.span.length as usize {
                self.entries[index] = function.wrapping_sub(self.miss);
            } else {
                self.other_entries.insert(entry.pc, Target { adapter, function });
            }
        }
        let mut starts: Vec<_> = addresses.iter().copied().zip(0..).collect();
        starts.sort_unstable();
        self.fuel_margin = self.fuel_margin.max(increment.fuel_margin);
        self.increments.push(Loaded { increment, starts });
    }

    #[inline]
    pub(super) fn target(&self, pc: Address) -> Option<Target> {
        match self.entries[self.tables.span.index(pc)] {
            0 => self.other_entries.get(&pc).copied(),
            distance => Some(Target { adapter: self.standard_adapter, function: self.miss.wrapping_add(distance) }),
        }
    }

    /// The start and the encoded marks of the function that holds a host address. A trap handler may ask.
    pub(super) fn function_holding(&self, address: usize) -> Option<(usize, &[u8])> {
        self.increments.iter().find_map(|Loaded { increment, starts }| {
            let &(start, index) = starts[..starts.partition_point(|&(start, _)| start <= address)].last()?;
            let function = increment.functions[index];
            (address - start < function.length as usize).then(|| (start, &increment.marks[function.marks as usize..]))
        })
    }
}
