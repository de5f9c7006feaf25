//! Plays in a real window, on an X server of the test's own, with real key events.
#![cfg(target_os = "linux")]

use std::ffi::CString;
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use x11_dl::xlib;

use crate::display::with_games;
use crate::engines::Engine;
use crate::support::{Process, Scratch, outcome};
use crate::tools::{eventually, has_tools, printed_by};

struct Desktop<'a> {
    scratch: &'a Scratch,
    display: String,
    window: String,
    program: Process,
    server: Process,
}

/// Also gives the display's name.
fn start_server(scratch: &Scratch, depth: u8) -> (Process, String) {
    let mut server = Command::new("Xvfb");
    let arguments = format!("-displayfd 1 -nolisten tcp -noreset -screen 0 1280x800x{depth} -fbdir");
    server.args(arguments.split(' ')).arg(scratch.path("."));
    let mut server = Process::start(server.stdout(Stdio::piped()).stderr(Stdio::null()));
    let number = BufReader::new(server.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    (server, format!(":{number}"))
}

impl<'a> Desktop<'a> {
    fn start(scratch: &'a Scratch, mut program: Command) -> Self {
        let (server, display) = start_server(scratch, 24);
        // This input method is not running.
        program.env("XMODIFIERS", "@im=fcitx");
        program.env("DISPLAY", &display).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        let program = Process::start(&mut program);
        let mut desktop = Self { scratch, display, window: String::new(), program, server };
        desktop.window = eventually(|| desktop.xdotool("search --onlyvisible --name \\.asm$")).trim().into();
        desktop.xdotool(&format!("windowfocus --sync {}", desktop.window)).unwrap();
        desktop
    }

    fn xdotool(&self, arguments: &str) -> Result<String, String> {
        printed_by(Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display))
    }

    fn press(&self, key: &str) {
        self.xdotool(&format!("key {key}")).unwrap();
    }

    /// Waits until the middle of a unit has that colour, in a grid of so many columns and rows.
    #[track_caller]
    fn wait_for(&self, (column, row): (usize, usize), (columns, rows): (usize, usize), colour: u32) {
        eventually(|| {
            let geometry = self.xdotool(&format!("getwindowgeometry --shell {}", self.window))?;
            let value =
                |name| geometry.lines().find_map(|line| line.strip_prefix(name)?.parse::<usize>().ok()).unwrap();
            let x = value("X=") + value("WIDTH=") * (2 * column + 1) / (2 * columns);
            let y = value("Y=") + value("HEIGHT=") * (2 * row + 1) / (2 * rows);
            let found = pixel(&std::fs::read(self.scratch.path("Xvfb_screen0")).unwrap(), x, y);
            if found == colour { Ok(()) } else { Err(format!("({x}, {y}) is {found:#x}, not {colour:#x}")) }
        });
    }

    /// Asks as a window manager does when the close button is clicked.
    fn close(&self) {
        let (x, name) = (xlib::Xlib::open().unwrap(), CString::new(self.display.as_str()).unwrap());
        // SAFETY: the calls follow Xlib's prototypes, on a connection that is open throughout, with a zeroed event.
        unsafe {
            let display = (x.XOpenDisplay)(name.as_ptr());
            assert!(!display.is_null());
            let mut message: xlib::XClientMessageEvent = std::mem::zeroed();
            (message.type_, message.window, message.format) = (xlib::ClientMessage, self.window.parse().unwrap(), 32);
            message.message_type = (x.XInternAtom)(display, c"WM_PROTOCOLS".as_ptr(), 0);
            message.data.set_long(0, (x.XInternAtom)(display, c"WM_DELETE_WINDOW".as_ptr(), 0) as _);
            (x.XSendEvent)(display, message.window, 0, 0, &mut message.into());
            (x.XCloseDisplay)(display);
        }
    }

    /// The program's status and output.
    #[track_caller]
    fn end(mut self) -> (Option<i32>, String) {
        let status = eventually(|| self.program.try_wait().unwrap().ok_or("the program still runs".into()));
        let mut printed = String::new();
        self.program.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
        (status.code(), printed)
    }
}

