//! Decides what becomes of each varying between two stages.
//!
//! Any output that is not read can go. A *simple* varying, a scalar or vector of 32 bits with nothing
//! but a location and an interpolation, is decided lane by lane: a lane may be dead, a constant, or the
//! same as another, and the rest may move.

use lapidary_ir::grammar::{Decoration, StorageClass};
use lapidary_ir::{Flags, Module, Type, TypeKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::accesses::{Reads, Writes};
use super::varyings::{self, Occupants, Varying};
use lapidary_analysis::interface::{innermost, is_marked, is_struct_with};
use lapidary_analysis::lanes::Lane;

const INTERPOLATIONS: [Decoration; 3] =
    [Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid];

/// Where the reader gets a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Dead,
    Constant(u64),
    /// A lane of one of the plan's new varyings.
    Lane(usize, u32),
}

/// A simple varying that is to be replaced.
pub struct Rerouted {
    pub output: Value,
    pub input: Value,
    pub routes: Vec<Route>,
}

/// A varying that takes the place of some of the old ones.
pub struct NewVarying {
    /// Where it starts, as `4 * location + component`.
    pub component: u32,
    /// Which rerouted varying, and which lane of it, each lane carries.
    pub lanes: Vec<Option<(usize, u32)>>,
}

#[derive(Default)]
pub struct Plan {
    pub dead_inputs: Vec<Value>,
    pub dead_outputs: Vec<Value>,
    pub rerouted: Vec<Rerouted>,
    pub varyings: Vec<NewVarying>,
}

/// What the lanes of one new varying must have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LaneKind {
    lane: TypeKind,
    interpolation: [bool; 3],
    relaxed: [bool; 2],
}

/// A simple varying.
struct Pair<'a> {
    output: &'a Varying,
    input: &'a Varying,
    kind: LaneKind,
}

impl Plan {
    pub fn new(producer: &Module, consumer: &Module, pack: bool) -> Self {
        let mut plan = Self::default();
        let (mut inputs, mut outputs) = (
            varyings::of(consumer, StorageClass::Input),
            varyings::of(producer, StorageClass::Output),
        );
        let (used, reads, writes) =
            (varyings::used(consumer), Reads::of(consumer), Writes::of(producer));
        // An input may turn on sample shading, or pass through a geometry shader, by being there.
        let acts = |it: &Varying| {
            [Decoration::Sample, Decoration::PassthroughNV]
                .iter()
                .any(|&kind| is_marked(consumer, it.variable, kind))
        };
        plan.dead_inputs.extend(
            inputs
                .extract_if(.., |it| !used.contains(&it.variable) && !acts(it))
                .map(|it| it.variable),
        );
        let readers = Occupants::of(&inputs);
        let is_dead = |it: &mut Varying| {
            readers.overlapping(it).next().is_none()
                && !is_marked(producer, it.variable, Decoration::Offset)
                && !writes.pinned.contains(&it.variable)
                && may_be_private(producer, it.ty)
        };
        plan.dead_outputs.extend(outputs.extract_if(.., is_dead).map(|it| it.variable));

        let writers = Occupants::of(&outputs);
        let pairs = inputs.iter().filter_map(|input| {
            let start = input.components[0];
            let output = writers.at(start).find(|it| it.components[0] == start)?;
            let is_alone = readers.overlapping(output).all(|it| it.variable == input.variable);
            let kind = lane_kind(producer, output, consumer, input)?;
            let is_free = !reads.pinned.contains(&input.variable)
                && !writes.pinned.contains(&output.variable);
            (is_alone && is_free && writes.can_copy_out).then_some(Pair { output, input, kind })
        });
        let mut pairs: Vec<_> = pairs.collect();
        // A duplicate is read from the one stored first, which is written whenever it is.
        lapidary_ir::sort_by_key(&mut pairs, |pair| {
            writes.stores.get(&pair.output.variable).map(|stores| stores[0].position)
        });
        plan.route(&pairs, producer, &reads, &writes);
        let paired = |side: fn(&Pair) -> Value| FxHashSet::from_iter(pairs.iter().map(side));
        let (paired_inputs, paired_outputs) =
            (paired(|it| it.input.variable), paired(|it| it.output.variable));
        let fixed_inputs = inputs.iter().filter(|it| !paired_inputs.contains(&it.variable));
        let fixed_outputs = outputs.iter().filter(|it| !paired_outputs.contains(&it.variable));
        let fixed: Vec<_> = fixed_inputs.chain(fixed_outputs).collect();
        if pack && fixed.iter().all(|it| it.is_sized) {
            plan.pack(
                &pairs,
                &fixed
                    .iter()
                    .flat_map(|it| &it.components)
                    .map(|component| component / 4)
                    .collect(),
            );
        }
        let stays = |(index, (pair, it)): (usize, (&Pair, &Rerouted))| {
            plan.varyings
                .get(index)
                .is_some_and(|varying| varying.component == pair.input.components[0])
                && it.routes.iter().zip(0..).all(|(&route, lane)| route == Route::Lane(index, lane))
        };
        if pairs.iter().zip(&plan.rerouted).enumerate().all(stays) {
            (plan.rerouted, plan.varyings) = Default::default();
        }
        plan
    }

