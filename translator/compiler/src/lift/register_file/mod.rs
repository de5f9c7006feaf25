//! Moves registers between the register file and the IR's values, with few loads and stores and short live ranges.
//!
//! Lifting only leaves placeholders where registers must be in the file, and where the file may have changed. Once the
//! whole function is known, each register is in one of three states at each point:
//!
//! | State | Its value is | Reading it | A placeholder that wants it in the file |
//! |---|---|---|---|
//! | not held | in the file | reloads it | does nothing |
//! | held | in both | is free | does nothing |
//! | held and stale | in its local | is free | spills it |
//!
//! One pass follows the states forward. Where paths meet, [`merges`] chooses the states, and each edge spills and
//! reloads to suit. Any choice is right, so long as a stale register is dropped only when nothing can want it.

mod demand;
mod merges;

use cranelift_entity::EntityRef;

use self::demand::Demand;
use self::merges::Merges;
use crate::ir::cfg::{Cfg, EdgeId};
use crate::ir::{BlockId, Build, Cursor, ExitKind, Function, Kind, Local, Type, Value, Variable, Variables};

/// When a cold path would have to save more than this, the hot path saves them once for all that follow.
const MOST_SAVED_IN_COLD_PATH: usize = 10;

#[derive(Clone, Copy)]
pub enum Transfer {
    /// Spill those of the registers that are stale.
    Spill(Variables),
    /// Spill everything if much is stale.
    SpillIfMany,
    /// The file has newer values of these.
    Reload(Variables),
}

/// Each variable is the local of the same number.
pub fn local(variable: Variable) -> Local {
    Local::new(variable.index())
}

/// Notes are no registers: their locals never go to the file.
fn register(local: Local) -> Variables {
    Variables::of(Variable(local.index() as u8)) - Variables::NOTES
}

#[derive(Clone, Copy, Default)]
struct State {
    held: Variables,
    stale: Variables,
}

#[derive(Clone, Copy)]
struct Policy {
    always_held: Variables,
    /// If the function keeps no register over a call: those that it has after one, as the call's results.
    only_over_calls: Option<Variables>,
}

/// What each [`Kind::Placeholder`] stands for.
#[derive(Default)]
pub struct Transfers(Vec<Transfer>);

impl Transfers {
    pub fn add(&mut self, transfer: Transfer) -> Kind {
        self.0.push(transfer);
        Kind::Placeholder(self.0.len() as u32 - 1)
    }

    fn get(&self, kind: Kind) -> Option<Transfer> {
        if let Kind::Placeholder(number) = kind { Some(self.0[number as usize]) } else { None }
    }

    /// `used` are the variables that the function reads or writes, and `types` is indexed by variable.
    pub fn expand(&self, function: &mut Function, used: Variables, types: &[Type], only_over_calls: Option<Variables>) {
        let cfg = Cfg::new(function);
        let demand = Demand::find(function, &cfg, self);
        // Lowering uses the fuel's slot as it likes, so a later reload could find something else there.
        let always_held = used & Variables::of(Variable::FUEL);
        let merges = Merges::new(function, &cfg, &demand, Policy { always_held, only_over_calls });
        let [mut at_start, mut at_end] = [(); 2].map(|()| function.block_map(State::default()));
        let mut expansion = Expansion { function, transfers: self, types, always_held };
        for &block in &cfg.order {
            at_start[block] = merges.state(expansion.function, block, &at_end);
            let is_arm = expansion.function[block].exit.kind == ExitKind::Jump && cfg.incoming(block).len() == 1;
            // A spill that can wait until the arms of a branch have met would only hinder if-conversion.
            let after = if is_arm { Demand::default() } else { Demand::after(expansion.function, block, &demand) };
            at_end[block] = expansion.rewrite(block, at_start[block], after);
        }
        for &block in &cfg.order {
            for &edge in cfg.incoming(block) {
                let goes_back = cfg.position(block) <= cfg.position(edge.from);
                expansion.reconcile(edge, goes_back, at_end[edge.from], at_start[block], demand[block].needed);
            }
        }
    }
}

