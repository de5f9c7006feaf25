//! A translation on a thread of its own.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::emit::Translation;
use crate::options::Error;

const STACK_BYTES: usize = 8 << 20;

/// `None` if nothing was worth translating.
pub type Outcome = Result<Option<Arc<Translation>>, Error>;
pub type Work = Box<dyn FnOnce() -> Outcome + Send>;

pub struct Job(Receiver<Outcome>);

impl Job {
    pub fn start(work: Work) -> Self {
        let (deliver, result) = mpsc::channel();
        let refuse = deliver.clone();
        if let Err(error) = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || drop(deliver.send(work()))) {
            drop(refuse.send(Err(Error::internal(error))));
        }
        Self(result)
    }

    pub fn poll(&self) -> Option<Outcome> {
        self.result_within(Duration::ZERO)
    }

    pub fn wait(self, time: Duration) -> Outcome {
        self.result_within(time).unwrap_or_else(|| Err(Error::Internal(format!("translating took more than {time:?}"))))
    }

    fn result_within(&self, time: Duration) -> Option<Outcome> {
        match self.0.recv_timeout(time) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(Error::Internal("the translator panicked".into()))),
        }
    }
}
