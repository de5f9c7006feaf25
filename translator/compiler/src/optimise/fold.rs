//! Rewrites of single computations. Constants end up as second operands, and sums as `x + constant`.

use crate::ir::{Binary, Build, Compare, Function, Kind, Type, Unary, Value};

/// Indexes this close together are scaled once, and then differ by a constant.
const NEIGHBOURS: i64 = 64;

/// A simpler value that equals the computation, if there is one.
pub fn fold(ir: &mut impl Build, kind: Kind, ty: Type, args: &[Value]) -> Option<Value> {
    match (kind, args) {
        (Kind::Unary(op), &[x]) => unary(ir, op, ty, x),
        (Kind::Binary(op), &[x, y]) if !ty.is_float() => binary(ir, op, ty, x, y),
        (Kind::Compare(op), &[x, y]) => compare(ir, op, x, y),
        (Kind::Select, &[condition, then, otherwise]) => select(ir, condition, then, otherwise),
        (Kind::Overflows(op), &[x, y]) => overflows(ir, op, x, y),
        _ => None,
    }
}

/// Whether the value is always 0 or 1.
pub fn is_boolean(function: &Function, value: Value) -> bool {
    matches!(function[value].kind, Kind::Compare(_) | Kind::Overflows(_) | Kind::Unary(Unary::Unmapped(_)))
        || (function[value].ty == Type::I32
            && function.as_binary_constant(value, Binary::And).is_some_and(|(_, mask)| mask == 1))
}

fn unary(ir: &mut impl Build, op: Unary, ty: Type, x: Value) -> Option<Value> {
    let inner = ir.function()[x].clone();
    if let Kind::Const(bits) = inner.kind {
        let result = match op {
            Unary::SignExtend | Unary::Narrow | Unary::Bitcast => bits,
            Unary::ZeroExtend => inner.ty.unsigned(bits) as i64,
            Unary::LeadingZeros => (bits as u32).leading_zeros().into(),
            Unary::ReverseBytes => (bits as u32).swap_bytes().into(),
            _ => return None,
        };
        return Some(ir.function().constant(ty, result));
    }
    match (op, inner.kind) {
        (Unary::Bitcast, Kind::Unary(Unary::Bitcast)) => Some(inner.args[0]),
        (Unary::Narrow, Kind::Unary(Unary::SignExtend | Unary::ZeroExtend))
            if ir.function()[inner.args[0]].ty == ty =>
        {
            Some(inner.args[0])
        }
        (Unary::Narrow, _) if ty == Type::I32 => match ir.function().as_binary_constant(x, Binary::ShiftRight) {
            Some((wide, 32)) => high_half(ir, wide),
            _ => joined_halves(ir.function(), x).map(|[low, _]| low),
        },
        _ => None,
    }
}

/// Of two halves that were joined, or of a word times a power of two.
fn high_half(ir: &mut impl Build, wide: Value) -> Option<Value> {
    let Some((extended, by @ 1..32)) = ir.function().as_binary_constant(wide, Binary::ShiftLeft) else {
        return joined_halves(ir.function(), wide).map(|[_, high]| high);
    };
    let node = ir.function()[extended].clone();
    let shift = match node.kind {
        Kind::Unary(Unary::SignExtend) => Binary::ShiftRightSigned,
        Kind::Unary(Unary::ZeroExtend) => Binary::ShiftRight,
        _ => return None,
    };
    (ir.function()[node.args[0]].ty == Type::I32).then(|| ir.binary_with(shift, node.args[0], 32 - by))
}

/// Undoes [`Build::join_halves`].
fn joined_halves(function: &Function, wide: Value) -> Option<[Value; 2]> {
    let extended =
        |value: Value| (function[value].kind == Kind::Unary(Unary::ZeroExtend)).then(|| function[value].args[0]);
    let node = Some(&function[wide]).filter(|node| node.kind == Kind::Binary(Binary::Or))?;
    let (high, _) = function.as_binary_constant(node.args[0], Binary::ShiftLeft).filter(|&(_, by)| by == 32)?;
    Some([extended(node.args[1])?, extended(high)?])
}