/// Reads an X window dump: a header of big-endian words, a colour map, and then the rows.
fn pixel(dump: &[u8], x: usize, y: usize) -> u32 {
    let word = |offset: usize| <[u8; 4]>::try_from(&dump[offset..offset + 4]).unwrap();
    let [header_bytes, row_bytes, colours] = [0, 12, 19].map(|index| u32::from_be_bytes(word(4 * index)) as usize);
    u32::from_ne_bytes(word(header_bytes + 12 * colours + y * row_bytes + 4 * x)) & 0xff_ffff
}

fn on_every_engine(arguments: &str, play: impl Fn(Desktop)) {
    for engine in Engine::ALL.into_iter().filter(|_| has_tools(&["Xvfb", "xdotool"])) {
        let scratch = with_games();
        play(Desktop::start(&scratch, engine.command(&scratch, &format!("--display window {arguments}"))));
    }
}

#[test]
fn snake_is_played_into_the_wall() {
    on_every_engine("snake.asm --mute", |desktop| {
        // The head, and then the crash.
        desktop.wait_for((8, 19), (32, 32), 0xe8ffb0);
        desktop.press("a");
        desktop.wait_for((0, 19), (32, 32), 0xffc83c);
        desktop.press("q");
        let (status, printed) = desktop.end();
        assert!(status == Some(0) && printed.ends_with("Space plays again.\n"), "{status:?} {printed}");
    });
}

#[test]
fn a_polling_loop_sees_each_key_and_the_last_picture_stays_until_the_window_is_closed() {
    on_every_engine("echo.asm", |desktop| {
        for (column, (key, code)) in [("A", 65), ("Return", 10), ("Escape", 27), ("e", 101)].into_iter().enumerate() {
            desktop.press(key);
            desktop.wait_for((column, 0), (8, 2), code << 8);
        }
        desktop.close();
        assert_eq!(desktop.end(), (Some(0), "651027101".into()));
    });
}

#[test]
fn closing_the_window_or_ctrl_c_ends_a_running_program() {
    for status in [0, 130] {
        on_every_engine("echo.asm", |desktop| {
            desktop.wait_for((7, 1), (8, 2), 0xff);
            if status == 0 {
                desktop.close()
            } else {
                desktop.press("ctrl+c")
            }
            assert_eq!(desktop.end().0, Some(status));
        });
    }
}

#[test]
fn a_click_holds_a_key_of_the_lab_and_a_script_with_an_end_leaves_no_window_open() {
    if !has_tools(&["Xvfb", "xdotool"]) {
        return;
    }
    let source = "scan: li $t0, 2\nsb $t0, 0xffff0012\nlbu $a0, 0xffff0014\nbeqz $a0, scan\nli $v0, 1\nsyscall";
    let scratch = Scratch::with(&[("a.asm", source), ("keys", "600000 end")]);
    let desktop =
        Desktop::start(&scratch, Engine::Native.command(&scratch, "a.asm --lab --display window --keys keys"));
    // The button stays down, since a click could fall between two looks at the mouse. This is key 6.
    desktop.xdotool(&format!("mousemove --window {} 452 100 mousedown 1", desktop.window)).unwrap();
    assert_eq!(desktop.end(), (Some(0), "66".into()));
}

#[test]
fn a_shallow_screen_is_refused_with_the_reason() {
    if !has_tools(&["Xvfb"]) {
        return;
    }
    let scratch = with_games();
    let (_server, display) = start_server(&scratch, 16);
    let ended = outcome(Engine::Native.command(&scratch, "echo.asm --display window").env("DISPLAY", display), "");
    assert!(ended.status == 70 && ended.stderr.contains("16 bits deep"), "{ended:?}");
}

/// Xlib then calls `exit`, as macOS does for Cmd-Q.
#[test]
fn a_recording_is_completed_when_the_server_is_lost() {
    if !has_tools(&["Xvfb", "xdotool"]) {
        return;
    }
    let scratch = with_games();
    let arguments = "echo.asm --display window --record a.gif --screenshot a.png";
    let desktop = Desktop::start(&scratch, Engine::Native.command(&scratch, arguments));
    desktop.wait_for((7, 1), (8, 2), 0xff);
    let Desktop { server, mut program, .. } = desktop;
    drop(server);
    eventually(|| program.try_wait().unwrap().ok_or("the program still runs".into()));
    let saved = |name| std::fs::read(scratch.path(name)).unwrap();
    assert!(saved("a.gif").ends_with(b"\0;") && saved("a.png").ends_with(b"IEND\xae\x42\x60\x82"));
}
