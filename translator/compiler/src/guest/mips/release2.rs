//! Lifts the operations that release 2 adds, or to which it gives another meaning.

use mariner_runtime::Access as Direction;
use mariner_runtime::mips::Register;
use mariner_runtime::mips::operand::Field::{A, D, S, T};
use mariner_runtime::mips::operand::Operand;
use mariner_runtime::mips::release2::{Added, Extended, FLAG_BITS, STATUS_BITS};

use super::{Floats, Lifting};
use crate::ir::{Binary, Build, Callee, Compare, Type, Unary, Value, Variable, Variables};

const THREAD_POINTER: u32 = 29;
const FLOAT_STATUS: u32 = 31;

/// The other hardware and control registers are too rare to be worth translating.
pub fn is_translated(instruction: Extended) -> bool {
    match instruction.added() {
        Some(Added::ReadHardware) => instruction.field(D) == THREAD_POINTER,
        Some(Added::ReadStatus | Added::WriteStatus) => instruction.field(D) == FLOAT_STATUS,
        _ => true,
    }
}

/// The condition flags that it reads and writes as bits of the status register.
pub fn flags_used(instruction: Extended) -> (Variables, Variables) {
    let if_it_is =
        |added| (0..8).filter(|_| instruction.added() == Some(added)).map(|it| Register::flag(it).into()).collect();
    (if_it_is(Added::ReadStatus), if_it_is(Added::WriteStatus))
}

impl Lifting<'_, '_> {
    pub(super) fn added(&mut self, added: Added) {
        use Binary::*;
        let (lowest, d) = (i64::from(self.instruction.field(A)), i64::from(self.instruction.field(D)));
        let (destination, result) = match added {
            Added::Multiply => {
                let (s, t) = (self.read(S), self.read(T));
                (D, self.builder.binary(Mul, s, t))
            }
            Added::Extract => {
                let s = self.read(S);
                let lowered = self.builder.binary_with(ShiftRight, s, lowest);
                (T, self.builder.binary_with(And, lowered, (2 << d) - 1))
            }
            Added::Insert => {
                let (s, t, field) = (self.read(S), self.read(T), ((2 << d) - 1) >> lowest << lowest);
                let raised = self.builder.binary_with(ShiftLeft, s, lowest);
                (T, self.blend(raised, t, field))
            }
            Added::ExtendByte | Added::ExtendHalf => {
                let (t, unused) = (self.read(T), if added == Added::ExtendByte { 24 } else { 16 });
                let raised = self.builder.binary_with(ShiftLeft, t, unused);
                (D, self.builder.binary_with(ShiftRightSigned, raised, unused))
            }
            Added::SwapBytes => {
                let t = self.read(T);
                let reversed = self.builder.unary(Unary::ReverseBytes, Type::I32, t);
                (D, self.builder.binary_with(RotateRight, reversed, 16))
            }
            Added::Rotate | Added::RotateByRegister => {
                let (t, amount) =
                    (self.read(T), if added == Added::Rotate { self.builder.int(lowest) } else { self.read(S) });
                (D, self.builder.binary(RotateRight, t, amount))
            }
            Added::ReadHardware => (T, self.builder.recall(Variable::THREAD_POINTER)),
            Added::LoadLinked => (T, self.load_linked()),
            Added::StoreConditional => (T, self.store_conditional()),
            Added::ReadStatus => (T, self.read_status()),
            Added::WriteStatus => return self.write_status(),
            _ => return self.added_float(added),
        };
        self.write(destination, result);
    }

    /// The bits of `mask` from `chosen`, and the others from `rest`.
    fn blend(&mut self, chosen: Value, rest: Value, mask: i64) -> Value {
        let (chosen, rest) =
            (self.builder.binary_with(Binary::And, chosen, mask), self.builder.binary_with(Binary::And, rest, !mask));
        self.builder.binary(Binary::Or, chosen, rest)
    }

    fn load_linked(&mut self) -> Value {
        let (address, access) = self.checked_address(4, Direction::Load);
        // Unlike other accesses, a misaligned `ll` faults.
        let is_misaligned = self.builder.binary_with(Binary::And, address, 3);
        self.builder.interpret_if(is_misaligned);
        let word = self.builder.load(Type::I32, address, access);
        let link = self.builder.binary_with(Binary::Or, address, 1);
        self.builder.note(Variable::LINK, link);
        word
    }

