//! Follows values through registers and memory, to find junk that is used and pointers that leave their array.

use mariner_runtime::image::{Address, MipsProgram};
use mariner_runtime::mips::operand::Field;
use mariner_runtime::mips::{Instruction, Machine, Op, Register, RegisterSet, Service};
use smallvec::SmallVec;

use super::bounds::Bounds;
use super::finding::Finding;
use super::flow::Flow;
use super::plan::Plan;
use super::setup::Given;
use super::shadow::{Junk, Shadow, Tag, Word};
use crate::source::Source;
use crate::step::{syscall_buffer, words_of};

/// What a syscall may fill.
struct Buffer {
    pointer: Tag,
    start: Address,
    /// Each of its words, with what that held.
    old: Vec<(Address, u32)>,
}

pub(super) struct Values {
    pub shadow: Shadow,
    pub bounds: Bounds,
    /// Stack words from here up hold the program's arguments.
    arguments: Option<Address>,
    /// For a load or store that is running.
    address: Address,
    /// For a syscall that is running.
    pub service: Option<Service>,
    buffer: Option<Buffer>,
}

impl Values {
    pub fn new(source: &Source, program: &MipsProgram, machine: &Machine) -> Self {
        let has_arguments = machine.get(Register::A0) != 0;
        let arguments = [Register::A0, Register::A1].into_iter().filter(|_| has_arguments);
        Self {
            shadow: Shadow::new(arguments.chain([Register::GP, Register::SP, Register::RA]).collect()),
            bounds: Bounds::new(source, program),
            arguments: has_arguments.then(|| Address(machine.get(Register::SP))),
            address: Address(0),
            service: None,
            buffer: None,
        }
    }

    pub fn trust_everything(&mut self) {
        (self.shadow, self.arguments) = (Shadow::new(Register::all().collect()), Some(Address(0)));
    }

    /// Takes in what a grader has set.
    pub fn give(&mut self, machine: &Machine, given: &Given) {
        self.bounds.given.clone_from(&given.arrays);
        if given.is_call {
            self.shadow = Shadow::new([Register::GP, Register::SP, Register::RA].into_iter().collect());
            self.arguments = None;
        }
        if given.has_stack_arguments {
            self.arguments = Some(Address(machine.get(Register::SP)));
        }
        for &register in &given.registers {
            let value = Address(machine.get(register));
            self.shadow.set(register, self.bounds.array_at(value).map_or(self.bounds.given_at(value), Tag::Array));
        }
    }

    /// Checks what the instruction uses.
    #[inline(always)]
    pub fn before(&mut self, machine: &Machine, plan: &Plan, findings: &mut Vec<Finding>) {
        self.service = None;
        if let Some(addressing) = &plan.addressing {
            self.address = addressing.address(machine);
        } else if plan.instruction.op == Op::Syscall {
            self.before_syscall(machine);
        }
        // A handler saves and inspects whatever the program left.
        if plan.is_in_handler {
            return;
        }
        if !(plan.reads & self.shadow.junk()).is_empty() {
            self.check_junk(machine, plan, findings);
        }
        if let Some(addressing) = &plan.addressing
            && let pointer = self.shadow.get(addressing.base)
            && !self.bounds.is_plainly_within(machine, pointer, self.address)
        {
            self.check_bounds(machine, plan, pointer, addressing.access.least_bytes(), findings);
        }
    }

    /// Gives tags to what the instruction wrote. An address plus a number is still an address in the same array.
    #[inline(always)]
    pub fn after(&mut self, machine: &Machine, plan: &Plan, findings: &mut Vec<Finding>) {
        let pointer = |register| Some(self.shadow.get(register)).filter(|tag| tag.is_pointer());
        let size = || plan.addressing.map_or(0, |addressing| addressing.access.least_bytes());
        let tag = match plan.flow {
            Flow::Number => Tag::Plain,
            Flow::Array(index) => Tag::Array(index),
            Flow::Copy(source) => self.copy(source, plan.pc),
            Flow::CopyPair => return self.copy_pair(plan),
            Flow::Offset(source) => pointer(source).unwrap_or_default(),
            Flow::Sum(left, right) => pointer(left).xor(pointer(right)).unwrap_or_default(),
            Flow::Difference(left, right) => pointer(left).filter(|_| pointer(right).is_none()).unwrap_or_default(),
            Flow::Load => {
                let word = Address(self.address.0 & !3);
                self.shadow.set(plan.target, self.load(machine, plan.pc, word, size()));
                if let Some(second) = plan.other_targets.iter().next() {
                    self.shadow.set(second, self.load(machine, plan.pc, word.offset(4), size()));
                }
                return;
            }
            Flow::Store => {
                self.store(machine, plan.instruction, self.address, size());
                Tag::Plain
            }
            Flow::Syscall => {
                findings.extend(self.fill(machine, plan.pc));
                if self.service == Some(Service::Allocate) { Tag::Heap } else { Tag::Plain }
            }
        };
        self.shadow.set(plan.target, tag);
        for register in plan.other_targets.iter() {
            self.shadow.set(register, Tag::Plain);
        }
    }

