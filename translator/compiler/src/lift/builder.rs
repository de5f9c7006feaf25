//! What a guest's instructions are lifted with: registers, memory, checks and services.

use cranelift_entity::SecondaryMap;
use mariner_runtime::image::Address;
use mariner_runtime::native::{MarkKind, STOPPED};

use super::counters::Uncharged;
use super::register_file::{Transfer, Transfers, local};
use super::speculation::SharedExits;
use crate::ir::{
    Access, BlockId, Build, Callee, Exit, Function, Kind, MemoryUse, Place, PlaceId, Type, Value, Variable, Variables,
    ssa,
};
use crate::options::{Options, Settings};
use crate::recover::guest::Guest;
use crate::recover::{Plan, Unit};

pub struct Builder<'a> {
    pub options: &'a Options,
    pub(super) plan: &'a Plan,
    pub(super) unit: &'a Unit,
    function: Function,
    block: BlockId,
    place: PlaceId,
    transfers: Transfers,
    /// How many guest instructions each block begins.
    pub(super) instructions: SecondaryMap<BlockId, u32>,
    types: Vec<Type>,
    used: Variables,
    pub(super) calls_functions: bool,
    pub(super) makes_tail_calls: bool,
    pub(super) exits: SharedExits,
    /// An instruction has left part of its work to a later one, so the state is not yet the guest's.
    pub is_inside_pair: bool,
    pub(super) uncharged: Uncharged,
    /// The step being lifted, and what was uncharged before it: the interpreter can redo it from there.
    pub(super) step: (Address, Uncharged),
    /// The registers that the interpreter may read if it does.
    live_at_step: Variables,
    /// The number of its guest block.
    number: usize,
    in_loop: bool,
}

impl Build for Builder<'_> {
    fn function(&mut self) -> &mut Function {
        &mut self.function
    }

    fn push(&mut self, kind: Kind, ty: Type, args: &[Value]) -> Value {
        self.function.at(self.block, self.place).push(kind, ty, args)
    }
}

