//! Which registers a native call passes, keeps and saves.
//!
//! The aim is that whenever the interpreter takes over, every live guest register ends up right in the register file,
//! although on the usual path hardly any is stored. So at each call, each live register is given to one party:
//!
//! | The register is | Who has its value | Who spills it if a guard fails |
//! |---|---|---|
//! | *handed over*: a parameter that the callee may write | the callee | the callee, unless it is a result |
//! | *kept*: read after the call, never written by the callee, and read by it only as a parameter | the caller, in a host register | the caller, after the callee has returned |
//! | any other | the register file, where the caller spills it first | nobody needs to |
//!
//! Take `sum`, which reads `$a0` and writes `$v0`, called in a loop that counts in `$s0`. `$a0` is passed, and `$s0` is
//! kept, so neither is stored. If a guard in `sum` fails, `sum` returns the wrong address with `$v0` as its result;
//! the loop's guard on that address fails, and its cold path spills `$a0`, `$s0` and `$v0`.
//!
//! Why that is enough:
//! - The callee reads nothing stale. All that it or its callees can touch is a parameter or has been spilled.
//!   `Summary::touched` covers every path of translated code, and the interpreter only runs once all frames are gone.
//! - The caller overwrites nothing newer. What it keeps, the callee cannot have written; what the callee may have
//!   written, the caller takes from the results or reloads.
//! - A tail call keeps nothing, as its caller is not there afterwards. Both ends give the same results.
//!
//! A caller that does not know its callee cannot know which parameters are written. So a function with the standard
//! convention takes over all of them.

use super::builder::Builder;
use crate::guest::Convention;
use crate::ir::{Arguments, Build, Callee, Exit, ExitKind, FunctionId, Kind, Value, Variable, Variables};
use crate::recover::Summary;

/// What a caller knows of its callee.
pub struct Contract {
    callee: Callee,
    /// What names a callee that is not known.
    first_argument: Option<Value>,
    convention: Convention,
    handed_over: Variables,
    summary: Summary,
}

impl Builder<'_> {
    /// Readies the function that can be entered at the guest block of that number.
    pub(super) fn direct(&mut self, id: FunctionId, entry: usize) -> Contract {
        let unit = &self.plan.units[id];
        if unit.entries.len() > 1 {
            self.note_constant(Variable::TARGET, self.plan.graph[entry].start.0);
        }
        Contract {
            callee: Callee::Function(id),
            first_argument: None,
            convention: unit.convention,
            handed_over: self.plan.handed_over(unit),
            summary: self.plan.summaries[entry],
        }
    }

    /// Readies the function that `name` stands for, to which the dispatch `node` leads at `target`.
    pub(super) fn indirect(&mut self, callee: Callee, name: Value, target: Value, node: usize) -> Contract {
        self.note(Variable::TARGET, target);
        let (convention, summary) = (self.plan.standard, self.plan.summaries[node]);
        Contract { callee, first_argument: Some(name), convention, handed_over: convention.params, summary }
    }

    /// Gives the address at which the callee stopped. `expected` is what the code after the call reads.
    pub(super) fn call_function(&mut self, contract: &Contract, expected: Variables) -> Value {
        let Contract { summary, convention, .. } = *contract;
        let (touched, writes) = (summary.touched | self.plan.counters, summary.writes | self.plan.counters);
        // No host convention preserves a float register over a call.
        let kept = expected - writes - (touched - convention.params) - Variables::FLOATS;
        let args = self.pass(contract, kept);
        let call = self.call(contract.callee, &args);
        self.reload(writes - convention.results);
        for (register, index) in convention.results.iter().zip(0..).filter(|&(register, _)| writes.contains(register)) {
            let result = self.push(Kind::Result(index), self.variable_type(register), &[call]);
            self.set(register, result);
        }
        call
    }

    pub(super) fn tail_call(&mut self, contract: &Contract) {
        let args = self.pass(contract, Variables::EMPTY);
        self.end(Exit { kind: ExitKind::TailCall(contract.callee), args, edges: Vec::new(), place: self.place() });
    }

    fn pass(&mut self, contract: &Contract, kept: Variables) -> Arguments {
        self.spill(contract.summary.live - contract.handed_over - kept);
        let params = contract.convention.params.iter().map(|register| self.get(register));
        contract.first_argument.into_iter().chain(params).collect()
    }
}
