//! Finds accesses that leave the array or the heap that their address was made from.

use mariner_runtime::image::{Address, MipsProgram, Symbol, SymbolKind};
use mariner_runtime::mips::{Instruction, Machine, Op};
use rustc_hash::FxHashMap;

use super::finding::Finding;
use super::shadow::Tag;
use crate::inspect::source::Source;

/// A label over no more than one word may be the first field of a record, or the start of a display.
const LARGEST_SCALAR: u32 = 4;

pub(super) struct Bounds {
    /// The data labels, in address order.
    labels: Vec<Symbol>,
    /// For each `lui` of a statement that names an array: the index of its label.
    named: FxHashMap<Address, usize>,
}

impl Bounds {
    pub fn new(source: &Source, program: &MipsProgram) -> Self {
        let all = source.image.symbols.all().iter();
        let labels: Vec<Symbol> = all.filter(|symbol| symbol.kind == SymbolKind::Data).cloned().collect();
        let mut by_name: FxHashMap<&str, Option<usize>> = FxHashMap::default();
        for (index, label) in labels.iter().enumerate() {
            // A name that two files use is left alone.
            by_name
                .entry(&label.name)
                .and_modify(|found| *found = None)
                .or_insert(is_array(&labels, index).then_some(index));
        }
        // The words cannot tell `first+40` from `second`, so the label is taken from the source.
        let named_by = |address: Address| {
            let origin = source.image.source_map.origin(address)?;
            let text = source.text(origin.span);
            let text = origin.macro_call.filter(|_| text.contains('%')).map_or(text, |call| source.text(call));
            let words = text.split(|character: char| !character.is_alphanumeric() && !"_.$".contains(character));
            let mut names = words.skip(1).filter_map(|word| by_name.get(word));
            let array = (*names.next()?)?;
            names.next().is_none().then_some((address, array))
        };
        let is_lui = |word| Instruction::decode(word).is_some_and(|instruction| instruction.op == Op::Lui);
        let named =
            program.words().filter(|(_, word)| is_lui(*word)).filter_map(|(address, _)| named_by(address)).collect();
        Self { labels, named }
    }

    pub fn array_named_at(&self, pc: Address) -> Option<usize> {
        self.named.get(&pc).copied()
    }

    pub fn check(&self, machine: &Machine, pc: Address, pointer: Tag, address: Address, size: u32) -> Option<Finding> {
        match pointer {
            Tag::Heap if address >= machine.heap_end && machine.layout().data.contains(address) => {
                Some(Finding::PastHeap { at: pc, address, end: machine.heap_end })
            }
            Tag::Array(index) => {
                let array = &self.labels[index];
                if holds(array, address) || array.size <= size {
                    return None;
                }
                let other = self.labels[..self.labels.partition_point(|label| label.address <= address)].last()?;
                holds(other, address).then(|| Finding::Overrun {
                    at: pc,
                    address,
                    array: array.clone(),
                    other: other.name.clone(),
                })
            }
            _ => None,
        }
    }
}

fn holds(label: &Symbol, address: Address) -> bool {
    address.0.wrapping_sub(label.address.0) < label.size
}

/// A label that shares its address may name a whole table whose rows have labels too, or the end of what went before.
fn is_array(labels: &[Symbol], index: usize) -> bool {
    let label = &labels[index];
    let is_shared_with_next = labels.get(index + 1).is_some_and(|next| next.address == label.address);
    label.size > LARGEST_SCALAR && !is_shared_with_next
}
