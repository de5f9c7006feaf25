//! `poll` and `select`.

use std::sync::Arc;
use std::time::Duration;

use super::descriptors::Description;
use super::errno::{EBADF, EINVAL};
use super::time::Measure;
use super::{Call, Outcome};

/// These and the bits between them are the same on every Unix.
pub const POLLIN: u16 = 1;
const POLLPRI: u16 = 2;
pub const POLLOUT: u16 = 4;
const POLLERR: u16 = 8;
const POLLHUP: u16 = 0x10;
const POLLNVAL: u16 = 0x20;
const POLLRDNORM: u16 = 0x40;

/// A descriptor, the events that are wanted of it, and those that it has.
pub struct Interest {
    pub description: Option<Arc<Description>>,
    pub wanted: u16,
    pub found: u16,
}

impl Call<'_> {
    /// A negative descriptor is passed over. One of mariner's own is always ready.
    fn interest(&mut self, descriptor: u32, wanted: u16) -> Interest {
        let description = self.description(descriptor).ok();
        let found = match &description {
            None => POLLNVAL * u16::from(descriptor as i32 >= 0),
            Some(open) if cfg!(unix) && open.handle().is_some() => 0,
            Some(open) => {
                wanted
                    & (((POLLIN | POLLRDNORM) * u16::from(open.can_read())) | (POLLOUT * u16::from(open.can_write())))
            }
        };
        Interest { description, wanted, found }
    }

    /// Waits until some descriptor has an event, or the time is over.
    fn await_events(&mut self, interests: &mut [Interest], timeout: Option<Duration>) -> Outcome<()> {
        let has_event = |interests: &[Interest]| interests.iter().any(|interest| interest.found != 0);
        #[cfg(unix)]
        if self.kernel.owns_process {
            return self.wait_on_host(interests, if has_event(interests) { Some(Duration::ZERO) } else { timeout });
        }
        let end = timeout.map(|timeout| self.glance(Measure::Uptime).saturating_add(timeout));
        let between_looks = interests.iter().any(|it| it.description.is_some()).then_some(Duration::from_millis(10));
        loop {
            #[cfg(unix)]
            super::posix::poll(interests, Some(Duration::ZERO), None)?;
            let left = end.map(|end| end.saturating_sub(self.glance(Measure::Uptime)));
            if has_event(interests) || left == Some(Duration::ZERO) {
                return Ok(());
            }
            self.wait(left.into_iter().chain(between_looks).min())?;
        }
    }

    pub(super) fn poll(&mut self, address: u32, count: u32, timeout: Option<Duration>) -> Outcome {
        let mut fields =
            if count <= self.most_descriptors() { self.take(address, 8 * count as usize)? } else { Err(EINVAL)? };
        let asked: Vec<_> = (0..count).map(|_| (fields.word(), fields.half(), fields.half())).collect();
        let mut interests: Vec<_> =
            asked.iter().map(|&(descriptor, wanted, _)| self.interest(descriptor, wanted)).collect();
        self.await_events(&mut interests, timeout)?;
        let answers = asked.iter().zip(&interests);
        self.put(
            address,
            &answers.fold(self.record(), |record, (asked, it)| record.word(asked.0).half(it.wanted).half(it.found)),
        )?;
        Ok(interests.iter().filter(|interest| interest.found != 0).count() as u32)
    }

    /// The sets are those to read, to write, and with exceptional conditions.
    pub(super) fn select(&mut self, count: u32, addresses: [u32; 3], timeout: Option<Duration>) -> Outcome {
        const WANTED: [u16; 3] = [POLLIN, POLLOUT, POLLPRI];
        const COUNTED: [u16; 3] = [POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI];
        let count = if count as i32 >= 0 { count.min(self.most_descriptors().max(1024)) } else { Err(EINVAL)? };
        let (words, mut members, mut interests) = (count.div_ceil(32), Vec::new(), Vec::new());
        for (set, &address) in addresses.iter().enumerate().filter(|(_, address)| **address != 0) {
            let mut fields = self.take(address, 4 * words as usize)?;
            let bits: Vec<u32> = (0..words).map(|_| fields.word()).collect();
            for descriptor in
                (0..count).filter(|descriptor| bits[*descriptor as usize / 32] >> (descriptor % 32) & 1 != 0)
            {
                members.push((set, descriptor));
                interests
                    .push(Some(self.interest(descriptor, WANTED[set])).filter(|it| it.found != POLLNVAL).ok_or(EBADF)?);
            }
        }
        let end = timeout.map(|timeout| self.glance(Measure::Uptime).saturating_add(timeout));
        let mut sets = [(); 3].map(|()| vec![0u32; words as usize]);
        let ready = loop {
            self.await_events(&mut interests, end.map(|end| end.saturating_sub(self.glance(Measure::Uptime))))?;
            let ready =
                members.iter().zip(&interests).filter(|((set, _), interest)| interest.found & COUNTED[*set] != 0);
            let ready = ready
                .map(|(&(set, descriptor), _)| sets[set][descriptor as usize / 32] |= 1 << (descriptor % 32))
                .count();
            if ready > 0 || interests.iter().all(|interest| interest.found == 0) {
                break ready;
            }
            // `poll` also reports a hang-up that the set does not ask for, and would do so again at once.
            for interest in interests.iter_mut().filter(|interest| interest.found != 0) {
                (interest.description, interest.found) = (None, 0);
            }
        };
        for (address, bits) in addresses.into_iter().zip(sets) {
            self.put_if_asked(address, &self.record().words(&bits))?;
        }
        Ok(ready as u32)
    }
}
