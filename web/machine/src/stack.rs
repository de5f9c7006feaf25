//! Cuts the stack into the frames of the open calls.
//!
//! The machine knows the calls, but not where `$sp` stood at each. That is worked out from the code: following a
//! procedure from its entry to where it has got to tells how far it has moved `$sp`, and what it has stored there.

use std::collections::BTreeMap;

use mariner_inspect::debug::{Session, Storage};
use mariner_runtime::image::{Address, Image, MipsProgram, Program};
use mariner_runtime::mips::operand::Field;
use mariner_runtime::mips::{self, Class, Instruction, Op, Register};
use mariner_runtime::{Machine, marie, report};

use crate::answer::{Frame, Slot, Stack};
use crate::message::place_in;

const MOST_FRAMES: usize = 40;
const MOST_WORDS: usize = 64;
/// A procedure is followed for no more instructions than this.
const MOST_VISITS: usize = 8192;

/// What is known at one instruction. Offsets are from `$sp` as it was at the entry.
#[derive(Clone, PartialEq)]
struct Known {
    sp: Option<i32>,
    fp: Option<i32>,
    /// A constant that a pseudo-instruction has left in `$at`.
    at: Option<i32>,
    stored: BTreeMap<i32, Register>,
}

impl Known {
    fn offset_in(&self, register: Register) -> Option<i32> {
        match register {
            Register::SP => self.sp,
            Register::FP => self.fp,
            _ => None,
        }
    }

    fn constant_in(&self, register: Register) -> Option<i32> {
        if register == Register::ZERO { Some(0) } else { self.at.filter(|_| register == Register::AT) }
    }

    /// What `instruction` computes, if it adds a constant to something that `value_in` knows.
    fn sum(&self, instruction: Instruction, value_in: fn(&Self, Register) -> Option<i32>) -> Option<i32> {
        let [s, t] = [Field::S, Field::T].map(|field| instruction.general(field));
        let (base, addend) = match instruction.op {
            Op::Addi | Op::Addiu => (s, instruction.signed_immediate()),
            Op::Lui => (Register::ZERO, instruction.signed_immediate() << 16),
            Op::Ori if self.constant_in(s)? & 0xffff == 0 => (s, instruction.signed_immediate() & 0xffff),
            Op::Add | Op::Addu | Op::Or if s == Register::ZERO => (t, 0),
            Op::Or if t == Register::ZERO => (s, 0),
            Op::Add | Op::Addu => (s, self.constant_in(t)?),
            Op::Sub | Op::Subu => (s, self.constant_in(t)?.wrapping_neg()),
            _ => return None,
        };
        Some(value_in(self, base)?.wrapping_add(addend))
    }

    fn after(mut self, instruction: Instruction) -> Self {
        let [base, value] = [Field::S, Field::T].map(|field| instruction.general(field));
        if let (Op::Sw, Some(offset)) = (instruction.op, self.offset_in(base)) {
            self.stored.insert(offset.wrapping_add(instruction.signed_immediate()), value);
        }
        let (offset, constant) = (self.sum(instruction, Self::offset_in), self.sum(instruction, Self::constant_in));
        for register in instruction.effects().writes.iter() {
            match register {
                Register::SP => self.sp = offset,
                Register::FP => self.fp = offset,
                Register::AT => self.at = constant,
                _ => {}
            }
        }
        self
    }

    /// What holds on both of two paths.
    fn meet(mut self, other: &Self) -> Self {
        self.stored.retain(|offset, register| other.stored.get(offset) == Some(register));
        let [sp, fp, at] =
            [(self.sp, other.sp), (self.fp, other.fp), (self.at, other.at)].map(|(a, b)| a.filter(|_| a == b));
        Self { sp, fp, at, ..self }
    }
}

fn target(instruction: Instruction, pc: Address) -> Option<Address> {
    match instruction.op {
        Op::Jr | Op::Jalr => None,
        Op::J | Op::Jal => Some(instruction.jump_target(pc)),
        _ => Some(instruction.branch_target(pc)),
    }
}

/// What is known at each instruction that `entry` leads to without a call.
fn follow(program: &MipsProgram, entry: Address) -> BTreeMap<Address, Known> {
    let decode = |address| program.word_at(address).and_then(Instruction::decode);
    let mut all = BTreeMap::<Address, Known>::new();
    let mut pending = vec![(entry, Known { sp: Some(0), fp: None, at: None, stored: BTreeMap::new() })];
    for _ in 0..MOST_VISITS {
        let Some((pc, arriving)) = pending.pop() else { break };
        let known = all.get(&pc).into_iter().fold(arriving, Known::meet);
        let is_new = all.insert(pc, known.clone()).as_ref() != Some(&known);
        let Some(instruction) = decode(pc).filter(|_| is_new) else { continue };
        let (after, class) = (known.after(instruction), instruction.op.row().class());
        if let (Class::Branch | Class::Jump, Some(target)) = (class, target(instruction, pc)) {
            let slot = decode(pc.offset(4)).filter(|_| program.settings.delayed_branching);
            pending.push((target, slot.into_iter().fold(after.clone(), Known::after)));
        }
        if class != Class::Jump {
            pending.push((pc.offset(4), after));
        }
    }
    all
}

