//! Explains the faults of compiled programs, in the terms of C.

use super::Message;
use super::place::show_address;
use crate::Signal;
use crate::image::{Address, Executable, Image, SymbolKind};
use crate::linux::pages::READ;
use crate::mips::release2::trap_code;
use crate::{Access, Cause, Fault, Machine};

const NEAR: u32 = 0x1_0000;
/// The code that gcc gives the `break` or the trap after a division.
const DIVISION_BY_ZERO: u32 = 7;

pub(super) fn describe(image: &Image, program: &Executable, machine: &Machine, fault: &Fault) -> Message {
    let jump = machine.last_jump().filter(|jump| jump.to == fault.pc && fault.cause == Cause::BadJump);
    let pc = jump.map_or(fault.pc, |jump| jump.from);
    let error = |title: &str, remark: String| Message::error(title).at(pc, remark);
    let divides_by_zero = program.word_at(pc).map(trap_code) == Some(DIVISION_BY_ZERO);
    let uses = |access, address| {
        format!(
            "this {} {}",
            if access == Access::Load { "reads from" } else { "writes to" },
            show_address(image, address)
        )
    };
    let message = match fault.cause {
        Cause::Signal(Signal::ABRT) => error("the program aborted", "this raises SIGABRT".into())
            .help("`abort`, a failed `assert`, an uncaught exception and a damaged heap all end in this way"),
        Cause::Signal(signal) => error("the program ended itself with a signal", format!("this raises {}", signal)),
        Cause::OutOfRange { access, address } if matches!(machine, Machine::Linux(it) if it.signal_of(&fault.cause) == Signal::BUS) => {
            error("bus error: the address lies past the end of a mapped file", uses(access, address))
        }
        Cause::OutOfRange { access, address } => {
            let (title, help) = bad_address(machine, address);
            error(&format!("segmentation fault: {title}"), uses(access, address)).help(help)
        }
        Cause::Misaligned { access, address, size } => {
            error(&format!("bus error: the address is not a multiple of {size}"), uses(access, address))
                .help("an atomic operation needs an aligned address")
        }
        Cause::Trap | Cause::Break { .. } if divides_by_zero => error("division by zero", "the divisor is 0".into()),
        Cause::Trap | Cause::Break { .. } => error("a trap instruction stopped the program", "stopped here".into())
            .help("gcc emits one for `__builtin_trap`, and where it can see that a null pointer is used"),
        Cause::Overflow { left, right } => error("arithmetic overflow", format!("the operands are {left} and {right}")),
        Cause::FloatException { exceptions } => {
            let name = ["an inexact result", "underflow", "overflow", "division by zero", "an invalid operation"];
            error(
                "floating-point exception",
                format!("the program has enabled a trap on {}", name[exceptions.ilog2() as usize]),
            )
        }
        Cause::BadJump => error("jump to an address that holds no code", format!("this leads to {:#010x}", fault.pc.0))
            .help("a function pointer is null or wild, or an array has overrun a return address on the stack"),
        _ => error("illegal instruction", format!("the word here is {:#010x}", machine.peek(pc).unwrap_or(0)))
            .note("mariner runs the user-mode instructions of MIPS32 release 2"),
    };
    // Without a source line, the place itself is shown by its function.
    let function =
        image.symbols.before(pc).filter(|it| it.kind == SymbolKind::Code && image.source_map.origin(pc).is_some());
    function.into_iter().fold(message, |message, function| message.note(format!("the function is `{}`", function.name)))
}

fn bad_address(machine: &Machine, address: Address) -> (&'static str, &'static str) {
    if address.0 < NEAR {
        ("null pointer", "the pointer was never set, or holds the result of a call that failed")
    } else if matches!(machine, Machine::Linux(process) if process.memory.allows(address, READ)) {
        ("the memory is read-only", "string literals and `const` data cannot be changed")
    } else if matches!(machine, Machine::Linux(process) if process.is_just_below_stack(address)) {
        ("the stack overflowed", "look for endless recursion, or a local array of megabytes")
    } else {
        ("nothing is mapped at the address", "the pointer is wild or was freed, or an index is far outside its array")
    }
}
