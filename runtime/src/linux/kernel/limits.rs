//! Limits on resources. Those on memory and descriptors are applied here; the host applies the rest.

use super::errno::{EINVAL, EPERM, ESRCH};
use super::{Call, Outcome};

pub const RLIMIT_DATA: u32 = 2;
pub const RLIMIT_STACK: u32 = 3;
pub const RLIMIT_CORE: u32 = 4;
pub const RLIMIT_NOFILE: u32 = 5;
pub const RLIMIT_AS: u32 = 6;
pub const APPLIED_HERE: [u32; 4] = [RLIMIT_DATA, RLIMIT_STACK, RLIMIT_NOFILE, RLIMIT_AS];

/// What the older calls have for no limit, and for any that is higher.
const NARROW_INFINITY: u64 = 0x7fff_ffff;

/// The soft limit and the hard one, with `u64::MAX` for none.
pub type Limit = [u64; 2];

pub struct Limits(pub [Limit; 16]);

impl Default for Limits {
    fn default() -> Self {
        let mut limits = [[u64::MAX; 2]; 16];
        limits[RLIMIT_STACK as usize][0] = 8 << 20;
        limits[RLIMIT_CORE as usize][0] = 0;
        limits[RLIMIT_NOFILE as usize] = [256; 2];
        Self(limits)
    }
}

impl Limits {
    pub fn soft(&self, resource: u32) -> u64 {
        self.0[resource as usize][0]
    }

    /// Linux takes a soft limit of 0 on data to stop only `brk`.
    pub fn on_mapped_data(&self) -> u64 {
        let [soft, hard] = self.0[RLIMIT_DATA as usize];
        if soft == 0 { hard } else { soft }
    }
}

impl Call<'_> {
    /// Gives the limit as it was.
    fn limit(&mut self, resource: u32, new: Option<Limit>) -> Outcome<Limit> {
        let old = *self.kernel.limits.0.get(resource as usize).ok_or(EINVAL)?;
        if new.is_some_and(|[soft, hard]| soft > hard) {
            return Err(EINVAL.into());
        }
        #[cfg(unix)]
        if self.kernel.owns_process && !APPLIED_HERE.contains(&resource) {
            return super::posix::exchange_limit(resource, new);
        }
        let Some(new) = new.filter(|&new| new != old) else { return Ok(old) };
        // No core is ever written, so any limit on that holds. A hosted guest's other limits could not be applied.
        let may_raise = self.kernel.ids()[1] == 0 && resource != RLIMIT_NOFILE;
        if new[1] > old[1] && !may_raise || !APPLIED_HERE.contains(&resource) && resource != RLIMIT_CORE {
            return Err(EPERM.into());
        }
        self.kernel.limits.0[resource as usize] = new;
        if resource == RLIMIT_STACK && new[0] != old[0] {
            self.apply_stack_limit().inspect_err(|_| self.kernel.limits.0[resource as usize] = old)?;
        }
        Ok(old)
    }

    pub(super) fn tell_limit(&mut self, resource: u32, address: u32) -> Outcome {
        let limit = self.limit(resource, None)?;
        self.put_words(address, &limit.map(|it| it.min(NARROW_INFINITY) as u32))
    }

    pub(super) fn take_limit(&mut self, resource: u32, address: u32) -> Outcome {
        let new = self.take_words(address)?.map(u64::from).map(|it| if it >= NARROW_INFINITY { u64::MAX } else { it });
        self.limit(resource, Some(new)).map(|_| 0)
    }

    /// `prlimit64`.
    pub(super) fn exchange_limit(&mut self, process: u32, resource: u32, new: u32, old: u32) -> Outcome {
        if process != 0 && process != self.kernel.process_id() {
            return Err(if self.kernel.owns_process { EPERM } else { ESRCH }.into());
        }
        let new = if new == 0 { None } else { Some(self.take(new, 16).map(|mut it| [it.long(), it.long()])?) };
        let [soft, hard] = self.limit(resource, new)?;
        self.put_if_asked(old, &self.record().long(soft).long(hard))
    }
}
