//! An assembled program: machine words, data and an entry point, with symbols and a source map for messages.

mod bulk;
mod byte_order;
mod executable;
mod fingerprint;
pub mod layout;
mod source_map;
mod symbols;
mod text;

use std::collections::BTreeMap;

pub use byte_order::ByteOrder;
pub use executable::{Executable, Mapping};
pub use source_map::{FileId, Origin, SourceFile, SourceMap, Span, Withheld};
pub use symbols::{Symbol, SymbolKind, Symbols};
pub use text::Text;

use serde::{Deserialize, Serialize};

use self::layout::MemoryConfig;

/// A guest address: of a byte in MIPS, of a word in MARIE.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Address(pub u32);

impl Address {
    pub const fn offset(self, by: i32) -> Self {
        Self(self.0.wrapping_add_signed(by))
    }
}

/// Which MIPS words are instructions, and what they mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InstructionSet {
    #[default]
    Mars,
    /// For source under `--gnu`: all of MARS's as MARS has them, and those of release 2 that need nothing of a kernel.
    Gnu,
    /// For executables: as the architecture's manual has them.
    Release2,
}

/// How MARIE's Input reads a word and its Output prints one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum IoMode {
    #[default]
    Dec,
    Hex,
    Oct,
    Bin,
    Char,
}

/// What runs depends on `program` alone. Symbols are hints to the translator, and serve messages.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub program: Program,
    pub symbols: Symbols,
    pub source_map: SourceMap,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Program {
    /// Assembly source or dumps, which run as in MARS or SPIM.
    Mips(MipsProgram),
    Linux(Executable),
    Marie(MarieProgram),
}

/// Consecutive words or bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "T: bytemuck::Pod")]
pub struct Segment<T> {
    pub start: Address,
    #[serde(with = "bulk")]
    pub contents: Vec<T>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MipsProgram {
    /// User and kernel text, in address order, neither touching nor overlapping. A gap holds no instruction.
    pub text: Vec<Segment<u32>>,
    /// The bytes that data directives wrote, in address order and not overlapping. The rest is zero.
    pub data: Vec<Segment<u8>>,
    pub entry: Address,
    /// The real target of each branch that goes further than its 16 bits reach.
    pub far_branches: BTreeMap<Address, Address>,
    /// What `$gp` starts with in place of the layout's, in a program that reaches its data through `%gp_rel`.
    pub global_pointer: Option<Address>,
    pub settings: MipsSettings,
}

/// The settings that change how the machine behaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MipsSettings {
    pub memory_config: MemoryConfig,
    pub delayed_branching: bool,
    pub self_modifying: bool,
    /// Behave as SPIM does: a return from the entry point exits, and read-char takes one byte.
    pub spim: bool,
    /// Run compilers' assembly: `main` is called by their convention, and there are release 2's instructions.
    pub gnu: bool,
    /// Keep a record of which words have been stored to, even with the value that they had.
    pub marks_stores: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MarieProgram {
    /// Where `words` are loaded, and where the run starts.
    pub origin: Address,
    pub words: Vec<u16>,
    pub input: IoMode,
    pub output: IoMode,
}

impl Image {
    /// Turns [`MipsSettings::marks_stores`] on, for the machines and translations that are made from now on.
    pub fn mark_stores(&mut self) {
        if let Program::Mips(program) = &mut self.program {
            program.settings.marks_stores = true;
        }
    }
}

impl MipsSettings {
    /// Whether the source is read and started as SPIM does it, which compilers' assembly is too.
    pub fn has_spim_forms(self) -> bool {
        self.spim || self.gnu
    }

    pub fn instruction_set(self) -> InstructionSet {
        if self.gnu { InstructionSet::Gnu } else { InstructionSet::Mars }
    }
}

impl MipsProgram {
    /// The assembled word at `address`, if an instruction lies exactly there.
    pub fn word_at(&self, address: Address) -> Option<u32> {
        word_at(&self.text, address)
    }

    /// Every assembled word with its address, in address order.
    pub fn words(&self) -> impl Iterator<Item = (Address, u32)> {
        words(&self.text)
    }
}

impl MarieProgram {
    /// The assembled word at `address`.
    pub fn word_at(&self, address: Address) -> Option<u16> {
        self.words.get(address.0.checked_sub(self.origin.0)? as usize).copied()
    }
}

impl Program {
    /// That of either kind of MIPS program.
    pub fn instruction_set(&self) -> InstructionSet {
        match self {
            Self::Mips(program) => program.settings.instruction_set(),
            _ => InstructionSet::Release2,
        }
    }

    /// The instructions of either kind of MIPS program.
    pub fn mips_text(&self) -> &[Segment<u32>] {
        match self {
            Self::Mips(program) => &program.text,
            Self::Linux(executable) => &executable.text,
            Self::Marie(_) => &[],
        }
    }
}

impl Image {
    pub fn is_executable(&self) -> bool {
        matches!(self.program, Program::Linux(_))
    }
}

/// The word of `text` that lies exactly at `address`.
#[inline]
pub fn word_at(text: &[Segment<u32>], address: Address) -> Option<u32> {
    let segment = text[..text.partition_point(|segment| segment.start <= address)].last()?;
    let offset = (address.0 - segment.start.0) as usize;
    segment.contents.get(offset / 4).copied().filter(|_| offset.is_multiple_of(4))
}

/// Every word of `text` with its address.
pub fn words(text: &[Segment<u32>]) -> impl Iterator<Item = (Address, u32)> {
    text.iter().flat_map(|segment| {
        segment.contents.iter().zip(0..).map(|(&word, index)| (segment.start.offset(4 * index), word))
    })
}
