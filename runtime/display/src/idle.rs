//! Tells a program that is waiting from one that is working.

use mariner_runtime::image::Address;
use mariner_runtime::mips::Register;
use mariner_runtime::{marie, mips};

/// How much of the stack, above `$sp`, is compared.
const STACK_BYTES: usize = 4096;

/// A program is idle if its registers and variables are as they were at the last test: it is in a loop
/// that only a key can end. One that counts while it polls is not idle.
#[derive(Default)]
pub struct IdleWatch {
    registers: Vec<u32>,
    /// Kept only while the registers stand still, since it is larger.
    memory: Vec<u8>,
}

impl IdleWatch {
    pub fn mips_is_idle(&mut self, machine: &mips::Machine) -> bool {
        self.is_unchanged(&machine.registers[..Register::COUNT], || {
            let first = machine.layout().data.first;
            let data = machine.memory.bytes_from(Address(first));
            let stack = machine.memory.bytes_from(Address(machine.get(Register::SP)));
            let used = machine.heap_end.0.wrapping_sub(first) as usize;
            [&data[..used.min(data.len())], &stack[..STACK_BYTES.min(stack.len())]].concat()
        })
    }

    pub fn marie_is_idle(&mut self, machine: &marie::Machine) -> bool {
        let memory = || machine.memory.iter().flat_map(|word| word.to_le_bytes()).collect();
        self.is_unchanged(&[machine.accumulator.into()], memory)
    }

    fn is_unchanged(&mut self, registers: &[u32], memory: impl FnOnce() -> Vec<u8>) -> bool {
        if self.registers != registers {
            *self = Self { registers: registers.to_vec(), memory: Vec::new() };
            return false;
        }
        std::mem::replace(&mut self.memory, memory()) == self.memory
    }
}
