//! Gives a load the value that an earlier access of the same place had.
//!
//! ```text
//! %a = load %p                %a = load %p
//! store @shared, %x     =>    store @shared, %x
//! %b = load %p                %c = iadd %a, %a
//! %c = iadd %a, %b
//! ```
//!
//! It walks back through the [history](lapidary_analysis::history) until something may have written
//! the place. The value may be a part of a wider access, be put together from narrower ones, or come
//! from each edge of a merge. Whether a store's value will do is for `forward-stores` to say.

use lapidary_ir::{Flags, Module, Op, TexFlags, Type, TypeKind, Value};
use smallvec::SmallVec;

use super::Sweep;
use super::forward_stores;
use super::part::{Part, Parts, alone};
use lapidary_analysis::addresses::root;
use lapidary_analysis::history::{Access, Event, EventId, MAX_STEPS, Merge, START};
use lapidary_analysis::memory::AliasClasses;
use lapidary_analysis::places::{Overlap, Place};
use lapidary_options::Level;
use lapidary_pass::{Form, Pass};
use lapidary_pass::{KeptLoad, Obstacle};

pub static PASS: Pass = Pass {
    name: "combine-loads",
    summary: "Load each place of a buffer, shared memory or an image once",
    requires: Form::TRUE_STORAGE_CLASSES,
    body: alone!(PART),
    ..Pass::OPTIMISATION
};

pub static PART: Part = Part(&PASS, Parts::COMBINE_LOADS);

/// How many merges, or levels of members, a value may be put together through.
const MAX_DEPTH: u32 = 6;
const MAX_MEMBERS: u32 = 16;

/// Where the value of a place can be had.
pub enum Source {
    Whole(Value),
    /// A member of a value.
    Part(Value, SmallVec<[u32; 4]>),
    /// What an image write left of its texel.
    Texel(Value),
    Members(Vec<Source>),
    /// One for each edge of a merge.
    Edges(EventId, Vec<Source>),
}

/// One load's walk, with all that branch from it.
pub struct Search {
    /// The access that asks.
    pub inst: Value,
    /// Whether loads may serve, and whether stores may.
    parts: Parts,
    /// Whether a relaxed load may serve.
    pub takes_relaxed: bool,
    used_store: bool,
    /// Whether it met an access to a part of the place.
    met_part: bool,
    /// The first write that was in the way.
    blocker: Option<Value>,
    /// Go past such writes, to learn whether there would have been anything to find.
    is_dry: bool,
}

impl Search {
    pub fn new(module: &Module, inst: Value) -> Self {
        Self {
            inst,
            parts: Parts::all(),
            takes_relaxed: !module.precision(inst).is_empty(),
            used_store: false,
            met_part: false,
            blocker: None,
            is_dry: false,
        }
    }

    fn blocked_by(&mut self, inst: Value) -> Option<()> {
        self.blocker.get_or_insert(inst);
        self.is_dry.then_some(())
    }
}

impl Sweep<'_, '_> {
    /// The value that can stand for a load.
    pub fn combine_load(&mut self, load: &Access) -> Option<Value> {
        let (inst, ty) = (load.inst, self.module[load.inst].ty);
        if !self.history.may_have_met(&load.place) {
            return None;
        }
        let mut search = Search { parts: self.parts, ..Search::new(self.module, inst) };
        let source = load.value.and_then(|_| self.assemble(&load.place, ty, &mut search, 0));
        let Some(source) = source else {
            if self.cx.is_recording {
                self.remark(load, search);
            }
            return None;
        };
        let name = match source {
            Source::Whole(_) | Source::Texel(_) => "reuse",
            Source::Part(..) => "part",
            Source::Members(_) => "assemble",
            Source::Edges(..) => "merge",
        };
        let pass = if search.used_store { &forward_stores::PASS } else { &PASS };
        self.spend(pass, name, inst).then(|| self.realise(source, ty, inst))
    }

    /// Finds a place's value whole, or failing that member by member.
    fn assemble(
        &mut self,
        place: &Place,
        ty: Type,
        search: &mut Search,
        depth: u32,
    ) -> Option<Source> {
        search.met_part = false;
        if let Some(source) = self.find(place, ty, self.history.head, search, 0) {
            return Some(source);
        }
        let count = self.module.member_count(ty).filter(|&count| count <= MAX_MEMBERS)?;
        if !search.met_part || depth == MAX_DEPTH || !self.cx.is_selectable(self.module, ty) {
            return None;
        }
        // The extracts of lanes end as one shuffle. Any others would cost more than the load.
        let is_vector = matches!(self.module.types[ty], TypeKind::Vector { .. });
        let members = (0..count).map(|index| {
            let member = self.history.places.member(place, index);
            let ty = self.module.types.signless(self.module.types.member(ty, index)?);
            let source = self.assemble(&member, ty, search, depth + 1)?;
            (is_vector || !matches!(source, Source::Part(..))).then_some(source)
        });
        members.collect::<Option<_>>().map(Source::Members)
    }

