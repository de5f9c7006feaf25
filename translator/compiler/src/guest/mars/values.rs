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

use super::code::Code;
use super::service::Service;
use super::shape::Shape;
use super::state::State;
use crate::guest::mips;

#[derive(Default)]
pub struct Values {
    /// The target of each `jr` and `jalr`, and `$v0` at each syscall.
    pub operands: BTreeMap<Address, Shape>,
    /// The addresses of code that instructions make or data holds.
    pub taken: BTreeSet<Address>,
    /// What is stored into each array or variable: a label, or `None` for one that is not known.
    pub stored: BTreeSet<(Address, Option<Address>)>,
    /// The constant addresses that are used as frames.
    pub frames: BTreeSet<Address>,
}

/// Where states meet. All jumps through one table meet before they reach its targets, which keeps the work linear.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Point {
    Code(Address),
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
    found: Values,
}

impl Values {
    pub fn find(code: &Code) -> Self {
        let found = Self { taken: code.pointers.values().copied().collect(), ..Self::default() };
        let (states, pending, visited, after_unknown_jumps, operands) = Default::default();
        let mut analysis = Analysis { code, states, pending, visited, after_unknown_jumps, operands, found };
        analysis.start_at(code.program.entry);
        code.program.words().for_each(|(pc, _)| analysis.start_at(pc));

        let mut found = analysis.found;
        for ((pc, _), shape) in analysis.operands {
            found.operands.entry(pc).and_modify(|known| *known = known.meet_paths(shape, code)).or_insert(shape);
        }
        found
    }
}

impl Analysis<'_> {
    /// Follows all that `root` leads to, unless it has been reached already.
    fn start_at(&mut self, root: Address) {
        if self.visited.contains(&root) {
            return;
        }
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
                Point::Table(table) => self.code.table_targets(table).collect(),
                Point::UnknownJump => self.after_unknown_jumps.clone(),
            };
            targets.into_iter().for_each(|target| self.flow(Point::Code(target), &state));
        }
    }

    fn enter(&mut self, procedure: Address) {
        let mut state = State::default();
        state.set(Register::RA, Shape::Link);
        self.flow(Point::Code(procedure), &state);
    }

    fn flow(&mut self, to: Point, state: &State) {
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
        while let Some(instruction) = self.code.text.instruction(pc) {
            self.visited.insert(pc);
            if instruction.op.is_jump() {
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
            self.step(instruction, &mut state);
            pc = pc.offset(4);
            if self.code.branch_targets.contains(&pc) || self.states.contains_key(&Point::Code(pc)) {
                return self.flow(Point::Code(pc), &state);
            }
        }
    }

    fn jump(&mut self, start: Address, pc: Address, jump: Extended, mut state: State) {
        let (direct, next) = (self.code.text.direct_target(pc, jump), self.code.text.after_jump(pc));
        let operand = state.get(jump.general(S));
        if direct.is_none() {
            self.operands.insert((pc, start), operand);
        }
        jump.effects().writes.iter().for_each(|link| state.set(link, Shape::Link));
        if let Some(slot) = self.code.text.instruction(pc.offset(4)).filter(|_| next != pc.offset(4)) {
            self.visited.insert(pc.offset(4));
            self.step(slot, &mut state);
        }
        if mips::is_call(jump) || mips::links_if_taken(jump) {
            direct.into_iter().for_each(|callee| self.enter(callee));
            state.after_call();
            return self.flow(Point::Code(next), &state);
        }
        if !mips::is_always_taken(jump) {
            self.flow(Point::Code(next), &state);
        }
        match (direct, operand) {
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

    fn step(&mut self, instruction: Extended, state: &mut State) {
        let (base, target) = (instruction.general(S), instruction.general(T));
        let (left, right, offset) = (state.get(base), state.get(target), instruction.signed_immediate());
        let plus = |other| left.plus(other);
        let address = || left.base().unwrap_or(0).wrapping_add_signed(offset);
        let in_frame = matches!(base, Register::SP | Register::FP) && left.base().is_none();
        if matches!(base, Register::SP | Register::FP) && matches!(instruction.op, Op::Lw | Op::Sw) {
            self.found.frames.extend(left.number().map(Address));
        }
        let bits = Shape::Constant(instruction.unsigned_immediate());
        let (destination, result) = match instruction.op {
            Op::Lui => return state.set(target, Shape::Constant(instruction.unsigned_immediate() << 16)),
            Op::Addi | Op::Addiu if in_frame && target == base => return state.move_frame(base, offset),
            Op::Addi | Op::Addiu => (target, plus(Shape::Constant(offset as u32))),
            Op::Ori => (target, left.fold(bits, |x, y| x | y).unwrap_or_else(|| plus(bits))),
            Op::Xori => (target, left.fold(bits, |x, y| x ^ y).unwrap_or_default()),
            Op::Add | Op::Addu => (instruction.general(D), plus(right)),
            Op::Or => (instruction.general(D), left.fold(right, |x, y| x | y).unwrap_or_else(|| plus(right))),
            Op::Sub | Op::Subu => (instruction.general(D), plus(right.times(u32::MAX))),
            Op::Sll => (instruction.general(D), right.times(1 << instruction.field(A))),
            Op::Mul if let Some(factor) = right.number() => (instruction.general(D), left.times(factor)),
            Op::Movn | Op::Movz | Op::Movf | Op::Movt => {
                (instruction.general(D), state.get(instruction.general(D)).meet_paths(left, self.code))
            }
            Op::Lw if in_frame => (target, state.slot((base, offset))),
            Op::Lw if left.base().is_some() || offset > 0 && matches!(left, Shape::Scaled(_)) => {
                (target, Shape::Element(self.code.table_holding(Address(address())).0))
            }
            Op::Sw if in_frame => return state.set_slot((base, offset), right),
            Op::Sw if left.base().is_some() && right.is_label(self.code) => {
                self.found.stored.insert((self.code.table_holding(Address(address())), right.number().map(Address)));
                return;
            }
            _ => return instruction.effects().writes.iter().for_each(|written| state.forget(written)),
        };
        self.found.taken.extend(result.base().filter(|&base| self.code.text.is_code(base)).map(Address));
        state.set(destination, result);
    }
}

/// Whether `jump`, a `jr` whose target is `operand`, is expected to go back to a caller.
pub fn is_return(jump: Extended, operand: Shape, code: &Code) -> bool {
    operand == Shape::Link || (jump.general(S) == Register::RA && !operand.is_label(code))
}
