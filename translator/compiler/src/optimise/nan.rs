//! Drops the conversion of NaNs to Java's wherever the bits of a NaN cannot be seen.
//!
//! ```text
//! v3 = float_mul v1, v2
//! v4 = canonical_nan v3        =>   v3 = float_mul v1, v2
//! v5 = float_add v4, v1             v5 = float_add v3, v1
//! v6 = canonical_nan v5             v6 = canonical_nan v5
//! ```
//!
//! Float operations do not fault, and a NaN stays a NaN, so nothing but those bits differs.

use cranelift_entity::SecondaryMap;

use super::pass::Context;
use crate::ir::cfg::Cfg;
use crate::ir::{Function, Kind, Replacements, Unary, Value};

pub fn run(function: &mut Function, _: &mut Context) -> usize {
    let cfg = Cfg::new(function);
    let nodes: Vec<Value> = cfg.order.iter().flat_map(|&block| &function[block].body).copied().collect();
    let is_conversion = |function: &Function, value: Value| function[value].kind == Kind::Unary(Unary::CanonicalNan);
    if !nodes.iter().any(|&value| is_conversion(function, value)) {
        return 0;
    }
    let visible = visible_values(function, &cfg, &nodes);
    let (mut replacements, mut changes) = (Replacements::default(), 0);
    for &value in &nodes {
        if is_conversion(function, value) && !visible[value] {
            replacements.insert(value, function[value].args[0]);
        } else if hides_bits(function[value].kind) {
            for index in 0..function[value].args.len() {
                let arg = function[value].args[index];
                if is_conversion(function, arg) {
                    function[value].args[index] = function[arg].args[0];
                }
            }
        }
        changes += usize::from(is_conversion(function, value) && !visible[value]);
    }
    replacements.apply(function, &cfg.order);
    changes
}

/// Whether the node treats all NaNs alike, or is always followed by a conversion.
fn hides_bits(kind: Kind) -> bool {
    use Unary::*;
    matches!(
        kind,
        Kind::Binary(_)
            | Kind::Compare(_)
            | Kind::Unary(Sqrt | Floor | Ceil | Nearest | Truncate | Resize | ToInteger | CanonicalNan)
    )
}

/// Whether the node's result has the bits of its operand, but perhaps for the sign.
fn passes_bits(kind: Kind) -> bool {
    matches!(kind, Kind::Select | Kind::Unary(Unary::FloatAbs | Unary::FloatNegate))
}

fn visible_values(function: &Function, cfg: &Cfg, nodes: &[Value]) -> SecondaryMap<Value, bool> {
    let mut sources = SecondaryMap::<Value, Vec<Value>>::new();
    let mut pending: Vec<Value> = Vec::new();
    for &value in nodes {
        match function[value].kind {
            kind if passes_bits(kind) => sources[value].extend(&function[value].args),
            kind if !hides_bits(kind) => pending.extend(&function[value].args),
            _ => {}
        }
    }
    for edge in cfg.order.iter().flat_map(|&block| &function[block].exit.edges) {
        function[edge.to].params.iter().zip(&edge.args).for_each(|(&param, &arg)| sources[param].push(arg));
    }
    let mut visible = SecondaryMap::new();
    while let Some(value) = pending.pop() {
        visible[value] = true;
        pending.append(&mut sources[value]);
    }
    visible
}
