//! Instructions as GNU as encodes them: release 2's, the operators for parts of an address, and its own expansions of the
//! pseudo-instructions that compilers write. Compilers put those in delay slots and use `$at`, so MARS's will not do.

use mariner_runtime::mips::Op;
use mariner_runtime::mips::operand::{Field, Operand};
use mariner_runtime::mips::release2::{Added, FLOAT_CONDITIONS, Meaning, Row, TABLE};

use crate::assemble::mips::argument::Argument::{self, Float, Integer, Place, Register};
use crate::assemble::mips::argument::{self, BARE_LABEL, Place as Sum};
use crate::assemble::mips::emit::{Emitter, Reading, Value, ZERO};
use crate::assemble::mips::extra::Extra;
use crate::assemble::mips::mnemonic::Mnemonic;
use crate::assemble::mips::patch::Part;
use crate::assemble::mips::rule::Rule;
use crate::assemble::mips::spim::expression::fold;
use crate::assemble::mips::state::Assembler;
use crate::assemble::mips::token::{Kind, Mistake, Token, span_of};
use crate::diagnostic::Problem;

impl<'s> Assembler<'s, '_> {
    /// Says whether the instruction has an operator such as `%hi` or is release 2's, and so has been assembled.
    pub(super) fn gnu_instruction(&mut self, tokens: &[Token<'s>]) -> Result<bool, Mistake> {
        if let Some(at) = tokens.iter().position(|token| token.kind == Kind::Parameter) {
            return self.with_relocation(tokens, at).map(|()| true);
        }
        let Some((row, condition)) = find_row(tokens[0].text) else { return Ok(false) };
        let operands = fold(&tokens[1..], &self.labels, false)?;
        let mut emitter = Emitter::new(self.counter().address, self.options.mips_settings());
        let fits = argument::parse(&operands).ok().and_then(|arguments| emitter.release_2(row, &arguments.values));
        match fits {
            Some(()) => emitter.words[0] |= condition,
            None if Mnemonic::find_for_spim(tokens[0].text).is_some() => return Ok(false),
            None => return Err(misuse(tokens, "with the operands that the MIPS32 manual gives it")),
        }
        self.place(row.mnemonic, emitter, &operands, span_of(tokens)).map(|()| true)
    }

    /// Assembles the instruction with a zero in the place of `%lo(label + 4)`, and then adds that part of the address.
    fn with_relocation(&mut self, tokens: &[Token<'s>], at: usize) -> Result<(), Mistake> {
        let part = match tokens[at].text {
            "%hi" => Part::Hi,
            "%lo" => Part::Low,
            "%gp_rel" | "%gprel" => Part::GpRelative,
            _ => return self.needs_linker(&tokens[at]),
        };
        let wrong = || misuse(&tokens[at..=at], "in one machine instruction, as in `lui $t0, %hi(label + 4)`");
        let (inside, after) = enclosed(&tokens[at + 1..]).ok_or_else(wrong)?;
        // Parentheses round a name with a `$` would be taken for a base register's.
        let inside: Vec<_> = inside
            .iter()
            .copied()
            .filter(|it| !matches!(it.kind, Kind::Open | Kind::Close) || inside.len() > 5)
            .collect();
        let address = fold(&inside, &self.labels, false)?;
        if address.first().is_some_and(|name| matches!(name.text, "_gp_disp" | "__gnu_local_gp")) {
            return self.needs_linker(&address[0]);
        }
        let value = match argument::parse(&address).map_err(|_| wrong())?.values[..] {
            [Integer(number)] => Value::constant(number),
            [Place(place @ Sum { base: None, .. })] => Value::of(place, 0),
            _ => return Err(wrong()),
        };
        let operands = [&tokens[1..at.max(1)], &[Token { kind: Kind::Integer(0), ..tokens[at] }], after].concat();
        let mnemonic = Mnemonic::find_for_spim(tokens[0].text).ok_or_else(wrong)?;
        let mut emitter = Emitter::new(self.counter().address, self.options.mips_settings());
        let fits =
            argument::parse(&operands).ok().and_then(|arguments| emitter.gnu_statement(mnemonic, &arguments.values));
        if fits.is_none() || emitter.words.len() != 1 || !emitter.fixes.is_empty() {
            return Err(wrong());
        }
        emitter.add_to_last(part, value);
        self.place(mnemonic.name(), emitter, &address, span_of(tokens))
    }
}

fn misuse(tokens: &[Token], usage: &'static str) -> Mistake {
    (Problem::DirectiveUsage { directive: tokens[0].owned(), usage }, span_of(tokens))
}

/// What lies inside the parentheses that `tokens` start with, and what follows them.
fn enclosed<'t, 's>(tokens: &'t [Token<'s>]) -> Option<(&'t [Token<'s>], &'t [Token<'s>])> {
    let mut depth = 0;
    let close = tokens.iter().position(|token| {
        depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
        depth <= 0
    })?;
    Some((tokens.get(1..close).filter(|inside| !inside.is_empty())?, &tokens[close + 1..]))
}

/// With the bits of a comparison's condition.
fn find_row(mnemonic: &str) -> Option<(&'static Row, u32)> {
    let (name, condition) = match mnemonic.split('.').collect::<Vec<_>>()[..] {
        ["c", condition, format] => {
            (format!("c.cond.{format}"), FLOAT_CONDITIONS.iter().position(|&it| it == condition)?)
        }
        _ => (mnemonic.replace("ror", "rotr"), 0),
    };
    Some((TABLE.iter().find(|row| row.mnemonic == name)?, condition as u32))
}

