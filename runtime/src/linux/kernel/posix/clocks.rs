//! The host's clocks and timers, for a guest that owns the process.

use std::mem;
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use super::checked;
use crate::linux::kernel::Outcome;
use crate::linux::kernel::time::{Measure, Setting, Usage};

/// Processor time is that of the guest's thread, which leaves out translation on the others.
pub fn read_clock(measure: Measure) -> Duration {
    let time = clock_gettime(match measure {
        Measure::Calendar => ClockId::Realtime,
        Measure::Uptime => ClockId::Monotonic,
        Measure::Processor => ClockId::ThreadCPUTime,
    });
    time.try_into().unwrap_or_default()
}

fn from_timeval(time: libc::timeval) -> Duration {
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
}

pub fn from_host_usage(usage: &libc::rusage) -> Usage {
    let mut counts = [0; 14];
    // The peak of resident memory, and then the faults, blocks and context switches. Linux keeps no others.
    let kept = [
        (0, usage.ru_maxrss),
        (4, usage.ru_minflt),
        (5, usage.ru_majflt),
        (7, usage.ru_inblock),
        (8, usage.ru_oublock),
        (12, usage.ru_nvcsw),
        (13, usage.ru_nivcsw),
    ];
    kept.into_iter().for_each(|(index, count)| counts[index] = count as u32);
    Usage { times: [usage.ru_utime, usage.ru_stime].map(from_timeval), counts }
}

pub fn usage(of_children: bool) -> Usage {
    let own = cfg_select! {
        target_os = "linux" => libc::RUSAGE_THREAD,
        _ => libc::RUSAGE_SELF,
    };
    // SAFETY: all zeros is a valid `rusage`, and the call only writes to it.
    unsafe {
        let mut usage = mem::zeroed();
        libc::getrusage(if of_children { libc::RUSAGE_CHILDREN } else { own }, &mut usage);
        from_host_usage(&usage)
    }
}

/// The three interval timers have the same numbers everywhere.
pub fn exchange_timer(which: u32, new: Option<Setting>) -> Outcome<Setting> {
    let timeval = |time: Duration| libc::timeval { tv_sec: time.as_secs() as _, tv_usec: time.subsec_micros() as _ };
    let new = new.map(|[interval, time]| libc::itimerval { it_interval: timeval(interval), it_value: timeval(time) });
    // SAFETY: all zeros is a valid `itimerval`, and the calls only read the new one and write the old.
    let old = unsafe {
        let mut old: libc::itimerval = mem::zeroed();
        checked(match &new {
            Some(new) => libc::setitimer(which as _, new, &mut old),
            None => libc::getitimer(which as _, &mut old),
        })?;
        old
    };
    Ok([old.it_interval, old.it_value].map(from_timeval))
}
