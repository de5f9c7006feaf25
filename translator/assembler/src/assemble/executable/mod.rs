//! Reads a static Linux executable for MIPS32, of either byte order, as an image.

mod kind;
mod lines;

use std::ops::Range;
use std::path::{Path, PathBuf};

use mariner_runtime::image::layout::Region;
use mariner_runtime::image::{
    Address, ByteOrder, Executable, FileId, Image, Mapping, Program, Segment, Symbol, SymbolKind, Symbols,
};
use mariner_runtime::linux::pages::PAGE_BYTES;
use object::read::elf::{ElfFile32, FileHeader, ProgramHeader};
use object::{Endianness, Object, ObjectSection, ObjectSymbol, SectionKind, elf};

use crate::source::{FileStore, ReadError, Refusal};

type File<'a> = ElfFile32<'a, Endianness>;

/// Segments lie between the page that catches null pointers and the room for the heap and the stack.
const ADDRESSES: Range<u64> = 0x1_0000..0x7000_0000;
const MOST_SEGMENTS: usize = 64;
/// From the lowest instruction to the highest.
const WIDEST_CODE: u32 = 128 << 20;
/// `$gp` points this far into the global offset table.
const GLOBAL_POINTER_OFFSET: i32 = 0x7ff0;

pub fn is_elf(bytes: &[u8]) -> bool {
    bytes.starts_with(&elf::ELFMAG)
}

/// Whether a file that starts so is meant to be a MIPS program, though it may yet be refused.
pub fn is_mips_executable(start: &[u8]) -> bool {
    let Ok((header, _)) = object::from_bytes::<elf::FileHeader32<Endianness>>(start) else { return false };
    let is_program = |endian| header.e_machine(endian) == elf::EM_MIPS && header.e_type(endian) != elf::ET_REL;
    is_elf(start) && header.endian().is_ok_and(is_program)
}

/// Sources that its debug information names are read from `store`, if they lie in `allowed`.
pub fn read(path: &Path, bytes: &[u8], store: &dyn FileStore, allowed: Option<&[PathBuf]>) -> Result<Image, ReadError> {
    kind::check(bytes)?;
    let file = File::parse(bytes).map_err(Refusal::from)?;
    let program = program(path, &file)?;
    let source_map = lines::source_map(&file, &program, path, store, allowed);
    Ok(Image { program: Program::Linux(program), symbols: symbols(&file), source_map })
}

fn program(path: &Path, file: &File) -> Result<Executable, Refusal> {
    let (endian, header) = (file.endian(), file.elf_header());
    let mut program = Executable {
        byte_order: if endian == Endianness::Big { ByteOrder::Big } else { ByteOrder::Little },
        entry: Address(header.e_entry(endian)),
        name: path.display().to_string(),
        program_header_count: header.e_phnum(endian).into(),
        ..Executable::default()
    };
    let mut segments: Vec<_> = file.elf_program_headers().iter().collect();
    segments.retain(|segment| segment.p_type(endian) == elf::PT_LOAD && segment.p_memsz(endian) > 0);
    segments.sort_by_key(|segment| segment.p_vaddr(endian));
    let (mut lowest, mut stored) = (ADDRESSES.start, 0);
    for segment in &segments {
        let (start, flags) = (segment.p_vaddr(endian), segment.p_flags(endian));
        let end = u64::from(start) + u64::from(segment.p_memsz(endian));
        let bytes = segment.data(endian, file.data()).map_err(|()| Refusal::CUT)?;
        stored += bytes.len();
        if bytes.len() > segment.p_memsz(endian) as usize
            || stored > 2 * file.data().len()
            || segments.len() > MOST_SEGMENTS
        {
            return Err(Refusal::CORRUPT);
        }
        if u64::from(start) < lowest || end > ADDRESSES.end {
            return Err(Refusal::MISPLACED);
        }
        lowest = end;
        let (is_writable, is_executable) = (flags & elf::PF_W != 0, flags & elf::PF_X != 0);
        program.mappings.push(Mapping {
            region: Region { first: start, last: end as u32 - 1 },
            is_writable,
            is_executable,
        });
        let headers = header.e_phoff(endian).checked_sub(segment.p_offset(endian));
        if let Some(offset) = headers.filter(|&offset| (offset as usize) < bytes.len()) {
            program.program_headers = Address(start + offset);
        }
        let code = if is_executable && !is_writable { code_in(file, start..start + bytes.len() as u32) } else { None };
        split(&mut program, Address(start), bytes, code);
    }
    // Code in a page that can be written may change, so it is left as data, which the interpreter can run.
    let pages = |first: u32, last: u32| first / PAGE_BYTES..=last / PAGE_BYTES;
    let writable: Vec<_> = program.mappings.iter().filter(|it| it.is_writable).map(|it| it.region).collect();
    let can_change = |text: &mut Segment<u32>| {
        let own = pages(text.start.0, text.start.0 + 4 * text.contents.len() as u32 - 1);
        writable.iter().map(|it| pages(it.first, it.last)).any(|it| it.start() <= own.end() && own.start() <= it.end())
    };
    for Segment { start, contents } in program.text.extract_if(.., can_change) {
        program.data.push(Segment {
            start,
            contents: contents.into_iter().flat_map(|word| program.byte_order.bytes(word)).collect(),
        });
    }
    program.data.sort_by_key(|segment| segment.start);
    let ends = program.text.first().zip(program.text.last());
    if ends.is_some_and(|(first, last)| last.start.0 - first.start.0 + 4 * last.contents.len() as u32 > WIDEST_CODE) {
        return Err(Refusal::MUCH_CODE);
    }
    if !program.mappings.iter().any(|mapping| mapping.is_executable && mapping.region.contains(program.entry)) {
        return Err(Refusal::NO_ENTRY);
    }
    let table = file.section_by_name(".got");
    program.global_pointer = table.map(|table| Address(table.address() as u32).offset(GLOBAL_POINTER_OFFSET));
    Ok(program)
}

