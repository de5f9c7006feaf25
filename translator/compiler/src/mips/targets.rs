//! Where each `jr` and `jalr` is expected to lead, from value analysis and from what the interpreter has seen.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use mariner_runtime::image::Address;
use mariner_runtime::mips::Op;
use mariner_runtime::mips::operand::Field;
use mariner_runtime::mips::release2::Extended;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{self, Code};
use super::shape::Shape;
use super::values::{self, Values};
use crate::guest::Flow;
use crate::options::Settings;

/// In bytes. Only this much of a piece of a row is looked at.
const LONGEST_PIECE: u32 = 1024;
const FEW_FUNCTIONS: usize = 12;

/// Where a jump or call gets its target. All with one source share a table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Constant(Address),
    Table(Address),
    /// A row of pieces of code, of one length.
    Row(Address, i32),
    /// A return that has been seen to go elsewhere.
    Return(Address),
    /// Not known, in the procedure of an executable that starts here.
    Within(Address),
    Unknown,
}

#[derive(Default)]
pub struct Targets {
    pub flows: FxHashMap<Address, Flow>,
    pub tables: Vec<Vec<Address>>,
    pub callable: BTreeSet<Address>,
}

struct Finder<'a> {
    code: &'a Code<'a>,
    values: &'a Values,
    settings: &'a Settings,
    /// Where each table that is jumped through starts, which is also where the one before it ends.
    starts: BTreeSet<Address>,
    hot: BTreeMap<Address, Vec<Address>>,
    in_rows: RefCell<FxHashSet<(Address, i32)>>,
}

impl Targets {
    pub fn find(code: &Code, values: &Values, settings: &Settings) -> Self {
        let jumped_through =
            values.operands.values().filter_map(|it| if let Shape::Element(table) = *it { Some(table) } else { None });
        let starts = jumped_through.map(Address).collect();
        let mut targets = Self::default();
        let finder =
            Finder { code, values, settings, starts, hot: settings.profile.hot_targets(), in_rows: RefCell::default() };
        let (mut jumps, mut calls) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for (&pc, &operand) in &values.operands {
            let Some(jump) = code.instruction(pc).filter(|it| it.op != Op::Syscall) else { continue };
            if code.executable.is_some() && !finder.is_plain(pc, jump, operand) {
                finder.add_compiled(pc, jump, operand, &mut jumps, &mut targets);
            } else if jump.op == Op::Jalr {
                calls.entry(finder.source(operand)).or_default().push(pc);
            } else if !values::is_return(jump, operand, code) {
                jumps.entry(finder.source(operand)).or_default().push(pc);
            } else if finder.hot_targets(pc).any(|target| !code.jump_before(target).is_some_and(code::is_call)) {
                jumps.entry(Source::Return(pc)).or_default().push(pc);
            }
        }
        let unclaimed = finder.add_jumps(&jumps, !calls.is_empty() || code.executable.is_some(), &mut targets);
        finder.add_calls(&calls, unclaimed, &mut targets);
        if let Some(scope) = code.scope {
            targets.callable = scope.procedures.iter().copied().filter(|&start| code.is_wanted(start)).collect();
        }
        targets
    }
}

