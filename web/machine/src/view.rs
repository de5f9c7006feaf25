//! What the page shows of a run.

use mariner_assembler::listing::{disassemble_marie, disassemble_mips};
use mariner_display::{Bitmap, Panel, stray, video};
use mariner_inspect::cache::{Blame, Block, Cache, Counts};
use mariner_inspect::debug::{Declared, Part, Session, Storage, Transfer};
use mariner_runtime::image::layout::Region;
use mariner_runtime::image::{Address, Image, Program, Span};
use mariner_runtime::marie::IoMode;
use mariner_runtime::mips::{Register, Service};
use mariner_runtime::{Machine, java, marie, report};

use crate::answer::{
    self, Awaited, Change, Code, Contents, Extent, Group, Isa, Loaded, Memory, Status, Transfers, View, Word,
};
use crate::message::{self, place_in};
use crate::request::Wanted;
use crate::run::{Run, Settings};
use crate::stack;

const MOST_CHANGES: usize = 256;
const MOST_BLAMED: usize = 6;
/// No statement makes more words.
const LONGEST_STATEMENT: usize = 16;

pub fn loaded(run: &Run) -> Loaded {
    let image = run.image();
    let region = |name, Region { first, last }, start: u32| answer::Region { name, first, last, start };
    let (isa, regions) = match &image.program {
        Program::Mips(program) => {
            let layout = program.settings.memory_config.layout();
            let user_text = program.words().map(|(address, _)| address).filter(|it| layout.text.contains(*it));
            let text = Region { last: user_text.last().map_or(layout.text.first, |last| last.0 + 4), ..layout.text };
            let regions = vec![
                region(".data", layout.data, layout.data_start.0),
                region("heap", layout.data, layout.heap_start.0),
                region("stack", layout.stack, layout.stack_pointer.0 - 124),
                region(".text", text, text.first),
                region(".kdata", layout.kernel_data, layout.kernel_data.first),
                region("devices", layout.devices, layout.devices.first),
            ];
            (Isa::Mips, regions)
        }
        Program::Linux(_) => unreachable!("the page loads only source"),
        Program::Marie(program) => {
            let all = Region { first: 0, last: marie::ADDRESS_MASK.into() };
            (Isa::Marie, vec![region("program", all, program.origin.0), region("display", all, 0xf00)])
        }
    };
    let symbols = run.session().labels().map(|label| {
        let holds = match label.declared {
            Declared::Code => Contents::Code,
            Declared::Text => Contents::Text,
            Declared::Bytes => Contents::Bytes,
            Declared::Halves => Contents::Halves,
            Declared::Floats => Contents::Floats,
            Declared::Doubles => Contents::Doubles,
            _ => Contents::Data,
        };
        Extent { name: label.name, address: label.address.0, size: label.size, holds }
    });
    let Settings { flags, has_display, warnings, .. } = &run.settings;
    let (speed, has_display, warnings) = (flags.devices.speed(), *has_display, warnings.clone());
    let demands_lab = run.settings.demands_lab();
    Loaded { isa, regions, symbols: symbols.collect(), speed, has_display, demands_lab, warnings }
}

/// A register or a label, with what it holds.
pub fn peek(session: &Session, name: &str) -> Option<String> {
    let Some(label) = session.label(name) else {
        return session.value(session.storage(name).ok()?).map(|value| format!("{} = {}", value.name, value.text));
    };
    let address = match session.machine() {
        Machine::Mips(_) | Machine::Linux(_) => format!("{:#010x}", label.address.0),
        Machine::Marie(_) => format!("{:03X}", label.address.0),
    };
    Some(match label.declared {
        Declared::Code => format!("{name} is at {address}"),
        _ => format!("{name}, at {address}: {}", label.contents),
    })
}

