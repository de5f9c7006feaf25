//! What `--strict` finds, and its wording.

use mariner_runtime::image::{Address, Image, Symbol};
use mariner_runtime::mips::Register;
use mariner_runtime::report::{Message, label_of, show_address, show_value};

use super::setup::Check;
use super::shadow::Junk;

pub(super) enum Finding {
    Junk { junk: Junk, register: Register, used_at: Address },
    NotRestored { register: Register, procedure: Address, at: Address, changed_at: Address, before: u32, after: u32 },
    LostReturn { at: Address, changed_at: Address, by_call: bool },
    Overrun { at: Address, address: Address, array: Symbol, other: String },
    PastGiven { at: Address, address: Address, array: Symbol },
    PastHeap { at: Address, address: Address, end: Address },
    FellInto { from: Address, procedure: Address },
    RanData { from: Address, at: Address },
    RanReturnAddress { from: Address, at: Address },
    NumberAsAddress { at: Address, operand: u16, is_instruction: bool },
    FileElsewhere { at: Address, name: String, found: String },
}

impl Finding {
    /// Its kind, and the place where it began. Each pair is reported once.
    pub fn identity(&self) -> (&'static str, Address) {
        match *self {
            Self::Junk { junk: Junk::NeverSet { copied_at, .. }, used_at, .. } => {
                ("unset", copied_at.unwrap_or(used_at))
            }
            Self::Junk { junk: Junk::StackWord { loaded_at, .. }, .. } => ("stack", loaded_at),
            Self::Junk { junk: Junk::Clobbered { call, .. }, .. } => ("clobbered", call),
            Self::NotRestored { changed_at, .. } => ("not restored", changed_at),
            Self::LostReturn { changed_at, .. } => ("lost return", changed_at),
            Self::Overrun { ref array, .. } | Self::PastGiven { ref array, .. } => ("overrun", array.address),
            Self::NumberAsAddress { at, .. } => ("number", at),
            Self::FileElsewhere { at, .. } => ("file", at),
            Self::PastHeap { at, .. } => ("past the heap", at),
            Self::FellInto { from, .. } | Self::RanData { from, .. } | Self::RanReturnAddress { from, .. } => {
                ("fell", from)
            }
        }
    }

    /// `None` for what is no mistake in the program.
    pub fn check(&self) -> Option<Check> {
        Some(match self {
            Self::FileElsewhere { .. } => return None,
            Self::Junk { junk: Junk::Clobbered { .. }, .. } => Check::Clobbered,
            Self::Junk { .. } | Self::NumberAsAddress { .. } => Check::Unset,
            Self::NotRestored { .. } | Self::LostReturn { .. } => Check::Convention,
            Self::Overrun { .. } | Self::PastGiven { .. } | Self::PastHeap { .. } => Check::Overrun,
            Self::FellInto { .. } | Self::RanData { .. } | Self::RanReturnAddress { .. } => Check::FallThrough,
        })
    }

    /// Whether the machine's chain of calls is still the one that led to the mistake.
    pub fn is_inside_call(&self) -> bool {
        matches!(self, Self::Junk { .. } | Self::Overrun { .. } | Self::PastGiven { .. } | Self::PastHeap { .. })
    }

