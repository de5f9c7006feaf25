//! The interpreter of a process: its loop, and its cache of decoded instructions.

use super::Process;
use super::execute::{self, Decoded};
use super::pages::{EXECUTE, WRITE};
use crate::image::{Address, Executable};
use crate::mips::common::Successor;
use crate::{Cause, Ending, Fault, Interruption};

/// Why an instruction did not simply lead to another.
pub(super) enum Event {
    SystemCall,
    Interrupted(Interruption),
}

/// A slot for each word from the first of the file's text to the last, filled when the word is first run.
pub(super) struct DecodedText {
    start: Address,
    slots: Vec<Decoded>,
}

impl DecodedText {
    pub fn new(executable: &Executable) -> Self {
        let start = executable.text.first().map_or(Address(0), |first| first.start);
        let count =
            executable.text.last().map_or(0, |last| (last.start.0 - start.0) as usize / 4 + last.contents.len());
        // Zeroed memory costs nothing until it is touched, and most of a program never runs.
        Self { start, slots: bytemuck::zeroed_vec(count) }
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
        while self.steps < until_steps {
            self.run_until_event(until_steps, &mut pause_at);
            let outcome = match self.event.take()? {
                Event::SystemCall => self.syscall(),
                Event::Interrupted(interruption) => Err(interruption),
            };
            match outcome {
                Ok(()) => match self.delayed_jump.take() {
                    None => self.pc = self.pc.offset(4),
                    Some(target) => {
                        self.pc = target;
                        if pause_at(target) {
                            break;
                        }
                    }
                },
                Err(_) if self.host.is_waiting() => {
                    // The read has changed nothing, and begins again when the run is resumed.
                    self.steps -= 1;
                    break;
                }
                Err(interruption) => return self.interrupt(interruption),
            }
        }
        None
    }

    /// Deals with an interruption of the instruction at `self.pc`.
    pub fn interrupt(&mut self, interruption: Interruption) -> Option<Ending> {
        Some(match interruption {
            Interruption::Exception(cause) => Ending::Fault(Fault { pc: self.pc, cause }),
            Interruption::End(ending) => ending,
        })
    }

    /// Runs until it is time to pause, or until the instruction at `self.pc` leaves an event.
    #[inline(never)]
    fn run_until_event(&mut self, until_steps: u64, pause_at: &mut dyn FnMut(Address) -> bool) {
        let (mut pc, mut delayed_jump, mut steps_left) = (self.pc, self.delayed_jump, until_steps - self.steps);
        while steps_left > 0 {
            let (execute, fields) = match self.text.slots.get(self.text.index(pc)) {
                Some(&Decoded { execute: Some(execute), fields }) => (execute, fields),
                _ => match self.fetch(pc) {
                    Some(Decoded { execute: Some(execute), fields }) => (execute, fields),
                    _ => break,
                },
            };
            steps_left -= 1;
            pc = match (execute(self, fields, pc), delayed_jump) {
                (Successor::Next, None) => {
                    pc = pc.offset(4);
                    continue;
                }
                (Successor::Jump(target), _) => {
                    // The architecture leaves a jump in a delay slot undefined. Here the first jump wins.
                    delayed_jump.get_or_insert(target);
                    pc = pc.offset(4);
                    continue;
                }
                (Successor::Interrupted, _) => break,
                (_, Some(target)) | (Successor::Resume(target), None) => target,
            };
            delayed_jump = None;
            if pause_at(pc) {
                break;
            }
        }
        (self.pc, self.delayed_jump, self.steps) = (pc, delayed_jump, until_steps - steps_left);
    }

    /// The instruction at `pc`. If no code lies there, this leaves the event.
    #[cold]
    #[inline(never)]
    fn fetch(&mut self, pc: Address) -> Option<Decoded> {
        let Some(word) = self.memory.read(pc, 4).filter(|_| pc.0.is_multiple_of(4) && self.memory.allows(pc, EXECUTE))
        else {
            self.hold(Cause::BadJump.into());
            return None;
        };
        let (decoded, index) = (execute::decode(word, pc), self.text.index(pc));
        // A word that can be written may change, and so is decoded each time.
        if let (Some(slot), false) = (self.text.slots.get_mut(index), self.memory.allows(pc, WRITE)) {
            *slot = decoded;
        }
        Some(decoded)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn hold(&mut self, interruption: Interruption) -> Successor {
        self.event = Some(Event::Interrupted(interruption));
        Successor::Interrupted
    }
}
