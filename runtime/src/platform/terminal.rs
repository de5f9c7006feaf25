//! The terminal: its colours, its size and its keys.

use std::io::{self, IsTerminal, Write};

/// Whether messages on standard error should be coloured.
pub fn messages_have_colour() -> bool {
    let declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stderr().is_terminal() && !declined && !dumb && system::errors_take_escapes()
}

/// Whether the program's output and our messages appear on one screen.
pub fn shares_screen() -> bool {
    io::stdout().is_terminal() && io::stderr().is_terminal()
}

/// Standard output, for any bytes.
pub fn standard_output() -> Box<dyn Write + Send> {
    if cfg!(windows) && io::stdout().is_terminal() { Box::new(WindowsConsole) } else { Box::new(io::stdout()) }
}

/// It refuses what is not UTF-8, where another terminal shows a replacement character.
struct WindowsConsole;

impl Write for WindowsConsole {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write_all(String::from_utf8_lossy(bytes).as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// While this lives, each key reaches standard input at once and is not echoed. Ctrl-C still interrupts.
pub struct InstantKeys(system::Mode);

impl InstantKeys {
    /// `None` if standard input is no terminal.
    pub fn begin() -> Option<Self> {
        system::take_keys_at_once().map(Self)
    }
}

impl Drop for InstantKeys {
    fn drop(&mut self) {
        system::restore_keys(&self.0);
    }
}

/// The columns and rows of the terminal on standard output, which takes escape sequences from then on.
pub fn size() -> Option<(usize, usize)> {
    system::size().filter(|&(columns, rows)| columns > 0 && rows > 0)
}

/// Whether a window would appear in front of the user.
pub fn has_window_system() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(any(windows, target_os = "macos")) { !is_set("SSH_CONNECTION") } else { is_set("DISPLAY") }
}

#[cfg(unix)]
mod system {
    use std::mem::MaybeUninit;

    pub type Mode = libc::termios;

    pub fn errors_take_escapes() -> bool {
        true
    }

    pub fn take_keys_at_once() -> Option<Mode> {
        let mut saved = MaybeUninit::uninit();
        // SAFETY: `tcgetattr` fills `saved` when it succeeds, and only then is it read.
        let saved =
            unsafe { (libc::tcgetattr(libc::STDIN_FILENO, saved.as_mut_ptr()) == 0).then(|| saved.assume_init()) }?;
        let mut mode = saved;
        mode.c_lflag &= !(libc::ICANON | libc::ECHO);
        (mode.c_cc[libc::VMIN], mode.c_cc[libc::VTIME]) = (1, 0);
        // Suspending or quitting from the keyboard would leave the terminal in this mode.
        (mode.c_cc[libc::VSUSP], mode.c_cc[libc::VQUIT]) = (libc::_POSIX_VDISABLE, libc::_POSIX_VDISABLE);
        // SAFETY: `mode` is a whole termios that outlives the call.
        (unsafe { libc::tcsetattr(libc::STDIN_FILENO, libc::TCSANOW, &mode) } == 0).then_some(saved)
    }

    pub fn restore_keys(saved: &Mode) {
        // SAFETY: `saved` is a whole termios that outlives the call.
        unsafe { libc::tcsetattr(libc::STDIN_FILENO, libc::TCSANOW, saved) };
    }

    pub fn size() -> Option<(usize, usize)> {
        let mut size = libc::winsize { ws_row: 0, ws_col: 0, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: this request writes one winsize.
        let status = unsafe { libc::ioctl(libc::STDOUT_FILENO, libc::TIOCGWINSZ, &mut size) };
        (status == 0).then_some((size.ws_col.into(), size.ws_row.into()))
    }
}

#[cfg(windows)]
mod system {
    use std::io;
    use std::os::windows::io::{AsRawHandle, RawHandle};

    pub type Mode = u32;

    const ENABLE_LINE_INPUT: Mode = 2;
    const ENABLE_ECHO_INPUT: Mode = 4;
    const ENABLE_VIRTUAL_TERMINAL_PROCESSING: Mode = 4;

    /// CONSOLE_SCREEN_BUFFER_INFO.
    #[repr(C)]
    #[derive(Default)]
    struct ScreenInfo {
        size: [i16; 2],
        cursor: [i16; 2],
        attributes: u16,
        window: [i16; 4],
        largest_window: [i16; 2],
    }

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetConsoleMode(console: RawHandle, mode: *mut Mode) -> i32;
        fn SetConsoleMode(console: RawHandle, mode: Mode) -> i32;
        fn GetConsoleScreenBufferInfo(console: RawHandle, info: *mut ScreenInfo) -> i32;
    }

    /// Gives the mode as it was.
    fn change_mode(stream: impl AsRawHandle, change: impl FnOnce(Mode) -> Mode) -> Option<Mode> {
        let (console, mut mode) = (stream.as_raw_handle(), 0);
        // SAFETY: the handle is one of the process's standard streams, and `mode` outlives the call.
        unsafe { GetConsoleMode(console, &mut mode) != 0 && SetConsoleMode(console, change(mode)) != 0 }.then_some(mode)
    }

    /// A console takes escape sequences only once it is asked to.
    pub fn errors_take_escapes() -> bool {
        change_mode(io::stderr(), |mode| mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING).is_some()
    }

    pub fn take_keys_at_once() -> Option<Mode> {
        change_mode(io::stdin(), |mode| mode & !(ENABLE_LINE_INPUT | ENABLE_ECHO_INPUT))
    }

    pub fn restore_keys(saved: &Mode) {
        change_mode(io::stdin(), |_| *saved);
    }

    pub fn size() -> Option<(usize, usize)> {
        change_mode(io::stdout(), |mode| mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING)?;
        let mut info = ScreenInfo::default();
        // SAFETY: the handle is the process's standard output, and `info` has the layout that the call fills.
        let status = unsafe { GetConsoleScreenBufferInfo(io::stdout().as_raw_handle(), &mut info) };
        let [left, top, right, bottom] = info.window;
        (status != 0).then_some(((right - left + 1) as usize, (bottom - top + 1) as usize))
    }
}
