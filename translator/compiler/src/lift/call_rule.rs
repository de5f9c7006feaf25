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

use mariner_runtime::image::Address;

use super::builder::Builder;
use crate::ir::{Arguments, Build, Callee, Exit, ExitKind, Kind, Value, Variable, Variables};
use crate::recover::guest::Convention;
use crate::recover::{FunctionId, Summary};

/// What a caller knows of its callee.
pub struct Contract {
    callee: Callee,
    /// The guest address that is called.
    target: Value,
    convention: Convention,
    handed_over: Variables,
    summary: Summary,
}

impl Builder<'_> {
    /// Readies the function that can be entered at the guest block of that number.
    pub(super) fn direct(&mut self, id: FunctionId, entry: usize) -> Contract {
        let (unit, start) = (&self.plan.units[id], self.plan.graph[entry].start);
        Contract {
            callee: Callee::Direct(start),
            target: self.int(start.0.into()),
            convention: unit.convention,
            handed_over: self.plan.handed_over(unit),
            summary: self.plan.summaries[entry],
        }
    }

    /// Readies a call of whatever is at `target`, where the jump at `from` leads. See `Step::linked_to`.
    pub(super) fn indirect(&mut self, from: Value, target: Value, linked_to: Option<Address>) -> Contract {
        if linked_to.is_none() {
            self.note(Variable::JUMPED_FROM, from);
        }
        let (convention, summary) = (self.plan.standard, self.plan.summaries[self.plan.graph.any_entry]);
        let callee = linked_to.map_or(Callee::Indirect, Callee::Direct);
        Contract { callee, target, convention, handed_over: convention.params, summary }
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
        self.makes_tail_calls = true;
        let args = self.pass(contract, Variables::EMPTY);
        self.end(Exit { kind: ExitKind::TailCall(contract.callee), args, edges: Vec::new(), place: self.place() });
    }

    fn pass(&mut self, contract: &Contract, kept: Variables) -> Arguments {
        self.spill(contract.summary.live - contract.handed_over - kept);
        let param = |variable| if variable == Variable::TARGET { contract.target } else { self.get(variable) };
        let looked_up = (contract.callee == Callee::Indirect).then_some(contract.target);
        looked_up.into_iter().chain(contract.convention.params.iter().map(param)).collect()
    }
}
