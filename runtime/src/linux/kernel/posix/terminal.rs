//! The `ioctl` requests of terminals and pipes.

use std::fs::File;
use std::os::fd::AsRawFd;

use libc::tcflag_t;

use super::checked;
use crate::linux::kernel::descriptors::TCGETS;
use crate::linux::kernel::errno::{EINVAL, ENOTTY};
use crate::linux::kernel::{Call, Outcome};

const TCSBRK: u32 = 0x5405;
const TCXONC: u32 = 0x5406;
const TCFLSH: u32 = 0x5407;
/// `TCSETSW` and `TCSETSF` follow it.
const TCSETS: u32 = 0x540e;
/// The same four with the speeds as numbers.
const TCGETS2: u32 = 0x4030_542a;
const TCSETS2: u32 = 0x8030_542b;
const FIONREAD: u32 = 0x467f;
const TIOCGWINSZ: u32 = 0x4008_7468;
const TIOCSWINSZ: u32 = 0x8008_7467;
const TIOCGPGRP: u32 = 0x4004_7477;
const TIOCSPGRP: u32 = 0x8004_7476;
const TIOCGSID: u32 = 0x7416;
const TIOCNOTTY: u32 = 0x5471;
const TIOCSCTTY: u32 = 0x5480;
#[cfg(target_os = "linux")]
const TIOCGPTN: u32 = 0x4004_5430;
#[cfg(target_os = "linux")]
const TIOCSPTLCK: u32 = 0x8004_5431;

/// For the input, output, control and local modes: the guest's bits that can differ from the host's, with those.
#[rustfmt::skip]
const MODES: [&[(u32, tcflag_t)]; 4] = {
    use libc::*;
    [
        &[(1, IGNBRK), (2, BRKINT), (4, IGNPAR), (8, PARMRK), (0x10, INPCK), (0x20, ISTRIP), (0x40, INLCR),
          (0x80, IGNCR), (0x100, ICRNL), (0x400, IXON), (0x800, IXANY), (0x1000, IXOFF), (0x2000, IMAXBEL)],
        &[(1, OPOST), (4, ONLCR), (8, OCRNL), (0x10, ONOCR), (0x20, ONLRET)],
        &[(0x10, CS6), (0x20, CS7), (0x40, CSTOPB), (0x80, CREAD), (0x100, PARENB), (0x200, PARODD), (0x400, HUPCL),
          (0x800, CLOCAL)],
        &[(1, ISIG), (2, ICANON), (8, ECHO), (0x10, ECHOE), (0x20, ECHOK), (0x40, ECHONL), (0x80, NOFLSH),
          (0x100, IEXTEN), (0x200, ECHOCTL), (0x400, ECHOPRT), (0x800, ECHOKE), (0x2000, FLUSHO), (0x8000, TOSTOP)],
    ]
};

/// The place of each control character in the guest's structure, and in the host's.
#[rustfmt::skip]
const CHARACTERS: [(usize, usize); 16] = {
    use libc::*;
    [(0, VINTR), (1, VQUIT), (2, VERASE), (3, VKILL), (4, VMIN), (5, VTIME), (6, VEOL2), (8, VSTART), (9, VSTOP),
     (10, VSUSP), (12, VREPRINT), (13, VDISCARD), (14, VWERASE), (15, VLNEXT), (16, VEOF), (17, VEOL)]
};

/// Moves each listed bit from its first place to its second. On Linux all others mean the same on both sides, and pass;
/// elsewhere they stay as they are in `before`.
fn translate(bits: u64, before: u64, listed: impl Iterator<Item = (u64, u64)> + Clone) -> u64 {
    let (sources, targets) = listed.clone().fold((0, 0), |all, (from, to)| (all.0 | from, all.1 | to));
    let others = if cfg!(target_os = "linux") { bits & !sources } else { before } & !targets;
    listed.filter(|(from, _)| bits & from != 0).fold(others, |all, (_, to)| all | to)
}

fn modes(settings: &mut libc::termios) -> impl Iterator<Item = (&mut tcflag_t, &[(u32, tcflag_t)])> {
    [&mut settings.c_iflag, &mut settings.c_oflag, &mut settings.c_cflag, &mut settings.c_lflag].into_iter().zip(MODES)
}

