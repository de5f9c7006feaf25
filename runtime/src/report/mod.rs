//! Says how a run ended: where, why, and what to do about it.

mod chain;
mod executable;
mod marie;
mod message;
mod mips;
mod place;
mod registers;
mod unwinding;

pub use chain::{call_chain, callee};
pub use message::{Message, Note, Severity, printable};
pub use place::{label_of, position, region_of, show_address, show_value};

use crate::image::{Image, Program};
use crate::platform::terminal;
use crate::{Cause, Ending, Expected, Fault, Machine};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether the machine's registers are those at the fault, and so worth showing.
    pub exact_registers: bool,
    /// Whether to end with the number of instructions begun.
    pub count: bool,
}

/// Flushes the program's output, explains `ending` on standard error, and gives the exit status.
pub fn finish(image: &Image, machine: &mut Machine, ending: Ending, options: Options) -> u8 {
    let ending = match (ending, machine.host_mut().flush()) {
        (Ending::Exit(_), Err(failure)) => failure,
        (ending, _) => ending,
    };
    let message = describe(image, machine, &ending, options.exact_registers);
    let mut text = message.map_or(String::new(), |message| message.render(image, terminal::messages_have_colour()));
    if options.count {
        text += &format!("instructions: {}\n", machine.steps());
    }
    if !text.is_empty() && machine.host_mut().take_mid_line() && terminal::shares_screen() {
        text.insert(0, '\n');
    }
    crate::platform::streams::say(text);
    // A parent that is a guest too must see what it would on Linux.
    if let (Machine::Linux(process), Ending::Fault(fault)) = (&*machine, &ending)
        && process.is_child()
    {
        process.signal_of(&fault.cause).end_process();
    }
    ending.status()
}

/// The message for an ending that needs one.
pub fn describe(image: &Image, machine: &Machine, ending: &Ending, exact_registers: bool) -> Option<Message> {
    let mut message = match ending {
        Ending::Exit(_) | Ending::OutputClosed | Ending::Suspended => return None,
        Ending::OutputFailed(reason) => return Some(Message::error(format!("cannot write the output: {reason}"))),
        Ending::DisplayFailed(reason) => return Some(Message::error(reason)),
        Ending::Fault(fault) => describe_fault(image, machine, fault, exact_registers),
        Ending::StepLimit => stopped(machine, &format!("the limit of {} instructions", machine.steps()))
            .help("if it should have ended by now, look here for a loop whose exit test never holds"),
        Ending::TimeLimit => stopped(machine, "its time limit"),
        Ending::OutputLimit => stopped(machine, "the limit on its output").help("look here for a loop that never ends"),
        Ending::FileLimit => stopped(machine, "the limit on the size of its files"),
    };
    if let Machine::Marie(machine) = machine {
        message = marie::add_stray_path(message, image, machine);
    }
    message.notes.extend(open_calls(image, machine).into_iter().map(Note::Plain));
    Some(message)
}

/// Where the program was when its user stopped it.
pub fn interrupted(image: &Image, machine: &Machine, suggests_strict: bool) -> Message {
    let mut message = Message::error("the program was interrupted").at(machine.pc(), "it was running this line");
    if let Machine::Marie(machine) = machine {
        message = marie::add_stray_path(message, image, machine);
    }
    message.notes.extend(open_calls(image, machine).into_iter().map(Note::Plain));
    let advice = if suggests_strict { "; `--strict` often finds the cause" } else { "" };
    message.help(format!("if it seemed stuck, look here for a loop whose exit test never holds{advice}"))
}

fn open_calls(image: &Image, machine: &Machine) -> Vec<String> {
    match &image.program {
        Program::Linux(executable) => unwinding::call_chain(image, executable, machine),
        _ => call_chain(image, machine.calls()),
    }
}

fn stopped(machine: &Machine, limit: &str) -> Message {
    Message::error(format!("the program reached {limit}")).at(machine.pc(), "stopped here")
}

fn describe_fault(image: &Image, machine: &Machine, fault: &Fault, exact_registers: bool) -> Message {
    let message = match (&fault.cause, &image.program) {
        (_, Program::Linux(executable)) => executable::describe(image, executable, machine, fault),
        (Cause::BadInput { expected, text }, _) => bad_input(fault, *expected, text),
        (Cause::EndOfInput, _) => Message::error("the input has run out")
            .at(fault.pc, "this reads, but nothing is left")
            .help("give the program more input, or check that its loop stops reading when it should"),
        (_, Program::Marie(_)) => marie::describe(image, fault),
        (_, Program::Mips(program)) => mips::describe(image, program, machine, fault),
    };
    match machine {
        Machine::Mips(machine) => registers::add(message, image, machine, fault, exact_registers),
        Machine::Linux(_) | Machine::Marie(_) => message,
    }
}

fn bad_input(fault: &Fault, expected: Expected, text: &str) -> Message {
    let (kind, rule) = match expected {
        Expected::Integer => ("an integer", "each read takes a whole line: one number from -2147483648 to 2147483647"),
        Expected::Float | Expected::Double => ("a number", "each read takes a whole line: one number, such as 2.5"),
        Expected::Character => ("a character", "each read takes a whole line, and gives its first character"),
        Expected::Word(10) => ("a decimal number", "a word holds -32768 to 65535; to read text, use `--input char`"),
        Expected::Word(16) => ("a hexadecimal number", "a word holds 0 to FFFF"),
        Expected::Word(8) => ("an octal number", "a word holds 0 to 177777"),
        Expected::Word(_) => ("a binary number", "a word holds up to 16 binary digits"),
    };
    let found = if text.is_empty() { "an empty line".into() } else { format!("`{text}`") };
    Message::error(format!("the input is not {kind}")).at(fault.pc, format!("this read {found}")).help(rule)
}
