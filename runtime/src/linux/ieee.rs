//! IEEE 754 arithmetic on the bits of singles and doubles, in any rounding mode and with the exceptions it raises.
//!
//! An operation finds its exact result as an integer times a power of two, or else enough of its bits with the lowest
//! set for all the rest. [`Unit::round`] then does what is common to all. As on MIPS, a result is tiny if it is below
//! the least normal number after rounding. NaNs are those of MIPS before 2008: a set top bit of the fraction signals.

use std::cmp::Ordering;

use crate::mips::release2::{DEFAULT_DOUBLE_NAN, DEFAULT_SINGLE_NAN};

/// The exceptions, in the order that each field of the status register has them.
pub const INEXACT: u32 = 1;
pub const UNDERFLOW: u32 = 2;
pub const OVERFLOW: u32 = 4;
pub const DIVISION_BY_ZERO: u32 = 8;
pub const INVALID: u32 = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    Nearest,
    TowardZero,
    Up,
    Down,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Single,
    Double,
}

#[derive(Clone, Copy, PartialEq)]
enum Magnitude {
    /// The significand times two to the exponent. Unless it is zero, the significand's highest set bit is bit 52.
    Finite(u128, i32),
    Infinite,
    Nan,
}

use Magnitude::*;

impl Format {
    const fn fraction_bits(self) -> i32 {
        if let Self::Single = self { 23 } else { 52 }
    }

    /// That of the least normal number.
    const fn least_exponent(self) -> i32 {
        if let Self::Single = self { -126 } else { -1022 }
    }

    pub const fn sign(self) -> u64 {
        if let Self::Single = self { 1 << 31 } else { 1 << 63 }
    }

    const fn infinity(self) -> u64 {
        self.sign() - (1 << self.fraction_bits())
    }

    const fn default_nan(self) -> u64 {
        if let Self::Single = self { DEFAULT_SINGLE_NAN as u64 } else { DEFAULT_DOUBLE_NAN }
    }

    const fn signed(self, is_negative: bool, magnitude: u64) -> u64 {
        magnitude | if is_negative { self.sign() } else { 0 }
    }

    /// The double of the same value.
    #[inline(always)]
    pub fn value(self, bits: u64) -> f64 {
        if self == Self::Single { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
    }
}

/// The settings of some operations, and the exceptions that they have raised.
pub struct Unit {
    pub format: Format,
    pub rounding: Rounding,
    /// A tiny result becomes zero.
    pub flushes: bool,
    /// A tiny result underflows even if it is exact, as it does when that exception traps.
    pub traps_underflow: bool,
    pub raised: u32,
}

impl Unit {
    /// The sign and the magnitude. A signalling NaN raises its exception here.
    fn unpack(&mut self, format: Format, bits: u64) -> (bool, Magnitude) {
        let (magnitude, width) = (bits & (format.sign() - 1), format.fraction_bits());
        let (field, fraction) = ((magnitude >> width) as i32, magnitude & ((1 << width) - 1));
        let magnitude = match magnitude.cmp(&format.infinity()) {
            Ordering::Less => {
                let significand = fraction | u64::from(field != 0) << width;
                let shift = significand.leading_zeros() as i32 - 11;
                Finite(u128::from(significand) << shift, (field - 1).max(0) + format.least_exponent() - width - shift)
            }
            Ordering::Equal => Infinite,
            Ordering::Greater => {
                self.raised |= INVALID * (fraction >> (width - 1)) as u32;
                Nan
            }
        };
        (bits & format.sign() != 0, magnitude)
    }

    /// Gives `result` after raising `exception`.
    fn raise(&mut self, exception: u32, result: u64) -> u64 {
        self.raised |= exception;
        result
    }

    fn invalid(&mut self) -> u64 {
        self.raise(INVALID, self.format.default_nan())
    }

    /// `significand` without its lowest `shift` bits, rounded, and whether any of those was set.
    fn shorten(&self, is_negative: bool, significand: u128, shift: i32) -> (u128, bool) {
        if shift <= 0 {
            return (significand << -shift, false);
        }
        // No significand has so many bits, so a longer shift would give the same.
        let shift = shift.min(126);
        let (kept, lost, half) = (significand >> shift, significand & ((1 << shift) - 1), 1 << (shift - 1));
        let goes_away = match self.rounding {
            Rounding::Nearest => lost > half || lost == half && kept & 1 != 0,
            Rounding::TowardZero => false,
            Rounding::Up => lost != 0 && !is_negative,
            Rounding::Down => lost != 0 && is_negative,
        };
        (kept + u128::from(goes_away), lost != 0)
    }

