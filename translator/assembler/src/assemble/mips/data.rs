//! The directives that store values, and the padding between them.

use mariner_runtime::image::{Address, Span};

use super::patch::{Patch, Use};
use super::spim_literal;
use super::state::Assembler;
use super::token::{Directive, Kind, Mistake, Token, Values, real};
use super::{gnu, lexer, number};
use crate::diagnostic::{Limit, Problem, Warning};
use crate::source::limits;

impl Values {
    fn size(self) -> usize {
        match self {
            Self::Byte | Self::Ascii | Self::Asciiz => 1,
            Self::Half => 2,
            Self::Word | Self::Float => 4,
            Self::Double => 8,
        }
    }

    fn refuses(self, token: &Token) -> Mistake {
        let wanted = match self {
            Self::Byte | Self::Half | Self::Word => {
                "whole numbers, characters and labels; text needs `.asciiz`, and fractions `.float`"
            }
            Self::Float => "decimal numbers up to 3.4e38 in size, such as `-0.5` or `1e-3`",
            Self::Double => "decimal numbers, such as `-0.5` or `1e-3`",
            Self::Ascii | Self::Asciiz => "text in double quotes, such as \"Hello\\n\"",
        };
        (Problem::BadValue { text: token.owned(), directive: Directive::Values(self).name(), wanted }, token.span)
    }
}

