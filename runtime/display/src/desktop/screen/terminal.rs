//! Shows frames at the top of a terminal, two pixels to a character. The program's text scrolls below them.

use std::fmt::Write as _;
use std::io::{self, Write};

use mariner_runtime::platform::streams::Patient;
use mariner_runtime::platform::terminal;

use crate::picture::channels;
use crate::{Panel, Picture, Size};

/// The size assumed for output that is no terminal.
const USUAL_SIZE: (usize, usize) = (80, 24);

/// The rows kept for the program's text.
const TEXT_ROWS: usize = 3;

pub(crate) struct Terminal {
    panel: Panel,
    frame: Picture,
    /// The terminal's columns and rows when it was laid out.
    laid_out: (usize, usize),
    /// What is on the screen, if that is known.
    shown: Option<Picture>,
}

impl Terminal {
    pub fn open(panel: Panel) -> Self {
        let mut screen = Self { panel, frame: Picture::black(panel.grid()), laid_out: (0, 0), shown: None };
        // A failure to write comes again with the first frame.
        let _ = screen.serve(None);
        screen
    }

    pub fn serve(&mut self, frame: Option<Picture>) -> io::Result<()> {
        let size = terminal::size().unwrap_or(USUAL_SIZE);
        let fitted = fit(self.panel, size);
        let mut text = String::new();
        if size != self.laid_out {
            // What was on the screen scrolls into its history; from here on only the rows below the picture scroll.
            let (rows, first_text_row) = (size.1, fitted.height.div_ceil(2) + 1);
            let blank = if self.shown.take().is_some() { "\x1b[2J".into() } else { "\n".repeat(rows) };
            let _ = write!(text, "\x1b[?25l{blank}\x1b[{first_text_row};{rows}r\x1b[{first_text_row}H");
            self.laid_out = size;
        } else if frame.is_none() {
            return Ok(());
        }
        if let Some(frame) = frame {
            self.frame = frame;
        }
        let picture = self.frame.resized(fitted);
        text += &changes(self.shown.as_ref(), &picture, terminal::has_true_colour());
        self.shown = Some(picture);
        send(&text)
    }
}

impl Drop for Terminal {
    /// Leaves the last frame in view, with the cursor where the program's text had reached.
    fn drop(&mut self) {
        let _ = send("\x1b7\x1b[r\x1b8\x1b[0m\x1b[?25h");
    }
}

fn send(text: &str) -> io::Result<()> {
    let mut output = Patient(io::stdout().lock());
    output.write_all(text.as_bytes()).and_then(|()| output.flush())
}

/// The largest picture that fits. If there is room, every unit gets the same whole number of pixels.
fn fit(panel: Panel, (columns, rows): (usize, usize)) -> Size {
    let room = Size::new(columns as u32, 2 * rows.saturating_sub(TEXT_ROWS).max(1) as u32);
    let (size, unit) = panel.sizes();
    let side = unit.width.min(unit.height);
    let (width, height) = (size.width / side, size.height / side);
    match (room.width / width).min(room.height / height) {
        0 if room.width * height <= room.height * width => Size::new(room.width, (height * room.width / width).max(1)),
        0 => Size::new((width * room.height / height).max(1), room.height),
        scale => Size::new(width * scale, height * scale),
    }
}

/// The escape sequences that redraw the characters in which `picture` differs from `shown`.
fn changes(shown: Option<&Picture>, picture: &Picture, has_true_colour: bool) -> String {
    let cell = |picture: &Picture, x: usize, row: usize| {
        [2 * row, 2 * row + 1].map(|y| if y < picture.size.height as usize { picture.row(y)[x] } else { 0 })
    };
    let (mut text, mut cursor, mut pen) = (String::from("\x1b7"), None, None);
    for row in 0..picture.size.height.div_ceil(2) as usize {
        for x in 0..picture.size.width as usize {
            let colours = cell(picture, x, row);
            if shown.is_some_and(|shown| cell(shown, x, row) == colours) {
                continue;
            }
            if cursor.replace((x + 1, row)) != Some((x, row)) {
                let _ = write!(text, "\x1b[{};{}H", row + 1, x + 1);
            }
            if pen.replace(colours) != Some(colours) {
                for (layer, [red, green, blue]) in [38, 48].into_iter().zip(colours.map(channels)) {
                    let _ = match has_true_colour {
                        true => write!(text, "\x1b[{layer};2;{red};{green};{blue}m"),
                        false => write!(text, "\x1b[{layer};5;{}m", nearest_of_256([red, green, blue])),
                    };
                }
            }
            text.push('▀');
        }
    }
    text + "\x1b[0m\x1b8"
}

/// In xterm's palette, colours 16 to 231 are a cube and the rest a ramp of greys. The first 16 vary with the theme.
fn nearest_of_256(colour: [u8; 3]) -> u8 {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let nearest_level = |channel: u8| (0..6).min_by_key(|&step| LEVELS[usize::from(step)].abs_diff(channel));
    let steps @ [red, green, blue] = colour.map(|channel| nearest_level(channel).unwrap_or(0));
    let mean = colour.map(u32::from).iter().sum::<u32>() / 3;
    let grey = (mean.saturating_sub(3) / 10).min(23) as u8;
    let error = |other: [u8; 3]| colour.iter().zip(other).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>();
    match error([8 + 10 * grey; 3]) < error(steps.map(|step| LEVELS[usize::from(step)])) {
        true => 232 + grey,
        false => 16 + 36 * red + 6 * green + blue,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Bitmap;

    #[test]
    fn a_picture_is_enlarged_by_whole_numbers_or_else_reduced() {
        let snake = Panel::Bitmap(Bitmap { size: Size::new(256, 256), unit: Size::new(8, 8), ..Bitmap::MARS_DEFAULT });
        assert_eq!(fit(snake, (80, 24)), Size::new(32, 32));
        assert_eq!(fit(snake, (200, 60)), Size::new(96, 96));
        assert_eq!(fit(Panel::Bitmap(Bitmap::MARS_DEFAULT), (80, 24)), Size::new(80, 40));
        assert_eq!(fit(Panel::Bitmap(Bitmap::MARS_DEFAULT), (1, 1)), Size::new(1, 1));
    }

    #[test]
    fn only_changed_characters_are_drawn() {
        let before = Picture::black(Size::new(2, 2));
        let after = Picture { pixels: vec![0, 0xff0000, 0, 0x0000ff], ..before };
        assert_eq!(
            changes(Some(&before), &after, true),
            "\x1b7\x1b[1;2H\x1b[38;2;255;0;0m\x1b[48;2;0;0;255m▀\x1b[0m\x1b8"
        );
        assert_eq!(changes(Some(&before), &after, false), "\x1b7\x1b[1;2H\x1b[38;5;196m\x1b[48;5;21m▀\x1b[0m\x1b8");
    }

    #[test]
    fn a_colour_becomes_the_nearest_in_the_cube_or_among_the_greys() {
        assert_eq!([[0; 3], [255; 3], [127, 128, 130], [250, 130, 10]].map(nearest_of_256), [16, 231, 244, 208]);
    }
}
