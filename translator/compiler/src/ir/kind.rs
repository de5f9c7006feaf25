//! What a node can compute or do.

use mariner_runtime::image::Address;
use mariner_runtime::native::MarkKind;

use super::{Local, Variable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    I16,
    I32,
    I64,
    /// A 64-bit count of steps. It is only ever lowered by constants, selected, tested and passed on.
    Counter,
    F32,
    F64,
}

impl Type {
    pub const fn bits(self) -> u32 {
        match self {
            Self::I16 => 16,
            Self::I32 | Self::F32 => 32,
            Self::I64 | Self::Counter | Self::F64 => 64,
        }
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// The low bits of `value`, sign-extended.
    pub const fn wrap(self, value: i64) -> i64 {
        value << (64 - self.bits()) >> (64 - self.bits())
    }

    /// The low bits of `value`, zero-extended.
    pub const fn unsigned(self, value: i64) -> u64 {
        (value as u64) << (64 - self.bits()) >> (64 - self.bits())
    }
}

/// A byte of guest memory, and some more after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub more: u16,
    pub area: Area,
}

impl Span {
    /// Much less than a page.
    pub const MOST: u16 = 1024;
}

/// Conversions give the node's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    SignExtend,
    ZeroExtend,
    Narrow,
    Bitcast,
    LeadingZeros,
    ReverseBytes,
    /// Whether the fuel has run out. It may say no for a bounded number of steps longer.
    FuelSpent,
    /// The byte at this index of the context's read-only table.
    Lookup,
    /// Whether, by that table, any byte of the span at this address is not ordinary memory.
    Unmapped(Span),
    FloatAbs,
    FloatNegate,
    Sqrt,
    Floor,
    Ceil,
    Nearest,
    Truncate,
    Resize,
    FromInteger,
    /// Truncates and saturates; NaN gives 0.
    ToInteger,
    /// Turns every NaN into Java's, as MARS does.
    CanonicalNan,
}

/// Integer arithmetic wraps, and shifts use the low bits of their amount.
/// A divisor is never 0, nor -1 if signed: the lifter branches round those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    RotateRight,
    Div,
    Rem,
    DivUnsigned,
    RemUnsigned,
    FloatAdd,
    FloatSub,
    FloatMul,
    FloatDiv,
}

impl Binary {
    pub const fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor)
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::FloatAdd | Self::FloatSub | Self::FloatMul | Self::FloatDiv)
    }

    pub const fn divides(self) -> bool {
        matches!(self, Self::Div | Self::Rem | Self::DivUnsigned | Self::RemUnsigned)
    }
}

/// Gives 0 or 1. `Below` and `Above` are unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compare {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Below,
    BelowOrEqual,
    Above,
    AboveOrEqual,
    FloatEqual,
    FloatLess,
    FloatLessOrEqual,
    /// Whether either is a NaN.
    FloatUnordered,
}

impl Compare {
    /// The opposite test, and the test with its operands exchanged. Float tests have neither here.
    const fn relatives(self) -> Option<(Self, Self)> {
        use Compare::*;
        Some(match self {
            Equal => (NotEqual, Equal),
            NotEqual => (Equal, NotEqual),
            Less => (GreaterOrEqual, Greater),
            LessOrEqual => (Greater, GreaterOrEqual),
            Greater => (LessOrEqual, Less),
            GreaterOrEqual => (Less, LessOrEqual),
            Below => (AboveOrEqual, Above),
            BelowOrEqual => (Above, AboveOrEqual),
            Above => (BelowOrEqual, Below),
            AboveOrEqual => (Below, BelowOrEqual),
            FloatEqual | FloatLess | FloatLessOrEqual | FloatUnordered => return None,
        })
    }

    pub const fn is_float(self) -> bool {
        self.relatives().is_none()
    }

    pub fn negated(self) -> Option<Self> {
        self.relatives().map(|(negated, _)| negated)
    }

    pub fn swapped(self) -> Option<Self> {
        self.relatives().map(|(_, swapped)| swapped)
    }
}

/// What is known of where an access lands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Area {
    Anywhere,
    /// Through `$sp` or `$fp`. Only a hint.
    Frame,
    /// Proved to miss every word that the program names by a constant address.
    Unnamed,
    /// Not the word at the address but its store mark, which no guest address reaches.
    Marks,
}