struct Expansion<'a> {
    function: &'a mut Function,
    transfers: &'a Transfers,
    types: &'a [Type],
    always_held: Variables,
}

impl Expansion<'_> {
    /// A register that is sure to be spilled is spilled at once, so that its value need not be kept until then.
    fn rewrite(&mut self, block: BlockId, mut state: State, after: Demand) -> State {
        let body = std::mem::take(&mut self.function[block].body);
        let mut demands: Vec<(Value, Demand)> = Vec::with_capacity(body.len());
        body.into_iter().rfold(after, |after, value| {
            let before = after.before(self.function[value].kind, self.transfers);
            demands.push((value, before));
            before
        });
        // The outcome of a test is a constant on each side of a branch on it, and takes three instructions before.
        let mut tests = Variables::EMPTY;
        let branches = self.function[block].exit.kind == ExitKind::Branch;
        for (value, mut demand) in demands.into_iter().rev() {
            demand.spilled = demand.spilled - tests;
            if let Kind::Set(local) = self.function[value].kind {
                let is_test = matches!(self.function[self.function[value].args[0]].kind, Kind::Compare(_));
                tests = if is_test && branches { tests | register(local) } else { tests - register(local) };
            }
            let (kind, place) = (self.function[value].kind, self.function[value].place);
            let (transfer, mut cursor) = (self.transfers.get(kind), self.function.at(block, place));
            let spilled = match transfer {
                Some(Transfer::SpillIfMany) if state.stale.len() > MOST_SAVED_IN_COLD_PATH => state.stale,
                Some(Transfer::Spill(registers)) => state.stale & (registers | (demand.spilled - self.always_held)),
                _ => state.stale & (demand.spilled - self.always_held),
            };
            spill(&mut cursor, spilled, self.types);
            state.stale = state.stale - spilled;
            match (kind, transfer) {
                (Kind::Get(local), _) => {
                    reload(&mut cursor, register(local) - state.held, self.types);
                    state.held |= register(local);
                }
                (Kind::Set(local), _) => {
                    state = State { held: state.held | register(local), stale: state.stale | register(local) }
                }
                (_, Some(Transfer::Reload(registers))) => {
                    reload(&mut cursor, registers & self.always_held, self.types);
                    state = State { held: (state.held - registers) | self.always_held, stale: state.stale - registers };
                }
                _ => {}
            }
            self.function[block].body.extend(transfer.is_none().then_some(value));
        }
        state
    }

    /// Makes an edge turn one state into the other. Doing so before a branch does its other edge no harm, and saves a
    /// loop a jump on every turn.
    fn reconcile(&mut self, edge: EdgeId, goes_back: bool, from: State, to: State, needed: Variables) {
        let (spills, reloads) = ((from.stale & needed) - to.stale, to.held - from.held);
        if spills | reloads == Variables::EMPTY {
            return;
        }
        let splits = !goes_back && self.function[edge.from].exit.edges.len() > 1;
        let block = if splits { self.function.split_edge(edge.from, edge.index) } else { edge.from };
        let mut cursor = self.function.at(block, self.function[block].exit.place);
        spill(&mut cursor, spills, self.types);
        reload(&mut cursor, reloads, self.types);
    }
}

fn spill(cursor: &mut Cursor, registers: Variables, types: &[Type]) {
    for register in registers.iter() {
        let contents = cursor.push(Kind::Get(local(register)), types[register.index()], &[]);
        cursor.push(Kind::Spill(register), types[register.index()], &[contents]);
    }
}

fn reload(cursor: &mut Cursor, registers: Variables, types: &[Type]) {
    for register in registers.iter() {
        let contents = cursor.push(Kind::Reload(register), types[register.index()], &[]);
        cursor.push(Kind::Set(local(register)), types[register.index()], &[contents]);
    }
}
