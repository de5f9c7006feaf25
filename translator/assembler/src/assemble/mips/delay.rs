//! Who fills the delay slots: the assembler after `.set reorder`, and the source after `.set noreorder`.

use mariner_runtime::mips::Op;
use mariner_runtime::mips::release2::{Extended, InstructionSet};

use super::emit::Emitter;
use crate::assemble::options::Options;
use crate::diagnostic::{Problem, Warning};

pub struct DelaySlots {
    source_fills: bool,
    /// What `.set push` has saved.
    saved: Vec<bool>,
    /// The last statement ended in a jump whose slot the source fills.
    is_open: bool,
    has_warned: bool,
}

impl DelaySlots {
    /// Source that asks for delayed branching is written for it.
    pub fn new(options: &Options) -> Self {
        Self { source_fills: options.delayed_branching, saved: Vec::new(), is_open: false, has_warned: false }
    }

    /// Obeys `.set OPTION`.
    pub fn set(&mut self, option: &str) {
        match option {
            "reorder" | "noreorder" => self.source_fills = option == "noreorder",
            "push" => self.saved.push(self.source_fills),
            "pop" => self.source_fills = self.saved.pop().unwrap_or(self.source_fills),
            _ => {}
        }
    }

    /// Takes the next statement, and adds a `nop` if its slot is the assembler's to fill. Only `--gnu` obeys the source;
    /// MARS and SPIM do not, so there this says where that changes the program.
    pub fn follow(&mut self, statement: &mut Emitter) -> Option<Problem> {
        let (settings, words) = (statement.settings, statement.words.len());
        if !self.source_fills && !settings.gnu {
            return None;
        }
        let ends_in_jump = statement.words.last().is_some_and(|&word| is_jump(word));
        let is_in_slot = std::mem::replace(&mut self.is_open, ends_in_jump && self.source_fills);
        if ends_in_jump && !self.source_fills {
            statement.op(Op::Nop, &[]);
        }
        if is_in_slot && settings.gnu && words > 1 {
            return Some(Problem::LongInDelaySlot { words });
        }
        let is_skipped = is_in_slot && !settings.delayed_branching && statement.words[..] != [0];
        (is_skipped && !std::mem::replace(&mut self.has_warned, true)).then(|| Warning::NoDelaySlots.into())
    }
}

fn is_jump(word: u32) -> bool {
    Extended::decode(word, InstructionSet::Gnu).is_some_and(|it| it.op.is_jump())
}
