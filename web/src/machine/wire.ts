// Written from web/machine's types by `UPDATE_SNAPSHOTS=1 cargo test -p mariner-web`.

export type Analysis = { isa: Isa, messages: Array<Message>, labels: Array<Label>, unused: Array<Unused>, };

/**
 * The answer to each request that has one.
 */
export type Answers = { decode: Decoded, analyse: Analysis, reference: Array<Entry>, load: Loaded | null, advance: Progress, 
/**
 * The reason, if it is refused.
 */
set: string | null, peek: string | null, locate: number | null, written: string, view: View | null, };

export type Awaited = { what: string, isOneKey: boolean, };

export type Bitmap = { width: number, height: number, unitWidth: number, unitHeight: number, base: number, 
/**
 * Where these settings came from.
 */
source: string, };

export type Blame = { name: string, statement: string, counts: Counts, };

export type Block = { address: number, isLatest: boolean, wasHit: boolean, };

export type Bytes = string;

export type Cache = { counts: Counts, blocks: Array<Block | null>, lines: Array<Blame>, arrays: Array<Blame>, };

export type CacheShape = { blocks: number, blockWords: number, ways: number, isRandom: boolean, };

export type Change = { name: string, address: number | null, oldBits: number, old: string, new: string, };

/**
 * `first` counts the program's words, of which there are `total`.
 */
export type Code = { words: Array<Word>, first: number, total: number, };

export type Contents = "code" | "text" | "bytes" | "halves" | "floats" | "doubles" | "data";

export type Counts = { hits: number, misses: number, 
/**
 * As the command writes it.
 */
rate: string, };

export type Decoded = { includes: Array<string>, } | { error: string, };

export type Dialog = { kind: DialogKind, message: string, };

export type DialogKind = "confirm" | "ask" | "tell";

/**
 * What `mariner explain` says of a name.
 */
export type Entry = { name: string, aliases: Array<string>, kind: string, meaning: string, forms: Array<string>, example: Array<string>, expansion: Array<string>, };

export type Extent = { name: string, address: number, size: number, holds: Contents, };

/**
 * A file that is not in UTF-8 comes as its bytes, in base 64.
 */
export type File = { name: string, text: string, } | { name: string, base64: Bytes, };

export type Frame = { name: string, 
/**
 * Where it has got to.
 */
place: Place | null, words: Array<Slot>, 
/**
 * In words, of which only the first are listed, unless its end cannot be told.
 */
size: number | null, };

export type Group = "integer" | "float" | "control";

export type Isa = "mips" | "marie";

export type Lab = { digits: [number, number], heldKey: number | null, };

export type Label = { name: string, isData: boolean, definition: Place, uses: Array<Place>, };

export type Line = { file: string, line: number, };

export type Load = { source: Source, args: Array<string>, cache: CacheShape | null, seed: number, 
/**
 * Whether dialogs and the console are those of MARS's window, and not of its command line.
 */
isWindow: boolean, };

/**
 * What stays the same during a run.
 */
export type Loaded = { isa: Isa, regions: Array<Region>, symbols: Array<Extent>, 
/**
 * Instructions a second, if the program's comment sets them.
 */
speed: number | null, hasDisplay: boolean, 
/**
 * Whether a `mariner:` comment connects the Digital Lab Sim, so that no setting can disconnect it.
 */
demandsLab: boolean, warnings: Array<string>, };

export type Memory = { start: number, words: Array<number | null>, };

/**
 * An error in the source, a fault, or a finding of the strict checks.
 */
export type Message = { severity: Severity, title: string, 
/**
 * The first is the message's own.
 */
places: Array<Remark>, notes: Array<string>, help: Array<string>, };

export type Motion = "run" | "into" | "over" | "out" | "back" | "instruction" | "transfer";

/**
 * Lines and columns count from 1. Columns and lengths are in code points.
 */
