//! The guest's side of a run: when frames are taken, when keys arrive, and how time passes.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use mariner_runtime::host::{Clock, Note, Video};
use mariner_runtime::{Cause, Ending, Machine, mips};

use crate::canvas::Canvas;
use crate::idle::IdleWatch;
use crate::keys::KeyQueue;
use crate::link::Link;
use crate::recording::Recording;
use crate::sound::Sound;
use crate::{MARS_SPEED, Picture, Settings};

const FRAME_TIME: Duration = Duration::from_millis(16);

/// A frame is best taken at a sleep, next best at a key poll, and least well between slices, when it may be half
/// drawn. A worse moment is used only after this long without a better one.
const PATIENCE: Duration = Duration::from_millis(250);

/// How long an idle program is held at a time.
const IDLE_REST: Duration = Duration::from_millis(10);

/// How many polls find no key between two looks at whether the program is idle.
const POLLS_PER_LOOK: u32 = 256;

/// An unattended program with no step limit is stopped when it still waits this long after its last key.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub(crate) struct Session {
    link: Arc<Link>,
    settings: Settings,
    /// Whether anything needs frames before the last.
    is_watched: bool,
    /// Whether piped standard input is the keyboard.
    pub keys_are_piped: bool,
    pub has_step_limit: bool,
    canvas: Option<Canvas>,
    recording: Option<Recording>,
    sound: Sound,
    script: KeyQueue,
    last_frame: Option<Duration>,
    last_sleep: Option<Duration>,
    pub last_poll: Option<Duration>,
    empty_polls: u32,
    idle_at_polls: IdleWatch,
    idle_at_slices: IdleWatch,
    /// When the instructions run so far would have finished at the set speed.
    due: Duration,
}

impl Session {
    pub fn new(link: Arc<Link>, settings: &Settings, machine: &Machine, has_screen: bool) -> Result<Self, Ending> {
        let recording = settings.record.as_ref().zip(settings.bitmap);
        let recording = recording.map(|(path, bitmap)| Recording::create(path, bitmap.size).map_err(cannot_save(path)));
        let presses = settings.keys.iter().flat_map(|script| &script.presses);
        Ok(Self {
            link,
            settings: settings.clone(),
            is_watched: has_screen || recording.is_some(),
            keys_are_piped: false,
            has_step_limit: false,
            canvas: settings.bitmap.map(|bitmap| Canvas::new(bitmap, video(machine))),
            recording: recording.transpose()?,
            sound: Sound::new(settings.sound && machine.host().clock == Clock::Real, settings.audio.as_deref())?,
            script: presses.map(|press| (Duration::from_millis(press.milliseconds), press.key)).collect(),
            last_frame: None,
            last_sleep: None,
            last_poll: None,
            empty_polls: 0,
            idle_at_polls: IdleWatch::default(),
            idle_at_slices: IdleWatch::default(),
            due: Duration::ZERO,
        })
    }

    /// How many instructions to run before the session looks again.
    pub fn slice(&self, clock: Clock, is_interpreted: bool) -> u64 {
        match (self.settings.speed, clock) {
            (speed, Clock::Virtual(_)) => speed.unwrap_or(MARS_SPEED).div_ceil(200),
            (Some(speed), Clock::Real) => speed.div_ceil(1000).min(1_000_000),
            (None, Clock::Real) if is_interpreted => 20_000,
            (None, Clock::Real) => 1_000_000,
        }
    }

    /// Accounts for the `steps` of a slice that has just ended.
    pub fn after_slice(&mut self, machine: &mut Machine, steps: u64) -> Result<(), Ending> {
        machine.host_mut().flush()?;
        let is_idle = match &*machine {
            Machine::Mips(machine) => self.idle_at_slices.mips_is_idle(machine),
            Machine::Marie(machine) => self.idle_at_slices.marie_is_idle(machine),
        };
        let now = self.now(machine.host().clock);
        if !is_within(self.last_sleep, now, PATIENCE) && !is_within(self.last_poll, now, PATIENCE) {
            self.offer_frame(video(machine), now);
        }
        let clock = &mut machine.host_mut().clock;
        self.pace(clock, steps);
        // With a set speed, pacing already keeps a waiting program from burning a core.
        if is_idle && self.settings.speed.is_none() && (self.is_watched || !self.has_step_limit) {
            self.rest(clock);
        }
        self.check_end(*clock, is_idle)
    }

