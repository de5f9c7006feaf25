//! A program under the debugger: its settings, its breakpoints and watches, and the commands that it obeys.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use mariner_runtime::image::{Address, Image};
use mariner_runtime::{Ending, Host, Machine};

use super::command::{Command, Point, Refusal, Reply};
use super::condition::Condition;
use super::goal::Move;
use super::history::History;
use super::labels::Declarations;
use super::names;
use crate::cache::Cache;
use crate::source::Source;
use crate::step::Storage;
use crate::strict::Strict;

pub(super) struct Armed {
    pub point: Point,
    /// A watch's value when it was last compared.
    pub seen: u64,
}

/// One program under the debugger.
pub struct Session<'a> {
    pub(super) source: Source<'a>,
    pub(super) declarations: Declarations<'a>,
    pub(super) history: History<'a>,
    /// How many transfers of MARIE's next instruction have been shown. The machine does it whole, at the last.
    pub(super) transfers_made: usize,
    /// What that instruction reads, if it is an Input that has got so far.
    pub(super) input: u16,
    max_steps: Option<u64>,
    /// By number, from 1. A deleted one leaves its place empty.
    pub(super) points: Vec<Option<Armed>>,
    pub(super) paused: Option<Move>,
    pub(super) pause_after: Option<u64>,
    /// Set this, as from a signal handler, to stop a move.
    pub interrupted: Arc<AtomicBool>,
}

impl<'a> Session<'a> {
    /// `machine` was made from `image`.
    pub fn new(image: &'a Image, machine: Machine, max_steps: Option<u64>) -> Self {
        Self {
            source: Source::new(image),
            declarations: Declarations::new(image),
            history: History::new(image, machine, max_steps),
            transfers_made: 0,
            input: 0,
            max_steps,
            points: Vec::new(),
            paused: None,
            pause_after: None,
            interrupted: Arc::default(),
        }
    }

    /// Begins again on the machine that `start` makes of the old one's host. Breakpoints, watches and settings stay.
    pub fn restart(&mut self, start: impl FnOnce(Host) -> Machine) {
        let mut host = std::mem::replace(self.machine_mut().host_mut(), Host::in_memory(""));
        host.close_files();
        let old = std::mem::replace(&mut self.history, History::new(self.source.image, start(host), self.max_steps));
        self.check_strictly(old.strict.is_some());
        self.use_cache(old.cache);
        (self.transfers_made, self.paused) = (0, None);
    }

    /// Has a move stop with [a finding](super::Reason::Finding) at each mistake that `--strict` reports.
    /// What the program did before is taken to be right.
    pub fn check_strictly(&mut self, is_on: bool) {
        let is_fresh = self.machine().steps() == 0 && !self.history.has_future();
        let new = if is_fresh { Strict::new } else { Strict::midway };
        // Its checks are of MARS's conventions and services.
        self.history.strict = (is_on && !self.source.image.is_executable()).then(|| new(&self.source, self.machine()));
    }

    /// Passes accesses through `cache` from now on, emptied first. Going back does not undo them.
    pub fn use_cache(&mut self, mut cache: Option<Cache>) {
        cache.iter_mut().for_each(Cache::clear);
        self.history.cache = cache;
    }

    pub fn cache(&self) -> Option<&Cache> {
        self.history.cache.as_ref()
    }

    /// Has each command come back with [a pause](super::Reason::Paused) once it has run or undone this many instructions.
    pub fn pause_after(&mut self, steps: Option<u64>) {
        self.pause_after = steps;
    }

    pub fn machine(&self) -> &Machine {
        &self.history.machine
    }

    pub fn machine_mut(&mut self) -> &mut Machine {
        &mut self.history.machine
    }

    /// How the run ends, once it has got that far.
    pub fn ending(&self) -> Option<&Ending> {
        self.history.ending()
    }

    /// The breakpoints and watches, with their numbers.
    pub fn points(&self) -> impl Iterator<Item = (usize, &Point)> {
        (1..).zip(&self.points).filter_map(|(number, armed)| Some((number, &armed.as_ref()?.point)))
    }

    /// The register or word that `text` names, such as `$t0`, `AC`, `table+8` or `4($sp)`. The error is for people.
    pub fn storage(&self, text: &str) -> Result<Storage, String> {
        names::storage(self.source.image, self.machine(), text)
    }

    /// The address that `text` names. A register stands for its value.
    pub fn address(&self, text: &str) -> Result<Address, String> {
        names::address(self.source.image, self.machine(), text)
    }

    /// A breakpoint at a label, `LINE`, `FILE:LINE` or an address, which `if` and a condition may follow.
    pub fn breakpoint_at(&self, text: &str) -> Result<Point, String> {
        let (image, machine) = (self.source.image, self.machine());
        let Some((place, condition)) = text.split_once(" if ") else {
            return names::code_place(image, machine, text).map(Point::Break);
        };
        let addresses = names::code_place(image, machine, place.trim())?;
        Ok(Point::BreakIf(addresses, self.condition(condition)?))
    }

    /// Such as `$t0 == 5` or `i < n`.
    pub fn condition(&self, text: &str) -> Result<Condition, String> {
        Condition::parse(self.source.image, self.machine(), &self.declarations, text)
    }

    /// A breakpoint at the first line with code from `line` on, whatever characters the file's name has.
    pub fn breakpoint_at_line(&self, file: &str, line: u32) -> Result<Point, String> {
        names::line_addresses(self.source.image, self.machine(), file, line).map(Point::Break)
    }

    pub fn obey(&mut self, command: Command) -> Result<Reply, Refusal> {
        match command {
            Command::Move { motion, times } => {
                self.paused = None;
                self.travel(Move::new(motion, times)).map(Reply::Stopped)
            }
            Command::FastForward(steps) => self.fast_forward(steps).map(Reply::Stopped),
            Command::Set { storage, bits } => self.set(storage, bits).map(|()| Reply::Set),
            Command::Resume => {
                let paused = self.paused.take().ok_or(Refusal::NothingToResume)?;
                self.travel(paused).map(Reply::Stopped)
            }
            Command::Add(point) => {
                self.points.push(Some(Armed { point, seen: 0 }));
                Ok(Reply::Added(self.points.len()))
            }
            Command::Delete(number) => {
                let slot = number.checked_sub(1).and_then(|index| self.points.get_mut(index));
                slot.and_then(Option::take).map(|_| Reply::Deleted).ok_or(Refusal::NoSuchPoint(number))
            }
            Command::DeleteAll => {
                self.points.clear();
                Ok(Reply::Deleted)
            }
        }
    }

    /// Holds down a key of the Digital Lab Sim, or lets go. Steps that were undone are forgotten.
    pub fn hold_lab_key(&mut self, key: Option<u8>) {
        if let Machine::Mips(machine) = self.machine_mut() {
            machine.hold_lab_key(key);
        }
        if self.history.has_future() {
            self.change_course();
        }
    }

    fn set(&mut self, storage: Storage, bits: u64) -> Result<(), Refusal> {
        if !self.history.edit(storage, bits) {
            return Err(Refusal::CannotSet);
        }
        if self.history.has_future() || storage == Storage::Pc {
            self.change_course();
        } else if let Some(strict) = &mut self.history.strict {
            strict.trust(storage);
        }
        self.history.forget_future();
        self.transfers_made = 0;
        Ok(())
    }

    /// The checks begin again, since they have seen steps that will now never happen.
    fn change_course(&mut self) {
        if let Some(strict) = &mut self.history.strict {
            *strict = Strict::midway(&self.source, &self.history.machine);
        }
        self.history.forget_future();
    }
}
