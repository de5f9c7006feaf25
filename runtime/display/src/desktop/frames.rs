//! Takes frames at the moments when they are whole, and hands them to the screen and the recording.

use std::sync::Arc;
use std::time::Duration;

use mariner_runtime::Ending;
use mariner_runtime::host::Video;
use mariner_runtime::mips::Lab;

use crate::canvas::Canvas;
use crate::desktop::link::Link;
use crate::desktop::recording::Recording;
use crate::desktop::saving::cannot_save;
use crate::shutter::{Moment, Shutter};
use crate::{Picture, Settings};

pub(crate) struct Frames {
    link: Arc<Link>,
    canvas: Option<Canvas>,
    recording: Option<(String, Recording)>,
    screenshot: Option<String>,
    /// Whether anything needs frames before the last.
    pub is_watched: bool,
    /// Set by each frame that differs from the one before.
    pub has_changed: bool,
    /// How many such frames there have been since the program last read input.
    pub changes: u32,
    shutter: Shutter,
}

impl Frames {
    pub fn new(link: Arc<Link>, settings: &Settings, has_screen: bool) -> Result<Self, Ending> {
        let recording = settings.record.as_ref().zip(settings.panel).map(|(path, panel)| {
            Recording::create(path, panel.sizes().0)
                .map(|recording| (path.clone(), recording))
                .map_err(cannot_save(path))
        });
        Ok(Self {
            link,
            canvas: settings.panel.map(Canvas::new),
            is_watched: has_screen || recording.is_some(),
            recording: recording.transpose()?,
            screenshot: settings.screenshot.clone(),
            has_changed: false,
            changes: 0,
            shutter: Shutter::default(),
        })
    }

    /// Takes a frame, unless better moments are to be had or the last frame is still new.
    pub fn offer(&mut self, moment: Moment, video: Video, now: Duration) {
        if self.shutter.offer(moment, now) {
            self.take(video, now);
        }
    }

    pub fn show_lab(&mut self, lab: Lab) {
        self.canvas.iter_mut().for_each(|canvas| canvas.lab = lab);
    }

    pub fn note(&mut self, moment: Moment, now: Duration) {
        self.shutter.note(moment, now);
    }

    pub fn last(&self, moment: Moment) -> Option<Duration> {
        self.shutter.last(moment)
    }

    pub fn is_blank(&self) -> bool {
        self.canvas.as_ref().is_none_or(|canvas| canvas.frame.pixels.iter().all(|&pixel| pixel == 0))
    }

    /// Takes the last frame, and completes the files.
    pub fn finish(&mut self, video: Video, now: Duration) -> Result<Option<Picture>, Ending> {
        self.is_watched = true;
        self.take(video, now);
        let picture = self.canvas.as_ref().map(Canvas::picture);
        let screenshot = self.screenshot.as_ref().zip(picture.as_ref()).map_or(Ok(()), |(path, picture)| {
            picture.to_png().and_then(|png| std::fs::write(path, png)).map_err(cannot_save(path))
        });
        let recording =
            self.recording.take().map(|(path, recording)| recording.finish(now).map_err(cannot_save(&path)));
        screenshot.and(recording.transpose()).map(|_| picture)
    }

    pub fn take(&mut self, video: Video, now: Duration) {
        self.shutter.last_taken = Some(now);
        let Some(canvas) = self.canvas.as_mut().filter(|_| self.is_watched) else { return };
        if !canvas.refresh(video) {
            return;
        }
        self.has_changed = true;
        self.changes = self.changes.saturating_add(1);
        self.link.lock().frame = Some(canvas.frame.clone());
        if let Some((path, recording)) = &mut self.recording
            && let Err(error) = recording.add(canvas.picture(), now)
        {
            self.link.quit(cannot_save(path)(error));
        }
    }
}