/// The whole words of a segment that are instructions: those from the first section of code to the last. Read-only data
/// shares their segment, but without sections it cannot be told apart.
fn code_in(file: &File, segment: Range<u32>) -> Option<Range<u32>> {
    let sections = file.sections().filter(|section| section.kind() == SectionKind::Text);
    let spans = sections.map(|it| it.address() as u32..(it.address() as u32).saturating_add(it.size() as u32));
    let inside = spans.filter(|span| segment.start <= span.start && span.end <= segment.end);
    let whole = inside.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(segment);
    Some(whole.start.next_multiple_of(4)..whole.end & !3).filter(|words| !words.is_empty())
}

/// Adds a segment's `code` to the text, and the rest of it to the data.
fn split(program: &mut Executable, start: Address, bytes: &[u8], code: Option<Range<u32>>) {
    let code = code.unwrap_or(start.0..start.0);
    let (before, rest) = bytes.split_at((code.start - start.0) as usize);
    let (words, after) = rest.split_at(code.len());
    let data = [(start, before), (Address(code.end), after)].into_iter().filter(|(_, bytes)| !bytes.is_empty());
    program.data.extend(data.map(|(start, bytes)| Segment { start, contents: bytes.into() }));
    let contents: Vec<u32> = words.as_chunks().0.iter().map(|&word| program.byte_order.word(word)).collect();
    program.text.extend((!contents.is_empty()).then_some(Segment { start: Address(code.start), contents }));
}

fn symbols(file: &File) -> Symbols {
    /// Many symbols can share one long string, so all of them together are bounded.
    const NAME_BYTES: usize = 16 << 20;
    let mut room = NAME_BYTES;
    let symbol = |symbol: object::read::elf::ElfSymbol32<Endianness>| {
        let section = file.section_by_index(symbol.section_index()?).ok().filter(|section| section.address() != 0)?;
        let is_label = matches!(symbol.elf_symbol().st_type(), elf::STT_FUNC | elf::STT_OBJECT | elf::STT_NOTYPE);
        let name = symbol.name().ok().filter(|name| is_label && !name.is_empty())?;
        let kind = if section.kind() == SectionKind::Text { SymbolKind::Code } else { SymbolKind::Data };
        let (address, size) =
            (Address(symbol.address() as u32), if kind == SymbolKind::Data { symbol.size() as u32 } else { 0 });
        // The demangler would take a C name such as `f` or `i` for that of a type.
        let name = if name.starts_with("_Z") || name.starts_with("_R") {
            addr2line::demangle_auto(name.into(), None).into()
        } else {
            name.into()
        };
        Some(Symbol { name, address, kind, size, global: symbol.is_global(), file: FileId(0) })
    };
    let fits = |symbol: &Symbol| room.checked_sub(symbol.name.len()).map(|left| room = left).is_some();
    let mut symbols: Vec<Symbol> = file.symbols().filter_map(symbol).take_while(fits).collect();
    // Of those at one address the last is shown, and the C library gives most functions several names.
    symbols.sort_by_key(|symbol| std::cmp::Reverse((symbol.name.starts_with('_'), symbol.name.len())));
    Symbols::new(symbols)
}
