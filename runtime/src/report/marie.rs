//! Explains MARIE's faults, most of which come from running into data.

use super::Message;
use crate::image::{Address, Image};
use crate::marie::{Instruction, MEMORY_WORDS, Machine, Op};
use crate::{Cause, Fault};

const JUMPED_INTO_DATA: &str = "a jump must lead to an instruction, not to data";
const RAN_INTO_DATA: &str =
    "MARIE runs whatever word comes next: put `Halt` after the last instruction, before the data";

pub(super) fn describe(image: &Image, fault: &Fault) -> Message {
    let word = if let Cause::UndefinedInstruction { word } = fault.cause { word } else { 0 };
    let remark = format!("the word here is {word:04X}, and no instruction has opcode F");
    match image.source_map.origin(fault.pc) {
        Some(origin) if origin.is_data => Message::error("the program ran into its data").at(fault.pc, remark),
        Some(_) => Message::error("this instruction was overwritten")
            .at(fault.pc, remark)
            .help("look for a `Store`, `StoreI` or `JnS` that writes here; `watch` in `mariner debug` finds it"),
        None => Message::error("the program ran outside its own code").at(fault.pc, remark),
    }
}

/// Adds the place where control left the program's instructions, if it has.
pub(super) fn add_stray_path(mut message: Message, image: &Image, machine: &Machine) -> Message {
    let is_instruction = |address| image.source_map.origin(address).is_some_and(|origin| !origin.is_data);
    // A small number is a `JnS`, so the first stray call is where the trouble began.
    let Some(stray) = machine.calls.iter().copied().chain([machine.pc]).find(|&address| !is_instruction(address))
    else {
        return message;
    };
    let instruction = |address: Address| {
        Instruction::decode(*machine.memory.get(address.0 as usize).filter(|_| is_instruction(address))?)
    };
    let last = (0..stray.0).rev().map(Address).find(|&address| is_instruction(address));
    let runs_on = last.filter(|&last| {
        let op = |address| instruction(address).map(|instruction| instruction.op);
        !matches!(op(last), Some(Op::Halt | Op::Jump | Op::JumpI)) || op(last.offset(-1)) == Some(Op::Skipcond)
    });
    // Translated code does not note its direct jumps, so one is looked for.
    let named_jump = || {
        let jump = Instruction { op: Op::Jump, operand: stray.0 as u16 };
        let mut jumps = (0..MEMORY_WORDS as u32).map(Address).filter(|&address| instruction(address) == Some(jump));
        jumps.next().filter(|_| runs_on.is_none() && jumps.next().is_none())
    };
    let jump = machine.last_jump.filter(|jump| jump.to == stray && is_instruction(jump.from)).map(|jump| jump.from);
    match (jump.or_else(named_jump), runs_on) {
        (Some(jump), _) => message.at(jump, "this jumped there").help(JUMPED_INTO_DATA),
        (None, None) => message.help(JUMPED_INTO_DATA),
        (None, Some(last)) => {
            message.notes.clear();
            message.places.retain(|(place, _)| *place != last);
            message.at(last, "the program ran on from here into the data below").help(RAN_INTO_DATA)
        }
    }
}
