//! Ties host instructions back to guest ones, through Cranelift's source locations and trap codes.
//!
//! Cranelift may fold a load into the instruction that uses it, which then has the user's location but the
//! load's trap code. So a location tells how many traps came before it, and the code picks among the last few.

use cranelift_codegen::ir::{SourceLoc, TrapCode};
use cranelift_codegen::{Final, MachBufferFinalized};
use mariner_runtime::image::Address;
use mariner_runtime::native::{Mark, MarkKind};

use crate::ir::{Function, PlaceId};

/// Cranelift leaves the codes from 1 to 250 to its users.
const TRAP_CODES: usize = 250;

/// The guest instruction that the code from `offset` on is for.
#[derive(Clone)]
pub struct Line {
    pub offset: u32,
    pub pc: Address,
    pub is_statement: bool,
    /// The calls through which it was inlined, innermost first.
    pub calls: Vec<Address>,
}

#[derive(Default)]
pub struct TrapTable {
    /// Indexed by source location: the place, and how many traps have been made.
    locations: Vec<(PlaceId, usize)>,
    traps: Vec<(PlaceId, MarkKind, i64)>,
}

fn code_of(trap: usize) -> TrapCode {
    TrapCode::unwrap_user((trap % TRAP_CODES) as u8 + 1)
}

impl TrapTable {
    pub(super) fn locate(&mut self, place: PlaceId) -> SourceLoc {
        if self.locations.last() != Some(&(place, self.traps.len())) {
            self.locations.push((place, self.traps.len()));
        }
        SourceLoc::new(self.locations.len() as u32 - 1)
    }

    pub(super) fn trap(&mut self, place: PlaceId, kind: MarkKind, fuel: i64) -> TrapCode {
        self.traps.push((place, kind, fuel));
        code_of(self.traps.len() - 1)
    }

    /// `clif`, with the guest address in place of each source location.
    pub fn annotate(&self, function: &Function, clif: &str) -> String {
        let annotate = |line: &str| {
            let (location, rest) = line.strip_prefix('@')?.split_once(' ')?;
            let &(place, _) = self.locations.get(usize::from_str_radix(location, 16).ok()?)?;
            Some(format!("@{:08x} {}", function[place].pc.0, rest.trim_start()))
        };
        clif.lines().map(|line| annotate(line).unwrap_or_else(|| line.trim_start().into()) + "\n").collect()
    }

    /// Those of traps, and those of calls if the chain of calls is kept.
    pub fn marks(&self, function: &Function, code: &MachBufferFinalized<Final>, has_calls: bool) -> Vec<Mark> {
        let ranges = code.get_srclocs_sorted();
        let location_at = |offset: u32| {
            let range = ranges[..ranges.partition_point(|range| range.start <= offset)].last()?;
            self.locations.get(range.loc.bits() as usize).copied().filter(|_| offset < range.end)
        };
        let mark = |offset, place: PlaceId, kind, fuel| {
            let calls = function.calls_at(place).filter(|_| has_calls).collect();
            Mark { offset, pc: function[place].pc, kind, fuel, calls }
        };
        let mut marks = Vec::new();
        for trap in code.traps().iter().filter(|trap| usize::from(trap.code.as_raw().get()) <= TRAP_CODES) {
            let (_, before) = location_at(trap.offset).expect("a trap has a location");
            let number =
                (0..before).rev().find(|&number| code_of(number) == trap.code).expect("the trap was made before");
            let (place, kind, fuel) = self.traps[number];
            marks.push(mark(trap.offset, place, kind, fuel));
        }
        for offset in code.call_sites().map(|call| call.ret_addr).filter(|_| has_calls) {
            marks.extend(location_at(offset - 1).map(|(place, _)| mark(offset, place, MarkKind::Return, 0)));
        }
        marks.sort_by_key(|mark| mark.offset);
        marks
    }

    pub fn lines(&self, function: &Function, code: &MachBufferFinalized<Final>) -> Vec<Line> {
        let line = |offset, location: SourceLoc| {
            let at = function[self.locations.get(location.bits() as usize)?.0];
            let calls = at.caller.into_iter().flat_map(|caller| function.calls_at(caller)).collect();
            Some(Line { offset, pc: at.pc, is_statement: at.is_statement || at.is_call, calls })
        };
        code.get_srclocs_sorted().iter().filter_map(|range| line(range.start, range.loc)).collect()
    }
}
