//! Lowers calls: of other functions, directly or by number, and of the runtime.

use cranelift_codegen::ir::{
    self as clif, AbiParam, ExtFuncData, ExternalName, InstBuilder, Signature, UserExternalName, types,
};

use super::Lowering;
use super::context::{self, TRUSTED};
use crate::ir::{Callee, FunctionId, Node, Value};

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
        let mut args = [vec![self.base], self.values(args)].concat();
        let (signature, address) = match callee {
            Callee::Function(id) => return (Destination::Direct(self.import(id)), args),
            Callee::Numbered => {
                (self.around.signature(self.around.plan.standard), self.numbered_function(args.remove(1)))
            }
            Callee::Found => (self.around.signature(self.around.plan.standard), args.remove(1)),
            Callee::Service(_) => {
                let mut signature = Signature::new(self.around.isa.default_call_conv());
                signature.params = vec![AbiParam::new(types::I64), AbiParam::new(types::I32)];
                signature.returns = vec![AbiParam::new(types::I32)];
                (signature, self.builder.ins().load(types::I64, TRUSTED, self.base, context::SERVICE))
            }
        };
        (Destination::Indirect(self.builder.import_signature(signature), address), args)
    }

    fn import(&mut self, id: FunctionId) -> clif::FuncRef {
        let (around, function) = (self.around, &mut *self.builder.func);
        *self.callees.entry(id).or_insert_with(|| {
            let signature = function.import_signature(around.signature(around.plan.units[id].convention));
            let name =
                ExternalName::user(function.declare_imported_user_function(UserExternalName::new(0, id.as_u32())));
            function.import_function(ExtFuncData { name, signature, colocated: true, patchable: false })
        })
    }
}
