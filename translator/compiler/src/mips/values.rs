//! Value analysis: follows numbers through registers and frame slots, to learn which addresses of code a program
//! makes, where its indirect jumps get their targets, and which service each syscall asks for.
//!
//! ```text
//! lui  $s0, 0x1001     $s0 = constant 0x10010000      any distance before, even over calls and loops
//! sll  $t0, $a0, 2     $t0 = scaled by 4
//! addu $t0, $t0, $s0   $t0 = indexed from 0x10010000
//! lw   $t0, 32($t0)    $t0 = element of the table at 0x10010020
//! jr   $t0
//! ```
//!
//! It is a forward dataflow analysis, one procedure at a time. Its results are guesses: translated code guards them all.

use std::collections::{BTreeMap, BTreeSet};

use mariner_runtime::image::Address;
use mariner_runtime::mips::operand::Field::{A, D, S, T};
use mariner_runtime::mips::release2::Extended;
use mariner_runtime::mips::{Op, Register};
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{self, Code};
use super::service::Service;
use super::shape::Shape;
use super::state::State;

pub const T9: Register = Register::general(25);

#[derive(Default)]
pub struct Values {
    /// The target of each `jr` and `jalr`, and `$v0` at each syscall.
    pub operands: BTreeMap<Address, Shape>,
    /// Where the analysis began, because nothing was seen to lead there.
    pub roots: Vec<Address>,
    /// The addresses of code that instructions make or data holds.
    pub taken: BTreeSet<Address>,
    /// What is stored into each array or variable: a label, or `None` for one that is not known.
    pub stored: BTreeSet<(Address, Option<Address>)>,
    /// The constant addresses that are used as frames.
    pub frames: BTreeSet<Address>,
    /// What each instruction of an executable writes that sets `$gp` or reads the global offset table.
    pub results: FxHashMap<Address, u32>,
}

/// Where states meet. All jumps through one table meet before they reach its targets, which keeps the work linear.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Point {
    Code(Address),
    /// A table, or if there is none all taken labels, as far as they lie in the procedure that starts here.
    Within(Option<Address>, Address),
    Table(Address),
    UnknownJump,
}

struct Analysis<'a> {
    code: &'a Code<'a>,
    states: FxHashMap<Point, State>,
    pending: BTreeSet<Point>,
    visited: FxHashSet<Address>,
    /// Taken labels that nothing else was seen to reach.
    after_unknown_jumps: Vec<Address>,
    /// By instruction and by where the run to it began, so that a later state replaces an earlier one.
    operands: BTreeMap<(Address, Address), Shape>,
    /// Taken addresses that have not been looked at as roots.
    newly_taken: Vec<Address>,
    /// What each instruction that saves `$gp` in a frame saves.
    saved_global_pointers: BTreeMap<Address, u32>,
    /// The address of code that each instruction puts in `$t9`.
    callees: BTreeMap<Address, Address>,
    /// Jumps through a `$t9` that may be any of several, which have not been looked at.
    shared_calls: Vec<Address>,
    found: Values,
}

impl Values {
    pub fn find(code: &Code) -> Self {
        let found = Self { taken: code.survey.pointers.values().copied().collect(), ..Self::default() };
        let (states, pending, visited, after_unknown_jumps, operands, saved_global_pointers, callees) =
            Default::default();
        let newly_taken = found.taken.iter().copied().collect();
        let mut analysis = Analysis {
            code,
            states,
            pending,
            visited,
            after_unknown_jumps,
            operands,
            newly_taken,
            saved_global_pointers,
            callees,
            shared_calls: Vec::new(),
            found,
        };
        analysis.start_at(code.program.entry);
        match (&code.executable, code.scope) {
            (None, _) => code.program.words().for_each(|(pc, _)| analysis.start_at(pc)),
            (_, None) => analysis.follow_taken_addresses(),
            (_, Some(scope)) => scope.procedures.iter().for_each(|&procedure| analysis.start_at(procedure)),
        }
        let mut found = analysis.found;
        for ((pc, _), shape) in analysis.operands {
            found.operands.entry(pc).and_modify(|known| *known = known.meet_paths(shape, code)).or_insert(shape);
        }
        found
    }
}

