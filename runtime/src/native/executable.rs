//! The start of a built executable.

use std::ffi::{c_char, c_int};

use serde::{Deserialize, Serialize};

use super::{Code, FunctionTable, Tables, Tally};
use crate::driver::{self, Driver, Engine};
use crate::host::Sandbox;
use crate::image::{Image, Withheld};
use crate::{Ending, Host, Machine, platform, report};

const USAGE_STATUS: u8 = 2;

/// The settings of a run, as `build` fixes them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Launch {
    pub max_steps: Option<u64>,
    pub count: bool,
    /// `MARINER_SEED` wins over this.
    pub seed: Option<i64>,
    pub sandbox: Option<String>,
    /// The display's settings, for the runtime that has one.
    pub display: Option<Vec<u8>>,
    /// One for each source file, unless the image has their text.
    pub withheld: Vec<Withheld>,
    /// By this, `build` knows a file as its own.
    pub mark: String,
}

/// All that an executable carries beside its code.
#[derive(Debug, Serialize, Deserialize)]
pub struct Payload {
    pub image: Image,
    pub tables: Tables,
    pub launch: Launch,
}

impl Payload {
    /// The sites and marks go last, to be read only if a run needs them. They are most of a large program's bytes.
    #[doc(hidden)]
    pub fn into_bytes(mut self) -> Vec<u8> {
        let lengths = self.tables.functions.iter().map(|it| FunctionTable { length: it.length, ..Default::default() });
        let lengths = lengths.collect();
        let whole = std::mem::replace(&mut self.tables.functions, lengths);
        postcard::to_allocvec(&(self, whole)).expect("a payload is plain data")
    }
}

/// Runs a machine until it ends, or until this many steps have begun.
pub type Advance<'a> = &'a mut (dyn FnMut(&mut Machine, u64) -> Option<Ending> + Send);

impl Launch {
    /// The driver for a run with these settings.
    #[doc(hidden)]
    pub fn driver<'a>(&self, advance: Advance<'a>) -> Driver<'a, impl Engine + Send + use<'a>> {
        Driver::new(driver::from_fn(|machine, until, _| advance(machine, until.earliest()))).max_steps(self.max_steps)
    }
}

/// Runs a machine to its end.
pub type Play = fn(&Image, &Launch, &mut Machine, Advance) -> Ending;

/// Defines the function that a built object's `main` calls, given a [`Play`].
#[macro_export]
macro_rules! export_main {
    ($play:expr) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn mariner_main(
            argc: ::std::ffi::c_int,
            argv: *const *const ::std::ffi::c_char,
            functions: *const usize,
            payload: *const u8,
            length: usize,
        ) -> ::std::ffi::c_int {
            // SAFETY: only a built object calls this.
            unsafe { $crate::native::main((argc, argv), functions, (payload, length), $play) }
        }
    };
}

#[cfg(feature = "main")]
export_main!(|_, launch, machine, advance| launch.driver(advance).run(machine));

/// Runs a built program and gives its exit status.
///
/// # Safety
/// The arguments are those that the object's `main` passes on: C's own two, the translated functions'
/// addresses, and the encoded payload with its length.
pub unsafe fn main(
    (argc, argv): (c_int, *const *const c_char),
    functions: *const usize,
    (payload, length): (*const u8, usize),
    play: Play,
) -> c_int {
    // SAFETY: the object holds `length` bytes there, for as long as the process lives.
    let bytes = unsafe { std::slice::from_raw_parts(payload, length) };
    let (Payload { mut image, tables, launch }, bytes) =
        postcard::take_from_bytes(bytes).expect("the object and the runtime are of one build");
    // SAFETY: the object holds one address for each function of its tables, and its code is never unmapped.
    let code = unsafe {
        let addresses = std::slice::from_raw_parts(functions, tables.functions.len());
        Code::new(tables, addresses).with_encoded_functions(bytes)
    };
    // SAFETY: these are C's own.
    let mut arguments = unsafe { platform::process::arguments(argc, argv) };
    let name = if arguments.is_empty() { Default::default() } else { arguments.remove(0) };
    platform::process::ignore_closed_pipes();
    platform::process::fill_closed_streams();
    platform::stopping::install();
    let host = match host(&launch) {
        Ok(host) => host.with_whole_process(crate::host::WholeProcess::Built { name }),
        Err(problem) => {
            crate::say!("error: {problem}");
            return USAGE_STATUS.into();
        }
    };
    let (mut machine, mut tally) = (Machine::with_arguments(&image, host, &arguments), Tally::default());
    let ending = play(&image, &launch, &mut machine, &mut |machine, until| code.run(machine, until.into(), &mut tally));
    if !matches!(ending, Ending::Exit(_)) {
        image.source_map.recover_text(&launch.withheld);
    }
    // The chain would lack the calls that translated code made. Data that ran as a call still explains a fault.
    let is_data = |call| image.source_map.origin(call).is_some_and(|origin| origin.is_data);
    machine.progress_mut().calls.retain(|&call| code.tables.call_chains || is_data(call));
    let options = report::Options { exact_registers: code.tables.exact_state, count: launch.count };
    report::finish(&image, &mut machine, ending, options).into()
}

fn host(launch: &Launch) -> Result<Host, String> {
    let seed = match std::env::var_os("MARINER_SEED").filter(|seed| !seed.is_empty()) {
        Some(seed) => {
            let number = seed.to_str().and_then(|seed| seed.trim().parse().ok());
            Some(number.ok_or_else(|| format!("MARINER_SEED is `{}`, which is not a whole number", seed.display()))?)
        }
        None => launch.seed,
    };
    let host = Host::standard().with_seed(seed);
    let Some(folder) = &launch.sandbox else { return Ok(host) };
    let sandbox = Sandbox::new(std::path::Path::new(folder))
        .map_err(|error| format!("cannot use `{folder}` as the sandbox: {error}"))?;
    Ok(host.with_sandbox(sandbox))
}
