//! The guest's registers and the step counters, each of which has a slot in the register file, and sets of them.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use mariner_runtime::mips::{Register, RegisterSet};
use mariner_runtime::native::{CLASS_COUNT, FIRST_COUNTER, JUMPED_FROM, OUT_OF_STACK};

/// A register's index, a counter, or one of the notes that follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable(pub u8);

impl Variable {
    /// Notes that translated code only writes, for the runtime.
    pub const JUMPED_FROM: Self = Self(JUMPED_FROM as u8);
    pub const OUT_OF_STACK: Self = Self(OUT_OF_STACK as u8);
    /// Counts instructions down.
    pub const FUEL: Self = Self(FIRST_COUNTER as u8);

    /// The guest address that an indirect jump leads to, or at which a function with several entries is entered.
    /// Its slot also takes the address that `lwl` and its relatives name.
    pub const TARGET: Self = Self::class_counter(CLASS_COUNT as u8);

    /// The fields of a process's `Thread`. They are read and written in place, and never kept in host registers.
    pub const THREAD_POINTER: Self = Self(Self::TARGET.0 + 1);
    pub const FLOAT_STATUS: Self = Self(Self::TARGET.0 + 2);
    pub const LINK: Self = Self(Self::TARGET.0 + 3);

    /// Counts the instructions of one class down.
    pub const fn class_counter(class: u8) -> Self {
        Self(Self::FUEL.0 + 1 + class)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn is_counter(self) -> bool {
        Self::FUEL.0 <= self.0 && self.0 < Self::TARGET.0
    }
}

impl From<Register> for Variable {
    fn from(register: Register) -> Self {
        Self(register.index() as u8)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variables(pub u128);

impl Variables {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self(u128::MAX);
    pub const GENERAL: Self = Self(0xffff_fffe);
    pub const FLOATS: Self = Self(0xffff_ffff << 32);
    /// What is spilled only where lifting says so.
    pub const NOTES: Self =
        Self(1 << Variable::JUMPED_FROM.0 | 1 << Variable::OUT_OF_STACK.0 | 1 << Variable::TARGET.0);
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
