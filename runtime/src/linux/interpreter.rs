//! The interpreter of a process: its loop, and its cache of decoded instructions.

use std::sync::atomic::Ordering::Relaxed;

use super::Process;
use super::execute::{self, Decoded};
use super::pages::{EXECUTE, PAGE_BYTES, SHARED, WRITE};
use crate::image::{Address, Executable};
use crate::mips::common::Successor;
use crate::{Cause, Ending, Interruption};

/// How many instructions that lie outside the text, or can be written, are kept decoded.
const RECENT_COUNT: usize = 1 << 14;

/// How many instructions one executor may run. That bounds the stack, should the compiler not make their calls jumps.
const LONGEST_RUN: u64 = 64;

/// Why an instruction did not simply lead to another.
pub(super) enum Event {
    SystemCall,
    Interrupted(Interruption),
}

/// A slot for each word from the first of the file's text to the last, filled when the word is first run.
pub(super) struct DecodedText {
    start: Address,
    slots: Vec<Decoded>,
    /// For other code, such as a JIT compiler's: by the low bits of an address, what last ran there, with its word.
    recent: Vec<Option<(Address, u32, Decoded)>>,
}

impl DecodedText {
    pub fn new(executable: &Executable) -> Self {
        let start = executable.text.first().map_or(Address(0), |first| first.start);
        let count =
            executable.text.last().map_or(0, |last| (last.start.0 - start.0) as usize / 4 + last.contents.len());
        // Zeroed memory costs nothing until it is touched, and most of a program never runs.
        Self { start, slots: bytemuck::zeroed_vec(count), recent: Vec::new() }
    }

    pub fn forget(&mut self) {
        self.slots = bytemuck::zeroed_vec(self.slots.len());
    }

    /// A misaligned address gives an index far beyond the end.
    #[inline(always)]
    fn index(&self, address: Address) -> usize {
        address.0.wrapping_sub(self.start.0).rotate_right(2) as usize
    }
}

impl Process {
    /// See [`crate::Machine::run`]. `pause_at` is never asked while a delayed jump is pending.
    pub fn run(&mut self, until_steps: u64, mut pause_at: impl FnMut(Address) -> bool) -> Option<Ending> {
        self.host.resume();
        // After a system call, a fault or a signal, the program may go on elsewhere than at the next instruction.
        let mut has_jumped = false;
        loop {
            match self.deliver_signals() {
                Ok(has_entered_handler) => has_jumped |= has_entered_handler,
                Err(ending) => return Some(ending),
            }
            if has_jumped && pause_at(self.pc) || self.steps >= until_steps {
                return None;
            }
            let (start, pause) = (self.steps, self.steps.saturating_add(self.steps_to_next_poll()).min(until_steps));
            let has_paused = self.run_until_event(pause, &mut pause_at);
            self.note_interpreted(self.steps - start);
            let next = self.pc.offset(4);
            let outcome = match self.event.take() {
                None if has_paused => return None,
                None => Ok(()),
                Some(Event::SystemCall) => self.syscall(),
                Some(Event::Interrupted(interruption)) => Err(interruption),
            };
            match outcome {
                Err(Interruption::End(Ending::Suspended)) => {
                    // The read has changed nothing, and begins again when the run is resumed.
                    self.steps -= 1;
                    return None;
                }
                Err(interruption) if let Some(ending) = self.interrupt(interruption.clone()) => return Some(ending),
                _ => has_jumped = self.pc != next && self.pc != next.offset(-4),
            }
        }
    }

    /// Runs until `until_steps`, or a signal has arrived, or the instruction at `self.pc` leaves an event, or
    /// `pause_at` says so. Gives `true` for the last.
    #[inline(never)]
    fn run_until_event(&mut self, until_steps: u64, pause_at: &mut impl FnMut(Address) -> bool) -> bool {
        let (arrivals, mut has_paused) = (self.kernel.arrivals(), false);
        let (mut pc, mut steps_left) = (self.pc, until_steps - self.steps);
        // Only a system call changes the text, so the slots can be lent to the executors.
        let mut slots = std::mem::take(&mut self.text.slots);
        while steps_left > 0 {
            let (execute, fields, following) = match slots.get(self.text.index(pc)..) {
                Some(&[Decoded { execute: Some(execute), fields }, ref following @ ..]) => (execute, fields, following),
                _ => match self.fetch(pc, &mut slots) {
                    Some(Decoded { execute: Some(execute), fields }) => (execute, fields, &[][..]),
                    _ => break,
                },
            };
            let more = if self.delayed_jump.is_some() { 0 } else { steps_left.min(LONGEST_RUN) as usize - 1 };
            let successor = execute(self, fields, pc, &following[..following.len().min(more)]);
            steps_left -= u64::from((self.pc.0 - pc.0) / 4 + 1);
            pc = self.pc;
            pc = match (self.delayed_jump, successor) {
                // Nearly every run ends so, and a test for that is quicker than a jump through a table.
                (Some(target), Successor::Next) => target,
                _ if let Some(target) = self.rare_target(successor) => target,
                (_, Successor::Interrupted) => break,
                _ => {
                    pc = pc.offset(4);
                    continue;
                }
            };
            self.delayed_jump = None;
            has_paused = pause_at(pc);
            if has_paused || arrivals.load(Relaxed) {
                break;
            }
        }
        self.text.slots = slots;
        (self.pc, self.steps) = (pc, until_steps - steps_left);
        has_paused
    }

    /// Where control goes at once after a run that has not ended in a plain delay slot, if it jumps.
    #[inline(never)]
    fn rare_target(&mut self, successor: Successor) -> Option<Address> {
        match successor {
            Successor::Resume(target) => self.delayed_jump.or(Some(target)),
            Successor::Jump(target) => {
                // The architecture leaves a jump in a delay slot undefined. Here the first jump wins.
                self.delayed_jump.get_or_insert(target);
                None
            }
            Successor::Next | Successor::Interrupted => None,
        }
    }

    /// The instruction at `pc`. If no code lies there, this leaves the event.
    #[cold]
    #[inline(never)]
    fn fetch(&mut self, pc: Address, slots: &mut [Decoded]) -> Option<Decoded> {
        let Some(word) = self.memory.read(pc, 4).filter(|_| pc.0.is_multiple_of(4) && self.memory.allows(pc, EXECUTE))
        else {
            self.hold(Cause::BadJump.into());
            return None;
        };
        let (index, may_change) = (self.text.index(pc), self.memory.flags(pc.0 / PAGE_BYTES) & (WRITE | SHARED) != 0);
        if let (Some(slot), false) = (slots.get_mut(index), may_change) {
            *slot = execute::decode(word, pc);
            return Some(*slot);
        }
        self.text.recent.resize(RECENT_COUNT, None);
        let recent = &mut self.text.recent[pc.0 as usize / 4 % RECENT_COUNT];
        recent.take_if(|&mut (at, known, _)| (at, known) != (pc, word));
        let &mut (.., decoded) = recent.get_or_insert_with(|| (pc, word, execute::decode(word, pc)));
        Some(decoded)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn hold(&mut self, interruption: Interruption) -> Successor {
        self.event = Some(Event::Interrupted(interruption));
        Successor::Interrupted
    }
}
