//! The world as a guest sees it: input, output, files, the clock and the random seed.

mod clock;
mod files;
mod input;
mod output;
mod peripherals;
mod rehearsal;
mod sandbox;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub use clock::Clock;
pub(crate) use files::{Files, NEW_FILE_COST};
pub use files::{Folder, OpenMode, Stream};
pub use peripherals::{Dialog, Note, Peripherals, Video};
pub use sandbox::Sandbox;

use crate::Ending;
use input::Input;
use output::Output;
use rehearsal::Rehearsal;

/// How much a guest may write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// To standard output and standard error together.
    pub output_bytes: u64,
    /// To all files together.
    pub file_bytes: u64,
}

/// What a compiled program can learn or take beside its streams and files.
#[derive(Default)]
pub(crate) struct Surroundings {
    has_environment: bool,
    /// Which of the three standard streams are terminals.
    pub terminals: [bool; 3],
    pub memory_bytes: Option<u64>,
    pub process: Option<WholeProcess>,
}

/// How this process was started, for a Linux guest that is to have all of it.
pub enum WholeProcess {
    /// By `mariner run`. This command, with a file and arguments added, runs another MIPS executable in the same way.
    Run { launcher: Vec<OsString> },
    /// As a built executable, under this name.
    Built { name: OsString },
}

/// How much memory a compiled program may map on a host that has limits.
const LIMITED_MEMORY_BYTES: u64 = 256 << 20;

pub struct Host {
    pub(crate) surroundings: Surroundings,
    input: Input,
    output: Output,
    pub(crate) files: Files,
    pub clock: Clock,
    /// Seeds the random streams that the program does not.
    pub seed: Option<i64>,
    pub peripherals: Option<Box<dyn Peripherals>>,
    /// After this, a syscall ends the run. One can take milliseconds, so counting steps does not bound the time.
    pub deadline: Option<Instant>,
    /// Set this, as from a signal handler, to have the deadline pass now. It also cuts a sleep short.
    pub interrupt: Option<Arc<AtomicBool>>,
    /// Whether a person types the input, and so can be asked again. [`Host::read_from`] clears it.
    pub is_interactive: bool,
}

impl Host {
    /// The process's own streams, files and clock.
    pub fn standard() -> Self {
        let terminals = [io::stdin().is_terminal(), io::stdout().is_terminal(), io::stderr().is_terminal()];
        let surroundings = Surroundings { has_environment: true, terminals, ..Surroundings::default() };
        let host = Self::new(Input::standard(), Output::standard(terminals[1]));
        Self { surroundings, is_interactive: terminals[0], ..host }
    }

    /// A host whose runs repeat exactly: the clock is virtual, the seed is 0, and [`Host::captured`] has the output.
    pub fn in_memory(input: impl Into<Vec<u8>>) -> Self {
        Self::new(Input::from_bytes(input.into()), Output::captured()).with_virtual_clock().with_seed(Some(0))
    }

    fn new(input: Input, output: Output) -> Self {
        Self {
            input,
            output,
            surroundings: Surroundings::default(),
            files: Files::default(),
            clock: Clock::Real,
            seed: None,
            peripherals: None,
            deadline: None,
            interrupt: None,
            is_interactive: false,
        }
    }

    pub fn with_seed(self, seed: Option<i64>) -> Self {
        Self { seed, ..self }
    }

