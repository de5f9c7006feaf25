//! Finds accesses that leave the array or the heap that their address was made from.

use mariner_runtime::image::{Address, MipsProgram, Symbol, SymbolKind};
use mariner_runtime::mips::{Instruction, Machine, Op};
use rustc_hash::FxHashMap;

use super::finding::Finding;
use super::shadow::Tag;
use crate::source::Source;

/// A label over no more than one word may be the first field of a record, or the start of a display.
const LARGEST_SCALAR: u32 = 4;

pub(super) struct Bounds {
    /// The data labels, in address order.
    labels: Vec<Symbol>,
    /// For each `lui` of a statement that names an array: the index of its label.
    named: FxHashMap<Address, usize>,
    /// The arrays that a grader gave, in address order.
    pub given: Vec<Symbol>,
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
        Self { labels, named, given: Vec::new() }
    }

    /// The tag of a pointer that was made outside the program, known only by where it points.
    pub fn given_at(&self, address: Address) -> Tag {
        let index = self.given.partition_point(|array| array.address <= address).checked_sub(1);
        let is_within = |&index: &usize| holds(&self.given[index], address) || self.given[index].address == address;
        index.filter(is_within).map_or(Tag::Plain, Tag::Given)
    }

    pub fn array_at(&self, address: Address) -> Option<usize> {
        (0..self.labels.len()).find(|&index| self.labels[index].address == address && is_array(&self.labels, index))
    }

    /// The label of the data that starts at `address`, however short.
    pub fn label_at(&self, address: Address) -> Option<usize> {
        let index = self.labels.partition_point(|label| label.address <= address).checked_sub(1)?;
        (self.labels[index].address == address).then_some(index)
    }

    /// Where the data after an array starts.
    pub fn next_data(&self, pointer: Tag) -> Option<Address> {
        let Tag::Array(index) = pointer else { return None };
        self.labels.get(index + 1).map(|label| label.address)
    }

    pub fn array_named_at(&self, pc: Address) -> Option<usize> {
        self.named.get(&pc).copied()
    }

    /// Whether an access needs no [check](Self::check), as nearly none does.
    #[inline(always)]
    pub fn is_plainly_within(&self, machine: &Machine, pointer: Tag, address: Address) -> bool {
        match pointer {
            Tag::Plain | Tag::Junk(_) => true,
            Tag::Array(index) => holds(&self.labels[index], address),
            Tag::Heap => address < machine.heap_end,
            Tag::Given(_) => false,
        }
    }

    pub fn check(&self, machine: &Machine, pc: Address, pointer: Tag, address: Address, size: u32) -> Option<Finding> {
        match pointer {
            Tag::Heap if address >= machine.heap_end && machine.layout().data.contains(address) => {
                Some(Finding::PastHeap { at: pc, address, end: machine.heap_end })
            }
            Tag::Given(index) if !holds(&self.given[index], address) => {
                Some(Finding::PastGiven { at: pc, address, array: self.given[index].clone() })
            }
            Tag::Array(index) => {
                let array = &self.labels[index];
                if holds(array, address) || array.size <= size {
                    return None;
                }
                let other = self.labels[..self.labels.partition_point(|label| label.address <= address)].last()?;
                let is_same_table = is_last_element(array, other) || is_later_row(&self.labels, index, other);
                (holds(other, address) && !is_same_table).then(|| Finding::Overrun {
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

/// A loop may run up to a label on the array's own last element.
fn is_last_element(array: &Symbol, other: &Symbol) -> bool {
    let name = other.name.to_ascii_lowercase();
    let is_named_so = ["last", "end"].iter().any(|word| name.starts_with(word) || name.ends_with(word));
    is_named_so && other.size <= LARGEST_SCALAR && other.address.0 == array.address.0 + array.size
}

/// Whether the label at `index` is the first of three or more rows, alike but for their numbers, and `other` is one.
fn is_later_row(labels: &[Symbol], index: usize, other: &Symbol) -> bool {
    fn stem(label: &Symbol) -> &str {
        label.name.trim_end_matches(|character: char| character.is_ascii_digit())
    }
    let is_row = |label: &&Symbol| stem(label) == stem(&labels[index]) && label.size == labels[index].size;
    let mut rows = labels[index..].iter().take_while(is_row);
    !labels[..index].last().iter().any(is_row)
        && rows.clone().count() >= 3
        && rows.any(|row| row.address == other.address)
}

/// A label that shares its address may name a whole table whose rows have labels too, or the end of what went before.
fn is_array(labels: &[Symbol], index: usize) -> bool {
    let label = &labels[index];
    let is_shared_with_next = labels.get(index + 1).is_some_and(|next| next.address == label.address);
    label.size > LARGEST_SCALAR && !is_shared_with_next
}
