//! What the runtime must know about a translation, beside its machine code.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::driver::Counting;
use crate::image::{Address, Segment};
use crate::linux::Demands;

/// What holds of all of a translation's code.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tables {
    pub span: TextSpan,
    /// The nonzero ranges of the byte table that translated code reads, each with its first index.
    pub lookup: Vec<Segment<u8>>,
    /// The MARIE words that translated code is only right for, two bytes to a word.
    pub assumed: Vec<Segment<u8>>,
    pub counting: Counting,
    /// For each MIPS operation, its class; empty if classes are not counted.
    pub classes: Vec<u8>,
    /// Registers and memory are right at a fault.
    pub exact_state: bool,
    pub call_chains: bool,
    /// A display shows memory whenever the program waits for input.
    pub display: bool,
    /// Every loop, and every function that leads to another, tests the stack limit, so that a signal is noticed.
    pub polls: bool,
}

impl Tables {
    /// Whether the code provides for the signal handlers that a process has.
    pub fn meets(&self, demands: Demands) -> bool {
        (self.polls || !demands.polls) && (self.exact_state || !demands.exact_faults)
    }
}

/// The instructions that the table of entries has a word for.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct TextSpan {
    pub start: Address,
    pub length: u32,
    /// The low bits that are zero in every instruction's address.
    pub alignment_bits: u32,
}

impl TextSpan {
    /// Any address outside the span gets the index just past it.
    #[inline]
    pub fn index(self, address: Address) -> usize {
        // Rotating puts the low bits of a misaligned address on top, and so past the end.
        address.0.wrapping_sub(self.start.0).rotate_right(self.alignment_bits).min(self.length) as usize
    }
}

/// A translation's functions, which are named by their index here.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Functions<'a> {
    pub each: Vec<FunctionTable>,
    pub entries: Vec<Entry>,
    /// The most steps that can run between two tests of the fuel.
    pub fuel_margin: u32,
    /// Each function's [`Mark`]s, as [`Mark::encode`] gives them. They are read only after a fault.
    #[serde(borrow)]
    pub marks: Cow<'a, [u8]>,
}

impl Functions<'_> {
    /// The function that takes the place of untranslated code. It goes on at the address that it was called for.
    pub const MISS: u32 = 0;
    /// The adapter of the functions that translated code can reach through the table of entries.
    pub const STANDARD_ADAPTER: u32 = 1;
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FunctionTable {
    pub length: u32,
    /// Where its marks begin in [`Functions::marks`].
    pub marks: u32,
}

/// A guest address at which a function can be entered, and the adapter that calls it for the runtime.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub pc: Address,
    pub function: u32,
    pub adapter: u32,
}

/// What happens at a [`Mark`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum MarkKind {
    /// A call returns there. All the other kinds are traps.
    Return,
    /// The details are the wrapped result and the second operand.
    AddOverflow,
    SubOverflow,
    /// The details are the address and the size.
    MisalignedLoad,
    MisalignedStore,
    /// The hardware gives the address.
    UnmappedLoad,
    UnmappedStore,
    Trap,
    /// A service has stopped the program.
    Stopped,
}

/// A host instruction that can trap, or that a call returns to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub offset: u32,
    pub pc: Address,
    pub kind: MarkKind,
    /// To be added to the fuel in the register file if this traps.
    pub fuel: i64,
    /// The guest calls that are in progress in this native frame, innermost first. All but the first are inlined.
    pub calls: Vec<Address>,
}

impl Mark {
    /// Each offset and address is stored as its distance from the one before, which mostly takes a byte.
    pub fn encode(mut marks: Vec<Self>) -> Vec<u8> {
        for index in (1..marks.len()).rev() {
            let (offset, pc) = (marks[index - 1].offset, marks[index - 1].pc);
            marks[index].offset -= offset;
            marks[index].pc.0 = marks[index].pc.0.wrapping_sub(pc.0);
        }
        postcard::to_allocvec(&marks).expect("marks are plain data")
    }

    pub(super) fn decode(bytes: &[u8]) -> Vec<Self> {
        let mut marks: Vec<Self> = postcard::from_bytes(bytes).expect("`encode` made these bytes");
        for index in 1..marks.len() {
            marks[index].offset += marks[index - 1].offset;
            marks[index].pc.0 = marks[index].pc.0.wrapping_add(marks[index - 1].pc.0);
        }
        marks
    }
}
