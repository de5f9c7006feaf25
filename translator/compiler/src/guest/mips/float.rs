//! Lifts coprocessor 1.

use mariner_runtime::mips::operand::Field::{self, A, D, T};
use mariner_runtime::mips::operand::Operand;
use mariner_runtime::mips::release2::ROUNDING_MODE;
use mariner_runtime::mips::{Instruction, Op, Register};

use super::Lifting;
use crate::ir::{Binary, Build, Compare, Kind, Type, Unary, Value, Variable};

/// How a machine's floating point goes beyond IEEE 754's results.
#[derive(Clone, Copy, PartialEq)]
pub enum Floats {
    /// Every NaN is Java's, and there are no modes or exception flags.
    Java,
    /// The host's own mode and sticky flags stand for the guest's, so each operation that rounds must run exactly when
    /// the guest's does. Its operand is pinned, which keeps it from moving up, and a guard tests its result, which keeps
    /// it from moving down or going. The guard leaves NaNs to the interpreter, as MIPS encodes them unlike any host.
    Architectural,
}

/// The bit of the float status.
const INEXACT: i64 = 2;

pub fn is_coprocessor_1(instruction: Instruction) -> bool {
    instruction.word >> 26 == 0x11
}

impl Lifting<'_, '_> {
    pub(super) fn float(&mut self) {
        use Op::*;
        if self.instruction.op == Mtc1 {
            let bits = self.read(T);
            return self.write_bits(D, bits);
        }
        let ty =
            if self.instruction.op.row().operands.contains(&Operand::ReadDouble(D)) { Type::F64 } else { Type::F32 };
        let x = self.read_float(D, ty);
        match self.instruction.op {
            Mfc1 => {
                let bits = self.builder.unary(Unary::Bitcast, Type::I32, x);
                self.write(T, bits);
            }
            AddS | AddD => self.arithmetic(Binary::FloatAdd, ty, x),
            SubS | SubD => self.arithmetic(Binary::FloatSub, ty, x),
            MulS | MulD => self.arithmetic(Binary::FloatMul, ty, x),
            DivS | DivD => self.arithmetic(Binary::FloatDiv, ty, x),
            SqrtS | SqrtD => self.rounded(Unary::Sqrt, ty, x),
            CvtSD => self.rounded(Unary::Resize, Type::F32, x),
            CvtDS => self.rounded(Unary::Resize, Type::F64, x),
            AbsS | AbsD => self.keeping_bits(Unary::FloatAbs, ty, x),
            NegS | NegD => self.keeping_bits(Unary::FloatNegate, ty, x),
            MovS | MovD => self.write_float(A, x),
            CvtSW | CvtDW => {
                let integer = self.builder.unary(Unary::Bitcast, Type::I32, x);
                match self.instruction.op {
                    CvtSW if self.is_architectural() => self.rounded(Unary::FromInteger, Type::F32, integer),
                    op => {
                        self.keeping_bits(Unary::FromInteger, if op == CvtSW { Type::F32 } else { Type::F64 }, integer)
                    }
                }
            }
            CvtWS | CvtWD if self.is_architectural() => {
                let status = self.builder.recall(Variable::FLOAT_STATUS);
                let other_mode = self.builder.binary_with(Binary::And, status, ROUNDING_MODE.into());
                self.builder.interpret_if(other_mode);
                self.round_to_integer(Some(Unary::Nearest), x);
            }
            CvtWS | CvtWD => {
                let integer = self.builder.unary(Unary::ToInteger, Type::I32, x);
                self.write_bits(A, integer);
            }
            RoundWS | RoundWD => self.round_to_integer(Some(Unary::Nearest), x),
            FloorWS | FloorWD => self.round_to_integer(Some(Unary::Floor), x),
            CeilWS | CeilWD => self.round_to_integer(Some(Unary::Ceil), x),
            TruncWS | TruncWD => self.round_to_integer(None, x),
            MovfS | MovfD | MovtS | MovtD | MovzS | MovzD | MovnS | MovnD => {
                let (moves, old) = (self.move_condition(), self.read_float(A, ty));
                let chosen = self.builder.select(moves, x, old);
                self.write_float(A, chosen);
            }
            CEqS | CEqD => self.set_flag(Compare::FloatEqual, ty, x),
            CLtS | CLtD => self.set_flag(Compare::FloatLess, ty, x),
            CLeS | CLeD => self.set_flag(Compare::FloatLessOrEqual, ty, x),
            other => unreachable!("{other:?} is no floating-point instruction"),
        }
    }

    fn arithmetic(&mut self, op: Binary, ty: Type, x: Value) {
        let (x, y) = (self.pinned(x), self.read_float(T, ty));
        let result = self.builder.binary(op, x, y);
        let result = self.checked(result);
        self.write_float(A, result);
    }

    fn rounded(&mut self, op: Unary, ty: Type, x: Value) {
        let x = self.pinned(x);
        let result = self.builder.unary(op, ty, x);
        let result = self.checked(result);
        self.write_float(A, result);
    }

    fn keeping_bits(&mut self, op: Unary, ty: Type, x: Value) {
        let result = self.builder.unary(op, ty, x);
        self.write_float(A, result);
    }

    fn is_architectural(&self) -> bool {
        self.system.floats() == Floats::Architectural
    }

