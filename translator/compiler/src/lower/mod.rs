//! Lowers the IR to Cranelift IR.

mod adapter;
mod arithmetic;
mod branches;
mod calls;
mod context;
mod division;
mod effects;
mod marks;
mod memory;
mod values;

use std::collections::BTreeSet;

use cranelift_codegen::ir::{self as clif, AbiParam, BlockArg, InstBuilder, Signature, types};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use cranelift_entity::{EntitySet, SecondaryMap};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use mariner_runtime::image::Address;
use mariner_runtime::native::TextSpan;
use rustc_hash::FxHashMap;

pub use self::adapter::{adapter, miss};
pub use self::context::slot;
pub use self::marks::{Line, TrapTable};
use self::values::Lowered;
use crate::ir::cfg::Cfg;
use crate::ir::{Binary, BlockId, Edge, ExitKind, Function, Type, Value, Variable};
use crate::recover::Plan;
use crate::recover::guest::{Convention, Guest};

/// How many guest registers Cranelift's tail-call convention returns in host registers, beside the next address
/// and the base.
pub fn most_results(isa: &dyn TargetIsa) -> usize {
    if isa.triple().architecture == target_lexicon::Architecture::X86_64 { 6 } else { 4 }
}

/// What lowering needs beside the function itself.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub isa: &'a dyn TargetIsa,
    pub plan: &'a Plan,
    pub guest: &'a dyn Guest,
    pub span: TextSpan,
    /// Tell a debugger where the registers are.
    pub debuggable: bool,
}

/// The type of a parameter or a result.
fn type_of(variable: Variable) -> clif::Type {
    clif_type(if variable.is_counter() { Type::Counter } else { Type::I32 })
}

/// The base of guest memory and the parameters; then the next guest address, the results, and the base again.
///
/// Nearly every instruction uses the base. Given back, it is never live over a call, so a function needs no
/// callee-saved register for it, and the allocator does not choose it to spill.
fn signature(convention: Convention) -> Signature {
    let mut signature = Signature::new(CallConv::Tail);
    signature.params.push(AbiParam::new(types::I64));
    signature.params.extend(convention.params.iter().map(|it| AbiParam::new(type_of(it))));
    signature.returns.push(AbiParam::new(types::I32));
    signature.returns.extend(convention.results.iter().map(|it| AbiParam::new(type_of(it))));
    signature.returns.push(AbiParam::new(types::I64));
    signature
}

/// Sixteen-bit arithmetic is slow on x86, so such a value is a word whose upper half is ignored.
fn clif_type(ty: Type) -> clif::Type {
    match ty {
        Type::I16 | Type::I32 => types::I32,
        Type::I64 | Type::Counter => types::I64,
        Type::F32 => types::F32,
        Type::F64 => types::F64,
    }
}

struct Lowering<'a> {
    around: Surroundings<'a>,
    function: &'a Function,
    cfg: &'a Cfg,
    builder: FunctionBuilder<'a>,
    /// As the last call has given it back, and the variable that carries that from block to block.
    base: clif::Value,
    base_variable: cranelift_frontend::Variable,
    blocks: SecondaryMap<BlockId, Option<clif::Block>>,
    lowered: SecondaryMap<Value, Option<Lowered>>,
    pointers: EntitySet<Value>,
    block: BlockId,
    callees: FxHashMap<Address, clif::FuncRef>,
    /// What the register file is known to hold as the fuel.
    spilled_fuel: Option<Value>,
    /// The host addresses made in this block, by root, each with the offset that it includes.
    addresses: FxHashMap<Value, (clif::Value, i32)>,
    /// The offsets at which this block accesses memory, by root.
    offsets: FxHashMap<Value, BTreeSet<i32>>,
    /// The quotients made in this block, by signedness and operands.
    quotients: FxHashMap<(bool, Value, Value), clif::Value>,
    /// The results of overflow tests, by operation and operands, each with the block that made it.
    checked_sums: FxHashMap<(Binary, Value, Value), (BlockId, clif::Value)>,
    traps: TrapTable,
}

