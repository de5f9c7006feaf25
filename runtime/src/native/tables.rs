//! What the runtime must know about a translation, beside its machine code.

use serde::{Deserialize, Serialize};

use crate::image::Address;
use crate::mips::Op;

/// Code that counts steps need not count those in this operation's class as well.
#[doc(hidden)]
pub const COMMONEST: Op = Op::Addu;

/// Why translated code trapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FaultKind {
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Counting {
    /// The machine's count of steps leaves out translated code.
    #[default]
    Off,
    /// The count is exact, but a run cannot be stopped at a count.
    Count,
    Limit,
}

/// A guest instruction in one function.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Site {
    pub pc: Address,
    /// The site of the call that it was inlined by.
    pub caller: Option<u32>,
    pub is_call: bool,
}

/// A host instruction that can trap, or that a call returns to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Mark {
    pub offset: u32,
    pub site: u32,
    pub fault: Option<FaultKind>,
    /// To be added to the fuel in the register file if this traps.
    pub fuel: i64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FunctionTable {
    pub length: u32,
    pub sites: Vec<Site>,
    pub marks: Vec<Mark>,
}

/// A guest address at which the interpreter can hand over. The others are indexes of functions.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub pc: Address,
    pub function: u32,
    pub adapter: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tables {
    pub functions: Vec<FunctionTable>,
    pub entries: Vec<Entry>,
    /// The nonzero stretches of the byte table that translated code reads, each with its first index.
    pub lookup: Vec<crate::image::Segment<u8>>,
    /// Stretches of MARIE words that translated code is only right for, two bytes to a word.
    pub assumed: Vec<crate::image::Segment<u8>>,
    pub counting: Counting,
    /// The most steps that can run between two tests of the fuel.
    pub fuel_margin: u32,
    /// For each MIPS operation, its class; empty if classes are not counted.
    pub classes: Vec<u8>,
    pub exact_state: bool,
    pub call_chains: bool,
    /// A display shows memory whenever the program waits for input.
    pub display: bool,
}
