//! The settings for assembling, and their flags: on a command line, in a `mariner:` comment, in a suite or in the page.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue};
use clap::{Args, Command};
use mariner_runtime::image::MipsSettings;
use mariner_runtime::marie::IoMode;
use mariner_runtime::mips::MemoryConfig;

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

// What is left `None` or `false` here may be set by a `mariner:` comment in the first file. This is no doc comment,
// since clap would take one for the description of each command that has these flags.
#[derive(Args, Clone, Debug, Default)]
pub struct Options {
    /// Which machine the source is for [default: told from the file]
    #[arg(long, value_parser = one_of(&ISAS))]
    pub isa: Option<Isa>,
    /// Run the instruction after a branch or jump before it takes effect
    #[arg(long, help_heading = "MIPS")]
    pub delayed_branching: bool,
    /// Let the program read and write its text, and run its data
    #[arg(long, help_heading = "MIPS")]
    pub self_modifying: bool,
    /// Start at the global label main
    #[arg(long, help_heading = "MIPS")]
    pub start_at_main: bool,
    /// Also assemble the .asm and .s files beside the first file
    #[arg(long, help_heading = "MIPS")]
    pub project: bool,
    /// Refuse pseudo-instructions
    #[arg(long, help_heading = "MIPS")]
    pub no_pseudo: bool,
    /// Act as SPIM does: call main, and accept SPIM's and mipsy's source forms
    #[arg(long, help_heading = "MIPS")]
    pub spim: bool,
    /// Take what `gcc -S` and `clang -S` write, beside hand-written source, and call main
    #[arg(long, help_heading = "MIPS")]
    pub gnu: bool,
    /// Which of MARS's memory layouts to use
    #[arg(long, value_name = "LAYOUT", value_parser = one_of(&MEMORY_CONFIGS), help_heading = "MIPS")]
    pub memory_config: Option<MemoryConfig>,
    /// How Input reads a word [default: dec]
    #[arg(long, value_name = "MODE", value_parser = one_of(&IO_MODES), help_heading = "MARIE")]
    pub input: Option<IoMode>,
    /// How Output prints a word [default: dec]
    #[arg(long, value_name = "MODE", value_parser = one_of(&IO_MODES), help_heading = "MARIE")]
    pub output: Option<IoMode>,
    #[arg(skip)]
    pub ignore_comments: bool,
    /// As in SPIM, a label that is not defined is no error. A statement that uses one is left out of the text.
    #[arg(skip)]
    pub allows_undefined: bool,
    /// The program is never started, so it needs no `main`.
    #[arg(skip)]
    pub is_only_called: bool,
    /// The only files, and folders of files, that `.include` and `project` may reach.
    #[arg(skip)]
    pub confine_to: Option<Vec<PathBuf>>,
    /// Files that an `.include` of their name gets, from wherever it is written.
    #[arg(skip)]
    pub provided: Vec<PathBuf>,
    /// Labels that are global in the files of `replacing`, and whose definitions in any other file are ignored.
    #[arg(skip)]
    pub replaced: Vec<String>,
    #[arg(skip)]
    pub replacing: Vec<PathBuf>,
}

impl Options {
    pub(super) fn mips_settings(&self) -> MipsSettings {
        MipsSettings {
            memory_config: self.memory_config.unwrap_or_default(),
            delayed_branching: self.delayed_branching || self.gnu,
            self_modifying: self.self_modifying,
            spim: self.spim,
            gnu: self.gnu,
            marks_stores: false,
        }
    }

    /// GNU's forms are added to SPIM's, which are nearly a part of them.
    pub(super) fn has_spim_forms(&self) -> bool {
        self.spim || self.gnu
    }

    /// Takes from `flags` each setting that is not set here.
    pub fn fill_from(&mut self, flags: Self) {
        self.isa = self.isa.or(flags.isa);
        self.delayed_branching |= flags.delayed_branching;
        self.self_modifying |= flags.self_modifying;
        self.start_at_main |= flags.start_at_main;
        self.project |= flags.project;
        self.no_pseudo |= flags.no_pseudo;
        self.spim |= flags.spim;
        self.gnu |= flags.gnu;
        self.memory_config = self.memory_config.or(flags.memory_config);
        self.input = self.input.or(flags.input);
        self.output = self.output.or(flags.output);
    }
}

/// Parses one of the named values, and lists the names in help and errors.
pub fn one_of<T: Copy + Send + Sync>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| *name))
        .try_map(|word| choices.iter().find(|(name, _)| *name == word).map(|(_, value)| *value).ok_or("unknown value"))
}

/// Parses `words` one flag at a time, so that a wrong one spoils no other. Each result comes with its words.
pub fn each_flag<T: Args, W: AsRef<str>>(words: &[W]) -> Vec<(&[W], Result<T, clap::Error>)> {
    let mut command = T::augment_args(Command::new("mariner")).no_binary_name(true).disable_help_flag(true);
    let takes_value = |word: &str| {
        command.get_arguments().any(|it| it.get_long() == word.strip_prefix("--") && it.get_action().takes_values())
    };
    let flags = Vec::from_iter(words.chunk_by(|a, b| takes_value(a.as_ref()) && !b.as_ref().starts_with("--")));
    let mut parse = |flag: &[W]| T::from_arg_matches(&command.try_get_matches_from_mut(flag.iter().map(W::as_ref))?);
    flags.into_iter().map(|flag| (flag, parse(flag))).collect()
}

/// The values that a flag takes, as "a, b and c", if the error is that it was given none of them.
pub fn valid_values(error: &clap::Error) -> Option<String> {
    let ContextValue::Strings(values) = error.get(ContextKind::ValidValue)? else { return None };
    values.split_last().map(|(last, others)| format!("{} and {last}", others.join(", ")))
}
