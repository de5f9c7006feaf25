//! Where each `jr` and `jalr` most likely leads, from value analysis. These targets are tested for first; a jump that
//! misses them still finds any label through the table of entries.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use mariner_runtime::image::Address;
use mariner_runtime::mips::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::Code;
use super::shape::Shape;
use super::values::{self, Values};
use crate::guest::mips;
use crate::recover::guest::Flow;

/// In bytes. Only this much of a piece of a row is looked at.
const LONGEST_PIECE: u32 = 1024;

/// Where a jump or call gets its target. All with one source share a table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Constant(Address),
    Table(Address),
    /// A row of pieces of code, of one length: see [`Finder::row`].
    Row(Address, i32),
    Unknown,
}

#[derive(Default)]
pub struct Targets {
    pub flows: FxHashMap<Address, Flow>,
    pub tables: Vec<Vec<Address>>,
    pub callable: BTreeSet<Address>,
    /// All that may be a target, whatever is likely.
    pub labels: BTreeSet<Address>,
}

struct Finder<'a> {
    code: &'a Code<'a>,
    values: &'a Values,
    /// Where each table that is jumped through starts, which is also where the one before it ends.
    starts: BTreeSet<Address>,
    in_rows: RefCell<FxHashSet<(Address, i32)>>,
}

impl Targets {
    /// The calls test for at most `most_guesses` targets in all.
    pub fn find(code: &Code, values: &Values, most_guesses: usize) -> Self {
        let jumped_through =
            values.operands.values().filter_map(|it| if let Shape::Element(table) = *it { Some(table) } else { None });
        let starts = jumped_through.map(Address).collect();
        let mut targets = Self::default();
        let finder = Finder { code, values, starts, in_rows: RefCell::default() };
        let (mut jumps, mut calls) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for (&pc, &operand) in &values.operands {
            let Some(jump) = code.text.instruction(pc).filter(|it| it.op != Op::Syscall) else { continue };
            if jump.op == Op::Jalr {
                calls.entry(finder.source(operand)).or_default().push(pc);
            } else if !values::is_return(jump, operand, code) {
                jumps.entry(finder.source(operand)).or_default().push(pc);
            }
        }
        let unclaimed = finder.add_jumps(&jumps, !calls.is_empty(), &mut targets);
        finder.add_calls(&calls, &unclaimed, most_guesses, &mut targets);
        targets.labels = finder.labels(&jumps, &calls);
        targets.labels.extend(targets.tables.iter().flatten());
        targets
    }
}

