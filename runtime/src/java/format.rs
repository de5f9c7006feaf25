//! Prints floating-point numbers as Java 19 and later do.

use std::fmt::LowerExp;

pub fn format_float(value: f32) -> String {
    format(value, value.into())
}

pub fn format_double(value: f64) -> String {
    format(value, value)
}

/// `wide` is the same number as `value`, whose own type decides how many digits tell it from its neighbours.
fn format(value: impl LowerExp, wide: f64) -> String {
    if !wide.is_finite() {
        let name = if wide > 0.0 { "Infinity" } else { "-Infinity" };
        return if wide.is_nan() { "NaN" } else { name }.into();
    }
    let shortest = format!("{value:e}");
    lay_out(&if shortest.contains('.') { shortest } else { format!("{value:.1e}") })
}

/// Rewrites `-D.DDDeN`: plainly from 0.001 up to 10^7, and with an exponent otherwise.
fn lay_out(scientific: &str) -> String {
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((scientific, "0"));
    let (sign, mantissa) = mantissa.split_at(usize::from(mantissa.starts_with('-')));
    let digits = [&mantissa[..1], mantissa[2..].trim_end_matches('0')].concat();
    match exponent.parse::<isize>().unwrap_or(0) {
        exponent @ -3..0 => [sign, &"0.00"[..1 + exponent.unsigned_abs()], &digits].concat(),
        exponent @ 0..7 => {
            let point = exponent.unsigned_abs() + 1;
            let (whole, fraction) = digits.split_at(point.min(digits.len()));
            [sign, whole, &"000000"[..point - whole.len()], ".", if fraction.is_empty() { "0" } else { fraction }]
                .concat()
        }
        _ => [sign, mantissa, "E", exponent].concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn switches_to_an_exponent_where_java_does() {
        let values = [1.0, -0.0, 0.001, 0.00099, 0.025, 1200.0, 12.5, 9_999_999.0, 1e7, 2e23, f64::NEG_INFINITY];
        let printed = "1.0 -0.0 0.001 9.9E-4 0.025 1200.0 12.5 9999999.0 1.0E7 2.0E23 -Infinity";
        assert_eq!(values.map(format_double).join(" "), printed);
    }

    #[test]
    fn prints_the_nearest_of_two_digits_when_one_would_do() {
        assert_eq!(format_double(f64::from_bits(1)), "4.9E-324");
        assert_eq!(format_float(f32::from_bits(1)), "1.4E-45");
        assert_eq!(format_float(0.1), "0.1");
    }
}
