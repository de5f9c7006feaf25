//! Where frames are shown.

mod terminal;
mod window;
#[cfg(all(unix, not(target_os = "macos")))]
mod x11;

use std::sync::Arc;

use mariner_runtime::image::Image;
use mariner_runtime::{Ending, say};

use crate::desktop::link::Link;
use crate::{Mode, Panel, Settings};
use terminal::Terminal;
use window::Window;

pub(crate) enum Screen {
    None,
    Window(Box<Window>),
    Terminal(Terminal),
}

impl Screen {
    /// Also tells the user which settings the display has. `auto` falls back from a window to the terminal.
    pub fn open(image: &Image, settings: &Settings, link: &Arc<Link>) -> Result<Self, Ending> {
        let mode = settings.choose_mode();
        let Some(panel) = settings.panel.filter(|_| mode != Mode::None || settings.saves_pictures()) else {
            return Ok(Self::None);
        };
        let title = image.source_map.files.first().map_or("mariner", |file| &file.name);
        let screen = match mode {
            Mode::Window => match Window::open(title, panel, Arc::clone(link)) {
                Ok(window) => Self::Window(Box::new(window)),
                Err(_) if settings.mode == Mode::Auto => Self::Terminal(Terminal::open(panel)),
                Err(error) => {
                    return Err(Ending::DisplayFailed(format!(
                        "cannot open a window ({error}); try `--display terminal`"
                    )));
                }
            },
            Mode::Terminal => Self::Terminal(Terminal::open(panel)),
            Mode::Auto | Mode::None => Self::None,
        };
        match panel {
            Panel::Lab => say!("display: the Digital Lab Sim; 0 to 9 and a to f hold a key down, and space lets go"),
            Panel::Bitmap(bitmap) => say!("display: {bitmap} ({})", settings.bitmap_source),
        }
        Ok(screen)
    }

    pub fn mode(&self) -> Mode {
        match self {
            Self::None => Mode::None,
            Self::Window(_) => Mode::Window,
            Self::Terminal(_) => Mode::Terminal,
        }
    }

    /// Shows the latest frame, and passes on what the user has done.
    pub fn serve(&mut self, link: &Link) {
        let frame = link.lock().frame.take();
        let ending = match self {
            Self::None => None,
            Self::Window(window) => window.serve(frame),
            Self::Terminal(terminal) => terminal.serve(frame).err().map(Ending::of_output_error),
        };
        ending.into_iter().for_each(|ending| link.quit(ending));
    }
}
