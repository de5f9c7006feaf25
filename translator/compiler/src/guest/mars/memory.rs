//! MARS's memory, and the checks that an access to it needs.

use std::collections::BTreeSet;

use mariner_runtime::Access as Direction;
use mariner_runtime::image::layout::Region;
use mariner_runtime::image::{Address, MipsProgram};
use mariner_runtime::mips::STORE_MARKS;
use mariner_runtime::native::MarkKind;

use crate::ir::{Access, Area, Binary, Build, MemoryMap, PAGE_BITS, Span, Type, Unary, Value};
use crate::lift::Builder;
use crate::options::Options;

/// `frames` are the constant addresses that the program uses as frames.
pub fn map(program: &MipsProgram, frames: &BTreeSet<Address>, options: &Options) -> MemoryMap {
    let config = program.settings.memory_config;
    let layout = config.layout();
    if config.is_compact() {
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
    // Exact code has no traps.
    let (unmapped_start, is_seen_at_traps) = (layout.text.first, options.display && !options.exact_state);
    MemoryMap { mapped, stack: Some(stack), table, unmapped_start, is_seen_at_traps, ..MemoryMap::default() }
}

/// The hardware checks an address's range, unless the state must be exact at a fault. Then the code does, and leaves any
/// unusual access to the interpreter.
pub fn check(
    program: &MipsProgram,
    memory: &MemoryMap,
    address: Value,
    access: Access,
    direction: Direction,
    ir: &mut Builder,
) -> Access {
    let is_misaligned = ir.binary_with(Binary::And, address, i64::from(access.bytes) - 1);
    if !ir.options.exact_state {
        let fault = if direction == Direction::Store { MarkKind::MisalignedStore } else { MarkKind::MisalignedLoad };
        let size = ir.int(access.bytes.into());
        ir.fault_if(is_misaligned, fault, [address, size]);
        return Access { may_fault: true, ..access };
    }
    let data = program.settings.memory_config.layout().data;
    let is_unusual = match memory.table.is_empty() {
        true => ir.outside(address, data.first.into(), i64::from(data.last & !7) - 1),
        false => ir.unary(Unary::Unmapped(Span { more: 0, area: access.area }), Type::I32, address),
    };
    ir.interpret_if_any(&[is_misaligned, is_unusual]);
    if direction == Direction::Store && program.settings.marks_stores {
        mark_store(address, access.bytes, ir);
    }
    access
}

/// Sets the mark of each word that a store covers. Its address has been checked, so the marks are mapped.
fn mark_store(address: Value, bytes: u8, ir: &mut Builder) {
    let word = ir.binary_with(Binary::ShiftRight, address, 2);
    let (mark, ones) = (ir.binary_with(Binary::Add, word, STORE_MARKS.into()), ir.int(0x0101));
    ir.store(mark, Access::new(0, bytes.div_ceil(4), Area::Marks), ones);
}
