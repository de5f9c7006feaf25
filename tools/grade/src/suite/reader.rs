//! Checks a suite as it is written, and reads the files that it names.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use mariner_assembler::assemble::{self, Options};
use mariner_assembler::diagnostic::Problem;
use mariner_assembler::source::{self, Disk, FileStore, Text};
use mariner_compiler::stats::Classes;
use mariner_display::{Picture, Script, Size, detect};
use mariner_inspect::Check;
use mariner_runtime::host::Limits;
use mariner_runtime::image::{Address, SourceFile};
use mariner_runtime::mips::{Register, RegisterSet};
use serde_spanned::Spanned;

use super::file::{CallFile, CaseFile, DisplayFile, StrictFile, SuiteFile};
use super::mistake::{self, Mistake, with_choices};
use super::{Case, Method, Suite, call};
use crate::compare::{Expected, Mode, output_text};
use crate::key::register;

const DEFAULT_STEPS: u64 = 10_000_000;
const DEFAULT_BYTES: u64 = 1 << 20;
const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// Below the 768 MB of Gradescope's default container, which would otherwise kill the whole run first.
const DEFAULT_MEMORY: u64 = 512 << 20;
/// With less, no submission could be graded.
const LEAST_MEMORY: u64 = 64 << 20;

/// Names in a suite are relative to its folder.
pub struct Reader<'a> {
    pub folder: &'a Path,
}

