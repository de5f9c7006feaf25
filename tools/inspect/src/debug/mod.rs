//! The debugger. A [`Session`] takes [`Command`]s and answers with data; [`Debugger`] is its front end for a terminal.
//!
//! A front end that cannot block sets [`Session::pause_after`], gives the machine
//! [open input](mariner_runtime::Host::with_open_input), and sends [`Command::Resume`] to go on after either pause.

mod command;
mod condition;
mod data_path;
mod goal;
mod history;
mod kernel;
mod labels;
mod moving;
mod names;
mod session;
mod terminal;
mod view;

pub use command::{Command, Direction, Motion, Point, Reason, Refusal, Reply, Stopped};
pub use condition::Condition;
pub use data_path::{DataPath, Part, Transfer};
pub use labels::{Declared, Label};
pub use session::Session;
pub use terminal::Debugger;
pub use view::{Frame, Position, Value};

pub use crate::step::{Storage, Write};