/// For the guests.
impl Builder<'_> {
    pub fn variable_type(&self, variable: Variable) -> Type {
        self.types[variable.index()]
    }

    pub fn get(&mut self, variable: Variable) -> Value {
        self.used |= Variables::of(variable);
        self.push(Kind::Get(local(variable)), self.variable_type(variable), &[])
    }

    pub fn set(&mut self, variable: Variable, value: Value) {
        self.used |= Variables::of(variable);
        self.push(Kind::Set(local(variable)), self.variable_type(variable), &[value]);
    }

    /// Reads a variable that is only ever kept in the register file.
    pub fn recall(&mut self, about: Variable) -> Value {
        self.push(Kind::Reload(about), Type::I32, &[])
    }

    /// Lifts instructions that run, and are counted, only if `condition` holds.
    pub fn only_if(&mut self, condition: Value, lift: impl FnOnce(&mut Self)) {
        let (taken, after, before) = (self.new_block(false), self.new_block(false), self.uncharged);
        self.branch(condition, taken, after);
        self.switch_to(taken);
        lift(self);
        self.uncharged = std::array::from_fn(|counter| self.uncharged[counter] - before[counter]);
        self.charge_steps();
        self.uncharged = before;
        self.jump(after);
        self.switch_to(after);
    }

    /// Starts an instruction of the step, and counts it.
    pub fn begin_instruction(&mut self, pc: Address, class: Option<u8>) {
        self.move_to(pc, self.function[self.place].caller);
        self.function[self.place].is_statement = true;
        if self.options.debuggable {
            // Gives the line an instruction of its own to stop at.
            self.note_constant(Variable::JUMPED_FROM, pc.0);
        }
        self.instructions[self.block] += 1;
        self.count(class);
    }

    pub fn load(&mut self, ty: Type, root: Value, access: Access) -> Value {
        self.access(Kind::Load(access), ty, &[root])
    }

    pub fn store(&mut self, root: Value, access: Access, value: Value) {
        let ty = self.function[value].ty;
        self.access(Kind::Store(access), ty, &[root, value]);
    }

    fn access(&mut self, kind: Kind, ty: Type, args: &[Value]) -> Value {
        let may_fault = kind.access().is_some_and(|access| access.may_fault);
        if may_fault && self.options.exact_state {
            // After a trap the interpreter redoes the whole step, from its checkpoint.
            let start = self.function.places.push(Place { pc: self.step.0, ..self.function[self.place] });
            return self.function.at(self.block, start).push(kind, ty, args);
        }
        let args = self.with_fuel(args, may_fault);
        self.push(kind, ty, &args)
    }

    /// Brings the register file up to date before a step, so that the state is exact if the step traps.
    pub fn checkpoint(&mut self) {
        self.charge_steps();
        self.step.1 = self.uncharged;
        self.spill(Variables::ALL);
    }

    /// The instruction faults if `condition` holds. It must not have changed anything yet.
    pub fn fault_if(&mut self, condition: Value, kind: MarkKind, details: [Value; 2]) {
        if self.options.exact_state {
            return self.interpret_if(condition);
        }
        let args = self.with_fuel(&[condition, details[0], details[1]], true);
        self.push(Kind::Check(kind), Type::I32, &args);
    }

    /// The interpreter redoes the step if `condition` holds. The step must be one that can be begun twice.
    pub fn interpret_if(&mut self, condition: Value) {
        self.interpret_if_any(&[condition]);
    }

    /// Each condition is a guard of its own, so that the optimiser can remove one and keep another.
    pub fn interpret_if_any(&mut self, conditions: &[Value]) {
        if self.options.exact_state && !self.in_loop {
            self.transfer(Transfer::SpillIfMany);
        }
        let (cold, mut rest) = (self.new_block(true), self.block);
        for &condition in conditions {
            rest = self.new_block(false);
            self.branch(condition, cold, rest);
            self.switch_to(rest);
        }
        self.switch_to(cold);
        self.interpret();
        self.switch_to(rest);
    }

    /// Whether the step is of a procedure that has been inlined.
    pub fn is_inlined(&self) -> bool {
        self.function[self.place].caller.is_some()
    }

    /// The steps of the guest block that is being lifted. They run in order, and control comes in only at the first.
    pub fn steps(&self) -> &[Address] {
        &self.plan.graph[self.number].steps
    }

    /// Ends the block by handing the step to the interpreter.
    pub fn interpret(&mut self) {
        let uncharged = std::mem::replace(&mut self.uncharged, self.step.1);
        let pc = self.this_step();
        self.note_constant(Variable::JUMPED_FROM, 0);
        self.deoptimise(pc, self.live_at_step);
        self.uncharged = uncharged;
    }

    /// Has the runtime do the step, a system call, unless it says that the interpreter must.
    pub fn try_service(&mut self) {
        let pc = self.this_step();
        let declined = self.call_runtime(Callee::Service(MemoryUse::Writes), pc);
        self.interpret_if(declined);
    }

    /// Nothing is held over the call. That would take callee-saved registers, which every run of the function pays for.
    pub fn call_runtime(&mut self, callee: Callee, argument: Value) -> Value {
        self.spill(Variables::ALL);
        let result = self.push(Kind::Call(callee), Type::I32, &[argument]);
        self.reload(Variables::ALL);
        result
    }

    /// Has the runtime do the step, which may stop the program: a syscall, Input or Output.
    pub fn service(&mut self, reads: Variables, writes: Variables, memory: MemoryUse) {
        self.charge_steps();
        self.spill(reads | writes);
        // A display shows a frame when the program sleeps or waits.
        let memory = if self.options.display { memory.max(MemoryUse::Reads) } else { memory };
        let pc = self.this_step();
        let stopped = self.push(Kind::Call(Callee::Service(memory)), Type::I32, &[pc]);
        self.reload(writes);
        if self.options.exact_state {
            self.cold_path(stopped, |builder| {
                let nowhere = builder.int(STOPPED.0.into());
                builder.deoptimise(nowhere, builder.plan.live_anywhere);
            });
        } else {
            let zero = self.int(0);
            self.fault_if(stopped, MarkKind::Stopped, [zero, zero]);
        }
    }

    pub fn new_block(&mut self, cold: bool) -> BlockId {
        self.function.new_block(cold || self.function[self.block].cold)
    }

    pub fn switch_to(&mut self, block: BlockId) {
        self.block = block;
    }

    pub fn jump(&mut self, to: BlockId) {
        self.end(Exit::jump(to, self.place));
    }

    pub fn branch(&mut self, condition: Value, taken: BlockId, other: BlockId) {
        self.end(Exit::branch(condition, taken, other, self.place));
    }

    /// Runs `rare` if `condition` holds and `usual` if not, then goes on after both.
    pub fn either(&mut self, condition: Value, rare: impl FnOnce(&mut Self), usual: impl FnOnce(&mut Self)) {
        let after = self.new_block(false);
        self.cold_path(condition, |builder| {
            rare(builder);
            builder.jump(after);
        });
        usual(self);
        self.jump(after);
        self.switch_to(after);
    }

    /// Branches to what `path` lifts, which ends its own last block, if `condition` holds.
    pub(super) fn cold_path(&mut self, condition: Value, path: impl FnOnce(&mut Self)) {
        let (cold, rest, uncharged) = (self.new_block(true), self.new_block(false), self.uncharged);
        self.branch(condition, cold, rest);
        self.switch_to(cold);
        path(self);
        self.uncharged = uncharged;
        self.switch_to(rest);
    }
}

