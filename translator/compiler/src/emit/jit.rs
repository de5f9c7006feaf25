//! Puts translated code into this process's memory, so that `run` needs no linker.

use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex};

use cranelift_entity::EntityRef;
use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use mariner_runtime::image::{Address, Image};
use mariner_runtime::native::{Code, Entry, Identity, Tally, Until, Watch};
use mariner_runtime::{Ending, Machine};

use super::module;
use super::target::Target;
use crate::compile::{self, Compiled};
use crate::optimise::Fired;
use crate::options::{Error, Options, Settings, Tuning};
use crate::profile::Profile;
use crate::scope::Scope;

/// A program's native code. Any number of its machines can run on it, on any threads.
pub struct Translation {
    code: Code,
    identity: Identity,
    /// One for each increment.
    memories: Vec<Arc<CodeMemory>>,
    /// The host address of each function, and of those that increments call each other by.
    functions: Vec<usize>,
    procedures: BTreeMap<Address, usize>,
    /// How often each pass of the optimiser changed something.
    pub fired: Fired,
}

impl Translation {
    pub fn new(image: &Image, options: &Options) -> Result<Self, Error> {
        // No debugger is told of code in memory.
        Self::tuned(image, &Options { debuggable: false, ..options.clone() }, Tuning::default(), Profile::default())
    }

    #[doc(hidden)]
    pub fn tuned(image: &Image, options: &Options, tuning: Tuning, profile: Profile) -> Result<Self, Error> {
        let (compiled, memory, functions) = load(image, &Settings::for_memory(image, options, tuning, profile))?;
        // SAFETY: these are the functions of those tables, the memory is only freed when the code is dropped, and
        // `run_watched` gives the code no machine of another image.
        let code = unsafe { Code::new(compiled.tables, &functions) };
        let (identity, procedures) = (Identity::of(image), BTreeMap::new());
        Ok(Self { code, identity, memories: vec![memory], functions, procedures, fired: compiled.fired })
    }

    /// What `scope` holds, with all of the `earlier` increments that it does not replace.
    pub(crate) fn increment(
        image: &Image,
        settings: Settings,
        scope: Scope,
        earlier: Option<&Self>,
    ) -> Result<Self, Error> {
        let first_function = earlier.map_or(0, |earlier| earlier.functions.len() as u32);
        let settings = Settings { scope: Some(Scope { first_function, ..scope }), ..settings };
        let scope = settings.scope.as_ref().expect("it has just been set");
        let (Compiled { mut tables, directory, fired, .. }, memory, mut functions) = load(image, &settings)?;
        let mut procedures = BTreeMap::from_iter(directory.procedures().map(|(pc, id)| (pc, functions[id.index()])));
        let mut memories = vec![memory];
        if let Some(earlier) = earlier {
            let is_kept = |entry: &&Entry| {
                !scope.survey.procedures.range(..=entry.pc).next_back().is_some_and(|it| scope.procedures.contains(it))
            };
            let renumbered = |entry: &Entry| Entry {
                function: entry.function + first_function,
                adapter: entry.adapter + first_function,
                ..*entry
            };
            let old = &earlier.code.tables;
            tables.entries =
                old.entries.iter().filter(is_kept).copied().chain(tables.entries.iter().map(renumbered)).collect();
            tables.functions.splice(..0, old.functions.iter().cloned());
            tables.fuel_margin = tables.fuel_margin.max(old.fuel_margin);
            functions.splice(..0, earlier.functions.iter().copied());
            memories.extend(earlier.memories.iter().cloned());
            earlier.procedures.iter().for_each(|(&pc, &function)| _ = procedures.entry(pc).or_insert(function));
        }
        let span = scope.words.span;
        let mut table = vec![0; span.words as usize + 1];
        procedures.iter().filter_map(|(&pc, &it)| Some((span.position(pc)?, it))).for_each(|(at, it)| table[at] = it);
        // SAFETY: as in `tuned`. All increments have the same options and the same span, and the table has a word past
        // that, which is where lowering sends any other address.
        let code = unsafe { Code::new(tables, &functions).with_procedures(table) };
        let identity = earlier.map_or_else(|| Identity::of(image), |earlier| earlier.identity);
        Ok(Self { code, identity, memories, functions, procedures, fired })
    }

    /// Runs a machine of the translated image, as [`Code::run`] does. A machine of any other image is interpreted.
    pub fn run(&self, machine: &mut Machine, until: impl Into<Until>, tally: &mut Tally) -> Option<Ending> {
        self.run_watched(machine, until.into(), tally, &mut Watch::default())
    }

    #[doc(hidden)]
    pub fn run_watched(
        &self,
        machine: &mut Machine,
        until: Until,
        tally: &mut Tally,
        watch: &mut Watch,
    ) -> Option<Ending> {
        if !self.identity.matches(machine) {
            return tally.interpret(machine, &self.code.tables.classes, until.earliest(), |_| false);
        }
        self.code.run_watched(machine, until, tally, watch)
    }

    #[doc(hidden)]
    pub fn code_bytes(&self) -> u32 {
        self.code.tables.functions.iter().map(|function| function.length).sum()
    }

    /// Whether registers and memory are right when a run ends.
    pub fn has_exact_state(&self) -> bool {
        self.code.tables.exact_state
    }
}

/// Gives the host address of each function too.
fn load(image: &Image, settings: &Settings) -> Result<(Compiled, Arc<CodeMemory>, Vec<usize>), Error> {
    let isa = Target::isa_of_host(&settings.tuning)?;
    try_executable_memory().map_err(|error| Error::Internal(format!("the system refuses memory for code: {error}")))?;
    let compiled = compile::compile(image, settings, &*isa, None, &|_, _| {})?;
    let mut builder = JITBuilder::with_isa(isa, cranelift_module::default_libcall_names());
    // Mapped piece by piece, functions could land on both sides of a guest's 4 GiB, out of reach of a call.
    let arena = ArenaMemoryProvider::new_with_size(module::most_bytes(&compiled)).map_err(Error::internal)?;
    builder.memory_provider(Box::new(arena));
    let mut module = JITModule::new(builder);
    let ids = module::define(&compiled, &mut module)?;
    module.finalize_definitions().map_err(Error::internal)?;
    let functions = ids.into_iter().map(|id| module.get_finalized_function(id).expose_provenance()).collect();
    Ok((compiled, Arc::new(CodeMemory(ManuallyDrop::new(Mutex::new(module)))), functions))
}

/// SELinux and systemd can forbid making memory executable, and Cranelift would panic.
fn try_executable_memory() -> region::Result<()> {
    let page = region::alloc(1, region::Protection::READ_WRITE)?;
    // SAFETY: nothing else uses the page.
    unsafe { region::protect(page.as_ptr::<u8>(), page.len(), region::Protection::READ_EXECUTE) }
}

/// Owns the memory that code lies in.
struct CodeMemory(ManuallyDrop<Mutex<JITModule>>);

impl Drop for CodeMemory {
    fn drop(&mut self) {
        // SAFETY: the module is taken once, here. Every run borrowed a translation that held this, so none is in its code.
        unsafe {
            if let Ok(module) = ManuallyDrop::take(&mut self.0).into_inner() {
                module.free_memory();
            }
        }
    }
}
