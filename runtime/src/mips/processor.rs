//! The processor's state, which a program of MARS's and a Linux process have in common.

use super::Register;
use crate::Jump;
use crate::image::Address;

/// Both MIPS machines dereference to this.
pub struct Processor {
    /// By [`Register::index`]. The padding lets any byte index it without a check.
    pub registers: [u32; 256],
    pub pc: Address,
    /// How many instructions have begun.
    pub steps: u64,
    /// Where to go after the delay slot at `pc`.
    pub delayed_jump: Option<Address>,
    /// The linking instructions that have not returned, outermost first.
    pub calls: Vec<Address>,
    /// How many more the interpreter has dropped from the middle of a chain that grew too long.
    pub forgotten_calls: usize,
    pub last_jump: Option<Jump>,
}

impl Processor {
    pub(crate) fn new(pc: Address) -> Self {
        Self {
            registers: [0; 256],
            pc,
            steps: 0,
            delayed_jump: None,
            calls: Vec::new(),
            forgotten_calls: 0,
            last_jump: None,
        }
    }

    #[inline(always)]
    pub fn get(&self, register: Register) -> u32 {
        self.registers[register.index()]
    }

    #[inline(always)]
    pub fn set(&mut self, register: Register, value: u32) {
        self.put(register.index() as u8, value);
    }

    /// Writes the general register of that number.
    #[inline(always)]
    pub(crate) fn put(&mut self, number: u8, value: u32) {
        self.registers[usize::from(number)] = value;
        self.registers[Register::ZERO.index()] = 0;
    }

    /// The double in `$f{number}` and the register after it. In either byte order, the even one has the low half.
    #[inline(always)]
    pub fn double(&self, number: u32) -> f64 {
        let [low, high] = [number, number + 1].map(|number| u64::from(self.get(Register::float(number))));
        f64::from_bits(high << 32 | low)
    }

    #[inline(always)]
    pub fn set_double(&mut self, number: u32, value: f64) {
        self.set_float_bits(number, value.to_bits() as u32);
        self.set_float_bits(number + 1, (value.to_bits() >> 32) as u32);
    }

    #[inline(always)]
    pub(crate) fn set_float_bits(&mut self, number: u32, bits: u32) {
        self.registers[Register::float(number).index()] = bits;
    }
}

/// Lets a machine with a `processor` field be used as one.
macro_rules! dereference_to_processor {
    ($machine:ty) => {
        impl std::ops::Deref for $machine {
            type Target = $crate::mips::Processor;

            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                &self.processor
            }
        }

        impl std::ops::DerefMut for $machine {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.processor
            }
        }
    };
}

pub(crate) use dereference_to_processor;
