//! What the editor asks about source: its text, its errors and labels, and help on its words.

use std::path::PathBuf;

use mariner_assembler::assemble::{self, Analysis, Isa, Options, References};
use mariner_assembler::diagnostic::Problem;
use mariner_assembler::explain::{self, Entry};
use mariner_assembler::source::{self, InMemory};
use mariner_runtime::image::{Span, SymbolKind};

use crate::answer::{self, Decoded, Label};
use crate::message;
use crate::request::{File, Source};

pub fn decode(path: String, bytes: Vec<u8>) -> Decoded {
    match source::decode(bytes) {
        Ok(source::Text { text, .. }) => Decoded::Text { includes: assemble::included_paths(&text), text },
        Err(cause) => Decoded::Refused { error: Problem::Unreadable { path, cause }.words().title },
    }
}

fn named(isa: Isa) -> answer::Isa {
    if isa == Isa::Mips { answer::Isa::Mips } else { answer::Isa::Marie }
}

pub fn reference(isa: answer::Isa, is_spim: bool) -> Vec<answer::Entry> {
    let entries = explain::all().into_iter().filter(|entry| named(entry.isa) == isa && (is_spim || !entry.needs_spim));
    let shown = |Entry { name, aliases, kind, meaning, forms, example, expansion, .. }| answer::Entry {
        name,
        aliases,
        kind: kind.to_string(),
        meaning,
        forms,
        example,
        expansion,
    };
    entries.map(shown).collect()
}

impl Source {
    pub fn assemble(&self) -> Analysis {
        let (mut store, mut options) = (InMemory::default(), Options::default());
        self.files.iter().map(File::name_and_bytes).for_each(|(name, bytes)| store.insert(name, bytes));
        // The other flags are for devices, and a value that no menu offers leaves the default.
        for parsed in assemble::each_flag(&self.flags).into_iter().flat_map(|(_, parsed)| parsed) {
            options.fill_from(parsed);
        }
        assemble::analyse(&store, &self.paths.iter().map(PathBuf::from).collect::<Vec<_>>(), &options)
    }

    pub fn analysis(&self) -> answer::Analysis {
        let Analysis { result, files, symbols, isa } = self.assemble();
        let is_empty = self.files.iter().all(|file| file.name_and_bytes().1.trim_ascii().is_empty());
        let messages = message::of_source(&result.map_or_else(|errors| errors, |assembled| assembled.warnings));
        let place = |span: &Span| message::place(&files[span.file.0 as usize], *span);
        let label = |References { name, kind, definition, uses }| Label {
            name,
            is_data: kind == SymbolKind::Data,
            definition: place(&definition),
            uses: uses.iter().map(place).collect(),
        };
        // A program that is not begun has no fault yet.
        let messages = if is_empty { Vec::new() } else { messages };
        answer::Analysis { isa: named(isa), messages, labels: symbols.into_iter().map(label).collect() }
    }
}
