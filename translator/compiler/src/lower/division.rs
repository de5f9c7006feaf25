//! Lowers division, by multiplying where the divisor is a constant.

use cranelift_codegen::ir::{self as clif, InstBuilder, types};

use super::Lowering;
use crate::ir::{Binary, Value};

impl Lowering<'_> {
    pub(super) fn divide(&mut self, op: Binary, value: Value, x: clif::Value, y: clif::Value) -> clif::Value {
        let function = self.function;
        let signed = matches!(op, Binary::Div | Binary::Rem);
        let constant = function.as_constant(function[value].args[1]).filter(|&divisor| divisor > 1);
        let wants_quotient = matches!(op, Binary::Div | Binary::DivUnsigned);
        let operands = (signed, function[value].args[0], function[value].args[1]);
        let quotient = match (constant, self.quotients.get(&operands).copied()) {
            (_, Some(quotient)) => quotient,
            (Some(divisor), _) if signed => self.signed_quotient(x, divisor),
            (Some(divisor), _) => self.unsigned_quotient(x, divisor),
            (None, _) if !wants_quotient && signed => return self.builder.ins().srem(x, y),
            (None, _) if !wants_quotient => return self.builder.ins().urem(x, y),
            (None, _) if signed => self.builder.ins().sdiv(x, y),
            (None, _) => self.builder.ins().udiv(x, y),
        };
        self.quotients.insert(operands, quotient);
        if wants_quotient {
            return quotient;
        }
        let product = self.builder.ins().imul(quotient, y);
        self.builder.ins().isub(x, product)
    }

    /// The high half of a 64-bit product with the rounded-up reciprocal is exact for every 32-bit dividend.
    fn unsigned_quotient(&mut self, x: clif::Value, divisor: i64) -> clif::Value {
        let wide = self.builder.ins().uextend(types::I64, x);
        let reciprocal = self.builder.ins().iconst(types::I64, (u64::MAX / divisor as u64 + 1) as i64);
        let high = self.builder.ins().umulhi(wide, reciprocal);
        self.builder.ins().ireduce(types::I32, high)
    }

    /// Both ways round down, and then correct a negative dividend towards zero.
    fn signed_quotient(&mut self, x: clif::Value, divisor: i64) -> clif::Value {
        if divisor.count_ones() == 1 {
            let bits = i64::from(divisor.trailing_zeros());
            let sign = if bits == 1 { x } else { self.builder.ins().sshr_imm_u(x, 31) };
            let bias = self.builder.ins().ushr_imm_u(sign, 32 - bits);
            let biased = self.builder.ins().iadd(x, bias);
            return self.builder.ins().sshr_imm_u(biased, bits);
        }
        let wide = self.builder.ins().sextend(types::I64, x);
        let reciprocal = self.builder.ins().iconst(types::I64, (u64::MAX / divisor as u64 + 1) as i64);
        let high = self.builder.ins().smulhi(wide, reciprocal);
        let floor = self.builder.ins().ireduce(types::I32, high);
        let is_negative = self.builder.ins().ushr_imm_u(x, 31);
        self.builder.ins().iadd(floor, is_negative)
    }
}
