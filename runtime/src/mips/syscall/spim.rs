//! The services that SPIM performs differently, in the manner of C's library.

use super::table::{F0, F12};
use super::{Outcome, Service};
use crate::host::OpenMode;
use crate::image::Address;
use crate::mips::{Machine, Register};
use crate::{Cause, java};

/// The flags of open(2), by Linux's numbers.
fn open_mode(flags: u32, permissions: u32) -> Option<OpenMode> {
    let (access, has) = (flags & 3, |bit: u32| flags & bit != 0);
    (access != 3).then_some(OpenMode {
        reads: access != 1,
        writes: access != 0,
        creates: has(0o100),
        must_be_new: has(0o200),
        truncates: has(0o1000),
        appends: has(0o2000),
        is_exclusive: false,
        permissions: Some(permissions),
    })
}

/// As C's `strtod` reads the whole of `text`. Its hexadecimal numbers differ from Java's in needing no exponent.
fn real(text: &str) -> Option<f64> {
    let ends_in_digit = text.ends_with(|last: char| last.is_ascii_hexdigit());
    match text.to_ascii_lowercase().contains("0x") {
        true if !ends_in_digit => None,
        true if text.contains(['p', 'P']) => java::parse_double(text),
        true => java::parse_double(&format!("{text}p0")),
        false => text.parse().ok(),
    }
}

impl Machine {
    /// Says whether SPIM has its own way to perform `service`, which has then been done.
    pub(super) fn serve_as_spim(&mut self, service: Service) -> Outcome<bool> {
        let (a0, a1) = (Address(self.get(Register::A0)), self.get(Register::A1));
        match service {
            Service::PrintFloat => self.host.print(fixed(f32::from_bits(self.get(F12)).into()).as_bytes())?,
            Service::PrintDouble => self.host.print(general(self.double(12)).as_bytes())?,
            Service::ReadInt => {
                self.read_prefix(|text| text.parse().ok()).map(|value: i64| self.set(Register::V0, value as u32))?
            }
            Service::ReadFloat => self.read_prefix(real).map(|value| self.set(F0, (value as f32).to_bits()))?,
            Service::ReadDouble => self.read_prefix(real).map(|value| self.set_double(0, value))?,
            Service::ReadChar => {
                self.host.await_input(|bytes| !bytes.is_empty())?;
                let byte = self.host.read_byte()?.unwrap_or(b'\n');
                self.set(Register::V0, byte as i8 as u32);
            }
            Service::ReadString => self.read_until_full(a0, a1 as i32)?,
            Service::Open => self.open_as(a0, open_mode(a1, self.get(Register::A2)))?,
            Service::Close => {
                let was_open = self.host.files.close(a0.0);
                self.answer(was_open.then_some(0));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The longest number that the next line begins with, or zero.
    fn read_prefix<T: Default>(&mut self, parse: fn(&str) -> Option<T>) -> Outcome<T> {
        const LONGEST_NUMBER: usize = 255;
        let line = self.read_line()?.unwrap_or_default();
        let text = line.trim_start();
        let mut lengths = (1..=text.len().min(LONGEST_NUMBER)).rev();
        Ok(lengths.find_map(|length| parse(text.get(..length)?)).unwrap_or_default())
    }

    /// Leaves the part of a line that does not fit for the next read.
    fn read_until_full(&mut self, buffer: Address, size: i32) -> Outcome {
        self.host.await_input(|bytes| bytes.contains(&b'\n') || bytes.len() as i64 >= i64::from(size) - 1)?;
        let mut length = 0;
        while length < size.saturating_sub(1) {
            let Some(byte) = self.host.read_byte()? else { break };
            self.store(buffer.offset(length), 1, byte.into())?;
            length += 1;
            if byte == b'\n' {
                break;
            }
        }
        let terminated: Result<(), Cause> = if size > 0 { self.store(buffer.offset(length), 1, 0) } else { Ok(()) };
        Ok(terminated?)
    }
}

/// C's `%.8f`.
fn fixed(value: f64) -> String {
    if value.is_nan() { "nan".into() } else { format!("{value:.8}") }
}

/// C's `%.18g`.
fn general(value: f64) -> String {
    const DIGITS: i32 = 18;
    let scientific = format!("{value:.*e}", DIGITS as usize - 1);
    let Some((mantissa, exponent)) = scientific.split_once('e') else { return fixed(value) };
    match exponent.parse::<i32>().unwrap_or(0) {
        exponent @ -4..DIGITS => without_zeros(&format!("{value:.*}", (DIGITS - 1 - exponent) as usize)).into(),
        exponent => format!("{}e{exponent:+03}", without_zeros(mantissa)),
    }
}

fn without_zeros(number: &str) -> &str {
    if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubles_print_as_in_c() {
        let printed = [0.0, 2.5, 0.1, 100.0, 1e18, 1e-5, f64::NEG_INFINITY].map(general).join(" ");
        assert_eq!(printed, "0 2.5 0.100000000000000006 100 1e+18 1.00000000000000008e-05 -inf");
    }
}
