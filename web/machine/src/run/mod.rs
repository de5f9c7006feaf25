//! One run of one program under the debugger.

mod moving;
mod rewinding;
mod setup;

use std::time::Duration;

use mariner_inspect::debug::{Command, Session, Storage, Transfer, Write};
use mariner_runtime::host::Dialog;
use mariner_runtime::image::{Address, Image};
use mariner_runtime::report::Message;
use rewinding::Rewind;
pub use setup::Settings;

use crate::devices::{Devices, Shared};
use crate::folder::Folder;
use crate::journal::{Event, Journal};
use crate::request::{Line, Motion};

self_cell::self_cell!(
    struct Debugged {
        owner: Image,
        #[covariant]
        dependent: Session,
    }
);

/// A move that is under way.
#[derive(Clone, Copy)]
struct Move {
    motion: Motion,
    /// Whether the session holds it paused.
    is_begun: bool,
    first_step: u64,
    /// Whether a run is going slowly enough to show each line.
    by_line: bool,
}

/// What the last move came to.
#[derive(Default)]
pub struct Outcome {
    pub note: Option<String>,
    pub messages: Vec<Message>,
    pub has_ended: bool,
    /// What was in view when it began, which tells what it changed.
    pub before: Vec<(Storage, u64)>,
    /// Exactly what it wrote, if it was one line or instruction.
    pub writes: Vec<Write>,
    /// The MARIE instruction that it began at, with its transfers and its step.
    pub first: Option<(String, Vec<Transfer>, u64)>,
}

pub struct Run {
    debugged: Debugged,
    pub settings: Settings,
    pub devices: Shared<Devices>,
    pub folder: Folder,
    pub outcome: Outcome,
    /// The findings that did not pause the run.
    pub findings: Vec<Message>,
    /// The words that the page last showed.
    pub in_view: Vec<Address>,
    /// The step at which a fast-forward, or the user, left the strict checks behind.
    pub checked_until: Option<u64>,
    pub is_started: bool,
    current: Option<Move>,
    breakpoints: Vec<Line>,
    journal: Journal,
    /// The most steps that have been run. The machine is behind this after going back.
    frontier: u64,
    /// Whether making the run again would give more history than there is.
    has_fast_forwarded: bool,
    rewind: Option<Rewind>,
}

impl Run {
    pub fn image(&self) -> &Image {
        self.debugged.borrow_owner()
    }

    pub fn session(&self) -> &Session<'_> {
        self.debugged.borrow_dependent()
    }

    fn with_session<T>(&mut self, work: impl FnOnce(&mut Session) -> T) -> T {
        self.debugged.with_dependent_mut(|_, session| work(session))
    }

    fn steps(&self) -> u64 {
        self.session().machine().steps()
    }

    /// A line with no code at or after it has no breakpoint.
    pub fn set_breakpoints(&mut self, lines: Vec<Line>) {
        self.breakpoints = lines;
        if self.rewind.is_none() {
            self.arm_breakpoints();
        }
    }

    fn arm_breakpoints(&mut self) {
        self.debugged.with_dependent_mut(|_, session| {
            let _ = session.obey(Command::DeleteAll);
            for Line { file, line } in &self.breakpoints {
                if let Ok(point) = session.breakpoint_at_line(file, *line) {
                    let _ = session.obey(Command::Add(point));
                }
            }
        });
    }

    /// The error is for people.
    pub fn set(&mut self, name: &str, bits: u32) -> Result<(), String> {
        // With a `$`, no label can be meant.
        let is_bare = name.starts_with(char::is_alphabetic);
        let storage =
            self.session().storage(&if is_bare { format!("${}", name.to_lowercase()) } else { name.into() })?;
        let (steps, old) = (self.steps(), self.session().value(storage).map(|value| value.bits));
        let command = Command::Set { storage, bits: bits.into() };
        if self.rewind.is_some() || self.with_session(|session| session.obey(command)).is_err() {
            return Err("the machine does not allow it".into());
        }
        self.record(steps, Event::Set(storage, bits));
        self.frontier = steps;
        self.outcome = Outcome { before: old.map(|old| (storage, old)).into_iter().collect(), ..Outcome::default() };
        Ok(())
    }

    /// Lets something from outside reach the run.
    pub fn receive(&mut self, event: Event) {
        if self.rewind.is_none() {
            self.record(self.steps(), event.clone());
            if matches!(event, Event::Keypad(_)) {
                self.frontier = self.steps();
            }
            self.apply(event);
        }
    }

    fn record(&mut self, step: u64, event: Event) {
        // Going back undoes the machine and not its host, so a change made in the past leads to a run of its own.
        if step < self.frontier && matches!(event, Event::Set(..) | Event::Keypad(_)) {
            self.journal.lose();
        }
        self.journal.record(self.frontier, event);
    }

    fn apply(&mut self, event: Event) {
        let mut devices = self.devices.lock();
        self.debugged.with_dependent_mut(|_, session| match (event, session.machine_mut()) {
            (Event::Time(now), _) => devices.now = Duration::from_millis(now),
            (Event::Input(Some(text)), machine) => machine.host_mut().feed(text.as_bytes()),
            (Event::Input(None), machine) => machine.host_mut().end_input(),
            // A second click on one dialog must not answer the next.
            (Event::Answer(text), _) if devices.dialog.take().is_some() || devices.is_replaying => {
                devices.answer = Some(text.map_or(Dialog::Cancelled, Dialog::Answered));
            }
            (Event::Key(key), _) => {
                let now = devices.now;
                devices.keys.push(now, key);
            }
            (Event::KeyRead, machine) => {
                if let Some(key) = devices.keys.take_oldest() {
                    machine.host_mut().feed(char::from(key).to_string().as_bytes());
                }
            }
            (Event::Keypad(key), _) => session.hold_lab_key(key),
            (Event::Set(storage, bits), _) => _ = session.obey(Command::Set { storage, bits: bits.into() }),
            _ => {}
        });
    }
}
