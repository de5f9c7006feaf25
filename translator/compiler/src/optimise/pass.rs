//! What a pass is given beside its function.

use mariner_runtime::image::Address;

use crate::ir::MemoryMap;
use crate::limits::Limits;

pub struct Context<'a> {
    pub memory: &'a MemoryMap,
    /// What the program's data holds at an address when it starts.
    pub initial_word: &'a dyn Fn(Address) -> Option<u32>,
    pub limits: &'a Limits,
    /// A pass that takes out tests of the fuel raises this to the most that it took out in a row.
    pub skipped_fuel_tests: u32,
    /// In how many loops promotion has left out stores of temporaries.
    pub loops_with_temporaries: usize,
}

impl<'a> Context<'a> {
    pub fn new(memory: &'a MemoryMap, initial_word: &'a dyn Fn(Address) -> Option<u32>, limits: &'a Limits) -> Self {
        Self { memory, initial_word, limits, skipped_fuel_tests: 0, loops_with_temporaries: 0 }
    }
}
