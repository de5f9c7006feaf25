//! Lifts `lwl`, `lwr`, `swl` and `swr`, which move the bytes between their address and one end of its word.
//!
//! Each first touches just the byte that it names, so that a fault gives that address. The rest lies in the same word
//! and cannot fault. A left and a right form that together cover four bytes make one unaligned access:
//!
//! ```text
//! lwl $t0, 3($a0)        load8 [a0 + 3] may_fault      its own result is left unused
//! lwr $t0, 0($a0)   =>   load8 [a0] may_fault
//!                        t0 = load32 [a0]
//! ```
//!
//! The second of a pair relies on the first, and the first store leaves its work to the second. So both must be among
//! the steps of one block, which nothing enters in the middle, and the builder refuses any exit between two such stores.

use std::ops::RangeInclusive;

use mariner_runtime::Access as Direction;
use mariner_runtime::image::{Address, ByteOrder};
use mariner_runtime::mips::operand::Field::{S, T};
use mariner_runtime::mips::release2::Extended;
use mariner_runtime::mips::{Class, Op};

use super::{Lifting, float};
use crate::ir::{Access, Binary, Build, Type, Value};

/// How many instructions apart the two of a pair may be.
const FURTHEST: usize = 16;

/// Whether it names the highest address of those that it may touch.
fn names_last_byte(op: Op, order: ByteOrder) -> bool {
    matches!(op, Op::Lwl | Op::Swl) == (order == ByteOrder::Little)
}

/// The offsets from its base that an integer load or store may touch.
fn extent(instruction: Extended, order: ByteOrder) -> Option<RangeInclusive<i32>> {
    let offset = instruction.signed_immediate();
    match instruction.op {
        _ if instruction.added().is_some() => None,
        op @ (Op::Lwl | Op::Lwr | Op::Swl | Op::Swr) if names_last_byte(op, order) => Some(offset - 3..=offset),
        Op::Lwl | Op::Lwr | Op::Swl | Op::Swr | Op::Sw => Some(offset..=offset + 3),
        Op::Sh => Some(offset..=offset + 1),
        Op::Sb => Some(offset..=offset),
        _ => None,
    }
}

impl Lifting<'_, '_> {
    pub(super) fn load_partial(&mut self) {
        let (address, byte) = self.checked_address(1, Direction::Load);
        self.builder.load(Type::I32, address, byte);
        let word = Access { bytes: 4, may_fault: false, ..byte };
        let loaded = if self.completes_pair() {
            let first = self.first_of_pair(address);
            self.builder.load(Type::I32, first, word)
        } else {
            let (aligned, amount) = self.word_and_shift(address);
            let (whole, old) = (self.builder.load(Type::I32, aligned, word), self.read(T));
            self.merge(old, whole, if self.is_left() { Binary::ShiftLeft } else { Binary::ShiftRight }, amount)
        };
        self.write(T, loaded);
    }

    pub(super) fn store_partial(&mut self) {
        let ((address, byte), value) = (self.checked_address(1, Direction::Store), self.read(T));
        let word = Access { bytes: 4, may_fault: false, ..byte };
        let rest = if self.completes_pair() {
            self.builder.is_inside_pair = false;
            Some((self.first_of_pair(address), value))
        } else if !self.builder.is_inside_pair && self.can_leave_rest_to_partner() {
            self.builder.is_inside_pair = true;
            None
        } else {
            // The word is read before the byte is stored, or else the host would wait for that store.
            self.builder.load(Type::I32, address, byte);
            let (aligned, amount) = self.word_and_shift(address);
            let old = self.builder.load(Type::I32, aligned, word);
            let shift = if self.is_left() { Binary::ShiftRight } else { Binary::ShiftLeft };
            Some((aligned, self.merge(old, value, shift, amount)))
        };
        let named = self.builder.binary_with(Binary::ShiftRight, value, if self.is_left() { 24 } else { 0 });
        self.store(address, byte, named);
        rest.into_iter().for_each(|(address, contents)| self.builder.store(address, word, contents));
    }

    fn is_left(&self) -> bool {
        matches!(self.instruction.op, Op::Lwl | Op::Swl)
    }

