//! Gets history back after a fast-forward, by making the run again from its [journal](crate::journal).

use std::mem::replace;

use mariner_inspect::debug::{self, Command, Reason, Session};

use super::{Debugged, Move, Run};
use crate::answer::Progress;
use crate::devices::Observed;
use crate::folder::Folder;
use crate::request::Motion;

/// How many steps at the end are recorded. The debugger keeps a few more.
const RECORDED: u64 = 200_000;

pub(super) struct Rewind {
    /// The step from which the user asked to go back.
    from: u64,
    next_event: usize,
    /// The run as it stood, in case the user will not wait.
    original: (Debugged, Folder, Observed),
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
        let (observed, folder) = (self.devices.lock().begin_replay(), self.folder.afresh());
        let debugged = Debugged::new(self.image().clone(), |image| {
            Session::new(image, self.settings.machine(image, &self.devices, &folder), self.settings.flags.max_steps)
        });
        let original = (replace(&mut self.debugged, debugged), replace(&mut self.folder, folder), observed);
        self.rewind = Some(Rewind { from, next_event: 0, original });
        true
    }

    pub(super) fn abandon_rewind(&mut self) {
        let Some(Rewind { original: (debugged, folder, observed), .. }) = self.rewind.take() else { return };
        (self.debugged, self.folder, self.has_fast_forwarded) = (debugged, folder, true);
        self.devices.lock().abandon_replay(observed);
        self.arm_breakpoints();
        self.outcome.note = Some("Paused before the way back was found".into());
    }

    pub(super) fn replay(&mut self, most_steps: u64) -> Progress {
        let (Some(mut rewind), start) = (self.rewind.take(), self.steps()) else { return Progress::default() };
        while let Some((_, event)) = self.journal.get(rewind.next_event).filter(|(step, _)| *step <= start) {
            self.apply(event.clone());
            rewind.next_event += 1;
        }
        let next_event = self.journal.get(rewind.next_event).map_or(self.frontier, |(step, _)| *step);
        let steps = most_steps.min(next_event.saturating_sub(start));
        match self.frontier.saturating_sub(start + RECORDED) {
            0 => self.obey(Command::Move { motion: debug::Motion::Continue, times: 1 }, steps),
            unrecorded => self.obey(Command::FastForward(steps.min(unrecorded)), steps),
        };
        let steps = self.steps() - start;
        if steps == 0 {
            self.end_rewind(rewind.from);
        } else {
            self.rewind = Some(rewind);
        }
        Progress { steps, rest: Some(0) }
    }

    fn end_rewind(&mut self, from: u64) {
        // Each edit on the way stops the move.
        while let times @ 1.. = self.steps().saturating_sub(from) as u32 {
            let stopped = self.obey(Command::Move { motion: debug::Motion::InstructionBack, times }, RECORDED);
            if !matches!(stopped.reasons[..], [Reason::Edit(_)]) {
                break;
            }
        }
        self.devices.lock().is_replaying = false;
        self.arm_breakpoints();
        if self.settings.flags.is_strict {
            self.checked_until.get_or_insert(from);
        }
        self.current = Some(Move { motion: Motion::Back, is_begun: false, first_step: from, by_line: false });
    }
}