    pub fn with_virtual_clock(self) -> Self {
        Self { clock: Clock::Virtual(Duration::ZERO), ..self }
    }

    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.output.allowance = limits.output_bytes;
        self.files.allowance = limits.file_bytes;
        self.surroundings.memory_bytes = Some(LIMITED_MEMORY_BYTES);
        self
    }

    /// On Unix, and outside a sandbox, gives a Linux guest this process's descriptors, signals and children. The
    /// process can then fork, be replaced or end in any system call.
    pub fn with_whole_process(mut self, process: WholeProcess) -> Self {
        self.surroundings.process = Some(process);
        self
    }

    pub fn with_sandbox(mut self, sandbox: Sandbox) -> Self {
        self.files.sandbox = Some(sandbox);
        self
    }

    /// Takes the guest's files from `folder`, and none from the disk.
    pub fn with_folder(mut self, folder: Box<dyn Folder>) -> Self {
        self.files.folder = Some(folder);
        self
    }

    /// Makes a run that leaves the disk as it was. A source program changes copies of its files, which are kept in
    /// `folder`. A process ends with [`Ending::FileLimit`] when it is about to change anything.
    pub fn rehearsing_in(mut self, folder: std::path::PathBuf) -> Self {
        self.files.rehearsal = Some(Rehearsal::new(folder));
        self
    }

    /// Behaves as the console of MARS's window: standard error goes with the output, and syscall 12 takes one key.
    pub fn with_console_window(mut self) -> Self {
        (self.output.takes_errors, self.input.has_single_keys) = (true, true);
        self
    }

    pub(crate) fn has_single_keys(&self) -> bool {
        self.input.has_single_keys
    }

    /// Pauses the run as a read with no input does, once the syscall under way has failed with the result. That
    /// syscall must have changed nothing yet, for it begins afresh when the run is resumed.
    pub fn wait(&mut self) -> Ending {
        self.input.is_waiting = true;
        Ending::Suspended
    }

    /// Lets input arrive through [`Host::feed`], after what an in-memory host was made with. A read that finds too
    /// little then pauses the run, which only the interpreter can do: run the machine with a [`Driver`].
    ///
    /// [`Driver`]: crate::driver::Driver
    pub fn with_open_input(mut self) -> Self {
        self.open_input();
        self
    }

    pub fn open_input(&mut self) {
        self.input.is_open = true;
    }

    pub fn with_errors_in_output(mut self) -> Self {
        self.output.takes_errors = true;
        self
    }

    /// Adds to the input.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.input.feed(bytes);
    }

    /// Says that nothing more will be fed, so that reads stop waiting.
    pub fn end_input(&mut self) {
        (self.input.is_open, self.input.is_waiting) = (false, false);
    }

    /// Whether the run has paused before a read, because its input has not all come.
    pub fn is_waiting(&self) -> bool {
        self.input.is_waiting
    }

    /// The run goes on, perhaps from another place. A read that still lacks its input will wait again.
    pub(crate) fn resume(&mut self) {
        self.input.is_waiting = false;
    }

    pub(crate) fn has_open_input(&self) -> bool {
        self.input.is_open
    }

    /// Starts to wait, unless the input that has come `is_enough` for a read, or is all there will be.
    ///
    /// Each read calls this before it changes anything. The interpreter takes back an instruction that fails while the
    /// host waits, and begins it afresh when the run is resumed.
    pub(crate) fn await_input(&mut self, is_enough: impl FnOnce(&[u8]) -> bool) -> Result<(), Ending> {
        self.input.is_waiting = self.input.is_open && !is_enough(self.input.buffered());
        if self.input.is_waiting { Err(Ending::Suspended) } else { Ok(()) }
    }

    /// Each variable as `NAME=value`. A guest in a sandbox, or on an in-memory host, is shown none.
    pub(crate) fn environment(&self) -> Vec<Vec<u8>> {
        let variables = (self.surroundings.has_environment && self.files.sandbox.is_none()).then(std::env::vars_os);
        let joined =
            |(name, value): (OsString, OsString)| [name.as_encoded_bytes(), b"=", value.as_encoded_bytes()].concat();
        variables.into_iter().flatten().map(joined).collect()
    }

    /// Takes input from `source` from now on.
    pub fn read_from(&mut self, source: Box<dyn Read + Send>) {
        (self.input, self.is_interactive) = (Input::new(source), false);
    }

    /// Sends each piece of output to `sink` from now on, as soon as it is printed.
    pub fn write_to(&mut self, sink: Box<dyn Write + Send>) {
        self.output.redirect(sink);
    }

    #[inline]
    pub fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.interrupt.as_ref().is_some_and(|interrupt| interrupt.load(Ordering::Relaxed))
    }

    pub(crate) fn sleep(&mut self, mut duration: Duration) -> Result<(), Ending> {
        const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
        while self.interrupt.is_some() && duration > BETWEEN_LOOKS {
            self.clock.sleep(BETWEEN_LOOKS);
            duration -= BETWEEN_LOOKS;
            if self.is_overdue() {
                return Err(Ending::TimeLimit);
            }
        }
        self.clock.sleep(duration);
        Ok(())
    }

    /// What a script of keys types for a read: one key, or else a line. Input from a file or a pipe comes first.
    pub(crate) fn scripted_keys(&mut self, is_one_character: bool) -> Result<Vec<u8>, Ending> {
        let has_script = self.peripherals.as_ref().is_some_and(|peripherals| peripherals.has_script());
        if !has_script || !self.input.buffered().is_empty() || !self.is_interactive && self.peek_byte()?.is_some() {
            return Ok(Vec::new());
        }
        self.peripherals.as_mut().map_or(Ok(Vec::new()), |it| it.type_script(&mut self.clock, is_one_character))
    }

    /// Why a file failed the guest through no fault of its own, such as a full disk. The guest saw only -1.
    pub fn file_failure(&self) -> Option<&io::Error> {
        self.files.failure.as_ref()
    }

    /// Closes every file that the guest has open, so that another run can use this host.
    pub fn close_files(&mut self) {
        self.files.close_all();
    }

    /// All that the guest printed, on an in-memory host.
    pub fn captured(&self) -> &[u8] {
        self.output.held()
    }

    /// Whether the output, once flushed, left a line unfinished. The caller is taken to finish it on the screen.
    pub fn take_mid_line(&mut self) -> bool {
        self.output.take_mid_line()
    }

    /// Takes note of the last byte that a guest has written to standard output by itself.
    #[cfg(unix)]
    pub(crate) fn note_printed(&mut self, last: u8) {
        self.output.last_flushed = last;
    }

    #[inline]
    pub fn print(&mut self, bytes: &[u8]) -> Result<(), Ending> {
        self.output.write(bytes)
    }

    /// Prints bytes as the Latin-1 characters that MARS takes them for.
    pub(crate) fn print_latin1(&mut self, bytes: &[u8]) -> Result<(), Ending> {
        if bytes.is_ascii() {
            return self.print(bytes);
        }
        self.print(latin1(bytes).as_bytes())
    }

    pub(crate) fn print_decimal(&mut self, value: i32) -> Result<(), Ending> {
        self.print(itoa::Buffer::new().format(value).as_bytes())
    }

    /// Prints the low `count` digits of `value` in the base that `alphabet` spells, a power of two.
    pub(crate) fn print_digits(&mut self, value: u32, count: usize, alphabet: &[u8]) -> Result<(), Ending> {
        let bits = alphabet.len().ilog2() as usize;
        let mut text = [0; 32];
        for (place, digit) in text[..count].iter_mut().rev().enumerate() {
            *digit = alphabet[(value >> (place * bits)) as usize & (alphabet.len() - 1)];
        }
        self.print(&text[..count])
    }

    pub(crate) fn print_error(&mut self, bytes: &[u8]) -> Result<(), Ending> {
        self.output.write_error(bytes)
    }

    pub fn flush(&mut self) -> Result<(), Ending> {
        self.output.flush()
    }

    /// The next byte of input, left in place. Output is flushed before waiting, so that a prompt shows.
    pub(crate) fn peek_byte(&mut self) -> Result<Option<u8>, Ending> {
        loop {
            if let Some(byte) = self.input.peek() {
                return Ok(Some(byte));
            }
            self.output.flush()?;
            if !self.input.refill() {
                return Ok(None);
            }
        }
    }

    /// Drops the input that has arrived: at a terminal, the rest of the line.
    pub(crate) fn skip_buffered(&mut self) {
        while self.input.peek().is_some() {
            self.input.advance();
        }
    }

    pub(crate) fn read_byte(&mut self) -> Result<Option<u8>, Ending> {
        Ok(self.peek_byte()?.inspect(|_| self.input.advance()))
    }

    /// The next line without its LF, CR or CR LF, or `None` at the end of input.
    pub fn read_line(&mut self) -> Result<Option<String>, Ending> {
        if self.peek_byte()?.is_none() {
            return Ok(None);
        }
        let mut line = Vec::new();
        while !self.input.take_line(&mut line) && self.peek_byte()?.is_some() {}
        // A service stores each character as a byte, so a line that is not UTF-8 arrives as it was.
        Ok(Some(String::from_utf8(line).unwrap_or_else(|error| latin1(error.as_bytes()))))
    }

    /// Up to `most` bytes: as many as have arrived, after waiting for the first.
    pub(crate) fn read_bytes(&mut self, most: usize) -> Result<Vec<u8>, Ending> {
        let mut bytes = Vec::new();
        while bytes.len() < most && (bytes.is_empty() || self.input.may_have_more()) {
            let Some(byte) = self.read_byte()? else { break };
            bytes.push(byte);
        }
        Ok(bytes)
    }

    /// Lets a display show `video` before the program waits for input.
    pub(crate) fn expect_input(&mut self, video: Video, is_one_character: bool) {
        if let Some(peripherals) = &mut self.peripherals {
            peripherals.expect_input(video, self.clock, is_one_character);
        }
    }
}

pub(crate) fn latin1(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| char::from(byte)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_ends_at_lf_cr_cr_lf_or_the_end_of_input() {
        let mut host = Host::in_memory("a\nb\rc\r\n\nd");
        let lines: Vec<_> = std::iter::from_fn(|| host.read_line().unwrap()).collect();
        assert_eq!(lines, ["a", "b", "c", "", "d"]);
    }

    #[test]
    fn cr_lf_may_arrive_in_two_pieces() {
        let mut host = Host::in_memory("");
        host.read_from(Box::new(b"a\r".chain(&b"\nb\n"[..])));
        let lines: Vec<_> = std::iter::from_fn(|| host.read_line().unwrap()).collect();
        assert_eq!(lines, ["a", "b"]);
    }

    #[test]
    fn output_is_cut_at_its_limit() {
        let mut host = Host::in_memory("").with_limits(Limits { output_bytes: 12, file_bytes: 0 });
        assert_eq!(host.print_decimal(i32::MIN), Ok(()));
        assert_eq!(host.print(b"abc"), Err(Ending::OutputLimit));
        assert_eq!(host.captured(), b"-2147483648a");
    }
}
