//! The guest's loops, as nested strongly connected components, so that irreducible ones count too.

use super::graph::Graph;

const UNVISITED: u32 = u32::MAX;
const FINISHED: u32 = u32::MAX - 1;
/// A block that this many jumps lead back to is taken for the top of an interpreter's loop. That is more than the `continue`s of an ordinary inner loop.
const JUMPS_TO_A_HUB: usize = 6;

pub struct GuestLoop {
    /// The block whose removal leaves the loops inside this one.
    pub head: usize,
    /// In address order.
    pub blocks: Vec<usize>,
    pub innermost: bool,
    pub outermost: bool,
    /// It is at the deepest level, so there may be loops inside it that have not been found.
    pub hides_loops: bool,
}

/// All loops down to a depth, each before those inside it.
pub fn find(graph: &Graph, deepest: usize) -> Vec<GuestLoop> {
    let mut stamps = vec![FINISHED; graph.blocks.len()];
    let mut loops: Vec<GuestLoop> = Vec::new();
    let mut pending = vec![((0..graph.blocks.len()).collect::<Vec<_>>(), 0, None::<usize>)];
    while let Some((members, depth, parent)) = pending.pop() {
        for mut blocks in cycles(graph, &members, &mut stamps) {
            blocks.sort_unstable();
            let head = head(graph, &blocks);
            if depth < deepest {
                let rest = blocks.iter().copied().filter(|&block| block != head).collect();
                pending.push((rest, depth + 1, Some(loops.len())));
            }
            if let Some(parent) = parent {
                loops[parent].innermost = false;
            }
            loops.push(GuestLoop {
                head,
                blocks,
                innermost: true,
                outermost: parent.is_none(),
                hides_loops: depth == deepest,
            });
        }
    }
    loops
}

/// The block at which the fuel is tested and the interpreter enters, so one that is passed on most turns. Usually that
/// is the first, which a backward jump leads to. In a bytecode interpreter the first may be a rare handler, but all the
/// handlers jump to one dispatch node, or back to one block.
fn head(graph: &Graph, blocks: &[usize]) -> usize {
    let edges = blocks.iter().flat_map(|&block| graph.successors(block).map(move |to| (block, to)));
    let mut targets: Vec<usize> =
        edges.filter(|&(from, to)| to <= from || graph[to].is_dispatch()).map(|it| it.1).collect();
    targets.retain(|target| blocks.binary_search(target).is_ok());
    targets.sort_unstable();
    let is_hub = |jumps: &&[usize]| jumps.len() >= if graph[jumps[0]].is_dispatch() { 2 } else { JUMPS_TO_A_HUB };
    let hubs = targets.chunk_by(|a, b| a == b).filter(is_hub);
    // Threaded code passes its dispatch node on every turn, but a tail that many handlers share only on theirs.
    hubs.max_by_key(|jumps| (graph[jumps[0]].is_dispatch(), jumps.len())).map_or(blocks[0], |jumps| jumps[0])
}

/// The components among `members` that hold a cycle, by Gabow's path-based search.
/// `stamps` is all `FINISHED` before and after, which hides the other blocks.
fn cycles(graph: &Graph, members: &[usize], stamps: &mut [u32]) -> Vec<Vec<usize>> {
    members.iter().for_each(|&block| stamps[block] = UNVISITED);
    let (mut found, mut path, mut boundaries) = (Vec::new(), Vec::new(), Vec::<u32>::new());
    for &root in members {
        let mut stack = if stamps[root] == UNVISITED { vec![(root, 0)] } else { Vec::new() };
        while let Some((block, next)) = stack.pop() {
            if next == 0 {
                stamps[block] = path.len() as u32;
                boundaries.push(stamps[block]);
                path.push(block);
            }
            if let Some(&to) = graph[block].successors.get(next) {
                stack.push((block, next + 1));
                if stamps[to] == UNVISITED {
                    stack.push((to, 0));
                } else {
                    while boundaries.pop_if(|boundary| *boundary > stamps[to]).is_some() {}
                }
            } else if boundaries.pop_if(|boundary| *boundary == stamps[block]).is_some() {
                let component = path.split_off(stamps[block] as usize);
                component.iter().for_each(|&member| stamps[member] = FINISHED);
                if component.len() > 1 || graph[block].successors.contains(&block) {
                    found.push(component);
                }
            }
        }
    }
    found
}
