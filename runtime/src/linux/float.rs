//! Coprocessor 1 by the architecture's manual: its arithmetic, and its control and status register.
//!
//! Each operation adds its exceptions to the register's flags. The Cause field is written only by `ctc1`, since
//! translated code cannot know it.

use std::cmp::Ordering;

use super::Process;
use super::ieee::{Format, INEXACT, Rounding, UNDERFLOW, Unit};
use crate::Cause;
use crate::mips::Register;
use crate::mips::release2::{FLAG_BITS, ROUNDING_MODE, STATUS_BITS};

/// What the implementation register says: singles, doubles and words.
const IMPLEMENTATION: u32 = 0x0013_0000;

/// Where the three fields of five exceptions lie in the status register.
const FLAGS: u32 = 2;
const ENABLES: u32 = 7;
const CAUSE: u32 = 12;
const EXCEPTIONS: u32 = 0x1f;
const FLUSH_TO_ZERO: u32 = 1 << 24;
const CAUSE_AND_FLAGS: u32 = 0x0003_f07c;
const ENABLES_AND_MODE: u32 = 0x0000_0f83;

#[derive(Clone, Copy)]
pub(super) enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Of the first operand, as the next is.
    SquareRoot,
    Reciprocal,
}

impl Process {
    /// The bits in `$f{number}`, and for a double in the next register too.
    #[inline(always)]
    pub(super) fn float(&self, format: Format, number: u32) -> u64 {
        match format {
            Format::Single => self.get(Register::float(number)).into(),
            Format::Double => self.double(number).to_bits(),
        }
    }

    #[inline(always)]
    pub(super) fn set_float(&mut self, format: Format, number: u32, bits: u64) {
        match format {
            Format::Single => self.set_float_bits(number, bits as u32),
            Format::Double => self.set_double(number, f64::from_bits(bits)),
        }
    }

    /// Does `work` in software by the status register's settings, and then flags or traps what it has raised.
    pub(super) fn exactly(&mut self, format: Format, work: impl FnOnce(&mut Unit) -> u64) -> Result<u64, Cause> {
        let status = self.thread.float_status;
        let modes = [Rounding::Nearest, Rounding::TowardZero, Rounding::Up, Rounding::Down];
        let mut unit = Unit {
            format,
            rounding: modes[(status & ROUNDING_MODE) as usize],
            flushes: status & FLUSH_TO_ZERO != 0,
            traps_underflow: status >> ENABLES & UNDERFLOW != 0,
            raised: 0,
        };
        let result = work(&mut unit);
        self.trap_if_enabled(unit.raised)?;
        self.thread.float_status |= unit.raised << FLAGS;
        Ok(result)
    }

    fn trap_if_enabled(&self, raised: u32) -> Result<(), Cause> {
        match raised & self.thread.float_status >> ENABLES & EXCEPTIONS {
            0 => Ok(()),
            exceptions => Err(Cause::FloatException { exceptions }),
        }
    }

    /// Traps if the program has written a cause whose exception is enabled. Linux clears it before it sends the signal.
    pub(super) fn trap_on_written_cause(&mut self) -> Result<(), Cause> {
        let status = self.thread.float_status;
        self.thread.float_status &= !((status >> ENABLES & EXCEPTIONS) << CAUSE);
        self.trap_if_enabled(status >> CAUSE)
    }

    #[inline(always)]
    pub(super) fn calculate(&mut self, operation: Operation, format: Format, x: u64, y: u64) -> Result<u64, Cause> {
        // A result well inside the range can only be inexact. Once that flag is set, as it soon is, the host's
        // arithmetic will do. A single that is worked out as a double and rounded again comes out the same.
        let settings = self.thread.float_status & (ENABLES_AND_MODE | INEXACT << FLAGS);
        let (left, right) = (format.value(x), format.value(y));
        let result = match operation {
            Operation::Add => left + right,
            Operation::Subtract => left - right,
            Operation::Multiply => left * right,
            Operation::Divide => left / right,
            Operation::SquareRoot => left.sqrt(),
            Operation::Reciprocal => 1.0 / left,
        };
        let (is_ordinary, bits) = match format {
            Format::Single => {
                let result = result as f32;
                (result.abs() > f32::MIN_POSITIVE && result.is_finite(), result.to_bits().into())
            }
            Format::Double => (result.abs() > f64::MIN_POSITIVE && result.is_finite(), result.to_bits()),
        };
        if is_ordinary && settings == INEXACT << FLAGS {
            Ok(bits)
        } else {
            self.calculate_exactly(operation, format, x, y)
        }
    }

    #[inline(never)]
    fn calculate_exactly(&mut self, operation: Operation, format: Format, x: u64, y: u64) -> Result<u64, Cause> {
        self.exactly(format, |unit| match operation {
            Operation::Add => unit.add(x, y),
            Operation::Subtract => unit.add(x, y ^ format.sign()),
            Operation::Multiply => unit.multiply(x, y),
            Operation::Divide => unit.divide(x, y),
            Operation::SquareRoot => unit.square_root(x),
            Operation::Reciprocal => {
                let one = unit.convert_word(1);
                unit.divide(one, x)
            }
        })
    }

    /// Whether `c.cond` holds. The condition's bits stand for unordered, equal and less, and for signalling on any NaN.
    #[inline(always)]
    pub(super) fn compare(&mut self, condition: u32, format: Format, x: u64, y: u64) -> Result<bool, Cause> {
        let relation = match format.value(x).partial_cmp(&format.value(y)) {
            None => self.exactly(format, |unit| {
                unit.compare_unordered(x, y, condition & 8 != 0);
                1
            })? as u32,
            Some(Ordering::Equal) => 2,
            Some(Ordering::Less) => 4,
            Some(Ordering::Greater) => 0,
        };
        Ok(condition & relation != 0)
    }

    /// Registers 25, 26 and 28 are views of parts of 31.
    pub(super) fn read_control(&self, number: u32) -> Option<u32> {
        let (status, flags) = (self.thread.float_status, (0..8).map(|flag| self.get(Register::flag(flag))));
        match number {
            0 => Some(IMPLEMENTATION),
            25 => Some(flags.zip(0..).map(|(flag, bit)| flag << bit).sum()),
            26 => Some(status & CAUSE_AND_FLAGS),
            28 => Some(status & ENABLES_AND_MODE | status >> 22 & 4),
            31 => Some(status | flags.zip(FLAG_BITS).map(|(flag, bit)| flag << bit).sum::<u32>()),
            _ => None,
        }
    }

    pub(super) fn write_control(&mut self, number: u32, value: u32) -> Option<()> {
        let status = self.thread.float_status;
        self.thread.float_status = match number {
            25 => status,
            26 => status & !CAUSE_AND_FLAGS | value & CAUSE_AND_FLAGS,
            28 => status & CAUSE_AND_FLAGS | value & ENABLES_AND_MODE | (value & 4) << 22,
            31 => value & STATUS_BITS,
            _ => return None,
        };
        for (flag, bit) in (0..).zip(FLAG_BITS).filter(|_| matches!(number, 25 | 31)) {
            self.set(Register::flag(flag), value >> if number == 25 { flag } else { bit } & 1);
        }
        Some(())
    }
}
