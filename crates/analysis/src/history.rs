//! What has happened to writable memory on the way to a point of the forward sweep.
//!
//! Each event names the one before it, so the events that dominate a point are a chain, and a
//! branch costs no copy: it starts from the same link. Where paths meet, one [`Merge`] stands for
//! all that happened in the construct, and knows the chain of each edge.

use std::cell::Cell;
use std::ops::Range;

use lapidary_ir::{Effect, Module, Op, Value};
use rustc_hash::FxHashMap;

use crate::effects::ordered_by_atomic;
use crate::memory::{AliasClasses, Memory};
use crate::places::{Place, Places};
use crate::scopes::ScopeId;

/// An event, and with it the chain that it ends.
pub type EventId = usize;

/// The function's entry, of which nothing is known.
pub const START: EventId = 0;

/// Walks through the history draw on one budget, which keeps the sweep linear. Each event adds
/// to it, up to a limit.
const STEPS_PER_EVENT: u32 = 64;
pub const MAX_STEPS: u32 = 4096;

#[derive(Clone, Copy)]
pub struct Access {
    pub inst: Value,
    pub place: Place,
    /// What the place then holds. An access that must happen as written tells nothing.
    pub value: Option<Value>,
}

#[derive(Clone)]
pub enum Event {
    /// Control may go elsewhere from here, so what follows need not happen.
    Fork,
    Load(Access),
    /// A load that needed no look at memory.
    Known(Access),
    /// With no value it may read the place too, as an atomic does.
    Store(Access),
    /// A call, a barrier or the like.
    Other {
        inst: Value,
        reads: AliasClasses,
        writes: AliasClasses,
    },
    /// The head of a loop. Its writes are this range of [`History::ahead`].
    Loop {
        writes: AliasClasses,
        ahead: Range<usize>,
    },
    Merge(Merge),
}

#[derive(Clone)]
pub struct Merge {
    /// The first event of the construct. Its last comes just before this one.
    pub first: EventId,
    pub reads: AliasClasses,
    pub writes: AliasClasses,
    /// Whether every path into the construct gets here.
    pub is_closed: bool,
    /// The marker that places the label, and the scope that starts there.
    pub marker: Option<(Value, ScopeId)>,
    /// A range of [`History::edges`].
    pub edges: Range<usize>,
}

/// What is kept for a construct while it is open.
#[derive(Clone, Copy, Default)]
pub struct OpenConstruct {
    before: EventId,
    /// The link that each of its regions starts from.
    entry: EventId,
    first: EventId,
    reads: AliasClasses,
    writes: AliasClasses,
    /// How many constructs stay open at its furthest exit.
    furthest: usize,
}

#[derive(Default)]
pub struct History {
    pub places: Places,
    /// Each event with the link before it.
    pub events: Vec<(Event, EventId)>,
    pub head: EventId,
    /// How many more events walks may look at.
    pub budget: Cell<u32>,
    /// The writes of loops, found before they are met, with their positions in the old body.
    pub ahead: Vec<(Event, usize)>,
    /// The positions at which those loops read shared memory.
    polls: Vec<usize>,
    scanned_to: usize,
    pub edges: Vec<(Value, EventId)>,
    at_edge: FxHashMap<Value, EventId>,
    spans: Vec<OpenConstruct>,
    /// A Bloom filter of the places met, and of those around them. It spares most walks.
    seen: Vec<u64>,
}

impl History {
    pub fn start_function(&mut self, instructions: usize) {
        self.places.clear();
        self.events.clear();
        self.events.reserve(instructions / 8);
        self.events.push((Event::Fork, START));
        self.ahead.clear();
        self.polls.clear();
        self.edges.clear();
        self.at_edge.clear();
        self.seen.clear();
        self.seen.resize((instructions / 4).next_power_of_two(), 0);
        (self.head, self.scanned_to, self.budget) = (START, 0, MAX_STEPS.into());
    }

    /// Pays for a walk to look at one more event, if the budget lasts.
    #[inline]
    pub fn step(&self) -> Option<()> {
        self.budget.get().checked_sub(1).map(|rest| self.budget.set(rest))
    }

