//! Turns plain data into bytes and back, so that an executable can carry its image and settings.
//!
//! Only the same build of mariner reads what it wrote, so the format has no version.

use std::collections::BTreeMap;

use super::*;

pub trait Codec: Sized {
    fn encode(&self, out: &mut Vec<u8>);

    /// Takes a value from the front of `bytes`.
    fn decode(bytes: &mut &[u8]) -> Option<Self>;
}

/// Implements [`Codec`] for a struct by listing all its fields, or for an enum without data by listing its variants.
#[macro_export]
macro_rules! codec {
    (struct $name:ty { $($field:tt),* }) => {
        impl $crate::image::Codec for $name {
            fn encode(&self, out: &mut Vec<u8>) {
                $($crate::image::Codec::encode(&self.$field, out);)*
            }

            fn decode(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::image::Codec::decode(bytes)?),* })
            }
        }
    };
    (enum $name:ty { $($variant:ident),* }) => {
        impl $crate::image::Codec for $name {
            fn encode(&self, out: &mut Vec<u8>) {
                out.push(match self { $(Self::$variant)|* => *self as u8 });
            }

            fn decode(bytes: &mut &[u8]) -> Option<Self> {
                let tag = <u8 as $crate::image::Codec>::decode(bytes)?;
                [$(Self::$variant),*].into_iter().find(|variant| *variant as u8 == tag)
            }
        }
    };
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Codec for $integer {
            fn encode(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            fn decode(bytes: &mut &[u8]) -> Option<Self> {
                let (value, rest) = bytes.split_first_chunk()?;
                *bytes = rest;
                Some(Self::from_le_bytes(*value))
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, i64);

impl Codec for bool {
    fn encode(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }

    fn decode(bytes: &mut &[u8]) -> Option<Self> {
        u8::decode(bytes).map(|byte| byte != 0)
    }
}

impl<T: Codec> Codec for Option<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        self.is_some().encode(out);
        self.iter().for_each(|value| value.encode(out));
    }

    fn decode(bytes: &mut &[u8]) -> Option<Self> {
        if bool::decode(bytes)? { T::decode(bytes).map(Some) } else { Some(None) }
    }
}

fn encode_slice<T: Codec>(items: &[T], out: &mut Vec<u8>) {
    (items.len() as u32).encode(out);
    items.iter().for_each(|item| item.encode(out));
}

impl<T: Codec> Codec for Vec<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        encode_slice(self, out);
    }

    fn decode(bytes: &mut &[u8]) -> Option<Self> {
        let length = u32::decode(bytes)? as usize;
        let mut items = Vec::with_capacity(length.min(bytes.len()));
        for _ in 0..length {
            items.push(T::decode(bytes)?);
        }
        Some(items)
    }
}

impl Codec for String {
    fn encode(&self, out: &mut Vec<u8>) {
        encode_slice(self.as_bytes(), out);
    }

    fn decode(bytes: &mut &[u8]) -> Option<Self> {
        let length = u32::decode(bytes)? as usize;
        str::from_utf8(bytes.split_off(..length)?).ok().map(Into::into)
    }
}

impl Codec for BTreeMap<Address, Address> {
    fn encode(&self, out: &mut Vec<u8>) {
        self.iter().flat_map(|(&key, &value)| [key, value]).collect::<Vec<_>>().encode(out);
    }

    fn decode(bytes: &mut &[u8]) -> Option<Self> {
        let mut map = Self::new();
        for pair in Vec::<Address>::decode(bytes)?.chunks_exact(2) {
            map.insert(pair[0], pair[1]);
        }
        Some(map)
    }
}

impl Codec for Symbols {
    fn encode(&self, out: &mut Vec<u8>) {
        encode_slice(self.all(), out);
    }

    fn decode(bytes: &mut &[u8]) -> Option<Self> {
        Vec::decode(bytes).map(Self::new)
    }
}

impl Codec for Program {
    fn encode(&self, out: &mut Vec<u8>) {
        matches!(self, Self::Mips(_)).encode(out);
        match self {
            Self::Mips(program) => program.encode(out),
            Self::Marie(program) => program.encode(out),
        }
    }

    fn decode(bytes: &mut &[u8]) -> Option<Self> {
        Some(if bool::decode(bytes)? { Self::Mips(Codec::decode(bytes)?) } else { Self::Marie(Codec::decode(bytes)?) })
    }
}

codec! { enum IoMode { Dec, Hex, Oct, Bin, Char } }
codec! { enum MemoryConfig { Default, CompactData, CompactText } }
codec! { enum SymbolKind { Code, Data } }
codec! { struct Address { 0 } }
codec! { struct FileId { 0 } }
codec! { struct Segment<u8> { start, contents } }
codec! { struct Segment<u32> { start, contents } }
codec! { struct MipsSettings { memory_config, delayed_branching, self_modifying, spim } }
codec! { struct MipsProgram { text, data, entry, far_branches, settings } }
codec! { struct MarieProgram { origin, words, input, output } }
codec! { struct Symbol { name, address, kind, size, global, file } }
codec! { struct SourceFile { name, text } }
codec! { struct Span { file, line, column, length } }
codec! { struct Origin { address, size, span, macro_call, is_data } }
codec! { struct SourceMap { files, origins } }
codec! { struct Image { program, symbols, source_map } }

impl Image {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.encode(&mut bytes);
        bytes
    }

    pub fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        Self::decode(&mut bytes).filter(|_| bytes.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_comes_back_whole_or_not_at_all() {
        let (address, file) = (Address(0x0040_0000), FileId(0));
        let span = Span { file, line: 1, column: 7, length: 3 };
        let symbol = Symbol { name: "main".into(), address, kind: SymbolKind::Code, size: 0, global: true, file };
        let image = Image {
            program: Program::Mips(MipsProgram {
                text: vec![Segment { start: address, contents: vec![0, 12] }],
                data: vec![Segment { start: Address(0x1001_0000), contents: vec![1, 2, 3] }],
                entry: address,
                far_branches: [(address, address.offset(4))].into(),
                settings: MipsSettings { memory_config: MemoryConfig::CompactText, spim: true, ..Default::default() },
            }),
            symbols: Symbols::new(vec![symbol]),
            source_map: SourceMap {
                files: vec![SourceFile { name: "é.asm".into(), text: "main: nop\n".into() }],
                origins: vec![Origin { address, size: 4, span, macro_call: Some(span), is_data: false }],
            },
        };
        let bytes = image.to_bytes();
        assert_eq!(Image::from_bytes(&bytes), Some(image));
        assert!((0..bytes.len()).all(|length| Image::from_bytes(&bytes[..length]).is_none()));
    }
}
