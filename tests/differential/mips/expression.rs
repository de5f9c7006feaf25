//! Chains of operations on one value, in the shapes that folding and range analysis look for.

use super::data::EDGES;
use super::{Generator, emit};

impl Generator<'_> {
    pub(super) fn expression(&mut self) {
        let (from, to) = (self.register(), self.register());
        self.operation(to, from);
        for _ in 0..self.dice.between(1, 3) {
            self.operation(to, to);
        }
        self.observe(to);
    }

    pub(super) fn operation(&mut self, to: &str, from: &str) {
        let other = self.register();
        let constant = if self.dice.one_in(8) { self.dice.pick(&EDGES) } else { self.dice.between(-3, 9) };
        let (names, operand): (&[&str], String) = match self.dice.between(0, 15) {
            0..=2 => (&["andi", "andi", "andi", "xori", "ori"], self.dice.pick(&[1, 1, 1, 3, 6, 255]).to_string()),
            3..=4 => (&["slt", "sltu", "seq", "sne", "sge", "sleu"], other.into()),
            5 => (&["slti", "sltiu"], (constant as i16).to_string()),
            6..=8 => (&["addiu", "addiu", "addi", "subu", "mul"], constant.to_string()),
            9..=11 => {
                (&["addu", "subu", "subu", "add", "sub", "xor", "and", "or", "nor", "movz", "movn"], other.into())
            }
            12..=13 => (&["sll", "sll", "srl", "sra"], self.dice.pick(&[1, 2, 3, 16, 29, 31]).to_string()),
            14 => (&["div", "rem", "divu", "remu"], self.dice.pick(&[2, 2, 3, 4, 7, 10, 1000, 1 << 30]).to_string()),
            _ => {
                let (test, choose) = (self.dice.pick(&["eq", "lt", "le"]), self.dice.pick(&["movt", "movf"]));
                return emit!(self, "mtc1 {from}, $f4; c.{test}.s $f4, $f0; {choose} {to}, {other}");
            }
        };
        emit!(self, "{} {to}, {from}, {operand}", self.dice.pick(names));
    }
}