    /// What an instruction that touches writable memory does to it.
    #[inline]
    pub fn event(&mut self, module: &Module, memory: &mut Memory, inst: Value) -> Option<Event> {
        let op = module[inst].op;
        let is_load = matches!(op, Op::Load | Op::ImageRead | Op::Fetch);
        let is_plain_atomic = op.is_atomic() && ordered_by_atomic(module, inst).is_empty();
        if !(is_load || is_plain_atomic || matches!(op, Op::Store | Op::ImageWrite)) {
            let effects = memory.effects(module, inst);
            let (reads, writes) = (effects.reads, effects.writes);
            return (!(reads | writes).is_empty()).then_some(Event::Other { inst, reads, writes });
        }
        let object = memory.accessed(module, inst);
        if object.classes.is_empty() {
            return None;
        }
        let value = match op {
            _ if is_plain_atomic || object.is_observable() => None,
            Op::Store => Some(module.operands(inst)[1]),
            Op::ImageWrite => module.tex(inst)?[lapidary_ir::TexOperand::Texel],
            _ => Some(inst),
        };
        let access = Access { inst, place: self.places.of(module, inst, object), value };
        Some(if is_load { Event::Load(access) } else { Event::Store(access) })
    }

    pub fn push(&mut self, event: Event) {
        let none = AliasClasses::empty();
        let (reads, writes) = match &event {
            Event::Load(access) => (access.place.object.classes, none),
            Event::Store(Access { place, value, .. }) => {
                (if value.is_some() { none } else { place.object.classes }, place.object.classes)
            }
            &Event::Other { reads, writes, .. } => (reads, writes),
            Event::Merge(merge) => (merge.reads, merge.writes),
            Event::Fork | Event::Loop { .. } if self.head == START => return,
            Event::Fork | Event::Loop { .. } | Event::Known(_) => (none, none),
        };
        if let Event::Load(access) | Event::Known(access) | Event::Store(access) = &event {
            let mut last = None;
            for hash in self.places.hashes(&access.place) {
                last.replace(hash).into_iter().for_each(|around| set(&mut self.seen, !around));
            }
            last.into_iter().for_each(|own| set(&mut self.seen, own));
        }
        if let Some(span) = self.spans.last_mut() {
            span.reads |= reads;
            span.writes |= writes;
        }
        self.budget.update(|it| (it + STEPS_PER_EVENT).min(MAX_STEPS));
        self.events.push((event, self.head));
        self.head = self.events.len() - 1;
    }

    /// False if no access so far was to this place, a part of it, or something around it.
    #[inline]
    pub fn may_have_met(&self, place: &Place) -> bool {
        let mut own = 0;
        self.places.hashes(place).inspect(|&hash| own = hash).any(|hash| has(&self.seen, hash))
            || has(&self.seen, !own)
    }

    /// Enters a construct. `start` stands between what came before and each of its regions.
    pub fn open(&mut self, start: Option<Event>) {
        let before = self.head;
        start.into_iter().for_each(|event| self.push(event));
        let (entry, first) = (self.head, self.events.len());
        self.spans.push(OpenConstruct {
            before,
            entry,
            first,
            furthest: usize::MAX,
            ..OpenConstruct::default()
        });
    }

    /// The event for the head of the loop that takes these positions of the old body.
    pub fn loop_head(
        &mut self,
        module: &Module,
        memory: &mut Memory,
        body: &[Value],
        positions: Range<usize>,
    ) -> Option<Event> {
        if self.head == START {
            return None;
        }
        let first = positions.start.max(self.scanned_to).min(positions.end);
        for (position, &inst) in (first..).zip(&body[first..positions.end]) {
            if module[inst].op.effect() == Effect::Write
                && let Some(event) = self.event(module, memory, inst)
            {
                self.ahead.push((event, position));
            }
            if matches!(module[inst].op, Op::Load | Op::Call)
                && memory.effects(module, inst).reads.contains(AliasClasses::SHARED)
            {
                self.polls.push(position);
            }
        }
        self.scanned_to = self.scanned_to.max(positions.end);
        let [start, end] = [positions.start, positions.end]
            .map(|position| self.ahead.partition_point(|write| write.1 < position));
        let writes = self.ahead[start..end].iter().map(|(event, _)| match event {
            Event::Store(access) => access.place.object.classes,
            Event::Other { writes, .. } => *writes,
            _ => AliasClasses::empty(),
        });
        Some(Event::Loop { writes: writes.collect(), ahead: start..end })
    }