    pub fn sleep(&mut self, machine: &mut mips::Machine, duration: Duration) -> Result<(), Ending> {
        let now = self.now(machine.host.clock);
        self.take_frame(Video::Mips(&machine.memory), now);
        let duration = self.script_end().map_or(duration, |end| duration.min(end.saturating_sub(now)));
        self.pass(&mut machine.host.clock, duration);
        self.due += duration;
        self.last_sleep = Some(self.now(machine.host.clock));
        self.check_end(machine.host.clock, false)
    }

    pub fn expect_input(&mut self, video: Video, clock: Clock, is_one_character: bool) {
        self.take_frame(video, self.now(clock));
        self.link.lock().wants_one_key = is_one_character;
    }

    pub fn play(&mut self, note: Note, clock: Clock) {
        if let Err(ending) = self.sound.play(note, self.now(clock)) {
            self.link.quit(ending);
        }
    }

    pub fn poll_key(&mut self, machine: &mut mips::Machine, has_unread: bool) -> Result<Option<u8>, Cause> {
        let now = self.now(machine.host.clock);
        self.last_poll = Some(now);
        if !is_within(self.last_sleep, now, PATIENCE) {
            self.offer_frame(Video::Mips(&machine.memory), now);
        }
        let key = self.script.take(now, has_unread).or_else(|| self.live_key(now, has_unread));
        self.empty_polls = if key.is_some() { 0 } else { self.empty_polls.wrapping_add(1) };
        let is_time_to_look = key.is_none() && self.empty_polls.is_multiple_of(POLLS_PER_LOOK);
        if is_time_to_look && !is_within(self.last_sleep, now, FRAME_TIME) && self.idle_at_polls.mips_is_idle(machine) {
            self.wait_for_key(machine, now)?;
        }
        Ok(key)
    }

    /// Takes the last frame, and completes the files.
    pub fn finish(&mut self, machine: &Machine) -> Result<Option<Picture>, Ending> {
        let now = self.now(machine.host().clock);
        self.is_watched = true;
        self.take_frame(video(machine), now);
        let picture = self.canvas.as_ref().map(Canvas::picture);
        let screenshot = self.settings.screenshot.as_ref().zip(picture.as_ref()).map_or(Ok(()), |(path, picture)| {
            picture.to_png().and_then(|png| std::fs::write(path, png)).map_err(cannot_save(path))
        });
        let recording = self.settings.record.as_ref().zip(self.recording.take());
        let recording = recording.map_or(Ok(()), |(path, recording)| recording.finish(now).map_err(cannot_save(path)));
        self.sound.finish().and(screenshot).and(recording).map(|()| picture)
    }

    fn now(&self, clock: Clock) -> Duration {
        match clock {
            Clock::Virtual(elapsed) => elapsed,
            Clock::Real => self.link.elapsed(),
        }
    }

    /// Lets time pass, unless the user ends the run first.
    fn pass(&self, clock: &mut Clock, duration: Duration) {
        match clock {
            Clock::Virtual(_) => clock.sleep(duration),
            Clock::Real => drop(self.link.wait(duration, |_| false)),
        }
    }

    /// Lets a little time pass, unless a key comes first.
    fn rest(&self, clock: &mut Clock) {
        match clock {
            Clock::Virtual(_) => clock.sleep(IDLE_REST),
            Clock::Real => {
                let keys = |shared: &crate::link::Shared| (shared.typed.is_empty(), shared.piped.is_empty());
                let before = keys(&self.link.lock());
                drop(self.link.wait(IDLE_REST, |shared| keys(shared) != before));
            }
        }
    }

