//! Buffered output, with a limit on its size.

use std::io::{self, Write};

use crate::Ending;
use crate::platform::stopping::Backlog;
use crate::platform::streams::Patient;
use crate::platform::terminal;

const BUFFER_BYTES: usize = 32 << 10;

pub(super) struct Output {
    buffer: Backlog,
    /// Without one, the buffer keeps everything.
    sink: Option<Box<dyn Write + Send>>,
    /// The buffer is flushed once it holds this much.
    threshold: usize,
    pub last_flushed: u8,
    /// Once writing has failed, every flush reports it.
    failure: Option<Ending>,
    /// How many more bytes may be written.
    pub allowance: u64,
    /// Whether standard error is written here too.
    pub takes_errors: bool,
}

impl Output {
    pub fn captured() -> Self {
        Self {
            buffer: Backlog::default(),
            sink: None,
            threshold: usize::MAX,
            last_flushed: b'\n',
            failure: None,
            allowance: u64::MAX,
            takes_errors: false,
        }
    }

    pub fn standard(is_terminal: bool) -> Self {
        let threshold = if is_terminal { 1 } else { BUFFER_BYTES };
        Self {
            buffer: Backlog::of_standard_output(),
            sink: Some(terminal::standard_output()),
            threshold,
            ..Self::captured()
        }
    }

    pub fn redirect(&mut self, sink: Box<dyn Write + Send>) {
        let mut buffer = Backlog::default();
        buffer.append(&self.buffer);
        (self.buffer, self.sink, self.threshold) = (buffer, Some(sink), 1);
    }

    pub fn held(&self) -> &[u8] {
        &self.buffer
    }

    pub fn take_mid_line(&mut self) -> bool {
        std::mem::replace(&mut self.last_flushed, b'\n') != b'\n'
    }

    #[inline]
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Ending> {
        let allowed = self.admit(bytes);
        self.buffer.append(allowed);
        if self.buffer.len() >= self.threshold || self.failure.is_some() { self.flush() } else { Ok(()) }
    }

    /// Writes to standard error, in order with the output. Where output is captured, this is dropped.
    pub fn write_error(&mut self, bytes: &[u8]) -> Result<(), Ending> {
        if self.takes_errors {
            return self.write(bytes);
        }
        let allowed = self.admit(bytes);
        let flushed = self.flush();
        if self.sink.is_some() {
            Patient(io::stderr()).write_all(allowed).map_err(Ending::of_output_error)?;
        }
        flushed
    }

    pub fn flush(&mut self) -> Result<(), Ending> {
        if let (Some(sink), Some(&last)) = (&mut self.sink, self.buffer.last()) {
            if let Err(error) = self.buffer.drain(|bytes| sink.write_all(bytes).and_then(|()| sink.flush())) {
                self.failure = Some(Ending::of_output_error(error));
            }
            self.last_flushed = last;
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// The part of `bytes` that fits within the allowance, which it uses up.
    #[inline]
    fn admit<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        let count = self.allowance.min(bytes.len() as u64);
        self.allowance -= count;
        if count < bytes.len() as u64 {
            self.failure = Some(Ending::OutputLimit);
        }
        &bytes[..count as usize]
    }
}
