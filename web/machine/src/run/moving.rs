//! Carries out a move, a slice at a time.

use mariner_inspect::debug::{self, Command, Direction, Point, Reason, Reply, Stopped, Storage};
use mariner_runtime::Ending;
use mariner_runtime::mips::{Register, Service};

use super::{Move, Outcome, Run};
use crate::answer::{Progress, Status};
use crate::journal::Event;
use crate::request::{Motion, Slice};

/// How far a run at full speed goes before it fast-forwards: with the strict checks on, and with only the history to keep.
const CHECKED_STEPS: u64 = 1_000_000;
const RECORDED_STEPS: u64 = 50_000;

/// The milliseconds for which a program that only waits for a key is held.
const IDLE_REST: u64 = 10;

/// No more findings are listed.
const MOST_FINDINGS: usize = 100;

impl Run {
    pub fn begin(&mut self, motion: Motion) {
        if self.rewind.is_some() {
            return;
        }
        self.look_before();
        self.current = Some(Move { motion, is_begun: false, first_step: self.steps(), by_line: false });
        // A session looks for a breakpoint after each step, so it would pass one on the very first.
        let pc = self.session().machine().pc();
        let is_here = |(_, point): (usize, &Point)| matches!(point, Point::Break(addresses) if addresses.contains(&pc));
        if !std::mem::replace(&mut self.is_started, true)
            && motion == Motion::Run
            && self.session().points().any(is_here)
        {
            self.stop(vec![Reason::Breakpoint(0)]);
        }
    }

    pub fn pause(&mut self) {
        self.devices.lock().silence();
        self.abandon_rewind();
        self.current = None;
    }

    pub fn stop_checks(&mut self) {
        self.checked_until.get_or_insert(self.steps());
        self.with_session(|session| session.check_strictly(false));
    }

    pub fn status(&self) -> Status {
        let is_waiting = self.session().machine().host().is_waiting() && {
            let devices = self.devices.lock();
            devices.sleep.is_none() && devices.answer.is_none()
        };
        match (self.current, self.session().ending()) {
            _ if self.rewind.is_some() => Status::Rewinding,
            (Some(_), _) if is_waiting => Status::Waiting,
            (Some(_), _) => Status::Running,
            (None, Some(Ending::Exit(_))) if self.outcome.has_ended => Status::Ended,
            (None, Some(_)) if self.outcome.has_ended => Status::Faulted,
            _ if self.is_started => Status::Paused,
            _ => Status::Ready,
        }
    }

    /// Whether the machine changes too fast for one step's changes to mean anything.
    pub fn is_racing(&self) -> bool {
        self.current.is_some_and(|current| current.motion == Motion::Run && !current.by_line)
    }

    fn look_before(&mut self) {
        let session = self.session();
        let words = self.in_view.iter().filter_map(|address| session.value(Storage::Word(*address)));
        // A fault sets coprocessor 0, and undoing that is no news.
        let control = session.control_registers().into_iter().filter(|_| !self.outcome.has_ended);
        let values = session.registers().into_iter().chain(control).chain(words);
        let first = (session.position().disassembly.unwrap_or_default(), session.transfers(), self.steps());
        let before = values.map(|value| (value.storage, value.bits)).collect();
        self.outcome = Outcome { before, first: Some(first), ..Outcome::default() };
    }

    pub fn advance(&mut self, slice: Slice) -> Progress {
        if self.rewind.is_some() {
            return self.replay(slice.steps);
        }
        let Some(current) = self.current else { return Progress::default() };
        self.receive(Event::Time(slice.now));
        let (start, by_line) = (self.steps(), slice.by_line && current.motion == Motion::Run);
        if by_line && !self.session().machine().host().is_waiting() {
            self.look_before();
        }
        self.current = Some(Move { is_begun: true, by_line, ..current });
        let command = self.command(current, slice);
        let had_ending = self.session().ending().is_some();
        let Stopped { mut reasons, writes, .. } = self.obey(command, slice.steps);
        // A mistyped line has been taken back, and the journal still holds it.
        if had_ending && self.session().ending().is_none() {
            self.journal.lose();
        }
        if current.motion == Motion::Run && self.settings.has_display {
            self.list_findings(&mut reasons);
        }
        self.outcome.writes = writes;
        self.frontier = self.frontier.max(self.steps());
        let rest = match reasons[..] {
            [Reason::NeedsInput] if self.reads_key() => Some(0),
            [Reason::NeedsInput] => {
                let sleep = self.devices.lock().sleep;
                sleep.map(|(_, wakes_at)| (wakes_at.as_millis() as u64).saturating_sub(slice.now).max(1))
            }
            [Reason::Paused] => {
                Some(if self.devices.lock().after_slice(self.session().machine()) { IDLE_REST } else { 0 })
            }
            [] if current.motion == Motion::Run => Some(0),
            [Reason::EndOfHistory(_)] if self.begin_rewind(current.first_step) => Some(0),
            _ => {
                self.stop(reasons);
                None
            }
        };
        Progress { steps: self.steps().abs_diff(start), rest }
    }

