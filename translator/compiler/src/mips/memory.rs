//! Lifts loads and stores, with their checks.

use std::collections::BTreeSet;

use mariner_runtime::image::{Address, Executable};
use mariner_runtime::linux::STACK;
use mariner_runtime::mips::layout::Region;
use mariner_runtime::mips::operand::Field::{self, S, T};
use mariner_runtime::mips::release2::Added;
use mariner_runtime::mips::{MemoryConfig, Op, Register, STORE_MARKS};
use mariner_runtime::native::FaultKind;
use mariner_runtime::platform::memory::GUARD_BYTES;

use super::Lifting;
use crate::guest::{MemoryMap, PAGE_BITS};
use crate::ir::{Access, Area, Binary, Build, Compare, Span, Type, Unary, Value};
use crate::mips::View;
use crate::options::Options;

/// In the table of a process's pages.
const READABLE: i64 = 1;
const WRITABLE: i64 = 2;

/// A process's heap and mappings come and go, so only its writable segments and its stack are sure to be there.
pub fn map_of_process(executable: &Executable) -> MemoryMap {
    let writable = executable.mappings.iter().filter(|mapping| mapping.is_writable).map(|mapping| mapping.region);
    let avoids = |first, last| executable.mappings.iter().all(|it| it.region.last < first || last < it.region.first);
    let guard = GUARD_BYTES as u32;
    MemoryMap {
        mapped: writable.chain([STACK]).collect(),
        stack: Some(STACK),
        table: Vec::new(),
        is_paged: true,
        has_unmapped_start: avoids(0, guard - 1),
        has_unmapped_end: avoids(guard.wrapping_neg(), u32::MAX),
    }
}

pub fn map(program: View, frames: &BTreeSet<Address>, options: &Options) -> MemoryMap {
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
    MemoryMap { mapped, stack: Some(stack), table, has_unmapped_start: true, ..MemoryMap::default() }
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
            Op::Lwl | Op::Lwr => self.load_partial(),
            Op::Swl | Op::Swr => self.store_partial(),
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
        let area = if matches!(self.instruction.general(S), Register::SP | Register::FP) {
            Area::Frame
        } else {
            Area::Anywhere
        };
        let (address, ir) = (self.address(), &mut *self.builder);
        let (misaligned, may_fault) =
            (ir.binary_with(Binary::And, address, i64::from(bytes) - 1), !ir.options.exact_state);
        if may_fault {
            let (size, fault) =
                (ir.int(bytes.into()), if store { FaultKind::MisalignedStore } else { FaultKind::MisalignedLoad });
            ir.fault_if(misaligned, fault, [address, size]);
        } else {
            let unusual = self.is_unusual(address, area, store);
            self.builder.interpret_if_any(&[misaligned, unusual]);
        }
        if store && self.guest.program.settings.marks_stores {
            self.mark_store(address, bytes);
        }
        (address, Access { may_fault, ..Access::new(0, bytes, area) })
    }

    /// Sets the mark of each word that a store covers. Its address has been checked, so the marks are mapped.
    fn mark_store(&mut self, address: Value, bytes: u8) {
        let word = self.builder.binary_with(Binary::ShiftRight, address, 2);
        let (mark, ones) = (self.builder.binary_with(Binary::Add, word, STORE_MARKS.into()), self.builder.int(0x0101));
        self.builder.store(mark, Access::new(0, bytes.div_ceil(4), Area::Unnamed), ones);
    }

    /// Whether an aligned access must be left to the interpreter.
    fn is_unusual(&mut self, address: Value, area: Area, store: bool) -> Value {
        let (memory, data, ir) = (&self.guest.memory, self.guest.layout.data, &mut *self.builder);
        if memory.is_paged {
            let page = ir.binary_with(Binary::ShiftRight, address, PAGE_BITS.into());
            let rights = ir.unary(Unary::Lookup, Type::I32, page);
            let right = ir.binary_with(Binary::And, rights, if store { WRITABLE } else { READABLE });
            ir.compare_with(Compare::Equal, right, 0)
        } else if memory.table.is_empty() {
            ir.outside(address, data.first.into(), i64::from(data.last & !7) - 1)
        } else {
            ir.unary(Unary::Unmapped(Span { more: 0, area }), Type::I32, address)
        }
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
}
