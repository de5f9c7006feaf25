//! The registers and memory that a case names, in either machine. `provide` sets them, and `observe` reads them.

mod layout;
mod observe;
mod provide;

use mariner_assembler::diagnostic::nearest;
use mariner_runtime::Machine;
use mariner_runtime::image::{Address, Image, Symbol};
use mariner_runtime::marie::MEMORY_WORDS;
use mariner_runtime::mips::Register;

use crate::key::{number, register, split_offset};
use crate::value::Value;
use layout::Layout;

/// Where a value lies.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Register(Register),
    Accumulator,
    Memory(Address),
}

pub struct State<'i> {
    pub image: &'i Image,
    pub machine: Machine,
    layout: Layout,
    /// The memory that the case has provided: its blocks, and after them what has no name.
    blocks: Vec<Symbol>,
    named_blocks: usize,
    /// The results of earlier calls.
    kept: Vec<(String, u32)>,
    /// The registers that this call was given an array or string in, and where that was put.
    passed: Vec<(Place, Address)>,
}

impl<'i> State<'i> {
    pub fn new(image: &'i Image, machine: Machine) -> Self {
        let layout = if matches!(machine, Machine::Marie(_)) { Layout::Words } else { Layout::Bytes };
        Self { image, machine, layout, blocks: Vec::new(), named_blocks: 0, kept: Vec::new(), passed: Vec::new() }
    }

    fn named_blocks(&self) -> impl Iterator<Item = &Symbol> {
        self.blocks[..self.named_blocks].iter()
    }

    /// All the memory that the case has provided, named as a message should.
    pub fn arrays(&self) -> Vec<Symbol> {
        let array = |(index, block): (usize, &Symbol)| match index < self.named_blocks {
            true => Symbol { name: format!("the block `{}`", block.name), ..block.clone() },
            false => Symbol { name: format!("the data given in {}", self.name(&block.name)), ..block.clone() },
        };
        self.blocks.iter().enumerate().map(array).collect()
    }

    fn register(&self, key: &str) -> Option<Place> {
        match self.machine {
            Machine::Mips(_) | Machine::Linux(_) => register(key).map(Place::Register),
            Machine::Marie(_) => key.eq_ignore_ascii_case("ac").then_some(Place::Accumulator),
        }
    }

    fn place(&self, key: &str) -> Result<Place, String> {
        self.register(key).map_or_else(|| self.address(key).map(Place::Memory), Ok)
    }

    /// The address of a kept result, a block or a label, with its size or else 0. After a colon, it is a label even if a
    /// register has that name.
    fn named(&self, name: &str) -> Option<(Address, u32)> {
        let name = name.trim_end_matches(':');
        let kept = self.kept.iter().rfind(|(kept, _)| kept == name).map(|&(_, value)| (Address(value), 0));
        let symbol = || self.named_blocks().find(|block| block.name == name).or_else(|| self.image.symbols.named(name));
        kept.or_else(|| symbol().map(|symbol| (symbol.address, symbol.size)))
    }

    /// What `label`, `label+4`, `0x10010000` or `sp+4` comes to.
    pub fn address(&self, text: &str) -> Result<Address, String> {
        if let Some((address, _)) = self.named(text) {
            return Ok(address);
        }
        let (base, offset) = split_offset(text);
        let pointer = offset.and(self.register(base)).map(|register| self.target(register));
        let start = pointer.or_else(|| Some(self.named(base)?.0)).or_else(|| number(base).map(Address));
        start.map(|start| start.offset(offset.unwrap_or(0))).ok_or_else(|| {
            let name = base.trim_end_matches(':');
            let labels = self.named_blocks().chain(self.image.symbols.all()).map(|symbol| symbol.name.as_str());
            let near = nearest(name, labels.take(2000)).map_or(String::new(), |near| format!(", but has `{near}`"));
            format!("the program has no label `{name}`{near}")
        })
    }

    /// Where a register points. The routine may reuse one that an array came in, so that array's place counts.
    fn target(&self, register: Place) -> Address {
        let passed = self.passed.iter().find(|(place, _)| *place == register);
        passed.map_or_else(|| self.pointer_at(register).unwrap_or_default(), |&(_, address)| address)
    }

    fn pointer_at(&self, place: Place) -> Option<Address> {
        self.read(place, 4, 0).map(|word| Address(word as u32))
    }

    /// Gives `name` to the word that `key` holds now.
    pub fn keep(&mut self, name: &str, key: &str) -> Result<(), String> {
        let value = match self.place(key)? {
            place @ Place::Memory(_) => self.pointer_at(place).ok_or_else(|| self.unreadable(key))?,
            register => self.target(register),
        };
        self.kept.push((name.to_owned(), value.0));
        Ok(())
    }

    /// The key as a message shows it.
    fn name(&self, key: &str) -> String {
        match self.register(key) {
            Some(Place::Register(register)) => register.to_string(),
            Some(_) => "AC".to_owned(),
            None => format!("`{}`", key.replace(':', "")),
        }
    }

    fn unreadable(&self, key: &str) -> String {
        format!("{} does not lead to aligned data that can be read", self.name(key))
    }

    /// To a floating-point register, a whole number means a float.
    fn as_held(&self, key: &str, value: &Value) -> Option<Value> {
        match (self.register(key), value) {
            (Some(Place::Register(it)), Value::Whole(_, number)) if it.is_float() => Some(Value::Float(*number as f32)),
            _ => None,
        }
    }

    /// Writes element `index` of an array of numbers of `bytes` bytes.
    fn write(&mut self, place: Place, bytes: u32, index: u32, number: u32) -> Option<()> {
        match (&mut self.machine, place) {
            (Machine::Mips(machine), Place::Register(first)) => machine.set(nth_register(first, index)?, number),
            (Machine::Mips(machine), Place::Memory(start)) => {
                machine.memory.write(start.offset((index * bytes) as i32), bytes, number)?;
            }
            (Machine::Marie(machine), Place::Memory(start)) if (start.0 as usize) < MEMORY_WORDS => {
                machine.memory[(start.0 + index) as usize % MEMORY_WORDS] = number as u16;
            }
            (Machine::Marie(machine), Place::Accumulator) => machine.accumulator = number as u16,
            _ => return None,
        }
        Some(())
    }

    /// Sign-extended.
    fn read(&self, place: Place, bytes: u32, index: u32) -> Option<i32> {
        let number = match (&self.machine, place) {
            (Machine::Mips(machine), Place::Register(first)) => machine.get(nth_register(first, index)?),
            (Machine::Mips(machine), Place::Memory(start)) => {
                machine.memory.read(start.offset((index * bytes) as i32), bytes)?
            }
            (Machine::Marie(machine), Place::Memory(start)) => {
                (*machine.memory.get(start.0.checked_add(index)? as usize)?).into()
            }
            (Machine::Marie(machine), Place::Accumulator) => machine.accumulator.into(),
            _ => return None,
        };
        Some(self.layout.cut(number as i32, bytes))
    }
}

/// A double goes on into the next floating-point register.
fn nth_register(first: Register, index: u32) -> Option<Register> {
    match index {
        0 => Some(first),
        _ => {
            (first.is_float() && first.index().is_multiple_of(2)).then(|| Register::float(first.index() as u32 + index))
        }
    }
}
