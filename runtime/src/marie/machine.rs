//! The MARIE machine's state, and its reference interpreter.

use super::io::Port;
use super::{ADDRESS_MASK, Instruction, MEMORY_WORDS, Op};
use crate::image::{Address, MarieProgram};
use crate::{Cause, Ending, Fault, Host, Jump, calls};

pub struct Machine {
    pub memory: Box<[u16; MEMORY_WORDS]>,
    pub accumulator: u16,
    pub pc: Address,
    /// How many instructions have begun.
    pub steps: u64,
    /// The `JnS` instructions that have not returned, outermost first.
    pub calls: Vec<Address>,
    pub last_jump: Option<Jump>,
    /// The last words that the interpreter read and printed, for a debugger to take as IN and OUT.
    pub last_read: Option<u16>,
    pub last_printed: Option<u16>,
    pub host: Host,
    pub(super) input: Port,
    pub(super) output: Port,
}

impl Machine {
    pub fn new(program: &MarieProgram, host: Host) -> Self {
        let mut memory = Box::new([0; MEMORY_WORDS]);
        for (offset, &word) in program.words.iter().enumerate() {
            memory[(program.origin.0 as usize + offset) % MEMORY_WORDS] = word;
        }
        let (input, output) = (Port::new(program.input), Port::new(program.output));
        let (pc, calls) = (program.origin, Vec::new());
        let (last_jump, last_read, last_printed) = (None, None, None);
        Self { memory, accumulator: 0, pc, steps: 0, calls, last_jump, last_read, last_printed, host, input, output }
    }

    /// See [`crate::Machine::run`]. A skip counts as a transfer of control.
    pub fn run(&mut self, until_steps: u64, mut pause_at: impl FnMut(Address) -> bool) -> Option<Ending> {
        self.host.resume();
        // Copies of the three hottest fields, which can live in registers.
        let (mut pc, mut accumulator, mut steps) = (cell(self.pc.0 as u16), self.accumulator, self.steps);
        let ending = loop {
            if steps >= until_steps {
                break None;
            }
            steps += 1;
            match self.execute(pc, &mut accumulator) {
                Ok(None) => pc = (pc + 1) % MEMORY_WORDS,
                Ok(Some(target)) => {
                    pc = target % MEMORY_WORDS;
                    if pause_at(Address(pc as u32)) {
                        break None;
                    }
                }
                Err(_) if self.host.is_waiting() => {
                    // The Input has changed nothing, and begins again when the run is resumed.
                    steps -= 1;
                    break None;
                }
                Err(ending) => break Some(ending),
            }
        };
        (self.pc, self.accumulator, self.steps) = (Address(pc as u32), accumulator, steps);
        ending
    }

    /// Executes the word at `pc`, and gives the address to go on from unless that is the next one.
    #[inline(always)]
    fn execute(&mut self, pc: usize, accumulator: &mut u16) -> Result<Option<usize>, Ending> {
        let (here, memory) = (Address(pc as u32), &mut *self.memory);
        let word = memory[pc % MEMORY_WORDS];
        let Some(Instruction { op, operand }) = Instruction::decode(word) else {
            return Err(Ending::Fault(Fault { pc: here, cause: Cause::UndefinedInstruction { word: word.into() } }));
        };
        let x = cell(operand);
        match op {
            Op::Load => *accumulator = memory[x],
            Op::LoadImmi => *accumulator = operand,
            Op::LoadI => *accumulator = memory[cell(memory[x])],
            Op::Store => memory[x] = *accumulator,
            Op::StoreI => memory[cell(memory[x])] = *accumulator,
            Op::Add => *accumulator = accumulator.wrapping_add(memory[x]),
            Op::AddI => *accumulator = accumulator.wrapping_add(memory[cell(memory[x])]),
            Op::Subt => *accumulator = accumulator.wrapping_sub(memory[x]),
            Op::Skipcond => return Ok(skips(operand, *accumulator as i16).then_some(pc + 2)),
            Op::Jump => return Ok(self.jump(here, x)),
            Op::JnS => {
                memory[x] = (pc as u16 + 1) & ADDRESS_MASK;
                calls::enter(&mut self.calls, here);
                return Ok(self.jump(here, x + 1));
            }
            Op::JumpI => {
                calls::leave(&mut self.calls, |call| cell(memory[cell(call.0 as u16)]) == x);
                let target = cell(memory[x]);
                return Ok(self.jump(here, target));
            }
            Op::Input => {
                self.pc = here;
                *accumulator = self.input()?;
                self.last_read = Some(*accumulator);
            }
            Op::Output => {
                self.last_printed = Some(*accumulator);
                self.output(*accumulator)?;
            }
            Op::Halt => return Err(Ending::Exit(0)),
        }
        Ok(None)
    }

    #[inline(always)]
    fn jump(&mut self, from: Address, target: usize) -> Option<usize> {
        self.last_jump = Some(Jump { from, to: Address((target % MEMORY_WORDS) as u32) });
        Some(target)
    }
}

/// The index in memory that a pointer names.
#[inline(always)]
fn cell(pointer: u16) -> usize {
    usize::from(pointer & ADDRESS_MASK)
}

#[inline(always)]
fn skips(operand: u16, accumulator: i16) -> bool {
    [accumulator < 0, accumulator == 0, accumulator > 0, accumulator != 0][usize::from(operand >> 10 & 3)]
}
