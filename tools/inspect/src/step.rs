//! Runs one instruction of either machine, and says what it wrote.

use mariner_runtime::image::{Address, Image};
use mariner_runtime::mips::instruction::Effects;
use mariner_runtime::mips::operand::{Field, Operand};
use mariner_runtime::mips::release2::{Added, Extended};
use mariner_runtime::mips::{Instruction, MemoryAccess, Op, Register, Service, syscall_effects};
use mariner_runtime::report::{label_of, show_address, show_value};
use mariner_runtime::{Access, Ending, Machine, java, linux, marie, mips};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Something that holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Register(Register),
    /// The double in this even register and the next. Only its name and its shown value differ from theirs.
    Double(Register),
    Accumulator,
    Word(Address),
    /// The register of coprocessor 0 that has this number.
    Control(u8),
    Pc,
}

/// The registers of coprocessor 0 that MARS has.
pub(crate) const CONTROL_REGISTERS: [(u8, &str); 4] = [(8, "vaddr"), (12, "status"), (13, "cause"), (14, "epc")];

impl Storage {
    pub(crate) fn read(self, machine: &Machine) -> Option<u64> {
        match (self, machine) {
            (Self::Register(register), _) => Some(machine.processor()?.get(register).into()),
            (Self::Double(register), _) => Some(machine.processor()?.double(register.index() as u32).to_bits()),
            (Self::Word(address), _) => machine.peek(address).map(Into::into),
            (Self::Accumulator, Machine::Marie(machine)) => Some(machine.accumulator.into()),
            (Self::Control(number), Machine::Mips(machine)) => {
                { machine.control }.register(number.into()).map(|value| (*value).into())
            }
            (Self::Pc, _) => Some(machine.pc().0.into()),
            _ => None,
        }
    }

    /// Puts a value there, unseen by any device. Text that the program may not change stays as it is.
    pub(crate) fn restore(self, machine: &mut Machine, value: u64) {
        match (self, machine.processor_mut()) {
            (Self::Register(register), Some(processor)) => processor.set(register, value as u32),
            (Self::Double(register), Some(processor)) => {
                processor.set_double(register.index() as u32, f64::from_bits(value))
            }
            (Self::Pc, Some(processor)) => (processor.pc, processor.delayed_jump) = (Address(value as u32), None),
            _ => {}
        }
        match (self, machine) {
            (Self::Word(address), Machine::Mips(machine)) => {
                let written = machine.memory.write(address, 4, value as u32);
                machine.memory.mark_store(address);
                written.or_else(|| machine.store(address, 4, value as u32).ok());
            }
            (Self::Control(number), Machine::Mips(machine)) => {
                machine.control.register(number.into()).into_iter().for_each(|register| *register = value as u32);
            }
            (Self::Word(address), Machine::Linux(process)) => _ = process.memory.write(address, 4, value as u32),
            (Self::Pc, Machine::Marie(machine)) => machine.pc = Address((value as u16 & marie::ADDRESS_MASK).into()),
            (Self::Accumulator, Machine::Marie(machine)) => machine.accumulator = value as u16,
            (Self::Word(address), Machine::Marie(machine)) => machine.memory[address.0 as usize] = value as u16,
            _ => {}
        }
    }

    pub(crate) fn name(self, image: &Image) -> String {
        match self {
            Self::Register(register) | Self::Double(register) => register.to_string(),
            Self::Accumulator => "AC".into(),
            Self::Pc => "pc".into(),
            Self::Control(number) => CONTROL_REGISTERS.iter().filter(|it| it.0 == number).map(|it| it.1).collect(),
            Self::Word(address) => {
                let bare = || show_address(image, address).split(' ').next().unwrap_or_default().to_owned();
                format!("[{}]", label_of(image, address).unwrap_or_else(bare))
            }
        }
    }

    pub(crate) fn show(self, image: &Image, machine: &Machine, value: u64) -> String {
        match (self, machine) {
            (Self::Pc, _) | (Self::Control(8 | 14), _) => show_address(image, Address(value as u32)),
            (Self::Control(_), _) => format!("{value:#010x}"),
            (_, Machine::Marie(_)) => format!("{} ({value:04X})", value as i16),
            (Self::Double(_), _) => java::format_double(f64::from_bits(value)),
            (Self::Register(register), _) if register.is_float() => java::format_float(f32::from_bits(value as u32)),
            _ => show_value(image, value as u32),
        }
    }
}

