//! Collects the words and bytes that statements lay down, in any order, into the segments of an image.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use mariner_runtime::image::{Address, MipsProgram, Origin, Segment};

use super::token::Mistake;
use crate::diagnostic::Problem;

#[derive(Default)]
pub struct Text {
    pub words: Vec<u32>,
    /// Each statement's words follow those of the statement before.
    pub origins: Vec<Origin>,
}

impl Text {
    /// The segments and the origins in address order, or the first place where two statements overlap.
    pub fn finish(self) -> Result<(Vec<Segment<u32>>, Vec<Origin>), Mistake> {
        let mut rest = &self.words[..];
        let mut take = |origin: &Origin| rest.split_off(..origin.size as usize / 4).unwrap_or_default();
        let mut statements: Vec<_> = self.origins.iter().map(|origin| (origin, take(origin))).collect();
        statements.sort_by_key(|(origin, _)| origin.address);
        let mut segments: Vec<Segment<u32>> = Vec::new();
        for (index, &(origin, words)) in statements.iter().enumerate() {
            let end = segments.last().map(|last| last.start.offset(4 * last.contents.len() as i32));
            match segments.last_mut() {
                Some(last) if end == Some(origin.address) => last.contents.extend(words),
                Some(_) if end > Some(origin.address) => {
                    let first = statements[index - 1].0.span;
                    return Err((Problem::TextOverlap { address: origin.address, first }, origin.span));
                }
                _ => segments.push(Segment { start: origin.address, contents: words.to_vec() }),
            }
        }
        Ok((segments, statements.into_iter().map(|(origin, _)| *origin).collect()))
    }
}

/// Writes in the order they were made, since a later one may cover an earlier one.
#[derive(Default)]
pub struct Data {
    bytes: Vec<u8>,
    writes: Vec<(Address, Range<usize>)>,
}

impl Data {
    pub fn write(&mut self, address: Address, bytes: &[u8]) {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        match self.writes.last_mut() {
            Some((last, range)) if last.0 as usize + range.len() == address.0 as usize => range.end = self.bytes.len(),
            _ => self.writes.push((address, start..self.bytes.len())),
        }
    }

    /// As if before all other writes.
    pub fn write_first(&mut self, address: Address, bytes: &[u8]) {
        self.writes.insert(0, (address, self.bytes.len()..self.bytes.len() + bytes.len()));
        self.bytes.extend(bytes);
    }

    pub fn finish(self) -> Vec<Segment<u8>> {
        let mut extents: Vec<_> = self.writes.iter().map(|(start, range)| (*start, range.len())).collect();
        extents.sort_unstable();
        let mut segments: Vec<Segment<u8>> = Vec::new();
        for (start, length) in extents {
            match segments.last_mut().map(|last| ((start.0 - last.start.0) as usize, &mut last.contents)) {
                Some((offset, contents)) if offset <= contents.len() => {
                    contents.resize(contents.len().max(offset + length), 0);
                }
                _ => segments.push(Segment { start, contents: vec![0; length] }),
            }
        }
        for (start, range) in self.writes {
            let index = segments.partition_point(|segment| segment.start <= start) - 1;
            let offset = (start.0 - segments[index].start.0) as usize;
            segments[index].contents[offset..offset + range.len()].copy_from_slice(&self.bytes[range]);
        }
        segments
    }
}

/// Makes words of text out of the data that was laid down there, as SPIM allows, and lets the program read its text.
pub fn move_data_into_text(program: &mut MipsProgram) {
    let layout = program.settings.memory_config.layout();
    let is_text = |data: &mut Segment<u8>| layout.text.contains(data.start) || layout.kernel_text.contains(data.start);
    let in_text: Vec<_> = program.data.extract_if(.., is_text).collect();
    if in_text.is_empty() {
        return;
    }
    let mut words: BTreeMap<_, _> = program.words().collect();
    for segment in in_text {
        for (address, byte) in (segment.start.0..).zip(segment.contents) {
            *words.entry(Address(address & !3)).or_default() |= u32::from(byte) << (8 * (address & 3));
        }
    }
    program.text = runs(&Vec::from_iter(words));
    program.settings.self_modifying = true;
}

/// Leaves a gap in the text at each of `addresses`, which ends a run that comes to it.
pub fn remove_words(program: &mut MipsProgram, addresses: &BTreeSet<Address>) {
    if !addresses.is_empty() {
        program.text = runs(&Vec::from_iter(program.words().filter(|(address, _)| !addresses.contains(address))));
    }
}

fn runs(words: &[(Address, u32)]) -> Vec<Segment<u32>> {
    let segment = |run: &[(Address, u32)]| Segment { start: run[0].0, contents: run.iter().map(|it| it.1).collect() };
    words.chunk_by(|a, b| a.0.offset(4) == b.0).map(segment).collect()
}
