//! Interrupts a run that has no display now and then, so that a program which seems stuck can be explained.
//!
//! A poll checks for Ctrl-C, and interprets a few instructions to see whether they read a device that is off. Translated
//! code has safepoints for this only if it is compiled with a step limit, which slows it a little.

use std::io::{self, IsTerminal, Read};

use mariner_compiler::engine::Tiered;
use mariner_runtime::driver::{Engine, Tally, Until};
use mariner_runtime::image::{Image, Program};
use mariner_runtime::mips::{Instruction, Op};
use mariner_runtime::platform::stopping::{self, Deferral};
use mariner_runtime::platform::streams::{self, Patient};
use mariner_runtime::platform::terminal;
use mariner_runtime::{Ending, Machine, report, say};

/// How many instructions run between two polls, and how many of them are interpreted to see what they load.
const STEPS_BETWEEN_POLLS: u64 = 20_000_000;
const STEPS_IN_A_POLL: u64 = 1_000;

/// Whether polls are worth their cost: a person is at the terminal, or the program holds the address of a device.
pub fn is_wanted(image: &Image) -> bool {
    let program = match &image.program {
        Program::Mips(program) => program,
        _ => return io::stderr().is_terminal(),
    };
    let devices = program.settings.memory_config.layout().devices.first;
    let is_lui = |word| Instruction::decode(word).is_some_and(|it| it.op == Op::Lui);
    let mut data = program.data.iter().flat_map(|segment| segment.contents.as_chunks().0);
    io::stderr().is_terminal()
        || program.words().any(|(_, word)| word << 16 == devices && is_lui(word))
        || data.any(|word| u32::from_le_bytes(*word) & !0x1f == devices)
}

/// The engine of `mariner run`.
pub struct Polled<'a> {
    pub engine: Tiered<'a>,
    /// Whether the engine has safepoints.
    pub polls: bool,
}

impl Engine for Polled<'_> {
    fn run(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        if !self.polls {
            return self.engine.run(machine, until, tally);
        }
        let pause = until.pause.min(machine.steps().saturating_add(STEPS_BETWEEN_POLLS));
        let ending = self.engine.run(machine, Until { pause, ..until }, tally);
        let pause = until.pause.min(machine.steps() + STEPS_IN_A_POLL);
        ending.or_else(|| self.interpret(machine, Until { pause, ..until }, tally))
    }

    fn interpret(&mut self, machine: &mut Machine, until: Until, tally: &mut Tally) -> Option<Ending> {
        let ending = self.engine.interpret(machine, until, tally);
        ending.or_else(|| machine.host().is_overdue().then_some(Ending::TimeLimit))
    }
}

/// Standard input. A request to end is deferred to the next poll or syscall, except during a read, when none would come.
struct Input(Option<Deferral>);

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0 = None;
        stopping::obey();
        let read = Patient(io::stdin()).read(buffer);
        self.0 = Some(stopping::defer());
        read
    }
}

/// Has Ctrl-C or a signal stop the run, and not yet the process. [`obey_request`] must follow the run.
pub fn catch_requests(machine: &mut Machine) {
    let host = machine.host_mut();
    host.read_from(Box::new(Input(Some(stopping::defer()))));
    host.is_interactive = io::stdin().is_terminal();
    host.interrupt = Some(stopping::alert());
}

/// Ends the process if that was asked for. After Ctrl-C, it first says where the program was.
pub fn obey_request(image: &Image, machine: &mut Machine, was_strict: bool) {
    if stopping::requested() == Some(stopping::INTERRUPT) {
        let _ = machine.host_mut().flush();
        let message = report::interrupted(image, machine, !was_strict);
        streams::say(format_args!("\n{}", message.render(image, terminal::messages_have_colour())));
    }
    machine.host_mut().read_from(Box::new(io::empty()));
    stopping::obey();
}

/// Has a MIPS program that waits for a device which is off get a note.
pub fn note_absent_devices(machine: &mut Machine) {
    if let Machine::Mips(machine) = machine {
        machine.on_absent_device(|device| say!("note: {device}"));
    }
}