pub fn lower(
    around: Surroundings,
    convention: Convention,
    function: &Function,
    output: &mut clif::Function,
) -> TrapTable {
    output.signature = signature(convention);
    let mut scratch = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(output, &mut scratch);
    let entry = builder.create_block();
    let (base, base_variable) = (builder.append_block_param(entry, types::I64), builder.declare_var(types::I64));
    let cfg = Cfg::new(function);
    let mut lowering = Lowering {
        around,
        function,
        cfg: &cfg,
        base,
        base_variable,
        builder,
        blocks: SecondaryMap::new(),
        lowered: SecondaryMap::with_capacity(function.nodes.len()),
        pointers: values::pointers(function, &cfg),
        block: Function::ENTRY,
        callees: FxHashMap::default(),
        spilled_fuel: None,
        addresses: FxHashMap::default(),
        offsets: FxHashMap::default(),
        quotients: FxHashMap::default(),
        checked_sums: FxHashMap::default(),
        traps: TrapTable::default(),
    };
    for &block in &cfg.order {
        let lowered = if block == Function::ENTRY { entry } else { lowering.new_block(function[block].cold) };
        lowering.blocks[block] = Some(lowered);
        for &param in &function[block].params {
            let is_wide = block != Function::ENTRY && lowering.pointers.contains(param);
            lowering
                .builder
                .append_block_param(lowered, if is_wide { types::I64 } else { clif_type(function[param].ty) });
        }
    }
    let mut fuel_at_end = SecondaryMap::<_, Option<Value>>::new();
    for &block in &cfg.order {
        let entering = cfg.incoming(block).iter().map(|edge| fuel_at_end[edge.from]);
        lowering.spilled_fuel = entering.reduce(|a, b| a.filter(|_| a == b)).flatten();
        lowering.lower_body(block);
        lowering.lower_exit(block);
        fuel_at_end[block] = lowering.spilled_fuel;
    }
    lowering.builder.seal_all_blocks();
    lowering.builder.finalize(around.isa.frontend_config());
    lowering.traps
}

impl Lowering<'_> {
    fn new_block(&mut self, cold: bool) -> clif::Block {
        let block = self.builder.create_block();
        if cold {
            self.builder.set_cold_block(block);
        }
        block
    }

    fn lower_body(&mut self, block: BlockId) {
        let function = self.function;
        self.block = block;
        // New maps, as clearing one takes as long as it once was large.
        (self.addresses, self.offsets, self.quotients) = Default::default();
        for node in function[block].body.iter().map(|&value| &function[value]) {
            if let Some(access) = node.kind.access() {
                self.offsets.entry(node.args[0]).or_default().insert(access.offset);
            }
        }
        let lowered = self.blocks[block].expect("the block is reachable");
        self.builder.switch_to_block(lowered);
        // The entry's first parameter is the base.
        let params = self.builder.block_params(lowered)[usize::from(block == Function::ENTRY)..].to_vec();
        if block == Function::ENTRY {
            self.builder.def_var(self.base_variable, self.base);
        }
        self.base = self.builder.use_var(self.base_variable);
        for (&param, lowered) in function[block].params.iter().zip(params) {
            let lowered = if self.is_wide(param, lowered) { self.narrowed(lowered) } else { lowered.into() };
            self.define(param, lowered);
        }
        if block == Function::ENTRY && self.around.debuggable {
            self.publish_registers();
        }
        for &value in function[block].body.iter().filter(|&&value| !values::is_made_at_each_use(function[value].kind)) {
            let node = &function[value];
            self.builder.set_srcloc(self.traps.locate(node.place));
            let lowered = if node.kind.is_pure() { Some(self.compute(value)) } else { self.perform(value) };
            lowered.into_iter().for_each(|lowered| self.define(value, lowered));
        }
    }

    fn lower_exit(&mut self, block: BlockId) {
        let exit = &self.function[block].exit;
        self.builder.set_srcloc(self.traps.locate(exit.place));
        if let ExitKind::TailCall(callee) = exit.kind {
            return self.tail_call(callee, &exit.args);
        }
        if let Some(condition) = self.function.guard(block) {
            let [rare, usual] = [0, 1].map(|index| self.edge(&exit.edges[index]));
            return self.branch_rarely(condition, (rare.0, &rare.1), (usual.0, &usual.1));
        }
        let args =
            if exit.kind == ExitKind::Branch { vec![self.condition(exit.args[0])] } else { self.values(&exit.args) };
        let edges: Vec<_> = exit.edges.iter().map(|edge| self.edge(edge)).collect();
        match &exit.kind {
            ExitKind::Jump => self.builder.ins().jump(edges[0].0, &edges[0].1),
            ExitKind::Branch => self.builder.ins().brif(args[0], edges[0].0, &edges[0].1, edges[1].0, &edges[1].1),
            ExitKind::Return => self.builder.ins().return_(&[args, vec![self.base]].concat()),
            ExitKind::TailCall(_) => unreachable!("it has been lowered"),
        };
    }

    fn edge(&mut self, edge: &Edge) -> (clif::Block, Vec<BlockArg>) {
        let block = self.blocks[edge.to].expect("the block is reachable");
        let params = self.builder.block_params(block).to_vec();
        let pass = |(&arg, param)| if self.is_wide(arg, param) { self.wide_value(arg) } else { self.value(arg) };
        (block, edge.args.iter().zip(params).map(pass).map(BlockArg::Value).collect())
    }

    /// Whether a block's parameter holds the word `value` in 64 bits.
    fn is_wide(&self, value: Value, param: clif::Value) -> bool {
        self.builder.func.dfg.value_type(param) != clif_type(self.function[value].ty)
    }
}
