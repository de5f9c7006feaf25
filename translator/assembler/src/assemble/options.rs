//! The settings for assembling, and the `mariner:` comments in which a program gives its own.

use std::path::PathBuf;

use mariner_runtime::image::FileId;
use mariner_runtime::image::MipsSettings;
use mariner_runtime::marie::IoMode;
use mariner_runtime::mips::MemoryConfig;

use super::sources::span_in;
use crate::diagnostic::{Diagnostics, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isa {
    Mips,
    Marie,
}

/// How each value of a setting is spelt, in a flag or a comment.
pub const ISAS: [(&str, Isa); 2] = [("mips", Isa::Mips), ("marie", Isa::Marie)];
pub const MEMORY_CONFIGS: [(&str, MemoryConfig); 3] = [
    ("default", MemoryConfig::Default),
    ("compact-data", MemoryConfig::CompactData),
    ("compact-text", MemoryConfig::CompactText),
];
pub const IO_MODES: [(&str, IoMode); 5] =
    [("dec", IoMode::Dec), ("hex", IoMode::Hex), ("oct", IoMode::Oct), ("bin", IoMode::Bin), ("char", IoMode::Char)];

/// What is left `None` or `false` here may be set by a `mariner:` comment in the first file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub isa: Option<Isa>,
    pub delayed_branching: bool,
    pub self_modifying: bool,
    pub start_at_main: bool,
    /// Adds the `.asm` and `.s` files beside the first one.
    pub project: bool,
    pub no_pseudo: bool,
    pub spim: bool,
    pub memory_config: Option<MemoryConfig>,
    pub input: Option<IoMode>,
    pub output: Option<IoMode>,
    pub ignore_comments: bool,
    /// The only files, and folders of files, that `.include` and `project` may reach.
    pub confine_to: Option<Vec<PathBuf>>,
    /// Files that an `.include` of their name gets, from wherever it is written.
    pub provided: Vec<PathBuf>,
    /// Labels that are global in the files of `replacing`, and whose definitions in any other file are ignored.
    pub replaced: Vec<String>,
    pub replacing: Vec<PathBuf>,
}

impl Options {
    pub(super) fn mips_settings(&self) -> MipsSettings {
        MipsSettings {
            memory_config: self.memory_config.unwrap_or_default(),
            delayed_branching: self.delayed_branching,
            self_modifying: self.self_modifying,
            spim: self.spim,
            marks_stores: false,
        }
    }

    /// Applies the `mariner:` comments of `text`, and gives back the words that it does not know.
    pub(super) fn fill_from_comments(
        &mut self,
        text: &str,
        file: FileId,
        diagnostics: &mut Diagnostics,
    ) -> Vec<String> {
        const MOST_UNKNOWN: usize = 100;
        let mut unknown = Vec::new();
        if !text.contains("mariner:") {
            return unknown;
        }
        for (line, number) in text.lines().zip(1..) {
            let mut words = settings_in(line).split([' ', '\t', '=']).filter(|word| !word.is_empty());
            while let Some(flag) = words.next().filter(|_| !diagnostics.is_full()) {
                match self.apply(flag, &mut words) {
                    Ok(false) if unknown.len() < MOST_UNKNOWN => unknown.push(flag.to_owned()),
                    Ok(_) => {}
                    Err(choices) => {
                        let problem = Problem::BadSetting { flag: flag.to_owned(), choices };
                        diagnostics.report(problem, span_in(file, number, line, flag));
                    }
                }
            }
        }
        unknown
    }

    /// Whether `flag` is about assembling. The error lists the values that it takes.
    #[doc(hidden)]
    pub fn apply<'a>(&mut self, flag: &str, rest: &mut impl Iterator<Item = &'a str>) -> Result<bool, &'static str> {
        const MODES: &str = "dec, hex, oct, bin and char";
        match flag {
            "--delayed-branching" => self.delayed_branching = true,
            "--self-modifying" => self.self_modifying = true,
            "--start-at-main" => self.start_at_main = true,
            "--project" => self.project = true,
            "--no-pseudo" => self.no_pseudo = true,
            "--spim" => self.spim = true,
            "--isa" => choose(&mut self.isa, &ISAS, rest.next()).ok_or("mips and marie")?,
            "--memory-config" => choose(&mut self.memory_config, &MEMORY_CONFIGS, rest.next())
                .ok_or("default, compact-data and compact-text")?,
            "--input" => choose(&mut self.input, &IO_MODES, rest.next()).ok_or(MODES)?,
            "--output" => choose(&mut self.output, &IO_MODES, rest.next()).ok_or(MODES)?,
            _ => return Ok(false),
        }
        Ok(true)
    }
}

fn choose<T: Copy>(setting: &mut Option<T>, choices: &[(&str, T)], word: Option<&str>) -> Option<()> {
    let (_, value) = choices.iter().find(|(name, _)| Some(*name) == word)?;
    setting.get_or_insert(*value);
    Some(())
}

/// The flags after `# mariner:` or `/ mariner:`, if `line` has such a comment.
fn settings_in(line: &str) -> &str {
    let Some((before, flags)) = line.split_once("mariner:") else { return "" };
    let in_string = before.matches('"').count() % 2 == 1;
    if before.trim_end().ends_with(['#', '/']) && !in_string && flags.trim_start().starts_with("--") {
        flags
    } else {
        ""
    }
}
