//! Lowers the nodes that have effects: here those on the context, and checks.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{ExternalName, GlobalValueData, InstBuilder, UserExternalName, types};
use mariner_runtime::native::{CONTEXT_OFFSET, MarkKind, UNWOUND_CALLS};

use super::context::{self, TRUSTED};
use super::{Lowered, Lowering};
use crate::ir::{Kind, Node, Value, Variable};

impl Lowering<'_> {
    pub(super) fn perform(&mut self, value: Value) -> Option<Lowered> {
        let (node, base) = (&self.function[value], self.base);
        match node.kind {
            Kind::Reload(register) => return Some(self.load_whole(value, TRUSTED, base, context::slot(register))),
            Kind::Spill(register) => self.spill(register, node.args[0]),
            Kind::Load(access) => return Some(self.load(value, access)),
            Kind::Store(access) => self.store(node, access),
            Kind::Check(kind) => self.check(node, kind),
            Kind::Call(callee) => return Some(self.call(value, callee).into()),
            Kind::SignalDue => {
                let limit = self.builder.ins().load(types::I64, TRUSTED, base, context::STACK_LIMIT);
                return Some(self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, limit, 0).into());
            }
            Kind::Result(index) => return Some(self.received(value, self.results[&node.args[0]][usize::from(index)])),
            Kind::Pin if self.pointers.contains(value) => {
                let wide = self.wide_value(node.args[0]);
                return Some(self.narrowed(wide));
            }
            Kind::Pin => return Some(self.value(node.args[0]).into()),
            Kind::PastStackLimit => {
                let stack = self.builder.ins().get_stack_pointer(types::I64);
                let limit = self.builder.ins().load(types::I64, TRUSTED, base, context::STACK_LIMIT);
                return Some(self.builder.ins().icmp(IntCC::UnsignedLessThan, stack, limit).into());
            }
            Kind::RecordCall => self.record_call(node.args[0]),
            other => unreachable!("{other:?} is gone by the time of lowering"),
        }
        None
    }

    fn spill(&mut self, register: Variable, value: Value) {
        let contents = self.value(value);
        self.builder.ins().store(TRUSTED, contents, self.base, context::slot(register));
        if register == Variable::FUEL {
            self.spilled_fuel = Some(value);
        }
    }

    /// Makes sure that the fuel can be worked out from the register file, and gives what must be added to that.
    pub(super) fn leave_fuel(&mut self, fuel: Option<Value>) -> i64 {
        let Some(fuel) = fuel else { return 0 };
        let (root, offset) = self.function.split_offset(fuel);
        match self.spilled_fuel.map(|stored| self.function.split_offset(stored)) {
            Some((same, stored_offset)) if same == root => offset - stored_offset,
            _ => {
                self.spill(Variable::FUEL, root);
                offset
            }
        }
    }

    fn check(&mut self, node: &Node, kind: MarkKind) {
        let (failed, passed) = (self.new_block(true), self.new_block(self.function[self.block].cold));
        self.branch_rarely(node.args[0], (failed, &[]), (passed, &[]));
        self.builder.switch_to_block(failed);
        let is_misaligned = matches!(kind, MarkKind::MisalignedLoad | MarkKind::MisalignedStore);
        // An address is added up again here, so that the hot path need not have it.
        let (first, offset) = if is_misaligned { self.function.split_offset(node.args[1]) } else { (node.args[1], 0) };
        let (first, second) = (self.value(first), self.value(node.args[2]));
        let first = if offset == 0 { first } else { self.builder.ins().iadd_imm_s(first, offset) };
        self.builder.ins().store(TRUSTED, first, self.base, context::DETAILS);
        self.builder.ins().store(TRUSTED, second, self.base, context::DETAILS + 4);
        let spilled = self.spilled_fuel;
        let fuel = self.leave_fuel(node.args.get(3).copied());
        self.spilled_fuel = spilled;
        let code = self.traps.trap(node.place, kind, fuel);
        self.builder.set_srcloc(self.traps.locate(node.place));
        self.builder.ins().trap(code);
        self.builder.switch_to_block(passed);
    }

    /// See `Context::unwound`.
    fn record_call(&mut self, call: Value) {
        let count = self.builder.ins().load(types::I32, TRUSTED, self.base, context::UNWOUND_COUNT);
        let next = self.builder.ins().iadd_imm_u(count, 1);
        self.builder.ins().store(TRUSTED, next, self.base, context::UNWOUND_COUNT);
        let half = UNWOUND_CALLS as i64 / 2;
        let in_half = self.builder.ins().band_imm_u(count, half - 1);
        let in_ring = self.builder.ins().iadd_imm_u(in_half, half);
        let slot = self.builder.ins().umin(count, in_ring);
        let slot = self.builder.ins().uextend(types::I64, slot);
        let offset = self.builder.ins().ishl_imm_u(slot, 2);
        let address = self.builder.ins().iadd(self.base, offset);
        let call = self.value(call);
        self.builder.ins().store(TRUSTED, call, address, context::UNWOUND);
    }

    /// Stores the context's address where the debug information looks for it, which is the module's first data object.
    pub(super) fn publish_registers(&mut self) {
        let name = ExternalName::user(self.builder.func.declare_imported_user_function(UserExternalName::new(1, 0)));
        let symbol = self.builder.create_global_value(GlobalValueData::Symbol {
            name,
            offset: 0.into(),
            colocated: true,
            tls: false,
        });
        let pointer = self.builder.ins().symbol_value(types::I64, symbol);
        let context = self.builder.ins().iadd_imm_s(self.base, -(CONTEXT_OFFSET as i64));
        self.builder.ins().store(TRUSTED, context, pointer, 0);
    }
}
