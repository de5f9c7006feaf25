//! Definition, references, rename and the outline, for labels, macros and constants.

use lsp_types::{DocumentSymbol, Location, Range, SymbolKind, TextEdit, WorkspaceEdit};
use mariner_assembler::assemble::{self, Isa, NameKind, References};
use mariner_assembler::source::limits;
use mariner_runtime::image::FileId;

use super::program::{Cursor, Program};

pub fn definition(cursor: &Cursor) -> Option<Location> {
    cursor.program.location(cursor.name()?.definition)
}

pub fn references(cursor: &Cursor, with_definition: bool) -> Vec<Location> {
    let spans = cursor
        .name()
        .into_iter()
        .flat_map(|name| with_definition.then_some(&name.definition).into_iter().chain(&name.uses));
    spans.filter_map(|&span| cursor.program.location(span)).collect()
}

pub fn range_to_rename(cursor: &Cursor) -> Option<Range> {
    cursor.name().map(|_| cursor.program.range(cursor.word))
}

pub fn rename(cursor: &Cursor, new: &str) -> Result<WorkspaceEdit, String> {
    let (program, old) = (cursor.program, cursor.name().ok_or("there is no label, macro or constant here")?);
    let is_allowed = |character: char| {
        character.is_alphanumeric() || character == '_' || (character == '.' && program.analysis.isa == Isa::Mips)
    };
    if !new.starts_with(|first: char| first.is_alphabetic() || first == '_') || !new.chars().all(is_allowed) {
        return Err(format!("`{new}` is no name: that is a letter, and then letters, digits and `_`"));
    }
    if assemble::is_mnemonic(new) || program.names.iter().any(|other| other.name == new && other != old) {
        return Err(format!("`{new}` already means something in this program"));
    }
    if program.diagnostics().all().iter().filter(|it| it.is_error()).count() >= limits::MESSAGES {
        return Err("the program has too many errors for every use to be found".into());
    }
    let mut edit = WorkspaceEdit::default();
    for Location { uri, range } in references(cursor, true) {
        edit.changes.get_or_insert_default().entry(uri).or_default().push(TextEdit::new(range, new.into()));
    }
    Ok(edit)
}

pub fn outline(program: &Program, file: FileId) -> Vec<DocumentSymbol> {
    #[expect(deprecated, reason = "the type has no constructor that leaves the field out")]
    let symbol = |name: &References| DocumentSymbol {
        name: name.name.clone(),
        detail: None,
        kind: match name.kind {
            NameKind::Code => SymbolKind::FUNCTION,
            NameKind::Data => SymbolKind::VARIABLE,
            NameKind::Macro => SymbolKind::OPERATOR,
            NameKind::Constant => SymbolKind::CONSTANT,
        },
        tags: None,
        deprecated: None,
        range: program.range(name.definition),
        selection_range: program.range(name.definition),
        children: None,
    };
    program.names.iter().filter(|name| name.definition.file == file && !name.name.is_empty()).map(symbol).collect()
}
