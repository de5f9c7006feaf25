//! Reads a MIPS program's instructions, and the words of its data.

use std::collections::BTreeMap;
use std::ops::Range;

use mariner_runtime::image::{self, Address, ByteOrder, Segment};
use mariner_runtime::mips::Op;
use mariner_runtime::mips::operand::{Field, Operand};
use mariner_runtime::mips::release2::{Extended, InstructionSet};

#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub segments: &'a [Segment<u32>],
    /// The real target of each branch that goes further than its 16 bits reach.
    pub far_branches: &'a BTreeMap<Address, Address>,
    pub has_delay_slots: bool,
    pub instruction_set: InstructionSet,
    /// Of data, and so of the parts of a word that `lwl` and its relatives move.
    pub byte_order: ByteOrder,
}

impl Text<'_> {
    pub fn word(self, pc: Address) -> Option<u32> {
        image::word_at(self.segments, pc)
    }

    pub fn instruction(self, pc: Address) -> Option<Extended> {
        Extended::decode(self.word(pc)?, self.instruction_set)
    }

    /// Whether a number looks like the address of an instruction. Zero is far more often just zero.
    pub fn is_code(self, number: u32) -> bool {
        number != 0 && self.word(Address(number)).is_some()
    }

    /// The jump or branch at `pc`, if there is one. Most words are told apart without being decoded.
    pub fn jump(self, pc: Address) -> Option<Extended> {
        let word = self.word(pc)?;
        let may_jump = matches!(word >> 26, 1..=7 | 0x11 | 0x14..=0x17) || word & 0xfc00_003e == 8;
        may_jump.then(|| Extended::decode(word, self.instruction_set))?.filter(|it| it.op.is_jump())
    }

    /// The addresses in `range` that a linear sweep takes for instructions, leaving out delay slots.
    pub fn steps(self, range: Range<Address>) -> impl Iterator<Item = Address> {
        let next = move |&pc: &Address| Some(if self.jump(pc).is_some() { self.after_jump(pc) } else { pc.offset(4) });
        std::iter::successors(Some(range.start), next).take_while(move |pc| range.contains(pc))
    }

    /// Without the `nop`s, which may be padding that only runs into the code that matters.
    pub fn steps_but_padding(self, range: Range<Address>) -> impl Iterator<Item = Address> {
        self.steps(range).filter(move |&pc| self.word(pc) != Some(0))
    }

    /// What follows the jump at `pc` and its delay slot.
    pub fn after_jump(self, pc: Address) -> Address {
        pc.offset(if self.has_delay_slots { 8 } else { 4 })
    }

    /// The jump that `pc` comes after, if there is one.
    pub fn jump_before(self, pc: Address) -> Option<Extended> {
        self.jump(pc.offset(if self.has_delay_slots { -8 } else { -4 }))
    }

    pub fn direct_target(self, pc: Address, instruction: Extended) -> Option<Address> {
        match instruction.op.row().operands.last()? {
            Operand::BranchTarget => Some(self.far_branches.get(&pc).copied().unwrap_or(instruction.branch_target(pc))),
            Operand::JumpTarget => Some(instruction.jump_target(pc)),
            _ => None,
        }
    }

    /// The addresses of each segment.
    pub fn ranges(self) -> impl Iterator<Item = Range<Address>> {
        self.segments.iter().map(|segment| segment.start..segment.start.offset(4 * segment.contents.len() as i32))
    }
}

/// What the data holds at `address` when the program starts.
pub fn data_word(data: &[Segment<u8>], order: ByteOrder, address: Address) -> Option<u32> {
    let segment = data[..data.partition_point(|segment| segment.start <= address)].last()?;
    segment.contents.get((address.0 - segment.start.0) as usize..)?.first_chunk().map(|&bytes| order.word(bytes))
}

/// Every aligned word of the data, with its address.
pub fn data_words(data: &[Segment<u8>], order: ByteOrder) -> impl Iterator<Item = (Address, u32)> {
    data.iter().flat_map(move |segment| {
        let skip = segment.start.0.wrapping_neg() % 4;
        let (words, _) = segment.contents.get(skip as usize..).unwrap_or_default().as_chunks();
        words
            .iter()
            .zip(0i32..)
            .map(move |(&bytes, index)| (segment.start.offset(skip as i32 + 4 * index), order.word(bytes)))
    })
}

pub fn is_call(instruction: Extended) -> bool {
    matches!(instruction.op, Op::Jal | Op::Jalr) || (instruction.op == Op::Bgezal && is_always_taken(instruction))
}

pub fn links_if_taken(instruction: Extended) -> bool {
    matches!(instruction.op, Op::Bgezal | Op::Bltzal) && !is_always_taken(instruction)
}

/// Jumps, and the ways that `b` and `bal` are written.
pub fn is_always_taken(instruction: Extended) -> bool {
    match instruction.op {
        Op::Beq => instruction.field(Field::S) == instruction.field(Field::T),
        Op::Bgez | Op::Bgezal | Op::Blez => instruction.field(Field::S) == 0,
        op => matches!(op, Op::J | Op::Jal | Op::Jr | Op::Jalr),
    }
}
