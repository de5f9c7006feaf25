//! Loads, stores and fetches as the guest sees them, with their faults.

use super::Machine;
use super::common::{System, check_alignment};
use super::decoded::Decoded;
use crate::image::{Address, ByteOrder};
use crate::{Access, Cause, Ending, Interruption};

impl System for Machine {
    #[inline(always)]
    fn load(&mut self, address: Address, size: u32) -> Result<u32, Cause> {
        self.load(address, size)
    }

    #[inline(always)]
    fn store(&mut self, address: Address, size: u32, value: u32) -> Result<(), Cause> {
        self.store(address, size, value)
    }

    #[inline(always)]
    fn byte_order(&self) -> ByteOrder {
        ByteOrder::Little
    }

    #[inline(always)]
    fn has_delay_slots(&self) -> bool {
        self.settings.delayed_branching
    }
}

impl Machine {
    /// Loads `size` bytes (1, 2 or 4), zero-extended.
    #[inline(always)]
    pub fn load(&mut self, address: Address, size: u32) -> Result<u32, Cause> {
        match self.memory.quick_read(address, size) {
            Some(value) => Ok(value),
            None => self.load_slowly(address, size),
        }
    }

    #[inline(always)]
    pub fn store(&mut self, address: Address, size: u32, value: u32) -> Result<(), Cause> {
        match self.memory.quick_write(address, size, value) {
            Some(()) => {}
            None => self.store_slowly(address, size, value)?,
        }
        if self.settings.marks_stores {
            self.memory.mark_store(address);
        }
        Ok(())
    }

    /// The word at an aligned address of data or text, read without any effect on the machine.
    pub fn peek(&self, address: Address) -> Option<u32> {
        self.text.word(address).or_else(|| self.kernel_text.word(address)).or_else(|| self.memory.read(address, 4))
    }

    #[cold]
    fn load_slowly(&mut self, address: Address, size: u32) -> Result<u32, Cause> {
        check_alignment(Access::Load, address, size)?;
        if self.is_open_text(address) {
            let word = self.text.word(Address(address.0 & !3)).unwrap_or(0);
            return Ok(word >> bit_offset(address) & low_bytes(size));
        }
        self.before_device_load(address)?;
        let value = self.memory.read(address, size).ok_or(Cause::OutOfRange { access: Access::Load, address })?;
        self.after_lab_access(address, value as u8);
        self.look_out(Access::Load, address, size, value);
        Ok(value)
    }

    #[cold]
    fn store_slowly(&mut self, address: Address, size: u32, value: u32) -> Result<(), Cause> {
        check_alignment(Access::Store, address, size)?;
        if self.is_open_text(address) {
            self.store_in_text(address, size, value);
            return Ok(());
        }
        self.memory.write(address, size, value).ok_or(Cause::OutOfRange { access: Access::Store, address })?;
        self.after_device_store(address, value);
        self.after_lab_access(address, value as u8);
        self.look_out(Access::Store, address, size, value);
        Ok(())
    }

    fn is_open_text(&self, address: Address) -> bool {
        self.settings.self_modifying && self.text.region.contains(address)
    }

    fn store_in_text(&mut self, address: Address, size: u32, value: u32) {
        let (aligned, mask) = (Address(address.0 & !3), low_bytes(size) << bit_offset(address));
        let old = self.text.word(aligned);
        let new = old.unwrap_or(0) & !mask | value << bit_offset(address) & mask;
        if old != Some(new) {
            self.text.set_word(aligned, new);
            self.far_branches.remove(&aligned);
            self.text_changed = true;
        }
    }

    /// The instruction at `pc`. If none can run there, this holds the interruption.
    #[cold]
    #[inline(never)]
    pub(super) fn fetch(&mut self, pc: Address) -> Option<Decoded> {
        // A word that always faults still counts as begun.
        let fetched = self.decode(pc).and_then(|decoded| Ok(decoded.inspect_err(|_| self.steps += 1)?));
        fetched.map_err(|interruption| self.hold(interruption)).ok()
    }

    /// The instruction at `pc`, or the cause that it always faults with. The outer error says that there is none.
    fn decode(&mut self, pc: Address) -> Result<Result<Decoded, Cause>, Interruption> {
        if let Some(decoded) = self.kernel_text.decoded(pc) {
            return Ok(Ok(*decoded));
        }
        let text = [&mut self.text, &mut self.kernel_text].into_iter().find(|text| text.region.contains(pc));
        let Some(text) = text.filter(|_| pc.0.is_multiple_of(4)) else {
            let word = self.memory.read(pc, 4).filter(|_| self.settings.self_modifying).ok_or(Cause::BadJump)?;
            return Ok(Decoded::new(word, pc, self.settings.instruction_set(), &self.far_branches));
        };
        let word = text.word(pc).ok_or(Ending::Exit(0))?;
        Ok(Decoded::new(word, pc, self.settings.instruction_set(), &self.far_branches)
            .inspect(|decoded| text.remember(pc, *decoded)))
    }
}

/// The lowest bit of the byte at `address` within its word.
#[inline(always)]
fn bit_offset(address: Address) -> u32 {
    8 * (address.0 & 3)
}

fn low_bytes(count: u32) -> u32 {
    u32::MAX >> (32 - 8 * count)
}
