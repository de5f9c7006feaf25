//! Lifts loads and stores, with their checks.

use std::collections::BTreeSet;

use mariner_runtime::image::{Address, Executable, MipsProgram};
use mariner_runtime::linux::STACK;
use mariner_runtime::mips::layout::Region;
use mariner_runtime::mips::operand::Field::{self, S, T};
use mariner_runtime::mips::release2::Added;
use mariner_runtime::mips::{MemoryConfig, Op, Register};
use mariner_runtime::native::FaultKind;

use super::Lifting;
use crate::guest::MemoryMap;
use crate::ir::{Access, Area, Binary, Build, Compare, Type, Unary, Value, Variable};
use crate::options::Options;

/// The default layout's regions are whole pages of this size, so a table of pages can check an address.
const PAGE_BITS: u32 = 16;

/// In the table of a process's pages.
const READABLE: i64 = 1;
const WRITABLE: i64 = 2;

/// A process's heap and mappings come and go, so only its writable segments and its stack are sure to be there.
pub fn map_of_process(executable: &Executable) -> MemoryMap {
    let writable = executable.mappings.iter().filter(|mapping| mapping.is_writable).map(|mapping| mapping.region);
    MemoryMap { mapped: writable.chain([STACK]).collect(), stack: Some(STACK), table: Vec::new(), is_paged: true }
}

pub fn map(program: &MipsProgram, frames: &BTreeSet<Address>, options: &Options) -> MemoryMap {
    let config = program.settings.memory_config;
    let layout = config.layout();
    if config != MemoryConfig::Default {
        return MemoryMap { mapped: vec![layout.data], ..MemoryMap::default() };
    }
    let mapped: Vec<_> =
        layout.writable().into_iter().filter(|&it| !(options.devices && it == layout.devices)).collect();
    let mut table = Vec::new();
    for region in mapped.iter().filter(|_| options.exact_state) {
        table.resize((region.first >> PAGE_BITS) as usize, 0);
        table.resize((region.last >> PAGE_BITS) as usize + 1, 1);
    }
    // Some compilers keep their frames above the static data, and leave the machine's stack unused.
    let data = program.data.iter().filter(|segment| layout.data.contains(segment.start));
    let first = data.map(|it| it.start.0.saturating_add(it.contents.len() as u32)).fold(layout.data_start.0, u32::max);
    let above_data = Region { first, last: layout.data.last };
    let stack = if frames.iter().any(|&frame| above_data.contains(frame)) { above_data } else { layout.stack };
    MemoryMap { mapped, stack: Some(stack), table, is_paged: false }
}

impl Lifting<'_, '_> {
    pub(super) fn access(&mut self) {
        match self.instruction.op {
            Op::Lb => self.load_integer(1, true),
            Op::Lbu => self.load_integer(1, false),
            Op::Lh => self.load_integer(2, true),
            Op::Lhu => self.load_integer(2, false),
            Op::Lw | Op::Ll => self.load_integer(4, false),
            Op::Sb => self.store_integer(1),
            Op::Sh => self.store_integer(2),
            Op::Sw => self.store_integer(4),
            Op::Sc => {
                self.store_integer(4);
                let succeeded = self.builder.int(1);
                self.write(T, succeeded);
            }
            Op::Lwc1 => self.load_float(T, Type::F32),
            Op::Ldc1 => self.load_float(T, Type::F64),
            Op::Swc1 => self.store_float(T, Type::F32),
            Op::Sdc1 => self.store_float(T, Type::F64),
            Op::Lwl => self.load_partial(Binary::ShiftLeft),
            Op::Lwr => self.load_partial(Binary::ShiftRight),
            Op::Swl => self.store_partial(Binary::ShiftRight),
            Op::Swr => self.store_partial(Binary::ShiftLeft),
            other => unreachable!("{other:?} has no memory operand"),
        }
    }

    pub(super) fn address(&mut self) -> Value {
        let is_indexed = matches!(self.instruction.added(), Some(Added::LoadIndexed | Added::StoreIndexed));
        let base = self.read(S);
        let offset =
            if is_indexed { self.read(T) } else { self.builder.int(self.instruction.signed_immediate().into()) };
        self.builder.binary(Binary::Add, base, offset)
    }

