//! The guest's side of a run: when keys arrive, and how time passes.

use std::sync::Arc;
use std::time::Duration;

use mariner_runtime::host::{Clock, Note, Video};
use mariner_runtime::{Cause, Ending, Machine, mips, say};

use crate::delay::DelayLoop;
use crate::desktop::frames::Frames;
use crate::desktop::link::{Link, Shared};
use crate::desktop::sound::Sound;
use crate::idle::IdleWatch;
use crate::keys::KeyQueue;
use crate::shutter::{FRAME_TIME, Moment, is_within};
use crate::{MARS_SPEED, Picture, Settings, lab, stray, video};

/// How long an idle program is held at a time.
const IDLE_REST: Duration = Duration::from_millis(10);

/// After this many polls that find no key, the program is tested for being idle.
const POLLS_PER_IDLE_TEST: u32 = 256;

/// The time of the shortest polling loop in MARS: four instructions. Polls are held to this rate, which spares the core
/// even when the loop is not idle because it counts, as for a random seed.
const POLL_TIME: Duration = Duration::from_nanos(4 * 1_000_000_000 / MARS_SPEED);

/// An unattended program with no step limit is stopped when it still waits this long after its last key.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// A program that has drawn nothing by now may be drawing elsewhere.
const TIME_TO_DRAW: Duration = Duration::from_secs(3);

/// A program that changes this many frames, with no sleep and no input, is an animation with nothing to pace it.
const FRAMES_OF_ANIMATION: u32 = 30;

/// A speed at which MARIE's display can be watched.
const MARIE_SPEED: u64 = 1000;

/// Translated code runs a slice of the virtual clock in less time than it takes to stop at its end. So while nothing
/// depends on the time, this many make one.
const SLICES_AT_ONCE: u64 = 1000;

pub(crate) struct Session {
    link: Arc<Link>,
    settings: Settings,
    /// Whether piped standard input is the keyboard.
    pub keys_are_piped: bool,
    pub has_step_limit: bool,
    pub may_read_clock: bool,
    /// Nothing depends on when the next slices end.
    is_timeless: bool,
    pub frames: Frames,
    sound: Sound,
    script: KeyQueue,
    /// The script again, for the Digital Lab Sim.
    keypad_script: KeyQueue,
    empty_polls: u32,
    idle_at_polls: IdleWatch,
    idle_at_slices: IdleWatch,
    /// The loop that the last slice ended in.
    delay_loop: Option<DelayLoop>,
    /// Whether notes for the user are wanted.
    pub advises: bool,
    has_screen: bool,
    has_advised_speed: bool,
    has_sought_stray_drawing: bool,
    /// When the work done so far would have finished at the pace that it is held to.
    due: Duration,
}

impl Session {
    pub fn new(link: Arc<Link>, settings: &Settings, machine: &Machine, has_screen: bool) -> Result<Self, Ending> {
        let presses = settings.keys.iter().flat_map(|script| &script.presses);
        let presses = presses.map(|press| (Duration::from_millis(press.milliseconds), press.key));
        Ok(Self {
            frames: Frames::new(Arc::clone(&link), settings, has_screen)?,
            link,
            settings: settings.clone(),
            keys_are_piped: false,
            has_step_limit: false,
            may_read_clock: true,
            is_timeless: false,
            sound: Sound::new(settings.sound && machine.host().clock == Clock::Real, settings.audio.as_deref())?,
            script: presses.clone().collect(),
            keypad_script: presses.collect(),
            empty_polls: 0,
            idle_at_polls: IdleWatch::default(),
            idle_at_slices: IdleWatch::default(),
            delay_loop: None,
            advises: false,
            has_screen,
            has_advised_speed: false,
            has_sought_stray_drawing: false,
            due: Duration::ZERO,
        })
    }

    /// How many instructions the next slice has. On a virtual clock, that is 5 ms of them.
    pub fn slice(&self, clock: Clock, is_interpreted: bool) -> u64 {
        match (self.settings.speed, clock) {
            (speed, Clock::Virtual(_)) => {
                speed.unwrap_or(MARS_SPEED).div_ceil(200) * if self.is_timeless { SLICES_AT_ONCE } else { 1 }
            }
            (Some(speed), Clock::Real) => speed.div_ceil(1000).min(1_000_000),
            (None, Clock::Real) if is_interpreted => 20_000,
            (None, Clock::Real) => 1_000_000,
        }
    }

