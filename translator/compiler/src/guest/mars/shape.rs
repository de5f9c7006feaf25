//! What value analysis can know of a register: enough to tell where an address came from.

use mariner_runtime::image::Address;

use super::code::Code;

/// Smaller numbers are taken for counts and offsets.
const LOWEST_ADDRESS: u32 = 0x1000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shape {
    Constant(u32),
    /// A multiple of this.
    Scaled(i32),
    /// Loaded from the array or variable that starts here.
    Element(u32),
    #[default]
    Unknown,
    /// A constant on one path, and unknown on another or after a call.
    Maybe(u32),
    /// The procedure's return address.
    Link,
    /// One of several numbers.
    Many,
    /// `base` plus a multiple of `stride`.
    Indexed {
        base: u32,
        stride: i32,
    },
    /// One of several addresses of code.
    Label,
}

impl Shape {
    pub fn number(self) -> Option<u32> {
        match self {
            Self::Constant(number) | Self::Maybe(number) => Some(number),
            _ => None,
        }
    }

    /// The address that it is, or that it is counted from.
    pub fn base(self) -> Option<u32> {
        if let Self::Indexed { base, .. } = self { Some(base) } else { self.number() }
    }

    pub fn doubted(self) -> Self {
        if let Self::Constant(number) = self { Self::Maybe(number) } else { self }
    }

    /// Whether the program seems to have made it to jump to.
    pub fn is_label(self, code: &Code) -> bool {
        match self {
            Self::Element(table) => code.table_targets(Address(table)).next().is_some(),
            _ => self == Self::Label || self.base().is_some_and(|base| code.text.is_code(base)),
        }
    }

    /// A constant of the same certainty as both, if both are constants.
    pub fn fold(self, other: Self, compute: impl Fn(u32, u32) -> u32) -> Option<Self> {
        let result = Self::Constant(compute(self.number()?, other.number()?));
        Some(if matches!((self, other), (Self::Constant(_), Self::Constant(_))) { result } else { result.doubted() })
    }

    pub fn plus(self, other: Self) -> Self {
        let stride = |shape| match shape {
            Self::Scaled(stride) | Self::Indexed { stride, .. } => Some(stride),
            _ => None,
        };
        match (self, other) {
            (same, Self::Constant(0)) | (Self::Constant(0), same) => same,
            _ if let Some(sum) = self.fold(other, u32::wrapping_add) => sum,
            (Self::Scaled(first), Self::Scaled(second)) => Self::Scaled(first.wrapping_add(second)),
            _ => {
                let base = self.base().unwrap_or(0).wrapping_add(other.base().unwrap_or(0));
                let stride = stride(self).or(stride(other));
                match stride {
                    _ if Self::is_address(base) => Self::Indexed { base, stride: stride.unwrap_or(4) },
                    Some(stride) => Self::Scaled(stride),
                    None => Self::Unknown,
                }
            }
        }
    }

    pub fn times(self, factor: u32) -> Self {
        match self {
            _ if let Some(product) = self.fold(Self::Constant(factor), u32::wrapping_mul) => product,
            Self::Scaled(stride) => Self::Scaled(stride.wrapping_mul(factor as i32)),
            _ => Self::Scaled(factor as i32),
        }
    }

    fn is_address(number: u32) -> bool {
        (number as i32).unsigned_abs() >= LOWEST_ADDRESS
    }

    /// What holds where two paths meet. This is no lattice's join: it keeps what is *possible*, since a wrong guess
    /// costs little and a missed address costs much. The rank never falls, so the analysis ends.
    pub fn meet_paths(self, other: Self, code: &Code) -> Self {
        let is_pointer = |shape: Self| shape == Self::Link || shape.is_label(code);
        let weakened = |shape| match shape {
            Self::Scaled(_) | Self::Element(_) => Self::Unknown,
            _ => Self::doubted(shape),
        };
        let merged = match (self.number(), other.number()) {
            _ if self == other => return self,
            (Some(first), Some(second)) if first == second => Self::Maybe(first),
            _ if self.base() != other.base() && is_pointer(self) && is_pointer(other) => Self::Label,
            (Some(first), Some(second)) if code.text.is_code(first) || code.text.is_code(second) => Self::Label,
            (Some(base), Some(_)) if Self::is_address(base) => Self::Indexed { base, stride: 4 },
            (Some(_), Some(_)) => Self::Many,
            _ if self.is_label(code) && matches!(self, Self::Element(_)) => Self::Label,
            _ => weakened(other),
        };
        if merged.rank() > weakened(self).rank() { merged } else { weakened(self) }
    }

    fn rank(self) -> u8 {
        match self {
            Self::Constant(_) | Self::Scaled(_) | Self::Element(_) => 0,
            Self::Unknown => 1,
            Self::Maybe(_) => 2,
            Self::Many => 3,
            Self::Link => 4,
            Self::Indexed { .. } => 5,
            Self::Label => 6,
        }
    }
}
