//! Follows values through registers and memory, to find junk that is used and pointers that leave their array.

use mariner_runtime::Access;
use mariner_runtime::image::{Address, MipsProgram};
use mariner_runtime::mips::operand::Field;
use mariner_runtime::mips::{Instruction, Machine, Op, Register, RegisterSet, Service};

use super::bounds::Bounds;
use super::checker::Given;
use super::finding::Finding;
use super::shadow::{Junk, Shadow, Tag, Word};
use crate::source::Source;
use crate::step::{Preview, Storage, syscall_buffer, words_of};

pub(super) struct Values {
    pub shadow: Shadow,
    bounds: Bounds,
    /// Stack words from here up hold the program's arguments.
    arguments: Option<Address>,
    /// For a syscall that is running: its service, and its buffer's tag, start and length.
    pub service: Option<Service>,
    buffer: Option<(Tag, Address, u32)>,
}

impl Values {
    pub fn new(source: &Source, program: &MipsProgram, machine: &Machine) -> Self {
        let has_arguments = machine.get(Register::A0) != 0;
        let arguments = [Register::A0, Register::A1].into_iter().filter(|_| has_arguments);
        Self {
            shadow: Shadow::new(arguments.chain([Register::GP, Register::SP, Register::RA]).collect()),
            bounds: Bounds::new(source, program),
            arguments: has_arguments.then(|| Address(machine.get(Register::SP))),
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
    pub fn before(&mut self, machine: &Machine, preview: &Preview, findings: &mut Vec<Finding>) {
        let Some((instruction, effects)) = preview.instruction else { return };
        let is_syscall = instruction.op == Op::Syscall;
        self.service = Service::from_number(machine.get(Register::V0)).filter(|_| is_syscall);
        let buffer = is_syscall.then(|| syscall_buffer(machine)).flatten();
        self.buffer =
            buffer.map(|(register, length)| (self.shadow.get(register), Address(machine.get(register)), length));
        // A handler saves and inspects whatever the program left.
        if machine.layout().kernel_text.contains(preview.pc) {
            return;
        }
        for register in self.used(machine, preview, instruction, effects.reads).iter() {
            if let Tag::Junk(junk) = self.shadow.get(register)
                && !is_argument_count(junk, instruction)
            {
                findings.push(Finding::Junk { junk, register, used_at: preview.pc });
                self.shadow.forgive(junk);
            }
        }
        if let Some((address, access)) = preview.access {
            let pointer = self.shadow.get(instruction.general(Field::S));
            findings.extend(self.bounds.check(machine, preview.pc, pointer, address, access.least_bytes()));
            // A load may take a string's end as part of a word, but a store spoils what comes after it.
            if matches!(pointer, Tag::Given(_))
                && preview.writes.iter().any(|it| matches!(it.storage, Storage::Word(_)))
            {
                let last = address.offset(access.least_bytes() as i32 - 1);
                findings.extend(self.bounds.check(machine, preview.pc, pointer, last, 1));
            }
        }
    }

    /// Gives tags to what the instruction wrote.
    pub fn after(&mut self, machine: &Machine, preview: &Preview, findings: &mut Vec<Finding>) {
        let Some((instruction, effects)) = preview.instruction else { return };
        match preview.access {
            Some((address, access)) if access.direction == Access::Store => {
                self.store(machine, instruction, address, access.least_bytes())
            }
            Some((address, access)) => {
                for (register, word) in effects.writes.iter().zip(words_of(address, 8)) {
                    let tag = self.load(machine, preview.pc, word, access.least_bytes());
                    self.shadow.set(register, tag);
                }
                return;
            }
            None => {}
        }
        if let Some((pointer, start, length)) = self.buffer {
            findings.extend(self.fill(machine, preview, pointer, start, length));
        }
        let tags = match copied(instruction, effects.reads) {
            Some(sources) => sources.iter().map(|source| copy(self.shadow.get(source), source, preview.pc)).collect(),
            None => smallvec::SmallVec::<[Tag; 2]>::from_elem(self.result(instruction, preview.pc), 1),
        };
        for (index, register) in effects.writes.iter().enumerate() {
            self.shadow.set(register, tags.get(index).copied().unwrap_or_default());
        }
    }

    /// The registers whose values matter to the instruction, which leaves out those that it only copies.
    fn used(&self, machine: &Machine, preview: &Preview, instruction: Instruction, reads: RegisterSet) -> RegisterSet {
        use Op::*;
        let (s, t) = (instruction.general(Field::S), instruction.general(Field::T));
        match instruction.op {
            // Only a store to the stack has a good reason to copy what a call may have changed.
            _ if copied(instruction, reads).is_some() => reads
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
            Sb | Sh | Sw if preview.access.is_some_and(|(address, _)| !is_save(machine, preview.pc, t, address)) => {
                reads
            }
            _ if preview.access.is_some() => RegisterSet::of(s),
            _ => reads,
        }
    }

    /// The tag of a computed value: an address plus a number is still an address in the same array.
    fn result(&self, instruction: Instruction, pc: Address) -> Tag {
        let pointer = |field| {
            Some(self.shadow.get(instruction.general(field)))
                .filter(|tag| matches!(tag, Tag::Array(_) | Tag::Given(_) | Tag::Heap))
        };
        match (instruction.op, pointer(Field::S), pointer(Field::T)) {
            (Op::Syscall, ..) if self.service == Some(Service::Allocate) => Tag::Heap,
            (Op::Lui, ..) => self.bounds.array_named_at(pc).map_or(Tag::Plain, Tag::Array),
            (Op::Addi | Op::Addiu | Op::Ori, Some(tag), _) => tag,
            (Op::Add | Op::Addu | Op::Sub | Op::Subu, Some(tag), None) | (Op::Add | Op::Addu, None, Some(tag)) => tag,
            _ => Tag::Plain,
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
    fn fill(
        &mut self,
        machine: &Machine,
        preview: &Preview,
        pointer: Tag,
        start: Address,
        length: u32,
    ) -> Option<Finding> {
        words_of(start, length).for_each(|word| self.put(machine, word, Tag::Plain));
        let last = preview.writes.iter().rev().find_map(|write| {
            let Storage::Word(word) = write.storage else { return None };
            let changed_bits = (machine.peek(word)? ^ write.old as u32).checked_ilog2()?;
            Some(word.offset(changed_bits as i32 / 8))
        })?;
        // A file may be read into a record whose fields have labels, but a line of text is not.
        let is_line = self.service != Some(Service::Read) && pointer == Tag::Plain;
        let pointer = self.bounds.label_at(start).filter(|_| is_line).map_or(pointer, Tag::Array);
        let first_past = self.bounds.next_data(pointer).filter(|next| *next < last);
        [first_past, Some(last)]
            .into_iter()
            .flatten()
            .find_map(|byte| self.bounds.check(machine, preview.pc, pointer, byte, 0))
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

/// The sources of an instruction that only moves values.
fn copied(instruction: Instruction, reads: RegisterSet) -> Option<RegisterSet> {
    use Op::*;
    let has_zero = [Field::S, Field::T].map(|field| instruction.general(field)).contains(&Register::ZERO);
    let is_copy = match instruction.op {
        Add | Addu | Or | Xor => has_zero,
        Addi | Addiu | Ori => instruction.unsigned_immediate() == 0,
        Mfhi | Mflo | Mthi | Mtlo | Mfc1 | Mtc1 | MovS | MovD => true,
        _ => false,
    };
    is_copy.then_some(reads)
}

/// The tag of a copy of `source`, made at `pc`.
fn copy(tag: Tag, source: Register, pc: Address) -> Tag {
    match tag {
        Tag::Junk(Junk::NeverSet { register, .. }) if register == source => {
            Tag::Junk(Junk::NeverSet { register, copied_at: Some(pc) })
        }
        _ => tag,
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
