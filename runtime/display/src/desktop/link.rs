//! What the guest's thread shares with the screen's and standard input's: frames one way, and keys the other.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use mariner_runtime::Ending;
use mariner_runtime::platform::streams::Patient;

use crate::Picture;
use crate::keys::{BACKSPACE, CONTROL_D, DELETE, ESCAPE, KeyQueue};

/// Standard input is read no further ahead than this.
const MOST_BUFFERED: usize = 64 << 10;

/// How late a condition variable may wake. Windows's keeps the system's tick, though its plain sleep does not.
const WAKING_ERROR: Duration = Duration::from_millis(if cfg!(windows) { 16 } else { 0 });

#[derive(Default)]
pub(crate) struct Shared {
    /// The latest frame, until the screen takes it.
    pub frame: Option<Picture>,
    /// Keys as they are pressed, in a window or on a terminal.
    pub typed: KeyQueue,
    /// The same keys, and clicks, for the Digital Lab Sim.
    pub keypad: KeyQueue,
    /// Whether there is a window or a terminal to press them in.
    pub has_keyboard: bool,
    /// Standard input when it is a file, a pipe or whole lines.
    pub piped: VecDeque<u8>,
    pub piped_has_ended: bool,
    /// Whether the program is reading one character, which then needs no Enter.
    pub wants_one_key: bool,
    /// Set when the user ends the run.
    pub quit: Option<Ending>,
    /// Whether the run is over and its files are complete.
    pub is_finished: bool,
}

pub(crate) struct Link {
    shared: Mutex<Shared>,
    changed: Condvar,
    start: Instant,
    reading: Once,
}

impl Link {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            shared: Mutex::default(),
            changed: Condvar::new(),
            start: Instant::now(),
            reading: Once::new(),
        })
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    pub fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the shared state, and wakes whoever waits on it.
    pub fn update<T>(&self, change: impl FnOnce(&mut Shared) -> T) -> T {
        let result = change(&mut self.lock());
        self.changed.notify_all();
        result
    }

    pub fn press(&self, key: u8) {
        self.press_keypad(key);
        self.update(|shared| shared.typed.push(self.elapsed(), if key == b'\r' { b'\n' } else { key }));
    }

    pub fn press_keypad(&self, key: u8) {
        self.lock().keypad.push(self.elapsed(), key);
    }

    pub fn quit(&self, ending: Ending) {
        self.update(|shared| _ = shared.quit.get_or_insert(ending));
    }

    /// Waits until `is_ready` holds, the user ends the run, or `timeout` has passed.
    pub fn wait(&self, timeout: Duration, is_ready: impl Fn(&Shared) -> bool) -> MutexGuard<'_, Shared> {
        let waits = |shared: &mut Shared| shared.quit.is_none() && !is_ready(shared);
        let (start, roughly) = (Instant::now(), timeout.saturating_sub(WAKING_ERROR));
        let mut shared = self.lock();
        if !roughly.is_zero() {
            shared = self.changed.wait_timeout_while(shared, roughly, waits).unwrap_or_else(PoisonError::into_inner).0;
        }
        while waits(&mut shared)
            && let Some(left) = timeout.checked_sub(start.elapsed())
        {
            drop(shared);
            std::thread::sleep(left.min(Duration::from_millis(2)));
            shared = self.lock();
        }
        shared
    }

    /// Starts to read standard input, as pressed keys or as piped bytes, unless that has begun.
    ///
    /// A read cannot be called off, so the thread is left to end with the process.
    pub fn read_standard_input(self: &Arc<Self>, as_keys: bool) {
        self.reading.call_once(|| {
            let link = Arc::clone(self);
            std::thread::spawn(move || {
                let mut buffer = [0; 4096];
                while let Ok(count @ 1..) = Patient(io::stdin()).read(&mut buffer) {
                    link.receive(&buffer[..count], as_keys);
                }
                link.update(|shared| {
                    (shared.piped_has_ended, shared.has_keyboard) = (true, shared.has_keyboard && !as_keys)
                });
            });
        });
    }

    fn receive(&self, bytes: &[u8], as_keys: bool) {
        if as_keys {
            return plain_keys(bytes).into_iter().for_each(|key| self.press(key));
        }
        while self.lock().piped.len() > MOST_BUFFERED {
            std::thread::sleep(Duration::from_millis(10));
        }
        self.update(|shared| shared.piped.extend(bytes));
    }
}

/// What a terminal sent, without the sequences of arrows and function keys, which MARS does not pass on.
fn plain_keys(mut bytes: &[u8]) -> Vec<u8> {
    let mut keys = Vec::new();
    loop {
        bytes = match bytes {
            [] => return keys,
            [ESCAPE, b'[' | b'O', rest @ ..] => {
                &rest[rest.iter().position(|byte| *byte >= b'@').map_or(rest.len(), |last| last + 1)..]
            }
            [key, rest @ ..] => {
                keys.push(if *key == DELETE { BACKSPACE } else { *key });
                rest
            }
        };
    }
}

/// The input of the program's syscalls: piped bytes as they are, or typed keys as echoed, editable lines.
pub(crate) struct LineInput {
    link: Arc<Link>,
    line: Vec<u8>,
    finished: VecDeque<u8>,
}

impl LineInput {
    pub fn new(link: Arc<Link>) -> Self {
        Self { link, line: Vec::new(), finished: VecDeque::new() }
    }

    /// Takes in what comes next, and says whether more may follow.
    fn gather(&mut self) -> bool {
        let has_ended = |shared: &Shared| shared.piped_has_ended && !shared.has_keyboard;
        let has_news = |shared: &Shared| !shared.piped.is_empty() || !shared.typed.is_empty() || has_ended(shared);
        let mut shared = self.link.wait(Duration::from_secs(60), has_news);
        if !shared.piped.is_empty() {
            self.finished.append(&mut shared.piped);
            return true;
        }
        let (key, is_whole_line) = (shared.typed.take_oldest(), shared.wants_one_key);
        let goes_on = shared.quit.is_none() && (key.is_some() || !has_ended(&shared));
        drop(shared);
        match key {
            Some(CONTROL_D) if self.line.is_empty() => return false,
            Some(BACKSPACE) => self.line.pop().into_iter().for_each(|_| echo(b"\x08 \x08")),
            Some(key) => self.enter(key, is_whole_line),
            None => {}
        }
        goes_on
    }

    fn enter(&mut self, key: u8, is_whole_line: bool) {
        echo(&[key]);
        self.line.extend(Some(key).filter(|key| *key != b'\n'));
        if key == b'\n' || is_whole_line {
            self.finished.extend(self.line.drain(..).chain([b'\n']));
        }
    }
}

impl Read for LineInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.link.read_standard_input(false);
        while self.finished.is_empty() && self.gather() {}
        self.finished.read(buffer)
    }
}

/// Typing shows on standard error, since standard output is the program's alone.
fn echo(bytes: &[u8]) {
    let _ = io::stderr().write_all(bytes);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrow_keys_are_dropped_and_escape_is_kept() {
        assert_eq!(plain_keys(b"a\x1b[Ab\x1b[1;5C\x1bOP\x7f\x1b"), b"ab\x08\x1b");
    }
}