/// For the lifter.
impl<'a> Builder<'a> {
    pub(super) fn new(guest: &dyn Guest, plan: &'a Plan, settings: &'a Settings, unit: &'a Unit) -> Self {
        let (entry, doubles) = (unit.entries[0], plan.doubles_near(unit));
        let type_of = |variable: Variable| match variable {
            counter if counter.is_counter() => Type::Counter,
            note if Variables::NOTES.contains(note) => Type::I32,
            half if doubles.contains(half) => Type::F64,
            register => guest.register_type(register),
        };
        let mut function = Function::default();
        let place = function.places.push(Place { pc: entry, caller: None, is_call: false, is_statement: false });
        let mut builder = Self {
            options: &settings.options,
            plan,
            unit,
            block: function.new_block(false),
            function,
            place,
            transfers: Transfers::default(),
            instructions: SecondaryMap::new(),
            types: (0..Variable::THREAD_POINTER.0).map(Variable).map(type_of).collect(),
            used: Variables::EMPTY,
            calls_functions: false,
            makes_tail_calls: false,
            exits: SharedExits::default(),
            is_inside_pair: false,
            uncharged: Uncharged::default(),
            step: (entry, Uncharged::default()),
            live_at_step: plan.live_anywhere,
            number: 0,
            in_loop: false,
        };
        builder.reload(Variables::ALL - unit.convention.params);
        for register in unit.convention.params.iter() {
            let param = builder.function.add_param(Function::ENTRY, builder.variable_type(register));
            builder.set(register, param);
        }
        builder
    }

    pub(super) fn finish(mut self) -> Function {
        let only_over_calls = self.plan.is_apart.then_some(self.plan.standard.results);
        self.transfers.expand(&mut self.function, self.used, &self.types, only_over_calls);
        let mut locals = ssa::Builder::default();
        self.types.iter().for_each(|&ty| _ = locals.local(ty));
        locals.finish(&mut self.function);
        self.function
    }

    pub(super) fn block(&self) -> BlockId {
        self.block
    }

    pub(super) fn place(&self) -> PlaceId {
        self.place
    }

    /// Goes on in `block`, which is for the guest block of that number as inlined by `caller`.
    pub(super) fn resume(&mut self, block: BlockId, number: usize, caller: Option<PlaceId>) {
        self.switch_to(block);
        self.move_to(self.plan.graph[number].start, caller);
        self.number = number;
        self.in_loop = caller.is_some() || self.plan.is_in_loop(number);
    }

    fn move_to(&mut self, pc: Address, caller: Option<PlaceId>) {
        self.place = self.function.places.push(Place { pc, caller, is_call: false, is_statement: false });
    }

    pub(super) fn return_to(&mut self, place: PlaceId) {
        self.place = place;
    }

    /// Makes the step just lifted the current place, as a call.
    pub(super) fn begin_call(&mut self) {
        self.move_to(self.step.0, self.function[self.place].caller);
        self.function[self.place].is_call = true;
    }

    pub(super) fn end_call(&mut self, returns_to: Address) {
        self.move_to(returns_to, self.function[self.place].caller);
    }

    /// The address of the step just lifted.
    pub(super) fn this_step(&mut self) -> Value {
        self.int(self.step.0.0.into())
    }

    /// Stores straight into the register file.
    pub fn note(&mut self, about: Variable, value: Value) {
        self.push(Kind::Spill(about), Type::I32, &[value]);
    }

    pub fn note_constant(&mut self, about: Variable, value: u32) {
        let value = self.int(value.into());
        self.note(about, value);
    }

    pub(super) fn begin_step(&mut self, pc: Address, live: Variables) {
        (self.step, self.live_at_step) = ((pc, self.uncharged), live);
        if self.options.debuggable {
            self.spill(Variables::ALL);
        }
    }

    pub(super) fn end(&mut self, exit: Exit) {
        self.function[self.block].exit = exit;
    }

    fn transfer(&mut self, transfer: Transfer) {
        let placeholder = self.transfers.add(transfer);
        self.push(placeholder, Type::I32, &[]);
    }

    /// A double is one variable, named by its even half, so sets are widened to whole pairs.
    pub(super) fn spill(&mut self, registers: Variables) {
        self.transfer(Transfer::Spill(registers.with_whole_pairs()));
    }

    pub(super) fn reload(&mut self, registers: Variables) {
        self.transfer(Transfer::Reload(registers.with_whole_pairs()));
    }

    pub(super) fn call(&mut self, callee: Callee, args: &[Value]) -> Value {
        self.calls_functions = true;
        self.push(Kind::Call(callee), Type::I32, args)
    }
}