impl<'s> Assembler<'s, '_> {
    /// Stores `operands`, the end of the statement `tokens`, as the last data directive says.
    pub(super) fn store_all(&mut self, tokens: &[Token<'s>], operands: &[Token<'s>]) -> Result<(), Mistake> {
        let is_text = self.values.is_text();
        match tokens {
            _ if self.options.has_spim_forms() => self.store_spim_values(operands),
            [_, value, colon, count] if colon.kind == Kind::Colon && !is_text => self.repeat(value, count),
            _ if is_text => operands.iter().try_for_each(|token| self.store_string(token)),
            _ if let Some(colon) = operands.iter().find(|it| it.kind == Kind::Colon) => {
                Err((Problem::BadRepeat, colon.span))
            }
            _ => (0..operands.len()).try_for_each(|index| match operands[index].kind {
                Kind::Name => self.store_label(&operands[index], 0),
                Kind::Plus | Kind::Minus if index > 0 && operands[index - 1].kind == Kind::Name => {
                    Err((Problem::SignAfterName, operands[index].span))
                }
                _ => self.store_number(&operands[index], 1),
            }),
        }
    }

    fn repeat(&mut self, value: &Token, count: &Token) -> Result<(), Mistake> {
        match count.kind {
            _ if value.can_be_label() => Err((Problem::BadRepeat, value.span)),
            Kind::Integer(times) if times > limits::REPEAT_COUNT as i32 => Err((Limit::RepeatCount.into(), count.span)),
            Kind::Integer(times @ 1..) => self.store_number(value, times as usize),
            _ => Err((Problem::BadRepeat, count.span)),
        }
    }

    pub(super) fn store_number(&mut self, token: &Token, times: usize) -> Result<(), Mistake> {
        let bits = match (self.values, token.kind) {
            (Values::Float, _) => real(token)
                .filter(|it| it.is_nan() || it.abs() <= f32::MAX.into())
                .map(|value| if value.is_nan() { 0x7fc0_0000 } else { u64::from((value as f32).to_bits()) }),
            (Values::Double, _) => real(token).map(f64::to_bits),
            (_, Kind::Integer(value)) => {
                self.check_integer(token, value);
                Some(value as u64)
            }
            (_, Kind::Mnemonic(_)) => return Err((Problem::ReservedName { name: token.owned() }, token.span)),
            _ => None,
        };
        let bytes = bits.ok_or_else(|| self.values.refuses(token))?.to_le_bytes();
        self.store(&bytes[..self.values.size()], times, token.span).map(drop)
    }

    fn check_integer(&mut self, token: &Token, value: i32) {
        self.check_octal(token);
        let bits = 8 * self.values.size() as u32;
        if bits < 32 && !matches!(value >> (bits - 1), 0 | -1) {
            let (kept, fits_unsigned) = (value as u32 & ((1 << bits) - 1), value >> bits == 0);
            if !(fits_unsigned && self.options.gnu) {
                self.report(Warning::Truncated { text: token.owned(), bits, kept, fits_unsigned }, token.span);
            }
        }
    }

    /// Warns of a leading zero that changes a number. File modes such as `0644` are meant.
    pub(super) fn check_octal(&mut self, token: &Token) {
        if let (Kind::Integer(value), [b'0', b'0'..=b'7', rest @ ..]) = (token.kind, token.text.as_bytes())
            && value.unsigned_abs() > 7
            && !self.options.gnu
            && u32::from_str_radix(token.text, 8) == Ok(value.unsigned_abs())
            && !(rest.len() == 2 && value >= 0o400)
        {
            self.report(Warning::Octal { text: token.owned(), value }, token.span);
        }
    }

    /// Warns of a number that SPIM reads as decimal and mipsy as octal.
    pub(super) fn check_spim_octal(&mut self, token: &Token) {
        if let (Kind::Integer(decimal), [b'0', ..]) = (token.kind, token.text.as_bytes())
            && let Some(octal) = i32::from_str_radix(token.text, 8).ok().filter(|&octal| octal != decimal)
        {
            self.report(Warning::AmbiguousOctal { text: token.owned(), decimal, octal }, token.span);
        }
    }

    pub(super) fn store_label(&mut self, name: &Token<'s>, addend: i32) -> Result<(), Mistake> {
        if matches!(self.values, Values::Float | Values::Double) {
            return Err(self.values.refuses(name));
        }
        // Looked up before the padding, which may move the label: MARS stores the old address.
        let known = self.labels.find(&name.written(), self.labels.unit()).map(|symbol| symbol.address);
        let known = known.filter(|_| !self.options.has_spim_forms());
        let size = self.values.size();
        let address = self.store(&known.unwrap_or_default().0.to_le_bytes()[..size], 1, name.span)?;
        if known.is_none() {
            // Waiting takes memory, so it counts for more than the bytes.
            self.count_data(12, name.span)?;
            let (unit, patch) = (self.labels.unit(), Patch::Data { address, size, addend });
            self.uses.push(Use { name: name.written(), span: name.span, unit, call: self.call, patch });
        }
        Ok(())
    }

    pub(super) fn store_string(&mut self, token: &Token) -> Result<(), Mistake> {
        if token.kind != Kind::String {
            return Err(self.values.refuses(token));
        }
        // By SPIM's rule "a\\" is closed; MARS agrees by luck when it ends the line.
        if lexer::closed_length(token.text, true) != Some(token.text.len()) {
            self.report(Warning::UnclosedString, token.span);
        }
        let is_unicode = !self.sources.not_unicode.contains(&token.span.file);
        let (mut bytes, warning) = match self.options {
            options if options.gnu => (gnu::string(token.text, is_unicode), None),
            options if options.spim => spim_literal::string(token.text, is_unicode),
            _ => string_bytes(token.text),
        };
        if let Some(warning) = warning {
            self.report(warning, token.span);
        }
        bytes.extend((self.values == Values::Asciiz).then_some(0));
        if bytes.is_empty() { self.count_data(1, token.span) } else { self.store(&bytes, 1, token.span).map(drop) }
    }

    /// Lays down `bytes` that many times, with no padding before them.
    pub(super) fn store_bytes(&mut self, bytes: &[u8], times: usize, span: Span) -> Result<(), Mistake> {
        self.values = Values::Byte;
        if times == 0 { Ok(()) } else { self.store(bytes, times, span).map(drop) }
    }

    /// Lays down `bytes` that many times, aligned as the directive's values are, and says where.
    fn store(&mut self, bytes: &[u8], times: usize, span: Span) -> Result<Address, Mistake> {
        if self.auto_align {
            self.align(self.values.size() as i32, span)?;
        }
        let (address, size) = (self.counter().address, bytes.len() * times);
        let text = [self.layout.text, self.layout.kernel_text].into_iter().filter(|_| self.options.has_spim_forms());
        let region = self.layout.writable().into_iter().chain(text).find(|region| region.contains(address));
        let room = region.map_or(0, |region| ((region.last | 3) - address.0) as usize + 1);
        if size > room {
            // Every later value fails here too; repeating the first error word for word shows it once.
            let (address, span) = *self.first_bad_data.get_or_insert((address.offset(room as i32), span));
            return Err((Problem::BadDataAddress(address), span));
        }
        self.count_data(size, span)?;
        match times {
            1 => self.data.write(address, bytes),
            _ => self.data.write(address, &bytes.repeat(times)),
        }
        self.advance(size as i32);
        Ok(address)
    }

    fn count_data(&mut self, bytes: usize, span: Span) -> Result<(), Mistake> {
        self.data_written += bytes;
        if self.data_written > limits::DATA_BYTES { Err((Limit::DataBytes.into(), span)) } else { Ok(()) }
    }

    /// The remainder is signed, as in MARS, so in kernel data the padding goes one boundary too far.
    pub(super) fn align(&mut self, boundary: i32, span: Span) -> Result<(), Mistake> {
        let old = self.counter().address;
        let remainder =
            if self.options.has_spim_forms() { (old.0 % boundary as u32) as i32 } else { old.0 as i32 % boundary };
        if remainder == 0 {
            return Ok(());
        }
        let new = old.offset(boundary.wrapping_sub(remainder));
        self.counter().address = new;
        let moved = self.labels.shift(old, new);
        self.count_data(moved, span)
    }

    pub(super) fn advance(&mut self, bytes: i32) {
        let counter = self.counter();
        counter.address = counter.address.offset(bytes);
        if let (Some(label), end) = (counter.label, counter.address) {
            self.labels.extend_to(label, end);
        }
    }
}

/// The low byte of each UTF-16 unit between the first and last characters, and the first surprise in them.
fn string_bytes(quoted: &str) -> (Vec<u8>, Option<Warning>) {
    let (mut bytes, mut warning) = (Vec::with_capacity(quoted.len()), None);
    let mut rest = quoted[1..].chars();
    while let Some(mut character) = rest.next().filter(|_| !rest.as_str().is_empty()) {
        if character == '\\' {
            let letter = rest.next().unwrap_or(character);
            character = number::escape(letter).unwrap_or_else(|| {
                warning.get_or_insert(Warning::UnknownEscape(letter));
                letter
            });
        }
        if character > '\u{ff}' {
            warning.get_or_insert(Warning::WideCharacter(character));
        }
        bytes.extend(character.encode_utf16(&mut [0; 2]).iter().map(|&unit| unit as u8));
    }
    (bytes, warning)
}
