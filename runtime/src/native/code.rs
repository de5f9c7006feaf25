//! A translation in memory: finds the function for a guest address, and the guest instruction for a host one.

use std::sync::OnceLock;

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
    /// A built executable's tables have only each function's length. The whole is decoded from here when it is wanted.
    encoded_functions: &'static [u8],
    decoded_functions: OnceLock<Option<Vec<FunctionTable>>>,
}

impl Code {
    /// # Safety
    /// `addresses` are those of the functions that the translator made along with `tables`, and they stay
    /// executable for as long as this lives. Only machines of the translated image are run on it.
    pub unsafe fn new(tables: Tables, addresses: &[usize]) -> Self {
        let mut starts: Vec<_> = addresses.iter().copied().zip(0..).collect();
        starts.sort_unstable();
        let targets = vec![None; (4 * tables.entries.len()).next_power_of_two()];
        let mut code = Self {
            tables,
            starts,
            targets,
            procedures: Vec::new(),
            encoded_functions: &[],
            decoded_functions: OnceLock::new(),
        };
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

    pub(super) fn with_encoded_functions(self, encoded_functions: &'static [u8]) -> Self {
        Self { encoded_functions, ..self }
    }

    pub(super) fn function(&self, index: usize) -> &FunctionTable {
        let decoded = self.decoded_functions.get_or_init(|| postcard::from_bytes(self.encoded_functions).ok());
        &decoded.as_ref().unwrap_or(&self.tables.functions)[index]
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

    /// The index of the function that holds a host address, and how far into it that is. A signal handler may ask.
    pub(super) fn function_holding(&self, address: usize) -> Option<(usize, usize)> {
        let &(start, index) = self.starts[..self.starts.partition_point(|&(start, _)| start <= address)].last()?;
        (address - start < self.tables.functions[index].length as usize).then_some((index, address - start))
    }

    /// The mark at a host address: of a trap if `traps`, and otherwise of a call's return.
    pub(super) fn mark(&self, address: usize, traps: bool) -> Option<(&FunctionTable, &Mark)> {
        let (index, offset) = self.function_holding(address)?;
        let function = self.function(index);
        let from = function.marks.partition_point(|mark| (mark.offset as usize) < offset);
        let mut here = function.marks[from..].iter().take_while(|mark| mark.offset as usize == offset);
        Some((function, here.find(|mark| mark.fault.is_some() == traps)?))
    }
}
