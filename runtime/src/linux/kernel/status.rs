//! What `stat` and its relatives say of a file.

use super::descriptors::{Description, Kind};
use super::errno::{EINVAL, EOVERFLOW};
use super::flags::{S_IFCHR, S_IFIFO};
use super::handle::Status;
use super::identity::USER;
use super::lookup::{AT_EMPTY_PATH, AT_SYMLINK_NOFOLLOW, Target};
use super::{Call, Outcome, Record};

fn encoded([major, minor]: [u32; 2]) -> u32 {
    minor & 0xff | major << 8 | (minor & !0xff) << 12
}

impl Status {
    fn write_short_times(&self, record: Record) -> Record {
        self.times.iter().fold(record, |record, &(seconds, nanoseconds)| record.words(&[seconds as u32, nanoseconds]))
    }

    fn write_ownership(&self, record: Record) -> Record {
        record.words(&[self.mode, self.links]).words(&self.owner).word(encoded(self.special_device))
    }

    pub fn stat(&self, record: Record) -> Outcome<Record> {
        let (inode, size) = (self.inode.try_into().or(Err(EOVERFLOW))?, i32::try_from(self.size).or(Err(EOVERFLOW))?);
        let record = self.write_ownership(record.word(encoded(self.device)).zeros(12).word(inode));
        let record = self.write_short_times(record.zeros(8).word(size as u32).zeros(4));
        Ok(record.words(&[self.block_bytes, self.blocks as u32]).zeros(56))
    }

    pub fn stat64(&self, record: Record) -> Outcome<Record> {
        let record = self.write_ownership(record.word(encoded(self.device)).zeros(12).long(self.inode));
        Ok(self.write_short_times(record.zeros(12).long(self.size)).words(&[self.block_bytes, 0]).long(self.blocks))
    }

    pub fn statx(&self, record: Record) -> Outcome<Record> {
        const STATX_BASIC_STATS: u32 = 0x7ff;
        let record = record.words(&[STATX_BASIC_STATS, self.block_bytes, 0, 0, self.links]).words(&self.owner);
        let record = record.half(self.mode as u16).half(0).long(self.inode).long(self.size).long(self.blocks).long(0);
        let ([accessed, modified, changed], born) = (self.times, (0, 0));
        let time =
            |record: Record, (seconds, nanoseconds): (i64, u32)| record.long(seconds as u64).words(&[nanoseconds, 0]);
        let record = [accessed, born, changed, modified].into_iter().fold(record, time);
        Ok(record.words(&self.special_device).words(&self.device).zeros(112))
    }
}

impl Call<'_> {
    pub(super) fn tell_status(
        &mut self,
        (folder, name): (u32, u32),
        flags: u32,
        address: u32,
        write: fn(&Status, Record) -> Outcome<Record>,
    ) -> Outcome {
        const AT_NO_AUTOMOUNT_AND_SYNC: u32 = 0x800 | 0x6000;
        if flags & !(AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH | AT_NO_AUTOMOUNT_AND_SYNC) != 0 {
            return Err(EINVAL.into());
        }
        let mut status = match self.find(folder, name, flags, true)? {
            Target::Place(place) | Target::Foreign(place) => place.status()?,
            Target::Open(description) => self.status_of(&description)?,
        };
        if !self.kernel.owns_process {
            status.owner = [USER; 2];
        }
        self.put(address, &write(&status, self.record())?)
    }

    pub(super) fn status_of(&self, description: &Description) -> Outcome<Status> {
        let device =
            |minor| Status { special_device: [1, minor], inode: minor.into(), ..Status::made_up(S_IFCHR | 0o666) };
        Ok(match description.kind {
            Kind::Host(ref handle) => handle.status()?,
            Kind::Stream(stream) => {
                let kind = if self.host.surroundings.terminals[stream] { S_IFCHR } else { S_IFIFO };
                Status { inode: 10 + stream as u64, ..Status::made_up(kind | 0o600) }
            }
            Kind::Null => device(3),
            Kind::Zero => device(5),
            Kind::Random => device(9),
        })
    }
}
