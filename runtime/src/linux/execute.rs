//! What instructions mean in a process, where that is not common with MARS: release 2's additions, the branches that
//! MARS treats otherwise, and memory. `float` has the arithmetic of coprocessor 1.

use super::interpreter::Event;
use super::{Process, float};
use crate::image::{Address, ByteOrder};
use crate::mips::common::{self, Fields, Successor, System, check_alignment};
use crate::mips::operand::Field::{A, D, S, T};
use crate::mips::release2::{Added, Extended};
use crate::mips::table::{PerRow, TABLE};
use crate::mips::{Instruction, Op, Register};
use crate::{Access, Cause};

/// The hardware registers that Linux lets a process read: the processor's number, the size of a cache line, the cycle
/// counter, its resolution, and the thread pointer.
const PROCESSOR: u32 = 0;
const CACHE_LINE: u32 = 1;
const CYCLES: u32 = 2;
const CYCLE_RESOLUTION: u32 = 3;
const THREAD_POINTER: u32 = 29;

type Executor = fn(&mut Process, Fields, Address) -> Successor;

/// An instruction that is ready to run, unless it has no executor.
#[derive(Clone, Copy)]
pub(super) struct Decoded {
    pub execute: Option<Executor>,
    pub fields: Fields,
}

// SAFETY: an optional function pointer of zeros is `None`, and the fields are integers.
unsafe impl bytemuck::Zeroable for Decoded {}

pub(super) fn decode(word: u32, pc: Address) -> Decoded {
    // Any executor but that of a row of MARS's takes the word apart itself.
    let whole =
        |execute: Executor| Decoded { execute: Some(execute), fields: Fields { value: word, s: 0, t: 0, d: 0 } };
    let is_privileged = |it: &Extended| matches!(it.op, Op::Mfc0 | Op::Mtc0 | Op::Eret);
    let Some(instruction) = Extended::decode(word, true).filter(|it| !is_privileged(it)) else {
        return whole(|process, fields, _| process.hold(Cause::UndefinedInstruction { word: fields.value }.into()));
    };
    match instruction.added() {
        _ if instruction.has_odd_double() => whole(|process, _, _| process.hold(Cause::OddRegister.into())),
        Some(added) => whole(executor_of_added(added)),
        None if float::rounds(instruction.op) => whole(|process, fields, _| {
            process.execute_rounding(Instruction::decode(fields.value).expect("it was decoded before"));
            Successor::Next
        }),
        None if instruction.is_likely() => {
            let fields = Fields { d: instruction.op as u16, ..Fields::of(*instruction, pc) };
            Decoded { execute: Some(branch_likely), fields }
        }
        None => Decoded { execute: Some(instruction.op.specialise::<Process>()), fields: Fields::of(*instruction, pc) },
    }
}

/// A branch has no field `d`, so that holds the row of the plain branch.
fn branch_likely(process: &mut Process, fields: Fields, pc: Address) -> Successor {
    match TABLE[usize::from(fields.d)].op.specialise::<Process>()(process, fields, pc) {
        Successor::Next => Successor::Resume(pc.offset(8)),
        taken => taken,
    }
}

impl PerRow for Process {
    type Output = Executor;

    fn for_row<const ROW: usize>() -> Executor {
        |process, fields, pc| {
            process.execute(const { TABLE[ROW].op }, fields, pc).unwrap_or_else(|cause| process.hold(cause.into()))
        }
    }
}

/// [`Process::execute_added`] for one operation, so that the compiler keeps only its arm.
fn executor_of_added(added: Added) -> Executor {
    macro_rules! specialise {
        ($($name:ident)*) => {
            match added {
                $(Added::$name => |process, fields, _| {
                    let outcome = process.execute_added(Added::$name, Instruction { op: Op::Nop, word: fields.value });
                    outcome.map_or_else(|cause| process.hold(cause.into()), |()| Successor::Next)
                },)*
                _ => |process, fields, _| {
                    let instruction = Extended::decode(fields.value, true).expect("it was decoded before");
                    let outcome = process.execute_added_float(instruction.added().expect("it is added"), instruction);
                    outcome.map_or_else(|cause| process.hold(cause.into()), |()| Successor::Next)
                },
            }
        };
    }
    specialise!(Multiply Extract Insert ExtendByte ExtendHalf SwapBytes Rotate RotateByRegister ReadHardware LoadLinked StoreConditional)
}

