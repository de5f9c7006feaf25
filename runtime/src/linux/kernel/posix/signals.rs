//! Keeps the host's signals in step with those of a guest that owns the process.
//!
//! The host ignores what the guest ignores, takes the default action where the guest would, and blocks what the guest
//! blocks. It catches the rest and queues it for the guest. Faults and SIGPIPE are the exceptions: translated code
//! needs the first, the second shows as `EPIPE`, and the guest's kernel raises both itself.

use std::os::fd::AsRawFd;
use std::time::Duration;

use super::checked;
use crate::Ending;
use crate::linux::kernel::errno::{EINTR, EINVAL};
use crate::linux::kernel::info::{Info, SI_TKILL, SI_USER};
use crate::linux::kernel::polling::Interest;
use crate::linux::kernel::signals::{SIG_DFL, SIG_IGN};
use crate::linux::kernel::time::Measure;
use crate::linux::kernel::{Call, Failure, Kernel, Outcome, Signal};
use crate::platform::signals::{self as host, Disposition, FAULTS};
use crate::platform::stopping;

const SA_NOCLDSTOP: u32 = 1;
const SA_NOCLDWAIT: u32 = 0x1_0000;
/// MIPS's code for a POSIX timer. Other Linux has -2.
const SI_TIMER: i32 = -3;

/// The signals by which a user asks a program to end.
const REQUESTS: u128 = Signal::HUP.bit() | Signal::INT.bit() | Signal::QUIT.bit() | Signal::TERM.bit();

fn mirrored(set: u128) -> impl Iterator<Item = (Signal, libc::c_int)> {
    Signal::all_on_host()
        .filter(move |(signal, host)| set & signal.bit() != 0 && !FAULTS.contains(host) && *signal != Signal::PIPE)
}

fn from_host_set(set: &libc::sigset_t) -> u128 {
    mirrored(u128::MAX).filter(|&(_, number)| host::holds(set, number)).map(|(signal, _)| signal.bit()).sum()
}

pub fn from_host_info(info: &libc::siginfo_t) -> Info {
    const CLD_EXITED: i32 = 1;
    let signal = Signal::of_host(info.si_signo);
    // SAFETY: these read integers from a union that is wholly initialised.
    let (process, user, status, value) =
        unsafe { (info.si_pid(), info.si_uid(), info.si_status(), info.si_value().sival_ptr.addr()) };
    let (code, last) = match info.si_code {
        CLD_EXITED if signal == Signal::CHLD => (CLD_EXITED, status as u32),
        code @ 2..=6 if signal == Signal::CHLD => (code, Signal::of_host(status).0),
        _ if !cfg!(target_os = "linux") => (SI_USER, 0),
        -2 => (SI_TIMER, value as u32),
        code => (code, value as u32),
    };
    Info { signal, code, fields: [process as u32, user, last], is_from_outside: true }
}

impl Kernel {
    pub(super) fn inherit_signals(&mut self, ignores_pipe: bool) {
        let mask = host::set_mask(&host::all_but_faults());
        host::set_mask(&mask);
        self.signals.blocked = from_host_set(&mask);
        let ignored = mirrored(u128::MAX).filter(|&(_, number)| host::is_ignored(number)).map(|(signal, _)| signal);
        for signal in ignored.chain(ignores_pipe.then_some(Signal::PIPE)) {
            self.signals.actions[signal.0 as usize - 1].handler = SIG_IGN;
        }
    }

    pub(in crate::linux::kernel) fn mirror_actions(&self, set: u128) {
        let deferred = if self.posix.defers_ending { REQUESTS } else { 0 };
        for (signal, number) in mirrored(if self.owns_process { set } else { 0 }) {
            let action = self.signals.action(signal);
            let disposition = match action.handler {
                _ if self.signals.awaited & signal.bit() != 0 => Disposition::Queue,
                SIG_IGN => Disposition::Ignore,
                SIG_DFL if deferred & signal.bit() == 0 => Disposition::Default,
                _ => Disposition::Queue,
            };
            let flags = [(SA_NOCLDSTOP, libc::SA_NOCLDSTOP), (SA_NOCLDWAIT, libc::SA_NOCLDWAIT)];
            let flags = flags.iter().filter(|(guest, _)| action.flags & guest != 0).map(|(_, host)| host).sum();
            host::set_disposition(number, disposition, flags);
        }
    }

    fn host_mask(&self) -> libc::sigset_t {
        host::set_of(mirrored(self.signals.blocked & !self.signals.awaited).map(|(_, number)| number))
    }

    pub(in crate::linux::kernel) fn mirror_mask(&self) {
        if self.owns_process {
            host::set_mask(&self.host_mask());
        }
    }

    pub(in crate::linux::kernel) fn pending_on_host(&self) -> u128 {
        if self.owns_process { from_host_set(&host::pending()) } else { 0 }
    }

