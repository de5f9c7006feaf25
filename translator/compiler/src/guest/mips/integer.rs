//! Lifts integer arithmetic, logic, conditional moves and traps.

use mariner_runtime::mips::operand::Field::{A, D, S, T};
use mariner_runtime::mips::operand::Operand;
use mariner_runtime::mips::{Op, Register};
use mariner_runtime::native::MarkKind;

use super::Lifting;
use crate::ir::{Binary, Build, Compare, Kind, Type, Unary, Value};
use crate::lift::Builder;

impl Lifting<'_, '_> {
    pub(super) fn integer(&mut self) {
        use Binary::*;
        use Compare::*;
        match self.instruction.op {
            Op::Nop => {}
            Op::Add | Op::Addi => self.trapping(Add, MarkKind::AddOverflow),
            Op::Sub => self.trapping(Sub, MarkKind::SubOverflow),
            // Counted from the old `$sp`, the frame's slots would have negative offsets, which take an addition each.
            Op::Addiu if self.allocates_frame() => self.compute(|ir, x, y| {
                let sum = ir.binary(Add, x, y);
                ir.push(Kind::Pin, Type::I32, &[sum])
            }),
            Op::Addu | Op::Addiu => self.compute(|ir, x, y| ir.binary(Add, x, y)),
            Op::Subu => self.compute(|ir, x, y| ir.binary(Sub, x, y)),
            Op::And | Op::Andi => self.compute(|ir, x, y| ir.binary(And, x, y)),
            Op::Or | Op::Ori => self.compute(|ir, x, y| ir.binary(Or, x, y)),
            Op::Xor | Op::Xori => self.compute(|ir, x, y| ir.binary(Xor, x, y)),
            Op::Nor => self.compute(|ir, x, y| {
                let either = ir.binary(Or, x, y);
                ir.binary_with(Xor, either, -1)
            }),
            Op::Slt | Op::Slti => self.compute(|ir, x, y| ir.compare(Less, x, y)),
            Op::Sltu | Op::Sltiu => self.compute(|ir, x, y| ir.compare(Below, x, y)),
            Op::Lui => {
                let upper = self.builder.int((self.instruction.unsigned_immediate() << 16).into());
                self.write(T, upper);
            }
            Op::Sll | Op::Sllv => self.shift(ShiftLeft),
            Op::Srl | Op::Srlv => self.shift(ShiftRight),
            Op::Sra | Op::Srav => self.shift(ShiftRightSigned),
            Op::Clz => self.leading(0),
            Op::Clo => self.leading(-1),
            Op::Movz | Op::Movn | Op::Movf | Op::Movt => {
                let (moves, new, old) = (self.move_condition(), self.read(S), self.read(D));
                let chosen = self.builder.select(moves, new, old);
                self.write(D, chosen);
            }
            Op::Mul => {
                self.multiply(Unary::SignExtend, None);
                self.move_from(Register::LO);
            }
            Op::Mult => self.multiply(Unary::SignExtend, None),
            Op::Multu => self.multiply(Unary::ZeroExtend, None),
            Op::Madd => self.multiply(Unary::SignExtend, Some(Add)),
            Op::Maddu => self.multiply(Unary::ZeroExtend, Some(Add)),
            Op::Msub => self.multiply(Unary::SignExtend, Some(Sub)),
            Op::Msubu => self.multiply(Unary::ZeroExtend, Some(Sub)),
            Op::Div => self.divide(Div, Rem),
            Op::Divu => self.divide(DivUnsigned, RemUnsigned),
            Op::Mfhi => self.move_from(Register::HI),
            Op::Mflo => self.move_from(Register::LO),
            Op::Mthi => self.move_to(Register::HI),
            Op::Mtlo => self.move_to(Register::LO),
            Op::Tge | Op::Tgei => self.trap_if(GreaterOrEqual),
            Op::Tgeu | Op::Tgeiu => self.trap_if(AboveOrEqual),
            Op::Tlt | Op::Tlti => self.trap_if(Less),
            Op::Tltu | Op::Tltiu => self.trap_if(Below),
            Op::Teq | Op::Teqi => self.trap_if(Equal),
            Op::Tne | Op::Tnei => self.trap_if(NotEqual),
            other => unreachable!("{other:?} is no integer instruction"),
        }
    }

    /// An inlined procedure's frame does not count, as only slots with one root can be told apart from its caller's.
    fn allocates_frame(&self) -> bool {
        self.instruction.general(T) == Register::SP
            && self.instruction.signed_immediate() < 0
            && !self.builder.is_inlined()
    }

    fn immediate(&self) -> Option<i64> {
        match self.instruction.op.row().operands.last()? {
            Operand::Signed16 => Some(self.instruction.signed_immediate().into()),
            Operand::Unsigned16 => Some(self.instruction.unsigned_immediate().into()),
            _ => None,
        }
    }

