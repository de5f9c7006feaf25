//! Chooses the stack slots and globals that a loop should keep in registers.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use mariner_runtime::image::Address;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::MemoryMap;
use crate::ir::cfg::Cfg;
use crate::ir::loops::Loop;
use crate::ir::{Access, Area, Function, Kind, MemoryUse, Type, Value};
use crate::optimise::alias::Reference;
use crate::optimise::pass::Context;

/// Slots further apart than this may have an array between them, which a group should not cover.
const WIDEST_GAP: u32 = 24;
/// Only the busiest runs of neighbouring slots are rated, as each takes a pass over the loop.
const MOST_CLUSTERS: usize = 8;
const SPARE_REGISTERS: usize = 10;
/// How many words of a frame, or globals, one loop keeps in registers.
const MOST_SLOTS: usize = 32;
/// How many stores of temporaries a loop's exits may hold in all. Past that, the loops inside it are taken instead.
const MOST_WRITTEN_BACK: usize = 2000;
/// Larger offsets from a frame's base are not taken to be in the frame.
const NEAR: i32 = 1 << 20;

#[derive(Clone, Copy)]
pub struct Slot {
    pub reference: Reference,
    pub ty: Type,
    pub loads: usize,
    pub stores: usize,
    /// With those in cold blocks.
    accesses: usize,
}

impl Slot {
    fn uses(&self) -> usize {
        self.loads + self.stores
    }

    fn is_temporary(&self) -> bool {
        (self.stores, self.accesses) == (1, 1)
    }
}

/// Neighbouring slots with one root, so that one compare tells whether a pointer could hit any of them.
pub struct SlotGroup {
    pub slots: Vec<Slot>,
    /// Words that the loop stores in one place and never loads. They take no register.
    pub temporaries: Vec<Slot>,
    /// Stores wait until the loop is left. Otherwise memory is kept up to date, and loads need no test.
    pub defers_stores: bool,
}

impl SlotGroup {
    fn of(slots: &[Slot], takes_temporaries: bool) -> Option<Self> {
        // A slot that is only written takes a register until the loop ends. With none to spare, the store is cheaper.
        let (mut busiest, mut temporaries): (Vec<Slot>, Vec<Slot>) =
            slots.iter().partition(|slot| slot.loads > 0 || slots.len() <= SPARE_REGISTERS);
        temporaries.retain(|slot| takes_temporaries && slot.is_temporary());
        busiest.sort_by_key(|slot| Reverse(slot.uses()));
        busiest.truncate(MOST_SLOTS);
        busiest.sort_by_key(|slot| slot.reference.access.offset);
        Some(Self { slots: busiest, temporaries, defers_stores: false }).filter(|it| it.references().next().is_some())
    }

    fn references(&self) -> impl Iterator<Item = Reference> {
        self.slots.iter().chain(&self.temporaries).map(|slot| slot.reference)
    }

    pub fn root(&self) -> Value {
        self.references().next().expect("a group has a word").root
    }

    pub fn is_frame(&self) -> bool {
        self.references().next().is_some_and(|first| !first.is_absolute)
    }

    /// Whether memory may be out of date while the loop runs.
    pub fn holds_changes(&self) -> bool {
        !self.temporaries.is_empty() || (self.defers_stores && self.slots.iter().any(|slot| slot.stores > 0))
    }

    /// The offsets of its first and last byte.
    pub fn extent(&self) -> (i64, i64) {
        extent(self.references())
    }

    /// Whether only a test at run time can tell that `other` misses every slot.
    /// `frame` is a root that is known to point into the stack.
    pub fn may_be_hit(&self, other: Reference, frame: Option<Value>, memory: &MemoryMap) -> bool {
        let near_frame = frame.is_some_and(|frame| is_near(other, frame));
        match self.is_frame() {
            _ if other.root == self.root() => false,
            true => !other.is_absolute || is_in_stack(other, memory),
            false => other.access.area != Area::Unnamed && !near_frame,
        }
    }
}

pub fn is_near(reference: Reference, frame: Value) -> bool {
    reference.root == frame && (-NEAR..NEAR).contains(&reference.access.offset)
}

/// Whether any byte of an absolute reference is.
fn is_in_stack(Reference { access, .. }: Reference, memory: &MemoryMap) -> bool {
    let ends = [0, i32::from(access.bytes) - 1].map(|byte| Address(access.offset as u32).offset(byte));
    memory.stack.is_some_and(|stack| ends.into_iter().any(|end| stack.contains(end)))
}

/// The offsets of the first and the last byte.
pub fn extent(references: impl Iterator<Item = Reference>) -> (i64, i64) {
    references.map(|it| it.access).fold((i64::MAX, i64::MIN), |(first, last), Access { offset, bytes, .. }| {
        (first.min(offset.into()), last.max(i64::from(offset) + i64::from(bytes) - 1))
    })
}

/// The words that a function names by a root and an offset, in clusters that no array can lie inside.
pub struct Clusters(FxHashMap<(Value, i32), usize>);

impl Clusters {
    pub fn of(function: &Function) -> Self {
        let nodes = Cfg::new(function).order.into_iter().flat_map(|block| &function[block].body);
        let references = nodes.filter_map(|&value| Reference::of(function, value));
        let mut words: Vec<_> = references.map(|it| (it.root, it.access.offset)).collect();
        words.sort_unstable();
        let clusters = words.chunk_by(|a, b| a.0 == b.0 && b.1.abs_diff(a.1) <= WIDEST_GAP).enumerate();
        Self(clusters.flat_map(|(number, words)| words.iter().map(move |&word| (word, number))).collect())
    }

