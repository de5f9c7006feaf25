//! Takes functions from guest words to machine code, on all cores.

use std::sync::atomic::{AtomicUsize, Ordering};

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::{CompiledCode, Context};
use cranelift_module::{FuncId, ModuleReloc, ModuleRelocTarget};
use mariner_runtime::image::{Address, Executable, Image, Program, Segment};
use mariner_runtime::marie::MEMORY_WORDS;
use mariner_runtime::native::{Entry, FunctionTable, Functions, Mark, Tables, TextSpan};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use target_lexicon::Architecture;

use crate::guest::{linux, marie, mars};
use crate::ir::text::Text;
use crate::lift::{self, Lift, Lifted};
use crate::lower::{self, Surroundings};
use crate::optimise::{self, Fired, Optimiser};
use crate::options::{Error, Settings};
use crate::recover::guest::Convention;
use crate::recover::{Plan, Role, Unit};

/// Told how many pieces of work are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// A stage of translation that can be shown as text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Listing {
    /// The optimiser's own form, when it has finished.
    Optimised,
    /// Cranelift IR, as Cranelift is given it.
    Clif,
}

/// What is wanted of each function beside its code.
#[derive(Clone, Copy, PartialEq)]
pub enum Extra {
    Nothing,
    /// The guest instruction behind each host one.
    Lines,
    Listing(Listing),
}

/// The cache keeps all that code in memory needs of it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CompiledFunction {
    #[serde(with = "serde_bytes")]
    pub code: Vec<u8>,
    pub calls: Vec<Call>,
    pub has_loop: bool,
    entries: Vec<Address>,
    #[serde(with = "serde_bytes")]
    marks: Vec<u8>,
    fuel_margin: u32,
    /// `None` for one that translated code may call through the table of entries, as all of an executable's are.
    #[serde(skip)]
    own_convention: Option<Convention>,
    /// Only code for a debugger has any.
    #[serde(skip)]
    pub other_relocations: Vec<ModuleReloc>,
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub lines: Vec<lower::Line>,
    #[serde(skip)]
    pub listing: String,
    #[serde(skip)]
    fired: Fired,
}

/// A direct call or tail call in machine code, of the function that is entered at a guest address.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Call {
    pub offset: u32,
    pub target: Address,
}

impl Call {
    /// The kind and the addend of its relocation.
    pub fn relocation(isa: &dyn TargetIsa) -> (Reloc, i64) {
        match isa.triple().architecture {
            Architecture::X86_64 => (Reloc::X86CallPCRel4, -4),
            _ => (Reloc::Arm64Call, 0),
        }
    }
}

/// All the functions of a translation, ready to be linked.
pub struct Compiled {
    pub functions: Vec<CompiledFunction>,
    /// What the runtime is told of them.
    pub described: Functions<'static>,
    pub fired: Fired,
}

#[derive(Clone, Copy)]
pub struct Compiler<'a> {
    pub image: &'a Image,
    pub settings: &'a Settings,
    pub isa: &'a dyn TargetIsa,
    pub extra: Extra,
    /// 0 for as many as there are cores.
    pub threads: usize,
    pub progress: Progress<'a>,
}

impl<'a> Compiler<'a> {
    pub fn new(image: &'a Image, settings: &'a Settings, isa: &'a dyn TargetIsa) -> Self {
        Self { image, settings, isa, extra: Extra::Nothing, threads: 0, progress: &|_, _| {} }
    }
    pub fn whole_program(self) -> Result<(Tables, Compiled), Error> {
        match &self.image.program {
            Program::Mips(program) => self.source(&mars::Mars::new(self.image, program, self.settings)),
            Program::Marie(program) => self.source(&marie::Marie::new(self.image, program)),
            Program::Linux(executable) => {
                let survey = linux::Survey::new(executable);
                let settings =
                    &Settings { options: survey.likely_options(&self.settings.options), ..self.settings.clone() };
                let compiler = Compiler { settings, ..self };
                let starts: Vec<_> = survey.procedures.iter().map(|procedure| procedure.start).collect();
                compiler.gather_procedures(compiler.procedures(executable, &survey, &starts)?)
            }
        }
    }

    fn source(self, guest: &dyn Lift) -> Result<(Tables, Compiled), Error> {
        let plan = Plan::of_program(guest, self.settings, lower::most_results(self.isa));
        let units = plan.units.values().as_slice();
        let functions = self.in_parallel(units, |unit, context| self.function(guest, &plan, unit, context))?;

        let lookup = guest.memory_map().table.iter().zip(0..).filter(|&(&byte, _)| byte != 0);
        let assumed = guest.assumed_words().into_iter().map(|(address, word)| (address, word.to_le_bytes()));
        let lookup = ranges(lookup.map(|(&byte, index)| (Address(index), [byte])));
        Ok((Tables { lookup, assumed: ranges(assumed), ..self.tables() }, self.gather(functions, plan.standard)?))
    }