pub fn evaluate(op: Binary, ty: Type, x: i64, y: i64) -> Option<i64> {
    let (unsigned_x, unsigned_y, amount) = (ty.unsigned(x), ty.unsigned(y), y as u32 & (ty.bits() - 1));
    Some(match op {
        Binary::Add => x.wrapping_add(y),
        Binary::Sub => x.wrapping_sub(y),
        Binary::Mul => x.wrapping_mul(y),
        Binary::And => x & y,
        Binary::Or => x | y,
        Binary::Xor => x ^ y,
        Binary::ShiftLeft => x << amount,
        Binary::ShiftRight => (unsigned_x >> amount) as i64,
        Binary::ShiftRightSigned => x >> amount,
        Binary::RotateRight => (unsigned_x >> amount | unsigned_x.unbounded_shl(ty.bits() - amount)) as i64,
        Binary::Div => x.checked_div(y)?,
        Binary::Rem => x.checked_rem(y)?,
        Binary::DivUnsigned => unsigned_x.checked_div(unsigned_y)? as i64,
        Binary::RemUnsigned => unsigned_x.checked_rem(unsigned_y)? as i64,
        Binary::FloatAdd | Binary::FloatSub | Binary::FloatMul | Binary::FloatDiv => return None,
    })
}

fn binary(ir: &mut impl Build, op: Binary, ty: Type, x: Value, y: Value) -> Option<Value> {
    use Binary::*;
    match (ir.function().as_constant(x), ir.function().as_constant(y)) {
        (Some(x), Some(y)) => return evaluate(op, ty, x, y).map(|result| ir.function().constant(ty, result)),
        // As the assembler writes `sle` and `sge`.
        (Some(1), None) if op == Sub && is_boolean(ir.function(), y) => {
            return Some(ir.compare_with(Compare::Equal, y, 0));
        }
        (Some(_), None) if op.commutes() => return Some(ir.binary(op, y, x)),
        (_, Some(constant)) => return with_constant(ir, op, ty, x, constant),
        _ => {}
    }
    let left = ir.function()[x].clone();
    match (op, left.kind) {
        (Sub | Xor, _) if x == y => Some(ir.function().constant(ty, 0)),
        (And | Or, _) if x == y => Some(x),
        (Or | Xor | Add, _) if let Some((whole, amount)) = rotation(ir.function(), op, x, y) => {
            Some(ir.binary(RotateRight, whole, amount))
        }
        (Add, Kind::Binary(Sub)) | (Sub, Kind::Binary(Add)) if left.args[1] == y => Some(left.args[0]),
        (Sub, Kind::Binary(Add)) if left.args[0] == y => Some(left.args[1]),
        (Add | Sub, _) if ty == Type::I32 => constants_last(ir, op, x, y),
        _ => None,
    }
}

/// The value and the amount, if `x op y` puts the two parts of a word that two shifts have split together again.
fn rotation(function: &Function, op: Binary, x: Value, y: Value) -> Option<(Value, Value)> {
    let shift = |kind| [x, y].into_iter().map(|it| &function[it]).find(|node| node.kind == Kind::Binary(kind));
    let (left, right) = (shift(Binary::ShiftLeft)?, shift(Binary::ShiftRight)?);
    // A shift uses five bits of its amount, so `32 - n` and `0 - n` are the same.
    let negates = |negative: Value, amount: Value| {
        let node = &function[negative];
        node.kind == Kind::Binary(Binary::Sub)
            && node.args[1] == amount
            && function.as_constant(node.args[0]).is_some_and(|whole| whole & 31 == 0)
    };
    let (up, down) = (left.args[1], right.args[1]);
    let fits = match (function.as_constant(up), function.as_constant(down)) {
        (Some(up), Some(down)) => (up & 31) + (down & 31) == 32,
        // With an amount of 0 both parts are the whole word, which only `or` leaves as it is.
        _ => op == Binary::Or && (negates(up, down) || negates(down, up)),
    };
    (fits && left.ty == Type::I32 && left.args[0] == right.args[0]).then_some((left.args[0], down))
}

/// `(a + 1) + (b + 2)` as `(a + b) + 3`, so that the constant can join an address or cancel.
fn constants_last(ir: &mut impl Build, op: Binary, x: Value, y: Value) -> Option<Value> {
    let ((a, first), (b, second)) = (ir.function().split_offset(x), ir.function().split_offset(y));
    (first != 0 || second != 0).then(|| {
        let bare = ir.binary(op, a, b);
        ir.binary_with(Binary::Add, bare, if op == Binary::Add { first + second } else { first - second })
    })
}

