//! Keeps stack slots and globals in registers while a loop runs.
//!
//! A pointer that might hit them is tested, and on a hit a cold path goes through memory. Nothing is bet.

use super::alias::Location;
use super::slots::{self, Window};
use crate::translate::guest::MemoryMap;
use crate::translate::ir::cfg::Loop;
use crate::translate::ir::ssa::Scratch;
use crate::translate::ir::{
    Access, Binary, BlockId, Build, Compare, Exit, Function, Kind, MemoryUse, PlaceId, Value, Variable, copy,
};

pub fn run(function: &mut Function, memory: &MemoryMap) -> usize {
    let mut promoted: Vec<Loop> = Vec::new();
    for cycle in Loop::find(function) {
        if !function[cycle.header].cold && !promoted.iter().any(|outer| outer.contains(cycle.header)) {
            let windows = slots::choose(function, &cycle, memory);
            if !windows.is_empty() && promote(function, &cycle, &windows, memory) {
                promoted.push(cycle);
            }
        }
    }
    promoted.len()
}

fn promote(function: &mut Function, cycle: &Loop, windows: &[Window], memory: &MemoryMap) -> bool {
    let mut scratch = Scratch::default();
    let variables = windows.iter().map(|it| it.slots.iter().map(|slot| scratch.variable(slot.ty)).collect()).collect();
    let frame = windows.first().filter(|window| window.is_frame());
    if frame.is_some() && !copy::seal(function, &cycle.blocks, &mut scratch) {
        return false;
    }
    let mut entry = cycle.add_preheader(function);
    if let Some(frame) = frame {
        entry = require_stack(function, cycle, entry, frame, memory);
    }
    let (place, exits) = (function[entry].exit.place, cycle.exits(function));
    let mut pass = Promotion { function, windows, variables, frame: frame.map(Window::root), memory, place };
    pass.reload(entry, 0..windows.len());
    for exit in exits {
        let after = pass.function.split_edge(exit.from, exit.index);
        pass.write_back(after, 0..windows.len());
    }
    cycle.blocks.iter().for_each(|&block| pass.rewrite(block));
    scratch.finish(function);
    true
}

/// Sends frames that are not aligned and inside the stack to an untouched copy of the loop.
fn require_stack(
    function: &mut Function,
    cycle: &Loop,
    preheader: BlockId,
    frame: &Window,
    memory: &MemoryMap,
) -> BlockId {
    let stack = memory.stack.expect("frames are only chosen where there is a stack");
    let (first, last) = frame.extent();
    let mut cursor = function.at(preheader, function[preheader].exit.place);
    let misaligned = cursor.binary_with(Binary::And, frame.root(), 3);
    let outside =
        cursor.outside(frame.root(), i64::from(stack.first) - first.min(0), i64::from(stack.last) - last.max(0));
    copy::branch_to_plain_copy(function, cycle, preheader, &[misaligned, outside])
}

struct Promotion<'a> {
    function: &'a mut Function,
    windows: &'a [Window],
    /// For each slot of each window.
    variables: Vec<Vec<Variable>>,
    frame: Option<Value>,
    memory: &'a MemoryMap,
    place: PlaceId,
}

fn checked(location: Location) -> Access {
    Access { may_fault: false, ..location.access }
}

