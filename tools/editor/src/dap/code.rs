//! The chain of calls, disassembly, and memory as bytes.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use dapts::StackTraceArguments;
use mariner_assembler::listing::{disassemble_marie, disassemble_mips};
use mariner_inspect::debug::Session;
use mariner_runtime::image::{Address, ByteOrder, Image, Program, SourceFile};
use mariner_runtime::report;
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::{Answer, Client};

/// No answer has more frames, instructions or words than this.
const MOST: usize = 1 << 16;

/// The arguments of `disassemble` and `readMemory`. Their offsets may be negative, which the crate's types do not allow.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Extent {
    memory_reference: String,
    offset: i32,
    instruction_offset: i32,
    #[serde(alias = "instructionCount")]
    count: usize,
}

pub fn reference(address: Address) -> String {
    format!("{:#010x}", address.0)
}

pub fn address_of(reference: &str) -> Result<Address, String> {
    let number = reference.strip_prefix("0x").and_then(|digits| u32::from_str_radix(digits, 16).ok());
    number.map(Address).ok_or_else(|| format!("`{reference}` is no address"))
}

pub fn path_of(file: &SourceFile) -> PathBuf {
    crate::identity(file.name.as_ref())
}

/// Adds the source line of `address`, if it has one, with the file under the name `key`.
fn add_place(described: &mut Value, key: &str, address: Address, image: &Image, client: &Client) {
    let Some(span) = image.source_map.origin(address).map(|origin| origin.span) else { return };
    let path = path_of(image.source_map.file(span.file));
    let before = image.source_map.line(span).chars().take(span.column.saturating_sub(1) as usize);
    described[key] =
        json!({"name": path.file_name().map(|name| name.to_string_lossy()), "path": path.to_string_lossy()});
    described["line"] = json!((span.line + client.first_line).saturating_sub(1));
    described["column"] = json!(before.map(char::len_utf16).sum::<usize>() + client.first_column as usize);
}

pub fn stack(session: &Session, image: &Image, client: &Client, asked: StackTraceArguments) -> Value {
    let places = Vec::from_iter([session.machine().pc()].into_iter().chain(session.open_calls().rev()));
    let frame = |(index, &address): (usize, &Address)| {
        let called = places.get(index + 1).and_then(|&call| report::callee(image, call));
        let name = called.or(image.symbols.before(address).map(|label| label.name.as_str())).unwrap_or("program");
        let mut frame = json!({
            "id": index, "name": name, "line": 0, "column": 0, "instructionPointerReference": reference(address)
        });
        add_place(&mut frame, "source", address, image, client);
        frame
    };
    let most = asked.levels.filter(|&levels| levels > 0).map_or(MOST, |levels| levels as usize);
    let frames = places.iter().enumerate().skip(asked.start_frame.unwrap_or(0) as usize).take(most).map(frame);
    json!({"stackFrames": frames.collect::<Vec<_>>(), "totalFrames": places.len()})
}

fn is_marie(image: &Image) -> bool {
    matches!(image.program, Program::Marie(_))
}

pub fn disassemble(session: &Session, image: &Image, client: &Client, asked: Extent) -> Answer {
    let distance =
        asked.instruction_offset.wrapping_mul(if is_marie(image) { 1 } else { 4 }).wrapping_add(asked.offset);
    let instruction = |(address, word): (Address, Option<u32>)| {
        let (bytes, text) = match word {
            Some(word) if is_marie(image) => (format!("{word:04x}"), disassemble_marie(word as u16, image)),
            Some(word) => (format!("{word:08x}"), disassemble_mips(word, address, image)),
            None => {
                return json!({"address": reference(address), "instruction": "(no memory)", "presentationHint": "invalid"});
            }
        };
        let mut described = json!({"address": reference(address), "instructionBytes": bytes, "instruction": text});
        image.symbols.at(address).into_iter().for_each(|label| described["symbol"] = json!(label.name));
        add_place(&mut described, "location", address, image, client);
        described
    };
    let words = session.memory(address_of(&asked.memory_reference)?.offset(distance), asked.count.min(MOST) as u32);
    Ok(json!({"instructions": words.map(instruction).collect::<Vec<_>>()}))
}

/// A word of MARIE's is two bytes, with the high one first.
pub fn read_memory(session: &Session, image: &Image, asked: Extent) -> Answer {
    let (start, count) = (address_of(&asked.memory_reference)?, asked.count.min(MOST));
    let (first, skipped, width) = match is_marie(image) {
        true => (start.offset(asked.offset >> 1), asked.offset as u32 & 1, 2),
        false => (start.offset(asked.offset), start.offset(asked.offset).0 & 3, 4),
    };
    let is_big = is_marie(image) || matches!(&image.program, Program::Linux(it) if it.byte_order == ByteOrder::Big);
    let words = session.memory(first, (count / width + 2) as u32).map_while(|(_, word)| word);
    let bytes =
        words.flat_map(|word| if is_big { word.to_be_bytes() } else { word.to_le_bytes() }.into_iter().skip(4 - width));
    let bytes = Vec::from_iter(bytes.skip(skipped as usize).take(count));
    Ok(
        json!({"address": reference(first), "data": BASE64_STANDARD.encode(&bytes), "unreadableBytes": count - bytes.len()}),
    )
}
