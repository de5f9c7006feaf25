//! What a run leaves behind, and how two runs are compared.

use std::collections::BTreeSet;
use std::time::Duration;

use mariner_compiler::engine::{Choice, Tiered};
use mariner_compiler::tuning::{Fired, Tuning};
use mariner_compiler::{Counting, Options};
use mariner_runtime::driver::{Engine, Tally, Until};
use mariner_runtime::host::Sandbox;
use mariner_runtime::image::layout::Region;
use mariner_runtime::image::{Address, Image};
use mariner_runtime::linux::STACK;
use mariner_runtime::mips::Register;
use mariner_runtime::mips::release2::Extended;
use mariner_runtime::mips::table::TABLE;
use mariner_runtime::{Ending, Host, Machine};
use tempfile::TempDir;

/// How much is compared round each address that programs start from, unless all memory is.
const WINDOW: u32 = 0x1000;
/// Runs with a limit and exact state pause about this many times, as those of grading do.
const SLICES: u64 = 12;

/// A program with all that decides how it runs.
#[derive(Clone)]
pub struct Trial<'a> {
    pub image: &'a Image,
    pub input: &'a str,
    pub seed: i64,
    pub max_steps: u64,
    /// Reading all of MIPS's memory takes longer than most trials do.
    pub all_memory: bool,
    pub tuning: Tuning,
    /// How many steps are interpreted before the program is translated.
    pub interpreted_first: u64,
    /// An executable is translated as `run` does it, in the increments that `tuning` calls for.
    pub in_increments: bool,
}

/// What a trial showed, beside that the engines agree.
pub struct Findings {
    pub ending: Ending,
    pub steps: u64,
    pub interpreted_steps: u64,
    pub fired: Fired,
}

/// Every way of translating that gives different code.
pub fn all_options() -> Vec<Options> {
    let with = |counting, exact_state| Options { counting, exact_state, ..Options::default() };
    let classes = |count| Some(TABLE.iter().map(|row| row.op as u8 % count).collect());
    vec![
        with(Counting::Off, false),
        Options { call_chains: true, ..with(Counting::Count, false) },
        with(Counting::Limit, false),
        with(Counting::Off, true),
        Options { call_chains: true, classes: classes(4), ..with(Counting::Limit, true) },
        Options { classes: classes(7), ..with(Counting::Off, false) },
        Options { display: true, ..with(Counting::Limit, false) },
        Options { devices: true, ..with(Counting::Count, false) },
        Options { polls: true, call_chains: true, ..with(Counting::Off, false) },
    ]
}

fn same<T: PartialEq + std::fmt::Debug>(what: &str, expected: T, found: T) -> Result<(), String> {
    if expected == found { Ok(()) } else { Err(format!("{what}: interpreted {expected:x?}, translated {found:x?}")) }
}

impl<'a> Trial<'a> {
    pub fn new(image: &'a Image, input: &'a str, max_steps: u64) -> Self {
        Self {
            image,
            input,
            seed: 0,
            max_steps,
            all_memory: false,
            tuning: Tuning::default(),
            interpreted_first: 0,
            in_increments: false,
        }
    }

    /// Each has a folder of its own for files.
    fn machine(&self, has_device: bool) -> (Machine, TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let host = Host::in_memory(self.input).with_seed(Some(self.seed)).with_sandbox(Sandbox::new(&folder).unwrap());
        let mut machine = Machine::new(self.image, host, &[]);
        // A device may interrupt a program that has a handler, so the driver would interpret all of it.
        if let Machine::Mips(machine) = &mut machine
            && has_device
            && !machine.has_handler()
        {
            machine.connect_device(false);
        }
        (machine, folder)
    }

