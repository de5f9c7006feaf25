//! Notices a program that uses a device which is off. Its words are then plain memory, and the program waits for ever.

use std::fmt;

use super::Machine;
use crate::Access;
use crate::image::Address;

/// Fewer loads than this may be of a variable that happens to lie there.
const LOADS_IN_A_POLL: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AbsentDevice {
    Keyboard,
    Console,
    Lab,
}

pub(super) struct Lookout {
    /// By [`AbsentDevice`].
    loads: [u8; 3],
    tell: Box<dyn FnMut(AbsentDevice) + Send>,
}

impl Machine {
    /// Calls `tell`, once for each device, when the interpreter sees the program poll it or set it up while it is off.
    pub fn on_absent_device(&mut self, tell: impl FnMut(AbsentDevice) + Send + 'static) {
        self.lookout = Some(Lookout { loads: [0; 3], tell: Box::new(tell) });
        self.memory.slow_down(self.layout().devices);
    }

    pub(super) fn look_out(&mut self, access: Access, address: Address, size: u32, value: u32) {
        let (device, weight) = match (access, address.0.wrapping_sub(self.layout().devices.first), size, value) {
            (Access::Load, 0 | 4, _, 0) => (AbsentDevice::Keyboard, 1),
            (Access::Load, 8, _, 0) => (AbsentDevice::Console, 1),
            (Access::Load, 0x14, _, 0) => (AbsentDevice::Lab, 1),
            // The bit that turns its interrupts on.
            (Access::Store, 0, _, 2 | 3) => (AbsentDevice::Keyboard, LOADS_IN_A_POLL),
            (Access::Store, 0x10..=0x13, 1, 1..) => (AbsentDevice::Lab, LOADS_IN_A_POLL),
            _ => return,
        };
        let is_on = if device == AbsentDevice::Lab { self.lab.is_some() } else { self.device.is_some() };
        let Some(Lookout { loads, tell }) = self.lookout.as_mut().filter(|_| !is_on) else { return };
        let loads = &mut loads[device as usize];
        if *loads < LOADS_IN_A_POLL {
            *loads += weight;
            if *loads >= LOADS_IN_A_POLL {
                tell(device);
            }
        }
    }
}

impl fmt::Display for AbsentDevice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (device, flag) = match self {
            Self::Keyboard => ("the keyboard at 0xffff0000", "--keyboard"),
            Self::Console => ("the console at 0xffff0008", "--keyboard"),
            Self::Lab => ("the Digital Lab Sim at 0xffff0010", "--lab"),
        };
        write!(out, "the program uses {device}, which is off; turn it on with `{flag}`")
    }
}
