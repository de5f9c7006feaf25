//! Sends MIDI notes to the speaker, to a WAV file, or to both.

mod wav;

use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use mariner_runtime::Ending;
use mariner_runtime::host::Note;
use mariner_runtime::platform::sound::Speaker;

use super::saving::cannot_save;
use crate::synthesiser::{RATE, Synthesiser};
use wav::Wav;

/// How many samples go to the speaker at a time: a hundredth of a second.
const BLOCK: usize = RATE as usize / 100;

/// How many blocks may still be played once the program has ended.
const LONGEST_TAIL: usize = 200;

/// Notes beyond this many that the speaker has not begun are dropped.
const MOST_WAITING: usize = 256;

pub(crate) struct Sound {
    is_heard: bool,
    /// Started by the first note.
    speaker: Option<(SyncSender<Note>, JoinHandle<()>)>,
    file: Option<(String, Wav)>,
}

impl Sound {
    pub fn new(is_heard: bool, path: Option<&str>) -> Result<Self, Ending> {
        let file = path.map(|path| Wav::create(path).map(|wav| (path.into(), wav)).map_err(cannot_save(path)));
        Ok(Self { is_heard, speaker: None, file: file.transpose()? })
    }

    pub fn play(&mut self, note: Note, time: Duration) -> Result<(), Ending> {
        if self.is_heard {
            let (sender, _) = self.speaker.get_or_insert_with(|| {
                let (sender, receiver) = mpsc::sync_channel(MOST_WAITING);
                (sender, thread::spawn(move || perform(&receiver)))
            });
            // This also fails where the machine has no sound.
            let _ = sender.try_send(note);
        }
        self.file.as_mut().map_or(Ok(()), |(path, wav)| wav.play(note, time).map_err(cannot_save(path)))
    }

    /// Lets the last notes ring out.
    pub fn finish(&mut self) -> Result<(), Ending> {
        if let Some((sender, performer)) = self.speaker.take() {
            drop(sender);
            let _ = performer.join();
        }
        self.file.take().map_or(Ok(()), |(path, wav)| wav.finish().map_err(cannot_save(&path)))
    }
}

fn perform(notes: &Receiver<Note>) {
    let Some(mut speaker) = Speaker::open(RATE) else { return };
    let (mut synthesiser, mut tail) = (Synthesiser::default(), 0);
    loop {
        match notes.try_recv() {
            Ok(note) => {
                synthesiser.start(note);
                continue;
            }
            Err(TryRecvError::Disconnected) if synthesiser.remaining() == 0 || tail == LONGEST_TAIL => return,
            Err(TryRecvError::Disconnected) => tail += 1,
            Err(TryRecvError::Empty) => {}
        }
        if !speaker.play(&[(); BLOCK].map(|()| synthesiser.next_sample())) {
            return;
        }
    }
}
