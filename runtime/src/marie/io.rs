//! MARIE's Input and Output, in each mode.

use super::{IoMode, Machine};
use crate::host::Video;
use crate::{Cause, Ending, Expected, Fault};

/// A longer token is no word, however it goes on.
const LONGEST_TOKEN: usize = 64;

/// One direction of I/O.
pub(super) struct Port {
    mode: IoMode,
    /// Half of a UTF-16 surrogate pair: the second, yet to be read, or the first, yet to be printed.
    surrogate: Option<u16>,
}

impl Port {
    pub fn new(mode: IoMode) -> Self {
        Self { mode, surrogate: None }
    }
}

impl Machine {
    /// Reads a word for the Input instruction at `self.pc`.
    pub fn input(&mut self) -> Result<u16, Ending> {
        self.host.expect_input(Video::Marie(&*self.memory), self.input.mode == IoMode::Char);
        loop {
            let keys = self.host.scripted_keys(self.input.mode == IoMode::Char)?;
            if !keys.is_empty() {
                self.host.feed(&keys);
            }
            match self.read_word() {
                Err(Ending::Fault(Fault { cause: Cause::BadInput { expected, .. }, .. }))
                    if self.host.is_interactive =>
                {
                    self.host.skip_buffered();
                    self.host.print_error(format!("That is not {}. Try again.\n", word_of(expected)).as_bytes())?;
                }
                read => return read,
            }
        }
    }

    fn read_word(&mut self) -> Result<u16, Ending> {
        match self.input.mode {
            IoMode::Dec => self.read_number(10),
            IoMode::Hex => self.read_number(16),
            IoMode::Oct => self.read_number(8),
            IoMode::Bin => self.read_number(2),
            IoMode::Char => self.read_unit(),
        }
    }

    pub fn output(&mut self, word: u16) -> Result<(), Ending> {
        match self.output.mode {
            IoMode::Dec => self.host.print_decimal((word as i16).into())?,
            IoMode::Hex => self.host.print_digits(word.into(), 4, b"0123456789ABCDEF")?,
            IoMode::Oct => self.host.print_digits(word.into(), 6, b"01234567")?,
            IoMode::Bin => self.host.print_digits(word.into(), 16, b"01")?,
            IoMode::Char => return self.print_unit(word),
        }
        self.host.print(b"\n")
    }

    fn read_number(&mut self, radix: u32) -> Result<u16, Ending> {
        self.await_input(|bytes| bytes.iter().skip_while(|byte| is_space(**byte)).any(|byte| is_space(*byte)))?;
        let mut token = Vec::new();
        while token.len() < LONGEST_TOKEN {
            match self.host.read_byte()? {
                Some(byte) if is_space(byte) && token.is_empty() => {}
                None if token.is_empty() => return Err(self.fault(Cause::EndOfInput)),
                Some(byte) if !is_space(byte) => token.push(byte),
                _ => break,
            }
        }
        let text = String::from_utf8_lossy(&token).into_owned();
        let digits = text.strip_prefix("0x").filter(|_| radix == 16).unwrap_or(&text);
        match i32::from_str_radix(digits, radix) {
            Ok(value @ -32768..=65535) if token.len() < LONGEST_TOKEN => Ok(value as u16),
            _ => Err(self.fault(Cause::BadInput { expected: Expected::Word(radix), text })),
        }
    }

    fn read_unit(&mut self) -> Result<u16, Ending> {
        if let Some(second) = self.input.surrogate.take() {
            return Ok(second);
        }
        self.await_input(|bytes| bytes.first().is_some_and(|first| bytes.len() >= first.leading_ones() as usize))?;
        let first = self.host.read_byte()?.ok_or_else(|| self.fault(Cause::EndOfInput))?;
        let mut bytes = vec![first];
        while bytes.len() < first.leading_ones() as usize && matches!(self.host.peek_byte()?, Some(0x80..0xc0)) {
            bytes.extend(self.host.read_byte()?);
        }
        let text = str::from_utf8(&bytes).unwrap_or("\u{fffd}");
        let mut units = text.encode_utf16();
        let unit = units.next().unwrap_or_default();
        self.input.surrogate = units.next();
        Ok(unit)
    }

    fn print_unit(&mut self, unit: u16) -> Result<(), Ending> {
        let first = self.output.surrogate.take();
        self.output.surrogate = Some(unit).filter(|unit| matches!(unit, 0xd800..0xdc00));
        let complete = Some(unit).filter(|_| self.output.surrogate.is_none());
        for character in char::decode_utf16(first.into_iter().chain(complete)) {
            self.host.print(character.unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf8(&mut [0; 4]).as_bytes())?;
        }
        Ok(())
    }

    fn await_input(&mut self, is_enough: impl FnOnce(&[u8]) -> bool) -> Result<(), Ending> {
        self.host.await_input(is_enough)
    }

    fn fault(&self, cause: Cause) -> Ending {
        Ending::Fault(Fault { pc: self.pc, cause })
    }
}

fn word_of(expected: Expected) -> &'static str {
    match expected {
        Expected::Word(16) => "a hexadecimal number from 0 to FFFF",
        Expected::Word(8) => "an octal number from 0 to 177777",
        Expected::Word(2) => "a binary number of up to 16 digits",
        _ => "a whole number from -32768 to 65535",
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Host;
    use crate::image::MarieProgram;

    /// Copies input to output until either fails.
    fn copy(text: &str, input: IoMode, output: IoMode) -> (String, Option<Ending>) {
        let program = MarieProgram { words: vec![0x5000, 0x6000, 0x9000], input, output, ..Default::default() };
        let mut machine = Machine::new(&program, Host::in_memory(text));
        let ending = machine.run(1000, |_| false);
        (String::from_utf8_lossy(machine.host.captured()).into_owned(), ending)
    }

    #[test]
    fn a_character_beyond_16_bits_takes_two_words() {
        assert_eq!(copy("é🎲", IoMode::Char, IoMode::Hex).0, "00E9\nD83C\nDFB2\n");
        assert_eq!(copy("é🎲", IoMode::Char, IoMode::Char).0, "é🎲");
    }

    #[test]
    fn a_number_must_fit_a_word() {
        let (printed, ending) = copy(" -32768\t65535\r\n65536", IoMode::Dec, IoMode::Dec);
        let cause = Cause::BadInput { expected: Expected::Word(10), text: "65536".into() };
        assert_eq!(printed, "-32768\n-1\n");
        assert_eq!(ending, Some(Ending::Fault(Fault { pc: Default::default(), cause })));
    }
}
