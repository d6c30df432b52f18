//! Replaces a dynamic index with an access for each of its values, and selects between those.

use lapidary_ir::{Holds, Module, Op, TypeKind, Value, Values};

use super::emit::{Emitter, Job, leaf_count};
use super::uses::{Usage, Uses, is_own, target, transfer_operands};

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
    pub const ALL: Self = Self { skip: 0, all: true };
    pub const LANES: Self = Self { skip: 0, all: false };

    /// All but the index of the vertex or primitive.
    pub fn of_interface(module: &Module, usage: &Usage) -> Result<Self, &'static str> {
        let (skip, ty) = (usage.is_arrayed(module), target(module, usage.variable).1);
        let one = if skip { module.types.member(ty, 0).unwrap_or(ty) } else { ty };
        leaf_count(module, one, MAX_INTERFACE_LEAVES).ok_or("its length is great or open")?;
        Ok(Self { skip: skip.into(), all: true })
    }
}

fn is_at(e: &mut Emitter, index: Value, position: u32) -> Value {
    let position = e.number(index, position.into());
    e.compare(Op::IEq, index, position)
}

/// The one of these values that an index names.
fn choose(e: &mut Emitter, index: Value, values: &[Value]) -> Value {
    (1..).zip(&values[1..]).fold(values[0], |chosen, (position, &value)| {
        let is_it = is_at(e, index, position);
        e.select(is_it, value, chosen)
    })
}

/// Selects for `extract_dynamic` and `insert_dynamic`.
pub fn lanes_of_values(e: &mut Emitter, inst: Value) -> Option<Value> {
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

/// Refuses a variable whose dynamic indices cannot get selects.
pub fn check(module: &Module, job: &Job, usage: &Usage) -> Result<(), &'static str> {
    let holds = module.types.holds(target(module, usage.variable).1);
    match usage.obstacle {
        Some(obstacle) => Err(obstacle),
        None if !usage.has_dynamic_index => Ok(()),
        None if holds.intersects(job.storage_only | Holds::HANDLE | Holds::OPAQUE) => {
            Err("it holds a type that cannot be selected")
        }
        None if !usage.atomics.is_empty() => Err("an atomic cannot be tried on each element"),
        None => Ok(()),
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
        let plan = check(module, job, usage).and_then(|()| plan(module, usage));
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
        e.transfer(pointer, Some(value), memory);
    } else {
        e.begin_if(guard);
        e.redirect(inst, pointer);
        e.end();
    }
    pointer
}
