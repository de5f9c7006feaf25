//! Runs translated code: the contract with the translator, and the trampoline between that code and the interpreter.

mod code;
mod context;
mod driver;
mod executable;
mod identity;
mod state;
mod tables;
mod tally;
mod watch;

pub use code::Code;
pub use context::*;
pub use driver::Until;
pub use executable::{Advance, Launch, Payload, Play, main};
#[doc(hidden)]
pub use identity::Identity;
pub use tables::{COMMONEST, Counting, Entry, FaultKind, FunctionTable, Mark, Site, Tables};
pub use tally::Tally;
#[doc(hidden)]
pub use watch::{Stretch, Watch};
