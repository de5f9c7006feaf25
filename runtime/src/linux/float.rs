//! Floating point by the architecture's manual, for the interpreter: rounding modes, conversions and legacy NaNs.
//!
//! In the usual mode the host's arithmetic gives the results, as it does in translated code, and raises no flag. In the
//! others, which translated code leaves to the interpreter, software arithmetic gives the results and the flags. The C
//! library's `fma` relies on those.

use rustc_apfloat::ieee::{Double, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};

use super::Process;
use crate::image::Address;
use crate::mips::common::{System, check_alignment};
use crate::mips::operand::Field::{self, A, D, S, T};
use crate::mips::operand::Operand;
use crate::mips::release2::{
    Added, DEFAULT_DOUBLE_NAN, DEFAULT_SINGLE_NAN, Extended, FLAG_BITS, ROUNDING_MODE, STATUS_BITS,
};
use crate::mips::{Instruction, Op, Register};
use crate::{Access, Cause};

/// What the implementation register says: singles, doubles and words.
const IMPLEMENTATION: u32 = 0x0013_0000;
const CAUSE_AND_FLAGS: u32 = 0x0003_f07c;
const ENABLES_AND_MODE: u32 = 0x0000_0f83;

/// Whether the result of one of MARS's operations depends on the mode, or can be a NaN or out of range.
pub fn rounds(op: Op) -> bool {
    use Op::*;
    matches!(op, AddS | SubS | MulS | DivS | SqrtS | AddD | SubD | MulD | DivD | SqrtD | CvtSD | CvtDS | CvtSW)
        || matches!(op, RoundWS | TruncWS | CeilWS | FloorWS | CvtWS | RoundWD | TruncWD | CeilWD | FloorWD | CvtWD)
}

#[derive(Clone, Copy)]
enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// Singles are held as the doubles that equal them. One operation on those, rounded twice to nearest, gives the same as
/// the single operation, since a double has more than twice the digits.
#[derive(Clone, Copy)]
struct Number {
    value: f64,
    is_double: bool,
}

impl Process {
    fn mode(&self) -> Round {
        let modes = [Round::NearestTiesToEven, Round::TowardZero, Round::TowardPositive, Round::TowardNegative];
        modes[(self.thread.float_status & ROUNDING_MODE) as usize]
    }

    fn number(&self, instruction: Instruction, field: Field, is_double: bool) -> Number {
        let register = instruction.field(field);
        let value =
            if is_double { self.double(register) } else { f32::from_bits(self.get(Register::float(register))).into() };
        Number { value, is_double }
    }

    fn put_number(&mut self, instruction: Instruction, Number { value, is_double }: Number, negates: bool) {
        let register = instruction.field(A);
        if is_double {
            let bits = if value.is_nan() { DEFAULT_DOUBLE_NAN } else { value.to_bits() };
            self.set_double(register, f64::from_bits(bits ^ u64::from(negates) << 63));
        } else {
            let bits = if value.is_nan() { DEFAULT_SINGLE_NAN } else { (value as f32).to_bits() };
            self.set(Register::float(register), bits ^ u32::from(negates) << 31);
        }
    }

    fn raise<V>(&mut self, result: StatusAnd<V>) -> V {
        let flags = [Status::INEXACT, Status::UNDERFLOW, Status::OVERFLOW, Status::DIV_BY_ZERO, Status::INVALID_OP];
        for (flag, bit) in flags.into_iter().zip(2..) {
            self.thread.float_status |= u32::from(result.status.contains(flag)) << bit;
        }
        result.value
    }