export type Place = { file: string, line: number, column: number, length: number, };

export type Progress = { steps: number, 
/**
 * Milliseconds until the next slice, unless the move is over or needs the user.
 */
rest: number | null, };

export type Region = { name: string, first: number, last: number, 
/**
 * Where a view of it begins.
 */
start: number, };

export type Register = { name: string, group: Group, bits: number, };

export type Remark = { place: Place, remark: string, };

export type Request = { "decode": { name: string, base64: Bytes, } } | { "analyse": { source: Source, } } | { "reference": { isa: Isa, spim: boolean, } } | { "load": Load } | { "configure": { flags: Array<string>, } } | { "breakpoints": { lines: Array<Line>, } } | { "begin": { motion: Motion, } } | { "advance": Slice } | { "pause": Record<symbol, never> } | { "stopChecks": Record<symbol, never> } | { "input": { text: string | null, } } | { "answer": { text: string | null, } } | { "key": { code: number, } } | { "keypad": { key: number | null, } } | { "set": { name: string, bits: number, } } | { "peek": { name: string, } } | { "locate": { text: string, } } | { "written": { name: string, } } | { "view": { wanted: Wanted, samples: number, } };

export type Severity = "error" | "warning";

export type Slice = { steps: number, byLine: boolean, 
/**
 * Whether a long run may leave the history and the checks behind.
 */
mayFastForward: boolean, 
/**
 * Milliseconds since 1970.
 */
now: number, };

export type Slot = { address: number, word: number, note: string, };

export type Source = { files: Array<File>, 
/**
 * The files to assemble, the first being where the program starts.
 */
paths: Array<string>, 
/**
 * As the command takes them.
 */
flags: Array<string>, };

export type Stack = { frames: Array<Frame>, omitted: number, };

export type Status = "ready" | "running" | "rewinding" | "waiting" | "paused" | "ended" | "faulted";

export type Transfer = { text: string, 
/**
 * Names of registers, or `M` and `ALU`.
 */
from: Array<string>, to: string | null, };

export type Transfers = { instruction: string, all: Array<Transfer>, done: number, };

/**
 * A source file that is no part of the program, with what is wrong with it when it is assembled alone.
 */
export type Unused = { name: string, messages: Array<Message>, };

export type View = { status: Status, 
/**
 * Why it stopped, if there is more to say than the status does.
 */
note: string | null, steps: number, depth: number, 
/**
 * What was printed since the last view, and how many bytes before that were dropped.
 */
output: string, dropped: number, waitsFor: Awaited | null, dialog: Dialog | null, pc: number, 
/**
 * The next statement, and the call of the macro that holds it.
 */
place: Place | null, macroCall: Place | null, words: Array<Word>, messages: Array<Message>, 
/**
 * Those that did not pause the run.
 */
findings: Array<Message>, isStrict: boolean, 
/**
 * The step after which the strict checks were left behind.
 */
checkedUntil: number | null, registers: Array<Register>, changes: Array<Change>, transfers: Transfers | null, 
/**
 * Of these four, only the one that was wanted is there.
 */
memory: Memory | null, code: Code | null, stack: Stack | null, cache: Cache | null, lab: Lab | null, bitmap: Bitmap | null, displayError: string | null, 
/**
 * What to say if the program's drawing is not where the display is.
 */
strayDrawing: string | null, pollsKeys: boolean, waitsByCounting: boolean, isRinging: boolean, written: Array<Written>, };

/**
 * The part of a view that only one pane needs.
 */
export type Wanted = { "pane": "memory", start: number, count: number, } | { "pane": "code", start: number | null, count: number, } | { "pane": "stack" } | { "pane": "cache" } | { "pane": "display" } | { "pane": "none" };

export type Word = { address: number, word: number, text: string, label: string | null, 
/**
 * In a listing: the statement that begins here, after its line's number.
 */
source: string | null, };

export type Written = { name: string, size: number, };
