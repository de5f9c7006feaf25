//! Clocks, waits and interval timers.
//!
//! A hosted guest has only its host's clock. Its processor time is the time that it has not spent waiting, and its
//! timers are kept here. While one of those runs, the guest is interpreted, so that a virtual clock can
//! move with its steps and a loop that waits for the signal ends.

use std::time::Duration;

use super::errno::{EAGAIN, EINTR, EINVAL, ENOSYS, ETIMEDOUT};
use super::info::SI_KERNEL;
use super::{Call, Failure, Kernel, Outcome, Reader, Record};
use crate::Ending;
use crate::Signal;
use crate::host::Clock;
use crate::linux::pages::{PAGE_BYTES, SHARED};

pub const TICKS_PER_SECOND: u32 = 100;

pub const CLOCK_REALTIME: u32 = 0;
pub const CLOCK_MONOTONIC: u32 = 1;
pub const CLOCK_PROCESS_CPUTIME_ID: u32 = 2;
pub const TIMER_ABSTIME: u32 = 1;

/// The signal of each interval timer, and the clock that it runs by.
const TIMERS: [(Signal, Measure); 3] =
    [(Signal::ALRM, Measure::Uptime), (Signal::VTALRM, Measure::Processor), (Signal::PROF, Measure::Processor)];
const STEPS_BETWEEN_POLLS: u64 = 10_000;
/// On a virtual clock.
const NANOSECONDS_PER_STEP: u64 = 10;

/// What a clock tells.
#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Calendar,
    Uptime,
    Processor,
}

/// How a time is laid out: a `timeval`, the older `timespec`, or that with 64-bit fields.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Microseconds,
    Nanoseconds,
    Wide,
}

impl Form {
    fn read(self, fields: &mut Reader) -> Outcome<Duration> {
        let (seconds, fraction) = match self {
            // The upper half of the nanoseconds is padding.
            Self::Wide => (fields.long() as i64, fields.long() as u32),
            _ => ((fields.word() as i32).into(), fields.word()),
        };
        let nanoseconds = fraction.saturating_mul(if self == Self::Microseconds { 1000 } else { 1 });
        let is_valid = seconds >= 0 && nanoseconds < 1_000_000_000;
        if is_valid { Ok(Duration::new(seconds as u64, nanoseconds)) } else { Err(EINVAL.into()) }
    }

    pub fn write(self, record: Record, time: Duration) -> Record {
        match self {
            Self::Microseconds => record.words(&[time.as_secs() as u32, time.subsec_micros()]),
            Self::Nanoseconds => record.words(&[time.as_secs() as u32, time.subsec_nanos()]),
            Self::Wide => record.long(time.as_secs()).long(time.subsec_nanos().into()),
        }
    }
}

/// A timer's interval, and the time until it next expires, which is zero if it is not running.
pub type Setting = [Duration; 2];

/// A `rusage`.
#[derive(Default)]
pub struct Usage {
    /// In the program and in the kernel.
    pub times: [Duration; 2],
    pub counts: [u32; 14],
}

impl Usage {
    pub fn write(&self, record: Record) -> Record {
        self.times.iter().fold(record, |record, &time| Form::Microseconds.write(record, time)).words(&self.counts)
    }
}

/// Those of a hosted guest.
pub struct Clocks {
    /// When the process began, since 1970.
    started: Duration,
    waited: Duration,
    /// The interval of each running timer, and what its clock will tell when it expires.
    timers: [Option<Setting>; 3],
}

impl Clocks {
    pub fn new(mut clock: Clock) -> Self {
        Self { started: clock.since_1970(), waited: Duration::ZERO, timers: [None; 3] }
    }

    fn read(&self, clock: &mut Clock, measure: Measure) -> Duration {
        clock.since_1970().saturating_sub(match measure {
            Measure::Calendar => Duration::ZERO,
            Measure::Uptime => self.started,
            Measure::Processor => self.started.saturating_add(self.waited),
        })
    }
}

impl Kernel {
    pub fn steps_to_next_poll(&self) -> u64 {
        let mut timers = self.clocks.timers.iter().zip(TIMERS);
        let can_signal = timers.any(|(timer, (signal, _))| timer.is_some() && !self.signals.ignores(signal));
        if can_signal { STEPS_BETWEEN_POLLS } else { u64::MAX }
    }
}

