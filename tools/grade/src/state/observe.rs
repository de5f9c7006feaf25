//! Reads what a run has left, in the shape of what was expected, and says where the two part.
//!
//! The expected value bounds the reading, so a list that runs in a circle is followed no further than a right one.

use mariner_runtime::image::Address;

use super::{Layout, Place, State};
use crate::value::Value;

/// The most that is read of a string with no end.
const LONGEST_TEXT: u32 = 1 << 20;
/// Floating-point results may differ by this share, since the order of operations is the student's to choose.
const SINGLE_TOLERANCE: f64 = 1e-5;
const DOUBLE_TOLERANCE: f64 = 1e-9;

/// The first part of a value that is not as expected.
struct Difference<'v> {
    /// The index in each record on the way to it, innermost first.
    path: Vec<usize>,
    expected: &'v Value,
    found: &'v Value,
    /// Among the numbers of `expected`.
    index: usize,
}

impl State<'_> {
    /// What `key` holds now, as a value of the same kind and length as `shape`.
    pub fn observe(&self, key: &str, shape: &Value) -> Result<Value, String> {
        let place = match (self.place(key)?, shape) {
            (place @ Place::Memory(_), _) => place,
            (register, Value::Pointer(target)) => return Ok(self.follow(self.target(register), target)),
            (register, _) if shape.is_indirect() => Place::Memory(self.target(register)),
            (register, _) => register,
        };
        self.load(place, self.as_held(key, shape).as_ref().unwrap_or(shape)).ok_or_else(|| self.unreadable(key))
    }

    fn load(&self, place: Place, shape: &Value) -> Option<Value> {
        let word = |index| self.read(place, 4, index).map(|word| word as u32);
        Some(match shape {
            Value::Whole(bytes, _) => Value::Whole(*bytes, self.read(place, *bytes, 0)?),
            Value::Kept(_) => Value::Whole(4, self.read(place, 4, 0)?),
            Value::Address(_) => self.bare_pointer(self.pointer_at(place)?),
            Value::Float(_) => Value::Float(f32::from_bits(word(0)?)),
            Value::Double(_) => Value::Double(f64::from_bits(u64::from(word(1)?) << 32 | u64::from(word(0)?))),
            Value::Array(bytes, items) => {
                let found = (0..items.len() as u32).map(|index| self.read(place, *bytes, index));
                Value::Array(*bytes, found.collect::<Option<_>>()?)
            }
            Value::Text(_, size) => self.read(place, 1, 0).map(|_| Value::Text(self.text(place, *size), *size))?,
            Value::Space(_) => shape.clone(),
            Value::Record(fields) => {
                let Place::Memory(start) = place else { return None };
                let load = |(at, field)| self.load(Place::Memory(start.offset(at as i32)), field);
                Value::Record(self.layout.offsets(fields).map(load).collect::<Option<_>>()?)
            }
            Value::Pointer(target) => self.follow(self.pointer_at(place)?, target),
        })
    }

    /// A pointer that is null, or leads nowhere, is just a number.
    fn follow(&self, address: Address, shape: &Value) -> Value {
        let found = (address.0 != 0).then(|| self.load(Place::Memory(address), shape)).flatten();
        found.map_or(Value::Whole(4, address.0 as i32), Value::pointer)
    }

    /// By the name of its block, if it points to one.
    fn bare_pointer(&self, address: Address) -> Value {
        let block = self.named_blocks().find(|block| block.address == address);
        block.map_or(Value::Whole(4, address.0 as i32), |block| Value::Address(block.name.clone()))
    }

    fn text(&self, place: Place, size: Option<u32>) -> String {
        let mask = if self.layout == Layout::Words { 0xffff } else { 0xff };
        let units = (0..size.unwrap_or(LONGEST_TEXT)).map_while(|index| self.read(place, 1, index));
        let units: Vec<_> = units.map(|unit| unit as u16 & mask).take_while(|&unit| unit != 0).collect();
        String::from_utf16_lossy(&units)
    }

    pub fn check(&self, key: &str, expected: &Value) -> Result<(), String> {
        let float = self.as_held(key, expected);
        let (expected, found) = (float.as_ref().unwrap_or(expected), self.observe(key, expected)?);
        let Some(difference) = self.difference(expected, &found)? else { return Ok(()) };
        let (name, both) = (self.name(key), format!("\n  expected {expected}\n  found    {found}"));
        // The way down a long list is one step many times over.
        let steps = difference.path.chunk_by(|a, b| a == b).rev().map(|run| match run.len() {
            ..=3 => format!("[{}]", run[0]).repeat(run.len()),
            times => format!("([{}] {times} times)", run[0]),
        });
        let path: String = steps.collect();
        Err(match (difference.expected, difference.found) {
            (Value::Array(..), Value::Array(..)) => {
                format!("{name}{path} is wrong from index {}:{both}", difference.index)
            }
            _ if path.is_empty() => format!("{name} should be {expected}, but is {found}"),
            (wanted, held) => format!("{name}{path} should be {wanted}, but is {held}:{both}"),
        })
    }

    fn difference<'v>(&self, expected: &'v Value, found: &'v Value) -> Result<Option<Difference<'v>>, String> {
        let close = |a: f64, b: f64, share: f64| {
            a == b || a.is_nan() && b.is_nan() || a.is_finite() && (a - b).abs() <= share * a.abs()
        };
        let index = match (expected, found) {
            (Value::Record(wanted), Value::Record(held)) => {
                for (index, (wanted, held)) in wanted.iter().zip(held).enumerate() {
                    if let Some(mut difference) = self.difference(wanted, held)? {
                        difference.path.push(index);
                        return Ok(Some(difference));
                    }
                }
                None
            }
            (Value::Pointer(wanted), Value::Pointer(held)) => return self.difference(wanted, held),
            (Value::Pointer(_), _) => Some(0),
            (Value::Float(a), Value::Float(b)) if close((*a).into(), (*b).into(), SINGLE_TOLERANCE) => None,
            (Value::Double(a), Value::Double(b)) if close(*a, *b, DOUBLE_TOLERANCE) => None,
            _ => {
                let ((bytes, wanted), (_, held)) = (self.numbers(expected)?, self.numbers(found)?);
                let at = |numbers: &[i32], index: usize| numbers.get(index).map(|&it| self.layout.cut(it, bytes));
                (0..wanted.len()).find(|&index| at(&wanted, index) != at(&held, index))
            }
        };
        Ok(index.map(|index| Difference { path: Vec::new(), expected, found, index }))
    }
}
