//! Saves frames as an animated GIF, each as the rectangle that changed.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::time::Duration;

use gif::EncodingError;

use crate::picture::channels;
use crate::{Picture, Size};

/// In hundredths of a second. Viewers slow a shorter frame down.
const SHORTEST_FRAME: u64 = 2;

/// How long the last frame stays before the animation repeats.
const CLOSING_PAUSE: Duration = Duration::from_secs(1);

/// How hard to look for a palette when a frame has over 256 colours: from 1, the slowest, to 30.
const QUANTISER_SPEED: i32 = 10;

pub(crate) struct Recording {
    encoder: gif::Encoder<BufWriter<File>>,
    written: Option<Picture>,
    /// The frame whose length is not known yet, and its start in hundredths of a second.
    pending: (Picture, u64),
}

impl Recording {
    pub fn create(path: &str, size: Size) -> Result<Self, EncodingError> {
        let file = BufWriter::new(File::create(path)?);
        let mut encoder = gif::Encoder::new(file, size.width as u16, size.height as u16, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, written: None, pending: (Picture::black(size), 0) })
    }

    pub fn add(&mut self, picture: Picture, time: Duration) -> Result<(), EncodingError> {
        let (now, start) = (time.as_millis() as u64 / 10, self.pending.1);
        if now < start + SHORTEST_FRAME {
            self.pending.0 = picture;
            return Ok(());
        }
        let (finished, _) = std::mem::replace(&mut self.pending, (picture, now));
        let (columns, rows) = changed_area(self.written.as_ref(), &finished);
        let pixels = rows.clone().flat_map(|y| &finished.row(y)[columns.clone()]);
        let bytes: Vec<u8> = pixels.copied().flat_map(channels).collect();
        let mut frame = gif::Frame::from_rgb_speed(columns.len() as u16, rows.len() as u16, &bytes, QUANTISER_SPEED);
        (frame.left, frame.top) = (columns.start as u16, rows.start as u16);
        frame.delay = u16::try_from(now - start).unwrap_or(u16::MAX);
        self.written = Some(finished);
        self.encoder.write_frame(&frame)
    }

    pub fn finish(mut self, time: Duration) -> Result<(), EncodingError> {
        self.add(Picture::black(Size::new(0, 0)), time + CLOSING_PAUSE)?;
        Ok(self.encoder.into_inner()?.flush()?)
    }
}

/// The columns and rows that hold every difference. It is never empty.
fn changed_area(before: Option<&Picture>, after: &Picture) -> (Range<usize>, Range<usize>) {
    let (width, height) = (after.size.width as usize, after.size.height as usize);
    let Some(before) = before else { return (0..width, 0..height) };
    let changes = (0..after.pixels.len()).filter(|&index| before.pixels[index] != after.pixels[index]);
    let areas = changes.map(|index| (index % width..index % width + 1, index / width..index / width + 1));
    let join = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
    areas.reduce(|a, b| (join(a.0, b.0), join(a.1, b.1))).unwrap_or((0..1, 0..1))
}
