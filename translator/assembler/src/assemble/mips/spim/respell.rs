//! The ways in which SPIM and mipsy write instructions that MARS has too.

use mariner_runtime::mips::operand::Operand;
use mariner_runtime::mips::{Class, Op};

use crate::assemble::mips::argument::Argument::{self, Float, Integer, Place, Register};
use crate::assemble::mips::argument::BARE_LABEL;
use crate::assemble::mips::emit::{AT, Emitter, Reading, Value, ZERO};
use crate::assemble::mips::extra::Extra;
use crate::assemble::mips::mnemonic::Mnemonic;
use crate::assemble::mips::rule::{Relation, Rule};

/// Each instruction that takes a constant, with the one that takes a register in its place.
const REGISTER_FORMS: [(Op, Op); 16] = [
    (Op::Addi, Op::Add),
    (Op::Addiu, Op::Addu),
    (Op::Slti, Op::Slt),
    (Op::Sltiu, Op::Sltu),
    (Op::Andi, Op::And),
    (Op::Ori, Op::Or),
    (Op::Xori, Op::Xor),
    (Op::Sll, Op::Sllv),
    (Op::Srl, Op::Srlv),
    (Op::Sra, Op::Srav),
    (Op::Teqi, Op::Teq),
    (Op::Tnei, Op::Tne),
    (Op::Tgei, Op::Tge),
    (Op::Tgeiu, Op::Tgeu),
    (Op::Tlti, Op::Tlt),
    (Op::Tltiu, Op::Tltu),
];

impl Emitter {
    /// As [`Emitter::statement`], with SPIM's meanings and forms.
    pub fn spim_statement(&mut self, mnemonic: Mnemonic, arguments: &[Argument]) -> Option<Reading> {
        let machine = |op| Mnemonic { op: Some(op), rule: None, ..mnemonic };
        // These mean something else in MARS.
        match (mnemonic.op, mnemonic.rule, arguments) {
            (Some(op @ (Op::Bgezal | Op::Bltzal)), _, &[Register(s), Place(BARE_LABEL)]) => {
                self.link_then(|emitter| emitter.branch(op, &[s]));
                return Some(Reading::Machine(op));
            }
            (Some(Op::Jalr | Op::Jal), _, &[Register(d), Register(s)]) if d == s => {
                self.op(Op::Addu, &[AT, ZERO, s]);
                return self.statement(machine(Op::Jalr), &[Register(d), Register(AT)]);
            }
            (Some(Op::Jalr | Op::Jal), _, &[link @ Register(31)]) => return self.spim_statement(mnemonic, &[link; 2]),
            // A compiler writes the machine's own division so.
            (_, Some(Rule::Divide(op, _)), &[Register(ZERO), s @ Register(_), t @ Register(_)]) => {
                return self.statement(machine(op), &[s, t]);
            }
            // A double need only lie on a word.
            (Some(op @ (Op::Ldc1 | Op::Sdc1)), _, &[Float(t), Place(place)]) if t.is_multiple_of(2) => {
                self.addressed(Rule::Access(op), t, place);
                return Some(Reading::Machine(op));
            }
            // In a delay slot, these must be one word, as they are in SPIM.
            (Some(op), _, &[d, s, Integer(value)])
                if self.settings.delayed_branching
                    && let Some((op, value)) = with_constant(op, value)
                    && machine(op).reading(&[d, s, Integer(value)]).is_some() =>
            {
                return self.statement(machine(op), &[d, s, Integer(value)]);
            }
            // MARS's expansions of these go wrong at the ends of the range.
            (_, Some(Rule::Branch(Relation::AtMost | Relation::Greater, Op::Slt)), &[Register(_), Integer(_), _]) => {
                return self.through_at(mnemonic, arguments);
            }
            _ => {}
        }
        if let Some(reading) = self.statement(mnemonic, arguments) {
            return Some(reading);
        }
        match (mnemonic.op, mnemonic.rule, arguments) {
            (Some(Op::J | Op::Jr), _, [.., target @ Register(_)]) => self.statement(machine(Op::Jr), &[*target]),
            (Some(Op::Jal), _, [.., Register(_)]) => self.statement(machine(Op::Jalr), arguments),
            (Some(Op::Jr), _, _) => self.statement(machine(Op::J), arguments),
            (Some(Op::Jalr), _, _) => self.statement(machine(Op::Jal), arguments),
            (Some(Op::Lui), _, &[t, Integer(half @ -0x8000..0)]) => {
                self.statement(mnemonic, &[t, Integer(half & 0xffff)])
            }
            (Some(Op::Mfc0 | Op::Mtc0), _, &[t, Float(number)]) => self.statement(mnemonic, &[t, Register(number)]),
            (Some(Op::Mfc1 | Op::Mtc1), _, &[t, Register(number)])
            | (_, Some(Rule::MovePair(_)), &[t, Register(number)]) => self.statement(mnemonic, &[t, Float(number)]),
            (None, Some(Rule::Access(_)), &[Register(number), place]) => {
                self.statement(mnemonic, &[Float(number), place])
            }
            (_, Some(Rule::LoadImmediate), &[_, Place(place)]) if place.base.is_none() => {
                self.statement(Mnemonic { rule: Some(Rule::LoadAddress), ..mnemonic }, arguments)
            }
            _ => self.loosely(mnemonic, arguments),
        }
    }