    /// Accounts for the `steps` of a slice that has just ended.
    pub fn after_slice(&mut self, machine: &mut Machine, steps: u64) -> Result<(), Ending> {
        machine.host_mut().flush()?;
        if let Machine::Mips(machine) = machine {
            self.serve_keypad(machine);
        }
        if self.frames.changes >= FRAMES_OF_ANIMATION && self.frames.last(Moment::Poll).is_none() {
            self.advise_speed(machine);
        }
        let (is_idle, moment) = match &*machine {
            Machine::Mips(machine) => (self.idle_at_slices.mips_is_idle(machine), self.judge_moment(machine)),
            Machine::Linux(_) => (false, Moment::Slice),
            Machine::Marie(machine) => (self.idle_at_slices.marie_is_idle(machine), Moment::Slice),
        };
        self.frames.offer(moment, video(machine), self.now(machine.host().clock));
        if let Machine::Mips(machine) = &*machine {
            self.report_stray_drawing_when_due(machine);
        }
        self.is_timeless = !is_idle && machine.steps() >= MARS_SPEED && !self.keeps_time();
        let clock = &mut machine.host_mut().clock;
        let cost = Duration::from_secs_f64(steps as f64 / self.settings.speed.unwrap_or(MARS_SPEED) as f64);
        if *clock != Clock::Real {
            clock.sleep(cost);
        } else if self.settings.speed.is_some() {
            let lead = self.spend(cost);
            self.pass(clock, lead);
        }
        // With a set speed, pacing already keeps a waiting program from burning a core.
        if is_idle && self.settings.speed.is_none() && (self.frames.is_watched || !self.has_step_limit) {
            self.rest(clock);
        }
        self.check_end(*clock, is_idle)
    }

    pub fn sleep(&mut self, machine: &mut mips::Machine, duration: Duration) -> Result<(), Ending> {
        let now = self.now(machine.host.clock);
        self.frames.offer(Moment::Pause, Video::Mips(&machine.memory), now);
        let duration = self.script_end().map_or(duration, |end| duration.min(end.saturating_sub(now)));
        self.pass(&mut machine.host.clock, duration);
        self.due += duration;
        self.serve_keypad(machine);
        self.report_stray_drawing_when_due(machine);
        self.frames.note(Moment::Pause, self.now(machine.host.clock));
        self.check_end(machine.host.clock, false)
    }

    pub fn expect_input(&mut self, video: Video, clock: Clock, is_one_character: bool) {
        self.frames.take(video, self.now(clock));
        (self.frames.has_changed, self.frames.changes) = (false, 0);
        self.link.lock().wants_one_key = is_one_character;
    }

    pub fn has_script(&self) -> bool {
        !self.script.is_empty() || self.script_end().is_some()
    }

    pub fn type_script(&mut self, clock: &mut Clock, is_one_character: bool) -> Result<Vec<u8>, Ending> {
        let mut keys = Vec::new();
        while keys.last().is_none_or(|last| !is_one_character && *last != b'\n') {
            let Some(time) = self.script.next_time().or(self.script_end().filter(|_| keys.is_empty())) else { break };
            self.pass(clock, time.saturating_sub(self.now(*clock)));
            match self.script.take_oldest() {
                Some(key) => keys.push(key),
                None => return self.check_end(*clock, false).map(|()| keys),
            }
        }
        // The script's last line needs no Enter.
        keys.extend((!is_one_character && keys.last().is_some_and(|last| *last != b'\n')).then_some(b'\n'));
        Ok(keys)
    }

    pub fn play(&mut self, note: Note, clock: Clock) {
        if let Err(ending) = self.sound.play(note, self.now(clock)) {
            self.link.quit(ending);
        }
    }

    pub fn poll_key(&mut self, machine: &mut mips::Machine, has_unread: bool) -> Result<Option<u8>, Cause> {
        let now = self.now(machine.host.clock);
        self.frames.offer(Moment::Poll, Video::Mips(&machine.memory), now);
        let key = self.script.take(now, has_unread).or_else(|| self.live_key(now, has_unread));
        self.frames.has_changed &= key.is_none();
        self.empty_polls = if key.is_some() { 0 } else { self.empty_polls.wrapping_add(1) };
        if key.is_some() || !self.empty_polls.is_multiple_of(POLLS_PER_IDLE_TEST) {
            return Ok(key);
        }
        if !is_within(self.frames.last(Moment::Pause), now, FRAME_TIME) && self.idle_at_polls.mips_is_idle(machine) {
            self.wait_for_key(machine, now)?;
        } else if self.is_unpaced(machine.host.clock) && self.spend(POLL_TIME * POLLS_PER_IDLE_TEST) > IDLE_REST {
            self.rest(&mut machine.host.clock);
        }
        Ok(None)
    }

    /// Takes the last frame, and completes the files.
    pub fn finish(&mut self, machine: &Machine) -> Result<Option<Picture>, Ending> {
        let picture = self.frames.finish(video(machine), self.now(machine.host().clock));
        let has_hurried = match machine {
            Machine::Mips(machine) => {
                self.report_stray_drawing(machine);
                machine.steps > MARS_SPEED && self.frames.last(Moment::Poll).is_none()
            }
            Machine::Linux(_) | Machine::Marie(_) => true,
        };
        if has_hurried && !self.frames.is_blank() && self.link.elapsed() < Duration::from_millis(500) {
            self.advise_speed(machine);
        }
        self.sound.finish().and(picture)
    }

    /// Whether the program drew something after the user's last input, as it does not when told to quit, and was
    /// not ended by its script.
    pub fn stays_open(&self) -> bool {
        self.frames.has_changed && !self.frames.is_blank() && self.script_end().is_none()
    }

