//! Control-flow recovery: finds blocks, loops and procedures in machine words, and plans the native functions.
//!
//! Everything found here is speculation that translated code guards, except `Summary::live`, `touched` and `writes`,
//! which hold however the guards turn out.

mod graph;
pub mod guest;
mod loops;
mod plan;
mod summary;

pub use plan::{FunctionId, LARGEST_INLINED, Plan, Role, Unit};
pub use summary::Summary;
