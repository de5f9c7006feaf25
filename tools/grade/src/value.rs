//! What a case puts into, or expects of, a register or memory.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use toml_edit::InlineTable;

/// No region of guest memory is larger.
const LARGEST_FIELD: i64 = 4 << 20;
/// Each node of a linked list is a level of recursion.
const MOST_NODES: usize = 500;

const SHAPES: &str = "this is not a value\n\
    a value is a number, a string, a list of values, or a table with one key\n\
    the keys are `byte`, `half`, `double`, `bytes`, `halves`, `space`, `address`, `to`, `linked`, `kept` and `text`, \
    which may have a `size` too";

/// A value as TOML has it.
#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "a value is a number, a string, a list or a table")]
pub enum Written {
    Integer(i64),
    Float(f64),
    String(String),
    List(Vec<Written>),
    Table(BTreeMap<String, Written>),
}

/// Sizes are in bytes. In MARIE, every number and character takes a word.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A whole number of this size.
    Whole(u32, i32),
    Float(f32),
    Double(f64),
    /// The address of a label or a block.
    Address(String),
    /// What an earlier call left, by the name that `keep` gave it.
    Kept(String),
    /// Whole numbers of this size each.
    Array(u32, Vec<i32>),
    /// Characters and a zero. With a size, it is padded with zeros, or has none if it fills the field, as in C.
    Text(String, Option<u32>),
    /// Zeros when given, and anything when expected.
    Space(u32),
    /// Fields, laid out as those of a C structure.
    Record(Vec<Value>),
    Pointer(Box<Value>),
}

/// A number of `bytes` bytes, signed or not.
fn whole(written: &Written, bytes: u32) -> Result<i32, &'static str> {
    let (&Written::Integer(number), bits) = (written, 8 * bytes) else { return Err("a whole number is needed here") };
    (-(1 << (bits - 1))..1 << bits).contains(&number).then_some(number as i32).ok_or("this number does not fit")
}

fn size(written: &Written) -> Result<u32, &'static str> {
    match written {
        &Written::Integer(size @ 0..=LARGEST_FIELD) => Ok(size as u32),
        _ => Err("a size is a whole number from 0 to 4194304"),
    }
}

impl Value {
    pub const WORD: Self = Self::Whole(4, 0);