impl Emitter {
    /// Emits nothing if `arguments` do not fit, or if MARS or SPIM have the instruction in a form of their own.
    fn release_2(&mut self, row: &'static Row, arguments: &[Argument]) -> Option<()> {
        let fields = match (row.meaning, arguments) {
            (Meaning::Added(added), _) => return self.added(row, added, arguments),
            (_, &[Register(s), Register(t), Integer(code @ 0..1024)]) if row.mnemonic.starts_with('t') => {
                s << Field::S as u32 | t << Field::T as u32 | (code as u32) << Field::A as u32
            }
            (_, &[Register(d), Register(s)]) if matches!(row.like, Op::Clz | Op::Clo) => {
                s << Field::S as u32 | d << Field::T as u32 | d << Field::D as u32
            }
            (_, []) if row.mnemonic == "sync" => 0,
            (_, &[Integer(hint @ 0..32), Place(Sum { labelled: false, offset, base: Some(base) })])
                if row.mnemonic == "pref" =>
            {
                base << Field::S as u32 | (hint as u32) << Field::T as u32 | offset.unwrap_or(0) as u32 & 0xffff
            }
            _ => {
                let like = Mnemonic { op: Some(row.like), rule: None, index: row.like as u16 };
                self.statement(like, arguments)?;
                self.words.pop()?
            }
        };
        self.words.push(row.pattern | fields & !row.mask);
        Some(())
    }

    fn added(&mut self, row: &'static Row, added: Added, arguments: &[Argument]) -> Option<()> {
        let bit_field = |lowest: i32, d: i32| (lowest as u32) << Field::A as u32 | (d as u32) << Field::D as u32;
        let (arguments, fields) = match (added, arguments) {
            (
                Added::LoadLinked
                | Added::StoreConditional
                | Added::ReadHardware
                | Added::ReadStatus
                | Added::WriteStatus,
                _,
            ) => return None,
            (Added::Extract | Added::Insert, &[t, s, Integer(lowest @ 0..32), Integer(size @ 1..=32)])
                if lowest + size <= 32 =>
            {
                (vec![t, s], bit_field(lowest, if added == Added::Extract { size - 1 } else { lowest + size - 1 }))
            }
            (Added::Extract | Added::Insert, _) => return None,
            (Added::Rotate, [_, _, Register(_)]) => return self.release_2(find_row("rotrv")?.0, arguments),
            (Added::Compare, &[x, y]) => (vec![Integer(0), x, y], 0),
            (
                Added::LoadIndexed | Added::StoreIndexed,
                &[f, index, Place(Sum { labelled: false, offset: None, base: Some(base) })],
            ) => (vec![f, index, Register(base)], 0),
            _ => (arguments.to_vec(), 0),
        };
        let encode = |(&operand, &argument): (&Operand, &Argument)| match (operand, argument) {
            (Operand::Read(_) | Operand::Write(_) | Operand::Update(_), Register(number)) => {
                Some(operand.encode(number))
            }
            (Operand::ShiftAmount, Integer(number @ 0..32)) | (Operand::WriteFlag, Integer(number @ 0..8)) => {
                Some(operand.encode(number as u32))
            }
            (Operand::ReadSingle(_) | Operand::WriteSingle(_), Float(number)) => Some(operand.encode(number)),
            (_, Float(number)) if operand.is_double() => Some(operand.encode(number)),
            _ => None,
        };
        let encoded: Option<u32> = row.operands.iter().zip(&arguments).map(encode).sum();
        self.words.push(row.pattern | fields | encoded.filter(|_| arguments.len() == row.operands.len())?);
        Some(())
    }

    /// As [`Emitter::spim_statement`], with GNU's words where compilers count on them.
    pub fn gnu_statement(&mut self, mnemonic: Mnemonic, arguments: &[Argument]) -> Option<Reading> {
        let machine = |op| Mnemonic { op: Some(op), rule: None, ..mnemonic };
        match (mnemonic.op, mnemonic.rule, arguments) {
            (None, Some(Rule::FromZero(Op::Addu)), &[Register(d), Register(s)]) => self.op(Op::Or, &[d, s, ZERO]),
            (None, Some(Rule::Always), [Place(BARE_LABEL)]) => self.branch(Op::Beq, &[ZERO, ZERO]),
            (None, Some(Rule::Spim(Extra::BranchAndLink)), [Place(BARE_LABEL)]) => self.branch(Op::Bgezal, &[ZERO]),
            (None, Some(Rule::LoadImmediate), &[Register(d), Integer(value)])
                if !(-0x8000..0x1_0000).contains(&value) =>
            {
                self.op_with(Op::Lui, &[d], Part::High, Value::constant(value));
                if value as u16 != 0 {
                    self.op_with(Op::Ori, &[d, d], Part::Low, Value::constant(value));
                }
            }
            (None, Some(Rule::LoadAddress), &[Register(d), Place(place @ Sum { base: None, .. })]) => {
                self.op_with(Op::Lui, &[d], Part::Hi, Value::of(place, 0));
                self.op_with(Op::Addiu, &[d, d], Part::Low, Value::of(place, 0));
            }
            (Some(Op::Break), _, &[Integer(code @ 0..1024)]) => {
                return self.statement(mnemonic, &[Integer(0)]).inspect(|_| self.words[0] |= (code as u32) << 16);
            }
            // The third operand is a scratch register for processors that lack the instruction.
            (Some(Op::TruncWS | Op::TruncWD), _, &[d, s, Register(_)]) => return self.statement(mnemonic, &[d, s]),
            // SPIM makes several words of some that the machine has.
            (Some(op), _, _) | (_, Some(Rule::Access(op)), _) if machine(op).reading(arguments).is_some() => {
                return self.statement(machine(op), arguments);
            }
            _ => return self.spim_statement(mnemonic, arguments),
        }
        mnemonic.rule.map(Reading::Pseudo)
    }
}
