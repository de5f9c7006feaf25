//! Encodes the machine instructions of one statement.

use mariner_runtime::image::{Address, MipsSettings};
use mariner_runtime::mips::Op;
use mariner_runtime::mips::operand::{Field, Operand};
use smallvec::SmallVec;

use super::argument::{Argument, Place};
use super::form::{fits, written_operands};
use super::mnemonic::Mnemonic;
use super::patch::Part;
use super::rule::Rule;
use super::slot::Slot;

pub const ZERO: u32 = 0;
pub const AT: u32 = 1;

/// A constant, to which the statement's label may be added.
#[derive(Clone, Copy)]
pub struct Value {
    pub labelled: bool,
    pub addend: i32,
}

impl Value {
    pub const LABEL: Self = Self { labelled: true, addend: 0 };

    pub fn constant(addend: i32) -> Self {
        Self { labelled: false, addend }
    }

    pub fn of(place: Place, extra: i32) -> Self {
        Self { labelled: place.labelled, addend: place.offset.unwrap_or(0).wrapping_add(extra) }
    }
}

/// How a statement was understood.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Machine(Op),
    Pseudo(Rule),
}

impl Mnemonic {
    /// The first form that `arguments` fit, the machine's own before any other.
    pub fn reading(self, arguments: &[Argument]) -> Option<Reading> {
        let op = self.op.filter(|&op| fits(written_operands(op, arguments.len()).map(Slot::of), arguments));
        let fits_rule = |rule: &Rule| rule.forms().iter().any(|slots| fits(slots.iter().copied(), arguments));
        op.map(Reading::Machine).or_else(|| self.rule.filter(fits_rule).map(Reading::Pseudo))
    }
}

pub struct Emitter {
    /// Of the statement's first word.
    pub address: Address,
    pub settings: MipsSettings,
    pub words: SmallVec<[u32; 16]>,
    /// The words that need the label's address: index, part and addend.
    pub fixes: SmallVec<[(usize, Part, i32); 4]>,
}

impl Emitter {
    pub fn new(address: Address, settings: MipsSettings) -> Self {
        Self { address, settings, words: SmallVec::new(), fixes: SmallVec::new() }
    }

    /// Emits nothing if `arguments` fit no form.
    pub fn statement(&mut self, mnemonic: Mnemonic, arguments: &[Argument]) -> Option<Reading> {
        mnemonic.reading(arguments).inspect(|reading| match *reading {
            Reading::Machine(op) => self.machine(op, arguments),
            Reading::Pseudo(rule) => self.pseudo(rule, arguments),
        })
    }

    /// `values` are the first operands as written; for a memory operand, its base register.
    pub fn op(&mut self, op: Op, values: &[u32]) {
        let encode = |(operand, &value): (&Operand, &u32)| match operand {
            Operand::Memory => value << Field::S as u32,
            _ => operand.encode(value),
        };
        let row = op.row();
        self.words.push(row.operands.iter().zip(values).map(encode).fold(row.pattern, |word, bits| word | bits));
    }

    /// As `op`, with a part of `value` for the immediate, offset or target.
    pub fn op_with(&mut self, op: Op, values: &[u32], part: Part, value: Value) {
        self.op(op, values);
        self.add_to_last(part, value);
    }

    pub fn add_to_last(&mut self, part: Part, value: Value) {
        let index = self.words.len() - 1;
        match value.labelled {
            true => self.fixes.push((index, part, value.addend)),
            false => self.words[index] |= part.of(value.addend as u32, Address(0)),
        }
    }

    pub fn branch(&mut self, op: Op, registers: &[u32]) {
        self.op_with(op, registers, Part::Branch, Value::LABEL);
    }

    /// `lui` and `ori`, through `$at`.
    pub fn load_wide(&mut self, register: u32, value: Value) {
        self.op_with(Op::Lui, &[AT], Part::High, value);
        self.op_with(Op::Ori, &[register, AT], Part::Low, value);
    }

    /// A machine instruction, from arguments that fit it.
    pub fn machine(&mut self, op: Op, arguments: &[Argument]) {
        let mut values = SmallVec::<[u32; 3]>::new();
        let mut last = (Part::Low, Value::constant(0));
        let mut written = written_operands(op, arguments.len()).zip(arguments).peekable();
        for &operand in op.row().operands {
            match (operand, written.next_if(|(next, _)| *next == operand).map(|(_, argument)| *argument)) {
                (Operand::BranchTarget, _) => last = (Part::Branch, Value::LABEL),
                (Operand::JumpTarget, _) => last = (Part::Jump, Value::LABEL),
                (_, Some(Argument::Register(number) | Argument::Float(number))) => values.push(number),
                (_, Some(Argument::Integer(value))) => values.push(value as u32),
                (_, Some(Argument::Place(place))) => {
                    values.extend(place.base);
                    last = (Part::Low, Value::of(place, 0));
                }
                _ => values.extend(operand.default()),
            }
        }
        self.op_with(op, &values, last.0, last.1);
    }
}
