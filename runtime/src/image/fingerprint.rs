//! A hash of all that translated code relies on, which tells whether a machine is one that it was made for.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Executable, MipsProgram, Program, Segment};

fn hash(text: &[Segment<u32>], rest: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.iter().for_each(|segment| (segment.start, &segment.contents).hash(&mut hasher));
    rest.hash(&mut hasher);
    hasher.finish()
}

impl Program {
    /// Data is left out, as translation takes only guesses from it. MARIE's words change, so they are compared
    /// whenever translated code is entered, and its fingerprint is always 0.
    pub fn fingerprint(&self) -> u64 {
        match self {
            Self::Mips(program) => program.fingerprint(),
            Self::Linux(executable) => executable.fingerprint(),
            Self::Marie(_) => 0,
        }
    }
}

impl MipsProgram {
    pub(crate) fn fingerprint(&self) -> u64 {
        hash(&self.text, (self.settings, &self.far_branches))
    }
}

impl Executable {
    pub(crate) fn fingerprint(&self) -> u64 {
        hash(&self.text, self.byte_order)
    }
}
