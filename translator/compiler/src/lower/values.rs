//! The Cranelift values that stand for the IR's, in the forms that give the best machine code.
//!
//! A pointer is also kept zero-extended to 64 bits, and its 32-bit form is narrowed from that. Both are then one host
//! register, and following the pointer takes no instruction to extend it.

use cranelift_codegen::ir::{self as clif, InstBuilder, types};
use cranelift_entity::EntitySet;
use mariner_runtime::platform::memory::LARGEST_SCALE;

use super::{Lowering, clif_type};
use crate::ir::cfg::Cfg;
use crate::ir::{Binary, ExitKind, Function, Kind, Node, Type, Unary, Value};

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

/// The words that an address is counted from or that another function is given, and those that are passed to one.
pub(super) fn pointers(function: &Function, cfg: &Cfg) -> EntitySet<Value> {
    let (mut pending, mut param_of) = (Vec::new(), function.value_map(None));
    for &block in &cfg.order {
        function[block].params.iter().zip(0..).for_each(|(&param, index)| param_of[param] = Some((block, index)));
        for node in function[block].body.iter().map(|&value| &function[value]) {
            pending.extend(node.kind.access().map(|_| scaled_index(function, node).map_or(node.args[0], |it| it.0)));
            if matches!(node.kind, Kind::Call(callee) if callee.is_guest_code()) {
                pending.extend(&node.args);
            }
        }
        let exit = &function[block].exit;
        match exit.kind {
            ExitKind::Return => pending.extend(&exit.args[1..]),
            ExitKind::TailCall(_) => pending.extend(&exit.args),
            ExitKind::Jump | ExitKind::Branch | ExitKind::Table => {}
        }
    }
    let mut pointers = EntitySet::new();
    while let Some(value) = pending.pop() {
        if function[value].ty != Type::Counter
            && pointers.insert(value)
            && let Some((block, index)) = param_of[value]
        {
            pending.extend(cfg.incoming(block).iter().map(|&edge| function.edge(edge).args[index]));
        }
    }
    pointers
}

/// The values that hot blocks make.
pub(super) fn hot(function: &Function, cfg: &Cfg) -> EntitySet<Value> {
    let blocks = cfg.order.iter().map(|&block| &function[block]).filter(|block| !block.cold);
    let mut found = EntitySet::new();
    found.extend(blocks.flat_map(|block| block.params.iter().chain(&block.body)).copied());
    found
}

/// The nodes that are lowered anew wherever their value is wanted, as their main use does not want it. A guard tests
/// `Unmapped` in its own way, and Cranelift would keep the unused loads. An access scales its index itself, and a shift
/// that was made for it would be kept for the cold paths.
pub(super) fn made_at_each_use(function: &Function, cfg: &Cfg) -> EntitySet<Value> {
    let mut found = EntitySet::new();
    for &value in cfg.order.iter().flat_map(|&block| &function[block].body) {
        let node = &function[value];
        match node.kind {
            Kind::Unary(Unary::Unmapped(_)) => _ = found.insert(value),
            _ if scaled_index(function, node).is_some() => _ = found.insert(node.args[0]),
            _ => {}
        }
    }
    found
}

/// The index and the scale of an access whose root the host's addressing can shift.
pub(super) fn scaled_index(function: &Function, node: &Node) -> Option<(Value, i64)> {
    node.kind.access().filter(|access| access.scales)?;
    function.as_binary_constant(node.args[0], Binary::ShiftLeft).filter(|it| (0..=LARGEST_SCALE.into()).contains(&it.1))
}

impl Lowering<'_> {
    pub(super) fn value(&mut self, value: Value) -> clif::Value {
        let node = &self.function[value];
        let bits = match node.kind {
            Kind::Const(bits) => bits,
            _ if self.made_at_each_use.contains(value) => return self.compute(value).plain,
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

    /// In its own type, or wide.
    pub(super) fn value_as(&mut self, value: Value, ty: clif::Type) -> clif::Value {
        if ty == clif_type(self.function[value].ty) { self.value(value) } else { self.wide_value(value) }
    }

    /// What stands for `value`, which has come as [`Self::value_as`] gives it.
    pub(super) fn received(&mut self, value: Value, given: clif::Value) -> Lowered {
        let is_wide = self.builder.func.dfg.value_type(given) != clif_type(self.function[value].ty);
        if is_wide { self.narrowed(given) } else { given.into() }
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

    /// Arithmetic clears the upper half of its register by itself, so its result needs no wide form. Nor does a
    /// parameter that has come without one, as that is only the address that the function was called for.
    pub(super) fn define(&mut self, value: Value, mut lowered: Lowered) {
        let stays_narrow = matches!(self.function[value].kind, Kind::Binary(_) | Kind::Param);
        if self.pointers.contains(value) && lowered.wide.is_none() && !stays_narrow {
            let wide = self.builder.ins().uextend(types::I64, lowered.plain);
            lowered = self.narrowed(wide);
        }
        self.lowered[value] = Some(lowered);
    }
}
