//! Moves a machine's state into the context and back, and does services for translated code meanwhile.

use std::ptr;

use super::{ACCUMULATOR, CONTEXT_OFFSET, Code, Context, PROCEDURES_OFFSET, THREAD_OFFSET, Target};
use crate::image::Address;
use crate::linux::Thread;
use crate::marie::{self, MEMORY_WORDS};
use crate::mips::Register;
use crate::{Interruption, Machine};

/// Every register that a syscall can read or write.
const SYSCALL_REGISTERS: [Register; 10] = [
    Register::SP,
    Register::V0,
    Register::A0,
    Register::A1,
    Register::A2,
    Register::A3,
    Register::float(0),
    Register::float(1),
    Register::float(12),
    Register::float(13),
];

/// A context with guest memory above it.
pub struct Space {
    pub base: *mut u8,
    /// MARIE's memory is small enough to copy, so it gets a place of its own here.
    _storage: Vec<u64>,
}

/// What services work on during one visit to translated code.
pub struct Visit<'a> {
    pub code: &'a Code,
    pub machine: &'a mut Machine,
    pub stop: Option<Interruption>,
}

impl Space {
    /// `None` if the machine's memory is not the reservation that translated code needs.
    /// The space must not outlive the machine or the code.
    pub fn new(code: &Code, machine: &mut Machine) -> Option<Self> {
        let mut storage = Vec::<u64>::new();
        let base = match machine {
            Machine::Mips(machine) => machine.memory.native_base()?,
            Machine::Linux(process) => process.memory.native_base()?,
            Machine::Marie(_) => {
                storage = vec![0; (CONTEXT_OFFSET + 2 * MEMORY_WORDS) / size_of::<u64>()];
                storage.as_mut_ptr().cast::<u8>().wrapping_add(CONTEXT_OFFSET)
            }
        };
        let context = context_at(base);
        // SAFETY: both kinds of base have a writable header below them, and nothing else uses it.
        // The functions are written without reading the zeros that were there, which makes the context valid.
        unsafe {
            (&raw mut (*context).service).write(service);
            (&raw mut (*context).find).write(find);
            context.byte_add(PROCEDURES_OFFSET).cast::<*const usize>().write(code.procedures.as_ptr());
            for stretch in &code.tables.lookup {
                (&mut (*context).lookup)[stretch.start.0 as usize..][..stretch.contents.len()]
                    .copy_from_slice(&stretch.contents);
            }
        }
        Some(Self { base, _storage: storage })
    }

    pub fn context(&mut self) -> &mut Context {
        // SAFETY: `new` made the context valid, and translated code only runs while no borrow of it is live.
        unsafe { &mut *context_at(self.base) }
    }

    pub fn load(&mut self, code: &Code, machine: &Machine) {
        let (base, Context { registers, lookup, .. }) = (self.base, self.context());
        registers[Register::COUNT..].fill(0);
        match machine {
            Machine::Mips(machine) => {
                registers[..Register::COUNT].copy_from_slice(&machine.registers[..Register::COUNT])
            }
            Machine::Linux(machine) => {
                registers[..Register::COUNT].copy_from_slice(&machine.registers[..Register::COUNT]);
                // SAFETY: the header of a MIPS space has room there.
                unsafe { thread_at(base).write(machine.thread) };
                // Code that checks addresses itself leaves every system call to the interpreter, so this stays true.
                if code.tables.exact_state {
                    lookup.fill(0);
                }
            }
            Machine::Marie(machine) => {
                registers[ACCUMULATOR] = machine.accumulator.into();
                // SAFETY: a MARIE space has room for all memory at its base, which is aligned.
                unsafe { ptr::copy_nonoverlapping(machine.memory.as_ptr(), base.cast(), MEMORY_WORDS) };
            }
        }
    }