    /// Notes that the loop which has just been opened, and takes these positions, may wait for
    /// another invocation if it reads shared memory. That is coherent, so such a wait needs no
    /// barrier, and nothing that is known of the memory holds across it.
    pub fn note_wait(&mut self, opener: Value, positions: Range<usize>) {
        let first = self.polls.partition_point(|&poll| poll < positions.start);
        if self.polls.get(first).is_some_and(|poll| positions.contains(poll)) {
            self.push(Event::Other {
                inst: opener,
                reads: AliasClasses::SHARED,
                writes: AliasClasses::SHARED,
            });
        }
    }

    /// Notes an exit, at whose label `depth` constructs are still open, its own among them.
    pub fn exit(&mut self, inst: Value, depth: usize, is_conditional: bool) {
        if let Some(span) = self.spans.last_mut() {
            span.furthest = span.furthest.min(depth);
        }
        if self.head != START {
            self.at_edge.insert(inst, self.head);
        }
        if is_conditional {
            self.push(Event::Fork);
        }
    }

    /// Starts a region that only the construct's opener leads to.
    pub fn divide(&mut self) {
        self.head = self.spans[self.spans.len() - 1].entry;
    }

    /// Goes on from the one edge that leads here.
    pub fn follow(&mut self, edge: Value) {
        self.head = self.at_edge.get(&edge).copied().unwrap_or(START);
    }

    /// Starts a region that earlier ones of its construct lead to.
    pub fn join(&mut self) -> Option<EventId> {
        let span = self.spans[self.spans.len() - 1];
        self.merge(span, span.entry, false)
    }

    /// Leaves a construct.
    pub fn close(&mut self) -> Option<EventId> {
        let span = self.spans.pop().expect("the body verifies");
        let is_closed = span.furthest > self.spans.len();
        if let Some(outer) = self.spans.last_mut() {
            outer.furthest = outer.furthest.min(span.furthest);
        }
        self.merge(span, span.before, is_closed)
    }

    /// Gives the [`Merge`], if anything happened to need one.
    fn merge(&mut self, span: OpenConstruct, before: EventId, is_closed: bool) -> Option<EventId> {
        let OpenConstruct { first, reads, writes, .. } = span;
        self.head = before;
        if !(reads | writes).is_empty() {
            let edges = 0..0;
            self.push(Event::Merge(Merge { first, reads, writes, is_closed, marker: None, edges }));
            return Some(self.head);
        } else if !is_closed {
            self.push(Event::Fork);
        }
        None
    }

    /// Tells a merge which edges lead to its label.
    pub fn place_label(
        &mut self,
        merge: Option<EventId>,
        marker: Value,
        scope: ScopeId,
        edges: &[Value],
    ) {
        if let Some((Event::Merge(merge), _)) = merge.map(|link| &mut self.events[link]) {
            let start = self.edges.len();
            let link = |edge| self.at_edge.get(edge).copied().unwrap_or(START);
            self.edges.extend(edges.iter().map(|edge| (*edge, link(edge))));
            (merge.marker, merge.edges) = (Some((marker, scope)), start..self.edges.len());
        }
    }
}

fn set(filter: &mut [u64], hash: u64) {
    let (word, bits) = slot(filter, hash);
    filter[word] |= bits;
}

fn has(filter: &[u64], hash: u64) -> bool {
    let (word, bits) = slot(filter, hash);
    filter[word] & bits == bits
}

/// The word of a Bloom filter for a hash, and its three bits there. The hashes of neighbouring
/// elements differ by a constant, so they are mixed again, or whole runs of them would collide.
fn slot(filter: &[u64], hash: u64) -> (usize, u64) {
    let mixed = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = [58, 52, 46].map(|shift| 1 << (mixed >> shift & 63));
    ((mixed >> 22) as usize & (filter.len() - 1), bits[0] | bits[1] | bits[2])
}

#[cfg(test)]
mod tests {
    use super::{has, set};

    #[test]
    fn evenly_spaced_hashes_seldom_collide() {
        for stride in [1, 1 << 26, 1 << 40, 0xf135_7aea_2e62_a9c5u64] {
            let mut filter = vec![0; 8192];
            let collides = |&index: &u64| {
                let hash = index.wrapping_mul(stride);
                let was_there = has(&filter, hash);
                set(&mut filter, hash);
                assert!(has(&filter, hash));
                was_there
            };
            let collisions = (0..10_000).filter(collides).count();
            assert!(collisions < 20, "{collisions} at a stride of {stride}");
        }
    }
}