#[allow(clippy::useless_conversion, reason = "the width of a mode differs by system")]
impl Call<'_> {
    pub(in crate::linux::kernel) fn control_terminal(&mut self, file: &File, request: u32, address: u32) -> Outcome {
        let descriptor = file.as_raw_fd();
        let choice = |choices: &[i32]| choices.get(address as usize).copied().ok_or(EINVAL);
        // SAFETY: each call is given what its request takes: a number, or a pointer to a value of the right type.
        unsafe {
            let result = match request {
                FIONREAD => return self.put_words(address, &[rustix::io::ioctl_fionread(file)? as u32]),
                TCGETS | TCGETS2 => return self.tell_terminal(file, address, request == TCGETS2),
                TIOCGWINSZ => {
                    let size = rustix::termios::tcgetwinsize(file)?;
                    let fields = [size.ws_row, size.ws_col, size.ws_xpixel, size.ws_ypixel];
                    return self
                        .put(address, &fields.into_iter().fold(self.record(), |record, field| record.half(field)));
                }
                _ if !self.kernel.owns_process => return Err(ENOTTY.into()),
                _ if let when @ 0..3 = request.wrapping_sub(TCSETS).min(request.wrapping_sub(TCSETS2)) => {
                    return self.set_terminal(file, address, when);
                }
                TIOCSWINSZ => {
                    let mut fields = self.take(address, 8)?;
                    let size: [u16; 4] = std::array::from_fn(|_| fields.half());
                    libc::ioctl(descriptor, libc::TIOCSWINSZ, &size)
                }
                TIOCGPGRP => return self.put_words(address, &[checked(libc::tcgetpgrp(descriptor))? as u32]),
                TIOCGSID => return self.put_words(address, &[checked(libc::tcgetsid(descriptor))? as u32]),
                TIOCSPGRP => libc::tcsetpgrp(descriptor, self.take(address, 4)?.word() as i32),
                TIOCSCTTY => libc::ioctl(descriptor, libc::TIOCSCTTY as _, address as usize),
                TIOCNOTTY => libc::ioctl(descriptor, libc::TIOCNOTTY as _),
                TCSBRK if address == 0 => libc::tcsendbreak(descriptor, 0),
                TCSBRK => libc::tcdrain(descriptor),
                TCXONC => libc::tcflow(descriptor, choice(&[libc::TCOOFF, libc::TCOON, libc::TCIOFF, libc::TCION])?),
                TCFLSH => libc::tcflush(descriptor, choice(&[libc::TCIFLUSH, libc::TCOFLUSH, libc::TCIOFLUSH])?),
                #[cfg(target_os = "linux")]
                TIOCGPTN => {
                    let mut number = 0u32;
                    checked(libc::ioctl(descriptor, libc::TIOCGPTN, &raw mut number))?;
                    return self.put_words(address, &[number]);
                }
                #[cfg(target_os = "linux")]
                TIOCSPTLCK => libc::ioctl(descriptor, libc::TIOCSPTLCK, &self.take(address, 4)?.word()),
                _ => return Err(ENOTTY.into()),
            };
            checked(result).map(|_| 0)
        }
    }

    fn tell_terminal(&mut self, file: &File, address: u32, with_speeds: bool) -> Outcome {
        let (mut settings, mut record, mut characters) = (settings_of(file)?, self.record(), [0; 23]);
        for (bits, listed) in modes(&mut settings) {
            record = record.word(translate(
                (*bits).into(),
                0,
                listed.iter().map(|&(guest, host)| (host.into(), guest.into())),
            ) as u32);
        }
        CHARACTERS.into_iter().for_each(|(guest, host)| characters[guest] = settings.c_cc[host]);
        record = record.zeros(1).bytes(&characters);
        if with_speeds {
            let settings = rustix::termios::tcgetattr(file)?;
            record = record.words(&[settings.input_speed(), settings.output_speed()]);
        }
        self.put(address, &record)
    }

    fn set_terminal(&mut self, file: &File, address: u32, when: u32) -> Outcome {
        let (mut settings, mut fields) = (settings_of(file)?, self.take(address, 40)?);
        for (bits, listed) in modes(&mut settings) {
            let listed = listed.iter().map(|&(guest, host)| (guest.into(), host.into()));
            *bits = translate(fields.word().into(), (*bits).into(), listed) as tcflag_t;
        }
        let characters: [u8; 23] = fields.skip(1).bytes();
        CHARACTERS.into_iter().for_each(|(guest, host)| settings.c_cc[host] = characters[guest]);
        let when = [libc::TCSANOW, libc::TCSADRAIN, libc::TCSAFLUSH][when as usize];
        // SAFETY: this only reads the settings.
        checked(unsafe { libc::tcsetattr(file.as_raw_fd(), when, &settings) }).map(|_| 0)
    }
}

fn settings_of(file: &File) -> Outcome<libc::termios> {
    // SAFETY: all zeros is a valid `termios`, and the call only writes to it.
    unsafe {
        let mut settings = std::mem::zeroed();
        checked(libc::tcgetattr(file.as_raw_fd(), &mut settings)).map(|_| settings)
    }
}
