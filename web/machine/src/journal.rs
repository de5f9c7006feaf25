//! All that has reached a run from outside, with the step at which it came.
//!
//! A fast-forward keeps no history. But a machine is deterministic, so a second one that gets the same events at the same
//! steps makes the same run, and can record its last steps. That is how one steps back after running flat out.

use mariner_inspect::debug::Storage;

/// About an hour of a game, in some 30 MB.
const MOST_EVENTS: usize = 1 << 20;

#[derive(Clone)]
pub enum Event {
    /// Milliseconds since 1970.
    Time(u64),
    /// `None` ends the input.
    Input(Option<String>),
    /// `None` cancels the dialog.
    Answer(Option<String>),
    Key(u8),
    /// Syscall 12 takes the oldest key that the keyboard holds.
    KeyRead,
    Keypad(Option<u8>),
    Set(Storage, u32),
}

#[derive(Default)]
pub struct Journal {
    events: Vec<(u64, Event)>,
    /// Whether the run can no longer be made again.
    is_lost: bool,
}

impl Journal {
    pub fn record(&mut self, step: u64, event: Event) {
        // No instruction saw the time before.
        if let (Some((last, Event::Time(_))), Event::Time(_)) = (self.events.last(), &event)
            && *last == step
        {
            self.events.pop();
        }
        if self.events.len() == MOST_EVENTS {
            self.lose();
        }
        if !self.is_lost {
            self.events.push((step, event));
        }
    }

    pub fn lose(&mut self) {
        *self = Self { events: Vec::new(), is_lost: true };
    }

    pub fn is_whole(&self) -> bool {
        !self.is_lost
    }

    pub fn get(&self, index: usize) -> Option<&(u64, Event)> {
        self.events.get(index)
    }
}