impl System for Process {
    #[inline(always)]
    fn load(&mut self, address: Address, size: u32) -> Result<u32, Cause> {
        check_alignment(Access::Load, address, size)?;
        self.memory.read(address, size).ok_or(Cause::OutOfRange { access: Access::Load, address })
    }

    #[inline(always)]
    fn store(&mut self, address: Address, size: u32, value: u32) -> Result<(), Cause> {
        check_alignment(Access::Store, address, size)?;
        self.memory.write(address, size, value).ok_or(Cause::OutOfRange { access: Access::Store, address })
    }

    #[inline(always)]
    fn byte_order(&self) -> ByteOrder {
        self.memory.byte_order
    }

    #[inline(always)]
    fn has_delay_slots(&self) -> bool {
        true
    }
}

impl Process {
    #[inline(always)]
    fn execute(&mut self, op: Op, fields: Fields, pc: Address) -> Result<Successor, Cause> {
        let address = || Address(self.registers[usize::from(fields.s)].wrapping_add(fields.value));
        let (fs, ft) = (u32::from(fields.d), u32::from(fields.t));
        let [x, y] = [fs, ft].map(|number| f32::from_bits(self.get(Register::float(number))));
        let flag = Register::flag(fields.value >> 2);
        let (wide_x, wide_y) = (self.double(fs), self.double(ft));
        match op {
            Op::Syscall => {
                self.event = Some(Event::SystemCall);
                return Ok(Successor::Interrupted);
            }
            // They link even if they are not taken.
            Op::Bltzal | Op::Bgezal => {
                let successor = common::execute(self, op, fields, pc);
                self.set(Register::RA, pc.offset(8).0);
                return successor;
            }
            Op::Ldc1 => self.load_double(ft, address())?,
            Op::Sdc1 => self.store_double(ft, address())?,
            Op::CEqS => self.set(flag, (x == y).into()),
            Op::CLtS => self.set(flag, (x < y).into()),
            Op::CLeS => self.set(flag, (x <= y).into()),
            Op::CEqD => self.set(flag, (wide_x == wide_y).into()),
            Op::CLtD => self.set(flag, (wide_x < wide_y).into()),
            Op::CLeD => self.set(flag, (wide_x <= wide_y).into()),
            _ => return common::execute(self, op, fields, pc),
        }
        Ok(Successor::Next)
    }

    fn load_double(&mut self, number: u32, address: Address) -> Result<(), Cause> {
        check_alignment(Access::Load, address, 8)?;
        let (low, high) = (self.load(address, 4)?, self.load(address.offset(4), 4)?);
        self.set_double(number, f64::from_bits(u64::from(high) << 32 | u64::from(low)));
        Ok(())
    }

    fn store_double(&mut self, number: u32, address: Address) -> Result<(), Cause> {
        check_alignment(Access::Store, address, 8)?;
        let bits = self.double(number).to_bits();
        self.store(address, 4, bits as u32)?;
        self.store(address.offset(4), 4, (bits >> 32) as u32)
    }

    #[inline(always)]
    fn execute_added(&mut self, added: Added, instruction: Instruction) -> Result<(), Cause> {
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
                check_alignment(Access::Store, address, 4)?;
                let is_linked = self.thread.link == address.0 | 1;
                if is_linked {
                    self.store(address, 4, t)?;
                }
                self.thread.link = 0;
                (T, is_linked.into())
            }
            other => unreachable!("{other:?} is an operation of coprocessor 1"),
        };
        self.set(instruction.general(destination), result);
        Ok(())
    }
}
