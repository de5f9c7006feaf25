//! The IR's invariants, which hold after lifting and after every pass, whether or not `simplify` has finished.

use cranelift_entity::SecondaryMap;

use super::cfg::{Cfg, Dominators};
use super::{Access, Binary, BlockId, Callee, ExitKind, Function, Kind, Type, Unary, Value};

type Verdict = Result<(), String>;

fn require(holds: bool, rule: &str) -> Verdict {
    if holds { Ok(()) } else { Err(rule.into()) }
}

/// Names the first node or block that breaks a rule, and the rule.
pub fn function(function: &Function) -> Verdict {
    let cfg = Cfg::new(function);
    require(cfg.incoming(Function::ENTRY).is_empty(), "no edge leads to the entry block")?;
    let mut verifier = Verifier { function, dominators: Dominators::new(&cfg), definitions: SecondaryMap::new() };
    for &block in &cfg.order {
        for (position, &value) in function[block].params.iter().chain(&function[block].body).enumerate() {
            let is_new = verifier.definitions[value].replace((block, position)).is_none();
            require(is_new, "a value is defined once").map_err(|rule| format!("{value}: {rule}"))?;
        }
    }
    cfg.order.iter().try_for_each(|&block| verifier.block(block))
}

struct Verifier<'a> {
    function: &'a Function,
    dominators: Dominators,
    definitions: SecondaryMap<Value, Option<(BlockId, usize)>>,
}

impl Verifier<'_> {
    fn block(&self, id: BlockId) -> Verdict {
        let block = &self.function[id];
        for &param in &block.params {
            require(self.function[param].kind == Kind::Param, "only parameters are listed as such")
                .map_err(|rule| format!("{param}: {rule}"))?;
        }
        for (&value, position) in block.body.iter().zip(block.params.len()..) {
            let operands = self.function[value].args.iter().try_for_each(|&arg| self.available(arg, id, position));
            operands.and_then(|()| self.node(value, id)).map_err(|rule| format!("{value}: {rule}"))?;
        }
        let operands = block.exit.operands().try_for_each(|arg| self.available(arg, id, usize::MAX));
        operands.and_then(|()| self.exit(id)).map_err(|rule| format!("the exit of {id}: {rule}"))
    }

    fn available(&self, value: Value, block: BlockId, position: usize) -> Verdict {
        let dominates = |(defined_in, defined_at)| {
            if defined_in == block { defined_at < position } else { self.dominators.dominates(defined_in, block) }
        };
        let is_constant = self.function.as_constant(value).is_some();
        require(is_constant || self.definitions[value].is_some_and(dominates), "a definition dominates its uses")
    }

    fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.function[value].ty).collect()
    }

    fn node(&self, value: Value, block: BlockId) -> Verdict {
        use Type::*;
        let node = &self.function[value];
        let (ty, args) = (node.ty, self.types(&node.args));
        let is_well_typed = match (node.kind, &args[..]) {
            (Kind::Const(_) | Kind::Param, _) => return Err("constants and parameters are in no block's body".into()),
            (Kind::Get(_) | Kind::Set(_) | Kind::Placeholder(_), _) => return Err("SSA form has no locals".into()),
            (Kind::Unary(op), &[from]) => converts(op, from, ty),
            (Kind::Binary(Binary::Add), [Counter, Counter]) => {
                require(self.function.as_constant(node.args[1]).is_some(), "a counter changes by constants")?;
                ty == Counter
            }
            (Kind::Binary(op), &[x, y]) => x == ty && y == ty && ty != Counter && op.is_float() == ty.is_float(),
            (Kind::Compare(op), &[x, y]) => ty == I32 && x == y && x != Counter && op.is_float() == x.is_float(),
            (Kind::Select, &[I32, x, y]) => x == ty && y == ty,
            (Kind::Overflows(Binary::Add | Binary::Sub), [I32, I32]) => ty == I32,
            (Kind::Pin, &[pinned]) => pinned == ty,
            (Kind::Reload(variable), []) => variable.is_counter() == (ty == Counter),
            (Kind::Spill(variable), &[spilled]) => variable.is_counter() == (spilled == Counter),
            (Kind::Load(access), [I32, fuel @ ..]) => return self.access(value, access, ty, fuel),
            (Kind::Store(access), [I32, stored, fuel @ ..]) => return self.access(value, access, *stored, fuel),
            (Kind::Check(_), [I32, I32, I32] | [I32, I32, I32, Counter]) => true,
            (Kind::Call(Callee::Direct(_)), _) | (Kind::Call(Callee::Indirect), [I32, ..]) | (Kind::Call(_), [I32]) => {
                ty == I32
            }
            (Kind::Result(_), [I32]) => {
                let is_call = matches!(self.function[node.args[0]].kind, Kind::Call(_));
                let is_here = self.definitions[node.args[0]].is_some_and(|(defined_in, _)| defined_in == block);
                return require(is_call && is_here, "a result follows its call in one block");
            }
            (Kind::PastStackLimit | Kind::SignalDue, []) | (Kind::RecordCall, [I32]) => true,
            _ => false,
        };
        require(is_well_typed, "the operands and the result have the types that the operation takes")
    }

    fn access(&self, value: Value, access: Access, ty: Type, fuel: &[Type]) -> Verdict {
        let root = self.function.as_constant(self.function[value].args[0]);
        require(root.is_none_or(|root| root == 0), "an absolute address has a root of zero")?;
        require(ty != Type::Counter && 8 * u32::from(access.bytes) <= ty.bits(), "an access fits its value's type")?;
        require(access.no_wrap || !access.scales, "an access that scales does not wrap")?;
        let has_fuel = fuel == [Type::Counter] && access.may_fault;
        require(fuel.is_empty() || has_fuel, "only an access that may fault has the fuel, as its last argument")
    }

    fn exit(&self, block: BlockId) -> Verdict {
        let exit = &self.function[block].exit;
        #[expect(clippy::match_like_matches_macro, reason = "an arm for each kind reads better")]
        let is_well_formed = match (&exit.kind, &self.types(&exit.args)[..], exit.edges.len()) {
            (ExitKind::Jump, [], 1) | (ExitKind::Branch, [Type::I32], 2) | (ExitKind::Return, [Type::I32, ..], 0) => {
                true
            }
            (ExitKind::Table, [Type::I32], 1..) | (ExitKind::TailCall(Callee::Direct(_)), _, 0) => true,
            (ExitKind::TailCall(Callee::Indirect), [Type::I32, ..], 0) => true,
            _ => false,
        };
        require(is_well_formed, "it has the operands and edges of its kind")?;
        let fits = |edge: &super::Edge| self.types(&edge.args) == self.types(&self.function[edge.to].params);
        require(exit.edges.iter().all(fits), "an edge passes each parameter a value of its type")
    }
}

