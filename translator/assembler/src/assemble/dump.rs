//! Reads MARS's HexText and Binary memory dumps as a program with no source.

use std::path::Path;

use mariner_runtime::image::{Address, Image, MipsProgram, Program, Segment};

use super::options::Options;
use super::output::Assembled;
use crate::diagnostic::{Diagnostics, Problem};
use crate::source::{self, Disk, FileStore, ReadError};

/// Loads a dump of `.text`, and one of `.data`, at the start of their segments.
pub fn dumps(text: &Path, data: Option<&Path>, options: &Options) -> Result<Assembled, Diagnostics> {
    let read = |path: &Path| {
        let name = path.display().to_string();
        let bytes = Disk.read(path).map_err(|cause| Problem::Unreadable { path: name.clone(), cause })?;
        Ok::<_, Problem>((name, bytes))
    };
    let (text, data) = (read(text)?, data.map(read).transpose()?);
    dump_bytes((&text.0, &text.1), data.as_ref().map(|(name, bytes)| (&name[..], &bytes[..])), options)
}

/// As [`dumps`], given each file's name and contents.
pub fn dump_bytes(
    text: (&str, &[u8]),
    data: Option<(&str, &[u8])>,
    options: &Options,
) -> Result<Assembled, Diagnostics> {
    let settings = options.mips_settings();
    let layout = settings.memory_config.layout();
    let entry = Address(layout.text.first);
    let mut program = MipsProgram { entry, settings, ..MipsProgram::default() };
    let contents = words_within(text, entry, layout.text.last)?;
    if contents.is_empty() {
        return Err(Problem::Unreadable { path: text.0.to_owned(), cause: ReadError::Empty }.into());
    }
    program.text.push(Segment { start: entry, contents });
    if let Some(data) = data {
        let words = words_within(data, layout.data_start, layout.data.last)?;
        let contents: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        program.data.extend((!contents.is_empty()).then_some(Segment { start: layout.data_start, contents }));
    }
    let image = Image { program: Program::Mips(program), symbols: Default::default(), source_map: Default::default() };
    Ok(image.into())
}

fn words_within((name, bytes): (&str, &[u8]), start: Address, last: u32) -> Result<Vec<u32>, Problem> {
    let words = words(bytes).map_err(|line| Problem::BadDump { path: name.to_owned(), line })?;
    let room = (last - start.0) as usize / 4 + 1;
    if words.len() > room {
        return Err(Problem::DumpTooLarge { path: name.to_owned(), words: words.len(), room });
    }
    Ok(words)
}

/// The error is the line of a HexText dump that is no word.
fn words(bytes: &[u8]) -> Result<Vec<u32>, Option<usize>> {
    let is_plain = |text: &str| text.bytes().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    let starts_with_word = |text: &str| text.split_whitespace().next().and_then(hex_word).is_some();
    match source::decode(bytes.to_vec()).map(|decoded| decoded.text) {
        // A short Binary dump of data can be all text too, so the first word decides.
        Ok(text) if is_plain(&text) && starts_with_word(&text) => {
            let lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
            lines.map(|(line, number)| hex_word(line).ok_or(Some(number))).collect()
        }
        _ => match bytes.as_chunks() {
            (words, []) => Ok(words.iter().copied().map(u32::from_le_bytes).collect()),
            _ => Err(None),
        },
    }
}

fn hex_word(text: &str) -> Option<u32> {
    let digits = text.strip_prefix("0x").unwrap_or(text);
    u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 8 && !digits.starts_with('+'))
}
