//! Chooses the calls that a procedure inlines.
//!
//! Only leaves are, since the address after an inlined call is no entry: nothing can unwind out of a leaf. The compiler
//! has already inlined what it could see, so these are mostly small routines of the C library and of other files.

use std::ops::Range;

use mariner_runtime::image::Address;
use mariner_runtime::mips::operand::Field;
use mariner_runtime::mips::{Op, Register};
use rustc_hash::FxHashMap;

use super::Program;
use crate::guest::mips::{self, Text};

/// The largest leaves that are inlined, in words: anywhere, and in a loop.
const LARGEST_ANYWHERE: u32 = 8;
const LARGEST_IN_LOOP: u32 = 40;
/// A procedure may inline a quarter of its own size, and this much more.
const ALLOWANCE: u32 = 80;

#[derive(Default)]
pub struct Inlined {
    /// The callee of each such call.
    pub calls: FxHashMap<Address, Address>,
    leaves: Vec<Range<Address>>,
}

fn words(range: &Range<Address>) -> u32 {
    (range.end.0 - range.start.0) / 4
}

impl Inlined {
    pub fn choose(program: &Program, procedure: &Range<Address>) -> Self {
        let text = program.text;
        let jumps: Vec<_> = text.steps(procedure.clone()).filter_map(|pc| Some((pc, text.jump(pc)?))).collect();
        let (calls, branches): (Vec<_>, Vec<_>) = jumps.into_iter().partition(|&(_, jump)| mips::is_call(jump));
        let branches = branches.into_iter().filter_map(|(pc, jump)| Some((pc, text.direct_target(pc, jump)?)));
        let (mut loops, mut exits) = (Vec::new(), vec![procedure.end, procedure.end.offset(4)]);
        for (pc, target) in branches {
            match procedure.contains(&target) {
                true => loops.extend((target <= pc).then_some(target..pc)),
                false => exits.push(target),
            }
        }

        let (mut inlined, mut allowance) = (Self::default(), words(procedure) / 4 + ALLOWANCE);
        for (pc, call) in calls {
            let Some(callee) = program.callee(pc, call) else { continue };
            let Some(leaf) = program.survey.procedure_holding(callee).filter(|it| it.start == callee) else { continue };
            let size = words(&leaf);
            let is_worthwhile = || size <= LARGEST_ANYWHERE || loops.iter().any(|cycle| cycle.contains(&pc));
            // A jump to the leaf must stay a jump to another procedure.
            let is_only_called = || !exits.iter().any(|exit| leaf.contains(exit));
            if size <= LARGEST_IN_LOOP.min(allowance) && is_leaf(text, &leaf) && is_worthwhile() && is_only_called() {
                allowance -= size;
                inlined.calls.insert(pc, callee);
                inlined.leaves.push(leaf);
            }
        }
        inlined
    }

    pub fn holds(&self, pc: Address) -> bool {
        self.leaves.iter().any(|leaf| leaf.contains(&pc))
    }
}

/// Whether control leaves it only by returning.
fn is_leaf(text: Text, procedure: &Range<Address>) -> bool {
    let mut runs_off_end = true;
    for pc in text.steps_but_padding(procedure.clone()) {
        let Some(instruction) = text.instruction(pc) else { return false };
        let stays = match text.direct_target(pc, instruction) {
            _ if mips::is_call(instruction) || mips::links_if_taken(instruction) => false,
            Some(target) => procedure.contains(&target),
            None if instruction.op == Op::Jr => instruction.general(Field::S) == Register::RA,
            None => instruction.op != Op::Syscall,
        };
        if !stays || instruction.effects().writes.contains(Register::RA) {
            return false;
        }
        runs_off_end = !mips::is_always_taken(instruction);
    }
    !runs_off_end
}