    pub fn new(written: &Written) -> Result<Self, &'static str> {
        use Written::*;
        let array = |bytes, items: &[Written]| {
            items.iter().map(|item| whole(item, bytes)).collect::<Result<_, _>>().map(|items| Self::Array(bytes, items))
        };
        let field =
            |item: &Written| Self::new(item).map(|it| if matches!(item, String(_)) { it.pointer() } else { it });
        let entries: Vec<_> = match written {
            Integer(_) => return Ok(Self::Whole(4, whole(written, 4)?)),
            Float(number) => return Ok(Self::Float(*number as f32)),
            String(text) => return Ok(Self::Text(text.clone(), None)),
            List(items) if items.iter().all(|item| matches!(item, Integer(_))) => return array(4, items),
            List(items) => return items.iter().map(field).collect::<Result<_, _>>().map(Self::Record),
            Table(table) => table.iter().map(|(key, value)| (key.as_str(), value)).collect(),
        };
        Ok(match entries[..] {
            [("byte", number)] => Self::Whole(1, whole(number, 1)?),
            [("half", number)] => Self::Whole(2, whole(number, 2)?),
            [("bytes", List(items))] => array(1, items)?,
            [("halves", List(items))] => array(2, items)?,
            [("double", Float(number))] => Self::Double(*number),
            [("double", Integer(number))] => Self::Double(*number as f64),
            [("address", String(label))] => Self::Address(label.clone()),
            [("address", number @ Integer(_))] => Self::Address(format!("{:#x}", whole(number, 4)?)),
            [("kept", String(name))] => Self::Kept(name.clone()),
            [("space", bytes)] => Self::Space(size(bytes)?),
            [("to", target)] => Self::new(target)?.pointer(),
            [("linked", List(items))] if items.len() > MOST_NODES => return Err("a list has at most 500 nodes"),
            [("linked", List(items))] => {
                let link = |next, item| field(item).map(|item| Self::Record(vec![item, next]).pointer());
                items.iter().rev().try_fold(Self::WORD, link)?
            }
            [("text", String(text))] => Self::Text(text.clone(), None),
            [("size", bytes), ("text", String(text))] => match size(bytes)? {
                size if text.encode_utf16().count() > size as usize => return Err("this text is longer than its size"),
                size => Self::Text(text.clone(), Some(size)),
            },
            _ => return Err(SHAPES),
        })
    }

    pub fn pointer(self) -> Self {
        Self::Pointer(Box::new(self))
    }

    /// Whether a register holds its address, not the value itself.
    pub fn is_indirect(&self) -> bool {
        matches!(self, Self::Array(..) | Self::Text(..) | Self::Space(_) | Self::Record(_))
    }

    /// The names of the results of earlier calls that it uses.
    pub fn kept_names(&self) -> Vec<&str> {
        match self {
            Self::Kept(name) => vec![name],
            Self::Record(fields) => fields.iter().flat_map(Self::kept_names).collect(),
            Self::Pointer(target) => target.kept_names(),
            _ => Vec::new(),
        }
    }

    /// The items of a linked list, if this is one: null, or a pointer to an item and such a list.
    fn nodes(&self) -> Option<Vec<&Self>> {
        let (mut items, mut rest) = (Vec::new(), self);
        while let Self::Pointer(node) = rest {
            let Self::Record(fields) = &**node else { return None };
            let [item, next] = &fields[..] else { return None };
            items.push(item);
            rest = next;
        }
        (*rest == Self::WORD).then_some(items)
    }

    pub fn to_toml(&self) -> toml_edit::Value {
        let field = |field: &Self| match field {
            Self::Text(text, None) => table("text", text),
            Self::Pointer(target) if matches!(**target, Self::Text(_, None)) => target.to_toml(),
            _ => field.to_toml(),
        };
        let list = |items: &[i32]| items.iter().map(|&item| i64::from(item)).collect::<toml_edit::Value>();
        match self {
            Self::Whole(1, number) => table("byte", i64::from(*number)),
            Self::Whole(2, number) => table("half", i64::from(*number)),
            Self::Whole(_, number) => i64::from(*number).into(),
            // By way of its shortest digits, so that 0.1 stays 0.1.
            Self::Float(number) => number.to_string().parse().unwrap_or(f64::NAN).into(),
            Self::Double(number) => table("double", *number),
            Self::Address(label) => table("address", label),
            Self::Kept(name) => table("kept", name),
            Self::Text(text, None) => text.into(),
            Self::Text(text, Some(size)) => {
                InlineTable::from_iter([("text", toml_edit::Value::from(text)), ("size", i64::from(*size).into())])
                    .into()
            }
            Self::Space(size) => table("space", i64::from(*size)),
            Self::Array(1, items) => table("bytes", list(items)),
            Self::Array(2, items) => table("halves", list(items)),
            Self::Array(_, items) => list(items),
            Self::Record(fields) => fields.iter().map(field).collect(),
            Self::Pointer(target) => match self.nodes() {
                Some(items) => table("linked", items.into_iter().map(field).collect::<toml_edit::Value>()),
                None => table("to", target.to_toml()),
            },
        }
    }
}

fn table(key: &str, value: impl Into<toml_edit::Value>) -> toml_edit::Value {
    InlineTable::from_iter([(key, value.into())]).into()
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole(_, number) => write!(out, "{number}"),
            Self::Float(number) => write!(out, "{number:?}"),
            Self::Double(number) => write!(out, "{number:?}"),
            Self::Address(label) => write!(out, "the address of {label}"),
            Self::Kept(name) => write!(out, "the value kept as {name}"),
            Self::Array(_, items) => write!(out, "{items:?}"),
            Self::Text(text, _) => write!(out, "{text:?}"),
            Self::Space(_) => write!(out, "_"),
            Self::Record(fields) => {
                write!(out, "[{}]", fields.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Pointer(target) => write!(out, "-> {target}"),
        }
    }
}
