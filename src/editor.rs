//! `mariner lsp` and `mariner dap`, which an editor starts.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser};
use mariner_display::Mode;
use mariner_editor::dap::{self, Launch, Prepared};

use crate::conditions::Conditions;
use crate::display::DisplayArgs;
use crate::printing::fail;
use crate::settings::Settings;

#[derive(Args)]
pub struct Lsp {
    /// Some clients pass this, and it is the only way anyway
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub fn execute(self) -> Result<ExitCode, ExitCode> {
        if mariner_editor::lsp::serve() { Ok(ExitCode::SUCCESS) } else { Err(ExitCode::FAILURE) }
    }
}

#[derive(Args)]
pub struct Dap {
    /// Relay this terminal to the adapter that wrote the file
    #[arg(long, hide = true)]
    terminal: Option<PathBuf>,
}

impl Dap {
    pub fn execute(self) -> Result<ExitCode, ExitCode> {
        match self.terminal {
            Some(file) => {
                dap::relay(&file).map_err(|error| fail(format_args!("cannot reach the debugger: {error}")))?
            }
            None => dap::serve(prepare),
        }
        Ok(ExitCode::SUCCESS)
    }
}

// The `flags` of a launch, with its program.
#[derive(Parser)]
#[command(
    no_binary_name = true,
    disable_help_flag = true,
    override_usage = "the flags of `mariner run` for assembling and for the display, and --strict"
)]
struct Flags {
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    display: DisplayArgs,
}

fn prepare(launch: &Launch) -> Result<Prepared, String> {
    let words = [OsString::from(&launch.program)].into_iter().chain(launch.flags.iter().map(OsString::from));
    let Flags { strict, settings, conditions, display } =
        Flags::try_parse_from(words).map_err(|error| error.to_string())?;
    let mut assembled = settings.try_assemble(conditions.sandbox.as_deref()).map_err(|errors| errors.to_string())?;
    if strict && assembled.image.is_executable() {
        return Err("--strict is for assembly source, and this is a compiled executable".into());
    }
    let wrong = |what: &str| format!("{what}; `mariner run` with the same flags says why");
    display
        .check_outputs(None, settings.inputs(&assembled.image))
        .map_err(|_| wrong("a picture cannot be saved there"))?;
    let display = display.settings(&mut assembled).map_err(|_| wrong("the display cannot be shown"))?;
    // Standard input and output carry the protocol, so only a window can be the screen and the keyboard.
    let display = display.map(|it| mariner_display::Settings {
        mode: if it.mode == Mode::Terminal { Mode::Auto } else { it.mode },
        keyboard: false,
        ..it
    });
    Ok(Prepared {
        host: conditions.host().map_err(|_| wrong("the sandbox cannot be used"))?,
        max_steps: conditions.max_steps,
        is_strict: strict,
        display: display.filter(mariner_display::Settings::has_effect),
        warnings: assembled.warnings.to_string(),
        image: assembled.image,
    })
}
