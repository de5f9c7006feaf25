//! Divides the text into procedures, from the instructions alone.
//!
//! Any division is correct, and keeps all code native. A cut too many turns a jump into a tail call, and a cut too few
//! makes a call enter its function at another entry than the first; each costs a few instructions.

use std::collections::BTreeSet;
use std::ops::Range;

use mariner_runtime::image::Address;
use mariner_runtime::mips::Register;
use mariner_runtime::mips::operand::Field;

use super::constants::T9;
use crate::guest::mips::{self, Text};

/// `lui $gp, N`, which begins a procedure that works `$gp` out from its own address, and `addu $gp, $gp, $t9`.
const LOAD_GP: u32 = 0x3c1c;
const ADD_OWN_ADDRESS: u32 = 0x0399_e021;
/// `addiu $sp, $sp, -N`, without the offset's low 15 bits.
const ALLOCATE_FRAME: u32 = 0x27bd_8000 >> 15;

/// The procedures, in order. They cover the text.
pub fn find(text: Text, entry: Address) -> Vec<Range<Address>> {
    let mut certain = BTreeSet::from([entry]);
    for pc in text.ranges().flat_map(|range| text.steps(range)) {
        let has_prologue =
            text.word(pc).is_some_and(|word| word >> 16 == LOAD_GP) && text.word(pc.offset(8)) == Some(ADD_OWN_ADDRESS);
        let callee = text.jump(pc).filter(|&jump| mips::is_call(jump)).and_then(|call| text.direct_target(pc, call));
        // A call of the next instruction only reads the program counter.
        certain.extend(callee.filter(|&callee| callee != text.after_jump(pc)).or(has_prologue.then_some(pc)));
    }
    let mut procedures = Vec::new();
    for segment in text.ranges() {
        let mut start = segment.start;
        let inside =
            certain.range(segment.clone()).copied().filter(|&it| it != segment.start && it.0.is_multiple_of(4));
        for end in inside.chain([segment.end]) {
            divide(text, std::mem::replace(&mut start, end)..end, &mut procedures);
        }
    }
    procedures
}

/// Finds the procedures that are only called through pointers. One may begin after a jump that never falls through, if no
/// branch passes over that place. After a switch it must also look like a start, or it could be a case.
fn divide(text: Text, range: Range<Address>, procedures: &mut Vec<Range<Address>>) {
    let jumps: Vec<_> = text.steps(range.clone()).filter_map(|pc| Some((pc, text.jump(pc)?))).collect();
    let branches = jumps.iter().filter_map(|&(pc, jump)| Some((pc, text.direct_target(pc, jump)?)));
    let mut spans: Vec<_> =
        branches.filter(|(_, to)| range.contains(to)).map(|(pc, to)| (pc.min(to), pc.max(to))).collect();
    spans.sort_unstable();

    let (mut spans, mut furthest) = (spans.into_iter().peekable(), range.start);
    let (mut start, mut has_switch) = (range.start, false);
    for (pc, jump) in jumps.into_iter().filter(|&(_, jump)| mips::is_always_taken(jump) && !mips::is_call(jump)) {
        has_switch |= text.direct_target(pc, jump).is_none() && ![Register::RA, T9].contains(&jump.general(Field::S));
        let Some(next) = text.steps_but_padding(text.after_jump(pc)..range.end).next() else {
            break;
        };
        while let Some((_, last)) = spans.next_if(|&(first, _)| first < next) {
            furthest = furthest.max(last);
        }
        let allocates_frame =
            (0..4).any(|index| text.word(next.offset(4 * index)).is_some_and(|word| word >> 15 == ALLOCATE_FRAME));
        if furthest < next && (allocates_frame || !has_switch) {
            procedures.push(std::mem::replace(&mut start, next)..next);
            has_switch = false;
        }
    }
    procedures.push(start..range.end);
}
