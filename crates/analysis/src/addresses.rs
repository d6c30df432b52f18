//! Traces a pointer or an image back to its variable.

use lapidary_ir::{Module, Op, Type, TypeKind, Value};
use smallvec::SmallVec;

/// Types bound a chain of accesses, but nothing bounds one of pointer arithmetic.
const MAX_STRIDES: u32 = 32;

/// The operands of an instruction, unless none of them can be a pointer.
#[inline]
pub fn possible_pointers(module: &Module, inst: Value) -> &[Value] {
    match module[inst].op {
        op if op.is_arithmetic() && !matches!(op, Op::Select | Op::Bitcast) => &[],
        _ => module.operands(inst),
    }
}

/// The variable that a pointer points into, or else the first pointer that cannot be traced.
#[inline]
pub fn root(module: &Module, mut pointer: Value) -> Value {
    let mut strides = 0;
    loop {
        pointer = module.resolved(pointer);
        match module[pointer].op {
            Op::Access | Op::Offset | Op::Copy | Op::TexelPointer => {}
            Op::PointerAccess if strides < MAX_STRIDES => strides += 1,
            _ => return pointer,
        }
        pointer = module.operands(pointer)[0];
    }
}

/// The variable that an image was loaded from, or else the first value that cannot be traced.
#[inline]
pub fn image_root(module: &Module, image: Value) -> Value {
    let mut source = module.resolved(image);
    while matches!(module[source].op, Op::Copy | Op::ImageOf | Op::Combine) {
        source = module.resolved(module.operands(source)[0]);
    }
    if module[source].op == Op::Load { root(module, module.operands(source)[0]) } else { source }
}

/// Where a chain of accesses starts, and the indices that lead from there to `pointer`.
pub fn address(module: &Module, mut pointer: Value) -> (Value, SmallVec<[Value; 4]>) {
    let mut indices = SmallVec::new();
    while let (Op::Access | Op::Copy, [base, more @ ..]) =
        (module[pointer].op, module.operands(pointer))
    {
        indices.insert_from_slice(0, more);
        pointer = *base;
    }
    (pointer, indices)
}

/// The member of a type that an index picks, with its number, if that is a constant in range.
#[inline]
pub fn fixed_member(module: &Module, ty: Type, index: Value) -> Option<(u32, Type)> {
    let index = u32::try_from(module.bits(index)?).ok()?;
    (index < module.member_count(ty)?).then_some((index, module.types.member(ty, index)?))
}

/// Whether an extract can follow these indices: constants in range, and then any lane of a vector.
pub fn is_fixed_path(module: &Module, base: Value, indices: &[Value]) -> bool {
    let step = |ty: Type, &index: &Value| match module.types[ty] {
        TypeKind::Vector { lane, .. } => Some(lane),
        _ => fixed_member(module, ty, index).map(|member| member.1),
    };
    module.pointee(base).and_then(|ty| indices.iter().try_fold(ty, step)).is_some()
}