impl Reader<'_> {
    pub fn suite(&self, path: &Path, file: &SourceFile) -> Result<Suite, Mistake> {
        let written: SuiteFile = toml_edit::de::from_str(&file.text).map_err(|error| mistake::of_toml(&error))?;
        if written.case.is_empty() {
            return Err(("the suite has no cases: each one starts with a line `[[case]]`".into(), 0..0));
        }
        if let Some(call) = written.defaults.then.iter().flatten().next() {
            return Err(("`then` belongs to one case, and has no default".into(), call.span()));
        }
        if let Some(memory) = written.max_memory.as_ref().filter(|memory| *memory.get_ref() < LEAST_MEMORY) {
            return Err((format!("`max_memory` is in bytes, and at least {LEAST_MEMORY}"), memory.span()));
        }
        let classes = classes(&written)?;
        let driver = written.driver.as_ref().map(|name| self.path(name)).transpose()?;
        let case = |(case, number): (Spanned<CaseFile>, usize)| {
            let place = case.span();
            let case = self.case(case.into_inner().or(&written.defaults), number, place)?;
            Ok(Case { driver: case.driver.or(driver.clone()), ..case })
        };
        let cases: Vec<_> = written.case.into_iter().zip(1..).map(case).collect::<Result<_, Mistake>>()?;
        let with = self.paths(&written.with)?;
        let options = Options {
            provided: self.paths(&written.includes)?,
            replaced: written.replace.iter().map(|label| label.get_ref().clone()).collect(),
            replacing: cases.iter().flat_map(|case| &case.driver).chain(&with).cloned().collect(),
            ..options(written.flags.as_ref())?
        };
        Ok(Suite {
            file: file.clone(),
            path: path.to_owned(),
            options,
            replaced_at: written.replace.iter().map(Spanned::span).collect(),
            main: written.main,
            max_memory: written.max_memory.map_or(DEFAULT_MEMORY, Spanned::into_inner),
            shows_usage: written.stats.unwrap_or(classes.is_some()),
            classes,
            with,
            cases,
        })
    }

    fn case(&self, mut case: CaseFile, number: usize, place: Range<usize>) -> Result<Case, Mistake> {
        let mode = case.compare.unwrap_or_default();
        let later = case.then.take().unwrap_or_default();
        if let Some(call) = later.iter().find(|call| call.get_ref().call.is_none()) {
            return Err(("each `then` needs a `call`".into(), call.span()));
        }
        if let Some(call) = later.first().filter(|_| case.keys.is_some() || case.picture.is_some()) {
            return Err(("a case with `keys` or a `picture` cannot have `then`".into(), call.span()));
        }
        let has_call = case.call.is_some() || !later.is_empty();
        if let Some(convention) = case.convention.as_ref().filter(|it| !has_call && place.start < it.span().start) {
            return Err(("`convention` needs a `call`".into(), convention.span()));
        }
        let written = |(name, file): (String, Spanned<String>)| match is_bare(&name) {
            true => Ok((name, self.bytes(&file)?)),
            false => Err((format!("`{name}` is not a file in the folder where the program runs"), file.span())),
        };
        let CaseFile { call, set, stack, expect, record, keep, .. } = case;
        let first = CallFile { call, set, stack, expect, record, keep };
        let strict = case.strict.map(checks).transpose()?.unwrap_or_default();
        let is_register = |word: &Spanned<String>| word.get_ref().starts_with('$');
        let (registers, forbid): (Vec<_>, _) = case.forbid.unwrap_or_default().into_iter().partition(is_register);
        Ok(Case {
            name: case.name.unwrap_or(format!("case {number}")),
            place,
            points: amount(case.points)?.unwrap_or(1.0),
            hidden: case.hidden.unwrap_or(false),
            visibility: case.visibility.unwrap_or_default(),
            driver: case.driver.map(|name| self.path(&name)).transpose()?,
            stdin: match (case.stdin, case.stdin_file) {
                (Some(_), Some(file)) => {
                    return Err(("a case cannot have `stdin` and `stdin_file`".into(), file.span()));
                }
                (_, Some(file)) => self.input(&file)?,
                (text, None) => text.unwrap_or_default().into_bytes(),
            },
            stops_at_end_of_input: case.stop_at_end_of_input.unwrap_or(false),
            args: case.args.unwrap_or_default(),
            files: self.paths(&case.files.unwrap_or_default())?,
            seed: case.seed.unwrap_or(0),
            stdout: self.stdout(case.stdout, case.stdout_file, mode)?,
            mode,
            status: case.status,
            writes: case.writes.unwrap_or_default().into_iter().map(written).collect::<Result<_, _>>()?,
            blocks: call::blocks(case.blocks)?,
            calls: call::sequence(std::iter::once(first).chain(later.into_iter().map(Spanned::into_inner)))?,
            convention: has_call && case.convention.map_or(strict.contains(&Check::Convention), Spanned::into_inner),
            strict,
            method: Method {
                forbid: mnemonics(forbid)?,
                forbid_registers: registers.iter().map(forbidden_register).collect::<Result<RegisterSet, _>>()?,
                require: mnemonics(case.require.unwrap_or_default())?,
                must_call: case.must_call.unwrap_or_default(),
                must_recurse: case.must_recurse.unwrap_or_default(),
                no_data: case.no_data.unwrap_or(false),
            },
            keys: case.keys.map(keys).transpose()?,
            picture: case.picture.map(|name| self.picture(&name)).transpose()?,
            display: case.display.map(display).transpose()?.unwrap_or_default(),
            max_steps: case.max_steps.unwrap_or(DEFAULT_STEPS),
            max_time: amount(case.max_seconds)?.map_or(DEFAULT_TIME, Duration::from_secs_f64),
            limits: Limits {
                output_bytes: case.max_output.unwrap_or(DEFAULT_BYTES),
                file_bytes: case.max_file_size.unwrap_or(DEFAULT_BYTES),
            },
        })
    }

    fn stdout(
        &self,
        text: Option<Spanned<String>>,
        file: Option<Spanned<String>>,
        mode: Mode,
    ) -> Result<Option<Expected>, Mistake> {
        let (place, text) = match (text, file) {
            (None, None) => return Ok(None),
            (Some(_), Some(file)) => return Err(("a case cannot have `stdout` and `stdout_file`".into(), file.span())),
            (Some(text), None) => (text.span(), text.into_inner()),
            (None, Some(file)) => (file.span(), output_text(self.input(&file)?)),
        };
        Expected::new(text, mode).map(Some).map_err(|why| (why, place))
    }

    fn picture(&self, name: &Spanned<String>) -> Result<Picture, Mistake> {
        Picture::from_png(&self.bytes(name)?)
            .map_err(|error| (format!("cannot read this as a PNG: {error}"), name.span()))
    }

    fn path(&self, name: &Spanned<String>) -> Result<PathBuf, Mistake> {
        source::find_include(&Disk, self.folder, name.get_ref(), None).map_err(|cause| unreadable(name, cause))
    }

    fn paths(&self, names: &[Spanned<String>]) -> Result<Vec<PathBuf>, Mistake> {
        names.iter().map(|name| self.path(name)).collect()
    }

    fn bytes(&self, name: &Spanned<String>) -> Result<Vec<u8>, Mistake> {
        Disk.read(&self.path(name)?).map_err(|cause| unreadable(name, cause))
    }

    /// Text with LF for every line end, and as UTF-8 if it is Unicode; anything else as it is.
    fn input(&self, name: &Spanned<String>) -> Result<Vec<u8>, Mistake> {
        let bytes = self.bytes(name)?;
        Ok(source::decode(bytes.clone()).map_or(bytes, |decoded| Text::encode(&decoded.text, decoded.is_unicode)))
    }
}

