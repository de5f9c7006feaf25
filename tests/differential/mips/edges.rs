//! Statements that stand at the very edge of what a pass has shown, where a mistake of one makes a difference.

use super::data::EDGES;
use super::{Generator, emit};

impl Generator<'_> {
    pub(super) fn edge(&mut self) {
        if self.dice.one_in(3) { self.guarded_sum() } else { self.disturbed_loop() }
    }

    /// A sum that would overflow, if the branch round it were not taken.
    fn guarded_sum(&mut self) {
        let (value, over) = (self.dice.pick(&["$t0", "$t1", "$a1"]), self.label());
        emit!(self, "li $t9, {}; sw $t9, far; sb $zero, 40($s3); lw {value}, far", self.dice.pick(&EDGES));
        // Range analysis learns nothing from this test, so the check stays.
        emit!(self, "srl $t8, {value}, 30; bnez $t8, {over}; nop");
        emit!(self, "addi {value}, {value}, {}; {over}:", self.dice.pick(&[9, -9]));
        self.observe(value);
    }

    /// A short loop that keeps using one word, while a pointer creeps over its bytes or a service writes it.
    fn disturbed_loop(&mut self) {
        let (word, top) = (self.dice.pick(&["g1", "g2", "16($sp)"]), self.label());
        emit!(self, "la $t9, {word}; addiu $t9, $t9, {}", self.dice.between(-5, 4));
        emit!(self, "sw $t9, far; sb $zero, 40($s3); lw $t9, far; li $t7, {}", self.dice.between(2, 9));
        emit!(self, "lw $t0, {word}; addu $t6, $t6, $t0; {top}: lw $t0, {word}; addu $t6, $t6, $t0");
        if !self.dice.one_in(3) {
            emit!(self, "addiu $t0, $t6, 77; sw $t0, {word}");
        }
        match self.dice.between(0, 3) {
            0 if self.is_executable => emit!(self, "li $a0, 0; la $a1, {word}; li $a2, 2; li $v0, 4003; syscall"),
            0 => emit!(self, "li $a0, 0; la $a1, {word}; li $a2, 2; li $v0, 14; syscall"),
            1 => emit!(self, "lbu $t8, 0($t9); addu $t6, $t6, $t8"),
            _ => emit!(self, "sb $t7, 0($t9)"),
        }
        emit!(self, "addiu $t9, $t9, {}; addiu $t7, $t7, -1; bgtz $t7, {top}; nop", self.dice.pick(&[1, -1]));
    }
}
