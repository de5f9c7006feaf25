//! System V's message queues, semaphores and shared memory, which are the host's. Their flags and commands have the
//! same numbers on every Linux, and only the structures differ.

use std::mem;

use super::checked;
use super::timers::timespec;
use crate::image::Address;
use crate::linux::kernel::errno::{EFAULT, EINTR, EINVAL, ENODEV};
use crate::linux::kernel::numbers::Number;
use crate::linux::kernel::time::Form;
use crate::linux::kernel::{Call, Failure, Outcome, Record};
use crate::linux::pages::{PAGE_BYTES, READ, SHARED, WRITE, addresses};

/// The C library sets this in each command, to ask for the structures with wide fields.
const IPC_64: u32 = 0x100;
const PERMISSION_BYTES: usize = 36;

/// The high and the low word of a time.
fn halves(time: libc::time_t) -> (u32, u32) {
    ((time >> 32) as u32, time as u32)
}

/// These calls are never begun again after a handler.
fn unrestarted<T>(outcome: Outcome<T>) -> Outcome<T> {
    outcome.map_err(|failure| if let Failure::Interrupted = failure { EINTR.into() } else { failure })
}

impl Call<'_> {
    pub(super) fn dispatch_ipc(&mut self, call: Number, [a, b, c, d, e, f]: [u32; 6]) -> Option<Outcome> {
        let id = |result| checked(result).map(|id: i32| id as u32);
        Some(match call {
            // SAFETY: this takes only numbers.
            Number::msgget => id(unsafe { libc::msgget(a as i32, b as i32) }),
            // SAFETY: this takes only numbers.
            Number::semget => id(unsafe { libc::semget(a as i32, b as i32, c as i32) }),
            // SAFETY: this takes only numbers.
            Number::shmget => id(unsafe { libc::shmget(a as i32, b as usize, c as i32) }),
            Number::msgsnd => unrestarted(self.send_message(a, b, c, d)),
            Number::msgrcv => unrestarted(self.receive_message(a, [b, c], d, e)),
            Number::msgctl => self.control_queue(a as i32, (b & !IPC_64) as i32, c),
            Number::semtimedop_time64 => unrestarted(self.operate_semaphores(a, [b, c], (d, Form::Wide))),
            Number::semctl => self.control_semaphores(a as i32, b as i32, (c & !IPC_64) as i32, d),
            Number::shmat => self.attach(a as i32, b, c as i32),
            Number::shmdt => self.detach(a),
            Number::shmctl => self.control_segment(a as i32, (b & !IPC_64) as i32, c),
            // The older call that stands for them all.
            Number::ipc => {
                let mut pass =
                    |call, arguments: [u32; 5]| self.dispatch_ipc(call, std::array::from_fn(|it| arguments[it % 5]));
                match a & 0xffff {
                    1 => unrestarted(self.operate_semaphores(b, [e, c], (0, Form::Nanoseconds))),
                    2 => pass(Number::semget, [b, c, d, 0, 0])?,
                    3 => self
                        .take_words(e)
                        .and_then(|[it]| self.control_semaphores(b as i32, c as i32, (d & !IPC_64) as i32, it)),
                    4 => unrestarted(self.operate_semaphores(b, [e, c], (f, Form::Nanoseconds))),
                    11 => pass(Number::msgsnd, [b, e, c, d, 0])?,
                    12 if a >> 16 != 0 => pass(Number::msgrcv, [b, e, c, f, d])?,
                    12 => unrestarted(
                        self.take_words(e).and_then(|[buffer, kind]| self.receive_message(b, [buffer, c], kind, d)),
                    ),
                    13 => pass(Number::msgget, [b, c, 0, 0, 0])?,
                    14 => pass(Number::msgctl, [b, c, e, 0, 0])?,
                    21 => self.attach(b as i32, e, c as i32).and_then(|address| self.put_words(d, &[address])),
                    22 => self.detach(e),
                    23 => pass(Number::shmget, [b, c, d, 0, 0])?,
                    24 => pass(Number::shmctl, [b, c, e, 0, 0])?,
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    fn write_permissions(&self, it: &libc::ipc_perm) -> Record {
        self.record()
            .words(&[it.__key as u32, it.uid, it.gid, it.cuid, it.cgid, it.mode as u32])
            .half(it.__seq)
            .zeros(10)
    }

    fn take_permissions(&self, address: u32, permissions: &mut libc::ipc_perm) -> Outcome<()> {
        let [_, user, group, _, _, mode] = self.take_words(address)?;
        (permissions.uid, permissions.gid, permissions.mode) = (user, group, mode as _);
        Ok(())
    }

    fn send_message(&mut self, queue: u32, address: u32, length: u32, flags: u32) -> Outcome {
        let [kind] = self.take_words(address)?;
        let text = self.memory.copy_out(Address(address).offset(4), length as usize).ok_or(EFAULT)?;
        let message = [&i64::from(kind as i32).to_ne_bytes()[..], &text].concat();
        // SAFETY: the message is a `long` and then that many bytes.
        checked(unsafe { libc::msgsnd(queue as i32, message.as_ptr().cast(), text.len(), flags as i32) }).map(|_| 0)
    }

    fn receive_message(&mut self, queue: u32, [address, room]: [u32; 2], kind: u32, flags: u32) -> Outcome {
        let room = usize::try_from(room as i32).or(Err(EINVAL))?;
        let mut message = vec![0u8; 8 + room];
        // SAFETY: the buffer has room for a `long` and then that many bytes.
        let length = checked(unsafe {
            libc::msgrcv(queue as i32, message.as_mut_ptr().cast(), room, (kind as i32).into(), flags as i32)
        })?;
        let kind = i64::from_ne_bytes(message.as_chunks().0[0]);
        self.put(address, &self.record().word(kind as u32).bytes(&message[8..][..length as usize]))
            .map(|_| length as u32)
    }

    fn control_queue(&mut self, queue: i32, command: i32, address: u32) -> Outcome {
        // SAFETY: all zeros is a valid `msqid_ds`.
        let mut it: libc::msqid_ds = unsafe { mem::zeroed() };
        match command {
            libc::IPC_SET => {
                self.take_permissions(address, &mut it.msg_perm)?;
                it.msg_qbytes = self.take(address, 72)?.skip(PERMISSION_BYTES + 32).word().into();
            }
            libc::IPC_RMID | libc::IPC_STAT => {}
            _ => return Err(EINVAL.into()),
        }
        // SAFETY: these commands take a `msqid_ds`.
        checked(unsafe { libc::msgctl(queue, command, &mut it) })?;
        // Each time is two words in the order of a 64-bit number, but is not aligned as one.
        let times = [it.msg_stime, it.msg_rtime, it.msg_ctime].into_iter();
        let record = times.fold(self.write_permissions(&it.msg_perm), |record, time| record.long(time as u64));
        let counts = [
            it.__msg_cbytes as u32,
            it.msg_qnum as u32,
            it.msg_qbytes as u32,
            it.msg_lspid as u32,
            it.msg_lrpid as u32,
        ];
        if command == libc::IPC_STAT { self.put(address, &record.words(&counts).zeros(8)) } else { Ok(0) }
    }

    fn operate_semaphores(&mut self, set: u32, [address, count]: [u32; 2], timeout: (u32, Form)) -> Outcome {
        let mut fields = self.take(address, 6 * count.min(u16::MAX.into()) as usize)?;
        let operations: Vec<[u16; 3]> =
            (0..count.min(u16::MAX.into())).map(|_| std::array::from_fn(|_| fields.half())).collect();
        let timeout = self.take_timeout(timeout.0, timeout.1)?.map(timespec);
        let timeout = timeout.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
        // SAFETY: a `sembuf` is three shorts, and the time is valid or null.
        checked(unsafe { libc::syscall(libc::SYS_semtimedop, set, operations.as_ptr(), operations.len(), timeout) })
            .map(|_| 0)
    }

    fn control_semaphores(&mut self, set: i32, number: i32, command: i32, argument: u32) -> Outcome {
        // SAFETY: all zeros is a valid `semid_ds`. Each command is given what it takes: a number, a `semid_ds`, or a
        // short for each semaphore of the set.
        unsafe {
            let mut it: libc::semid_ds = mem::zeroed();
            let result = match command {
                libc::IPC_RMID | libc::GETPID | libc::GETVAL | libc::GETNCNT | libc::GETZCNT | libc::SETVAL => {
                    libc::semctl(set, number, command, argument as usize)
                }
                libc::IPC_SET => self
                    .take_permissions(argument, &mut it.sem_perm)
                    .map(|()| libc::semctl(set, 0, command, &raw mut it))?,
                libc::IPC_STAT => {
                    checked(libc::semctl(set, 0, command, &raw mut it))?;
                    let [operated, changed] = [it.sem_otime, it.sem_ctime].map(halves);
                    let fields = [operated.1, changed.1, it.sem_nsems as u32, operated.0, changed.0];
                    return self.put(argument, &self.write_permissions(&it.sem_perm).words(&fields));
                }
                libc::GETALL | libc::SETALL => {
                    checked(libc::semctl(set, 0, libc::IPC_STAT, &raw mut it))?;
                    let mut fields = self.take(argument, 2 * it.sem_nsems as usize)?;
                    let mut values: Vec<u16> = (0..it.sem_nsems).map(|_| fields.half()).collect();
                    checked(libc::semctl(set, 0, command, values.as_mut_ptr()))?;
                    let record = values.into_iter().fold(self.record(), Record::half);
                    return if command == libc::GETALL { self.put(argument, &record) } else { Ok(0) };
                }
                _ => return Err(EINVAL.into()),
            };
            Ok(checked(result)? as u32)
        }
    }

    fn control_segment(&mut self, segment: i32, command: i32, address: u32) -> Outcome {
        // SAFETY: all zeros is a valid `shmid_ds`.
        let mut it: libc::shmid_ds = unsafe { mem::zeroed() };
        match command {
            libc::IPC_SET => self.take_permissions(address, &mut it.shm_perm)?,
            libc::IPC_RMID | libc::IPC_STAT | libc::SHM_LOCK | libc::SHM_UNLOCK => {}
            _ => return Err(EINVAL.into()),
        }
        // SAFETY: these commands take a `shmid_ds`.
        checked(unsafe { libc::shmctl(segment, command, &mut it) })?;
        let times = [it.shm_atime, it.shm_dtime, it.shm_ctime].map(halves);
        let record = self.write_permissions(&it.shm_perm).word(it.shm_segsz as u32).words(&times.map(|(_, low)| low));
        let record = record.words(&[it.shm_cpid as u32, it.shm_lpid as u32, it.shm_nattch as u32]);
        let record = times.into_iter().fold(record, |record, (high, _)| record.half(high as u16)).half(0);
        if command == libc::IPC_STAT { self.put(address, &record) } else { Ok(0) }
    }

    fn attach(&mut self, segment: i32, address: u32, flags: i32) -> Outcome {
        // SAFETY: all zeros is a valid `shmid_ds`, and the call only writes to it.
        let size = unsafe {
            let mut it: libc::shmid_ds = mem::zeroed();
            checked(libc::shmctl(segment, libc::IPC_STAT, &mut it)).map(|_| it.shm_segsz)?
        };
        let pages = self.find_room(address, size.try_into().or(Err(EINVAL))?)?;
        if address != 0 && address != pages.start * PAGE_BYTES {
            return Err(EINVAL.into());
        }
        let (start, _) = self.memory.reservation().ok_or(ENODEV)?.pages(addresses(&pages));
        // SAFETY: the pages are closed and as long as the segment, so nothing borrows what it replaces.
        let attached = unsafe { libc::shmat(segment, start.cast(), flags & libc::SHM_RDONLY | libc::SHM_REMAP) };
        checked(attached.addr() as isize)?;
        self.memory.protect(pages.clone(), if flags & libc::SHM_RDONLY == 0 { READ | WRITE } else { READ })?;
        self.memory.mark(pages.clone(), SHARED);
        self.kernel.posix.segments.push(pages.clone());
        Ok(pages.start * PAGE_BYTES)
    }

    /// To map over a segment detaches it.
    fn detach(&mut self, address: u32) -> Outcome {
        let segments = &mut self.kernel.posix.segments;
        let pages =
            segments.swap_remove(segments.iter().position(|it| it.start * PAGE_BYTES == address).ok_or(EINVAL)?);
        self.free(pages).map(|()| 0)
    }
}
