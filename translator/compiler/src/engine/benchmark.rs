//! Runs one program on both engines, with the same input, and times them.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use mariner_runtime::driver::{self, Driver, Engine, Interpreter, Tally, Until};
use mariner_runtime::image::{Address, Image};
use mariner_runtime::native::Profile;
use mariner_runtime::{Ending, Host, Machine};

use crate::emit::Translation;
use crate::options::{Error, Options};

pub struct Timings {
    pub instructions: u64,
    pub ending: Ending,
    /// `None` for a process that changes files, which is run only once.
    pub interpreted: Option<Duration>,
    /// Whether the engines printed different things, or ended in different ways.
    pub disagreed: bool,
    pub translation: Duration,
    pub native: Duration,
    /// Where the interpreter took over from translated code, with how many instructions it ran from there, the most first.
    pub fallbacks: Vec<(Address, u64)>,
}

/// Stands for all that was printed, in flat memory: its length and its FNV-1a hash.
#[derive(Clone, Default)]
struct Digest(Arc<Mutex<(u64, u64)>>);

impl Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (length, hash) = &mut *self.0.lock().expect("no writer panics");
        *length += bytes.len() as u64;
        *hash = bytes.iter().fold(*hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Profiled(Translation, Profile);

impl Engine for Profiled {
    fn run(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        self.0.run_profiled(machine, until, tally, Some(&mut self.1))
    }
}

/// The hosts are the interpreter's, which should be [rehearsing](Host::rehearsing_in), and translated code's. They must
/// give the same input, clock and seed.
pub fn measure(image: &Image, args: &[String], max_steps: Option<u64>, hosts: [Host; 2]) -> Result<Timings, Error> {
    let [rehearsing, real] = hosts;
    let time = |host, engine: &mut dyn Engine| {
        let printed = Digest::default();
        let mut machine = Machine::new(image, host, args);
        machine.host_mut().write_to(Box::new(printed.clone()));
        let start = Instant::now();
        let ending = Driver::new(engine).max_steps(max_steps).run(&mut machine);
        let time = start.elapsed();
        let printed = *printed.0.lock().expect("no writer panics");
        ((ending, printed), time, machine.steps())
    };
    let (expected, interpreted, instructions) = time(rehearsing, &mut Interpreter);
    let is_cut_short = expected.0 == Ending::FileLimit;
    let start = Instant::now();
    let counting = driver::counting(max_steps.is_some(), is_cut_short);
    let code = Translation::new(image, &Options { counting, ..Options::default() })?;
    let translation = start.elapsed();
    let mut profiled = Profiled(code, Profile::default());
    let (outcome, native, counted) = time(real, &mut profiled);
    let mut places: Vec<_> =
        profiled.1.samples.into_iter().map(|(address, samples)| (address, samples.steps)).collect();
    places.sort_unstable_by_key(|&(address, steps)| (Reverse(steps), address));
    Ok(Timings {
        instructions: if is_cut_short { counted } else { instructions },
        disagreed: !is_cut_short && outcome != expected,
        ending: outcome.0,
        interpreted: (!is_cut_short).then_some(interpreted),
        translation,
        native,
        fallbacks: places,
    })
}