fn with_constant(ir: &mut impl Build, op: Binary, ty: Type, x: Value, constant: i64) -> Option<Value> {
    use Binary::*;
    match (op, constant) {
        (Add | Or | Xor | ShiftLeft | ShiftRight | ShiftRightSigned | RotateRight, 0) | (And, -1) => return Some(x),
        (Mul | Div | DivUnsigned, 1) => return Some(x),
        (Mul | And, 0) => return Some(ir.function().constant(ty, 0)),
        (Sub, _) => return Some(ir.binary_with(Add, x, constant.wrapping_neg())),
        (Mul | DivUnsigned | RemUnsigned, 1..) if constant.count_ones() == 1 => {
            let bits = constant.trailing_zeros().into();
            return Some(match op {
                Mul => ir.binary_with(ShiftLeft, x, bits),
                DivUnsigned => ir.binary_with(ShiftRight, x, bits),
                _ => ir.binary_with(And, x, constant - 1),
            });
        }
        (Xor, 1) if is_boolean(ir.function(), x) => return Some(ir.compare_with(Compare::Equal, x, 0)),
        (And, 1) if is_boolean(ir.function(), x) => return Some(x),
        _ => {}
    }
    if let Some((inner, first)) = ir.function().as_binary_constant(x, op).filter(|_| op.commutes()) {
        return Some(ir.binary_with(op, inner, evaluate(op, ty, first, constant)?));
    }
    if let Some((inner, first)) = ir.function().as_binary_constant(x, op).filter(|_| op == RotateRight) {
        return Some(ir.binary_with(op, inner, first.wrapping_add(constant) & i64::from(ty.bits() - 1)));
    }
    let (base, offset) = ir.function().as_binary_constant(x, Add)?;
    if op == ShiftLeft && ty == Type::I32 && (1..=3).contains(&constant) && offset.abs() <= NEIGHBOURS {
        let scaled = ir.binary_with(ShiftLeft, base, constant);
        return Some(ir.binary_with(Add, scaled, offset << constant));
    }
    // An alignment test does not depend on an aligned offset.
    let is_low_mask = op == And && constant > 0 && constant & (constant.wrapping_add(1)) == 0;
    (is_low_mask && offset & constant == 0).then(|| ir.binary_with(And, base, constant))
}

pub fn holds(op: Compare, ty: Type, x: i64, y: i64) -> bool {
    let (signed, unsigned) = (x.cmp(&y), ty.unsigned(x).cmp(&ty.unsigned(y)));
    match op {
        Compare::Equal => signed.is_eq(),
        Compare::NotEqual => signed.is_ne(),
        Compare::Less => signed.is_lt(),
        Compare::LessOrEqual => signed.is_le(),
        Compare::Greater => signed.is_gt(),
        Compare::GreaterOrEqual => signed.is_ge(),
        Compare::Below => unsigned.is_lt(),
        Compare::BelowOrEqual => unsigned.is_le(),
        Compare::Above => unsigned.is_gt(),
        Compare::AboveOrEqual => unsigned.is_ge(),
        _ => unreachable!("floats are not folded"),
    }
}

fn compare(ir: &mut impl Build, op: Compare, x: Value, y: Value) -> Option<Value> {
    let (swapped, ty) = (op.swapped()?, ir.function()[x].ty);
    let constant = match (ir.function().as_constant(x), ir.function().as_constant(y)) {
        (Some(x), Some(y)) => return Some(ir.int(holds(op, ty, x, y).into())),
        (Some(_), None) => return Some(ir.compare(swapped, y, x)),
        (None, None) => return (x == y).then(|| ir.int(holds(op, ty, 0, 0).into())),
        (None, Some(constant)) => constant,
    };
    if is_boolean(ir.function(), x) {
        return compare_boolean(ir, op, x, constant);
    }
    match (op, constant) {
        (Compare::Above, 0) | (Compare::AboveOrEqual, 1) => Some(ir.compare_with(Compare::NotEqual, x, 0)),
        (Compare::BelowOrEqual, 0) | (Compare::Below, 1) => Some(ir.compare_with(Compare::Equal, x, 0)),
        (Compare::Equal | Compare::NotEqual, _) => equality(ir, op, x, constant),
        _ => None,
    }
}

