//! What the process does with each signal, and which are blocked and pending.
//!
//! A signal that is ignored never stays pending once it is unblocked. So each that is due either has a handler or ends
//! the process.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::errno::{EAGAIN, EINTR, EINVAL, ENOMEM, EPERM, ESRCH};
use super::info::{Info, SI_TKILL};
use super::time::Form;
use super::{Call, Failure, Kernel, Outcome};
use crate::Signal;
use crate::image::Address;
use crate::{Cause, Ending, Fault};

pub const SIG_DFL: u32 = 0;
pub const SIG_IGN: u32 = 1;

const SA_SIGINFO: u32 = 8;
const SA_ONSTACK: u32 = 0x0800_0000;
const SA_RESTART: u32 = 0x1000_0000;
const SA_NODEFER: u32 = 0x4000_0000;
const SA_RESETHAND: u32 = 0x8000_0000;

const SS_ONSTACK: u32 = 1;
const SS_DISABLE: u32 = 2;
const SS_AUTODISARM: u32 = 1 << 31;
const MINSIGSTKSZ: u32 = 2048;

const SET_BYTES: u32 = 16;
const UNSTOPPABLE: u128 = Signal::KILL.bit() | Signal::STOP.bit();
const MOST_PENDING: usize = 1 << 14;

#[derive(Clone, Copy, Default)]
pub struct Action {
    pub flags: u32,
    pub handler: u32,
    mask: u128,
}

pub struct Signals {
    pub actions: [Action; 128],
    /// Those whose action is a handler.
    pub handled: u128,
    pub blocked: u128,
    /// Those that `sigtimedwait` is waiting for.
    pub awaited: u128,
    pub pending: Vec<Info>,
    /// The mask to go back to, after the handler that has ended a wait under another.
    saved_mask: Option<u128>,
    /// A `stack_t`: its start, its size (0 if there is none) and its flags.
    alternate_stack: [u32; 3],
}

impl Default for Signals {
    fn default() -> Self {
        let actions = [Action::default(); 128];
        Self {
            actions,
            handled: 0,
            blocked: 0,
            awaited: 0,
            pending: Vec::new(),
            saved_mask: None,
            alternate_stack: [0; 3],
        }
    }
}

impl Signals {
    pub fn action(&self, signal: Signal) -> Action {
        self.actions[signal.0 as usize - 1]
    }

    pub fn ignores(&self, signal: Signal) -> bool {
        let handler = self.action(signal).handler;
        handler == SIG_IGN || handler == SIG_DFL && signal.is_ignored_by_default()
    }

    /// Says whether there was room.
    pub fn add(&mut self, info: Info) -> bool {
        let is_dropped = self.ignores(info.signal) && (self.blocked | self.awaited) & info.signal.bit() == 0;
        if is_dropped || !info.signal.is_real_time() && self.pending.iter().any(|it| it.signal == info.signal) {
            return true;
        }
        (self.pending.len() < MOST_PENDING).then(|| self.pending.push(info)).is_some()
    }

    /// The position of the first to be taken among those of a set: the oldest of the lowest.
    fn first_of(&self, set: u128) -> Option<usize> {
        let members = self.pending.iter().enumerate().filter(|(_, info)| set & info.signal.bit() != 0);
        members.min_by_key(|(_, info)| info.signal.0).map(|(position, _)| position)
    }

    fn first_due(&self) -> Option<Info> {
        self.first_of(!self.blocked).map(|position| self.pending[position])
    }

    pub fn ends_a_wait(&self) -> bool {
        self.first_of(!self.blocked | self.awaited).is_some()
    }

    /// The alternate stack as a program sees it whose `$sp` is that.
    fn alternate_stack_from(&self, stack_pointer: u32) -> [u32; 3] {
        let [start, size, flags] = self.alternate_stack;
        let is_on_it = flags & SS_AUTODISARM == 0 && stack_pointer.wrapping_sub(start).wrapping_sub(1) < size;
        [start, size, flags | if size == 0 { SS_DISABLE } else { SS_ONSTACK * u32::from(is_on_it) }]
    }
}

/// What a signal's frame needs.
pub struct HandlerEntry {
    pub handler: Address,
    pub has_info: bool,
    /// The frame goes below this.
    pub stack_top: u32,
    /// What `sigreturn` is to bring back.
    pub mask: u128,
    pub alternate_stack: [u32; 3],
}

