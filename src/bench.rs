//! `mariner bench`: times a user's own program on both engines.

use std::io::{self, IsTerminal, Read};
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use mariner_compiler::benchmark::{self, Timings};
use mariner_runtime::image::{Address, Image, Origin, Program};
use mariner_runtime::{Ending, Host};

use crate::conditions::Conditions;
use crate::printing::{fail, print};
use crate::settings::Settings;

#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    conditions: Conditions,
}

impl Bench {
    pub fn execute(self) -> Result<ExitCode, ExitCode> {
        let (conditions, sandbox) = (&self.conditions, self.conditions.sandbox()?);
        let image = self.settings.assemble_within(conditions.sandbox.as_deref())?.image;
        let input = read_input().map_err(|error| fail(format!("cannot read the input: {error}")))?;
        let host = || {
            let host = Host::in_memory(input.clone()).with_seed(conditions.seed.or(Some(0)));
            sandbox.iter().cloned().fold(host, Host::with_sandbox)
        };
        let copies = tempfile::tempdir().map_err(|error| fail(format!("cannot make a temporary folder: {error}")))?;
        let hosts = [host().rehearsing_in(copies.path().into()), host()];
        let args: Vec<String> = conditions.args.iter().map(|it| it.to_string_lossy().into()).collect();
        let timings = benchmark::measure(&image, &args, conditions.max_steps, hosts).map_err(fail)?;
        if timings.disagreed {
            return Err(fail("the two engines gave different results; does the program read something that changes?"));
        }
        print((summary(&timings) + &fallbacks(&image, &timings)).as_bytes())?;
        if !matches!(timings.ending, Ending::Exit(_)) {
            mariner_runtime::say!("warning: the program was stopped before its end; `mariner run` says why");
            return Ok(timings.ending.status().into());
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Both engines need all of it, so a terminal is not waited for.
fn read_input() -> io::Result<Vec<u8>> {
    let mut input = Vec::new();
    if !io::stdin().is_terminal() {
        mariner_runtime::platform::streams::Patient(io::stdin()).read_to_end(&mut input)?;
    }
    Ok(input)
}

fn summary(timings: &Timings) -> String {
    let milliseconds = |time: Duration| format!("{:.3} ms", time.as_secs_f64() * 1e3);
    let speed_up = |interpreted: Duration| interpreted.div_duration_f64(timings.native.max(Duration::from_nanos(1)));
    let output = if timings.interpreted.is_some() { "the same on both engines" } else { "not compared" };
    let rows = [
        ("output", output.into()),
        ("instructions", timings.instructions.to_string()),
        ("interpreted", timings.interpreted.map_or("not run, since the program changes files".into(), milliseconds)),
        ("translation", milliseconds(timings.translation)),
        ("native", milliseconds(timings.native)),
        ("speed-up", timings.interpreted.map_or("unknown".into(), |time| format!("{:.1} times", speed_up(time)))),
    ];
    rows.map(|(name, value)| format!("{name:<14}{value}\n")).concat()
}

/// The share of the translated run that was interpreted, and the places that account for much of it.
fn fallbacks(image: &Image, timings: &Timings) -> String {
    const MOST_PLACES: usize = 5;
    const LEAST_PERCENT: f64 = 0.05;
    let percent = |steps: u64| 100.0 * steps as f64 / timings.instructions.max(1) as f64;
    let total = timings.fallbacks.iter().map(|(_, steps)| steps).sum();
    let mut text = format!("{:<14}{:.2}% of the instructions were interpreted\n", "untranslated", percent(total));
    for &(address, steps) in
        timings.fallbacks.iter().take(MOST_PLACES).filter(|place| percent(place.1) >= LEAST_PERCENT)
    {
        text += &format!("{:<14}{:.2}% from {}\n", "", percent(steps), place(image, address));
    }
    text
}

fn place(image: &Image, address: Address) -> String {
    let digits = if matches!(image.program, Program::Marie(_)) { 5 } else { 10 };
    let label = image.symbols.before(address).map(|label| format!(", under {}", label.name));
    let line = image
        .source_map
        .origin(address)
        .map(|Origin { span, .. }| format!(" at {}:{}", image.source_map.file(span.file).name, span.line));
    format!("{:#0digits$x}{}{}", address.0, line.unwrap_or_default(), label.unwrap_or_default())
}