    fn before_syscall(&mut self, machine: &Machine) {
        self.service = Service::from_number(machine.get(Register::V0));
        self.buffer = syscall_buffer(machine).map(|(register, length)| {
            let start = Address(machine.get(register));
            let old = words_of(start, length).map(|word| (word, machine.peek(word).unwrap_or(0))).collect();
            Buffer { pointer: self.shadow.get(register), start, old }
        });
    }

    fn check_junk(&mut self, machine: &Machine, plan: &Plan, findings: &mut Vec<Finding>) {
        for register in self.used(machine, plan).iter() {
            if let Tag::Junk(junk) = self.shadow.get(register)
                && !is_argument_count(junk, plan.instruction)
            {
                findings.push(Finding::Junk { junk, register, used_at: plan.pc });
                self.shadow.forgive(junk);
            }
        }
    }

    fn check_bounds(&self, machine: &Machine, plan: &Plan, pointer: Tag, size: u32, findings: &mut Vec<Finding>) {
        findings.extend(self.bounds.check(machine, plan.pc, pointer, self.address, size));
        // A load may take a string's end as part of a word, but a store spoils what comes after it.
        if matches!(pointer, Tag::Given(_)) && plan.flow == Flow::Store {
            findings.extend(self.bounds.check(machine, plan.pc, pointer, self.address.offset(size as i32 - 1), 1));
        }
    }

    /// Those of the instruction's reads whose values matter to it, which leaves out those that it only copies.
    fn used(&self, machine: &Machine, plan: &Plan) -> RegisterSet {
        use Op::*;
        let Plan { instruction, reads, .. } = *plan;
        let (s, t) = (instruction.general(Field::S), instruction.general(Field::T));
        match instruction.op {
            // Only a store to the stack has a good reason to copy what a call may have changed.
            _ if matches!(plan.flow, Flow::Copy(_) | Flow::CopyPair) => reads
                .iter()
                .filter(|source| matches!(self.shadow.get(*source), Tag::Junk(Junk::Clobbered { .. })))
                .collect(),
            Xor | Sub | Subu | Slt | Sltu | Beq | Bne if s == t => RegisterSet::EMPTY,
            And | Mul if s == Register::ZERO || t == Register::ZERO => RegisterSet::EMPTY,
            Andi if instruction.unsigned_immediate() == 0 => RegisterSet::EMPTY,
            SubS | SubD | CEqS | CEqD if instruction.field(Field::D) == instruction.field(Field::T) => {
                RegisterSet::EMPTY
            }
            Div | Divu => [s, t].into_iter().collect(),
            Movz | Movn | MovzS | MovnS | MovzD | MovnD => RegisterSet::of(t),
            Movf | Movt | MovfS | MovtS | MovfD | MovtD => {
                RegisterSet::of(Register::flag(instruction.field(Field::T) >> 2))
            }
            // Any number names a random stream.
            Syscall if matches!(machine.get(Register::V0), 40..=44) => reads - RegisterSet::of(Register::A0),
            Sb | Sh | Sw if !is_save(machine, plan.pc, t, self.address) => reads,
            _ if plan.addressing.is_some() => RegisterSet::of(s),
            _ => reads,
        }
    }

    /// The tag of a copy of `source`, made at `pc`.
    fn copy(&self, source: Register, pc: Address) -> Tag {
        match self.shadow.get(source) {
            Tag::Junk(Junk::NeverSet { register, .. }) if register == source => {
                Tag::Junk(Junk::NeverSet { register, copied_at: Some(pc) })
            }
            tag => tag,
        }
    }

