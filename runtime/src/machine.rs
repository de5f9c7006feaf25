//! Any of the three machines, behind one interface.

use std::ffi::OsString;

use crate::image::{Address, ByteOrder, Image, Program};
use crate::mips::release2::InstructionSet;
use crate::{Ending, Host, linux, marie, mips};

#[allow(clippy::large_enum_variant, reason = "a run has one machine, and it does not move")]
pub enum Machine {
    Mips(mips::Machine),
    Linux(linux::Process),
    Marie(marie::Machine),
}

/// A transfer of control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jump {
    pub from: Address,
    pub to: Address,
}

/// The parts of a machine that say where it is and how it got there.
pub(crate) struct Progress<'a> {
    pub pc: &'a mut Address,
    pub steps: &'a mut u64,
    pub calls: &'a mut Vec<Address>,
    pub last_jump: &'a mut Option<Jump>,
}

macro_rules! any {
    ($machine:expr, $inner:ident => $body:expr) => {
        match $machine {
            Machine::Mips($inner) => $body,
            Machine::Linux($inner) => $body,
            Machine::Marie($inner) => $body,
        }
    };
}

impl Machine {
    /// A machine about to run its first instruction. MARIE has no use for `args`.
    pub fn new(image: &Image, host: Host, args: &[String]) -> Self {
        Self::with_arguments(image, host, &args.iter().map(OsString::from).collect::<Vec<_>>())
    }

    /// Only an executable takes arguments that are not text.
    pub fn with_arguments(image: &Image, host: Host, args: &[OsString]) -> Self {
        match &image.program {
            Program::Mips(program) => {
                // SPIM, like C, gives the program's name first.
                let name =
                    image.source_map.files.first().filter(|_| program.settings.has_spim_forms()).map(|file| &file.name);
                let args: Vec<String> =
                    name.cloned().into_iter().chain(args.iter().map(|it| it.to_string_lossy().into())).collect();
                Self::Mips(mips::Machine::new(program, host, &args))
            }
            Program::Linux(executable) => Self::Linux(linux::Process::new(executable, host, args)),
            Program::Marie(program) => Self::Marie(marie::Machine::new(program, host)),
        }
    }

    /// Interprets until the run ends, or gives `None` when `steps` reaches `until_steps` or `pause_at` says so.
    ///
    /// `pause_at` is given the next address after each transfer of control. A read that
    /// [waits for input](Host::is_waiting) gives `None` too.
    pub fn run(&mut self, until_steps: u64, pause_at: impl FnMut(Address) -> bool) -> Option<Ending> {
        any!(self, machine => machine.run(until_steps, pause_at))
    }

    /// Whether the run can be interrupted by a device or wait for input, which translated code does not provide for.
    pub fn needs_interpreter(&self) -> bool {
        self.host().has_open_input() || matches!(self, Self::Mips(machine) if machine.takes_interrupts())
    }

    pub fn instruction_set(&self) -> InstructionSet {
        match self {
            Self::Mips(machine) => machine.settings.instruction_set(),
            _ => InstructionSet::Release2,
        }
    }

    /// That of [the program](Program::fingerprint) that it was made from.
    pub fn fingerprint(&self) -> u64 {
        match self {
            Self::Mips(machine) => machine.fingerprint,
            Self::Linux(process) => process.fingerprint,
            Self::Marie(_) => 0,
        }
    }

    /// How many instructions have begun.
    pub fn steps(&self) -> u64 {
        any!(self, machine => machine.steps)
    }

    pub fn pc(&self) -> Address {
        any!(self, machine => machine.pc)
    }

    /// The calls that have not returned, outermost first.
    pub fn calls(&self) -> &[Address] {
        any!(self, machine => &machine.calls)
    }

    pub fn last_jump(&self) -> Option<Jump> {
        any!(self, machine => machine.last_jump)
    }

    pub(crate) fn progress_mut(&mut self) -> Progress<'_> {
        match self {
            Self::Mips(mips::Machine { processor, .. }) | Self::Linux(linux::Process { processor, .. }) => {
                let mips::Processor { pc, steps, calls, last_jump, .. } = processor;
                Progress { pc, steps, calls, last_jump }
            }
            Self::Marie(marie::Machine { pc, steps, calls, last_jump, .. }) => Progress { pc, steps, calls, last_jump },
        }
    }

    /// The processor of either MIPS machine.
    pub fn processor(&self) -> Option<&mips::Processor> {
        match self {
            Self::Mips(machine) => Some(machine),
            Self::Linux(process) => Some(process),
            Self::Marie(_) => None,
        }
    }

    pub fn processor_mut(&mut self) -> Option<&mut mips::Processor> {
        match self {
            Self::Mips(machine) => Some(machine),
            Self::Linux(process) => Some(process),
            Self::Marie(_) => None,
        }
    }

    pub fn byte_order(&self) -> ByteOrder {
        if let Self::Linux(process) = self { process.memory.byte_order } else { ByteOrder::Little }
    }

    /// The word at an aligned address, read without any effect on the machine.
    pub fn peek(&self, address: Address) -> Option<u32> {
        match self {
            Self::Mips(machine) => machine.peek(address),
            Self::Linux(process) => process.peek(address),
            Self::Marie(machine) => machine.memory.get(address.0 as usize).map(|&word| word.into()),
        }
    }

    pub fn host(&self) -> &Host {
        any!(self, machine => &machine.host)
    }

    pub fn host_mut(&mut self) -> &mut Host {
        any!(self, machine => &mut machine.host)
    }
}
