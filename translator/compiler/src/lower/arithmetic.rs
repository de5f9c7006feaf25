//! Lowers the nodes that only compute.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::immediates::{Ieee32, Ieee64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData, types};

use super::{Lowered, Lowering, clif_type, context};
use crate::ir::{Binary, Compare, Kind, Type, Unary, Value};

const JAVA_NAN_32: u32 = 0x7fc0_0000;
const JAVA_NAN_64: u64 = 0x7ff8_0000_0000_0000;

impl Lowering<'_> {
    pub(super) fn compute(&mut self, value: Value) -> Lowered {
        let node = &self.function[value];
        let args = self.values(&node.args);
        let plain = match node.kind {
            Kind::Unary(Unary::FuelSpent | Unary::Unmapped(_)) | Kind::Compare(_) => {
                let holds = self.condition(value);
                self.builder.ins().uextend(types::I32, holds)
            }
            Kind::Unary(Unary::ZeroExtend) if node.ty == Type::I32 => {
                let low = self.builder.ins().ireduce(types::I16, args[0]);
                let wide = self.builder.ins().uextend(types::I64, low);
                return self.narrowed(wide);
            }
            Kind::Unary(Unary::Narrow) if node.ty == Type::I16 => args[0],
            Kind::Unary(op) => self.unary(op, node.ty, args[0]),
            Kind::Binary(Binary::ShiftRightSigned) if let Some((part, whole)) = self.signed_part(value) => {
                let whole = self.value(whole);
                let part = self.builder.ins().ireduce(part, whole);
                self.builder.ins().sextend(types::I32, part)
            }
            Kind::Binary(Binary::And) if let Some(part) = self.unsigned_part(value) => {
                let part = self.builder.ins().ireduce(part, args[0]);
                let wide = self.builder.ins().uextend(types::I64, part);
                return self.narrowed(wide);
            }
            Kind::Binary(op) if op.divides() => self.divide(op, value, args[0], args[1]),
            Kind::Binary(op) if let Some(sum) = self.checked_sum(op, &node.args) => sum,
            Kind::Binary(op) => self.binary(op, args[0], args[1]),
            Kind::Select => {
                let condition = self.condition(node.args[0]);
                self.builder.ins().select(condition, args[1], args[2])
            }
            Kind::Overflows(op) => {
                let ins = self.builder.ins();
                let (result, overflows) = if op == Binary::Add {
                    ins.sadd_overflow(args[0], args[1])
                } else {
                    ins.ssub_overflow(args[0], args[1])
                };
                self.checked_sums.insert((op, node.args[0], node.args[1]), (self.block, result));
                self.builder.ins().uextend(types::I32, overflows)
            }
            other => unreachable!("{other:?} is not pure"),
        };
        plain.into()
    }

    /// The result that an overflow test of the same operands has just given, so that the sum is not made twice.
    fn checked_sum(&self, op: Binary, operands: &[Value]) -> Option<clif::Value> {
        let &(block, sum) = self.checked_sums.get(&(op, operands[0], operands[1]))?;
        let follows_test = matches!(self.cfg.incoming(self.block), [only] if only.from == block);
        (block == self.block || follows_test).then_some(sum)
    }

    /// The type and the word, if `value` shifts the low byte or half of a word up and back to extend its sign.
    fn signed_part(&self, value: Value) -> Option<(clif::Type, Value)> {
        let (raised, down) = self.function.as_binary_constant(value, Binary::ShiftRightSigned)?;
        let (whole, up) = self.function.as_binary_constant(raised, Binary::ShiftLeft)?;
        match (self.function[value].ty, up, down) {
            (Type::I32, 24, 24) => Some((types::I8, whole)),
            (Type::I32, 16, 16) => Some((types::I16, whole)),
            _ => None,
        }
    }

    /// The type, if `value` is the low byte or half of a word. Extending that needs no copy first, as masking does.
    fn unsigned_part(&self, value: Value) -> Option<clif::Type> {
        match (self.function[value].ty, self.function.as_binary_constant(value, Binary::And)?.1) {
            (Type::I32, 0xff) => Some(types::I8),
            (Type::I32, 0xffff) => Some(types::I16),
            _ => None,
        }
    }

    /// A value to branch on. A compare is made anew right here, where it can fuse with its use.
    pub(super) fn condition(&mut self, value: Value) -> clif::Value {
        let node = &self.function[value];
        match node.kind {
            Kind::Unary(Unary::FuelSpent) => {
                let fuel = self.value(node.args[0]);
                self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, fuel, 0)
            }
            Kind::Unary(Unary::Unmapped(span)) => self.unmapped(node.args[0], span),
            Kind::Compare(op) => {
                let [x, y] = [node.args[0], node.args[1]].map(|operand| self.exact_value(operand));
                self.compare(op, x, y)
            }
            Kind::Overflows(_) => {
                let widened = self.value(value);
                let graph = &self.builder.func.dfg;
                graph.inst_args(graph.value_def(widened).unwrap_inst())[0]
            }
            _ => self.value(value),
        }
    }

    /// The value in a Cranelift type of its own width.
    fn exact_value(&mut self, value: Value) -> clif::Value {
        match (self.function[value].ty, self.function.as_constant(value)) {
            (Type::I16, Some(bits)) => self.builder.ins().iconst(types::I16, i64::from(bits as u16)),
            (Type::I16, None) => {
                let word = self.value(value);
                self.builder.ins().ireduce(types::I16, word)
            }
            _ => self.value(value),
        }
    }

    fn unary(&mut self, op: Unary, ty: Type, x: clif::Value) -> clif::Value {
        let (to, ins) = (clif_type(ty), self.builder.ins());
        match op {
            Unary::FuelSpent | Unary::Unmapped(_) => unreachable!("`compute` lowers {op:?}"),
            Unary::SignExtend => ins.sextend(to, x),
            Unary::ZeroExtend => ins.uextend(to, x),
            Unary::Narrow => ins.ireduce(to, x),
            Unary::Bitcast => ins.bitcast(to, MemFlagsData::new(), x),
            Unary::LeadingZeros => ins.clz(x),
            Unary::ReverseBytes => ins.bswap(x),
            Unary::FloatAbs => ins.fabs(x),
            Unary::FloatNegate => ins.fneg(x),
            Unary::Sqrt => ins.sqrt(x),
            Unary::Floor => ins.floor(x),
            Unary::Ceil => ins.ceil(x),
            Unary::Truncate => ins.trunc(x),
            Unary::Nearest => ins.nearest(x),
            Unary::Resize if ty == Type::F64 => ins.fpromote(to, x),
            Unary::Resize => ins.fdemote(to, x),
            Unary::FromInteger => ins.fcvt_from_sint(to, x),
            Unary::ToInteger => ins.fcvt_to_sint_sat(to, x),
            Unary::Lookup => self.look_up(to, x),
            Unary::CanonicalNan => self.canonical_nan(ty, x),
        }
    }

    pub(super) fn look_up(&mut self, ty: clif::Type, index: clif::Value) -> clif::Value {
        // Sixteen bits cannot reach past the table.
        let index = self.builder.ins().ireduce(types::I16, index);
        let index = self.builder.ins().uextend(types::I64, index);
        let address = self.builder.ins().iadd(self.base, index);
        let flags = MemFlagsData::trusted().with_readonly().with_can_move();
        self.builder.ins().uload8(ty, flags, address, context::LOOKUP)
    }

    /// A branch, not a select, so that what uses the number need not wait for the test.
    fn canonical_nan(&mut self, ty: Type, x: clif::Value) -> clif::Value {
        let (replace, done) = (self.new_block(true), self.new_block(self.function[self.block].cold));
        let result = self.builder.append_block_param(done, clif_type(ty));
        let is_nan = self.builder.ins().fcmp(FloatCC::Unordered, x, x);
        self.builder.ins().brif(is_nan, replace, &[], done, &[x.into()]);
        self.builder.switch_to_block(replace);
        let nan = match ty {
            Type::F32 => self.builder.ins().f32const(Ieee32::with_bits(JAVA_NAN_32)),
            _ => self.builder.ins().f64const(Ieee64::with_bits(JAVA_NAN_64)),
        };
        self.builder.ins().jump(done, &[nan.into()]);
        self.builder.switch_to_block(done);
        result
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
            Binary::Div | Binary::Rem | Binary::DivUnsigned | Binary::RemUnsigned => {
                unreachable!("`divide` lowers {op:?}")
            }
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
            Compare::FloatUnordered => ins.fcmp(FloatCC::Unordered, x, y),
            Compare::FloatLess => ins.fcmp(FloatCC::LessThan, x, y),
            Compare::FloatLessOrEqual => ins.fcmp(FloatCC::LessThanOrEqual, x, y),
        }
    }
}
