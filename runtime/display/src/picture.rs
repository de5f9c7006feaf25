//! A frame: a grid of colours, and its form as a PNG file.

use std::io::{self, Cursor};

use crate::Size;

/// No display is larger, so neither is a picture worth reading.
const LARGEST_SIDE: u32 = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub size: Size,
    /// Row by row, each 0xRRGGBB.
    pub pixels: Vec<u32>,
}

impl Picture {
    pub(crate) fn black(size: Size) -> Self {
        Self { size, pixels: vec![0; size.area()] }
    }

    /// Enlarging repeats pixels, and reducing averages them.
    pub(crate) fn resized(&self, size: Size) -> Self {
        let span = |index: u32, from: u32, to: u32| {
            let start = index * from / to;
            start as usize..((index + 1) * from / to).max(start + 1) as usize
        };
        let columns: Vec<_> = (0..size.width).map(|x| span(x, self.size.width, size.width)).collect();
        let mut pixels = Vec::with_capacity(size.area());
        for rows in (0..size.height).map(|y| span(y, self.size.height, size.height)) {
            pixels.extend(columns.iter().map(|columns| match (rows.len(), columns.len()) {
                (1, 1) => self.row(rows.start)[columns.start],
                _ => average(rows.clone().flat_map(|y| &self.row(y)[columns.clone()])),
            }));
        }
        Self { size, pixels }
    }

    pub(crate) fn row(&self, y: usize) -> &[u32] {
        &self.pixels[y * self.size.width as usize..][..self.size.width as usize]
    }

    pub fn to_png(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.width, self.size.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels.iter().copied().flat_map(channels).collect::<Vec<_>>())?;
        writer.finish()?;
        Ok(bytes)
    }

    /// Transparency is ignored.
    pub fn from_png(bytes: &[u8]) -> io::Result<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let size = Size::new(reader.info().width, reader.info().height);
        let length = reader.output_buffer_size().filter(|_| size.width.max(size.height) <= LARGEST_SIDE);
        let mut samples = vec![0; length.ok_or_else(|| io::Error::other("it is larger than any display"))?];
        let per_pixel = reader.next_frame(&mut samples)?.color_type.samples();
        let colour = |pixel: &[u8]| match *pixel {
            [red, green, blue, ..] => u32::from_be_bytes([0, red, green, blue]),
            _ => u32::from(pixel[0]) * 0x01_0101,
        };
        Ok(Self { size, pixels: samples.chunks_exact(per_pixel).map(colour).collect() })
    }
}

/// Red, green and blue.
pub(crate) fn channels(colour: u32) -> [u8; 3] {
    let [_, channels @ ..] = colour.to_be_bytes();
    channels
}

fn average<'a>(colours: impl Iterator<Item = &'a u32>) -> u32 {
    let (mut sums, mut count) = ([0; 3], 0);
    for &colour in colours {
        sums.iter_mut().zip(channels(colour)).for_each(|(sum, channel)| *sum += u32::from(channel));
        count += 1;
    }
    sums.into_iter().fold(0, |colour, sum| colour << 8 | (sum / count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resizing_repeats_or_averages() {
        let picture = Picture { size: Size::new(2, 1), pixels: vec![0xff0000, 0x0000ff] };
        assert_eq!(picture.resized(Size::new(4, 1)).pixels, [0xff0000, 0xff0000, 0x0000ff, 0x0000ff]);
        assert_eq!(picture.resized(Size::new(1, 2)).pixels, [0x7f007f; 2]);
    }

    #[test]
    fn a_picture_comes_back_from_its_png() {
        let picture = Picture { size: Size::new(1, 2), pixels: vec![0x123456, 0xfedcba] };
        assert_eq!(Picture::from_png(&picture.to_png().unwrap()).unwrap(), picture);
    }
}
