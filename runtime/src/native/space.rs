//! Moves a machine's state into the context and back, and does services for translated code meanwhile.

use std::cell::Cell;
use std::ptr;
use std::sync::atomic::Ordering;

use super::{ACCUMULATOR, CONTEXT_OFFSET, Code, Context, GENERAL_REGISTERS};
use crate::image::Address;
use crate::marie::{self, MEMORY_WORDS};
use crate::mips::{Processor, Register};
use crate::platform::memory::Reservation;
use crate::platform::{float, signals};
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

thread_local! {
    /// Kept for the thread's next MARIE space, since a run with a display makes one for every slice.
    static SPARE_RESERVATION: Cell<Option<Reservation>> = const { Cell::new(None) };
}

/// A context with guest memory above it.
pub struct Space {
    pub base: *mut u8,
    lowest_stack: usize,
    /// Signals raise this space's stack limit.
    is_woken: bool,
    /// A MARIE machine has no reservation of its own. Its memory is small, and is copied here for each visit.
    borrowed: Option<Reservation>,
}

/// What services work on during one visit to translated code.
pub struct Visit<'a> {
    pub code: &'a Code,
    pub machine: &'a mut Machine,
    pub stop: Option<Interruption>,
}

impl Space {
    /// `None` without the reservation that translated code needs. The space must not outlive the machine or the code.
    pub fn new(code: &Code, machine: &mut Machine, lowest_stack: usize) -> Option<Self> {
        let mut borrowed = None;
        let base = match machine {
            Machine::Mips(machine) => machine.memory.native_base()?,
            Machine::Linux(process) => process.memory.native_base()?,
            Machine::Marie(_) => {
                let fresh = || Reservation::new().filter(|it| it.open(0..2 * MEMORY_WORDS as u64).is_some());
                borrowed.insert(SPARE_RESERVATION.take().or_else(fresh)?).base()
            }
        };
        let context = context_at(base);
        // SAFETY: a reservation has a writable header below its base, and nothing else uses it. The functions are
        // written without reading the zeros that were there, which makes the context valid.
        unsafe {
            (&raw mut (*context).service).write(service);
            (&raw mut (*context).read_float_status).write(read_float_status);
            (&raw mut (*context).write_float_status).write(write_float_status);
        }
        let mut space = Self { base, lowest_stack, is_woken: code.tables.polls, borrowed };
        let context = space.context();
        (context.entries, context.miss) = (code.entries.as_ptr(), code.miss);
        if matches!(machine, Machine::Marie(_)) {
            context.lookup[..MEMORY_WORDS].fill(0);
        }
        for range in &code.tables.lookup {
            context.lookup[range.start.0 as usize..][..range.contents.len()].copy_from_slice(&range.contents);
        }
        space.reset_stack_limit();
        if space.is_woken {
            // SAFETY: the context outlives the space, which takes the word back when it is dropped.
            unsafe { signals::wake_through(&space.context().stack_limit) };
        }
        Some(space)
    }

    pub fn context(&mut self) -> &mut Context {
        // SAFETY: `new` made the context valid, and translated code only runs while no borrow of it is live.
        unsafe { &mut *context_at(self.base) }
    }

    pub fn reset_stack_limit(&mut self) {
        let lowest = self.lowest_stack;
        self.context().stack_limit.store(lowest, Ordering::SeqCst);
    }

    /// Whether a signal has arrived since the stack limit was reset.
    pub fn has_been_woken(&mut self) -> bool {
        self.context().stack_limit.load(Ordering::Relaxed) != self.lowest_stack
    }

    pub fn load(&mut self, machine: &Machine) {
        let (base, context) = (self.base, self.context());
        if let Some(processor) = machine.processor() {
            context.general.copy_from_slice(&processor.registers[..GENERAL_REGISTERS]);
            context.other_registers.copy_from_slice(&processor.registers[GENERAL_REGISTERS..Register::COUNT]);
        }
        match machine {
            Machine::Mips(_) => {}
            Machine::Linux(process) => {
                context.thread = process.thread;
                float::enter_guest(context.thread.float_status);
            }
            Machine::Marie(machine) => {
                context.general[ACCUMULATOR] = machine.accumulator.into();
                // SAFETY: a MARIE space has room for all memory at its base, which is aligned.
                unsafe { ptr::copy_nonoverlapping(machine.memory.as_ptr(), base.cast(), MEMORY_WORDS) };
            }
        }
    }

