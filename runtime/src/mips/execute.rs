//! What instructions mean in MARS, where that is not [`common`] with the architecture: services, coprocessor 0, and
//! float arithmetic.

use super::common::{self, Fields, Successor, check_alignment};
use super::exception::EXCEPTION_LEVEL;
use super::{Machine, Op, Register};
use crate::image::Address;
use crate::{Access, Cause, Interruption};

/// The one NaN that arithmetic gives, in each width.
const SINGLE_NAN: u32 = 0x7fc0_0000;
const DOUBLE_NAN: u64 = 0x7ff8_0000_0000_0000;

impl Machine {
    #[inline(always)]
    pub(super) fn execute(&mut self, op: Op, fields: Fields, pc: Address) -> Result<Successor, Interruption> {
        use Op::*;
        let (fd, fs, ft) = (fields.value, u32::from(fields.d), u32::from(fields.t));
        let bits = self.get(Register::float(fs));
        let (x, y) = (f32::from_bits(bits), f32::from_bits(self.get(Register::float(ft))));
        let general = self.get(Register::general(ft));
        let address = Address(self.get(Register::general(fields.s.into())).wrapping_add(fields.value));
        match op {
            Syscall => self.syscall()?,
            Eret => {
                self.control.status &= !EXCEPTION_LEVEL;
                return Ok(Successor::Resume(Address(self.control.epc)));
            }
            Mfc0 => {
                let contents = self.control.register(fields.d.into()).map_or(0, |register| *register);
                self.put(fields.t, contents);
            }
            Mtc0 => self.control.register(fields.d.into()).into_iter().for_each(|register| *register = general),

            Ldc1 => self.load_double(ft, address)?,
            Sdc1 => self.store_double(ft, address)?,

            AddS => self.put_single(fd, x + y),
            SubS => self.put_single(fd, x - y),
            MulS => self.put_single(fd, x * y),
            DivS => self.put_single(fd, x / y),
            SqrtS => self.put_single(fd, x.sqrt()),
            CEqS => self.put_flag(fields, x == y),
            CLtS => self.put_flag(fields, x < y),
            CLeS => self.put_flag(fields, x <= y),
            RoundWS => self.put_rounded(fd, x.into(), f64::round_ties_even),
            TruncWS => self.put_rounded(fd, x.into(), f64::trunc),
            CeilWS => self.put_rounded(fd, x.into(), f64::ceil),
            FloorWS => self.put_rounded(fd, x.into(), f64::floor),
            CvtWS => self.set_float_bits(fd, x as i32 as u32),
            CvtSW => self.put_single(fd, bits as i32 as f32),
            CvtDS => self.put_double(fd, x.into()),
            CvtDW => self.put_double(fd, (bits as i32).into()),

            AddD => self.put_double(fd, self.double(fs) + self.double(ft)),
            SubD => self.put_double(fd, self.double(fs) - self.double(ft)),
            MulD => self.put_double(fd, self.double(fs) * self.double(ft)),
            DivD => self.put_double(fd, self.double(fs) / self.double(ft)),
            SqrtD => self.put_double(fd, self.double(fs).sqrt()),
            CEqD => self.put_flag(fields, self.double(fs) == self.double(ft)),
            CLtD => self.put_flag(fields, self.double(fs) < self.double(ft)),
            CLeD => self.put_flag(fields, self.double(fs) <= self.double(ft)),
            RoundWD => self.put_rounded(fd, self.double(fs), f64::round_ties_even),
            TruncWD => self.put_rounded(fd, self.double(fs), f64::trunc),
            CeilWD => self.put_rounded(fd, self.double(fs), f64::ceil),
            FloorWD => self.put_rounded(fd, self.double(fs), f64::floor),
            CvtWD => self.processor.set_float_bits(fd, self.processor.double(fs) as i32 as u32),
            CvtSD => self.put_single(fd, self.double(fs) as f32),

            _ => return Ok(common::execute(self, op, fields, pc)?),
        }
        Ok(Successor::Next)
    }

    pub(super) fn load_double(&mut self, number: u32, address: Address) -> Result<(), Cause> {
        check_alignment(Access::Load, address, 8)?;
        self.load(address, 4).map(|word| self.set_float_bits(number, word))?;
        self.load(address.offset(4), 4).map(|word| self.set_float_bits(number + 1, word))
    }

    pub(super) fn store_double(&mut self, number: u32, address: Address) -> Result<(), Cause> {
        check_alignment(Access::Store, address, 8)?;
        self.store(address, 4, self.get(Register::float(number)))?;
        self.store(address.offset(4), 4, self.get(Register::float(number + 1)))
    }

    fn put_flag(&mut self, comparison: Fields, holds: bool) {
        self.set(Register::flag(comparison.value >> 2), holds.into());
    }

    pub(super) fn put_single(&mut self, number: u32, result: f32) {
        // Testing the bits keeps the compiler, for which one NaN is as good as another, from dropping the test.
        let is_nan = result.to_bits() << 1 > f32::INFINITY.to_bits() << 1;
        self.set_float_bits(number, if is_nan { SINGLE_NAN } else { result.to_bits() });
    }

    pub(super) fn put_double(&mut self, number: u32, result: f64) {
        let is_nan = result.to_bits() << 1 > f64::INFINITY.to_bits() << 1;
        self.set_double(number, f64::from_bits(if is_nan { DOUBLE_NAN } else { result.to_bits() }));
    }

    /// MARS tests the range before it rounds, and gives the largest integer on both sides of it.
    fn put_rounded(&mut self, number: u32, value: f64, round: fn(f64) -> f64) {
        let fits = (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&value);
        self.set_float_bits(number, if fits { round(value) as i32 } else { i32::MAX } as u32);
    }
}
