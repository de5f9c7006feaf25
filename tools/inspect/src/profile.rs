//! Counts instructions by line and by procedure.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use mariner_runtime::image::{Address, Program};
use mariner_runtime::marie::ADDRESS_MASK;
use mariner_runtime::report::{printable, show_address};
use mariner_runtime::{Ending, Machine};
use rustc_hash::FxHashMap;

use super::source::Source;

/// How many lines, and how many procedures, the table shows.
const ROWS: usize = 10;

#[derive(Clone, Copy, Default)]
struct Procedure {
    calls: u64,
    /// Its own, without those of what it calls.
    instructions: u64,
}

pub(super) struct Profile {
    /// How often the run went straight on from an address for so many instructions.
    runs: FxHashMap<(Address, u64), u64>,
    by_entry: FxHashMap<Address, Procedure>,
    /// The entry of the program, then that of each call in the machine's chain.
    entries: Vec<Address>,
}

impl Profile {
    pub fn new(machine: &Machine) -> Self {
        let by_entry = [(machine.pc(), Procedure { calls: 1, instructions: 0 })].into_iter().collect();
        Self { runs: FxHashMap::default(), by_entry, entries: vec![machine.pc()] }
    }

    /// Counts `steps` instructions from `pc` on, which `machine` has just run. Only the last may have led elsewhere.
    pub fn count(&mut self, pc: Address, steps: u64, machine: &Machine) {
        *self.runs.entry((pc, steps)).or_default() += 1;
        self.by_entry.entry(self.entries[self.entries.len() - 1]).or_default().instructions += steps;
        self.entries.truncate(machine.calls().len() + 1);
        if let Some(call) = machine.last_jump().filter(|_| self.entries.len() <= machine.calls().len()) {
            // A MARIE routine's label is on its return address, the word before its code.
            let entry = if matches!(machine, Machine::Marie(_)) { call.to.offset(-1) } else { call.to };
            self.entries.push(entry);
            self.by_entry.entry(entry).or_default().calls += 1;
        }
    }

    /// Runs and counts up to the next jump, which is much quicker than a step at a time.
    pub fn run_to_jump(&mut self, machine: &mut Machine, until_steps: u64) -> Option<Ending> {
        let (pc, before) = (machine.pc(), machine.steps());
        let ending = machine.run(until_steps, |_| true);
        self.count(pc, machine.steps() - before, machine);
        ending
    }

    pub fn table(&self, source: &Source) -> String {
        let total: u64 = self.by_entry.values().map(|procedure| procedure.instructions).sum();
        let share = |count: u64| format!("{count:>14}  {:>5.1}%", 100.0 * count as f64 / total.max(1) as f64);
        let mut text = format!("\nprofile of {total} instructions\n\n  instructions   share  line\n");
        for ((place, statement), count) in hottest(self.by_line(source), |count| *count) {
            let _ = writeln!(text, "{}  {place:<16}  {statement}", share(count));
        }
        text += "\n  instructions   share       calls  procedure\n";
        let mut procedures: Vec<_> = self.by_entry.iter().map(|(entry, procedure)| (*entry, *procedure)).collect();
        procedures.sort_by_key(|(entry, _)| *entry);
        for (entry, procedure) in hottest(procedures, |procedure| procedure.instructions) {
            let label = source.image.symbols.at(entry).map(|symbol| printable(&symbol.name));
            let unnamed =
                || if entry == self.entries[0] { "(start)".into() } else { show_address(source.image, entry) };
            let name = label.unwrap_or_else(unnamed);
            let _ = writeln!(text, "{}  {:>10}  {name}", share(procedure.instructions), procedure.calls);
        }
        text
    }

    /// In the order of the source. A macro's instructions count for the line that uses it.
    fn by_line(&self, source: &Source) -> Vec<((String, String), u64)> {
        let mut lines = BTreeMap::new();
        let following = |address: Address, steps: u64| match source.image.program {
            Program::Marie(_) => Address((address.0 + steps as u32) & u32::from(ADDRESS_MASK)),
            Program::Mips(_) | Program::Linux(_) => address.offset(4 * steps as i32),
        };
        let each = |(&(start, steps), count)| (0..steps).map(move |step| (following(start, step), count));
        for (address, count) in self.runs.iter().flat_map(each) {
            let span = source.image.source_map.origin(address).map(|origin| origin.macro_call.unwrap_or(origin.span));
            *lines.entry(span.ok_or(address)).or_default() += count;
        }
        let name = |line| match line {
            Ok(span) => (source.line_name(span), source.text(span)),
            Err(address) => (source.place(address), String::new()),
        };
        lines.into_iter().map(|(line, count)| (name(line), count)).collect()
    }
}

/// The rows with the highest counts. Equal ones keep their order.
fn hottest<K, V>(mut rows: Vec<(K, V)>, count: impl Fn(&V) -> u64) -> Vec<(K, V)> {
    rows.sort_by_key(|(_, value)| Reverse(count(value)));
    rows.truncate(ROWS);
    rows
}