    /// The functions of the procedures that begin at `starts`. None depends on which others are translated.
    pub fn procedures(
        self,
        executable: &Executable,
        survey: &linux::Survey,
        starts: &[Address],
    ) -> Result<Vec<CompiledFunction>, Error> {
        let (program, most_results) =
            (linux::Program::new(executable, survey, self.settings), lower::most_results(self.isa));
        let functions = self.in_parallel(starts, |&start, context| {
            let guest = linux::Procedure::new(&program, start);
            let plan = Plan::of_procedure(&guest, self.settings, most_results);
            let units = plan.units.values().filter(|unit| unit.role != Role::Inlined);
            units.map(|unit| self.function(&guest, &plan, unit, context)).collect::<Result<Vec<_>, _>>()
        })?;
        Ok(functions.into_iter().flatten().collect())
    }

    pub fn gather_procedures(self, functions: Vec<CompiledFunction>) -> Result<(Tables, Compiled), Error> {
        let standard = linux::convention().standard(self.settings.options.counters(), lower::most_results(self.isa));
        Ok((self.tables(), self.gather(functions, standard)?))
    }

    /// All of them for an executable, and what any guest has for the others.
    fn tables(self) -> Tables {
        let options = &self.settings.options;
        Tables {
            span: self.span(),
            counting: options.counting,
            classes: options.classes.clone().unwrap_or_default(),
            exact_state: options.exact_state,
            call_chains: options.call_chains,
            display: options.display,
            polls: options.polls,
            ..Tables::default()
        }
    }

    fn span(self) -> TextSpan {
        let text = match &self.image.program {
            Program::Marie(_) => return TextSpan { start: Address(0), length: MEMORY_WORDS as u32, alignment_bits: 0 },
            Program::Linux(executable) => &executable.text[..],
            // Kernel text lies far from the rest, so only the runtime enters it.
            Program::Mips(program) => {
                let user_text = program.settings.memory_config.layout().text;
                &program.text[..program.text.partition_point(|segment| segment.start.0 <= user_text.last)]
            }
        };
        let start = text.first().map_or(Address(0), |first| first.start);
        let length = text.last().map_or(0, |last| (last.start.0 - start.0) / 4 + last.contents.len() as u32);
        TextSpan { start, length, alignment_bits: 2 }
    }

