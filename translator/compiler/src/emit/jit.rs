//! Puts translated code into this process's memory, so that `run` needs no linker.

use std::mem::ManuallyDrop;
use std::sync::Mutex;

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use mariner_runtime::driver::{Engine, Tally, Until};
use mariner_runtime::image::Image;
use mariner_runtime::native::{Code, Profile, Tables};
use mariner_runtime::{Ending, Machine};

use super::module;
use super::target::Target;
use crate::compile::{Compiled, Compiler};
use crate::optimise::Fired;
use crate::options::{Error, Options, Settings, Tuning};

/// A program's native code. Any number of its machines can run on it, on any threads.
pub struct Translation {
    code: Code,
    fingerprint: u64,
    _memory: CodeMemory,
    /// How often each pass of the optimiser changed something.
    pub fired: Fired,
}

impl Translation {
    pub fn new(image: &Image, options: &Options) -> Result<Self, Error> {
        Self::tuned(image, options, Tuning::default())
    }

    pub fn tuned(image: &Image, options: &Options, tuning: Tuning) -> Result<Self, Error> {
        Self::of_whole(image, &Settings::for_memory(image, options, tuning))
    }

    pub(crate) fn of_whole(image: &Image, settings: &Settings) -> Result<Self, Error> {
        let isa = Target::isa_of_host(&settings.tuning)?;
        let (tables, compiled) = Compiler::new(image, settings, &*isa).whole_program()?;
        Self::load(image.program.fingerprint(), tables, compiled, isa)
    }

    /// `tables` and `compiled` were made together, from the program with that fingerprint.
    pub(crate) fn load(
        fingerprint: u64,
        tables: Tables,
        compiled: Compiled,
        isa: OwnedTargetIsa,
    ) -> Result<Self, Error> {
        try_executable_memory()
            .map_err(|error| Error::Internal(format!("the system refuses memory for code: {error}")))?;
        let mut builder = JITBuilder::with_isa(isa, cranelift_module::default_libcall_names());
        // Mapped piece by piece, functions could land on both sides of a guest's reservation, out of reach of a call.
        let arena = ArenaMemoryProvider::new_with_size(module::most_bytes(&compiled)).map_err(Error::internal)?;
        builder.memory_provider(Box::new(arena));
        let mut module = JITModule::new(builder);
        let ids = module::define(&compiled, &mut module)?;
        module.finalize_definitions().map_err(Error::internal)?;
        let addresses: Vec<_> = ids.iter().map(|&id| module.get_finalized_function(id).expose_provenance()).collect();
        // SAFETY: these are the functions that are described, their memory is only freed along with the code, and
        // `run_profiled` gives the code no machine of another image.
        let code = unsafe { Code::new(tables, compiled.described, &addresses) };
        let memory = CodeMemory(ManuallyDrop::new(Mutex::new(module)));
        Ok(Self { code, fingerprint, _memory: memory, fired: compiled.fired })
    }

    /// Runs a machine until it ends, or gives `None` if `until`, a number of steps, stops it. A machine of another
    /// image is interpreted.
    pub fn run(&self, machine: &mut Machine, until: impl Into<Until>, tally: &mut Tally) -> Option<Ending> {
        self.run_profiled(machine, until.into(), tally, None)
    }

    /// See [`Code::run_profiled`].
    pub fn run_profiled(
        &self,
        machine: &mut Machine,
        until: Until,
        tally: &mut Tally,
        profile: Option<&mut Profile>,
    ) -> Option<Ending> {
        if machine.fingerprint() != self.fingerprint {
            return (&self.code).interpret(machine, until, tally);
        }
        self.code.run_profiled(machine, until, tally, profile)
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.code.tables
    }

    /// Whether registers and memory are right when a run ends.
    pub fn has_exact_state(&self) -> bool {
        self.code.tables.exact_state
    }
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
