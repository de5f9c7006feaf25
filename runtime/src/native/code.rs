//! A translation in memory: finds the function for a guest address, and the guest instruction for a host one.

use std::collections::BTreeMap;

use super::{Functions, Tables};
use crate::image::Address;

pub struct Code {
    pub tables: Tables,
    /// See [`super::Context::entries`]. Zero stands for no entry, so the pages of untranslated text are never touched.
    pub(super) entries: Vec<usize>,
    pub(super) miss: usize,
    standard_adapter: usize,
    /// The entries that only the runtime uses: of functions with a convention of their own, or outside the span.
    other_entries: BTreeMap<Address, Target>,
    pub(super) functions: Functions<'static>,
    /// Each function's host address and index, in address order.
    starts: Vec<(usize, usize)>,
}

/// A function, and the adapter that calls it with its registers from the register file.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub adapter: usize,
    pub function: usize,
}

impl Code {
    /// # Safety
    /// `addresses` are those of the `functions` that the translator made along with `tables`, and they stay executable
    /// for as long as this lives. Only machines of the translated image are run on it.
    pub unsafe fn new(tables: Tables, mut functions: Functions<'static>, addresses: &[usize]) -> Self {
        let [miss, standard_adapter] = [Functions::MISS, Functions::STANDARD_ADAPTER].map(|it| addresses[it as usize]);
        let (mut entries, mut other_entries) = (vec![0; tables.span.length as usize + 1], BTreeMap::new());
        for entry in std::mem::take(&mut functions.entries) {
            let [adapter, function] = [entry.adapter, entry.function].map(|index| addresses[index as usize]);
            let index = tables.span.index(entry.pc);
            if adapter == standard_adapter && index < tables.span.length as usize {
                entries[index] = function.wrapping_sub(miss);
            } else {
                other_entries.insert(entry.pc, Target { adapter, function });
            }
        }
        let mut starts: Vec<_> = addresses.iter().copied().zip(0..).collect();
        starts.sort_unstable();
        Self { tables, entries, miss, standard_adapter, other_entries, functions, starts }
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
        let &(start, index) = self.starts[..self.starts.partition_point(|&(start, _)| start <= address)].last()?;
        let function = self.functions.each[index];
        (address - start < function.length as usize).then(|| (start, &self.functions.marks[function.marks as usize..]))
    }
}