impl Finder<'_> {
    fn hot_targets(&self, pc: Address) -> impl Iterator<Item = Address> {
        self.hot.get(&pc).into_iter().flatten().copied().filter(|&target| self.code.instruction(target).is_some())
    }

    fn procedure_holding(&self, pc: Address) -> Address {
        self.code.procedure_holding(pc).start
    }

    /// Whether an executable's jump is a return, or a call of what is not known.
    fn is_plain(&self, pc: Address, jump: Extended, operand: Shape) -> bool {
        match jump.op {
            Op::Jalr => !matches!(operand, Shape::Constant(target) if self.code.is_code(target)),
            _ => values::is_return(jump, operand, self.code) && values::switch_table(pc, operand, self.code).is_none(),
        }
    }

    /// Position-independent code calls and tail-calls through `$t9`, even when it knows the callee.
    fn add_compiled(
        &self,
        pc: Address,
        jump: Extended,
        operand: Shape,
        jumps: &mut BTreeMap<Source, Vec<Address>>,
        out: &mut Targets,
    ) {
        let flow = match (operand, values::switch_table(pc, operand, self.code)) {
            (Shape::Constant(target), _) if jump.op == Op::Jalr => Flow::Call(Address(target)),
            (Shape::Constant(target), _) if self.code.is_code(target) => Flow::Jump(Address(target)),
            (_, Some(table)) => return jumps.entry(Source::Table(table)).or_default().push(pc),
            _ if jump.general(Field::S) == values::T9 => Flow::IndirectTailCall,
            (Shape::Indexed { base, .. }, _) if self.code.is_code(base) => {
                return jumps.entry(self.source(operand)).or_default().push(pc);
            }
            _ => return jumps.entry(Source::Within(self.procedure_holding(pc))).or_default().push(pc),
        };
        if flow == Flow::IndirectTailCall {
            out.callable
                .extend(self.hot_targets(pc).chain(operand.number().map(Address)).filter(|it| self.code.is_code(it.0)));
        }
        out.flows.insert(pc, self.code.between_increments(pc, flow));
    }

    fn stored(&self, table: Address) -> impl Iterator<Item = Option<Address>> {
        self.values.stored.range((table, None)..).take_while(move |stored| stored.0 == table).map(|stored| stored.1)
    }

    fn source(&self, operand: Shape) -> Source {
        match operand {
            Shape::Constant(target) if self.code.is_code(target) => Source::Constant(Address(target)),
            Shape::Maybe(target) if self.code.executable.is_some() && self.code.is_code(target) => {
                Source::Constant(Address(target))
            }
            Shape::Indexed { base, stride } if self.code.is_code(base) => Source::Row(Address(base), stride),
            Shape::Element(table) => match self.stored(Address(table)).next() {
                None if operand.is_label(self.code) => Source::Table(Address(table)),
                Some(Some(_)) => Source::Table(Address(table)),
                _ => Source::Unknown,
            },
            _ => Source::Unknown,
        }
    }

    fn targets_of(&self, source: Source) -> BTreeSet<Address> {
        match source {
            Source::Constant(target) => [target].into(),
            Source::Table(table) => {
                let own =
                    self.code.table_entries(table).take_while(|(at, _)| *at == table || !self.starts.contains(at));
                own.map(|(_, target)| target).chain(self.stored(table).flatten()).collect()
            }
            Source::Row(first, stride) => self.row(first, stride),
            Source::Return(_) | Source::Within(_) | Source::Unknown => BTreeSet::new(),
        }
    }

    /// A row is of pieces that each end in a jump, or of code that runs on from piece to piece, as in Duff's device. It
    /// is taken to end one piece after that stops being so. Where it meets another row they become one table, so no piece
    /// is looked at twice.
    fn row(&self, first: Address, stride: i32) -> BTreeSet<Address> {
        let leaves = |piece: Address| {
            let words =
                (0..stride.unsigned_abs().min(LONGEST_PIECE) as i32).step_by(4).map(|offset| piece.offset(offset));
            words.map_while(|pc| Some((pc, self.code.instruction(pc)?))).any(|(pc, instruction)| {
                let goes_back = self.code.direct_target(pc, instruction).is_some_and(|target| target <= pc);
                !code::is_call(instruction) && (goes_back || code::is_always_taken(instruction))
            })
        };
        let (mut pieces, mut piece) = (BTreeSet::new(), first);
        // Counted backwards, the first piece is what follows the row.
        let each_leaves = leaves(if stride < 0 { first.offset(stride) } else { first });
        while self.code.is_code(piece.0) && pieces.insert(piece) && self.in_rows.borrow_mut().insert((piece, stride)) {
            if piece != first && leaves(piece) != each_leaves {
                break;
            }
            piece = piece.offset(stride);
        }
        pieces
    }

    /// Gives the taken labels that are in no jump's own table.
    fn add_jumps(
        &self,
        jumps: &BTreeMap<Source, Vec<Address>>,
        has_calls: bool,
        out: &mut Targets,
    ) -> BTreeSet<Address> {
        let mut tables: BTreeMap<_, _> = jumps.keys().map(|&source| (source, self.targets_of(source))).collect();
        let mut unclaimed = self.values.taken.clone();
        tables.values().flatten().for_each(|claimed| _ = unclaimed.remove(claimed));
        if let Some(unknown) = jumps.get(&Source::Unknown) {
            // A table's labels may be copied, as threaded code does, but are seldom jumped to from another procedure.
            let near: BTreeSet<_> = unknown.iter().map(|&pc| self.procedure_holding(pc)).collect();
            let may_reach =
                |label: &&Address| unclaimed.contains(label) || near.contains(&self.procedure_holding(**label));
            tables.insert(Source::Unknown, self.values.taken.iter().filter(may_reach).copied().collect());
        } else if !has_calls {
            // Then a label can only have been made for some table, by a store that was not followed.
            let by_procedure: BTreeMap<_, _> =
                jumps.iter().map(|(&it, pcs)| (self.procedure_holding(pcs[0]), it)).collect();
            for &label in &unclaimed {
                let table = by_procedure.get(&self.procedure_holding(label)).and_then(|source| tables.get_mut(source));
                table.into_iter().for_each(|table| _ = table.insert(label));
            }
        }
        for (source, mut table) in tables {
            if let Source::Within(start) = source {
                table.extend(self.values.taken.range(start.offset(1)..self.code.procedure_holding(start).end));
            }
            for &pc in &jumps[&source] {
                table.extend(self.hot_targets(pc));
                out.flows.insert(pc, Flow::IndirectJump(out.tables.len()));
            }
            out.tables.push(table.into_iter().collect());
        }
        unclaimed.retain(|&label| self.code.may_be_called(label));
        unclaimed
    }

    fn add_calls(&self, calls: &BTreeMap<Source, Vec<Address>>, unclaimed: BTreeSet<Address>, out: &mut Targets) {
        let most = self.settings.tuning.limits.call_guesses;
        let mut candidates: Vec<(Address, Vec<Address>)> = Vec::new();
        for (&source, pcs) in calls {
            let mut likely = if source == Source::Unknown { unclaimed.clone() } else { self.targets_of(source) };
            likely.retain(|&target| self.code.may_be_called(target) || source == Source::Constant(target));
            if let Source::Row(first, _) = source {
                // The row's end is not known, and an entry in the middle of other code would split that.
                let can_start = |piece: Address| self.code.jump_before(piece).is_some_and(code::is_always_taken);
                likely.retain(|&piece| piece == first || can_start(piece) || self.code.symbols.at(piece).is_some());
            }
            // The C library alone takes the addresses of hundreds of functions, so any one of them is a poor guess.
            let is_vague = source == Source::Unknown && self.code.executable.is_some() && likely.len() > FEW_FUNCTIONS;
            for &pc in pcs {
                let hot: Vec<_> = self.hot_targets(pc).collect();
                let others = likely.iter().take(if is_vague { 0 } else { most }).filter(|target| !hot.contains(target));
                let direct = hot.iter().chain(others).copied().filter(|&target| self.code.is_direct(target));
                candidates.push((pc, direct.collect()));
                out.callable.extend(hot);
            }
            out.callable.extend(likely);
        }
        // The calls share the budget evenly, and what one does not need goes to the rest.
        candidates.sort_by_key(|(_, targets)| targets.len());
        let mut budget = most;
        for (calls_left, (pc, mut guesses)) in (1..=candidates.len()).rev().zip(candidates) {
            guesses.truncate(budget.div_ceil(calls_left));
            guesses.sort_unstable();
            budget -= guesses.len();
            out.flows.insert(pc, Flow::IndirectCall(guesses));
        }
        out.callable.extend(unclaimed.into_iter().filter(|_| !calls.is_empty() || self.code.executable.is_some()));
    }
}
