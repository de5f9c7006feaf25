//! Runs one case on one submission, and judges what it did.

mod calling;
mod method;
mod picture;
mod results;
mod scratch;
mod watched;

use std::cell::RefCell;
use std::fmt::Display;
use std::path::Path;
use std::time::{Duration, Instant};

use mariner_assembler::assemble::Assembled;
use mariner_compiler::engine::{Choice, Tiered};
use mariner_compiler::stats::Classes;
use mariner_compiler::{Counting, Error, Options};
use mariner_display::Picture;
use mariner_inspect::{Checker, Given};
use mariner_runtime::driver::{Driver, Tally};
use mariner_runtime::{Cause, Ending, Fault, Host, Machine, linux, report};

use crate::assessment::{Failure, Usage};
use crate::compare::output_text;
use crate::key::register;
use crate::state::State;
use crate::suite::{Call, Case, Method, Suite};
use calling::Frame;
use method::{Demands, Source};
use scratch::Scratch;
use watched::Watched;

/// A translation that takes longer is given up on, and the submission is interpreted.
const TRANSLATION_TIME: Duration = Duration::from_secs(5);

pub struct Outcome {
    pub result: Result<Finished, Failure>,
    /// `None` if the case could not begin.
    pub usage: Option<Usage>,
}

/// A run that came to a proper end.
pub struct Finished {
    pub stdout: String,
    pub status: u8,
    picture: Option<Picture>,
    /// Whether it ended at a read, as the case allows.
    ran_out_of_input: bool,
}

/// Runs cases on one program, which is translated at most once for all of them.
pub struct Runner<'s> {
    suite: &'s Suite,
    source: Source<'s>,
    scratch: Scratch,
    /// Without the devices, and with them.
    engines: [RefCell<Tiered<'s>>; 2],
}

fn scratch_failed(error: impl Display) -> Failure {
    Failure::NotGraded(format!("cannot use the scratch folder: {error}"))
}

impl<'s> Runner<'s> {
    /// The program may read the submission, `root`, and has its scratch folder in `temporary`.
    pub fn new(suite: &'s Suite, assembled: &'s Assembled, root: &Path, temporary: &Path) -> Result<Self, Failure> {
        let classes = suite.classes.as_ref().map(Classes::by_op);
        // With all state exact, a message is the same whether or not the run was translated.
        let options = Options { counting: Counting::Limit, exact_state: true, call_chains: true, ..Options::default() };
        let engine = |devices| {
            let options = Options { devices, classes: classes.clone(), ..options.clone() };
            RefCell::new(
                Tiered::new(&assembled.image, Choice::Automatic, &options).translating_within(TRANSLATION_TIME),
            )
        };
        Ok(Self {
            suite,
            source: Source::new(suite, assembled),
            scratch: Scratch::new(temporary, root).map_err(scratch_failed)?,
            engines: [false, true].map(engine),
        })
    }

    pub fn could_not_translate(&self) -> bool {
        self.engines.iter().any(|engine| matches!(engine.borrow().failure(), Some(Error::Internal(_))))
    }

    /// `after_call` is shown the state that each call leaves, with the call's index.
    pub fn run(&self, case: &Case, after_call: impl FnMut(usize, &State) -> Result<(), String>) -> Outcome {
        let mut run = match self.begin(case) {
            Ok(run) => run,
            Err(failure) => {
                return Outcome { result: self.scratch.clear().map_err(scratch_failed).and(Err(failure)), usage: None };
            }
        };
        let result = run.all_calls(after_call);
        let result = run.assign_blame(result);
        let instructions = run.state.machine.steps();
        let cost = match (&self.suite.classes, &run.state.machine) {
            (Some(classes), Machine::Mips(_) | Machine::Linux(_)) => classes.cost(&run.tally),
            _ => instructions as f64,
        };
        Outcome { result, usage: Some(Usage { instructions, cost }) }
    }

    fn begin<'r>(&'r self, case: &'r Case) -> Result<Run<'r, 's>, Failure> {
        let has_call = case.calls.iter().any(|call| call.routine.is_some());
        let has_demand = !case.strict.is_empty() || case.method != Method::default();
        if self.source.image().is_executable()
            && (has_call || has_demand || !case.blocks.is_empty() || case.picture.is_some())
        {
            let name = &case.name;
            return Err(Failure::NotGraded(format!(
                "`{name}` needs assembly source, and this is a compiled executable"
            )));
        }
        self.source.check(&case.method)?;
        let (sandbox, given_bytes) = self.scratch.fill(&case.files).map_err(scratch_failed)?;
        let host = Host::in_memory(case.stdin.clone()).with_seed(Some(case.seed));
        let host = host.with_limits(case.limits).with_sandbox(sandbox);
        let mut state = State::new(self.source.image(), Machine::new(self.source.image(), host, &case.args));
        state.provide_blocks(&case.blocks)?;
        let demands = Demands::new(&case.method, &self.source, &state)?;
        Ok(Run { runner: self, case, state, demands, tally: Tally::default(), time_left: case.max_time, given_bytes })
    }
}

/// One case under way. Its calls share the machine and the limits.
struct Run<'r, 's> {
    runner: &'r Runner<'s>,
    case: &'r Case,
    state: State<'r>,
    demands: Demands<'r>,
    tally: Tally,
    time_left: Duration,
    /// The size of the files that the case has provided.
    given_bytes: u64,
}

