//! Clamps every index of every access path, as Vulkan's `robustBufferAccess` would.
//!
//! ```text
//! %p = access %four, %i     =>     %0 = sclamp %i, 0, 3
//!                                  %p = access %four, %0
//! ```
//!
//! An access to an empty run-time array cannot be brought into range. A module with pointers or
//! descriptors whose bounds the shader cannot know is refused, and so is one with a path into a type
//! that the IR does not model.

use lapidary_ir::grammar::{AddressingModel, Capability, Opcode};
use lapidary_ir::{Builder, Flags, Module, Op, Type, TypeKind, Value};
use lapidary_pass::Context;
use smallvec::SmallVec;

use lapidary_edit::rewrite_bodies;
use lapidary_pass::Result;
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "robust-access",
    summary: "Clamp every index into a buffer, array, matrix or vector",
    body: Body::Function(run),
    ..Pass::EFFECT
};

const UNBOUNDED: [Capability; 4] = [
    Capability::VariablePointers,
    Capability::VariablePointersStorageBuffer,
    Capability::RuntimeDescriptorArray,
    Capability::UntypedPointersKHR,
];

fn run(module: &mut Module, _: &mut Context) -> Result {
    if let Some(it) = UNBOUNDED.iter().find(|it| module.header.capabilities.contains(it)) {
        return Err(format!("the {it} capability allows accesses whose bounds are unknown"));
    } else if module.header.addressing != AddressingModel::Logical {
        return Err("physical pointers have no known bounds".into());
    }
    rewrite_bodies(module, |builder, inst| {
        if builder.module[inst].op == Op::Access {
            clamp_path(builder, inst)?;
        } else if is_opaque_path(builder.module, inst) {
            return Err("an index into a type that is not modelled cannot be clamped".into());
        }
        builder.body.push(inst);
        Ok(())
    })
}

fn is_opaque_path(module: &Module, inst: Value) -> bool {
    module[inst].op.is_opaque()
        && matches!(
            module.word(module.operands(inst)[0]).map(Opcode),
            Some(Opcode::AccessChain | Opcode::InBoundsAccessChain)
        )
}

fn clamp_path(builder: &mut Builder, access: Value) -> Result {
    let mut path = SmallVec::<[Value; 8]>::from(builder.module.operands(access));
    for position in 1..path.len() {
        let module = &mut *builder.module;
        let ty = module.accessed_type(path[0], &path[1..position]).expect("the path verifies");
        let count = match module.types[ty] {
            TypeKind::Struct(_) => continue,
            _ if module.bits(path[position]) == Some(0) => continue,
            TypeKind::Array { len: Some(len), .. } => len,
            TypeKind::Array { .. } => run_time_length(builder, &path[..position])?,
            _ => module.int(module.member_count(ty).expect("it is a vector or a matrix")),
        };
        path[position] = clamp(builder, path[position], count);
    }
    builder.module.set_operands(access, &path);
    Ok(())
}

/// The length of the run-time array that a base and its indices lead to.
fn run_time_length(builder: &mut Builder, path: &[Value]) -> Result<Value> {
    let (module, mut path) = (&mut *builder.module, path);
    while let [base] = *path {
        if !matches!(module[base].op, Op::Access | Op::Copy) {
            return Err("a run-time array is reached other than through its block".into());
        }
        path = module.operands(base);
    }
    let path = SmallVec::<[Value; 8]>::from(path);
    let (&member, indices) = path[1..].split_last().expect("it has an index");
    let block = if indices.is_empty() { path[0] } else { builder.access(path[0], indices) };
    let module = &mut *builder.module;
    if path.iter().any(|&it| module[it].flags.contains(Flags::NON_UNIFORM)) && block != path[0] {
        module[block].flags |= Flags::NON_UNIFORM;
    }
    let is_block = module.pointee(block).is_some_and(|ty| module.types.struct_def(ty).is_some());
    let member =
        module.bits(member).filter(|_| is_block).ok_or("a run-time array is in no block")?;
    let member = module.literal(member as u32);
    Ok(builder.inst(Op::ArrayLength, Type::I32, &[block, member]))
}

/// An index is signed, and may be of any width.
fn clamp(builder: &mut Builder, index: Value, count: Value) -> Value {
    let module = &mut *builder.module;
    let [own, other] = [index, count].map(|it| module.types.shape(module[it].ty).bits);
    let bits = own.max(other).max(32);
    let (ty, greatest) =
        (module.types.intern(TypeKind::Int { bits, signed: false }), u64::MAX >> (65 - bits));
    let known_last = module.bits(count).map(|count| count.saturating_sub(1).min(greatest));
    let known = module.bits(index).map(|it| if it >> (own - 1) == 1 { None } else { Some(it) });
    match (known, known_last) {
        (Some(Some(known)), Some(last)) if known <= last => return index,
        (Some(Some(_)), Some(last)) => return module.scalar(ty, last),
        (Some(None), _) | (_, Some(0)) => return module.scalar(ty, 0),
        _ => {}
    }
    let [zero, one, greatest] = [0, 1, greatest].map(|it| module.scalar(ty, it));
    let last = match known_last {
        Some(last) => module.scalar(ty, last),
        None => {
            let count = if other < bits { builder.inst(Op::UConvert, ty, &[count]) } else { count };
            let last = builder.same(Op::ISub, &[count, one]);
            builder.same(Op::UMin, &[last, greatest])
        }
    };
    let wide = if own < bits { builder.inst(Op::SConvert, ty, &[index]) } else { index };
    let clamped = builder.same(Op::SClamp, &[wide, zero, last]);
    builder.module.stand_for(index, clamped);
    clamped
}
