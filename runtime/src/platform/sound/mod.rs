//! Plays samples through the system's sound library. Unix's is loaded only when it is needed, and may be missing.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
mod system;

pub use system::Speaker;

/// Other systems have no speaker.
#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
mod system {
    pub enum Speaker {}

    impl Speaker {
        pub fn open(_rate: u32) -> Option<Self> {
            None
        }

        pub fn play(&mut self, _samples: &[i16]) -> bool {
            match *self {}
        }
    }
}