    /// The result's register may be left out when it is also the first source, and any source may be a constant.
    fn loosely(&mut self, mnemonic: Mnemonic, arguments: &[Argument]) -> Option<Reading> {
        let register_form = REGISTER_FORMS.into_iter().find(|(with_constant, _)| mnemonic.op == Some(*with_constant));
        let names = [Some(mnemonic), register_form.map(|(_, op)| Mnemonic { op: Some(op), rule: None, ..mnemonic })];
        // `div $t0, 5` has no result, so it is the machine's.
        let repeats = matches!(arguments, [Register(_)] | [Register(_), _]) && has_result(mnemonic, arguments);
        let longer: Vec<_> = arguments.iter().take(usize::from(repeats)).chain(arguments).copied().collect();
        [arguments, &longer].into_iter().find_map(|arguments| {
            let mut names = names.into_iter().flatten();
            names.find_map(|name| self.statement(name, arguments).or_else(|| self.through_at(name, arguments)))
        })
    }

    /// Loads a constant or a label's address into `$at`, if the instruction takes a register there.
    fn through_at(&mut self, mnemonic: Mnemonic, arguments: &[Argument]) -> Option<Reading> {
        let first_source = usize::from(has_result(mnemonic, arguments));
        let is_constant = |at: &usize| matches!(arguments[*at], Integer(_) | Place(_));
        let position = (first_source..arguments.len()).find(is_constant)?;
        let mut replaced = arguments.to_vec();
        let constant = std::mem::replace(&mut replaced[position], Register(AT));
        // These need `$at` for themselves, as does a second constant.
        let needs_at = matches!(mnemonic.rule, Some(Rule::Rotate { .. } | Rule::Absolute | Rule::Access(_)))
            || replaced.iter().any(|argument| !matches!(argument, Register(_) | Place(BARE_LABEL)));
        if needs_at || mnemonic.reading(&replaced).is_none() {
            return None;
        }
        match constant {
            Integer(value) => self.load_immediate(AT, value),
            Place(place) if place.base.is_none() => self.load_wide(AT, Value::of(place, 0)),
            _ => return None,
        }
        self.statement(mnemonic, &replaced)
    }
}

/// The instruction that does what `op` does with a constant, and the constant to give it.
fn with_constant(op: Op, value: i32) -> Option<(Op, i32)> {
    match op {
        Op::Sub => Some((Op::Addi, value.wrapping_neg())),
        Op::Subu => Some((Op::Addiu, value.wrapping_neg())),
        _ => REGISTER_FORMS.into_iter().find(|(_, register_form)| *register_form == op).map(|(op, _)| (op, value)),
    }
}

/// Whether the first operand is written to.
fn has_result(mnemonic: Mnemonic, arguments: &[Argument]) -> bool {
    match (mnemonic.op.map(Op::row), mnemonic.rule) {
        (Some(row), _) if row.class() == Class::Divide => arguments.len() > 2,
        (Some(row), _) => !matches!(row.operands.first(), Some(Operand::Read(_))),
        (None, rule) => !matches!(
            rule,
            Some(
                Rule::Branch(..) | Rule::BranchOnZero(_) | Rule::Spim(Extra::Likely(_) | Extra::Push | Extra::Print(_))
            )
        ),
    }
}
