//! Lowers calls: of other functions, directly or through the table of entries, and of the runtime.

use cranelift_codegen::ir::{
    self as clif, AbiParam, ExtFuncData, ExternalName, InstBuilder, Signature, UserExternalName, types,
};

use cranelift_frontend::FunctionBuilder;
use mariner_runtime::image::Address;
use mariner_runtime::native::TextSpan;

use super::context::{self, TRUSTED};
use super::{Lowering, signature};
use crate::ir::{Callee, Node, Value};

enum Destination {
    Direct(clif::FuncRef),
    Indirect(clif::SigRef, clif::Value),
}

impl Lowering<'_> {
    pub(super) fn call(&mut self, node: &Node, callee: Callee) -> clif::Value {
        self.spilled_fuel = None;
        let call = match self.prepare(callee, &node.args) {
            (Destination::Direct(function), args) => self.builder.ins().call(function, &args),
            (Destination::Indirect(signature, address), args) => {
                self.builder.ins().call_indirect(signature, address, &args)
            }
        };
        if callee.is_guest_code() {
            self.base = *self.builder.inst_results(call).last().expect("a function gives the base back");
            self.builder.def_var(self.base_variable, self.base);
            self.addresses.clear();
        }
        self.builder.inst_results(call)[0]
    }

    pub(super) fn tail_call(&mut self, callee: Callee, args: &[Value]) {
        match self.prepare(callee, args) {
            (Destination::Direct(function), args) => self.builder.ins().return_call(function, &args),
            (Destination::Indirect(signature, address), args) => {
                self.builder.ins().return_call_indirect(signature, address, &args)
            }
        };
    }

    /// Every callee takes the base of guest memory first.
    fn prepare(&mut self, callee: Callee, args: &[Value]) -> (Destination, Vec<clif::Value>) {
        let passed = &args[usize::from(callee == Callee::Indirect)..];
        let passed = [vec![self.base], self.values(passed)].concat();
        let (signature, address) = match callee {
            Callee::Direct(entry) => return (Destination::Direct(self.import(entry)), passed),
            Callee::Indirect => (signature(self.around.plan.standard), {
                let target = self.value(args[0]);
                look_up_entry(&mut self.builder, self.around.span, self.base, target).0
            }),
            Callee::Service(_) => self.runtime_function(context::SERVICE),
            Callee::ReadFloatStatus => self.runtime_function(context::READ_FLOAT_STATUS),
            Callee::WriteFloatStatus => self.runtime_function(context::WRITE_FLOAT_STATUS),
        };
        (Destination::Indirect(self.builder.import_signature(signature), address), passed)
    }

    fn runtime_function(&mut self, field: i32) -> (Signature, clif::Value) {
        let mut signature = Signature::new(self.around.isa.default_call_conv());
        signature.params = vec![AbiParam::new(types::I64), AbiParam::new(types::I32)];
        signature.returns = vec![AbiParam::new(types::I32)];
        (signature, self.builder.ins().load(types::I64, TRUSTED, self.base, field))
    }

    /// A function's name is the guest address that it is entered at, which `emit` resolves.
    fn import(&mut self, entry: Address) -> clif::FuncRef {
        let (plan, function) = (self.around.plan, &mut *self.builder.func);
        *self.callees.entry(entry).or_insert_with(|| {
            let signature = function.import_signature(signature(plan.convention_at(entry)));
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