    fn arithmetic(&mut self, operation: Operation, x: Number, y: Number) -> Number {
        fn soft<F: Float>(operation: Operation, x: F, y: F, mode: Round) -> StatusAnd<F> {
            match operation {
                Operation::Add => x.add_r(y, mode),
                Operation::Subtract => x.sub_r(y, mode),
                Operation::Multiply => x.mul_r(y, mode),
                Operation::Divide => x.div_r(y, mode),
            }
        }
        let value = match (self.mode(), operation) {
            (Round::NearestTiesToEven, Operation::Add) => x.value + y.value,
            (Round::NearestTiesToEven, Operation::Subtract) => x.value - y.value,
            (Round::NearestTiesToEven, Operation::Multiply) => x.value * y.value,
            (Round::NearestTiesToEven, Operation::Divide) => x.value / y.value,
            (mode, _) if x.is_double => {
                from_double(self.raise(soft(operation, double(x.value), double(y.value), mode)))
            }
            (mode, _) => from_single(self.raise(soft(operation, single(x.value), single(y.value), mode))),
        };
        Number { value: if x.is_double { value } else { (value as f32).into() }, ..x }
    }

    fn narrow(&mut self, value: f64) -> Number {
        let value = match self.mode() {
            Round::NearestTiesToEven => (value as f32).into(),
            mode => from_single(self.raise(double(value).convert_r(mode, &mut false))),
        };
        Number { value, is_double: false }
    }

    fn square_root(&mut self, x: Number) -> Number {
        let (mut root, mode) = (x.value.sqrt(), self.mode());
        if mode != Round::NearestTiesToEven && root.is_normal() {
            // Scaled so that the remainder cannot underflow. Its sign says on which side the true root lies.
            let scale = if x.value < 1e-200 { 2f64.powi(200) } else { 1.0 };
            let excess = double(root * scale).mul_add(double(root * scale), double(-x.value * scale * scale)).value;
            self.raise(if excess.is_zero() { Status::OK } else { Status::INEXACT }.and(()));
            root = match (excess.is_zero(), excess.is_negative(), mode == Round::TowardPositive) {
                (false, true, true) => root.next_up(),
                (false, false, false) => root.next_down(),
                _ => root,
            };
        }
        if x.is_double { Number { value: root, ..x } } else { self.narrow(root) }
    }

    /// One of the operations for which [`rounds`] is true.
    pub(super) fn execute_rounding(&mut self, instruction: Instruction) {
        use Op::*;
        let is_double = instruction.op.row().operands.contains(&Operand::ReadDouble(D));
        let x = self.number(instruction, D, is_double);
        let mut with = |operation| self.arithmetic(operation, x, self.number(instruction, T, is_double));
        let result = match instruction.op {
            AddS | AddD => with(Operation::Add),
            SubS | SubD => with(Operation::Subtract),
            MulS | MulD => with(Operation::Multiply),
            DivS | DivD => with(Operation::Divide),
            SqrtS | SqrtD => self.square_root(x),
            CvtSD => self.narrow(x.value),
            CvtDS => Number { is_double: true, ..x },
            CvtSW => self.narrow((self.get(Register::float(instruction.field(D))) as i32).into()),
            op => {
                let whole = match (op, self.mode()) {
                    (TruncWS | TruncWD, _) | (CvtWS | CvtWD, Round::TowardZero) => x.value.trunc(),
                    (CeilWS | CeilWD, _) | (CvtWS | CvtWD, Round::TowardPositive) => x.value.ceil(),
                    (FloorWS | FloorWD, _) | (CvtWS | CvtWD, Round::TowardNegative) => x.value.floor(),
                    _ => x.value.round_ties_even(),
                };
                let fits = (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&whole);
                return self
                    .set(Register::float(instruction.field(A)), if fits { whole as i32 } else { i32::MAX } as u32);
            }
        };
        self.put_number(instruction, result, false);
    }

