//! How far a move has to go, and how far it has got.

use mariner_runtime::image::Span;

use super::command::Motion;
use super::data_path::Transfer;
use crate::step::Write;

/// How far one motion goes, unless something stops the program first.
#[derive(Clone, Copy)]
pub(super) enum Goal {
    /// To the start of a statement with no more than this many calls open, and outside this use of a macro.
    Statement {
        depth: usize,
        macro_call: Option<Span>,
    },
    AnyStop,
    OneStep,
}

/// A move that is under way.
pub(super) struct Move {
    pub motion: Motion,
    pub times_left: u32,
    /// `None` between two of its motions.
    pub goal: Option<Goal>,
    /// What it has written, or `None` if that is not to be shown.
    pub writes: Option<Vec<Write>>,
    pub transfer: Option<Transfer>,
}

impl Move {
    pub fn new(motion: Motion, times: u32) -> Self {
        let writes = (matches!(motion, Motion::Into | Motion::Instruction) && times == 1).then(Vec::new);
        Self { motion, times_left: times, goal: None, writes, transfer: None }
    }
}
