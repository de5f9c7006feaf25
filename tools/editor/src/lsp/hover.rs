//! Explains the word under the pointer.

use std::sync::LazyLock;

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};
use mariner_assembler::assemble::{Isa, mips_integer, mips_register};
use mariner_assembler::explain::{self, Entry, Kind};
use mariner_assembler::listing::disassemble_mips;
use mariner_runtime::image::{Origin, Span, word_at};
use mariner_runtime::mips::Register;

use super::program::{Cursor, Program};

/// How far above a `syscall` the line that gives its number is looked for.
const LINES_TO_NUMBER: u32 = 12;

pub static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(explain::all);

pub fn at(cursor: &Cursor) -> Option<Hover> {
    let (program, word) = (cursor.program, cursor.program.text(cursor.word));
    let text = match cursor.name() {
        Some(name) => program.line(name.definition).trim().to_owned(),
        None if cursor.is_in_comment_or_string() => return None,
        None => explanation(cursor, &word)?,
    };
    Some(Hover { contents: HoverContents::Markup(as_code(&text)), range: Some(program.range(cursor.word)) })
}

/// Indenting makes a block of code that no text can end.
pub fn as_code(text: &str) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value: text.lines().map(|line| format!("    {line}\n")).collect() }
}

fn explanation(cursor: &Cursor, word: &str) -> Option<String> {
    let (program, isa) = (cursor.program, cursor.program.analysis.isa);
    let is_number = word.starts_with(|first: char| first.is_ascii_digit());
    let service = match isa {
        Isa::Mips if word == "syscall" => service_before(program, cursor.word),
        Isa::Mips if is_number && sets_service(&cursor.before()) => mips_integer(word),
        _ => None,
    };
    let wanted = service.map_or(word.into(), |number| format!("syscall {number}"));
    let answers = |entry: &&Entry| {
        entry.isa == isa
            && (entry.name.eq_ignore_ascii_case(&wanted)
                || (entry.kind == Kind::Register && entry.aliases.contains(&wanted)))
    };
    let entries = Vec::from_iter(ENTRIES.iter().filter(answers));
    let mut text = entries.iter().map(ToString::to_string).reduce(|first, second| first + "\n" + &second)?;
    if entries.iter().any(|entry| entry.kind == Kind::PseudoInstruction) {
        text.extend(expansion(program, cursor.word).map(|lines| format!("\nThis line becomes:\n{lines}")));
    }
    Some(text)
}

/// Whether `start` is that of a line which loads a constant into `$v0`.
pub fn sets_service(start: &str) -> bool {
    let mut words = start.rsplit([' ', '\t', ',', ':']).filter(|word| !word.is_empty());
    let register = words.next().and_then(|word| mips_register(word.strip_prefix('$')?));
    register == Some(Register::V0) && words.next().is_some_and(|mnemonic| mnemonic.eq_ignore_ascii_case("li"))
}

/// The number that the last line above to name `$v0` gives it, if that is what the line does.
fn service_before(program: &Program, syscall: Span) -> Option<i32> {
    let lines = (syscall.line.saturating_sub(LINES_TO_NUMBER)..syscall.line).rev();
    let mut code = lines.filter_map(|line| program.line(Span { line, ..syscall }).split('#').next());
    let (start, number) =
        code.find(|code| code.contains("$v0") || code.contains("syscall"))?.trim_end().rsplit_once([' ', '\t', ','])?;
    mips_integer(number).filter(|_| sets_service(start))
}

fn expansion(program: &Program, mnemonic: Span) -> Option<String> {
    let image = &program.analysis.result.as_ref().ok()?.image;
    let is_here = |origin: &&Origin| Span { length: mnemonic.length, ..origin.span } == mnemonic;
    let origin = image.source_map.origins.iter().find(is_here)?;
    let line = |pc| Some(format!("  {}\n", disassemble_mips(word_at(image.program.mips_text(), pc)?, pc, image)));
    (0..origin.size as i32).step_by(4).map(|offset| line(origin.address.offset(offset))).collect()
}
