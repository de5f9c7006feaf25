//! Words a session's replies and views for the terminal.

use std::fmt::Write;

use mariner_runtime::Machine;
use mariner_runtime::image::Address;
use mariner_runtime::mips::{Control, Register};
use mariner_runtime::report::{call_chain, printable, show_address};

use crate::debug::command::{Direction, Point, Reason, Stopped};
use crate::debug::data_path::{DataPath, Part};
use crate::debug::labels::Declared;
use crate::debug::session::Session;
use crate::step::Storage;
use crate::trace;

/// How many lines `list` shows on each side.
const CONTEXT_LINES: u32 = 5;

pub fn stopped(session: &Session, stopped: &Stopped, colour: bool) -> String {
    let changes = trace::changes(&session.source, session.machine(), &stopped.writes);
    let mut text = if changes.is_empty() { changes } else { format!("   {changes}\n") };
    if let (Some(transfer), Some((path, _))) = (stopped.transfer, session.data_path()) {
        let _ = writeln!(text, "   {:<24}{}", transfer.to_string(), data_path(path));
    }
    text.extend(stopped.reasons.iter().map(|it| reason(session, it, colour)));
    if matches!(stopped.reasons[..], [.., Reason::Ended(_)]) { text } else { text + &here(session) }
}

fn reason(session: &Session, reason: &Reason, colour: bool) -> String {
    let image = session.source.image;
    match reason {
        Reason::Breakpoint(number) => format!("breakpoint {number}\n"),
        Reason::Watch { number, storage, old, new, direction } => {
            let [old, new] = [old, new].map(|&bits| storage.show(image, session.machine(), bits));
            match direction {
                Direction::Forward => format!("watch {number}: {} went from {old} to {new}\n", storage.name(image)),
                Direction::Backward => {
                    format!("watch {number}: this line takes {} from {old} to {new}\n", storage.name(image))
                }
            }
        }
        Reason::Ended(ending) => match session.explanation() {
            Some(message) => {
                message.render(image, colour)
                    + "Use `back` to undo a line, or `watch` a register or word and `reverse` to where it was set.\n"
            }
            None => format!("The program has ended, with status {}.\n", ending.status()),
        },
        Reason::Finding(message) => message.render(image, colour),
        Reason::Edit(Direction::Backward) => "What you set here is undone.\n".into(),
        Reason::Edit(Direction::Forward) => "What you set here is set again.\n".into(),
        Reason::Start => "This is the start of the program.\n".into(),
        Reason::EndOfHistory(steps) => format!("Only the last {steps} instructions can be undone.\n"),
        Reason::Interrupted | Reason::Paused => "\ninterrupted\n".into(),
        Reason::NeedsInput => "The program is waiting for input.\n".into(),
    }
}

pub fn point(session: &Session, (number, point): (usize, &Point)) -> String {
    match point {
        Point::Break(addresses) | Point::BreakIf(addresses, _) => {
            let test =
                if let Point::BreakIf(_, test) = point { printable(&format!(" if {test}")) } else { String::new() };
            let line = |&first| format!("breakpoint {number} at {}{test}\n", session.source.place(first));
            addresses.first().map(line).unwrap_or_default()
        }
        Point::Watch(storage) => format!("watch {number} on {}", value(session, *storage)),
    }
}

/// The line that is about to run.
pub fn here(session: &Session) -> String {
    let (source, position) = (&session.source, session.position());
    let label = position.label.map_or(String::new(), |label| format!(" ({})", printable(&label)));
    let is_inside = source.image.source_map.origin(position.pc).is_some_and(|origin| origin.address != position.pc);
    let statement = match (position.span.map(|span| source.text(span)), position.disassembly) {
        (Some(statement), Some(next)) if is_inside => Some(format!("{statement} ({next})")),
        (statement, disassembly) => statement.or(disassembly),
    };
    format!("=> {}{label}  {}\n", source.place(position.pc), statement.as_deref().unwrap_or("(no instruction)"))
}

pub fn list(session: &Session) -> String {
    let Some(span) = session.position().span else { return here(session) };
    let numbers = span.line.saturating_sub(CONTEXT_LINES)..=span.line + CONTEXT_LINES;
    let lines = numbers.filter_map(|number| {
        let marker = if number == span.line { "=>" } else { "  " };
        let text = printable(session.source.line(span.file, number)?);
        Some(format!("{marker}{number:>5}  {text}").trim_end().to_owned() + "\n")
    });
    lines.collect()
}

pub fn value(session: &Session, storage: Storage) -> String {
    let Some(value) = session.value(storage) else { return String::new() };
    let double = match storage {
        Storage::Register(register) if register.is_float() && register.index() % 2 == 0 => {
            session.value(Storage::Double(register))
        }
        _ => None,
    };
    let extra = match (double, session.machine()) {
        (Some(double), _) => format!(" (as a double, {})", double.text),
        (None, Machine::Mips(_) | Machine::Linux(_)) if !value.text.starts_with("0x") => {
            format!(" ({:#010x})", value.bits)
        }
        _ => String::new(),
    };
    format!("{} = {}{extra}\n", value.name, value.text)
}

