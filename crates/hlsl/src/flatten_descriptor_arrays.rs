//! Gives each array of arrays of descriptors one dimension, which is all that Vulkan allows.
//!
//! ```text
//! var @t: array<array<image, 3>, 2>          var @t: array<image, 6>
//! %p = access @t, %i, %j              =>     %p = access @t, %i * 3 + %j
//! ```

use lapidary_ir::{Builder, Flags, Module, Op, Type, TypeKind, Value};
use lapidary_pass::Context;
use rustc_hash::FxHashMap;

use lapidary_analysis::interface::{binding, describe};
use lapidary_edit::{rewrite_bodies, set_pointee};
use lapidary_pass::Result;
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "flatten-descriptor-arrays",
    summary: "Give each array of arrays of descriptors one dimension",
    body: Body::Function(run),
    ..Pass::EFFECT
};

/// A pointer that has yet to reach a descriptor.
#[derive(Clone)]
struct Partial {
    global: Value,
    indices: Vec<Value>,
    /// The length of each dimension but the first.
    lengths: Vec<u32>,
}

pub fn run(module: &mut Module, _: &mut Context) -> Result {
    let mut partials = FxHashMap::default();
    for global in module.globals.clone() {
        if binding(module, global).is_some()
            && let Some(lengths) = flatten(module, global)?
        {
            partials.insert(global, Partial { global, indices: Vec::new(), lengths });
        }
    }
    rewrite_bodies(module, |builder, inst| {
        let (op, operands) = (builder.module[inst].op, builder.module.operands(inst));
        if let Some(mut partial) = operands.iter().find_map(|it| partials.get(it)).cloned() {
            if !matches!(op, Op::Access | Op::Copy) {
                return Err(format!("{} is used whole", describe(builder.module, partial.global)));
            }
            partial.indices.extend(&operands[1..]);
            if partial.indices.len() <= partial.lengths.len() {
                partials.insert(inst, partial);
                return Ok(());
            }
            let path = path(builder, &partial);
            builder.module.set_operands(inst, &path);
        }
        builder.body.push(inst);
        Ok(())
    })
}

/// Retypes a variable that has inner dimensions, and gives their lengths.
fn flatten(module: &mut Module, global: Value) -> Result<Option<Vec<u32>>> {
    let Some(TypeKind::Array { mut element, len, .. }) =
        module.pointee(global).map(|it| module.types[it])
    else {
        return Ok(None);
    };
    let unknown = || format!("{} has no fixed number of elements", describe(module, global));
    let mut lengths = Vec::new();
    while let TypeKind::Array { element: inner, .. } = module.types[element] {
        lengths.push(module.member_count(element).ok_or_else(unknown)?);
        element = inner;
    }
    if lengths.is_empty() {
        return Ok(None);
    }
    let total = |len| {
        lengths
            .iter()
            .try_fold(u32::try_from(module.bits(len)?).ok()?, |all, &it| all.checked_mul(it))
    };
    let len = len.map(|len| total(len).ok_or_else(unknown)).transpose()?.map(|len| module.int(len));
    let flat = module.types.intern(TypeKind::Array { element, len, stride: None });
    set_pointee(module, global, flat);
    Ok(Some(lengths))
}

fn path(builder: &mut Builder, Partial { global, indices, lengths }: &Partial) -> Vec<Value> {
    let (dimensions, within) = indices.split_at(lengths.len() + 1);
    let mut index = word(builder, dimensions[0]);
    for (&next, &len) in dimensions[1..].iter().zip(lengths) {
        let next = word(builder, next);
        index = match builder.module.bits(index).zip(builder.module.bits(next)) {
            Some((row, column)) => builder.module.scalar(Type::I32, row * u64::from(len) + column),
            None => {
                let len = builder.module.int(len);
                let row = builder.same(Op::IMul, &[index, len]);
                let sum = builder.same(Op::IAdd, &[row, next]);
                let flags =
                    dimensions.iter().map(|&it| builder.module[it].flags).collect::<Flags>();
                builder.module[sum].flags = flags & Flags::NON_UNIFORM;
                sum
            }
        };
    }
    [&[*global, index], within].concat()
}

fn word(builder: &mut Builder, index: Value) -> Value {
    match builder.module[index].ty {
        Type::I32 => index,
        _ => builder.inst(Op::SConvert, Type::I32, &[index]),
    }
}