/// A guest memory access at `root + offset`, which wraps at 32 bits. The root is the node's first argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub offset: i32,
    pub bytes: u8,
    /// Whether a narrow load sign-extends.
    pub signed: bool,
    pub area: Area,
    /// The hardware checks the address. If steps are counted, the fuel is the node's last argument.
    pub may_fault: bool,
    /// The root as an unsigned number plus the offset is proved to stay within 32 bits. Were that wrong, the access
    /// would fault or go astray, but still not leave the guest's reservation.
    pub no_wrap: bool,
    /// Besides, the root is a left shift that loses no bits, so the host's addressing can do it.
    pub scales: bool,
}

impl Access {
    pub const fn new(offset: i32, bytes: u8, area: Area) -> Self {
        Self { offset, bytes, signed: false, area, may_fault: false, no_wrap: false, scales: false }
    }

    /// The same access, once `distance` has been taken out of its root. What was proved of the old root is lost.
    pub const fn moved_by(self, distance: i64) -> Self {
        let (offset, stays) = (self.offset.wrapping_add(distance as i32), distance == 0);
        Self { offset, no_wrap: self.no_wrap && stays, scales: self.scales && stays, ..self }
    }

    /// Whether two accesses through one root share a byte.
    pub const fn overlaps(self, other: Self) -> bool {
        let distance = other.offset.wrapping_sub(self.offset);
        distance < self.bytes as i32 && distance > -(other.bytes as i32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MemoryUse {
    None,
    Reads,
    Writes,
}

/// Functions give the guest address at which they stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    /// The function that is entered at this guest address.
    Direct(Address),
    /// The function that the table of entries has for the guest address in the first argument. It follows the standard
    /// convention.
    Indirect,
    /// The syscall, Input or Output at the guest address in the argument. Gives 0 if translated code can go on.
    Service(MemoryUse),
    /// Gives a process's float status.
    ReadFloatStatus,
    /// Sets it to the argument, and gives 0 if translated code can go on.
    WriteFloatStatus,
}

impl Callee {
    pub const fn is_guest_code(self) -> bool {
        matches!(self, Self::Direct(_) | Self::Indirect)
    }

    pub const fn memory_use(self) -> MemoryUse {
        match self {
            Self::Service(memory) => memory,
            Self::ReadFloatStatus | Self::WriteFloatStatus => MemoryUse::None,
            Self::Direct(_) | Self::Indirect => MemoryUse::Writes,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Const(i64),
    Param,
    Unary(Unary),
    Binary(Binary),
    Compare(Compare),
    Select,
    /// Whether a signed `Add` or `Sub` of its two arguments overflows.
    Overflows(Binary),
    /// Gives its argument, and stays where it is. So what is computed from it is neither hoisted nor merged.
    Pin,
    Get(Local),
    Set(Local),
    /// Stands for spills or reloads until lifting has seen the whole function.
    Placeholder(u32),
    /// Reads a guest register from the register file in the context, or writes it there.
    Reload(Variable),
    Spill(Variable),
    Load(Access),
    Store(Access),
    /// Ends the program if its first argument is not zero. Then come two details of the fault, and perhaps the fuel.
    Check(MarkKind),
    Call(Callee),
    /// A result of the call in its argument.
    Result(u8),
    /// Whether the host's stack is nearly used up, or a signal has arrived.
    PastStackLimit,
    /// Whether a signal has arrived.
    SignalDue,
    /// Notes that the native frame of the guest call at the address in its argument is being unwound.
    RecordCall,
}

impl Kind {
    /// Depends on its arguments alone and does nothing else.
    pub const fn is_pure(self) -> bool {
        matches!(self, Self::Unary(_) | Self::Binary(_) | Self::Compare(_) | Self::Select | Self::Overflows(_))
    }

    /// Must run even if nothing uses it.
    pub const fn has_effect(self) -> bool {
        match self {
            Self::Load(access) => access.may_fault,
            Self::Set(_) | Self::Spill(_) | Self::Store(_) | Self::Check(_) | Self::Call(_) | Self::RecordCall => true,
            _ => false,
        }
    }

    pub const fn access(self) -> Option<Access> {
        match self {
            Self::Load(access) | Self::Store(access) => Some(access),
            _ => None,
        }
    }
}