    fn pace(&mut self, clock: &mut Clock, steps: u64) {
        let cost = Duration::from_secs_f64(steps as f64 / self.settings.speed.unwrap_or(MARS_SPEED) as f64);
        if *clock != Clock::Real {
            clock.sleep(cost);
        } else if self.settings.speed.is_some() {
            // Time lost in waiting for input is not made up for with a burst of speed.
            let now = self.link.elapsed();
            self.due = self.due.max(now.saturating_sub(FRAME_TIME)) + cost;
            self.pass(clock, self.due.saturating_sub(now));
        }
    }

    fn live_key(&mut self, now: Duration, has_unread: bool) -> Option<u8> {
        if self.keys_are_piped {
            self.link.read_standard_input(false);
        }
        let mut shared = self.link.lock();
        let typed = shared.typed.take(now, has_unread);
        typed.or_else(|| shared.piped.pop_front_if(|_| self.keys_are_piped && !has_unread))
    }

    fn wait_for_key(&mut self, machine: &mut mips::Machine, now: Duration) -> Result<(), Cause> {
        let shared = self.link.lock();
        let has_run_out = self.keys_are_piped && shared.piped_has_ended && shared.piped.is_empty();
        drop(shared);
        match has_run_out {
            true if self.has_step_limit => return Ok(()),
            true if machine.host.clock == Clock::Real && !self.is_watched => return Err(Cause::EndOfInput),
            _ => {}
        }
        self.take_frame(Video::Mips(&machine.memory), now);
        // The host remembers a failure, and the flush after this slice reports it.
        let _ = machine.host.flush();
        self.rest(&mut machine.host.clock);
        Ok(())
    }

    fn offer_frame(&mut self, video: Video, now: Duration) {
        if !is_within(self.last_frame, now, FRAME_TIME) {
            self.take_frame(video, now);
        }
    }

    fn take_frame(&mut self, video: Video, now: Duration) {
        self.last_frame = Some(now);
        let Some(canvas) = self.canvas.as_mut().filter(|_| self.is_watched) else { return };
        if !canvas.refresh(video) {
            return;
        }
        self.link.lock().frame = Some(canvas.frame.clone());
        if let Some((recording, path)) = self.recording.as_mut().zip(self.settings.record.as_ref())
            && let Err(error) = recording.add(canvas.picture(), now)
        {
            self.link.quit(cannot_save(path)(error));
        }
    }

    fn script_end(&self) -> Option<Duration> {
        self.settings.keys.as_ref()?.end.map(Duration::from_millis)
    }

    fn check_end(&self, clock: Clock, is_idle: bool) -> Result<(), Ending> {
        let now = self.now(clock);
        let last_key = self.settings.keys.as_ref().and_then(|script| script.presses.last());
        let overdue = Duration::from_millis(last_key.map_or(0, |press| press.milliseconds)) + LONGEST_WAIT;
        let is_waiting = is_idle || self.last_poll.is_some_and(|poll| poll > overdue);
        match self.script_end() {
            Some(end) if now >= end => Err(Ending::Exit(0)),
            None if clock != Clock::Real && !self.has_step_limit && now > overdue && is_waiting => {
                Err(Ending::TimeLimit)
            }
            _ => self.link.lock().quit.clone().map_or(Ok(()), Err),
        }
    }
}

fn is_within(event: Option<Duration>, now: Duration, span: Duration) -> bool {
    event.is_some_and(|time| now < time + span)
}

fn video(machine: &Machine) -> Video<'_> {
    match machine {
        Machine::Mips(machine) => Video::Mips(&machine.memory),
        Machine::Marie(machine) => Video::Marie(&*machine.memory),
    }
}

pub(crate) fn cannot_save(path: &str) -> impl Fn(io::Error) -> Ending {
    move |error| Ending::DisplayFailed(format!("cannot save {path}: {error}"))
}
