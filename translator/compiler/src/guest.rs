//! What control-flow recovery and the optimiser need to know of a guest machine. `lift::Lift` adds the meanings.

use mariner_runtime::image::Address;
use mariner_runtime::mips::layout::Region;

use crate::ir::{Area, Type, Variable, Variables};

/// Where control goes after a step.
#[derive(Clone, Debug, PartialEq)]
pub enum Flow {
    Next,
    Jump(Address),
    Branch(Address),
    Call(Address),
    /// The addresses are the likeliest of [`Guest::callable`], which are tested for first.
    IndirectCall(Vec<Address>),
    /// A jump that is expected to lead to one of [`Guest::callable`].
    IndirectTailCall,
    /// A jump that is expected to lead to one of the targets in [`Guest::jump_table`] of this number.
    IndirectJump(usize),
    /// Not a step's, but that of the graph's node through which all jumps with this table go.
    Dispatch(usize),
    Return,
    /// The step is left to the interpreter, and ends the program.
    Halt,
    /// The step is left to the interpreter, and anything may follow.
    Interpret,
}

impl Flow {
    pub fn is_interpreted(&self) -> bool {
        matches!(self, Self::Halt | Self::Interpret)
    }

    /// What is called directly, or after a test for it.
    pub fn callees(&self) -> &[Address] {
        match self {
            Self::Call(target) => std::slice::from_ref(target),
            Self::IndirectCall(guesses) => guesses,
            _ => &[],
        }
    }
}

/// One instruction; with delayed branching, a jump and its slot.
#[derive(Clone, Debug)]
pub struct Step {
    pub flow: Flow,
    /// Where a branch not taken goes on, and where a call returns.
    pub next: Address,
    /// Those that it may read before writing them.
    pub reads: Variables,
    pub writes: Variables,
    pub overwrites: Variables,
    /// Float registers that it uses as halves of doubles.
    pub doubles: Variables,
    /// The step is described as it runs if a guess about a register is right, and a guard tests the guess.
    pub guess: Option<Guess>,
}

/// Where a guess comes from decides whether liveness must allow for its being wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guess {
    /// It is sure to be right if control has come straight from the instruction at this address.
    SetAt(Address),
    Unproved,
}

impl Step {
    pub fn new(flow: Flow, next: Address) -> Self {
        let none = Variables::EMPTY;
        Self { flow, next, reads: none, writes: none, overwrites: none, doubles: none, guess: None }
    }
}

/// The default layout's regions are whole pages of this size, so a table of pages can check an address.
pub const PAGE_BITS: u32 = 16;

/// What the optimiser may assume of guest memory, in bytes.
#[derive(Clone, Debug, Default)]
pub struct MemoryMap {
    /// Ordinary memory, where an aligned access cannot fault. Static data comes first.
    pub mapped: Vec<Region>,
    /// Where frames are expected, if that is apart from static data.
    pub stack: Option<Region>,
    /// What `Unary::Lookup` reads.
    pub table: Vec<u8>,
    /// The runtime keeps the table instead, as the rights of each of a process's pages.
    pub is_paged: bool,
    /// Nothing is ever mapped within a guard's length of the lowest address, or of the highest.
    pub has_unmapped_start: bool,
    pub has_unmapped_end: bool,
}

impl MemoryMap {
    /// The mapped region in which an access most likely lands.
    pub fn expected_region(&self, area: Area) -> Region {
        self.stack.filter(|_| area == Area::Frame).unwrap_or(self.mapped[0])
    }

    /// Whether the addresses from `first` to `last` are all in one mapped region.
    pub fn holds(&self, first: i64, last: i64) -> bool {
        self.mapped.iter().any(|region| i64::from(region.first) <= first && last <= region.last.into())
    }

    pub fn is_mapped(&self, address: u32, bytes: u8) -> bool {
        self.holds(address.into(), i64::from(address) + i64::from(bytes) - 1)
    }
}

/// The registers that travel in host registers over a call. All others travel in the register file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Convention {
    pub params: Variables,
    pub results: Variables,
}

pub trait Guest: Sync {
    /// Where the program starts.
    fn entry(&self) -> Address;

    /// Where else code may be entered.
    fn roots(&self) -> Vec<Address>;

    /// Where the machine itself enters code, as it does an exception handler.
    fn handlers(&self) -> Vec<Address>;

    /// What indirect calls are expected to lead to.
    fn callable(&self) -> Vec<Address>;

    /// The targets expected of the jumps whose flow has this number.
    fn jump_table(&self, number: usize) -> Vec<Address>;

    fn step(&self, pc: Address) -> Step;

    /// What suits most procedures, and so is used where the callee is not known.
    fn usual_convention(&self) -> Convention;

    fn registers(&self) -> Variables;

    /// The registers that any instruction could read, wherever control goes.
    fn ever_read(&self) -> Variables;

    fn register_type(&self, register: Variable) -> Type;

    /// The low bits that are zero in every instruction's address.
    fn alignment_bits(&self) -> u32;

    fn memory_map(&self) -> &MemoryMap;

    /// What the program's data holds at a byte address when it starts.
    fn initial_word(&self, _: Address) -> Option<u32> {
        None
    }
    /// Words that translated code takes never to change.
    fn assumed_words(&self) -> Vec<(Address, u16)>;
}
