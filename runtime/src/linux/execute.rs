//! What instructions mean in a process, where that is not common with MARS: release 2's additions, float arithmetic,
//! the branches that MARS treats otherwise, and memory, where Linux completes a misaligned access.

use super::Process;
use super::float::Operation;
use super::ieee::Format::{self, Double, Single};
use super::ieee::Rounding;
use super::interpreter::Event;
use crate::image::{Address, ByteOrder};
use crate::mips::common::{self, Fields, Successor, System, check_alignment};
use crate::mips::operand::Field::{A, D, S, T};
use crate::mips::operand::Operand;
use crate::mips::release2::{Added, Extended, InstructionSet, integer_result};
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

/// Runs the instruction with these fields at this address, and then those in the slice, as far as a taken jump's slot.
/// Gives the successor of the last that ran, and leaves the program counter at that one.
///
/// Each executor ends in a call of the next. The processor predicts those far better than one call in a loop.
type Executor = fn(&mut Process, Fields, Address, &[Decoded]) -> Successor;

/// The [`Executor`] that does this for its own instruction.
macro_rules! executor {
    (|$process:ident, $fields:pat_param, $pc:pat_param| $successor:expr) => {
        |$process: &mut Process, $fields: Fields, pc: Address, following: &[Decoded]| {
            let $pc = pc;
            match ($successor, following) {
                (Successor::Next, &[Decoded { execute: Some(next), fields }, ref rest @ ..]) => {
                    next($process, fields, pc.offset(4), rest)
                }
                (Successor::Jump(target), &[Decoded { execute: Some(slot), fields }, ..]) => {
                    $process.delayed_jump = Some(target);
                    slot($process, fields, pc.offset(4), &[])
                }
                (successor, _) => {
                    $process.pc = pc;
                    successor
                }
            }
        }
    };
}

/// An instruction that is ready to run, unless it has no executor.
#[derive(Clone, Copy)]
pub(crate) struct Decoded {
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
    let Some(instruction) = Extended::decode(word, InstructionSet::Release2).filter(|it| !is_privileged(it)) else {
        let undefined = executor!(|process, it, _| process.hold(Cause::UndefinedInstruction { word: it.value }.into()));
        return whole(undefined);
    };
    match instruction.added() {
        _ if instruction.has_odd_double() => whole(executor!(|process, _, _| process.hold(Cause::OddRegister.into()))),
        Some(added) if instruction.operands().iter().any(|it| it.is_double()) => {
            whole(executor_of_added::<true>(added))
        }
        Some(added) => whole(executor_of_added::<false>(added)),
        None if instruction.is_likely() => {
            let fields = Fields { d: instruction.op as u16, ..Fields::of(*instruction, pc) };
            Decoded { execute: Some(executor!(|process, fields, pc| branch_likely(process, fields, pc))), fields }
        }
        None => Decoded { execute: Some(instruction.op.specialise::<Process>()), fields: Fields::of(*instruction, pc) },
    }
}

/// A branch has no field `d`, so that holds the row of the plain branch.
fn branch_likely(process: &mut Process, fields: Fields, pc: Address) -> Successor {
    match TABLE[usize::from(fields.d)].op.specialise::<Process>()(process, fields, pc, &[]) {
        Successor::Next => Successor::Resume(pc.offset(8)),
        taken => taken,
    }
}

impl PerRow for Process {
    type Output = Executor;

    fn for_row<const ROW: usize>() -> Executor {
        executor!(|process, fields, pc| {
            process.execute(const { TABLE[ROW].op }, fields, pc).unwrap_or_else(|cause| process.hold(cause.into()))
        })
    }
}

