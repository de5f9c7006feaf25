//! Lifts the guest blocks of one native function to the IR, inlining small procedures.

mod builder;
mod call_rule;
mod calls;
mod counters;
mod dispatch;
mod margin;
mod register_file;
mod speculation;

use std::collections::VecDeque;

use mariner_runtime::driver::Counting;
use mariner_runtime::image::Address;
use rustc_hash::FxHashMap;

pub use self::builder::Builder;
use crate::ir::{BlockId, Build, Function, PlaceId, Value, Variable, Variables};
use crate::options::Settings;
use crate::recover::guest::{Flow, Guest};
use crate::recover::{Plan, Role, Unit};

/// A guest whose instructions have meanings in the IR.
pub trait Lift: Guest {
    /// Appends the step at `pc`. Gives the condition of a branch, or the target of an indirect jump.
    fn lift(&self, pc: Address, builder: &mut Builder) -> Option<Value>;
}

pub struct Lifted {
    pub function: Function,
    pub inlined_calls: usize,
    /// The most instructions that can run between two tests of the fuel, if it is tested.
    pub fuel_margin: u32,
}

/// The function's own code, or one inlined call.
#[derive(Clone, Copy)]
struct Frame<'a> {
    unit: &'a Unit,
    call: Option<InlinedCall>,
    /// Whether the frame is expected to run many times.
    repeats: bool,
}

#[derive(Clone, Copy)]
struct InlinedCall {
    caller: usize,
    place: PlaceId,
    returns_to: Address,
}

struct Lifter<'a> {
    guest: &'a dyn Lift,
    plan: &'a Plan,
    settings: &'a Settings,
    builder: Builder<'a>,
    frames: Vec<Frame<'a>>,
    /// By frame and guest block.
    blocks: FxHashMap<(usize, usize), BlockId>,
    pending: VecDeque<(usize, usize, BlockId)>,
    inlining_allowance: usize,
}

pub fn lift(guest: &dyn Lift, plan: &Plan, settings: &Settings, unit: &Unit) -> Lifted {
    let mut lifter = Lifter {
        guest,
        plan,
        settings,
        builder: Builder::new(guest, plan, settings, unit),
        frames: vec![Frame { unit, call: None, repeats: !plan.is_first(unit) }],
        blocks: FxHashMap::default(),
        pending: VecDeque::new(),
        inlining_allowance: unit.inlining,
    };
    let prologue = lifter.builder.block();
    let entries: Vec<_> = unit.entries.iter().map(|&entry| (entry, lifter.entry_block(entry))).collect();
    while let Some((frame, number, block)) = lifter.pending.pop_front() {
        lifter.builder.resume(block, number, lifter.frames[frame].call.map(|call| call.place));
        lifter.lift_block(frame, number);
    }
    // The prologue comes last, when it is known whether the function calls.
    lifter.builder.resume(prologue, plan.graph.number(unit.entries[0]), None);
    let pc = match unit.entries[..] {
        [only] if !plan.is_apart => lifter.builder.int(only.0.into()),
        _ => lifter.builder.get(Variable::TARGET),
    };
    lifter.builder.begin_function(pc);
    lifter.go_to_entry(pc, &entries);

    let instructions = std::mem::take(&mut lifter.builder.instructions);
    let function = lifter.builder.finish();
    let tests_fuel = settings.options.counting == Counting::Limit;
    let fuel_margin = if tests_fuel { margin::longest_untested_path(&function, &instructions) } else { 0 };
    Lifted { function, inlined_calls: lifter.frames.len() - 1, fuel_margin }
}

