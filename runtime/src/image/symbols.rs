//! The labels of a program.

use serde::{Deserialize, Serialize};

use super::{Address, FileId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SymbolKind {
    Code,
    Data,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Symbol {
    pub name: String,
    pub address: Address,
    pub kind: SymbolKind,
    /// For data: the bytes (MARIE: words) laid down from this label up to the next. Zero for code.
    pub size: u32,
    pub global: bool,
    /// The file named on the command line that the label belongs to.
    pub file: FileId,
}

/// Labels in address order; those at one address keep the order of the source.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Symbols(Vec<Symbol>);

impl Symbols {
    pub fn new(mut symbols: Vec<Symbol>) -> Self {
        symbols.sort_by_key(|symbol| symbol.address);
        Self(symbols)
    }

    pub fn all(&self) -> &[Symbol] {
        &self.0
    }

    /// The global label of that name, or else the first local one.
    pub fn named(&self, name: &str) -> Option<&Symbol> {
        self.0.iter().filter(|symbol| symbol.name == name).min_by_key(|symbol| !symbol.global)
    }

    /// The last label at or before `address`.
    pub fn before(&self, address: Address) -> Option<&Symbol> {
        self.0[..self.0.partition_point(|symbol| symbol.address <= address)].last()
    }

    pub fn at(&self, address: Address) -> Option<&Symbol> {
        self.before(address).filter(|symbol| symbol.address == address)
    }
}
