//! Guest calls: inlined, made as native calls, or made through the table of entries.

use mariner_runtime::image::Address;

use super::call_rule::Contract;
use super::{Frame, InlinedCall, Lifter};
use crate::ir::Value;
use crate::recover::{FunctionId, LARGEST_INLINED, Role, Unit};

/// The sizes in steps of the largest procedures that are inlined outside loops, and into themselves.
const INLINED_OUTSIDE_LOOPS: usize = 32;
const INLINED_IN_ITSELF: usize = 40;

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
        if callee.role == Role::Inlined {
            return true;
        }
        let chain = std::iter::successors(Some(self.frames[frame]), |frame| Some(self.frames[frame.call?.caller]));
        let largest = match chain.filter(|outer| std::ptr::eq(outer.unit, callee)).count() {
            _ if self.settings.options.debuggable || !self.settings.tuning.optimise => 0,
            0 if in_loop => LARGEST_INLINED,
            0 if self.frames[frame].repeats => INLINED_OUTSIDE_LOOPS,
            1 if frame == 0 => INLINED_IN_ITSELF,
            _ => 0,
        };
        // A small leaf adds little more than its call would, so it needs no allowance.
        let is_small_leaf = || in_loop && callee.size <= INLINED_OUTSIDE_LOOPS && !self.plan.makes_calls(callee);
        callee.size <= largest && (callee.size <= self.inlining_allowance || is_small_leaf()) && callee.is_whole
    }

    pub(super) fn call_indirect(&mut self, frame: usize, block: usize, guesses: &[Address], target: Value) {
        let known = guesses.iter().filter(|&&guess| self.plan.function_at(guess).is_some());
        let cases: Vec<_> = known.map(|&guess| (guess, self.builder.new_block(false))).collect();
        // An executable's guess comes from its global offset table, which hardly ever changes.
        self.switch(target, &cases, self.plan.is_apart);
        let call = self.begin_call(frame, block);
        let contract = self.look_up(block, target);
        self.call_and_go_on(&contract, call);
        for (guess, case) in cases {
            self.builder.switch_to(case);
            self.call(frame, block, guess);
        }
    }

    /// Readies the call or the tail call of `target` that `block` ends in.
    pub(super) fn look_up(&mut self, block: usize, target: Value) -> Contract {
        let from = self.builder.this_step();
        self.builder.indirect(from, target, self.plan.graph[block].whole.linked_to)
    }

    fn call_and_go_on(&mut self, contract: &Contract, call: InlinedCall) {
        let after = self.plan.graph.number(call.returns_to);
        let stopped_at = self.builder.call_function(contract, self.plan.summaries[after].expected);
        self.builder.expect_return(stopped_at, call.returns_to);
        self.builder.end_call(call.returns_to);
        self.builder.test_fuel(|builder| builder.leave_at(call.returns_to));
        self.jump(call.caller, after);
    }
}
