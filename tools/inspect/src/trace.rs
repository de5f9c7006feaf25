//! Words one executed instruction: its number, its source and what it changed.

use mariner_runtime::Machine;
use mariner_runtime::image::Program;

use super::source::Source;
use super::step::{Executed, Storage, Write};
use mariner_assembler::listing::{disassemble_marie, disassemble_mips};

/// A syscall that fills a buffer shows no more of its words than this.
const MOST_WRITES: usize = 4;

/// `machine` is as `step` left it.
pub(super) fn line(source: &Source, machine: &Machine, step: &Executed) -> String {
    let (place, instruction) = (source.place(step.preview.pc), instruction(source, step));
    let changes = if step.ending.is_some() { String::new() } else { changes(source, machine, &step.preview.writes) };
    format!("{:>7}  {place:<16}  {instruction:<32}  {changes}", machine.steps()).trim_end().to_owned() + "\n"
}

/// The statement, followed by the word that ran if the statement does not say that already.
fn instruction(source: &Source, step: &Executed) -> String {
    let (image, pc, word) = (source.image, step.preview.pc, step.preview.word.unwrap_or(0));
    let (disassembly, is_as_written) = match &image.program {
        Program::Mips(program) => (
            disassemble_mips(word, pc, image),
            program.word_at(pc) == Some(word) && image.source_map.origin(pc).is_some_and(|origin| origin.size == 4),
        ),
        Program::Linux(_) => (disassemble_mips(word, pc, image), false),
        Program::Marie(program) => (
            disassemble_marie(word as u16, image),
            program.word_at(pc) == Some(word as u16)
                && image.source_map.origin(pc).is_some_and(|origin| !origin.is_data),
        ),
    };
    match source.statement(pc) {
        Some(statement) if is_as_written => statement,
        Some(statement) => format!("{statement} ({disassembly})"),
        None => disassembly,
    }
}

/// Each register written, and each word, with its value now. Of a buffer, only the words that changed.
pub(super) fn changes(source: &Source, machine: &Machine, writes: &[Write]) -> String {
    let is_buffer = writes.iter().filter(|write| matches!(write.storage, Storage::Word(_))).count() > 2;
    let mut shown = writes.iter().filter_map(|&Write { storage, old }| {
        let new = storage.read(machine).filter(|new| !is_buffer || *new != old)?;
        Some(format!("{} = {}", storage.name(source.image), storage.show(source.image, machine, new)))
    });
    let mut texts: Vec<String> = shown.by_ref().take(MOST_WRITES).collect();
    texts.extend(shown.next().map(|_| "...".into()));
    texts.join(", ")
}
