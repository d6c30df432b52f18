//! Turns SPIR-V's dominance into the IR's lexical scope.
//!
//! Nearly every operand is defined in a region that is still open. One that is not must have come
//! through the label that was placed when its construct closed. It becomes a parameter of that
//! label, and is looked for in the same way at every edge that leads there. If some edge cannot see
//! it, its definition does not dominate the use, so one search both repairs and checks.

use lapidary_grammar::StorageClass;
use lapidary_ir::{Holds, Module, Op, Table, Value};
use rustc_hash::FxHashMap;

use super::Reader;
use super::ids::Operands;

/// How many instructions have been read.
type Time = u32;
const NOT_YET: Time = Time::MAX;

/// An index into [`Scopes::regions`]. Region 0 holds constants and globals.
pub type RegionId = u32;
/// An index into [`Scopes::joins`].
pub type JoinId = usize;

#[derive(Clone, Copy, Default)]
struct Place {
    region: RegionId,
    time: Time,
}

struct Region {
    closed: Time,
    /// The end of its construct.
    end: Option<JoinId>,
}

/// A label, and the edges that lead to it.
struct Join {
    label: Value,
    /// Where its parameters are defined.
    place: Place,
    last_edge: Option<usize>,
    /// For the end of a loop, its continuing part.
    continuing: Option<JoinId>,
}

struct Edge {
    inst: Value,
    time: Time,
    earlier: Option<usize>,
}

#[derive(Default)]
pub struct Scopes {
    /// Where the next definition goes.
    here: Place,
    places: Table<Place>,
    regions: Vec<Region>,
    joins: Vec<Join>,
    edges: Vec<Edge>,
    /// The parameter by which a value passes a label.
    passed: FxHashMap<(Value, JoinId), Value>,
    /// Parameters for labels and arguments for edges, added at the end of the function so that each
    /// list of operands moves once.
    additions: Vec<(Value, Value)>,
}

impl Scopes {
    pub fn new(values: usize) -> Self {
        let mut scopes = Self::default();
        scopes.places.resize(values);
        scopes.regions.reserve(values / 16);
        scopes.joins.reserve(values / 32);
        scopes.edges.reserve(values / 16);
        scopes.open(None);
        scopes
    }

    #[inline(always)]
    pub fn sees(&self, value: Value) -> bool {
        self.regions[self.places[value].region as usize].closed == NOT_YET
    }

    pub fn is_global(&self, value: Value) -> bool {
        self.places[value].region == 0
    }

    pub fn in_function(&self) -> bool {
        self.here.region != 0
    }

    /// Says that `value` is defined here.
    #[inline]
    pub fn place(&mut self, value: Value) {
        self.places[value] = self.here;
    }

    #[inline]
    pub fn tick(&mut self) {
        self.here.time += 1;
    }

    /// A new region of the construct with this end.
    pub fn add_region(&mut self, end: Option<JoinId>) -> RegionId {
        self.regions.push(Region { closed: NOT_YET, end });
        self.regions.len() as RegionId - 1
    }

    /// Adds a region and enters it.
    pub fn open(&mut self, end: Option<JoinId>) -> RegionId {
        self.here.region = self.add_region(end);
        self.here.region
    }

    pub fn enter(&mut self, region: RegionId) {
        self.here.region = region;
    }

    pub fn close(&mut self, region: RegionId) {
        self.regions[region as usize].closed = self.here.time;
    }

    pub fn add_join(&mut self, label: Value, continuing: Option<JoinId>) -> JoinId {
        let place = Place { region: 0, time: NOT_YET };
        self.joins.push(Join { label, place, last_edge: None, continuing });
        self.joins.len() - 1
    }

    pub fn label(&self, join: JoinId) -> Value {
        self.joins[join].label
    }

    pub fn is_reached(&self, join: JoinId) -> bool {
        self.joins[join].last_edge.is_some()
    }