    fn in_parallel<T: Sync, R: Send>(
        self,
        items: &[T],
        work: impl Fn(&T, &mut Context) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let done = AtomicUsize::new(0);
        let work = |context: &mut Context, item| {
            let result = work(item, context);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, items.len());
            result
        };
        let in_turn = || {
            let mut context = Context::new();
            items.iter().map(|item| work(&mut context, item)).collect()
        };
        if self.threads == 1 {
            return in_turn();
        }
        // A pool of its own, so that no thread outlives the translation, and a host without threads is no panic.
        let at_once = || items.par_iter().map_init(Context::new, work).collect();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads);
        pool.build_scoped(rayon::ThreadBuilder::run, |pool| pool.install(at_once)).unwrap_or_else(|_| in_turn())
    }

    fn function(
        self,
        guest: &dyn Lift,
        plan: &Plan,
        unit: &Unit,
        context: &mut Context,
    ) -> Result<CompiledFunction, Error> {
        let (Settings { options, tuning, .. }, name) = (self.settings, self.name(unit, plan));
        let Lifted { mut function, inlined_calls, fuel_margin } = lift::lift(guest, plan, self.settings, unit);

        let initial_word = |address| guest.initial_word(address);
        let mut optimiser =
            Optimiser::new(optimise::Context::new(guest.memory_map(), &initial_word, &tuning.limits), tuning.verify);
        optimiser.count("inline", inlined_calls);
        let optimised = match options.debuggable || !tuning.optimise {
            true => optimiser.verify(&function, "lifting"),
            false => optimiser.run(&mut function, unit.may_copy_loops),
        };
        optimised.map_err(|rule| Error::Internal(format!("in {name}, {rule}")))?;

        context.clear();
        let around = Surroundings { isa: self.isa, plan, guest, span: self.span(), debuggable: options.debuggable };
        let traps = lower::lower(around, unit.convention, &function, &mut context.func);
        let listing = match self.extra {
            Extra::Listing(Listing::Optimised) => Text(&function, self.image).to_string(),
            Extra::Listing(Listing::Clif) => traps.annotate(&function, &context.func.display().to_string()),
            Extra::Nothing | Extra::Lines => String::new(),
        };
        let (plain, code) = self.machine_code(name, context)?;
        Ok(CompiledFunction {
            has_loop: plan.has_loop(unit),
            lines: if self.extra == Extra::Lines { traps.lines(&function, &code.buffer) } else { Vec::new() },
            listing,
            entries: unit.entries.clone(),
            own_convention: (!unit.is_standard).then_some(unit.convention),
            marks: Mark::encode(traps.marks(&function, &code.buffer, options.call_chains)),
            fuel_margin: fuel_margin * (1 + optimiser.skipped_fuel_tests()),
            fired: optimiser.fired,
            ..plain
        })
    }

    fn machine_code(self, name: String, context: &mut Context) -> Result<(CompiledFunction, CompiledCode), Error> {
        context.compile(self.isa, &mut ControlPlane::default()).map_err(Error::internal)?;
        let code = context.take_compiled_code().expect("the function has just been compiled");
        let mut function = CompiledFunction { name, code: code.code_buffer().to_vec(), ..Default::default() };
        for found in code.buffer.relocs() {
            let found = ModuleReloc::from_mach_reloc(found, &context.func, FuncId::from_u32(0));
            match found.name {
                ModuleRelocTarget::User { namespace: 0, index } => {
                    assert_eq!((found.kind, found.addend), Call::relocation(self.isa));
                    function.calls.push(Call { offset: found.offset, target: Address(index) });
                }
                _ => function.other_relocations.push(found),
            }
        }
        Ok((function, code))
    }

    /// A function is named after its label. A MARIE procedure's label is on the word before its entry.
    fn name(self, unit: &Unit, plan: &Plan) -> String {
        let (entry, reach) = (unit.entries[0], u32::from(matches!(self.image.program, Program::Marie(_))));
        let name = match self.image.symbols.before(entry) {
            Some(label) if entry.0 - label.address.0 <= reach => label.name.clone(),
            Some(label) => format!("{}+{}", label.name, entry.0 - label.address.0),
            None if !plan.is_apart && plan.is_first(unit) => "start".into(),
            None => format!("at_{:x}", entry.0),
        };
        if unit.role == Role::Loop { format!("{name}.loop") } else { name }
    }

    /// Puts the stand-in and the adapters before the guest's functions, and makes the runtime's tables of them all.
    fn gather(self, guests: Vec<CompiledFunction>, standard: Convention) -> Result<Compiled, Error> {
        let mut conventions = Vec::from_iter(guests.iter().filter_map(|function| function.own_convention));
        conventions.sort_unstable();
        conventions.dedup();

        let (mut context, mut functions) = (Context::new(), Vec::new());
        lower::miss(self.isa, standard, self.span(), &mut context.func);
        functions.push(self.machine_code("mariner_miss".into(), &mut context)?.0);
        for &convention in [standard].iter().chain(&conventions) {
            context.clear();
            lower::adapter(self.isa, convention, &mut context.func);
            functions.push(self.machine_code(format!("mariner_adapter_{}", functions.len()), &mut context)?.0);
        }
        functions.extend(guests);

        let (mut described, mut fired) = (Functions::default(), Fired::new());
        for (function, index) in functions.iter_mut().zip(0..) {
            let own_adapter = function.own_convention.and_then(|own| conventions.binary_search(&own).ok());
            let adapter = Functions::STANDARD_ADAPTER + own_adapter.map_or(0, |position| 1 + position as u32);
            described.entries.extend(function.entries.iter().map(|&pc| Entry { pc, function: index, adapter }));
            let (length, marks) = (function.code.len() as u32, described.marks.len() as u32);
            described.each.push(FunctionTable { length, marks });
            described.marks.to_mut().append(&mut function.marks);
            // One step, which can be a jump and its slot, is interpreted after translated code has stopped.
            described.fuel_margin = described.fuel_margin.max(function.fuel_margin + 2);
            function.fired.iter().for_each(|(name, times)| *fired.entry(name).or_default() += times);
        }
        Ok(Compiled { functions, described, fired })
    }
}

/// Joins items at consecutive addresses.
fn ranges<const N: usize>(items: impl Iterator<Item = (Address, [u8; N])>) -> Vec<Segment<u8>> {
    let mut ranges: Vec<Segment<u8>> = Vec::new();
    for (start, bytes) in items {
        match ranges.last_mut().filter(|last| last.start.offset((last.contents.len() / N) as i32) == start) {
            Some(last) => last.contents.extend(bytes),
            None => ranges.push(Segment { start, contents: bytes.into() }),
        }
    }
    ranges
}
