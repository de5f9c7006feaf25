//! Follows calls and returns, to check the calling convention and that control enters a procedure only by a call.

use mariner_runtime::image::{Address, MipsProgram};
use mariner_runtime::mips::operand::Field;
use mariner_runtime::mips::{Class, Instruction, Machine, Op, Register, RegisterSet};
use rustc_hash::FxHashSet;

use super::finding::Finding;
use super::plan::Plan;
use super::shadow::{Junk, Shadow, Tag};
use crate::step::words_of;

/// `$s0` to `$s7`, and `$fp`.
pub(super) const SAVED: RegisterSet = RegisterSet(0x40ff_0000);
/// `$t0` to `$t9`.
const TEMPORARIES: RegisterSet = RegisterSet(0x0300_ff00);
/// `$a0` to `$a3`.
const ARGUMENTS: RegisterSet = RegisterSet(0x0000_00f0);

/// Past this depth, the outer half of the frames is forgotten.
const MOST_FRAMES: usize = 1 << 17;

/// How many frames a return may skip, and how many bytes of a frame are marked stale when it ends.
const FURTHEST_RETURN: usize = 64;
const LARGEST_FRAME: u32 = 4096;

#[derive(Clone)]
struct Frame {
    /// `None` for the program itself.
    call: Option<Address>,
    entry: Address,
    /// The general registers at the call.
    values: [u32; 32],
    /// Where the procedure itself first wrote each general register.
    first_writes: [Option<Address>; 32],
    /// Written by the procedure or by those that it called.
    touched: RegisterSet,
    /// Last written by a load, as a register that is saved and restored is.
    reloaded: RegisterSet,
    /// Last written by a procedure that this one called.
    returned: RegisterSet,
    lowest_stack: u32,
    /// The last call of this procedure's that has returned.
    last_call: Option<Address>,
    /// It has run on into another procedure, whose return is then no new mistake.
    has_fallen: bool,
}

impl Frame {
    fn new(call: Option<Address>, entry: Address, values: [u32; 32]) -> Self {
        let none = RegisterSet::EMPTY;
        let (first_writes, lowest_stack) = ([None; 32], values[Register::SP.index()]);
        Self {
            call,
            entry,
            values,
            first_writes,
            touched: none,
            reloaded: none,
            returned: none,
            lowest_stack,
            last_call: None,
            has_fallen: false,
        }
    }
}

/// A jump that takes effect after its delay slot, if it has one.
#[derive(Clone, Copy)]
enum Transfer {
    Call(Address),
    Indirect(Address, Register),
    Other,
}

pub(super) struct Frames {
    outer: Vec<Frame>,
    current: Frame,
    pending: Option<Transfer>,
    /// The targets of `jal` that go on to return.
    pub procedures: FxHashSet<Address>,
    link_offset: i32,
}

impl Frames {
    pub fn new(program: &MipsProgram) -> Self {
        let link_offset = if program.settings.delayed_branching { 8 } else { 4 };
        let current = Frame::new(None, program.entry, [0; 32]);
        Self { outer: Vec::new(), current, pending: None, procedures: procedures(program), link_offset }
    }

    #[inline(always)]
    pub fn after(&mut self, machine: &Machine, plan: &Plan, shadow: &mut Shadow, findings: &mut Vec<Finding>) {
        if plan.is_in_handler {
            return;
        }
        let instruction = plan.instruction;
        self.note_writes(machine, plan);
        let has_jumped = machine.last_jump.is_some_and(|jump| jump.from == plan.pc)
            && (machine.delayed_jump.is_some() || machine.last_jump.is_some_and(|jump| jump.to == machine.pc));
        if has_jumped && self.pending.is_none() {
            self.pending = Some(match instruction.op {
                op if op.row().class() == Class::Call => Transfer::Call(plan.pc),
                Op::Jr => Transfer::Indirect(plan.pc, instruction.general(Field::S)),
                _ => Transfer::Other,
            });
        }
        if machine.delayed_jump.is_some() {
            return;
        }
        match self.pending.take() {
            Some(Transfer::Call(call)) => self.enter(machine, call),
            Some(Transfer::Indirect(at, register)) => self.jump(machine, at, register, shadow, findings),
            None if plan.precedes_procedure && machine.pc == plan.pc.offset(4) => {
                findings.extend(self.run_on(plan.pc, machine.pc))
            }
            _ => {}
        }
    }

    fn note_writes(&mut self, machine: &Machine, plan: &Plan) {
        let (frame, writes) = (&mut self.current, plan.writes);
        for register in writes.iter().filter(|register| register.index() < 32) {
            frame.first_writes[register.index()].get_or_insert(plan.pc);
        }
        frame.touched |= writes;
        frame.returned = frame.returned - writes;
        frame.reloaded = if plan.addressing.is_some() { frame.reloaded | writes } else { frame.reloaded - writes };
        frame.lowest_stack = frame.lowest_stack.min(machine.get(Register::SP));
    }

    fn enter(&mut self, machine: &Machine, call: Address) {
        if self.outer.len() == MOST_FRAMES {
            self.outer.drain(..MOST_FRAMES / 2);
        }
        let frame = Frame::new(Some(call), machine.pc, std::array::from_fn(|index| machine.registers[index]));
        self.outer.push(std::mem::replace(&mut self.current, frame));
    }

