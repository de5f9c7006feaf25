//! Sound through ALSA.

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::mem::ManuallyDrop;
use std::ptr;

use libloading::Library;

type Pcm = *mut c_void;

const STREAM_PLAYBACK: c_int = 0;
const FORMAT_S16_LE: c_int = 2;
const ACCESS_RW_INTERLEAVED: c_int = 3;
const LATENCY_MICROSECONDS: c_uint = 60_000;

/// ALSA's default device, which also leads to PulseAudio and PipeWire.
pub struct Speaker {
    pcm: Pcm,
    write: unsafe extern "C" fn(Pcm, *const i16, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int,
    drain: unsafe extern "C" fn(Pcm) -> c_int,
    close: unsafe extern "C" fn(Pcm) -> c_int,
}

/// ALSA would otherwise print several lines about a machine that has no sound card.
extern "C" fn ignore_error() {}

impl Speaker {
    /// Opens one channel of `rate` samples a second.
    pub fn open(rate: u32) -> Option<Self> {
        type SetHandler = unsafe extern "C" fn(extern "C" fn()) -> c_int;
        type Open = unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int;
        type SetUp = unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
        // SAFETY: the types are those of ALSA's pcm.h and error.h, and the library is never unloaded.
        unsafe {
            let alsa = ManuallyDrop::new(Library::new("libasound.so.2").ok()?);
            alsa.get::<SetHandler>(b"snd_lib_error_set_handler").ok()?(ignore_error);
            let (write, recover) = (*alsa.get(b"snd_pcm_writei").ok()?, *alsa.get(b"snd_pcm_recover").ok()?);
            let (drain, close) = (*alsa.get(b"snd_pcm_drain").ok()?, *alsa.get(b"snd_pcm_close").ok()?);
            let (set_up, mut pcm) = (*alsa.get::<SetUp>(b"snd_pcm_set_params").ok()?, ptr::null_mut());
            if alsa.get::<Open>(b"snd_pcm_open").ok()?(&mut pcm, c"default".as_ptr(), STREAM_PLAYBACK, 0) < 0 {
                return None;
            }
            let speaker = Self { pcm, write, recover, drain, close };
            let status = set_up(pcm, FORMAT_S16_LE, ACCESS_RW_INTERLEAVED, 1, rate, 1, LATENCY_MICROSECONDS);
            (status >= 0).then_some(speaker)
        }
    }

    /// Waits until the device has taken the samples, and says whether it still works.
    pub fn play(&mut self, samples: &[i16]) -> bool {
        // SAFETY: the device is open, for one channel of this sample type.
        unsafe {
            let written = (self.write)(self.pcm, samples.as_ptr(), samples.len() as c_ulong);
            written >= 0 || (self.recover)(self.pcm, written as c_int, 1) >= 0
        }
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        // SAFETY: the device is open, and is not used again.
        unsafe {
            (self.drain)(self.pcm);
            (self.close)(self.pcm);
        }
    }
}
