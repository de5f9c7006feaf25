//! A program's labels, and their data as the type that it was declared with.

use mariner_assembler::assemble::mips_declarations;
use mariner_runtime::image::{Address, ByteOrder, Image, Program, Symbol, SymbolKind};
use mariner_runtime::{Machine, java};
use rustc_hash::FxHashMap;

/// No more of a label's values, or of a string's characters, are shown.
const MOST_VALUES: usize = 16;
const MOST_CHARACTERS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declared {
    Code,
    Words,
    Halves,
    Bytes,
    Floats,
    Doubles,
    Text,
    Space,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub name: String,
    pub address: Address,
    /// In bytes, or for MARIE in words.
    pub size: u32,
    pub declared: Declared,
    /// Its first values as they are now, or its string in quotes. Empty for code.
    pub contents: String,
}

impl Declared {
    /// The bytes of one value.
    pub(super) fn width(self) -> usize {
        match self {
            Self::Bytes | Self::Text => 1,
            Self::Halves => 2,
            Self::Doubles => 8,
            _ => 4,
        }
    }

    /// `bytes` are those of one value.
    fn number(self, bytes: &[u8], order: ByteOrder) -> f64 {
        let append = |bits, byte: &u8| bits << 8 | u64::from(*byte);
        let bits = if order == ByteOrder::Big { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) };
        match self {
            Self::Doubles => f64::from_bits(bits),
            Self::Floats => f32::from_bits(bits as u32).into(),
            Self::Bytes | Self::Text => (bits as i8).into(),
            Self::Halves => (bits as i16).into(),
            _ => (bits as i32).into(),
        }
    }

    fn show(self, number: f64) -> String {
        match self {
            Self::Doubles => java::format_double(number),
            Self::Floats => java::format_float(number as f32),
            _ => number.to_string(),
        }
    }
}

/// By a label's name. Where two files use one name, the first counts.
pub(super) struct Declarations<'a>(FxHashMap<&'a str, Declared>);

impl<'a> Declarations<'a> {
    pub fn new(image: &'a Image) -> Self {
        let Program::Mips(program) = &image.program else { return Self(FxHashMap::default()) };
        let declared = |(label, directive)| match directive {
            ".half" => (label, Declared::Halves),
            ".byte" => (label, Declared::Bytes),
            ".float" => (label, Declared::Floats),
            ".double" => (label, Declared::Doubles),
            ".ascii" | ".asciiz" => (label, Declared::Text),
            ".space" => (label, Declared::Space),
            _ => (label, Declared::Words),
        };
        let files = image.source_map.files.iter().rev();
        Self(
            files
                .flat_map(|file| mips_declarations(&file.text, program.settings.has_spim_forms()))
                .map(declared)
                .collect(),
        )
    }

    pub fn of(&self, symbol: &Symbol) -> Declared {
        // A label in a macro is numbered in each expansion.
        let in_macro = || self.0.get(symbol.name.rsplit_once("_M")?.0);
        match symbol.kind {
            SymbolKind::Code => Declared::Code,
            SymbolKind::Data => self.0.get(&*symbol.name).or_else(in_macro).copied().unwrap_or(Declared::Words),
        }
    }

    /// The first value of the MIPS label `name`.
    pub fn first_number(&self, image: &Image, machine: &Machine, name: &str) -> Option<f64> {
        let symbol = image.symbols.named(name)?;
        let declared = self.of(symbol);
        bytes_from(machine, symbol.address)
            .get(..declared.width())
            .map(|bytes| declared.number(bytes, machine.byte_order()))
    }

    pub fn label(&self, machine: &Machine, symbol: &Symbol) -> Label {
        let (declared, start, size) = (self.of(symbol), symbol.address, symbol.size as usize);
        let contents = match machine {
            _ if declared == Declared::Code => String::new(),
            Machine::Mips(_) | Machine::Linux(_) => {
                contents(declared, bytes_from(machine, start), size, machine.byte_order())
            }
            Machine::Marie(machine) => {
                list(machine.memory.iter().skip(start.0 as usize).take(size).map(|word| (*word as i16).to_string()))
            }
        };
        Label { name: symbol.name.clone(), address: start, size: symbol.size, declared, contents }
    }
}

fn bytes_from(machine: &Machine, start: Address) -> &[u8] {
    match machine {
        Machine::Mips(machine) => machine.memory.bytes_from(start),
        Machine::Linux(process) => process.memory.bytes_from(start).unwrap_or_default(),
        Machine::Marie(_) => &[],
    }
}

/// `bytes` go on past the label's `size`.
fn contents(declared: Declared, bytes: &[u8], size: usize, order: ByteOrder) -> String {
    let own = &bytes[..size.min(bytes.len())];
    let string = own.split(|byte| *byte == 0).next().unwrap_or_default();
    // Space has no type, but what a syscall has read into it is plain to see.
    let is_typed = string.len() > 1 && string.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    if declared == Declared::Text || declared == Declared::Space && is_typed {
        let text: String = string.iter().take(MOST_CHARACTERS).map(|byte| char::from(*byte)).collect();
        return format!("{text:?}{}", if string.len() > MOST_CHARACTERS { "..." } else { "" });
    }
    let declared = if declared == Declared::Space && size < 4 { Declared::Bytes } else { declared };
    list(own.chunks_exact(declared.width()).map(|value| declared.show(declared.number(value, order))))
}

fn list(mut values: impl Iterator<Item = String>) -> String {
    let mut shown: Vec<_> = values.by_ref().take(MOST_VALUES).collect();
    shown.extend(values.next().map(|_| "...".into()));
    shown.join(", ")
}
