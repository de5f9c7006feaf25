//! Finds mistakes in how the teacher's labels meet the students', which would otherwise pass for marks.

use std::path::{Path, PathBuf};

use mariner_assembler::diagnostic::{Diagnostics, Problem, nearest};
use mariner_assembler::source;
use mariner_runtime::image::{FileId, Image, Program, SourceFile, Span};

use crate::suite::{Case, Suite};
use crate::{key, sanitise, submission};

/// A label that the teacher uses, and leaves to the students to define.
struct Needed<'s> {
    name: String,
    used_by: User<'s>,
}

enum User<'s> {
    Case(&'s Case),
    /// With the label of the teacher's own that it is close to.
    File(String, Span, Option<String>),
}

/// Refuses a suite that needs a label which none of `submissions` defines, if that is unlikely to be their fault: there
/// are several, or the name is close to one of the teacher's own.
pub fn check_labels(suite: &Suite, submissions: &[&Path]) -> Result<(), Diagnostics> {
    for driver in suite.drivers() {
        let (mut missing, mut read) = (needed(suite, driver), 0);
        for path in submissions {
            if missing.is_empty() {
                break;
            }
            let Some(analysis) = submission::analyse(suite, driver, path) else { continue };
            missing.retain(|needed| analysis.symbols.iter().all(|label| label.name != needed.name));
            read += 1;
        }
        let is_typo = |it: &&Needed| read > 1 || read == 1 && matches!(it.used_by, User::File(_, _, Some(_)));
        if let Some(needed) = missing.iter().find(is_typo) {
            return Err(diagnose(suite, needed));
        }
    }
    Ok(())
}

fn needed<'s>(suite: &'s Suite, driver: Option<&PathBuf>) -> Vec<Needed<'s>> {
    let teachers = suite.analyse_teachers(driver);
    let own = || teachers.symbols.iter().map(|label| label.name.as_str());
    let mut needed = Vec::new();
    for (_, case) in suite.cases_of(driver) {
        let names = labels_of(case).filter(|name| own().all(|label| label != *name));
        needed.extend(names.map(|name| Needed { name: name.into(), used_by: User::Case(case) }));
    }
    let errors = teachers.result.as_ref().err().map_or(&[][..], Diagnostics::all);
    for error in errors {
        // A name that a case has too was written twice, and so is no slip.
        if let (Problem::UndefinedLabel { name, .. }, Some(span)) = (&error.problem, error.span)
            && needed.iter().all(|it| it.name != *name)
        {
            let near = nearest(name, own().filter(|&label| label != "main"));
            let used_by = User::File(teachers.files[span.file.0 as usize].clone(), span, near);
            needed.push(Needed { name: name.clone(), used_by });
        }
    }
    needed
}

/// The routines that a case names, and the labels among its places.
fn labels_of(case: &Case) -> impl Iterator<Item = &str> {
    let calls = || case.calls.iter();
    let is_label = move |name: &&str| {
        let mut given = case.blocks.iter().map(|it| &it.0).chain(calls().flat_map(|call| &call.keep).map(|it| &it.0));
        let is_register = key::register(name).is_some() || name.eq_ignore_ascii_case("ac");
        !is_register && key::number(name).is_none() && given.all(|given| given != name)
    };
    let routines =
        calls().flat_map(|call| &call.routine).chain(&case.method.must_call).chain(&case.method.must_recurse);
    let places = calls().flat_map(|call| call.set.iter().chain(&call.expect)).map(|(key, _)| key);
    routines.chain(places).map(|key| key::split_offset(key).0.trim_end_matches(':')).filter(is_label)
}

fn diagnose(suite: &Suite, Needed { name, used_by }: &Needed) -> Diagnostics {
    let title = format!("neither your files nor any submission has a label `{name}`");
    let help = "if the students did leave it out, grade a solution that has it along with theirs";
    match used_by {
        User::Case(case) => suite.mistake(case, &format!("{title}\n{help}")),
        User::File(path, span, near) => {
            let near = near.as_ref().map_or(String::new(), |near| format!("did you mean `{near}`?\n"));
            let text = source::read(path.as_ref()).map(|file| file.text).unwrap_or_default();
            let (file, span) = (SourceFile { name: path.clone(), text }, Span { file: FileId(0), ..*span });
            Diagnostics::in_file(file, Some(span), Problem::Suite(format!("{title}\n{near}{help}")))
        }
    }
}

/// A warning for each label of the submission's own that it uses where it could have used the teacher's global one.
pub fn shadowed(suite: &Suite, driver: Option<&PathBuf>, root: &Path, image: &Image) -> Vec<String> {
    if matches!(image.program, Program::Linux(_)) {
        return Vec::new();
    }
    let is_teachers = |file: FileId| suite.is_teachers(&image.source_map.file(file).name);
    let symbols = image.symbols.all();
    let offered: Vec<_> = symbols.iter().filter(|it| it.global && is_teachers(it.file)).map(|it| &it.name).collect();
    // Finding the uses takes a second pass, which few submissions need.
    let has_namesake = symbols.iter().any(|it| !it.global && offered.contains(&&it.name));
    let Some(analysis) = has_namesake.then(|| submission::analyse(suite, driver, root)).flatten() else {
        return Vec::new();
    };
    let own = analysis.symbols.iter().filter(|label| !is_teachers(label.definition.file) && !label.uses.is_empty());
    let warn = |name: &String| format!("uses its own `{name}`, not yours; to change that, add `replace = [{name:?}]`");
    own.filter(|label| offered.contains(&&label.name)).map(|label| sanitise::line(&warn(&label.name))).collect()
}