    /// Control has gone from the statement at `from` to the one after it, at `to`.
    fn run_on(&mut self, from: Address, to: Address) -> Option<Finding> {
        let falls = self.procedures.contains(&to) && self.current.entry != to;
        self.current.has_fallen |= falls;
        falls.then_some(Finding::FellInto { from, procedure: to })
    }

    fn jump(
        &mut self,
        machine: &Machine,
        at: Address,
        register: Register,
        shadow: &mut Shadow,
        findings: &mut Vec<Finding>,
    ) {
        let link_offset = self.link_offset;
        let returns_from = |call: Option<Address>| call.is_some_and(|call| call.offset(link_offset) == machine.pc);
        if returns_from(self.current.call) {
            return self.leave(machine, at, shadow, findings);
        }
        // A return past several calls, as after `jal` used as a goto, owes nothing to the frames that it skips.
        if let Some(skipped) = self.outer.iter().rev().take(FURTHEST_RETURN).position(|frame| returns_from(frame.call))
        {
            self.outer.truncate(self.outer.len() - skipped - 1);
            self.current = self.outer.pop().unwrap_or_else(|| Frame::new(None, machine.pc, [0; 32]));
            return;
        }
        let frame = &self.current;
        let is_code = machine.layout().text.contains(machine.pc);
        if register == Register::RA && !frame.has_fallen {
            let call = frame.last_call.filter(|call| returns_from(Some(*call)));
            let write = frame.first_writes[Register::RA.index()].filter(|_| !is_code && frame.call.is_some());
            findings.extend(call.or(write).map(|changed_at| Finding::LostReturn {
                at,
                changed_at,
                by_call: call.is_some(),
            }));
        }
    }

    fn leave(&mut self, machine: &Machine, at: Address, shadow: &mut Shadow, findings: &mut Vec<Finding>) {
        let caller = self.outer.pop().unwrap_or_else(|| Frame::new(None, machine.pc, [0; 32]));
        let callee = std::mem::replace(&mut self.current, caller);
        let Some(call) = callee.call else { return };
        for register in (SAVED | RegisterSet::of(Register::SP)).iter() {
            let (before, after) = (callee.values[register.index()], machine.get(register));
            if let Some(changed_at) = callee.first_writes[register.index()].filter(|_| before != after) {
                findings.push(Finding::NotRestored {
                    register,
                    procedure: callee.entry,
                    at,
                    changed_at,
                    before,
                    after,
                });
            }
        }
        // The caller is not to blame for a stack pointer that came back wrong.
        let stack = Register::SP.index();
        let drift = machine.get(Register::SP).wrapping_sub(callee.values[stack]);
        self.current.values[stack] = self.current.values[stack].wrapping_add(drift);
        self.clobber(machine, &callee, call, shadow);
        let locals = callee.values[stack].wrapping_sub(callee.lowest_stack).min(LARGEST_FRAME);
        for address in words_of(Address(callee.lowest_stack), if drift == 0 { locals } else { 0 }) {
            shadow.words.entry(address).and_modify(|word| word.is_stale = true);
        }
        self.current.touched |= callee.touched;
        self.current.last_call = Some(call);
        findings.extend(self.run_on(call, machine.pc));
    }

    /// Marks what the caller may no longer rely on.
    fn clobber(&mut self, machine: &Machine, callee: &Frame, call: Address, shadow: &mut Shadow) {
        let caller = &mut self.current;
        for register in (TEMPORARIES | ARGUMENTS).iter() {
            let is_changed = callee.values[register.index()] != machine.get(register);
            let is_callers = caller.first_writes[register.index()].is_some() && !caller.returned.contains(register)
                || ARGUMENTS.contains(register) && caller.call.is_some() && !caller.touched.contains(register);
            if callee.touched.contains(register) && !is_callers {
                // The caller had nothing there, so this may be a result.
                caller.returned |= RegisterSet::of(register);
                continue;
            }
            // A compiler keeps a value in any register that it knows the callee never to write.
            let is_spared = machine.settings.gnu && !callee.touched.contains(register);
            let is_kept =
                !is_changed && (is_spared || ARGUMENTS.contains(register) || callee.reloaded.contains(register));
            if is_callers && !is_kept && !matches!(shadow.get(register), Tag::Junk(_)) {
                let changed_at = callee.first_writes[register.index()].filter(|_| is_changed);
                shadow.set(register, Tag::Junk(Junk::Clobbered { register, call, changed_at }));
            }
        }
    }
}

/// The targets of `jal` from which a `jr $ra` comes before the next target. Any other is the label of a goto.
fn procedures(program: &MipsProgram) -> FxHashSet<Address> {
    let instructions: Vec<_> =
        program.words().filter_map(|(pc, word)| Some((pc, Instruction::decode(word)?))).collect();
    let calls = instructions.iter().filter(|(_, instruction)| instruction.op == Op::Jal);
    let targets: FxHashSet<Address> = calls.map(|(pc, instruction)| instruction.jump_target(*pc)).collect();
    let (mut procedures, mut open) = (FxHashSet::default(), None);
    for (pc, instruction) in instructions {
        if targets.contains(&pc) {
            open = Some(pc);
        }
        if instruction.op == Op::Jr && instruction.general(Field::S) == Register::RA {
            procedures.extend(open.take());
        }
    }
    procedures
}
