//! The Cranelift values that stand for the IR's, in the forms that give the best machine code.
//!
//! A pointer is also kept zero-extended to 64 bits, and its 32-bit form is narrowed from that. Both are then one host
//! register, and following the pointer takes no instruction to extend it.

use cranelift_codegen::ir::{self as clif, InstBuilder, types};
use cranelift_entity::{EntitySet, SecondaryMap};

use super::Lowering;
use crate::ir::cfg::Cfg;
use crate::ir::{Binary, Function, Kind, Type, Unary, Value};

#[derive(Clone, Copy)]
pub(super) struct Lowered {
    pub plain: clif::Value,
    pub wide: Option<clif::Value>,
}

impl From<clif::Value> for Lowered {
    fn from(plain: clif::Value) -> Self {
        Self { plain, wide: None }
    }
}

/// The values that an address is counted from, and those that are passed to one.
pub(super) fn pointers(function: &Function, cfg: &Cfg) -> EntitySet<Value> {
    let (mut pending, mut param_of) = (Vec::new(), SecondaryMap::new());
    for &block in &cfg.order {
        function[block].params.iter().zip(0..).for_each(|(&param, index)| param_of[param] = Some((block, index)));
        for node in function[block].body.iter().map(|&value| &function[value]) {
            pending.extend(node.kind.access().map(|access| {
                let shift = function.as_binary_constant(node.args[0], Binary::ShiftLeft).filter(|_| access.scales);
                shift.map_or(node.args[0], |(index, _)| index)
            }));
        }
    }
    let mut pointers = EntitySet::new();
    while let Some(value) = pending.pop() {
        if pointers.insert(value)
            && let Some((block, index)) = param_of[value]
        {
            pending.extend(cfg.incoming(block).iter().map(|&edge| function.edge(edge).args[index]));
        }
    }
    pointers
}

/// A guard tests such a node in its own way, and Cranelift would keep the unused loads.
pub(super) fn is_made_at_each_use(kind: Kind) -> bool {
    matches!(kind, Kind::Unary(Unary::Unmapped(_)))
}

impl Lowering<'_> {
    pub(super) fn value(&mut self, value: Value) -> clif::Value {
        let node = &self.function[value];
        let bits = match node.kind {
            Kind::Const(bits) => bits,
            _ if is_made_at_each_use(node.kind) => return self.compute(value).plain,
            _ => return self.lowered[value].expect("a definition comes before its uses").plain,
        };
        match node.ty {
            Type::F32 => self.builder.ins().f32const(clif::immediates::Ieee32::with_bits(bits as u32)),
            Type::F64 => self.builder.ins().f64const(clif::immediates::Ieee64::with_bits(bits as u64)),
            Type::I64 | Type::Counter => self.builder.ins().iconst(types::I64, bits),
            _ => self.builder.ins().iconst(types::I32, i64::from(bits as u32)),
        }
    }

    pub(super) fn values(&mut self, values: &[Value]) -> Vec<clif::Value> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    /// A word, zero-extended to 64 bits.
    pub(super) fn wide_value(&mut self, value: Value) -> clif::Value {
        match (self.function.as_constant(value), self.lowered[value]) {
            (Some(bits), _) => self.builder.ins().iconst(types::I64, i64::from(bits as u32)),
            (_, Some(Lowered { wide: Some(wide), .. })) => wide,
            _ => {
                let word = self.value(value);
                self.builder.ins().uextend(types::I64, word)
            }
        }
    }

    pub(super) fn narrowed(&mut self, wide: clif::Value) -> Lowered {
        Lowered { plain: self.builder.ins().ireduce(types::I32, wide), wide: Some(wide) }
    }

    /// Arithmetic clears the upper half of its register by itself, so its result needs no wide form.
    pub(super) fn define(&mut self, value: Value, mut lowered: Lowered) {
        let is_arithmetic = matches!(self.function[value].kind, Kind::Binary(_));
        if self.pointers.contains(value) && lowered.wide.is_none() && !is_arithmetic {
            let wide = self.builder.ins().uextend(types::I64, lowered.plain);
            lowered = self.narrowed(wide);
        }
        self.lowered[value] = Some(lowered);
    }
}
