//! Sound through waveOut, which every Windows has.

use std::collections::VecDeque;
use std::time::{Duration, Instant};
use std::{ptr, thread};

use windows_sys::Win32::Media::Audio::{
    CALLBACK_NULL, HWAVEOUT, WAVE_FORMAT_PCM, WAVE_MAPPER, WAVEFORMATEX, WAVEHDR, WHDR_DONE, waveOutClose, waveOutOpen,
    waveOutPrepareHeader, waveOutReset, waveOutUnprepareHeader, waveOutWrite,
};

const HEADER_BYTES: u32 = size_of::<WAVEHDR>() as u32;
const MOST_QUEUED: usize = 8;
/// A device that plays nothing for this long has gone.
const TIMEOUT: Duration = Duration::from_secs(2);

pub struct Speaker {
    device: HWAVEOUT,
    /// Each header is a leaked box, for the device writes to it. It points at the samples beside it.
    queued: VecDeque<(*mut WAVEHDR, Vec<i16>)>,
}

impl Speaker {
    /// Opens one channel of `rate` samples a second.
    pub fn open(rate: u32) -> Option<Self> {
        let format = WAVEFORMATEX {
            wFormatTag: WAVE_FORMAT_PCM as u16,
            nChannels: 1,
            nSamplesPerSec: rate,
            nAvgBytesPerSec: 2 * rate,
            nBlockAlign: 2,
            wBitsPerSample: 16,
            cbSize: 0,
        };
        let mut device = ptr::null_mut();
        // SAFETY: both variables outlive the call.
        let status = unsafe { waveOutOpen(&mut device, WAVE_MAPPER, &format, 0, 0, CALLBACK_NULL) };
        (status == 0).then(|| Self { device, queued: VecDeque::new() })
    }

    /// Waits until the device has taken the samples, and says whether it still works.
    pub fn play(&mut self, samples: &[i16]) -> bool {
        if self.queued.len() == MOST_QUEUED && !self.retire_oldest() {
            return false;
        }
        let mut samples = samples.to_vec();
        let (start, length) = (samples.as_mut_ptr().cast(), size_of_val(&samples[..]) as u32);
        let header = Box::into_raw(Box::new(WAVEHDR { lpData: start, dwBufferLength: length, ..Default::default() }));
        self.queued.push_back((header, samples));
        // SAFETY: the device is open, and the header and its samples stay in place until it has done with them.
        unsafe {
            waveOutPrepareHeader(self.device, header, HEADER_BYTES) == 0
                && waveOutWrite(self.device, header, HEADER_BYTES) == 0
        }
    }

    /// Waits until the oldest block has been played, and frees it. Says whether there was one, and it was.
    fn retire_oldest(&mut self) -> bool {
        let (Some(&(header, _)), start) = (self.queued.front(), Instant::now()) else { return false };
        // SAFETY: the header is live, and its box aligns it. The device sets this flag when it has done with it.
        while unsafe { (&raw const (*header).dwFlags).read_volatile() } & WHDR_DONE == 0 {
            if start.elapsed() > TIMEOUT {
                return false;
            }
            thread::sleep(Duration::from_millis(2));
        }
        self.free_oldest();
        true
    }

    /// The device must have done with it.
    fn free_oldest(&mut self) {
        if let Some((header, _samples)) = self.queued.pop_front() {
            // SAFETY: the header came from a box, and nothing else now refers to it.
            unsafe {
                waveOutUnprepareHeader(self.device, header, HEADER_BYTES);
                drop(Box::from_raw(header));
            }
        }
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        while self.retire_oldest() {}
        // SAFETY: the device is open. This has it give back every block.
        unsafe { waveOutReset(self.device) };
        (0..self.queued.len()).for_each(|_| self.free_oldest());
        // SAFETY: the device is not used again.
        unsafe { waveOutClose(self.device) };
    }
}
