//! What the checks need to know about a MIPS word at its address, worked out once.

use mariner_runtime::Access;
use mariner_runtime::image::{Address, MipsProgram};
use mariner_runtime::mips::instruction::Effects;
use mariner_runtime::mips::release2::Extended;
use mariner_runtime::mips::{Instruction, Machine, Op, Register, RegisterSet};
use rustc_hash::FxHashSet;

use super::bounds::Bounds;
use super::flow::Flow;
use crate::step::{Addressing, syscall_registers};

/// The fewest leave room for code that the program writes, and the most hold the loops of any program.
const FEWEST_SLOTS: usize = 1 << 8;
const MOST_SLOTS: usize = 1 << 14;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub pc: Address,
    /// As it lies in memory. That of `instruction` may differ in an executable.
    word: u32,
    pub instruction: Instruction,
    pub reads: RegisterSet,
    pub writes: RegisterSet,
    /// The lowest of `writes`, or else `$zero`, and the rest of them.
    pub target: Register,
    pub other_targets: RegisterSet,
    pub flow: Flow,
    pub addressing: Option<Addressing>,
    pub is_in_handler: bool,
    /// A procedure starts at the next word.
    pub precedes_procedure: bool,
}

impl Plan {
    #[cold]
    fn new(machine: &Machine, word: u32, bounds: &Bounds, procedures: &FxHashSet<Address>) -> Option<Self> {
        let (pc, instruction) = (machine.pc, Extended::decode(word, machine.settings.instruction_set())?);
        let (effects, addressing) = (instruction.effects(), Addressing::of(instruction));
        let flow = match addressing.map(|addressing| addressing.access.direction) {
            Some(Access::Store) => Flow::Store,
            Some(_) => Flow::Load,
            None => Flow::of(*instruction, effects.reads, bounds.array_named_at(pc)),
        };
        let mut plan = Self {
            pc,
            word,
            instruction: *instruction,
            reads: RegisterSet::EMPTY,
            writes: RegisterSet::EMPTY,
            target: Register::ZERO,
            other_targets: RegisterSet::EMPTY,
            flow,
            addressing,
            is_in_handler: machine.layout().kernel_text.contains(pc),
            precedes_procedure: procedures.contains(&pc.offset(4)),
        };
        plan.set_effects(effects);
        Some(plan)
    }

    fn set_effects(&mut self, Effects { reads, writes, .. }: Effects) {
        (self.reads, self.writes) = (reads, writes);
        self.target = writes.iter().next().unwrap_or(Register::ZERO);
        self.other_targets = writes - RegisterSet::of(self.target);
    }
}

/// The plans of the words that have run. The low bits of an address choose its slot.
pub(super) struct Plans(Box<[Option<Plan>]>);

impl Plans {
    pub fn new(program: &MipsProgram) -> Self {
        Self(vec![None; program.words().count().clamp(FEWEST_SLOTS, MOST_SLOTS).next_power_of_two()].into())
    }

    /// The plan of the next instruction, if one lies at the program counter.
    #[inline(always)]
    pub fn next(&mut self, machine: &Machine, bounds: &Bounds, procedures: &FxHashSet<Address>) -> Option<&Plan> {
        // The word is read each time, as the program may have changed it.
        let word = machine.peek(machine.pc)?;
        let slot = &mut self.0[(machine.pc.0 as usize / 4) & (self.0.len() - 1)];
        if !slot.as_ref().is_some_and(|plan| plan.pc == machine.pc && plan.word == word) {
            *slot = Plan::new(machine, word, bounds, procedures);
        }
        let plan = slot.as_mut()?;
        if plan.instruction.op == Op::Syscall {
            plan.set_effects(syscall_registers(machine));
        }
        Some(plan)
    }
}