impl Lifter<'_> {
    /// The block for the guest block of that number, which will be lifted later if it has not been.
    fn block(&mut self, frame: usize, number: usize) -> BlockId {
        *self.blocks.entry((frame, number)).or_insert_with(|| {
            let is_interpreted = matches!(self.plan.graph[number].whole.flow, Flow::Halt | Flow::Interpret);
            let block = self.builder.function().new_block(is_interpreted);
            self.pending.push_back((frame, number, block));
            block
        })
    }

    fn lift_block(&mut self, frame: usize, number: usize) {
        let block = &self.plan.graph[number];
        match block.whole.flow {
            Flow::Dispatch(_) => return self.lift_dispatch(frame, number),
            Flow::Elsewhere => {
                let (nowhere, target) = (self.builder.int(0), self.builder.int(block.start.0.into()));
                let contract = self.builder.indirect(nowhere, target, block.whole.linked_to);
                return self.builder.tail_call(&contract);
            }
            Flow::Halt | Flow::Interpret => return self.builder.leave_at(block.start),
            _ if !self.frames[frame].unit.blocks.contains(&number) => return self.go_on_elsewhere(frame, number),
            _ => {}
        }
        if self.plan.breaks_cycle(number) {
            self.builder.safepoint(|builder| builder.leave_at(block.start));
        }
        let mut outcome = None;
        for (&pc, live) in block.steps.iter().zip(self.live_at_steps(number)) {
            self.builder.begin_step(pc, live);
            outcome = self.guest.lift(pc, &mut self.builder);
        }
        assert!(!self.builder.is_inside_pair, "both stores of a pair are in one block");
        self.builder.charge_steps();
        self.lift_flow(frame, number, outcome);
    }

    /// For each step of a block, the registers that the interpreter may read if it takes over there. Any may be, by a
    /// handler or past a wrong guess, but not where a step is only handed over because it uses a device.
    fn live_at_steps(&self, number: usize) -> Vec<Variables> {
        let (block, options, anywhere) = (&self.plan.graph[number], &self.settings.options, self.plan.live_anywhere);
        let mut live = vec![anywhere; block.steps.len()];
        if options.devices && !options.exact_state {
            let next =
                block.successors.iter().fold(Variables::EMPTY, |all, &next| all | self.plan.summaries[next].live);
            let mut after =
                if matches!(block.whole.flow, Flow::Next | Flow::Jump(_) | Flow::Branch(_)) { next } else { anywhere };
            for (&pc, before) in block.steps.iter().zip(&mut live).rev() {
                let step = self.guest.step(pc);
                after = if step.guess.is_none() { step.reads | (after - step.overwrites) } else { anywhere };
                *before = after;
            }
        }
        live
    }

    /// Goes to a block that another function holds.
    fn go_on_elsewhere(&mut self, frame: usize, number: usize) {
        let (start, Frame { unit, call, .. }) = (self.plan.graph[number].start, self.frames[frame]);
        match (self.plan.function_at(start).filter(|_| unit.role != Role::Loop), call) {
            // What was inlined is a base case, and this is the rest of its procedure.
            (Some(rest), Some(call)) => self.enter(rest, start, call, false),
            (Some(part), None) => {
                let contract = self.builder.direct(part, number);
                self.builder.tail_call(&contract);
            }
            (None, _) => self.builder.leave_at(start),
        }
    }

    fn lift_flow(&mut self, frame: usize, number: usize, outcome: Option<Value>) {
        let block = &self.plan.graph[number];
        let outcome = || outcome.expect("the guest gives a condition or a target for this flow");
        match &block.whole.flow {
            Flow::Next | Flow::Jump(_) => self.jump(frame, block.successors[0]),
            Flow::Branch(_) => {
                let [taken, other] = [0, 1].map(|way| self.block(frame, block.successors[way]));
                self.builder.branch(outcome(), taken, other);
            }
            Flow::Call(target) => self.call(frame, number, *target),
            Flow::IndirectCall(guesses) => self.call_indirect(frame, number, guesses, outcome()),
            Flow::IndirectTailCall => {
                let contract = self.look_up(number, outcome());
                self.builder.tail_call(&contract);
            }
            Flow::IndirectJump(_) => self.jump_through(frame, block.successors[0], outcome()),
            Flow::Return => {
                let from = self.builder.this_step();
                self.lift_return(frame, from, outcome());
            }
            Flow::Dispatch(_) | Flow::Elsewhere | Flow::Halt | Flow::Interpret => {
                unreachable!("such a block has no step to lift")
            }
        }
    }

    fn jump(&mut self, frame: usize, number: usize) {
        let block = self.block(frame, number);
        self.builder.jump(block);
    }

    /// `from` is the jump's own address, for the message if `target` is bad.
    fn lift_return(&mut self, frame: usize, from: Value, target: Value) {
        if let Some(call) = self.frames[frame].call {
            self.builder.expect_address(from, target, call.returns_to);
            self.jump(call.caller, self.plan.graph.number(call.returns_to));
        } else {
            self.builder.note(Variable::JUMPED_FROM, from);
            self.builder.leave(target, self.plan.live_anywhere);
        }
    }
}
