//! Symbols named after labels, and DWARF that maps code to lines of assembly and names the guest's registers.

use std::mem::offset_of;

use cranelift_module::{DataId, FuncId};
use cranelift_object::ObjectProduct;
use cranelift_object::object::write::{Relocation, SectionId, StandardSegment, SymbolId};
use cranelift_object::object::{BinaryFormat, RelocationEncoding, RelocationFlags, RelocationKind, SectionKind};
use gimli::write::{
    Address, AttributeValue, DwarfUnit, EndianVec, Expression, FileId, LineProgram, LineString, Range, RangeList,
    RelocateWriter, RelocationTarget, Sections, UnitEntryId,
};
use gimli::{Encoding, Format, LineEncoding, LittleEndian};
use mariner_runtime::image::{Image, Program};
use mariner_runtime::mips::Register;
use mariner_runtime::native::{ACCUMULATOR, Context};

use super::Error;
use super::compile::CompiledFunction;

const ENCODING: Encoding = Encoding { format: Format::Dwarf32, version: 4, address_size: 8 };

/// `registers` holds the context's address, if the code keeps the registers there at every line.
pub fn add(
    product: &mut ObjectProduct,
    image: &Image,
    functions: &[CompiledFunction],
    ids: &[FuncId],
    registers: Option<DataId>,
) -> Result<(), Error> {
    let mut symbols: Vec<SymbolId> = ids.iter().map(|&id| product.function_symbol(id)).collect();
    let prefix = product.object.mangling().global_prefix().map_or(String::new(), |byte| char::from(byte).into());
    for (function, &symbol) in functions.iter().zip(&symbols) {
        // Local symbols may share a name, with each other and with the C library.
        product.object.symbol_mut(symbol).name = format!("{prefix}{}", function.name).into_bytes();
    }
    // Apple's linker leaves DWARF in the object, which is gone by the time a debugger looks.
    if image.source_map.files.is_empty() || product.object.format() == BinaryFormat::MachO {
        return Ok(());
    }
    let mut dwarf = DwarfUnit::new(ENCODING);
    let files = describe_unit(&mut dwarf, image);
    let mut ranges = Vec::new();
    for (index, function) in functions.iter().enumerate().filter(|(_, function)| !function.lines.is_empty()) {
        let (begin, length) =
            (Address::Symbol { symbol: index, addend: 0 }, product.object.symbol(symbols[index]).size);
        describe_function(&mut dwarf, image, &files, function, begin, length);
        ranges.push(Range::StartLength { begin, length });
    }
    let (root, ranges) = (dwarf.unit.root(), dwarf.unit.ranges.add(RangeList(ranges)));
    dwarf.unit.get_mut(root).set(gimli::DW_AT_ranges, AttributeValue::RangeListRef(ranges));
    if let Some(registers) = registers {
        describe_registers(&mut dwarf, image, Address::Symbol { symbol: symbols.len(), addend: 0 });
        symbols.push(product.data_symbol(registers));
    }
    write_sections(product, &mut dwarf, &symbols)
}

fn add_entry(
    dwarf: &mut DwarfUnit,
    tag: gimli::DwTag,
    name: &str,
    attributes: Vec<(gimli::DwAt, AttributeValue)>,
) -> UnitEntryId {
    let id = dwarf.unit.add(dwarf.unit.root(), tag);
    let entry = dwarf.unit.get_mut(id);
    entry.set(gimli::DW_AT_name, AttributeValue::String(text(name)));
    attributes.into_iter().for_each(|(attribute, value)| entry.set(attribute, value));
    id
}

/// DWARF's strings cannot be empty or hold a zero.
fn text(name: &str) -> Vec<u8> {
    if name.is_empty() { b".".into() } else { name.replace('\0', "?").into_bytes() }
}

