//! Shows the registers that a faulting MIPS statement reads.

use super::Message;
use super::place::{show_value, statement};
use crate::image::{Address, Image};
use crate::mips::operand::Field;
use crate::mips::{Instruction, Machine, Op, Register, RegisterSet, syscall_effects};
use crate::{Cause, Fault};

/// Translated code that did not keep the registers `exact` still gives those that the fault itself tells.
pub(super) fn add(message: Message, image: &Image, machine: &Machine, fault: &Fault, exact: bool) -> Message {
    let Some(&(pc, _)) = message.places.first() else { return message };
    let told = told_by(fault, machine, pc).unwrap_or_default();
    let value = |register: Register| match exact {
        true => Some(machine.get(register)),
        false => told.iter().find(|(known, _)| *known == register).map(|&(_, value)| value),
    };
    let general = read_by_statement(image, machine, pc).iter().filter(|register| register.index() < 32);
    let values: Vec<_> = general.filter_map(|it| Some(format!("{it} = {}", show_value(image, value(it)?)))).collect();
    if values.is_empty() { message } else { message.note(values.join(", ")) }
}

fn instruction_at(machine: &Machine, pc: Address) -> Option<Instruction> {
    Instruction::decode(machine.peek(pc)?)
}

fn read_by_statement(image: &Image, machine: &Machine, pc: Address) -> RegisterSet {
    let (mut read, mut written) = (RegisterSet::EMPTY, RegisterSet::EMPTY);
    for instruction in statement(image, pc).filter_map(|pc| instruction_at(machine, pc)) {
        let effects = match instruction.op {
            Op::Syscall => syscall_effects(machine.settings, machine.get(Register::V0)).registers,
            _ => instruction.effects(),
        };
        // What a pseudo-instruction passes from one of its words to the next is not the author's concern.
        read |= effects.reads - written;
        written |= effects.writes;
    }
    read
}

/// The values that follow from the fault of the instruction at `pc`.
fn told_by(fault: &Fault, machine: &Machine, pc: Address) -> Option<Vec<(Register, u32)>> {
    let instruction = instruction_at(machine, pc)?;
    let [s, t] = [Field::S, Field::T].map(|field| instruction.general(field));
    Some(match (instruction.op, &fault.cause) {
        // A service is always handed its registers.
        (Op::Syscall, _) => read_by_service(machine).iter().map(|it| (it, machine.get(it))).collect(),
        (Op::Jr | Op::Jalr, Cause::BadJump) => vec![(s, fault.pc.0)],
        (Op::Addi, &Cause::Overflow { left, .. }) => vec![(s, left as u32)],
        (_, &Cause::Overflow { left, right }) => vec![(s, left as u32), (t, right as u32)],
        (_, Cause::Misaligned { address, .. } | Cause::OutOfRange { address, .. }) => {
            let base = address.offset(-instruction.signed_immediate()).0;
            vec![if s == Register::AT { index_behind(machine, pc, base)? } else { (s, base) }]
        }
        _ => return None,
    })
}

fn read_by_service(machine: &Machine) -> RegisterSet {
    syscall_effects(machine.settings, machine.get(Register::V0)).registers.reads
}

/// The index of `label($index)`, for which the assembler makes `$at` with `lui` and `addu`.
fn index_behind(machine: &Machine, pc: Address, at: u32) -> Option<(Register, u32)> {
    let (upper, sum) = (instruction_at(machine, pc.offset(-8))?, instruction_at(machine, pc.offset(-4))?);
    let index = (Register::general(sum.field(Field::T)), at.wrapping_sub(upper.unsigned_immediate() << 16));
    (upper.op == Op::Lui && sum.op == Op::Addu).then_some(index)
}
