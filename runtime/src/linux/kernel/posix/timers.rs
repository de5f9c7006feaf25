//! POSIX timers, which are the host's.

use std::mem;
use std::time::Duration;

use super::checked;
use crate::linux::kernel::errno::EINVAL;
use crate::linux::kernel::time::{Form, Measure, Setting, TIMER_ABSTIME};
use crate::linux::kernel::{Call, Outcome, Signal};

pub fn timespec(time: Duration) -> libc::timespec {
    libc::timespec { tv_sec: time.as_secs() as _, tv_nsec: time.subsec_nanos().into() }
}

fn setting(timer: libc::itimerspec) -> Setting {
    [timer.it_interval, timer.it_value].map(|time| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

impl Call<'_> {
    fn host_timer(&self, id: u32) -> Outcome<libc::timer_t> {
        Ok(self.kernel.posix.timers.get(id as usize).copied().flatten().ok_or(EINVAL)? as libc::timer_t)
    }

    pub(super) fn create_timer(&mut self, clock: u32, event: u32, id_address: u32) -> Outcome {
        const SIGEV_NONE: u32 = 1;
        let clock = match self.measure(clock)? {
            Measure::Calendar => libc::CLOCK_REALTIME,
            Measure::Uptime => libc::CLOCK_MONOTONIC,
            Measure::Processor => libc::CLOCK_THREAD_CPUTIME_ID,
        };
        let timers = &self.kernel.posix.timers;
        let id = timers.iter().position(Option::is_none).unwrap_or(timers.len());
        let [value, signal, how] = if event == 0 { [id as u32, Signal::ALRM.0, 0] } else { self.take_words(event)? };
        self.put_words(id_address, &[id as u32])?;
        // SAFETY: all zeros is a valid `sigevent`, and the call only reads that and writes the timer.
        let timer = unsafe {
            let (mut event, mut timer): (libc::sigevent, _) = (mem::zeroed(), std::ptr::null_mut());
            event.sigev_value.sival_ptr = value as usize as *mut _;
            (event.sigev_notify, event.sigev_signo) = match how {
                SIGEV_NONE => (libc::SIGEV_NONE, 0),
                _ => (libc::SIGEV_SIGNAL, Signal(signal).on_host().ok_or(EINVAL)?),
            };
            checked(libc::timer_create(clock, &mut event, &mut timer)).map(|_| timer)?
        };
        let timers = &mut self.kernel.posix.timers;
        timers.resize(timers.len().max(id + 1), None);
        timers[id] = Some(timer as usize);
        Ok(0)
    }

    pub(super) fn delete_timer(&mut self, id: u32) -> Outcome {
        // SAFETY: the timer exists, and is forgotten here.
        checked(unsafe { libc::timer_delete(self.host_timer(id)?) })?;
        self.kernel.posix.timers[id as usize] = None;
        Ok(0)
    }

    pub(super) fn timer_overrun(&mut self, id: u32) -> Outcome {
        // SAFETY: the timer exists.
        Ok(checked(unsafe { libc::timer_getoverrun(self.host_timer(id)?) })? as u32)
    }

    pub(super) fn tell_timer(&mut self, id: u32, address: u32, form: Form) -> Outcome {
        // SAFETY: the timer exists, all zeros is a valid `itimerspec`, and the call only writes to that.
        let now = unsafe {
            let mut now = mem::zeroed();
            checked(libc::timer_gettime(self.host_timer(id)?, &mut now)).map(|_| now)?
        };
        self.put_times(address, form, &setting(now))
    }

    pub(super) fn start_timer(&mut self, id: u32, flags: u32, [new, old]: [u32; 2], form: Form) -> Outcome {
        let [it_interval, it_value] = self.take_times(new, form)?.map(timespec);
        let (new, flags) = (libc::itimerspec { it_interval, it_value }, (flags & TIMER_ABSTIME) as i32);
        let mut before = new;
        // SAFETY: the timer exists, and the call only reads the new setting and writes the old.
        checked(unsafe { libc::timer_settime(self.host_timer(id)?, flags, &new, &mut before) })?;
        self.put_times_if_asked(old, form, &setting(before))
    }
}
