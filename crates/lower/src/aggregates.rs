//! `aggregates`: structs, arrays and matrices are loaded, stored, selected and passed to labels leaf
//! by leaf.
//!
//! ```text
//! %m = load @matrix    =>    %a = load %column0
//!                            %b = load %column1
//!                            %m = construct %a, %b
//! ```
//!
//! The optimiser then forwards the leaves. What is left of such values are the pairs that some
//! operations give, the offsets of a gather, initial values, and the arguments and results of calls.

use lapidary_analysis::arrays::is_aggregate;
use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Holds, MemoryOperands, Module, Op, Type, Value, Values};
use lapidary_options::lower::Aggregates;

use super::emit::{Emitter, Job, leaf_count, rewrite};
use super::params::{self, Splitter};
use super::uses::{target, transfer_operands};
use lapidary_pass::{Body, Form, Pass};

pub static PASS: Pass = Pass {
    name: "aggregates",
    summary: "Load, store and select structs, arrays and matrices member by member",
    establishes: Form::NO_AGGREGATES,
    is_wanted: |options| options.lower.aggregates.is_some(),
    body: Body::Function(|module, cx| {
        Job::run(module, cx, &PASS, &cx.options().lower.aggregates, run)
    }),
    ..Pass::LOWERING
};

#[derive(Clone, Copy)]
struct Leaves {
    limit: u32,
    unfit: Holds,
}

const TOO_MANY: &str = "its value is too large, or holds types that cannot be taken apart";

impl Leaves {
    fn fits(self, module: &Module, ty: Type) -> bool {
        !module.types.holds(ty).intersects(self.unfit)
            && leaf_count(module, ty, self.limit).is_some()
    }
}

fn run(module: &mut Module, options: &Aggregates, job: &mut Job) {
    let leaves = Leaves { limit: options.max_leaves, unfit: job.storage_only | Holds::HANDLE };
    params::split(module, job, &leaves);
    rewrite(module, job, |e, inst| {
        let (op, operands) = (e.module[inst].op, e.module.operands(inst));
        let ty = match op {
            Op::Load | Op::Store | Op::CopyMemory => target(e.module, operands[0]).1,
            Op::Select | Op::CopyLogical => e.ty(inst),
            _ => {
                let params = e.module.params(e.module.placed_label(inst)?);
                params.iter().find(|&&param| is_aggregate(e.module, e.ty(param)))?;
                return e.keep(inst, TOO_MANY);
            }
        };
        is_aggregate(e.module, ty).then_some(())?;
        if !leaves.fits(e.module, ty) {
            return e.keep(inst, TOO_MANY);
        }
        let operands = Values::from_slice(operands);
        match op {
            Op::Select => Some(e.select(operands[0], operands[1], operands[2])),
            Op::CopyLogical => Some(retype(e, operands[0], ty)),
            Op::CopyMemory if operands.len() > 2 => e.keep(inst, "it has memory operands"),
            Op::CopyMemory => {
                let value = transfer(e, operands[1], None, None);
                Some(transfer(e, operands[0], Some(value), None))
            }
            _ if target(e.module, operands[0]).0 == StorageClass::PhysicalStorageBuffer => {
                e.keep(inst, "it goes through a physical pointer")
            }
            _ => {
                let (stored, memory) = transfer_operands(e.module, inst);
                Some(transfer(e, operands[0], stored, memory))
            }
        }
    });
}

fn transfer(
    e: &mut Emitter,
    pointer: Value,
    stored: Option<Value>,
    memory: Option<MemoryOperands>,
) -> Value {
    let ty = target(e.module, pointer).1;
    if !is_aggregate(e.module, ty) {
        return e.transfer(pointer, stored, memory);
    }
    e.each_member(ty, stored, |e, index, member| {
        let index = e.module.int(index);
        let part = e.access(pointer, &[index]);
        e.module.stand_for(pointer, part);
        transfer(e, part, member, memory)
    })
}

fn retype(e: &mut Emitter, value: Value, ty: Type) -> Value {
    if e.ty(value) == e.module.types.signless(ty) {
        return value;
    }
    e.each_member(ty, None, |e, index, _| {
        let (member, ty) = (e.member(value, index), e.module.types.member(ty, index));
        retype(e, member, ty.expect("it is in range"))
    })
}

fn leaf_types(module: &Module, ty: Type, types: &mut Vec<Type>) {
    match module.member_count(ty).filter(|_| is_aggregate(module, ty)) {
        Some(count) => (0..count)
            .filter_map(|index| module.types.member(ty, index))
            .for_each(|member| leaf_types(module, member, types)),
        None => types.push(ty),
    }
}

impl Splitter for Leaves {
    fn types(&self, module: &mut Module, param: Value, types: &mut Vec<Type>) {
        if is_aggregate(module, module[param].ty) && self.fits(module, module[param].ty) {
            leaf_types(module, module[param].ty, types);
        }
    }

    fn split(&self, e: &mut Emitter, value: Value, parts: &mut Values) {
        match is_aggregate(e.module, e.ty(value)) {
            true => e.members(value).into_iter().for_each(|member| self.split(e, member, parts)),
            false => parts.push(value),
        }
    }

    fn join(&self, e: &mut Emitter, ty: Type, parts: &mut dyn Iterator<Item = Value>) -> Value {
        if !is_aggregate(e.module, ty) {
            return parts.next().expect("there is a part for each leaf");
        }
        e.each_member(ty, None, |e, index, _| {
            self.join(e, e.module.types.member(ty, index).expect("it is in range"), parts)
        })
    }
}
