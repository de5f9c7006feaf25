//! `--expect-from`: fills in what a suite's cases expect by running a model solution.

use std::path::Path;

use mariner_assembler::diagnostic::{Diagnostics, Problem};
use mariner_runtime::Machine;
use toml_edit::{DocumentMut, InlineTable, Item, value};

use crate::assessment::Failure;
use crate::compare::Mode;
use crate::run::{Finished, Runner};
use crate::state::State;
use crate::submission;
use crate::suite::{Case, Suite};
use crate::value::Value;

/// The suite with the missing expectations added to its text. The model must meet those that are there.
/// The error is a whole message.
pub fn fill_from_model(suite: &Suite, model: &Path) -> Result<Suite, String> {
    // The teacher's own link may be followed.
    let is_link = model.components().as_path().is_symlink();
    let model = if is_link { model.canonicalize().unwrap_or(model.to_owned()) } else { model.to_owned() };
    let invalid = |error: toml_edit::TomlError| Diagnostics::from(Problem::Suite(error.message().into()));
    let mut document: DocumentMut = suite.text().parse().map_err(|error| invalid(error).to_string())?;
    for driver in suite.drivers() {
        let assembled = submission::assemble(suite, driver, &model).map_err(message)?;
        let runner = Runner::new(suite, &assembled, &model, &std::env::temp_dir()).map_err(message)?;
        for (index, case) in suite.cases_of(driver) {
            fill(&mut document["case"][index], case, &runner).map_err(|failure| {
                format!("{}{}", suite.mistake(case, "the model solution fails this case"), message(failure))
            })?;
        }
    }
    Suite::parse(&suite.path, document.to_string()).map_err(|errors| errors.to_string())
}

fn message((Failure::Student(why) | Failure::NotGraded(why)): Failure) -> String {
    format!("{}\n", why.trim_end())
}

fn fill(table: &mut Item, case: &Case, runner: &Runner) -> Result<(), Failure> {
    let mut recorded = Vec::new();
    let record = |index, state: &State| expectations(case, index, state).map(|expect| recorded.push(expect));
    let Finished { stdout, status, .. } = runner.run(case, record).result?;
    if case.stdout.is_none() && (case.calls[0].routine.is_none() && case.picture.is_none() || !stdout.is_empty()) {
        table["stdout"] = value(if case.mode == Mode::Pattern { regex_lite::escape(&stdout) } else { stdout });
    }
    if case.status.is_none() && status != 0 {
        table["status"] = value(i64::from(status));
    }
    for (index, expect) in recorded.into_iter().enumerate().filter_map(|(index, it)| Some((index, it?))) {
        let call = if index == 0 { &mut *table } else { &mut table["then"][index - 1] };
        call["expect"] = value(expect);
    }
    Ok(())
}

/// What call `index` expects, if the model adds to that: what its `record` lists, or for the last call of a case that
/// lists and expects nothing, the result register.
fn expectations(case: &Case, index: usize, state: &State) -> Result<Option<InlineTable>, String> {
    let call = &case.calls[index];
    let is_bare = case.calls.iter().all(|call| call.record.is_empty() && call.expect.is_empty());
    let is_result = is_bare && call.routine.is_some() && index + 1 == case.calls.len();
    let result = is_result.then_some(if matches!(state.machine, Machine::Mips(_)) { "v0" } else { "ac" });
    let mut expect: InlineTable = call.expect.iter().map(|(key, value)| (key, value.to_toml())).collect();
    let known = expect.len();
    for key in call.record.iter().map(String::as_str).chain(result) {
        let given = call.set.iter().chain(&case.blocks).find(|(name, _)| name == key);
        let shape = match given.map(|(_, value)| value) {
            // As an expectation, a space would match anything.
            Some(Value::Space(size)) => Value::Array(1, vec![0; *size as usize]),
            shape => shape.cloned().unwrap_or(Value::WORD),
        };
        expect.get_or_insert(key, state.observe(key, &shape)?.to_toml());
    }
    Ok((expect.len() > known).then_some(expect))
}