fn converts(op: Unary, from: Type, to: Type) -> bool {
    use Type::*;
    use Unary::*;
    let are_integers = [from, to].iter().all(|ty| matches!(ty, I16 | I32 | I64));
    match op {
        SignExtend | ZeroExtend => are_integers && from.bits() < to.bits(),
        Narrow => are_integers && from.bits() > to.bits(),
        Bitcast => matches!((from, to), (I32, F32) | (F32, I32) | (I64, F64) | (F64, I64)),
        LeadingZeros | ReverseBytes | Lookup | Unmapped(_) => (from, to) == (I32, I32),
        FuelSpent => (from, to) == (Counter, I32),
        FloatAbs | FloatNegate | Sqrt | Floor | Ceil | Nearest | Truncate | CanonicalNan => from == to && to.is_float(),
        Resize => from != to && from.is_float() && to.is_float(),
        FromInteger => from == I32 && to.is_float(),
        ToInteger => from.is_float() && to == I32,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Area, Build, Cursor, Edge, Exit, Variable};

    /// The verdict on a function of one block, which holds what `fill` appends.
    fn verdict(fill: impl FnOnce(&mut Cursor)) -> String {
        let mut built = Function::default();
        let entry = built.new_block(false);
        let zero = built.constant(Type::I32, 0);
        built[entry].exit.args.push(zero);
        fill(&mut built.at(entry, Default::default()));
        function(&built).err().unwrap_or_default()
    }

    fn load(ir: &mut Cursor, address: i64) -> Value {
        let root = ir.int(address);
        ir.push(Kind::Load(Access::new(0, 4, Area::Anywhere)), Type::I32, &[root])
    }

    #[test]
    fn an_absolute_address_must_have_a_root_of_zero() {
        assert_eq!(verdict(|ir| _ = load(ir, 0)), "");
        assert!(verdict(|ir| _ = load(ir, 8)).ends_with("root of zero"));
        let replaced = verdict(|ir| {
            let (loaded, address) = (load(ir, 0), ir.int(8));
            ir.function.map_arguments(loaded, |_| address);
            assert_eq!(ir.function[loaded].kind.access().map(|access| access.offset), Some(8));
        });
        assert_eq!(replaced, "");
    }

    #[test]
    fn counters_are_apart_from_other_numbers() {
        let fuel = |ir: &mut Cursor, ty| ir.push(Kind::Reload(Variable::FUEL), ty, &[]);
        assert!(verdict(|ir| _ = fuel(ir, Type::I64)).contains("types"));
        for (op, rule) in [(Binary::Add, "by constants"), (Binary::Mul, "types")] {
            let found = verdict(|ir| {
                let counter = fuel(ir, Type::Counter);
                ir.binary(op, counter, counter);
            });
            assert!(found.contains(rule), "{found}");
        }
    }

    #[test]
    fn a_use_before_its_definition_is_refused() {
        let found = verdict(|ir| {
            let loaded = load(ir, 0);
            ir.binary(Binary::Add, loaded, loaded);
            ir.function[Function::ENTRY].body.reverse();
        });
        assert!(found.ends_with("dominates its uses"), "{found}");
    }

    #[test]
    fn an_edge_must_fill_its_target_s_parameters() {
        let found = verdict(|ir| {
            let (next, args) = (ir.function.new_block(false), vec![ir.int(1)]);
            let jump = Exit::jump(Edge { to: next, args }, ir.place);
            ir.function[next].exit = std::mem::replace(&mut ir.function[Function::ENTRY].exit, jump);
        });
        assert!(found.ends_with("of its type"), "{found}");
    }
}