/// Something that was written, perhaps with the value that it had already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Write {
    pub storage: Storage,
    pub old: u64,
}

impl Write {
    pub(crate) fn holds(&self, register: Register) -> bool {
        match self.storage {
            Storage::Register(own) => own == register,
            Storage::Double(even) => even.index() == register.index() & !1,
            _ => false,
        }
    }

    pub(crate) fn has_changed(&self, machine: &Machine) -> bool {
        self.storage.read(machine) != Some(self.old)
    }
}

/// How a MIPS load or store makes its address.
#[derive(Clone, Copy)]
pub(super) struct Addressing {
    pub access: MemoryAccess,
    pub base: Register,
    index: Register,
    offset: i32,
}

impl Addressing {
    pub fn of(instruction: Extended) -> Option<Self> {
        let (access, base) = (instruction.like().row().access()?, instruction.general(Field::S));
        Some(match instruction.added() {
            Some(Added::LoadIndexed | Added::StoreIndexed) => {
                Self { access, base, index: instruction.general(Field::T), offset: 0 }
            }
            _ => Self { access, base, index: Register::ZERO, offset: instruction.signed_immediate() },
        })
    }

    pub fn address(&self, machine: &mips::Processor) -> Address {
        Address(machine.get(self.base).wrapping_add(machine.get(self.index))).offset(self.offset)
    }
}

/// What the next instruction is about to do.
pub(super) struct Preview {
    pub pc: Address,
    pub word: Option<u32>,
    /// MIPS only. The effects of a syscall are those of its service.
    pub instruction: Option<(Instruction, Effects)>,
    /// A MIPS load or store, with its address.
    pub access: Option<(Address, MemoryAccess)>,
    pub does_io: bool,
    /// All that it may write.
    pub writes: SmallVec<[Write; 3]>,
}

/// An instruction that has been run.
pub(super) struct Executed {
    pub preview: Preview,
    /// False if no instruction lay at the program counter.
    pub began: bool,
    pub ending: Option<Ending>,
}

impl Executed {
    /// Whether it ran to its end, and so raised no exception, handled or not. `machine` is as it left it.
    pub fn completed(&self, machine: &Machine) -> bool {
        let is_handled = matches!(machine, Machine::Mips(machine)
            if machine.pc == machine.layout().handler && machine.control.epc == self.preview.pc.0);
        self.began && self.ending.is_none() && !is_handled
    }
}

impl Preview {
    pub fn execute(self, machine: &mut Machine) -> Executed {
        let steps = machine.steps();
        let ending = machine.run(steps + 1, |_| false);
        Executed { preview: self, began: machine.steps() > steps, ending }
    }

    fn may_write(&mut self, machine: &Machine, storage: Storage) {
        // A self-modifying program may write a word of text that held nothing.
        self.writes.push(Write { storage, old: storage.read(machine).unwrap_or(0) });
    }
}

/// Makes previews, and remembers the words that it has decoded.
#[derive(Default)]
pub(super) struct Stepper(FxHashMap<u32, Option<(Extended, Effects)>>);

/// A program that writes its own code can make any number of words.
const MOST_REMEMBERED: usize = 1 << 18;

impl Stepper {
    pub fn preview(&mut self, machine: &Machine) -> Preview {
        let pc = machine.pc();
        let word = Storage::Word(pc).read(machine).map(|word| word as u32);
        let mut preview =
            Preview { pc, word, instruction: None, access: None, does_io: false, writes: SmallVec::new() };
        match (machine, word) {
            (
                Machine::Mips(mips::Machine { processor, .. }) | Machine::Linux(linux::Process { processor, .. }),
                Some(word),
            ) => self.preview_mips(&mut preview, machine, processor, word),
            (Machine::Marie(inner), Some(word)) => preview_marie(&mut preview, machine, inner, word as u16),
            (_, None) => {}
        }
        preview
    }

