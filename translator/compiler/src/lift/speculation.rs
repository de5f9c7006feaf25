//! Guards, which test what translated code has speculated, and the ways out of a function.
//!
//! A function returns the guest address to go on at. Its caller compares that with the address after the call. If they
//! differ it deoptimises in turn: it spills its own registers, and returns the same address. So a failed guard needs no
//! flag, and by the time the interpreter is reached, every live register is in the register file.

use mariner_runtime::driver::Counting;
use mariner_runtime::image::Address;

use super::builder::Builder;
use crate::ir::{
    Arguments, BlockId, Build, Compare, Edge, Exit, ExitKind, Kind, Type, Unary, Value, Variable, Variables,
};

/// The blocks in which all of a function's deoptimisations end, so that they share one epilogue. Each takes the guest
/// address to go on at.
#[derive(Default)]
pub(super) struct SharedExits {
    plain: Option<BlockId>,
    /// It also takes the address of a call to record.
    recording: Option<BlockId>,
}

impl Builder<'_> {
    /// Guards that an inlined procedure, by the jump at `from`, returns to `address`.
    pub(super) fn expect_address(&mut self, from: Value, target: Value, address: Address) {
        let fails = self.compare_with(Compare::NotEqual, target, address.0.into());
        self.cold_path(fails, |builder| builder.deoptimise_after_jump(from, target));
    }

    /// Guards that the function just called stopped at `address`.
    pub(super) fn expect_return(&mut self, stopped_at: Value, address: Address) {
        let fails = self.compare_with(Compare::NotEqual, stopped_at, address.0.into());
        self.cold_path(fails, |builder| builder.deoptimise(stopped_at, builder.plan.live_anywhere));
    }

    /// Lifts `leave` for when the run has a limit and it is near.
    pub(super) fn test_fuel(&mut self, leave: impl FnOnce(&mut Self)) {
        if self.options.counting == Counting::Limit {
            let fuel = self.get(Variable::FUEL);
            let spent = self.unary(Unary::FuelSpent, Type::I32, fuel);
            self.cold_path(spent, leave);
        }
    }

    fn test_stack_limit(&mut self, leave: impl FnOnce(&mut Self)) {
        let is_past = self.push(Kind::PastStackLimit, Type::I32, &[]);
        self.cold_path(is_past, leave);
    }

    /// Every cycle passes one of these, where it stops for a limit or a signal.
    pub(super) fn safepoint(&mut self, leave: impl Fn(&mut Self)) {
        self.test_fuel(&leave);
        if self.options.polls {
            let is_due = self.push(Kind::SignalDue, Type::I32, &[]);
            self.cold_path(is_due, leave);
        }
    }

    /// Guest calls need not return, so their depth has no bound. When the host's stack is used up, unwinding makes room.
    pub(super) fn begin_function(&mut self, pc: Value) {
        // Tail calls can go round a cycle too.
        if self.calls_functions || (self.options.polls && self.makes_tail_calls) {
            self.test_stack_limit(|builder| builder.leave_for(pc));
        }
        self.test_fuel(|builder| builder.leave_for(pc));
    }

    /// Has the interpreter go on at `pc`, which no indirect jump has led to.
    pub(super) fn leave_at(&mut self, pc: Address) {
        let pc = self.int(pc.0.into());
        self.leave_for(pc);
    }

    pub(super) fn leave_for(&mut self, pc: Value) {
        let block = self.function().as_constant(pc).and_then(|pc| self.plan.graph.find(Address(pc as u32)));
        self.note_constant(Variable::JUMPED_FROM, 0);
        self.deoptimise(pc, block.map_or(self.plan.live_anywhere, |block| self.plan.summaries[block].live));
    }

    /// Has the interpreter go on at `target`, where the jump at `from` has led.
    pub(super) fn deoptimise_after_jump(&mut self, from: Value, target: Value) {
        self.note(Variable::JUMPED_FROM, from);
        self.deoptimise(target, self.plan.live_anywhere);
    }

    /// Leaves other than by the guest's own return.
    pub(super) fn deoptimise(&mut self, target: Value, live: Variables) {
        let (place, records) = (self.place(), self.options.call_chains);
        let calls: Vec<Address> = self.function().calls_at(place).filter(|_| records).collect();
        let mut calls: Vec<Value> = calls.into_iter().map(|call| self.int(call.0.into())).collect();
        let outermost = calls.pop();
        calls.into_iter().for_each(|call| _ = self.push(Kind::RecordCall, Type::I32, &[call]));
        self.hand_back(live);
        let to = self.shared_exit(outermost.is_some());
        self.end(Exit::jump(Edge { to, args: [target].into_iter().chain(outermost).collect() }, place));
    }

    fn shared_exit(&mut self, records: bool) -> BlockId {
        if let Some(made) = if records { self.exits.recording } else { self.exits.plain } {
            return made;
        }
        let (before, exit) = (self.block(), self.new_block(true));
        let target = self.function().add_param(exit, Type::I32);
        self.switch_to(exit);
        if records {
            let call = self.function().add_param(exit, Type::I32);
            self.push(Kind::RecordCall, Type::I32, &[call]);
            let to = self.shared_exit(false);
            self.end(Exit::jump(Edge { to, args: vec![target] }, self.place()));
        } else {
            self.return_results(target);
        }
        self.switch_to(before);
        *(if records { &mut self.exits.recording } else { &mut self.exits.plain }).insert(exit)
    }

    /// Returns from the native function, with the `live` registers in its results or in the register file.
    pub(super) fn leave(&mut self, target: Value, live: Variables) {
        self.hand_back(live);
        self.return_results(target);
    }

    fn hand_back(&mut self, live: Variables) {
        assert!(!self.is_inside_pair, "translated code cannot be left between the two stores of a pair");
        self.charge_steps();
        let convention = self.unit.convention;
        let still_the_callers = convention.params - self.plan.handed_over(self.unit);
        self.spill(live - convention.results - still_the_callers);
    }

    fn return_results(&mut self, target: Value) {
        let mut args = Arguments::from(&[target][..]);
        args.extend(self.unit.convention.results.iter().map(|register| self.get(register)));
        self.end(Exit { kind: ExitKind::Return, args, edges: Vec::new(), place: self.place() });
    }
}
