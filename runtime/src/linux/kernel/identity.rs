//! What the process is told of itself and its machine. A hosted guest hears the same everywhere, so that a run repeats.

use std::hash::{BuildHasher, RandomState};

use super::errno::{EFAULT, EINVAL};
use super::time::CLOCK_MONOTONIC;
use super::{Call, Kernel, Outcome};
use crate::image::Address;
use crate::java;

/// The ids of a hosted guest.
pub const PROCESS: u32 = 1000;
pub const USER: u32 = 1000;

pub const CLONE_THREAD: u32 = 0x1_0000;

/// The variable of the environment that holds a `Handover`. No guest sees it.
pub const HANDOVER: &str = "MARINER_HANDOVER";

/// What a guest that executes a MIPS program tells the mariner which is to run it, beside what the host passes on.
#[cfg(unix)]
pub struct Handover {
    pub is_child: bool,
    /// Rust's start-up code ignores SIGPIPE before anything can ask.
    pub ignores_pipe: bool,
    pub first_argument: std::ffi::OsString,
}

#[cfg(unix)]
impl Handover {
    pub fn to_bytes(&self) -> Vec<u8> {
        let flags = [self.is_child, self.ignores_pipe].map(|flag| b'0' + u8::from(flag));
        [HANDOVER.as_bytes(), b"=", &flags, self.first_argument.as_encoded_bytes()].concat()
    }

    pub fn of_this_process() -> Option<Self> {
        let value = std::env::var_os(HANDOVER)?;
        let (flags, name) = value.as_encoded_bytes().split_first_chunk::<2>()?;
        let first_argument = crate::platform::process::os_string(name);
        Some(Self { is_child: flags[0] == b'1', ignores_pipe: flags[1] == b'1', first_argument })
    }
}

pub enum Entropy {
    Seeded(java::Random),
    /// The host's random keys, and how many words have been made with them.
    Fresh(RandomState, u64),
}

impl Entropy {
    pub fn new(seed: Option<i64>) -> Self {
        seed.map_or_else(|| Self::Fresh(RandomState::new(), 0), |seed| Self::Seeded(java::Random::new(seed)))
    }

    pub fn fill(&mut self, bytes: &mut [u8]) {
        // The keys would be the same in a child.
        #[cfg(unix)]
        // SAFETY: the call writes that many bytes, and 256 is the most that it allows.
        let from_host = |chunk: &mut [u8]| unsafe { libc::getentropy(chunk.as_mut_ptr().cast(), chunk.len()) } == 0;
        #[cfg(unix)]
        if matches!(self, Self::Fresh(..)) && bytes.chunks_mut(256).all(from_host) {
            return;
        }
        for chunk in bytes.chunks_mut(4) {
            let word = match self {
                Self::Seeded(random) => random.word(),
                Self::Fresh(keys, made) => {
                    *made += 1;
                    keys.hash_one(*made) as u32
                }
            };
            chunk.copy_from_slice(&word.to_le_bytes()[..chunk.len()]);
        }
    }
}

impl Kernel {
    pub(super) fn process_id(&self) -> u32 {
        if self.owns_process { std::process::id() } else { PROCESS }
    }

    /// The real and the effective user, and the real and the effective group.
    pub fn ids(&self) -> [u32; 4] {
        #[cfg(unix)]
        if self.owns_process {
            use rustix::process::{getegid, geteuid, getgid, getuid};
            return [getuid().as_raw(), geteuid().as_raw(), getgid().as_raw(), getegid().as_raw()];
        }
        [USER; 4]
    }
}

impl Call<'_> {
    pub(super) fn random_bytes(&mut self, buffer: u32, length: u32, flags: u32) -> Outcome {
        if flags > 7 {
            return Err(EINVAL.into());
        }
        let count = self.memory.fill(Address(buffer), length as usize, |room| {
            self.kernel.entropy.fill(room);
            if room.is_empty() && length != 0 { Err(EFAULT) } else { Ok(room.len()) }
        });
        Ok(count? as u32)
    }

    pub(super) fn tell_system_name(&mut self, address: u32) -> Outcome {
        let mut fields = ["Linux", "mariner", "6.1.0", "mariner", "mips", "(none)"].map(Vec::from);
        #[cfg(unix)]
        if self.kernel.owns_process {
            fields[1] = rustix::system::uname().nodename().to_bytes().iter().copied().take(64).collect();
        }
        fields.iter_mut().for_each(|field| field.resize(65, 0));
        self.put(address, &fields.concat())
    }

    /// `sysinfo`, for one process with two gigabytes free.
    pub(super) fn tell_system_information(&mut self, address: u32) -> Outcome {
        let (unit, total, uptime) = (1 << 12, 1 << 19, self.now(CLOCK_MONOTONIC)?.as_secs() as u32);
        let record = self.record().words(&[uptime, 0, 0, 0, total, total, 0, 0, 0, 0]).half(1).half(0);
        self.put(address, &record.words(&[0, 0, unit, 0, 0]))
    }

    /// There is one processor.
    pub(super) fn tell_affinity(&mut self, room: u32, address: u32) -> Outcome {
        if room == 0 || !room.is_multiple_of(4) { Err(EINVAL.into()) } else { self.put_words(address, &[1]).map(|_| 4) }
    }

    /// `prctl`.
    pub(super) fn control_process(&mut self, option: u32, address: u32) -> Outcome {
        const PR_SET_NAME: u32 = 15;
        const PR_GET_NAME: u32 = 16;
        match option {
            PR_SET_NAME => {
                let mut name = self.take_path(address)?;
                name.truncate(15);
                self.kernel.thread_name = std::array::from_fn(|index| name.get(index).copied().unwrap_or(0));
                Ok(0)
            }
            PR_GET_NAME => self.put(address, &{ self.kernel.thread_name }),
            _ => Err(EINVAL.into()),
        }
    }
}
