//! Removes a store that nothing can see, or that changes nothing.
//!
//! ```text
//! store %p, 0
//! %a = load %q          =>    store %p, %x
//! store %p, %x
//! store %q, %a
//! ```
//!
//! A store is unseen if every path from it leads to one that covers its place, past nothing that
//! may read it. A barrier, a call or an exit from the construct may.

use lapidary_ir::{Op, Value};
use smallvec::SmallVec;

use super::Sweep;
use super::combine_loads::Search;
use super::part::{Part, Parts, alone};
use lapidary_analysis::history::{Access, Event, START};
use lapidary_analysis::places::{Overlap, Place};
use lapidary_pass::{Form, Pass};

pub static PASS: Pass = Pass {
    name: "remove-dead-stores",
    summary: "Remove stores that are overwritten unseen, or write what is already there",
    requires: Form::TRUE_STORAGE_CLASSES,
    body: alone!(PART),
    ..Pass::OPTIMISATION
};

pub static PART: Part = Part(&PASS, Parts::REMOVE_DEAD_STORES);

impl Sweep<'_, '_> {
    /// Whether a store writes what its place holds, and has drawn the fuel to go.
    pub fn is_write_back(&mut self, store: &Access) -> bool {
        let (value, head) = (store.value.expect("it is plain"), self.history.head);
        if store.place.is_texel && self.lossless_channels(store.inst).is_none() {
            return false;
        }
        let (ty, mut search) = (self.module[value].ty, Search::new(self.module, store.inst));
        search.takes_relaxed = true;
        let source = self.find(&store.place, ty, head, &mut search, 0);
        source.is_some_and(|source| source.as_whole() == Some(value))
            && self.spend(&PASS, "write-back", store.inst)
    }

    /// Removes the earlier stores that this one covers.
    pub fn overwrite(&mut self, store: &Access) {
        for earlier in self.unseen_stores(&store.place) {
            if self.spend(&PASS, "overwritten", earlier) {
                self.count_operands(earlier, -1);
                self.withdraw(earlier);
            }
        }
    }

    /// The stores to a place or its parts that nothing has seen, and that must all be followed by
    /// the instruction at hand.
    pub fn unseen_stores(&self, place: &Place) -> SmallVec<[Value; 4]> {
        let mut found = SmallVec::new();
        let (events, mut link) = (&self.history.events, self.history.head);
        while link != START {
            let passed = match &events[link].0 {
                Event::Fork | Event::Loop { .. } => break,
                Event::Merge(merge) if !merge.is_closed => break,
                Event::Merge(merge)
                    if (merge.reads | merge.writes).intersects(place.object.classes) =>
                {
                    &events[merge.first..link]
                }
                _ => &events[link..=link],
            };
            if passed
                .iter()
                .any(|(event, _)| self.history.step().is_none() || self.may_see(event, place))
            {
                break;
            }
            for (event, _) in passed {
                if let Event::Store(store) = event
                    && self.module[store.inst].op != Op::Removed
                    && matches!(
                        self.history.places.overlap(place, &store.place),
                        Overlap::Same | Overlap::Around
                    )
                {
                    found.push(store.inst);
                }
            }
            link = events[link].1;
        }
        found
    }

    fn may_see(&self, event: &Event, place: &Place) -> bool {
        match event {
            Event::Load(access) | Event::Store(access @ Access { value: None, .. }) => {
                self.history.places.overlap(place, &access.place) != Overlap::Apart
            }
            &Event::Other { inst, reads, writes } => self.reaches(inst, reads | writes, place),
            _ => false,
        }
    }
}
