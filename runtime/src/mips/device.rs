//! MARS's keyboard and console device. Its four words lie in memory; loads and stores of them pass through here.

use super::Machine;
use super::exception::EXCEPTION_LEVEL;
use crate::image::Address;
use crate::{Cause, Ending};

const KEY_CONTROL: u32 = 0;
const KEY_DATA: u32 = 4;
const CONSOLE_CONTROL: u32 = 8;
const CONSOLE_DATA: u32 = 12;

/// The bits of a control word.
const READY: u32 = 1;
const INTERRUPTS: u32 = 2;

/// The status bit that allows interrupts.
const INTERRUPTS_ALLOWED: u32 = 1;

/// Exception codes that put each device's bit in the cause register.
const KEYBOARD_INTERRUPT: u32 = 0x40;
const CONSOLE_INTERRUPT: u32 = 0x80;

const CLEAR_SCREEN: u8 = 12;
const MOVE_CURSOR: u8 = 7;

/// How many instructions the console takes to print a character.
const CONSOLE_DELAY: u64 = 5;

/// How many instructions may pass before a key raises its interrupt.
const KEY_LATENCY: u64 = 256;

/// A program that reads the data word this often, and not the control word, is polling the data word.
const DATA_POLLS: u32 = 8;

pub(super) struct Device {
    /// Whether the console may use escape sequences to clear the screen and move the cursor.
    owns_screen: bool,
    /// The step at which the busy console is ready again.
    console_ready_at: Option<u64>,
    /// The step at which to look for a key that interrupts.
    pub key_due_at: u64,
    /// Reads of the data word since the control word was read.
    data_reads: u32,
    key_interrupt: bool,
    console_interrupt: bool,
}

impl Machine {
    /// Turns the device on. Its keys come from the host's peripherals.
    pub fn connect_device(&mut self, owns_screen: bool) {
        self.device = Some(Device {
            owns_screen,
            console_ready_at: None,
            key_due_at: 0,
            data_reads: DATA_POLLS,
            key_interrupt: false,
            console_interrupt: false,
        });
        self.memory.slow_down(self.layout().devices);
        self.set_ready(CONSOLE_CONTROL, true);
    }

    /// Whether a device can interrupt this program, which only the interpreter provides for.
    pub fn takes_interrupts(&self) -> bool {
        (self.device.is_some() || self.lab.is_some()) && self.has_handler()
    }