pub fn view(run: &mut Run, wanted: Wanted) -> View {
    let mut in_view = Vec::new();
    let (image, session, status) = (run.image(), run.session(), run.status());
    let (machine, outcome) = (session.machine(), &run.outcome);
    let origin = image.source_map.origin(machine.pc());
    let (first, size) = origin.map_or((machine.pc(), 1), |origin| (origin.address, origin.size));
    let offsets = (0..size as i32).step_by(if let Machine::Mips(_) = machine { 4 } else { 1 }).take(LONGEST_STATEMENT);
    let shows_changes = status != Status::Rewinding && !run.is_racing();

    let mut devices = run.devices.lock();
    let was_watched = std::mem::replace(&mut devices.is_watched, matches!(wanted, Wanted::Display));
    if shows_changes || status == Status::Waiting || !was_watched {
        devices.take_frame(video(machine));
    }
    let (output, dropped) = devices.take_output();
    let dialog = devices.dialog.as_ref().filter(|_| status == Status::Waiting);
    let bitmap =
        devices.canvas.as_ref().and_then(|it| if let Panel::Bitmap(bitmap) = it.panel { Some(bitmap) } else { None });
    let lab = if let Machine::Mips(machine) = machine { machine.lab() } else { None };
    let stray_drawing = match (machine, bitmap, &devices.canvas) {
        (Machine::Mips(machine), Some(bitmap), Some(canvas)) if devices.is_watched && machine.steps > 0 => {
            stray::note(machine, bitmap, canvas.frame.pixels.iter().all(|colour| *colour == 0))
        }
        _ => None,
    };
    let mut view = View {
        status,
        note: outcome.note.clone(),
        steps: machine.steps(),
        depth: session.open_calls().count(),
        output,
        dropped,
        waits_for: (status == Status::Waiting && dialog.is_none()).then(|| awaited(image, machine)),
        dialog: dialog.cloned(),
        pc: machine.pc().0,
        place: origin.map(|origin| place_in(image, origin.span)),
        macro_call: origin.and_then(|origin| origin.macro_call).map(|call| place_in(image, call)),
        words: offsets.filter_map(|offset| word(image, session, first.offset(offset))).collect(),
        messages: outcome.messages.iter().map(|it| message::of_run(image, it)).collect(),
        findings: run.findings.iter().map(|it| message::of_run(image, it)).collect(),
        is_strict: run.settings.flags.is_strict,
        checked_until: run.checked_until,
        registers: registers(session),
        changes: if shows_changes { changes(run) } else { Vec::new() },
        transfers: transfers(run),
        memory: None,
        code: None,
        stack: None,
        cache: None,
        lab: lab.map(|lab| answer::Lab { digits: lab.digits, held_key: lab.held_key }),
        bitmap: bitmap.map(|Bitmap { size, unit, base }| answer::Bitmap {
            width: size.width,
            height: size.height,
            unit_width: unit.width,
            unit_height: unit.height,
            base: base.0,
            source: run.settings.display.clone(),
        }),
        display_error: bitmap.is_none().then(|| run.settings.display.clone()),
        stray_drawing,
        polls_keys: devices.polls_keys(),
        waits_by_counting: devices.waits_by_counting,
        is_ringing: devices.is_ringing(),
        written: run.folder.list_written(),
    };
    drop(devices);
    match wanted {
        Wanted::Memory { start, count } => {
            let words = session.memory(Address(start), count.into()).inspect(|(address, _)| in_view.push(*address));
            view.memory = Some(Memory { start, words: words.map(|(_, word)| word).collect() });
        }
        Wanted::Code { start, count } => view.code = Some(code(image, session, start, count)),
        Wanted::Stack => view.stack = Some(stack::view(image, session, &mut in_view)),
        Wanted::Cache => view.cache = session.cache().map(|it| cache(image, it)),
        Wanted::Display | Wanted::None => {}
    }
    run.in_view = in_view;
    view
}

fn awaited(image: &Image, machine: &Machine) -> Awaited {
    let what = match (machine, &image.program) {
        (Machine::Mips(machine), _) => match Service::from_number(machine.get(Register::V0)) {
            Some(Service::ReadChar) => return Awaited { what: "one key".into(), is_one_key: true },
            Some(Service::ReadInt) => "an integer",
            Some(Service::ReadFloat | Service::ReadDouble) => "a number",
            _ => "a line",
        },
        (_, Program::Marie(program)) => match program.input {
            IoMode::Dec => "a decimal number",
            IoMode::Hex => "a hexadecimal number",
            IoMode::Oct => "an octal number",
            IoMode::Bin => "a binary number",
            IoMode::Char => "some text",
        },
        _ => "",
    };
    Awaited { what: format!("{what}, then Enter"), is_one_key: false }
}

fn word(image: &Image, session: &Session, address: Address) -> Option<Word> {
    let word = session.value(Storage::Word(address))?.bits as u32;
    let origin = image.source_map.origin(address);
    let text = match session.machine() {
        Machine::Mips(_) | Machine::Linux(_) => disassemble_mips(word, address, image),
        _ if origin.is_some_and(|origin| origin.is_data) => format!("DEC {}", word as i16),
        Machine::Marie(_) => disassemble_marie(word as u16, image),
    };
    let label = image.symbols.at(address).map(|symbol| symbol.name.clone());
    Some(Word { address: address.0, word, text, label, source: None })
}

/// `count` of the program's words from number `start`, or else from a little before the program counter.
fn code(image: &Image, session: &Session, start: Option<usize>, count: usize) -> Code {
    let all: Vec<Address> = match &image.program {
        Program::Mips(program) => program.words().map(|(address, _)| address).collect(),
        Program::Linux(_) => unreachable!("the page loads only source"),
        Program::Marie(program) => (0..program.words.len()).map(|index| program.origin.offset(index as i32)).collect(),
    };
    let (here, half) = (all.partition_point(|address| *address < session.machine().pc()), count.div_ceil(2).max(1));
    let first = start.unwrap_or(if all.len() > count { here.saturating_sub(half / 2) / half * half } else { 0 });
    let lines: Vec<Vec<&str>> = image.source_map.files.iter().map(|file| file.text.lines().collect()).collect();
    let statement = |span: Span| {
        let line = lines[span.file.0 as usize][span.line as usize - 1].chars().skip(span.column as usize - 1);
        let text: String = line.take(span.length as usize).collect();
        format!("{}: {}", span.line, text.split_whitespace().collect::<Vec<_>>().join(" "))
    };
    let words = all.iter().skip(first).take(count).filter_map(|&address| {
        let origin = image.source_map.origin(address).filter(|origin| origin.address == address);
        Some(Word { source: origin.map(|origin| statement(origin.span)), ..word(image, session, address)? })
    });
    Code { words: words.collect(), first, total: all.len() }
}

