//! The program's side of the console, display, keyboard, speaker and dialogs. Each keeps a bounded state, which the
//! page collects when it is ready for it.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use mariner_display::{Canvas, DelayLoop, IdleWatch, KeyQueue, Moment, Shutter, Synthesiser, video};
use mariner_runtime::host::{Clock, Dialog, Note, Peripherals, Video};
use mariner_runtime::mips::{Register, Service};
use mariner_runtime::{Cause, Ending, Machine, mips};

use crate::answer::{self, DialogKind};

/// Of the output since the page last fetched it, no more than this many bytes are kept.
const MOST_OUTPUT: usize = 256 << 10;
const LONGEST_MESSAGE: usize = 4096;
const MOST_SAMPLES: usize = 1 << 15;

/// State that both the machine's host and the page's requests reach.
#[derive(Default)]
pub struct Shared<T>(Arc<Mutex<T>>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Shared<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub struct Devices {
    /// Since 1970. It stands still during a slice.
    pub now: Duration,
    pub shows_dialogs: bool,
    /// A run that is being made again is neither heard nor waited for.
    pub is_replaying: bool,
    /// The step of the syscall that sleeps, and when it wakes.
    pub sleep: Option<(u64, Duration)>,
    pub dialog: Option<answer::Dialog>,
    pub answer: Option<Dialog>,
    pub keys: KeyQueue,
    pub canvas: Option<Canvas>,
    /// Whether the page shows the display. Frames are costly, and are taken only then.
    pub is_watched: bool,
    pub has_new_frame: bool,
    pub waits_by_counting: bool,
    shutter: Shutter,
    idle: IdleWatch,
    /// The loop that the last slice ended in.
    delay_loop: Option<DelayLoop>,
    synthesiser: Synthesiser,
    output: VecDeque<u8>,
    dropped: usize,
}

/// What a run can observe of the devices.
pub struct Observed {
    sleep: Option<(u64, Duration)>,
    dialog: Option<answer::Dialog>,
    answer: Option<Dialog>,
    keys: KeyQueue,
}

impl Devices {
    /// Takes away all that the run can observe, and keeps what only the user does.
    pub fn begin_replay(&mut self) -> Observed {
        self.is_replaying = true;
        let keys = std::mem::take(&mut self.keys);
        Observed { sleep: self.sleep.take(), dialog: self.dialog.take(), answer: self.answer.take(), keys }
    }

    pub fn abandon_replay(&mut self, Observed { sleep, dialog, answer, keys }: Observed) {
        (self.sleep, self.dialog, self.answer, self.keys) = (sleep, dialog, answer, keys);
        self.is_replaying = false;
    }

    pub fn take_frame(&mut self, video: Video) {
        self.shutter.last_taken = Some(self.now);
        self.has_new_frame |= self.is_watched && self.canvas.as_mut().is_some_and(|canvas| canvas.refresh(video));
    }

    fn offer_frame(&mut self, moment: Moment, video: Video) {
        if !self.is_replaying && self.shutter.offer(moment, self.now) {
            self.take_frame(video);
        }
    }

    pub fn polls_keys(&self) -> bool {
        self.shutter.last(Moment::Poll).is_some()
    }

    pub fn is_ringing(&self) -> bool {
        self.synthesiser.remaining() > 0
    }

    pub fn silence(&mut self) {
        self.synthesiser = Synthesiser::default();
    }

    /// Offers a frame at the end of a slice, and says whether the program only waits for a key.
    pub fn after_slice(&mut self, machine: &Machine) -> bool {
        let Machine::Mips(mips) = machine else {
            self.offer_frame(Moment::Slice, video(machine));
            return false;
        };
        let before = std::mem::replace(&mut self.delay_loop, DelayLoop::around(mips));
        let delay = self.delay_loop.filter(|&now| Some(now) == before);
        let never_sleeps = self.shutter.last(Moment::Pause).is_none();
        self.waits_by_counting |= delay.is_some_and(|delay| delay.counts) && never_sleeps && self.polls_keys();
        self.offer_frame(if delay.is_some() { Moment::Delay } else { Moment::Slice }, video(machine));
        self.shutter.last(Moment::Poll) == Some(self.now) && self.idle.mips_is_idle(mips)
    }

    /// The output since the last call, and how many bytes before it were dropped.
    pub fn take_output(&mut self) -> (String, usize) {
        let bytes = self.output.make_contiguous();
        // A character whose bytes have not all been printed waits for the rest.
        let last = bytes.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
        let is_unfinished = str::from_utf8(last).is_err_and(|error| error.error_len().is_none());
        let length = bytes.len() - if is_unfinished { last.len() } else { 0 };
        let text = String::from_utf8_lossy(&bytes[..length]).into_owned();
        self.output.drain(..length);
        (text, std::mem::take(&mut self.dropped))
    }

    /// The frame as RGBA if it is new, and up to `samples` of sound.
    pub fn take_media(&mut self, samples: usize) -> (Vec<u8>, Vec<u8>) {
        let canvas = self.canvas.as_ref().filter(|_| self.is_watched && std::mem::take(&mut self.has_new_frame));
        let pixels = canvas.map_or(&[][..], |canvas| &canvas.frame.pixels);
        let count = self.synthesiser.remaining().min(samples.min(MOST_SAMPLES) as u64);
        (
            pixels.iter().flat_map(|colour| (colour << 8 | 0xff).to_be_bytes()).collect(),
            (0..count).flat_map(|_| self.synthesiser.next_sample().to_le_bytes()).collect(),
        )
    }
}

impl Write for Shared<Devices> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let devices = &mut *self.lock();
        if !devices.is_replaying {
            let excess = (devices.output.len() + bytes.len()).saturating_sub(MOST_OUTPUT);
            let held = excess.min(devices.output.len());
            devices.output.drain(..held);
            devices.output.extend(&bytes[excess - held..]);
            devices.dropped = devices.dropped.saturating_add(excess);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Peripherals for Shared<Devices> {
    fn sleep(&mut self, machine: &mut mips::Machine, duration: Duration) -> Result<(), Ending> {
        let devices = &mut *self.lock();
        let resumed = devices.sleep.take().filter(|(step, _)| *step == machine.steps);
        let wakes_at = resumed.map_or(devices.now + duration, |(_, time)| time);
        if devices.is_replaying || devices.now >= wakes_at {
            return Ok(());
        }
        if resumed.is_none() {
            devices.offer_frame(Moment::Pause, Video::Mips(&machine.memory));
        }
        devices.shutter.note(Moment::Pause, wakes_at);
        devices.sleep = Some((machine.steps, wakes_at));
        Err(machine.host.wait())
    }

    /// A view of a machine that waits takes a frame anyway.
    fn expect_input(&mut self, _: Video, _: Clock, _: bool) {}

    fn play(&mut self, note: Note, _: Clock) {
        let mut devices = self.lock();
        // Syscall 33 comes here again each time that it checks whether its note is over.
        if !devices.is_replaying && devices.sleep.is_none() {
            devices.synthesiser.start(note);
        }
    }

    fn poll_key(&mut self, machine: &mut mips::Machine, has_unread: bool) -> Result<Option<u8>, Cause> {
        let devices = &mut *self.lock();
        devices.offer_frame(Moment::Poll, Video::Mips(&machine.memory));
        Ok(devices.keys.take(devices.now, has_unread))
    }

    fn time(&mut self) -> Option<u64> {
        Some(self.lock().now.as_millis() as u64)
    }

    fn dialog(&mut self, machine: &mips::Machine, message: &[u8]) -> Dialog {
        use Service::*;
        let mut devices = self.lock();
        devices.dialog = None;
        if !devices.shows_dialogs {
            return Dialog::OnConsole;
        }
        devices.answer.take().unwrap_or_else(|| {
            let kind = match Service::from_number(machine.get(Register::V0)) {
                Some(Confirm) => DialogKind::Confirm,
                Some(AskInt | AskFloat | AskDouble | AskString) => DialogKind::Ask,
                _ => DialogKind::Tell,
            };
            let message = message.iter().take(LONGEST_MESSAGE).copied().map(char::from).collect();
            devices.dialog = Some(answer::Dialog { kind, message });
            Dialog::Open
        })
    }
}
