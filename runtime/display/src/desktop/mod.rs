//! Attaches the devices to a machine for the length of its run.
//!
//! The guest runs in slices on a worker thread, inside a `Session` that is told of every sleep, key poll and note.
//! The main thread keeps the window or the terminal. They share a `Link`. System libraries are loaded only when a window
//! or a speaker is opened.

mod frames;
mod link;
mod recording;
mod saving;
mod screen;
mod session;
mod sound;

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use mariner_runtime::driver::{Driver, Engine, Pacer};
use mariner_runtime::host::{Clock, Note, Peripherals, Video};
use mariner_runtime::image::Image;
use mariner_runtime::platform::stopping;
use mariner_runtime::platform::terminal::{self, InstantKeys};
use mariner_runtime::{Cause, Ending, Machine, mips, say};

use self::link::{LineInput, Link};
use self::screen::Screen;
use self::session::Session;
use crate::{Mode, Picture, Settings};

const WORKER_STACK_BYTES: usize = 8 << 20;

/// How often the screen is served.
const TICK: Duration = Duration::from_millis(8);

/// Has `driver` run the program to its end, with the display, keyboard and sound that `settings` ask for, if any.
///
/// Call it on the main thread, which keeps the screen while the driver runs on another.
pub fn drive(
    image: &Image,
    machine: &mut Machine,
    settings: Option<&Settings>,
    driver: &mut Driver<impl Engine + Send>,
) -> Ending {
    accompany(image, machine, settings, |machine, pacer| run(machine, driver, pacer))
}

/// As [`drive`], for a debugger: `work` runs the program in its own way, and tells the pacer of each slice.
pub fn accompany(
    image: &Image,
    machine: &mut Machine,
    settings: Option<&Settings>,
    work: impl FnOnce(&mut Machine, Option<&mut dyn Pacer>) -> Ending + Send,
) -> Ending {
    match settings {
        Some(settings) => drive_with_screen(image, machine, settings, work).unwrap_or_else(|failure| failure),
        None => work(machine, None),
    }
}

fn run(machine: &mut Machine, driver: &mut Driver<impl Engine>, mut pacer: Option<&mut dyn Pacer>) -> Ending {
    if driver.has_step_limit() {
        pacer.iter_mut().for_each(|pacer| pacer.expect_step_limit());
    }
    driver.run_paced(machine, pacer)
}

/// Runs on the calling thread and a virtual clock, with only the script's keys, and also gives the last frame.
pub fn drive_unattended(
    machine: &mut Machine,
    settings: &Settings,
    driver: &mut Driver<impl Engine>,
) -> (Ending, Option<Picture>) {
    make_repeatable(machine);
    match Handle::attach(Link::new(), settings, machine, Mode::None) {
        Ok(session) => session.drive(machine, |machine, pacer| run(machine, driver, pacer)),
        Err(failure) => (failure, None),
    }
}

fn drive_with_screen(
    image: &Image,
    machine: &mut Machine,
    settings: &Settings,
    work: impl FnOnce(&mut Machine, Option<&mut dyn Pacer>) -> Ending + Send,
) -> Result<Ending, Ending> {
    stopping::install();
    // A request to end waits until the files are complete and the terminal is restored.
    let (link, _deferral) = (Link::new(), stopping::defer());
    let mut screen = Screen::open(image, settings, &link)?;
    let mode = screen.mode();
    if settings.is_unattended(mode) {
        make_repeatable(machine);
    }
    let session = Handle::attach(Arc::clone(&link), settings, machine, mode)?;
    session.lock().advises = true;
    session.lock().may_read_clock = crate::detect::may_read_clock(image);
    let _keys = connect_input(&link, &session, settings, machine, mode);
    let mut serve = || {
        screen.serve(&link);
        if let Some(signal) = stopping::requested() {
            link.quit(Ending::Exit(128 + signal));
        }
    };
    let ending = on_worker(|| session.drive(machine, work).0, &mut serve);
    serve();
    // A drawing or a "game over" should stay in view.
    if mode == Mode::Window && ending == Ending::Exit(0) && session.lock().stays_open() {
        machine.host_mut().flush()?;
        if link.lock().quit.is_none() {
            say!("The program has ended. Close its window, or press Ctrl-C.");
        }
        while link.wait(TICK, |_| false).quit.is_none() {
            serve();
        }
    }
    Ok(ending)
}

/// Runs `work` on a thread of its own, and `serve` on this one until that is done.
fn on_worker(work: impl FnOnce() -> Ending + Send, serve: &mut impl FnMut()) -> Ending {
    thread::scope(|scope| {
        let (sender, receiver) = std::sync::mpsc::channel();
        let builder = thread::Builder::new().stack_size(WORKER_STACK_BYTES);
        if let Err(error) = builder.spawn_scoped(scope, move || sender.send(work())) {
            return Ending::DisplayFailed(format!("cannot start a thread: {error}"));
        }
        loop {
            match receiver.recv_timeout(TICK) {
                Ok(ending) => return ending,
                Err(std::sync::mpsc::RecvTimeoutError::Timeout) => serve(),
                // The worker has panicked, and the scope passes that on.
                Err(error) => return Ending::DisplayFailed(error.to_string()),
            }
        }
    })
}

