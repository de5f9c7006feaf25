//! Accesses that the translator takes together: the two halves of an unaligned one, and neighbours through one pointer.

use super::data::ODD_ADDRESSES;
use super::{Generator, emit};

impl Generator<'_> {
    /// A register that points into memory, now and then at the very edge of it.
    fn base(&mut self) -> &'static str {
        if !self.is_mischievous() {
            return self.dice.pick(&["$s3", "$s4", "$fp", "$sp"]);
        }
        // Through memory, so that the address is no constant.
        emit!(self, "li $t9, {:#x}; sw $t9, far; sb $zero, 40($s3); lw $t9, far", self.dice.pick(&ODD_ADDRESSES));
        "$t9"
    }

    /// A left and a right form that make a pair, or nearly do.
    pub(super) fn unaligned(&mut self) {
        let (verb, base, value) = (self.dice.pick(&["lw", "sw"]), self.base(), self.register());
        let (low, apart) = (self.dice.between(-9, 9), self.dice.pick(&[3, 3, 3, 3, 3, 2, 4]));
        // In the other byte order, the left form names the lower address.
        let apart = if self.text.contains(super::executable::BIG_ENDIAN) { -apart } else { apart };
        let other = if self.dice.one_in(10) { self.register() } else { value };
        let mut halves =
            [format!("{verb}l {value}, {}({base})", low + apart), format!("{verb}r {other}, {low}({base})")];
        halves.rotate_left(self.dice.between(0, 1) as usize);
        let over = self.label();
        emit!(self, "{}", halves[0]);
        for _ in 0..self.dice.between(0, 2) {
            let near = low + self.dice.between(-4, 7);
            match self.dice.between(0, 7) {
                0..=2 => emit!(self, "{} $t6, {near}({base})", self.dice.pick(&["sb", "swl", "swr"])),
                3 => emit!(self, "lbu $t8, {near}({base}); addu $t6, $t6, $t8"),
                4 => emit!(self, "addiu {base}, {base}, {}", self.dice.pick(&[0, 8])),
                5 => emit!(self, "{}", halves[self.dice.between(0, 1) as usize]),
                6 => self.slot(),
                _ => self.arithmetic(),
            }
        }
        if self.dice.one_in(4) {
            emit!(self, "bltz {}, {over}", self.register());
        }
        if self.dice.one_in(4) {
            self.dead_code += &format!("jal {over}_half\nnop\n");
            emit!(self, "{over}_half:");
        }
        emit!(self, "{}; {over}:", halves[1]);
        self.observe(value);
        emit!(self, "ulw $t9, {low}({base})");
        self.observe("$t9");
    }

    pub(super) fn neighbours(&mut self) {
        let base = self.base();
        for _ in 0..self.dice.between(2, 5) {
            let offset = 4 * if self.dice.one_in(8) {
                self.dice.pick(&[-260, -256, 255, 257])
            } else {
                self.dice.between(-3, 3)
            };
            emit!(self, "{} {}, {offset}({base})", self.dice.pick(&["lw", "lw", "sw", "lb", "sh"]), self.register());
            if self.dice.one_in(4) {
                self.conditional();
            }
        }
    }

    /// A word of the console, or plain memory beside it, through a pointer that the optimiser may not know.
    pub(super) fn device(&mut self) {
        let pointer = self.dice.pick(&["lui $t8, 0xffff", "lw $t8, far; addiu $t8, $t8, -6; sll $t8, $t8, 16"]);
        let (op, offset) = (self.dice.pick(&["lw", "lbu", "sw"]), self.dice.pick(&[8, 12, 32]));
        emit!(self, "{pointer}; {op} {}, {offset}($t8)", self.register());
    }
}