    pub fn save(&mut self, machine: &mut Machine) {
        let (base, context) = (self.base, self.context());
        if let Some(processor) = machine.processor_mut() {
            processor.registers[..GENERAL_REGISTERS].copy_from_slice(&context.general);
            processor.registers[GENERAL_REGISTERS..Register::COUNT].copy_from_slice(&context.other_registers);
        }
        match machine {
            Machine::Mips(_) => {}
            Machine::Linux(process) => {
                context.thread.float_status |= float::leave_guest();
                process.thread = context.thread;
            }
            Machine::Marie(machine) => {
                machine.accumulator = context.general[ACCUMULATOR] as u16;
                // SAFETY: the base is that of a MARIE space.
                unsafe { save_marie_memory(base, machine) };
            }
        }
    }
}

impl Drop for Space {
    fn drop(&mut self) {
        if self.is_woken {
            // SAFETY: null is always allowed.
            unsafe { signals::wake_through(ptr::null()) };
        }
        if self.borrowed.is_some() {
            SPARE_RESERVATION.set(self.borrowed.take());
        }
    }
}

fn context_at(base: *mut u8) -> *mut Context {
    base.wrapping_sub(CONTEXT_OFFSET).cast()
}

/// # Safety
/// `base` is that of a MARIE [`Space`].
unsafe fn save_marie_memory(base: *mut u8, machine: &mut marie::Machine) {
    // SAFETY: such a space has room for all memory at its base, which is aligned.
    unsafe { ptr::copy_nonoverlapping(base.cast(), machine.memory.as_mut_ptr(), MEMORY_WORDS) };
}

fn begin_syscall(context: &mut Context, processor: &mut Processor) {
    SYSCALL_REGISTERS.iter().for_each(|it| processor.registers[it.index()] = *context.register(it.index()));
}

fn end_syscall(context: &mut Context, processor: &Processor) {
    SYSCALL_REGISTERS.iter().for_each(|it| *context.register(it.index()) = processor.registers[it.index()]);
}

unsafe extern "C" fn service(base: *mut u8, pc: u32) -> u32 {
    // SAFETY: only translated code calls this, with its own base, during a visit. Nothing else uses either meanwhile.
    let (context, visit) = unsafe { (&mut *context_at(base), &mut *(*context_at(base)).visit.cast::<Visit>()) };
    *visit.machine.progress_mut().pc = Address(pc);
    let outcome = match visit.machine {
        Machine::Mips(machine) => {
            begin_syscall(context, machine);
            let outcome = machine.syscall();
            end_syscall(context, machine);
            outcome
        }
        Machine::Linux(process) => {
            begin_syscall(context, process);
            context.thread.float_status |= float::leave_guest();
            process.thread = context.thread;
            let is_done = process.syscall_in_place();
            context.thread = process.thread;
            float::enter_guest(context.thread.float_status);
            end_syscall(context, process);
            return u32::from(!is_done);
        }
        Machine::Marie(machine) => {
            // Services are only translated from words that never change.
            let is_input = machine.memory[pc as usize] >> 12 == marie::Op::Input as u16;
            if is_input && visit.code.tables.display {
                // SAFETY: the machine is MARIE, so the space is too.
                unsafe { save_marie_memory(base, machine) };
            }
            let accumulator = &mut context.general[ACCUMULATOR];
            let outcome = match is_input {
                true => machine.input().map(|word| *accumulator = word.into()),
                false => machine.output(*accumulator as u16),
            };
            outcome.map_err(Interruption::End)
        }
    };
    visit.stop = outcome.err();
    visit.stop.is_some().into()
}

unsafe extern "C" fn read_float_status(base: *mut u8, _: u32) -> u32 {
    // SAFETY: only translated code calls this, with its own base.
    unsafe { (*context_at(base)).thread.float_status | float::raised_flags() }
}

unsafe extern "C" fn write_float_status(base: *mut u8, status: u32) -> u32 {
    if !float::is_supported(status) {
        return 1;
    }
    // SAFETY: only translated code calls this, with its own base.
    unsafe { (*context_at(base)).thread.float_status = status };
    float::enter_guest(status);
    0
}