    /// Takes the findings out of `reasons`, since a game that stops at each cannot be played.
    fn list_findings(&mut self, reasons: &mut Vec<Reason>) {
        for reason in reasons.extract_if(.., |reason| matches!(reason, Reason::Finding(_))) {
            if let Reason::Finding(message) = reason
                && self.findings.len() < MOST_FINDINGS
                && !self.findings.contains(&message)
            {
                self.findings.push(message);
            }
        }
    }

    /// Gives syscall 12 a key that was typed at the display, and says whether there was one.
    fn reads_key(&mut self) -> bool {
        let service = self.session().machine().processor().and_then(|it| Service::from_number(it.get(Register::V0)));
        if service == Some(Service::ReadChar) {
            self.receive(Event::KeyRead);
        }
        !self.session().machine().host().is_waiting()
    }

    fn command(&mut self, current: Move, slice: Slice) -> Command {
        let motion = match current.motion {
            Motion::Run if slice.by_line => debug::Motion::Into,
            Motion::Run if slice.may_fast_forward && self.starts_fast_forward(current) => {
                return Command::FastForward(slice.steps);
            }
            Motion::Run => debug::Motion::Continue,
            _ if current.is_begun => return Command::Resume,
            Motion::Into => debug::Motion::Into,
            Motion::Over => debug::Motion::Over,
            Motion::Out => debug::Motion::Out,
            Motion::Back if self.is_between_transfers() => debug::Motion::TransferBack,
            Motion::Back => debug::Motion::Back,
            Motion::Instruction => debug::Motion::Instruction,
            Motion::Transfer => debug::Motion::Transfer,
        };
        Command::Move { motion, times: 1 }
    }

    fn is_between_transfers(&self) -> bool {
        self.session().data_path().is_some_and(|(_, made)| 0 < made && made < self.session().transfers().len())
    }

    /// Leaves the checks behind once the run has proved long. A cache must see every access, so it allows no fast-forward.
    fn starts_fast_forward(&mut self, current: Move) -> bool {
        let is_checked = self.settings.flags.is_strict && self.checked_until.is_none();
        let watched = if is_checked { CHECKED_STEPS } else { RECORDED_STEPS };
        if self.steps() < current.first_step + watched || self.session().cache().is_some() {
            return false;
        }
        if is_checked {
            self.stop_checks();
        }
        self.has_fast_forwarded = true;
        true
    }

    /// A move that is refused, as stepping out of no call is, goes nowhere.
    pub(super) fn obey(&mut self, command: Command, most_steps: u64) -> Stopped {
        self.with_session(|session| {
            session.pause_after(Some(most_steps));
            if let Ok(Reply::Stopped(stopped)) = session.obey(command) { stopped } else { Stopped::default() }
        })
    }

    fn stop(&mut self, reasons: Vec<Reason>) {
        self.current = None;
        for reason in reasons {
            self.outcome.has_ended |= matches!(reason, Reason::Ended(_));
            self.outcome.note = Some(match reason {
                Reason::Breakpoint(_) => "Paused at a breakpoint".into(),
                Reason::EndOfHistory(_) => "Paused: no earlier step is remembered".into(),
                Reason::Edit(Direction::Backward) => "Your edit is undone".into(),
                Reason::Edit(Direction::Forward) => "Your edit is made again".into(),
                Reason::Finding(message) => {
                    self.outcome.messages.push(message);
                    "Paused at a likely mistake".into()
                }
                Reason::Ended(Ending::Exit(0)) => "The program has ended".into(),
                Reason::Ended(Ending::Exit(status)) => format!("The program has ended, with status {status}"),
                Reason::Ended(ending) => {
                    let explanation = self.session().explanation();
                    self.outcome.messages.splice(..0, explanation);
                    if let Ending::Fault(_) = ending { "Stopped by a fault" } else { "Stopped at a limit" }.into()
                }
                _ => continue,
            });
        }
    }
}
