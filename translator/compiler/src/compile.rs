//! Takes every function of a program from guest words to machine code, on all cores.

use std::sync::atomic::{AtomicUsize, Ordering};

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::Signature;
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::{CompiledCode, Context};
use cranelift_entity::{EntityRef, SecondaryMap};
use cranelift_module::{FuncId, ModuleReloc};
use mariner_runtime::image::{Address, Image, Program, Segment};
use mariner_runtime::native::{ACCUMULATOR, Entry, FunctionTable, Tables};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::effort::{self, Effort};
use crate::guest::Convention;
use crate::ir::text::Text;
use crate::ir::{FunctionId, Variable};
use crate::lift::{self, Lift, Lifted};
use crate::lower::{self, Surroundings};
use crate::optimise::{self, Fired};
use crate::options::{Error, Settings};
use crate::recover::{Directory, Plan, Role};
use crate::{marie, mips};

/// Told how many functions are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// A stage of translation that can be shown as text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Listing {
    /// The optimiser's own form, when it has finished.
    Optimised,
    /// Cranelift IR, as Cranelift is given it.
    Clif,
}

pub struct CompiledFunction {
    pub name: String,
    pub signature: Signature,
    pub code: Vec<u8>,
    pub relocations: Vec<ModuleReloc>,
    pub lines: Vec<lower::Line>,
    pub listing: String,
    table: FunctionTable,
    fuel_margin: u32,
    fired: Fired,
}

pub struct Compiled {
    /// The plan's units, then the adapters.
    pub functions: Vec<CompiledFunction>,
    pub directory: Directory,
    pub tables: Tables,
    pub fired: Fired,
}

struct Compiler<'a> {
    image: &'a Image,
    guest: &'a dyn Lift,
    settings: &'a Settings,
    around: Surroundings<'a>,
    listing: Option<Listing>,
    efforts: SecondaryMap<FunctionId, Effort>,
    /// Each has an adapter.
    conventions: Vec<Convention>,
}

pub fn compile(
    image: &Image,
    settings: &Settings,
    isa: &dyn TargetIsa,
    listing: Option<Listing>,
    progress: Progress,
) -> Result<Compiled, Error> {
    let guest: Box<dyn Lift> = match &image.program {
        Program::Mips(_) | Program::Linux(_) => {
            Box::new(mips::Mips::new(image, mips::View::of(&image.program).expect("it is MIPS"), settings))
        }
        Program::Marie(program) => Box::new(marie::Marie::new(image, program, &settings.profile)),
    };
    let plan = Plan::new(&*guest, settings, lower::most_results(isa));
    let word = guest.register_type(Variable(ACCUMULATOR as u8));
    let mut seen = FxHashSet::default();
    let compiler = Compiler {
        image,
        guest: &*guest,
        settings,
        around: Surroundings {
            isa,
            plan: &plan,
            scope: settings.scope.as_ref(),
            guest: &*guest,
            word,
            is_executable: settings.is_executable,
            debuggable: settings.options.debuggable,
        },
        listing,
        efforts: effort::share(&plan, settings),
        conventions: plan.units.values().map(|unit| unit.convention).filter(|&it| seen.insert(it)).collect(),
    };
    let mut functions = compiler.compile_all(progress)?;
    let mut fired = Fired::new();
    for (name, times) in functions.iter().flat_map(|function| &function.fired) {
        *fired.entry(name).or_default() += times;
    }
    let tables = compiler.tables(&mut functions);
    Ok(Compiled { functions, directory: plan.directory, tables, fired })
}