    fn preview_mips(&mut self, preview: &mut Preview, machine: &Machine, inner: &mips::Processor, word: u32) {
        if self.0.len() == MOST_REMEMBERED {
            self.0.clear();
        }
        let decode = || {
            Extended::decode(word, machine.instruction_set()).map(|instruction| (instruction, instruction.effects()))
        };
        let Some((instruction, mut effects)) = *self.0.entry(word).or_insert_with(decode) else { return };
        let operands = instruction.operands();
        let mut is_double = matches!(operands, [Operand::WriteDouble(_) | Operand::UpdateDouble(_), ..]);
        let mut stored = (Address(0), 0);
        if let (Op::Syscall, Machine::Linux(_)) = (instruction.op, machine) {
            effects =
                Effects { reads: linux::registers_read(), writes: linux::registers_written(), ..Effects::default() };
            preview.does_io = true;
        } else if let (Op::Syscall, Machine::Mips(inner)) = (instruction.op, machine) {
            effects = syscall_registers(inner);
            is_double = effects.writes.contains(Register::float(1));
            stored = syscall_buffer(inner).map_or(stored, |(register, length)| (Address(inner.get(register)), length));
            preview.does_io = true;
        } else if let Some(addressing) = Addressing::of(instruction) {
            let (address, access) = (addressing.address(inner), addressing.access);
            preview.access = Some((address, access));
            stored = (address, if access.direction == Access::Store { access.least_bytes() } else { 0 });
        }
        preview.instruction = Some((*instruction, effects));
        for register in effects.writes.iter() {
            match is_double && register.is_float() {
                false => preview.may_write(machine, Storage::Register(register)),
                true if register.index() % 2 == 0 => preview.may_write(machine, Storage::Double(register)),
                true => {}
            }
        }
        words_of(stored.0, stored.1).for_each(|address| preview.may_write(machine, Storage::Word(address)));
    }
}

fn preview_marie(preview: &mut Preview, machine: &Machine, inner: &marie::Machine, word: u16) {
    let Some(instruction) = marie::Instruction::decode(word) else { return };
    preview.does_io = matches!(instruction.op, marie::Op::Input | marie::Op::Output);
    if let Some(storage) = marie_target(inner, instruction) {
        preview.may_write(machine, storage);
    }
}

/// What a MARIE instruction would write now.
pub(super) fn marie_target(machine: &marie::Machine, instruction: marie::Instruction) -> Option<Storage> {
    use marie::Op::*;
    let word_at = |pointer: u16| Storage::Word(Address((pointer & marie::ADDRESS_MASK).into()));
    match instruction.op {
        Load | LoadImmi | LoadI | Add | AddI | Subt | Input => Some(Storage::Accumulator),
        Store | JnS => Some(word_at(instruction.operand)),
        StoreI => Some(word_at(machine.memory[usize::from(instruction.operand)])),
        Output | Halt | Skipcond | Jump | JumpI => None,
    }
}

/// The registers that the next syscall uses.
pub(super) fn syscall_registers(machine: &mips::Machine) -> Effects {
    syscall_effects(machine.settings, machine.get(Register::V0)).registers
}

/// The register that points to the buffer which the next syscall fills, and the most bytes that it may store there.
pub(super) fn syscall_buffer(machine: &mips::Machine) -> Option<(Register, u32)> {
    let (buffer, length) = match Service::from_number(machine.get(Register::V0))? {
        Service::ReadString => (Register::A0, Register::A1),
        Service::Read | Service::AskString => (Register::A1, Register::A2),
        _ => return None,
    };
    let room = machine.memory.bytes_from(Address(machine.get(buffer))).len() as i32;
    Some((buffer, (machine.get(length) as i32).clamp(0, room) as u32))
}

/// The aligned words that hold `length` bytes from `address`.
pub(super) fn words_of(address: Address, length: u32) -> impl Iterator<Item = Address> {
    let count = if length == 0 { 0 } else { (address.0 % 4 + length).div_ceil(4) };
    (0..count as i32).map(move |index| Address(address.0 & !3).offset(4 * index))
}
