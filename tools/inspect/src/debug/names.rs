//! Finds the registers, words and places in code that a user names.

use mariner_runtime::Machine;
use mariner_runtime::image::{Address, Image, Origin, Span};
use mariner_runtime::mips::Register;

use crate::step::{CONTROL_REGISTERS, Storage};
use mariner_assembler::assemble::mips_integer;
use mariner_assembler::diagnostic::nearest;

/// A register, or the word at an address.
pub(super) fn storage(image: &Image, machine: &Machine, text: &str) -> Result<Storage, String> {
    if let Some(register) = register(image, machine, text) {
        return Ok(register);
    }
    let address = address(image, machine, text)?;
    let word = Storage::Word(if matches!(machine, Machine::Mips(_) | Machine::Linux(_)) {
        Address(address.0 & !3)
    } else {
        address
    });
    word.read(machine).map(|_| word).ok_or(format!("there is no memory at {:#x}", address.0))
}

fn register(image: &Image, machine: &Machine, text: &str) -> Option<Storage> {
    let name = text.strip_prefix('$').or(Some(text).filter(|_| image.symbols.named(text).is_none()))?;
    if name.eq_ignore_ascii_case("pc") {
        return Some(Storage::Pc);
    }
    if let Machine::Marie(_) = machine {
        return name.eq_ignore_ascii_case("ac").then_some(Storage::Accumulator);
    }
    if let Some(&(number, _)) = CONTROL_REGISTERS.iter().find(|(_, known)| known.eq_ignore_ascii_case(name)) {
        return Some(Storage::Control(number));
    }
    let by_number = name.parse().ok().filter(|number| *number < 32 && name != text).map(Register::general);
    by_number
        .or(Register::all().find(|register| register.to_string().trim_start_matches('$') == name))
        .map(Storage::Register)
}

/// In decimal or with `0x`, or a character in single quotes.
pub(super) fn integer(text: &str) -> Option<i32> {
    match text.as_bytes() {
        [b'\'', character, b'\''] => Some((*character).into()),
        _ if text.contains("0x") => mips_integer(text),
        _ => text.parse().ok().or_else(|| text.parse().ok().map(u32::cast_signed)),
    }
}

/// Rust would also take `inf` and `nan`, which may be labels.
pub(super) fn real(text: &str) -> Option<f64> {
    text.parse().ok().filter(|_| text.contains(|character: char| character.is_ascii_digit()))
}

/// `TERM`, `TERM+N`, `TERM-N` or `N(TERM)`, where a term is a label, a number or a register's value.
pub(super) fn address(image: &Image, machine: &Machine, text: &str) -> Result<Address, String> {
    let (base, offset) = match (text.strip_suffix(')').and_then(|text| text.split_once('(')), text.rfind(['+', '-'])) {
        (Some((offset, base)), _) => (base, offset),
        (None, Some(sign @ 1..)) if image.symbols.named(text).is_none() => text.split_at(sign),
        _ => (text, ""),
    };
    let offset = if offset.is_empty() { 0 } else { offset.parse().or(Err(format!("`{offset}` is no number")))? };
    term(image, machine, base).map(|base| base.offset(offset))
}

fn term(image: &Image, machine: &Machine, text: &str) -> Result<Address, String> {
    let number = match (text.strip_prefix("0x"), machine) {
        (Some(digits), _) => u32::from_str_radix(digits, 16),
        (None, Machine::Marie(_)) => u32::from_str_radix(text, 16),
        (None, Machine::Mips(_) | Machine::Linux(_)) => text.parse(),
    };
    let value = || register(image, machine, text)?.read(machine).map(|value| value as u32);
    let label = image.symbols.named(text).map(|symbol| symbol.address);
    label.or(value().or(number.ok()).map(Address)).ok_or_else(|| {
        let near = nearest(text, image.symbols.all().iter().map(|symbol| symbol.name.as_str()));
        let advice = near.map_or(String::new(), |near| format!("; did you mean `{near}`?"));
        format!("`{text}` is no label, register or address{advice}")
    })
}

/// Where a breakpoint at a label, a line or an address stops. A line in a macro has an address for each use.
pub(super) fn code_place(image: &Image, machine: &Machine, text: &str) -> Result<Vec<Address>, String> {
    let (file, line) = text.rsplit_once(':').unwrap_or(("", text));
    if let Ok(line) = line.parse() {
        return line_addresses(image, machine, file, line);
    }
    let address = address(image, machine, text)?;
    let origin = image.source_map.origin(address);
    match machine {
        // A routine's label is on its return address, which is never run.
        Machine::Marie(_) if origin.is_some_and(|origin| origin.is_data) => {
            let code = address.offset(1);
            let is_routine = image.source_map.origin(code).is_some_and(|origin| !origin.is_data);
            Ok(vec![address].into_iter().chain(is_routine.then_some(code)).rev().collect())
        }
        Machine::Mips(machine) if origin.is_none() && !machine.layout().text.contains(address) => {
            Err(format!("`{text}` is not code; to stop when it changes, use `watch {text}`"))
        }
        Machine::Linux(process) if !process.memory.allows(address, mariner_runtime::linux::pages::EXECUTE) => {
            Err(format!("`{text}` is not code; to stop when it changes, use `watch {text}`"))
        }
        _ => Ok(vec![address]),
    }
}

/// The first line with code from `line` on. With no file named, it is in the file that the program is in now.
pub(super) fn line_addresses(image: &Image, machine: &Machine, name: &str, line: u32) -> Result<Vec<Address>, String> {
    let map = &image.source_map;
    let here = map.origin(machine.pc()).map(|origin| origin.macro_call.unwrap_or(origin.span).file).unwrap_or_default();
    let is_in_file = |span: &Span| match name {
        "" => span.file == here,
        _ => std::path::Path::new(&map.file(span.file).name).ends_with(name),
    };
    let spans = |origin: &Origin| [Some(origin.span), origin.macro_call].into_iter().flatten().filter(is_in_file);
    let first = map.origins.iter().flat_map(spans).map(|span| span.line).filter(|found| *found >= line).min();
    let first = first.ok_or(format!(
        "there is no code at or after line {line}{}{name}",
        if name.is_empty() { "" } else { " of " }
    ))?;
    let is_there = |origin: &Origin| spans(origin).any(|span| span.line == first);
    let runs = map.origins.chunk_by(|a, b| is_there(a) == is_there(b) && a.macro_call == b.macro_call);
    Ok(runs.filter(|run| is_there(&run[0])).map(|run| run[0].address).collect())
}
