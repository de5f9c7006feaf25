//! The calls that move bytes through a descriptor, or move its offset or its end.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::PoisonError;
use std::time::Duration;

use super::descriptors::{Description, Kind};
use super::errno::{EAGAIN, EBADF, EFAULT, EINTR, EINVAL, EISDIR, EPIPE, ESPIPE};
use super::flags::{O_APPEND, O_NONBLOCK};
use super::handle::{read_at, write_at};
use super::info::SI_USER;
use super::{Call, Failure, Outcome};
use crate::Signal;
use crate::image::Address;
use crate::linux::pages::{READ, WRITE};

/// Linux moves no more in one call.
const LONGEST_TRANSFER: usize = 0x7fff_f000;
const MOST_BUFFERS: u32 = 1024;
/// How much one call copies from a descriptor to another. The caller asks again for the rest.
const LONGEST_COPY: u32 = 1 << 20;

/// An address and a length.
type Buffer = [u32; 2];

fn position(at: Option<i64>) -> Outcome<Option<u64>> {
    Ok(at.map(u64::try_from).transpose().or(Err(EINVAL))?)
}

impl Call<'_> {
    /// A vector of `iovec`.
    pub(super) fn buffers(&self, vector: u32, count: u32) -> Outcome<Vec<Buffer>> {
        let mut reader = if count <= MOST_BUFFERS { self.take(vector, 8 * count as usize)? } else { Err(EINVAL)? };
        let buffers: Vec<Buffer> = (0..count).map(|_| reader.words()).collect();
        if buffers.iter().any(|&[_, length]| length > i32::MAX as u32) { Err(EINVAL.into()) } else { Ok(buffers) }
    }

    /// The buffers, up to the first byte that cannot be touched with that right. That must not be the very first.
    fn usable(&self, buffers: &[Buffer], right: u8) -> Outcome<Vec<(Address, usize)>> {
        let (mut usable, mut room) = (Vec::new(), LONGEST_TRANSFER);
        for &[address, length] in buffers.iter().filter(|&&[_, length]| length != 0) {
            let reached = self.memory.reach(Address(address), room.min(length as usize), right);
            usable.push((Address(address), reached));
            room -= reached;
            if reached < length as usize {
                return if room == LONGEST_TRANSFER { Err(EFAULT.into()) } else { Ok(usable) };
            }
        }
        Ok(usable)
    }

    /// Repeats a call of the host's for a hosted guest that would block, while its timers and its deadline run on.
    pub(super) fn patiently<T>(
        &mut self,
        blocks: bool,
        mut attempt: impl FnMut(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        loop {
            match attempt(self) {
                Err(Failure::Error(EAGAIN)) if blocks && !self.kernel.owns_process => {}
                outcome => return outcome,
            }
            match self.wait(Some(Duration::from_millis(10))) {
                Err(Failure::Error(EINTR)) => return Err(Failure::Interrupted),
                waited => waited?,
            }
        }
    }

    pub(super) fn read(&mut self, descriptor: u32, buffers: &[Buffer], at: Option<i64>) -> Outcome {
        let (description, at) = (self.description(descriptor)?, position(at)?);
        let buffers = self.usable(buffers, WRITE)?;
        if let ([(address, length)], Some(file), true) = (&buffers[..], description.file(), description.can_read()) {
            let count = self.patiently(description.flags() & O_NONBLOCK == 0, |call| {
                Ok(call.memory.fill(*address, *length, |room| read_file(file, room, at))?)
            });
            return Ok(count? as u32);
        }
        let bytes = self.read_bytes(&description, buffers.iter().map(|(_, length)| length).sum(), at)?;
        let mut rest = &bytes[..];
        for (address, length) in buffers {
            self.put(address.0, rest.split_off(..length.min(rest.len())).unwrap_or_default())?;
        }
        Ok(bytes.len() as u32)
    }

    pub(super) fn read_bytes(&mut self, description: &Description, most: usize, at: Option<u64>) -> Outcome<Vec<u8>> {
        match &description.kind {
            _ if !description.can_read() => Err(EBADF.into()),
            Kind::Stream(_) if at.is_some() => Err(ESPIPE.into()),
            Kind::Stream(_) => {
                self.host.await_input(|bytes| most == 0 || !bytes.is_empty())?;
                Ok(self.host.read_bytes(most)?)
            }
            Kind::Null => Ok(Vec::new()),
            Kind::Zero => Ok(vec![0; most]),
            Kind::Random => {
                let mut bytes = vec![0; most];
                self.kernel.entropy.fill(&mut bytes);
                Ok(bytes)
            }
            Kind::Host(handle) => {
                let (file, mut bytes) = (handle.file().ok_or(EISDIR)?, vec![0; most]);
                let count =
                    self.patiently(description.flags() & O_NONBLOCK == 0, |_| Ok(read_file(file, &mut bytes, at)?))?;
                bytes.truncate(count);
                Ok(bytes)
            }
        }
    }

    pub(super) fn write(&mut self, descriptor: u32, buffers: &[Buffer], at: Option<i64>) -> Outcome {
        let (description, at) = (self.description(descriptor)?, position(at)?);
        let buffers = self.usable(buffers, READ)?;
        let mut pieces = buffers.iter().filter_map(|&(address, length)| self.memory.copy_out(address, length));
        // Several buffers go out in one write, which other writers then cannot split.
        let mut bytes = pieces.next().unwrap_or_default();
        pieces.for_each(|piece| bytes.to_mut().extend_from_slice(&piece));
        // The host's kernel can take the guest's memory as it lies, unless the write must be counted or repeated.
        if let (Some(file), true) = (description.file(), self.kernel.owns_process) {
            let written = write_file(file, &bytes, at).map(|count| (count, bytes[..count].last().copied()));
            return self.after_write(&description, written.map_err(Failure::from));
        }
        let bytes = bytes.into_owned();
        self.write_bytes(&description, &bytes, at)
    }

    fn write_bytes(&mut self, description: &Description, bytes: &[u8], at: Option<u64>) -> Outcome {
        match &description.kind {
            _ if !description.can_write() => return Err(EBADF.into()),
            Kind::Stream(_) if at.is_some() => return Err(ESPIPE.into()),
            // The program has a buffer of its own, and has chosen to write now.
            Kind::Stream(1) => self.host.print(bytes).and_then(|()| self.host.flush())?,
            Kind::Stream(_) => self.host.print_error(bytes)?,
            Kind::Null | Kind::Zero | Kind::Random => {}
            Kind::Host(handle) => {
                let file = handle.file().ok_or(EISDIR)?;
                self.charge_write(description, file, bytes.len() as u64, at)?;
                let written =
                    self.patiently(description.flags() & O_NONBLOCK == 0, |_| Ok(write_file(file, bytes, at)?));
                return self.after_write(description, written.map(|count| (count, bytes[..count].last().copied())));
            }
        }
        Ok(bytes.len() as u32)
    }

    /// Takes the number of bytes that were written to a file of the host's, and the last of them.
    fn after_write(&mut self, description: &Description, written: Outcome<(usize, Option<u8>)>) -> Outcome {
        match written {
            Err(Failure::Error(EPIPE)) => _ = self.raise(Signal::PIPE, SI_USER, 0),
            #[cfg(unix)]
            Ok((_, Some(last))) if description.standard == Some(1) => self.host.note_printed(last),
            _ => _ = description,
        }
        written.map(|(count, _)| count as u32)
    }

    /// A write past the end of a file also pays for the hole that it leaves.
    fn charge_write(
        &mut self,
        description: &Description,
        mut file: &File,
        length: u64,
        at: Option<u64>,
    ) -> Outcome<()> {
        let metadata = file.metadata()?;
        if metadata.is_file() && length > 0 {
            let start =
                if description.flags() & O_APPEND != 0 { 0 } else { at.map_or_else(|| file.stream_position(), Ok)? };
            self.host.files.charge(start.saturating_sub(metadata.len()).saturating_add(length))?;
        }
        Ok(())
    }

    /// `sendfile`. Each end is a descriptor, and the address of an offset of `width` bytes, or else 0 for its own.
    pub(super) fn copy(&mut self, from: (u32, u32), to: (u32, u32), length: u32, width: usize) -> Outcome {
        let (source, sink) = (self.description(from.0)?, self.description(to.0)?);
        let offset = |address| match (address, width) {
            (0, _) => Ok(None),
            (_, 4) => position(Some((self.take(address, 4)?.word() as i32).into())),
            _ => position(Some(self.take(address, 8)?.long() as i64)),
        };
        let (from_offset, to_offset) = (offset(from.1)?, offset(to.1)?);
        // What the sink does not take must stay unread, so the source has to be a file.
        let mut file = source.file().filter(|it| it.metadata().is_ok_and(|it| it.is_file())).ok_or(EINVAL)?;
        let start = from_offset.map_or_else(|| file.stream_position(), Ok)?;
        let bytes = self.read_bytes(&source, length.min(LONGEST_COPY) as usize, Some(start))?;
        let count = self.write_bytes(&sink, &bytes, to_offset)?;
        if from_offset.is_none() {
            file.seek(SeekFrom::Start(start + u64::from(count)))?;
        }
        for (address, offset) in [(from.1, from_offset), (to.1, to_offset)] {
            let end = offset.unwrap_or(0) + u64::from(count);
            self.put_if_asked(
                address,
                &if width == 4 { self.record().word(end as u32) } else { self.record().long(end) },
            )?;
        }
        Ok(count)
    }

    pub(super) fn copy_range(&mut self, from: (u32, u32), to: (u32, u32), length: u32, flags: u32) -> Outcome {
        match self.description(to.0)?.flags() & O_APPEND {
            _ if flags != 0 => Err(EINVAL.into()),
            0 => self.copy(from, to, length, 8),
            _ => Err(EBADF.into()),
        }
    }

    pub(super) fn seek(&mut self, descriptor: u32, offset: i64, whence: u32) -> Outcome<u64> {
        let description = self.description(descriptor)?;
        let handle = match &description.kind {
            Kind::Stream(_) => return Err(ESPIPE.into()),
            Kind::Null | Kind::Zero | Kind::Random => return Ok(0),
            Kind::Host(handle) => handle,
        };
        let mut listing = description.listing.lock().unwrap_or_else(PoisonError::into_inner);
        // A folder's offset counts its entries, which are read afresh from 0.
        if !listing.entries.is_empty() || handle.file().is_none() {
            let position = if whence == 1 { offset.saturating_add(listing.position as i64) } else { offset };
            listing.position = position.try_into().ok().filter(|_| whence < 2).ok_or(EINVAL)?;
            if position == 0 {
                listing.entries.clear();
            }
            return Ok(position as u64);
        }
        Ok(handle.seek(offset, whence)?)
    }

    pub(super) fn truncate(&mut self, descriptor: u32, length: i64) -> Outcome {
        let description = self.description(descriptor)?;
        self.set_length(description.file().filter(|_| description.can_write()).ok_or(EINVAL)?, length)
    }

    pub(super) fn set_length(&mut self, file: &File, length: i64) -> Outcome {
        let (length, before) = (u64::try_from(length).or(Err(EINVAL))?, file.metadata()?.len());
        self.host.files.charge(length.saturating_sub(before))?;
        file.set_len(length)?;
        if length < before {
            self.memory.doubt_files();
        }
        Ok(0)
    }

    pub(super) fn synchronise(&mut self, descriptor: u32, synchronise: fn(&File) -> io::Result<()>) -> Outcome {
        synchronise(self.description(descriptor)?.file().ok_or(EINVAL)?)?;
        Ok(0)
    }
}

fn read_file(mut file: &File, room: &mut [u8], at: Option<u64>) -> io::Result<usize> {
    if let Some(at) = at { read_at(file, room, at) } else { file.read(room) }
}

fn write_file(mut file: &File, bytes: &[u8], at: Option<u64>) -> io::Result<usize> {
    if let Some(at) = at { write_at(file, bytes, at) } else { file.write(bytes) }
}
