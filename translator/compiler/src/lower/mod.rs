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
mod signature;
mod values;

use std::collections::BTreeSet;

use cranelift_codegen::ir::{self as clif, BlockArg, InstBuilder, JumpTableData, types};
use cranelift_codegen::isa::TargetIsa;
use cranelift_entity::{EntitySet, SecondaryMap};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use mariner_runtime::image::Address;
use mariner_runtime::native::TextSpan;
use rustc_hash::FxHashMap;

pub use self::adapter::{adapter, miss};
pub use self::context::slot;
pub use self::marks::{Line, TrapTable};
use self::signature::Signature;
pub use self::signature::most_results;
use self::values::Lowered;
use crate::ir::cfg::Cfg;
use crate::ir::{Binary, BlockId, Edge, ExitKind, Function, Type, Value};
use crate::recover::Plan;
use crate::recover::guest::{Convention, Guest};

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
    convention: Convention,
    cfg: &'a Cfg,
    builder: FunctionBuilder<'a>,
    /// As the last call has given it back, and the variable that carries that from block to block.
    base: clif::Value,
    base_variable: cranelift_frontend::Variable,
    /// Where it waits during a call of the runtime, which does not give it back.
    base_slot: Option<clif::StackSlot>,
    blocks: SecondaryMap<BlockId, Option<clif::Block>>,
    lowered: SecondaryMap<Value, Option<Lowered>>,
    pointers: EntitySet<Value>,
    hot_values: EntitySet<Value>,
    made_at_each_use: EntitySet<Value>,
    block: BlockId,
    callees: FxHashMap<Address, clif::FuncRef>,
    /// The guest registers that each call has given back, in the IR's order.
    results: FxHashMap<Value, Vec<clif::Value>>,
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
    output.signature = Signature::new(around.isa, convention).to_clif();
    let mut scratch = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(output, &mut scratch);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    let (base, base_variable) = (builder.block_params(entry)[0], builder.declare_var(types::I64));
    let cfg = Cfg::new(function);
    let mut lowering = Lowering {
        around,
        function,
        convention,
        cfg: &cfg,
        base,
        base_variable,
        base_slot: None,
        builder,
        blocks: function.block_map(None),
        lowered: function.value_map(None),
        pointers: values::pointers(function, &cfg),
        made_at_each_use: values::made_at_each_use(function, &cfg),
        hot_values: values::hot(function, &cfg),
        block: Function::ENTRY,
        callees: FxHashMap::default(),
        results: FxHashMap::default(),
        spilled_fuel: None,
        addresses: FxHashMap::default(),
        offsets: FxHashMap::default(),
        quotients: FxHashMap::default(),
        checked_sums: FxHashMap::default(),
        traps: TrapTable::default(),
    };
    lowering.blocks[Function::ENTRY] = Some(entry);
    for &block in &cfg.order[1..] {
        let lowered = lowering.new_block(function[block].cold);
        lowering.blocks[block] = Some(lowered);
        for &param in &function[block].params {
            let ty = if lowering.pointers.contains(param) { types::I64 } else { clif_type(function[param].ty) };
            lowering.builder.append_block_param(lowered, ty);
        }
    }
    let mut fuel_at_end = function.block_map(None);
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
        let mut params = self.builder.block_params(lowered).to_vec();
        if block == Function::ENTRY {
            self.builder.def_var(self.base_variable, self.base);
            let signature = Signature::new(self.around.isa, self.convention);
            params = signature::variables_among(self.convention.params, &signature.params, &params);
        }
        self.base = self.builder.use_var(self.base_variable);
        for (&param, lowered) in function[block].params.iter().zip(params) {
            let lowered = self.received(param, lowered);
            self.define(param, lowered);
        }
        if block == Function::ENTRY && self.around.debuggable {
            self.publish_registers();
        }
        for &value in &function[block].body {
            if self.made_at_each_use.contains(value) {
                continue;
            }
            let node = &function[value];
            self.builder.set_srcloc(self.traps.locate(node.place));
            let lowered = if node.kind.is_pure() { Some(self.compute(value)) } else { self.perform(value) };
            lowered.into_iter().for_each(|lowered| self.define(value, lowered));
        }
    }

    fn lower_exit(&mut self, block: BlockId) {
        let exit = &self.function[block].exit;
        self.builder.set_srcloc(self.traps.locate(exit.place));
        match exit.kind {
            ExitKind::TailCall(callee) => return self.tail_call(callee, &exit.args),
            ExitKind::Return => return self.return_(&exit.args),
            ExitKind::Table => return self.jump_by_table(exit.args[0], &exit.edges),
            ExitKind::Jump | ExitKind::Branch => {}
        }
        if let Some(condition) = self.function.guard(block) {
            let [rare, usual] = [0, 1].map(|index| self.edge(&exit.edges[index]));
            return self.branch_rarely(condition, (rare.0, &rare.1), (usual.0, &usual.1));
        }
        let condition = exit.condition().map(|condition| self.condition(condition));
        let edges: Vec<_> = exit.edges.iter().map(|edge| self.edge(edge)).collect();
        match condition {
            None => self.builder.ins().jump(edges[0].0, &edges[0].1),
            Some(holds) => self.builder.ins().brif(holds, edges[0].0, &edges[0].1, edges[1].0, &edges[1].1),
        };
    }

    fn jump_by_table(&mut self, index: Value, edges: &[Edge]) {
        let edges: Vec<_> = edges.iter().map(|edge| self.edge(edge)).collect();
        let calls: Vec<_> = edges.iter().map(|(to, args)| self.builder.func.dfg.block_call(*to, args)).collect();
        let (&last, others) = calls.split_last().expect("a table has an edge");
        let (index, table) = (self.value(index), self.builder.create_jump_table(JumpTableData::new(last, others)));
        self.builder.ins().br_table(index, table);
    }

    fn edge(&mut self, edge: &Edge) -> (clif::Block, Vec<BlockArg>) {
        let block = self.blocks[edge.to].expect("the block is reachable");
        let params = self.builder.block_params(block).to_vec();
        let (from, to) = (&self.function[self.block], &self.function[edge.to]);
        let pass = |(&arg, param)| {
            let ty = self.builder.func.dfg.value_type(param);
            let value = self.value_as(arg, ty);
            // Cranelift gives an argument and its parameter one place, so a loop's plain copy would push the loop's own
            // values out of their registers. Adding zero parts the two.
            let enters_cold_code = from.cold && to.cold && !to.exit.edges.is_empty() && self.hot_values.contains(arg);
            if enters_cold_code && ty.is_int() { self.builder.ins().iadd_imm_u(value, 0) } else { value }
        };
        (block, edge.args.iter().zip(params).map(pass).map(BlockArg::Value).collect())
    }
}