    fn copy_pair(&mut self, plan: &Plan) {
        let tags: SmallVec<[Tag; 2]> = plan.reads.iter().map(|source| self.copy(source, plan.pc)).collect();
        for (register, tag) in plan.writes.iter().zip(tags) {
            self.shadow.set(register, tag);
        }
    }

    fn load(&self, machine: &Machine, pc: Address, address: Address, size: u32) -> Tag {
        let is_local = is_on_stack(machine, address) && self.arguments.is_none_or(|arguments| address < arguments);
        let is_reused = address.0 >= machine.get(Register::SP);
        match self.shadow.words.get(&address).filter(|word| !(word.is_stale && is_reused)) {
            Some(word) if size >= 4 => word.tag,
            None if is_local => Tag::Junk(Junk::StackWord { address, loaded_at: pc }),
            None if size >= 4 && !self.bounds.given.is_empty() => {
                machine.peek(address).map_or(Tag::Plain, |word| self.bounds.given_at(Address(word)))
            }
            _ => Tag::Plain,
        }
    }

    fn store(&mut self, machine: &Machine, instruction: Instruction, address: Address, bytes: u32) {
        let number = instruction.field(Field::T);
        for (word, index) in words_of(address, bytes).zip(0..) {
            let tag = match instruction.op {
                Op::Sw => self.shadow.get(Register::general(number)),
                Op::Swc1 | Op::Sdc1 => self.shadow.get(Register::float(number + index)),
                _ => Tag::Plain,
            };
            self.put(machine, word, tag);
        }
    }

    fn put(&mut self, machine: &Machine, address: Address, tag: Tag) {
        if tag != Tag::Plain || is_on_stack(machine, address) {
            self.shadow.words.insert(address, Word { tag, is_stale: false });
        } else {
            self.shadow.words.remove(&address);
        }
    }

    /// Marks a syscall's buffer as set, and checks how far the syscall changed it.
    fn fill(&mut self, machine: &Machine, pc: Address) -> Option<Finding> {
        let Buffer { pointer, start, old } = self.buffer.take()?;
        old.iter().for_each(|&(word, _)| self.put(machine, word, Tag::Plain));
        let last = old.iter().rev().find_map(|&(word, old)| {
            let changed_bits = (machine.peek(word)? ^ old).checked_ilog2()?;
            Some(word.offset(changed_bits as i32 / 8))
        })?;
        // A file may be read into a record whose fields have labels, but a line of text is not.
        let is_line = self.service != Some(Service::Read) && pointer == Tag::Plain;
        let pointer = self.bounds.label_at(start).filter(|_| is_line).map_or(pointer, Tag::Array);
        let first_past = self.bounds.next_data(pointer).filter(|next| *next < last);
        [first_past, Some(last)].into_iter().flatten().find_map(|byte| self.bounds.check(machine, pc, pointer, byte, 0))
    }
}

fn is_on_stack(machine: &Machine, address: Address) -> bool {
    let layout = machine.layout();
    match layout.stack == layout.data {
        false => layout.stack.contains(address),
        true => (machine.get(Register::SP).max(machine.heap_end.0).saturating_sub(64)..=layout.stack.last)
            .contains(&address.0),
    }
}

/// Whether a store only puts a register away for later: on the stack, of a saved register, or as one of a run.
fn is_save(machine: &Machine, pc: Address, register: Register, address: Address) -> bool {
    let stores_another = |offset| {
        let neighbour = machine.peek(pc.offset(offset)).and_then(Instruction::decode);
        neighbour.is_some_and(|other| other.op == Op::Sw && other.general(Field::T) != register)
    };
    is_on_stack(machine, address)
        || super::frames::SAVED.contains(register)
        || [-8, -4, 4, 8].into_iter().any(stores_another)
}

/// With no arguments, `$a0` is an argument count of 0 that nothing has set, and may be tested or put away.
fn is_argument_count(junk: Junk, instruction: Instruction) -> bool {
    use Op::*;
    matches!(junk, Junk::NeverSet { register: Register::A0, .. })
        && matches!(instruction.op, Beq | Bne | Blez | Bgtz | Bltz | Bgez | Slt | Slti | Sltu | Sltiu | Sw)
}
