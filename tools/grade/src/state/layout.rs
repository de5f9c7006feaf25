//! How many addresses a value takes, and where its fields lie.

use crate::value::Value;

/// What an address stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// MIPS: each number is aligned to its size, as the data directives and C have it.
    Bytes,
    /// MARIE: each number and character is one word.
    Words,
}

impl Layout {
    /// How many addresses a number of `bytes` bytes takes.
    fn stride(self, bytes: u32) -> u32 {
        if self == Self::Words { 1 } else { bytes }
    }

    /// What is left of `number` when it is stored and read back.
    pub fn cut(self, number: i32, bytes: u32) -> i32 {
        let spare = if self == Self::Words { 16 } else { 32 - 8 * bytes };
        number << spare >> spare
    }

    pub fn alignment(self, value: &Value) -> u32 {
        self.stride(match value {
            Value::Whole(bytes, _) | Value::Array(bytes, _) => *bytes,
            Value::Text(..) | Value::Space(_) => 1,
            Value::Double(_) => 8,
            Value::Record(fields) => fields.iter().map(|field| self.alignment(field)).max().unwrap_or(1),
            Value::Float(_) | Value::Address(_) | Value::Kept(_) | Value::Pointer(_) => 4,
        })
    }

    /// A size too large to count is too large for any memory, so the sums saturate.
    pub fn size(self, value: &Value) -> u32 {
        match value {
            Value::Array(bytes, items) => self.stride(*bytes) * items.len() as u32,
            Value::Text(_, Some(size)) | Value::Space(size) => *size,
            Value::Text(text, None) => text.encode_utf16().count() as u32 + 1,
            Value::Double(_) => 2 * self.stride(4),
            Value::Record(fields) => {
                let end = self.offsets(fields).last().map_or(0, |(at, last)| at.saturating_add(self.size(last)));
                round_up(end, self.alignment(value))
            }
            _ => self.alignment(value),
        }
    }

    pub fn offsets(self, fields: &[Value]) -> impl Iterator<Item = (u32, &Value)> {
        fields.iter().scan(0, move |end, field| {
            let start = round_up(*end, self.alignment(field));
            *end = start.saturating_add(self.size(field));
            Some((start, field))
        })
    }
}

fn round_up(size: u32, multiple: u32) -> u32 {
    size.checked_next_multiple_of(multiple).unwrap_or(u32::MAX)
}
