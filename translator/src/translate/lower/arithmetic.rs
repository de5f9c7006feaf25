//! Lowers the nodes that only compute.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::immediates::{Ieee32, Ieee64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData, types};

use super::{Lowering, clif_type, context};
use crate::translate::ir::{Binary, Compare, Kind, Type, Unary, Value};

const JAVA_NAN_32: u32 = 0x7fc0_0000;
const JAVA_NAN_64: u64 = 0x7ff8_0000_0000_0000;

impl Lowering<'_> {
    pub(super) fn compute(&mut self, value: Value) -> clif::Value {
        let node = &self.function[value];
        let args = self.values(&node.args);
        match node.kind {
            Kind::Unary(op) => self.unary(op, node.ty, args[0]),
            Kind::Binary(op) => {
                self.remainder_from_quotient(op, value, &args).unwrap_or_else(|| self.binary(op, args[0], args[1]))
            }
            Kind::Compare(op) => {
                let holds = self.compare(op, args[0], args[1]);
                self.builder.ins().uextend(types::I32, holds)
            }
            Kind::Select => self.builder.ins().select(args[0], args[1], args[2]),
            Kind::Overflows(op) => {
                let ins = self.builder.ins();
                let (result, overflows) = if op == Binary::Add {
                    ins.sadd_overflow(args[0], args[1])
                } else {
                    ins.ssub_overflow(args[0], args[1])
                };
                // Later uses take the result from here, so that the sum is not made twice.
                if let Some((_, twin)) =
                    self.values[node.args[2].index()].as_mut().filter(|(block, _)| *block == self.block)
                {
                    *twin = result;
                }
                self.builder.ins().uextend(types::I32, overflows)
            }
            other => unreachable!("{other:?} is not pure"),
        }
    }

    fn unary(&mut self, op: Unary, ty: Type, x: clif::Value) -> clif::Value {
        let (to, ins) = (clif_type(ty), self.builder.ins());
        match op {
            Unary::SignExtend => ins.sextend(to, x),
            Unary::ZeroExtend => ins.uextend(to, x),
            Unary::Narrow => ins.ireduce(to, x),
            Unary::Bitcast => ins.bitcast(to, MemFlagsData::new(), x),
            Unary::LeadingZeros => ins.clz(x),
            Unary::FloatAbs => ins.fabs(x),
            Unary::FloatNegate => ins.fneg(x),
            Unary::Sqrt => ins.sqrt(x),
            Unary::Floor => ins.floor(x),
            Unary::Ceil => ins.ceil(x),
            Unary::Nearest => ins.nearest(x),
            Unary::Resize if ty == Type::F64 => ins.fpromote(to, x),
            Unary::Resize => ins.fdemote(to, x),
            Unary::FromInteger => ins.fcvt_from_sint(to, x),
            Unary::ToInteger => ins.fcvt_to_sint_sat(to, x),
            Unary::Lookup => {
                let index = ins.uextend(types::I64, x);
                let address = self.builder.ins().iadd(self.base, index);
                let flags = MemFlagsData::trusted().with_readonly().with_can_move();
                self.builder.ins().uload8(to, flags, address, context::LOOKUP)
            }
            Unary::CanonicalNan => {
                let nan = if ty == Type::F32 {
                    ins.f32const(Ieee32::with_bits(JAVA_NAN_32))
                } else {
                    ins.f64const(Ieee64::with_bits(JAVA_NAN_64))
                };
                let is_number = self.builder.ins().fcmp(FloatCC::Ordered, x, x);
                self.builder.ins().select(is_number, x, nan)
            }
        }
    }

    /// Cranelift would divide twice for a quotient and a remainder.
    fn remainder_from_quotient(&mut self, op: Binary, value: Value, args: &[clif::Value]) -> Option<clif::Value> {
        let division = match op {
            Binary::Rem => Binary::Div,
            Binary::RemUnsigned => Binary::DivUnsigned,
            _ => return None,
        };
        let function = self.function;
        let mut earlier = function[self.block].body.iter().copied().take_while(|&other| other != value);
        let quotient = earlier
            .find(|&it| function[it].kind == Kind::Binary(division) && function[it].args == function[value].args)?;
        let quotient = self.value(quotient);
        let product = self.builder.ins().imul(quotient, args[1]);
        Some(self.builder.ins().isub(args[0], product))
    }

    fn binary(&mut self, op: Binary, x: clif::Value, y: clif::Value) -> clif::Value {
        let ins = self.builder.ins();
        match op {
            Binary::Add => ins.iadd(x, y),
            Binary::Sub => ins.isub(x, y),
            Binary::Mul => ins.imul(x, y),
            Binary::And => ins.band(x, y),
            Binary::Or => ins.bor(x, y),
            Binary::Xor => ins.bxor(x, y),
            Binary::ShiftLeft => ins.ishl(x, y),
            Binary::ShiftRight => ins.ushr(x, y),
            Binary::ShiftRightSigned => ins.sshr(x, y),
            Binary::RotateRight => ins.rotr(x, y),
            Binary::Div => ins.sdiv(x, y),
            Binary::Rem => ins.srem(x, y),
            Binary::DivUnsigned => ins.udiv(x, y),
            Binary::RemUnsigned => ins.urem(x, y),
            Binary::FloatAdd => ins.fadd(x, y),
            Binary::FloatSub => ins.fsub(x, y),
            Binary::FloatMul => ins.fmul(x, y),
            Binary::FloatDiv => ins.fdiv(x, y),
        }
    }

    fn compare(&mut self, op: Compare, x: clif::Value, y: clif::Value) -> clif::Value {
        let ins = self.builder.ins();
        match op {
            Compare::Equal => ins.icmp(IntCC::Equal, x, y),
            Compare::NotEqual => ins.icmp(IntCC::NotEqual, x, y),
            Compare::Less => ins.icmp(IntCC::SignedLessThan, x, y),
            Compare::LessOrEqual => ins.icmp(IntCC::SignedLessThanOrEqual, x, y),
            Compare::Greater => ins.icmp(IntCC::SignedGreaterThan, x, y),
            Compare::GreaterOrEqual => ins.icmp(IntCC::SignedGreaterThanOrEqual, x, y),
            Compare::Below => ins.icmp(IntCC::UnsignedLessThan, x, y),
            Compare::BelowOrEqual => ins.icmp(IntCC::UnsignedLessThanOrEqual, x, y),
            Compare::Above => ins.icmp(IntCC::UnsignedGreaterThan, x, y),
            Compare::AboveOrEqual => ins.icmp(IntCC::UnsignedGreaterThanOrEqual, x, y),
            Compare::FloatEqual => ins.fcmp(FloatCC::Equal, x, y),
            Compare::FloatLess => ins.fcmp(FloatCC::LessThan, x, y),
            Compare::FloatLessOrEqual => ins.fcmp(FloatCC::LessThanOrEqual, x, y),
        }
    }
}
