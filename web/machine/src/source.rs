//! What the editor asks about source: its text, its errors and labels, and help on its words.

use std::path::PathBuf;

use mariner_assembler::assemble::{self, Analysis, ISAS, Isa, Options, References};
use mariner_assembler::diagnostic::Problem;
use mariner_assembler::explain::{self, Entry};
use mariner_assembler::source::{self, InMemory};
use mariner_runtime::image::{Span, SymbolKind};
use serde_json::{Value, json};

use crate::message;
use crate::request::Source;

pub fn decode(path: String, bytes: Vec<u8>) -> Value {
    match source::decode(bytes) {
        Ok(source::Text { text, .. }) => json!({ "includes": assemble::included_paths(&text), "text": text }),
        Err(cause) => json!({ "error": Problem::Unreadable { path, cause }.words().title }),
    }
}

fn isa_name(isa: Isa) -> &'static str {
    ISAS.iter().find(|(_, named)| *named == isa).map_or("", |(name, _)| name)
}

pub fn reference(isa: &str, is_spim: bool) -> Value {
    let entries =
        explain::all().into_iter().filter(|entry| isa_name(entry.isa) == isa && (is_spim || !entry.needs_spim));
    let shown = entries.map(|Entry { name, aliases, kind, meaning, forms, example, expansion, .. }| {
        json!({
            "name": name, "aliases": aliases, "kind": kind.to_string(), "meaning": meaning,
            "forms": forms, "example": example, "expansion": expansion,
        })
    });
    shown.collect()
}

impl Source {
    pub fn assemble(&self) -> Analysis {
        let (mut store, mut options) = (InMemory::default(), Options::default());
        self.files.iter().for_each(|file| store.insert(&file.name, file.bytes()));
        // The other flags are for devices, and a value that no menu offers leaves the default.
        for parsed in assemble::each_flag(&self.flags).into_iter().flat_map(|(_, parsed)| parsed) {
            options.fill_from(parsed);
        }
        assemble::analyse(&store, &self.paths.iter().map(PathBuf::from).collect::<Vec<_>>(), &options)
    }

    pub fn analysis(&self) -> Value {
        let Analysis { result, files, symbols, isa, .. } = self.assemble();
        let is_empty = self.files.iter().all(|file| file.bytes().trim_ascii().is_empty());
        let messages = message::of_source(&result.map_or_else(|errors| errors, |assembled| assembled.warnings));
        let place = |span: &Span| message::place(&files[span.file.0 as usize], *span);
        let label = |References { name, kind, definition, uses, .. }: &References| {
            let uses: Value = uses.iter().map(place).collect();
            json!({ "name": name, "isData": *kind == SymbolKind::Data, "definition": place(definition), "uses": uses })
        };
        json!({
            "isa": isa_name(isa),
            // A program that is not begun has no fault yet.
            "messages": if is_empty { Vec::new() } else { messages },
            "labels": symbols.iter().map(label).collect::<Value>(),
        })
    }
}
