//! The arguments for the bitmap display, the keyboard and sound, which `run` and `build` share.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use mariner_assembler::assemble::{Assembled, each_flag, one_of};
use mariner_assembler::diagnostic::{Diagnostics, Problem};
use mariner_assembler::source::{self, ReadError};
use mariner_display::{Devices, HEADING, Mode, Panel, Script, Settings, detect};
use mariner_runtime::image::{Image, Program};

use crate::output;
use crate::printing::{needs_source, wrong_usage};

const MODES: [(&str, Mode); 4] =
    [("auto", Mode::Auto), ("window", Mode::Window), ("terminal", Mode::Terminal), ("none", Mode::None)];

#[derive(Args)]
pub struct DisplayArgs {
    /// Where to show the bitmap display [default: auto, if the program describes one]
    #[arg(long, value_name = "WHERE", value_parser = one_of(&MODES), help_heading = HEADING)]
    display: Option<Mode>,
    #[command(flatten)]
    devices: Devices,
    /// Press keys at set times, on a virtual clock: a file, or a script such as "500 w, +100 space, 2000 end"
    #[arg(long, value_name = "SCRIPT", value_parser = keys, help_heading = HEADING)]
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
        let (panel, bitmap_source) = self.panel(image, devices).map_err(wrong_usage)?.unzip();
        if matches!(panel, Some(Panel::Bitmap(bitmap)) if bitmap.covers_data(image)) {
            image.mark_stores();
        }
        let settings = Settings {
            mode: self.display.unwrap_or_default(),
            panel,
            bitmap_source: bitmap_source.unwrap_or_default(),
            keyboard: devices.keyboard,
            speed: devices.speed(),
            keys: self.keys.clone().map(|(_, script)| script),
            sound: !self.mute && matches!(&image.program, Program::Mips(program) if detect::plays_notes(program)),
            screenshot: self.screenshot.clone(),
            record: self.record.clone(),
            audio: self.audio.clone(),
        };
        Ok((settings != Settings { mode: settings.mode, ..Settings::default() }).then_some(settings))
    }

    /// What to show, if anything, and where a bitmap's settings came from.
    fn panel(&self, image: &Image, devices: Devices) -> Result<Option<(Panel, String)>, String> {
        match (devices.lab, &image.program) {
            (true, Program::Marie(_) | Program::Linux(_)) => return Err("`--lab` is for MIPS".into()),
            (true, Program::Mips(_)) => return Ok(Some((Panel::Lab, String::new()))),
            (false, _) => {}
        }
        let saves = self.screenshot.is_some() || self.record.is_some();
        if self.display == Some(Mode::None) && !saves {
            return Ok(None);
        }
        let bitmap = devices.request(saves || self.display.is_some()).resolve(image)?;
        Ok(bitmap.map(|(bitmap, source)| (Panel::Bitmap(bitmap), source)))
    }

    /// Refuses to save anything, or to write `built`, over the key script or one of `inputs`.
    pub fn check_outputs(&self, built: Option<&Path>, mut inputs: Vec<PathBuf>) -> Result<(), ExitCode> {
        let saved = [&self.screenshot, &self.record, &self.audio].into_iter().flatten().map(Path::new);
        inputs.extend(self.keys.as_ref().map(|(argument, _)| argument.clone()));
        output::check(&Vec::from_iter(saved.chain(built)), &inputs)
    }
}

/// The settings in the words of `mariner:` comments. Any other flag there is passed over, with a warning.
fn commented(words: &[String]) -> Devices {
    let (mut devices, mut refused) = (Devices::default(), Vec::new());
    for (flag, parsed) in each_flag(words) {
        match parsed {
            Ok(parsed) => devices = devices.or(parsed),
            Err(_) => refused.extend_from_slice(flag),
        }
    }
    for flag in refused.chunk_by(|_, next| !next.starts_with("--")) {
        mariner_runtime::say!("warning: a `mariner:` comment cannot set `{}`", flag.join(" ").escape_debug());
    }
    devices
}

/// The script, with the file that it may have come from.
fn keys(argument: &str) -> Result<(PathBuf, Script), String> {
    script(argument).map(|script| (argument.into(), script))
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
