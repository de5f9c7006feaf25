//! Runs translated code: the contract with the translator, and the door between that code and the interpreter.

mod code;
mod context;
mod driver;
mod executable;
mod state;
mod tables;

pub use code::Code;
pub use context::*;
pub use driver::{Tally, Until};
pub use executable::{Advance, Launch, Payload, Play, main};
pub use tables::{Counting, Entry, FaultKind, FunctionTable, Mark, Site, Tables};