impl Promotion<'_> {
    fn reload(&mut self, block: BlockId, windows: impl IntoIterator<Item = usize>) {
        let mut cursor = self.function.at(block, self.place);
        for window in windows {
            for (slot, &variable) in self.windows[window].slots.iter().zip(&self.variables[window]) {
                let value = cursor.push(Kind::Load(checked(slot.location)), slot.ty, &[slot.location.root]);
                cursor.push(Kind::Set(variable), slot.ty, &[value]);
            }
        }
    }

    fn write_back(&mut self, block: BlockId, windows: impl IntoIterator<Item = usize>) {
        let mut cursor = self.function.at(block, self.place);
        for window in windows.into_iter().filter(|&window| self.windows[window].defers_stores) {
            for (slot, &variable) in self.windows[window].slots.iter().zip(&self.variables[window]) {
                if slot.stores > 0 {
                    let value = cursor.push(Kind::Get(variable), slot.ty, &[]);
                    cursor.push(Kind::Store(checked(slot.location)), slot.ty, &[slot.location.root, value]);
                }
            }
        }
    }

    fn rewrite(&mut self, mut block: BlockId) {
        let exit = std::mem::take(&mut self.function[block].exit);
        for value in std::mem::take(&mut self.function[block].body) {
            self.place = self.function[value].place;
            match (self.function[value].kind, Location::of(self.function, value)) {
                (_, Some(location)) => block = self.rewrite_access(block, value, location),
                (Kind::Call(callee), _) => {
                    let all = |least: MemoryUse| 0..if callee.memory_use() >= least { self.windows.len() } else { 0 };
                    let (seen, changed) = (all(MemoryUse::Reads), all(MemoryUse::Writes));
                    self.write_back(block, seen);
                    self.function[block].body.push(value);
                    self.reload(block, changed);
                }
                _ => self.function[block].body.push(value),
            }
        }
        self.function[block].exit = exit;
    }

    /// Gives the block in which to go on.
    fn rewrite_access(&mut self, block: BlockId, value: Value, location: Location) -> BlockId {
        let is_store = matches!(self.function[value].kind, Kind::Store(_));
        for (window, variables) in self.windows.iter().zip(&self.variables) {
            let Some(index) = window.slots.iter().position(|slot| slot.location.is_same(location)) else { continue };
            let node = self.function[value].clone();
            // A slot that only cold code writes is not written back, so such a store stays.
            if is_store && !(window.defers_stores && window.slots[index].stores > 0) {
                self.function.at(block, self.place).push(Kind::Store(checked(location)), node.ty, &node.args[..2]);
            }
            let (kind, args) = if is_store {
                (Kind::Set(variables[index]), &node.args[1..2])
            } else {
                (Kind::Get(variables[index]), &[][..])
            };
            (self.function[value].kind, self.function[value].args) = (kind, args.into());
            self.function[block].body.push(value);
            return block;
        }
        let is_concerned = |window: &Window| {
            let holds_changes = window.defers_stores && window.slots.iter().any(|slot| slot.stores > 0);
            (is_store || holds_changes) && window.may_be_hit(location, self.frame, self.memory)
        };
        let concerned: Vec<usize> =
            (0..self.windows.len()).filter(|&window| is_concerned(&self.windows[window])).collect();
        if concerned.is_empty() || self.function[block].cold {
            self.through_memory(block, value, &concerned);
            return block;
        }
        self.test_then_access(block, value, location, &concerned)
    }

    fn through_memory(&mut self, block: BlockId, access: Value, windows: &[usize]) {
        self.write_back(block, windows.iter().copied());
        self.function[block].body.push(access);
        if let Kind::Store(_) = self.function[access].kind {
            self.reload(block, windows.iter().copied());
        }
    }

    fn test_then_access(&mut self, mut block: BlockId, value: Value, location: Location, windows: &[usize]) -> BlockId {
        let (hit, after) = (self.function.new_block(true), self.function.new_block(false));
        for window in windows.iter().map(|&window| &self.windows[window]) {
            let (first, last) = window.extent();
            let first = first - (i64::from(location.access.bytes) - 1);
            let mut cursor = self.function.at(block, self.place);
            let start = cursor.binary_with(Binary::Add, window.root(), first - i64::from(location.access.offset));
            let distance = cursor.binary(Binary::Sub, location.root, start);
            let hits = cursor.compare_with(Compare::BelowOrEqual, distance, last - first);
            let missed = self.function.new_block(false);
            self.function[block].exit = Exit::branch(hits, hit, missed, self.place);
            block = missed;
        }
        let node = self.function[value].clone();
        if let Kind::Store(_) = node.kind {
            let twin = self.function.node(node.kind, node.ty, &node.args, node.place);
            self.through_memory(hit, twin, windows);
            self.function[block].body.push(value);
        } else {
            self.write_back(hit, windows.iter().copied());
            self.function[after].body.push(value);
        }
        [hit, block].into_iter().for_each(|from| self.function[from].exit = Exit::jump(after, self.place));
        after
    }
}