    /// With one thread it hardly ever fails, so the interpreter takes that case.
    fn store_conditional(&mut self) -> Value {
        let address = self.address();
        let (link, wanted) = (self.builder.recall(Variable::LINK), self.builder.binary_with(Binary::Or, address, 1));
        let (fails, is_misaligned) =
            (self.builder.compare(Compare::NotEqual, link, wanted), self.builder.binary_with(Binary::And, address, 3));
        self.builder.interpret_if_any(&[fails, is_misaligned]);
        self.store_integer(4);
        self.builder.note_constant(Variable::LINK, 0);
        self.builder.int(1)
    }

    fn read_status(&mut self) -> Value {
        let unused = self.builder.int(0);
        let status = self.builder.call_runtime(Callee::ReadFloatStatus, unused);
        (0..).zip(FLAG_BITS).fold(status, |status, (flag, bit)| {
            let flag = self.register(Register::flag(flag));
            let placed = self.builder.binary_with(Binary::ShiftLeft, flag, bit.into());
            self.builder.binary(Binary::Or, status, placed)
        })
    }

    fn write_status(&mut self) {
        let value = self.read(T);
        let status = self.builder.binary_with(Binary::And, value, STATUS_BITS.into());
        let declined = self.builder.call_runtime(Callee::WriteFloatStatus, status);
        self.builder.interpret_if(declined);
        for (flag, bit) in (0..).zip(FLAG_BITS) {
            let lowered = self.builder.binary_with(Binary::ShiftRight, value, bit.into());
            let contents = self.builder.binary_with(Binary::And, lowered, 1);
            self.set_register(Register::flag(flag), contents);
        }
    }

    fn added_float(&mut self, added: Added) {
        let ty =
            if self.instruction.operands().iter().any(|operand| operand.is_double()) { Type::F64 } else { Type::F32 };
        match added {
            Added::LoadIndexed => self.load_float(A, ty),
            Added::StoreIndexed => self.store_float(D, ty),
            Added::Compare => self.compare_floats(ty),
            Added::Reciprocal | Added::ReciprocalRoot => {
                let x = self.read_float(D, ty);
                let (x, ir) = (self.pinned(x), &mut *self.builder);
                let one =
                    ir.constant_like(x, if ty == Type::F64 { 1f64.to_bits() as i64 } else { 1f32.to_bits().into() });
                let divisor = if added == Added::Reciprocal { x } else { ir.unary(Unary::Sqrt, ty, x) };
                let quotient = ir.binary(Binary::FloatDiv, one, divisor);
                let quotient = self.checked(quotient);
                self.write_float(A, quotient);
            }
            Added::MultiplyAdd { subtracts, negates } => {
                let [x, y, z] = [D, T, S].map(|field| self.read_float(field, ty));
                let (x, ir) = (self.pinned(x), &mut *self.builder);
                let product = ir.binary(Binary::FloatMul, x, y);
                let sum = ir.binary(if subtracts { Binary::FloatSub } else { Binary::FloatAdd }, product, z);
                let sum = self.checked(sum);
                let result = if negates { self.builder.unary(Unary::FloatNegate, ty, sum) } else { sum };
                self.write_float(A, result);
            }
            other => unreachable!("{other:?} is an integer operation"),
        }
    }

    /// A test that holds of unordered operands is the opposite of one that does not.
    fn compare_floats(&mut self, ty: Type) {
        use Compare::*;
        let [x, y] = [D, T].map(|field| self.read_float(field, ty));
        self.leave_nans(x, y);
        // What it says of unordered operands matters only if those come this far.
        let condition = self.instruction.word & if self.system.floats() == Floats::Architectural { 6 } else { 7 };
        let ir = &mut *self.builder;
        let tests: &[(Compare, Value, Value)] = match condition {
            0 => &[],
            1 => &[(FloatLessOrEqual, x, y), (FloatLess, y, x)],
            2 => &[(FloatEqual, x, y)],
            3 => &[(FloatLess, x, y), (FloatLess, y, x)],
            4 => &[(FloatLess, x, y)],
            5 => &[(FloatLessOrEqual, y, x)],
            6 => &[(FloatLessOrEqual, x, y)],
            _ => &[(FloatLess, y, x)],
        };
        let any = tests.iter().fold(ir.int(0), |any, &(test, x, y)| {
            let holds = ir.compare(test, x, y);
            ir.binary(Binary::Or, any, holds)
        });
        let holds = ir.binary_with(Binary::Xor, any, (condition & 1).into());
        self.set_register(Register::flag(Operand::WriteFlag.extract(self.instruction.word)), holds);
    }
}