    /// Brings the device's word at `address`, if it is one, up to date for a load.
    pub(super) fn before_device_load(&mut self, address: Address) -> Result<(), Cause> {
        let word = self.word_in_device(address);
        let Some(device) = &mut self.device else { return Ok(()) };
        match word {
            KEY_CONTROL => {
                device.data_reads = 0;
                self.poll_key()?;
            }
            KEY_DATA => {
                device.data_reads = device.data_reads.saturating_add(1);
                if device.data_reads >= DATA_POLLS {
                    self.poll_key()?;
                }
                self.set_ready(KEY_CONTROL, false);
            }
            CONSOLE_CONTROL => self.update_console(),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn after_device_store(&mut self, address: Address, value: u32) {
        match self.word_in_device(address) {
            CONSOLE_CONTROL => self.update_console(),
            CONSOLE_DATA => self.transmit(value),
            _ => {}
        }
    }

    /// Interprets one instruction at a time, and enters the handler between two when the device asks.
    pub(super) fn run_with_interrupts(
        &mut self,
        until_steps: u64,
        pause_at: &mut dyn FnMut(Address) -> bool,
    ) -> Option<Ending> {
        let mut paused = false;
        while self.processor.steps < until_steps && !paused {
            let ending = self.run_undisturbed(self.processor.steps + 1, &mut |address| {
                paused = pause_at(address);
                paused
            });
            if ending.is_some() || self.host.is_waiting() {
                return ending;
            }
            match self.due_interrupt() {
                Ok(None) => {}
                Ok(Some(code)) => {
                    self.control.record(code, self.pc);
                    self.pc = self.layout().handler;
                }
                Err(cause) => return self.interrupt(cause.into()),
            }
        }
        None
    }

    /// The code of an interrupt to take now. One that cannot be taken yet waits.
    fn due_interrupt(&mut self) -> Result<Option<u32>, Cause> {
        if let Some(code) = self.due_lab_interrupt() {
            return Ok(Some(code));
        }
        self.update_console();
        let is_allowed = self.control.status & (INTERRUPTS_ALLOWED | EXCEPTION_LEVEL) == INTERRUPTS_ALLOWED;
        let Some(device) = self.device.as_mut().filter(|_| is_allowed && self.processor.delayed_jump.is_none()) else {
            return Ok(None);
        };
        if std::mem::take(&mut device.console_interrupt) {
            return Ok(Some(CONSOLE_INTERRUPT));
        }
        if self.processor.steps < device.key_due_at {
            return Ok(None);
        }
        device.key_due_at = self.processor.steps + KEY_LATENCY;
        if self.device_word(KEY_CONTROL) & INTERRUPTS == 0 {
            return Ok(None);
        }
        self.poll_key()?;
        let is_new = self.device.as_mut().is_some_and(|device| std::mem::take(&mut device.key_interrupt));
        Ok((is_new && self.device_word(KEY_CONTROL) & READY != 0).then_some(KEYBOARD_INTERRUPT))
    }

    fn poll_key(&mut self) -> Result<(), Cause> {
        let has_unread = self.device_word(KEY_CONTROL) & READY != 0;
        let key = self.with_peripherals(|peripherals, machine| peripherals.poll_key(machine, has_unread));
        if let (Some(key), Some(device)) = (key.transpose()?.flatten(), &mut self.device) {
            device.key_interrupt = true;
            self.set_device_word(KEY_DATA, key.into());
            self.set_ready(KEY_CONTROL, true);
        }
        Ok(())
    }

    /// Keeps the console's ready bit true to its state, whatever the program stored there.
    fn update_console(&mut self) {
        let interrupts = self.device_word(CONSOLE_CONTROL) & INTERRUPTS != 0;
        let Some(device) = &mut self.device else { return };
        if device.console_ready_at.take_if(|step| self.processor.steps >= *step).is_some() {
            device.console_interrupt = interrupts;
        }
        let is_ready = device.console_ready_at.is_none();
        self.set_ready(CONSOLE_CONTROL, is_ready);
    }

    fn transmit(&mut self, value: u32) {
        self.update_console();
        let Some(device) = self.device.as_mut().filter(|device| device.console_ready_at.is_none()) else { return };
        device.console_ready_at = Some(self.processor.steps + CONSOLE_DELAY);
        let (column, row) = (value >> 20, value >> 8 & 0xfff);
        // The host remembers a failure to print, and the next flush ends the run with it.
        let _ = match value as u8 {
            CLEAR_SCREEN if device.owns_screen => self.host.print(b"\x1b[2J\x1b[H"),
            MOVE_CURSOR if device.owns_screen => {
                self.host.print(format!("\x1b[{};{}H", row + 1, column + 1).as_bytes())
            }
            MOVE_CURSOR => Ok(()),
            byte => self.host.print_latin1(&[byte]),
        };
        self.set_ready(CONSOLE_CONTROL, false);
    }

    fn word_in_device(&self, address: Address) -> u32 {
        address.0.wrapping_sub(self.layout().devices.first) & !3
    }

    fn device_word(&self, word: u32) -> u32 {
        self.memory.read(Address(self.layout().devices.first + word), 4).unwrap_or(0)
    }

    fn set_device_word(&mut self, word: u32, value: u32) {
        self.memory.write(Address(self.layout().devices.first + word), 4, value);
    }

    fn set_ready(&mut self, control: u32, is_ready: bool) {
        self.set_device_word(control, self.device_word(control) & !READY | u32::from(is_ready));
    }
}
