//! Moves a program forwards and backwards, and stops it at breakpoints, watches and findings.

use std::sync::atomic::Ordering;

use mariner_runtime::Machine;
use mariner_runtime::image::Span;
use mariner_runtime::mips::Register;

use super::command::{Direction, Motion, Point, Reason, Refusal, Stopped};
use super::data_path::{Transfer, transfers};
use super::goal::{Goal, Move};
use super::history::MOST_STEPS;
use super::session::{Armed, Session};
use crate::step::Storage;

/// How many instructions at the end of a fast-forward are recorded, so that they can be undone.
const RECORDED_TAIL: u64 = 16;

impl Session<'_> {
    /// Runs unrecorded up to each place where a breakpoint may stop it, and takes a few ordinary steps from there.
    pub(super) fn fast_forward(&mut self, steps: u64) -> Result<Stopped, Refusal> {
        let addresses = |(_, point): (usize, &Point)| match point {
            Point::Break(addresses) | Point::BreakIf(addresses, _) => Some(addresses.clone()),
            Point::Watch(_) => None,
        };
        let is_watched = self.history.strict.is_some() || self.history.cache.is_some();
        let stops: Option<Vec<_>> = self.points().map(addresses).collect();
        let mut stops = stops.filter(|_| !is_watched).map(|stops| stops.concat());
        stops.iter_mut().for_each(|stops| stops.sort());
        let end = self.machine().steps().saturating_add(steps);
        let mut reasons = Vec::new();
        while reasons.is_empty() && self.machine().steps() < end {
            reasons = self.travel(Move::new(Motion::Instruction, 1))?.reasons;
            let (before, is_free) = (self.machine().steps(), reasons.is_empty() && !self.history.has_future());
            if let Some(stops) = stops.as_ref().filter(|_| is_free)
                && self.history.fast_forward(end.saturating_sub(before + RECORDED_TAIL), stops)
                && self.machine().steps() > before
            {
                reasons = self.reasons_to_stop(Direction::Forward);
            }
        }
        self.paused = None;
        reasons.extend(reasons.is_empty().then_some(Reason::Paused));
        Ok(Stopped { reasons, ..Stopped::default() })
    }

    pub(super) fn travel(&mut self, mut current: Move) -> Result<Stopped, Refusal> {
        self.interrupted.store(false, Ordering::Relaxed);
        self.changed_watches(Direction::Forward);
        let (mut reasons, mut steps) = (Vec::new(), 0);
        while current.times_left > 0 && reasons.is_empty() {
            if Some(steps) == self.pause_after {
                reasons.push(Reason::Paused);
                break;
            }
            let goal = current.goal.map_or_else(|| self.goal(current.motion), Ok)?;
            current.goal = Some(goal);
            if let Err(reason) = self.step(&mut current) {
                reasons.extend(self.history.findings.drain(..).map(Reason::Finding).chain([reason]));
                break;
            }
            steps += 1;
            if std::mem::take(&mut self.history.has_crossed_edit) {
                reasons.push(Reason::Edit(current.motion.direction()));
            } else if self.transfers_made == 0 {
                reasons = self.reasons_to_stop(current.motion.direction());
            }
            if self.has_reached(goal) {
                (current.goal, current.times_left) = (None, current.times_left - 1);
            }
        }
        let mut writes = current.writes.clone().unwrap_or_default();
        writes.retain(|write| write.storage != Storage::Register(Register::AT) || current.motion != Motion::Into);
        writes.dedup_by_key(|write| write.storage);
        let transfer = current.transfer;
        if let [Reason::Paused | Reason::NeedsInput] = reasons[..] {
            self.paused = Some(current);
        }
        Ok(Stopped { reasons, writes, transfer })
    }

    fn goal(&self, motion: Motion) -> Result<Goal, Refusal> {
        let depth = self.open_calls().count();
        Ok(match motion {
            Motion::Into | Motion::Back => Goal::Statement { depth: usize::MAX, macro_call: None },
            Motion::Over => Goal::Statement { depth, macro_call: self.macro_about_to_begin() },
            Motion::Out => Goal::Statement { depth: depth.checked_sub(1).ok_or(Refusal::NoCall)?, macro_call: None },
            Motion::Continue | Motion::Reverse => Goal::AnyStop,
            Motion::Instruction | Motion::InstructionBack | Motion::Transfer | Motion::TransferBack => Goal::OneStep,
        })
    }

    fn macro_about_to_begin(&self) -> Option<Span> {
        let (map, pc) = (&self.source.image.source_map, self.machine().pc());
        let call_at = |address| map.origin(address)?.macro_call;
        call_at(pc).filter(|call| call_at(pc.offset(-4)) != Some(*call))
    }

    /// Runs or undoes one instruction or transfer, or says why it cannot.
    fn step(&mut self, current: &mut Move) -> Result<(), Reason> {
        match current.motion {
            Motion::Transfer => self.transfer(current),
            Motion::TransferBack if self.transfers_made > 0 => {
                self.transfers_made -= 1;
                Ok(())
            }
            Motion::TransferBack => {
                self.input = self.history.data_path.input;
                self.back()?;
                if !self.history.has_crossed_edit {
                    self.transfers_made = self.transfers().len().saturating_sub(1);
                }
                Ok(())
            }
            motion if motion.direction() == Direction::Backward => self.back(),
            _ => self.forward(current),
        }
    }

    /// From the middle of an instruction, this goes to its start.
    fn back(&mut self) -> Result<(), Reason> {
        match std::mem::take(&mut self.transfers_made) > 0 || self.history.back() {
            true => Ok(()),
            false if self.machine().steps() == 0 => Err(Reason::Start),
            false => Err(Reason::EndOfHistory(MOST_STEPS)),
        }
    }

    fn forward(&mut self, current: &mut Move) -> Result<(), Reason> {
        let Some(written) = self.history.forward() else {
            if self.ending().is_some() {
                self.transfers_made = 0;
            }
            return Err(self.ending().cloned().map_or(Reason::NeedsInput, Reason::Ended));
        };
        if let Some(writes) = &mut current.writes {
            writes.extend(written);
        }
        self.transfers_made = 0;
        Ok(())
    }

    fn transfer(&mut self, current: &mut Move) -> Result<(), Reason> {
        let (all, made) = (self.transfers(), self.transfers_made);
        let next = all.get(made).copied();
        if self.history.is_before_edit() {
            return self.forward(current);
        } else if made + 1 >= all.len() {
            self.forward(current)?;
        } else {
            if next == Some(Transfer::ReadInput) {
                // Only running the instruction tells what it reads. Undone, it waits to be redone at the last transfer.
                self.forward(current)?;
                self.input = self.history.data_path.input;
                self.history.back();
            }
            self.transfers_made = made + 1;
        }
        current.transfer = next;
        Ok(())
    }

    /// The register transfers of MARIE's next instruction, from its fetch on. MIPS has none.
    pub fn transfers(&self) -> Vec<Transfer> {
        if let Machine::Marie(machine) = self.machine() { transfers(machine).to_vec() } else { Vec::new() }
    }

    fn has_reached(&self, goal: Goal) -> bool {
        let Goal::Statement { depth, macro_call } = goal else { return matches!(goal, Goal::OneStep) };
        let machine = self.machine();
        let origin = self.source.image.source_map.origin(machine.pc());
        let is_in_macro = macro_call.is_some() && origin.is_some_and(|origin| origin.macro_call == macro_call);
        // The two counts differ in the delay slots of a call and of its return, which are both gone over.
        machine.calls().len().max(self.open_calls().count()) <= depth
            && !is_in_macro
            && origin.is_none_or(|origin| origin.address == machine.pc())
    }

    fn reasons_to_stop(&mut self, direction: Direction) -> Vec<Reason> {
        let (mut reasons, pc) = (self.changed_watches(direction), self.machine().pc());
        reasons.extend(self.history.findings.drain(..).map(Reason::Finding));
        for (number, point) in self.points() {
            let is_hit = match point {
                Point::Break(addresses) => addresses.contains(&pc),
                Point::BreakIf(addresses, condition) => {
                    addresses.contains(&pc) && condition.holds(self.source.image, self.machine(), &self.declarations)
                }
                Point::Watch(_) => false,
            };
            reasons.extend(is_hit.then_some(Reason::Breakpoint(number)));
        }
        if self.interrupted.load(Ordering::Relaxed) {
            reasons.push(Reason::Interrupted);
        }
        reasons
    }

    /// Brings each watch up to date, and says which have changed.
    fn changed_watches(&mut self, direction: Direction) -> Vec<Reason> {
        let mut changed = Vec::new();
        for (armed, number) in self.points.iter_mut().zip(1..) {
            let Some(Armed { point: Point::Watch(storage), seen }) = armed else { continue };
            let now = storage.read(&self.history.machine).unwrap_or(0);
            let before = std::mem::replace(seen, now);
            if before != now {
                let (old, new) = if direction == Direction::Forward { (before, now) } else { (now, before) };
                changed.push(Reason::Watch { number, storage: *storage, old, new, direction });
            }
        }
        changed
    }
}
