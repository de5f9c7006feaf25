//! What a syscall may do to registers and memory.

use mariner_runtime::image::{Address, MipsProgram};
use mariner_runtime::mips::operand::Field;
use mariner_runtime::mips::release2::Extended;
use mariner_runtime::mips::{Op, Register, syscall_effects};

use super::code::Code;
use crate::ir::{MemoryUse, Variables};
use crate::recover::guest::Guess;

/// Above the number of every service that MARS has.
const SERVICES: u32 = 64;
/// How many instructions back to look for the one that sets a syscall's number.
const LOOK_BACK: i32 = 16;

#[derive(Clone, Copy)]
pub struct Service {
    pub reads: Variables,
    pub writes: Variables,
    pub memory: MemoryUse,
    pub exits: bool,
}

impl Service {
    pub fn numbered(number: u32, program: &MipsProgram) -> Self {
        let effects = syscall_effects(program.settings, number);
        let reading = if effects.reads_memory { MemoryUse::Reads } else { MemoryUse::None };
        Self {
            reads: effects.registers.reads.into(),
            writes: effects.registers.writes.into(),
            memory: if effects.writes_memory { MemoryUse::Writes } else { reading },
            exits: effects.exits,
        }
    }

    /// A syscall of unknown number.
    pub fn any(program: &MipsProgram) -> Self {
        (1..SERVICES).map(|number| Self::numbered(number, program)).fold(Self::numbered(0, program), Self::or)
    }

    fn or(self, other: Self) -> Self {
        let (reads, writes) = (self.reads | other.reads, self.writes | other.writes);
        Self { reads, writes, memory: self.memory.max(other.memory), exits: self.exits && other.exits }
    }
}

/// How sure it is that the syscall at `pc` asks for `number`.
pub fn grounds(code: &Code, pc: Address, number: u32) -> Guess {
    let changes_number = Service::numbered(number, code.program).writes.contains(Register::V0.into());
    let may_set = |it: Extended| it.effects().writes.contains(Register::V0) || (it.op == Op::Syscall && changes_number);
    let mut earlier =
        (1..=LOOK_BACK).map(|back| pc.offset(-4 * back)).map_while(|at| Some((at, code.text.instruction(at)?)));
    match earlier.find(|&(_, instruction)| may_set(instruction)) {
        Some((at, instruction)) if small_constant(instruction) == Some(number) => Guess::SetAt(at),
        _ => Guess::Unproved,
    }
}

/// The value that `instruction` loads, if it is one of the ways to write `li`.
fn small_constant(instruction: Extended) -> Option<u32> {
    let value = match instruction.op {
        Op::Addi | Op::Addiu => instruction.signed_immediate() as u32,
        Op::Ori | Op::Xori => instruction.unsigned_immediate(),
        _ => return None,
    };
    (instruction.field(Field::S) == 0).then_some(value)
}
