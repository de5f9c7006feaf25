//! What the editor asks about source: its text, its errors and labels, and help on its words.

use std::path::{Path, PathBuf};

use mariner_assembler::assemble::{self, Analysis, Isa, NameKind, Options, References};
use mariner_assembler::diagnostic::Problem;
use mariner_assembler::explain::{self, Entry};
use mariner_assembler::source::{self, FileStore, InMemory};
use mariner_runtime::image::Span;

use crate::answer::{self, Decoded, Label, Message, Unused};
use crate::message;
use crate::request::{File, Source};

/// Each is assembled at every pause in typing, so no more unused files than this are checked.
const MOST_CHECKED: usize = 32;

pub fn decode(path: String, bytes: Vec<u8>) -> Decoded {
    match source::decode(bytes) {
        Ok(source::Text { text, .. }) => Decoded::Text { includes: assemble::included_paths(&text) },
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

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    Path::new(name).extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// Whether `bytes` are more than a MIPS program with one half-typed line, such as ` add`, which is MARIE too.
fn has_marie_lines(bytes: &[u8]) -> bool {
    let entries = reference(answer::Isa::Marie, false);
    let is_marie = |word: &str| entries.iter().any(|entry| entry.name.eq_ignore_ascii_case(word));
    let text = source::Text::decode(bytes).text;
    let code = text.lines().filter_map(|line| line.split(['#', '/']).next());
    code.filter(|code| code.split_whitespace().any(is_marie)).count() > 1
}

/// Each message, with the label that it finds missing, if that is what it is about.
fn messages(analysis: &Analysis) -> Vec<(Message, Option<String>)> {
    let diagnostics = analysis.result.as_ref().map_or_else(|errors| errors, |assembled| &assembled.warnings);
    let missing = diagnostics.shown().into_iter().map(|diagnostic| match &diagnostic.problem {
        Problem::UndefinedLabel { name, .. } => Some(name.to_string()),
        _ => None,
    });
    message::of_source(diagnostics).into_iter().zip(missing).collect()
}

fn file_defining<'a>(analysis: &'a Analysis, label: &str) -> Option<&'a str> {
    let symbol = analysis.symbols.iter().find(|symbol| symbol.name == label)?;
    Some(&analysis.files[symbol.definition.file.0 as usize])
}

impl Source {
    fn store(&self) -> InMemory {
        let mut store = InMemory::default();
        let mut files = Vec::from_iter(self.files.iter().map(File::name_and_bytes));
        // `./a.asm` and `a.asm` are one path. The later wins: the main file, or else the plainer name.
        files.sort_by_key(|(name, _)| (self.paths.iter().any(|path| path == name), std::cmp::Reverse(name.len())));
        files.into_iter().for_each(|(name, bytes)| store.insert(name, bytes));
        store
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        // The other flags are for devices, and a value that no menu offers leaves the default.
        for parsed in assemble::each_flag(&self.flags).into_iter().flat_map(|(_, parsed)| parsed) {
            options.fill_from(parsed);
        }
        options
    }

    pub fn assemble(&self) -> Analysis {
        let (store, options) = (self.store(), self.options());
        let paths = Vec::from_iter(self.paths.iter().map(PathBuf::from));
        let analysis = assemble::analyse(&store, &paths, &options);
        let is_unfinished_mips = |main: &String| {
            has_extension(main, &["asm", "s"]) && store.read(Path::new(main)).is_ok_and(|it| !has_marie_lines(&it))
        };
        let is_guessed = analysis.isa == Isa::Marie && options.isa.is_none();
        if is_guessed && analysis.result.is_err() && self.paths.first().is_some_and(is_unfinished_mips) {
            return assemble::analyse(&store, &paths, &Options { isa: Some(Isa::Mips), ..options });
        }
        analysis
    }

    /// The source files that `program` leaves out. Each that has any text is assembled alone.
    fn unused(&self, program: &Analysis) -> Vec<(&str, Option<Analysis>)> {
        let (store, options) = (self.store(), Options { project: false, ..self.options() });
        let included = Vec::from_iter(program.files.iter().flat_map(|name| store.identity(Path::new(name))));
        let is_used =
            |name: &str| self.paths.iter().any(|it| it == name) || included.iter().any(|it| it == Path::new(name));
        let is_source = |name: &str| has_extension(name, &["asm", "s", "mas", "mar", "inc"]);
        let unused = self.files.iter().map(File::name_and_bytes).filter(|(name, _)| is_source(name) && !is_used(name));
        let alone = unused.enumerate().map(|(index, (name, bytes))| {
            let is_checked = index < MOST_CHECKED && !bytes.trim_ascii().is_empty();
            (name, is_checked.then(|| assemble::analyse(&store, &[name.into()], &options)))
        });
        alone.collect()
    }

    pub fn analysis(&self) -> answer::Analysis {
        let program = self.assemble();
        let unused = self.unused(&program);
        let whereabouts = |label: String| {
            if let Some(file) = file_defining(&program, &label) {
                return Some(format!("`{label}` is defined in {file}, where `.globl {label}` would share it"));
            }
            let file = unused.iter().find_map(|(_, alone)| file_defining(alone.as_ref()?, &label))?;
            let remedy = if program.isa == Isa::Mips { format!("; add `.include \"{file}\"`") } else { String::new() };
            Some(format!("`{label}` is defined in {file}, which is not part of the program{remedy}"))
        };
        let explained = |(mut message, missing): (Message, Option<String>)| {
            if let Some(help) = missing.and_then(whereabouts) {
                message.help = vec![help];
            }
            message
        };
        // A program that is not begun has no fault yet.
        let is_empty = self.files.iter().all(|file| file.name_and_bytes().1.trim_ascii().is_empty());
        let own = messages(&program).into_iter().filter(|_| !is_empty).map(explained).collect();
        let checked = unused.iter().map(|(name, alone)| {
            // A library may lean on the program's labels.
            let is_own =
                |missing: &Option<String>| missing.as_ref().is_none_or(|it| file_defining(&program, it).is_none());
            let all = alone.iter().flat_map(messages).filter(|(_, missing)| is_own(missing));
            Unused { name: (*name).into(), messages: all.map(|(message, _)| message).collect() }
        });
        let place = |span: &Span| message::place(&program.files[span.file.0 as usize], *span);
        let labels = program.symbols.iter().map(|References { name, kind, definition, uses }| Label {
            name: name.clone(),
            is_data: *kind == NameKind::Data,
            definition: place(definition),
            uses: uses.iter().map(place).collect(),
        });
        answer::Analysis { isa: named(program.isa), messages: own, labels: labels.collect(), unused: checked.collect() }
    }
}