    fn first_of_pair(&mut self, address: Value) -> Value {
        let is_last = names_last_byte(self.instruction.op, self.system.text().byte_order);
        self.builder.binary_with(Binary::Add, address, if is_last { -3 } else { 0 })
    }

    /// The word round `address`, and how many bits the part is shifted by.
    fn word_and_shift(&mut self, address: Value) -> (Value, Value) {
        let (is_last, ir) = (names_last_byte(self.instruction.op, self.system.text().byte_order), &mut *self.builder);
        let byte = ir.binary_with(Binary::And, address, 3);
        let byte = ir.binary_with(Binary::Xor, byte, if is_last { 3 } else { 0 });
        (ir.binary_with(Binary::And, address, !3), ir.binary_with(Binary::ShiftLeft, byte, 3))
    }

    /// `old`, with the bits that `new` covers once it is shifted replaced by those.
    fn merge(&mut self, old: Value, new: Value, shift: Binary, amount: Value) -> Value {
        let ir = &mut *self.builder;
        let all = ir.int(-1);
        let (moved, covered) = (ir.binary(shift, new, amount), ir.binary(shift, all, amount));
        let uncovered = ir.binary(Binary::Xor, covered, all);
        let kept = ir.binary(Binary::And, old, uncovered);
        ir.binary(Binary::Or, kept, moved)
    }

    fn completes_pair(&self) -> bool {
        self.has_partner(-4, |_| true)
    }

    /// Nothing may read memory before the partner has run, and that includes the interpreter and a display.
    fn can_leave_rest_to_partner(&self) -> bool {
        let cannot_leave = |between: Extended| match between.like().row().class() {
            _ if between.added().is_some() || float::is_coprocessor_1(*between) => false,
            Class::Integer | Class::Multiply => !matches!(between.op, Op::Add | Op::Addi | Op::Sub),
            Class::LoadStore(access) => access.direction == Direction::Store,
            class => class == Class::Branch && !between.is_likely(),
        };
        let options = self.builder.options;
        !options.exact_state && !options.display && self.has_partner(4, cannot_leave)
    }

    /// Whether the block has the other of the pair in the direction of `step`, with nothing between that changes their
    /// registers or their bytes, or that `allows` refuses.
    fn has_partner(&self, step: i32, allows: impl Fn(Extended) -> bool) -> bool {
        let text = self.system.text();
        let extent = |instruction| extent(instruction, text.byte_order);
        let (this, bytes) = (self.instruction, extent(self.instruction).expect("the access is partial"));
        let (base, target) = (this.general(S), this.general(T));
        let is_partner = |other: Extended| {
            let ops = if self.is_left() { (this.op, other.op) } else { (other.op, this.op) };
            matches!(ops, (Op::Lwl, Op::Lwr) | (Op::Swl, Op::Swr))
                && (other.general(S), other.general(T), extent(other)) == (base, target, Some(bytes.clone()))
        };
        let is_apart = |other: Extended| {
            let misses = |its: RangeInclusive<i32>| its.end() < bytes.start() || bytes.end() < its.start();
            let keeps_bytes = match other.like().row().access() {
                Some(access) if access.direction == Direction::Store => {
                    other.general(S) == base && extent(other).is_some_and(misses)
                }
                _ => other.op != Op::Syscall,
            };
            keeps_bytes && ![base, target].iter().any(|&register| other.effects().writes.contains(register))
        };
        let steps = self.builder.steps();
        let last = steps[steps.len() - 1];
        let block = steps[0]..if text.jump(last).is_some() { text.after_jump(last) } else { last.offset(4) };
        let neighbours = std::iter::successors(Some(self.pc), |pc| Some(pc.offset(step))).skip(1).take(FURTHEST);
        let mut neighbours =
            neighbours.take_while(|pc: &Address| block.contains(pc)).map_while(|pc| text.instruction(pc));
        let nearest = neighbours.find(|&other| !(is_apart(other) && allows(other)) || is_partner(other));
        !this.effects().writes.contains(base) && nearest.is_some_and(is_partner)
    }
}
