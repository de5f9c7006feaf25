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

use std::ops::RangeInclusive;

use mariner_runtime::Access as Direction;
use mariner_runtime::image::Address;
use mariner_runtime::mips::operand::Field::{S, T};
use mariner_runtime::mips::release2::Extended;
use mariner_runtime::mips::{Class, Op};

use super::Lifting;
use crate::ir::{Access, Binary, Build, Type, Value};

/// How many instructions apart the two of a pair may be.
const FURTHEST: i32 = 16;

/// The offsets from its base that an integer load or store may touch.
fn extent(instruction: Extended) -> Option<RangeInclusive<i32>> {
    let offset = instruction.signed_immediate();
    match instruction.op {
        _ if instruction.added().is_some() => None,
        Op::Lwl | Op::Swl => Some(offset - 3..=offset),
        Op::Lwr | Op::Swr | Op::Sw => Some(offset..=offset + 3),
        Op::Sh => Some(offset..=offset + 1),
        Op::Sb => Some(offset..=offset),
        _ => None,
    }
}

impl Lifting<'_, '_> {
    pub(super) fn load_partial(&mut self) {
        let (address, byte) = self.checked_address(1, false);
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
        let ((address, byte), value) = (self.checked_address(1, true), self.read(T));
        let word = Access { bytes: 4, may_fault: false, ..byte };
        let rest = if self.completes_pair() {
            Some((self.first_of_pair(address), value))
        } else if self.can_leave_rest_to_partner() {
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
        self.builder.store(address, byte, named);
        rest.into_iter().for_each(|(address, contents)| self.builder.store(address, word, contents));
    }

    fn is_left(&self) -> bool {
        matches!(self.instruction.op, Op::Lwl | Op::Swl)
    }

    fn first_of_pair(&mut self, address: Value) -> Value {
        self.builder.binary_with(Binary::Add, address, if self.is_left() { -3 } else { 0 })
    }

    /// The word round `address`, and how many bits the part is shifted by: counted from the top for the left forms.
    fn word_and_shift(&mut self, address: Value) -> (Value, Value) {
        let (is_left, ir) = (self.is_left(), &mut *self.builder);
        let byte = ir.binary_with(Binary::And, address, 3);
        let byte = ir.binary_with(Binary::Xor, byte, if is_left { 3 } else { 0 });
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
        self.has_partner(-4, |_, _| true)
    }

    /// Nothing may read memory before the partner has run, and that includes the interpreter.
    fn can_leave_rest_to_partner(&self) -> bool {
        let cannot_look = |pc: Address, between: Extended| match between.like().row().class() {
            Class::Integer | Class::Multiply => !self.guest.values.results.contains_key(&pc),
            Class::LoadStore(access) => access.direction == Direction::Store,
            class => class == Class::Branch && !between.is_likely(),
        };
        !self.builder.options.exact_state && self.has_partner(4, cannot_look)
    }

    /// Whether the block has the other of the pair in the direction of `step`, with nothing between that changes their
    /// registers or their bytes, or that `allows` refuses.
    fn has_partner(&self, step: i32, allows: impl Fn(Address, Extended) -> bool) -> bool {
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
        let block = self.builder.guest_block();
        let neighbours = (1..=FURTHEST).map(|count| self.pc.offset(step * count)).take_while(|pc| block.contains(pc));
        let mut neighbours = neighbours.map_while(|pc| Some((pc, self.guest.code.instruction(pc)?)));
        let nearest = neighbours.find(|&(pc, other)| !(is_apart(other) && allows(pc, other)) || is_partner(other));
        !this.effects().writes.contains(base) && nearest.is_some_and(|(_, other)| is_partner(other))
    }
}
