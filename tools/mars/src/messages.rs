//! Errors in MARS's layout. Scripts search for the run-time ones, so those have MARS's words too.

use mariner_runtime::image::{Address, Image, Program};
use mariner_runtime::{Access, Cause, Expected, Fault};

use mariner_assembler::diagnostic::{Diagnostic, Diagnostics, Problem, Warning};

pub const TERMINATED: &str = "Processing terminated due to errors.";

/// MARS reports only the errors of the first stage that has any.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Tokens,
    Statements,
    Labels,
    Words,
}

fn stage(problem: &Problem) -> Stage {
    use Problem::*;
    match problem {
        Unreadable { .. } | IncludedTwice { .. } | BadToken { .. } | EqvRedefined { .. } | EqvCycle { .. } => {
            Stage::Tokens
        }
        UndefinedLabel { .. } | LocalToOtherFile { .. } => Stage::Labels,
        JumpTooFar { .. } | BadTextAddress(_) | TextOverlap { .. } | NoNextRegister { .. } => Stage::Words,
        _ => Stage::Statements,
    }
}

/// The warnings that MARS gives, then the errors, one a line.
pub fn assembly_report(diagnostics: &Diagnostics) -> String {
    let errors = diagnostics.all().iter().filter(|diagnostic| diagnostic.is_error());
    let first = errors.clone().map(|error| stage(&error.problem)).min();
    let most = if first == Some(Stage::Labels) { 1 } else { usize::MAX };
    let errors = errors.filter(|error| Some(stage(&error.problem)) == first).take(most);
    let warnings = diagnostics.all().iter().filter(|diagnostic| {
        matches!(diagnostic.problem, Problem::Warning(Warning::UnknownDirective { .. } | Warning::Truncated { .. }))
            && first != Some(Stage::Tokens)
    });
    warnings.chain(errors).map(|diagnostic| assembly_line(diagnostics, diagnostic)).collect()
}

fn assembly_line(diagnostics: &Diagnostics, diagnostic: &Diagnostic) -> String {
    let severity = if diagnostic.is_error() { "Error" } else { "Warning" };
    let title = diagnostic.problem.words().title;
    let Some(span) = diagnostic.span else { return format!("{severity} in : {title}\n") };
    let calls = diagnostic.calls.iter().rev().filter(|_| stage(&diagnostic.problem) == Stage::Statements);
    let calls: String = calls.map(|call| format!("{}->", call.line)).collect();
    let column = match diagnostic.problem {
        Problem::BadOperands { mars_column, .. } => mars_column,
        _ => span.column,
    };
    format!("{severity} in {} line {calls}{} column {column}: {title}\n", diagnostics.file_name(span), span.line)
}

pub fn fault_report(image: &Image, fault: &Fault) -> String {
    if fault.cause == Cause::BadJump {
        return format!("Error in : invalid program counter value: {:#010x}", fault.pc.0);
    }
    let place = image.source_map.origin(fault.pc).map(|origin| match origin.macro_call {
        Some(call) if origin.address == fault.pc => {
            format!("{} line {}->{}", image.source_map.file(call.file).name, call.line, origin.span.line)
        }
        call => {
            let span = call.unwrap_or(origin.span);
            format!("{} line {}", image.source_map.file(span.file).name, span.line)
        }
    });
    let place = place.unwrap_or_default();
    format!("Error in {place}: Runtime exception at {:#010x}: {}", fault.pc.0, cause(image, &fault.cause))
}

fn cause(image: &Image, cause: &Cause) -> String {
    match *cause {
        Cause::FloatException { .. } | Cause::Signal(_) => unreachable!("only a process has these"),
        Cause::Overflow { .. } => "arithmetic overflow".into(),
        Cause::Trap => "trap".into(),
        Cause::Break { code: 0 } => "break instruction executed; no code given.".into(),
        Cause::Break { code } => format!("break instruction executed; code = {code}."),
        Cause::Misaligned { address, size: 8, .. } => {
            format!("address not aligned on doubleword boundary {:#010x}", address.0)
        }
        Cause::Misaligned { access, address, size } => {
            let verb = if access == Access::Load { "fetch" } else { "store" };
            let unit = if size == 2 { "halfword" } else { "word" };
            format!("{verb} address not aligned on {unit} boundary {:#010x}", address.0)
        }
        Cause::OutOfRange { access, address } => format!("{}{:#010x}", out_of_range(image, access, address), address.0),
        Cause::UndefinedInstruction { word } => format!("undefined instruction ({word:#010x})"),
        Cause::UnknownService(number) => format!("invalid or unimplemented syscall service: {number} "),
        Cause::BadInput { expected, .. } => match expected {
            Expected::Float => "invalid float input (syscall 6)".into(),
            Expected::Double => "invalid double input (syscall 7)".into(),
            Expected::Character => "invalid char input (syscall 12)".into(),
            _ => "invalid integer input (syscall 5)".into(),
        },
        Cause::OddRegister => "all registers must be even-numbered".into(),
        Cause::BadAllocation(bytes @ ..0) => format!("request ({bytes}) is negative heap amount (syscall 9)"),
        Cause::BadAllocation(bytes) => format!("request ({bytes}) exceeds available heap storage (syscall 9)"),
        Cause::BadBound(_) => "Upper bound of range cannot be negative (syscall 42)".into(),
        Cause::EndOfInput => "the input has run out".into(),
        Cause::NegativeLength(length) => format!("negative length {length} for a file read or write"),
        Cause::NegativeSleep(time) => format!("negative time {time} for a sleep"),
        Cause::TooManyFiles => "too many open files".into(),
        Cause::BadJump => "invalid program counter value".into(),
    }
}

fn out_of_range(image: &Image, access: Access, address: Address) -> &'static str {
    let in_text =
        matches!(&image.program, Program::Mips(it) if it.settings.memory_config.layout().text.contains(address));
    match access {
        Access::Load if in_text => "Cannot read directly from text segment!",
        Access::Store if in_text => "Cannot write directly to text segment!",
        _ => "address out of range ",
    }
}