fn make_repeatable(machine: &mut Machine) {
    let host = machine.host_mut();
    host.clock = Clock::Virtual(Duration::ZERO);
    host.seed.get_or_insert(0);
}

/// Decides what standard input is for. The result restores the terminal when it is dropped.
fn connect_input(
    link: &Arc<Link>,
    session: &Handle,
    settings: &Settings,
    machine: &mut Machine,
    mode: Mode,
) -> Option<InstantKeys> {
    let is_keyboard = matches!(machine, Machine::Mips(_))
        && settings.keys.is_none()
        && (mode == Mode::Terminal || mode == Mode::None && settings.keyboard);
    let keys = if is_keyboard { InstantKeys::begin() } else { None };
    link.lock().has_keyboard = keys.is_some() || mode == Mode::Window;
    session.lock().keys_are_piped = keys.is_none() && (is_keyboard || settings.keyboard && !io::stdin().is_terminal());
    if keys.is_some() {
        link.read_standard_input(true);
    }
    machine.host_mut().read_from(Box::new(LineInput::new(Arc::clone(link))));
    machine.host_mut().is_interactive = io::stdin().is_terminal();
    keys
}

/// The session, as both the machine and the loop around it hold it.
#[derive(Clone)]
struct Handle {
    session: Arc<Mutex<Session>>,
    link: Arc<Link>,
}

impl Handle {
    fn attach(link: Arc<Link>, settings: &Settings, machine: &mut Machine, mode: Mode) -> Result<Self, Ending> {
        let session = Session::new(Arc::clone(&link), settings, machine, mode != Mode::None)?;
        let handle = Self { session: Arc::new(Mutex::new(session)), link };
        machine.host_mut().peripherals = Some(Box::new(handle.clone()));
        if let Machine::Mips(machine) = machine
            && settings.uses_keyboard(mode)
        {
            let is_live = machine.host.clock == Clock::Real && terminal::output_takes_escapes();
            machine.connect_device(is_live && mode != Mode::Terminal);
        }
        if let Machine::Mips(machine) = machine
            && settings.has_lab()
        {
            machine.connect_lab();
        }
        Ok(handle)
    }

    fn lock(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn drive(
        &self,
        machine: &mut Machine,
        work: impl FnOnce(&mut Machine, Option<&mut dyn Pacer>) -> Ending,
    ) -> (Ending, Option<Picture>) {
        let ending = work(machine, Some(&mut self.clone()));
        // A read that the user broke off looks to the program like the end of input.
        let ending = self.link.lock().quit.clone().unwrap_or(ending);
        machine.host_mut().peripherals = None;
        // The host remembers a failure, for the report.
        let _ = machine.host_mut().flush();
        let finished = self.lock().finish(machine);
        self.link.lock().is_finished = true;
        match finished {
            Ok(picture) => (ending, picture),
            Err(failure) => (failure, None),
        }
    }
}

impl Pacer for Handle {
    fn slice(&mut self, machine: &Machine) -> u64 {
        self.lock().slice(machine.host().clock, machine.needs_interpreter())
    }

    fn after_slice(&mut self, machine: &mut Machine, steps: u64) -> Result<(), Ending> {
        self.lock().after_slice(machine, steps)
    }

    fn expect_step_limit(&mut self) {
        self.lock().has_step_limit = true;
    }

    fn show(&mut self, machine: &Machine) {
        self.lock().expect_input(crate::video(machine), machine.host().clock, false);
    }
}

impl Peripherals for Handle {
    fn sleep(&mut self, machine: &mut mips::Machine, duration: Duration) -> Result<(), Ending> {
        self.lock().sleep(machine, duration)
    }

    fn expect_input(&mut self, video: Video, clock: Clock, is_one_character: bool) {
        self.lock().expect_input(video, clock, is_one_character);
    }

    fn has_script(&self) -> bool {
        self.lock().has_script()
    }

    fn type_script(&mut self, clock: &mut Clock, is_one_character: bool) -> Result<Vec<u8>, Ending> {
        self.lock().type_script(clock, is_one_character)
    }

    fn play(&mut self, note: Note, clock: Clock) {
        self.lock().play(note, clock);
    }

    fn show_lab(&mut self, lab: mips::Lab) {
        self.lock().frames.show_lab(lab);
    }

    fn poll_key(&mut self, machine: &mut mips::Machine, has_unread: bool) -> Result<Option<u8>, Cause> {
        self.lock().poll_key(machine, has_unread)
    }
}