    fn round(&mut self, is_negative: bool, magnitude: Magnitude) -> u64 {
        let (format, width, least) = (self.format, self.format.fraction_bits(), self.format.least_exponent());
        let (significand, exponent) = match magnitude {
            Nan => return format.default_nan(),
            Infinite => return format.signed(is_negative, format.infinity()),
            Finite(0, _) => return format.signed(is_negative, 0),
            Finite(significand, exponent) => (significand, exponent),
        };
        let highest = exponent + significand.ilog2() as i32;
        let carries = || self.shorten(is_negative, significand, highest - width - exponent).0 >> (width + 1) != 0;
        let is_tiny = highest < least && !(highest == least - 1 && carries());
        if is_tiny && self.flushes {
            return self.raise(UNDERFLOW | INEXACT, format.signed(is_negative, 0));
        }
        let (kept, is_inexact) = self.shorten(is_negative, significand, highest.max(least) - width - exponent);
        // The leading bit adds one to the exponent's field, and so does a carry out of the fraction.
        let bits = (((highest.max(least) - least) as u128) << width) + kept;
        if bits >= format.infinity().into() {
            let away = if is_negative { Rounding::Down } else { Rounding::Up };
            let stays_finite = self.rounding != Rounding::Nearest && self.rounding != away;
            return self
                .raise(OVERFLOW | INEXACT, format.signed(is_negative, format.infinity() - u64::from(stays_finite)));
        }
        let underflows = is_tiny && (is_inexact || self.traps_underflow);
        self.raised |= (INEXACT * u32::from(is_inexact)) | (UNDERFLOW * u32::from(underflows));
        format.signed(is_negative, bits as u64)
    }

    pub fn add(&mut self, x: u64, y: u64) -> u64 {
        let ((x_sign, x), (y_sign, y)) = (self.unpack(self.format, x), self.unpack(self.format, y));
        let zero_sign = if x_sign == y_sign { x_sign } else { self.rounding == Rounding::Down };
        match (x, y) {
            (Nan, _) | (_, Nan) => self.round(false, Nan),
            (Infinite, Infinite) if x_sign != y_sign => self.invalid(),
            (Finite(0, _), Finite(0, _)) => self.format.signed(zero_sign, 0),
            (Infinite, _) | (_, Finite(0, _)) => self.round(x_sign, x),
            (_, Infinite) | (Finite(0, _), _) => self.round(y_sign, y),
            (Finite(x, x_exponent), Finite(y, y_exponent)) => {
                let exponent = x_exponent.max(y_exponent) - 64;
                // An operand that lies wholly below the other's last bit counts only for being there.
                let term = |is_negative, significand: u128, own: i32| {
                    let aligned = if own < exponent { 1 } else { (significand << (own - exponent)) as i128 };
                    if is_negative { -aligned } else { aligned }
                };
                let sum = term(x_sign, x, x_exponent) + term(y_sign, y, y_exponent);
                self.round(if sum == 0 { zero_sign } else { sum < 0 }, Finite(sum.unsigned_abs(), exponent))
            }
        }
    }

    pub fn multiply(&mut self, x: u64, y: u64) -> u64 {
        let ((x_sign, x), (y_sign, y)) = (self.unpack(self.format, x), self.unpack(self.format, y));
        let product = match (x, y) {
            (Nan, _) | (_, Nan) => Nan,
            (Infinite, Finite(0, _)) | (Finite(0, _), Infinite) => return self.invalid(),
            (Infinite, _) | (_, Infinite) => Infinite,
            (Finite(x, x_exponent), Finite(y, y_exponent)) => Finite(x * y, x_exponent + y_exponent),
        };
        self.round(x_sign != y_sign, product)
    }

