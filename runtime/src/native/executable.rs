//! The start of a built executable.

use std::ffi::{c_char, c_int};

use serde::{Deserialize, Serialize};

use super::{Code, Functions, Tables};
use crate::driver::Driver;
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
pub struct Payload<'a> {
    pub image: Image,
    pub tables: Tables,
    #[serde(borrow)]
    pub functions: Functions<'a>,
    pub launch: Launch,
}

/// Has the driver run a machine to its end.
pub type Play = fn(&Image, &Launch, &mut Machine, &mut Driver<&Code>) -> Ending;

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
export_main!(|_, _, machine, driver| driver.run(machine));

/// Runs a built program and gives its exit status.
///
/// # Safety
/// The arguments are those that the object's `main` passes on: C's own two, the translated functions'
/// addresses, and the encoded payload with its length.
pub unsafe fn main(
    (argc, argv): (c_int, *const *const c_char),
    addresses: *const usize,
    (payload, length): (*const u8, usize),
    play: Play,
) -> c_int {
    if let Some(missing) = platform::process::missing_instructions() {
        crate::say!("error: this processor is too old for this program, which needs {missing}");
        crate::say!("  = help: `mariner run` can interpret the original on any processor");
        return USAGE_STATUS.into();
    }
    // SAFETY: the object holds `length` bytes there, for as long as the process lives.
    let bytes = unsafe { std::slice::from_raw_parts(payload, length) };
    let Payload { mut image, tables, functions, launch } =
        postcard::from_bytes(bytes).expect("the object and the runtime are of one build");
    // SAFETY: the object holds one address for each function of its tables, and its code is never unmapped.
    let code = unsafe {
        let addresses = std::slice::from_raw_parts(addresses, functions.each.len());
        Code::new(tables, functions, addresses)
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
    let mut machine = Machine::with_arguments(&image, host, &arguments);
    let ending = play(&image, &launch, &mut machine, &mut Driver::new(&code).max_steps(launch.max_steps));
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
