//! Gets history back after a fast-forward, by making the run again from its [journal](crate::journal).

use mariner_inspect::debug::{self, Command};

use super::{Move, Run};
use crate::answer::Progress;
use crate::request::Motion;

/// How many steps at the end are recorded. The debugger keeps a few more.
const RECORDED: u64 = 200_000;

#[derive(Clone, Copy)]
pub(super) struct Rewind {
    /// The step from which the user asked to go back.
    from: u64,
    next_event: usize,
}

impl Run {
    /// Says whether there is more history to be had.
    pub(super) fn begin_rewind(&mut self, from: u64) -> bool {
        if !std::mem::take(&mut self.has_fast_forwarded)
            || !self.journal.is_whole()
            || from + RECORDED / 2 < self.frontier
        {
            return false;
        }
        self.devices.lock().begin_replay();
        self.folder.forget_written();
        self.debugged.with_dependent_mut(|image, session| {
            session.restart(|_| self.settings.machine(image, &self.devices, &self.folder));
            session.check_strictly(false);
            let _ = session.obey(Command::DeleteAll);
        });
        self.rewind = Some(Rewind { from, next_event: 0 });
        true
    }

    pub(super) fn replay(&mut self, most_steps: u64) -> Progress {
        let (Some(mut rewind), start) = (self.rewind, self.steps()) else { return Progress::default() };
        while let Some((_, event)) = self.journal.get(rewind.next_event).filter(|(step, _)| *step <= start) {
            self.apply(event.clone());
            rewind.next_event += 1;
        }
        self.rewind = Some(rewind);
        let next_event = self.journal.get(rewind.next_event).map_or(self.frontier, |(step, _)| *step);
        let steps = most_steps.min(next_event.saturating_sub(start));
        match self.frontier.saturating_sub(start + RECORDED) {
            0 => self.obey(Command::Move { motion: debug::Motion::Continue, times: 1 }, steps),
            unrecorded => self.obey(Command::FastForward(steps.min(unrecorded)), steps),
        };
        let steps = self.steps() - start;
        if steps == 0 {
            self.end_rewind(rewind.from);
        }
        Progress { steps, rest: Some(0) }
    }

    fn end_rewind(&mut self, from: u64) {
        let times = self.steps().saturating_sub(from) as u32;
        self.obey(Command::Move { motion: debug::Motion::InstructionBack, times }, RECORDED);
        self.rewind = None;
        self.devices.lock().is_replaying = false;
        self.arm_breakpoints();
        if self.settings.flags.is_strict {
            self.checked_until.get_or_insert(from);
        }
        self.current = Some(Move { motion: Motion::Back, is_begun: false, first_step: from, by_line: false });
    }
}
