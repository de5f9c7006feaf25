//! Lowers calls: of other functions, directly or through the table of entries, and of the runtime.

use cranelift_codegen::ir::{self as clif, AbiParam, ExtFuncData, ExternalName, InstBuilder, UserExternalName, types};
use cranelift_frontend::FunctionBuilder;
use mariner_runtime::image::Address;
use mariner_runtime::native::TextSpan;

use super::Lowering;
use super::context::{self, TRUSTED};
use super::signature::{self, Passed, Signature};
use crate::ir::{Callee, Value, Variables};
use crate::recover::guest::Convention;

enum Destination {
    Direct(clif::FuncRef),
    Indirect(clif::SigRef, clif::Value),
}

impl Lowering<'_> {
    pub(super) fn call(&mut self, call: Value, callee: Callee) -> clif::Value {
        self.spilled_fuel = None;
        let args = &self.function[call].args;
        let field = match callee {
            Callee::Direct(_) | Callee::Indirect => return self.call_guest_code(call, callee),
            Callee::Service(_) => context::SERVICE,
            Callee::ReadFloatStatus => context::READ_FLOAT_STATUS,
            Callee::WriteFloatStatus => context::WRITE_FLOAT_STATUS,
        };
        let mut signature = clif::Signature::new(self.around.isa.default_call_conv());
        signature.params = vec![AbiParam::new(types::I64), AbiParam::new(types::I32)];
        signature.returns = vec![AbiParam::new(types::I32)];
        let (signature, args) = (self.builder.import_signature(signature), [self.base, self.value(args[0])]);
        let address = self.builder.ins().load(types::I64, TRUSTED, self.base, field);
        // Live over the call, the base would be split, and then spilled all through the function.
        let room = clif::StackSlotData::new(clif::StackSlotKind::ExplicitSlot, 8, 3);
        let slot = *self.base_slot.get_or_insert_with(|| self.builder.create_sized_stack_slot(room));
        self.builder.ins().stack_store(types::I64, self.base, slot, 0);
        let made = self.builder.ins().call_indirect(signature, address, &args);
        let base = self.builder.ins().stack_load(types::I64, types::I64, slot, 0);
        self.take_base(base);
        self.builder.inst_results(made)[0]
    }

    fn take_base(&mut self, base: clif::Value) {
        self.base = base;
        self.builder.def_var(self.base_variable, base);
        self.addresses.clear();
    }

    fn call_guest_code(&mut self, call: Value, callee: Callee) -> clif::Value {
        let convention = self.convention_of(callee);
        let made = match self.prepare(callee, &self.function[call].args) {
            (Destination::Direct(function), args) => self.builder.ins().call(function, &args),
            (Destination::Indirect(signature, address), args) => {
                self.builder.ins().call_indirect(signature, address, &args)
            }
        };
        let (signature, results) = (Signature::new(self.around.isa, convention), self.builder.inst_results(made));
        let [base, stopped_at] = [Passed::Base, Passed::StoppedAt].map(|it| results[signature.result(it)]);
        self.results.insert(call, signature::variables_among(convention.results, &signature.results, results));
        self.take_base(base);
        stopped_at
    }

    pub(super) fn tail_call(&mut self, callee: Callee, args: &[Value]) {
        match self.prepare(callee, args) {
            (Destination::Direct(function), args) => self.builder.ins().return_call(function, &args),
            (Destination::Indirect(signature, address), args) => {
                self.builder.ins().return_call_indirect(signature, address, &args)
            }
        };
    }

    pub(super) fn return_(&mut self, args: &[Value]) {
        let signature = Signature::new(self.around.isa, self.convention);
        let results = self.pass(&signature.results, self.convention.results, args);
        self.builder.ins().return_(&results);
    }

    /// `args` end in the values of `variables`, and begin with the address to stop at if that is `passed`.
    fn pass(&mut self, passed: &[Passed], variables: Variables, args: &[Value]) -> Vec<clif::Value> {
        let values = &args[args.len() - variables.len()..];
        let lower = |&it: &Passed| match it {
            Passed::Base => self.base,
            Passed::StoppedAt => self.value(args[0]),
            Passed::Variable(variable) => self.value_as(values[signature::position(variables, variable)], it.ty()),
        };
        passed.iter().map(lower).collect()
    }

    fn convention_of(&self, callee: Callee) -> Convention {
        let plan = self.around.plan;
        if let Callee::Direct(entry) = callee { plan.convention_at(entry) } else { plan.standard }
    }

    fn prepare(&mut self, callee: Callee, args: &[Value]) -> (Destination, Vec<clif::Value>) {
        let convention = self.convention_of(callee);
        let signature = Signature::new(self.around.isa, convention);
        let passed = self.pass(&signature.params, convention.params, args);
        if let Callee::Direct(entry) = callee {
            return (Destination::Direct(self.import(entry, &signature)), passed);
        }
        let target = self.value(args[0]);
        let (address, _) = look_up_entry(&mut self.builder, self.around.span, self.base, target);
        (Destination::Indirect(self.builder.import_signature(signature.to_clif()), address), passed)
    }

    /// A function's name is the guest address that it is entered at, which `emit` resolves.
    fn import(&mut self, entry: Address, signature: &Signature) -> clif::FuncRef {
        let function = &mut *self.builder.func;
        *self.callees.entry(entry).or_insert_with(|| {
            let signature = function.import_signature(signature.to_clif());
            let name = ExternalName::user(function.declare_imported_user_function(UserExternalName::new(0, entry.0)));
            function.import_function(ExtFuncData { name, signature, colocated: true, patchable: false })
        })
    }
}

/// Gives the function that the table of entries has for a guest address, and a value that is zero if that is the stand-in.
/// The index is computed as by `TextSpan::index`, so no address reads past the table.
pub(super) fn look_up_entry(
    builder: &mut FunctionBuilder,
    span: TextSpan,
    base: clif::Value,
    address: clif::Value,
) -> (clif::Value, clif::Value) {
    let distance = builder.ins().iadd_imm_s(address, i64::from(span.start.0.wrapping_neg() as i32));
    let index = builder.ins().rotr_imm_u(distance, i64::from(span.alignment_bits));
    let end = builder.ins().iconst(types::I32, i64::from(span.length));
    let index = builder.ins().umin(index, end);
    let index = builder.ins().uextend(types::I64, index);
    let offset = builder.ins().ishl_imm_u(index, 3);
    let table = builder.ins().load(types::I64, TRUSTED, base, context::ENTRIES);
    let word = builder.ins().iadd(table, offset);
    let distance = builder.ins().load(types::I64, TRUSTED, word, 0);
    let miss = builder.ins().load(types::I64, TRUSTED, base, context::MISS);
    (builder.ins().iadd(distance, miss), distance)
}