fn compare_boolean(ir: &mut impl Build, op: Compare, x: Value, constant: i64) -> Option<Value> {
    match [0, 1].map(|value| holds(op, Type::I32, value, constant)) {
        [false, true] => Some(x),
        [true, false] => {
            let inner = ir.function()[x].clone();
            match inner.kind {
                Kind::Compare(test) if test.negated().is_some() => {
                    Some(ir.compare(test.negated()?, inner.args[0], inner.args[1]))
                }
                _ => (op != Compare::Equal).then(|| ir.compare_with(Compare::Equal, x, 0)),
            }
        }
        [always, _] => Some(ir.int(always.into())),
    }
}

/// `x == constant` or `x != constant`.
fn equality(ir: &mut impl Build, op: Compare, x: Value, constant: i64) -> Option<Value> {
    let inner = ir.function()[x].clone();
    let second = inner.args.get(1).and_then(|&second| ir.function().as_constant(second));
    match (inner.kind, second, constant) {
        (Kind::Binary(Binary::Sub | Binary::Xor), _, 0) => Some(ir.compare(op, inner.args[0], inner.args[1])),
        // A counter's test is left with its next value, so that the old one can go.
        (Kind::Binary(Binary::Add), Some(offset), _) if ir.function()[inner.args[0]].kind != Kind::Param => {
            Some(ir.compare_with(op, inner.args[0], constant.wrapping_sub(offset)))
        }
        (Kind::Binary(Binary::Rem), Some(divisor @ 1..), 0) if divisor.count_ones() == 1 => {
            let low_bits = ir.binary_with(Binary::And, inner.args[0], divisor - 1);
            Some(ir.compare_with(op, low_bits, 0))
        }
        _ => None,
    }
}

fn select(ir: &mut impl Build, condition: Value, then: Value, otherwise: Value) -> Option<Value> {
    if let Some(constant) = ir.function().as_constant(condition) {
        return Some(if constant != 0 { then } else { otherwise });
    }
    let (one, zero) = (ir.int(1), ir.int(0));
    match (then, otherwise) {
        _ if then == otherwise => Some(then),
        arms if arms == (one, zero) => Some(ir.compare_with(Compare::NotEqual, condition, 0)),
        arms if arms == (zero, one) => Some(ir.compare_with(Compare::Equal, condition, 0)),
        _ => choose_update(ir, condition, then, otherwise),
    }
}

/// Two updates of one counter as one update by a chosen amount.
fn choose_update(ir: &mut impl Build, condition: Value, then: Value, otherwise: Value) -> Option<Value> {
    let ((base, first), (other_base, second)) =
        (ir.function().split_offset(then), ir.function().split_offset(otherwise));
    if base != other_base {
        return None;
    }
    if ir.function()[base].ty == Type::Counter {
        // Steps that are counted either way are left to join those of the next block.
        return (second != 0).then(|| {
            let charged = ir.binary_with(Binary::Add, base, first.wrapping_sub(second));
            let chosen = ir.select(condition, charged, base);
            ir.binary_with(Binary::Add, chosen, second)
        });
    }
    // If the test waits for the counter too, adding after the choice would lengthen the chain from turn to turn.
    let function = ir.function();
    if function[condition].args.iter().any(|&tested| function.split_offset(tested).0 == base) {
        return None;
    }
    let (first, second) = (ir.constant_like(base, first), ir.constant_like(base, second));
    let amount = ir.select(condition, first, second);
    Some(ir.binary(Binary::Add, base, amount))
}

fn overflows(ir: &mut impl Build, op: Binary, x: Value, y: Value) -> Option<Value> {
    let adding = |ir: &mut dyn Build, x, y| Some(ir.push(Kind::Overflows(Binary::Add), Type::I32, &[x, y]));
    match (op, ir.function().as_constant(x), ir.function().as_constant(y)) {
        (_, _, Some(0)) => Some(ir.int(0)),
        (_, Some(x), Some(y)) => Some(ir.int(i32::try_from(evaluate(op, Type::I64, x, y)?).is_err().into())),
        (Binary::Add, Some(_), None) => adding(ir, y, x),
        (Binary::Sub, _, Some(constant)) if constant != i64::from(i32::MIN) => {
            let negated = ir.int(-constant);
            adding(ir, x, negated)
        }
        _ => None,
    }
}
