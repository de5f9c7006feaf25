//! Lifts branches and jumps.

use mariner_runtime::mips::operand::Field;
use mariner_runtime::mips::{Op, Register};

use super::Lifting;
use crate::ir::{Build, Compare, Value};

impl Lifting<'_, '_> {
    /// Links, and gives the condition or the target.
    pub(super) fn jump(&mut self) -> Option<Value> {
        let after = self.system.text().after_jump(self.pc);
        let link = self.builder.int(after.0.into());
        match self.instruction.op {
            Op::J => None,
            Op::Jal => {
                self.set_register(Register::RA, link);
                None
            }
            Op::Jr => Some(self.read(Field::S)),
            Op::Jalr => {
                // The two registers may not be the same, says the architecture. MARS links first.
                self.write(Field::D, link);
                Some(self.read(Field::S))
            }
            op => {
                let taken = self.condition();
                if matches!(op, Op::Bgezal | Op::Bltzal) {
                    let old = self.register(Register::RA);
                    let new = self.builder.select(taken, link, old);
                    self.set_register(Register::RA, new);
                }
                Some(taken)
            }
        }
    }

    fn condition(&mut self) -> Value {
        let op = self.instruction.op;
        let left = if matches!(op, Op::Bc1f | Op::Bc1t) { self.flag() } else { self.read(Field::S) };
        let right = if matches!(op, Op::Beq | Op::Bne) { self.read(Field::T) } else { self.builder.int(0) };
        let test = match op {
            Op::Beq | Op::Bc1f => Compare::Equal,
            Op::Bne | Op::Bc1t => Compare::NotEqual,
            Op::Blez => Compare::LessOrEqual,
            Op::Bgtz => Compare::Greater,
            Op::Bltz | Op::Bltzal => Compare::Less,
            _ => Compare::GreaterOrEqual,
        };
        self.builder.compare(test, left, right)
    }
}
