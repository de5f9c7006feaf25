//! What could be typed at a place.

use lsp_types::{CompletionItem, CompletionItemKind, CompletionTextEdit, Documentation, TextEdit};
use mariner_assembler::assemble::{Isa, NameKind};
use mariner_assembler::explain::{Entry, Kind};

use super::hover::{ENTRIES, as_code, sets_service};
use super::program::Cursor;

pub fn at(cursor: &Cursor) -> Vec<CompletionItem> {
    if cursor.is_in_comment_or_string() {
        return Vec::new();
    }
    let (program, before) = (cursor.program, cursor.before());
    let label_end = if program.analysis.isa == Isa::Mips { ':' } else { ',' };
    let starts_statement = before.rsplit(label_end).next().is_some_and(|rest| rest.trim().is_empty());
    // An editor's own idea of a word leaves `$` and `.` out.
    let item = |label: &str, inserted: &str, kind| CompletionItem {
        label: label.into(),
        kind: Some(kind),
        text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(program.range(cursor.word), inserted.into()))),
        ..Default::default()
    };
    let known = |entry: &Entry| {
        let item = match entry.kind {
            Kind::Syscall => sets_service(&before)
                .then(|| item(&entry.aliases.join(" "), &entry.aliases[0], CompletionItemKind::VALUE)),
            Kind::Register => (!starts_statement).then(|| item(&entry.name, &entry.name, CompletionItemKind::VARIABLE)),
            _ => starts_statement.then(|| item(&entry.name, &entry.name, CompletionItemKind::KEYWORD)),
        };
        let documentation = Some(Documentation::MarkupContent(as_code(&entry.to_string())));
        Some(CompletionItem { detail: Some(entry.kind.to_string()), documentation, ..item? })
    };
    let entries = ENTRIES
        .iter()
        .filter(|entry| entry.isa == program.analysis.isa && (program.analysis.has_spim_forms || !entry.needs_spim));
    let own = program.names.iter().filter(|name| starts_statement == (name.kind == NameKind::Macro)).map(|name| {
        let kind =
            if name.kind == NameKind::Constant { CompletionItemKind::CONSTANT } else { CompletionItemKind::REFERENCE };
        item(&name.name, &name.name, kind)
    });
    entries.filter_map(known).chain(own).collect()
}
