//! The MIPS machine, as MARS 4.5 defines it.

mod absent;
mod access;
mod class;
pub(crate) mod common;
mod decoded;
mod device;
mod exception;
mod execute;
mod gnu;
pub mod instruction;
mod interpreter;
mod lab;
mod machine;
mod memory;
pub mod operand;
pub(crate) mod processor;
pub mod register;
pub mod release2;
mod syscall;
pub mod table;
mod text;

pub use absent::AbsentDevice;
pub use class::{Class, MemoryAccess};
pub use exception::Control;
pub use instruction::Instruction;
pub use lab::Lab;
pub use machine::Machine;
pub use memory::Memory;
pub use processor::Processor;
pub use register::{Register, RegisterSet};
pub use syscall::{Service, SyscallEffects, syscall_effects};
pub use table::Op;

pub use crate::image::layout::{Layout, MemoryConfig};
