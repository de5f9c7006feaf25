//! A translation in memory: finds the function for a guest address, and the guest instruction for a host one.

use super::{FunctionTable, Mark, Tables, Target};
use crate::image::Address;

pub struct Code {
    pub tables: Tables,
    /// Each function's address and index, in address order.
    starts: Vec<(usize, usize)>,
    /// A hash table with linear probing, at most a quarter full: the interpreter asks after every jump.
    targets: Vec<Option<(Address, Target)>>,
    /// Through this, code that was translated in increments finds the host address of a guest procedure.
    pub(super) procedures: Vec<usize>,
}

impl Code {
    /// # Safety
    /// `addresses` are those of the functions that the translator made along with `tables`, and they stay
    /// executable for as long as this lives. Only machines of the translated image are run on it.
    pub unsafe fn new(tables: Tables, addresses: &[usize]) -> Self {
        let mut starts: Vec<_> = addresses.iter().copied().zip(0..).collect();
        starts.sort_unstable();
        let targets = vec![None; (4 * tables.entries.len()).next_power_of_two()];
        let mut code = Self { tables, starts, targets, procedures: Vec::new() };
        for index in 0..code.tables.entries.len() {
            let entry = code.tables.entries[index];
            let target =
                Target { adapter: addresses[entry.adapter as usize], function: addresses[entry.function as usize] };
            let slot = code.slot(entry.pc);
            code.targets[slot] = Some((entry.pc, target));
        }
        code
    }

    /// # Safety
    /// `procedures` is the table that the translator made for these functions.
    #[doc(hidden)]
    pub unsafe fn with_procedures(self, procedures: Vec<usize>) -> Self {
        Self { procedures, ..self }
    }

    #[inline]
    fn slot(&self, pc: Address) -> usize {
        let mask = self.targets.len() - 1;
        let mut slot = (pc.0.wrapping_mul(0x9e37_79b9) >> 10) as usize & mask;
        while self.targets[slot].is_some_and(|(taken, _)| taken != pc) {
            slot = (slot + 1) & mask;
        }
        slot
    }

    #[inline]
    pub(super) fn target(&self, pc: Address) -> Option<&Target> {
        self.targets[self.slot(pc)].as_ref().map(|(_, target)| target)
    }

    /// The function that holds a host address, and how far into it that is.
    pub(super) fn function_holding(&self, address: usize) -> Option<(&FunctionTable, usize)> {
        let &(start, index) = self.starts[..self.starts.partition_point(|&(start, _)| start <= address)].last()?;
        let function = &self.tables.functions[index];
        (address - start < function.length as usize).then_some((function, address - start))
    }

    /// The mark at a host address: of a trap if `traps`, and otherwise of a call's return.
    pub(super) fn mark(&self, address: usize, traps: bool) -> Option<(&FunctionTable, &Mark)> {
        let (function, offset) = self.function_holding(address)?;
        let from = function.marks.partition_point(|mark| (mark.offset as usize) < offset);
        let mut here = function.marks[from..].iter().take_while(|mark| mark.offset as usize == offset);
        Some((function, here.find(|mark| mark.fault.is_some() == traps)?))
    }
}
