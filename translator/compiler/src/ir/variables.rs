//! The guest's registers and the step counters, each of which has a slot in the register file, and sets of them.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use mariner_runtime::driver::CLASS_COUNT;
use mariner_runtime::mips::{Register, RegisterSet};

/// A guest register by its index, or one of the constants below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable(pub u8);

impl Variable {
    /// The guest address that a function is entered at, or that an indirect jump leads to.
    pub const TARGET: Self = Self(Register::COUNT as u8);
    /// The address of the last indirect jump, for the runtime's messages.
    pub const JUMPED_FROM: Self = Self(Self::TARGET.0 + 1);
    /// Counts instructions down.
    pub const FUEL: Self = Self(Self::TARGET.0 + 2);
    /// The fields of a process's `Thread`. They are read and written in place, and never kept in host registers.
    pub const THREAD_POINTER: Self = Self::class_counter(CLASS_COUNT as u8);
    pub const FLOAT_STATUS: Self = Self(Self::THREAD_POINTER.0 + 1);
    pub const LINK: Self = Self(Self::THREAD_POINTER.0 + 2);

    /// Counts the instructions of one class down.
    pub const fn class_counter(class: u8) -> Self {
        Self(Self::FUEL.0 + 1 + class)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn is_counter(self) -> bool {
        Self::FUEL.0 <= self.0 && self.0 < Self::THREAD_POINTER.0
    }
}

impl From<Register> for Variable {
    fn from(register: Register) -> Self {
        Self(register.index() as u8)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variables(pub u128);

impl Variables {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self(u128::MAX);
    pub const GENERAL: Self = Self(0xffff_fffe);
    pub const FLOATS: Self = Self(0xffff_ffff << 32);
    /// Not guest state, and so stored in the register file only where lifting says so.
    pub const NOTES: Self = Self(1 << Variable::JUMPED_FROM.0 | 1 << Variable::TARGET.0);
    const EVEN_FLOATS: u128 = 0x5555_5555 << 32;

    pub fn of(variable: impl Into<Variable>) -> Self {
        Self(1 << variable.into().0)
    }

    pub const fn contains(self, variable: Variable) -> bool {
        self.0 >> variable.0 & 1 != 0
    }

    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn iter(self) -> impl Iterator<Item = Variable> {
        RegisterSet(self.0).iter().map(Variable::from)
    }

    /// With both halves of each double of which it holds one.
    pub const fn with_whole_pairs(self) -> Self {
        let pairs = (self.0 | self.0 >> 1) & Self::EVEN_FLOATS;
        Self(self.0 | pairs | pairs << 1)
    }
}

impl From<RegisterSet> for Variables {
    fn from(registers: RegisterSet) -> Self {
        Self(registers.0)
    }
}

impl FromIterator<Variable> for Variables {
    fn from_iter<I: IntoIterator<Item = Variable>>(variables: I) -> Self {
        variables.into_iter().fold(Self::EMPTY, |set, variable| set | Self::of(variable))
    }
}

impl BitOr for Variables {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Variables {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Variables {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Variables {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
