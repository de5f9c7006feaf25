//! Chooses the registers that each function takes and gives. Any choice is correct; a good one is fast.

use cranelift_entity::SecondaryMap;
use mariner_runtime::mips::Register;

use super::{FunctionId, Plan, Unit};
use crate::ir::{Variable, Variables};
use crate::recover::guest::Convention;

/// What the hosts pass in registers beside the base of guest memory.
const MOST_PARAMS: usize = 5;

/// The best `most` of the candidates. Those that are no general registers come first.
fn best(candidates: Variables, usual: Convention, most: usize) -> Variables {
    let is_on_critical_path = |register| [Register::SP, Register::RA].map(Variable::from).contains(&register);
    let others = candidates & (Variables::of(Variable::TARGET) | Variables::of(Variable::FUEL));
    let mut ranked: Vec<Variable> = (candidates & Variables::GENERAL).iter().collect();
    ranked.sort_by_key(|&it| (!is_on_critical_path(it), !(usual.params | usual.results).contains(it)));
    others.iter().chain(ranked).take(most).collect()
}

impl Convention {
    /// That of every function in the table of entries, for a guest whose `usual` convention this is.
    pub fn standard(self, counters: Variables, most_results: usize) -> Self {
        Self {
            params: best(self.params | counters | Variables::of(Variable::TARGET), self, MOST_PARAMS),
            results: best(self.results | counters, self, most_results),
        }
    }
}

impl Plan {
    /// A function in the table of entries follows the standard convention. One that makes or takes a tail call has the
    /// standard results, since both ends of such a call must give the same.
    pub(super) fn choose_conventions(&mut self, usual: Convention, most_results: usize) {
        self.standard = usual.standard(self.counters, most_results);
        for entry in self.graph.successors(self.graph.any_entry) {
            if let Some(id) = self.function_at(self.graph[entry].start) {
                self.units[id].is_standard = true;
            }
        }
        let (wanted, in_tail_calls) = (self.wanted_results(), self.in_tail_calls());
        for id in self.units.keys() {
            let summary = self.summary(self.units[id].entries[0]);
            let best = |candidates, most| best(candidates | self.counters, usual, most);
            let params = best(summary.expected, MOST_PARAMS);
            self.units[id].convention = match wanted[id] {
                _ if self.units[id].is_standard => self.standard,
                _ if in_tail_calls[id] => Convention { params, ..self.standard },
                Variables::EMPTY => Convention::default(),
                wanted => Convention { params, results: best(summary.writes & wanted, most_results) },
            };
        }
    }

    /// The parameters that the function must spill or return. Its caller answers for the others.
    pub fn handed_over(&self, unit: &Unit) -> Variables {
        let writes = if unit.is_standard { Variables::ALL } else { self.summary(unit.entries[0]).writes };
        unit.convention.params & (writes | self.counters)
    }

    /// For each function, the registers that its callers read after it.
    fn wanted_results(&self) -> SecondaryMap<FunctionId, Variables> {
        let mut wanted = SecondaryMap::<_, Variables>::new();
        // Twice, so that what a caller's caller wants is seen.
        for (caller, unit) in self.units.iter().chain(self.units.iter()) {
            for &block in &unit.blocks {
                for callee in self.callees(block) {
                    let after = self.summary(self.graph[block].whole.next);
                    wanted[callee] = wanted[callee] | after.expected | (wanted[caller] - after.writes);
                    if let Some(rest) = self.rest_of(&self.units[callee]) {
                        wanted[rest] = wanted[rest] | wanted[callee];
                    }
                }
            }
        }
        wanted
    }

    /// Whether each function may be at either end of a tail call.
    fn in_tail_calls(&self) -> SecondaryMap<FunctionId, bool> {
        let mut found = SecondaryMap::new();
        for (id, unit) in self.units.iter().filter(|(_, unit)| !unit.is_whole) {
            found[id] = true;
            self.exits(&unit.blocks).into_iter().for_each(|exit| found[self.functions[&self.graph[exit].start]] = true);
        }
        found
    }
}