impl Kernel {
    /// A flag that the host's signal handler sets.
    pub fn arrivals(&self) -> &'static AtomicBool {
        static NEVER: AtomicBool = AtomicBool::new(false);
        if self.owns_process { &crate::platform::signals::HAS_ARRIVED } else { &NEVER }
    }

    pub fn has_signal_due(&self) -> bool {
        self.arrivals().load(Relaxed) || self.signals.first_due().is_some()
    }

    fn next_signal(&mut self) -> Option<Info> {
        #[cfg(unix)]
        self.collect_from_host();
        self.signals.first_due()
    }

    pub fn take_signal(&mut self) -> Option<Info> {
        self.next_signal()?;
        self.signals.first_of(!self.signals.blocked).map(|position| self.signals.pending.remove(position))
    }

    pub fn catches_now(&self, signal: Signal) -> bool {
        self.signals.handled & !self.signals.blocked & signal.bit() != 0
    }

    /// The signal that is due next, if it ends the process.
    pub fn fatal_signal(&mut self) -> Option<Info> {
        self.next_signal().filter(|info| !self.catches_now(info.signal))
    }

    /// Whether a call that was interrupted begins again.
    pub fn restarts_calls(&mut self) -> bool {
        self.next_signal().is_none_or(|info| self.signals.action(info.signal).flags & SA_RESTART != 0)
    }

    /// Changes the mask, the action and the alternate stack as the start of a handler does.
    pub fn begin_handling(&mut self, signal: Signal, stack_pointer: u32) -> HandlerEntry {
        let (action, alternate_stack) = (self.signals.action(signal), self.signals.alternate_stack_from(stack_pointer));
        let [start, size, flags] = alternate_stack;
        let switches = action.flags & SA_ONSTACK != 0 && flags & (SS_ONSTACK | SS_DISABLE) == 0;
        let mask = self.signals.saved_mask.take().unwrap_or(self.signals.blocked);
        if flags & SS_AUTODISARM != 0 {
            self.signals.alternate_stack = [0; 3];
        }
        if action.flags & SA_RESETHAND != 0 {
            self.set_action(signal, Action { handler: SIG_DFL, ..action });
        }
        self.set_mask(
            self.signals.blocked | action.mask | if action.flags & SA_NODEFER == 0 { signal.bit() } else { 0 },
        );
        let stack_top = if switches { start.wrapping_add(size) } else { stack_pointer };
        HandlerEntry {
            handler: Address(action.handler),
            has_info: action.flags & SA_SIGINFO != 0,
            stack_top,
            mask,
            alternate_stack,
        }
    }

    fn set_action(&mut self, signal: Signal, action: Action) {
        let signals = &mut self.signals;
        signals.actions[signal.0 as usize - 1] = action;
        signals.handled = signals.handled & !signal.bit() | if action.handler > SIG_IGN { signal.bit() } else { 0 };
        if signals.ignores(signal) {
            signals.pending.retain(|info| info.signal != signal);
        }
        #[cfg(unix)]
        self.mirror_actions(signal.bit());
    }

    fn set_mask(&mut self, mask: u128) {
        self.signals.blocked = mask & !UNSTOPPABLE;
        // Adding each again drops those that are now ignored.
        std::mem::take(&mut self.signals.pending).into_iter().for_each(|info| _ = self.signals.add(info));
        #[cfg(unix)]
        self.mirror_mask();
    }

    fn set_awaited(&mut self, set: u128) {
        let _before = std::mem::replace(&mut self.signals.awaited, set);
        // The host catches an awaited signal for all the time that it has it unblocked.
        #[cfg(unix)]
        self.mirror_actions(set);
        self.set_mask(self.signals.blocked);
        #[cfg(unix)]
        self.mirror_actions(_before);
    }
}

