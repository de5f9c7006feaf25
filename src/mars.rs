//! `mariner mars`, which is also what the program is when it is started under the name `mars`.

use std::process::ExitCode;

use clap::Args;

#[derive(Args)]
#[command(override_help = mariner_mars::HELP)]
pub struct Mars {
    pub words: Vec<String>,
}

impl Mars {
    pub fn execute(self) -> Result<ExitCode, ExitCode> {
        Ok(mariner_mars::run(&self.words).into())
    }
}
