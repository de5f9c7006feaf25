//! What the terminal can show.

use std::io::{self, IsTerminal};

/// Whether messages on standard error should be coloured.
pub fn messages_have_colour() -> bool {
    let declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stderr().is_terminal() && !declined && !dumb && understands_escapes()
}

/// Whether the program's output and our messages appear on one screen.
pub fn shares_screen() -> bool {
    io::stdout().is_terminal() && io::stderr().is_terminal()
}

#[cfg(unix)]
fn understands_escapes() -> bool {
    true
}

/// A Windows console takes escape sequences only once it is asked to.
#[cfg(windows)]
fn understands_escapes() -> bool {
    use std::os::windows::io::{AsRawHandle, RawHandle};

    const ENABLE_VIRTUAL_TERMINAL_PROCESSING: u32 = 4;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetConsoleMode(console: RawHandle, mode: *mut u32) -> i32;
        fn SetConsoleMode(console: RawHandle, mode: u32) -> i32;
    }

    let (console, mut mode) = (io::stderr().as_raw_handle(), 0);
    // SAFETY: the handle is the process's own standard error, and `mode` outlives the call.
    unsafe {
        GetConsoleMode(console, &mut mode) != 0
            && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0
    }
}