impl Call<'_> {
    /// What `sigreturn` does beside restoring the registers.
    pub fn end_handling(&mut self, mask: u128, alternate_stack: Option<[u32; 3]>) {
        self.kernel.set_mask(mask);
        // Linux too passes over a stack that cannot be set.
        alternate_stack.into_iter().for_each(|stack| _ = self.use_alternate_stack(stack));
    }

    /// Ends the run for a signal that has no handler.
    pub fn die(&mut self, info: Info, pc: Address) -> Ending {
        self.release_parent();
        match info.signal {
            #[cfg(unix)]
            signal if info.is_from_outside => self.die_from_outside(signal),
            signal if self.kernel.is_child && signal != Signal::ABRT => signal.end_process(),
            Signal::PIPE => Ending::OutputClosed,
            signal => Ending::Fault(Fault { pc, cause: Cause::Signal(signal) }),
        }
    }

    fn take_set(&self, address: u32, size: u32) -> Outcome<u128> {
        if size == SET_BYTES { Ok(self.take(address, SET_BYTES as usize)?.signal_set()) } else { Err(EINVAL.into()) }
    }

    pub(super) fn set_action(&mut self, number: u32, new: u32, old: u32, size: u32) -> Outcome {
        let signal = Signal::new(number).filter(|it| size == SET_BYTES && (new == 0 || it.bit() & UNSTOPPABLE == 0));
        let signal = signal.ok_or(EINVAL)?;
        let before = self.kernel.signals.action(signal);
        if new != 0 {
            let mut fields = self.take(new, 24)?;
            let action =
                Action { flags: fields.word(), handler: fields.word(), mask: fields.signal_set() & !UNSTOPPABLE };
            self.kernel.set_action(signal, action);
        }
        self.put_if_asked(old, &self.record().words(&[before.flags, before.handler]).signal_set(before.mask))
    }

    pub(super) fn change_mask(&mut self, how: u32, new: u32, old: u32, size: u32) -> Outcome {
        const SIG_BLOCK: u32 = 1;
        const SIG_UNBLOCK: u32 = 2;
        const SIG_SETMASK: u32 = 3;
        let before = self.kernel.signals.blocked;
        match how {
            _ if new == 0 && size == SET_BYTES => {}
            SIG_BLOCK => self.kernel.set_mask(before | self.take_set(new, size)?),
            SIG_UNBLOCK => self.kernel.set_mask(before & !self.take_set(new, size)?),
            SIG_SETMASK => self.kernel.set_mask(self.take_set(new, size)?),
            _ => return Err(EINVAL.into()),
        }
        self.put_if_asked(old, &self.record().signal_set(before))
    }

    pub(super) fn tell_pending(&mut self, address: u32, size: u32) -> Outcome {
        let set = self.kernel.signals.pending.iter().fold(0, |set, info| set | info.signal.bit());
        #[cfg(unix)]
        let set = set | self.kernel.pending_on_host();
        let record = self.record().signal_set(set & self.kernel.signals.blocked);
        self.put(address, record.get(..size as usize).ok_or(EINVAL)?)
    }

    /// Does a call that waits, with the mask of that address and size if there is one.
    pub(super) fn masked(&mut self, [address, size]: [u32; 2], wait: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        if address == 0 {
            return wait(self);
        }
        let before = self.kernel.signals.blocked;
        self.kernel.set_mask(self.take_set(address, size)?);
        let outcome = wait(self);
        match outcome {
            Err(Failure::Error(EINTR)) => self.kernel.signals.saved_mask = Some(before),
            _ => self.kernel.set_mask(before),
        }
        outcome
    }

    /// `sigtimedwait`.
    pub(super) fn await_signal(&mut self, [address, size]: [u32; 2], info: u32, timeout: (u32, Form)) -> Outcome {
        let (set, timeout) = (self.take_set(address, size)? & !UNSTOPPABLE, self.take_timeout(timeout.0, timeout.1)?);
        self.kernel.set_awaited(set);
        let waited = self.wait(timeout);
        let taken = self.kernel.signals.first_of(set).map(|position| self.kernel.signals.pending.remove(position));
        self.kernel.set_awaited(0);
        let Some(taken) = taken else { return waited.and(Err(EAGAIN.into())) };
        self.put_if_asked(info, &taken.write(self.record())).map(|_| taken.signal.0)
    }

    pub(super) fn set_alternate_stack(&mut self, new: u32, old: u32) -> Outcome {
        let before = self.kernel.signals.alternate_stack_from(self.stack_pointer);
        if new != 0 {
            self.use_alternate_stack(self.take_words(new)?)?;
        }
        self.put_if_asked(old, &self.record().words(&before))
    }

    fn use_alternate_stack(&mut self, [start, size, flags]: [u32; 3]) -> Outcome<()> {
        self.kernel.signals.alternate_stack = match flags & !SS_AUTODISARM {
            _ if self.kernel.signals.alternate_stack_from(self.stack_pointer)[2] & SS_ONSTACK != 0 => {
                return Err(EPERM.into());
            }
            SS_DISABLE => [0; 3],
            0 | SS_ONSTACK if size < MINSIGSTKSZ => return Err(ENOMEM.into()),
            0 | SS_ONSTACK => [start, size, flags & SS_AUTODISARM],
            _ => return Err(EINVAL.into()),
        };
        Ok(())
    }

    /// Makes a signal from the process itself pending, and says whether there was room.
    pub(super) fn raise(&mut self, signal: Signal, code: i32, value: u32) -> bool {
        let fields = [self.kernel.process_id(), self.kernel.ids()[0], value];
        self.kernel.signals.add(Info { signal, code, fields, is_from_outside: false })
    }

    /// `kill`, to a process or a group. Signal 0 only asks whether that could be done.
    pub(super) fn send(&mut self, process: i32, number: u32, code: i32, value: u32) -> Outcome {
        let signal = if number == 0 { None } else { Some(Signal::new(number).ok_or(EINVAL)?) };
        let own = self.kernel.process_id();
        #[cfg(unix)]
        if self.kernel.owns_process
            && (process != own as i32 || signal.is_some_and(|it| it.stops_by_default() || it == Signal::CONT))
        {
            return self.send_on_host(process, signal, code, value);
        }
        match signal {
            _ if process != 0 && process.unsigned_abs() != own => Err(ESRCH.into()),
            // Nothing could let a hosted guest go on.
            Some(signal) if signal.stops_by_default() && self.kernel.signals.action(signal).handler == SIG_DFL => {
                Err(EPERM.into())
            }
            Some(signal) if !self.raise(signal, code, value) => Err(EAGAIN.into()),
            _ => Ok(0),
        }
    }

    pub(super) fn send_to_thread(&mut self, thread: u32, number: u32) -> Outcome {
        if thread as i32 > 0 { self.send(thread as i32, number, SI_TKILL, 0) } else { Err(EINVAL.into()) }
    }

    /// `sigqueue`.
    pub(super) fn send_with_value(&mut self, process: u32, number: u32, info: u32) -> Outcome {
        let [_, code, _, _, _, value] = self.take_words(info)?;
        if process as i32 > 0 { self.send(process as i32, number, code as i32, value) } else { Err(ESRCH.into()) }
    }
}
