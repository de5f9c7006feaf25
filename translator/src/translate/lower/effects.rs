//! Lowers the nodes that touch memory, check or call.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{
    self as clif, AbiParam, ExtFuncData, ExternalName, GlobalValueData, InstBuilder, MemFlagsData, Signature,
    UserExternalName, types,
};
use mariner_runtime::native::{ABANDONED_FRAMES, CONTEXT_OFFSET, FaultKind, Target};
use mariner_runtime::platform::memory::GUARD_BYTES;

use super::{Lowering, adapter_signature, clif_type, context};
use crate::translate::ir::{Access, Binary, Callee, FunctionId, Kind, Node, Value, Variable};

const TRUSTED: MemFlagsData = MemFlagsData::trusted();

impl Lowering<'_> {
    pub(super) fn perform(&mut self, value: Value) -> Option<clif::Value> {
        let (node, base) = (&self.function[value], self.base);
        match node.kind {
            Kind::ReadHome(register) => {
                return Some(self.builder.ins().load(clif_type(node.ty), TRUSTED, base, context::home(register)));
            }
            Kind::WriteHome(register) => self.write_home(register, node.args[0]),
            Kind::Load(access) => return Some(self.load(node, access)),
            Kind::Store(access) => self.store(node, access),
            Kind::Guard(kind) => self.guard(value, kind),
            Kind::Call(callee) => return Some(self.call(node, callee)),
            Kind::Result(index) => {
                let stopped_at = self.value(node.args[0]);
                let call = self.builder.func.dfg.value_def(stopped_at).unwrap_inst();
                return Some(self.builder.inst_results(call)[1 + usize::from(index)]);
            }
            Kind::StackExhausted => {
                let limit = self.builder.ins().load(types::I64, TRUSTED, base, context::STACK_LIMIT);
                let stack = self.builder.ins().get_stack_pointer(types::I64);
                return Some(self.builder.ins().icmp(IntCC::UnsignedLessThan, stack, limit));
            }
            Kind::Abandon => self.abandon(node),
            other => unreachable!("{other:?} is gone by the time of lowering"),
        }
        None
    }

    fn write_home(&mut self, register: Variable, value: Value) {
        let twin = self.value(value);
        self.builder.ins().store(TRUSTED, twin, self.base, context::home(register));
        if register == Variable::FUEL {
            self.fuel_at_home = Some(value);
        }
    }

    /// Makes sure that the fuel can be worked out from its home, and gives what must be added to that.
    fn leave_fuel(&mut self, fuel: Option<Value>) -> i64 {
        let Some(fuel) = fuel else { return 0 };
        let (root, offset) = self.function.split_offset(fuel);
        match self.fuel_at_home.map(|stored| self.function.split_offset(stored)) {
            Some((same, stored_offset)) if same == root => offset - stored_offset,
            _ => {
                self.write_home(Variable::FUEL, root);
                offset
            }
        }
    }

    /// The host address, offset and flags of an access.
    fn address(
        &mut self,
        node: &Node,
        access: Access,
        fault: FaultKind,
        fuel: Option<Value>,
    ) -> (clif::Value, i32, MemFlagsData) {
        let root = node.args[0];
        let (address, offset) = match self.function.as_constant(root) {
            Some(constant) => {
                let address = i64::from((constant as i32).wrapping_add(access.offset) as u32);
                (self.builder.ins().iadd_imm_u(self.base, address), 0)
            }
            None => self.indexed(root, access),
        };
        let mut flags = MemFlagsData::new().with_notrap();
        if access.may_fault {
            let fuel = self.leave_fuel(fuel);
            flags = flags.with_trap_code(Some(self.marks.trap(node.place, fault, fuel)));
            self.builder.set_srcloc(self.marks.locate(node.place));
        }
        (address, offset, flags)
    }

    /// A host address near the access, shared with others through the same root, and the distance from it.
    fn indexed(&mut self, root: Value, access: Access) -> (clif::Value, i32) {
        // A short distance that wraps lands in the upper guard, and its true address is unmapped too.
        let reaches = |from: i32| match access.offset.checked_sub(from) {
            Some(distance) => distance == 0 || (access.may_fault && (0..GUARD_BYTES as i32 - 8).contains(&distance)),
            None => false,
        };
        let fits = |from: i32| reaches(from) || (from == 0 && access.no_wrap);
        if let Some(&(address, from)) = self.addresses.get(&root).filter(|&&(_, from)| fits(from)) {
            return (address, access.offset - from);
        }
        let function = self.function;
        let neighbours =
            function[self.block].body.iter().map(|&it| &function[it]).filter(|node| node.args.first() == Some(&root));
        let lowest =
            || neighbours.filter_map(|node| Some(node.kind.access()?.offset)).filter(|&offset| reaches(offset)).min();
        let from = if fits(0) { 0 } else { lowest().unwrap_or(access.offset) };
        let (index, scale) = function
            .as_binary_constant(root, Binary::ShiftLeft)
            .filter(|_| from == 0 && access.scales)
            .unwrap_or((root, 0));
        let mut index = self.widened.get(&index).copied().filter(|_| from == 0).unwrap_or_else(|| {
            let index = self.value(index);
            let index = if from == 0 { index } else { self.builder.ins().iadd_imm_s(index, i64::from(from)) };
            self.builder.ins().uextend(types::I64, index)
        });
        if scale != 0 {
            index = self.builder.ins().ishl_imm_u(index, scale);
        }
        let address = self.builder.ins().iadd(self.base, index);
        self.addresses.insert(root, (address, from));
        (address, access.offset - from)
    }

    fn load(&mut self, node: &Node, access: Access) -> clif::Value {
        let (address, offset, flags) = self.address(node, access, FaultKind::UnmappedLoad, node.args.get(1).copied());
        let (ty, ins) = (clif_type(node.ty), self.builder.ins());
        match (access.bytes, access.signed) {
            (bytes, _) if u32::from(bytes) == ty.bytes() => ins.load(ty, flags, address, offset),
            (1, true) => ins.sload8(ty, flags, address, offset),
            (1, false) => ins.uload8(ty, flags, address, offset),
            (_, true) => ins.sload16(ty, flags, address, offset),
            (_, false) => ins.uload16(ty, flags, address, offset),
        }
    }

    fn store(&mut self, node: &Node, access: Access) {
        let (address, offset, flags) = self.address(node, access, FaultKind::UnmappedStore, node.args.get(2).copied());
        let narrow = clif::Type::int_with_byte_size(access.bytes.into()).filter(|_| access.bytes < 4);
        let value = match (narrow, self.function.as_constant(node.args[1])) {
            (Some(ty), Some(bits)) => self.builder.ins().iconst(ty, bits & ((1 << ty.bits()) - 1)),
            (Some(ty), None) => {
                let word = self.value(node.args[1]);
                self.builder.ins().ireduce(ty, word)
            }
            (None, _) => self.value(node.args[1]),
        };
        self.builder.ins().store(flags, value, address, offset);
    }

    fn guard(&mut self, guard: Value, kind: FaultKind) {
        let (node, tests) = (&self.function[guard], self.function.guard_tests(guard));
        let (mut failed, passed) = (self.new_block(true), self.new_block(self.function[self.block].cold));
        // A second test is only made when the first holds, which is rare.
        for (index, &test) in tests.iter().enumerate() {
            if index > 0 {
                failed = self.new_block(true);
            }
            let test = self.condition(test);
            self.builder.ins().brif(test, failed, &[], passed, &[]);
            self.builder.switch_to_block(failed);
        }
        let is_misaligned = matches!(kind, FaultKind::MisalignedLoad | FaultKind::MisalignedStore);
        // An address is added up again here, so that the hot path need not have it.
        let (first, offset) = if is_misaligned { self.function.split_offset(node.args[1]) } else { (node.args[1], 0) };
        let (first, second) = (self.value(first), self.value(node.args[2]));
        let first = if offset == 0 { first } else { self.builder.ins().iadd_imm_s(first, offset) };
        self.builder.ins().store(TRUSTED, first, self.base, context::DETAILS);
        self.builder.ins().store(TRUSTED, second, self.base, context::DETAILS + 4);
        let at_home = self.fuel_at_home;
        let fuel = self.leave_fuel(node.args.get(3).copied());
        self.fuel_at_home = at_home;
        let code = self.marks.trap(node.place, kind, fuel);
        self.builder.set_srcloc(self.marks.locate(node.place));
        self.builder.ins().trap(code);
        self.builder.switch_to_block(passed);
    }

    fn call(&mut self, node: &Node, callee: Callee) -> clif::Value {
        let mut args = vec![self.base];
        args.extend(self.values(&node.args));
        self.fuel_at_home = None;
        let call = match callee {
            Callee::Function(id) => {
                let callee = self.import(id);
                self.builder.ins().call(callee, &args)
            }
            Callee::Service(_) => self.call_runtime(context::SERVICE, &args, types::I32),
            Callee::Dispatch => return self.dispatch(&args),
        };
        self.builder.inst_results(call)[0]
    }

    fn import(&mut self, id: FunctionId) -> clif::FuncRef {
        let (around, function) = (self.around, &mut *self.builder.func);
        *self.callees.entry(id).or_insert_with(|| {
            let signature = function.import_signature(around.signature(around.plan.units[id.index()].convention));
            let name = ExternalName::user(function.declare_imported_user_function(UserExternalName::new(0, id.0)));
            function.import_function(ExtFuncData { name, signature, colocated: true, patchable: false })
        })
    }

    /// Calls one of the context's functions with the base and a guest address.
    fn call_runtime(&mut self, field: i32, args: &[clif::Value], result: clif::Type) -> clif::Inst {
        let mut signature = Signature::new(self.around.isa.default_call_conv());
        signature.params = vec![AbiParam::new(types::I64), AbiParam::new(types::I32)];
        signature.returns = vec![AbiParam::new(result)];
        let signature = self.builder.import_signature(signature);
        let function = self.builder.ins().load(types::I64, TRUSTED, self.base, field);
        self.builder.ins().call_indirect(signature, function, args)
    }

    /// Calls the function at a guest address. If there is none, it is as if one had stopped right there.
    fn dispatch(&mut self, args: &[clif::Value]) -> clif::Value {
        let search = self.call_runtime(context::FIND, args, types::I64);
        let target = self.builder.inst_results(search)[0];
        let [found, done] = [self.function[self.block].cold; 2].map(|cold| self.new_block(cold));
        let stopped_at = self.builder.append_block_param(done, types::I32);
        self.builder.ins().brif(target, found, &[], done, &[args[1].into()]);
        self.builder.switch_to_block(found);
        let [adapter, function] = [offset_of!(Target, adapter), offset_of!(Target, function)]
            .map(|offset| self.builder.ins().load(types::I64, TRUSTED, target, offset as i32));
        let signature = self.builder.import_signature(adapter_signature(self.around.isa));
        let call = self.builder.ins().call_indirect(signature, adapter, &[self.base, function]);
        let result = self.builder.inst_results(call)[0];
        self.builder.ins().jump(done, &[result.into()]);
        self.builder.switch_to_block(done);
        stopped_at
    }

    fn abandon(&mut self, node: &Node) {
        let site = self.marks.site(self.function, node.place);
        let count = self.builder.ins().load(types::I32, TRUSTED, self.base, context::ABANDONED_COUNT);
        let next = self.builder.ins().iadd_imm_u(count, 1);
        self.builder.ins().store(TRUSTED, next, self.base, context::ABANDONED_COUNT);
        let half = ABANDONED_FRAMES as i64 / 2;
        let in_half = self.builder.ins().band_imm_u(count, half - 1);
        let in_ring = self.builder.ins().iadd_imm_u(in_half, half);
        let slot = self.builder.ins().umin(count, in_ring);
        let slot = self.builder.ins().uextend(types::I64, slot);
        let offset = self.builder.ins().ishl_imm_u(slot, 3);
        let address = self.builder.ins().iadd(self.base, offset);
        let frame = self.builder.ins().iconst(types::I64, i64::from(self.id.0) << 32 | i64::from(site));
        self.builder.ins().store(TRUSTED, frame, address, context::ABANDONED);
    }

    /// Stores the context's address in the object's first data symbol, which the debug information reads.
    pub(super) fn publish_registers(&mut self) {
        let name = ExternalName::user(self.builder.func.declare_imported_user_function(UserExternalName::new(1, 0)));
        let symbol = GlobalValueData::Symbol { name, offset: 0.into(), colocated: true, tls: false };
        let symbol = self.builder.create_global_value(symbol);
        let pointer = self.builder.ins().symbol_value(types::I64, symbol);
        let context = self.builder.ins().iadd_imm_s(self.base, -(CONTEXT_OFFSET as i64));
        self.builder.ins().store(TRUSTED, context, pointer, 0);
    }
}
