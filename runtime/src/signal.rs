//! Linux's signals, by MIPS's numbers.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal(pub u32);

macro_rules! signals {
    ($($name:ident $number:literal $($(#[$only:meta])? $host:ident)?,)*) => {
        impl Signal {
            $(pub const $name: Self = Self($number);)*
        }

        const NAMES: &[&str] = &[$(stringify!($name)),*];

        /// Each with the host's number for it.
        #[cfg(unix)]
        const ON_HOST: &[(u32, libc::c_int)] = &[$($($(#[$only])? ($number, libc::$host),)?)*];
    };
}

signals! {
    HUP 1 SIGHUP, INT 2 SIGINT, QUIT 3 SIGQUIT, ILL 4 SIGILL, TRAP 5 SIGTRAP, ABRT 6 SIGABRT, EMT 7, FPE 8 SIGFPE,
    KILL 9 SIGKILL, BUS 10 SIGBUS, SEGV 11 SIGSEGV, SYS 12 SIGSYS, PIPE 13 SIGPIPE, ALRM 14 SIGALRM, TERM 15 SIGTERM,
    USR1 16 SIGUSR1, USR2 17 SIGUSR2, CHLD 18 SIGCHLD, PWR 19 #[cfg(target_os = "linux")] SIGPWR, WINCH 20 SIGWINCH,
    URG 21 SIGURG, IO 22 SIGIO, STOP 23 SIGSTOP, TSTP 24 SIGTSTP, CONT 25 SIGCONT, TTIN 26 SIGTTIN, TTOU 27 SIGTTOU,
    VTALRM 28 SIGVTALRM, PROF 29 SIGPROF, XCPU 30 SIGXCPU, XFSZ 31 SIGXFSZ,
}

/// The real-time signals that Linux has under the same numbers on every host, and that its C library leaves free.
#[cfg(unix)]
const SHARED_REAL_TIME: std::ops::Range<u32> = if cfg!(target_os = "linux") { 34..65 } else { 0..0 };

impl Signal {
    pub(crate) fn new(number: u32) -> Option<Self> {
        (1..=128).contains(&number).then_some(Self(number))
    }

    /// Its place in a set.
    pub(crate) const fn bit(self) -> u128 {
        1 << (self.0 - 1)
    }

    /// Several of such a signal can be pending.
    pub(crate) fn is_real_time(self) -> bool {
        self.0 >= 32
    }

    pub(crate) fn is_ignored_by_default(self) -> bool {
        matches!(self, Self::CHLD | Self::WINCH | Self::URG | Self::CONT)
    }

    pub(crate) fn stops_by_default(self) -> bool {
        matches!(self, Self::STOP | Self::TSTP | Self::TTIN | Self::TTOU)
    }

    #[cfg(unix)]
    pub(crate) fn all_on_host() -> impl Iterator<Item = (Self, libc::c_int)> {
        let real_time = SHARED_REAL_TIME.map(|number| (number, number as libc::c_int));
        ON_HOST.iter().copied().chain(real_time).map(|(number, host)| (Self(number), host))
    }

    #[cfg(unix)]
    pub(crate) fn on_host(self) -> Option<libc::c_int> {
        Self::all_on_host().find(|&(signal, _)| signal == self).map(|(_, host)| host)
    }

    #[cfg(unix)]
    pub(crate) fn of_host(number: libc::c_int) -> Self {
        Self::all_on_host().find(|&(_, host)| host == number).map_or(Self(number as u32), |(signal, _)| signal)
    }

    /// What the user's shell shows for a process that it has ended.
    pub fn status(self) -> u8 {
        let number = cfg_select! {
            unix => self.on_host().map_or(self.0, |host| host as u32),
            _ => self.0,
        };
        128 | number as u8
    }

    /// Ends this process as the signal would.
    pub(crate) fn end_process(self) -> ! {
        #[cfg(unix)]
        if let Some(host) = self.on_host() {
            crate::platform::signals::die(host);
        }
        std::process::exit(self.status().into())
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match NAMES.get(self.0 as usize - 1) {
            Some(name) => write!(out, "SIG{name}"),
            None => write!(out, "signal {}", self.0),
        }
    }
}
