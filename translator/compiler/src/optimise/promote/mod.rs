//! Register promotion: keeps stack slots and globals in registers while a loop runs.
//!
//! ```text
//!                                       v0 = load32 [sum]
//! loop:                                 loop(v1):                entered with v0
//!     v1 = load32 [sum]                     branch p hits sum, write_back_and_go_to_plain_copy
//!     v2 = load32 [p]              =>       v2 = load32 [p]
//!     store32 [sum], v1 + v2                branch done, out, loop(v1 + v2)
//!     branch done, out, loop            out: store32 [sum], v1 + v2
//! ```
//!
//! A pointer that might hit a slot is tested. On a hit the slots are written back, and a plain copy of the loop takes over
//! at that very access. The promoted accesses could not have faulted: a global is in mapped memory, and a frame is tested
//! before the loop to be aligned and inside the stack. All other accesses and checks stay as they were.
//! [`temporaries`] deals with the words that a loop only writes.

mod slots;
mod temporaries;

use rustc_hash::FxHashSet;

use self::slots::{Clusters, SlotGroup};
use self::temporaries::Temporaries;
use super::alias::Reference;
use super::pass::Context;
use crate::ir::MemoryMap;
use crate::ir::cfg::Cfg;
use crate::ir::loops::Loop;
use crate::ir::{Access, Binary, BlockId, Build, Compare, Exit, Function, Kind, Local, MemoryUse, Value, copy, ssa};

pub fn run(function: &mut Function, context: &mut Context) -> usize {
    let (mut chosen, mut covered) = (Vec::new(), FxHashSet::default());
    let words = Clusters::of(function);
    let loops = Loop::with_preheaders(function, |function, cycle| {
        let groups =
            if covered.contains(&cycle.header) { Vec::new() } else { slots::choose(function, cycle, &words, context) };
        let is_wanted = !groups.is_empty();
        if is_wanted {
            covered.extend(cycle.blocks.iter().copied());
            chosen.push(groups);
        }
        is_wanted
    });
    if loops.is_empty() {
        return 0;
    }
    // Promoting one loop changes no edge inside another.
    let (cfg, mut ssa) = (Cfg::new(function), ssa::Builder::default());
    for ((mut cycle, preheader), groups) in loops.into_iter().zip(&chosen) {
        let locals = groups.iter().map(|it| it.slots.iter().map(|slot| ssa.local(slot.ty)).collect()).collect();
        let frame = groups.first().filter(|group| group.is_frame());
        let temporaries = Temporaries::find(function, &cfg, &cycle, groups, &mut ssa);
        context.loops_with_temporaries += usize::from(!temporaries.is_empty());
        Promotion { function, groups, locals, temporaries, frame, memory: context.memory }
            .apply(&mut cycle, preheader, &mut ssa);
    }
    ssa.finish(function);
    chosen.len()
}

struct Promotion<'a> {
    function: &'a mut Function,
    groups: &'a [SlotGroup],
    /// For each slot of each group.
    locals: Vec<Vec<Local>>,
    temporaries: Temporaries,
    frame: Option<&'a SlotGroup>,
    memory: &'a MemoryMap,
}

fn checked(reference: Reference) -> Access {
    Access { may_fault: false, ..reference.access }
}

