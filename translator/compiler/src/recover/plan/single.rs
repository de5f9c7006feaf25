//! Plans one procedure of an executable, knowing nothing of the others.
//!
//! Its function follows the standard convention and keeps no register over a call. So all the guest's state is in the
//! register file whenever a call returns, and an entry there costs the usual path nothing. With entries at its labels
//! and loop headers as well, one copy of the procedure serves every way into it:
//!
//! | Entry | For |
//! |---|---|
//! | Its start | Calls |
//! | Each label, and each block that nothing is seen to reach | Jumps that miss their guess, other procedures' branches, landing pads |
//! | After each call | `longjmp`, `swapcontext`, and returns to a frame that was unwound |
//! | Each loop's header | The interpreter, which so cannot stay in any cycle |

use rustc_hash::FxHashSet;

use super::{Plan, Role, Unit};
use crate::options::Settings;
use crate::recover::graph::Graph;
use crate::recover::guest::{Flow, Guest};
use crate::recover::loops;

impl Plan {
    /// The host can return `most_results` guest registers in its own.
    pub fn of_procedure(guest: &dyn Guest, settings: &Settings, most_results: usize) -> Self {
        let limits = &settings.tuning.limits;
        let graph = Graph::discover(guest, &settings.tuning);
        let loops = loops::find(&graph, limits.loop_depth);
        let mut plan = Self { is_apart: true, ..Self::new(graph, &loops, guest, settings) };

        let starts = [guest.entry()].into_iter().chain(guest.labels()).map(|pc| plan.graph.number(pc));
        let mut entries: Vec<usize> = starts.chain(plan.graph.unreached.iter().copied()).collect();
        for block in plan.find_loop_headers(&entries) {
            let (contents, is_header) = (&plan.graph[block], plan.breaks_cycle[block]);
            match &contents.whole.flow {
                Flow::Dispatch(_) => entries.extend(&contents.successors),
                Flow::IndirectCall(inlined) if inlined.is_empty() => entries.push(contents.successors[0]),
                _ => {}
            }
            entries.extend((is_header && !contents.is_dispatch()).then_some(block));
        }
        plan.add_parts(entries, &plan.cut_into_parts(&[], &loops, limits));
        plan.add_inlined();

        // Code that this plan cannot see may write any register.
        let any_entry = &mut plan.graph.blocks[plan.graph.any_entry];
        (any_entry.successors, any_entry.whole.writes) = (Default::default(), guest.registers());
        plan.summarise(guest, settings);
        plan.standard = guest.usual_convention().standard(plan.counters, most_results);
        for unit in plan.units.values_mut() {
            (unit.convention, unit.is_standard) = (plan.standard, true);
        }
        plan
    }

    /// Marks the targets of retreating edges in a depth-first search, since every cycle has one. The search begins at
    /// the procedure's start, so those of natural loops are their headers. Gives the blocks that `roots` reach.
    fn find_loop_headers(&mut self, roots: &[usize]) -> Vec<usize> {
        let (mut visited, mut open) = (FxHashSet::default(), FxHashSet::default());
        for &root in roots {
            let mut stack = Vec::from_iter(visited.insert(root).then_some((root, 0)));
            while let Some((block, next)) = stack.pop() {
                open.insert(block);
                let Some(&to) = self.graph[block].successors.get(next) else {
                    open.remove(&block);
                    continue;
                };
                stack.push((block, next + 1));
                self.breaks_cycle[to] |= open.contains(&to);
                stack.extend(visited.insert(to).then_some((to, 0)));
            }
        }
        visited.into_iter().collect()
    }

    fn add_inlined(&mut self) {
        let callees = self.graph.blocks.iter().flat_map(|block| block.whole.flow.callees());
        let callees: FxHashSet<usize> = callees.map(|&callee| self.graph.number(callee)).collect();
        for callee in callees {
            let blocks = self.find_loop_headers(&[callee]).into_iter().collect();
            self.add(Unit { is_whole: true, ..self.unit(Role::Inlined, &[callee], blocks) });
        }
    }
}