impl Finder<'_> {
    /// The addresses that the program holds or makes. One that it computes in a way that was not followed may be any label
    /// in the source: of its own procedure for a jump, and any that follows a return for a call.
    fn labels(
        &self,
        jumps: &BTreeMap<Source, Vec<Address>>,
        calls: &BTreeMap<Source, Vec<Address>>,
    ) -> BTreeSet<Address> {
        let (code, is_computed) = (self.code, |source: &Source| matches!(source, Source::Row(..) | Source::Unknown));
        let computed_jumps = jumps.iter().filter(|(source, _)| is_computed(source)).flat_map(|(_, pcs)| pcs);
        let procedures: BTreeSet<_> = computed_jumps.map(|&pc| code.procedure_holding(pc)).collect();
        let has_computed_call = calls.keys().any(is_computed);
        let may_start_procedure = |label| code.text.jump_before(label).is_some_and(|jump| matches!(jump.op, Op::Jr));
        let written = code.symbols.all().iter().map(|symbol| symbol.address).filter(|&label| {
            code.text.is_code(label.0)
                && (procedures.contains(&code.procedure_holding(label))
                    || (has_computed_call && may_start_procedure(label)))
        });
        self.values.taken.iter().copied().chain(written).collect()
    }

    fn stored(&self, table: Address) -> impl Iterator<Item = Option<Address>> {
        self.values.stored.range((table, None)..).take_while(move |stored| stored.0 == table).map(|stored| stored.1)
    }

    fn source(&self, operand: Shape) -> Source {
        match operand {
            Shape::Constant(target) if self.code.text.is_code(target) => Source::Constant(Address(target)),
            Shape::Indexed { base, stride } if self.code.text.is_code(base) => Source::Row(Address(base), stride),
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
            Source::Unknown => BTreeSet::new(),
        }
    }

    /// The targets of a jump that adds a multiple of `stride` to a label. Either each piece ends in a jump, or none does:
    ///
    /// ```text
    /// cases: li $t0, 1        unrolled: sw $zero, 8($a0)
    ///        j done                     sw $zero, 4($a0)
    ///        li $t0, 2                  sw $zero, 0($a0)
    ///        j done                     jr $ra
    /// ```
    ///
    /// The row is taken to end with the first piece that is unlike the others in that. Where it meets another row, the two
    /// become one table, so no piece is looked at twice.
    fn row(&self, first: Address, stride: i32) -> BTreeSet<Address> {
        let leaves = |piece: Address| {
            let words =
                (0..stride.unsigned_abs().min(LONGEST_PIECE) as i32).step_by(4).map(|offset| piece.offset(offset));
            words.map_while(|pc| Some((pc, self.code.text.instruction(pc)?))).any(|(pc, instruction)| {
                let goes_back = self.code.text.direct_target(pc, instruction).is_some_and(|target| target <= pc);
                !mips::is_call(instruction) && (goes_back || mips::is_always_taken(instruction))
            })
        };
        let (mut pieces, mut piece) = (BTreeSet::new(), first);
        // Counted backwards, the first piece is what follows the row.
        let each_leaves = leaves(if stride < 0 { first.offset(stride) } else { first });
        while self.code.text.is_code(piece.0)
            && pieces.insert(piece)
            && self.in_rows.borrow_mut().insert((piece, stride))
        {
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
            let near: BTreeSet<_> = unknown.iter().map(|&pc| self.code.procedure_holding(pc)).collect();
            let may_reach =
                |label: &&Address| unclaimed.contains(label) || near.contains(&self.code.procedure_holding(**label));
            tables.insert(Source::Unknown, self.values.taken.iter().filter(may_reach).copied().collect());
        } else if !has_calls {
            // Then a label can only have been made for some table, by a store that was not followed.
            let by_procedure: BTreeMap<_, _> =
                jumps.iter().map(|(&it, pcs)| (self.code.procedure_holding(pcs[0]), it)).collect();
            for &label in &unclaimed {
                let table =
                    by_procedure.get(&self.code.procedure_holding(label)).and_then(|source| tables.get_mut(source));
                table.into_iter().for_each(|table| _ = table.insert(label));
            }
        }
        for (source, table) in tables {
            for &pc in &jumps[&source] {
                out.flows.insert(pc, Flow::IndirectJump(out.tables.len()));
            }
            out.tables.push(table.into_iter().collect());
        }
        unclaimed
    }

    fn add_calls(
        &self,
        calls: &BTreeMap<Source, Vec<Address>>,
        unclaimed: &BTreeSet<Address>,
        most: usize,
        out: &mut Targets,
    ) {
        let mut candidates: Vec<(Address, Vec<Address>)> = Vec::new();
        for (&source, pcs) in calls {
            let mut likely = if source == Source::Unknown { unclaimed.clone() } else { self.targets_of(source) };
            if let Source::Row(first, _) = source {
                // The row's end is not known, and an entry in the middle of other code would split that.
                let can_start = |piece: Address| self.code.text.jump_before(piece).is_some_and(mips::is_always_taken);
                likely.retain(|&piece| piece == first || can_start(piece) || self.code.symbols.at(piece).is_some());
            }
            candidates.extend(pcs.iter().map(|&pc| (pc, likely.iter().take(most).copied().collect())));
            out.callable.extend(likely);
        }
        // The calls share the budget evenly, and what one does not need goes to the rest.
        candidates.sort_by_key(|(_, targets)| targets.len());
        let mut budget = most;
        for (calls_left, (pc, mut guesses)) in (1..=candidates.len()).rev().zip(candidates) {
            guesses.truncate(budget.div_ceil(calls_left));
            budget -= guesses.len();
            out.flows.insert(pc, Flow::IndirectCall(guesses));
        }
    }
}
