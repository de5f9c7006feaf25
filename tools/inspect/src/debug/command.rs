//! What a debugger can be told to do, and what it answers.

use std::fmt;

use mariner_runtime::Ending;
use mariner_runtime::image::Address;
use mariner_runtime::report::Message;

use super::condition::Condition;
use super::data_path::Transfer;
use crate::step::{Storage, Write};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Makes the motion this many times, unless something stops the program first.
    Move {
        motion: Motion,
        times: u32,
    },
    /// Goes on with a move that was [paused](Reason::Paused) or [needed input](Reason::NeedsInput).
    Resume,
    Add(Point),
    /// Removes the breakpoint or watch of this number.
    Delete(usize),
    DeleteAll,
    /// Changes a register or word. Steps that were undone are forgotten, and so is the run's ending. The
    /// edit is [a step of its own](Reason::Edit) in the history.
    Set {
        storage: Storage,
        bits: u64,
    },
    /// Runs this many instructions at the interpreter's speed, or up to a breakpoint. Only the last few can be
    /// undone. With a watch, the strict checks or a cache, it is as slow as [`Motion::Continue`].
    FastForward(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// One line, going into a call.
    Into,
    /// One line, going over a call or a macro.
    Over,
    /// Until this procedure returns.
    Out,
    Continue,
    /// Undoes one line.
    Back,
    /// Undoes until something stops it.
    Reverse,
    /// One machine instruction.
    Instruction,
    InstructionBack,
    /// One of MARIE's register transfers. For MIPS, one machine instruction.
    Transfer,
    TransferBack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Motion {
    pub fn direction(self) -> Direction {
        match self {
            Self::Back | Self::Reverse | Self::InstructionBack | Self::TransferBack => Direction::Backward,
            _ => Direction::Forward,
        }
    }
}

/// A breakpoint or a watch.
#[derive(Clone, Debug, PartialEq)]
pub enum Point {
    /// A line in a macro has an address for each use.
    Break(Vec<Address>),
    BreakIf(Vec<Address>, Condition),
    Watch(Storage),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Stopped(Stopped),
    /// The number of the new breakpoint or watch.
    Added(usize),
    Deleted,
    Set,
}

/// How a move came to an end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stopped {
    /// Empty if it got where it was going, and nothing else happened there.
    pub reasons: Vec<Reason>,
    /// What the line wrote, if the move was a single [`Motion::Into`]; the assembler's own `$at` is left out. Or
    /// all that a single [`Motion::Instruction`] wrote.
    pub writes: Vec<Write>,
    /// The last that a [`Motion::Transfer`] made.
    pub transfer: Option<Transfer>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Breakpoint(usize),
    /// `old` and `new` are in the order that the program runs, whichever way the move went.
    Watch {
        number: usize,
        storage: Storage,
        old: u64,
        new: u64,
        direction: Direction,
    },
    /// A mistake that the strict checks found in the instruction that has just run.
    Finding(Message),
    /// The move has undone the edits that were made here, or made them again.
    Edit(Direction),
    /// After a fault, the machine is at the instruction that faulted, and going back undoes that first.
    Ended(Ending),
    /// There is nothing to undo before the first instruction.
    Start,
    /// No more than this many instructions can be undone.
    EndOfHistory(usize),
    Interrupted,
    NeedsInput,
    Paused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NoCall,
    NoSuchPoint(usize),
    NothingToResume,
    CannotSet,
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoCall => write!(out, "no procedure has been called"),
            Self::NoSuchPoint(number) => write!(out, "there is no breakpoint or watch {number}"),
            Self::NothingToResume => write!(out, "no move has been paused"),
            Self::CannotSet => write!(out, "that cannot be changed"),
        }
    }
}

impl std::error::Error for Refusal {}
