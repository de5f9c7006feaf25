//! `dump SEGMENT FORMAT FILE`: memory in each of MARS's file formats.

use std::io::{self, Write};
use std::path::Path;

use mariner_assembler::source;
use mariner_runtime::image::{Address, Image, Origin, Program, Segment};
use mariner_runtime::mips::operand::{Field, Operand};
use mariner_runtime::mips::{Instruction, Machine};

use super::display::{ascii_cells, is_text};
use super::request::{Dump, Range};

const FORMATS: [&str; 6] = ["HexText", "BinaryText", "AsciiText", "Binary", "HEX", "SegmentWindow"];

/// MARS allocates data in blocks when they are first written, and a dump ends at the first missing one.
const BLOCK_BYTES: u32 = 4096;

pub struct Memory<'a> {
    pub image: &'a Image,
    pub machine: &'a Machine,
}

impl Dump {
    /// Writes the file, or else a line that says why not. Without a program, all memory is unwritten.
    pub fn save(&self, memory: Option<&Memory>, out: &mut impl Write) -> io::Result<()> {
        let Self { segment, format, file } = self;
        let mut fail = |why: String| writeln!(out, "Error while attempting to save dump, {why}!");
        if !matches!(segment.as_str(), ".text" | ".data") && Range::parse(segment).is_none() {
            return fail(format!("segment/address-range {segment} is invalid"));
        }
        if !FORMATS.contains(&format.as_str()) {
            return fail(format!("format {format} was not found"));
        }
        let (memory, start, words) = match memory.map(|memory| (memory, memory.words(segment))) {
            Some((memory, Ok((start, words)))) if !words.is_empty() => (memory, start, words),
            Some((_, Err(address))) => {
                return fail(format!("file {file}! Could not access address: {}", address.0 as i32));
            }
            _ => return writeln!(out, "This segment has not been written to, there is nothing to dump."),
        };
        if source::is_input(Path::new(file), memory.image.source_map.files.iter().map(|file| &file.name)) {
            return fail(format!("file {file} is the program's source or input"));
        }
        match std::fs::File::create(file).map(|mut file| file.write_all(&memory.formatted(format, start, &words))) {
            Ok(Ok(())) => Ok(()),
            Ok(Err(_)) => fail(format!("file {file}!  Disk IO failed")),
            Err(_) => fail(format!("file {file} was not found")),
        }
    }
}

