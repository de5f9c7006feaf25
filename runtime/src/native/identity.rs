//! Tells whether a machine is one that a translation was made for.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::Machine;
use crate::image::{Executable, Image, MipsProgram, MipsSettings, Program};

/// Memory safety rests only on the kind of machine, which decides how much memory lies behind the base.
#[derive(Clone, Copy, PartialEq)]
pub enum Identity {
    Mips {
        settings: MipsSettings,
        fingerprint: u64,
    },
    Linux {
        fingerprint: u64,
    },
    /// The words that the code depends on are compared at each visit.
    Marie,
}

impl Identity {
    pub fn of(image: &Image) -> Self {
        match &image.program {
            Program::Mips(program) => {
                Self::Mips { settings: program.settings, fingerprint: Self::fingerprint(program) }
            }
            Program::Linux(executable) => Self::Linux { fingerprint: Self::fingerprint_of_executable(executable) },
            Program::Marie(_) => Self::Marie,
        }
    }

    pub fn matches(self, machine: &Machine) -> bool {
        self == match machine {
            Machine::Mips(machine) => Self::Mips { settings: machine.settings, fingerprint: machine.fingerprint },
            Machine::Linux(process) => Self::Linux { fingerprint: process.fingerprint },
            Machine::Marie(_) => Self::Marie,
        }
    }

    /// A hash of the code. Translation takes only guesses from the data.
    pub(crate) fn fingerprint(program: &MipsProgram) -> u64 {
        let mut hasher = DefaultHasher::new();
        program.text.iter().for_each(|segment| (segment.start, &segment.contents).hash(&mut hasher));
        program.far_branches.hash(&mut hasher);
        hasher.finish()
    }

    /// An executable's code also relies on which pages are always there.
    pub(crate) fn fingerprint_of_executable(executable: &Executable) -> u64 {
        let mut hasher = DefaultHasher::new();
        executable.text.iter().for_each(|segment| (segment.start, &segment.contents).hash(&mut hasher));
        (executable.byte_order, &executable.mappings).hash(&mut hasher);
        hasher.finish()
    }
}
