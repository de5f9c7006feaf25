//! Follows constants through one procedure, to guess where its indirect jumps lead.
//!
//! It is one pass in address order. A forward branch carries what is known to its target, and a backward one is ignored,
//! which amounts to assuming that loops change nothing that matters. Memory is taken to hold what it does at the start.

use std::ops::Range;

use mariner_runtime::image::{Address, Executable};
use mariner_runtime::mips::operand::Field::{D, S, T};
use mariner_runtime::mips::release2::Extended;
use mariner_runtime::mips::{Op, Register};
use rustc_hash::FxHashMap;

use super::LOWEST_MAPPING;
use crate::guest::mips;

pub const T9: Register = Register::general(25);

/// What a register is thought to hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Unknown,
    Constant(u32),
    /// This address plus an unknown index.
    Indexed(u32),
    /// A word of the array at `table`, plus `bias`.
    Element {
        table: u32,
        bias: u32,
    },
    /// What the procedure was given in `$a0`.
    FirstArgument,
}

impl Shape {
    fn plus(self, other: Self) -> Self {
        match (self, other) {
            (same, Self::Constant(0)) | (Self::Constant(0), same) => same,
            (Self::Constant(x), Self::Constant(y)) => Self::Constant(x.wrapping_add(y)),
            (Self::Constant(_), _) => other.plus(self),
            (Self::Indexed(base), Self::Constant(more)) => Self::Indexed(base.wrapping_add(more)),
            (Self::Element { table, bias: 0 }, Self::Constant(bias)) => Self::Element { table, bias },
            (_, Self::Constant(base @ LOWEST_MAPPING..0x8000_0000))
            | (Self::Indexed(base), _)
            | (_, Self::Indexed(base)) => Self::Indexed(base),
            _ => Self::Unknown,
        }
    }
}

/// What the pass tells of.
pub enum Event {
    /// An addition has made this number, which may be an address.
    Made(u32),
    /// This may be a global pointer.
    GlobalPointer(u32),
    /// A jump or a call, direct or not.
    Jump {
        pc: Address,
        jump: Extended,
        target: Shape,
        first_argument: Shape,
    },
    Syscall {
        number: Shape,
        first_argument: Shape,
    },
}

type Registers = [Shape; 32];

struct Pass<'a, F> {
    executable: &'a Executable,
    registers: Registers,
    /// Words of the frame by their offset, whatever the path.
    slots: FxHashMap<i32, Shape>,
    tell: F,
}

pub fn follow(executable: &Executable, procedure: Range<Address>, tell: impl FnMut(Event)) {
    let text = super::text_of(executable);
    let mut pass = Pass { executable, registers: [Shape::Unknown; 32], slots: FxHashMap::default(), tell };
    pass.registers[Register::ZERO.index()] = Shape::Constant(0);
    pass.set(T9, Shape::Constant(procedure.start.0));
    pass.set(Register::A0, Shape::FirstArgument);
    let (mut at_targets, mut at_switch, mut falls_through) = (FxHashMap::<Address, Registers>::default(), None, true);
    for pc in text.steps(procedure.clone()) {
        pass.registers = match (at_targets.remove(&pc), std::mem::replace(&mut falls_through, true)) {
            (Some(branched), true) => meet(&pass.registers, &branched),
            (Some(branched), false) => branched,
            (None, false) if let Some(dispatched) = at_switch => dispatched,
            (None, _) => pass.registers,
        };
        let Some(instruction) = text.instruction(pc) else { continue };
        if !instruction.op.is_jump() {
            // Padding does not count as a way in.
            falls_through = instruction.word != 0 || text.word(pc.offset(-4)) != Some(0);
            pass.execute(instruction);
            continue;
        }
        let direct = text.direct_target(pc, instruction);
        let target = direct.map_or(pass.get(instruction.general(S)), |target| Shape::Constant(target.0));
        if mips::is_call(instruction) {
            pass.set(Register::RA, Shape::Constant(text.after_jump(pc).0));
        }
        text.instruction(pc.offset(4)).into_iter().for_each(|slot| pass.execute(slot));
        let first_argument = pass.get(Register::A0);
        (pass.tell)(Event::Jump { pc, jump: instruction, target, first_argument });
        if mips::is_call(instruction) {
            [Register::V0, Register::V1, Register::A0, T9].into_iter().for_each(|it| pass.set(it, Shape::Unknown));
            continue;
        }
        falls_through = !mips::is_always_taken(instruction);
        match direct {
            Some(target) if pc < target && target < procedure.end => {
                let known = at_targets.entry(target).or_insert(pass.registers);
                *known = meet(known, &pass.registers);
            }
            None if instruction.general(S) != Register::RA => at_switch = Some(pass.registers),
            _ => {}
        }
    }
}