/// [`Process::execute_added`] for one operation, so that the compiler keeps only its arm.
fn executor_of_added<const IS_DOUBLE: bool>(added: Added) -> Executor {
    macro_rules! specialise {
        ($($name:ident $({ $($field:ident: $value:literal),* })?),*) => {
            match added {
                $(Added::$name $({ $($field: $value),* })? => executor!(|process, fields, _| {
                    let added = Added::$name $({ $($field: $value),* })?;
                    let format = if IS_DOUBLE { Double } else { Single };
                    let outcome = process.execute_added(added, format, Instruction { op: Op::Nop, word: fields.value });
                    outcome.map_or_else(|cause| process.hold(cause.into()), |()| Successor::Next)
                }),)*
            }
        };
    }
    specialise! {
        Multiply, Extract, Insert, ExtendByte, ExtendHalf, SwapBytes, Rotate, RotateByRegister, ReadHardware,
        LoadLinked, StoreConditional, ReadStatus, WriteStatus, LoadIndexed, StoreIndexed, Compare, Reciprocal,
        ReciprocalRoot,
        MultiplyAdd { subtracts: false, negates: false }, MultiplyAdd { subtracts: true, negates: false },
        MultiplyAdd { subtracts: false, negates: true }, MultiplyAdd { subtracts: true, negates: true }
    }
}

impl System for Process {
    #[inline(always)]
    fn load(&mut self, address: Address, size: u32) -> Result<u32, Cause> {
        self.memory.read(address, size).ok_or_else(|| self.missed(Access::Load, address))
    }

    #[inline(always)]
    fn store(&mut self, address: Address, size: u32, value: u32) -> Result<(), Cause> {
        self.memory.write(address, size, value).ok_or_else(|| self.missed(Access::Store, address))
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
        use Op::*;
        let address = Address(self.registers[usize::from(fields.s)].wrapping_add(fields.value));
        let (fd, fs, ft) = (fields.value, u32::from(fields.d), u32::from(fields.t));
        let is_double =
            matches!(op, AddD | SubD | MulD | DivD | SqrtD | CvtSD | CvtWD | RoundWD | TruncWD | CeilWD | FloorWD);
        let format = if is_double { Double } else { Single };
        let (x, y) = (self.float(format, fs), self.float(format, ft));
        let mut arithmetic =
            |operation| self.calculate(operation, format, x, y).map(|bits| self.set_float(format, fd, bits));
        match op {
            Syscall => {
                self.event = Some(Event::SystemCall);
                return Ok(Successor::Interrupted);
            }
            // They link even if they are not taken.
            Bltzal | Bgezal => {
                let successor = common::execute(self, op, fields, pc);
                self.set(Register::RA, pc.offset(8).0);
                return successor;
            }
            Ldc1 => self.load_float(Double, ft, address)?,
            Sdc1 => self.store_float(Double, ft, address)?,
            AddS | AddD => arithmetic(Operation::Add)?,
            SubS | SubD => arithmetic(Operation::Subtract)?,
            MulS | MulD => arithmetic(Operation::Multiply)?,
            DivS | DivD => arithmetic(Operation::Divide)?,
            SqrtS | SqrtD => arithmetic(Operation::SquareRoot)?,
            CvtSD => self.exactly(Single, |unit| unit.convert(Double, x)).map(|it| self.set_float(Single, fd, it))?,
            CvtDS => self.exactly(Double, |unit| unit.convert(Single, x)).map(|it| self.set_float(Double, fd, it))?,
            CvtSW => {
                self.exactly(Single, |unit| unit.convert_word(x as i32)).map(|it| self.set_float(Single, fd, it))?
            }
            CvtDW => self.set_double(fd, (x as i32).into()),
            CvtWS | CvtWD => self.convert_to_word(None, format, fd, x)?,
            RoundWS | RoundWD => self.convert_to_word(Some(Rounding::Nearest), format, fd, x)?,
            TruncWS | TruncWD => self.convert_to_word(Some(Rounding::TowardZero), format, fd, x)?,
            CeilWS | CeilWD => self.convert_to_word(Some(Rounding::Up), format, fd, x)?,
            FloorWS | FloorWD => self.convert_to_word(Some(Rounding::Down), format, fd, x)?,
            _ => return common::execute(self, op, fields, pc),
        }
        Ok(Successor::Next)
    }

    /// The fault of an access that has failed. One that begins in a good page fails where the next page starts.
    #[cold]
    fn missed(&self, access: Access, address: Address) -> Cause {
        let right = if access == Access::Load { super::pages::READ } else { super::pages::WRITE };
        Cause::OutOfRange { access, address: address.offset(self.memory.reach(address, 8, right) as i32) }
    }

