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

    /// Sums, shifts and products of a loop's counter, as an index into a matrix is.
    pub(super) fn multiple_of_counter(&mut self) {
        let counter = self.counter();
        emit!(self, "addiu $t7, {counter}, {}", self.dice.between(-1, 2));
        for _ in 0..self.dice.between(1, 5) {
            let operands = ["$s3", "$fp", self.register(), &counter];
            let other = self.dice.pick(&operands);
            match self.dice.between(0, 7) {
                0..=1 => emit!(self, "mul $t7, $t7, {other}"),
                2 => emit!(self, "mul $t7, {other}, $t7"),
                3 => emit!(self, "mul $t7, $t7, {}", self.dice.pick(&[3, 12, -7, 0x1234_5679])),
                4 => emit!(self, "{} $t7, $t7, {other}", self.dice.pick(&["addu", "subu", "sllv", "add"])),
                5 => emit!(self, "{} $t7, {other}, $t7", self.dice.pick(&["subu", "sllv"])),
                _ => emit!(self, "sll $t7, $t7, 2"),
            }
        }
        self.observe("$t7");
    }

    /// One computation twice, perhaps once with a check and once without, and the second time behind a branch. The
    /// branch may tell what an operand is, and only a later pass may see that it does.
    pub(super) fn twins(&mut self) {
        let (left, right, over) = (self.register(), self.register(), self.label());
        let names =
            self.dice.pick(&[["addu", "add"], ["subu", "sub"], ["subu", "sub"], ["divu", "div"], ["rem", "div"]]);
        let [first, second] = [(); 2].map(|()| self.dice.pick(&names));
        let tested = self.dice.pick(&[left, left, right]);
        if self.dice.one_in(2) {
            emit!(self, "slt {tested}, {}, {}", self.register(), self.register());
        }
        emit!(self, "{first} $t7, {left}, {right}; move $t8, {tested}; li $t9, 0");
        if self.dice.one_in(2) {
            emit!(self, "sw $t8, g1; lw $t8, g1");
        }
        emit!(self, "{} $t8, {over}; nop", self.dice.pick(&["bnez", "beqz"]));
        emit!(self, "{second} $t9, {left}, {right}; {over}:");
        self.observe("$t7");
        self.observe("$t9");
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
