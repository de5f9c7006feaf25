//! MARS's Digital Lab Sim: two seven-segment digits, a keypad and a timer, at five bytes of the device region.

use super::Machine;
use super::exception::EXCEPTION_LEVEL;
use crate::image::Address;

const RIGHT_DIGIT: u32 = 0x10;
const LEFT_DIGIT: u32 = 0x11;
const ROW_SCAN: u32 = 0x12;
const TIMER_SWITCH: u32 = 0x13;
const KEY_CODE: u32 = 0x14;

/// Exception codes that put each part's bit in the cause register.
const TIMER_INTERRUPT: u32 = 0x100;
const KEYPAD_INTERRUPT: u32 = 0x200;

/// The timer counts down from this, and interrupts at the tick after it reaches 0.
const TIMER_PERIOD: u8 = 30;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lab {
    /// The left digit and the right. Bits 0 to 6 light segments a to g, and bit 7 the point.
    pub digits: [u8; 2],
    /// The key that is down, from 0 to 15.
    pub held_key: Option<u8>,
    keypad_interrupts: bool,
    /// What is left of the period, while the timer is on.
    timer: Option<u8>,
    interrupt: Option<u32>,
}

impl Lab {
    /// Counts a fetch from user text, or an access to one of the four bytes that MARS watches.
    fn tick(&mut self, status: u32) {
        let Some(left) = self.timer else { return };
        self.timer = Some(left.checked_sub(1).unwrap_or(TIMER_PERIOD));
        if left == 0 {
            self.raise(TIMER_INTERRUPT, status);
        }
    }

    /// An interrupt that comes during the handler is lost. MARS does not look at the bit that allows interrupts.
    fn raise(&mut self, code: u32, status: u32) {
        if status & EXCEPTION_LEVEL == 0 {
            self.interrupt = Some(code);
        }
    }
}

impl Machine {
    /// Turns the Digital Lab Sim on.
    pub fn connect_lab(&mut self) {
        self.lab = Some(Lab::default());
        self.memory.slow_down(self.layout().devices);
    }

    pub fn lab(&self) -> Option<Lab> {
        self.lab
    }

    /// Puts back a state that the lab has had, for a debugger that goes backwards.
    pub fn restore_lab(&mut self, lab: Lab) {
        self.lab = Some(lab);
    }

    /// The byte in which the keypad answers a scan.
    pub fn lab_key_address(&self) -> Address {
        Address(self.layout().devices.first + KEY_CODE)
    }

    /// Holds a key of the keypad down, from 0 to 15, in place of any other. `None` lets go.
    pub fn hold_lab_key(&mut self, key: Option<u8>) {
        let Some(lab) = &mut self.lab else { return };
        lab.held_key = key.filter(|key| *key < 16);
        if lab.held_key.is_some() && lab.keypad_interrupts {
            lab.raise(KEYPAD_INTERRUPT, self.control.status);
        }
        self.memory.write(self.lab_key_address(), 1, 0);
    }

    /// MARS acts on a load as on a store of the same value, and only on the byte at the access's own address.
    pub(super) fn after_lab_access(&mut self, address: Address, value: u8) {
        let (byte, answer) = (address.0.wrapping_sub(self.layout().devices.first), self.lab_key_address());
        let Some(lab) = &mut self.lab else { return };
        match byte {
            RIGHT_DIGIT => lab.digits[1] = value,
            LEFT_DIGIT => lab.digits[0] = value,
            ROW_SCAN => {
                let key = lab.held_key.filter(|key| 1 << (key / 4) == value & 0xf);
                self.memory.write(answer, 1, key.map_or(0, |key| 1 << (key / 4) | 16 << (key % 4)));
                lab.keypad_interrupts = value & 0xf0 != 0;
            }
            TIMER_SWITCH => lab.timer = (value != 0).then_some(TIMER_PERIOD),
            _ => return,
        }
        lab.tick(self.control.status);
        if let (RIGHT_DIGIT | LEFT_DIGIT, Some(peripherals)) = (byte, &mut self.host.peripherals) {
            peripherals.show_lab(*lab);
        }
    }

    /// The code of an interrupt to take before the instruction at `pc`.
    pub(super) fn due_lab_interrupt(&mut self) -> Option<u32> {
        let is_user_text = self.text.region.contains(self.pc);
        let lab = self.lab.as_mut()?;
        if is_user_text {
            lab.tick(self.control.status);
        }
        lab.interrupt.take_if(|_| self.processor.delayed_jump.is_none())
    }
}