    pub fn save(&mut self, machine: &mut Machine) {
        let (base, registers) = (self.base, &self.context().registers);
        match machine {
            Machine::Mips(machine) => {
                machine.registers[..Register::COUNT].copy_from_slice(&registers[..Register::COUNT])
            }
            Machine::Linux(machine) => {
                machine.registers[..Register::COUNT].copy_from_slice(&registers[..Register::COUNT]);
                // SAFETY: `load` has written it.
                machine.thread = unsafe { thread_at(base).read() };
            }
            Machine::Marie(machine) => {
                machine.accumulator = registers[ACCUMULATOR] as u16;
                // SAFETY: the base is that of a MARIE space.
                unsafe { save_marie_memory(base, machine) };
            }
        }
    }
}

fn context_at(base: *mut u8) -> *mut Context {
    base.wrapping_sub(CONTEXT_OFFSET).cast()
}

fn thread_at(base: *mut u8) -> *mut Thread {
    context_at(base).wrapping_byte_add(THREAD_OFFSET).cast()
}

/// # Safety
/// `base` is that of a MARIE [`Space`].
unsafe fn save_marie_memory(base: *mut u8, machine: &mut marie::Machine) {
    // SAFETY: such a space has room for all memory at its base, which is aligned.
    unsafe { ptr::copy_nonoverlapping(base.cast(), machine.memory.as_mut_ptr(), MEMORY_WORDS) };
}

/// # Safety
/// `base` is that of a [`Space`] whose context points at a live [`Visit`], and nothing else uses either meanwhile.
unsafe fn current<'a>(base: *mut u8) -> (&'a mut Context, &'a mut Visit<'a>) {
    // SAFETY: as the caller promises.
    let context = unsafe { &mut *context_at(base) };
    // SAFETY: as the caller promises.
    let visit = unsafe { &mut *context.visit.cast::<Visit>() };
    (context, visit)
}

unsafe extern "C" fn find(base: *mut u8, pc: u32) -> *const Target {
    // SAFETY: only translated code calls this, with its own base, during a visit.
    let (_, visit) = unsafe { current(base) };
    visit.code.target(Address(pc)).map_or(ptr::null(), ptr::from_ref)
}

unsafe extern "C" fn service(base: *mut u8, pc: u32) -> u32 {
    // SAFETY: only translated code calls this, with its own base, during a visit.
    let (context, visit) = unsafe { current(base) };
    let file = &mut context.registers;
    let outcome = match visit.machine {
        Machine::Mips(machine) => {
            machine.pc = Address(pc);
            SYSCALL_REGISTERS.iter().for_each(|it| machine.registers[it.index()] = file[it.index()]);
            let outcome = machine.syscall();
            SYSCALL_REGISTERS.iter().for_each(|it| file[it.index()] = machine.registers[it.index()]);
            outcome
        }
        Machine::Linux(machine) => {
            machine.pc = Address(pc);
            SYSCALL_REGISTERS.iter().for_each(|it| machine.registers[it.index()] = file[it.index()]);
            // SAFETY: the visit began with `Space::load`, which wrote it, and it lies apart from the context.
            let thread = unsafe { &mut *thread_at(base) };
            machine.thread = *thread;
            let outcome = machine.syscall();
            *thread = machine.thread;
            SYSCALL_REGISTERS.iter().for_each(|it| file[it.index()] = machine.registers[it.index()]);
            outcome
        }
        Machine::Marie(machine) => {
            machine.pc = Address(pc);
            // Services are only translated from words that never change.
            let is_input = machine.memory[pc as usize] >> 12 == marie::Op::Input as u16;
            if is_input && visit.code.tables.display {
                // SAFETY: the machine is MARIE, so the space is too.
                unsafe { save_marie_memory(base, machine) };
            }
            let outcome = match is_input {
                true => machine.input().map(|word| file[ACCUMULATOR] = word.into()),
                false => machine.output(file[ACCUMULATOR] as u16),
            };
            outcome.map_err(Interruption::End)
        }
    };
    let Err(stop) = outcome else { return 0 };
    visit.stop = Some(stop);
    1
}
