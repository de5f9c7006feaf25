//! The arguments for the bitmap display, the keyboard and sound, which `run` and `build` share.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser};
use mariner_display::portable::{base, size, speed, unit};
use mariner_display::{Bitmap, MARS_SPEED, Mode, Script, Settings, Size, detect};
use mariner_runtime::image::{Address, Image, Program};
use mariner_translator::assemble::Assembled;
use mariner_translator::diagnostic::{Diagnostics, Problem};
use mariner_translator::source::{self, ReadError};

use crate::output;
use crate::printing::{needs_source, wrong_usage};
use crate::settings::one_of;

const MODES: [(&str, Mode); 4] =
    [("auto", Mode::Auto), ("window", Mode::Window), ("terminal", Mode::Terminal), ("none", Mode::None)];

const HEADING: &str = "Display, keyboard and sound";

#[derive(Args)]
pub struct DisplayArgs {
    /// Where to show the bitmap display [default: auto, if the program describes one]
    #[arg(long, value_name = "WHERE", value_parser = one_of(&MODES), help_heading = HEADING)]
    display: Option<Mode>,
    #[command(flatten)]
    devices: Devices,
    /// Press keys at set times, on a virtual clock: a file, or a script such as "500 w, +100 space, 2000 end"
    #[arg(long, value_name = "SCRIPT", value_parser = |it: &str| script(it).map(|keys| (PathBuf::from(it), keys)), help_heading = HEADING)]
    keys: Option<(PathBuf, Script)>,
    /// Save the last frame
    #[arg(long, value_name = "FILE.png", help_heading = HEADING)]
    screenshot: Option<String>,
    /// Save every frame
    #[arg(long, value_name = "FILE.gif", help_heading = HEADING)]
    record: Option<String>,
    /// Save the MIDI notes
    #[arg(long, value_name = "FILE.wav", help_heading = HEADING)]
    audio: Option<String>,
    /// Keep MIDI notes from the speaker
    #[arg(long, help_heading = HEADING)]
    mute: bool,
}

// The settings that a program may also give itself, in a `mariner:` comment.
#[derive(Args, Clone, Copy, Default, PartialEq)]
struct Devices {
    /// The display's width and height in pixels [default: 512x256]
    #[arg(long, value_name = "WxH", value_parser = size, help_heading = HEADING)]
    display_size: Option<Size>,
    /// The pixels that one word of memory paints [default: 1x1]
    #[arg(long, value_name = "WxH", value_parser = unit, help_heading = HEADING)]
    display_unit: Option<Size>,
    /// The address of the first word: a number, or global, gp, static, heap or mmio
    #[arg(long, value_name = "ADDRESS", value_parser = base, help_heading = HEADING)]
    display_base: Option<Address>,
    /// Turn the keyboard and console device on, even without a display
    #[arg(long, help_heading = HEADING)]
    keyboard: bool,
    /// Turn MARS's Digital Lab Sim on, and show it in place of a bitmap
    #[arg(long, conflicts_with_all = ["display_size", "display_unit", "display_base"], help_heading = HEADING)]
    lab: bool,
    /// Run this many instructions a second; `mars` is 2 million
    #[arg(long, value_name = "N", value_parser = speed, help_heading = HEADING)]
    speed: Option<u64>,
}

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Comment {
    #[command(flatten)]
    devices: Devices,
}

