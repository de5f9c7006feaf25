//! What the user asked of the display, as plain data that an executable can carry.

use std::io::{self, IsTerminal};

use mariner_runtime::platform::terminal;
use serde::{Deserialize, Serialize};

use crate::{Bitmap, Panel, Script};

/// About how many instructions MARS runs in a second.
pub const MARS_SPEED: u64 = 2_000_000;

/// Where frames are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Auto,
    Window,
    Terminal,
    None,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub mode: Mode,
    /// `None` for a program that draws nothing.
    pub panel: Option<Panel>,
    /// Where the bitmap's settings came from, to tell the user.
    pub bitmap_source: String,
    /// Turns the keyboard device on even without a display.
    pub keyboard: bool,
    /// Instructions a second.
    pub speed: Option<u64>,
    pub keys: Option<Script>,
    /// Whether notes go to the speaker.
    pub sound: bool,
    pub screenshot: Option<String>,
    pub record: Option<String>,
    pub audio: Option<String>,
}

impl Settings {
    /// Whether the keyboard device or the Digital Lab Sim is on in any run with these settings.
    pub fn may_use_keyboard(&self) -> bool {
        self.uses_keyboard(self.mode) || self.has_lab()
    }

    /// Whether a run here and now needs anything of this crate.
    pub fn has_effect(&self) -> bool {
        let mode = self.choose_mode();
        let has_device = self.keyboard || self.sound || self.has_lab();
        mode != Mode::None || self.is_unattended(mode) || has_device || self.speed.is_some()
    }

    pub(crate) fn has_lab(&self) -> bool {
        self.panel == Some(Panel::Lab)
    }

    pub fn bitmap(&self) -> Option<Bitmap> {
        if let Some(Panel::Bitmap(bitmap)) = self.panel { Some(bitmap) } else { None }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("settings are plain data")
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    /// Settles `Auto` by looking at where the process runs.
    pub(crate) fn choose_mode(&self) -> Mode {
        match self.mode {
            _ if self.panel.is_none() => Mode::None,
            Mode::Auto if self.keys.is_some() || !io::stdout().is_terminal() => Mode::None,
            Mode::Auto if terminal::has_window_system() => Mode::Window,
            Mode::Auto => Mode::Terminal,
            chosen => chosen,
        }
    }

    pub(crate) fn saves_pictures(&self) -> bool {
        self.screenshot.is_some() || self.record.is_some()
    }

    /// Whether nobody watches the run, which then takes place on a virtual clock.
    pub(crate) fn is_unattended(&self, mode: Mode) -> bool {
        let saves = self.saves_pictures() || self.audio.is_some();
        mode == Mode::None && (self.keys.is_some() || saves && !self.keyboard)
    }

    pub(crate) fn uses_keyboard(&self, mode: Mode) -> bool {
        // A bitmap that lies over the device's words leaves no room for it.
        let has_display = self.bitmap().is_some_and(|bitmap| bitmap.base.0 < 0xffff_0000);
        self.keyboard || self.keys.is_some() || has_display && (mode != Mode::None || self.saves_pictures())
    }
}
