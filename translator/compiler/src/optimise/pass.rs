//! What a pass is given beside its function.

use crate::guest::MemoryMap;
use crate::limits::Limits;
use crate::recover::Directory;

pub struct Context<'a> {
    pub memory: &'a MemoryMap,
    pub directory: &'a Directory,
    pub limits: &'a Limits,
    /// A pass that takes out tests of the fuel raises this to the most that it took out in a row.
    pub skipped_fuel_tests: u32,
    /// In how many loops promotion has left out stores of temporaries.
    pub loops_with_temporaries: usize,
}