    /// The first operand of an operation that rounds. See [`Floats::Architectural`].
    pub(super) fn pinned(&mut self, x: Value) -> Value {
        let ty = self.builder.function()[x].ty;
        if self.is_architectural() { self.builder.push(Kind::Pin, ty, &[x]) } else { x }
    }

    /// The result of an operation that may give a NaN.
    pub(super) fn checked(&mut self, result: Value) -> Value {
        let ty = self.builder.function()[result].ty;
        self.leave_nans(result, result);
        if self.is_architectural() { result } else { self.builder.unary(Unary::CanonicalNan, ty, result) }
    }

    pub(super) fn leave_nans(&mut self, x: Value, y: Value) {
        if self.is_architectural() {
            let has_nan = self.builder.compare(Compare::FloatUnordered, x, y);
            self.builder.interpret_if(has_nan);
        }
    }

    /// In MARS, anything out of range gives the largest integer. In a process, it is left to the interpreter.
    fn round_to_integer(&mut self, rounding: Option<Unary>, x: Value) {
        let (x, is_architectural, ir) = (self.pinned(x), self.is_architectural(), &mut *self.builder);
        let x = if ir.function()[x].ty == Type::F32 { ir.unary(Unary::Resize, Type::F64, x) } else { x };
        let [lowest, highest] = [i32::MIN, i32::MAX].map(|end| ir.constant_like(x, f64::from(end).to_bits() as i64));
        let above = ir.compare(Compare::FloatLessOrEqual, lowest, x);
        let below = ir.compare(Compare::FloatLessOrEqual, x, highest);
        let fits = ir.binary(Binary::And, above, below);
        let result = if is_architectural {
            let is_out_of_range = ir.compare_with(Compare::Equal, fits, 0);
            ir.interpret_if(is_out_of_range);
            // Hosts differ in whether rounding raises the inexact flag, and converting a whole number never does.
            let whole = ir.unary(rounding.unwrap_or(Unary::Truncate), Type::F64, x);
            let is_exact = ir.compare(Compare::FloatEqual, whole, x);
            let is_inexact = ir.binary_with(Binary::Xor, is_exact, 1);
            let (flag, status) =
                (ir.binary_with(Binary::ShiftLeft, is_inexact, INEXACT), ir.recall(Variable::FLOAT_STATUS));
            let status = ir.binary(Binary::Or, status, flag);
            ir.note(Variable::FLOAT_STATUS, status);
            ir.unary(Unary::ToInteger, Type::I32, whole)
        } else {
            let whole = rounding.map_or(x, |rounding| ir.unary(rounding, Type::F64, x));
            let (integer, largest) = (ir.unary(Unary::ToInteger, Type::I32, whole), ir.int(i32::MAX.into()));
            ir.select(fits, integer, largest)
        };
        self.write_bits(A, result);
    }

    fn set_flag(&mut self, test: Compare, ty: Type, x: Value) {
        let y = self.read_float(T, ty);
        let holds = self.builder.compare(test, x, y);
        self.set_register(Register::flag(Operand::WriteFlag.extract(self.instruction.word)), holds);
    }

    fn write_bits(&mut self, field: Field, bits: Value) {
        let single = self.builder.unary(Unary::Bitcast, Type::F32, bits);
        self.write_float(field, single);
    }

    /// The register's variable, those of its pair, and the type that the function keeps the pair in.
    fn pair(&self, field: Field) -> (Variable, [Variable; 2], Type) {
        let number = self.instruction.field(field);
        let [own, even, odd] = [number, number & !1, number | 1].map(|number| Register::float(number).into());
        (own, [even, odd], self.builder.variable_type(even))
    }

    /// The bits of both registers of a pair.
    fn halves(&mut self, field: Field) -> [Value; 2] {
        let (_, pair, kept_as) = self.pair(field);
        let ir = &mut *self.builder;
        if kept_as == Type::F64 {
            let double = ir.get(pair[0]);
            return ir.split_double(double);
        }
        pair.map(|half| {
            let single = ir.get(half);
            ir.unary(Unary::Bitcast, Type::I32, single)
        })
    }

    pub(super) fn read_float(&mut self, field: Field, ty: Type) -> Value {
        let (own, _, kept_as) = self.pair(field);
        if kept_as == ty {
            return self.builder.get(own);
        }
        let halves = self.halves(field);
        let bits =
            if ty == Type::F64 { self.builder.join_halves(halves[0], halves[1]) } else { halves[own.index() % 2] };
        self.builder.unary(Unary::Bitcast, ty, bits)
    }

    pub(super) fn write_float(&mut self, field: Field, value: Value) {
        let (own, pair, kept_as) = self.pair(field);
        if kept_as == self.builder.function()[value].ty {
            self.builder.set(own, value);
        } else if kept_as == Type::F64 {
            let mut halves = self.halves(field);
            halves[own.index() % 2] = self.builder.unary(Unary::Bitcast, Type::I32, value);
            let bits = self.builder.join_halves(halves[0], halves[1]);
            let double = self.builder.unary(Unary::Bitcast, Type::F64, bits);
            self.builder.set(pair[0], double);
        } else {
            for (half, bits) in pair.into_iter().zip(self.builder.split_double(value)) {
                let single = self.builder.unary(Unary::Bitcast, Type::F32, bits);
                self.builder.set(half, single);
            }
        }
    }
}
