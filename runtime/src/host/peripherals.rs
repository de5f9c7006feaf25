//! What a screen, a keyboard and a speaker need to hear from a running program.

use std::time::Duration;

use crate::{Cause, Ending, mips};

/// The memory that a display shows a part of.
#[derive(Clone, Copy)]
pub enum Video<'a> {
    Mips(&'a mips::Memory),
    Marie(&'a [u16]),
}

/// A MIDI note. Pitch, instrument and volume are below 128.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Note {
    pub pitch: u8,
    pub length: Duration,
    pub instrument: u8,
    pub volume: u8,
}

impl Note {
    /// From `$a0` to `$a3`, with MARS's default for each value that is out of range.
    pub(crate) fn from_arguments([pitch, milliseconds, instrument, volume]: [u32; 4]) -> Self {
        let or = |value: u32, default| if value < 128 { value as u8 } else { default };
        let length = Duration::from_millis(u64::try_from(milliseconds as i32).unwrap_or(1000));
        Self { pitch: or(pitch, 60), length, instrument: or(instrument, 0), volume: or(volume, 100) }
    }
}

/// What has become of a dialog, one of syscalls 50 to 59.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dialog {
    /// Nothing shows it, so its message is printed and its answer read as input.
    OnConsole,
    /// The run [waits](super::Host::wait), and asks again when it is resumed.
    Open,
    /// With the text that would have been typed.
    Answered(String),
    Cancelled,
}

pub trait Peripherals: Send {
    /// Takes the place of the clock's own sleep. One that must not block can have the run [wait](super::Host::wait).
    fn sleep(&mut self, machine: &mut mips::Machine, duration: Duration) -> Result<(), Ending>;

    /// The program is about to read input: one character, or else a line.
    fn expect_input(&mut self, video: Video, clock: super::Clock, is_one_character: bool);

    fn has_script(&self) -> bool {
        false
    }

    /// Waits for the script's next key, or for its keys up to Enter. An error is the script's end.
    fn type_script(&mut self, _clock: &mut super::Clock, _is_one_character: bool) -> Result<Vec<u8>, Ending> {
        Ok(Vec::new())
    }

    fn play(&mut self, note: Note, clock: super::Clock);

    /// Milliseconds since 1970, in place of the clock's.
    fn time(&mut self) -> Option<u64> {
        None
    }

    /// `$v0` says which kind of dialog it is.
    fn dialog(&mut self, _machine: &mips::Machine, _message: &[u8]) -> Dialog {
        Dialog::OnConsole
    }

    /// The program has written a digit of the Digital Lab Sim.
    fn show_lab(&mut self, _lab: mips::Lab) {}

    /// The keyboard device looks for a new key. `has_unread` says that the last one is still waiting.
    fn poll_key(&mut self, machine: &mut mips::Machine, has_unread: bool) -> Result<Option<u8>, Cause>;
}