    pub(in crate::linux::kernel) fn collect_from_host(&mut self) {
        while self.arrivals().load(std::sync::atomic::Ordering::Relaxed) {
            host::take_arrived().iter().for_each(|info| _ = self.signals.add(from_host_info(info)));
            self.mirror_mask();
        }
    }

    /// A child has no pending signal, and ends at once when it is asked to.
    pub(super) fn reset_signals_in_child(&mut self) {
        host::take_arrived();
        self.signals.pending.clear();
        self.posix.defers_ending = false;
        self.mirror_actions(REQUESTS);
    }
}

impl Call<'_> {
    /// Replaces the command's handlers of requests to end. This waits for the guest's first call, by when the command
    /// has said whether it looks at the run from time to time.
    pub(super) fn take_over_requests(&mut self) {
        self.kernel.posix.defers_ending = self.host.interrupt.is_some();
        self.kernel.mirror_actions(REQUESTS);
    }

    pub(in crate::linux::kernel) fn die_from_outside(&mut self, signal: Signal) -> Ending {
        match signal.on_host() {
            Some(number) if self.kernel.posix.defers_ending => stopping::request(number as u8),
            _ => signal.end_process(),
        }
        Ending::Exit(signal.status())
    }

    pub(in crate::linux::kernel) fn send_on_host(
        &mut self,
        process: i32,
        signal: Option<Signal>,
        code: i32,
        value: u32,
    ) -> Outcome {
        let number = signal.map_or(Some(0), Signal::on_host).ok_or(EINVAL)?;
        // SAFETY: these take only numbers.
        let result = unsafe {
            match code {
                SI_USER | SI_TKILL => libc::kill(process, number),
                #[cfg(target_os = "linux")]
                _ => libc::sigqueue(process, number, libc::sigval { sival_ptr: value as usize as *mut _ }),
                #[cfg(not(target_os = "linux"))]
                _ => return Err(EINVAL.into()).inspect(|_| _ = value),
            }
        };
        checked(result).map(|_| 0)
    }

    /// Waits until a descriptor has an event or the time is over. Fails with `EINTR` if a signal comes first.
    pub(in crate::linux::kernel) fn wait_on_host(
        &mut self,
        interests: &mut [Interest],
        timeout: Option<Duration>,
    ) -> Outcome<()> {
        let end = timeout.map(|timeout| self.glance(Measure::Uptime).saturating_add(timeout));
        loop {
            self.kernel.collect_from_host();
            let left = end.map(|end| end.saturating_sub(self.glance(Measure::Uptime)));
            // Signals are blocked from the last look at the queue until the wait has begun, so that none is missed.
            let (has_signal, mask) = (self.kernel.signals.ends_a_wait(), self.kernel.host_mask());
            let polled = host::blocked(|| match self.kernel.arrivals().load(std::sync::atomic::Ordering::Relaxed) {
                true => Err(Failure::Interrupted),
                false => poll(interests, if has_signal { Some(Duration::ZERO) } else { left }, Some(&mask)),
            });
            match polled {
                Err(Failure::Interrupted) => {}
                Ok(()) if has_signal && interests.iter().all(|it| it.found == 0) => return Err(EINTR.into()),
                _ => return polled,
            }
        }
    }
}

/// Asks the host about those of its own descriptors, with that signal mask for as long as it waits.
pub fn poll(interests: &mut [Interest], timeout: Option<Duration>, mask: Option<&libc::sigset_t>) -> Outcome<()> {
    let entry = |interest: &Interest| {
        let file = interest.description.as_ref().and_then(|description| description.file());
        libc::pollfd { fd: file.map_or(-1, AsRawFd::as_raw_fd), events: interest.wanted as i16, revents: 0 }
    };
    let mut entries: Vec<_> = interests.iter().map(entry).collect();
    let timeout = timeout.map(|timeout| timeout.min(Duration::from_secs(i32::MAX as u64)));
    // SAFETY: the entries are as many as is said, and the other pointers are valid or null.
    let result = unsafe {
        cfg_select! {
            target_os = "linux" => {
                let timeout = timeout.map(super::timers::timespec);
                let timeout = timeout.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
                let mask = mask.map_or(std::ptr::null(), std::ptr::from_ref);
                libc::ppoll(entries.as_mut_ptr(), entries.len() as _, timeout, mask)
            }
            _ => {
                mask.map(host::set_mask);
                let timeout = timeout.map_or(-1, |it| it.as_micros().div_ceil(1000).min(i32::MAX as u128) as i32);
                libc::poll(entries.as_mut_ptr(), entries.len() as _, timeout)
            }
        }
    };
    checked(result)?;
    interests.iter_mut().zip(entries).for_each(|(interest, entry)| interest.found |= entry.revents as u16);
    Ok(())
}