    fn advise_speed(&mut self, machine: &Machine) {
        let is_unpaced = self.is_unpaced(machine.host().clock) && self.frames.last(Moment::Pause).is_none();
        if self.has_screen && is_unpaced && !std::mem::replace(&mut self.has_advised_speed, true) {
            let speed = if let Machine::Mips(_) = machine { "mars".into() } else { MARIE_SPEED.to_string() };
            say!("note: if this draws too fast to watch, slow it down, as with `--speed {speed}`");
        }
    }

    fn report_stray_drawing_when_due(&mut self, machine: &mips::Machine) {
        if self.frames.is_watched && self.now(machine.host.clock) > TIME_TO_DRAW {
            self.report_stray_drawing(machine);
        }
    }

    /// Says so, once, if the program's drawing is not where the display is.
    fn report_stray_drawing(&mut self, machine: &mips::Machine) {
        let is_shown = self.advises && (self.has_screen || self.settings.saves_pictures());
        if let Some(bitmap) = self.settings.bitmap().filter(|_| is_shown)
            && !std::mem::replace(&mut self.has_sought_stray_drawing, true)
            && let Some(note) = stray::note(machine, bitmap, self.frames.is_blank())
        {
            say!("note: {note}");
        }
    }

    /// Gives the Digital Lab Sim, if it is on, one key that is due.
    fn serve_keypad(&mut self, machine: &mut mips::Machine) {
        let now = self.now(machine.host.clock);
        let key = self.keypad_script.take_due(now).or_else(|| self.link.lock().keypad.take_oldest());
        key.into_iter().for_each(|key| lab::press(machine, key));
        machine.lab().into_iter().for_each(|lab| self.frames.show_lab(lab));
    }

    /// A program is delaying if two slices in a row end in the same idle loop.
    fn judge_moment(&mut self, machine: &mips::Machine) -> Moment {
        let before = std::mem::replace(&mut self.delay_loop, DelayLoop::around(machine));
        let Some(delay) = self.delay_loop.filter(|&now| Some(now) == before) else { return Moment::Slice };
        let is_game = self.frames.last(Moment::Poll).is_some() && self.frames.last(Moment::Pause).is_none();
        if delay.counts && is_game && self.is_unpaced(machine.host.clock) && !self.has_advised_speed {
            say!("note: this program waits by counting; if it is too fast, use `--speed mars`");
            self.has_advised_speed = true;
        }
        Moment::Delay
    }

    /// Whether the program, its keys or what is saved of it may depend on the time.
    fn keeps_time(&self) -> bool {
        let Settings { keys, record, audio, .. } = &self.settings;
        let has_polled = self.frames.last(Moment::Poll).is_some();
        let is_timed = keys.is_some() || record.is_some() || audio.is_some();
        self.may_read_clock || has_polled || is_timed || self.settings.has_lab()
    }

    fn is_unpaced(&self, clock: Clock) -> bool {
        clock == Clock::Real && self.settings.speed.is_none()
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
                let keys = |shared: &Shared| (shared.typed.is_empty(), shared.piped.is_empty());
                let before = keys(&self.link.lock());
                drop(self.link.wait(IDLE_REST, |shared| keys(shared) != before));
            }
        }
    }

    /// Books work that should have taken `cost`, and gives how far the program is ahead of the real clock.
    fn spend(&mut self, cost: Duration) -> Duration {
        // Time lost in waiting for input is not made up for with a burst of speed.
        let now = self.link.elapsed();
        self.due = self.due.max(now.saturating_sub(FRAME_TIME)) + cost;
        self.due.saturating_sub(now)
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
            true if machine.host.clock == Clock::Real && !self.frames.is_watched => return Err(Cause::EndOfInput),
            _ => {}
        }
        self.frames.take(Video::Mips(&machine.memory), now);
        // The host remembers a failure, and the flush after this slice reports it.
        let _ = machine.host.flush();
        self.rest(&mut machine.host.clock);
        Ok(())
    }

    fn script_end(&self) -> Option<Duration> {
        self.settings.keys.as_ref()?.end.map(Duration::from_millis)
    }

    fn check_end(&self, clock: Clock, is_idle: bool) -> Result<(), Ending> {
        let now = self.now(clock);
        let last_key = self.settings.keys.as_ref().and_then(|script| script.presses.last());
        let overdue = Duration::from_millis(last_key.map_or(0, |press| press.milliseconds)) + LONGEST_WAIT;
        let is_waiting =
            is_idle || self.settings.has_lab() || self.frames.last(Moment::Poll).is_some_and(|poll| poll > overdue);
        match self.script_end() {
            Some(end) if now >= end => Err(Ending::Exit(0)),
            None if clock != Clock::Real && !self.has_step_limit && now > overdue && is_waiting => {
                Err(Ending::TimeLimit)
            }
            _ => self.link.lock().quit.clone().map_or(Ok(()), Err),
        }
    }
}
