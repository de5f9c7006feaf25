//! Chooses the stack slots and globals that a loop should keep in registers.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use mariner_runtime::image::Address;
use rustc_hash::FxHashSet;

use super::alias::Reference;
use super::pass::Context;
use crate::guest::MemoryMap;
use crate::ir::loops::Loop;
use crate::ir::{Area, Function, Kind, MemoryUse, Type, Value};

/// Slots further apart than this may have an array between them, which a group should not cover.
const WIDEST_GAP: i32 = 24;
/// Only the busiest runs of neighbouring slots are rated, as each takes a pass over the loop.
const MOST_CLUSTERS: usize = 8;
const SPARE_REGISTERS: usize = 10;
/// An offset from a frame's base that cannot lead from the stack to another region.
const NEAR: i32 = 1 << 20;

#[derive(Clone, Copy)]
pub struct Slot {
    pub reference: Reference,
    pub ty: Type,
    pub loads: usize,
    pub stores: usize,
}

impl Slot {
    fn uses(&self) -> usize {
        self.loads + self.stores
    }
}

/// Neighbouring slots with one root, so that one compare tells whether a pointer could hit any of them.
pub struct SlotGroup {
    /// In address order.
    pub slots: Vec<Slot>,
    /// Stores wait until the loop is left. Otherwise memory is kept up to date, and loads need no test.
    pub defers_stores: bool,
}

impl SlotGroup {
    pub fn root(&self) -> Value {
        self.slots[0].reference.root
    }

    pub fn is_frame(&self) -> bool {
        !self.slots[0].reference.is_absolute
    }

    /// The offsets of its first and last byte.
    pub fn extent(&self) -> (i64, i64) {
        let (first, last) = (self.slots[0].reference.access, self.slots[self.slots.len() - 1].reference.access);
        (first.offset.into(), i64::from(last.offset) + i64::from(last.bytes) - 1)
    }

    /// Whether only a test at run time can tell that `other` misses every slot.
    /// `frame` is a root that is known to point into the stack.
    pub fn may_be_hit(&self, other: Reference, frame: Option<Value>, memory: &MemoryMap) -> bool {
        let in_stack =
            |at: Reference| memory.stack.is_none_or(|stack| stack.contains(Address(at.access.offset as u32)));
        let near_frame = Some(other.root) == frame && (-NEAR..NEAR).contains(&other.access.offset);
        match self.is_frame() {
            _ if other.root == self.root() => false,
            true => !other.is_absolute || in_stack(other),
            false => other.access.area != Area::Unnamed && !near_frame,
        }
    }
}

/// At most one group on the stack, which comes first, and one on globals.
pub fn choose(function: &Function, cycle: &Loop, context: &Context) -> Vec<SlotGroup> {
    let hot_blocks = cycle.blocks.iter().filter(|&&block| !function[block].cold);
    let hot: Vec<Value> = hot_blocks.flat_map(|&block| &function[block].body).copied().collect();
    if hot.iter().any(|&value| matches!(function[value].kind, Kind::Call(callee) if callee.is_guest_code())) {
        return Vec::new();
    }
    let by_root = candidates(function, cycle, &hot, context.memory);
    let mut groups: Vec<SlotGroup> = Vec::new();
    for absolute in [false, true] {
        let frame = groups.first().map(SlotGroup::root);
        let by_root = by_root.values().filter(|slots| slots[0].reference.is_absolute == absolute);
        // Without pointers to test, the width of a group does not matter.
        let whole = by_root.clone().map(|slots| &slots[..]);
        let clusters = by_root.flat_map(|slots| {
            slots.chunk_by(|a, b| {
                b.reference.access.offset.checked_sub(a.reference.access.offset).is_some_and(|gap| gap <= WIDEST_GAP)
            })
        });
        let mut clusters: Vec<_> = clusters.collect();
        clusters.sort_by_cached_key(|slots| Reverse(slots.iter().map(Slot::uses).sum::<usize>()));
        clusters.truncate(MOST_CLUSTERS);
        let tried = whole.map(|slots| (slots, false)).chain(clusters.into_iter().map(|slots| (slots, true)));
        let rated = tried.filter_map(|(slots, may_test)| rate(function, &hot, slots, may_test, frame, context));
        groups.extend(rated.max_by_key(|&(gain, _)| gain).map(|(_, group)| group));
    }
    groups
}

