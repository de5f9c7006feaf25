//! What a translation is asked for, and how it can fail.

use std::fmt;

use crate::ir::{Variable, Variables};
use crate::limits::Limits;
use mariner_runtime::driver::Counting;
use mariner_runtime::image::{Image, MipsProgram, Program};
use mariner_runtime::native::Fuel;

/// The targets that the runtime is ported to.
pub const TARGETS: [&str; 6] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-gnu",
    "x86_64-pc-windows-msvc",
];

/// How to translate. Whatever is chosen, the program does the same.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub counting: Counting,
    /// Keep all registers and memory right at a fault and at the end, which costs speed.
    /// Programs that can see that state get it anyway.
    pub exact_state: bool,
    /// Test for a signal in every loop and on every cycle of calls. A process that has a handler needs this.
    pub polls: bool,
    /// Keep the chain of calls right, for messages.
    pub call_chains: bool,
    /// The keyboard is on: the interpreter makes all accesses to the device region.
    pub devices: bool,
    /// A display may show memory at any service, and however the run ends. `devices` implies this.
    pub display: bool,
    /// Count instructions by class. This gives the class of each MIPS `Op`, below `CLASS_COUNT`.
    pub classes: Option<Vec<u8>>,
    /// Keep every line and register visible to a debugger.
    pub debuggable: bool,
}

impl Options {
    /// With what `image` and the other options imply.
    fn completed(&self, image: &Image) -> Self {
        let is_mips = !matches!(image.program, Program::Marie(_));
        let sees_state = matches!(&image.program, Program::Mips(program) if needs_exact_state(program));
        let classes = self.classes.clone().filter(|_| is_mips);
        let (devices, display) =
            (self.devices && matches!(image.program, Program::Mips(_)), self.display || self.devices);
        let exact_state = self.exact_state || sees_state || self.debuggable;
        // The code must leave before a field of the fuel overflows.
        let counting = if classes.is_some() { Counting::Limit } else { self.counting };
        Self { counting, exact_state, classes, devices, display, ..self.clone() }
    }

    pub(crate) fn fuel(&self) -> Fuel<'_> {
        Fuel { classes: self.classes.as_deref().unwrap_or_default() }
    }

    pub(crate) fn counters(&self) -> Variables {
        let fuel = (self.counting != Counting::Off).then_some(Variable::FUEL);
        let others = self.classes.iter().flatten().filter(|&&class| !self.fuel().counts(class));
        others.map(|&class| Variable::class_counter(class)).chain(fuel).collect()
    }
}

/// Whether the program can see its state at a fault, or has addresses that the hardware cannot check.
fn needs_exact_state(program: &MipsProgram) -> bool {
    let settings = program.settings;
    settings.self_modifying
        || settings.memory_config.is_compact()
        || program.word_at(settings.memory_config.layout().handler).is_some()
}

/// What tests and benchmarks of the translator itself vary.
#[derive(Clone, Debug)]
pub struct Tuning {
    pub limits: Limits,
    /// Run the IR's verifier after every pass, and Cranelift's.
    pub verify: bool,
    pub optimise: bool,
    /// Code in memory may use all that this processor has, and not only what an executable may assume.
    pub uses_host_features: bool,
    /// Make every guess of where an indirect jump or call leads wrong, to show that none is needed to stay native.
    pub spoils_guesses: bool,
    /// An indirect jump with more likely targets than this finds them by hashing.
    pub most_searched: usize,
    /// How many steps `run` interprets before it translates anything, and then between two increments.
    pub warm_up: u64,
    pub period: u64,
    /// In place of the number of steps for each of its words that makes a procedure worth translating.
    pub steps_per_word: Option<u64>,
}

impl Default for Tuning {
    fn default() -> Self {
        let (limits, verify) = (Limits::default(), cfg!(debug_assertions));
        Self {
            limits,
            verify,
            optimise: true,
            uses_host_features: true,
            spoils_guesses: false,
            most_searched: 32,
            warm_up: 400_000,
            period: 25_000,
            steps_per_word: None,
        }
    }
}

/// All that one translation depends on, beside the image and the target.
#[derive(Clone)]
pub(crate) struct Settings {
    pub options: Options,
    pub tuning: Tuning,
    /// The interpreter may be anywhere in the program when it wants to hand over.
    pub may_start_anywhere: bool,
}

impl Settings {
    /// For code that starts the program itself, as a built executable's does.
    pub fn new(image: &Image, options: &Options, tuning: Tuning) -> Self {
        let options = options.completed(image);
        let may_start_anywhere =
            options.counting == Counting::Limit || options.exact_state || matches!(image.program, Program::Marie(_));
        Self { options, tuning, may_start_anywhere }
    }

    /// For code in this process's memory, which the interpreter hands over to. No debugger is told of it.
    pub fn for_memory(image: &Image, options: &Options, tuning: Tuning) -> Self {
        let options = &Options { debuggable: false, ..options.clone() };
        Self { may_start_anywhere: true, ..Self::new(image, options, tuning) }
    }
}

#[derive(Debug)]
pub enum Error {
    UnsupportedHost,
    UnknownTarget(String),
    /// Cranelift refused, or memory for code could not be had.
    Internal(String),
}

impl Error {
    pub(crate) fn internal(error: impl fmt::Debug) -> Self {
        Self::Internal(format!("{error:?}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnsupportedHost => out.write_str("mariner has no native back end for this machine"),
            Self::UnknownTarget(name) => {
                write!(out, "there is no target `{name}`; the targets are {}", TARGETS.join(", "))
            }
            Self::Internal(reason) => write!(out, "cannot translate the program: {reason}"),
        }
    }
}

impl std::error::Error for Error {}