impl Compiler<'_> {
    fn compile_all(&self, progress: Progress) -> Result<Vec<CompiledFunction>, Error> {
        let (units, done) = (self.around.plan.units.len(), AtomicUsize::new(0));
        let count = units + self.conventions.len();
        let compile = |context: &mut Context, index: usize| {
            context.clear();
            let function = match index.checked_sub(units) {
                None => self.compile_unit(FunctionId::new(index), context),
                Some(adapter) => {
                    lower::adapter(self.around, self.conventions[adapter], &mut context.func);
                    machine_code(self.around.isa, context).map(|code| CompiledFunction::new(index, context, &code))
                }
            };
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, count);
            function
        };
        // A pool of its own, so that no thread outlives the translation, and a host without threads is no panic.
        let in_parallel = || (0..count).into_par_iter().map_init(Context::new, compile).collect();
        rayon::ThreadPoolBuilder::new()
            .build_scoped(rayon::ThreadBuilder::run, |pool| pool.install(in_parallel))
            .unwrap_or_else(|_| (0..count).map(|index| compile(&mut Context::new(), index)).collect())
    }

    fn compile_unit(&self, id: FunctionId, context: &mut Context) -> Result<CompiledFunction, Error> {
        let (Surroundings { isa, plan, .. }, effort) = (self.around, self.efforts[id]);
        let Lifted { mut function, inlined_calls, fuel_margin } =
            lift::lift(self.guest, plan, self.settings, &plan.units[id], effort.inlining);
        let mut optimiser = optimise::Optimiser::new(self.guest.memory_map(), &plan.directory, &self.settings.tuning);
        optimiser.count("inline", inlined_calls);
        let optimised = match self.settings.options.debuggable || !self.settings.tuning.optimise {
            true => optimiser.verify(&function, "lifting"),
            false => optimiser.run(&mut function, effort.may_copy_loops),
        };
        optimised.map_err(|rule| Error::Internal(format!("in {}, {rule}", self.name(id))))?;
        let traps = lower::lower(self.around, id, &function, &mut context.func);
        let listing = match self.listing {
            Some(Listing::Optimised) => Text(&function, self.image).to_string(),
            Some(Listing::Clif) => traps.annotate(&function, &context.func.display().to_string()),
            None => String::new(),
        };
        let code = machine_code(isa, context)?;
        let (table, lines) = traps.finish(&function, &code.buffer);
        Ok(CompiledFunction {
            name: self.name(id),
            table,
            lines,
            listing,
            fuel_margin: fuel_margin * (1 + optimiser.skipped_fuel_tests()),
            fired: optimiser.fired,
            ..CompiledFunction::new(id.index(), context, &code)
        })
    }

    /// A function is named after its label. A MARIE procedure's label is on the word before its entry.
    fn name(&self, id: FunctionId) -> String {
        let unit = &self.around.plan.units[id];
        let (entry, reach) = (unit.entries[0], u32::from(matches!(self.image.program, Program::Marie(_))));
        let name = match self.image.symbols.before(entry) {
            Some(label) if entry.0 - label.address.0 <= reach => label.name.clone(),
            Some(label) => format!("{}+{}", label.name, entry.0 - label.address.0),
            None if id.index() == 0 => "start".into(),
            None => format!("at_{:x}", entry.0),
        };
        if unit.role == Role::Loop { format!("{name}.loop") } else { name }
    }

    fn tables(&self, functions: &mut [CompiledFunction]) -> Tables {
        let (units, options) = (&self.around.plan.units, &self.settings.options);
        let adapters: FxHashMap<Convention, u32> = self.conventions.iter().copied().zip(units.len() as u32..).collect();
        let entries = units.iter().flat_map(|(id, unit)| {
            let adapter = adapters[&unit.convention];
            unit.entries.iter().map(move |&pc| Entry { pc, function: id.as_u32(), adapter })
        });
        let lookup = self.guest.memory_map().table.iter().zip(0..).filter(|&(&byte, _)| byte != 0);
        let assumed = self.guest.assumed_words().into_iter().map(|(address, word)| (address, word.to_le_bytes()));
        Tables {
            // One step, which can be a jump and its slot, is interpreted after translated code has stopped.
            fuel_margin: functions.iter().map(|function| function.fuel_margin).max().unwrap_or(0) + 2,
            functions: functions.iter_mut().map(|function| std::mem::take(&mut function.table)).collect(),
            entries: entries.collect(),
            lookup: stretches(lookup.map(|(&byte, index)| (Address(index), [byte]))),
            assumed: stretches(assumed),
            counting: options.counting,
            classes: options.classes.clone().unwrap_or_default(),
            exact_state: options.exact_state,
            call_chains: options.call_chains,
            display: options.display,
        }
    }
}

fn machine_code(isa: &dyn TargetIsa, context: &mut Context) -> Result<CompiledCode, Error> {
    context.compile(isa, &mut ControlPlane::default()).map_err(Error::internal)?;
    Ok(context.take_compiled_code().expect("the function has just been compiled"))
}

/// Joins items at consecutive addresses.
fn stretches<const N: usize>(items: impl Iterator<Item = (Address, [u8; N])>) -> Vec<Segment<u8>> {
    let mut stretches: Vec<Segment<u8>> = Vec::new();
    for (start, bytes) in items {
        match stretches.last_mut().filter(|last| last.start.offset((last.contents.len() / N) as i32) == start) {
            Some(last) => last.contents.extend(bytes),
            None => stretches.push(Segment { start, contents: bytes.into() }),
        }
    }
    stretches
}

impl CompiledFunction {
    fn new(index: usize, context: &Context, code: &CompiledCode) -> Self {
        let id = FuncId::from_u32(index as u32);
        Self {
            name: format!("mariner_adapter_{index}"),
            signature: context.func.signature.clone(),
            code: code.code_buffer().to_vec(),
            relocations: code
                .buffer
                .relocs()
                .iter()
                .map(|it| ModuleReloc::from_mach_reloc(it, &context.func, id))
                .collect(),
            table: FunctionTable { length: code.code_buffer().len() as u32, ..FunctionTable::default() },
            lines: Vec::new(),
            listing: String::new(),
            fuel_margin: 0,
            fired: Fired::new(),
        }
    }
}