impl Call<'_> {
    pub(super) fn take_times<const N: usize>(&self, address: u32, form: Form) -> Outcome<[Duration; N]> {
        let (mut fields, mut times) =
            (self.take(address, N * if form == Form::Wide { 16 } else { 8 })?, [Duration::ZERO; N]);
        times.iter_mut().try_for_each(|time| form.read(&mut fields).map(|read| *time = read))?;
        Ok(times)
    }

    /// A null pointer stands for no limit.
    pub(super) fn take_timeout(&self, address: u32, form: Form) -> Outcome<Option<Duration>> {
        if address == 0 { Ok(None) } else { self.take_times(address, form).map(|[time]| Some(time)) }
    }

    pub(super) fn put_times(&mut self, address: u32, form: Form, times: &[Duration]) -> Outcome {
        self.put(address, &times.iter().fold(self.record(), |record, &time| form.write(record, time)))
    }

    pub(super) fn put_times_if_asked(&mut self, address: u32, form: Form, times: &[Duration]) -> Outcome {
        if address == 0 { Ok(0) } else { self.put_times(address, form, times) }
    }

    pub(super) fn measure(&self, clock: u32) -> Outcome<Measure> {
        match clock as i32 {
            0 | 5 | 8 | 11 => Ok(Measure::Calendar),
            1 | 4 | 6 | 7 | 9 => Ok(Measure::Uptime),
            2 | 3 => Ok(Measure::Processor),
            // A negative number holds the id of a process or a thread.
            ..0 if [0, self.kernel.process_id()].contains(&(!clock >> 3)) => Ok(Measure::Processor),
            _ => Err(EINVAL.into()),
        }
    }

    pub(super) fn now(&mut self, clock: u32) -> Outcome<Duration> {
        let measure = self.measure(clock)?;
        Ok(if self.kernel.owns_process {
            self.glance(measure)
        } else {
            self.kernel.clocks.read(&mut self.host.clock, measure)
        })
    }

    /// The time, without the cost that a virtual clock charges a guest for reading it.
    pub(super) fn glance(&self, measure: Measure) -> Duration {
        #[cfg(unix)]
        if self.kernel.owns_process {
            return super::posix::read_clock(measure);
        }
        self.kernel.clocks.read(&mut { self.host.clock }, measure)
    }

    pub(super) fn resolution(&mut self, clock: u32, address: u32, form: Form) -> Outcome {
        self.measure(clock)?;
        self.put_times_if_asked(address, form, &[Duration::from_nanos(1)])
    }

    pub(super) fn time_of_day(&mut self, address: u32, zone: u32) -> Outcome {
        let now = self.now(CLOCK_REALTIME)?;
        self.put_times_if_asked(address, Form::Microseconds, &[now])?;
        self.put_if_asked(zone, &[0; 8])
    }

    /// Of the process (0), its thread (1) or its children (-1).
    pub(super) fn usage(&mut self, who: i32) -> Outcome<Usage> {
        match who {
            ..-1 | 2.. => Err(EINVAL.into()),
            #[cfg(unix)]
            _ if self.kernel.owns_process => Ok(super::posix::usage(who == -1)),
            -1 => Ok(Usage::default()),
            _ => Ok(Usage { times: [self.now(CLOCK_PROCESS_CPUTIME_ID)?, Duration::ZERO], counts: [0; 14] }),
        }
    }

    /// `times`.
    pub(super) fn ticks(&mut self, address: u32) -> Outcome {
        let ticks = |time: Duration| (time.as_millis() / u128::from(1000 / TICKS_PER_SECOND)) as u32;
        let used = [self.usage(0)?.times, self.usage(-1)?.times].map(|times| times.map(ticks));
        self.put_if_asked(address, &self.record().words(used.as_flattened()))?;
        Ok(ticks(self.glance(Measure::Uptime)))
    }

    /// Waits for that long, or for ever. Fails with `EINTR` as soon as a signal is due or awaited.
    pub(super) fn wait(&mut self, timeout: Option<Duration>) -> Outcome<()> {
        #[cfg(unix)]
        if self.kernel.owns_process {
            return self.wait_on_host(&mut [], timeout);
        }
        let end = timeout.map(|timeout| self.glance(Measure::Uptime).saturating_add(timeout));
        loop {
            self.expire_timers();
            let now = self.glance(Measure::Uptime);
            let next = end.into_iter().chain(self.kernel.clocks.timers[0].map(|[_, due]| due)).min();
            match next {
                _ if self.kernel.signals.ends_a_wait() => return Err(EINTR.into()),
                _ if end.is_some_and(|end| end <= now) => return Ok(()),
                _ if self.host.is_overdue() => return Err(Ending::TimeLimit.into()),
                // Nothing can end this wait, so it uses up all the time there is.
                _ if self.host.clock == Clock::Virtual(Duration::MAX)
                    || next.is_none() && self.host.clock != Clock::Real =>
                {
                    return Err(Ending::TimeLimit.into());
                }
                _ => {}
            }
            let time = next.map_or(Duration::from_secs(1), |next| next.saturating_sub(now));
            self.host.sleep(time)?;
            self.kernel.clocks.waited = self.kernel.clocks.waited.saturating_add(time);
        }
    }

    /// Does a call that waits for the time at `address`, and leaves there what remains of it.
    pub(super) fn timed(
        &mut self,
        address: u32,
        form: Form,
        wait: impl FnOnce(&mut Self, Option<Duration>) -> Outcome,
    ) -> Outcome {
        let (timeout, start) = (self.take_timeout(address, form)?, self.glance(Measure::Uptime));
        let outcome = wait(self, timeout);
        let left = timeout.unwrap_or_default().saturating_sub(self.glance(Measure::Uptime).saturating_sub(start));
        // Linux too passes over a time that cannot be written.
        let _ = self.put_times_if_asked(address, form, &[left]);
        outcome
    }

    /// `clock_nanosleep`.
    pub(super) fn sleep(&mut self, clock: u32, flags: u32, [wanted, left]: [u32; 2], form: Form) -> Outcome {
        let measure = Some(self.measure(clock)?).filter(|&measure| measure != Measure::Processor).ok_or(EINVAL)?;
        let ([time], start) = (self.take_times(wanted, form)?, self.glance(measure));
        if flags & TIMER_ABSTIME != 0 {
            return self.wait(Some(time.saturating_sub(start))).map(|()| 0);
        }
        let waited = self.wait(Some(time));
        if let Err(Failure::Error(EINTR)) = waited {
            self.put_times_if_asked(left, form, &[time.saturating_sub(self.glance(measure).saturating_sub(start))])?;
        }
        waited.map(|()| 0)
    }

    /// With one thread, only another process can end a wait, by changing a shared word. That is looked at often.
    pub(super) fn futex(&mut self, address: u32, operation: u32, expected: u32, timeout: (u32, Form)) -> Outcome {
        const FUTEX_WAIT: u32 = 0;
        const FUTEX_WAIT_BITSET: u32 = 9;
        const FUTEX_CLOCK_REALTIME: u32 = 256;
        let measure = if operation & FUTEX_CLOCK_REALTIME == 0 { Measure::Uptime } else { Measure::Calendar };
        let start = match operation & 0x7f {
            _ if !address.is_multiple_of(4) => return Err(EINVAL.into()),
            // To wake or requeue waiters, of which there are none.
            1 | 3 | 4 | 10 => return Ok(0),
            FUTEX_WAIT => self.glance(measure),
            FUTEX_WAIT_BITSET => Duration::ZERO,
            _ => return Err(ENOSYS.into()),
        };
        let end = self.take_timeout(timeout.0, timeout.1)?.map(|time| start.saturating_add(time));
        if self.take_words(address)? != [expected] {
            return Err(EAGAIN.into());
        }
        let between_looks = (self.memory.flags(address / PAGE_BYTES) & SHARED != 0).then_some(Duration::from_millis(1));
        while self.take_words(address)? == [expected] {
            let left = end.map(|end| end.saturating_sub(self.glance(measure)));
            match self.wait(left.into_iter().chain(between_looks).min()) {
                Err(Failure::Error(EINTR)) if end.is_none() => return Err(Failure::Interrupted),
                Ok(()) if left == Some(Duration::ZERO) => return Err(ETIMEDOUT.into()),
                waited => waited?,
            }
        }
        Ok(0)
    }

    /// Gives an interval timer's setting, and then changes it if there is a new one.
    pub(super) fn timer(&mut self, which: u32, new: Option<Setting>) -> Outcome<Setting> {
        let now = self.glance(TIMERS.get(which as usize).ok_or(EINVAL)?.1);
        #[cfg(unix)]
        if self.kernel.owns_process {
            return super::posix::exchange_timer(which, new);
        }
        let timer = &mut self.kernel.clocks.timers[which as usize];
        let old = timer.map_or_else(Setting::default, |[interval, due]| {
            [interval, due.saturating_sub(now).max(Duration::from_micros(1))]
        });
        if let Some([interval, time]) = new {
            *timer = (!time.is_zero()).then_some([interval, now.saturating_add(time)]);
        }
        Ok(old)
    }

    pub(super) fn set_timer(&mut self, which: u32, new: u32, old: u32) -> Outcome {
        let new = if new == 0 { Setting::default() } else { self.take_times(new, Form::Microseconds)? };
        let before = self.timer(which, Some(new))?;
        self.put_times_if_asked(old, Form::Microseconds, &before)
    }

    pub(super) fn alarm(&mut self, seconds: u32) -> Outcome {
        let [_, left] = self.timer(0, Some([Duration::ZERO, Duration::from_secs(seconds.into())]))?;
        Ok(((left + Duration::from_millis(500)).as_secs() as u32).max((!left.is_zero()).into()))
    }

    pub(super) fn expire_timers(&mut self) {
        for (which, (signal, measure)) in TIMERS.into_iter().enumerate() {
            let Some([interval, due]) = self.kernel.clocks.timers[which] else { continue };
            let now = self.glance(measure);
            if due <= now {
                self.kernel.clocks.timers[which] =
                    (!interval.is_zero()).then_some([interval, now.saturating_add(interval)]);
                self.raise(signal, SI_KERNEL, 0);
            }
        }
    }

    /// Lets the time pass that the interpreter has taken for so many steps.
    pub fn pass_steps(&mut self, steps: u64) {
        if self.host.clock != Clock::Real {
            self.host.clock.sleep(Duration::from_nanos(steps * NANOSECONDS_PER_STEP));
        }
        self.expire_timers();
    }
}