    /// The address of the access, checked as far as the hardware will not.
    pub(super) fn checked_address(&mut self, bytes: u8, store: bool) -> (Value, Access) {
        let through_frame = matches!(self.instruction.general(S), Register::SP | Register::FP);
        let (address, ir) = (self.address(), &mut *self.builder);
        let misaligned = ir.binary_with(Binary::And, address, i64::from(bytes) - 1);
        let may_fault = !ir.options.exact_state;
        if may_fault {
            let size = ir.int(bytes.into());
            ir.fault_if(
                misaligned,
                if store { FaultKind::MisalignedStore } else { FaultKind::MisalignedLoad },
                [address, size],
            );
        } else if self.guest.memory.is_paged {
            let page = ir.binary_with(Binary::ShiftRight, address, PAGE_BITS.into());
            let rights = ir.unary(Unary::Lookup, Type::I32, page);
            let right = ir.binary_with(Binary::And, rights, if store { WRITABLE } else { READABLE });
            let lacking = ir.compare_with(Compare::Equal, right, 0);
            let unusual = ir.binary(Binary::Or, lacking, misaligned);
            ir.interpret_if(unusual);
        } else if self.guest.memory.table.is_empty() {
            let data = self.guest.layout.data;
            let outside = ir.outside(address, data.first.into(), i64::from(data.last & !7) - 1);
            let unusual = ir.binary(Binary::Or, outside, misaligned);
            ir.interpret_if(unusual);
        } else {
            let page = ir.binary_with(Binary::ShiftRight, address, PAGE_BITS.into());
            let mapped = ir.unary(Unary::Lookup, Type::I32, page);
            let unusual = ir.compare(Compare::AboveOrEqual, misaligned, mapped);
            ir.interpret_if(unusual);
        }
        (
            address,
            Access { may_fault, ..Access::new(0, bytes, if through_frame { Area::Frame } else { Area::Anywhere }) },
        )
    }

    fn load_integer(&mut self, bytes: u8, signed: bool) {
        let (address, access) = self.checked_address(bytes, false);
        let value = self.builder.load(Type::I32, address, Access { signed, ..access });
        self.write(T, value);
    }

    pub(super) fn store_integer(&mut self, bytes: u8) {
        let (address, access) = self.checked_address(bytes, true);
        let value = self.read(T);
        self.builder.store(address, access, value);
    }

    pub(super) fn load_float(&mut self, field: Field, ty: Type) {
        let (address, access) = self.checked_address(ty.bits() as u8 / 8, false);
        let value = self.builder.load(ty, address, access);
        self.write_float(field, value);
    }

    pub(super) fn store_float(&mut self, field: Field, ty: Type) {
        let (address, access) = self.checked_address(ty.bits() as u8 / 8, true);
        let value = self.read_float(field, ty);
        self.builder.store(address, access, value);
    }

    /// The word round `address`, and how many bits the part is shifted by: counted from the top for the left forms.
    fn partial_word(&mut self, address: Value) -> (Value, Value) {
        let from_top = matches!(self.instruction.op, Op::Lwl | Op::Swl);
        let ir = &mut *self.builder;
        let byte = ir.binary_with(Binary::And, address, 3);
        let byte = ir.binary_with(Binary::Xor, byte, if from_top { 3 } else { 0 });
        (ir.binary_with(Binary::And, address, !3), ir.binary_with(Binary::ShiftLeft, byte, 3))
    }

    /// `old`, with the bits that `new` covers once it is shifted replaced by those.
    fn merge(&mut self, old: Value, new: Value, shift: Binary, amount: Value) -> Value {
        let ir = &mut *self.builder;
        let all = ir.int(-1);
        let (moved, covered) = (ir.binary(shift, new, amount), ir.binary(shift, all, amount));
        let uncovered = ir.binary(Binary::Xor, covered, all);
        let kept = ir.binary(Binary::And, old, uncovered);
        ir.binary(Binary::Or, kept, moved)
    }

    /// The checked access to the whole word, its address, and the shift. The hardware would give the word's address at a
    /// fault, so the named one is noted for the runtime.
    fn partial_access(&mut self, store: bool) -> (Access, Value, Value) {
        let (address, access) = self.checked_address(1, store);
        if access.may_fault {
            self.builder.note(Variable::TARGET, address);
        }
        let (aligned, amount) = self.partial_word(address);
        (Access { bytes: 4, ..access }, aligned, amount)
    }

    fn load_partial(&mut self, shift: Binary) {
        let (access, aligned, amount) = self.partial_access(false);
        let (word, old) = (self.builder.load(Type::I32, aligned, access), self.read(T));
        let merged = self.merge(old, word, shift, amount);
        self.write(T, merged);
    }

    fn store_partial(&mut self, shift: Binary) {
        let (access, aligned, amount) = self.partial_access(true);
        let (old, value) = (self.builder.load(Type::I32, aligned, access), self.read(T));
        let merged = self.merge(old, value, shift, amount);
        self.builder.store(aligned, access, merged);
    }
}
