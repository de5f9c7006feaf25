//! The arguments of `run` that watch the program in the interpreter.

use std::io::{self, BufWriter};
use std::process::ExitCode;

use clap::Args;
use mariner_assembler::assemble::one_of;
use mariner_inspect::{Inspections, Inspector, Trace};
use mariner_runtime::driver::Driver;
use mariner_runtime::image::Image;
use mariner_runtime::platform::terminal;
use mariner_runtime::{Ending, Machine};

use crate::cache::CacheArgs;
use crate::printing::needs_source;

const TRACES: [(&str, Trace); 2] = [("text", Trace::Text), ("json", Trace::Json)];

#[derive(Args)]
pub struct InspectArgs {
    /// Report unset values, broken calling conventions and overruns, and go on
    #[arg(long, help_heading = "Finding mistakes")]
    pub strict: bool,
    /// Print each instruction, with what it changed; `--trace=json` gives a line of JSON for each
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    #[arg(value_parser = one_of(&TRACES), help_heading = "Finding mistakes")]
    trace: Option<Trace>,
    /// Show the hottest lines and procedures
    #[arg(long, help_heading = "Finding mistakes")]
    profile: bool,
    #[command(flatten)]
    cache: CacheArgs,
}

impl InspectArgs {
    pub fn is_on(&self) -> bool {
        self.strict || self.trace.is_some() || self.profile || self.cache.cache
    }

    pub fn run(
        &self,
        image: &Image,
        machine: &mut Machine,
        display: Option<&mariner_display::Settings>,
        max_steps: Option<u64>,
    ) -> Result<Ending, ExitCode> {
        needs_source(image, self.strict, "--strict")?;
        let cache = self.cache.cache(image)?;
        let inspections = Inspections { trace: self.trace, cache, profile: self.profile, strict: self.strict };
        let log = BufWriter::new(io::stderr());
        let mut inspector = Inspector::new(image, machine, inspections, log, terminal::messages_have_colour());
        let ending =
            mariner_display::drive(image, machine, display, &mut Driver::new(&mut inspector).max_steps(max_steps));
        inspector.finish(machine);
        Ok(ending)
    }
}
