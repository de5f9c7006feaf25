//! MARS's memory, and the checks that an access to it needs.

use std::collections::BTreeSet;

use mariner_runtime::Access as Direction;
use mariner_runtime::image::layout::Region;
use mariner_runtime::image::{Address, MipsProgram};
use mariner_runtime::native::MarkKind;

use crate::ir::{Access, Area, Binary, Build, Compare, MemoryMap, PAGE_BITS, Span, Type, Unary, Value};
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
    for region in mapped.iter().filter(|_| options.exact_state || options.devices) {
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
/// unusual access to the interpreter. The interpreter also makes every access to a device that is on.
pub fn check(
    program: &MipsProgram,
    memory: &MemoryMap,
    address: Value,
    access: Access,
    direction: Direction,
    ir: &mut Builder,
) -> Access {
    let is_misaligned = ir.binary_with(Binary::And, address, i64::from(access.bytes) - 1);
    let is_unmapped =
        |ir: &mut Builder| ir.unary(Unary::Unmapped(Span { more: 0, area: access.area }), Type::I32, address);
    let layout = program.settings.memory_config.layout();
    if !ir.options.exact_state {
        let fault = if direction == Direction::Store { MarkKind::MisalignedStore } else { MarkKind::MisalignedLoad };
        let size = ir.int(access.bytes.into());
        ir.fault_if(is_misaligned, fault, [address, size]);
        if ir.options.devices {
            // One test for being unmapped serves a frame's neighbouring words.
            let may_be_device = match access.area {
                Area::Frame => is_unmapped(ir),
                _ => ir.compare_with(Compare::AboveOrEqual, address, layout.devices.first.into()),
            };
            ir.interpret_if(may_be_device);
        }
        return Access { may_fault: true, ..access };
    }
    let is_unusual = match memory.table.is_empty() {
        true => ir.outside(address, layout.data.first.into(), i64::from(layout.data.last & !7) - 1),
        false => is_unmapped(ir),
    };
    ir.interpret_if_any(&[is_misaligned, is_unusual]);
    access
}
