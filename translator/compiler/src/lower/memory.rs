//! Lowers guest loads and stores.
//!
//! Only [`Lowering::host_address`] turns a guest address into a host one, and only in the form that the guest's
//! reservation is sure to contain. What the optimiser has proved of an access picks among such forms, so a mistake there
//! cannot reach the host. Likewise, [`Lowering::mark_address`] gives only addresses among the store marks.

use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData, types};
use mariner_runtime::image::ByteOrder;
use mariner_runtime::native::MarkKind;
use mariner_runtime::platform::memory::MARKS_OFFSET;

use super::values::scaled_index;
use super::{Lowered, Lowering, clif_type};
use crate::ir::{Access, Area, Node, Value};

impl Lowering<'_> {
    pub(super) fn load(&mut self, value: Value, access: Access) -> Lowered {
        let node = &self.function[value];
        let (address, offset, flags) = self.address(node, access, MarkKind::UnmappedLoad, node.args.get(1).copied());
        if self.swaps(access) {
            return self.load_swapped(clif_type(node.ty), access, flags, address, offset).into();
        }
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

    fn swaps(&self, access: Access) -> bool {
        access.bytes > 1 && self.around.guest.memory_map().byte_order == ByteOrder::Big
    }

    fn load_swapped(
        &mut self,
        ty: clif::Type,
        access: Access,
        flags: MemFlagsData,
        address: clif::Value,
        offset: i32,
    ) -> clif::Value {
        let loaded = self.builder.ins().load(integer_type(access), flags, address, offset);
        let swapped = self.builder.ins().bswap(loaded);
        match (access.bytes, access.signed) {
            _ if ty.is_float() => self.builder.ins().bitcast(ty, MemFlagsData::new(), swapped),
            (2, true) => self.builder.ins().sextend(ty, swapped),
            (2, false) => self.builder.ins().uextend(ty, swapped),
            _ => swapped,
        }
    }

    /// A pointer is loaded as 64 bits, which saves an instruction wherever it is followed.
    pub(super) fn load_whole(
        &mut self,
        value: Value,
        flags: MemFlagsData,
        address: clif::Value,
        offset: i32,
    ) -> Lowered {
        if !self.pointers.contains(value) {
            return self.builder.ins().load(clif_type(self.function[value].ty), flags, address, offset).into();
        }
        let wide = self.builder.ins().uload32(flags, address, offset);
        self.narrowed(wide)
    }

    pub(super) fn store(&mut self, node: &Node, access: Access) {
        let (address, offset, flags) = self.address(node, access, MarkKind::UnmappedStore, node.args.get(2).copied());
        let narrow = Some(integer_type(access)).filter(|_| access.bytes < 4);
        let mut value = match (narrow, self.function.as_constant(node.args[1])) {
            (Some(ty), Some(bits)) => self.builder.ins().iconst(ty, bits & ((1 << ty.bits()) - 1)),
            (Some(ty), None) => {
                let word = self.value(node.args[1]);
                self.builder.ins().ireduce(ty, word)
            }
            (None, _) => self.value(node.args[1]),
        };
        if self.swaps(access) {
            if node.ty.is_float() {
                value = self.builder.ins().bitcast(integer_type(access), MemFlagsData::new(), value);
            }
            value = self.builder.ins().bswap(value);
        }
        self.builder.ins().store(flags, value, address, offset);
    }

    /// The host address, offset and flags of an access.
    fn address(
        &mut self,
        node: &Node,
        access: Access,
        fault: MarkKind,
        fuel: Option<Value>,
    ) -> (clif::Value, i32, MemFlagsData) {
        let mut flags = MemFlagsData::new().with_notrap();
        if access.area == Area::Marks {
            return (self.mark_address(node, access), -(MARKS_OFFSET as i32), flags);
        }
        let (address, offset) = self.host_address(node, access);
        let offset = i32::try_from(offset).expect("an offset is never negative");
        if access.may_fault {
            let fuel = self.leave_fuel(fuel);
            flags = flags.with_trap_code(Some(self.traps.trap(node.place, fault, fuel)));
            self.builder.set_srcloc(self.traps.locate(node.place));
        }
        (address, offset, flags)
    }

    /// `base` plus the number of the word, which is less than the marks' length.
    fn mark_address(&mut self, node: &Node, access: Access) -> clif::Value {
        let root = self.value(node.args[0]);
        let address = self.builder.ins().iadd_imm_s(root, i64::from(access.offset));
        let word = self.builder.ins().ushr_imm_u(address, 2);
        let word = self.builder.ins().uextend(types::I64, word);
        self.builder.ins().iadd(self.base, word)
    }

    /// `base + (index << scale)` for an unsigned 32-bit index, and the distance from there to the access. Accesses through
    /// one root share the sum where they can.
    fn host_address(&mut self, node: &Node, access: Access) -> (clif::Value, u32) {
        let root = node.args[0];
        if let Some(constant) = self.function.as_constant(root) {
            let address = (constant as i32).wrapping_add(access.offset) as u32;
            return (self.builder.ins().iadd_imm_u(self.base, i64::from(address)), 0);
        }
        // A distance that wraps past 4 GiB lands in the guard, which is right only if its true address is unmapped too.
        let reach = self.around.guest.memory_map().unmapped_start.saturating_sub(8) as i32;
        let distance_from = |start: i32| {
            let distance = access.offset.checked_sub(start)?;
            u32::try_from(distance).ok().filter(|_| distance <= reach || (start == 0 && access.no_wrap))
        };
        if let Some(&(address, start)) = self.addresses.get(&root)
            && let Some(distance) = distance_from(start)
        {
            return (address, distance);
        }
        let lower_offsets = self.offsets[&root].range(access.offset.saturating_sub(reach)..).copied();
        let (start, distance) = [0]
            .into_iter()
            .chain(lower_offsets)
            .find_map(|start| Some((start, distance_from(start)?)))
            .expect("the access's own offset is among them");
        let index = match scaled_index(self.function, node) {
            _ if start != 0 => {
                let root = self.value(root);
                let index = self.builder.ins().iadd_imm_s(root, i64::from(start));
                self.builder.ins().uextend(types::I64, index)
            }
            Some((index, scale)) => {
                let index = self.wide_value(index);
                self.builder.ins().ishl_imm_u(index, scale)
            }
            None => self.wide_value(root),
        };
        let address = self.builder.ins().iadd(self.base, index);
        self.addresses.insert(root, (address, start));
        (address, distance)
    }
}

fn integer_type(access: Access) -> clif::Type {
    clif::Type::int_with_byte_size(access.bytes.into()).expect("an access has the size of an integer")
}
