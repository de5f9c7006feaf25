//! MARS's syscalls, which both engines share.

mod console;
mod dialog;
mod file;
mod random;
mod spim;
mod table;

use std::time::Duration;

pub(super) use random::Streams;
pub use table::{Service, SyscallEffects, syscall_effects};

use super::{Machine, Register};
use crate::host::{Note, Video};
use crate::image::Address;
use crate::{Cause, Ending, Interruption, java};
use table::{F0, F12};

type Outcome<T = ()> = Result<T, Interruption>;

impl Machine {
    /// Performs the service that `$v0` names. Neither `pc` nor `steps` is changed, or need be up to date.
    pub fn syscall(&mut self) -> Result<(), Interruption> {
        use Service::*;
        let [number, a0, a1, a2] = [Register::V0, Register::A0, Register::A1, Register::A2].map(|name| self.get(name));
        let Some(service) = Service::from_number(number) else {
            return Err(Cause::UnknownService(number as i32).into());
        };
        // The two commonest services are never slow, and take less time than reading the clock does.
        if !matches!(service, PrintInt | PrintChar) && self.host.is_overdue() {
            return Err(Ending::TimeLimit.into());
        }
        if service.waits_for_input() {
            self.host.expect_input(Video::Mips(&self.memory), service == ReadChar);
        }
        if service.waits_for_input() && (service != Read || a0 == 0) {
            match self.host.scripted_keys(service == ReadChar)?[..] {
                [] => {}
                [key] if service == ReadChar => {
                    self.set(Register::V0, key.into());
                    return Ok(());
                }
                ref line => self.host.feed(line),
            }
        }
        if self.settings.spim && self.serve_as_spim(service)? {
            return Ok(());
        }
        match service {
            PrintInt => self.host.print_decimal(a0 as i32)?,
            PrintFloat => self.host.print(self.float_argument().as_bytes())?,
            PrintDouble => self.host.print(self.double_argument().as_bytes())?,
            PrintString => self.print_string(Address(a0))?,
            PrintChar => self.print_characters(&[a0 as u8])?,
            PrintHex => self.host.print(b"0x").and_then(|()| self.host.print_digits(a0, 8, b"0123456789abcdef"))?,
            PrintBinary => self.host.print_digits(a0, 32, b"01")?,
            PrintUnsigned => self.host.print(a0.to_string().as_bytes())?,
            ReadInt => self.read_int()?,
            ReadFloat => self.read_float()?,
            ReadDouble => self.read_double()?,
            ReadString => self.read_string(Address(a0), a1 as i32)?,
            ReadChar => self.read_char()?,
            Allocate => self.allocate(a0 as i32)?,
            Exit => return Err(Ending::Exit(0).into()),
            ExitWith => return Err(Ending::Exit(a0 as u8).into()),
            Open => self.open_file(Address(a0), a1)?,
            Read => self.read_file(a0, Address(a1), a2 as i32)?,
            Write => self.write_file(a0, Address(a1), a2 as i32)?,
            Close => _ = self.host.files.close(a0),
            Time => {
                let told = self.host.peripherals.as_mut().and_then(|peripherals| peripherals.time());
                let milliseconds = told.unwrap_or_else(|| self.host.clock.read());
                self.set(Register::A0, milliseconds as u32);
                self.set(Register::A1, (milliseconds >> 32) as u32);
            }
            Sleep if (a0 as i32) < 0 => return Err(Cause::NegativeSleep(a0 as i32).into()),
            Sleep => self.sleep(Duration::from_millis(a0.into()))?,
            StartNote | PlayNote => self.play(service == PlayNote)?,
            SetSeed => self.streams.seed(a0, a1 as i32),
            RandomInt => self.draw(Register::A0, java::Random::word),
            RandomBelow if (a1 as i32) < 1 => return Err(Cause::BadBound(a1 as i32).into()),
            RandomBelow => self.draw(Register::A0, |random| random.below(a1)),
            RandomFloat => self.draw(F0, |random| random.float().to_bits()),
            RandomDouble => {
                let value = self.streams.get(a0, self.host.seed).double();
                self.set_double(0, value);
            }
            Confirm => self.confirm()?,
            AskInt => self.ask_int()?,
            AskFloat => self.ask_float()?,
            AskDouble => self.ask_double()?,
            AskString => self.ask_string(Address(a1), a2 as i32)?,
            Tell => self.tell(b"")?,
            TellInt => self.tell((a1 as i32).to_string().as_bytes())?,
            TellFloat => self.tell(self.float_argument().as_bytes())?,
            TellDouble => self.tell(self.double_argument().as_bytes())?,
            TellString => self.string_at(Address(a1)).map_err(Into::into).and_then(|text| self.tell(&text))?,
        }
        Ok(())
    }

    fn float_argument(&self) -> String {
        java::format_float(f32::from_bits(self.get(F12)))
    }

    fn double_argument(&self) -> String {
        java::format_double(self.double(12))
    }

    /// Sets `result` from the random stream that `$a0` names.
    fn draw(&mut self, result: Register, next: impl FnOnce(&mut java::Random) -> u32) {
        let value = next(self.streams.get(self.get(Register::A0), self.host.seed));
        self.set(result, value);
    }

    fn sleep(&mut self, duration: Duration) -> Result<(), Ending> {
        self.host.flush()?;
        if let Some(device) = &mut self.device {
            device.key_due_at = 0;
        }
        self.with_peripherals(|peripherals, machine| peripherals.sleep(machine, duration))
            .unwrap_or_else(|| self.host.sleep(duration))
    }

    fn play(&mut self, waits: bool) -> Result<(), Ending> {
        let arguments = [Register::A0, Register::A1, Register::A2, Register::A3].map(|name| self.get(name));
        let note = Note::from_arguments(arguments);
        self.with_peripherals(|peripherals, machine| peripherals.play(note, machine.host.clock));
        if waits { self.sleep(note.length) } else { Ok(()) }
    }

    /// MARS sums and rounds in signed arithmetic, so a huge request wraps round and is granted.
    fn allocate(&mut self, request: i32) -> Result<(), Cause> {
        let sum = (self.heap_end.0 as i32).wrapping_add(request);
        let end = if sum % 4 == 0 { sum } else { sum.wrapping_add(4 - sum % 4) };
        if request < 0 || end > self.layout().data.last as i32 {
            return Err(Cause::BadAllocation(request));
        }
        self.processor.set(Register::V0, self.heap_end.0);
        self.heap_end = Address(end as u32);
        Ok(())
    }

    /// The bytes from `address` up to a null.
    fn string_at(&mut self, address: Address) -> Result<Vec<u8>, Cause> {
        let mut bytes = Vec::new();
        self.append_string(address, &mut bytes).map(|()| bytes)
    }

    /// Leaves the bytes before a bad address in `bytes`.
    fn append_string(&mut self, mut address: Address, bytes: &mut Vec<u8>) -> Result<(), Cause> {
        while let byte @ 1.. = self.load(address, 1)? {
            bytes.push(byte as u8);
            address = address.offset(1);
        }
        Ok(())
    }

    fn store_bytes(&mut self, address: Address, bytes: impl IntoIterator<Item = u8>) -> Result<(), Cause> {
        bytes.into_iter().zip(0..).try_for_each(|(byte, index)| self.store(address.offset(index), 1, byte.into()))
    }
}
