//! Gives a run what its case provides: blocks, registers, labelled memory and arguments on the stack.

use mariner_runtime::Machine;
use mariner_runtime::image::{Address, FileId, Program, Symbol, SymbolKind};
use mariner_runtime::mips::Register;

use super::{Layout, Place, State};
use crate::assessment::Failure;
use crate::key::{number, split_offset};
use crate::suite::Call;
use crate::value::Value;

/// Bytes left free after each block, so that a small overrun spoils no other.
const GAP: u32 = 8;
/// MARIE's blocks go down from its display, which is as far as can be from the arrays after a program.
const MARIE_BLOCKS_END: u32 = 0xf00;

impl State<'_> {
    /// All are placed before any is filled, so that they can point to each other.
    pub fn provide_blocks(&mut self, blocks: &[(String, Value)]) -> Result<(), Failure> {
        let places: Vec<_> = blocks.iter().map(|(name, value)| self.allocate(name, value)).collect::<Result<_, _>>()?;
        self.named_blocks = blocks.len();
        blocks.iter().zip(places).try_for_each(|((name, value), at)| self.store(name, Place::Memory(at), value))
    }

    pub fn provide_arguments(&mut self, call: &Call) -> Result<(), Failure> {
        self.passed.clear();
        call.set.iter().try_for_each(|(key, value)| self.set(key, value))?;
        match &mut self.machine {
            _ if call.stack.is_empty() => Ok(()),
            Machine::Marie(_) => Err(Failure::NotGraded("the suite gives a `stack`, which MARIE lacks".into())),
            Machine::Linux(_) => Err("a `stack` needs assembly source".to_owned().into()),
            Machine::Mips(machine) => {
                let arguments = Value::Record(call.stack.clone());
                let alignment = self.layout.alignment(&arguments).max(4);
                let top = machine.get(Register::SP).wrapping_sub(self.layout.size(&arguments)) / alignment * alignment;
                machine.set(Register::SP, top);
                self.store("stack", Place::Memory(Address(top)), &arguments)
            }
        }
    }

    fn set(&mut self, key: &str, value: &Value) -> Result<(), Failure> {
        let float = self.as_held(key, value);
        let (place, value) = (self.place(key)?, float.as_ref().unwrap_or(value));
        let target = match (place, value) {
            (Place::Memory(_), _) => {
                self.check_room(key, value)?;
                return self.store(key, place, value);
            }
            (_, Value::Pointer(target)) => target,
            _ if value.is_indirect() => value,
            _ => return self.store(key, place, value),
        };
        let address = self.store_pointer(key, place, target)?;
        self.passed.push((place, address));
        Ok(())
    }

    fn check_room(&self, key: &str, value: &Value) -> Result<(), String> {
        let (base, offset) = split_offset(key);
        let needed = self.layout.size(value).saturating_add_signed(offset.unwrap_or(0));
        match self.named(base).filter(|_| self.register(base).is_none()) {
            Some((_, room @ 1..)) if needed > room => {
                let unit = if self.layout == Layout::Words { "words" } else { "bytes" };
                Err(format!("{} has room for {room} {unit}, but this case needs {needed}", self.name(base)))
            }
            _ => Ok(()),
        }
    }

    /// Finds room where nothing of the program's lies: in MIPS, on the heap.
    fn allocate(&mut self, name: &str, value: &Value) -> Result<Address, Failure> {
        let size = self.layout.size(value);
        let address = match (&mut self.machine, &self.image.program) {
            (Machine::Mips(machine), _) => {
                let start = machine.heap_end.0.checked_next_multiple_of(8).unwrap_or(u32::MAX);
                let end = u64::from(start) + u64::from(size).next_multiple_of(8) + u64::from(GAP);
                let fits = end <= u64::from(machine.layout().data.last) + 1;
                fits.then(|| machine.heap_end = Address(end as u32)).map(|()| start)
            }
            (_, Program::Marie(program)) => {
                let end = self.blocks.last().map_or(MARIE_BLOCKS_END, |block| block.address.0);
                let used = program.origin.0..program.origin.0 + program.words.len() as u32;
                end.checked_sub(size.saturating_add(1)).filter(|&start| start >= used.end || end < used.start)
            }
            _ => None,
        };
        let why = || format!("there is no room in memory for `{name}`");
        // Before the first instruction, the program has used none of it.
        let blame = if self.machine.steps() == 0 { Failure::NotGraded } else { Failure::Student };
        let address = address.map(Address).ok_or_else(|| blame(why()))?;
        let (name, kind) = (name.to_owned(), SymbolKind::Data);
        self.blocks.push(Symbol { name, address, kind, size, global: false, file: FileId(0) });
        Ok(address)
    }

    fn store_pointer(&mut self, key: &str, place: Place, target: &Value) -> Result<Address, Failure> {
        let address = self.allocate(key, target)?;
        self.store(key, Place::Memory(address), target)?;
        self.store(key, place, &Value::Whole(4, address.0 as i32)).map(|()| address)
    }

    fn store(&mut self, key: &str, place: Place, value: &Value) -> Result<(), Failure> {
        let (bytes, numbers) = match (value, place) {
            (Value::Pointer(target), _) => return self.store_pointer(key, place, target).map(drop),
            (Value::Record(fields), Place::Memory(start)) => {
                let mut fields = self.layout.offsets(fields);
                return fields
                    .try_for_each(|(at, field)| self.store(key, Place::Memory(start.offset(at as i32)), field));
            }
            _ => self.numbers(value)?,
        };
        let all = numbers.iter().zip(0..).try_for_each(|(&it, index)| self.write(place, bytes, index, it as u32));
        all.ok_or_else(|| {
            let why =
                format!("{} cannot hold this case's value: is it aligned, and in the data segment?", self.name(key));
            // Only the place of a label, or of a result, is the student's choice.
            let is_suites = number(split_offset(key).0).is_some() || self.register(key).is_some();
            if is_suites { Failure::NotGraded(why) } else { Failure::Student(why) }
        })
    }

    /// The size of a value's numbers, and the numbers. A record or a pointer has none of its own.
    pub(super) fn numbers(&self, value: &Value) -> Result<(u32, Vec<i32>), String> {
        Ok(match value {
            Value::Whole(bytes, number) => (*bytes, vec![*number]),
            Value::Float(number) => (4, vec![number.to_bits() as i32]),
            Value::Double(number) => (4, vec![number.to_bits() as i32, (number.to_bits() >> 32) as i32]),
            Value::Address(name) | Value::Kept(name) => (4, vec![self.address(name)?.0 as i32]),
            Value::Array(bytes, items) => (*bytes, items.clone()),
            Value::Text(text, _) => {
                let units = text.encode_utf16().map(i32::from).chain(std::iter::repeat(0));
                (1, units.take(self.layout.size(value) as usize).collect())
            }
            Value::Space(size) => (1, vec![0; *size as usize]),
            Value::Record(_) | Value::Pointer(_) => (4, Vec::new()),
        })
    }
}