/// A register or word; or a label, as the type that it was declared with.
pub fn named(session: &Session, name: &str) -> Result<String, String> {
    let part = Part::REGISTERS.into_iter().find(|part| part.to_string().eq_ignore_ascii_case(name));
    match (session.label(name), part.zip(session.data_path()).and_then(|(part, (path, _))| path.get(part))) {
        (Some(label), _)
            if !label.contents.is_empty() && (label.declared != Declared::Words || label.contents.contains(',')) =>
        {
            Ok(format!("{} = {}\n", printable(name), label.contents))
        }
        (None, Some(word)) => Ok(format!("{} = {} ({word:04X})\n", name.to_uppercase(), word as i16)),
        _ => Ok(value(session, session.storage(name)?)),
    }
}

pub fn labels(session: &Session) -> String {
    let is_marie = session.data_path().is_some();
    let rows = session.labels().map(|label| {
        let address = if is_marie { format!("{:03X}", label.address.0) } else { format!("{:#010x}", label.address.0) };
        let about = if label.declared == Declared::Code { session.source.place(label.address) } else { label.contents };
        format!("{address}  {:<20}  {about}", printable(&label.name)).trim_end().to_owned() + "\n"
    });
    rows.collect()
}

pub fn coprocessor(session: &Session) -> String {
    session.control_registers().iter().map(|value| format!("{} = {}\n", value.name, value.text)).collect()
}

fn data_path(path: DataPath) -> String {
    let cell = |part: Part| {
        let digits = if matches!(part, Part::Pc | Part::Mar) { 3 } else { 4 };
        format!("{part} {:0digits$X}", path.get(part).unwrap_or(0))
    };
    Part::REGISTERS.map(cell).join("  ")
}

/// For MIPS, every general register, and the others that are not zero.
pub fn registers(session: &Session) -> String {
    let position = session.position();
    let pc =
        format!("pc = {}, after {} instructions\n", show_address(session.source.image, position.pc), position.steps);
    let Some(machine) = session.machine().processor() else {
        let path = session.data_path().map(|(path, _)| data_path(path)).unwrap_or_default();
        return format!("{}{path}\n{pc}", value(session, Storage::Accumulator));
    };
    let cell = |register| {
        let value = session.value(Storage::Register(register))?;
        Some(format!("{:>5} {:<12}", value.name, value.text.split(' ').next()?))
    };
    let cells: Vec<String> = Register::all().take(32).chain([Register::HI, Register::LO]).filter_map(cell).collect();
    let mut text: String = cells.chunks(4).map(|row| row.join(" ").trim_end().to_owned() + "\n").collect();
    for number in (0..32).step_by(2).filter(|number| machine.double(*number).to_bits() != 0) {
        for register in [number, number + 1].map(Register::float) {
            text += &value(session, Storage::Register(register));
        }
    }
    for flag in (0..8).map(Register::flag).filter(|flag| machine.get(*flag) != 0) {
        let _ = writeln!(text, "{flag} = 1");
    }
    if let Machine::Mips(machine) = session.machine()
        && machine.has_handler()
    {
        let Control { bad_address, status, cause, epc } = machine.control;
        let _ = writeln!(text, "vaddr = {bad_address:#x}, status = {status:#x}, cause = {cause:#x}, epc = {epc:#x}");
    }
    text + &pc
}

/// One word to a line: its address, and its value in hexadecimal, in decimal and as text.
pub fn memory(session: &Session, start: Address, count: u32) -> String {
    let character = |code: u8| if code.is_ascii_graphic() || code == b' ' { char::from(code) } else { '.' };
    let mut text = String::new();
    for (address, word) in session.memory(start, count) {
        let place = printable(&show_address(session.source.image, address));
        let _ = match (word, session.machine()) {
            (Some(word), Machine::Mips(_) | Machine::Linux(_)) => {
                let letters: String = session.machine().byte_order().bytes(word).map(character).into_iter().collect();
                writeln!(text, "{place:<30}  {word:#010x}  {:>11}  |{letters}|", word as i32)
            }
            (Some(word), Machine::Marie(_)) => {
                let letter = character(word.try_into().unwrap_or(0));
                writeln!(text, "{place:<20}  {word:04X}  {:>6}  |{letter}|", word as i16)
            }
            (None, _) => return text + &format!("there is no memory at {place}\n"),
        };
    }
    text
}

pub fn calls(session: &Session) -> String {
    let chain = call_chain(session.source.image, session.machine().calls());
    here(session) + &chain.iter().map(|line| format!("   {}\n", printable(line))).collect::<String>()
}
