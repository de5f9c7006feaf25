//! Writes notes, as they come, to a WAV file of one 16-bit channel.

use std::fs::File;
use std::io::BufWriter;
use std::time::Duration;

use hound::{SampleFormat, WavSpec, WavWriter};
use mariner_runtime::host::Note;

use crate::synthesiser::{RATE, Synthesiser, samples_in};

/// An hour. On a virtual clock a program can sleep for years.
const MOST_SAMPLES: u64 = 3600 * RATE as u64;

pub struct Wav {
    file: WavWriter<BufWriter<File>>,
    synthesiser: Synthesiser,
}

impl Wav {
    pub fn create(path: &str) -> hound::Result<Self> {
        let format = WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
        Ok(Self { file: WavWriter::create(path, format)?, synthesiser: Synthesiser::default() })
    }

    pub fn play(&mut self, note: Note, time: Duration) -> hound::Result<()> {
        self.write_until(samples_in(time)).map(|()| self.synthesiser.start(note))
    }

    pub fn finish(mut self) -> hound::Result<()> {
        self.write_until(u64::from(self.file.len()) + self.synthesiser.remaining())?;
        self.file.finalize()
    }

    fn write_until(&mut self, samples: u64) -> hound::Result<()> {
        let written = self.file.len().into();
        (written..samples.min(MOST_SAMPLES)).try_for_each(|_| self.file.write_sample(self.synthesiser.next_sample()))
    }
}
