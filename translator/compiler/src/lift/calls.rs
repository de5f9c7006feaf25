//! Guest calls: inlined, made as native calls, or made through the directory.

use mariner_runtime::image::Address;

use super::call_rule::Contract;
use super::{Frame, InlinedCall, Lifter};
use crate::ir::{Build, Callee, Compare, FunctionId, Index, Kind, Type, Unary, Value};
use crate::recover::Unit;

impl<'a> Lifter<'a> {
    /// `block` ends in the call.
    pub(super) fn call(&mut self, frame: usize, block: usize, target: Address) {
        let Some(callee) = self.plan.function_at(target) else {
            return self.builder.leave_at(target);
        };
        let call = self.begin_call(frame, block);
        self.enter(callee, target, call, self.plan.is_in_loop(block));
    }

    fn begin_call(&mut self, frame: usize, block: usize) -> InlinedCall {
        self.builder.begin_call();
        InlinedCall { caller: frame, place: self.builder.place(), returns_to: self.plan.graph[block].whole.next }
    }

    /// Inlines the whole callee or its base case, or else calls it.
    pub(super) fn enter(&mut self, callee: FunctionId, entry: Address, call: InlinedCall, in_loop: bool) {
        let (unit, entry) = (&self.plan.units[callee], self.plan.graph.number(entry));
        let repeats = in_loop || self.frames[call.caller].repeats;
        let base_case = unit.base_case.as_deref().filter(|base| repeats && base.size <= self.inlining_allowance);
        // Of a procedure that makes calls itself, only the base case gains much from being inlined.
        let whole = (self.should_inline(call.caller, unit, in_loop)
            && !(base_case.is_some() && self.plan.makes_calls(unit)))
        .then_some(unit);
        if let Some(unit) = whole.or(base_case) {
            self.inlining_allowance = self.inlining_allowance.saturating_sub(unit.size);
            self.frames.push(Frame { unit, call: Some(call), repeats: true });
            return self.jump(self.frames.len() - 1, entry);
        }
        self.builder.return_to(call.place);
        let contract = self.builder.direct(callee, entry);
        self.call_and_go_on(&contract, call);
    }

    fn should_inline(&self, frame: usize, callee: &'a Unit, in_loop: bool) -> bool {
        let limits = &self.settings.tuning.limits;
        let chain = std::iter::successors(Some(self.frames[frame]), |frame| Some(self.frames[frame.call?.caller]));
        let largest = match chain.filter(|outer| std::ptr::eq(outer.unit, callee)).count() {
            _ if self.settings.options.debuggable || !self.settings.tuning.optimise => 0,
            0 if in_loop => limits.inlined_in_loop,
            0 if self.frames[frame].repeats => limits.inlined_elsewhere,
            1 if frame == 0 => limits.inlined_in_itself,
            _ => 0,
        };
        // A small leaf adds little more than its call would, so it needs no allowance.
        let is_small_leaf = || in_loop && callee.size <= limits.inlined_elsewhere && !self.plan.makes_calls(callee);
        callee.size <= largest
            && (callee.size <= self.inlining_allowance || is_small_leaf())
            && !self.plan.makes_tail_calls(callee)
    }

    pub(super) fn call_indirect(&mut self, frame: usize, block: usize, guesses: &[Address], target: Value) {
        let known = guesses.iter().filter(|&&guess| self.plan.function_at(guess).is_some());
        let cases: Vec<_> = known.map(|&guess| (guess, self.builder.new_block(false))).collect();
        self.switch(target, &cases, false);
        let call = self.begin_call(frame, block);
        let contract = self.look_up_procedure(target);
        self.call_and_go_on(&contract, call);
        for (guess, case) in cases {
            self.builder.switch_to(case);
            self.call(frame, block, guess);
        }
    }

    /// Deoptimises unless there is a function at `target`.
    pub(super) fn look_up_procedure(&mut self, target: Value) -> Contract {
        let builder = &mut self.builder;
        let (callee, name) = match self.settings.scope {
            Some(_) => (Callee::Found, builder.push(Kind::FindProcedure, Type::I64, &[target])),
            None => (Callee::Numbered, builder.unary(Unary::Number(Index::Procedures), Type::I32, target)),
        };
        let is_unknown = builder.compare_with(Compare::Equal, name, 0);
        builder.cold_path(is_unknown, |builder| {
            let from = builder.this_step();
            builder.deoptimise_after_jump(from, target);
        });
        builder.indirect(callee, name, target, self.plan.graph.any_callee)
    }

    fn call_and_go_on(&mut self, contract: &Contract, call: InlinedCall) {
        let after = self.plan.graph.number(call.returns_to);
        let stopped_at = self.builder.call_function(contract, self.plan.summaries[after].expected);
        self.builder.expect_return(stopped_at, call.returns_to);
        self.check_fuel(call.returns_to);
        self.jump(call.caller, after);
    }
}
