//! Chooses the moments at which a frame is likely to be whole.

use std::time::Duration;

pub const FRAME_TIME: Duration = Duration::from_millis(16);

/// A moment is used only after this long without a better one.
const FALLBACK_DELAY: Duration = Duration::from_millis(250);

/// When a frame can be taken, best first.
#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    /// The program sleeps or waits for input, so it means this frame to be seen.
    Pause,
    /// It is in a loop that only passes time.
    Delay,
    /// It polls for a key, which some games do between erasing and drawing.
    Poll,
    /// A slice has ended, perhaps with the frame half drawn.
    Slice,
}

#[derive(Default)]
pub struct Shutter {
    pub last_taken: Option<Duration>,
    /// By [`Moment`].
    last_moments: [Option<Duration>; 4],
}

impl Shutter {
    /// Notes the moment, and says to take a frame unless better ones are to be had or the last frame is still new.
    pub fn offer(&mut self, moment: Moment, now: Duration) -> bool {
        self.note(moment, now);
        let has_better = self.last_moments[..moment as usize].iter().any(|&time| is_within(time, now, FALLBACK_DELAY));
        moment == Moment::Pause || !has_better && !is_within(self.last_taken, now, FRAME_TIME)
    }

    pub fn note(&mut self, moment: Moment, now: Duration) {
        self.last_moments[moment as usize] = Some(now);
    }

    pub fn last(&self, moment: Moment) -> Option<Duration> {
        self.last_moments[moment as usize]
    }
}

pub fn is_within(event: Option<Duration>, now: Duration, span: Duration) -> bool {
    event.is_some_and(|time| now < time + span)
}