fn unreadable(name: &Spanned<String>, cause: source::ReadError) -> Mistake {
    (Problem::Unreadable { path: name.get_ref().clone(), cause }.words().title, name.span())
}

fn options(flags: Option<&Spanned<String>>) -> Result<Options, Mistake> {
    let mut options = Options::default();
    let Some(flags) = flags else { return Ok(options) };
    let words = Vec::from_iter(flags.get_ref().split([' ', '=']).filter(|word| !word.is_empty()));
    for (flag, parsed) in assemble::each_flag(&words) {
        options.fill_from(parsed.map_err(|error| match assemble::valid_values(&error) {
            Some(choices) => (format!("the values of `{}` are {choices}", flag[0]), flags.span()),
            None => (format!("`{}` is not a flag for assembling", flag[0]), flags.span()),
        })?);
    }
    Ok(options)
}

fn amount(number: Option<Spanned<f64>>) -> Result<Option<f64>, Mistake> {
    match number {
        Some(number) if !(0.0..=1e6).contains(number.get_ref()) => {
            Err(("this must be a number from 0 to 1000000".into(), number.span()))
        }
        _ => Ok(number.map(Spanned::into_inner)),
    }
}

fn keys(script: Spanned<String>) -> Result<Script, Mistake> {
    script.get_ref().parse::<Script>().map_err(|error| (error.to_string(), script.span()))
}

fn display(written: Spanned<DisplayFile>) -> Result<detect::Request, Mistake> {
    let DisplayFile { size, unit, base } = *written.get_ref();
    if size.iter().chain(&unit).flatten().any(|side| !(1..=1024).contains(side)) || base.is_some_and(|it| it % 4 != 0) {
        return Err(("widths and heights are from 1 to 1024, and the base is a multiple of 4".into(), written.span()));
    }
    let [size, unit] = [size, unit].map(|sides| sides.map(|[width, height]| Size::new(width, height)));
    Ok(detect::Request { is_wanted: false, size, unit, base: base.map(Address) })
}

fn mnemonic(word: Spanned<String>) -> Result<String, Mistake> {
    match assemble::is_mnemonic(word.get_ref()) {
        true => Ok(word.into_inner()),
        false => Err((format!("`{}` is not an instruction", word.get_ref()), word.span())),
    }
}

fn mnemonics(words: Vec<Spanned<String>>) -> Result<Vec<String>, Mistake> {
    words.into_iter().map(mnemonic).collect()
}

fn forbidden_register(word: &Spanned<String>) -> Result<Register, Mistake> {
    match register(word.get_ref()) {
        Some(Register::ZERO) => {
            Err(("`$zero` cannot be forbidden: most pseudo-instructions use it".into(), word.span()))
        }
        found => found.ok_or_else(|| (format!("there is no register `{}`", word.get_ref()), word.span())),
    }
}

fn checks(written: Spanned<StrictFile>) -> Result<Vec<Check>, Mistake> {
    let named = |name: &String| {
        let found = Check::ALL.iter().find(|(known, _)| known == name).map(|&(_, check)| check);
        let names: Vec<_> = Check::ALL.iter().map(|&(name, _)| name).collect();
        found.ok_or_else(|| (with_choices(&format!("there is no check `{name}`"), name, &names), written.span()))
    };
    match written.get_ref() {
        StrictFile::All(all) => Ok(Check::ALL.iter().filter(|_| *all).map(|&(_, check)| check).collect()),
        StrictFile::Chosen(names) => names.iter().map(named).collect(),
    }
}

/// The classes of `run --stats`, if the suite asks for counts.
fn classes(written: &SuiteFile) -> Result<Option<Classes>, Mistake> {
    let mut classes = Classes::default();
    for (name, mnemonics) in &written.classes {
        classes.assign(&format!("{name}={}", mnemonics.get_ref().join(","))).map_err(|why| (why, mnemonics.span()))?;
    }
    for (name, weight) in &written.weights {
        classes.weigh(&format!("{name}={}", weight.get_ref())).map_err(|why| (why, weight.span()))?;
    }
    Ok((!written.weights.is_empty()).then_some(classes))
}

/// Whether it lies directly in the folder where the program runs.
fn is_bare(name: &str) -> bool {
    let mut parts = Path::new(name).components().filter(|part| *part != Component::CurDir);
    matches!((parts.next(), parts.next()), (Some(Component::Normal(_)), None))
}