    fn operands(&mut self) -> (Value, Value) {
        let left = self.read(S);
        match self.immediate() {
            Some(immediate) => (left, self.builder.int(immediate)),
            None => (left, self.read(T)),
        }
    }

    fn compute(&mut self, compute: impl FnOnce(&mut Builder, Value, Value) -> Value) {
        let (left, right) = self.operands();
        let result = compute(self.builder, left, right);
        self.write(if self.immediate().is_some() { T } else { D }, result);
    }

    fn trapping(&mut self, op: Binary, fault: MarkKind) {
        let system = self.system;
        self.compute(|ir, left, right| {
            let result = ir.binary(op, left, right);
            let overflows = ir.push(Kind::Overflows(op), Type::I32, &[left, right]);
            system.fault_if(overflows, fault, [result, right], ir);
            result
        });
    }

    fn shift(&mut self, op: Binary) {
        let amount = match self.instruction.op.row().operands.last() {
            Some(Operand::ShiftAmount) => self.builder.int(self.instruction.field(A).into()),
            _ => self.read(S),
        };
        let value = self.read(T);
        let shifted = self.builder.binary(op, value, amount);
        self.write(D, shifted);
    }

    fn leading(&mut self, flip: i64) {
        let value = self.read(S);
        let flipped = self.builder.binary_with(Binary::Xor, value, flip);
        let count = self.builder.unary(Unary::LeadingZeros, Type::I32, flipped);
        self.write(D, count);
    }

    /// Whether a conditional move, of integers or floats, moves.
    pub(super) fn move_condition(&mut self) -> Value {
        let op = self.instruction.op;
        let tested = if op.row().operands.contains(&Operand::ReadFlag) { self.flag() } else { self.read(T) };
        let on_zero = matches!(op, Op::Movz | Op::MovzS | Op::MovzD | Op::Movf | Op::MovfS | Op::MovfD);
        self.builder.compare_with(if on_zero { Compare::Equal } else { Compare::NotEqual }, tested, 0)
    }

    fn multiply(&mut self, extend: Unary, accumulate: Option<Binary>) {
        let (left, right) = self.operands();
        let ir = &mut *self.builder;
        let (wide_left, wide_right) = (ir.unary(extend, Type::I64, left), ir.unary(extend, Type::I64, right));
        let wide = ir.binary(Binary::Mul, wide_left, wide_right);
        // The low half is a multiply of its own, so that the wide one goes when HI is not read.
        let low = ir.binary(Binary::Mul, left, right);
        let (low, high) = match accumulate {
            None => (low, ir.high_half(wide)),
            // HI takes only the carry of the wide sum, so that a turn of a loop need not wait for the last one's.
            Some(op) => {
                let (old_low, old_high) = (ir.get(Register::LO.into()), ir.get(Register::HI.into()));
                let extended = ir.unary(Unary::ZeroExtend, Type::I64, old_low);
                let sum = ir.binary(op, extended, wide);
                let carry = ir.high_half(sum);
                (ir.binary(op, old_low, low), ir.binary(Binary::Add, old_high, carry))
            }
        };
        self.set_register(Register::HI, high);
        self.set_register(Register::LO, low);
    }

    /// Dividing by 0 changes nothing. That and -1 would trap on the host, so both take a path of their own.
    fn divide(&mut self, quotient: Binary, remainder: Binary) {
        let (dividend, divisor) = self.operands();
        let lowest_special = if quotient == Binary::Div { -1 } else { 0 };
        let ordinary = self.builder.outside(divisor, lowest_special, 0);
        let special = self.builder.compare_with(Compare::Equal, ordinary, 0);
        let (hi, lo) = (Register::HI.into(), Register::LO.into());
        self.builder.either(
            special,
            |ir| {
                let zero = ir.int(0);
                for (register, by_minus_one) in [(hi, zero), (lo, ir.binary(Binary::Sub, zero, dividend))] {
                    let old = ir.get(register);
                    let new = ir.select(divisor, by_minus_one, old);
                    ir.set(register, new);
                }
            },
            |ir| {
                for (register, op) in [(lo, quotient), (hi, remainder)] {
                    let result = ir.binary(op, dividend, divisor);
                    ir.set(register, result);
                }
            },
        );
    }

    fn move_from(&mut self, register: Register) {
        let value = self.register(register);
        self.write(D, value);
    }

    fn move_to(&mut self, register: Register) {
        let value = self.read(S);
        self.set_register(register, value);
    }

    fn trap_if(&mut self, test: Compare) {
        let (left, right) = self.operands();
        let traps = self.builder.compare(test, left, right);
        self.system.fault_if(traps, MarkKind::Trap, [left, right], self.builder);
    }
}