    /// Says that the next instruction, `inst`, leads to `join`.
    pub fn add_edge(&mut self, join: JoinId, inst: Value) {
        let earlier = self.joins[join].last_edge.replace(self.edges.len());
        self.edges.push(Edge { inst, time: self.here.time, earlier });
    }

    /// Says that the label's parameters are defined here, and gives them.
    pub fn place_join(&mut self, module: &Module, join: JoinId) -> Operands {
        self.joins[join].place = self.here;
        let params = module.params(self.joins[join].label);
        params.iter().for_each(|&param| self.place(param));
        params.into()
    }

    pub fn finish_function(&mut self, module: &mut Module) {
        lapidary_ir::sort_by_key(&mut self.additions, |&(inst, _)| inst);
        for group in self.additions.chunk_by(|a, b| a.0 == b.0) {
            module.extend_operands(group[0].0, group.iter().map(|&(_, operand)| operand));
        }
        self.additions.clear();
        self.passed.clear();
    }

    /// What stands for `value` at `time`, if its definition dominates that point. It recurses at
    /// most twice for each level of nesting.
    fn reach(&mut self, module: &mut Module, value: Value, time: Time) -> Option<Value> {
        let defined = self.places[value];
        if time < self.regions[defined.region as usize].closed {
            return (defined.time <= time).then_some(value);
        }
        let join = self.gateway(defined, time)?;
        if let Some(&param) = self.passed.get(&(value, join)) {
            return Some(param);
        }
        let mut next = self.joins[join].last_edge;
        while let Some(edge) = next {
            let Edge { inst, time, earlier } = self.edges[edge];
            let arg = self.reach(module, value, time)?;
            self.additions.push((inst, arg));
            next = earlier;
        }
        let param = module.add_param(module[value].ty);
        self.places[param] = self.joins[join].place;
        self.additions.push((self.joins[join].label, param));
        self.passed.insert((value, join), param);
        Some(param)
    }

    /// The last label that every path passes from a place, whose region has closed, to `time`.
    fn gateway(&self, from: Place, time: Time) -> Option<JoinId> {
        let mut region = from.region;
        loop {
            let end = self.regions[region as usize].end?;
            let Join { place, continuing, .. } = self.joins[end];
            if time < place.time {
                return continuing.filter(|&part| self.joins[part].place.time <= time);
            } else if time < self.regions[place.region as usize].closed {
                return Some(end);
            }
            region = place.region;
        }
    }
}

/// How long a chain of pointers and handles is computed again.
const MAX_RECOMPUTED: u32 = 16;

impl Reader<'_> {
    /// Something in scope that equals `value`, if its definition dominates this point.
    #[cold]
    pub(super) fn bring_into_scope(&mut self, value: Value) -> Option<Value> {
        self.recompute(value, MAX_RECOMPUTED)
    }

    /// No phi may choose a pointer or a handle, so a parameter of such a type would keep passes
    /// from adding edges. Where it is possible they are made again from their operands.
    fn recompute(&mut self, value: Value, budget: u32) -> Option<Value> {
        if self.scopes.sees(value) {
            return Some(value);
        }
        let passed = self.scopes.reach(&mut self.module, value, self.scopes.here.time);
        let module = &self.module;
        let repeatable = match (module[value].op, module.operands(value)) {
            (Op::Access | Op::Copy | Op::Combine | Op::ImageOf | Op::TexelPointer, _) => true,
            (Op::Load, &[pointer]) => {
                module.types.storage_class(module[pointer].ty)
                    == Some(StorageClass::UniformConstant)
            }
            _ => false,
        };
        let is_handle = module.types.holds(module[value].ty).contains(Holds::HANDLE);
        if passed.is_none() || !is_handle || !repeatable || budget == 0 {
            return passed;
        }
        let operands = Operands::from(module.operands(value));
        let operands = operands.into_iter().map(|operand| self.recompute(operand, budget - 1));
        let operands = operands.collect::<Option<Operands>>()?;
        let copy = self.module.duplicate(value);
        self.module.set_operands(copy, &operands);
        Some(self.append(copy))
    }
}
