//! Work on a thread of its own.

use std::mem::ManuallyDrop;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use mariner_runtime::platform::{process, signals};

use crate::options::Error;

const STACK_BYTES: usize = 8 << 20;

pub struct Job<T> {
    result: ManuallyDrop<Receiver<Result<T, Error>>>,
    forks: u32,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce() -> Result<T, Error> + Send + 'static) -> Self {
        let (deliver, result) = mpsc::channel();
        let refuse = deliver.clone();
        let spawn = || thread::Builder::new().stack_size(STACK_BYTES).spawn(move || drop(deliver.send(work())));
        if let Err(error) = signals::blocked(spawn) {
            drop(refuse.send(Err(Error::internal(error))));
        }
        Self { result: ManuallyDrop::new(result), forks: process::forks() }
    }

    pub fn result(&self) -> Option<Result<T, Error>> {
        self.result_within(Duration::ZERO)
    }

    /// A job that takes longer than `patience` is given up on, and its thread is left to end by itself.
    pub fn wait(&self, patience: Duration) -> Result<T, Error> {
        let late = || Err(Error::Internal(format!("translating took more than {patience:?}")));
        self.result_within(patience).unwrap_or_else(late)
    }

    fn result_within(&self, time: Duration) -> Option<Result<T, Error>> {
        match self.result.recv_timeout(time) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(Error::Internal("the translator panicked".into()))),
        }
    }
}

impl<T> Job<T> {
    /// Whether the guest has forked since, and this is the child, which does not have the job's thread.
    pub fn is_lost(&self) -> bool {
        self.forks != process::forks()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        // A lost thread may have been in the middle of sending, and dropping the receiver would wait for it.
        if !self.is_lost() {
            // SAFETY: the receiver is not used again.
            unsafe { ManuallyDrop::drop(&mut self.result) };
        }
    }
}