fn part_name(part: Part) -> String {
    if part == Part::Memory { "M".into() } else { part.to_string() }
}

fn registers(session: &Session) -> Vec<answer::Register> {
    let shown = |name: &str, group, bits| answer::Register { name: name.into(), group, bits };
    if let Some((path, _)) = session.data_path() {
        let memory = session.value(Storage::Word(Address(path.mar.into()))).map_or(0, |value| value.bits);
        let parts = Part::REGISTERS.into_iter().chain([Part::Memory]);
        return parts
            .map(|part| shown(&part_name(part), Group::Integer, path.get(part).map_or(memory, u64::from)))
            .collect();
    }
    let all = session.control_registers().into_iter().chain(session.registers()).chain(session.value(Storage::Pc));
    let grouped = all.map(|value| {
        let group = match value.storage {
            Storage::Register(register) if register.is_float() => Group::Float,
            Storage::Register(register) if register > Register::LO => Group::Control,
            Storage::Control(_) => Group::Control,
            _ => Group::Integer,
        };
        shown(&value.name, group, value.bits)
    });
    grouped.collect()
}

fn changes(run: &Run) -> Vec<Change> {
    let (image, session, outcome) = (run.image(), run.session(), &run.outcome);
    let show = |storage, bits: u64| match (storage, session.machine()) {
        (_, Machine::Marie(_)) => format!("{} ({bits:04X})", bits as i16),
        (Storage::Double(_), _) => java::format_double(f64::from_bits(bits)),
        (Storage::Register(register), _) if register.is_float() => java::format_float(f32::from_bits(bits as u32)),
        _ => report::show_value(image, bits as u32),
    };
    // A line's write counts even if it changes nothing. A syscall's buffer is listed whole, so there it must.
    let (is_exact, is_few) = (!outcome.writes.is_empty(), outcome.writes.len() <= 2);
    let written = outcome.writes.iter().map(|write| (write.storage, write.old));
    // `$at` is the assembler's, and would only crowd out the student's own registers.
    let before = outcome.before.iter().copied().filter(|(storage, _)| *storage != Storage::Register(Register::AT));
    let candidates = written.chain(before.filter(|_| !is_exact));
    let changed = candidates.filter_map(|(storage, old)| {
        let now = session.value(storage).filter(|now| now.bits != old || is_exact && is_few)?;
        let address = if let Storage::Word(address) = storage { Some(address.0) } else { None };
        let (old_text, new_text) = (show(storage, old), show(storage, now.bits));
        Some(Change { name: now.name, address, old_bits: old as u32, old: old_text, new: new_text })
    });
    changed.take(MOST_CHANGES).collect()
}

/// Those of the instruction that one step has just run, or else of the next.
fn transfers(run: &Run) -> Option<Transfers> {
    let session = run.session();
    let (_, made) = session.data_path()?;
    let (instruction, all, done) = match run.outcome.first.clone() {
        Some((instruction, all, step)) if made == 0 && step + 1 == session.machine().steps() => {
            (instruction, all.clone(), all.len())
        }
        _ => (session.position().disassembly.unwrap_or_default(), session.transfers(), made),
    };
    let shown = all.into_iter().map(|transfer| {
        let (from, to): (&[&str], _) = match transfer {
            Transfer::Copy { to, from } => (&[&part_name(from)], Some(part_name(to))),
            Transfer::Add | Transfer::Subtract => (&["MBR", "ALU"], Some("AC".into())),
            Transfer::Compare(_) => (&["AC", "ALU"], None),
            Transfer::IncrementPc => (&[], Some("PC".into())),
            Transfer::ReadInput => (&[], Some("IN".into())),
            Transfer::Decode => (&["IR"], None),
            _ => (&[], None),
        };
        answer::Transfer { text: transfer.to_string(), from: from.iter().map(|&name| name.into()).collect(), to }
    });
    Some(Transfers { instruction, all: shown.collect(), done })
}

fn cache(image: &Image, cache: &Cache) -> answer::Cache {
    let counts = cache.counts();
    let block = |it: Block| answer::Block {
        address: it.address.0,
        is_latest: it.last_use == counts.accesses(),
        was_hit: it.was_hit,
    };
    let shown = |it: Counts| answer::Counts { hits: it.hits, misses: it.misses, rate: it.hit_rate() };
    let blame = |Blame { name, statement, counts }| answer::Blame { name, statement, counts: shown(counts) };
    let worst = |all: Vec<Blame>| all.into_iter().take(MOST_BLAMED).map(blame).collect();
    answer::Cache {
        counts: shown(counts),
        blocks: cache.blocks().iter().map(|it| it.map(block)).collect(),
        lines: worst(cache.lines(image)),
        arrays: worst(cache.arrays(image)),
    }
}
