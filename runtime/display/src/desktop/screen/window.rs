//! Shows frames in a window, and takes keys from it.

use std::sync::{Arc, Mutex, Once, PoisonError};
use std::time::{Duration, Instant};

use mariner_runtime::Ending;
use mariner_runtime::platform::{process, stopping};
use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, WindowOptions};

use crate::desktop::link::Link;
use crate::keys::{BACKSPACE, CONTROL_C, ESCAPE};
use crate::{Panel, Picture, Size, lab};

/// A new window is the largest whole multiple of the display that fits in this.
const LARGEST_AT_START: Size = Size::new(1100, 720);

/// An unchanged frame is drawn again this often, for a window that was covered.
const REPAINT: Duration = Duration::from_millis(250);

const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

const INTERRUPTED: Ending = Ending::Exit(128 + stopping::INTERRUPT);

pub(crate) struct Window {
    window: minifb::Window,
    link: Arc<Link>,
    was_button_down: bool,
    panel: Panel,
    /// At the display's size.
    picture: Picture,
    /// When the picture was last drawn, and the window's size then.
    drawn: Option<(Instant, (usize, usize))>,
}

impl Window {
    pub fn open(title: &str, panel: Panel, link: Arc<Link>) -> Result<Self, String> {
        #[cfg(all(unix, not(target_os = "macos")))]
        super::x11::prepare()?;
        let Size { width, height } = panel.sizes().0;
        let scale = (LARGEST_AT_START.width / width).min(LARGEST_AT_START.height / height).max(1);
        let options = WindowOptions { resize: true, scale_mode: ScaleMode::AspectRatioStretch, ..Default::default() };
        let mut window = minifb::Window::new(title, (width * scale) as usize, (height * scale) as usize, options)
            .map_err(|error| format!("{error:?}"))?;
        window.set_target_fps(0);
        window.set_input_callback(Box::new(Typing { link: Arc::clone(&link), is_control_down: false }));
        static HOOKED: Once = Once::new();
        HOOKED.call_once(|| process::at_exit(finish_at_exit));
        *SHOWN.lock().unwrap_or_else(PoisonError::into_inner) = Some(Arc::clone(&link));
        Ok(Self { window, link, was_button_down: false, panel, picture: Picture::black(panel.sizes().0), drawn: None })
    }

    /// Gives the ending once the window is closed.
    pub fn serve(&mut self, frame: Option<Picture>) -> Option<Ending> {
        if let Some(frame) = frame {
            (self.picture, self.drawn) = (frame.resized(self.panel.sizes().0), None);
        }
        let size = self.window.get_size();
        if self.drawn.is_some_and(|(time, drawn_size)| time.elapsed() < REPAINT && drawn_size == size) {
            self.window.update();
        } else {
            self.drawn = Some((Instant::now(), size));
            let Size { width, height } = self.picture.size;
            if let Err(error) = self.window.update_with_buffer(&self.picture.pixels, width as usize, height as usize) {
                return Some(Ending::DisplayFailed(format!("cannot draw in the window: {error:?}")));
            }
        }
        if let Some((x, y)) = self.click().filter(|_| self.panel == Panel::Lab) {
            lab::character_at(x, y).into_iter().for_each(|key| self.link.press_keypad(key));
        }
        (!self.window.is_open()).then_some(Ending::Exit(0))
    }

    /// The unit on which the left button has just gone down. The picture is scaled to fit the window, and centred.
    fn click(&mut self) -> Option<(u32, u32)> {
        let is_down = self.window.get_mouse_down(MouseButton::Left);
        let was_down = std::mem::replace(&mut self.was_button_down, is_down);
        if !is_down || was_down {
            return None;
        }
        // minifb reads the pointer before the events, so the position may be older than the press, as with a tap.
        self.window.update();
        let (x, y) = self.window.get_unscaled_mouse_pos(MouseMode::Discard)?;
        let ((width, height), grid) = (self.window.get_size(), self.panel.grid());
        let scale = (width as f32 / grid.width as f32).min(height as f32 / grid.height as f32);
        let unit = |at: f32, room: usize, units: u32| ((at - room as f32 / 2.0) / scale + units as f32 / 2.0) as u32;
        Some((unit(x, width, grid.width), unit(y, height, grid.height)))
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        *SHOWN.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

/// The run that has a window open.
static SHOWN: Mutex<Option<Arc<Link>>> = Mutex::new(None);

/// Lets the run complete its files when the window system calls `exit`: macOS for Cmd-Q, Xlib if its server is lost.
extern "C" fn finish_at_exit() {
    let Some(link) = SHOWN.lock().unwrap_or_else(PoisonError::into_inner).take() else { return };
    link.quit(Ending::Exit(0));
    let start = Instant::now();
    while !link.lock().is_finished && start.elapsed() < EXIT_TIMEOUT {
        std::thread::sleep(Duration::from_millis(10));
    }
}

struct Typing {
    link: Arc<Link>,
    is_control_down: bool,
}

impl InputCallback for Typing {
    fn add_char(&mut self, character: u32) {
        match u8::try_from(character) {
            Ok(CONTROL_C) => self.link.quit(INTERRUPTED),
            Ok(BACKSPACE | b'\t' | b'\r' | ESCAPE) | Err(_) => {}
            Ok(key) => self.link.press(key),
        }
    }

    /// On macOS these keys do not come as characters.
    fn set_key_state(&mut self, key: Key, is_down: bool) {
        match key {
            Key::LeftCtrl | Key::RightCtrl => self.is_control_down = is_down,
            _ if !is_down => {}
            Key::C if self.is_control_down && cfg!(target_os = "macos") => self.link.quit(INTERRUPTED),
            Key::Backspace => self.link.press(BACKSPACE),
            Key::Tab => self.link.press(b'\t'),
            Key::Enter | Key::NumPadEnter => self.link.press(b'\n'),
            Key::Escape => self.link.press(ESCAPE),
            _ => {}
        }
    }
}