    #[inline(always)]
    fn load_float(&mut self, format: Format, number: u32, address: Address) -> Result<(), Cause> {
        let bits = match format {
            Single => self.load(address, 4)?.into(),
            Double => u64::from_le_bytes(self.memory.load(address).ok_or_else(|| self.missed(Access::Load, address))?),
        };
        self.set_float(format, number, bits);
        Ok(())
    }

    #[inline(always)]
    fn store_float(&mut self, format: Format, number: u32, address: Address) -> Result<(), Cause> {
        let bits = self.float(format, number);
        match format {
            Single => self.store(address, 4, bits as u32),
            Double => self.memory.store(address, bits.to_le_bytes()).ok_or_else(|| self.missed(Access::Store, address)),
        }
    }

    /// Without a `rounding` of its own, it takes that of the status register.
    fn convert_to_word(&mut self, rounding: Option<Rounding>, format: Format, to: u32, x: u64) -> Result<(), Cause> {
        let word = self.exactly(format, |unit| {
            unit.rounding = rounding.unwrap_or(unit.rounding);
            unit.round_to_word(x)
        })?;
        self.set_float(Single, to, word);
        Ok(())
    }

    #[inline(always)]
    fn execute_added(&mut self, added: Added, format: Format, instruction: Instruction) -> Result<(), Cause> {
        let [s, t] = [S, T].map(|field| self.get(instruction.general(field)));
        let (lowest, d) = (instruction.field(A), instruction.field(D));
        let address = Address(s).offset(instruction.signed_immediate());
        let (destination, result) = match added {
            _ if let Some(result) = integer_result(added, instruction, s, t) => result,
            Added::ReadHardware => match d {
                THREAD_POINTER => (T, self.thread.pointer),
                // Steps are not always counted, so there is no cycle count that the engines would agree on.
                PROCESSOR | CYCLES => (T, 0),
                CACHE_LINE => (T, 32),
                CYCLE_RESOLUTION => (T, 2),
                _ => return Err(Cause::UndefinedInstruction { word: instruction.word }),
            },
            // Linux cannot complete a misaligned `ll` or `sc`.
            Added::LoadLinked => {
                check_alignment(Access::Load, address, 4)?;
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
            Added::ReadStatus => {
                (T, self.read_control(d).ok_or(Cause::UndefinedInstruction { word: instruction.word })?)
            }
            Added::WriteStatus => {
                self.write_control(d, t).ok_or(Cause::UndefinedInstruction { word: instruction.word })?;
                return self.trap_on_written_cause();
            }
            Added::LoadIndexed => return self.load_float(format, lowest, Address(s.wrapping_add(t))),
            Added::StoreIndexed => return self.store_float(format, d, Address(s.wrapping_add(t))),
            _ => return self.execute_added_arithmetic(added, format, instruction),
        };
        self.set(instruction.general(destination), result);
        Ok(())
    }

    #[inline(always)]
    fn execute_added_arithmetic(
        &mut self,
        added: Added,
        format: Format,
        instruction: Instruction,
    ) -> Result<(), Cause> {
        let [x, y, z] = [D, T, S].map(|field| self.float(format, instruction.field(field)));
        let result = match added {
            Added::Compare => {
                let holds = self.compare(instruction.word & 15, format, x, y)?;
                self.set(Register::flag(Operand::WriteFlag.extract(instruction.word)), holds.into());
                return Ok(());
            }
            Added::Reciprocal => self.calculate(Operation::Reciprocal, format, x, 0)?,
            Added::ReciprocalRoot => {
                let root = self.calculate(Operation::SquareRoot, format, x, 0)?;
                self.calculate(Operation::Reciprocal, format, root, 0)?
            }
            Added::MultiplyAdd { subtracts, negates } => {
                let product = self.calculate(Operation::Multiply, format, x, y)?;
                let sum =
                    self.calculate(if subtracts { Operation::Subtract } else { Operation::Add }, format, product, z)?;
                if negates { sum ^ format.sign() } else { sum }
            }
            other => unreachable!("{other:?} is not float arithmetic"),
        };
        self.set_float(format, instruction.field(A), result);
        Ok(())
    }
}
