//! Lifts MARIE accesses whose address is known only at run time: through a pointer, or by a patched instruction.
//!
//! Each has three paths. One compare admits the likeliest arrays. Failing that, a table tells whether the word
//! is one that instructions name, which translated code may be holding in a register or taking as fixed.

use mariner_runtime::marie::{ADDRESS_MASK, Op};

use super::survey::Role;
use super::{AC, Marie, PATCHED_OPS, accumulate};
use crate::ir::{Access, Area, Binary, Build, Compare, Type, Unary, Value};
use crate::lift::Builder;

#[derive(Clone, Copy)]
pub struct Pointer {
    /// All sixteen bits, zero-extended.
    pub word: Value,
    /// The top four bits that it is expected to have, in place.
    pub likely_top: u16,
}

impl Pointer {
    pub fn address(self, ir: &mut Builder) -> Value {
        ir.binary_with(Binary::And, self.word, ADDRESS_MASK.into())
    }
}

impl Marie {
    pub(super) fn access_through(&self, pointer: Pointer, op: Op, ir: &mut Builder) {
        self.if_in_arrays(pointer, op, ir, |ir| access_anywhere(pointer, op, ir));
    }

    /// `word` is the instruction as it is now, and `loaded` the operation that it had at the start.
    pub(super) fn lift_patched(&self, word: Value, loaded: Op, ir: &mut Builder) -> Option<Value> {
        let pointer = Pointer { word, likely_top: (loaded as u16) << 12 };
        match loaded {
            Op::Jump => {
                let other = is_not(word, loaded, ir);
                ir.interpret_if(other);
                return Some(pointer.address(ir));
            }
            Op::Load | Op::Store | Op::Add | Op::Subt => {
                self.if_in_arrays(pointer, loaded, ir, |ir| any_of(&PATCHED_OPS, pointer, ir));
            }
            _ => any_of(&PATCHED_OPS, pointer, ir),
        }
        None
    }

    fn if_in_arrays(&self, pointer: Pointer, op: Op, ir: &mut Builder, otherwise: impl FnOnce(&mut Builder)) {
        let Some((first, last)) = self.survey.arrays else { return otherwise(ir) };
        let top = pointer.likely_top;
        let elsewhere = ir.outside(pointer.word, (top | first).into(), (top | last).into());
        ir.either(elsewhere, otherwise, |ir| {
            // In sixteen bits, this joins the additions that have made the word.
            let word = ir.unary(Unary::Narrow, Type::I16, pointer.word);
            let address = ir.binary_with(Binary::Sub, word, top.into());
            access(ir.unary(Unary::ZeroExtend, Type::I32, address), Area::Unnamed, op, ir);
        });
    }
}

fn is_not(word: Value, op: Op, ir: &mut Builder) -> Value {
    let opcode = ir.binary_with(Binary::ShiftRight, word, 12);
    ir.compare_with(Compare::NotEqual, opcode, op as i64)
}

/// Does the instruction in `pointer` if it is one of `ops`, and leaves it to the interpreter if not.
fn any_of(ops: &[Op], pointer: Pointer, ir: &mut Builder) {
    let Some((&op, others)) = ops.split_first() else {
        let always = ir.int(1);
        return ir.interpret_if(always);
    };
    let other = is_not(pointer.word, op, ir);
    ir.either(other, |ir| any_of(others, pointer, ir), |ir| access_anywhere(pointer, op, ir));
}

fn access_anywhere(pointer: Pointer, op: Op, ir: &mut Builder) {
    let address = pointer.address(ir);
    if op == Op::LoadImmi {
        let value = ir.unary(Unary::Narrow, Type::I16, address);
        return ir.set(AC, value);
    }
    let role = ir.unary(Unary::Lookup, Type::I32, address);
    let named = |ir: &mut Builder| {
        if is_store(op) {
            let assumed = ir.compare_with(Compare::Equal, role, Role::Assumed as i64);
            ir.interpret_if(assumed);
        }
        access(address, Area::Anywhere, op, ir);
    };
    ir.either(role, named, |ir| access(address, Area::Unnamed, op, ir));
}

fn is_store(op: Op) -> bool {
    matches!(op, Op::Store | Op::StoreI)
}

/// Does `op` on word `index`, which is known to be in memory.
fn access(index: Value, area: Area, op: Op, ir: &mut Builder) {
    let root = ir.binary_with(Binary::ShiftLeft, index, 1);
    let access = Access { no_wrap: true, scales: true, ..Access::new(0, 2, area) };
    if is_store(op) {
        let accumulator = ir.get(AC);
        ir.store(root, access, accumulator);
    } else {
        let value = ir.load(Type::I16, root, access);
        accumulate(op, value, ir);
    }
}
