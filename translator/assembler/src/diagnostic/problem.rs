//! Everything that can be wrong with a source file, as data.

use mariner_runtime::image::{Address, Span};

use crate::source::ReadError;

#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    Warning(Warning),

    // Files.
    Unreadable {
        path: String,
        cause: ReadError,
    },
    IncludedTwice {
        path: String,
    },
    PastLimit(Limit),
    NoFiles,
    SeveralMarieFiles,
    BadSetting {
        flag: String,
        choices: String,
    },
    BadDump {
        path: String,
        line: Option<usize>,
    },
    DumpTooLarge {
        path: String,
        words: usize,
        room: usize,
    },

    // MIPS tokens.
    BadToken {
        text: String,
        typo: Typo,
    },

    // Labels.
    UndefinedLabel {
        name: String,
        near: Option<String>,
    },
    LocalToOtherFile {
        name: String,
        defined: Span,
    },
    DuplicateLabel {
        name: String,
        first: Span,
    },
    DuplicateGlobal {
        name: String,
        first: Span,
    },
    UndefinedGlobal {
        name: String,
        near: Option<String>,
    },
    MissingColon {
        name: String,
    },
    SecondLabel,
    NoMain,

    // Compilers' assembly.
    /// Position-independent code, or a section that the C library's start-up code must handle.
    NeedsLinker {
        what: String,
    },
    LibraryCall {
        name: String,
    },
    FarFromGlobalPointer {
        name: String,
    },
    LongInDelaySlot {
        words: usize,
    },
    BranchTooFar {
        name: String,
    },

    // MIPS instructions.
    UnknownInstruction {
        name: String,
        near: Option<String>,
        alone: bool,
    },
    /// `forms` are examples; `mars_column` is where MARS, which compares with its first form only, would point.
    BadOperands {
        mnemonic: String,
        mismatch: Box<Mismatch>,
        forms: Vec<String>,
        mars_column: u32,
    },
    PseudoForbidden {
        mnemonic: String,
    },
    NoNextRegister {
        mnemonic: String,
    },
    JumpTooFar {
        name: String,
    },
    BadTextAddress(Address),
    TextOverlap {
        address: Address,
        first: Span,
    },

    // Directives.
    DataInText {
        directive: String,
    },
    DirectiveUsage {
        directive: String,
        usage: &'static str,
    },
    BadValue {
        text: String,
        directive: &'static str,
        wanted: &'static str,
    },
    ReservedName {
        name: String,
    },
    BadRepeat,
    SignAfterName,
    BadDataAddress(Address),

    // Macros and `.eqv`.
    EqvRedefined {
        name: String,
        first: Span,
    },
    EqvCycle {
        name: String,
    },
    UnclosedMacro,
    NestedMacro {
        outer: Span,
    },
    StrayEndMacro,
    RecursiveMacro {
        name: String,
    },
    UnknownParameter {
        name: String,
        near: Option<String>,
    },
    ArgumentCount {
        name: String,
        given: usize,
        taken: usize,
        defined: Span,
    },
    MacroUsedEarly {
        name: String,
    },

    // MARIE.
    ColonLabel {
        name: String,
    },
    MissingComma {
        name: String,
    },
    BadMarieLabel {
        name: String,
    },
    MarieComment {
        marker: char,
    },
    MissingOperand {
        mnemonic: &'static str,
    },
    UnwantedOperand {
        mnemonic: &'static str,
        operand: String,
    },
    ExtraOperand {
        mnemonic: &'static str,
    },
    BadAddress {
        text: String,
    },
    MisplacedOrigin,
    MemoryFull,

    /// A mistake in a test suite. Each line after the first is a piece of help.
    Suite(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Warning {
    // Accepted here, refused by the reference.
    ByteOrderMark,
    SignTakenForExponent { label: String },
    LabelMinusOffset { label: String, offset: i32 },
    ShortSwrAddress,
    HexWithoutDigit { text: String },

    // MARS warns too. A value that fits when unsigned is no mistake, so only `mariner mars` mentions it.
    UnknownDirective { name: String, near: Option<String> },
    Truncated { text: String, bits: u32, kept: u32, fits_unsigned: bool },

    // MARS is silent.
    InstructionInData,
    LineDropped,
    UnclosedString,
    UnknownEscape(char),
    WideCharacter(char),
    Octal { text: String, value: i32 },
    NoDelaySlots,
    AmbiguousOctal { text: String, decimal: i32, octal: i32 },
    NumberAsAddress { mnemonic: String, value: i32, loads: bool },
    OddDouble { register: String },
    WideFlag(i32),
    JumpToData { name: String },
    LabelOnInclude,
    EmptyEqv,
    MainNotFirst { start: String },

    // MARIE.js is silent.
    OddSkipcond { operand: u16 },
    OperandIgnored,
}

/// What a token that means nothing was probably meant to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Typo {
    ForeignComment,
    CurlyQuote,
    OddSpace(char),
    LookAlike { found: char, meant: char },
    Character,
    BinaryNumber,
    Number,
    Assignment,
    Brackets,
    Stray(char),
}

/// Why operands fit no form of their instruction.
#[derive(Clone, Debug, PartialEq)]
pub enum Mismatch {
    Count { given: usize, taken: Vec<usize> },
    Kind { found: String, wanted: Vec<&'static str> },
    Range { value: i32, least: i32, most: i32 },
    NoSuchRegister { name: String, near: Option<String> },
    Malformed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    SourceBytes,
    Lines,
    Files,
    IncludeDepth,
    ExpansionDepth,
    ExpansionBytes,
    TokensInALine,
    Labels,
    RepeatCount,
    DataBytes,
}

impl From<Warning> for Problem {
    fn from(warning: Warning) -> Self {
        Self::Warning(warning)
    }
}

impl From<Limit> for Problem {
    fn from(limit: Limit) -> Self {
        Self::PastLimit(limit)
    }
}

impl Problem {
    /// Whether only `mariner mars` prints it.
    pub fn is_quiet(&self) -> bool {
        matches!(self, Self::Warning(Warning::Truncated { fits_unsigned: true, .. }))
    }
}

impl Problem {
    /// The mistyped word, and the one that most likely belongs in its place.
    pub fn correction(&self) -> Option<(&str, String)> {
        let (name, near) = match self {
            Self::MissingColon { name } => return Some((name, format!("{name}:"))),
            Self::UndefinedLabel { name, near }
            | Self::UndefinedGlobal { name, near }
            | Self::UnknownInstruction { name, near, .. }
            | Self::UnknownParameter { name, near }
            | Self::Warning(Warning::UnknownDirective { name, near }) => (name, near),
            Self::BadOperands { mismatch, .. } if let Mismatch::NoSuchRegister { name, near } = &**mismatch => {
                (name, near)
            }
            _ => return None,
        };
        // For another processor's mnemonic, the advice is an example of whole lines.
        Some((name, near.clone().filter(|near| !near.contains(' '))?))
    }
}
