//! `mariner mars`, which is also what the program is when it is started under the name `mars`.

use std::path::Path;
use std::process::ExitCode;

use clap::Args;

#[derive(Args)]
#[command(override_help = mariner_mars::HELP)]
pub struct Mars {
    words: Vec<String>,
}

impl Mars {
    /// The request, if the process's arguments are one. MARS's words are no flags, so they go round the parser.
    pub fn from_process() -> Option<Self> {
        let mut words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
        let is_named_mars = Path::new(&words.next()?).file_stem()?.eq_ignore_ascii_case("mars");
        (is_named_mars || words.next()? == "mars").then(|| Self { words: words.collect() })
    }

    pub fn execute(self) -> Result<ExitCode, ExitCode> {
        Ok(mariner_mars::run(&self.words).into())
    }
}
