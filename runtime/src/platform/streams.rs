//! The standard streams, in whatever state another process has left them.

use std::io::{self, ErrorKind, Read, Write};

/// As `eprintln!`, but with no panic if standard error is closed or full. There is nowhere to report that.
#[macro_export]
macro_rules! say {
    ($($arguments:tt)*) => {
        $crate::platform::streams::say(format_args!("{}\n", format_args!($($arguments)*)))
    };
}

/// Writes to standard error, if it can.
pub fn say(text: impl std::fmt::Display) {
    let _ = Patient(io::stderr()).write_all(text.to_string().as_bytes());
}

/// Waits for a stream that is not ready, even if it is non-blocking, as Node.js and ssh can leave one.
pub struct Patient<S>(pub S);

impl<S: system::Stream> Patient<S> {
    fn retry<T>(&mut self, is_write: bool, mut act: impl FnMut(&mut S) -> io::Result<T>) -> io::Result<T> {
        loop {
            match act(&mut self.0) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => system::wait(&self.0, is_write),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }
}

impl<S: Read + system::Stream> Read for Patient<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.retry(false, |stream| stream.read(buffer))
    }
}

impl<S: Write + system::Stream> Write for Patient<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.retry(true, |stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.retry(true, S::flush)
    }
}

#[cfg(unix)]
mod system {
    pub use std::os::fd::AsFd as Stream;

    use rustix::event::{PollFd, PollFlags, poll};

    /// A failure is left for the next read or write to report.
    pub fn wait(stream: &impl Stream, is_write: bool) {
        let _ = poll(&mut [PollFd::new(stream, if is_write { PollFlags::OUT } else { PollFlags::IN })], None);
    }
}

/// Elsewhere a standard stream always blocks.
#[cfg(not(unix))]
mod system {
    pub trait Stream {}

    impl<S> Stream for S {}

    pub fn wait(_: &impl Stream, _is_write: bool) {}
}
