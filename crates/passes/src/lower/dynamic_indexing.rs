//! `dynamic-indexing`: what lies in registers is indexed by constants alone.
//!
//! ```text
//! %p = access %pair, %i          %a = load %first
//! %x = load %p             =>    %b = load %second
//!                                %c = ieq %i, 1
//!                                %x = select %c, %b, %a
//! ```
//!
//! Lanes, small variables, inputs and outputs get selects, and the optimiser then promotes the
//! variables. Larger ones become scratch memory: flat arrays of words, with one index. A table that
//! is never written stays as it is, for the back end to place among its constants.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Holds, Module, Op, TypeKind, Value};

use super::buffer_views;
use super::emit::{Emitter, Job, Values, leaf_count, rewrite};
use super::explicit_offsets::{self, Plan};

use super::io_slots::is_arrayed;
use super::layout::{Layouts, Packing};
use super::uses::{Usage, Uses, target, transfer_operands};

/// What becomes of the variables that are too large for selects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scratch {
    /// They keep their types. Only the lanes of their vectors are selected.
    Typed,
    /// Arrays of `u32`, tightly packed.
    #[default]
    Words,
    /// Arrays of `u32x4`, in which each element of an array starts a register.
    Registers,
}

/// The options of `dynamic-indexing`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DynamicIndexing {
    /// A local or private variable of up to so many scalars and vectors gets selects. The default is 4.
    pub max_selects: u32,
    /// What becomes of larger ones.
    pub scratch: Scratch,
    /// Whether inputs and outputs get selects too. They do by default.
    pub interface: bool,
}

impl Default for DynamicIndexing {
    fn default() -> Self {
        Self { max_selects: 4, scratch: Scratch::Words, interface: true }
    }
}

/// More than any stage passes to the next.
const MAX_INTERFACE_LEAVES: u32 = 256;

/// Which dynamic indices of a variable get selects.
pub struct Selects {
    /// How many of the first indices stay.
    skip: usize,
    /// Whether those into arrays and matrices do, besides those into vectors.
    all: bool,
}

impl Selects {
    /// All but the index of the vertex or primitive.
    pub fn of_interface(module: &Module, usage: &Usage) -> Result<Self, &'static str> {
        let (skip, ty) = (is_arrayed(module, usage.variable), target(module, usage.variable).1);
        let one = if skip { module.types.member(ty, 0).unwrap_or(ty) } else { ty };
        leaf_count(module, one, MAX_INTERFACE_LEAVES).ok_or("its length is great or open")?;
        Ok(Self { skip: skip.into(), all: true })
    }
}

fn is_own(class: StorageClass) -> bool {
    matches!(class, StorageClass::Function | StorageClass::Private)
}

pub fn run(module: &mut Module, options: &DynamicIndexing, job: &mut Job) {
    rewrite(module, job, lanes_of_values);
    let is_interface = |class| matches!(class, StorageClass::Input | StorageClass::Output);
    let uses =
        Uses::new(module, job, |class| is_own(class) || (options.interface && is_interface(class)));
    select(module, job, &uses, |module, usage| match target(module, usage.variable) {
        (class, _) if is_interface(class) => Selects::of_interface(module, usage),
        (_, ty) => {
            Ok(Selects { skip: 0, all: leaf_count(module, ty, options.max_selects).is_some() })
        }
    });
    let (packing, words) = match options.scratch {
        Scratch::Typed => return,
        Scratch::Words => (Packing::Scalar, 1),
        Scratch::Registers => (Packing::Std140, 4),
    };
    let (uses, mut layouts) = (Uses::new(module, job, is_own), Layouts::new(packing));
    let plans = uses.variables.iter().map(|usage| {
        (usage.has_dynamic_index && usage.is_written && usage.obstacle.is_none()).then_some(())?;
        let plan = Plan::flat(module, usage, &mut layouts, words);
        plan.map_err(|why| job.keep(module, usage.variable, why)).ok()
    });
    let plans: Vec<_> = plans.collect();
    explicit_offsets::apply(module, job, &uses, &plans);
    if plans.iter().any(Option::is_some) {
        buffer_views::lower(module, job, is_own);
    }
}