impl Run<'_, '_> {
    /// Empties the scratch folder, and overrules `result` if the files or the system calls tell another story.
    fn assign_blame(&mut self, result: Result<Finished, Failure>) -> Result<Finished, Failure> {
        self.state.machine.host_mut().close_files();
        let written = self.runner.scratch.clear().map_err(scratch_failed)?.saturating_sub(self.given_bytes);
        let (machine, most) = (&self.state.machine, self.case.limits.file_bytes);
        if written > most {
            return Err(
                format!("the program's files take {written} bytes, and the limit on their size is {most}").into()
            );
        }
        if let Some(error) = machine.host().file_failure() {
            return Err(scratch_failed(error));
        }
        let refused = if let Machine::Linux(process) = machine { process.refused_calls().next() } else { None };
        match (result, refused) {
            (Err(Failure::Student(_)), Some(number)) => {
                let (name, call) =
                    (&self.case.name, linux::name(number).map_or(number.to_string(), |it| format!("`{it}`")));
                Err(Failure::NotGraded(format!("`{name}` failed after the system call {call}, which mariner lacks")))
            }
            (result, _) => result,
        }
    }

    fn all_calls(
        &mut self,
        mut after_call: impl FnMut(usize, &State) -> Result<(), String>,
    ) -> Result<Finished, Failure> {
        let (calls, mut last) = (&self.case.calls, None);
        for (index, call) in calls.iter().enumerate() {
            let result = self.call(call, index + 1 == calls.len());
            let result = result.and_then(|finished| Ok(after_call(index, &self.state).map(|()| finished)?));
            last = Some(result.map_err(|failure| match failure {
                Failure::Student(why) if calls.len() > 1 => {
                    let routine = call.routine.as_ref().map_or("the program".into(), |name| format!("`{name}`"));
                    Failure::Student(format!("in call {} of {}, of {routine}:\n{why}", index + 1, calls.len()))
                }
                _ => failure,
            })?);
        }
        Ok(last.expect("a case has a call"))
    }

    /// Fails with every expectation that was not met, one after another. The case's own come with its last call.
    fn call(&mut self, call: &Call, is_last: bool) -> Result<Finished, Failure> {
        let case = self.case;
        let frame = Frame::enter(&mut self.state, call, case.convention)?;
        self.demands.begin_call(call.routine.is_some(), self.state.machine.pc());
        let finished = self.execute(call)?;
        if !finished.ran_out_of_input {
            frame.check_returned(&self.state.machine, call)?;
        }
        let mut checks = Vec::new();
        if is_last {
            checks.extend(results::check_output(case, &finished));
        }
        checks.extend(call.expect.iter().map(|(key, value)| self.state.check(key, value)));
        if is_last {
            checks.extend(results::check_files(case, &self.runner.scratch).map_err(scratch_failed)?);
            checks.extend(case.picture.iter().map(|expected| picture::check(expected, finished.picture.as_ref())));
            checks.extend(self.demands.unmet().map(Err));
        }
        checks.extend(frame.check_restored(&self.state.machine).filter(|_| !finished.ran_out_of_input));
        if let Some(all) = checks.into_iter().filter_map(Result::err).reduce(|all, next| all + "\n" + &next) {
            return Err(all.into());
        }
        call.keep.iter().try_for_each(|(name, key)| self.state.keep(name, key))?;
        frame.leave(&mut self.state.machine);
        Ok(finished)
    }

    fn execute(&mut self, call: &Call) -> Result<Finished, Failure> {
        let (runner, case, image) = (self.runner, self.case, self.state.image);
        let devices = picture::settings(case, image)?;
        let checker = (!case.strict.is_empty()).then(|| {
            let set = call.set.iter().filter_map(|(key, _)| register(key));
            let given = Given {
                registers: set.chain(calling::second_halves(call)).collect(),
                arrays: self.state.arrays(),
                has_stack_arguments: !call.stack.is_empty(),
                is_call: call.routine.is_some(),
            };
            Checker::new(image, &self.state.machine, &case.strict, &given)
        });
        let mut borrowed = runner.engines[usize::from(devices.is_some())].borrow_mut();
        let (engine, source, demands) = (&mut *borrowed, &runner.source, &mut self.demands);
        let watched = Watched { engine, source, demands, checker, finding: None };
        let mut driver = Driver::new(watched).max_steps(Some(case.max_steps));
        driver.tally = std::mem::take(&mut self.tally);

        let machine = &mut self.state.machine;
        machine.host_mut().deadline = Some(Instant::now() + self.time_left);
        let (ending, picture) = match devices {
            Some(devices) => mariner_display::drive_unattended(machine, &devices, &mut driver),
            None => (driver.run(machine), None),
        };
        self.time_left = machine.host().deadline.map_or(Duration::ZERO, |end| end - Instant::now());
        self.tally = std::mem::take(&mut driver.tally);

        let ran_out_of_input = matches!(ending, Ending::Fault(Fault { cause: Cause::EndOfInput, .. }));
        let ending = if ran_out_of_input && case.stops_at_end_of_input { Ending::Exit(0) } else { ending };
        let finding = driver.engine.finding.take();
        drop(driver);
        drop(borrowed);
        match (finding, ending) {
            (Some(finding), _) => Err(finding.into()),
            (_, Ending::Exit(status)) => Ok(Finished {
                stdout: output_text(machine.host().captured().into()),
                status,
                picture,
                ran_out_of_input,
            }),
            (_, Ending::TimeLimit) if runner.could_not_translate() => {
                Err(Failure::NotGraded("mariner could not translate it, and ran out of time interpreting it".into()))
            }
            (_, Ending::OutputFailed(why) | Ending::DisplayFailed(why)) => Err(Failure::NotGraded(why)),
            (_, ending) => {
                let mut message = report::describe(image, machine, &ending, true);
                if ran_out_of_input {
                    let help = "if the program is meant to read for ever, the case needs `stop_at_end_of_input = true`";
                    message = message.map(|message| message.help(help));
                }
                Err(message.map_or("the program was stopped".into(), |message| message.render(image, false)).into())
            }
        }
    }
}