impl DisplayArgs {
    /// `None` if the program neither draws, takes keys nor plays notes. The image is made ready for the display.
    pub fn settings(&self, assembled: &mut Assembled) -> Result<Option<Settings>, ExitCode> {
        let image = &mut assembled.image;
        if image.is_executable() {
            let saves = [&self.screenshot, &self.record, &self.audio].iter().any(|file| file.is_some());
            let shows = self.display.is_some_and(|mode| mode != Mode::None) || self.devices != Devices::default();
            return needs_source(image, saves || shows || self.keys.is_some(), "a display or a device").map(|()| None);
        }
        let devices = self.devices.or(commented(&assembled.comment_flags));
        let (bitmap, bitmap_source) = self.bitmap(image, devices).map_err(wrong_usage)?.unzip();
        if bitmap.is_some_and(|bitmap| bitmap.covers_data(image)) {
            image.mark_stores();
        }
        let settings = Settings {
            mode: self.display.unwrap_or_default(),
            bitmap,
            bitmap_source: bitmap_source.unwrap_or_default(),
            keyboard: devices.keyboard,
            // The lab's timer counts instructions, so its programs are written for MARS's speed.
            speed: devices.speed.or(devices.lab.then_some(MARS_SPEED)),
            keys: self.keys.clone().map(|(_, script)| script),
            sound: !self.mute && matches!(&image.program, Program::Mips(program) if detect::plays_notes(program)),
            screenshot: self.screenshot.clone(),
            record: self.record.clone(),
            audio: self.audio.clone(),
        };
        Ok((settings != Settings { mode: settings.mode, ..Settings::default() }).then_some(settings))
    }

    /// The bitmap, if one is wanted, and where its settings came from.
    fn bitmap(&self, image: &Image, devices: Devices) -> Result<Option<(Bitmap, String)>, String> {
        match (devices.lab, &image.program) {
            (true, Program::Marie(_) | Program::Linux(_)) => return Err("`--lab` is for MIPS".into()),
            (true, Program::Mips(_)) => return Ok(Some((Bitmap::LAB, String::new()))),
            (false, _) => {}
        }
        let saves = self.screenshot.is_some() || self.record.is_some();
        if self.display == Some(Mode::None) && !saves {
            return Ok(None);
        }
        let Devices { display_size: size, display_unit: unit, display_base: base, .. } = devices;
        detect::Request { is_wanted: saves || self.display.is_some(), size, unit, base }.resolve(image)
    }

    /// Refuses to save anything, or to write `built`, over the key script or one of `inputs`.
    pub fn check_outputs(&self, built: Option<&Path>, mut inputs: Vec<PathBuf>) -> Result<(), ExitCode> {
        let saved = [&self.screenshot, &self.record, &self.audio].into_iter().flatten().map(Path::new);
        inputs.extend(self.keys.as_ref().map(|(argument, _)| argument.clone()));
        output::check(&Vec::from_iter(saved.chain(built)), &inputs)
    }
}

impl Devices {
    fn or(self, other: Self) -> Self {
        Self {
            display_size: self.display_size.or(other.display_size),
            display_unit: self.display_unit.or(other.display_unit),
            display_base: self.display_base.or(other.display_base),
            keyboard: self.keyboard || other.keyboard,
            lab: self.lab || other.lab,
            speed: self.speed.or(other.speed),
        }
    }
}

/// The settings in the words of `mariner:` comments. Any other flag there is passed over, with a warning.
fn commented(words: &[String]) -> Devices {
    words.chunk_by(|_, next| !next.starts_with("--")).fold(Devices::default(), |devices, flag| {
        let parsed = Comment::try_parse_from(flag).inspect_err(|_| {
            mariner_runtime::say!("warning: a `mariner:` comment cannot set `{}`", flag.join(" ").escape_debug());
        });
        parsed.map_or(devices, |comment| devices.or(comment.devices))
    })
}

fn script(argument: &str) -> Result<Script, String> {
    let is_inline =
        argument.starts_with(|first: char| first.is_ascii_digit() || first == '+') && argument.contains(' ');
    match source::read(argument.as_ref()) {
        Ok(file) => file.text.parse::<Script>().map_err(|error| format!("{argument}:{}:1: {error}", error.line)),
        Err(ReadError::Missing | ReadError::Io(_)) if is_inline => {
            argument.parse::<Script>().map_err(|error| error.to_string())
        }
        Err(ReadError::Empty) => Ok(Script::default()),
        Err(ReadError::Binary(_)) => Err("it is not a text file".into()),
        Err(cause) => {
            let message = Diagnostics::from(Problem::Unreadable { path: argument.into(), cause }).to_string();
            Err(message.trim_start_matches("error: ").trim_end().into())
        }
    }
}
