//! Finds what a step of a Linux process changed through the kernel, which no preview of the instruction can tell.

use mariner_runtime::Machine;
use mariner_runtime::linux::Process;
use mariner_runtime::linux::pages::Journal;
use mariner_runtime::mips::Register;

use crate::step::{Preview, Storage, Write};

/// The registers before a step.
pub(super) struct Checkpoint([u32; Register::COUNT]);

impl Checkpoint {
    pub fn take(machine: &mut Machine) -> Option<Self> {
        let Machine::Linux(process) = machine else { return None };
        process.memory.begin_journal();
        Some(Self(std::array::from_fn(|index| process.registers[index])))
    }

    /// If the step made a system call or entered a signal handler, adds the registers that changed to `preview`, and
    /// gives the pages as they were. The journal then stands for every store of the step.
    pub fn changes(self, process: &mut Process, preview: &mut Preview) -> Option<Box<Journal>> {
        let journal = process.memory.take_journal();
        let changed = Register::all().filter(|&register| process.get(register) != self.0[register.index()]);
        let unforeseen: Vec<_> = changed
            .filter(|&register| !preview.writes.iter().any(|write| write.holds(register)))
            .map(|register| Write { storage: Storage::Register(register), old: self.0[register.index()].into() })
            .collect();
        if !preview.does_io && unforeseen.is_empty() {
            return None;
        }
        preview.writes.retain(|write| !matches!(write.storage, Storage::Word(_)));
        preview.writes.extend(unforeseen);
        Some(Box::new(journal))
    }
}