    /// Walks back from a link. At a `depth` above 0 that is an edge's, where nothing can be built.
    pub fn find(
        &self,
        place: &Place,
        ty: Type,
        mut link: EventId,
        search: &mut Search,
        depth: u32,
    ) -> Option<Source> {
        while link != START {
            self.history.step()?;
            let (event, before) = &self.history.events[link];
            match event {
                Event::Fork => {}
                Event::Load(access) | Event::Known(access) | Event::Store(access) => {
                    let overlap = self.history.places.overlap(place, &access.place);
                    search.met_part |= overlap == Overlap::Around;
                    let is_store = matches!(event, Event::Store(_));
                    if matches!(overlap, Overlap::Same | Overlap::Within)
                        && let Some(source) = self.offer(access, is_store, place, ty, search)
                        && (depth == 0 || matches!(source, Source::Whole(_)))
                        && (depth > 0
                            || access.value.is_some_and(|it| self.sees(self.module.resolved(it))))
                    {
                        search.used_store |= is_store;
                        return Some(source);
                    } else if is_store && overlap != Overlap::Apart {
                        search.blocked_by(access.inst)?;
                    }
                }
                Event::Other { .. } => self.pass(event, place, search)?,
                Event::Loop { writes, ahead } if writes.intersects(place.object.classes) => {
                    let writes = self.history.ahead[ahead.clone()].iter();
                    writes.into_iter().try_for_each(|write| self.pass(&write.0, place, search))?;
                }
                Event::Loop { .. } => {}
                Event::Merge(merge)
                    if (merge.reads | merge.writes).intersects(place.object.classes) =>
                {
                    return self.find_across(link, merge, place, ty, search, depth);
                }
                Event::Merge(_) => {}
            }
            link = *before;
        }
        None
    }

    /// Goes past an event, unless it may write the place.
    fn pass(&self, event: &Event, place: &Place, search: &mut Search) -> Option<()> {
        self.history.step()?;
        match *event {
            Event::Store(ref store) => match self.history.places.overlap(place, &store.place) {
                Overlap::Apart => Some(()),
                overlap => {
                    search.met_part |= overlap == Overlap::Around;
                    search.blocked_by(store.inst)
                }
            },
            Event::Other { inst, writes, .. } if self.reaches(inst, writes, place) => {
                search.blocked_by(inst)
            }
            _ => Some(()),
        }
    }

    /// Whether a call or the like, which touches these classes, can get at a place.
    pub fn reaches(&self, inst: Value, classes: AliasClasses, place: &Place) -> bool {
        let (module, local) = (&*self.module, place.object.root);
        let may_lead_there = |&operand: &Value| {
            let ty = module[module.resolved(operand)].ty;
            let holds_pointer = |ty| module.types.holds(ty).contains(lapidary_ir::Holds::HANDLE);
            match module.types.pointee(ty) {
                Some(pointee) if !holds_pointer(pointee) => {
                    let root = root(module, operand);
                    root == local || !matches!(module[root].op, Op::Local | Op::Global)
                }
                _ => holds_pointer(ty),
            }
        };
        classes.intersects(place.object.classes)
            && (module[local].op != Op::Local
                || place.object.classes != AliasClasses::LOCAL
                || module.operands(inst).iter().any(may_lead_there))
    }

    /// Looks before a construct that leaves the place alone, or else along each of its edges.
    fn find_across(
        &self,
        link: EventId,
        merge: &Merge,
        place: &Place,
        ty: Type,
        search: &mut Search,
        depth: u32,
    ) -> Option<Source> {
        let mut inside = self.history.events[merge.first..link].iter();
        let is_untouched = !merge.writes.intersects(place.object.classes)
            || inside.all(|(event, _)| self.pass(event, place, search).is_some());
        let before = self.history.events[link].1;
        if is_untouched && let Some(source) = self.find(place, ty, before, search, depth) {
            return Some(source);
        }
        // A pass may have taken the construct apart since.
        let (marker, _) = merge.marker.filter(|it| self.module[it.0].op != Op::Removed)?;
        let label = self.module.edge(marker).map_or(self.module.operands(marker)[0], |it| it.0);
        let edges = &self.history.edges[merge.edges.clone()];
        let stands = |edge| self.module.edge(edge).is_some_and(|it| it.0 == label);
        if depth == MAX_DEPTH
            || edges.is_empty()
            || !edges.iter().all(|edge| stands(edge.0))
            || !self.cx.is_selectable(self.module, ty)
        {
            return None;
        }
        let sources = edges.iter().map(|edge| self.find(place, ty, edge.1, search, depth + 1));
        let sources: Vec<_> = sources.collect::<Option<_>>()?;
        let common = sources.iter().map(Source::as_whole).reduce(|a, b| a.filter(|_| a == b))?;
        match common {
            Some(value) if self.sees(value) => Some(Source::Whole(value)),
            // A phi is longer than a load.
            None if self.cx.mode.level == Level::Size => None,
            _ => Some(Source::Edges(link, sources)),
        }
    }

