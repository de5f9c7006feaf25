//! Lowers division, by multiplying where the divisor is a constant or is likely to be.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, InstBuilder, types};
use mariner_runtime::image::Address;

use super::Lowering;
use crate::ir::{Binary, Kind, Value};

impl Lowering<'_> {
    pub(super) fn divide(&mut self, op: Binary, value: Value, x: clif::Value, y: clif::Value) -> clif::Value {
        let function = self.function;
        let signed = matches!(op, Binary::Div | Binary::Rem);
        let constant = function.as_constant(function[value].args[1]).filter(|&divisor| divisor > 1);
        let wants_quotient = matches!(op, Binary::Div | Binary::DivUnsigned);
        let operands = (signed, function[value].args[0], function[value].args[1]);
        let quotient = match (constant, self.quotients.get(&operands).copied()) {
            (_, Some(quotient)) => quotient,
            (Some(divisor), _) => self.constant_quotient(x, divisor, signed),
            (None, _) if let Some(guess) = self.likely_value(operands.2) => self.guessed_quotient(x, y, guess, signed),
            (None, _) if !wants_quotient && signed => return self.builder.ins().srem(x, y),
            (None, _) if !wants_quotient => return self.builder.ins().urem(x, y),
            (None, _) => self.quotient(x, y, signed),
        };
        self.quotients.insert(operands, quotient);
        if wants_quotient {
            return quotient;
        }
        let product = self.builder.ins().imul(quotient, y);
        self.builder.ins().isub(x, product)
    }

    /// Students' compilers keep a constant in a word of data, and so do many people.
    fn likely_value(&self, divisor: Value) -> Option<i64> {
        let node = &self.function[divisor];
        let Kind::Load(access) = node.kind else { return None };
        self.function.as_constant(node.args[0]).filter(|_| access.bytes == 4)?;
        Some(i64::from(self.around.guest.initial_word(Address(access.offset as u32))? as i32)).filter(|&it| it > 1)
    }

    fn guessed_quotient(&mut self, x: clif::Value, y: clif::Value, guess: i64, signed: bool) -> clif::Value {
        let cold = self.function[self.block].cold;
        let (other, guessed, done) = (self.new_block(true), self.new_block(cold), self.new_block(cold));
        let differs = self.builder.ins().icmp_imm_s(IntCC::NotEqual, y, guess);
        self.builder.ins().brif(differs, other, &[], guessed, &[]);
        for block in [other, guessed] {
            self.builder.switch_to_block(block);
            let quotient =
                if block == other { self.quotient(x, y, signed) } else { self.constant_quotient(x, guess, signed) };
            self.builder.ins().jump(done, &[quotient.into()]);
        }
        self.builder.switch_to_block(done);
        self.builder.append_block_param(done, types::I32)
    }

    fn quotient(&mut self, x: clif::Value, y: clif::Value, signed: bool) -> clif::Value {
        if signed { self.builder.ins().sdiv(x, y) } else { self.builder.ins().udiv(x, y) }
    }

    fn constant_quotient(&mut self, x: clif::Value, divisor: i64, signed: bool) -> clif::Value {
        if signed { self.signed_quotient(x, divisor) } else { self.unsigned_quotient(x, divisor) }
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
