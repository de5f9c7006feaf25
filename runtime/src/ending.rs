//! The ways in which a run ends, as data. `report` puts them into words.

use std::io;

use crate::Signal;
use crate::image::Address;

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Exit(u8),
    Fault(Fault),
    StepLimit,
    TimeLimit,
    OutputLimit,
    FileLimit,
    /// Whoever read standard output has gone away.
    OutputClosed,
    /// Standard output could not be written, for this reason.
    OutputFailed(String),
    /// A window could not be opened, or a picture or sound could not be saved. This says which, and why.
    DisplayFailed(String),
    /// A service must wait for input or for the user. The interpreter takes the instruction back and pauses the run, so
    /// no caller of a machine sees this.
    Suspended,
}

impl Ending {
    pub fn of_output_error(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::OutputClosed,
            _ => Self::OutputFailed(error.to_string()),
        }
    }

    /// The status that the process exits with.
    pub fn status(&self) -> u8 {
        match self {
            Self::Exit(status) => *status,
            Self::Fault(Fault { cause: Cause::Signal(signal), .. }) => signal.status(),
            Self::Fault(_) | Self::Suspended | Self::OutputFailed(_) | Self::DisplayFailed(_) => 70,
            Self::StepLimit | Self::TimeLimit | Self::OutputLimit | Self::FileLimit => 124,
            // What a shell shows for a process that SIGPIPE ended.
            Self::OutputClosed => 141,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub pc: Address,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Load,
    Store,
}

/// What a program asked to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Integer,
    Float,
    Double,
    Character,
    /// A MARIE word in this base.
    Word(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// The operands of an `add`, `addi` or `sub`, as the instruction read them.
    Overflow {
        left: i32,
        right: i32,
    },
    Misaligned {
        access: Access,
        address: Address,
        size: u32,
    },
    OutOfRange {
        access: Access,
        address: Address,
    },
    /// The program counter itself is misaligned, or lies where no code can be.
    BadJump,
    UndefinedInstruction {
        word: u32,
    },
    Break {
        code: u32,
    },
    Trap,
    /// A double-precision operand names an odd register.
    OddRegister,
    UnknownService(i32),
    BadInput {
        expected: Expected,
        text: String,
    },
    EndOfInput,
    /// The number of bytes that sbrk refused.
    BadAllocation(i32),
    /// The bound of a random range, which is below 1.
    BadBound(i32),
    NegativeLength(i32),
    NegativeSleep(i32),
    TooManyFiles,
    /// Those of an operation's exceptions that a process has asked to trap, as the status register orders them.
    FloatException {
        exceptions: u32,
    },
    /// A process has sent itself a signal that ends it, as `abort` does.
    Signal(Signal),
}

/// Why a MIPS instruction did not complete.
#[derive(Clone, Debug, PartialEq)]
pub enum Interruption {
    /// The program's handler may deal with it.
    Exception(Cause),
    End(Ending),
}

impl From<Cause> for Interruption {
    fn from(cause: Cause) -> Self {
        Self::Exception(cause)
    }
}

impl From<Ending> for Interruption {
    fn from(ending: Ending) -> Self {
        Self::End(ending)
    }
}
