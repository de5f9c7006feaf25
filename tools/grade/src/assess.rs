//! Grades one submission on every case.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use crate::assessment::{Assessment, CaseResult, Failure, Verdict};
use crate::run::Runner;
use crate::suite::Suite;
use crate::{labels, sanitise, submission};

/// The scratch folder is made in `temporary`.
pub fn assess(suite: &Suite, path: &Path, temporary: &Path) -> Assessment {
    let panicked = |_| Err(Failure::NotGraded("mariner itself failed on this submission".into()));
    let result = catch_unwind(AssertUnwindSafe(|| run_cases(suite, path, temporary)));
    result.unwrap_or_else(panicked).unwrap_or_else(Assessment::from)
}

fn run_cases(suite: &Suite, path: &Path, temporary: &Path) -> Result<Assessment, Failure> {
    let (drivers, mut results) = (suite.drivers(), vec![CaseResult::default(); suite.cases.len()]);
    let (mut refusals, mut warnings, mut retires_worker) = (Vec::new(), Vec::new(), false);
    for &driver in &drivers {
        let assembled = match submission::assemble(suite, driver, path) {
            Err(Failure::Student(why)) => {
                suite.cases_of(driver).for_each(|(index, _)| results[index].failure = Some(sanitise::message(&why)));
                refusals.push((suite.cases_of(driver).all(|(_, case)| case.hidden), why));
                continue;
            }
            assembled => assembled?,
        };
        warnings.extend(labels::shadowed(suite, driver, path, &assembled.image));
        let runner = Runner::new(suite, &assembled, path, temporary)?;
        for (index, case) in suite.cases_of(driver) {
            let outcome = runner.run(case, |_, _| Ok(()));
            results[index].usage = outcome.usage;
            match outcome.result {
                Ok(_) => {}
                Err(Failure::Student(why)) => results[index].failure = Some(sanitise::message(&why)),
                Err(failure) => return Err(failure),
            }
        }
        retires_worker |= runner.could_not_translate();
    }
    warnings.sort();
    warnings.dedup();
    // Errors quote the driver, so those of a hidden case's are the last choice.
    match refusals.iter().min_by_key(|(is_hidden, _)| is_hidden) {
        Some((_, why)) if refusals.len() == drivers.len() => Err(Failure::Student(why.clone())),
        _ => Ok(Assessment { verdict: Verdict::Ran(results), warnings, retires_worker }),
    }
}
