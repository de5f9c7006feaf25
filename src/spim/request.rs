//! SPIM's command line.

use std::path::PathBuf;

use mariner_assembler::assemble::Options;
use mariner_runtime::mips::MemoryConfig;

/// SPIM counts a limit from a segment's first byte to its last in use, and MARS's layout wastes a little of each.
const ALWAYS_AVAILABLE: u64 = (4 << 20) - (256 << 10);

pub const HELP: &str = "\
Usage: spim [FLAGS] -file FILE [ARGUMENTS]

  -file FILE, -f            The program. The words after it are its arguments
  -exception_file FILE, -ef, -trap_file
                            Start-up code and a handler, in place of the default ones
  -noexception, -notrap     Neither of those: the program has its own `__start`
  -quiet, -q                Do not describe exceptions on standard error
  -delayed_branches, -db    Run the instruction after a branch before it takes effect
  -mapped_io, -mio          Turn the keyboard and the console on, at 0xffff0000
  -nopseudo                 Refuse pseudo-instructions
  -sdata, -ldata, -sstack, -lstack BYTES
                            The data and the stack have 4 MiB each. Ask for more, and they have 256 MiB
  -stext, -sktext, -skdata, -lkdata BYTES
                            These segments always have 4 MiB

MARINER_SPIM_BANNER gives the text of the lines that are printed first.
";

#[derive(Default, PartialEq)]
pub enum Handler {
    #[default]
    Default,
    None,
    File(PathBuf),
}

#[derive(Default)]
pub struct Request {
    pub file: PathBuf,
    pub arguments: Vec<String>,
    pub handler: Handler,
    pub is_quiet: bool,
    pub has_devices: bool,
    pub options: Options,
}

impl Request {
    pub fn parse(words: &[String]) -> Result<Self, String> {
        let options = Options { spim: true, allows_undefined: true, ignore_comments: true, ..Options::default() };
        let (mut request, mut words) = (Self { options, ..Self::default() }, words.iter());
        request.file = loop {
            let word = words
                .next()
                .ok_or("name a program with `-file`: SPIM's prompt is not supported, but `mariner debug` has one")?;
            let mut value = || words.next().ok_or_else(|| format!("`{word}` needs a value"));
            match word.as_str() {
                "-file" | "-f" => break value()?.into(),
                "-exception_file" | "-ef" | "-trap_file" | "-tf" => request.handler = Handler::File(value()?.into()),
                "-exception" | "-e" | "-trap" | "-t" => request.handler = Handler::Default,
                "-noexception" | "-ne" | "-notrap" | "-nt" => request.handler = Handler::None,
                "-quiet" | "-q" => request.is_quiet = true,
                "-noquiet" | "-nq" => request.is_quiet = false,
                "-delayed_branches" | "-db" => request.options.delayed_branching = true,
                "-asm" | "-a" => request.options.delayed_branching = false,
                "-mapped_io" | "-mio" => request.has_devices = true,
                "-nomapped_io" | "-nmio" => request.has_devices = false,
                "-pseudo" | "-p" => request.options.no_pseudo = false,
                "-nopseudo" | "-np" => request.options.no_pseudo = true,
                "-sdata" | "-sd" | "-ldata" | "-ld" | "-sstack" | "-ss" | "-lstack" | "-ls" => {
                    if bytes(word, value()?)? > ALWAYS_AVAILABLE {
                        request.options.memory_config = Some(MemoryConfig::Large);
                    }
                }
                "-stext" | "-st" | "-sktext" | "-skt" | "-skdata" | "-skd" | "-lkdata" | "-lkd" => {
                    bytes(word, value()?)?;
                }
                flag if flag.starts_with('-') => return Err(format!("`{}` is not supported", flag.escape_debug())),
                file => break file.into(),
            }
        };
        request.arguments = words.cloned().collect();
        Ok(request)
    }
}

fn bytes(flag: &str, value: &str) -> Result<u64, String> {
    value.parse().map_err(|_| format!("`{flag}` needs a number of bytes, not `{}`", value.escape_debug()))
}