    pub fn divide(&mut self, x: u64, y: u64) -> u64 {
        let ((x_sign, x), (y_sign, y)) = (self.unpack(self.format, x), self.unpack(self.format, y));
        let quotient = match (x, y) {
            (Nan, _) | (_, Nan) => Nan,
            (Infinite, Infinite) | (Finite(0, _), Finite(0, _)) => return self.invalid(),
            (Infinite, _) => Infinite,
            (_, Infinite) => Finite(0, 0),
            (_, Finite(0, _)) => {
                self.raised |= DIVISION_BY_ZERO;
                Infinite
            }
            (Finite(x, x_exponent), Finite(y, y_exponent)) => {
                Finite(((x << 64) / y) | u128::from((x << 64) % y != 0), x_exponent - y_exponent - 64)
            }
        };
        self.round(x_sign != y_sign, quotient)
    }

    pub fn square_root(&mut self, x: u64) -> u64 {
        match self.unpack(self.format, x) {
            (sign, same @ (Nan | Finite(0, _))) | (sign @ false, same @ Infinite) => self.round(sign, same),
            (true, _) => self.invalid(),
            (false, Finite(significand, exponent)) => {
                let shift = 64 + (exponent & 1);
                let (square, root) = (significand << shift, (significand << shift).isqrt());
                self.round(false, Finite(root | u128::from(root * root != square), (exponent - shift) / 2))
            }
        }
    }

    /// A number of another format, in this one.
    pub fn convert(&mut self, from: Format, x: u64) -> u64 {
        let (sign, magnitude) = self.unpack(from, x);
        self.round(sign, magnitude)
    }

    pub fn convert_word(&mut self, word: i32) -> u64 {
        self.round(word < 0, Finite(word.unsigned_abs().into(), 0))
    }

    /// Anything that does not fit gives the largest word.
    pub fn round_to_word(&mut self, x: u64) -> u64 {
        if let (is_negative, Finite(significand, exponent @ ..=0)) = self.unpack(self.format, x) {
            let (whole, is_inexact) = self.shorten(is_negative, significand, -exponent);
            if let Ok(word) = i32::try_from(if is_negative { -(whole as i128) } else { whole as i128 }) {
                return self.raise(INEXACT * u32::from(is_inexact), (word as u32).into());
            }
        }
        self.raise(INVALID, i32::MAX as u64)
    }

    /// Raises what a comparison of operands that are unordered does. One that `signals` is invalid for any NaN.
    pub fn compare_unordered(&mut self, x: u64, y: u64, signals: bool) {
        self.unpack(self.format, x);
        self.unpack(self.format, y);
        self.raised |= INVALID * u32::from(signals);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unit(format: Format, rounding: Rounding) -> Unit {
        Unit { format, rounding, flushes: false, traps_underflow: false, raised: 0 }
    }

    #[test]
    fn rounding_to_nearest_gives_what_the_host_does() {
        let mut random = crate::java::Random::new(1);
        // Exponents that lie close together, or near an end of the range, and fractions with few bits.
        let mut number = || {
            let exponent = [0, 1, 40, 511, 1000, 1023, 1024, 1535, 2046, 2047][random.word() as usize % 10];
            let fraction =
                (u64::from(random.word()) << 32 | u64::from(random.word())) >> 12 & u64::MAX << (random.word() % 64);
            f64::from_bits(u64::from(random.word()) << 63 | exponent << 52 | fraction)
        };
        for _ in 0..100_000 {
            let (x, y, mut unit) = (number(), number(), unit(Format::Double, Rounding::Nearest));
            let (a, b) = (x.to_bits(), y.to_bits());
            let found = [unit.add(a, b), unit.multiply(a, b), unit.divide(a, b), unit.square_root(a)];
            let expected =
                [x + y, x * y, x / y, x.sqrt()].map(|it| if it.is_nan() { DEFAULT_DOUBLE_NAN } else { it.to_bits() });
            assert_eq!(found, expected, "{x:e} {y:e}");
        }
    }

    #[test]
    fn a_result_is_tiny_if_it_is_so_after_rounding() {
        // Both become the least normal single, but only the second would be below it with more exponents.
        for (below, raised) in [(2f64.powi(-152), INEXACT), (2f64.powi(-150), INEXACT | UNDERFLOW)] {
            let mut unit = unit(Format::Single, Rounding::Nearest);
            let narrowed = unit.convert(Format::Double, (f64::from(f32::MIN_POSITIVE) - below).to_bits());
            assert_eq!((narrowed, unit.raised), (f32::MIN_POSITIVE.to_bits().into(), raised));
        }
    }
}