/// An open call, or the program itself.
struct Level {
    call: Option<Address>,
    /// Where it has got to.
    pc: Address,
}

/// Innermost first.
fn levels(session: &Session) -> impl Iterator<Item = Level> {
    let calls = session.open_calls().rev();
    let places = std::iter::once(session.machine().pc()).chain(calls.clone());
    calls.map(Some).chain([None]).zip(places).map(|(call, pc)| Level { call, pc }).take(MOST_FRAMES)
}

/// `size` is in words, and `None` where the frame's end cannot be told.
fn frame(image: &Image, level: &Level, words: Vec<Slot>, size: Option<u32>) -> Frame {
    let entry = match &image.program {
        Program::Mips(program) => program.entry,
        Program::Linux(executable) => executable.entry,
        Program::Marie(program) => program.origin,
    };
    let name = match level.call {
        Some(call) => report::callee(image, call).unwrap_or("a procedure"),
        None => image.symbols.at(entry).map_or("the program", |symbol| &symbol.name),
    };
    let place =
        image.source_map.origin(level.pc).map(|origin| place_in(image, origin.macro_call.unwrap_or(origin.span)));
    Frame { name: name.into(), place, words, size }
}

fn slot(session: &Session, address: Address, note: &str, in_view: &mut Vec<Address>) -> Option<Slot> {
    in_view.push(address);
    Some(Slot { address: address.0, word: session.value(Storage::Word(address))?.bits, note: note.into() })
}

fn note(image: &Image, machine: &mips::Machine, address: Address, stored: Option<&Register>) -> String {
    let pointers = [Register::SP, Register::FP].into_iter().filter(|pointer| machine.get(*pointer) == address.0);
    let stored = stored.filter(|register| **register != Register::ZERO).map(|register| format!("saved {register}"));
    let label = machine.peek(address).filter(|word| *word != 0).and_then(|word| report::label_of(image, Address(word)));
    let parts =
        pointers.map(|pointer| format!("← {pointer}")).chain(stored).chain(label.map(|label| format!("({label})")));
    parts.collect::<Vec<_>>().join("  ")
}

/// Adds the words that it shows to `in_view`.
pub fn view(image: &Image, session: &Session, in_view: &mut Vec<Address>) -> Stack {
    let frames: Vec<Frame> = match (&image.program, session.machine()) {
        (Program::Mips(program), Machine::Mips(machine)) => {
            let top = machine.layout().stack_pointer.0;
            let mut bottom = Some(machine.get(Register::SP));
            let mut followed = BTreeMap::new();
            let frames = levels(session).map(|level| {
                let callee = |call| target(Instruction::decode(program.word_at(call)?)?, call);
                let entry = level.call.map_or(Some(program.entry), callee);
                let all = entry.map(|entry| &*followed.entry(entry).or_insert_with(|| follow(program, entry)));
                // The delay slot of a jump is not followed, and finds the stack as the jump did.
                let jump = level.pc.offset(if program.settings.delayed_branching { -4 } else { 0 });
                let known = all.and_then(|all| all.get(&level.pc).or(all.get(&jump)));
                let Some(start) = bottom else { return frame(image, &level, Vec::new(), None) };
                let entry_sp = known.and_then(|known| start.checked_add_signed(known.sp?.checked_neg()?));
                // A frame of unknown size is shown with all that lies above it.
                bottom = if level.call.is_some() { entry_sp } else { Some(top) };
                let size = bottom.unwrap_or(top).saturating_sub(start) / 4;
                let words = (0..size).take(MOST_WORDS).filter_map(|index| {
                    let address = Address(start & !3).offset(4 * index as i32);
                    let stored =
                        known.zip(entry_sp).and_then(|(it, sp)| it.stored.get(&(address.0.wrapping_sub(sp) as i32)));
                    slot(session, address, &note(image, machine, address, stored), in_view)
                });
                frame(image, &level, words.collect(), bottom.map(|_| size))
            });
            frames.collect()
        }
        _ => {
            let frames = levels(session).map(|level| {
                let word = level.call.and_then(|call| session.value(Storage::Word(call)));
                let link = word.map(|word| Address(word.bits as u32 & u32::from(marie::ADDRESS_MASK)));
                let words = link.and_then(|link| slot(session, link, "the return address", in_view));
                frame(image, &level, words.into_iter().collect(), None)
            });
            frames.collect()
        }
    };
    let forgotten = session.machine().processor().map_or(0, |processor| processor.forgotten_calls);
    Stack { omitted: session.open_calls().count() + forgotten + 1 - frames.len(), frames }
}