impl Analysis<'_> {
    /// Most of an executable is never run. Only what the program makes or stores the address of is added.
    fn follow_taken_addresses(&mut self) {
        self.take_merged_callees();
        while !self.newly_taken.is_empty() {
            let mut roots = std::mem::take(&mut self.newly_taken);
            // A label of a switch looks like a function, until its own function has been followed.
            roots.sort_by_cached_key(|root| (!self.code.survey.procedures.contains(root), *root));
            roots.into_iter().filter(|&root| self.code.may_be_called(root)).for_each(|root| self.start_at(root));
            self.take_merged_callees();
        }
    }

    /// A compiler may load `$t9` on several paths, and share the call. All that it loads there counts as taken.
    fn take_merged_callees(&mut self) {
        for procedure in self.shared_calls.drain(..).map(|pc| self.code.procedure_holding(pc)) {
            let callees = self.callees.extract_if(procedure, |_, _| true).map(|(_, callee)| callee);
            self.newly_taken.extend(callees.filter(|&callee| self.found.taken.insert(callee)));
        }
    }

    /// Follows all that `root` leads to, unless it has been reached already.
    fn start_at(&mut self, root: Address) {
        if self.visited.contains(&root) || !self.code.is_wanted(root) {
            return;
        }
        self.found.roots.push(root);
        match self.states.get(&Point::UnknownJump).filter(|_| self.found.taken.contains(&root)) {
            Some(state) => {
                self.after_unknown_jumps.push(root);
                self.flow(Point::Code(root), &state.clone());
            }
            None => self.enter(root),
        }
        while let Some(point) = self.pending.pop_first() {
            let state = self.states[&point].clone();
            let targets: Vec<Address> = match point {
                Point::Code(start) => {
                    self.run(start, state);
                    continue;
                }
                Point::Within(table, procedure) => {
                    let procedure = self.code.procedure_holding(procedure);
                    match table {
                        Some(table) => self.code.table_targets(table).take_while(|it| procedure.contains(it)).collect(),
                        None => self.found.taken.range(procedure.start.offset(1)..procedure.end).copied().collect(),
                    }
                }
                Point::Table(table) => self.code.table_targets(table).collect(),
                Point::UnknownJump => self.after_unknown_jumps.clone(),
            };
            targets.into_iter().for_each(|target| self.flow(Point::Code(target), &state));
        }
    }

    fn enter(&mut self, procedure: Address) {
        let mut state = State::default();
        state.set(Register::RA, Shape::Link);
        if let Some(global_pointer) = self.code.global_pointer() {
            // Position-independent code is called through `$t9`, and works `$gp` out from that.
            state.set(T9, Shape::Maybe(procedure.0));
            state.set(Register::GP, Shape::Constant(global_pointer));
        }
        self.flow(Point::Code(procedure), &state);
    }

    fn flow(&mut self, to: Point, state: &State) {
        if matches!(to, Point::Code(pc) if !self.code.is_wanted(pc)) {
            return;
        }
        let known = self.states.get(&to);
        let merged = known.map_or_else(|| state.clone(), |known| known.meet_paths(state, self.code));
        if known != Some(&merged) {
            self.states.insert(to, merged);
            self.pending.insert(to);
        }
    }

    /// Goes straight on from `start`, up to a jump or a place where paths meet.
    fn run(&mut self, start: Address, mut state: State) {
        let mut pc = start;
        while let Some(instruction) = self.code.instruction(pc) {
            self.visited.insert(pc);
            if code::is_jump(instruction.op) {
                return self.jump(start, pc, instruction, state);
            }
            if instruction.op == Op::Syscall {
                let asked = state.get(Register::V0);
                self.operands.insert((pc, start), asked);
                let Shape::Constant(number) = asked else {
                    state.after_call();
                    return self.flow(Point::Code(pc.offset(4)), &state);
                };
                let service = Service::numbered(number, self.code.program);
                if service.exits {
                    return;
                }
                Register::all().filter(|&it| service.writes.contains(it.into())).for_each(|it| state.forget(it));
            }
            self.step(pc, instruction, &mut state);
            pc = pc.offset(4);
            if self.code.survey.branch_targets.contains(&pc) || self.states.contains_key(&Point::Code(pc)) {
                return self.flow(Point::Code(pc), &state);
            }
        }
    }

    fn jump(&mut self, start: Address, pc: Address, jump: Extended, mut state: State) {
        let (direct, next) = (self.code.direct_target(pc, jump), self.code.after_jump(pc));
        let operand = state.get(jump.general(S));
        if direct.is_none() {
            self.operands.insert((pc, start), operand);
            self.shared_calls.extend((operand == Shape::Label && jump.general(S) == T9).then_some(pc));
        }
        jump.effects().writes.iter().for_each(|link| state.set(link, Shape::Link));
        if let Some(slot) = self.code.instruction(pc.offset(4)).filter(|_| next != pc.offset(4)) {
            self.visited.insert(pc.offset(4));
            self.step(pc.offset(4), slot, &mut state);
        }
        if code::is_call(jump) || code::links_if_taken(jump) {
            let known = operand.number().filter(|_| self.code.executable.is_some()).map(Address);
            direct.or(known).into_iter().for_each(|callee| self.enter(callee));
            state.after_call();
            return self.flow(Point::Code(next), &state);
        }
        if !code::is_always_taken(jump) {
            self.flow(Point::Code(next), &state);
        }
        if self.code.executable.is_some() && direct.is_none() {
            let procedure = self.code.procedure_holding(pc).start;
            return match switch_table(pc, operand, self.code) {
                Some(table) => self.flow(Point::Within(Some(table), procedure), &state),
                None if is_return(jump, operand, self.code) => {}
                None if jump.general(S) != T9 => self.flow(Point::Within(None, procedure), &state),
                None => operand.number().into_iter().for_each(|callee| self.enter(Address(callee))),
            };
        }
        match (direct, operand) {
            (Some(target), _) if self.code.executable.is_some() && self.code.survey.procedures.contains(&target) => {
                self.enter(target)
            }
            (Some(target), _) => self.flow(Point::Code(target), &state),
            (_, Shape::Constant(target)) => self.flow(Point::Code(Address(target)), &state),
            (_, Shape::Element(table)) if operand.is_label(self.code) => {
                self.flow(Point::Table(Address(table)), &state)
            }
            _ if is_return(jump, operand, self.code) => {}
            _ => {
                state.doubt();
                self.flow(Point::UnknownJump, &state);
            }
        }
    }

    fn step(&mut self, pc: Address, instruction: Extended, state: &mut State) {
        let (base, target) = (instruction.general(S), instruction.general(T));
        // Where `$gp` has been lost track of, it most likely has its usual value.
        let global_pointer = self.code.global_pointer().map(|usual| state.get(Register::GP).number().unwrap_or(usual));
        let get =
            |register| global_pointer.filter(|_| register == Register::GP).map_or(state.get(register), Shape::Constant);
        let (left, right, offset) = (get(base), get(target), instruction.signed_immediate());
        let plus = |other| left.plus(other, global_pointer);
        let address = || left.base().unwrap_or(0).wrapping_add_signed(offset);
        let in_frame = matches!(base, Register::SP | Register::FP) && left.base().is_none();
        if matches!(base, Register::SP | Register::FP) && matches!(instruction.op, Op::Lw | Op::Sw) {
            self.found.frames.extend(left.number().map(Address));
        }
        self.found.results.remove(&pc);
        let bits = Shape::Constant(instruction.unsigned_immediate());
        let (destination, result) = match instruction.op {
            Op::Lui => return state.set(target, Shape::Constant(instruction.unsigned_immediate() << 16)),
            Op::Addi | Op::Addiu if in_frame && target == base => return state.move_frame(base, offset),
            Op::Addi | Op::Addiu => (target, plus(Shape::Constant(offset as u32))),
            Op::Ori => (target, left.fold(bits, |x, y| x | y).unwrap_or_else(|| plus(bits))),
            Op::Xori => (target, left.fold(bits, |x, y| x ^ y).unwrap_or_default()),
            // The third instruction of a prologue. Flow may have come here first from a call that never returns.
            Op::Addu
                if global_pointer.is_some()
                    && (base, target) == (Register::GP, T9)
                    && instruction.general(D) == base =>
            {
                (base, plus(Shape::Constant(pc.offset(-8).0)))
            }
            Op::Add | Op::Addu => (instruction.general(D), plus(right)),
            Op::Or => (instruction.general(D), left.fold(right, |x, y| x | y).unwrap_or_else(|| plus(right))),
            Op::Sub | Op::Subu => (instruction.general(D), plus(right.times(u32::MAX))),
            Op::Sll => (instruction.general(D), right.times(1 << instruction.field(A))),
            Op::Mul if let Some(factor) = right.number() => (instruction.general(D), left.times(factor)),
            Op::Movn | Op::Movz | Op::Movf | Op::Movt => {
                (instruction.general(D), state.get(instruction.general(D)).meet_paths(left, self.code))
            }
            Op::Lw if in_frame && target == Register::GP && global_pointer.is_some() => {
                let saves = self.saved_global_pointers.range(self.code.procedure_holding(pc));
                (target, saves.map(|(_, &saved)| Shape::Constant(saved)).next().unwrap_or_default())
            }
            Op::Lw if in_frame => (target, state.slot((base, offset))),
            Op::Lw
                if let Some(entry) = left.number().and_then(|_| self.code.offset_table_entry(Address(address()))) =>
            {
                self.found.results.extend((base == Register::GP).then_some((pc, entry)));
                if code::is_page(entry) {
                    return state.set(target, Shape::Constant(entry));
                }
                (target, Shape::Constant(entry))
            }
            Op::Lw if left.base().is_some() || offset > 0 && matches!(left, Shape::Scaled(_)) => {
                (target, Shape::Element(self.code.table_holding(Address(address())).0))
            }
            Op::Sw if in_frame && target == Register::GP && global_pointer.is_some() => {
                return self.saved_global_pointers.extend(right.number().map(|saved| (pc, saved)));
            }
            Op::Sw if in_frame => return state.set_slot((base, offset), right),
            Op::Sw if left.base().is_some() && right.is_label(self.code) => {
                self.found.stored.insert((self.code.table_holding(Address(address())), right.number().map(Address)));
                return;
            }
            _ => return instruction.effects().writes.iter().for_each(|written| state.forget(written)),
        };
        if destination == Register::GP && global_pointer.is_some() && matches!(instruction.op, Op::Addu | Op::Lw) {
            self.found.results.extend(result.number().map(|number| (pc, number)));
        }
        // An executable loads `$t9` only to call through it.
        match result.base().filter(|&base| self.code.is_code(base)).map(Address) {
            Some(callee) if global_pointer.is_some() && destination == T9 => _ = self.callees.insert(pc, callee),
            Some(label) if self.found.taken.insert(label) => self.newly_taken.push(label),
            _ => {}
        }
        state.set(destination, result);
    }
}

/// In an executable, the table of a jump at `pc` that stays in its procedure.
pub fn switch_table(pc: Address, operand: Shape, code: &Code) -> Option<Address> {
    let Shape::Element(table) = operand else { return None };
    let (first, procedure) = (code.table_targets(Address(table)).next()?, code.procedure_holding(pc));
    (procedure.start < first && first < procedure.end).then_some(Address(table))
}

/// Whether `jump`, a `jr` whose target is `operand`, is expected to go back to a caller.
pub fn is_return(jump: Extended, operand: Shape, code: &Code) -> bool {
    operand == Shape::Link || (jump.general(S) == Register::RA && !operand.is_label(code))
}
