//! The ranges of built-in inputs.

use lapidary_ir::grammar::{BuiltIn, Decoration};
use lapidary_ir::{Module, Op, Value};

use super::IntFacts;

/// A ballot has so many bits, so Vulkan allows no larger subgroup.
const MAX_SUBGROUP: u64 = 128;

/// The range of a built-in, or of a lane of one, that `value` loads.
pub(super) fn facts(module: &Module, value: Value) -> Option<IntFacts> {
    let (load, lane) = match (module[value].op, module.operands(value)) {
        (Op::Extract, &[vector, lane]) => (vector, module.word(lane).map(u64::from)),
        _ => (value, None),
    };
    let (Op::Load, &[pointer, ..]) = (module[load].op, module.operands(load)) else { return None };
    let (variable, lane) = match (module[pointer].op, module.operands(pointer)) {
        (Op::Access, &[variable, lane]) => (variable, Some(module.bits(lane)?)),
        _ => (pointer, lane),
    };
    let (low, high) = match built_in(module, variable)? {
        BuiltIn::LocalInvocationId => match (workgroup_size(module)?, lane) {
            (size, Some(lane)) => (0, size.get(lane as usize)?.checked_sub(1)?),
            (size, None) => (0, size.iter().max()?.checked_sub(1)?),
        },
        BuiltIn::LocalInvocationIndex => (
            0,
            workgroup_size(module)?.into_iter().try_fold(1, u64::checked_mul)?.checked_sub(1)?,
        ),
        BuiltIn::SubgroupLocalInvocationId => (0, MAX_SUBGROUP - 1),
        BuiltIn::SubgroupSize => (1, MAX_SUBGROUP),
        _ => return None,
    };
    IntFacts::between(low.into(), high.into(), module.types.shape(module[value].ty).bits)
}

fn built_in(module: &Module, value: Value) -> Option<BuiltIn> {
    module.annotation_word(module.decorations(value), Decoration::BuiltIn).map(BuiltIn)
}

/// The greatest size in each dimension, unless specialisation may change it.
fn workgroup_size(module: &Module) -> Option<[u64; 3]> {
    lapidary_analysis::workgroup::bound(module).map(|size| size.map(u64::from))
}
