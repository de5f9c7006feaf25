//! Names addresses and source positions as the program's author knows them.

use crate::image::{Address, Image, Program, Span, SymbolKind};
use crate::linux::STACK;
use crate::mips::Layout;

/// How far from a region an address may be and still be described by it.
const NEARBY: u32 = 0x0100_0000;

/// Values below this are shown as numbers, not as addresses.
const SMALL: u32 = 0x1_0000;

/// `FILE:LINE:COLUMN`.
pub fn position(image: &Image, span: Span) -> String {
    format!("{}:{}:{}", image.source_map.file(span.file).name, span.line, span.column)
}

/// `label` or `label+offset`, if the address lies in the code or data that follows a label.
pub fn label_of(image: &Image, address: Address) -> Option<String> {
    let symbol = image.symbols.before(address)?;
    let offset = address.0 - symbol.address.0;
    let belongs = match (&image.program, symbol.kind) {
        (Program::Marie(_), _) => image.source_map.origin(address).is_some(),
        (Program::Mips(program), SymbolKind::Code) => program.word_at(Address(address.0 & !3)).is_some(),
        (Program::Linux(executable), SymbolKind::Code) => executable.word_at(Address(address.0 & !3)).is_some(),
        (Program::Linux(_), SymbolKind::Data) => offset < symbol.size,
        (Program::Mips(program), SymbolKind::Data) => {
            let layout = program.settings.memory_config.layout();
            offset < symbol.size || layout.data.contains(symbol.address) && address < layout.heap_start
        }
    };
    match offset {
        0 => Some(symbol.name.clone()),
        _ => belongs.then(|| format!("{}+{offset}", symbol.name)),
    }
}

/// Where an address lies among MIPS's regions.
pub fn region_of(layout: &Layout, address: Address) -> Option<&'static str> {
    let is_just_below = |limit: u32| address.0 < limit && limit - address.0 <= NEARBY;
    let is_just_above = |limit: u32| address.0 > limit && address.0 - limit <= NEARBY;
    let has_own_stack = layout.stack != layout.data;
    let regions = [
        (layout.text.contains(address), "in the text segment"),
        (layout.kernel_text.contains(address), "in kernel text"),
        (has_own_stack && layout.stack.contains(address), "on the stack"),
        (has_own_stack && layout.data.contains(address) && address >= layout.heap_start, "in the heap"),
        (layout.data.contains(address), "in the data segment"),
        (layout.kernel_data.contains(address), "in kernel data"),
        (layout.devices.contains(address), "in the device region"),
        (address.0 < SMALL, ""),
        (is_just_below(layout.stack.first), "below the stack"),
        (is_just_below(layout.data.first), "below the data segment"),
        (is_just_above(layout.data.last), "past the end of the data segment"),
    ];
    regions.into_iter().find(|(holds, _)| *holds).map(|(_, name)| name).filter(|name| !name.is_empty())
}

/// An address in hexadecimal, followed by its label or its region.
pub fn show_address(image: &Image, address: Address) -> String {
    let (digits, region) = match &image.program {
        Program::Linux(_) => (format!("{:#010x}", address.0), STACK.contains(address).then_some("on the stack")),
        Program::Mips(program) => {
            (format!("{:#010x}", address.0), region_of(program.settings.memory_config.layout(), address))
        }
        Program::Marie(_) => (format!("{:03X}", address.0), None),
    };
    match label_of(image, address).as_deref().or(region) {
        Some(name) => format!("{digits} ({name})"),
        None => digits,
    }
}

/// A MIPS register's value: as an address if it looks like one, and else in decimal.
pub fn show_value(image: &Image, value: u32) -> String {
    let is_address = match &image.program {
        Program::Linux(_) => {
            STACK.contains(Address(value)) && value != i32::MAX as u32 || label_of(image, Address(value)).is_some()
        }
        Program::Mips(program) if value >= SMALL && value.wrapping_neg() > SMALL => {
            let (layout, address) = (program.settings.memory_config.layout(), Address(value));
            // Everyday numbers lie in the text regions too, but not among their instructions.
            let is_near_code = [0, -4].into_iter().any(|offset| program.word_at(address.offset(offset)).is_some());
            let is_text = layout.text.contains(address) || layout.kernel_text.contains(address);
            let is_data = !is_text && value >= layout.data.first && value != i32::MAX as u32;
            region_of(layout, address).is_some() && (is_near_code || is_data)
        }
        _ => false,
    };
    if is_address { show_address(image, Address(value)) } else { (value as i32).to_string() }
}

/// The position of the statement behind `address`, or else the address itself.
pub(super) fn position_of(image: &Image, address: Address) -> String {
    match image.source_map.origin(address) {
        Some(origin) => position(image, origin.macro_call.unwrap_or(origin.span)),
        None => show_address(image, address),
    }
}

/// The addresses of the words that the statement at `pc` made.
pub(super) fn statement(image: &Image, pc: Address) -> impl Iterator<Item = Address> {
    let (start, size) = image.source_map.origin(pc).map_or((pc, 4), |origin| (origin.address, origin.size));
    (0..size as i32 / 4).map(move |index| start.offset(4 * index))
}
