//! What the page is answered. A test writes these types and the requests as TypeScript, in web/src/machine/wire.ts.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Isa {
    Mips,
    Marie,
}

/// Lines and columns count from 1. Columns and lengths are in code points.
#[derive(Serialize, TS)]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub length: u32,
}

#[derive(Serialize, TS)]
pub struct Remark {
    pub place: Place,
    pub remark: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// An error in the source, a fault, or a finding of the strict checks.
#[derive(Serialize, TS)]
pub struct Message {
    pub severity: Severity,
    pub title: String,
    /// The first is the message's own.
    pub places: Vec<Remark>,
    pub notes: Vec<String>,
    pub help: Vec<String>,
}

#[derive(Serialize, TS)]
#[serde(untagged)]
pub enum Decoded {
    Text { includes: Vec<String> },
    Refused { error: String },
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Label {
    pub name: String,
    pub is_data: bool,
    pub definition: Place,
    pub uses: Vec<Place>,
}

#[derive(Serialize, TS)]
pub struct Analysis {
    pub isa: Isa,
    pub messages: Vec<Message>,
    pub labels: Vec<Label>,
    pub unused: Vec<Unused>,
}

/// A source file that is no part of the program, with what is wrong with it when it is assembled alone.
#[derive(Serialize, TS)]
pub struct Unused {
    pub name: String,
    pub messages: Vec<Message>,
}

/// What `mariner explain` says of a name.
#[derive(Serialize, TS)]
pub struct Entry {
    pub name: String,
    pub aliases: Vec<String>,
    pub kind: String,
    pub meaning: String,
    pub forms: Vec<String>,
    pub example: Vec<String>,
    pub expansion: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct Region {
    pub name: &'static str,
    pub first: u32,
    pub last: u32,
    /// Where a view of it begins.
    pub start: u32,
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Contents {
    Code,
    Text,
    Bytes,
    Halves,
    Floats,
    Doubles,
    Data,
}

#[derive(Serialize, TS)]
pub struct Extent {
    pub name: String,
    pub address: u32,
    pub size: u32,
    pub holds: Contents,
}

/// What stays the same during a run.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Loaded {
    pub isa: Isa,
    pub regions: Vec<Region>,
    pub symbols: Vec<Extent>,
    /// Instructions a second, if the program's comment sets them.
    pub speed: Option<u64>,
    pub has_display: bool,
    /// Whether a `mariner:` comment connects the Digital Lab Sim, so that no setting can disconnect it.
    pub demands_lab: bool,
    pub warnings: Vec<String>,
}

#[derive(Default, Serialize, TS)]
pub struct Progress {
    pub steps: u64,
    /// Milliseconds until the next slice, unless the move is over or needs the user.
    pub rest: Option<u64>,
}

#[derive(Serialize, TS)]
pub struct Word {
    pub address: u32,
    pub word: u32,
    pub text: String,
    pub label: Option<String>,
    /// In a listing: the statement that begins here, after its line's number.
    pub source: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Group {
    Integer,
    Float,
    Control,
}

#[derive(Serialize, TS)]
pub struct Register {
    pub name: String,
    pub group: Group,
    pub bits: u64,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub name: String,
    pub address: Option<u32>,
    pub old_bits: u32,
    pub old: String,
    pub new: String,
}

#[derive(Serialize, TS)]
pub struct Slot {
    pub address: u32,
    pub word: u64,
    pub note: String,
}

#[derive(Serialize, TS)]
pub struct Frame {
    pub name: String,
    /// Where it has got to.
    pub place: Option<Place>,
    pub words: Vec<Slot>,
    /// In words, of which only the first are listed, unless its end cannot be told.
    pub size: Option<u32>,
}

#[derive(Serialize, TS)]
pub struct Stack {
    pub frames: Vec<Frame>,
    pub omitted: usize,
}

#[derive(Serialize, TS)]
pub struct Memory {
    pub start: u32,
    pub words: Vec<Option<u32>>,
}

/// `first` counts the program's words, of which there are `total`.
#[derive(Serialize, TS)]
pub struct Code {
    pub words: Vec<Word>,
    pub first: usize,
    pub total: usize,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Bitmap {
    pub width: u32,
    pub height: u32,
    pub unit_width: u32,
    pub unit_height: u32,
    pub base: u32,
    /// Where these settings came from.
    pub source: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Lab {
    pub digits: [u8; 2],
    pub held_key: Option<u8>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Block {
    pub address: u32,
    pub is_latest: bool,
    pub was_hit: bool,
}

#[derive(Serialize, TS)]
pub struct Counts {
    pub hits: u64,
    pub misses: u64,
    /// As the command writes it.
    pub rate: String,
}

#[derive(Serialize, TS)]
pub struct Blame {
    pub name: String,
    pub statement: String,
    pub counts: Counts,
}

#[derive(Serialize, TS)]
pub struct Cache {
    pub counts: Counts,
    pub blocks: Vec<Option<Block>>,
    pub lines: Vec<Blame>,
    pub arrays: Vec<Blame>,
}

#[derive(Serialize, TS)]
pub struct Transfer {
    pub text: String,
    /// Names of registers, or `M` and `ALU`.
    pub from: Vec<String>,
    pub to: Option<String>,
}

#[derive(Serialize, TS)]
pub struct Transfers {
    pub instruction: String,
    pub all: Vec<Transfer>,
    pub done: usize,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Awaited {
    pub what: String,
    pub is_one_key: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum DialogKind {
    Confirm,
    Ask,
    Tell,
}

#[derive(Clone, Serialize, TS)]
pub struct Dialog {
    pub kind: DialogKind,
    pub message: String,
}

#[derive(Serialize, TS)]
pub struct Written {
    pub name: String,
    pub size: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ready,
    Running,
    Rewinding,
    Waiting,
    Paused,
    Ended,
    Faulted,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub status: Status,
    /// Why it stopped, if there is more to say than the status does.
    pub note: Option<String>,
    pub steps: u64,
    pub depth: usize,
    /// What was printed since the last view, and how many bytes before that were dropped.
    pub output: String,
    pub dropped: usize,
    pub waits_for: Option<Awaited>,
    pub dialog: Option<Dialog>,
    pub pc: u32,
    /// The next statement, and the call of the macro that holds it.
    pub place: Option<Place>,
    pub macro_call: Option<Place>,
    pub words: Vec<Word>,
    pub messages: Vec<Message>,
    /// Those that did not pause the run.
    pub findings: Vec<Message>,
    pub is_strict: bool,
    /// The step after which the strict checks were left behind.
    pub checked_until: Option<u64>,
    pub registers: Vec<Register>,
    pub changes: Vec<Change>,
    pub transfers: Option<Transfers>,
    /// Of these four, only the one that was wanted is there.
    pub memory: Option<Memory>,
    pub code: Option<Code>,
    pub stack: Option<Stack>,
    pub cache: Option<Cache>,
    pub lab: Option<Lab>,
    pub bitmap: Option<Bitmap>,
    pub display_error: Option<String>,
    /// What to say if the program's drawing is not where the display is.
    pub stray_drawing: Option<String>,
    pub polls_keys: bool,
    pub waits_by_counting: bool,
    pub is_ringing: bool,
    pub written: Vec<Written>,
}

/// The answer to each request that has one.
#[derive(TS)]
#[expect(dead_code, reason = "only its TypeScript is used")]
pub struct Answers {
    decode: Decoded,
    analyse: Analysis,
    reference: Vec<Entry>,
    load: Option<Loaded>,
    advance: Progress,
    /// The reason, if it is refused.
    set: Option<String>,
    peek: Option<String>,
    locate: Option<u32>,
    written: String,
    view: Option<View>,
}
