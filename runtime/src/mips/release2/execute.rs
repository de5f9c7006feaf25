//! The meaning of release 2's integer instructions, for the interpreter.

use std::collections::BTreeMap;

use super::{Added, Extended, float};
use crate::image::Address;
use crate::mips::decoded::{Decoded, Executor, Fields, Successor};
use crate::mips::operand::Field::{A, D, S, T};
use crate::mips::{Machine, Op, Register};
use crate::{Cause, Interruption};

/// The hardware registers that Linux lets a process read: the processor's number, the size of a cache line, the cycle
/// counter, its resolution, and the thread pointer.
const PROCESSOR: u32 = 0;
const CACHE_LINE: u32 = 1;
const CYCLES: u32 = 2;
const CYCLE_RESOLUTION: u32 = 3;
const THREAD_POINTER: u32 = 29;

/// Makes a word of an executable ready to run.
pub fn prepare(word: u32, pc: Address) -> Result<Decoded, Cause> {
    let privileged = |it: &Extended| matches!(it.op, Op::Mfc0 | Op::Mtc0 | Op::Eret);
    let instruction =
        Extended::decode(word, true).filter(|it| !privileged(it)).ok_or(Cause::UndefinedInstruction { word })?;
    if instruction.has_odd_double() {
        return Err(Cause::OddRegister);
    }
    let links_untaken = matches!(instruction.op, Op::Bltzal | Op::Bgezal);
    if instruction.added().is_none() && !instruction.is_likely() && !links_untaken && !float::rounds(instruction.op) {
        return Decoded::of(*instruction, pc, &BTreeMap::new());
    }
    let row = instruction.row.and_then(|row| super::TABLE.element_offset(row));
    let fields =
        Fields { value: instruction.word, s: instruction.op as u8, t: row.map_or(u8::MAX, |row| row as u8), d: 0 };
    Ok(Decoded { execute: Executor::EXTENDED, fields })
}

pub fn unpack_and_execute(machine: &mut Machine, fields: Fields, pc: Address) -> Successor {
    let base = crate::mips::Instruction { op: crate::mips::table::TABLE[usize::from(fields.s)].op, word: fields.value };
    let instruction = Extended { base, row: super::TABLE.get(usize::from(fields.t)) };
    machine.execute_extended(instruction, pc).unwrap_or_else(|interruption| machine.hold(interruption))
}

impl Machine {
    fn execute_extended(&mut self, instruction: Extended, pc: Address) -> Result<Successor, Interruption> {
        match instruction.added() {
            Some(added) => self.execute_added(added, instruction)?,
            None if float::rounds(instruction.op) => self.execute_rounding(*instruction),
            None => {
                let branch = Decoded::of(*instruction, pc, &BTreeMap::new())?;
                let successor = branch.execute.call(self, branch.fields, pc);
                if matches!(instruction.op, Op::Bltzal | Op::Bgezal) {
                    self.set(Register::RA, pc.offset(8).0);
                }
                let skips_slot = instruction.is_likely() && matches!(successor, Successor::Next);
                return Ok(if skips_slot { Successor::Resume(pc.offset(8)) } else { successor });
            }
        }
        Ok(Successor::Next)
    }

    fn execute_added(&mut self, added: Added, instruction: Extended) -> Result<(), Cause> {
        let [s, t] = [S, T].map(|field| self.get(instruction.general(field)));
        let (lowest, d) = (instruction.field(A), instruction.field(D));
        let address = Address(s).offset(instruction.signed_immediate());
        let (destination, result) = match added {
            Added::Multiply => (D, s.wrapping_mul(t)),
            Added::Extract => (T, s >> lowest & u32::MAX >> (31 - d)),
            Added::Insert => {
                let field = u32::MAX >> (31 - d) & u32::MAX << lowest;
                (T, t & !field | s << lowest & field)
            }
            Added::ExtendByte => (D, t as i8 as u32),
            Added::ExtendHalf => (D, t as i16 as u32),
            Added::SwapBytes => (D, t.swap_bytes().rotate_right(16)),
            Added::Rotate => (D, t.rotate_right(lowest)),
            Added::RotateByRegister => (D, t.rotate_right(s)),
            Added::ReadHardware => match d {
                THREAD_POINTER => (T, self.thread.pointer),
                // Steps are not always counted, so there is no cycle count that the engines would agree on.
                PROCESSOR | CYCLES => (T, 0),
                CACHE_LINE => (T, 32),
                CYCLE_RESOLUTION => (T, 2),
                _ => return Err(Cause::UndefinedInstruction { word: instruction.word }),
            },
            Added::LoadLinked => {
                let word = self.load(address, 4)?;
                self.thread.link = address.0 | 1;
                (T, word)
            }
            Added::StoreConditional => {
                // A misaligned address faults even if the store would fail.
                crate::mips::access::check_alignment(crate::Access::Store, address, 4)?;
                let is_linked = self.thread.link == address.0 | 1;
                if is_linked {
                    self.store(address, 4, t)?;
                }
                self.thread.link = 0;
                (T, is_linked.into())
            }
            _ => return self.execute_added_float(added, instruction),
        };
        self.set(instruction.general(destination), result);
        Ok(())
    }
}
