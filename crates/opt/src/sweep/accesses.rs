//! Keeps the history of memory for the forward sweep, and offers each access to the passes.

use std::ops::Range;

use lapidary_ir::{Effect, Flags, Op, Value};

use super::Sweep;
use super::part::Parts;
use lapidary_analysis::history::{Access, Event};

impl Sweep<'_, '_> {
    /// Notes what an instruction does to memory, unless it need not happen. A load then gives the
    /// value that stands for it, and a store gives anything.
    #[inline]
    pub(super) fn access_memory(&mut self, inst: Value) -> Option<Value> {
        let touches_memory = matches!(self.module[inst].op.effect(), Effect::Read | Effect::Write);
        if !touches_memory || !self.parts.intersects(Parts::MEMORY) {
            return None;
        }
        let event = self.history.event(self.module, &mut self.cx.memory, inst)?;
        match &event {
            _ if self.module[inst].flags.contains(Flags::DECORATED) => {}
            Event::Load(load) => {
                if let Some(value) = self.combine_load(load) {
                    self.history.push(Event::Known(Access { value: Some(value), ..*load }));
                    return Some(value);
                }
            }
            Event::Store(store @ Access { value: Some(_), .. }) if self.drops_store(store) => {
                return Some(self.module.literal(0));
            }
            _ => {}
        }
        self.history.push(event);
        None
    }

    fn drops_store(&mut self, store: &Access) -> bool {
        let removes = self.parts.contains(Parts::REMOVE_DEAD_STORES)
            && self.history.may_have_met(&store.place);
        if (removes && self.is_write_back(store))
            || (self.parts.contains(Parts::COMBINE_STORES) && self.combine_store(store))
        {
            return true;
        }
        if removes {
            self.overwrite(store);
        }
        false
    }

    pub(super) fn extent_of_loop(&self, body: &[Value], start: usize) -> Range<usize> {
        start..self.info.next_marker(body[self.info.next_marker(body[start])])
    }

    /// What stands between the history so far and the regions of the construct that this opens.
    pub(super) fn opening(&mut self, body: &[Value], position: usize) -> Option<Event> {
        let opener = body[position];
        match self.module[opener].op {
            Op::Loop => {
                let extent = self.extent_of_loop(body, position);
                self.history.loop_head(self.module, &mut self.cx.memory, body, extent)
            }
            Op::Block => None,
            _ => Some(Event::Fork),
        }
    }
}