    /// The mnemonics that the program's first steps run.
    pub fn operations_run(&self) -> BTreeSet<&'static str> {
        let (mut machine, _folder) = self.machine(false);
        let mut seen = BTreeSet::from([machine.pc()]);
        while machine.steps() < 2000 && machine.run(machine.steps() + 1, |_| false).is_none() {
            seen.insert(machine.pc());
        }
        let text = self.image.program.mips_text();
        let instructions = seen.into_iter().filter_map(|pc| {
            Extended::decode(mariner_runtime::image::word_at(text, pc)?, self.image.program.instruction_set())
        });
        instructions.map(Extended::mnemonic).collect()
    }

    /// Says what differs between the interpreter and code translated with `options`.
    pub fn compare(&self, options: &Options) -> Result<Findings, String> {
        let ((mut reference, _reference_folder), mut reference_tally) =
            (self.machine(options.devices), Tally::default());
        let classes = options.classes.as_deref().unwrap_or_default();
        let expected = reference_tally.interpret(&mut reference, classes, self.max_steps, |_| false);
        // Without a limit, a program that never ends could not be compared.
        let counting = if expected.is_none() { Counting::Limit } else { options.counting };
        let ((mut machine, _folder), mut tally) = (self.machine(options.devices), Tally::default());
        let first = self.interpreted_first.min(reference.steps().saturating_sub(1));
        same("an early ending", None, tally.interpret(&mut machine, classes, first, |_| false))?;
        let options = Options { counting, ..options.clone() };
        // Half of the trials get the instructions that a built executable would.
        let tuning = Tuning { verify: true, uses_host_features: reference.steps() % 2 == 0, ..self.tuning.clone() };
        let choice = if self.in_increments { Choice::Automatic } else { Choice::Native };
        let mut engine = Tiered::tuned(self.image, choice, &options, tuning).translating_within(Duration::MAX);

        let limit = if counting == Counting::Limit { self.max_steps } else { u64::MAX };
        let slice =
            if counting == Counting::Limit && options.exact_state { reference.steps() / SLICES + 97 } else { u64::MAX };
        let found = loop {
            let pause = machine.steps().saturating_add(slice);
            match engine.run(&mut machine, Until { limit, pause }, &mut tally) {
                None if machine.steps() < limit => {}
                ending => break ending,
            }
        };

        same("a failure to translate", None, engine.failure().map(ToString::to_string))?;
        same("ending", &expected, &found)?;
        let printed = |machine: &Machine| String::from_utf8_lossy(machine.host().captured()).into_owned();
        same("output", printed(&reference), printed(&machine))?;
        if counting != Counting::Off {
            same("steps", reference.steps(), machine.steps())?;
        }
        same("classes", reference_tally.classes, tally.classes)?;
        same("pc", reference.pc(), machine.pc())?;
        if engine.has_exact_state() {
            compare_registers(&reference, &machine)?;
        }
        if engine.has_exact_state() || options.display || !matches!(expected, Some(Ending::Fault(_))) {
            self.compare_memory(&reference, &machine)?;
        }
        let ending = expected.unwrap_or(Ending::StepLimit);
        Ok(Findings {
            ending,
            steps: reference.steps(),
            interpreted_steps: tally.interpreted_steps,
            fired: engine.translation().map(|translation| translation.fired.clone()).unwrap_or_default(),
        })
    }

    fn compare_memory(&self, reference: &Machine, machine: &Machine) -> Result<(), String> {
        match (reference, machine) {
            (Machine::Mips(reference), Machine::Mips(machine)) => {
                self.regions(reference).into_iter().try_for_each(|region| {
                    first_difference(
                        region.first,
                        reference.memory.region_bytes(region),
                        machine.memory.region_bytes(region),
                    )?;
                    let words = (region.last - region.first) as usize / 4 + 1;
                    let [expected, found] = [reference, machine].map(|it| {
                        it.memory.store_marks(Address(region.first)).map_or(&[][..], |marks| &marks[..words])
                    });
                    first_difference(region.first / 4, expected, found)
                        .map_err(|what| format!("the marks, by word: {what}"))
                })
            }
            // Round the data, the top of the stack, and the first mappings.
            (Machine::Linux(reference), Machine::Linux(machine)) => {
                same("the thread", reference.thread, machine.thread)?;
                let areas = [0x1000_f000..0x1001_3000, STACK.last - 0x7fff..STACK.last, 0x6eff_0000..0x6f00_0000];
                areas.into_iter().flat_map(|area| area.step_by(4096)).try_for_each(|start| {
                    let [expected, found] =
                        [reference, machine].map(|it| it.memory.bytes_from(Address(start)).unwrap_or_default());
                    first_difference(start, expected, found)
                })
            }
            (Machine::Marie(reference), Machine::Marie(machine)) => {
                first_difference(0, &*reference.memory, &*machine.memory)
            }
            _ => unreachable!("both are made from one image"),
        }
    }

    fn regions(&self, machine: &mariner_runtime::mips::Machine) -> Vec<Region> {
        let layout = machine.layout();
        if self.all_memory {
            return layout.writable().into();
        }
        let around = |middle: Address| {
            let whole = layout.writable().into_iter().find(|region| region.contains(middle))?;
            Some(Region {
                first: middle.0.saturating_sub(WINDOW).max(whole.first),
                last: (middle.0 + WINDOW - 1).min(whole.last),
            })
        };
        [layout.data_start, layout.stack_pointer].into_iter().filter_map(around).collect()
    }
}

fn first_difference<T: PartialEq + std::fmt::Debug>(start: u32, expected: &[T], found: &[T]) -> Result<(), String> {
    if expected == found {
        return Ok(());
    }
    let mut pairs = expected.iter().zip(found).zip(start..);
    pairs.try_for_each(|((expected, found), address)| same(&format!("memory at {address:#x}"), expected, found))
}

fn compare_registers(reference: &Machine, machine: &Machine) -> Result<(), String> {
    match (reference, machine) {
        (Machine::Mips(reference), Machine::Mips(machine)) => {
            Register::all().try_for_each(|it| same(&it.to_string(), reference.get(it), machine.get(it)))?;
            same("coprocessor 0", reference.control, machine.control)
        }
        (Machine::Linux(reference), Machine::Linux(machine)) => {
            Register::all().try_for_each(|it| same(&it.to_string(), reference.get(it), machine.get(it)))
        }
        (Machine::Marie(reference), Machine::Marie(machine)) => same("AC", reference.accumulator, machine.accumulator),
        _ => unreachable!("both are made from one image"),
    }
}
