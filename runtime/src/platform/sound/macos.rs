//! Sound through an audio queue of AudioToolbox.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use libloading::Library;

type Queue = *mut c_void;

const LINEAR_PCM: u32 = u32::from_be_bytes(*b"lpcm");
const SIGNED_AND_PACKED: u32 = 4 | 8;
const MOST_QUEUED: usize = 8;
/// A device that plays nothing for this long has gone.
const TIMEOUT: Duration = Duration::from_secs(2);

/// `AudioStreamBasicDescription`.
#[repr(C)]
struct Format {
    rate: f64,
    id: u32,
    flags: u32,
    bytes_per_packet: u32,
    frames_per_packet: u32,
    bytes_per_frame: u32,
    channels: u32,
    bits: u32,
    reserved: u32,
}

/// The start of an `AudioQueueBuffer`.
#[repr(C)]
struct Buffer {
    capacity: u32,
    samples: *mut i16,
    length: u32,
}

pub struct Speaker {
    queue: Queue,
    queued: usize,
    is_started: bool,
    /// The addresses of buffers that have been played, and the end by which the queue's thread sends them.
    played: Receiver<usize>,
    _sender: Box<Sender<usize>>,
    allocate: unsafe extern "C" fn(Queue, u32, *mut *mut Buffer) -> i32,
    free: unsafe extern "C" fn(Queue, *mut Buffer) -> i32,
    enqueue: unsafe extern "C" fn(Queue, *mut Buffer, u32, *const c_void) -> i32,
    start: unsafe extern "C" fn(Queue, *const c_void) -> i32,
    dispose: unsafe extern "C" fn(Queue, u8) -> i32,
}

unsafe extern "C" fn on_played(sender: *const Sender<usize>, _: Queue, buffer: *mut Buffer) {
    // SAFETY: the speaker keeps the sender until it has disposed of the queue.
    let _ = unsafe { &*sender }.send(buffer.expose_provenance());
}

impl Speaker {
    /// Opens one channel of `rate` samples a second.
    pub fn open(rate: u32) -> Option<Self> {
        type Callback = unsafe extern "C" fn(*const Sender<usize>, Queue, *mut Buffer);
        type Unused = *const c_void;
        type New =
            unsafe extern "C" fn(*const Format, Callback, *const Sender<usize>, Unused, Unused, u32, *mut Queue) -> i32;
        let format = Format {
            rate: rate.into(),
            id: LINEAR_PCM,
            flags: SIGNED_AND_PACKED,
            bytes_per_packet: 2,
            frames_per_packet: 1,
            bytes_per_frame: 2,
            channels: 1,
            bits: 16,
            reserved: 0,
        };
        let (sender, played) = mpsc::channel();
        let (sender, mut queue) = (Box::new(sender), ptr::null_mut());
        // SAFETY: the types are those of AudioQueue.h, and the library is never unloaded. With no run loop, the queue
        // calls back on a thread of its own.
        unsafe {
            let path = "/System/Library/Frameworks/AudioToolbox.framework/AudioToolbox";
            let toolbox = ManuallyDrop::new(Library::new(path).ok()?);
            let allocate = *toolbox.get(b"AudioQueueAllocateBuffer").ok()?;
            let free = *toolbox.get(b"AudioQueueFreeBuffer").ok()?;
            let enqueue = *toolbox.get(b"AudioQueueEnqueueBuffer").ok()?;
            let (start, dispose) = (*toolbox.get(b"AudioQueueStart").ok()?, *toolbox.get(b"AudioQueueDispose").ok()?);
            let new = toolbox.get::<New>(b"AudioQueueNewOutput").ok()?;
            if new(&format, on_played, &*sender, ptr::null(), ptr::null(), 0, &mut queue) != 0 {
                return None;
            }
            Some(Self {
                queue,
                queued: 0,
                is_started: false,
                played,
                _sender: sender,
                allocate,
                free,
                enqueue,
                start,
                dispose,
            })
        }
    }

    /// Waits until the device has taken the samples, and says whether it still works.
    pub fn play(&mut self, samples: &[i16]) -> bool {
        if self.queued == MOST_QUEUED && !self.retire_oldest() {
            return false;
        }
        let (mut buffer, length) = (ptr::null_mut(), size_of_val(samples) as u32);
        // SAFETY: the queue is open, and the buffer that it gives has room for `length` bytes.
        unsafe {
            if (self.allocate)(self.queue, length, &mut buffer) != 0 {
                return false;
            }
            (*buffer).samples.copy_from_nonoverlapping(samples.as_ptr(), samples.len());
            (*buffer).length = length;
            if (self.enqueue)(self.queue, buffer, 0, ptr::null()) != 0 {
                return false;
            }
        }
        self.queued += 1;
        self.queued < MOST_QUEUED || self.start()
    }

    /// Playing begins once the queue is full, so that it does not run dry at once.
    fn start(&mut self) -> bool {
        // SAFETY: the queue is open.
        self.is_started = self.is_started || unsafe { (self.start)(self.queue, ptr::null()) } == 0;
        self.is_started
    }

    /// Waits until the oldest buffer has been played, and frees it. Says whether it was.
    fn retire_oldest(&mut self) -> bool {
        let Ok(buffer) = self.played.recv_timeout(TIMEOUT) else { return false };
        // SAFETY: the buffer is this queue's, which has given it back.
        unsafe { (self.free)(self.queue, ptr::with_exposed_provenance_mut(buffer)) };
        self.queued -= 1;
        true
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        while self.queued > 0 && self.start() && self.retire_oldest() {}
        // SAFETY: the queue is open. This frees its buffers, and no callback comes once it has returned.
        unsafe { (self.dispose)(self.queue, 1) };
    }
}
