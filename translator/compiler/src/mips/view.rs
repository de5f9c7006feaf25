//! Either kind of MIPS program, as the one front end reads it.

use std::collections::BTreeMap;

use mariner_runtime::image::{self, Address, Executable, MipsSettings, Program, Segment};

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub text: &'a [Segment<u32>],
    pub data: &'a [Segment<u8>],
    pub entry: Address,
    pub far_branches: &'a BTreeMap<Address, Address>,
    pub settings: MipsSettings,
    pub executable: Option<&'a Executable>,
}

impl<'a> View<'a> {
    pub fn of(program: &'a Program) -> Option<Self> {
        static NONE: BTreeMap<Address, Address> = BTreeMap::new();
        match program {
            Program::Mips(it) => Some(Self {
                text: &it.text,
                data: &it.data,
                entry: it.entry,
                far_branches: &it.far_branches,
                settings: it.settings,
                executable: None,
            }),
            Program::Linux(it) => Some(Self {
                text: &it.text,
                data: &it.data,
                entry: it.entry,
                far_branches: &NONE,
                settings: MipsSettings { delayed_branching: true, ..MipsSettings::default() },
                executable: Some(it),
            }),
            Program::Marie(_) => None,
        }
    }

    pub fn word_at(self, address: Address) -> Option<u32> {
        image::word_at(self.text, address)
    }

    pub fn words(self) -> impl Iterator<Item = (Address, u32)> {
        image::words(self.text)
    }
}
