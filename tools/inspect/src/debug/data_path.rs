//! MARIE's registers between the accumulator and memory, and the register transfers that make up an instruction.
//!
//! The interpreter does an instruction at once. The transfers, which are MARIE.js's, are worked out beside it.

use std::fmt;

use mariner_runtime::marie::{ADDRESS_MASK, Instruction, Machine, Op};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DataPath {
    pub pc: u16,
    pub ac: u16,
    pub ir: u16,
    pub mar: u16,
    pub mbr: u16,
    pub input: u16,
    pub output: u16,
}

/// One end of a transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Pc,
    Ac,
    Ir,
    Mar,
    Mbr,
    In,
    Out,
    /// The word at MAR.
    Memory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    /// From IR, only the operand is copied.
    Copy {
        to: Part,
        from: Part,
    },
    IncrementPc,
    Decode,
    Add,
    Subtract,
    /// Skipcond's test, and whether it holds.
    Compare(bool),
    ReadInput,
    Halt,
}

impl Part {
    pub const REGISTERS: [Self; 7] = [Self::Ac, Self::Pc, Self::Ir, Self::Mar, Self::Mbr, Self::In, Self::Out];
}

impl DataPath {
    /// `None` for memory.
    pub fn get(mut self, part: Part) -> Option<u16> {
        self.register(part).copied()
    }

    fn register(&mut self, part: Part) -> Option<&mut u16> {
        Some(match part {
            Part::Pc => &mut self.pc,
            Part::Ac => &mut self.ac,
            Part::Ir => &mut self.ir,
            Part::Mar => &mut self.mar,
            Part::Mbr => &mut self.mbr,
            Part::In => &mut self.input,
            Part::Out => &mut self.output,
            Part::Memory => return None,
        })
    }

    /// With the two registers that the machine keeps itself.
    pub(super) fn at(self, machine: &Machine) -> Self {
        Self { pc: machine.pc.0 as u16, ac: machine.accumulator, ..self }
    }

    /// Makes one transfer, and gives the address and the word of a store. No instruction reads after it has stored.
    pub(super) fn apply(&mut self, transfer: Transfer, memory: &[u16], input: u16) -> Option<(u16, u16)> {
        match transfer {
            Transfer::Copy { to, from } => {
                let value = self.get(from).unwrap_or(memory[usize::from(self.mar)]);
                let is_address = from == Part::Ir || matches!(to, Part::Pc | Part::Mar);
                match self.register(to) {
                    Some(register) => *register = if is_address { value & ADDRESS_MASK } else { value },
                    None => return Some((self.mar, value)),
                }
            }
            Transfer::IncrementPc => self.pc = (self.pc + 1) & ADDRESS_MASK,
            Transfer::Add => self.ac = self.ac.wrapping_add(self.mbr),
            Transfer::Subtract => self.ac = self.ac.wrapping_sub(self.mbr),
            Transfer::ReadInput => self.input = input,
            Transfer::Decode | Transfer::Compare(_) | Transfer::Halt => {}
        }
        None
    }
}

/// Those of the instruction that `machine` is about to run, from its fetch on.
pub(super) fn transfers(machine: &Machine) -> SmallVec<[Transfer; 10]> {
    use Part::*;
    use Transfer::*;
    let copy = |to, from| Copy { to, from };
    let (address, read, write) = (copy(Mar, Ir), copy(Mbr, Memory), copy(Memory, Mbr));
    let mut all = SmallVec::from_slice(&[copy(Mar, Pc), read, copy(Ir, Mbr), IncrementPc, Decode]);
    let Some(Instruction { op, operand }) = Instruction::decode(machine.memory[machine.pc.0 as usize]) else {
        return all;
    };
    let ac = machine.accumulator as i16;
    let skips = [ac < 0, ac == 0, ac > 0, ac != 0][usize::from(operand >> 10)];
    all.extend_from_slice(&match op {
        Op::Load => vec![address, read, copy(Ac, Mbr)],
        Op::LoadI => vec![address, read, copy(Mar, Mbr), read, copy(Ac, Mbr)],
        Op::LoadImmi => vec![copy(Ac, Ir)],
        Op::Store => vec![address, copy(Mbr, Ac), write],
        Op::StoreI => vec![address, read, copy(Mar, Mbr), copy(Mbr, Ac), write],
        Op::Add => vec![address, read, Add],
        Op::AddI => vec![address, read, copy(Mar, Mbr), read, Add],
        Op::Subt => vec![address, read, Subtract],
        Op::Input => vec![ReadInput, copy(Ac, In)],
        Op::Output => vec![copy(Out, Ac)],
        Op::Skipcond if skips => vec![Compare(true), IncrementPc],
        Op::Skipcond => vec![Compare(false)],
        Op::Jump => vec![copy(Pc, Ir)],
        Op::JumpI => vec![address, read, copy(Pc, Mbr)],
        Op::JnS => vec![address, copy(Mbr, Pc), write, copy(Pc, Mar), IncrementPc],
        Op::Halt => vec![Halt],
    });
    all
}

impl fmt::Display for Part {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(["PC", "AC", "IR", "MAR", "MBR", "IN", "OUT", "M[MAR]"][*self as usize])
    }
}

impl fmt::Display for Transfer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Copy { to, from: Part::Ir } => write!(out, "{to} ← IR[11-0]"),
            Self::Copy { to, from } => write!(out, "{to} ← {from}"),
            Self::IncrementPc => write!(out, "PC ← PC + 1"),
            Self::Decode => write!(out, "decode IR[15-12]"),
            Self::Add => write!(out, "AC ← AC + MBR"),
            Self::Subtract => write!(out, "AC ← AC - MBR"),
            Self::Compare(holds) => write!(out, "test AC: {}", if *holds { "skip" } else { "do not skip" }),
            Self::ReadInput => write!(out, "IN ← input"),
            Self::Halt => write!(out, "halt"),
        }
    }
}

#[cfg(test)]
mod tests {
    use mariner_runtime::Host;
    use mariner_runtime::image::MarieProgram;
    use mariner_runtime::java::Random;

    use super::*;

    #[test]
    fn the_transfers_of_an_instruction_do_what_the_interpreter_does() {
        let mut random = Random::new(1);
        let words = (0..4096).map(|_| random.below(0xf000) as u16).collect();
        let mut machine =
            Machine::new(&MarieProgram { words, ..Default::default() }, Host::in_memory("7 ".repeat(999)));
        for _ in 0..2000 {
            machine.pc.0 = random.below(4096);
            let (mut path, mut memory) = (DataPath::default().at(&machine), *machine.memory);
            for transfer in transfers(&machine) {
                if let Some((address, word)) = path.apply(transfer, &memory, 7) {
                    memory[usize::from(address)] = word;
                }
            }
            if machine.run(machine.steps + 1, |_| false).is_none() {
                assert_eq!((path, memory), (path.at(&machine), *machine.memory));
            }
        }
    }
}
