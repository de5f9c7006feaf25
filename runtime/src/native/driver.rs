//! Passes a running program back and forth between translated code and the interpreter.

use std::thread;

use super::state::{Space, Visit};
use super::{
    ABANDONED_FRAMES, CLASS_COUNT, COMMONEST, Code, Counting, FaultKind, FunctionTable, JUMPED_FROM, OUT_OF_STACK,
    Tally, Target, Watch,
};
use crate::image::Address;
use crate::mips::Instruction;
use crate::mips::release2::ROUNDING_MODE;
use crate::platform::traps::{self, Trap};
use crate::{Access, Cause, Ending, Fault, Interruption, Jump, Machine, calls};

/// How much of the caller's stack translated code may use, if that leaves `STACK_RESERVE` for services.
const MODEST_STACK: usize = 256 << 10;
const STACK_RESERVE: usize = 128 << 10;
/// A program that needs more moves to a thread with this much, and `STACK_SLACK` more for services.
const LARGE_STACK: usize = 32 << 20;
const STACK_SLACK: usize = 1 << 20;
/// How long to interpret before looking again whether changed code has been put back.
const STALE_STEPS: u64 = 20_000;

/// When to stop a run that has not ended, in steps begun. Translated code heeds it if made with [`Counting::Limit`].
#[derive(Clone, Copy, Debug)]
pub struct Until {
    /// Never passed. To stop exactly here, the last steps are interpreted.
    pub limit: u64,
    /// Stop here or a little later, which costs nothing.
    pub pause: u64,
}

impl Until {
    pub fn earliest(self) -> u64 {
        self.limit.min(self.pause)
    }
}

impl From<u64> for Until {
    fn from(limit: u64) -> Self {
        Self { limit, pause: limit }
    }
}

/// Why [`Code::alternate`] stopped.
enum Pause {
    Done(Option<Ending>),
    NeedsStack,
}

impl Code {
    /// Runs `machine`, which must have been made from the image that was translated, until it ends.
    /// Gives `None` if `until` stops it first.
    pub fn run(&self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        self.run_watched(machine, until, tally, &mut Watch::default())
    }

    /// Also gives `None` when `watch` has seen enough.
    #[doc(hidden)]
    pub fn run_watched(
        &self,
        machine: &mut Machine,
        until: Until,
        tally: &mut Tally,
        watch: &mut Watch,
    ) -> Option<Ending> {
        if crate::platform::stack::remaining() >= MODEST_STACK + STACK_RESERVE
            && let Pause::Done(ending) = self.alternate(machine, until, tally, watch, MODEST_STACK)
        {
            return ending;
        }
        let mut deeply = || match self.alternate(machine, until, tally, watch, LARGE_STACK) {
            Pause::Done(ending) => ending,
            Pause::NeedsStack => unreachable!("the large stack is never outgrown, only unwound"),
        };
        let moved = thread::scope(|scope| {
            let worker = thread::Builder::new().stack_size(LARGE_STACK + STACK_SLACK).spawn_scoped(scope, &mut deeply);
            worker.ok().map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        moved.unwrap_or_else(|| tally.interpret(machine, &self.tables.classes, until.earliest(), |_| false))
    }

    fn alternate(
        &self,
        machine: &mut Machine,
        stop: Until,
        tally: &mut Tally,
        watch: &mut Watch,
        stack: usize,
    ) -> Pause {
        let (classes, until_steps) = (&self.tables.classes, stop.earliest());
        let Some(mut space) = Space::new(self, machine) else {
            return Pause::Done(tally.interpret(machine, classes, until_steps, |_| false));
        };
        space.context().stack_limit = (&raw const space).addr().saturating_sub(stack);
        loop {
            let steps_to = |end: u64| end.saturating_sub(machine.steps()).min(i64::MAX as u64 / 2) as i64;
            let fuel = steps_to(stop.pause).min(steps_to(stop.limit) - i64::from(self.tables.fuel_margin));
            let (mut until, mut may_pause) = (until_steps, fuel >= 0);
            match self.target(machine.pc()).filter(|_| may_pause && rounds_to_nearest(machine)) {
                Some(&target) if self.suits(machine) => {
                    if let Some(ending) = self.visit(machine, &mut space, target, fuel, tally) {
                        return Pause::Done(Some(ending));
                    }
                    if stack < LARGE_STACK && space.context().registers[OUT_OF_STACK] != 0 {
                        return Pause::NeedsStack;
                    }
                }
                Some(_) => (until, may_pause) = (until_steps.min(machine.steps() + STALE_STEPS), false),
                None => {}
            }
            // At least one step is interpreted, which is what lets translated code leave any step to it.
            let ending = match may_pause {
                true => watch.interpret(machine, tally, classes, until, |pc| self.target(pc).is_some()),
                false => tally.interpret(machine, classes, until, |_| false),
            };
            if ending.is_some() || machine.steps() >= until_steps || watch.steps_left() == 0 {
                return Pause::Done(ending);
            }
        }
    }

    /// Whether the code is as it was translated, and no jump is half done.
    fn suits(&self, machine: &Machine) -> bool {
        match machine {
            Machine::Mips(machine) => !machine.text_changed() && machine.delayed_jump.is_none(),
            Machine::Linux(process) => process.delayed_jump.is_none(),
            Machine::Marie(machine) => self.tables.assumed.iter().all(|stretch| {
                let words = stretch.contents.as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes));
                words.zip(&machine.memory[stretch.start.0 as usize..]).all(|(assumed, &word)| assumed == word)
            }),
        }
    }