    /// What an earlier access of the place, or of one around it, has for a load.
    fn offer(
        &self,
        access: &Access,
        is_store: bool,
        place: &Place,
        ty: Type,
        search: &Search,
    ) -> Option<Source> {
        let (module, value) = (&*self.module, self.module.resolved(access.value?));
        let is_allowed = match is_store {
            true => search.parts.contains(Parts::FORWARD_STORES) && self.may_forward(access),
            // A relaxed load may have kept only 16 bits of what the place holds.
            false => {
                search.parts.contains(Parts::COMBINE_LOADS)
                    && (search.takes_relaxed || module.precision(access.inst).is_empty())
            }
        };
        // A conversion that names its rounding may only be stored.
        if !is_allowed || module[value].flags.contains(Flags::DECORATED) {
            return None;
        } else if place.is_texel && is_store {
            return self.stored_texel(search.inst, value, ty);
        } else if place.is_texel {
            let extension = |inst| {
                module
                    .tex(inst)
                    .map(|it| it.flags & (TexFlags::SIGN_EXTEND | TexFlags::ZERO_EXTEND))
            };
            // A load that was served is gone, so the format must make its flags not matter.
            let is_alike = extension(access.inst) == extension(search.inst)
                || self.lossless_channels(search.inst).is_some();
            return (is_alike && module[value].ty == ty).then_some(Source::Whole(value));
        }
        let path = self.history.places.path(&access.place, place)?;
        if path.is_empty() {
            return Some(Source::Whole(value));
        }
        let step = |ty, &index: &u32| {
            module.types.member(ty, index).filter(|_| Some(index) < module.member_count(ty))
        };
        path.iter().try_fold(module[value].ty, step).filter(|_| self.is_selectable(value))?;
        Some(Source::Part(value, path))
    }

    /// Builds the value that a source stands for.
    pub fn realise(&mut self, source: Source, ty: Type, origin: Value) -> Value {
        match source {
            Source::Whole(value) => value,
            Source::Part(whole, path) => {
                let path = path.iter().map(|&index| self.module.literal(index));
                let operands: SmallVec<[Value; 4]> = [whole].into_iter().chain(path).collect();
                self.build(Op::Extract, ty, &operands, origin)
            }
            Source::Texel(texel) => self.fill_channels(origin, texel),
            Source::Members(sources) => {
                let members = (0..).zip(sources).map(|(index, source)| {
                    let member = self.module.types.member(ty, index).expect("it is in range");
                    self.realise(source, member, origin)
                });
                let members: SmallVec<[Value; 4]> = members.collect();
                self.build(Op::Construct, ty, &members, origin)
            }
            Source::Edges(link, sources) => {
                let Event::Merge(Merge { marker: Some((_, scope)), edges, .. }) =
                    self.history.events[link].0.clone()
                else {
                    unreachable!("the search went through its edges")
                };
                let mut label = None;
                for (edge, source) in edges.zip(sources) {
                    let (edge, arg) =
                        (self.history.edges[edge].0, self.realise(source, ty, origin));
                    self.info.add_uses(arg, 1);
                    self.module.extend_operands(edge, [arg]);
                    label = self.module.edge(edge).map(|it| it.0);
                }
                let param = self.module.add_param(ty);
                self.module.inherit(origin, param);
                self.module.extend_operands(label.expect("it has an edge"), [param]);
                self.defined_in[param] = scope;
                param
            }
        }
    }

    /// Says why a load stays, if there was an earlier access that might have served.
    fn remark(&mut self, load: &Access, search: Search) {
        // It must leave the other loads as much as they have with remarks off.
        let budget = self.history.budget.replace(MAX_STEPS);
        let mut dry = Search { is_dry: true, ..Search::new(self.module, load.inst) };
        let found =
            self.find(&load.place, self.module[load.inst].ty, self.history.head, &mut dry, 0);
        self.history.budget.set(budget);
        let blocker = search.blocker.filter(|&it| self.module[it].op != Op::Removed);
        let obstacle = match blocker.map(|it| (it, self.module[it].op)) {
            _ if load.value.is_none() => Obstacle::Watched,
            None => return,
            Some((store, Op::Store | Op::ImageWrite)) => {
                let object = self.cx.memory.accessed(self.module, store);
                let place = self.history.places.of(self.module, store, object);
                match self.history.places.overlap(&load.place, &place) {
                    Overlap::Same | Overlap::Within => Obstacle::NotForwarded,
                    _ if found.is_none() => return,
                    _ if object.root != load.place.object.root => Obstacle::OtherBinding,
                    _ => Obstacle::Store,
                }
            }
            Some(_) if found.is_none() => return,
            Some((_, Op::ControlBarrier | Op::MemoryBarrier)) => Obstacle::Barrier,
            Some((_, Op::Call)) => Obstacle::Call,
            Some(_) => Obstacle::Other,
        };
        self.cx.report.kept_loads.push(KeptLoad { load: load.inst, blocker, obstacle });
    }
}

impl Source {
    pub fn as_whole(&self) -> Option<Value> {
        if let Self::Whole(value) = *self { Some(value) } else { None }
    }
}