impl Promotion<'_> {
    fn apply(&mut self, cycle: &mut Loop, mut entry: BlockId, ssa: &mut ssa::Builder) {
        let tested = self.isolate_tested_accesses(cycle);
        let needs_copy = self.frame.is_some() || !tested.is_empty();
        let plain = if needs_copy { copy::plain_copy(self.function, &cycle.blocks, ssa) } else { Vec::new() };
        if let Some(frame) = self.frame {
            entry = self.require_stack(cycle, entry, frame, plain[0]);
        }
        self.reload(entry);
        for exit in cycle.exits(self.function) {
            let after = self.function.split_edge(exit.from, exit.index);
            self.write_back(after);
        }
        cycle.blocks.iter().for_each(|&block| self.rewrite(block));
        for (index, access) in tested {
            self.test_before(cycle.blocks[index], access, plain[index]);
        }
    }

    /// The groups that `value` could disturb, or find stale in memory.
    fn concerned(&self, value: Value) -> Vec<&SlotGroup> {
        let Some(reference) = Reference::of(self.function, value) else { return Vec::new() };
        let is_store = matches!(self.function[value].kind, Kind::Store(_));
        let is_concerned = |group: &&SlotGroup| {
            (is_store || group.holds_changes())
                && group.may_be_hit(reference, self.frame.map(SlotGroup::root), self.memory)
        };
        self.groups.iter().filter(is_concerned).collect()
    }

    /// Starts a block at each hot access that needs a test. Gives the blocks, by index in the loop, and the accesses.
    fn isolate_tested_accesses(&mut self, cycle: &mut Loop) -> Vec<(usize, Value)> {
        let mut tested = Vec::new();
        for block in cycle.blocks.clone() {
            for position in (0..self.function[block].body.len()).rev() {
                let value = self.function[block].body[position];
                if !self.function[block].cold && !self.concerned(value).is_empty() {
                    cycle.split_block(self.function, block, position);
                    tested.push((cycle.blocks.len() - 1, value));
                }
            }
        }
        tested
    }

    /// Sends a frame to the plain copy unless it is aligned, and all that the loop uses of it is inside the stack.
    fn require_stack(&mut self, cycle: &Loop, preheader: BlockId, frame: &SlotGroup, plain: BlockId) -> BlockId {
        let stack = self.memory.stack.expect("frames are only chosen where there is a stack");
        let references = cycle.nodes(self.function).filter_map(|value| Reference::of(self.function, value));
        let used = references.filter(|&it| slots::is_near(it, frame.root()));
        let (first, last) = slots::extent(used);
        let (lowest, highest) = (i64::from(stack.first) - first.min(0), i64::from(stack.last) - last.max(0));
        let mut cursor = self.function.at(preheader, self.function[preheader].exit.place);
        let misaligned = cursor.binary_with(Binary::And, frame.root(), 3);
        let outside = if lowest <= highest { cursor.outside(frame.root(), lowest, highest) } else { cursor.int(1) };
        copy::divert(self.function, preheader, &[misaligned, outside], plain)
    }

    fn reload(&mut self, block: BlockId) {
        let mut cursor = self.function.at(block, self.function[block].exit.place);
        for (group, locals) in self.groups.iter().zip(&self.locals) {
            for (slot, &local) in group.slots.iter().zip(locals) {
                let value = cursor.push(Kind::Load(checked(slot.reference)), slot.ty, &[slot.reference.root]);
                cursor.push(Kind::Set(local), slot.ty, &[value]);
            }
        }
        self.temporaries.reset(&mut cursor);
    }

    /// Gives the block to go on in, which has taken the exit.
    fn write_back(&mut self, block: BlockId) -> BlockId {
        let mut cursor = self.function.at(block, self.function[block].exit.place);
        for (group, locals) in self.groups.iter().zip(&self.locals).filter(|(group, _)| group.defers_stores) {
            for (slot, &local) in group.slots.iter().zip(locals).filter(|(slot, _)| slot.stores > 0) {
                let value = cursor.push(Kind::Get(local), slot.ty, &[]);
                cursor.push(Kind::Store(checked(slot.reference)), slot.ty, &[slot.reference.root, value]);
            }
        }
        self.temporaries.write_back(self.function, block)
    }

    fn rewrite(&mut self, mut block: BlockId) {
        for value in std::mem::take(&mut self.function[block].body) {
            if self.temporaries.rewrite(&mut self.function.at(block, self.function[value].place), value) {
                continue;
            }
            // Calls, and cold accesses that could hit, go through memory.
            let memory = match self.function[value].kind {
                Kind::Call(callee) => callee.memory_use(),
                _ if !self.function[block].cold || self.concerned(value).is_empty() => MemoryUse::None,
                Kind::Store(_) => MemoryUse::Writes,
                _ => MemoryUse::Reads,
            };
            if self.rewrite_slot(block, value) || memory == MemoryUse::None {
                self.function[block].body.push(value);
                continue;
            }
            block = self.write_back(block);
            self.function[block].body.push(value);
            if memory == MemoryUse::Writes {
                self.reload(block);
            }
        }
    }

    /// Turns an access to a slot into one to its local. Gives whether `value` is such an access.
    fn rewrite_slot(&mut self, block: BlockId, value: Value) -> bool {
        let Some(reference) = Reference::of(self.function, value) else { return false };
        for (group, locals) in self.groups.iter().zip(&self.locals) {
            let Some(index) = group.slots.iter().position(|slot| slot.reference.is_same(reference)) else { continue };
            let node = self.function[value].clone();
            let (kind, args) = match node.kind {
                Kind::Store(_) => (Kind::Set(locals[index]), &node.args[1..2]),
                _ => (Kind::Get(locals[index]), &[][..]),
            };
            // A slot that only cold code writes is not written back, so such a store stays.
            if !(args.is_empty() || (group.defers_stores && group.slots[index].stores > 0)) {
                self.function.at(block, node.place).push(Kind::Store(checked(reference)), node.ty, &node.args[..2]);
            }
            (self.function[value].kind, self.function[value].args) = (kind, args.into());
            return true;
        }
        false
    }

    /// Leaves `block` for its `plain` copy if `access`, which only reads of locals precede, would hit a group.
    fn test_before(&mut self, mut block: BlockId, access: Value, plain: BlockId) {
        let reference = Reference::of(self.function, access).expect("only accesses are tested");
        let groups: Vec<_> = self.concerned(access).iter().map(|group| (group.root(), group.extent())).collect();
        let (place, hit) = (self.function[access].place, self.function.new_block(true));
        self.function[hit].exit = Exit::jump(plain, place);
        let written = self.write_back(hit);
        self.temporaries.catch_up(&mut self.function.at(written, place), access);
        let position =
            self.function[block].body.iter().position(|&value| value == access).expect("the access is in its block");
        let (rest, exit) = (self.function[block].body.split_off(position), self.function[block].exit.clone());
        for (root, (first, last)) in groups {
            let first = first - (i64::from(reference.access.bytes) - 1);
            let mut cursor = self.function.at(block, place);
            let start = cursor.binary_with(Binary::Add, root, first - i64::from(reference.access.offset));
            let distance = cursor.binary(Binary::Sub, reference.root, start);
            let hits = cursor.compare_with(Compare::BelowOrEqual, distance, last - first);
            let missed = self.function.new_block(false);
            self.function[block].exit = Exit::branch(hits, hit, missed, place);
            block = missed;
        }
        (self.function[block].body, self.function[block].exit) = (rest, exit);
    }
}
