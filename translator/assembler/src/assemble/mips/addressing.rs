//! The pseudo-instructions that take an address: `la`, and loads and stores of every kind.

use mariner_runtime::mips::Op::{self, *};

use super::argument::Place;
use super::emit::{AT, Emitter, Value, ZERO};
use super::expand::is_narrow;
use super::patch::Part;
use super::rule::Rule;

impl Emitter {
    pub fn addressed(&mut self, rule: Rule, t: u32, place: Place) {
        match rule {
            Rule::LoadAddress => self.load_address(t, place),
            // SPIM moves a double as two words, so it need only lie on a word.
            Rule::Access(op @ (Ldc1 | Sdc1)) if self.settings.spim && t.is_multiple_of(2) => {
                self.addressed(Rule::Pair(if op == Ldc1 { Lwc1 } else { Swc1 }), t, place);
            }
            Rule::Access(op) => self.access(op, t, place),
            Rule::UnalignedWord(left, right) => {
                self.access_piece(left, t, place, 3);
                self.access_piece(right, t, place, 0);
            }
            Rule::Pair(op) => {
                self.access_piece(op, t, place, 0);
                self.access_piece(op, t + 1, place, 4);
            }
            Rule::LoadUnalignedHalf(high) => {
                self.access_piece(high, t, place, 1);
                self.access_piece(Lbu, AT, place, 0);
                self.op(Sll, &[t, t, 8]);
                self.op(Or, &[t, t, AT]);
            }
            Rule::StoreUnalignedHalf => {
                self.access_piece(Sb, t, place, 0);
                self.rotate_byte(t, Sll, Srl);
                self.access_piece(Sb, t, place, 1);
                self.rotate_byte(t, Srl, Sll);
            }
            _ => unreachable!("{rule:?} takes no address"),
        }
    }

    fn rotate_byte(&mut self, t: u32, back: Op, forward: Op) {
        self.op(back, &[AT, t, 24]);
        self.op(forward, &[t, t, 8]);
        self.op(Or, &[t, t, AT]);
    }

    /// Whether `place` goes whole into an immediate. In the compact layouts a bare label is assumed to.
    fn is_short(&self, place: Place) -> bool {
        place.offset.is_none() && (!place.labelled || self.settings.memory_config.is_compact())
    }

    fn load_address(&mut self, d: u32, place: Place) {
        let value = Value::of(place, 0);
        if self.is_short(place) {
            return self.op_with(Addi, &[d, place.base.unwrap_or(ZERO)], Part::Low, value);
        }
        let Some(base) = place.base else { return self.load_wide(d, value) };
        match (value.labelled, u16::try_from(value.addend)) {
            (false, Ok(offset)) => self.op(Ori, &[AT, ZERO, offset.into()]),
            _ => self.load_wide(AT, value),
        }
        self.op(Add, &[d, base, AT]);
    }

    fn access(&mut self, op: Op, t: u32, place: Place) {
        let value = Value::of(place, 0);
        let is_float = matches!(op, Lwc1 | Ldc1 | Swc1 | Sdc1);
        // `l.s` and its like have no form for a small offset from a register, and take the long way.
        if self.is_short(place) || !value.labelled && place.base.is_none() && is_narrow(value.addend) {
            self.op_with(op, &[t, place.base.unwrap_or(ZERO)], Part::Low, value);
        } else if !value.labelled && !is_float && u16::try_from(value.addend).is_ok() {
            self.op(Ori, &[AT, ZERO, value.addend as u32]);
            self.add_base(place);
            self.op(op, &[t, AT]);
        } else {
            self.access_far(op, t, place, 0);
        }
    }

    /// One of the accesses that make up an unaligned or double one, `extra` bytes past `place`.
    fn access_piece(&mut self, op: Op, t: u32, place: Place, extra: i32) {
        match place {
            Place { labelled: false, offset, base: Some(base) }
                if offset.is_none_or(|offset| extra == 0 && is_narrow(offset)) =>
            {
                self.op_with(op, &[t, base], Part::Low, Value::of(place, extra));
            }
            _ => self.access_far(op, t, place, extra),
        }
    }

    fn access_far(&mut self, op: Op, t: u32, place: Place, extra: i32) {
        let value = Value::of(place, extra);
        self.op_with(Lui, &[AT], Part::HighForOffset, value);
        self.add_base(place);
        self.op_with(op, &[t, AT], Part::Low, value);
    }

    fn add_base(&mut self, place: Place) {
        if let Some(base) = place.base {
            self.op(Addu, &[AT, AT, base]);
        }
    }
}