    pub fn is_empty(&self) -> bool {
        self.dead_inputs.is_empty() && self.dead_outputs.is_empty() && self.rerouted.is_empty()
    }

    /// Gives each varying a new varying where it was, with the lanes that must still travel.
    fn route(&mut self, pairs: &[Pair], producer: &Module, reads: &Reads, writes: &Writes) {
        let mut carried = FxHashMap::default();
        for (index, pair) in pairs.iter().enumerate() {
            let stores = writes.stores.get(&pair.output.variable).map_or(&[][..], |it| it);
            let mask = reads.lanes.get(&pair.input.variable).copied().unwrap_or(0);
            let route = |lane: u32| {
                let mut sources =
                    stores.iter().map(|it| Some(Lane::trace(producer, it.whole?, lane)));
                let source =
                    sources.next().flatten().filter(|&first| sources.all(|it| it == Some(first)));
                let own = Route::Lane(index, lane);
                match source {
                    _ if mask >> lane & 1 == 0 => Route::Dead,
                    Some(Lane { scalar: Some(it), .. }) if let Some(bits) = producer.bits(it) => {
                        Route::Constant(bits)
                    }
                    Some(source) if matches!(stores, [only] if only.always_runs) => *carried
                        .entry((source.of.or(source.scalar.map(|it| (it, 0))), pair.kind))
                        .or_insert(own),
                    _ => own,
                }
            };
            let routes: Vec<_> = (0..pair.input.components.len() as u32).map(route).collect();
            let lanes = routes
                .iter()
                .zip(0..)
                .map(|(&route, lane)| (route == Route::Lane(index, lane)).then_some((index, lane)));
            self.varyings
                .push(NewVarying { component: pair.input.components[0], lanes: lanes.collect() });
            self.rerouted.push(Rerouted {
                output: pair.output.variable,
                input: pair.input.variable,
                routes,
            });
        }
    }

    /// Moves the lanes that travel into the first locations with room, widest varying first.
    fn pack(&mut self, pairs: &[Pair], taken: &FxHashSet<u32>) {
        let mut groups: Vec<Vec<_>> = self
            .varyings
            .drain(..)
            .map(|varying| varying.lanes.into_iter().flatten().collect())
            .collect();
        groups.retain(|lanes| !lanes.is_empty());
        lapidary_ir::sort_by_key(&mut groups, |lanes| {
            (std::cmp::Reverse(lanes.len()), pairs[lanes[0].0].input.components[0])
        });
        let (mut free, mut kinds, mut moved) =
            ((0..).filter(|it| !taken.contains(it)), Vec::new(), FxHashMap::default());
        // Room only shrinks, so the search for each kind and width goes on where it last ended.
        let mut searched = FxHashMap::default();
        for lanes in groups {
            let kind = pairs[lanes[0].0].kind;
            let from = searched.entry((kind, lanes.len())).or_insert(0);
            let fits =
                |&at: &usize| kinds[at] == kind && self.varyings[at].lanes.len() + lanes.len() <= 4;
            let at = (*from..self.varyings.len()).find(fits).unwrap_or(self.varyings.len());
            *from = at;
            if at == self.varyings.len() {
                self.varyings.extend(
                    free.next()
                        .map(|location| NewVarying { component: 4 * location, lanes: Vec::new() }),
                );
                kinds.push(kind);
            }
            for lane in lanes {
                moved.insert(lane, Route::Lane(at, self.varyings[at].lanes.len() as u32));
                self.varyings[at].lanes.push(Some(lane));
            }
        }
        for route in self.rerouted.iter_mut().flat_map(|it| &mut it.routes) {
            if let Route::Lane(index, lane) = *route {
                *route = moved[&(index, lane)];
            }
        }
    }
}

/// A private variable may not be a block, or hold a type that the module may only store.
fn may_be_private(module: &Module, ty: Type) -> bool {
    !module.types.holds(ty).intersects(module.storage_only())
        && !is_struct_with(module, innermost(module, ty), Decoration::Block)
}

fn lane_kind(
    producer: &Module,
    output: &Varying,
    consumer: &Module,
    input: &Varying,
) -> Option<LaneKind> {
    let is_simple = |module: &Module, it: &Varying| {
        let is_plain = |kind| {
            matches!(kind, Decoration::Location | Decoration::Component)
                || INTERPOLATIONS.contains(&kind)
        };
        module.types.shape(it.ty).bits == 32
            && module.operands(it.variable).is_empty()
            && module.decorations(it.variable).iter().all(|it| is_plain(it.kind))
    };
    (is_simple(producer, output) && is_simple(consumer, input) && !output.is_arrayed).then(|| {
        LaneKind {
            lane: consumer.types[consumer.types.lane(input.ty)],
            interpolation: INTERPOLATIONS.map(|kind| consumer.has_decoration(input.variable, kind)),
            relaxed: [producer[output.variable].flags, consumer[input.variable].flags]
                .map(|it| it.contains(Flags::RELAXED)),
        }
    })
}
