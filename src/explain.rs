//! `mariner explain`: says what an instruction, directive, register or syscall does.

use std::process::ExitCode;

use clap::Args;
use mariner_assembler::assemble::{ISAS, Isa, one_of};
use mariner_assembler::explain::{self, Entry, Kind};

use crate::printing::{print, wrong_usage};

#[derive(Args)]
pub struct Explain {
    /// Such as lw, .word, t0, Skipcond or syscall 8 [default: list every name]
    name: Vec<String>,
    /// Only this machine's
    #[arg(long, value_parser = one_of(&ISAS))]
    isa: Option<Isa>,
}

impl Explain {
    pub fn execute(self) -> Result<ExitCode, ExitCode> {
        let text = match self.name.join(" ").as_str() {
            "" => self.index(),
            name => {
                let entries = explain::find(name, self.isa).map_err(|unknown| wrong_usage(unknown.to_string()))?;
                let mut pages: Vec<_> = entries.iter().map(Entry::to_string).collect();
                pages.extend((entries[0].name == "syscall").then(syscalls));
                pages.join("\n")
            }
        };
        print(text.as_bytes()).map(|()| ExitCode::SUCCESS)
    }

    fn index(&self) -> String {
        const NAMES_IN_A_LINE: usize = 8;
        let mut entries = explain::all();
        entries.retain(|entry| entry.kind != Kind::Syscall && self.isa.is_none_or(|isa| isa == entry.isa));
        let mut text = String::new();
        for group in entries.chunk_by(|a, b| (a.isa, a.kind) == (b.isa, b.kind)) {
            text += &format!("{} {}s\n", if group[0].isa == Isa::Mips { "MIPS" } else { "MARIE" }, group[0].kind);
            for line in group.chunks(NAMES_IN_A_LINE) {
                let names: String = line.iter().map(|entry| format!("{:<10} ", entry.name)).collect();
                text += &format!("  {}\n", names.trim_end());
            }
        }
        if self.isa == Some(Isa::Marie) { text } else { text + &syscalls() }
    }
}

fn syscalls() -> String {
    let entries = explain::all().into_iter().filter(|entry| entry.kind == Kind::Syscall);
    entries.fold("MIPS syscalls\n".into(), |text, entry| text + &format!("  {}\n", entry.aliases.join(" ")))
}