/// By root, the places that the loop only ever uses whole and that can be read early without harm.
fn candidates(function: &Function, cycle: &Loop, hot: &[Value], memory: &MemoryMap) -> BTreeMap<Value, Vec<Slot>> {
    let varying: FxHashSet<Value> = cycle.definitions(function);
    let mut slots: BTreeMap<(Value, i32), Slot> = BTreeMap::new();
    for &value in hot {
        let Some(reference) = Reference::of(function, value) else { continue };
        let (access, ty, address) = (reference.access, function[value].ty, Address(reference.access.offset as u32));
        let is_global = reference.is_named()
            && memory.is_mapped(address.0, access.bytes)
            && memory.stack.is_none_or(|stack| !stack.contains(address));
        let is_local = access.area == Area::Frame
            && memory.stack.is_some()
            && !reference.is_absolute
            && !varying.contains(&reference.root)
            && (-NEAR..NEAR).contains(&access.offset);
        if (is_global || is_local) && u32::from(access.bytes) * 8 == ty.bits() {
            let slot =
                slots.entry((reference.root, access.offset)).or_insert(Slot { reference, ty, loads: 0, stores: 0 });
            *(if matches!(function[value].kind, Kind::Load(_)) { &mut slot.loads } else { &mut slot.stores }) += 1;
        }
    }
    for value in cycle.nodes(function) {
        if let Some(used) = Reference::of(function, value) {
            let fits = |slot: &Slot| used.is_same(slot.reference) && function[value].ty == slot.ty;
            for key in (-7..8).map(|distance| (used.root, used.access.offset.wrapping_add(distance))) {
                if slots.get(&key).is_some_and(|slot| slot.reference.may_overlap(used) && !fits(slot)) {
                    slots.remove(&key);
                }
            }
        }
    }
    let mut by_root: BTreeMap<Value, Vec<Slot>> = BTreeMap::new();
    slots.into_values().for_each(|slot| by_root.entry(slot.reference.root).or_default().push(slot));
    by_root
}

/// The group on `slots` and how many accesses it saves, if that outweighs the tests that it needs.
fn rate(
    function: &Function,
    hot: &[Value],
    slots: &[Slot],
    may_test: bool,
    frame: Option<Value>,
    context: &Context,
) -> Option<(usize, SlotGroup)> {
    let mut busiest = slots.to_vec();
    // A slot that is only written takes a register until the loop ends. With none to spare, the store is cheaper.
    busiest.retain(|slot| slot.loads > 0 || slots.len() <= SPARE_REGISTERS);
    busiest.sort_by_key(|slot| Reverse(slot.uses()));
    busiest.truncate(context.limits.promoted_slots.max(1));
    busiest.sort_by_key(|slot| slot.reference.access.offset);
    busiest.first()?;
    let mut group = SlotGroup { slots: busiest, defers_stores: false };
    let (mut readers, mut writers) = (0, 0);
    for &value in hot {
        let hits = Reference::of(function, value).is_some_and(|other| group.may_be_hit(other, frame, context.memory));
        match function[value].kind {
            Kind::Load(_) if hits => readers += 1,
            Kind::Store(_) if hits => writers += 1,
            Kind::Call(callee) if callee.memory_use() == MemoryUse::Reads => readers += slots.len(),
            Kind::Call(callee) if callee.memory_use() == MemoryUse::Writes => return None,
            _ => {}
        }
    }
    let loads: usize = group.slots.iter().map(|slot| slot.loads).sum();
    let stores: usize = group.slots.iter().map(|slot| slot.stores).sum();
    group.defers_stores = stores >= 2 * readers;
    let tests = writers + if group.defers_stores && stores > 0 { readers } else { 0 };
    // A slot that the loop both reads and writes also puts a trip through memory on the critical path.
    let carried = group.slots.iter().filter(|slot| slot.loads > 0 && slot.stores > 0).count();
    let saved = loads + 4 * carried + if group.defers_stores { stores } else { 0 };
    (saved > 2 * tests && (may_test || tests == 0)).then(|| (saved - 2 * tests, group))
}
