//! Lowers guest loads and stores.

use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData, types};
use mariner_runtime::native::FaultKind;
use mariner_runtime::platform::memory::GUARD_BYTES;

use super::{Lowering, Twin, clif_type};
use crate::ir::{Access, Binary, Node, Value};

impl Lowering<'_> {
    pub(super) fn load(&mut self, value: Value, access: Access) -> Twin {
        let node = &self.function[value];
        let (address, offset, flags) = self.address(node, access, FaultKind::UnmappedLoad, node.args.get(1).copied());
        let is_wide = self.pointers.contains(value) && !access.signed && access.bytes < 4;
        let (ty, ins) = (if is_wide { types::I64 } else { clif_type(node.ty) }, self.builder.ins());
        let loaded = match (access.bytes, access.signed) {
            (bytes, _) if u32::from(bytes) == ty.bytes() => return self.load_whole(value, flags, address, offset),
            (1, true) => ins.sload8(ty, flags, address, offset),
            (1, false) => ins.uload8(ty, flags, address, offset),
            (_, true) => ins.sload16(ty, flags, address, offset),
            (_, false) => ins.uload16(ty, flags, address, offset),
        };
        if is_wide { self.narrowed(loaded) } else { loaded.into() }
    }

    /// A pointer is loaded as 64 bits, which saves an instruction wherever it is followed.
    pub(super) fn load_whole(&mut self, value: Value, flags: MemFlagsData, address: clif::Value, offset: i32) -> Twin {
        if !self.pointers.contains(value) {
            return self.builder.ins().load(clif_type(self.function[value].ty), flags, address, offset).into();
        }
        let wide = self.builder.ins().uload32(flags, address, offset);
        self.narrowed(wide)
    }

    pub(super) fn store(&mut self, node: &Node, access: Access) {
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
            flags = flags.with_trap_code(Some(self.traps.trap(node.place, fault, fuel)));
            self.builder.set_srcloc(self.traps.locate(node.place));
        }
        (address, offset, flags)
    }

    /// A host address near the access, shared with others through the same root, and the distance from it.
    fn indexed(&mut self, root: Value, access: Access) -> (clif::Value, i32) {
        // A short distance that wraps lands in a guard. That is right only if its true address is unmapped too.
        let memory = self.around.guest.memory_map();
        let reach = |is_unmapped| if is_unmapped { GUARD_BYTES as i32 - 8 } else { 0 };
        let distances = -reach(memory.has_unmapped_end)..=reach(memory.has_unmapped_start);
        let reaches = |from: i32| access.offset.checked_sub(from).is_some_and(|it| distances.contains(&it));
        let fits = |from: i32| reaches(from) || (from == 0 && access.no_wrap);
        if let Some(&(address, from)) = self.addresses.get(&root).filter(|&&(_, from)| fits(from)) {
            return (address, access.offset - from);
        }
        let function = self.function;
        let lowest = || {
            let offsets = &self.offsets[&root];
            offsets.range(access.offset.saturating_sub(GUARD_BYTES as i32)..).copied().find(|&offset| reaches(offset))
        };
        let from = if fits(0) { 0 } else { lowest().unwrap_or(access.offset) };
        let (index, scale) = function
            .as_binary_constant(root, Binary::ShiftLeft)
            .filter(|_| from == 0 && access.scales)
            .unwrap_or((root, 0));
        let mut index = if from == 0 {
            self.wide_value(index)
        } else {
            let index = self.value(index);
            let index = self.builder.ins().iadd_imm_s(index, i64::from(from));
            self.builder.ins().uextend(types::I64, index)
        };
        if scale != 0 {
            index = self.builder.ins().ishl_imm_u(index, scale);
        }
        let address = self.builder.ins().iadd(self.base, index);
        self.addresses.insert(root, (address, from));
        (address, access.offset - from)
    }
}
