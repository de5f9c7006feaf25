//! Runs translated code: the contract with the translator, and the hand-overs between that code and the interpreter.

mod code;
mod context;
mod executable;
mod exit;
mod fuel;
mod profile;
mod run;
mod space;
mod tables;

pub use code::Code;
pub use context::*;
pub use executable::{Launch, Payload, Play, main};
pub use fuel::Fuel;
pub use profile::Profile;
pub use tables::*;