impl Memory<'_> {
    /// The words of `segment` up to the first that was never written. The error is an address with no memory.
    fn words(&self, segment: &str) -> Result<(Address, Vec<u32>), Address> {
        let layout = self.machine.layout();
        let (start, end) = match Range::parse(segment) {
            Some(range) => (range.low.0, range.high.0),
            None if segment == ".text" => (layout.text.first, layout.text.last),
            None => (layout.data_start.0, layout.data.last),
        };
        let mut words = Vec::new();
        for address in (start..end).step_by(4).map(Address) {
            let starts_block = words.is_empty() || address.0.is_multiple_of(BLOCK_BYTES);
            match (self.machine.peek(address), is_text(self.machine, address)) {
                (None, true) => break,
                (None, false) => return Err(address),
                (Some(_), false) if starts_block && !self.is_block_written(address) => break,
                (Some(word), _) => words.push(word),
            }
        }
        Ok((Address(start), words))
    }

    /// By the assembler, by the loading of arguments, or by the program.
    fn is_block_written(&self, address: Address) -> bool {
        let block = |address: Address| address.0 / BLOCK_BYTES;
        let covers = |data: &Segment<u8>| {
            (block(data.start)..=block(data.start.offset(data.contents.len() as i32 - 1))).contains(&block(address))
        };
        let any_set = |bytes: &[u8], count: u32| bytes.iter().take(count as usize).any(|&byte| byte != 0);
        let (start, memory) = (Address(block(address) * BLOCK_BYTES), &self.machine.memory);
        matches!(&self.image.program, Program::Mips(program) if program.data.iter().any(covers))
            || any_set(memory.bytes_from(start), BLOCK_BYTES)
            || memory.store_marks(start).is_some_and(|marks| any_set(marks, BLOCK_BYTES / 4))
    }

    fn formatted(&self, format: &str, start: Address, words: &[u32]) -> Vec<u8> {
        let lines = |line: &dyn Fn(u32, u32) -> String| -> String {
            words.iter().zip((0..).step_by(4)).map(|(&word, offset)| line(offset, word) + "\n").collect()
        };
        let text = match format {
            "Binary" => return words.iter().flat_map(|word| word.to_le_bytes()).collect(),
            "HexText" => lines(&|_, word| format!("{word:08x}")),
            "BinaryText" => lines(&|_, word| format!("{word:032b}")),
            "AsciiText" => lines(&|_, word| ascii_cells(&word.to_be_bytes())),
            "HEX" => lines(&intel_record) + ":00000001FF\n",
            _ if self.machine.layout().data.contains(start) => data_window(start, words),
            _ if self.machine.layout().text.contains(start) => {
                let source: Vec<Vec<_>> =
                    self.image.source_map.files.iter().map(|it| it.text.lines().collect()).collect();
                let row = |offset: u32, word| self.text_row(start.offset(offset as i32), word, &source);
                " Address    Code        Basic                     Source\n\n".to_owned() + &lines(&row)
            }
            _ => String::new(),
        };
        text.into_bytes()
    }

    fn text_row(&self, address: Address, word: u32, source: &[Vec<&str>]) -> String {
        let written = |Origin { span, macro_call, .. }: &Origin| {
            let line = source[span.file.0 as usize][span.line as usize - 1];
            match macro_call {
                Some(call) => format!("{:<5}<{}> {}", call.line, span.line, line.trim()),
                None => format!("{:<5}{line}", span.line),
            }
        };
        let origin = self.image.source_map.origin(address).filter(|origin| origin.address == address);
        let basic = Instruction::decode(word).map_or("<INVALID>".into(), |instruction| basic(instruction, address));
        format!("{:#010x}  {word:#010x}  {basic:<22.22}{:<5}", address.0, origin.map(written).unwrap_or_default())
    }
}

fn intel_record(offset: u32, word: u32) -> String {
    let sum = (offset as u16).to_be_bytes().into_iter().chain(word.to_be_bytes()).fold(4u8, u8::wrapping_add);
    format!(":04{offset:04X}00{word:08X}{:02X}", sum.wrapping_neg())
}

/// Rows of eight words. MARS leaves out a last row that is not full.
fn data_window(start: Address, words: &[u32]) -> String {
    let row = |(row, index): (&[u32], i32)| {
        let cells: String = row.iter().map(|word| format!("{word:#010x} ")).collect();
        format!("{:#010x}    {cells}\n", start.offset(32 * index).0)
    };
    words.chunks_exact(8).zip(0..).map(row).collect()
}

/// An instruction as MARS's Basic column has it: register numbers, and everything else in hex.
fn basic(instruction: Instruction, pc: Address) -> String {
    use Operand::*;
    let (row, word) = (instruction.op.row(), instruction.word);
    let show = |&operand: &Operand| match (operand, operand.extract(word)) {
        (Read(_) | Write(_) | Update(_) | Link | Control, number) => format!("${number}"),
        (ReadFlag | WriteFlag | ShiftAmount | BreakCode | Unsigned16, value) => format!("{value:#010x}"),
        (Signed16 | BranchTarget, _) => format!("{:#010x}", instruction.signed_immediate()),
        (Memory, _) => format!("{:#010x}(${})", instruction.signed_immediate(), instruction.field(Field::S)),
        (JumpTarget, _) => format!("{:#010x}", instruction.jump_target(pc).0),
        (_, number) => format!("$f{number}"),
    };
    let written = row.operands.iter().filter(|operand| operand.default() != Some(operand.extract(word)));
    format!("{} {}", row.mnemonic, written.map(show).collect::<Vec<_>>().join(","))
}