    pub fn message(&self, image: &Image) -> Message {
        let name = |address| label_of(image, address).map_or("a procedure".into(), |label| format!("`{label}`"));
        match *self {
            Self::Junk { junk, register, used_at } => junk_message(image, junk, register, used_at),
            Self::NotRestored { register: Register::SP, procedure, at, changed_at, before, after } => {
                let (bytes, side) = (before.abs_diff(after), if after < before { "lower" } else { "higher" });
                Message::warning(format!("{} returns without restoring $sp", name(procedure)))
                    .at(at, format!("$sp is {bytes} bytes {side} than at the call"))
                    .at(changed_at, "first moved here")
                    .help("on every path to the return, add to $sp exactly what was subtracted")
            }
            Self::NotRestored { register, procedure, at, changed_at, before, after } => {
                let [before, after] = [before, after].map(|value| show_value(image, value));
                Message::warning(format!("{} returns without restoring {register}", name(procedure)))
                    .at(at, format!("{register} was {before} at the call, and is {after} now"))
                    .at(changed_at, "first changed here")
                    .help(format!(
                        "save {register} on the stack first and load it before returning, or use a $t register"
                    ))
            }
            Self::LostReturn { at, changed_at, by_call } => Message::warning("$ra is not restored before returning")
                .at(at, if by_call { "this goes back to just after the call below" } else { "this cannot return" })
                .at(changed_at, if by_call { "this call overwrote $ra" } else { "$ra was first changed here" })
                .help("a procedure that changes $ra must save it on the stack first, and load it before `jr $ra`"),
            Self::Overrun { at, address, ref array, ref other } => {
                let offset = address.0.wrapping_sub(array.address.0) as i32;
                Message::warning(format!("this access runs off `{}` into `{other}`", array.name))
                    .at(at, format!("this is at offset {offset}, but `{}` has {} bytes", array.name, array.size))
                    .help("check the index or the loop's exit test, or give the array more room")
            }
            Self::PastGiven { at, address, ref array } => {
                let offset = address.0.wrapping_sub(array.address.0) as i32;
                Message::warning(format!("this access runs off {}", array.name))
                    .at(at, format!("this is at offset {offset}, but it has {} bytes", array.size))
                    .help("check the index or the loop's exit test")
            }
            Self::PastHeap { at, address, end } => Message::warning("this access is past the end of the heap")
                .at(at, format!("this is at {:#010x}, but sbrk has given memory only below {:#010x}", address.0, end.0))
                .help("sbrk counts bytes: ask for 4 for each word"),
            Self::FellInto { from, procedure } => Message::warning(format!("control falls into {}", name(procedure)))
                .at(from, "nothing stops the program after this")
                .at(procedure, "so this runs without being called")
                .help("end a procedure with `jr $ra`, and the program with `li $v0, 10` and `syscall`"),
            Self::NumberAsAddress { at, operand, is_instruction } => {
                let found = if is_instruction { "an instruction" } else { "a word that was never set" };
                Message::warning(format!("this reads {found}, not the number {operand:X}"))
                    .at(at, format!("the operand is an address: this reads the word at {operand:03X}"))
                    .help(format!("put the number in a word, as in `N, DEC {operand}`, and name its label here"))
            }
            Self::FileElsewhere { at, ref name, ref found } => {
                Message::warning(format!("there is no file `{name}` here"))
                    .at(at, "so this gives -1")
                    .note(format!("there is one beside the source, at {found}"))
                    .help("a file's name starts from the folder that mariner is run in, so run it from that one")
            }
            Self::RanData { from, at } => Message::warning("the program runs into its data")
                .at(at, "this number is run as an instruction")
                .at(from, "control came from here")
                .help("put `Halt` after the last instruction, before the data"),
            Self::RanReturnAddress { from, at } => Message::warning(format!("control falls into {}", name(at)))
                .at(at, "this return address is run as an instruction")
                .at(from, "control came from here")
                .help("enter a routine with `JnS`, leave it with `JumpI`, and end the program with `Halt`"),
        }
    }
}

fn junk_message(image: &Image, junk: Junk, used: Register, used_at: Address) -> Message {
    let remark = match junk {
        Junk::NeverSet { register, .. } | Junk::Clobbered { register, .. } if register != used => {
            format!("this uses {used}, a copy of {register}")
        }
        _ => format!("this uses {used}"),
    };
    let message = |title: String| Message::warning(title).at(used_at, remark);
    match junk {
        Junk::NeverSet { register, copied_at } => {
            let message = message(format!("{register} is used, but was never set"));
            let message = copied_at
                .into_iter()
                .fold(message, |message, at| message.at(at, format!("{register} was copied here")));
            message.help(format!("give {register} a value first; a register starts at 0 only in a simulator"))
        }
        Junk::StackWord { address, loaded_at } => message("a stack word is used, but was never set".into())
            .at(loaded_at, format!("this loaded it from {}", show_address(image, address)))
            .help("check that the load has the same offset as the store, and that $sp has not moved between them"),
        Junk::Clobbered { register, call, changed_at } => {
            let message = message(format!("{register} is used after a call that may change it")).at(call, "the call");
            let message = changed_at
                .into_iter()
                .fold(message, |message, at| message.at(at, format!("{register} is changed here")));
            message.help("keep the value in an $s register, or save it on the stack around the call")
        }
    }
}
