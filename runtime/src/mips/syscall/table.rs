//! The services that a syscall can ask for: one row each, with its number and the registers that it uses.

use crate::image::MipsSettings;
use crate::mips::instruction::Effects;
use crate::mips::{Register, RegisterSet};

/// What a service does to the machine, for those who reason about code without running it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SyscallEffects {
    /// Reads include `$v0`.
    pub registers: Effects,
    pub reads_memory: bool,
    pub writes_memory: bool,
    pub exits: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Also {
    Nothing,
    Reads,
    ReadsAndWrites,
    Writes,
    Exits,
}

const V0: Register = Register::V0;
const A0: Register = Register::A0;
const A1: Register = Register::A1;
const A2: Register = Register::A2;
const A3: Register = Register::A3;
pub(super) const F0: Register = Register::float(0);
const F1: Register = Register::float(1);
pub(super) const F12: Register = Register::float(12);
const F13: Register = Register::float(13);

macro_rules! services {
    ($($number:literal $name:ident [$($read:ident),*] -> [$($written:ident),*] $also:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Service { $($name = $number),* }

        impl Service {
            #[inline]
            pub fn from_number(number: u32) -> Option<Self> {
                match number {
                    $($number => Some(Self::$name),)*
                    _ => None,
                }
            }

            fn row(self) -> (&'static [Register], &'static [Register], Also) {
                match self {
                    $(Self::$name => (&[$($read),*], &[$($written),*], Also::$also),)*
                }
            }
        }
    };
}

services! {
    1 PrintInt [A0] -> [] Nothing;
    2 PrintFloat [F12] -> [] Nothing;
    3 PrintDouble [F12, F13] -> [] Nothing;
    4 PrintString [A0] -> [] Reads;
    5 ReadInt [] -> [V0] Nothing;
    6 ReadFloat [] -> [F0] Nothing;
    7 ReadDouble [] -> [F0, F1] Nothing;
    8 ReadString [A0, A1] -> [] Writes;
    9 Allocate [A0] -> [V0] Nothing;
    10 Exit [] -> [] Exits;
    11 PrintChar [A0] -> [] Nothing;
    12 ReadChar [] -> [V0] Nothing;
    13 Open [A0, A1] -> [V0] Reads;
    14 Read [A0, A1, A2] -> [V0] Writes;
    15 Write [A0, A1, A2] -> [V0] Reads;
    16 Close [A0] -> [] Nothing;
    17 ExitWith [A0] -> [] Exits;
    30 Time [] -> [A0, A1] Nothing;
    31 StartNote [A0, A1, A2, A3] -> [] Nothing;
    32 Sleep [A0] -> [] Nothing;
    33 PlayNote [A0, A1, A2, A3] -> [] Nothing;
    34 PrintHex [A0] -> [] Nothing;
    35 PrintBinary [A0] -> [] Nothing;
    36 PrintUnsigned [A0] -> [] Nothing;
    40 SetSeed [A0, A1] -> [] Nothing;
    41 RandomInt [A0] -> [A0] Nothing;
    42 RandomBelow [A0, A1] -> [A0] Nothing;
    43 RandomFloat [A0] -> [F0] Nothing;
    44 RandomDouble [A0] -> [F0, F1] Nothing;
    50 Confirm [A0] -> [A0] Reads;
    51 AskInt [A0] -> [A0, A1] Reads;
    52 AskFloat [A0] -> [F0, A1] Reads;
    53 AskDouble [A0] -> [F0, F1, A1] Reads;
    54 AskString [A0, A1, A2] -> [A1] ReadsAndWrites;
    55 Tell [A0] -> [] Reads;
    56 TellInt [A0, A1] -> [] Reads;
    57 TellFloat [A0, F12] -> [] Reads;
    58 TellDouble [A0, F12, F13] -> [] Reads;
    59 TellString [A0, A1] -> [] Reads;
}

impl Service {
    pub(super) fn waits_for_input(self) -> bool {
        use Service::*;
        matches!(self, ReadInt | ReadFloat | ReadDouble | ReadString | ReadChar | Read)
            || matches!(self, Confirm | AskInt | AskFloat | AskDouble | AskString)
    }
}

/// The effects of the service of that number. An unknown one only reads `$v0`, and faults.
pub fn syscall_effects(settings: MipsSettings, service: u32) -> SyscallEffects {
    let (reads, writes, also) = Service::from_number(service).map_or((&[][..], &[][..], Also::Nothing), Service::row);
    let gives_status = settings.spim && service == Service::Close as u32;
    let writes: RegisterSet = writes.iter().copied().chain(gives_status.then_some(V0)).collect();
    SyscallEffects {
        registers: Effects { reads: reads.iter().copied().chain([V0]).collect(), writes, overwrites: writes },
        reads_memory: matches!(also, Also::Reads | Also::ReadsAndWrites),
        writes_memory: matches!(also, Also::Writes | Also::ReadsAndWrites),
        exits: also == Also::Exits,
    }
}