    fn visit(
        &self,
        machine: &mut Machine,
        space: &mut Space,
        target: Target,
        fuel: i64,
        tally: &mut Tally,
    ) -> Option<Ending> {
        space.load(self, machine);
        let mut visit = Visit { code: self, machine, stop: None };
        let (base, context) = (space.base, space.context());
        context.details[0] = visit.machine.pc().0;
        context.counters = [0; 1 + CLASS_COUNT];
        (context.counters[0], context.abandoned_count, context.visit) = (fuel, 0, (&raw mut visit).cast());
        let most_frames = if self.tables.call_chains { calls::LONGEST_CHAIN } else { 0 };
        let is_translated = |address| self.function_holding(address).is_some();
        // SAFETY: `Code::new`'s contract makes the target translated code for this kind of space. That code
        // reaches only the space, and calls only the context's functions, which never trap and are given `visit`.
        let outcome = unsafe {
            traps::call_scattered(target.adapter, [base.addr(), target.function], &is_translated, most_frames)
        };
        let Visit { machine, mut stop, .. } = visit;
        space.save(machine);
        let mut left = space.context().counters[0];
        match outcome {
            Ok(pc) => self.left_at(machine, space, Address(pc), stop.is_some()),
            Err(trap) => left += self.trapped(machine, space, &trap, &mut stop),
        }
        let mut by_class = space.context().counters.map(i64::unsigned_abs);
        let by_class = &mut by_class[1..];
        if self.tables.counting != Counting::Off {
            let steps = (fuel - left) as u64;
            *machine.progress_mut().steps += steps;
            if let Some(&commonest) = self.tables.classes.get(COMMONEST as usize) {
                by_class[usize::from(commonest)] += steps - by_class.iter().sum::<u64>();
            }
        }
        tally.classes.iter_mut().zip(by_class).for_each(|(total, count)| *total += *count);
        match (stop?, machine) {
            (stop, Machine::Mips(machine)) => machine.interrupt(stop),
            (stop, Machine::Linux(process)) => process.interrupt(stop),
            (Interruption::End(ending), _) => Some(ending),
            (Interruption::Exception(cause), machine) => Some(Ending::Fault(Fault { pc: machine.pc(), cause })),
        }
    }