fn describe_unit(dwarf: &mut DwarfUnit, image: &Image) -> Vec<FileId> {
    let folder = text(&std::env::current_dir().unwrap_or_default().to_string_lossy());
    let names: Vec<Vec<u8>> = image.source_map.files.iter().map(|file| text(&file.name)).collect();
    let (working, first) = (LineString::String(folder.clone()), LineString::String(names[0].clone()));
    dwarf.unit.line_program = LineProgram::new(ENCODING, LineEncoding::default(), working, None, first, None);
    let root = dwarf.unit.get_mut(dwarf.unit.root());
    root.set(gimli::DW_AT_producer, AttributeValue::String(b"mariner".into()));
    root.set(gimli::DW_AT_language, AttributeValue::Language(gimli::DW_LANG_Mips_Assembler));
    root.set(gimli::DW_AT_name, AttributeValue::String(names[0].clone()));
    root.set(gimli::DW_AT_comp_dir, AttributeValue::String(folder));
    root.set(gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
    let lines = &mut dwarf.unit.line_program;
    names.into_iter().map(|name| lines.add_file(LineString::String(name), lines.default_directory(), None)).collect()
}

fn describe_function(
    dwarf: &mut DwarfUnit,
    image: &Image,
    files: &[FileId],
    function: &CompiledFunction,
    begin: Address,
    length: u64,
) {
    let extent = vec![
        (gimli::DW_AT_low_pc, AttributeValue::Address(begin)),
        (gimli::DW_AT_high_pc, AttributeValue::Udata(length)),
    ];
    add_entry(dwarf, gimli::DW_TAG_subprogram, &function.name, extent);
    let spans = function.lines.iter().filter_map(|&(offset, pc)| {
        image.source_map.origin(pc).map(|origin| (offset, origin.macro_call.unwrap_or(origin.span)))
    });
    let mut spans: Vec<_> = spans.collect();
    spans.dedup_by_key(|(_, span)| (span.file, span.line));
    // A first row for the prologue lets a debugger stop after it.
    let prologue = spans.first().map(|&(_, span)| (0, span));
    let lines = &mut dwarf.unit.line_program;
    lines.begin_sequence(Some(begin));
    for (offset, span) in prologue.into_iter().chain(spans) {
        let row = lines.row();
        (row.address_offset, row.file, row.line) = (offset.into(), files[span.file.0 as usize], span.line.into());
        lines.generate_row();
    }
    lines.end_sequence(length);
}

/// Makes each register a variable of its name, without the `$`, which debuggers keep for the host's.
fn describe_registers(dwarf: &mut DwarfUnit, image: &Image, pointer: Address) {
    let mut base_type = |name, encoding, bytes| {
        let attributes = vec![
            (gimli::DW_AT_encoding, AttributeValue::Encoding(encoding)),
            (gimli::DW_AT_byte_size, AttributeValue::Data1(bytes)),
        ];
        add_entry(dwarf, gimli::DW_TAG_base_type, name, attributes)
    };
    let registers: Vec<(String, usize, UnitEntryId)> = match image.program {
        Program::Marie(_) => vec![("AC".into(), ACCUMULATOR, base_type("short", gimli::DW_ATE_signed, 2))],
        Program::Mips(_) => {
            let (int, float) = (base_type("int", gimli::DW_ATE_signed, 4), base_type("float", gimli::DW_ATE_float, 4));
            let describe = |it: Register| {
                (it.to_string().replace(['$', ' '], ""), it.index(), if it.is_float() { float } else { int })
            };
            Register::all().map(describe).collect()
        }
    };
    for (name, index, ty) in registers {
        let mut location = Expression::new();
        location.op_addr(pointer);
        location.op_deref();
        location.op_plus_uconst((offset_of!(Context, registers) + size_of::<u32>() * index) as u64);
        let attributes = vec![
            (gimli::DW_AT_type, AttributeValue::UnitRef(ty)),
            (gimli::DW_AT_location, AttributeValue::Exprloc(location)),
        ];
        add_entry(dwarf, gimli::DW_TAG_variable, &name, attributes);
    }
}

#[derive(Clone)]
struct Section {
    bytes: EndianVec<LittleEndian>,
    relocations: Vec<gimli::write::Relocation>,
}

impl RelocateWriter for Section {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: gimli::write::Relocation) {
        self.relocations.push(relocation);
    }
}

fn write_sections(product: &mut ObjectProduct, dwarf: &mut DwarfUnit, symbols: &[SymbolId]) -> Result<(), Error> {
    let object = &mut product.object;
    let mut sections = Sections::new(Section { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() });
    dwarf.write(&mut sections).map_err(Error::internal)?;
    let mut written: Vec<(gimli::SectionId, SectionId, Vec<gimli::write::Relocation>)> = Vec::new();
    sections.for_each(|id, section| {
        if !section.bytes.slice().is_empty() {
            let segment = object.segment_name(StandardSegment::Debug).to_vec();
            let added = object.add_section(segment, id.name().into(), SectionKind::Debug);
            object.set_section_data(added, section.bytes.slice().to_vec(), 1);
            written.push((id, added, section.relocations.clone()));
        }
        Ok::<(), Error>(())
    })?;
    for (_, section, relocations) in &written {
        for relocation in relocations {
            let (symbol, kind) = match relocation.target {
                RelocationTarget::Symbol(index) => (symbols[index], RelocationKind::Absolute),
                RelocationTarget::Section(id) => {
                    let Some(&(_, target, _)) = written.iter().find(|(other, ..)| *other == id) else { continue };
                    let is_coff = object.format() == BinaryFormat::Coff;
                    (
                        object.section_symbol(target),
                        if is_coff { RelocationKind::SectionOffset } else { RelocationKind::Absolute },
                    )
                }
            };
            let flags =
                RelocationFlags::Generic { kind, encoding: RelocationEncoding::Generic, size: relocation.size * 8 };
            let relocation = Relocation { offset: relocation.offset as u64, symbol, addend: relocation.addend, flags };
            object.add_relocation(*section, relocation).map_err(Error::internal)?;
        }
    }
    Ok(())
}
