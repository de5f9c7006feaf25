//! The terminal: its colours, its size and its keys.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use super::streams::Patient;
use system::Mode;

/// Whether messages on standard error should be coloured.
pub fn messages_have_colour() -> bool {
    let declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    !declined && messages_take_escapes()
}

/// Whether standard error is a terminal that takes escape sequences. One that must first be told to, is.
pub fn messages_take_escapes() -> bool {
    let dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stderr().is_terminal() && !dumb && system::takes_escapes(io::stderr())
}

/// The same for standard output.
pub fn output_takes_escapes() -> bool {
    io::stdout().is_terminal() && system::takes_escapes(io::stdout())
}

/// Whether standard output takes 24-bit colour. A terminal says so in `COLORTERM`, but for Windows's, which all do.
/// tmux converts it for the terminal behind it.
pub fn has_true_colour() -> bool {
    match std::env::var("COLORTERM").unwrap_or_default().as_str() {
        "" => cfg!(windows) || std::env::var_os("TMUX").is_some() || !io::stdout().is_terminal(),
        said => matches!(said, "truecolor" | "24bit"),
    }
}

/// Whether the program's output and our messages appear on one screen.
pub fn shares_screen() -> bool {
    io::stdout().is_terminal() && io::stderr().is_terminal()
}

/// Standard output, for any bytes.
pub fn standard_output() -> Box<dyn Write + Send> {
    if cfg!(windows) && io::stdout().is_terminal() { Box::new(WindowsConsole) } else { Box::new(Patient(io::stdout())) }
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
pub struct InstantKeys(Mode);

impl InstantKeys {
    /// `None` if standard input is no terminal.
    pub fn begin() -> Option<Self> {
        system::take_keys_at_once().inspect(|mode| _ = FIRST_MODE.set(Mode::clone(mode))).map(Self)
    }
}

/// How the terminal was before any [`InstantKeys`].
static FIRST_MODE: OnceLock<Mode> = OnceLock::new();

/// For a signal handler that ends the process, so that nothing will be dropped.
pub(super) fn restore_keys_in_haste() {
    FIRST_MODE.get().into_iter().for_each(system::restore_keys);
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
    use std::io;

    use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex};

    pub type Mode = termios::Termios;

    pub fn takes_escapes(_stream: impl Sized) -> bool {
        true
    }

    pub fn take_keys_at_once() -> Option<Mode> {
        let saved = termios::tcgetattr(io::stdin()).ok()?;
        let mut mode = saved.clone();
        mode.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
        mode.special_codes[SpecialCodeIndex::VMIN] = 1;
        mode.special_codes[SpecialCodeIndex::VTIME] = 0;
        // Suspending or quitting from the keyboard would leave the terminal in this mode.
        mode.special_codes[SpecialCodeIndex::VSUSP] = libc::_POSIX_VDISABLE;
        mode.special_codes[SpecialCodeIndex::VQUIT] = libc::_POSIX_VDISABLE;
        termios::tcsetattr(io::stdin(), OptionalActions::Now, &mode).ok().map(|()| saved)
    }

    pub fn restore_keys(saved: &Mode) {
        // A terminal that has gone away needs no restoring.
        let _ = termios::tcsetattr(rustix::stdio::stdin(), OptionalActions::Now, saved);
    }

    pub fn size() -> Option<(usize, usize)> {
        termios::tcgetwinsize(io::stdout()).ok().map(|size| (size.ws_col.into(), size.ws_row.into()))
    }
}

#[cfg(windows)]
mod system {
    use std::io;
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::System::Console::{
        CONSOLE_MODE, CONSOLE_SCREEN_BUFFER_INFO, ENABLE_ECHO_INPUT, ENABLE_LINE_INPUT,
        ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode, GetConsoleScreenBufferInfo, SetConsoleMode,
    };

    pub type Mode = CONSOLE_MODE;

    /// Gives the mode as it was.
    fn change_mode(stream: impl AsRawHandle, change: impl FnOnce(Mode) -> Mode) -> Option<Mode> {
        let (console, mut mode) = (stream.as_raw_handle(), 0);
        // SAFETY: the handle is one of the process's standard streams, and `mode` outlives the call.
        unsafe { GetConsoleMode(console, &mut mode) != 0 && SetConsoleMode(console, change(mode)) != 0 }.then_some(mode)
    }

    /// A console takes escape sequences only once it is asked to.
    pub fn takes_escapes(stream: impl AsRawHandle) -> bool {
        change_mode(stream, |mode| mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING).is_some()
    }

    pub fn take_keys_at_once() -> Option<Mode> {
        change_mode(io::stdin(), |mode| mode & !(ENABLE_LINE_INPUT | ENABLE_ECHO_INPUT))
    }

    pub fn restore_keys(saved: &Mode) {
        change_mode(io::stdin(), |_| *saved);
    }

    pub fn size() -> Option<(usize, usize)> {
        change_mode(io::stdout(), |mode| mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING)?;
        let mut info = CONSOLE_SCREEN_BUFFER_INFO::default();
        // SAFETY: the handle is the process's standard output, and `info` outlives the call.
        let status = unsafe { GetConsoleScreenBufferInfo(io::stdout().as_raw_handle(), &mut info) };
        let window = info.srWindow;
        (status != 0).then_some(((window.Right - window.Left + 1) as usize, (window.Bottom - window.Top + 1) as usize))
    }
}

/// Elsewhere, as in a browser, there is no terminal.
#[cfg(not(any(unix, windows)))]
mod system {
    #[derive(Clone)]
    pub enum Mode {}

    pub fn takes_escapes(_stream: impl Sized) -> bool {
        false
    }

    pub fn take_keys_at_once() -> Option<Mode> {
        None
    }

    pub fn restore_keys(saved: &Mode) {
        match *saved {}
    }

    pub fn size() -> Option<(usize, usize)> {
        None
    }
}