    /// Notes where the program goes on, and how it got there.
    fn left_at(&self, machine: &mut Machine, space: &mut Space, pc: Address, stopped: bool) {
        let (context, progress) = (space.context(), machine.progress_mut());
        if !stopped {
            *progress.pc = pc;
            let from = context.registers[JUMPED_FROM];
            *progress.last_jump = (from != 0).then_some(Jump { from: Address(from), to: pc });
        }
        let (count, half) = (context.abandoned_count as usize, ABANDONED_FRAMES / 2);
        if count > ABANDONED_FRAMES {
            context.abandoned[half..].rotate_left(count % half);
        }
        let frames = &context.abandoned[..count.min(ABANDONED_FRAMES)];
        let is_at_or_just_after = |call: Address| pc.0.wrapping_sub(call.0) <= 8;
        if frames.is_empty() {
            calls::leave(progress.calls, is_at_or_just_after);
        }
        for (depth, &frame) in frames.iter().enumerate().rev() {
            // The innermost frame's own call, if it was making one, is over if it has come back to its place.
            let function = self.function((frame >> 32) as usize);
            let is_over = depth == 0 && is_at_or_just_after(function.sites[frame as u32 as usize].pc);
            push_calls(progress.calls, function, frame as u32, !is_over);
        }
    }

    /// Turns a trap into the interruption that the interpreter would have had. Gives the correction to the fuel.
    fn trapped(&self, machine: &mut Machine, space: &mut Space, trap: &Trap, stop: &mut Option<Interruption>) -> i64 {
        let (function, mark) = self.mark(trap.pc, true).expect("translated code traps only at its marks");
        let progress = machine.progress_mut();
        *progress.pc = function.sites[mark.site as usize].pc;
        if self.tables.call_chains {
            let callers = trap.return_addresses.iter().rev().filter_map(|&address| self.mark(address, false));
            callers
                .chain([(function, mark)])
                .for_each(|(function, mark)| push_calls(progress.calls, function, mark.site, true));
        }
        let [first, second] = space.context().details;
        let address = Address(trap.address.wrapping_sub(space.base.addr()) as u32);
        let instruction = machine.processor().and_then(|it| Instruction::decode(machine.peek(it.pc)?));
        let partial = instruction.and_then(|it| it.op.row().access()).filter(|access| access.is_partial);
        let cause = match mark.fault.expect("the mark is a trap's") {
            // Such a store may read the byte that it names first.
            FaultKind::UnmappedLoad if let Some(access) = partial => {
                Cause::OutOfRange { access: access.direction, address }
            }
            FaultKind::AddOverflow => Cause::Overflow { left: first.wrapping_sub(second) as i32, right: second as i32 },
            FaultKind::SubOverflow => Cause::Overflow { left: first.wrapping_add(second) as i32, right: second as i32 },
            FaultKind::MisalignedLoad => {
                Cause::Misaligned { access: Access::Load, address: Address(first), size: second }
            }
            FaultKind::MisalignedStore => {
                Cause::Misaligned { access: Access::Store, address: Address(first), size: second }
            }
            FaultKind::UnmappedLoad => Cause::OutOfRange { access: Access::Load, address },
            FaultKind::UnmappedStore => Cause::OutOfRange { access: Access::Store, address },
            FaultKind::Trap => Cause::Trap,
            FaultKind::Stopped => return mark.fuel,
        };
        *stop = Some(cause.into());
        mark.fuel
    }
}

fn rounds_to_nearest(machine: &Machine) -> bool {
    !matches!(machine, Machine::Linux(process) if process.thread.float_status & ROUNDING_MODE != 0)
}

/// Adds the calls that `site` was inlined by, and itself if it is a call that is `in_progress`.
fn push_calls(chain: &mut Vec<Address>, function: &FunctionTable, site: u32, in_progress: bool) {
    let site = function.sites[site as usize];
    if let Some(caller) = site.caller {
        push_calls(chain, function, caller, true);
    }
    if site.is_call && in_progress {
        calls::enter(chain, site.pc);
    }
}