    pub(super) fn execute_added_float(&mut self, added: Added, instruction: Extended) -> Result<(), Cause> {
        let is_double = instruction.operands().iter().any(|operand| operand.is_double());
        let [x, y, z] = [D, T, S].map(|field| self.number(*instruction, field, is_double));
        let (general, one) = (instruction.general(T), Number { value: 1.0, is_double });
        let undefined = Cause::UndefinedInstruction { word: instruction.word };
        match added {
            Added::ReadStatus => {
                self.read_control(instruction.field(D)).map(|it| self.set(general, it)).ok_or(undefined)?
            }
            Added::WriteStatus => self.write_control(instruction.field(D), self.get(general)).ok_or(undefined)?,
            Added::LoadIndexed | Added::StoreIndexed => self.access_indexed(added, instruction, is_double)?,
            Added::Compare => {
                let relation = match x.value.partial_cmp(&y.value) {
                    None => 1,
                    Some(std::cmp::Ordering::Equal) => 2,
                    Some(std::cmp::Ordering::Less) => 4,
                    Some(std::cmp::Ordering::Greater) => 0,
                };
                let flag = Register::flag(Operand::WriteFlag.extract(instruction.word));
                self.set(flag, (instruction.word & relation != 0).into());
            }
            Added::Reciprocal | Added::ReciprocalRoot => {
                let divisor = if added == Added::Reciprocal { x } else { self.square_root(x) };
                let quotient = self.arithmetic(Operation::Divide, one, divisor);
                self.put_number(*instruction, quotient, false);
            }
            Added::MultiplyAdd { subtracts, negates } => {
                let product = self.arithmetic(Operation::Multiply, x, y);
                let sum = self.arithmetic(if subtracts { Operation::Subtract } else { Operation::Add }, product, z);
                self.put_number(*instruction, sum, negates);
            }
            other => unreachable!("{other:?} is an integer operation"),
        }
        Ok(())
    }

    fn access_indexed(&mut self, added: Added, instruction: Extended, is_double: bool) -> Result<(), Cause> {
        let [base, index] = [S, T].map(|field| self.get(instruction.general(field)));
        let (address, words) = (Address(base.wrapping_add(index)), 1 + u32::from(is_double));
        let (access, field) = if added == Added::LoadIndexed { (Access::Load, A) } else { (Access::Store, D) };
        check_alignment(access, address, 4 * words)?;
        (0..words).try_for_each(|word| {
            let (register, address) =
                (Register::float(instruction.field(field) + word), address.offset(4 * word as i32));
            match access {
                Access::Load => self.load(address, 4).map(|bits| self.set(register, bits)),
                Access::Store => self.store(address, 4, self.get(register)),
            }
        })
    }

    /// Registers 25, 26 and 28 are views of parts of 31.
    fn read_control(&self, number: u32) -> Option<u32> {
        let (status, flags) = (self.thread.float_status, (0..8).map(|flag| self.get(Register::flag(flag))));
        match number {
            0 => Some(IMPLEMENTATION),
            25 => Some(flags.zip(0..).map(|(flag, bit)| flag << bit).sum()),
            26 => Some(status & CAUSE_AND_FLAGS),
            28 => Some(status & ENABLES_AND_MODE | status >> 22 & 4),
            31 => Some(status | flags.zip(FLAG_BITS).map(|(flag, bit)| flag << bit).sum::<u32>()),
            _ => None,
        }
    }

    fn write_control(&mut self, number: u32, value: u32) -> Option<()> {
        let status = self.thread.float_status;
        self.thread.float_status = match number {
            25 => status,
            26 => status & !CAUSE_AND_FLAGS | value & CAUSE_AND_FLAGS,
            28 => status & CAUSE_AND_FLAGS | value & ENABLES_AND_MODE | (value & 4) << 22,
            31 => value & STATUS_BITS,
            _ => return None,
        };
        for (flag, bit) in (0..).zip(FLAG_BITS).filter(|_| matches!(number, 25 | 31)) {
            self.set(Register::flag(flag), value >> if number == 25 { flag } else { bit } & 1);
        }
        Some(())
    }
}

fn double(value: f64) -> Double {
    Double::from_bits(value.to_bits().into())
}

fn single(value: f64) -> Single {
    Single::from_bits((value as f32).to_bits().into())
}

fn from_double(value: Double) -> f64 {
    f64::from_bits(value.to_bits() as u64)
}

fn from_single(value: Single) -> f64 {
    f32::from_bits(value.to_bits() as u32).into()
}
