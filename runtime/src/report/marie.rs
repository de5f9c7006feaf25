//! Explains MARIE's faults, most of which come from running into data.

use super::Message;
use crate::image::{Address, Image};
use crate::marie::Machine;
use crate::{Cause, Fault};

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
    let jump = machine.last_jump.filter(|jump| jump.to == stray && is_instruction(jump.from));
    if let Some(jump) = jump {
        return message.at(jump.from, "this jumped there").help("a jump must lead to an instruction, not to data");
    }
    message.notes.clear();
    if let Some(last) = (0..stray.0).rev().map(Address).find(|&address| is_instruction(address)) {
        message.places.retain(|(place, _)| *place != last);
        message = message.at(last, "the program ran on from here into the data below");
    }
    message.help(RAN_INTO_DATA)
}
