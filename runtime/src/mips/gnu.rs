//! What release 2's added instructions mean in source under `--gnu`. Memory and floats are still MARS's.

use super::common::{Fields, Successor};
use super::operand::Field::{A, D, S, T};
use super::operand::Operand;
use super::release2::{Added, Extended, TABLE, integer_result};
use super::{Machine, Register};
use crate::image::Address;
use crate::{Cause, Interruption};

impl Machine {
    /// `fields` hold the whole word, and the index of its row in `d`.
    pub(super) fn execute_release_2(&mut self, fields: Fields, pc: Address) -> Successor {
        let instruction = Extended::of_row(fields.value, &TABLE[usize::from(fields.d)]);
        let outcome = match instruction.added() {
            Some(added) => self.execute_added(added, instruction).map(|()| Successor::Next).map_err(Interruption::from),
            None => self.execute(instruction.op, Fields::of(*instruction, pc), pc).map(|successor| match successor {
                // A branch-likely that is not taken skips its slot.
                Successor::Next => Successor::Resume(pc.offset(8)),
                taken => taken,
            }),
        };
        outcome.unwrap_or_else(|interruption| self.hold(interruption))
    }

    fn execute_added(&mut self, added: Added, instruction: Extended) -> Result<(), Cause> {
        let [s, t] = [S, T].map(|field| self.get(instruction.general(field)));
        let (indexed, [a, d]) = (Address(s.wrapping_add(t)), [A, D].map(|field| instruction.field(field)));
        let is_double = instruction.operands().iter().any(|operand| operand.is_double());
        match added {
            _ if let Some((field, result)) = integer_result(added, *instruction, s, t) => {
                self.set(instruction.general(field), result);
            }
            Added::LoadIndexed if is_double => self.load_double(a, indexed)?,
            Added::LoadIndexed => self.load(indexed, 4).map(|word| self.set_float_bits(a, word))?,
            Added::StoreIndexed if is_double => self.store_double(d, indexed)?,
            Added::StoreIndexed => self.store(indexed, 4, self.get(Register::float(d)))?,
            _ => self.execute_added_arithmetic(added, instruction, is_double),
        }
        Ok(())
    }

    /// Singles are worked out as doubles and rounded after each operation. A double has more than twice their bits, so
    /// that gives the same result.
    fn execute_added_arithmetic(&mut self, added: Added, instruction: Extended, is_double: bool) {
        let round = |value: f64| if is_double { value } else { (value as f32).into() };
        let [x, y, z] = [D, T, S].map(|field| instruction.field(field)).map(|number| match is_double {
            true => self.double(number & !1),
            false => f32::from_bits(self.get(Register::float(number))).into(),
        });
        let result = match added {
            Added::Compare => {
                let relation = u32::from(x < y) << 2 | u32::from(x == y) << 1 | u32::from(x.is_nan() || y.is_nan());
                let flag = Register::flag(Operand::WriteFlag.extract(instruction.word));
                return self.set(flag, (instruction.word & relation != 0).into());
            }
            Added::Reciprocal => 1.0 / x,
            Added::ReciprocalRoot => 1.0 / round(x.sqrt()),
            Added::MultiplyAdd { subtracts: true, .. } => round(x * y) - z,
            Added::MultiplyAdd { subtracts: false, .. } => round(x * y) + z,
            other => unreachable!("{other:?} is no instruction under `--gnu`"),
        };
        let to = instruction.field(A);
        if is_double {
            self.put_double(to, result)
        } else {
            self.put_single(to, result as f32)
        }
        if let Added::MultiplyAdd { negates: true, .. } = added {
            let with_sign = Register::float(to + u32::from(is_double));
            let negated = self.get(with_sign) ^ 1 << 31;
            self.set(with_sign, negated);
        }
    }
}
