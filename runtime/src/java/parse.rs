//! Reads numbers in Java's syntax: `1.`, `2d`, `0x1.8p1`, `NaN`, `-Infinity`.

use std::str::FromStr;

/// Drops blanks and control characters from both ends.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|character| character <= ' ')
}

/// The zeros of the digits that keyboards type: ASCII, Arabic, Persian, Devanagari, Bengali, Thai and full-width.
const ZEROS: [char; 7] = ['0', '\u{660}', '\u{6f0}', '\u{966}', '\u{9e6}', '\u{e50}', '\u{ff10}'];

/// As `Integer.parseInt`, which takes the digits of other scripts too.
pub fn parse_int(text: &str) -> Option<i32> {
    let plain = |character: char| {
        let digit = ZEROS.iter().find_map(|&zero| char::from_digit(u32::from(character).wrapping_sub(zero.into()), 10));
        digit.unwrap_or(character)
    };
    text.parse().or_else(|_| text.chars().map(plain).collect::<String>().parse()).ok()
}

pub fn parse_float(text: &str) -> Option<f32> {
    // A hexadecimal number is rounded to 24 bits while still wide, so narrowing it is exact.
    parse(text, |hex| hex.round(24, -149) as f32)
}

pub fn parse_double(text: &str) -> Option<f64> {
    parse(text, |hex| hex.round(53, -1074))
}

fn parse<T: FromStr + std::ops::Neg<Output = T>>(text: &str, round: fn(Hexadecimal) -> T) -> Option<T> {
    let text = trim(text);
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let number = unsigned.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(unsigned);
    let magnitude = match number.strip_prefix("0x").or(number.strip_prefix("0X")) {
        Some(digits) => round(Hexadecimal::parse(digits)?),
        None if unsigned == "NaN" => return unsigned.parse().ok(),
        None if unsigned == "Infinity" => unsigned.parse().ok()?,
        None if number.starts_with(|first: char| first.is_ascii_digit() || first == '.') => number.parse().ok()?,
        None => return None,
    };
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

/// `mantissa` times two to the `exponent`. The lowest bit also stands for any digits that did not fit.
struct Hexadecimal {
    mantissa: u64,
    exponent: i64,
}

impl Hexadecimal {
    fn parse(text: &str) -> Option<Self> {
        let (digits, power) = text.split_once(['p', 'P'])?;
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let exponent = i64::from(power.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
        let mut number = Self { mantissa: 0, exponent };
        for digit in whole.chars().chain(fraction.chars()) {
            let digit = u64::from(digit.to_digit(16)?);
            if number.mantissa >> 60 == 0 {
                number.mantissa = number.mantissa << 4 | digit;
            } else {
                number.mantissa |= u64::from(digit != 0);
                number.exponent += 4;
            }
        }
        (whole.len() + fraction.len() > 0).then_some(number)
    }

    /// The nearest number of `precision` bits, none worth less than two to the `lowest`. Ties go to even.
    fn round(self, precision: i64, lowest: i64) -> f64 {
        let length = i64::from(64 - self.mantissa.leading_zeros());
        let dropped = (length - precision).max(lowest - self.exponent).clamp(0, 100);
        let (wide, unit) = (u128::from(self.mantissa), 1u128 << dropped);
        let (kept, twice_rest) = (wide / unit, wide % unit * 2);
        let rounded = kept + u128::from(twice_rest > unit || twice_rest == unit && kept % 2 == 1);
        // Scaling by halves of the exponent keeps each factor a normal number.
        let exponent = (self.exponent + dropped).clamp(-2000, 2000);
        let power = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << 52);
        rounded as u64 as f64 * power(exponent / 2) * power(exponent - exponent / 2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_javas_forms_and_no_others() {
        let taken = [" 1. ", "2d", "+.5e1F", "0x1.8p1", "-0X.8P0f", "-Infinity"].map(parse_double);
        assert_eq!(taken, [1.0, 2.0, 5.0, 3.0, -0.5, f64::NEG_INFINITY].map(Some));
        for refused in ["", ".", "inf", "nan", "NaNf", "--1", "0x1.8", "0xp1", "1,5", "1e"] {
            assert_eq!(parse_double(refused), None, "{refused}");
        }
    }

    #[test]
    fn rounds_hexadecimal_numbers_once() {
        assert_eq!(parse_float("0x1.000001p0"), Some(1.0));
        assert_eq!(parse_float("0x1.00000100000000000001p0"), Some(1.0 + f32::EPSILON));
        assert_eq!(parse_double("0x1.8p-1074"), Some(f64::from_bits(2)));
        assert_eq!(parse_double("0x1p-1075"), Some(0.0));
        assert_eq!(parse_float("0x1p128"), Some(f32::INFINITY));
    }
}
