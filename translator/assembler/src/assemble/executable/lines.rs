//! The source line of each instruction, from DWARF.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use addr2line::gimli::{self, Dwarf, EndianSlice};
use mariner_runtime::image::{Address, Executable, FileId, Origin, SourceFile, SourceMap, Span};
use object::{Object, ObjectSection};
use rustc_hash::FxHashMap;

use super::File;
use crate::source::{self, FileStore, limits};

/// Debug information that is missing, compressed or corrupt gives an empty map: the program runs without it.
pub fn source_map(
    file: &File,
    program: &Executable,
    path: &Path,
    store: &dyn FileStore,
    allowed: Option<&[PathBuf]>,
) -> SourceMap {
    let section = |id: gimli::SectionId| {
        let data = file.section_by_name(id.name()).and_then(|section| section.uncompressed_data().ok());
        let bytes = if let Some(Cow::Borrowed(bytes)) = data { bytes } else { &[] };
        Ok::<_, gimli::Error>(EndianSlice::new(
            bytes,
            if file.is_little_endian() { gimli::RunTimeEndian::Little } else { gimli::RunTimeEndian::Big },
        ))
    };
    let Ok(context) = Dwarf::load(section).and_then(addr2line::Context::from_dwarf) else {
        return SourceMap::default();
    };
    let read = |name: &Path| store.check_access(name, allowed).and_then(|()| store.read(name)).and_then(source::decode);
    // The executable may have been moved, with its source beside it.
    let find = |name: &Path| read(name).ok().or_else(|| read(&path.with_file_name(name.file_name()?)).ok());
    let mut builder = Builder { bytes_left: limits::SOURCE_BYTES, ..Builder::default() };
    for (address, size, place) in context.find_location_range(0, u32::MAX.into()).into_iter().flatten() {
        let address = Address(address as u32);
        let is_code = program.word_at(address).is_some() && (1..limits::SOURCE_BYTES as u64).contains(&size);
        if let (Some(name), Some(line @ 1..), true) = (place.file, place.line, is_code) {
            builder.add(address, size as u32, name, line, |name| find(name).map(|found| found.text));
        }
    }
    builder.finish()
}

#[derive(Default)]
struct Builder {
    numbers: FxHashMap<String, FileId>,
    /// Each file's name and lines.
    files: Vec<(String, Vec<String>)>,
    origins: Vec<Origin>,
    bytes_left: usize,
}

impl Builder {
    fn add(&mut self, address: Address, size: u32, name: &str, line: u32, read: impl Fn(&Path) -> Option<String>) {
        if !self.numbers.contains_key(name) && self.files.len() < limits::FILES {
            let text = (self.bytes_left > 0).then(|| read(Path::new(name))).flatten().unwrap_or_default();
            self.bytes_left = self.bytes_left.saturating_sub(text.len());
            self.numbers.insert(name.into(), FileId(self.files.len() as u32));
            let here = std::env::current_dir().unwrap_or_default();
            let short = Path::new(name).strip_prefix(here).map_or(name.into(), |short| short.display().to_string());
            self.files.push((short, text.lines().map(String::from).collect()));
        }
        let Some(&file) = self.numbers.get(name) else { return };
        // A file that is missing or has changed gets blank lines, so that every place can be shown.
        let lines = &mut self.files[file.0 as usize].1;
        let missing = (line as usize).saturating_sub(lines.len());
        let Some(left) = self.bytes_left.checked_sub(missing * size_of::<String>()) else { return };
        self.bytes_left = left;
        lines.resize(lines.len() + missing, String::new());
        let text = &lines[line as usize - 1];
        let column = text.chars().take_while(|letter| letter.is_whitespace()).count() as u32 + 1;
        let span = Span { file, line, column, length: text.trim().chars().count() as u32 };
        self.origins.push(Origin { address, size, span, macro_call: None, is_data: false });
    }

    fn finish(mut self) -> SourceMap {
        self.origins.sort_by_key(|origin| origin.address);
        self.origins.dedup_by(|next, origin| {
            let continues = next.span == origin.span && next.address.0 - origin.address.0 == origin.size;
            origin.size += if continues { next.size } else { 0 };
            continues
        });
        let file = |(name, lines): (String, Vec<String>)| SourceFile { name, text: lines.join("\n") + "\n" };
        SourceMap { files: self.files.into_iter().map(file).collect(), origins: self.origins }
    }
}
