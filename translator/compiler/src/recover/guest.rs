//! What control-flow recovery needs to know of a guest. `lift::Lift` adds what its instructions mean.

use mariner_runtime::image::Address;

use crate::ir::{MemoryMap, Type, Variable, Variables};

/// Where control goes after a step.
#[derive(Clone, Debug, PartialEq)]
pub enum Flow {
    Next,
    Jump(Address),
    Branch(Address),
    Call(Address),
    /// A call through the table of entries. The addresses are its likeliest targets, which are tested for first.
    IndirectCall(Vec<Address>),
    /// A jump through the table of entries.
    IndirectTailCall,
    /// A jump that most likely leads to one of the targets in [`Guest::jump_table`] of this number.
    IndirectJump(usize),
    /// Not a step's, but that of the graph's node through which all jumps with this table go.
    Dispatch(usize),
    Return,
    /// The step belongs to a procedure that is planned on its own, and is reached by a tail call.
    Elsewhere,
    /// The step is left to the interpreter, and ends the program.
    Halt,
    /// The step is left to the interpreter, and anything may follow.
    Interpret,
}

impl Flow {
    /// Whether this plan has code for the step.
    pub fn is_lifted(&self) -> bool {
        !matches!(self, Self::Elsewhere | Self::Halt | Self::Interpret)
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
    /// The registers that it may read before writing them.
    pub reads: Variables,
    /// Those that it may write, and those that it is sure to.
    pub writes: Variables,
    pub overwrites: Variables,
    /// Float registers that it uses as halves of doubles.
    pub doubles: Variables,
    /// The step is described as it runs if a guess about a register is right, and a guard tests the guess.
    pub guess: Option<Guess>,
    /// It may send a signal, whose handler sees every register as it was before the step.
    pub may_signal: bool,
    /// A procedure that is called in place of a look in the table of entries. It makes that look itself if it was not
    /// the one that was meant.
    pub linked_to: Option<Address>,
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
        Self {
            flow,
            next,
            reads: none,
            writes: none,
            overwrites: none,
            doubles: none,
            guess: None,
            may_signal: false,
            linked_to: None,
        }
    }
}

/// The registers that travel in host registers over a call. All others travel in the register file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Convention {
    pub params: Variables,
    pub results: Variables,
}

/// A whole source program, or one procedure of an executable.
pub trait Guest: Sync {
    fn entry(&self) -> Address;

    /// The steps, in order. Each that nothing is seen to reach begins a block that may be jumped to.
    fn steps(&self) -> Vec<Address>;

    /// Where the machine itself enters code, as it does an exception handler.
    fn handlers(&self) -> Vec<Address> {
        Vec::new()
    }

    /// What indirect calls most likely lead to. Each becomes a procedure.
    fn callable(&self) -> Vec<Address> {
        Vec::new()
    }

    /// Every address of code that the program holds or makes. Each gets an entry, whatever is guessed of the jumps.
    fn labels(&self) -> Vec<Address>;

    /// The likely targets of the jumps whose flow has this number.
    fn jump_table(&self, number: usize) -> Vec<Address>;

    fn step(&self, pc: Address) -> Step;

    /// What suits most procedures, and so is used where the callee is not known.
    fn usual_convention(&self) -> Convention;

    fn registers(&self) -> Variables;

    /// The registers that any instruction could read, wherever control goes.
    fn ever_read(&self) -> Variables {
        self.registers()
    }

    fn register_type(&self, register: Variable) -> Type;

    fn memory_map(&self) -> &MemoryMap;

    /// What the program's data holds at a byte address when it starts.
    fn initial_word(&self, _: Address) -> Option<u32> {
        None
    }

    /// Words that translated code takes never to change.
    fn assumed_words(&self) -> Vec<(Address, u16)> {
        Vec::new()
    }
}
