//! The machines that code can be made for.

use std::str::FromStr;

use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use mariner_runtime::platform::traps;
use target_lexicon::{Architecture, OperatingSystem, Triple};

use crate::options::{Error, TARGETS, Tuning};

/// What an executable may assume of x86-64, so that it runs on a friend's machine too: any since 2011.
const X86_FEATURES: [&str; 5] = ["has_sse3", "has_ssse3", "has_sse41", "has_sse42", "has_popcnt"];

#[derive(Clone, Debug, PartialEq)]
pub struct Target(pub(crate) Triple);

impl Target {
    /// This machine, if it can run translated code.
    pub fn host() -> Result<Self, Error> {
        if mariner_runtime::platform::process::missing_instructions().is_some() {
            return Err(Error::UnsupportedHost);
        }
        traps::SUPPORTED.then(|| Self(Triple::host())).ok_or(Error::UnsupportedHost)
    }

    pub fn named(name: &str) -> Result<Self, Error> {
        let triple = Triple::from_str(name).ok().filter(|_| TARGETS.contains(&name));
        triple.map(Self).ok_or_else(|| Error::UnknownTarget(name.into()))
    }

    pub fn is_windows(&self) -> bool {
        self.0.operating_system == OperatingSystem::Windows
    }

    /// For code in this process's memory.
    pub(crate) fn isa_of_host(tuning: &Tuning) -> Result<OwnedTargetIsa, Error> {
        let mut isa = Self::host()?.baseline()?;
        if tuning.uses_host_features {
            cranelift_native::infer_native_flags(&mut isa).map_err(Error::internal)?;
        }
        isa.finish(Self::flags(false, tuning)?).map_err(Error::internal)
    }

    pub(super) fn isa(&self, position_independent: bool, tuning: &Tuning) -> Result<OwnedTargetIsa, Error> {
        self.baseline()?.finish(Self::flags(position_independent, tuning)?).map_err(Error::internal)
    }

    fn flags(position_independent: bool, tuning: &Tuning) -> Result<settings::Flags, Error> {
        let switch = |on: bool| if on { "true" } else { "false" };
        let mut flags = settings::builder();
        for (name, value) in [
            // Cranelift's own optimiser finds nothing that ours has left, undoes our choice of where to compute,
            // and makes translation a quarter slower. Its instruction selection and allocation are the same.
            ("opt_level", "none"),
            ("is_pic", switch(position_independent)),
            ("enable_verifier", switch(tuning.verify)),
            ("unwind_info", "false"),
            // The chain of calls at a fault is read from frame pointers.
            ("preserve_frame_pointers", "true"),
            // Windows grows a stack one page at a time.
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ] {
            flags.set(name, value).map_err(Error::internal)?;
        }
        Ok(settings::Flags::new(flags))
    }

    fn baseline(&self) -> Result<isa::Builder, Error> {
        let mut isa = isa::lookup(self.0.clone()).map_err(Error::internal)?;
        for feature in X86_FEATURES.iter().filter(|_| self.0.architecture == Architecture::X86_64) {
            isa.enable(feature).map_err(Error::internal)?;
        }
        Ok(isa)
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(out)
    }
}