    fn cluster(&self, slot: &Slot) -> usize {
        self.0[&(slot.reference.root, slot.reference.access.offset)]
    }
}

/// At most one group on the stack, which comes first, and one on globals.
pub fn choose(function: &Function, cycle: &Loop, words: &Clusters, context: &Context) -> Vec<SlotGroup> {
    let hot_blocks = cycle.blocks.iter().filter(|&&block| !function[block].cold);
    let hot: Vec<Value> = hot_blocks.flat_map(|&block| &function[block].body).copied().collect();
    if hot.iter().any(|&value| matches!(function[value].kind, Kind::Call(callee) if callee.is_guest_code())) {
        return Vec::new();
    }
    let by_root = candidates(function, cycle, &hot, context.memory);
    // Each way out of the loop gets code to write the temporaries back, and a pointer or a service may be one.
    let is_slot = |it: Reference| by_root.contains_key(&it.root);
    let may_leave = |&value: &Value| match function[value].kind {
        Kind::Call(_) => true,
        _ => Reference::of(function, value).is_some_and(|it| !is_slot(it)),
    };
    let ways_out = cycle.exits(function).len() + cycle.nodes(function).filter(may_leave).count();
    let temporaries = by_root.values().flatten().filter(|slot| slot.is_temporary()).count();
    let takes_temporaries = temporaries * ways_out <= MOST_WRITTEN_BACK;
    if !takes_temporaries && !cycle.innermost {
        return Vec::new();
    }
    let mut groups: Vec<SlotGroup> = Vec::new();
    for absolute in [false, true] {
        let frame = groups.first().map(SlotGroup::root);
        // A constant address in the stack could be one of the frame's.
        let is_apart = |slot: &Slot| !absolute || frame.is_none() || !is_in_stack(slot.reference, context.memory);
        let by_root = by_root.values().filter(|slots| slots[0].reference.is_absolute == absolute);
        let by_root: Vec<Vec<Slot>> = by_root.map(|slots| slots.iter().copied().filter(is_apart).collect()).collect();
        // Without pointers to test, the width of a group does not matter.
        let whole = by_root.iter().map(|slots| &slots[..]);
        let clusters = by_root.iter().flat_map(|slots| slots.chunk_by(|a, b| words.cluster(a) == words.cluster(b)));
        let mut clusters: Vec<_> = clusters.collect();
        clusters.sort_by_cached_key(|slots| Reverse(slots.iter().map(Slot::uses).sum::<usize>()));
        clusters.truncate(MOST_CLUSTERS);
        let tried = whole.map(|slots| (slots, false)).chain(clusters.into_iter().map(|slots| (slots, true)));
        let rated = tried.filter_map(|(slots, may_test)| {
            rate(function, &hot, SlotGroup::of(slots, takes_temporaries)?, may_test, frame, context)
        });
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
        let is_global = reference.is_named() && memory.is_mapped(address.0, access.bytes);
        let is_local = access.area == Area::Frame
            && memory.stack.is_some()
            && !reference.is_absolute
            && !varying.contains(&reference.root)
            && is_near(reference, reference.root);
        if (is_global || is_local) && u32::from(access.bytes) * 8 == ty.bits() {
            let slot = slots.entry((reference.root, access.offset)).or_insert(Slot {
                reference,
                ty,
                loads: 0,
                stores: 0,
                accesses: 0,
            });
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
            slots.entry((used.root, used.access.offset)).and_modify(|slot| slot.accesses += 1);
        }
    }
    let mut by_root: BTreeMap<Value, Vec<Slot>> = BTreeMap::new();
    slots.into_values().for_each(|slot| by_root.entry(slot.reference.root).or_default().push(slot));
    by_root
}

/// The group and how many accesses it saves, if that outweighs the tests that it needs.
fn rate(
    function: &Function,
    hot: &[Value],
    mut group: SlotGroup,
    may_test: bool,
    frame: Option<Value>,
    context: &Context,
) -> Option<(usize, SlotGroup)> {
    let (mut readers, mut writers) = (0, 0);
    for &value in hot {
        let hits = Reference::of(function, value).is_some_and(|other| group.may_be_hit(other, frame, context.memory));
        match function[value].kind {
            Kind::Load(_) if hits => readers += 1,
            Kind::Store(_) if hits => writers += 1,
            Kind::Call(callee) if callee.memory_use() == MemoryUse::Reads => readers += group.slots.len(),
            Kind::Call(callee) if callee.memory_use() == MemoryUse::Writes => return None,
            _ => {}
        }
    }
    let loads: usize = group.slots.iter().map(|slot| slot.loads).sum();
    let stores = group.slots.iter().map(|slot| slot.stores).sum::<usize>() + group.temporaries.len();
    group.defers_stores = stores >= 2 * readers && !context.memory.is_seen_at_traps;
    if !group.defers_stores || stores == 0 {
        group.temporaries.clear();
    }
    let tests = writers + if group.defers_stores && stores > 0 { readers } else { 0 };
    // A slot that the loop both reads and writes also puts a trip through memory on the critical path, and a
    // host makes about half as many stores in a cycle as loads.
    let carried = group.slots.iter().filter(|slot| slot.loads > 0 && slot.stores > 0).count();
    let saved = loads + 4 * carried + if group.defers_stores { 2 * stores } else { 0 };
    (saved > 2 * tests && (may_test || tests == 0)).then(|| (saved - 2 * tests, group))
}