fn meet(first: &Registers, second: &Registers) -> Registers {
    std::array::from_fn(|index| match first[index] {
        same if same == second[index] => same,
        // It is the same on all paths, and was only lost track of on one.
        Shape::Unknown if index == Register::GP.index() => second[index],
        known if index == Register::GP.index() => known,
        _ => Shape::Unknown,
    })
}

impl<F: FnMut(Event)> Pass<'_, F> {
    fn get(&self, register: Register) -> Shape {
        self.registers[register.index()]
    }

    fn set(&mut self, register: Register, shape: Shape) {
        let is_lost_global_pointer = register == Register::GP && shape == Shape::Unknown;
        if register != Register::ZERO && register.index() < self.registers.len() && !is_lost_global_pointer {
            self.registers[register.index()] = shape;
        }
    }

    fn execute(&mut self, instruction: Extended) {
        let [base, other, result] = [S, T, D].map(|field| instruction.general(field));
        let (left, offset) = (self.get(base), instruction.signed_immediate());
        let is_in_frame = matches!(base, Register::SP | Register::FP) && left == Shape::Unknown;
        let (destination, shape) = match instruction.op {
            Op::Lui => return self.set(other, Shape::Constant(instruction.unsigned_immediate() << 16)),
            Op::Addi | Op::Addiu => (other, left.plus(Shape::Constant(offset as u32))),
            Op::Ori => (other, left.plus(Shape::Constant(instruction.unsigned_immediate()))),
            Op::Add | Op::Addu => (result, left.plus(self.get(other))),
            Op::Or if other == Register::ZERO => return self.set(result, left),
            Op::Lw if is_in_frame => {
                return self.set(other, self.slots.get(&offset).copied().unwrap_or(Shape::Unknown));
            }
            Op::Sw if is_in_frame => {
                self.slots.insert(offset, self.get(other));
                return;
            }
            Op::Lw => return self.set(other, self.load(left.plus(Shape::Constant(offset as u32)))),
            op => {
                if op == Op::Syscall {
                    let (number, first_argument) = (self.get(Register::V0), self.get(Register::A0));
                    (self.tell)(Event::Syscall { number, first_argument });
                    self.set(Register::V0, Shape::Unknown);
                }
                return instruction.effects().writes.iter().for_each(|written| self.set(written, Shape::Unknown));
            }
        };
        if let Shape::Constant(number) = shape {
            let adds_own_address = matches!(instruction.op, Op::Addu) && other == T9;
            (self.tell)(if destination == Register::GP || adds_own_address {
                Event::GlobalPointer(number)
            } else {
                Event::Made(number)
            });
        }
        self.set(destination, shape);
    }

    fn load(&self, address: Shape) -> Shape {
        match address {
            Shape::Constant(address) => {
                let word = mips::data_word(&self.executable.data, self.executable.byte_order, Address(address));
                // What starts as zero is a variable.
                word.filter(|&word| word != 0).map_or(Shape::Unknown, Shape::Constant)
            }
            Shape::Indexed(table) => Shape::Element { table, bias: 0 },
            _ => Shape::Unknown,
        }
    }
}