fn is_at(e: &mut Emitter, index: Value, position: u32) -> Value {
    let position = e.number(index, position.into());
    e.test(Op::IEq, index, position)
}

/// The one of these values that an index names.
fn choose(e: &mut Emitter, index: Value, values: &[Value]) -> Value {
    (1..).zip(&values[1..]).fold(values[0], |chosen, (position, &value)| {
        let is_it = is_at(e, index, position);
        e.select(is_it, value, chosen)
    })
}

fn lanes_of_values(e: &mut Emitter, inst: Value) -> Option<Value> {
    match (e.module[inst].op, e.module.operands(inst)) {
        (Op::ExtractDynamic, &[vector, index]) => {
            let lanes = e.members(vector);
            Some(choose(e, index, &lanes))
        }
        (Op::InsertDynamic, &[vector, new, index]) => {
            Some(e.each_member(e.ty(inst), None, |e, lane, _| {
                let (is_it, old) = (is_at(e, index, lane), e.member(vector, lane));
                e.select(is_it, new, old)
            }))
        }
        _ => None,
    }
}

/// Replaces the dynamic indices that `plan` names for each variable that has any.
pub fn select(
    module: &mut Module,
    job: &mut Job,
    uses: &Uses,
    plan: impl Fn(&Module, &Usage) -> Result<Selects, &'static str>,
) {
    let plans = uses.variables.iter().map(|usage| {
        usage.has_dynamic_index.then_some(())?;
        let holds = module.types.holds(target(module, usage.variable).1);
        let plan = match usage.obstacle {
            Some(obstacle) => Err(obstacle),
            None if holds.intersects(job.storage_only | Holds::HANDLE | Holds::OPAQUE) => {
                Err("it holds a type that cannot be selected")
            }
            None => plan(module, usage),
        };
        plan.map_err(|why| job.keep(module, usage.variable, why)).ok()
    });
    let plans: Vec<_> = plans.collect();
    uses.rewrite(module, job, &plans, |e, inst, plan, mut path| {
        enumerate(e, inst, plan, path.variable, &mut path.indices, None)
    });
}

/// Emits an access for each value of each dynamic index. A store happens only where `guard` holds.
fn enumerate(
    e: &mut Emitter,
    inst: Value,
    plan: &Selects,
    variable: Value,
    indices: &mut [Value],
    guard: Option<Value>,
) -> Value {
    let next = (plan.skip..indices.len()).find_map(|at| {
        let whole = e.module.accessed_type(variable, &indices[..at])?;
        let is_chosen = plan.all || matches!(e.module.types[whole], TypeKind::Vector { .. });
        Some((at, e.module.member_count(whole)?))
            .filter(|_| is_chosen && e.module.bits(indices[at]).is_none())
    });
    let Some((at, count)) = next else {
        let pointer = e.part(variable, indices);
        return guarded(e, inst, pointer, guard);
    };
    let (index, is_store) = (indices[at], e.module[inst].op == Op::Store);
    let results = (0..count).map(|position| {
        indices[at] = e.module.int(position);
        let guard = is_store.then(|| {
            let is_it = is_at(e, index, position);
            guard.map_or(is_it, |guard| e.op(Op::And, &[guard, is_it]))
        });
        enumerate(e, inst, plan, variable, indices, guard)
    });
    let results: Values = results.collect();
    indices[at] = index;
    if is_store { results[0] } else { choose(e, index, &results) }
}

/// Other invocations may write an output, so the old value is not stored back there.
fn guarded(e: &mut Emitter, inst: Value, pointer: Value, guard: Option<Value>) -> Value {
    let Some(guard) = guard else { return e.redirect(inst, pointer) };
    if is_own(target(e.module, pointer).0) {
        let (new, memory) = transfer_operands(e.module, inst);
        let old = e.load(pointer);
        let value = e.select(guard, new.expect("only a store has a guard"), old);
        e.transfer(pointer, Some(value), &memory);
    } else {
        e.when(guard, |e| _ = e.redirect(inst, pointer));
    }
    pointer
}
