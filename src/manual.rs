//! What the command says about itself: examples in its help, shell completions and the manual page.

use std::io;

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

pub const EXAMPLES: &str = "\
Examples:
  mariner run lab.asm                      run a program; `mariner lab.asm` does the same
  mariner run --strict lab.asm             and look for mistakes that happen to work
  mariner debug lab.asm                    step through it
  mariner explain lw                       look an instruction up
  mariner build game.asm -o game           make an executable
  mariner test suite.toml submissions/*    grade a class
  mariner mars nc sm lab.asm               stand in for MARS in a script
  mariner spim -file lab.s                 or for SPIM

Exit status: the program's own; 1 it does not assemble, or a test failed; 2 wrong usage; 70 a fault; 124 a limit.";

pub const RUN_EXAMPLES: &str = "\
Examples:
  mariner run lab.asm < input.txt
  mariner run --project --start-at-main main.asm -- first second
  mariner run --spim --count output.s
  mariner run --output char hello.mas";

pub const BUILD_EXAMPLES: &str = "\
Examples:
  mariner build game.asm -o game
  mariner build -g lab.asm && gdb ./lab
  mariner build --emit listing lab.asm";

pub const CHECK_EXAMPLES: &str = "\
Examples:
  mariner check lab.asm
  mariner check --format json main.asm helpers.asm";

pub const DEBUG_EXAMPLES: &str = "\
Examples:
  mariner debug lab.asm
  mariner debug --stdin input.txt lab.asm";

pub const EXPLAIN_EXAMPLES: &str = "\
Examples:
  mariner explain blt
  mariner explain syscall 8
  mariner explain --isa marie add";

pub const TEST_EXAMPLES: &str = "\
Examples:
  mariner test suite.toml submissions/*
  mariner test suite.toml submissions/* --format csv > grades.csv
  mariner test draft.toml --expect-from model.asm > suite.toml";

pub const BENCH_EXAMPLES: &str = "\
Example:
  echo 30 | mariner bench fib.asm";

pub fn completions(mut command: Command, shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "mariner", &mut script);
    script
}

/// One page, with a section for each subcommand's options.
pub fn page(command: Command) -> io::Result<Vec<u8>> {
    let (mut command, mut page) = (command.disable_help_subcommand(true), Vec::new());
    command.build();
    let top = Man::new(command.clone());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    page.extend(format!(".SH DESCRIPTION\n.nf\n{}\n.fi\n", EXAMPLES.replace('-', "\\-")).bytes());
    for subcommand in command.get_subcommands() {
        let (name, about) = (subcommand.get_name(), subcommand.get_about().unwrap_or_default());
        let mut options = Vec::new();
        Man::new(subcommand.clone()).render_options_section(&mut options)?;
        let options = String::from_utf8_lossy(&options).replace(".SH ", ".SS ");
        page.extend(format!(".SH \"MARINER {}\"\n{about}.\n{options}", name.to_uppercase()).bytes());
    }
    Ok(page)
}
