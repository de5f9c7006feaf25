//! Works out where the guest is, and which calls it is in, when translated code has returned or trapped.

use std::collections::HashMap;

use super::space::Space;
use super::{Code, Context, Mark, MarkKind, UNWOUND_CALLS};
use crate::image::Address;
use crate::mips::Instruction;
use crate::platform::traps::Trap;
use crate::{Access, Cause, Interruption, Jump, Machine, calls};

impl Code {
    /// `pc` is where the program goes on, unless a service has stopped it.
    pub(super) fn note_exit(&self, machine: &mut Machine, context: &mut Context, pc: Option<Address>) {
        let progress = machine.progress_mut();
        let (count, half) = (context.unwound_count as usize, UNWOUND_CALLS / 2);
        if count > UNWOUND_CALLS {
            context.unwound[half..].rotate_left(count % half);
        }
        for &call in context.unwound[..count.min(UNWOUND_CALLS)].iter().rev() {
            calls::enter(progress.calls, Address(call));
        }
        let Some(pc) = pc else { return };
        *progress.pc = pc;
        *progress.last_jump = (context.jumped_from != 0).then_some(Jump { from: Address(context.jumped_from), to: pc });
        if progress.last_jump.is_some() {
            // A return goes past its call by one instruction, or by two with a delay slot.
            calls::leave(progress.calls, |call| (1..=8).contains(&pc.0.wrapping_sub(call.0)));
        }
    }

    /// Gives the exception that the interpreter would have had, unless it is left to find that out for itself.
    pub(super) fn note_trap(&self, machine: &mut Machine, space: &mut Space, trap: &Trap) -> Option<Interruption> {
        let mut marks = Marks { code: self, decoded: HashMap::new() };
        let mark = marks.at(trap.pc, false).expect("translated code traps only at its marks").clone();
        let progress = machine.progress_mut();
        (*progress.pc, *progress.last_jump) = (mark.pc, None);
        if self.tables.call_chains {
            for &address in trap.return_addresses.iter().rev() {
                let open = marks.at(address, true).into_iter().flat_map(|it| it.calls.iter().rev());
                open.for_each(|&call| _ = calls::enter(progress.calls, call));
            }
            mark.calls.iter().rev().for_each(|&call| _ = calls::enter(progress.calls, call));
        }
        space.context().counters[0] += mark.fuel;
        // Such code traps only where the register file is up to date, so the interpreter can redo the step.
        if self.tables.exact_state {
            return None;
        }

        let [first, second] = space.context().details;
        let address = Address(trap.address.wrapping_sub(space.base.addr()) as u32);
        let instruction = machine.processor().and_then(|it| Instruction::decode(machine.peek(it.pc)?));
        let partial = instruction.and_then(|it| it.op.row().access()).filter(|access| access.is_partial);
        let misaligned = |access| Cause::Misaligned { access, address: Address(first), size: second };
        let cause = match mark.kind {
            // Such a store may read the byte that it names first.
            MarkKind::UnmappedLoad if let Some(access) = partial => {
                Cause::OutOfRange { access: access.direction, address }
            }
            MarkKind::AddOverflow => Cause::Overflow { left: first.wrapping_sub(second) as i32, right: second as i32 },
            MarkKind::SubOverflow => Cause::Overflow { left: first.wrapping_add(second) as i32, right: second as i32 },
            MarkKind::MisalignedLoad => misaligned(Access::Load),
            MarkKind::MisalignedStore => misaligned(Access::Store),
            MarkKind::UnmappedLoad => Cause::OutOfRange { access: Access::Load, address },
            MarkKind::UnmappedStore => Cause::OutOfRange { access: Access::Store, address },
            MarkKind::Trap => Cause::Trap,
            MarkKind::Stopped | MarkKind::Return => return None,
        };
        Some(cause.into())
    }
}

/// Decodes each function's marks once, however many frames it has.
struct Marks<'a> {
    code: &'a Code,
    decoded: HashMap<usize, Vec<Mark>>,
}

impl Marks<'_> {
    /// The mark at a host address: of a call's return, or else of a trap.
    fn at(&mut self, address: usize, is_return: bool) -> Option<&Mark> {
        let (start, encoded) = self.code.function_holding(address)?;
        let (marks, offset) = (self.decoded.entry(start).or_insert_with(|| Mark::decode(encoded)), address - start);
        let from = marks.partition_point(|mark| (mark.offset as usize) < offset);
        let mut here = marks[from..].iter().take_while(|mark| mark.offset as usize == offset);
        here.find(|mark| (mark.kind == MarkKind::Return) == is_return)
    }
}
