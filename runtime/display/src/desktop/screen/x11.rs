//! Steers clear of the two ways in which minifb fails once it has reached an X server. After either, it frees the
//! screen's own graphics context twice, and the process dies.

use std::{env, ptr};

/// The error says why no window can be opened.
pub(super) fn prepare() -> Result<(), String> {
    // An input method may not be running, and one that is would keep a game's keys for itself.
    if env::var_os("XMODIFIERS").is_some() {
        // SAFETY: C on another thread could be reading the environment. Replacing a variable that exists changes one
        // pointer and, in glibc, frees nothing. Xlib has no other way to be told.
        unsafe { env::set_var("XMODIFIERS", "@im=none") };
    }
    let xlib = x11_dl::xlib::Xlib::open().map_err(|_| "libX11 is not installed")?;
    // SAFETY: the calls follow Xlib's prototypes, on a connection that is open throughout.
    let depth = unsafe {
        // minifb calls this too, and it must come before any other call.
        (xlib.XInitThreads)();
        let display = (xlib.XOpenDisplay)(ptr::null());
        if display.is_null() {
            return Err("there is no X server to reach".into());
        }
        let depth = (xlib.XDefaultDepth)(display, (xlib.XDefaultScreen)(display));
        (xlib.XCloseDisplay)(display);
        depth
    };
    if depth < 24 { Err(format!("the screen is {depth} bits deep, and 24 are needed")) } else { Ok(()) }
}
